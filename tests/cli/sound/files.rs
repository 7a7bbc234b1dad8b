//! `--record-sound` as an output.

use super::{FM_NOTE, read_wav, sandbox};

const FRAME: f64 = 1.0 / 70.086;

/// FM, and a transfer whose samples each key changes.
fn interactive() -> String {
    format!(
        "{FM_NOTE} wave 8, 100, 150\n dma_bytes REPEAT, 16\n dsp 40h, 131, 1Ch
         again: dos 08h\n mov [es:0], al\n jmp again"
    )
}

#[test]
fn a_second_run_a_replay_and_a_run_that_goes_back_give_the_same_wav() {
    let sandbox = sandbox(&interactive());
    let run = |options: &str| {
        sandbox.headless(&format!("--frames 40 --record-sound heard.wav {options} test.asm")).has_status(0);
        sandbox.read("heard.wav")
    };
    let first = run("--keys 10:A,20:Z --save-input run.jsonl");
    assert!(first == run("--keys 10:A,20:Z") && first == run("--replay run.jsonl") && first != run("--keys 10:A"));

    sandbox.write("commands", "break again\ncontinue\ncontinue\ncontinue\nreverse-continue\nreverse-continue\nreverse-stepi 30\ndelete\ncontinue\n");
    let mut debugged = sandbox.command("--headless --debug --frames 40 --record-sound back.wav --replay run.jsonl");
    crate::support::run(debugged.stdin(std::fs::File::open(sandbox.path("commands")).unwrap())).has_status(0);
    assert!(first == sandbox.read("back.wav"));
}

#[test]
fn a_replay_has_the_devices_of_its_recording() {
    let sandbox = sandbox("mov dx, 388h\n in al, dx\n and al, 7\n dos 4Ch");
    sandbox.headless("--save-input with.jsonl test.asm").has_status(0);
    sandbox.headless("--without AdLib --without ems --save-input without.jsonl test.asm").has_status(7);
    sandbox.headless("--replay with.jsonl").has_status(0);
    sandbox.headless("--replay without.jsonl").has_status(7);
    sandbox.headless("--replay with.jsonl --without adlib").has_status(125).says("--without");
    sandbox.headless("--without gravis test.asm").has_status(125).says("blaster");
}

#[test]
fn a_wav_lasts_from_the_first_frame_asked_for_to_the_end_of_the_run() {
    let sandbox = sandbox(&format!("{FM_NOTE} jmp $"));
    for (options, seconds) in
        [("--timeout 0.01", 0.01), ("--timeout 1", 1.0), ("--record-from 11 --frames 80", 70.0 * FRAME)]
    {
        sandbox.headless(&format!("{options} --record-sound heard.wav test.asm"));
        let [left, _] = read_wav(&sandbox.read("heard.wav"));
        assert!((left.seconds() - seconds).abs() < 0.0001, "{options}: {}", left.seconds());
        assert!(left.peak() > 1_000.0);
    }
}

#[test]
fn what_cannot_be_done_is_refused_before_the_run() {
    let sandbox = sandbox("print 'ran'");
    sandbox.write("font.sf2", "RIFF, but no soundfont");
    for (options, reason) in [
        ("--record-sound missing/heard.wav", "cannot write missing/heard.wav"),
        ("--record-sound heard.mp3", "FILE.wav or FILE.mid"),
        ("--record-sound same.wav --trace same.wav", "named twice"),
        ("--soundfont missing.sf2", "cannot read the soundfont missing.sf2"),
        ("--soundfont font.sf2", "SF2"),
        ("--soundfont font.sf2 --report font.sf2", "is an input"),
        ("--record-from 2", "--record-sound"),
    ] {
        sandbox.headless(&format!("{options} test.asm")).has_status(125).prints("").says(reason);
    }
    assert_eq!(sandbox.list(""), ["font.sf2", "test.asm"]);
}

#[cfg(unix)]
#[test]
fn a_wav_that_runs_out_of_room_fails_alone_and_leaves_the_earlier_one() {
    let sandbox = sandbox(&format!("{FM_NOTE} sleep 4000\n print 'done'"));
    sandbox.write("heard.wav", "earlier");
    let mut limited = sandbox.shell("ulimit -f 200; $V --record-sound heard.wav --screenshot last.png test.asm");
    crate::support::run(&mut limited).has_status(125).prints("done").says("cannot write heard.wav");
    assert_eq!(sandbox.text("heard.wav"), "earlier");
    assert_eq!(sandbox.list(""), ["heard.wav", "last.png", "test.asm"]);
}
