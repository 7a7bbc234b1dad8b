//! `--save-input` and `--replay`.

use std::fs::{self, File};

use serde_json::Value;

use super::{assert_in_order, debug};
use crate::support::{Png, Sandbox, repository, run};

const PAINT: &str = include_str!("version-1/paint.asm");
const VERSION_1: &str = include_str!("version-1/paint.jsonl");

pub(crate) fn painter() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("paint.asm", PAINT);
    sandbox
}

/// Asserts that two folders hold the same frames, and that they are not all alike.
#[track_caller]
pub(crate) fn assert_same_frames(sandbox: &Sandbox, first: &str, second: &str) {
    let frames = |folder| sandbox.list(folder).iter().map(|name| sandbox.read(&format!("{folder}/{name}"))).collect();
    let (first, second): (Vec<_>, Vec<_>) = (frames(first), frames(second));
    assert!(first == second && first[2] != first[first.len() - 1]);
}

/// Records a run with a file, stdin, keys and the mouse, with its frames in `live`.
fn recorded() -> Sandbox {
    let sandbox = painter();
    sandbox.write("row.dat", [1, 2, 4]);
    sandbox.write("stdin", "xy");
    let options = "--headless --cpu 286 --speed 2 --keys 8:click(50,60),16:A,24:Esc --save-input run.jsonl";
    let mut command = sandbox.command(&format!("{options} --record live/%02d.png paint.asm"));
    run(command.stdin(File::open(sandbox.path("stdin")).unwrap())).has_status(0);
    fs::remove_file(sandbox.path("row.dat")).unwrap();
    sandbox
}

#[test]
fn a_replay_needs_only_the_program() {
    let sandbox = recorded();
    sandbox.headless("--replay run.jsonl --record again/%02d.png").has_status(0).says_nothing();
    assert_same_frames(&sandbox, "live", "again");
}

fn marks(frame: &Png) -> Vec<(usize, usize, [u8; 3])> {
    let lit = frame.pixels.iter().enumerate().filter(|(_, colour)| **colour != [0; 3]);
    lit.map(|(index, &colour)| (index % frame.width, index / frame.width, colour)).collect()
}

/// Neither the recording nor these figures may ever change.
#[test]
fn a_recording_of_version_1_still_gives_its_frames() {
    let sandbox = painter();
    let recording = repository("tests/cli/debugging/version-1/paint.jsonl");
    run(sandbox.command("--headless --record f/%d.png --report r.json --replay").arg(recording)).has_status(0);
    let mut previous = Vec::new();
    let mut changes = String::new();
    for number in 1..=sandbox.list("f").len() {
        let present = marks(&sandbox.png(&format!("f/{number}.png")));
        for (x, y, [red, green, blue]) in present.iter().filter(|mark| !previous.contains(*mark)) {
            changes += &format!("frame {number}: {x},{y} is {red:02X}{green:02X}{blue:02X}\n");
        }
        previous = present;
    }
    assert_eq!(changes, include_str!("version-1/paint.txt"));
    assert_eq!(sandbox.json("r.json")["stop"], "exit");
}

#[test]
fn a_recording_brings_its_own_rom() {
    use base64::Engine;
    use base64::prelude::BASE64_STANDARD;
    // The machine's model byte, which is the last but one of the ROM.
    let sandbox = Sandbox::with_guest("push 0F000h\n pop es\n retrace 2\n exit [es:0FFFEh]");
    let built_in = sandbox.headless("--save-input run.jsonl test.asm").status.unwrap();
    let recording = sandbox.text("run.jsonl");
    let header: Value = serde_json::from_str(recording.lines().next().unwrap()).unwrap();
    let encoded = header["rom"].as_str().unwrap();
    let mut rom = BASE64_STANDARD.decode(encoded).unwrap();
    *rom.iter_mut().nth_back(1).unwrap() = 42;
    sandbox.write("run.jsonl", recording.replace(encoded, &BASE64_STANDARD.encode(rom)));
    assert_ne!(built_in, 42);
    sandbox.headless("--replay run.jsonl --report r.json").has_status(125).says("diverged in frame 3");
    let lines = sandbox.text("run.jsonl");
    sandbox.write("run.jsonl", lines.lines().next().unwrap());
    sandbox.headless("--replay run.jsonl").has_status(42);
}

/// Replays `recording` with each line changed by `change`, and expects to be told this.
#[track_caller]
fn assert_diverges(sandbox: &Sandbox, recording: &str, change: &dyn Fn(&str) -> String, told: &str) {
    sandbox.write("changed.jsonl", recording.lines().map(|line| change(line) + "\n").collect::<String>());
    sandbox.headless("--replay changed.jsonl --report r.json --screenshot s.png").has_status(125).says(told);
    let report = sandbox.json("r.json");
    assert_eq!((&report["stop"], &report["status"]), (&"error".into(), &125.into()));
    assert!(report["message"].as_str().unwrap().contains(told) && sandbox.path("s.png").exists());
}

