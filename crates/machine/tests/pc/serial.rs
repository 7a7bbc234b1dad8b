//! The serial port as a guest sees it. The command's tests join two of them.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use vgarun_machine::Device::Serial;
use vgarun_machine::{Host, Input, Program};

use crate::harness::{Guest, guest};

fn with_port(source: &str) -> Guest {
    guest(source).with_devices(&[Serial])
}

/// Slows the machine down after a frame, and notes the millisecond of each exchange.
struct Slowing(Vec<u64>);

impl Host for Slowing {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        vec![if frame == 0 { Input::SerialCable { connected: true } } else { Input::Speed { per_second: 20_000 } }]
    }

    fn serial(&mut self, millisecond: u64, _sent: &[u8]) -> Vec<u8> {
        self.0.push(millisecond);
        Vec::new()
    }
}

programs! {
    unconnected_it_is_idle: with_port("serial/idle.asm").passes();
    loopback_keeps_time_and_overruns: with_port("serial/loopback.asm").passes();
    interrupts: with_port("serial/interrupts.asm").with_echo().passes();
    the_bios: with_port("serial/bios.asm").with_echo().passes();
    left_out_it_is_named: guest("expect_port 3FDh, 0FFh | bios 14h, 0300h | pass")
        .passes_with_notices(&["at 0192:0103: port 3FDh is not emulated", "at 0192:010D: INT 14h has no handler"]);
    the_cable_keeps_time_through_a_change_of_speed: {
        let mut slowing = Slowing(Vec::new());
        let mut machine = with_port("jmp $").start().machine;
        while machine.frames() < 3 {
            machine.run(&mut slowing, u64::MAX);
        }
        assert_eq!(slowing.0, Vec::from_iter(1..=42));
    };
    waiting_for_a_byte_is_skipped: {
        let mut run = with_port("mov dx, 3FDh | again: in al, dx | test al, 1 | jz again").start();
        let skips = (0..20).filter_map(|_| {
            run.machine.step(&mut run.outside, u64::MAX, &mut Vec::new());
            run.machine.skip_polling(u64::MAX)
        });
        assert!(skips.map(|skip| skip.rounds).sum::<u64>() > 1_000);
    };
}

/// A read or write of a register, and then a short wait.
fn access() -> impl Strategy<Value = Vec<u8>> {
    let register = select(&[0, 0, 0, 0, 1, 2, 3, 4, 5, 6]);
    (register, prop_oneof![any::<u8>(), 0..4u8], select(&[0xEC, 0xEE, 0xEE]), 1..=255u8).prop_map(
        // mov dx, port; mov al, value; in or out; mov cx, wait; loop $
        |(register, value, opcode, wait)| {
            vec![0xBA, 0xF8 + register, 3, 0xB0, value, opcode, 0xB9, wait, 0, 0xE2, 0xFE]
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_accesses_do_the_same_running_and_stepping(
        accesses in prop::collection::vec(access(), 1..200),
        speed in select(&[1_000, 30_001, 300_000]),
    ) {
        // It ends by polling the line status for ever.
        let program = Program::dos(&[accesses.concat(), vec![0xBA, 0xFD, 3, 0xEC, 0xEB, 0xFD]].concat());
        let mut whole = Guest::new(program).with_devices(&[Serial]).with_echo().speed(speed).start();
        whole.machine.set_drawing(false);
        let mut cut = whole.clone();
        while whole.machine.frames() < 12 {
            whole.stop = whole.machine.run(&mut whole.outside, u64::MAX);
            cut.catch_up(whole.machine.now());
        }
        prop_assert!(cut == whole, "{:?} is not {:?}", cut.machine, whole.machine);
    }
}
