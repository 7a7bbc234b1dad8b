//! The tools run inside the fast path, and no shortcut of theirs may show: on random programs, each must give what it
//! gives when it is shown every instruction.

#[allow(dead_code, reason = "other tests use the rest of it")]
mod support;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::process::Command;
use std::rc::Rc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use support::Bench;
use vgarun_debug::{Checks, Depth, End, Instruments, Profile, Runner, Symbols, Trace, TraceFilter, TraceFormat, View};
use vgarun_machine::{Computer, Config, FarAddress, Machine, Program, Stop};

/// The macros of `habits.asm`.
const HABITS: &str = "pixels scattered_pixels fill fill_buffer copy_buffer copy_by_hand copy_backwards copy_latches
    bios_pixels palette scroll retrace slow_retrace halt print count calls tricks unbalanced divide uninitialised patch
    float stray";
const POINTS: &str = "break 0192:0120|break 0192:0127|break 0192:0131|break 0192:0140|break 0192:0200|break 0192:0203
    watch word [0192:0110]|watch word [0192:0114]|watch byte [0192:4123]|watch word [0192:FFF0]|watch byte [A000:0009]
    watch port 3C9|watch port 3DA|watch port 20|watch pixel 9 0|watch pixel 17 1";
const MOTIONS: [&str; 7] = ["continue", "continue", "continue", "next 7", "finish", "reverse-continue", "delete"];

#[derive(Clone, Debug)]
struct Guest {
    computer: Option<Computer>,
    mode: u8,
    timer: u16,
    rounds: u16,
    habits: Vec<&'static str>,
    /// The tick at which the run is cut short.
    end: u64,
}

fn guests(rounds: impl Strategy<Value = u16>) -> impl Strategy<Value = Guest> {
    let habits = vec(select(HABITS.split_whitespace().collect::<Vec<_>>()), 1..6);
    let (modes, timers) = (select(vec![0x13, 0x13, 0x13, 0x12, 0x03]), select(vec![0, 0, 900, 7000]));
    // The habits need a 386.
    let computers = prop::option::weighted(0.25, select(vec![Computer::I386, Computer::I486]));
    (computers, modes, timers, rounds, habits, 60_000..220_000u64).prop_map(
        |(computer, mode, timer, rounds, habits, end)| Guest {
            computer,
            mode,
            timer,
            rounds,
            habits,
            // An instruction takes several cycles, and setting the mode takes many.
            end: if computer.is_some() { 10 * end } else { end },
        },
    )
}

impl Guest {
    /// The machine, and the size of its program.
    fn load(&self) -> (Machine, u32) {
        let Guest { mode, timer, rounds, habits, .. } = self;
        let folder = tempfile::tempdir().unwrap();
        let binary = folder.path().join("habits.com");
        let definitions = format!("-DMODE={mode} -DTIMER={timer} -DROUNDS={rounds} -DHABITS={}", habits.join(","));
        let mut nasm = Command::new("nasm");
        assert!(
            nasm.args(definitions.split(' ')).args(["tests/habits.asm", "-o"]).arg(&binary).status().unwrap().success()
        );
        let (mut config, program) = (Config::default(), std::fs::read(binary).unwrap());
        (config.speed, config.computer) = (1_000_000, self.computer);
        (Machine::new(&config, &Program::dos(&program)).unwrap(), program.len() as u32)
    }

    /// What `tell` makes of a run at full speed, once that is known to be what it makes of a stepped one.
    fn told(
        &self,
        history: Option<Depth>,
        instruments: impl Fn(&Machine, u32) -> Instruments,
        tell: impl Fn(Runner) -> String,
    ) -> Result<String, TestCaseError> {
        let (machine, size) = self.load();
        let runner = || Runner::new(machine.clone(), Rc::default(), instruments(&machine, size), history, || false);
        let (fast, stepped) = (tell(runner()), tell(runner().stepping_everything()));
        prop_assert!(fast == stepped, "at full speed:\n{fast}\nstepped:\n{stepped}");
        Ok(fast)
    }

    /// Runs it to its end, and tells what that was.
    fn run(&self, runner: &mut Runner) -> Stop {
        loop {
            if let Some(stop @ (Stop::Until | Stop::Deadline | Stop::Exit(_) | Stop::Crash(_))) =
                runner.run(&mut (), self.end)
            {
                return stop;
            }
        }
    }
}

fn any_guest() -> impl Strategy<Value = Guest> {
    guests(prop_oneof![1..12u16, Just(60_000)])
}

/// Runs the cases, and requires that their answers hold each of the `expected` phrases somewhere.
fn for_cases<S: Strategy>(
    cases: u32,
    strategy: S,
    expected: &[&str],
    check: impl Fn(S::Value) -> Result<String, TestCaseError>,
) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config = ProptestConfig { cases, rng_seed, failure_persistence, max_shrink_iters: 30, ..Default::default() };
    let missing = RefCell::new(expected.iter().collect::<BTreeSet<_>>());
    let note = |answer: String| missing.borrow_mut().retain(|phrase| !answer.contains(*phrase));
    if let Err(error) = TestRunner::new(config).run(&strategy, |case| check(case).map(note)) {
        panic!("{error}");
    }
    assert_eq!(missing.into_inner(), BTreeSet::new(), "no case led to these");
}

