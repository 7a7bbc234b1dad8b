//! `--watch`.

use crate::support::{Running, Sandbox};

#[test]
fn a_saved_source_or_include_restarts_the_guest_even_after_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write_guest("my src/test.asm", "%include 'a b.inc'\n jmp $");
    let running = Running::start(sandbox.command("--headless --watch").arg("my src/test.asm"));
    running.wait_for_stderr("did not assemble");

    sandbox.write("my src/a b.inc", "putc 'A'");
    running.wait_for_stdout("A");
    running.wait_for_stderr("test.asm: 8 bytes\n");

    sandbox.write("my src/a b.inc", "putc 'B'\n nop");
    running.wait_for_stdout("AB");
    running.wait_for_stderr("9 bytes (+1)");

    sandbox.write_guest("my src/test.asm", "exit 3");
    running.wait_for_stderr("6 bytes (-3)");
    running.wait_for_stderr("exited with status 3");
}

#[test]
fn a_file_that_the_guest_has_read_is_watched_unless_it_wrote_it() {
    let sandbox =
        Sandbox::with_guest("dos_path 3D00h, 'score'\n dos_path 3C00h, 'score'\n open_argument 0\n type_file\n exit 0");
    sandbox.write("score", "");
    sandbox.write("level.txt", "one");
    let running = Running::start(&mut sandbox.command("--headless --watch test.asm LEVEL.TXT"));
    running.wait_for_stderr("waiting for a change");
    sandbox.write("score", "saved");
    std::thread::sleep(std::time::Duration::from_millis(500));
    sandbox.write("level.txt", " and two");
    running.wait_for_stdout("two");
    assert_eq!(running.stdout(), "one and two");
}

#[test]
fn includes_are_watched_whatever_nasm_makes_of_them() {
    let sandbox = Sandbox::new();
    let main =
        "TWO equ 2\n%rep TWO\nnop\n%endrep\n%include 'a.inc'\n%define LAST 'b.inc'\n%include LAST\nputc [x]\nret";
    sandbox.write_guest("test.asm", &format!("{main}\nx: incbin 'c.bin'"));
    ["a.inc", "b.inc"].iter().for_each(|name| sandbox.write(name, "putc '-'"));
    sandbox.write("c.bin", "1");
    let running = Running::start(&mut sandbox.command("--headless --watch test.asm"));
    running.wait_for_stdout("--1");

    sandbox.write("a.inc", "%if 1\nputc 'A'");
    running.wait_for_stderr("did not assemble");
    for (name, text, printed) in
        [("a.inc", "%if 1\nputc 'A'\n%endif", "A-1"), ("b.inc", "putc 'B'\n", "AB1"), ("c.bin", "2\n", "AB2")]
    {
        sandbox.write(name, text);
        running.wait_for_stdout(printed);
    }
}
