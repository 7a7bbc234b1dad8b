//! What must hold whatever a guest writes to the registers.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vgarun_vga::{Depth, Extension, View};

#[derive(Clone, Debug)]
enum Action {
    Register(u16, u8, u8),
    Attribute(u8, u8),
    Out(u16, u8),
    In(u16),
    Write(u32, Vec<u8>),
    Read(u32),
    /// For this many 256ths of what is left of the frame.
    Wait(u8),
    FinishFrame,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let register = |port, count: u8| (0..count, any::<u8>()).prop_map(move |(i, v)| Action::Register(port, i, v));
    let action = prop_oneof![
        3 => register(SEQUENCER, 6),
        5 => register(GRAPHICS, 10),
        12 => register(CRTC, 26),
        3 => (0x30..0x36_u8, any::<u8>()).prop_map(|(index, value)| Action::Attribute(index, value)),
        3 => (0x3B0..0x3E0_u16, any::<u8>()).prop_map(|(port, value)| Action::Out(port, value)),
        1 => (0x3B0..0x3E0_u16).prop_map(Action::In),
        3 => (0..0x20000_u32, prop::collection::vec(any::<u8>(), 0..12)).prop_map(|(at, run)| Action::Write(at, run)),
        1 => (0..0x20000_u32).prop_map(Action::Read),
        2 => any::<u8>().prop_map(Action::Wait),
        1 => Just(Action::FinishFrame),
    ];
    prop::collection::vec(action, 0..80)
}

fn noisy_card(ticks_per_second: u64, actions: &[Action], drawing: bool) -> Card {
    let mut card = Card::mode_13h(ticks_per_second);
    card.vga.set_drawing(drawing);
    for (offset, planes) in (0_u32..).zip(card.vga.memory_mut(0)) {
        *planes = offset.wrapping_mul(0x9E37_79B9).to_le_bytes();
    }
    for action in actions {
        match *action {
            Action::Register(port, index, value) => card.set(port, index, value),
            Action::Attribute(index, value) => card.set_attribute(index, value),
            Action::Out(port, value) => card.out(port, value),
            Action::In(port) => _ = card.vga.read_port(port, card.now),
            Action::Write(offset, ref bytes) => card.store(offset, bytes),
            Action::Read(offset) => _ = card.vga.read(SCREEN + offset),
            Action::Wait(part) => card.now += (card.vga.frame_end() - card.now) * u64::from(part) / 256,
            Action::FinishFrame => _ = card.finish_frame(),
        }
    }
    card
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn frames_keep_coming_and_drawing_changes_nothing(actions in actions(), speed_digits in 0..14_u32) {
        let speed = 10_u64.pow(speed_digits);
        let mut card = noisy_card(speed, &actions, true);
        prop_assert!(card.vga == noisy_card(speed, &actions, false).vga);
        prop_assert!((card.now..=card.vga.frame_end()).contains(&card.vga.write_horizon(card.now)));
        prop_assert!((card.now..=card.vga.frame_end()).contains(&card.vga.status_steady_until(9, card.now)));

        card.finish_frame();
        let (start, expected) = (card.now, card.vga.render());
        prop_assert_eq!(card.finish_frame(), expected.clone());
        prop_assert!((speed / 200..=speed / 25 + 1).contains(&(card.now - start)));
        prop_assert!((1..=2304).contains(&expected.width()) && (1..=2048).contains(&expected.height()));
    }

    #[test]
    fn a_pixel_depends_on_its_source_bits_alone(actions in actions(), x: u32, y: u32) {
        let mut card = noisy_card(DOT_CLOCK, &actions, false);
        card.set(SEQUENCER, 1, (x >> 31) as u8);
        // No part of the picture is blanked.
        card.set(CRTC, 0x11, 0);
        card.set(CRTC, 0x02, 0xFF);
        let picture = card.vga.render();
        let (x, y) = (x % picture.width(), y % picture.height());
        let source = card.vga.pixel_source(View::Present, x, y).unwrap();
        let colour = card.vga.dac_entries()[usize::from(source.dac_entry)];
        prop_assert_eq!(picture.pixel(x, y).map(|byte| byte >> 2), colour);

        let memory = card.vga.memory_mut(card.now);
        memory.as_flattened_mut().iter_mut().for_each(|byte| *byte = !*byte);
        for bits in &source.bits {
            memory[bits.cell.offset as usize][usize::from(bits.cell.plane)] ^= bits.mask;
        }
        prop_assert_eq!(card.vga.pixel_source(View::Present, x, y), Some(source));
    }

    #[test]
    fn super_vga_shows_what_its_pixels_are_said_to_be(
        actions in actions(),
        depth in prop::sample::select(&[Depth::Bits4, Depth::Bits8, Depth::Bits15, Depth::Bits24, Depth::Bits32]),
        [offset_high, start_high, fine_start]: [u8; 3],
        [x, y]: [u32; 2],
    ) {
        let mut card = noisy_card(DOT_CLOCK, &actions, false);
        let extension = Extension { mode: 0, depth, dot_clock: 40_000_000, offset_high, start_high, fine_start: fine_start % 8 };
        card.vga.set_extension(Some(extension), card.now);
        card.set(SEQUENCER, 1, 1);
        card.set(CRTC, 0x11, 0);
        card.set(CRTC, 0x02, 0xFF);
        let (x, y) = (x % card.vga.size().0, y % card.vga.size().1);
        for bits in card.vga.pixel_source(View::Present, x, y).unwrap().bits {
            *card.vga.byte_mut(bits.cell, card.now) |= bits.mask;
        }
        let source = card.vga.pixel_source(View::Present, x, y).unwrap();
        let colour = source.direct.map_or(card.vga.dac_rgb(source.dac_entry), |direct| direct.rgb);
        prop_assert_eq!(card.vga.render().pixel(x, y), colour);
        prop_assert!(colour == [255; 3] || u32::from(source.value) + 1 == 1 << depth as u32);
    }

    #[test]
    fn a_write_changes_only_its_targets(actions in actions(), offset in 0..0x20000_u32, value: u8) {
        let mut card = noisy_card(DOT_CLOCK, &actions, false);
        let before = card.clone();
        card.store(offset, &[value]);
        let [mut old, mut new] = [&before, &card].map(|card| card.vga.memory().to_vec());
        for bits in before.vga.write_targets(SCREEN + offset, value) {
            for memory in [&mut old, &mut new] {
                memory[bits.cell.offset as usize][usize::from(bits.cell.plane)] |= bits.mask;
            }
        }
        prop_assert!(old == new);
    }

    #[test]
    fn shortcuts_agree_with_the_graphics_controller(
        chained: bool,
        map_mask in prop_oneof![Just(0x0F), 0..16_u8],
        offset in prop_oneof![0..9_u32, 0xFFF0..0x10002_u32],
        bytes in prop::collection::vec(any::<u8>(), 0..20),
    ) {
        let mut quick = if chained { Card::mode_13h(DOT_CLOCK) } else { Card::mode_x() };
        quick.set(SEQUENCER, 2, map_mask);
        let mut slow = quick.clone();
        quick.store(offset, &bytes);
        // OR with empty latches changes no byte, but rules out the shortcuts.
        slow.set(GRAPHICS, 3, 0x10);
        slow.store(offset, &bytes);
        prop_assert!(quick.vga.memory() == slow.vga.memory());
    }
}
