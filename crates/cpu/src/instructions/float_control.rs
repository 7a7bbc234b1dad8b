//! The x87's control group: its control and status words, and saving and restoring its state.
//!
//! `W` is the width of each field of the environment, which has the real-mode layout. Assemblers put a WAIT before the
//! mnemonics without an N.

use super::float::{fpu, load_bytes, store_bytes};
use super::{Core, DESTINATION, Outcome, Pointer};
use crate::width::Width;
use crate::x87::{Extended, LastInstruction};

const ENVIRONMENT_FIELDS: u32 = 7;
const REGISTER_BYTES: u32 = 10;

/// FNINIT
///
/// Empties the stack, and resets the control and status words.
pub(crate) fn fninit(cpu: &mut impl Core) -> Outcome {
    fpu(cpu).initialise();
    Ok(())
}

/// FNCLEX
///
/// Clears the exception bits of the status word.
pub(crate) fn fnclex(cpu: &mut impl Core) -> Outcome {
    fpu(cpu).clear_exceptions();
    Ok(())
}

/// FLDCW m
///
/// Loads the control word, which chooses the rounding and the precision.
#[inline]
pub(crate) fn fldcw(cpu: &mut impl Core) -> Outcome {
    let word = cpu.read::<u16>(DESTINATION)?;
    fpu(cpu).set_control(word as u16);
    Ok(())
}

/// FNSTCW m
///
/// Stores the control word.
#[inline]
pub(crate) fn fnstcw(cpu: &mut impl Core) -> Outcome {
    cpu.write::<u16>(DESTINATION, cpu.state().fpu.control().into())
}

/// FNSTSW m | AX
///
/// Stores the status word, which holds the result of a comparison.
#[inline]
pub(crate) fn fnstsw(cpu: &mut impl Core) -> Outcome {
    cpu.write::<u16>(DESTINATION, cpu.state().fpu.status().into())
}

/// FNSTENV m
///
/// Stores all of the x87's state but its registers, and masks every exception.
pub(crate) fn fnstenv<W: Width>(cpu: &mut impl Core) -> Outcome {
    let x87 = fpu(cpu);
    let LastInstruction { address, operand, opcode } = x87.last;
    let word = |value: u32| value | 0xFFFF_0000;
    let fields = [
        word(x87.control().into()),
        word(x87.status().into()),
        word(x87.tags().into()),
        word(address),
        address >> 16 << 12 | u32::from(opcode),
        word(operand),
        operand >> 16 << 12,
    ];
    for (field, index) in fields.into_iter().zip(0..) {
        cpu.store::<W>(cpu.beyond(cpu.pointer(), index * W::BYTES), field & W::MASK)?;
    }
    fpu(cpu).mask_exceptions();
    Ok(())
}

/// FLDENV m
///
/// Loads what FNSTENV stores.
pub(crate) fn fldenv<W: Width>(cpu: &mut impl Core) -> Outcome {
    let mut fields = [0; ENVIRONMENT_FIELDS as usize];
    for (field, index) in fields.iter_mut().zip(0..) {
        *field = cpu.load::<W>(cpu.beyond(cpu.pointer(), index * W::BYTES))?;
    }
    let [control, status, tags, address_low, address_high, operand_low, operand_high] = fields;
    let join = |low: u32, high: u32| high >> 12 << 16 | low & 0xFFFF;
    let x87 = fpu(cpu);
    x87.set_control(control as u16);
    x87.set_status(status as u16);
    x87.set_tags(tags as u16);
    let (address, operand) = (join(address_low, address_high), join(operand_low, operand_high));
    x87.last = LastInstruction { address, operand, opcode: address_high as u16 & 0x7FF };
    Ok(())
}

/// FNSAVE m
///
/// Stores the environment and the eight registers, and then does what FNINIT does.
pub(crate) fn fnsave<W: Width>(cpu: &mut impl Core) -> Outcome {
    fnstenv::<W>(cpu)?;
    for index in 0..8 {
        let pointer = saved_register::<W>(cpu, index);
        store_bytes(fpu(cpu).raw(index).to_bytes(), cpu, pointer)?;
    }
    fninit(cpu)
}

/// FRSTOR m
///
/// Loads what FNSAVE stores.
pub(crate) fn frstor<W: Width>(cpu: &mut impl Core) -> Outcome {
    fldenv::<W>(cpu)?;
    for index in 0..8 {
        let bytes = load_bytes(cpu, saved_register::<W>(cpu, index))?;
        fpu(cpu).set_raw(index, Extended::from_bytes(bytes).wide());
    }
    Ok(())
}

fn saved_register<W: Width>(cpu: &impl Core, index: usize) -> Pointer {
    cpu.beyond(cpu.pointer(), ENVIRONMENT_FIELDS * W::BYTES + index as u32 * REGISTER_BYTES)
}