#[test]
fn checks_find_what_stepping_finds() {
    let kinds =
        ["off-screen", "dac-range", "uninitialised", "ran-off-end", "unbalanced-stack", "tearing", "not-restored"];
    for_cases(100, any_guest(), &kinds, findings);
}

#[test]
fn tearing_after_good_behaviour_is_found_as_stepping_finds_it() {
    const BEHAVING: u64 = 76 * 1_000_000 / 60;
    let drawing = select(vec!["pixels", "scattered_pixels", "fill", "copy_backwards", "retrace", "count", "scroll"]);
    let guest = |(mode, habits): (u8, Vec<&'static str>)| {
        let habits = [vec!["behave"], habits].concat();
        Guest { computer: None, mode, timer: 0, rounds: 60_000, habits, end: BEHAVING + 120_000 }
    };
    for_cases(20, (select(vec![0x13, 0x13, 0x12]), vec(drawing, 1..5)).prop_map(guest), &["tearing"], findings);
}

fn findings(guest: Guest) -> Result<String, TestCaseError> {
    let checks = |machine: &Machine| Some(Checks::new(machine, Rc::default()));
    let instruments = |machine: &Machine, _| Instruments { checks: checks(machine), ..Default::default() };
    guest.told(None, instruments, |mut runner| {
        let end = if matches!(guest.run(&mut runner), Stop::Exit(_)) { End::Exited } else { End::CutShort };
        format!("{:#?}", runner.instruments.checks.take().unwrap().finish(runner.machine(), end).0)
    })
}

#[test]
fn the_profile_counts_what_stepping_counts() {
    for_cases(60, any_guest(), &["0192:0130", "0192:0140", "int 10h"], |guest| {
        let instruments =
            |machine: &Machine, _| Instruments { profile: Some(Profile::with_picture(machine)), ..Default::default() };
        guest.told(None, instruments, |mut runner| {
            guest.run(&mut runner);
            let (profile, symbols) = (runner.instruments.profile.take().unwrap(), Symbols::default());
            let picture = profile.picture(&symbols).map(|picture| crc32fast::hash(picture.pixels.as_flattened()));
            format!("{}{picture:?}", profile.report(&symbols, runner.machine()))
        })
    });
}

#[derive(Clone, Default)]
struct Sink(Rc<RefCell<Vec<u8>>>);

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn until_and_the_last_lines_of_a_trace_are_those_of_stepping() {
    let (lines, offsets) = (select(vec![1, 30, 700, 9000]), vec(select(vec![0x127, 0x131, 0x140, 0x206]), 0..2));
    for_cases(60, (any_guest(), lines, offsets), &["polling loop", "Until", "Exit"], |(guest, lines, offsets)| {
        let sink = Sink::default();
        let instruments = |_: &Machine, _| {
            let filter = TraceFilter { last: Some(lines), ..Default::default() };
            let trace = Some(Trace::new(Box::new(sink.clone()), TraceFormat::Text, filter, Rc::default()));
            let until = offsets.iter().map(|&offset| FarAddress::new(0x192, offset)).collect();
            Instruments { trace, until, ..Default::default() }
        };
        guest.told(None, instruments, |mut runner| {
            let event = guest.run(&mut runner);
            runner.finish_trace().unwrap();
            format!("{event:?} at {}\n{}", runner.machine().now(), String::from_utf8(sink.0.take()).unwrap())
        })
    });
}

#[test]
fn blame_names_what_stepping_names() {
    // Each of these is drawn by several habits, in one mode or another.
    let places = select(vec![(9, 0), (9, 0), (3, 0), (72, 0), (17, 1), (230, 2)]);
    let pixels = (places, select(vec![View::Present, View::LastFrame]));
    let phrases = ["It was drawn", "copied from address", "elsewhere in video", "was set", "character", "set pixel"];
    for_cases(80, (any_guest(), pixels), &phrases, |(guest, ((x, y), view))| {
        guest.told(
            Some(Depth::Light),
            |_, _| Instruments::default(),
            |mut runner| {
                guest.run(&mut runner);
                runner.blame(view, x, y).unwrap().describe(&Symbols::default())
            },
        )
    });
}

#[test]
fn a_debugger_stops_where_stepping_stops() {
    let points = select(POINTS.split(['|', '\n']).map(str::trim).collect::<Vec<_>>());
    let script = vec(prop_oneof![1 => points, 3 => select(&MOTIONS[..])], 6..20);
    let phrases = ["Breakpoint", "Set off by", "about to set it off"];
    for_cases(60, (guests(Just(60_000)), script), &phrases, |(guest, script)| {
        guest.told(
            Some(Depth::Full),
            |_, _| Instruments::default(),
            |runner| {
                let mut bench = Bench::around(runner, ());
                let answer = |line: &&str| {
                    bench.deadline = bench.runner.machine().now() + guest.end / 8;
                    format!("> {line}\n{}at tick {}\n", bench.command(line), bench.runner.machine().now())
                };
                script.iter().map(answer).collect()
            },
        )
    });
}
