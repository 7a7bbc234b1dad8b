//! The stack, which grows downwards from SS:SP. None of these instructions changes a flag.

use super::transfer::guard_stack_switch;
use super::{Core, DESTINATION, Fault, Outcome, Pointer};
use crate::width::Width;
use crate::{Gpr, Model};

/// PUSH r/m | sreg | imm
///
/// Moves SP down, and stores the operand there.
#[inline]
pub(crate) fn push<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<W>(DESTINATION)?;
    cpu.push::<W, 1>([value])
}

/// PUSH SP, on the 8086
///
/// Stores SP as it is after the move, by which programs tell an 8086 from a 286.
pub(crate) fn push_moved_sp(cpu: &mut impl Core) -> Outcome {
    cpu.push::<u16, 1>([cpu.get::<u16>(Gpr::Sp).wrapping_sub(2) & 0xFFFF])
}

/// POP r/m | sreg
///
/// Loads the operand from the top of the stack, and moves SP up. SP moves first, since it may be part of the address.
#[inline]
pub(crate) fn pop<W: Width>(cpu: &mut impl Core) -> Outcome {
    let [value] = cpu.pop::<W, 1>()?;
    cpu.write::<W>(DESTINATION, value)
}

/// POP SS
///
/// As POP, and holds off interrupts as MOV SS does.
pub(crate) fn pop_ss<W: Width>(cpu: &mut impl Core) -> Outcome {
    pop::<W>(cpu)?;
    guard_stack_switch(cpu)
}

/// PUSHA (186)
///
/// Pushes AX, CX, DX, BX, SP as it was, BP, SI and DI.
#[inline]
pub(crate) fn pusha<W: Width>(cpu: &mut impl Core) -> Outcome {
    // If one of the pushes would straddle the end of the segment, the 286 faults before it makes any.
    let sp = cpu.get::<u16>(Gpr::Sp);
    if cpu.model() == Model::I286 && sp % 2 == 1 && sp < 8 * W::BYTES {
        return Err(Fault::GeneralProtection);
    }
    cpu.push::<W, 8>(Gpr::ALL.map(|register| cpu.get::<W>(register)))
}

/// POPA (186)
///
/// Pops what PUSHA pushes, and drops the saved SP.
#[inline]
pub(crate) fn popa<W: Width>(cpu: &mut impl Core) -> Outcome {
    let values = cpu.pop::<W, 8>()?;
    for (register, value) in Gpr::ALL.into_iter().rev().zip(values) {
        if register != Gpr::Sp {
            cpu.set::<W>(register, value);
        }
    }
    Ok(())
}

/// ENTER imm, level (186)
///
/// Makes a procedure's frame: pushes BP, points BP at it, and makes room for `imm` bytes of variables.
#[inline]
pub(crate) fn enter<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (locals, level) = (cpu.immediate::<u16>(), u32::from(cpu.instruction().nesting_level) % 32);
    let (outer_frame, frame) = (cpu.get::<W>(Gpr::Bp), cpu.get::<u16>(Gpr::Sp).wrapping_sub(W::BYTES) & 0xFFFF);
    let slot = |frame: u32, depth: u32| Pointer::on_stack(frame.wrapping_sub(depth * W::BYTES));
    cpu.store::<W>(slot(frame, 0), outer_frame)?;
    // A nested procedure gets a copy of each enclosing frame's address, and then its own.
    for depth in 1..=level {
        let link = if depth < level { cpu.load::<W>(slot(outer_frame, depth))? } else { frame };
        cpu.store::<W>(slot(frame, depth), link)?;
    }
    cpu.set::<W>(Gpr::Bp, frame);
    cpu.set::<u16>(Gpr::Sp, slot(frame, level).offset.wrapping_sub(locals));
    Ok(())
}

/// LEAVE (186)
///
/// Undoes ENTER: moves SP to BP, and pops BP.
#[inline]
pub(crate) fn leave<W: Width>(cpu: &mut impl Core) -> Outcome {
    let frame = cpu.get::<u16>(Gpr::Bp);
    let outer_frame = cpu.load::<W>(Pointer::on_stack(frame))?;
    cpu.set::<u16>(Gpr::Sp, frame + W::BYTES);
    cpu.set::<W>(Gpr::Bp, outer_frame);
    Ok(())
}
