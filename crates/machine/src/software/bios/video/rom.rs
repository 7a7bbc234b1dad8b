//! What programs can see of the video ROM: its signature, the fonts and the table of capabilities.

use vgarun_cpu::{FarAddress, Memory};

const fn in_rom(offset: u16) -> FarAddress {
    FarAddress { segment: 0xC000, offset }
}

// All that lies before the fonts, in order, so that nothing is put on top of something else.
/// Programs look for "IBM" here before they believe in an EGA or VGA.
const COMPATIBILITY_MARK: FarAddress = in_rom(0x001E);
pub(super) const CAPABILITIES: FarAddress = in_rom(0x0100);
/// The list of glyphs that differ in nine-dot cells. Ours is empty: a lone zero.
pub(super) const NINE_DOT_GLYPHS: FarAddress = in_rom(0x0110);
pub(super) const SAVE_POINTERS: FarAddress = in_rom(0x0120);
pub(super) const MORE_SAVE_POINTERS: FarAddress = in_rom(0x0140);
pub(super) const VESA_MODES: FarAddress = in_rom(0x0200);
pub(super) const VESA_NAMES: [FarAddress; 4] = [in_rom(0x0300), in_rom(0x0320), in_rom(0x0340), in_rom(0x0360)];
pub(super) const PARAMETERS: FarAddress = in_rom(0x0400);

pub(super) struct Font {
    pub(super) address: FarAddress,
    pub(super) height: u8,
    pub(super) glyphs: &'static [u8],
}

pub(super) const FONT_8X8: Font =
    Font { address: in_rom(0x1000), height: 8, glyphs: include_bytes!(concat!(env!("OUT_DIR"), "/8x8.font")) };
pub(super) const FONT_8X14: Font =
    Font { address: in_rom(0x2000), height: 14, glyphs: include_bytes!(concat!(env!("OUT_DIR"), "/8x14.font")) };
pub(super) const FONT_8X16: Font =
    Font { address: in_rom(0x3000), height: 16, glyphs: include_bytes!(concat!(env!("OUT_DIR"), "/8x16.font")) };

const HALF_OF_8X8: u16 = 128 * 8;
pub(super) const FONT_8X8_UPPER_HALF: FarAddress = in_rom(FONT_8X8.address.offset + HALF_OF_8X8);
/// Every PC since the first has had the lower half here.
const SYSTEM_FONT: FarAddress = FarAddress { segment: 0xF000, offset: 0xFA6E };

/// An option ROM's signature, its length in 512-byte blocks, and a RETF for its entry point.
const HEADER: [u8; 4] = [0x55, 0xAA, 0x40, 0xCB];

#[rustfmt::skip]
const CAPABILITY_TABLE: [u8; 16] = [
    0xFF, 0xE0, 0x0F, 0, 0, 0, 0, // modes 0 to 7 and 0Dh to 13h
    0x07,                         // text with 200, 350 or 400 lines
    8, 2,                         // font blocks, and how many can be shown at once
    0xFF, 0x0E,                   // every optional function but the light pen
    0, 0, 0, 0,
];

pub(super) fn install(memory: &mut Memory) {
    memory.load(in_rom(0).linear(), &HEADER);
    memory.load(COMPATIBILITY_MARK.linear(), b"IBM VGA compatible");
    memory.load(CAPABILITIES.linear(), &CAPABILITY_TABLE);
    memory.load(NINE_DOT_GLYPHS.linear(), &[0]);
    for font in [FONT_8X8, FONT_8X14, FONT_8X16] {
        memory.load(font.address.linear(), font.glyphs);
    }
    memory.load(SYSTEM_FONT.linear(), &FONT_8X8.glyphs[..usize::from(HALF_OF_8X8)]);
}
