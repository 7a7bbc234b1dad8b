//! From any point, N steps back and N forward give the identical machine, and the outside hears nothing of it.

mod support;

use std::process::Command;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use support::Bench;
use vgarun_machine::{Computer, Config, Host, Input, Key, Machine, Model, Program};

const STARS: &[u8] = include_bytes!("../../../guest/stars.com");

static BUSY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let binary = concat!(env!("CARGO_TARGET_TMPDIR"), "/busy.com");
    assert!(Command::new("nasm").args(["tests/busy.asm", "-o", binary]).status().unwrap().success());
    std::fs::read(binary).unwrap()
});

/// Counts how often it is called on. If it types, then what it types depends on that count.
struct Witness {
    calls: u64,
    types: bool,
}

impl Host for Witness {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.calls += 1;
        let key = if self.calls.is_multiple_of(3) { Key::Space } else { Key::Enter };
        [Input::Key { key, down: frame.is_multiple_of(2) }].into_iter().filter(|_| self.types).collect()
    }

    fn print(&mut self, _: &[u8]) {
        self.calls += 1;
    }
}

fn bench(is_busy: bool, computer: Option<Computer>) -> Bench<Witness> {
    let mut config = Config::default();
    // The busy program needs a 386.
    (config.speed, config.computer) = (1_000_000, computer);
    let is_busy = is_busy && computer.is_none_or(|computer| computer.model() == Model::I386);
    let machine = Machine::new(&config, &Program::dos(if is_busy { &BUSY } else { STARS })).unwrap();
    Bench::new(machine, Witness { calls: 0, types: is_busy })
}

fn computers() -> impl Strategy<Value = Option<Computer>> {
    prop::option::weighted(0.4, prop::sample::select(Computer::ALL))
}

fn config() -> ProptestConfig {
    ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 40, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn steps_back_and_forward_give_the_identical_machine(
        is_busy: bool,
        computer in computers(),
        tick in 400_000..3_000_000u64,
        trips in prop::collection::vec((1..10u32, 0..4u32, prop::sample::select(&["step", "stepi"])), 1..4),
    ) {
        let mut bench = bench(is_busy, computer);
        bench.run_to(if computer.is_some() { 4 * tick } else { tick });
        let tick = bench.runner.machine().now();
        let (machine, calls) = (bench.runner.machine().clone(), bench.host.calls);
        for (digit, magnitude, step) in trips {
            let count = digit * 8u32.pow(magnitude);
            let answer = bench.command(&format!("reverse-{step} {count}"));
            prop_assert!(bench.runner.machine().now() + u64::from(count) <= tick, "{answer}");
            bench.command(&format!("{step} {count}"));
            prop_assert_eq!(bench.runner.machine().now(), tick);
            prop_assert!(*bench.runner.machine() == machine);
        }
        prop_assert_eq!(bench.host.calls, calls);
    }

    #[test]
    fn a_step_back_gives_the_machine_that_was_there_even_across_an_edit(
        is_busy: bool,
        computer in computers(),
        tick in 400_000..1_000_000u64,
        before in 1..2000u32,
        after in 1..2000u32,
    ) {
        let mut bench = bench(is_busy, computer);
        bench.run_to(if computer.is_some() { 4 * tick } else { tick });
        let start = bench.runner.machine().clone();
        bench.command(&format!("stepi {before}"));
        bench.command("set word [8000:0] = 1234");
        bench.command(&format!("stepi {after}"));
        let (end, calls) = (bench.runner.machine().clone(), bench.host.calls);
        prop_assert_eq!(end.peek(0x80000), 1234u16.to_le_bytes()[0]);

        bench.command(&format!("reverse-stepi {}", before + after));
        prop_assert!(*bench.runner.machine() == start);
        bench.command("reverse-continue");
        bench.run_to(end.now());
        prop_assert!(*bench.runner.machine() == end);
        prop_assert_eq!(bench.host.calls, calls);
    }
}

/// The first snapshot after the start is taken once 2^23 ticks of work have passed, and busy.asm hardly waits.
#[test]
fn going_back_across_a_periodic_snapshot_gives_the_identical_machine() {
    let mut bench = bench(true, None);
    let visit = |tick| {
        bench.run_to(tick);
        bench.runner.machine().clone()
    };
    let moments: Vec<Machine> = (1..=6).map(|step| step * 4_000_000).map(visit).collect();
    let calls = bench.host.calls;
    assert!(moments[5].now() - moments[5].free_ticks() > 2 << 23, "too little work for two snapshots");
    for moment in moments.iter().rev().skip(1) {
        bench.runner.seek(moment.now());
        assert!(bench.runner.machine() == moment, "at tick {}", moment.now());
    }
    bench.run_to(moments[5].now());
    assert!(*bench.runner.machine() == moments[5]);
    assert_eq!(bench.host.calls, calls);
}

#[test]
fn reverse_next_undoes_next_and_reverse_finish_finds_the_call() {
    // mov cx, 3; call down; nop; jmp $
    // down: dec cx; jz out; call down; out: ret
    let recursive = b"\xB9\x03\x00\xE8\x03\x00\x90\xEB\xFE\x49\x74\x03\xE8\xFA\xFF\xC3";
    let mut bench = Bench::new(Machine::new(&Config::default(), &Program::dos(recursive)).unwrap(), ());
    let mut after = |command: &str| {
        let answer = bench.command(command);
        (bench.runner.machine().registers().ip(), bench.runner.machine().now(), answer)
    };
    assert!(after("reverse-finish").2.contains("Nothing has called"));
    let (_, at_call, _) = after("step");
    let (_, after_call, _) = after("next");
    after("next");
    assert_eq!(after("reverse-next").1, after_call);
    assert_eq!(after("reverse-next").1, at_call);

    after("next");
    assert_eq!(after("reverse-step").0, 0x10F);
    assert!(matches!(after("reverse-next"), (0x10C, tick, _) if tick == at_call + 3), "the outer of two calls");
    assert_eq!(after("reverse-finish").1, at_call);
}

#[test]
fn any_earlier_frame_comes_back_with_its_picture() {
    let mut bench = bench(false, None);
    let visit = |_| {
        bench.command("frame");
        (bench.runner.machine().now(), bench.runner.machine().picture().clone())
    };
    let frames: Vec<_> = (1..=40).map(visit).collect();
    assert!(frames[29].1 != frames[39].1);
    for frame in [30, 31, 12, 40, 1, 39] {
        bench.runner.seek_frame(frame as u64);
        let machine = bench.runner.machine();
        assert!((machine.now(), machine.picture().clone()) == frames[frame - 1], "frame {frame}");
    }
}
