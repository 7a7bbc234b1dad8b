//! The paths between the processor and the planes.

use super::*;
use vgarun_vga::{Cell, CellBits};

const LATCHED: [u8; 4] = [0x0F, 0x33, 0x55, 0xF0];

fn latched_card(graphics_registers: &[(u8, u8)]) -> Card {
    let mut card = Card::mode_x();
    card.vga.memory_mut(0)[0] = LATCHED;
    card.vga.read(SCREEN);
    graphics_registers.iter().for_each(|&(index, value)| card.set(GRAPHICS, index, value));
    card
}

#[test]
fn write_modes_combine_the_byte_with_the_latches() {
    let check = |registers: &[(u8, u8)], value: u8, expected: [u8; 4]| {
        let mut card = latched_card(registers);
        card.store(1, &[value]);
        assert_eq!(card.vga.memory()[1], expected, "{registers:x?}");
    };
    check(&[(3, 0x01)], 0x81, [0xC0; 4]);
    check(&[(0, 0b0001), (1, 0b0011)], 0x42, [0xFF, 0x00, 0x42, 0x42]);
    check(&[(3, 0x08)], 0x3C, [0x0C, 0x30, 0x14, 0x30]);
    check(&[(3, 0x10)], 0x3C, [0x3F, 0x3F, 0x7D, 0xFC]);
    check(&[(3, 0x18)], 0x3C, [0x33, 0x0F, 0x69, 0xCC]);
    check(&[(8, 0xF0)], 0xAA, [0xAF, 0xA3, 0xA5, 0xA0]);
    check(&[(5, 1), (3, 0x18)], 0xAA, LATCHED);
    check(&[(5, 2), (8, 0x0F)], 0b1010, [0x00, 0x3F, 0x50, 0xFF]);
    check(&[(5, 3), (0, 0b0101), (3, 0x04), (8, 0x3F)], 0x0F, [0x3F, 0x03, 0x75, 0xC0]);
}

#[test]
fn read_modes_give_a_plane_or_a_colour_match() {
    assert_eq!(latched_card(&[(4, 2)]).vga.read(SCREEN), 0x55);
    assert_eq!(latched_card(&[(5, 8), (2, 0b0111)]).vga.read(SCREEN), 0x01);
    assert_eq!(latched_card(&[(5, 8), (2, 0b0001), (7, 0b0011)]).vga.read(SCREEN), 0x0C);
}

#[test]
fn unchaining_shows_mode_13h_in_every_fourth_offset() {
    let mut card = Card::mode_13h(DOT_CLOCK);
    card.store(3, &[1, 2, 3, 4, 5, 6]);
    card.unchain();
    let picture = card.vga.render();
    assert_eq!([3, 4, 16, 19, 32].map(|x| entry(&picture, x, 0)), [1, 0, 2, 5, 6]);
}

#[test]
fn a_word_that_leaves_the_window_loses_its_second_byte() {
    let mut card = Card::mode_13h(DOT_CLOCK);
    card.store(0xFFFF, &[1, 2]);
    assert_eq!([0xFFFF, 0x10000, 0].map(|offset| card.vga.read(SCREEN + offset)), [1, 0xFF, 0]);
}

#[test]
fn a_masked_write_targets_its_bits_and_any_that_stale_latches_spoil() {
    let mut card = latched_card(&[(8, 0x80)]);
    card.set(SEQUENCER, 2, 0b0010);
    let targets = |offset| card.vga.write_targets(SCREEN + offset, 0).collect::<Vec<_>>();
    assert_eq!(targets(0), [CellBits { cell: Cell { plane: 1, offset: 0 }, mask: 0x80 }]);
    assert_eq!(targets(1), [CellBits { cell: Cell { plane: 1, offset: 1 }, mask: 0xB3 }]);
    assert!(!card.vga.copies_latches());
    assert!(latched_card(&[(8, 0)]).vga.copies_latches() && latched_card(&[(5, 1)]).vga.copies_latches());
}
