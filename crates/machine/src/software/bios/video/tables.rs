//! The save pointer table at 40:A8, and the video parameter table that it leads to, as in IBM's *PS/2 BIOS Interface
//! Technical Reference*. Programs read the registers of each mode there. The BIOS itself takes them from `modes`.

use vgarun_cpu::Memory;

use super::modes::Mode;
use super::rom::{MORE_SAVE_POINTERS, PARAMETERS, SAVE_POINTERS};

const SAVE_POINTER: u32 = 0x4A8;
const ROW_SIZE: u32 = 64;

/// The mode and the lines of each row. Those with no mode stay empty.
#[rustfmt::skip]
const ROWS: [(u8, u16); 29] = [
    (0x00, 200), (0x01, 200), (0x02, 200), (0x03, 200), (0x04, 200), (0x05, 200), (0x06, 200), (0x07, 350),
    (0x08, 0), (0x09, 0), (0x0A, 0), (0x0B, 0), (0x0C, 0), (0x0D, 200), (0x0E, 200), (0x0F, 350),
    (0x10, 350), (0x0F, 350), (0x10, 350), (0x00, 350), (0x01, 350), (0x02, 350), (0x03, 350), (0x01, 400),
    (0x03, 400), (0x07, 400), (0x11, 480), (0x12, 480), (0x13, 200),
];

pub(crate) fn install(memory: &mut Memory) {
    const MORE_SAVE_POINTERS_SIZE: u8 = 26;
    let links = [
        (SAVE_POINTER, SAVE_POINTERS),
        (SAVE_POINTERS.linear(), PARAMETERS),
        (SAVE_POINTERS.linear() + 16, MORE_SAVE_POINTERS),
    ];
    for (address, target) in links {
        memory.load(address, [target.offset, target.segment].map(u16::to_le_bytes).as_flattened());
    }
    memory.write(MORE_SAVE_POINTERS.linear(), MORE_SAVE_POINTERS_SIZE);
    for (index, (number, lines)) in (0..).zip(ROWS) {
        if let Some(mode) = Mode::find(number) {
            memory.load(PARAMETERS.linear() + index * ROW_SIZE, &Mode { lines, ..mode }.parameters());
        }
    }
}
