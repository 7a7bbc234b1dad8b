//! The sound cards as a guest sees them. The command's tests listen to them.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use vgarun_machine::Device::*;
use vgarun_machine::Program;

use crate::harness::{Guest, guest};

fn with_cards(guest: Guest) -> Guest {
    guest.with_devices(&[Adlib, Blaster, Midi, Covox])
}

programs! {
    fm_timers_at_any_speed: for speed in [500_000, 1_500_000, 20_000_000, 1_000_000_000] {
        with_cards(guest("sound/fm_timers.asm")).speed(speed).passes();
    };
    probes: with_cards(guest("sound/probes.asm")).passes();
    transfers: with_cards(guest("sound/transfers.asm")).passes();
    an_adlib_alone_has_no_other_ports:
        guest("expect_port 388h, 0 | expect_port 228h, 0FFh | expect_port 22Eh, 0FFh | pass")
            .with_devices(&[Adlib]).passes();
    a_blaster_alone_has_no_fm:
        guest("expect_port 388h, 0FFh | expect_port 228h, 0FFh | expect_port 22Eh, 7Fh | pass")
            .with_devices(&[Blaster]).passes();
    what_is_not_emulated_is_named:
        with_cards(guest("mov dx, 22Ch | outb dx, 7Dh | mov dx, 331h | outb dx, 0Ah | pass")).passes_with_notices(&[
            "at 0192:0105: Sound Blaster command 7Dh is not emulated",
            "at 0192:010B: MPU-401 command 0Ah is not emulated",
        ]);
    busy_and_identification: with_cards(guest("sound/handshakes.asm")).passes();
}

/// A port access, and then a short wait.
fn access() -> impl Strategy<Value = Vec<u8>> {
    const PORTS: &[u16] = &[
        0x02, 0x03, 0x08, 0x0A, 0x0B, 0x0E, 0x21, 0x83, 0x8B, 0xC4, 0xC6, 0xD6, 0xDC, 0x224, 0x225, 0x226, 0x22A,
        0x22E, 0x22F, 0x330, 0x331, 0x378, 0x388, 0x389, 0x38A, 0x38B,
    ];
    const COMMANDS: &[u8] = &[0x14, 0x1C, 0x40, 0x41, 0x48, 0x80, 0x90, 0xB6, 0xC6, 0xD0, 0xD4, 0xDA, 0xF2];
    let (in_al_dx, out_dx_al) = (0xEC, 0xEE);
    let value = || prop_oneof![any::<u8>(), 0..5u8];
    let access = prop_oneof![
        (select(PORTS), value(), select(vec![in_al_dx, out_dx_al, out_dx_al])),
        (Just(0x22C), prop_oneof![select(COMMANDS), value()], Just(out_dx_al)),
    ];
    (access, 1..=255u8).prop_map(|((port, value, opcode), wait)| {
        // mov dx, port; mov al, value; in or out; mov cx, wait; loop $
        [&[0xBA][..], &u16::to_le_bytes(port), &[0xB0, value, opcode, 0xB9, wait, 0, 0xE2, 0xFE]].concat()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_accesses_sound_the_same_running_and_stepping(
        accesses in prop::collection::vec(access(), 1..200),
        speed in select(&[1_000, 300_000, 3_500_000]),
    ) {
        let program = Program::dos(&[accesses.concat(), vec![0xEB, 0xFE]].concat());
        let mut whole = with_cards(Guest::new(program)).speed(speed).start();
        whole.machine.set_drawing(false);
        let mut cut = whole.clone();
        while whole.machine.frames() < 4 {
            whole.stop = whole.machine.run(&mut whole.outside, u64::MAX);
            cut.catch_up(whole.machine.now());
            prop_assert!(cut == whole, "{:?} is not {:?}", cut.machine, whole.machine);
        }
    }
}
