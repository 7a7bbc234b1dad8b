//! `--machine`, and the tools that tell time.

use crate::debugging::{assert_in_order, debug};
use crate::support::Sandbox;

/// Each step takes an 8088 more than one frame and less than two, and a 486 a small part of one.
const STEPS: &str = "
  main: mov ax, 13h
        int 10h
        mov ax, 0A000h
        mov es, ax
  .step: call compute
        call draw
        retrace
        jmp .step
  compute: mov cx, 500
  .next: xor ax, ax
  multiply: mul ax
  multiplied: loop compute.next
        ret
  draw: xor di, di
        mov cx, 1000
        rep stosb
        ret";

#[test]
fn the_report_and_the_profile_tell_the_steps_per_second() {
    let sandbox = Sandbox::with_guest(STEPS);
    for (options, rate, misses) in [
        ("--machine xt", 35.04, true),
        ("--machine 486", 70.09, false),
        ("", 70.09, false),
        ("--speed 0.1", 35.04, true),
    ] {
        sandbox.headless(&format!("{options} --frames 40 --report r.json test.asm")).has_status(0);
        let report = sandbox.json("r.json");
        assert_eq!(report["steps_per_second"].as_f64(), Some(rate), "{options}");
        assert_eq!(report["retraces_missed"].as_u64().unwrap() > 10, misses, "{options}");
        let profile = sandbox.headless(&format!("{options} --frames 40 --profile test.asm")).has_status(0).stderr;
        let missed = &report["retraces_missed"];
        assert!(profile.contains(&format!("Steps per second: {rate:.1}, with {missed} retraces missed")), "{profile}");
    }
}

#[test]
fn the_profile_tells_cycles_by_routine_and_by_line() {
    let sandbox = Sandbox::with_guest(STEPS);
    let profile = sandbox.headless("--machine at --frames 20 --profile test.asm").has_status(0).stderr;
    let numbers = |ending: &str| -> Vec<f64> {
        let line = profile.lines().find(|line| line.ends_with(ending)).unwrap_or_else(|| panic!("{profile}"));
        line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
    };
    let (all, main, draw, fill) = (numbers("on the at"), numbers("  main"), numbers("  draw"), numbers("rep stosb"));
    assert_eq!(main[1], all[0]);
    // A byte takes four cycles, and eleven wait states.
    assert!(fill[1] == draw[2] && (15_000.0..15_020.0).contains(&fill[2]), "{profile}");
    assert!(profile.contains(&format!("({} cycles)\nCycles per frame", 11_000.0 * draw[2])), "{profile}");
}

#[test]
fn the_trace_and_the_stopwatch_tell_cycles() {
    let sandbox = Sandbox::with_guest(STEPS);
    let options = "--machine 486 --frames 4 --stopwatch multiply,multiplied --stopwatch draw";
    let run = sandbox.headless(&format!("{options} --trace - --trace-format jsonl test.asm")).has_status(0);
    assert!(run.stderr.contains("from multiply to multiplied: 2000 laps of 13 cycles (0.19 µs)"), "{}", run.stderr);
    assert!(run.stderr.contains("from draw to draw: 3 laps of"), "{}", run.stderr);
    let line = |text: &str| -> serde_json::Value {
        serde_json::from_str(run.stdout.lines().rfind(|line| line.contains(text)).unwrap()).unwrap()
    };
    assert_eq!((&line("mul ax")["cycles"], &line("rep stosb")["video_wait"]), (&13.into(), &8000.into()));
}

#[test]
fn the_prompt_tells_cycles_and_keeps_a_stopwatch_through_going_back_and_restarting() {
    let commands = "stopwatch multiply multiplied; until multiply; step; break draw; continue; reverse-continue; \
        continue; restart; continue; stopwatch off; stopwatch; stopwatch nowhere";
    let said = debug(&Sandbox::with_guest(STEPS), "--machine xt test.asm", commands).stdout;
    let laps = "multiplied: 500 laps of 12";
    assert_in_order(&said, ["no lap yet", "Took 12", "multiplied: 12", laps, laps, laps, laps, "Usage", "nowhere"]);
}

#[test]
fn a_recording_names_its_machine() {
    let sandbox = Sandbox::with_guest(STEPS);
    sandbox.headless("--machine 386 --frames 9 --save-input run.jsonl --report a.json test.asm").has_status(0);
    sandbox.headless("--replay run.jsonl --report b.json").has_status(0);
    assert_eq!(sandbox.json("a.json")["instructions"], sandbox.json("b.json")["instructions"]);
    assert!(sandbox.headless("--replay run.jsonl --machine 486").has_status(125).stderr.contains("--machine"));
    assert!(sandbox.headless("--machine xt --speed 3 test.asm").has_status(125).stderr.contains("--speed"));
}

#[test]
fn the_picture_shows_each_routine_where_the_beam_was() {
    let sandbox = Sandbox::with_guest(STEPS);
    sandbox.headless("--speed 0.449 --frames 9 --profile-picture beam.png test.asm").has_status(0).says_nothing();
    // A line of the beam lasts 14.27 instructions, so `compute` takes 105 of them and `draw` 70. Then `main` waits.
    let picture = sandbox.png("beam.png");
    let changes: Vec<_> = (40..437).filter(|&y| picture.pixel(320, y) != picture.pixel(320, y - 1)).collect();
    assert!(picture.height == 449 && matches!(changes[..], [106, 176] | [106, 176, 177]), "{changes:?}");
    sandbox.headless("--timeout 0.001 --profile-picture none.png test.asm").says("before its first frame");
    sandbox.headless("--profile-picture test.asm test.asm").has_status(125).says("would be overwritten");
}
