//! How runs end.

use crate::support::{COUNTER, ECHO, Sandbox, run};

#[test]
fn the_guests_status_is_passed_on() {
    let sandbox = Sandbox::with_guest("exit 42");
    sandbox.headless("--report r.json test.asm").has_status(42).says_nothing();
    let report = sandbox.json("r.json");
    assert_eq!((&report["stop"], &report["guest_status"], &report["version"]), (&"exit".into(), &42.into(), &1.into()));
}

#[test]
fn a_divide_error_is_a_crash_with_a_report_and_captures() {
    let sandbox = Sandbox::with_guest("mov si, 0BEEFh\n xor cx, cx\n div cx");
    let outcome = sandbox.headless("--screenshot s.png --report r.json test.asm");
    outcome.has_status(123).says("ivide").says(":0105").says("BEEF").says("xor cx");
    assert_eq!(sandbox.png("s.png").size(), (720, 400));
    assert_eq!(sandbox.json("r.json")["stop"], "crash");
}

#[test]
fn an_endless_loop_times_out_in_emulated_time() {
    let sandbox = Sandbox::with_guest("cli\n jmp $");
    sandbox.headless("--timeout 0.5 --speed 0.25 --report r.json test.asm").has_status(124).says(":0101");
    let report = sandbox.json("r.json");
    assert_eq!((&report["seconds"], &report["frames"]), (&0.5.into(), &35.into()));
    assert_eq!(report["instructions"], 125_000);
}

#[test]
fn frames_are_counted_from_power_on() {
    let sandbox = Sandbox::with_guest(COUNTER);
    for frames in [0, 1, 70] {
        sandbox.headless(&format!("--frames {frames} --report r.json test.asm")).has_status(0).says_nothing();
        assert_eq!(sandbox.json("r.json")["frames"], frames);
    }
}

#[test]
fn a_stalled_guest_ends_a_headless_run_unless_frames_are_asked_for() {
    for (code, note) in [(ECHO, "key that can never come"), ("cli\n hlt", "interrupts off")] {
        let sandbox = Sandbox::with_guest(code);
        sandbox.headless("test.asm").has_status(0).says(note);
        sandbox.headless("--frames 9 --report r.json test.asm").has_status(0).says_nothing();
        assert_eq!(sandbox.json("r.json")["frames"], 9);
    }
}

#[test]
fn until_key_wait_stops_at_the_first_blocking_read() {
    let sandbox = Sandbox::with_guest("print 'before'\n dos 08h\n print 'after'\n exit 1");
    sandbox.headless("--until key-wait --keys 50:A test.asm").has_status(0).prints("before").says_nothing();
}

#[test]
fn what_cannot_be_done_is_125_with_its_cause() {
    let sandbox = Sandbox::with_guest("exit 0");
    sandbox.write("empty.com", "");
    sandbox.write("big.com", [0x90; 70_000]);
    sandbox.write("cut.exe", "MZ\x01");
    sandbox.write("notes.txt", "hello");
    for (arguments, cause) in [
        ("missing.com", "cannot read missing.com"),
        ("empty.com", "empty"),
        ("big.com", "at most"),
        ("cut.exe", "damaged"),
        ("notes.txt", "ends in .com"),
        ("--drive nowhere test.asm", "nowhere as drive C:"),
        ("--speed 0 test.asm", "from 0.001"),
        ("--speed NaN test.asm", "from 0.001"),
        ("--timeout soon test.asm", "seconds"),
        ("--cpu 486 test.asm", "8086, 286, 386"),
        ("--clock 1970-01-01T00:00:00 test.asm", "1980"),
        ("--max-output lots test.asm", "256MB"),
        ("--keys 1:Nonsense test.asm", "Nonsense"),
        ("--keys @absent.txt test.asm", "cannot read absent.txt"),
        ("--no-such-option test.asm", "--no-such-option"),
        ("", "PROGRAM"),
    ] {
        sandbox.headless(arguments).has_status(125).says(cause);
    }
}

#[test]
fn with_no_display_the_error_says_what_to_type() {
    let sandbox = Sandbox::with_guest("exit 0");
    if cfg!(target_os = "linux") || !cfg!(feature = "window") {
        run(&mut sandbox.command("test.asm")).has_status(125).says("--headless");
    }
    sandbox.headless("test.asm").has_status(0);
}

#[test]
fn the_processor_is_a_386_unless_another_is_chosen() {
    // The classic probe: which of the flags' top four bits can be changed?
    let sandbox = Sandbox::with_guest("mov ax, 7000h\n push ax\n popf\n pushf\n pop ax\n exit ah");
    for (option, top_bits) in [("", 0x70), ("--cpu 386", 0x70), ("--cpu 286", 0), ("--cpu 8086", 0xF0)] {
        sandbox.headless(&format!("{option} test.asm")).has_status(top_bits);
    }
}

