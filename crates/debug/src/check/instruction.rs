//! Instructions and registers in iced-x86's terms, which say what each operand is.

use iced_x86::{Decoder, DecoderOptions, Instruction, Register};
use vgarun_machine::{FarAddress, Gpr, Registers, Seg};

pub(super) fn decode(at: FarAddress, bytes: &[u8]) -> Instruction {
    Decoder::with_ip(16, bytes, at.offset.into(), DecoderOptions::NONE).decode()
}

/// Anything but a general or segment register reads as 0.
pub(super) fn value_of(register: Register, registers: &Registers) -> u32 {
    let number = register.number();
    match register {
        _ if register.is_segment_register() => registers.segment(Seg::ALL[number]).into(),
        _ if register.is_gpr8() && number < 8 => registers.get(Gpr::ALL[number % 4]) >> (number / 4 * 8) & 0xFF,
        _ if register.is_gpr16() && number < 8 => registers.get(Gpr::ALL[number]) & 0xFFFF,
        _ if register.is_gpr32() && number < 8 => registers.get(Gpr::ALL[number]),
        _ => 0,
    }
}

/// The low and high halves of AX, BX, CX or DX.
pub(super) fn halves(register: Register) -> Option<(Register, Register)> {
    let number = register.number() as u32;
    (register.is_gpr16() && number < 4).then(|| (Register::AL + number, Register::AH + number))
}
