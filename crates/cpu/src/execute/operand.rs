//! Operand kinds as types, so that a definition compiles to straight code for each.

use super::{Context, Outcome, access::Pointer, patch};
use crate::{Seg, code::Kind, flags::Flags, width::Width};

/// Where an operand's value is.
pub(crate) trait Place: Copy {
    const MAY_BE_MEMORY: bool = true;
    const IS_CONSTANT: bool = false;

    /// Finds the instruction's operand number `index`.
    fn of(c: &Context, index: usize) -> Self;
    fn read<W: Width>(self, c: &mut Context) -> Outcome<u32>;
    fn write<W: Width>(self, c: &mut Context, value: u32) -> Outcome;
}

/// A general register, or its low end.
#[derive(Clone, Copy)]
pub(crate) struct Reg(usize);

/// AH, CH, DH or BH.
#[derive(Clone, Copy)]
pub(crate) struct High(usize);

/// A segment register.
#[derive(Clone, Copy)]
pub(crate) struct Segment(Seg);

/// The immediate.
#[derive(Clone, Copy)]
pub(crate) struct Imm;

/// An immediate that the program keeps rewriting, read from where it lies in the code.
#[derive(Clone, Copy)]
pub(crate) struct Patched;

/// The count of a shift by one.
#[derive(Clone, Copy)]
pub(crate) struct One;

/// Memory.
#[derive(Clone, Copy)]
pub(crate) struct Mem<const MAY_HAVE_INDEX: bool = true>(pub(super) Pointer);

/// Whichever it turns out to be, for instructions too rare to be worth specialising.
#[derive(Clone, Copy)]
pub(crate) struct Any(usize);

macro_rules! registers {
    ($($place:ident >> $shift:literal;)*) => {$(
        impl Place for $place {
            const MAY_BE_MEMORY: bool = false;

            #[inline(always)]
            fn of(_: &Context, index: usize) -> Self {
                Self(index)
            }

            #[inline(always)]
            fn read<W: Width>(self, c: &mut Context) -> Outcome<u32> {
                Ok(c.cpu.registers.read_part::<W>(c.op.operands[self.0].register, $shift))
            }

            #[inline(always)]
            fn write<W: Width>(self, c: &mut Context, value: u32) -> Outcome {
                c.cpu.registers.write_part::<W>(c.op.operands[self.0].register, $shift, value);
                Ok(())
            }
        }
    )*};
}

registers! {
    Reg >> 0;
    High >> 8;
}

impl Place for Segment {
    const MAY_BE_MEMORY: bool = false;

    #[inline(always)]
    fn of(c: &Context, index: usize) -> Self {
        Self(c.op.operands[index].segment)
    }

    #[inline(always)]
    fn read<W: Width>(self, c: &mut Context) -> Outcome<u32> {
        Ok(c.cpu.registers.segment(self.0).into())
    }

    #[inline(always)]
    fn write<W: Width>(self, c: &mut Context, value: u32) -> Outcome {
        c.cpu.registers.set_segment(self.0, value as u16);
        Ok(())
    }
}

macro_rules! constants {
    ($($place:ident => |$c:pat_param| $value:expr;)*) => {$(
        impl Place for $place {
            const IS_CONSTANT: bool = true;

            #[inline(always)]
            fn of(_: &Context, _: usize) -> Self {
                Self
            }

            #[inline(always)]
            fn read<W: Width>(self, $c: &mut Context) -> Outcome<u32> {
                Ok($value)
            }

            fn write<W: Width>(self, _: &mut Context, _: u32) -> Outcome {
                unreachable!("no instruction writes its immediate")
            }
        }
    )*};
}

constants! {
    Imm => |c| c.op.immediate.get() & W::MASK;
    Patched => |c| patch::constant::<W>(c.world, c.op);
    One => |_| 1;
}

impl<const MAY_HAVE_INDEX: bool> Place for Mem<MAY_HAVE_INDEX> {
    #[inline(always)]
    fn of(c: &Context, _: usize) -> Self {
        Self(c.pointer_as::<MAY_HAVE_INDEX>())
    }

    #[inline(always)]
    fn read<W: Width>(self, c: &mut Context) -> Outcome<u32> {
        c.load::<W>(self.0)
    }

    #[inline(always)]
    fn write<W: Width>(self, c: &mut Context, value: u32) -> Outcome {
        c.store::<W>(self.0, value)
    }
}

impl Place for Any {
    #[inline(always)]
    fn of(_: &Context, index: usize) -> Self {
        Self(index)
    }

    #[inline(always)]
    fn read<W: Width>(self, c: &mut Context) -> Outcome<u32> {
        match c.op.operands[self.0].kind {
            Kind::Register => Reg(self.0).read::<W>(c),
            Kind::HighByte => High(self.0).read::<W>(c),
            Kind::Segment => c.read::<W, Segment>(self.0),
            Kind::Immediate => Imm.read::<W>(c),
            Kind::Patched => Patched.read::<W>(c),
            Kind::Memory => c.load::<W>(c.pointer()),
        }
    }

    #[inline(always)]
    fn write<W: Width>(self, c: &mut Context, value: u32) -> Outcome {
        match c.op.operands[self.0].kind {
            Kind::Memory => c.store::<W>(c.pointer(), value),
            Kind::Segment => c.write::<W, Segment>(self.0, value),
            Kind::HighByte => High(self.0).write::<W>(c, value),
            _ => Reg(self.0).write::<W>(c, value),
        }
    }
}

impl Context<'_, '_> {
    /// Reads operand number `index`.
    #[inline(always)]
    pub(crate) fn read<W: Width, P: Place>(&mut self, index: usize) -> Outcome<u32> {
        P::of(self, index).read::<W>(self)
    }

    /// Writes operand number `index`.
    #[inline(always)]
    pub(crate) fn write<W: Width, P: Place>(&mut self, index: usize, value: u32) -> Outcome {
        P::of(self, index).write::<W>(self, value)
    }

    /// Replaces the value at `place` by what `compute` makes of it, and then keeps the flags if they are live.
    #[inline(always)]
    pub(crate) fn update<W: Width, F: Liveness>(
        &mut self,
        place: impl Place,
        compute: impl Fn(&mut Flags, u32) -> u32,
    ) -> Outcome {
        let old = place.read::<W>(self)?;
        // The flags must not change until the write is made. The optimiser shares the work of the two computations.
        let new = self.with_flags::<Dead, _>(|flags| compute(flags, old));
        place.write::<W>(self, new)?;
        self.with_flags::<F, _>(|flags| compute(flags, old));
        Ok(())
    }

    /// Dead flags are computed on a copy, which the optimiser then removes with all the work that went into it.
    #[inline(always)]
    pub(crate) fn with_flags<F: Liveness, T>(&mut self, compute: impl FnOnce(&mut Flags) -> T) -> T {
        if F::IS_LIVE { compute(self.flags()) } else { compute(&mut self.flags().clone()) }
    }
}

/// Whether anything will look at the flags that an instruction sets.
pub(crate) trait Liveness {
    const IS_LIVE: bool;
}

pub(crate) struct Live;
pub(crate) struct Dead;

impl Liveness for Live {
    const IS_LIVE: bool = true;
}

impl Liveness for Dead {
    const IS_LIVE: bool = false;
}
