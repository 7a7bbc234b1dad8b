//! String instructions, and the REP prefixes that repeat them.
//!
//! Each works on one element, whose width the mnemonic's last letter gives: B, W or D. The source is at DS:SI, where a
//! prefix may name another segment, and the destination is always at ES:DI. Each pointer that was used then moves on by
//! one element: upwards, or downwards if the direction flag is set.

use super::arithmetic::difference;
use super::{Core, Outcome, Pointer};
use crate::decode::Repeat;
use crate::width::Width;
use crate::{Gpr, Seg};

/// MOVSB, MOVSW, MOVSD
///
/// Copies an element from the source to the destination. Flags: none.
#[inline]
pub(crate) fn movs<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.load::<W>(source(cpu))?;
    cpu.store::<W>(destination(cpu), value)?;
    advance::<W>(cpu, Gpr::Si);
    advance::<W>(cpu, Gpr::Di);
    Ok(())
}

/// STOSB, STOSW, STOSD
///
/// Stores the accumulator at the destination. Flags: none.
#[inline]
pub(crate) fn stos<W: Width>(cpu: &mut impl Core) -> Outcome {
    cpu.store::<W>(destination(cpu), cpu.get::<W>(Gpr::Ax))?;
    advance::<W>(cpu, Gpr::Di);
    Ok(())
}

/// LODSB, LODSW, LODSD
///
/// Loads the accumulator from the source. Flags: none.
#[inline]
pub(crate) fn lods<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.load::<W>(source(cpu))?;
    cpu.set::<W>(Gpr::Ax, value);
    advance::<W>(cpu, Gpr::Si);
    Ok(())
}

/// CMPSB, CMPSW, CMPSD
///
/// Compares the source with the destination, as CMP does. Flags: O S Z A P C.
#[inline]
pub(crate) fn cmps<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = (cpu.load::<W>(source(cpu))?, cpu.load::<W>(destination(cpu))?);
    difference::<W>(cpu.flags(), a, b);
    advance::<W>(cpu, Gpr::Si);
    advance::<W>(cpu, Gpr::Di);
    Ok(())
}

/// SCASB, SCASW, SCASD
///
/// Compares the accumulator with the destination, as CMP does. Flags: O S Z A P C.
#[inline]
pub(crate) fn scas<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = (cpu.get::<W>(Gpr::Ax), cpu.load::<W>(destination(cpu))?);
    difference::<W>(cpu.flags(), a, b);
    advance::<W>(cpu, Gpr::Di);
    Ok(())
}

/// INSB, INSW, INSD (186)
///
/// Reads the port in DX into the destination. Flags: none.
pub(crate) fn ins<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.input::<W>(cpu.get::<u16>(Gpr::Dx) as u16)?;
    cpu.store::<W>(destination(cpu), value)?;
    advance::<W>(cpu, Gpr::Di);
    Ok(())
}

/// OUTSB, OUTSW, OUTSD (186)
///
/// Writes the source to the port in DX. Flags: none.
#[inline]
pub(crate) fn outs<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.load::<W>(source(cpu))?;
    cpu.output::<W>(cpu.get::<u16>(Gpr::Dx) as u16, value)?;
    advance::<W>(cpu, Gpr::Si);
    Ok(())
}

/// REP, before MOVS, STOS, LODS, INS or OUTS
///
/// Does the instruction CX times, and counts CX down to zero. So REP MOVSB copies CX bytes. It does nothing if CX is
/// zero, and an interrupt may come between any two rounds. Without the prefix the instruction is done `once`.
pub(crate) fn rep<C: Core>(cpu: &mut C, once: impl Fn(&mut C) -> Outcome) -> Outcome {
    repeat(cpu, once, |_| true)
}

/// REPE or REPNE, before CMPS or SCAS
///
/// As REP, but REPE also ends after a round that finds a difference, and REPNE after one that finds none.
pub(crate) fn rep_while<C: Core>(cpu: &mut C, once: impl Fn(&mut C) -> Outcome) -> Outcome {
    let wants_equal = cpu.instruction().repeat == Repeat::WhileEqual;
    repeat(cpu, once, |cpu| cpu.flags().zero() == wants_equal)
}

fn repeat<C: Core>(cpu: &mut C, once: impl Fn(&mut C) -> Outcome, goes_on: impl Fn(&mut C) -> bool) -> Outcome {
    if cpu.instruction().repeat == Repeat::Once {
        return once(cpu);
    }
    let mut has_more = cpu.counter(Gpr::Cx) != 0;
    while has_more {
        once(cpu)?;
        cpu.add_to_counter(Gpr::Cx, -1);
        has_more = cpu.counter(Gpr::Cx) != 0 && goes_on(cpu) && cpu.next_round();
    }
    Ok(())
}

#[inline]
fn source(cpu: &impl Core) -> Pointer {
    Pointer { segment: cpu.instruction().address.segment, offset: cpu.counter(Gpr::Si) }
}

#[inline]
fn destination(cpu: &impl Core) -> Pointer {
    Pointer { segment: Seg::Es, offset: cpu.counter(Gpr::Di) }
}

#[inline]
fn advance<W: Width>(cpu: &mut impl Core, pointer: Gpr) {
    let step = if cpu.flags().direction { -(W::BYTES as i32) } else { W::BYTES as i32 };
    cpu.add_to_counter(pointer, step);
}
