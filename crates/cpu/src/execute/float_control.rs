//! The x87's control group: its control and status words, and saving and restoring its state.
//!
//! `W` is the width of each field of the environment, which has the real-mode layout.

use super::{Context, Outcome, access::Pointer, operand::Any};
use crate::{
    width::Width,
    x87::{Extended, Fpu, LastInstruction},
};

const ENVIRONMENT_FIELDS: u32 = 7;
const REGISTER_BYTES: u32 = 10;

#[inline(always)]
pub(crate) fn change(c: &mut Context, change: impl FnOnce(&mut Fpu)) -> Outcome {
    change(&mut c.cpu.fpu);
    Ok(())
}

/// FLDCW.
#[inline(always)]
pub(crate) fn load_control(c: &mut Context) -> Outcome {
    let word = c.read::<u16, Any>(0)?;
    change(c, |fpu| fpu.set_control(word as u16))
}

/// FNSTCW and FNSTSW.
#[inline(always)]
pub(crate) fn store_word(c: &mut Context, word: impl FnOnce(&Fpu) -> u16) -> Outcome {
    c.write::<u16, Any>(0, word(&c.cpu.fpu).into())
}

/// FNSTENV.
pub(crate) fn store_environment<W: Width>(c: &mut Context) -> Outcome {
    let fpu = &c.cpu.fpu;
    let LastInstruction { address, operand, opcode } = fpu.last;
    let word = |value: u32| value | 0xFFFF_0000;
    let fields = [
        word(fpu.control().into()),
        word(fpu.status().into()),
        word(fpu.tags().into()),
        word(address),
        address >> 16 << 12 | u32::from(opcode),
        word(operand),
        operand >> 16 << 12,
    ];
    for (field, index) in fields.into_iter().zip(0..) {
        c.store::<W>(c.beyond(c.pointer(), index * W::BYTES), field & W::MASK)?;
    }
    change(c, Fpu::mask_exceptions)
}

/// FLDENV.
pub(crate) fn load_environment<W: Width>(c: &mut Context) -> Outcome {
    let mut fields = [0; ENVIRONMENT_FIELDS as usize];
    for (field, index) in fields.iter_mut().zip(0..) {
        *field = c.load::<W>(c.beyond(c.pointer(), index * W::BYTES))?;
    }
    let [control, status, tags, address_low, address_high, operand_low, operand_high] = fields;
    let join = |low: u32, high: u32| high >> 12 << 16 | low & 0xFFFF;
    change(c, |fpu| {
        fpu.set_control(control as u16);
        fpu.set_status(status as u16);
        fpu.set_tags(tags as u16);
        let (address, operand) = (join(address_low, address_high), join(operand_low, operand_high));
        fpu.last = LastInstruction { address, operand, opcode: address_high as u16 & 0x7FF };
    })
}

/// FNSAVE.
pub(crate) fn save<W: Width>(c: &mut Context) -> Outcome {
    c.is_careful = true;
    store_environment::<W>(c)?;
    for index in 0..8 {
        c.store_bytes(saved_register::<W>(c, index), &c.cpu.fpu.raw(index).extended().to_bytes())?;
    }
    change(c, Fpu::initialise)
}

/// FRSTOR.
pub(crate) fn restore<W: Width>(c: &mut Context) -> Outcome {
    c.is_careful = true;
    load_environment::<W>(c)?;
    for index in 0..8 {
        let bytes = c.load_bytes(saved_register::<W>(c, index))?;
        c.cpu.fpu.set_raw(index, Extended::from_bytes(bytes).into());
    }
    Ok(())
}

fn saved_register<W: Width>(c: &Context, index: usize) -> Pointer {
    c.beyond(c.pointer(), ENVIRONMENT_FIELDS * W::BYTES + index as u32 * REGISTER_BYTES)
}
