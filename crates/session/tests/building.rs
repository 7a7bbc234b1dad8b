//! From a project's sources to a program: includes, modules, the dialect, and what is said of errors.

use std::rc::Rc;

use vgarun_session::{BuildOptions, Dialect, MemoryFiles, Options, Program, Project, Session};

/// The first of the files is the main source.
fn project(files: &[(&str, &str)]) -> Project {
    let tree = MemoryFiles::default();
    files.iter().for_each(|&(path, text)| tree.insert(path, text));
    Project::new(Rc::new(tree), files[0].0)
}

fn in_dialect(dialect: Dialect, source: impl Into<Vec<u8>>) -> Project {
    let options = BuildOptions { dialect: Some(dialect), ..BuildOptions::default() };
    Project { options, ..Project::of_file("a.asm", source) }
}

/// The exit status of a program that builds with no warning.
#[track_caller]
fn status(project: &Project) -> u8 {
    let build = project.build();
    assert_eq!(build.messages(), "");
    run(build.program.unwrap())
}

fn run(program: Program) -> u8 {
    let mut session = Session::start(program, Options::default()).unwrap();
    let ending = session.run_to_end(&mut ());
    session.finish(ending).status()
}

#[track_caller]
fn assert_says(project: &Project, is_built: bool, phrases: &[&str]) {
    let build = project.build();
    let messages = build.messages();
    assert_eq!(build.program.is_ok(), is_built, "{messages}");
    assert!(phrases.iter().all(|phrase| messages.contains(phrase)), "{messages}");
}

/// A program for MASM whose exit status is what these lines leave in AL.
fn exiting(head: &str, lines: &str) -> String {
    format!(".model small\n.stack\n{head}\n.code\nstart:\n{lines}\nmov ah, 4Ch\nint 21h\nend start\n")
}

#[test]
fn includes_are_found_as_dos_would_find_them() {
    let head = "include lib\\ONE.INC\ninclude ..\\B.INC\ninclude \"C:\\TASM\\GAME\\LIB\\C.INC\"\ninclude d.inc";
    let main = exiting(head, "mov al, A + B + C + D");
    let mut files = vec![
        ("Game/a.asm", main.as_str()),
        ("Game/Lib/one.inc", "include Two.INC"),
        ("Game/Lib/TWO.inc", "A = 1"),
        ("b.inc", "B = 2"),
        ("Game/Lib/c.inc", "C = 4"),
        ("other/d.inc", "D = 8"),
    ];
    assert_says(&project(&files), false, &["cannot find `d.inc`"]);
    let options = BuildOptions { include_folders: vec!["other".into()], ..BuildOptions::default() };
    assert_eq!(status(&Project { options, ..project(&files) }), 15);
    files.push(("Game/inc/D.INC", "D = 9"));
    assert_eq!(status(&project(&files)), 16);
}

#[test]
fn nasm_finds_its_includes_by_dos_names_too() {
    let main = "org 100h\nmov ah, 4Ch\ndb 0B0h\nincbin 'lib\\letter.bin'\n%include 'LIB\\exit.inc'";
    assert_eq!(status(&project(&[("a.asm", main), ("Lib/Exit.INC", "int 21h"), ("Lib/Letter.BIN", "A")])), b'A');
}

#[test]
fn modules_are_found_beside_the_program_or_named() {
    let main = exiting("extrn get:near", "call get");
    let [three, four] =
        [3, 4].map(|status| format!(".model small\npublic get\n.code\nget: mov al, {status}\nret\nend"));
    let five = "segment _TEXT public class=CODE\nglobal get\nget: mov al, 5\nret";
    let files = [("a.asm", &*main), ("lib/c.asm", &four), ("B.ASM", &three), ("d.nasm", five)];
    assert_says(&project(&files[..1]), false, &["no module defines `get`", "a.asm:6"]);
    assert_eq!([2, 3].map(|count| status(&project(&files[..count]))), [4, 3]);
    for (module, expected) in [("lib/c.asm", 4), ("d.nasm", 5)] {
        let options = BuildOptions { link: vec![module.into()], ..BuildOptions::default() };
        assert_eq!(status(&Project { options, ..project(&files) }), expected);
    }
}

#[test]
fn a_source_that_suits_two_dialects_is_read_as_the_likelier_or_else_refused() {
    let source = "org 100h\nmov ax, value\nmov ah, 4Ch\nint 21h\nvalue dw 42";
    assert_eq!([Project::of_file("a.asm", source), in_dialect(Dialect::Nasm, source)].map(|it| status(&it)), [42, 7]);
    let doubtful = Project::of_file("a.asm", "org 100h\npush value\nint 20h\nvalue dw 42");
    assert_says(&doubtful, false, &["to NASM it is its address", "push value"]);
}

#[test]
fn no_break_spaces_are_blanks_outside_strings() {
    let source = "org 100h\n~mov~al, [text]\n~mov ah, 4Ch\n~int 21h\ntext db '~'".replace('~', "\u{A0}");
    for dialect in [Dialect::Nasm, Dialect::Emu8086] {
        assert_eq!(status(&in_dialect(dialect, &*source)), 0xFF);
    }
}

#[test]
fn errors_show_the_line_a_caret_and_advice() {
    let masm = Project::of_file("a.asm", exiting("", "\tmov ds, 5 ; é"));
    assert_says(&masm, false, &["a.asm:6:6", "mov ds, 5 ; é", "^^^^^", "help: go through AX"]);
    assert!(masm.build().messages().starts_with("error: a segment register"));
    let nasm = Project::of_file("a.asm", "org 100h\nsection .text\ninc byte [ax]");
    assert_says(&nasm, false, &["a.asm:3:5", "3 | inc byte [ax]", "help: an address can"]);
}

#[test]
fn a_missing_org_is_warned_of() {
    let without = Project::of_file("a.asm", "; org 100h\nret");
    assert_says(&without, true, &["no `org 100h`"]);
    assert_eq!(run(without.build().program.unwrap()), 0);
    for origin in ["[ORG 0x100]", "%define START 256\norg START", "section .text vstart=100h"] {
        assert_eq!(status(&Project::of_file("a.asm", format!("{origin}\nret"))), 0);
    }
}
