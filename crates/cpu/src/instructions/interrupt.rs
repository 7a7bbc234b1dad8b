//! Entering and leaving interrupt handlers.

use super::{Core, DESTINATION, Fault, Outcome};
use crate::width::Width;
use crate::{FarAddress, InterruptSource};

const OVERFLOW_VECTOR: u8 = 4;

/// What every interrupt does, whether an instruction, a fault or a device asks for it.
///
/// Pushes the flags, CS and IP, and goes on at the address that the vector table holds. Flags: I=0 T=0.
#[inline]
pub(crate) fn enter_handler(cpu: &mut impl Core, vector: u8, source: InterruptSource) -> Outcome {
    let handler = cpu.begin_interrupt(vector, source);
    let frame = [cpu.flags().bits(), cpu.location().segment, cpu.following_ip()];
    cpu.push::<u16, 3>(frame.map(u32::from))?;
    cpu.flags().interrupt = false;
    cpu.flags().trap = false;
    cpu.jump_far(handler);
    Ok(())
}

/// INT imm, INT3, INT1
///
/// Enters the handler of a vector. Flags: I=0 T=0.
#[inline]
pub(crate) fn int(cpu: &mut impl Core) -> Outcome {
    enter_handler(cpu, cpu.immediate::<u8>() as u8, InterruptSource::Instruction)
}

/// INTO
///
/// Does what INT 4 does, if the overflow flag is set.
pub(crate) fn into(cpu: &mut impl Core) -> Outcome {
    if cpu.flags().overflow { enter_handler(cpu, OVERFLOW_VECTOR, InterruptSource::Instruction) } else { Ok(()) }
}

/// IRET
///
/// Leaves a handler: pops IP, CS and the flags. Flags: all.
#[inline]
pub(crate) fn iret<W: Width>(cpu: &mut impl Core) -> Outcome {
    let [offset, segment, flags] = cpu.pop::<W, 3>()?;
    cpu.flags().set_bits(flags as u16);
    cpu.jump_far(FarAddress::new(segment as u16, offset as u16));
    Ok(())
}

/// BOUND r, m (186)
///
/// Faults unless the register lies between the two signed numbers in memory. Flags: none.
pub(crate) fn bound<W: Width>(cpu: &mut impl Core) -> Outcome {
    let pointer = cpu.pointer();
    let (lowest, highest) = (cpu.load::<W>(pointer)?, cpu.load::<W>(cpu.beyond(pointer, W::BYTES))?);
    let index = W::signed(cpu.read::<W>(DESTINATION)?);
    if (W::signed(lowest)..=W::signed(highest)).contains(&index) { Ok(()) } else { Err(Fault::OutOfBounds) }
}
