//! Sources for MASM, TASM, emu8086 and FASM, and the options for building them.

use std::fs;

use crate::support::{Running, Sandbox, repository, run};

const BLUE: [u8; 3] = [0, 0, 0xAA];

/// A sandbox with one of the examples as `a.asm`.
fn example(dialect: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", fs::read(repository(&format!("guest/dialects/{dialect}.asm"))).unwrap());
    sandbox
}

/// A program whose exit status is what these lines leave in AL.
fn exiting(head: &str, lines: &str) -> String {
    format!(".model small\n.stack\n{head}\n.code\nstart:\n{lines}\nmov ah, 4Ch\nint 21h\nend start\n")
}

fn lacks_fasm() -> bool {
    let is_missing = std::process::Command::new("fasm").output().is_err();
    if is_missing {
        eprintln!("skipped: FASM is not installed");
    }
    is_missing
}

#[test]
fn the_masm_and_tasm_examples_draw_their_pictures_with_no_assembler_installed() {
    let picture = |dialect| {
        let sandbox = example(dialect);
        let mut command = sandbox.command("--headless --until key-wait --screenshot s.png a.asm");
        run(command.env("PATH", "")).has_status(0);
        sandbox.png("s.png")
    };
    let board = picture("masm");
    assert_eq!(
        [board.pixel(19, 19), board.pixel(20, 0), board.pixel(0, 20), board.pixel(20, 20)],
        [BLUE, [255; 3], [255; 3], BLUE]
    );
    let pattern = picture("tasm");
    assert_eq!([pattern.pixel(199, 198), pattern.pixel(77, 77)], [BLUE, [0; 3]]);
}

#[test]
fn the_emu8086_library_reads_and_prints() {
    let sandbox = example("emu8086");
    sandbox.write("keys", r#"1:"-1x29\b\n99999\n""#);
    sandbox.headless("--keys @keys --screen-text t.txt a.asm").has_status(0);
    assert!(sandbox.text("t.txt").starts_with("First number: -12\nSecond number: 9999\nTheir sum is 9987"));

    let code = "include emu8086.inc\norg 100h\nPRINTN 'gone'\ncall CLEAR_SCREEN\nCURSOROFF\nmov dl, 1\nmov dh, 2\nGOTOXY dh, dl
        mov di, offset text\nmov dx, 3\ncall GET_STRING\nPUTC '/'\nmov si, di\ncall PRINT_STRING\ncall PTHIS\ndb '!', 0\nCURSORON\nret
        text db 9 dup ('x')\nDEFINE_CLEAR_SCREEN\nDEFINE_GET_STRING\nDEFINE_PRINT_STRING\nDEFINE_PTHIS";
    sandbox.write("a.asm", code);
    sandbox.write("keys", r#"1:"ax\bbc\n""#);
    sandbox.headless("--keys @keys --screen-text t.txt a.asm");
    assert_eq!(sandbox.text("t.txt").trim_end(), "\n  ab/ab!");
}

#[test]
fn the_debugging_tools_speak_of_the_source_of_an_exe_and_of_its_emitted_copy() {
    let sandbox = example("tasm");
    let outcome = sandbox.headless("--frames 1 --emit a.exe a.asm");
    outcome.says(&format!("wrote a.exe: {} bytes", fs::metadata(sandbox.path("a.exe")).unwrap().len()));
    for program in ["a.asm", "a.exe"] {
        let outcome = sandbox.headless(&format!("--until key-wait --blame 5,3 --profile {program}")).has_status(0);
        outcome.says("a.asm:28").says("draw_row.@@pixel");
        sandbox.headless(&format!("--until DRAW_ROW --trace t.txt {program}")).has_status(0);
        assert!(sandbox.text("t.txt").contains("row"));
    }
}

#[test]
fn fasm_gives_labels_lines_and_errors() {
    if lacks_fasm() {
        return;
    }
    let sandbox = example("fasm");
    sandbox.headless("--until key-wait --blame 5,3 a.asm").has_status(0).says("a.asm:22").says("start.row");
    sandbox.write("lib/status.inc", "leave_now:\nmov ax, 4C00h + STATUS\nint 21h");
    sandbox.write(
        "a.asm",
        "format MZ\nentry b:start\nsegment a\nrb 40\nsegment b\nnop\nstart:\nnop\ninclude 'status.inc'",
    );
    sandbox.headless("-D STATUS=5 -I lib a.asm").has_status(5);
    sandbox.headless("-D STATUS=5 -I lib --until leave_now --report r.json a.asm").has_status(0);
    assert!(sandbox.json("r.json")["location"].as_str().unwrap().ends_with(":0002"));
    sandbox.headless("-I lib a.asm").has_status(125).says("status.inc:2").says("undefined symbol");
}

#[test]
fn the_options_define_symbols_and_name_folders_of_includes() {
    let sandbox = Sandbox::new();
    sandbox.write("other/d.inc", "D equ 8");
    for source in [
        exiting("include d.inc", "mov al, D + E + F"),
        "%include 'd.inc'\norg 100h\nmov ax, 4C01h + D + E\nint 21h".into(),
    ] {
        sandbox.write("a.asm", source);
        sandbox.headless("-I other -D E=16 -DF a.asm").has_status(25).says_nothing();
        sandbox.headless("-I other --screen-text other/d.inc a.asm").has_status(125);
        assert_eq!(sandbox.text("other/d.inc"), "D equ 8");
    }
}

#[test]
fn the_dialect_does_not_depend_on_what_is_installed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", "org 100h\nmov ax, value\nmov ah, 4Ch\nint 21h\nvalue dw 42");
    sandbox.headless("a.asm").has_status(42).says_nothing();
    run(sandbox.command("--headless a.asm").env("PATH", "")).has_status(42);
    sandbox.headless("--dialect nasm a.asm").has_status(7);
}

#[test]
fn fasm_finds_its_includes_by_dos_names_too() {
    if lacks_fasm() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("Lib/Exit.INC", "mov ah, 4Ch\nint 21h");
    sandbox.write("a.asm", "format binary\norg 100h\nmov al, 6\ninclude 'LIB\\exit.inc'");
    sandbox.headless("a.asm").has_status(6).says_nothing();
    sandbox.write("Lib/Exit.INC", "mov ah, bx");
    sandbox.headless("a.asm").has_status(125).says("Exit.INC:1");
}

#[test]
fn link_takes_an_object_file_that_nasm_has_made() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", exiting("extrn get:near", "call get"));
    sandbox.write("d.nasm", "segment _TEXT public class=CODE\nglobal get\nget: mov al, 5\nret");
    run(std::process::Command::new("nasm").args(["-f", "obj"]).arg(sandbox.path("d.nasm"))).has_status(0);
    sandbox.headless("--link d.obj a.asm").has_status(5);
}

