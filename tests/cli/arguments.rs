//! The guest's command line.

use crate::support::{Sandbox, run};

const PRINT_TAIL: &str = "mov cl, [80h]\n xor ch, ch\n mov dx, 81h\n mov bx, 1\n dos 40h\n exit 0";
const TYPE: &str = "open_argument 0\n type_file\n exit 0";

#[test]
fn everything_after_the_program_is_the_guests() {
    let sandbox = Sandbox::with_guest(PRINT_TAIL);
    for (arguments, tail) in [
        ("test.asm", ""),
        ("test.asm -4 /x -h --unknown café", " -4 /x -h --unknown café"),
        ("test.asm a -- --frames 3 --", " a --frames 3 --"),
        ("-- test.asm --help", " --help"),
    ] {
        sandbox.headless(arguments).has_status(0).prints(tail);
    }
}

#[test]
fn one_of_vgaruns_options_after_the_program_is_refused() {
    let sandbox = Sandbox::with_guest(PRINT_TAIL);
    for option in ["--frames 3", "x --speed=3", "--help"] {
        sandbox.headless(&format!("test.asm {option}")).has_status(125).says("Move it before test.asm").prints("");
    }
}

#[test]
fn a_line_that_dos_cannot_hold_is_refused() {
    let sandbox = Sandbox::with_guest(PRINT_TAIL);
    sandbox.headless(&format!("test.asm {}", "x".repeat(125))).has_status(0);
    sandbox.headless(&format!("test.asm {}", "x".repeat(126))).has_status(125).says("126");
    sandbox.headless("test.asm 日").has_status(125).says("code page 437");
}

#[test]
fn a_path_that_dos_can_open_is_left_as_typed() {
    let sandbox = Sandbox::with_guest(PRINT_TAIL);
    sandbox.write("data/Long-name.text", "");
    sandbox.headless("test.asm data/Long-name.text").prints(" data/Long-name.text");
}

#[test]
fn any_host_file_reaches_the_guest_under_a_name_that_opens_it() {
    let (sandbox, elsewhere) = (Sandbox::with_guest(TYPE), Sandbox::new());
    // Both are far longer than DOS allows. Wine cannot resolve a path of over 260 characters.
    let long = format!("{0}/{0}/file.txt", "long".repeat(if cfg!(windows) { 20 } else { 30 }));
    for name in ["plain.txt", "my döcs/日本 語, v2.txt", &long] {
        for (home, contents) in [(&sandbox, "inside"), (&elsewhere, "outside")] {
            home.write(name, contents);
            run(sandbox.command("--headless test.asm").arg(home.path(name))).has_status(0).prints(contents);
        }
        run(sandbox.command("--headless test.asm").arg(name)).has_status(0).prints("inside");
    }
}

#[test]
fn paths_that_are_too_long_together_are_shortened_to_distinct_names() {
    let sandbox = Sandbox::with_guest(PRINT_TAIL);
    let paths = ["a", "b", "c"].map(|letter| format!("{}/file.txt", letter.repeat(50)));
    paths.iter().for_each(|path| sandbox.write(path, ""));
    sandbox.write("file~1.txt", "");
    sandbox.headless(&format!("test.asm {}", paths.join(" "))).prints(" FILE~2.TXT FILE~3.TXT FILE~4.TXT");
}

#[test]
fn a_named_file_can_be_changed_only_if_it_is_on_the_drive() {
    let sandbox = Sandbox::with_guest("open_argument 2\n string dx, 'new'\n mov cx, 3\n dos 40h\n exit al");
    let elsewhere = Sandbox::new();
    for (home, status, contents) in [(&sandbox, 3, "new"), (&elsewhere, 5, "old")] {
        home.write("a b.txt", "old");
        run(sandbox.command("--headless test.asm").arg(home.path("a b.txt"))).has_status(status);
        assert_eq!(home.text("a b.txt"), contents);
    }
}

#[test]
fn a_file_on_the_drive_goes_by_its_own_dos_path() {
    let sandbox = Sandbox::new();
    sandbox.write_guest("proj/game/tail.asm", PRINT_TAIL);
    sandbox.write_guest("proj/game/type.asm", TYPE);
    for (name, dos_path) in [("main.pas", r"GAME\MAIN.PAS"), ("my data/a b.dat", r"GAME\MYDATA~1\AB~1.DAT")] {
        sandbox.write(&format!("proj/game/{name}"), "found");
        let in_game = |program| run(sandbox.command(program).arg(name).current_dir(sandbox.path("proj/game")));
        in_game("--headless --drive .. tail.asm").prints(&format!(" {dos_path}"));
        in_game("--headless --drive .. type.asm").prints("found");
    }
}

#[cfg(unix)]
#[test]
fn a_file_with_the_name_of_a_device_gets_an_alias() {
    let (sandbox, elsewhere) = (Sandbox::with_guest(TYPE), Sandbox::new());
    for (home, name) in [(&sandbox, "aux.obj"), (&sandbox, "lib/Con"), (&elsewhere, "com1.txt")] {
        home.write(name, name);
        let argument = if std::ptr::eq(home, &sandbox) { name.into() } else { home.path(name) };
        run(sandbox.command("--headless test.asm").arg(argument)).has_status(0).prints(name);
    }
}
