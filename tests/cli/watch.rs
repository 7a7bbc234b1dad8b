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