#[test]
fn stray_characters_and_other_scripts_change_no_meaning() {
    let sandbox = Sandbox::new();
    for dialect in ["nasm", "emu8086", "fasm"].into_iter().filter(|&dialect| dialect != "fasm" || !lacks_fasm()) {
        let unicode = "org 100h\n\u{200B}mov al, 'ñ'\nmov ah, 4Ch\nint 21h";
        for source in [unicode.as_bytes(), b"org 100h\nmov al, '\xA4' ; \x95\\\nmov ah, 4Ch\nint 21h"] {
            sandbox.write("a.asm", source);
            sandbox.headless(&format!("--dialect {dialect} a.asm")).has_status(0xA4).says_nothing();
        }
    }
}

#[test]
fn every_dialect_has_a_listing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", "org 100h\nmov al, [n] ; \x1B[2J\nret\nn db 3");
    for dialect in ["nasm", "emu8086", "fasm"].into_iter().filter(|&dialect| dialect != "fasm" || !lacks_fasm()) {
        let listing = sandbox.headless(&format!("--dialect {dialect} --emit a.com --listing - a.asm")).stdout;
        assert!(listing.contains("    2  0100    A0 04 01           mov al, [n] ; ?[2J\n"), "{listing}");
    }
    sandbox.headless("--listing a.asm a.asm").has_status(125).says("would be overwritten");
    sandbox.headless("--listing a.lst a.com").has_status(125).says("needs a source");
}

#[test]
fn watch_follows_includes_and_modules() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", exiting("extrn get:near", "call get"));
    sandbox.write("b.asm", ".model small\npublic get\n.code\nget:\ninclude LIB\\C.INC\nret\nend");
    sandbox.write("lib/c.inc", "mov al, 3");
    let running = Running::start(&mut sandbox.command("--headless --watch a.asm"));
    running.wait_for_stderr("status 3");
    sandbox.write("lib/c.inc", "mov al, 41");
    running.wait_for_stderr("status 41");
}

#[test]
fn with_a_drive_a_source_reads_nothing_outside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("bob/main.asm", "a secret");
    sandbox.write("lib/five.inc", "mov ax, 4C05h\nint 21h");
    sandbox.write("ann/.env", "a secret");
    let absolute = sandbox.path("bob/main.asm").display().to_string();
    let mut names = vec!["../bob/main.asm", "../bob/none.asm", &absolute, ".env"];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../bob", sandbox.path("ann/link")).unwrap();
    names.extend(cfg!(unix).then_some("link/main.asm"));
    let mut ways = vec![("emu8086", "include"), ("nasm", "%include"), ("nasm", "incbin")];
    if !lacks_fasm() {
        ways.extend([("fasm", "include"), ("fasm", "file")]);
    }
    for (dialect, directive) in ways {
        let run = |name: &str| {
            sandbox.write("ann/main.asm", format!("org 100h\n{directive} '{name}'"));
            sandbox.headless(&format!("--drive ann -I lib --dialect {dialect} ann/main.asm"))
        };
        for name in &names {
            // A path with a drive letter is taken for another computer's.
            let refusal = if name.contains(':') { "cannot find" } else { "may read only that drive" };
            assert!(!run(name).has_status(125).says(refusal).stderr.contains("secret"));
        }
        if directive.contains("include") {
            run("../lib/five.inc").has_status(5);
        }
    }
}

#[test]
fn what_a_build_reads_is_not_overwritten_even_if_the_build_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("t.dat", "db 5");
    let mut sources = vec!["org 100h\nret\nmsg: include t.dat", "org 100h\nret\n%define N 't.dat'\nincbin N"];
    if !lacks_fasm() {
        sources.push("format binary\nmacro m n { file n }\norg 100h\nret\nm 'T.DAT'");
    }
    for source in sources.iter().flat_map(|source| [source.to_string(), format!("{source}\nmov ax, bl")]) {
        sandbox.write("a.asm", source);
        sandbox.headless("--report t.dat a.asm").has_status(125).says("would be overwritten");
        assert_eq!(sandbox.text("t.dat"), "db 5");
    }
}
