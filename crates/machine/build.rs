//! Gathers the video BIOS's code page 437 fonts from two MIT-licensed crates: the PC ROM's 8×8 from `ibm437` by
//! Sebastien Bechet, and the VGA's 8×14 and 8×16 from `codepage437` by Andy Herbert. Doing it here keeps those crates,
//! and the image codecs that one of them needs, out of the program.

use std::path::PathBuf;
use std::{env, fs, io};

use codepage_437::CP437_WINGDINGS;
use codepage437::raw::{CP437_F14, CP437_F16};
use ibm437::{CHARS_PER_ROW, IBM437_8X8_BOLD_DATA, char_offset_impl};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join("8x8.font"), (0..=255).flat_map(glyph_8x8).collect::<Vec<u8>>())?;
    fs::write(folder.join("8x14.font"), CP437_F14)?;
    fs::write(folder.join("8x16.font"), CP437_F16)
}

/// `ibm437` keeps its glyphs on a sprite sheet, in an order of its own.
fn glyph_8x8(code: u8) -> [u8; 8] {
    let place = char_offset_impl(CP437_WINGDINGS.decode(code));
    let top = place / CHARS_PER_ROW * CHARS_PER_ROW * 8 + place % CHARS_PER_ROW;
    std::array::from_fn(|line| IBM437_8X8_BOLD_DATA[top + line * CHARS_PER_ROW])
}
