//! The video variables in low memory, by linear address. Programs read and write them directly, so none is trusted.

use vgarun_cpu::Memory;

use super::Video;

/// INT 1Fh points to the glyphs from 80h up for the CGA's graphics modes; INT 43h to the graphics font.
pub(super) const UPPER_FONT_VECTOR: u32 = 0x1F * 4;
pub(super) const FONT_VECTOR: u32 = 0x43 * 4;

pub(super) const MODE: u32 = 0x449;
pub(super) const COLUMNS: u32 = 0x44A;
pub(super) const PAGE_SIZE: u32 = 0x44C;
pub(super) const PAGE_START: u32 = 0x44E;
pub(super) const CURSORS: u32 = 0x450;
pub(super) const CURSOR_SHAPE: u32 = 0x460;
pub(super) const ACTIVE_PAGE: u32 = 0x462;
pub(super) const CRTC_PORT: u32 = 0x463;
/// What a CGA's ports 3D8h and 3D9h would hold.
pub(super) const CGA_MODE: u32 = 0x465;
pub(super) const CGA_COLOURS: u32 = 0x466;
pub(super) const LAST_ROW: u32 = 0x484;
pub(super) const CHARACTER_HEIGHT: u32 = 0x485;
pub(super) const CONTROL: u32 = 0x487;
pub(super) const SWITCHES: u32 = 0x488;
pub(super) const OPTIONS: u32 = 0x489;

pub(super) const PAGES: u8 = 8;

// In CGA_MODE.
pub(super) const BLINKING: u8 = 0x20;

// In CONTROL.
pub(super) const LITERAL_CURSOR: u8 = 0x01;
pub(super) const HAS_256_KB: u8 = 0x60;
pub(super) const MEMORY_KEPT: u8 = 0x80;

// In SWITCHES.
pub(super) const ENHANCED_COLOUR_DISPLAY: u8 = 0x09;

// In OPTIONS. With neither of the TEXT bits, text modes have 350 lines.
pub(super) const VGA_ACTIVE: u8 = 0x41;
pub(super) const SUM_TO_GREY: u8 = 0x02;
pub(super) const KEEP_PALETTE: u8 = 0x08;
pub(super) const TEXT_400_LINES: u8 = 0x10;
pub(super) const TEXT_200_LINES: u8 = 0x80;

/// A character cell. In a word, the row is the high byte.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    pub(crate) row: u8,
    pub(crate) column: u8,
}

impl From<u16> for Position {
    fn from(word: u16) -> Position {
        let [row, column] = word.to_be_bytes();
        Position { row, column }
    }
}

impl From<Position> for u16 {
    fn from(position: Position) -> u16 {
        u16::from_be_bytes([position.row, position.column])
    }
}

pub(super) fn active_page(memory: &Memory) -> u8 {
    memory.read(ACTIVE_PAGE) % PAGES
}

pub(super) fn cursor_address(page: u8) -> u32 {
    CURSORS + u32::from(page % PAGES) * 2
}

pub(super) fn cursor(memory: &Memory, page: u8) -> Position {
    memory.word(cursor_address(page)).into()
}

impl Video<'_> {
    pub(super) fn flag(&self, address: u32, mask: u8) -> bool {
        self.memory.read(address) & mask != 0
    }

    pub(super) fn set_flag(&mut self, address: u32, mask: u8, on: bool) {
        self.set_byte(address, self.memory.read(address) & !mask | if on { mask } else { 0 });
    }
}
