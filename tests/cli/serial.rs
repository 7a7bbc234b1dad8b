//! `--serial`: two vgaruns joined by a cable.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};

use crate::support::{Outcome, Running, Sandbox, run};

/// Sends each key, and prints each byte that comes. It exits as soon as it has sent or printed a full stop.
const CHAT: &str = "
  next: mov dx, 3FDh
        in al, dx
        test al, 1
        jz keys
        mov dx, 3F8h
  came: in al, dx
        push ax
        putc al
        pop ax
        jmp check
  keys: mov ah, 1
        int 16h
        jz next
        dos 08h
        mov dx, 3F8h
        out dx, al
 check: cmp al, '.'
        jne next
        exit 0";

/// Starts one that listens on a free port, and returns the port too.
fn listen(sandbox: &Sandbox, options: &str) -> (Running, String) {
    let running = Running::start(&mut sandbox.command(&format!("--headless --serial listen:0 {options} test.asm")));
    running.wait_for_stderr("\n");
    let port = running.stderr().trim().rsplit_once("connect:").unwrap().1.into();
    (running, port)
}

fn pair(sandbox: &Sandbox, first: &str, second: &str) -> [Outcome; 2] {
    let (listener, port) = listen(sandbox, first);
    let caller = sandbox.headless(&format!("--serial connect:{port} {second} test.asm"));
    [listener.finish(), caller]
}

#[test]
fn two_chat_alike_every_time_and_each_replays_alone() {
    let sandbox = Sandbox::with_guest(CHAT);
    let chat = || {
        let [first, second] = pair(
            &sandbox,
            "--keys 2:'hi',20:'bye.' --save-input first.jsonl",
            "--keys 3:'hello' --speed 1.2345 --save-input second.jsonl",
        );
        first.has_status(0).prints("hello");
        second.has_status(0).prints("hibye.");
        [sandbox.text("first.jsonl"), sandbox.text("second.jsonl")]
    };
    let recordings = chat();
    assert!(recordings == chat());
    sandbox.headless("--replay first.jsonl").has_status(0).prints("hello").says_nothing();
    sandbox.headless("--replay second.jsonl").has_status(0).prints("hibye.").says_nothing();

    sandbox.write("altered.jsonl", recordings[0].replace("[101]", "[97]"));
    sandbox.headless("--replay altered.jsonl").has_status(125).says("diverged");
}

#[test]
fn going_backwards_sends_nothing_twice() {
    let sandbox = Sandbox::with_guest(CHAT);
    let (listener, port) = listen(&sandbox, "--keys 2:'abc',20:'.'");
    sandbox.write(
        "commands",
        "break came\ncontinue\ncontinue\ncontinue\nreverse-continue\nreverse-continue\ndelete\ncontinue\n",
    );
    let mut debugged = sandbox.command(&format!("--headless --debug --serial connect:{port} --keys 3:'xyz' test.asm"));
    run(debugged.stdin(std::fs::File::open(sandbox.path("commands")).unwrap())).has_status(0);
    listener.finish().has_status(0).prints("xyz");
}

#[test]
fn when_one_leaves_the_other_loses_the_carrier_and_goes_on() {
    let sandbox = Sandbox::with_guest("mov dx, 3FEh\n again: in al, dx\n test al, 80h\n jnz again\n exit 7");
    let [first, second] = pair(&sandbox, "--frames 5", "--report report.json");
    first.has_status(0);
    second.has_status(7).says("has left");
    assert_eq!(sandbox.json("report.json")["frames"], 6);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_wait_for_the_other() {
    let sandbox = Sandbox::with_guest(CHAT);
    let (listener, _) = listen(&sandbox, "");
    listener.signal("TERM");
    listener.finish().has_status(143);
}

#[test]
fn what_cannot_work_is_refused() {
    let sandbox = Sandbox::with_guest("print 'ran'\n exit 0");
    let stranger = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = stranger.local_addr().unwrap().port();
    for (options, reason) in [
        (format!("--serial listen:{port}").as_str(), "cannot listen on port"),
        ("--serial 5000", "listen:PORT or connect:PORT"),
        ("--serial listen:70000", "up to 65535"),
        ("--serial listen:0 --without all", "--without"),
    ] {
        sandbox.headless(&format!("{options} test.asm")).has_status(125).prints("").says(reason);
    }
    let caller = Running::start(&mut sandbox.command(&format!("--headless --serial connect:{port} test.asm")));
    stranger.accept().unwrap().0.write_all(b"220 ready\r\n").unwrap();
    caller.finish().has_status(125).prints("").says("not a vgarun");
}

#[test]
fn the_trace_words_the_port() {
    let code = "mov dx, 3FBh\n mov al, 1Bh\n out dx, al\n mov dx, 3FDh\n in al, dx\n xor dx, dx\n mov ah, 3\n int 14h\n exit 0";
    let trace = Sandbox::with_guest(code).headless("--trace - test.asm").has_status(0).says_nothing().stdout;
    for words in ["8 data bits, even parity, 1 stop", "nothing has come, room to send", "get the serial port's status"]
    {
        assert!(trace.contains(words), "no {words} in:\n{trace}");
    }
}
