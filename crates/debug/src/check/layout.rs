//! How the program was loaded.

use std::ops::Range;

use vgarun_machine::Machine;

use crate::step::VIDEO_MEMORY;

pub(super) struct Layout {
    /// The linear addresses of what came from its file.
    pub(super) loaded: Range<u32>,
    /// `None` for a boot sector.
    pub(super) psp: Option<u16>,
    pub(super) is_exe: bool,
}

impl Layout {
    pub(super) fn new(machine: &Machine, program: &[u8]) -> Layout {
        let (registers, is_exe) = (machine.registers(), program.starts_with(b"MZ") || program.starts_with(b"ZM"));
        let header = match *program {
            [_, _, _, _, _, _, _, _, low, high, ..] if is_exe => 16 * u32::from(u16::from_le_bytes([low, high])),
            _ => 0,
        };
        // DOS starts a program with DS at its PSP, and the file just after it; a boot sector starts at its first byte.
        let psp = Some(registers.ds()).filter(|_| registers.cs() != 0);
        let start = psp.map_or(registers.ip().into(), |psp| u32::from(psp) * 16 + 0x100);
        let end = start + (program.len() as u32).saturating_sub(header);
        Layout { loaded: start..end.min(VIDEO_MEMORY.start), psp, is_exe }
    }
}