#[test]
fn the_clock_starts_in_1998_unless_it_is_set() {
    let sandbox = Sandbox::with_guest("dos 2Ah\n sub cx, 1900\n exit cl");
    sandbox.headless("test.asm").has_status(98);
    sandbox.headless("--clock 2001-02-03T04:05:06 test.asm").has_status(101);
}

#[test]
fn a_halted_guest_is_placed_at_its_hlt() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", "org 100h\ncli\n.stop: hlt\ntext: db 'never run'");
    sandbox.headless("a.asm").has_status(0).says("0101 in .stop at a.asm:3");
    sandbox.headless("--frames 99 --timeout 0.1 a.asm").has_status(124).says("0101 in .stop at a.asm:3");
}

#[test]
fn a_run_that_cannot_start_or_finish_has_a_report_that_says_so() {
    let sandbox = Sandbox::with_guest("jmp $");
    sandbox.write("bad.asm", "no such thing");
    for (arguments, stop, cause) in [
        ("bad.asm", "error", "did not assemble"),
        ("absent.com", "error", "cannot read absent.com"),
        ("--keys 1:Nonsense test.asm", "error", "Nonsense"),
        ("--replay absent.jsonl", "error", "cannot replay"),
        ("--until nowhere test.asm", "error", "nowhere"),
        ("--screenshot absent/s.png test.asm", "error", "cannot write"),
        ("--trace test.asm test.asm", "error", "overwritten"),
        ("--frames 2 --blame 999,999 test.asm", "frames", "--blame"),
    ] {
        sandbox.write("r.json", "from an earlier run");
        sandbox.headless(&format!("--report r.json {arguments}")).has_status(125).says(cause);
        let report = sandbox.json("r.json");
        assert_eq!((&report["stop"], &report["status"]), (&stop.into(), &125.into()), "{arguments}");
        assert!(format!("{}{}", report["message"], report["errors"]).contains(cause), "{report}");
    }
}

#[test]
fn a_missing_file_is_told_of_only_where_it_may_be_why_the_run_failed() {
    let (missing, present) =
        ("dos_path 3D00h, 'C:\\GAME\\A.BMP'\n dos_path 3D00h, '..\\b.txt'", "dos_path 3D00h, 'test.asm'");
    let run = |code: String| Sandbox::with_guest(&code).headless("--frames 9 test.asm");
    let outcome = run(format!("{present}\n {missing}\n exit 1"));
    assert_eq!(outcome.stderr.lines().count(), 2, "{outcome:#?}");
    outcome.says("could not open C:\\GAME\\A.BMP; supply its folder with --mount 'C:\\GAME=DIR'").says("--cd");
    run(format!("{missing}\n {present}\n xor bx, bx\n div bx")).says("could not open");
    run(format!("{missing}\n exit 0")).says_nothing();
    run(format!("{missing}\n jmp $")).says_nothing();
    run(format!("{missing}\n {present}\n exit 1")).says_nothing();
}

#[test]
fn the_option_that_is_advised_for_a_file_near_the_program_supplies_it() {
    for (name, option) in [
        (r"C:\TASM\GAME\ART\A.BMP", r"--mount 'C:\TASM\GAME=mine/bin'"),
        ("a.bmp", "--drive 'mine/bin/art'"),
        (r"..\b.bmp", "--drive 'mine/bin/..' --cd 'mine/bin'"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_guest("mine/bin/a.asm", &format!("dos_path 3D00h, '{name}'\n exit_on_error\n exit 0"));
        ["mine/bin/art/a.bmp", "mine/b.bmp"].iter().for_each(|name| sandbox.write(name, ""));
        let advice = sandbox.headless("mine/bin/a.asm").stderr;
        let as_on_this_host = |text: &str| text.replace('/', std::path::MAIN_SEPARATOR_STR);
        assert!(as_on_this_host(&advice).contains(&as_on_this_host(option)), "{advice}");
        sandbox.headless(&format!("{} mine/bin/a.asm", option.replace('\'', ""))).has_status(0);
    }
}

#[test]
fn the_report_names_the_video_modes_and_files() {
    let code = "mode 13h\n mode 3\n mode 13h\n dos_path 3D00h, 'C:\\GAME\\A.BMP'\n dos_path 3D00h, '..\\b.txt'
        dos_path 3D00h, 'score.dat'\n dos_path 3C00h, 'score.dat'\n exit 0";
    let sandbox = Sandbox::with_guest(code);
    sandbox.headless("--report r.json test.asm").has_status(0);
    let report = sandbox.json("r.json");
    assert_eq!(report["video_modes"], serde_json::json!([0x13, 3]));
    let files = [("C:\\GAME\\A.BMP", false), ("..\\b.txt", false), ("score.dat", true)];
    let files = files.map(|(name, opened)| serde_json::json!({ "name": name, "opened": opened }));
    assert_eq!(report["files"], serde_json::json!(files));
}
