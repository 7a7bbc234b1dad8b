//! The 8086 has no invalid opcodes: it decodes only some bits, so unused codes are aliases of their neighbours.

use iced_x86::{Code, Register};

use super::{Decoded, ESCAPES, Form, Window, i286, opcode_position, reg_field};
use crate::{FarAddress, Model};

const NOP: u8 = 0x90;
const POP_ES: u8 = 0x07;
const POP_CS: u8 = 0x0F;
const LOCK: u8 = 0xF0;
const LOCK_ALIAS: u8 = 0xF1;

pub(super) fn decode(at: FarAddress, original: &Window) -> Decoded {
    let mut window = *original;
    let mut position = opcode_position(&window);
    while window[position] == LOCK_ALIAS {
        window[position] = LOCK;
        position = opcode_position(&window);
    }
    let opcode = window[position];
    [window[position], window[position + 1]] = documented_twin(opcode, window[position + 1]);

    let mut decoded =
        if ESCAPES.contains(&opcode) { Decoded::escape(at, window, position) } else { Decoded::from_iced(at, &window) };
    if decoded.iced.is_invalid() {
        // Only a pile of prefixes too long for iced-x86 gets here. Step over the first, which the rest outrank.
        window[0] = NOP;
        decoded = Decoded::from_iced(at, &window);
    } else if opcode == POP_CS {
        decoded.iced.set_code(Code::Popw_CS);
        decoded.iced.set_op0_register(Register::CS);
    }
    if matches!(opcode, POP_CS | 0x60..=0x6F | 0xC0 | 0xC1 | 0xC8 | 0xC9) || ESCAPES.contains(&opcode) {
        let on_286 = i286::decode(at, original);
        decoded.needs = on_286.needs.or((on_286.form == Form::Ordinary).then_some(Model::I286));
    }
    decoded
}

/// The opcode and following byte that iced-x86 decodes to what these do on an 8086.
fn documented_twin(opcode: u8, next: u8) -> [u8; 2] {
    const MOV_AX_AX: [u8; 2] = [0x89, 0xC0];
    let names_register = next >= 0xC0;
    match (opcode, reg_field(next)) {
        (POP_CS, _) => [POP_ES, next],
        (0x60..=0x6F, _) => [opcode + 0x10, next],
        (0xC0 | 0xC1 | 0xC8 | 0xC9, _) => [opcode + 2, next],
        (0x8C | 0x8E, _) => [opcode, next & !0x20],
        (0x8F | 0xC6 | 0xC7, _) => [opcode, next & !0x38],
        // Given a register for an address, the chip reuses leftovers of its microcode. Here they do nothing.
        (0x8D | 0xC4 | 0xC5, _) | (0xFE | 0xFF, 3 | 5) if names_register => MOV_AX_AX,
        (0xFE | 0xFF, 7) => [0xFF, next & !0x08],
        // Byte-sized calls, jumps and pushes are taken as their word forms.
        (0xFE, 2..) => [0xFF, next],
        _ => [opcode, next],
    }
}
