//! The stack. In real mode it is always addressed through the 16-bit SP.

use super::{
    Context, Exit, Fault, Outcome,
    access::Pointer,
    operand::{Any, Place},
    transfer::after_loading_cs_or_ss,
};
use crate::{Gpr, Model, Seg, code::Kind, width::Width};

#[inline(always)]
fn on_stack(offset: u32) -> Pointer {
    Pointer { segment: Seg::Ss, offset: offset & 0xFFFF }
}

impl Context<'_, '_> {
    /// Pushes `values` in order. SP moves only once all are stored.
    #[inline(always)]
    pub(super) fn push<W: Width, const N: usize>(&mut self, values: [u32; N]) -> Outcome {
        let mut sp = self.get::<u16>(Gpr::Sp);
        if self.is_careful {
            for value in values {
                sp = sp.wrapping_sub(W::BYTES);
                self.store::<W>(on_stack(sp), value)?;
            }
        } else {
            sp = sp.wrapping_sub(N as u32 * W::BYTES) & 0xFFFF;
            let top = self.direct_slots::<W, N>(sp)?;
            let slot = |index: usize| top + (N - 1 - index) as u32 * W::BYTES;
            if (0..N).fold(0, |marks, index| marks | W::read(self.world.ram.is_code, slot(index))) != 0 {
                return Err(Exit::NeedsCare);
            }
            for (index, value) in values.into_iter().enumerate() {
                W::write(self.world.ram.bytes, slot(index), value);
            }
        }
        self.set::<u16>(Gpr::Sp, sp);
        Ok(())
    }

    /// Pops `N` values. SP moves only once all are loaded.
    #[inline(always)]
    pub(super) fn pop<W: Width, const N: usize>(&mut self) -> Outcome<[u32; N]> {
        let sp = self.get::<u16>(Gpr::Sp);
        let top = if self.is_careful { None } else { Some(self.direct_slots::<W, N>(sp)?) };
        let mut values = [0; N];
        for (value, index) in values.iter_mut().zip(0..) {
            *value = match top {
                Some(top) => W::read(self.world.ram.bytes, top + index * W::BYTES),
                None => self.load::<W>(on_stack(sp + index * W::BYTES))?,
            };
        }
        self.set::<u16>(Gpr::Sp, sp.wrapping_add(N as u32 * W::BYTES));
        Ok(values)
    }

    /// The linear address of `offset`, if `N` values from there up lie together in plain RAM.
    #[inline(always)]
    fn direct_slots<W: Width, const N: usize>(&self, offset: u32) -> Outcome<u32> {
        let span = (N as u32 - 1) * W::BYTES;
        if offset > 0x1_0000 - span - W::BYTES {
            return Err(Exit::NeedsCare);
        }
        let first = self.linear(Pointer { segment: Seg::Ss, offset });
        if self.is_direct(first + span) { Ok(first) } else { Err(Exit::NeedsCare) }
    }
}

#[inline(always)]
pub(crate) fn push<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let value = c.read::<W, S>(0)?;
    c.push::<W, 1>([value])
}

/// The 8086 pushes SP as it is after the push.
pub(crate) fn push_decremented_sp(c: &mut Context) -> Outcome {
    c.push::<u16, 1>([c.cpu.registers.sp().wrapping_sub(2).into()])
}

#[inline(always)]
pub(crate) fn pop<W: Width, D: Place>(c: &mut Context) -> Outcome {
    // SP moves first, since it may be part of the address.
    if D::MAY_BE_MEMORY && c.op.operands[0].kind == Kind::Memory {
        c.demand_care()?;
    }
    let [value] = c.pop::<W, 1>()?;
    c.write::<W, D>(0, value)
}

pub(crate) fn pop_cs_or_ss<W: Width>(c: &mut Context) -> Outcome {
    pop::<W, Any>(c)?;
    after_loading_cs_or_ss(c);
    Ok(())
}

/// PUSHA.
#[inline(always)]
pub(crate) fn push_all<W: Width>(c: &mut Context) -> Outcome {
    // If one of the pushes would straddle the end of the segment, the 286 faults before it makes any.
    let sp = c.get::<u16>(Gpr::Sp);
    if c.model() == Model::I286 && sp % 2 == 1 && sp < 8 * W::BYTES {
        return Err(Exit::Fault(Fault::GeneralProtection));
    }
    c.push::<W, 8>(Gpr::ALL.map(|register| c.get::<W>(register)))
}

/// POPA.
#[inline(always)]
pub(crate) fn pop_all<W: Width>(c: &mut Context) -> Outcome {
    let values = c.pop::<W, 8>()?;
    for (register, value) in Gpr::ALL.into_iter().rev().zip(values) {
        if register != Gpr::Sp {
            c.set::<W>(register, value);
        }
    }
    Ok(())
}

#[inline(always)]
pub(crate) fn enter<W: Width>(c: &mut Context) -> Outcome {
    c.is_careful = true;
    let (locals, level) = (c.op.immediate.get(), u32::from(c.op.second) % 32);
    let (outer_frame, frame) = (c.get::<W>(Gpr::Bp), c.get::<u16>(Gpr::Sp).wrapping_sub(W::BYTES) & 0xFFFF);
    let slot = |frame: u32, depth: u32| on_stack(frame.wrapping_sub(depth * W::BYTES));
    c.store::<W>(on_stack(frame), outer_frame)?;
    // A nested procedure gets a copy of each enclosing frame's address, and then its own.
    for depth in 1..=level {
        let link = if depth < level { c.load::<W>(slot(outer_frame, depth))? } else { frame };
        c.store::<W>(slot(frame, depth), link)?;
    }
    c.set::<W>(Gpr::Bp, frame);
    c.set::<u16>(Gpr::Sp, slot(frame, level).offset.wrapping_sub(locals));
    Ok(())
}

#[inline(always)]
pub(crate) fn leave<W: Width>(c: &mut Context) -> Outcome {
    let frame = c.get::<u16>(Gpr::Bp);
    let outer_frame = c.load::<W>(on_stack(frame))?;
    c.set::<u16>(Gpr::Sp, frame + W::BYTES);
    c.set::<W>(Gpr::Bp, outer_frame);
    Ok(())
}
