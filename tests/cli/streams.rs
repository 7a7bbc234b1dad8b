//! stdin, stdout, key scripts and signals.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::{ECHO, Running, Sandbox, run};

/// Exits with the first key that a poll finds.
const POLL: &str = "again: mov ah, 1\n int 16h\n jz again\n exit al";

fn start_with_pipe(sandbox: &Sandbox, arguments: &str) -> Running {
    Running::start(sandbox.command(&format!("--headless {arguments}")).stdin(Stdio::piped()))
}

fn send(running: &mut Running, text: &str) {
    running.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
}

#[test]
fn console_output_is_plain_utf8_on_stdout_and_on_the_screen() {
    let sandbox = Sandbox::with_guest("print 0C9h, 0CDh, 'caf', 82h, 13, 10, 27, '[1m', 7, 13, 10\n exit 0");
    sandbox.headless("--screen-text screen.txt test.asm").has_status(0).prints("╔═café\n←[1m\n").says_nothing();
    assert_eq!(sandbox.text("screen.txt").lines().next(), Some("╔═café"));
}

#[test]
fn stdin_feeds_key_reads_with_a_newline_as_enter() {
    let sandbox = Sandbox::with_guest(ECHO);
    for input in ["Hé!\nmore", "\u{FEFF}Hé!\r\n"] {
        sandbox.write("input", input);
        let input = File::open(sandbox.path("input")).unwrap();
        run(sandbox.command("--headless test.asm").stdin(input)).has_status(0).prints("Hé!").says_nothing();
    }
}

#[test]
fn the_time_at_which_stdin_arrives_does_not_change_a_run() {
    let sandbox = Sandbox::with_guest(&format!("print '>'\n {ECHO}"));
    let mut prompt = start_with_pipe(&sandbox, "--report prompt.json test.asm");
    send(&mut prompt, "ab\n");
    prompt.finish().has_status(0).prints(">ab");

    let mut late = start_with_pipe(&sandbox, "--report late.json test.asm");
    late.wait_for_stdout(">");
    send(&mut late, "a");
    late.wait_for_stderr("silent pipe");
    send(&mut late, "b\n");
    late.finish().has_status(0).prints(">ab");
    assert_eq!(sandbox.json("prompt.json"), sandbox.json("late.json"));
}

#[test]
fn a_poll_sees_what_is_in_the_pipe_and_is_not_stalled_by_an_idle_one() {
    let sandbox = Sandbox::with_guest(POLL);
    let mut fed = start_with_pipe(&sandbox, "test.asm");
    send(&mut fed, "x");
    fed.finish().has_status(b'x'.into());
    start_with_pipe(&sandbox, "--speed 0.1 --frames 1000 test.asm").finish().has_status(0);
}

#[test]
fn scripted_keys_reach_a_blocked_guest_despite_an_idle_pipe() {
    let sandbox = Sandbox::with_guest(ECHO);
    start_with_pipe(&sandbox, "--keys 5:A,9:Enter test.asm").finish().has_status(0).prints("a");
}

#[test]
fn keys_come_from_a_script_or_a_file() {
    let sandbox = Sandbox::with_guest(ECHO);
    sandbox.headless(r#"--keys 5:+Shift,6:A,9:-Shift,20:"b,C",70:Enter test.asm"#).has_status(0).prints("Ab,C");
    sandbox.write("keys.txt", "\u{FEFF}5:\"two words\"\r\n70:Enter\r\n");
    sandbox.headless("--keys @keys.txt test.asm").has_status(0).prints("two words").says_nothing();
}

#[test]
fn a_closed_stdout_ends_the_run_quietly() {
    let sandbox = Sandbox::with_guest("again: print 'yes', 13, 10\n jmp again");
    let mut command = sandbox.command("--headless --report r.json test.asm");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    assert_eq!(sandbox.json("r.json")["stop"], "stdout-closed");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_stdout_is_an_error() {
    let sandbox = Sandbox::with_guest("print 'lost'\n exit 0");
    let output = sandbox.command("--headless test.asm").stdout(File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(125));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to stdout"));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_complete_captures_even_while_stdin_is_awaited() {
    for (code, signal, status) in [("jmp $", "INT", 130), (ECHO, "INT", 130), ("jmp $", "TERM", 143)] {
        let sandbox = Sandbox::with_guest(&format!("mode 13h\n fill 15\n retrace 3\n print 'ready'\n {code}"));
        let running = start_with_pipe(&sandbox, "--screenshot s.png --record r.gif --report r.json test.asm");
        running.wait_for_stdout("ready");
        running.signal(signal);
        running.finish().has_status(status);
        assert_eq!(sandbox.png("s.png").pixel(319, 199), [255; 3]);
        assert_eq!(crate::recording::play(&sandbox, "r.gif").last().unwrap().0.pixel(319, 199), [255; 3]);
        assert_eq!(sandbox.json("r.json")["stop"], "interrupted");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_shows_its_progress_on_a_terminal() {
    let sandbox = Sandbox::with_guest("jmp $");
    // `script` gives vgarun a terminal, copies what it shows, and passes Ctrl-C on.
    let vgarun = format!("exec '{}' --headless --frames 1000000000000 test.asm", env!("CARGO_BIN_EXE_vgarun"));
    let mut script = std::process::Command::new("script");
    script.args(["-qec", &vgarun, "/dev/null"]).current_dir(sandbox.path(".")).env("TERM", "xterm");
    let mut running = Running::start(script.stdin(Stdio::piped()));
    running.wait_for_stdout("of 1,000,000,000,000");
    send(&mut running, "\x03");
    running.finish().has_status(130);
}

#[test]
fn scripts_work_however_they_were_saved() {
    let sandbox = Sandbox::with_guest(ECHO);
    let savings = |first: &str, second: &str| {
        let cp1251 = [first.as_bytes(), b"\n# \xEF\xF0\xE8\xE2\xE5\xF2\n", second.as_bytes()].concat();
        let others =
            [cp1251, format!("{first}\r{second}\r").into(), format!("{first}\r\n{second}\r\n\x1A\0junk").into()];
        crate::assembling::with_marks(&format!("{first}\n{second}\n")).into_iter().chain(others)
    };
    for keys in savings("5:A", "9:Enter") {
        sandbox.write("keys", keys);
        sandbox.headless("--keys @keys test.asm").has_status(0).prints("a");
    }
    let debug =
        || run(sandbox.command("--headless --debug test.asm").stdin(File::open(sandbox.path("script")).unwrap()));
    for commands in savings("print 2", "print 3") {
        sandbox.write("script", commands);
        let said = debug().has_status(0).stdout;
        assert!(said.contains("(2)\n") && said.ends_with("(vgarun) print 3\n0x0003 (3)\n"), "{said}");
    }
    sandbox.write("script", "5\0:\0A\0");
    debug().has_status(125).says("UTF-16");
    sandbox.headless("--keys @script test.asm").has_status(125).says("UTF-16");
}

#[cfg(unix)]
#[test]
fn vgaruns_words_begin_a_line_of_their_own() {
    let sandbox = Sandbox::with_guest("print 'Score: 3'\n cli\n hlt");
    let together = run(&mut sandbox.shell("$V test.asm 2>&1 | cat")).stdout;
    assert!(together.starts_with("Score: 3\nvgarun: "), "{together}");
    assert!(sandbox.headless("test.asm").prints("Score: 3").stderr.starts_with("vgarun: "));
    assert!(sandbox.headless("--report - test.asm").stdout.starts_with("Score: 3\n{"));
    assert!(sandbox.headless("--trace - test.asm").stderr.starts_with("Score: 3\nvgarun: "));
}
