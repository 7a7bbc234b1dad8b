//! A message as a picture, for a window that has no guest to show.

use vgarun_machine::{Config, FarAddress, Machine, Picture, Program, cp437};

const TEXT_MEMORY: FarAddress = FarAddress::new(0xB800, 0);
const COLUMNS: usize = 80;
const ROWS: usize = 25;
const WHITE_ON_BLUE: u8 = 0x1F;
const HALT: u8 = 0xF4;

/// As much of `text` as fits on a text screen, which a spare machine draws.
pub fn placard(text: &str) -> Picture {
    let mut machine = Machine::new(&Config::default(), &Program::dos(&[HALT])).expect("the program is sound");
    let mut cells = Vec::new();
    for line in text.replace('\t', "    ").lines() {
        cells.extend(line.chars().map(|character| cp437::code(character).unwrap_or(b'?')));
        cells.resize(cells.len().next_multiple_of(COLUMNS) + if line.is_empty() { COLUMNS } else { 0 }, b' ');
    }
    cells.resize(COLUMNS * ROWS, b' ');
    machine.poke_bytes(TEXT_MEMORY, &Vec::from_iter(cells.into_iter().flat_map(|cell| [cell, WHITE_ON_BLUE])));
    machine.final_picture()
}