#[test]
fn a_replay_says_in_which_frame_it_diverged() {
    let sandbox = recorded();
    let recording = sandbox.text("run.jsonl");
    let without = |word: &'static str| move |line: &str| if line.contains(word) { "".into() } else { line.to_owned() };
    let with = |old: &'static str, new: &'static str| move |line: &str| line.replace(old, new);
    let diverges = |change: &dyn Fn(&str) -> String, told| assert_diverges(&sandbox, &recording, change, told);
    diverges(&without(r#"{"file""#), r"frame 1: the guest asks to open C:\ROW.DAT, and the recording has no answer");
    diverges(&with("open C:", "create C:"), "and the recorded one asked to create");
    diverges(&with(r#""speed":2000000"#, r#""speed":2000100"#), "frame 1: it ended at tick");
    diverges(&with("AQIE", "AQIF"), "frame 1: the guest's input");
    diverges(&with(r#""key":"A""#, r#""key":"B""#), "frame 17: the guest's input");
    diverges(&without("MouseMove"), "frame 9: ");
    diverges(&without(r#""Byte":121"#), "frame 3: ");
    diverges(&with(r#"{"end":{"tick":"#, r#"{"end":{"tick":1"#), "frame 25: the guest exited at tick");
}

#[test]
fn a_replay_of_version_1_is_checked_as_far_as_it_can_be() {
    let sandbox = painter();
    let diverges =
        |old: &str, new: &str, told| assert_diverges(&sandbox, VERSION_1, &|line| line.replace(old, new), told);
    diverges(r#"{"file":{"Ok":{"Opened":0}}}"#, "", "frame 1: the guest asks to open");
    diverges(r#"{"file":{"Ok":"Done"}}"#, "", "the recording has no answer");
    diverges(r#""speed":2000000"#, r#""speed":1999000"#, "the guest exited at tick");
    diverges(r#""speed":2000000"#, r#""speed":4000000"#, "the recording has more keys");
}

#[test]
fn a_replay_ends_as_the_run_did_however_that_was() {
    // The first cannot be run at all, and so takes no time.
    for (code, status) in [("mov eax, cr0\n inc ax\n mov cr0, eax", 123), ("xor bx, bx\n div bx", 123), ("exit 7", 7)] {
        let sandbox = Sandbox::with_guest(&format!("retrace 2\n {code}"));
        sandbox.headless("--save-input run.jsonl --report live.json test.asm").has_status(status);
        sandbox.headless("--replay run.jsonl --report again.json").has_status(status);
        assert_eq!(sandbox.json("live.json"), sandbox.json("again.json"));
    }
    let sandbox = Sandbox::with_guest("again: dos_path 3D00h, 'absent'\n retrace\n jmp again");
    sandbox.headless("--timeout 0.05 --save-input run.jsonl test.asm").has_status(124);
    sandbox.headless("--replay run.jsonl").has_status(0);
    sandbox.headless("--replay run.jsonl --frames 20").has_status(0);
}

#[test]
fn a_replay_ends_where_the_run_did_and_writes_no_file() {
    let sandbox = Sandbox::with_guest("dos_path 3C00h, 'made.txt'\n print 'hi'\n jmp $");
    sandbox.headless("--frames 5 --save-input run.jsonl --screenshot s.png test.asm").has_status(0);
    let made = sandbox.list(".").into_iter().find(|name| name.eq_ignore_ascii_case("made.txt")).unwrap();
    fs::remove_file(sandbox.path(&made)).unwrap();
    sandbox.headless("--replay run.jsonl --expect s.png --report r.json").has_status(0).prints("hi");
    assert_eq!(sandbox.json("r.json")["frames"], 5);
    assert!(!sandbox.path(&made).exists());
}

#[test]
fn a_replay_can_be_debugged_in_both_directions() {
    let outcome = debug(&recorded(), "--replay run.jsonl", "c; rc; c; pixel 50 60").has_status(0);
    assert_in_order(&outcome.stdout, ["exited", "start of history", "exited", "mov [es:si], bl"]);
}

#[test]
fn a_set_is_refused_where_it_would_spoil_a_recording() {
    let sandbox = recorded();
    for options in ["--replay run.jsonl", "--save-input new.jsonl paint.asm"] {
        assert_in_order(&debug(&sandbox, options, "set ax = 1234; p ax").stdout, ["recording", "0x0000"]);
    }
}

#[test]
fn a_recording_that_does_not_fit_is_refused_with_the_reason() {
    let sandbox = painter();
    sandbox.write_guest("other.asm", "ret");
    for (recording, options, reason) in [
        (VERSION_1.to_owned(), "other.asm", "made with another program: paint.asm"),
        (VERSION_1.to_owned(), "--cpu 8086", "made with another --cpu"),
        (VERSION_1.replace(r#""version":1"#, r#""version":99"#), "", "format version 99"),
        (VERSION_1.replace("events", "evens"), "", "is damaged"),
        ("hello".into(), "", "not a recording"),
    ] {
        sandbox.write("run.jsonl", recording);
        sandbox.headless(&format!("--replay run.jsonl {options}")).has_status(125).says(reason);
    }
}

#[test]
fn a_replay_ends_on_the_picture_that_a_stalled_guest_left() {
    let sandbox = Sandbox::new();
    for ending in ["cli\nhlt", "mov ah, 0\nint 16h"] {
        sandbox
            .write("dot.asm", format!("org 100h\nmov ax, 13h\nint 10h\nmov ax, 0C04h\nxor dx, dx\nint 10h\n{ending}"));
        sandbox.headless("--save-input run.jsonl --screenshot good.png dot.asm");
        sandbox.headless("--replay run.jsonl --expect good.png").has_status(0);
    }
}
