//! String instructions and REP.

use super::{
    Context, Outcome,
    access::Pointer,
    arithmetic::{Cmp, Operation},
    bulk,
};
use crate::{FarAddress, Gpr, Seg, code::Repeat, width::Width};

/// What a string instruction does with one element.
pub(crate) trait Element {
    /// Whether REPE and REPNE look at the zero flag.
    const COMPARES: bool = false;

    fn once<W: Width>(c: &mut Context) -> Outcome;

    /// Does up to `most` elements at a stroke, where that comes to the same. Returns how many.
    fn in_bulk<W: Width>(_c: &mut Context, _most: u32) -> u32 {
        0
    }
}

pub(crate) struct Move;
pub(crate) struct Store;
pub(crate) struct Load;
pub(crate) struct Compare;
pub(crate) struct Scan;
pub(crate) struct Input;
pub(crate) struct Output;

#[inline(always)]
pub(super) fn source(c: &Context) -> Pointer {
    Pointer { segment: c.op.address.segment, offset: c.counter(Gpr::Si) }
}

#[inline(always)]
pub(super) fn destination(c: &Context) -> Pointer {
    Pointer { segment: Seg::Es, offset: c.counter(Gpr::Di) }
}

#[inline(always)]
fn advance<W: Width>(c: &mut Context, register: Gpr) {
    let step = W::BYTES.wrapping_sub(2 * W::BYTES * u32::from(c.flags().direction));
    c.add_to_counter(register, step);
}

impl Element for Move {
    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        let value = c.load::<W>(source(c))?;
        c.store::<W>(destination(c), value)?;
        advance::<W>(c, Gpr::Si);
        advance::<W>(c, Gpr::Di);
        Ok(())
    }

    fn in_bulk<W: Width>(c: &mut Context, most: u32) -> u32 {
        bulk::copy::<W>(c, most)
    }
}

impl Element for Store {
    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        c.store::<W>(destination(c), c.get::<W>(Gpr::Ax))?;
        advance::<W>(c, Gpr::Di);
        Ok(())
    }

    fn in_bulk<W: Width>(c: &mut Context, most: u32) -> u32 {
        bulk::fill::<W>(c, most)
    }
}

impl Element for Load {
    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        let value = c.load::<W>(source(c))?;
        c.set::<W>(Gpr::Ax, value);
        advance::<W>(c, Gpr::Si);
        Ok(())
    }
}

impl Element for Compare {
    const COMPARES: bool = true;

    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        let (a, b) = (c.load::<W>(source(c))?, c.load::<W>(destination(c))?);
        Cmp::apply::<W>(c.flags(), a, b);
        advance::<W>(c, Gpr::Si);
        advance::<W>(c, Gpr::Di);
        Ok(())
    }
}

impl Element for Scan {
    const COMPARES: bool = true;

    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        let (a, b) = (c.get::<W>(Gpr::Ax), c.load::<W>(destination(c))?);
        Cmp::apply::<W>(c.flags(), a, b);
        advance::<W>(c, Gpr::Di);
        Ok(())
    }
}

impl Element for Input {
    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        c.is_careful = true;
        let value = c.input::<W>(c.cpu.registers.dx());
        c.store::<W>(destination(c), value)?;
        advance::<W>(c, Gpr::Di);
        Ok(())
    }
}

impl Element for Output {
    #[inline(always)]
    fn once<W: Width>(c: &mut Context) -> Outcome {
        let value = c.load::<W>(source(c))?;
        c.output::<W>(c.cpu.registers.dx(), value);
        advance::<W>(c, Gpr::Si);
        Ok(())
    }
}

#[inline(always)]
pub(crate) fn once<W: Width, E: Element>(c: &mut Context) -> Outcome {
    E::once::<W>(c)
}

/// Each iteration takes a tick, and the deadline may fall between any two. A REP is always last in its block.
pub(crate) fn repeated<W: Width, E: Element>(c: &mut Context) -> Outcome {
    c.is_careful = true;
    let at = FarAddress::new(c.cpu.registers.cs(), c.op.ip);
    let fetched = c.cpu.unfinished_repeat.take();
    let fetched = fetched.unwrap_or_else(|| (at, c.world.fetch(c.cpu.address_mask, at)));
    // STI or a load of SS holds an interrupt off for the first iteration only.
    let is_awaited = c.flags().trap || c.flags().interrupt && c.world.interrupt_requested;
    let deadline = if is_awaited { c.now() + 1 } else { c.world.deadline };
    let mut remaining = c.counter(Gpr::Cx);
    while remaining != 0 {
        let mut done = E::in_bulk::<W>(c, u64::from(remaining).min(deadline - c.now()) as u32);
        if done == 0 {
            E::once::<W>(c)?;
            done = 1;
        }
        remaining -= done;
        c.add_to_counter(Gpr::Cx, done.wrapping_neg());
        // The last iteration's tick is counted as the instruction's own.
        c.cpu.clock += u64::from(done) - 1;
        if remaining == 0 || E::COMPARES && c.flags().zero() != (c.op.repeat == Repeat::WhileEqual) {
            break;
        }
        if c.now() + 1 == deadline || c.world.pause.is_some() {
            c.cpu.unfinished_repeat = Some(fetched);
            c.disturbed = true;
            return c.jump(at.offset);
        }
        c.cpu.clock += 1;
    }
    Ok(())
}
