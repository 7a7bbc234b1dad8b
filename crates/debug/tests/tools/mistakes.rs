//! What beginners get wrong. Each source in `mistakes/` says what the checks must find in it, on a line marked `; bug`,
//! and what keys it needs. Those whose names end in `.fixed.asm` are correct.

use std::time::Duration;
use std::{fs, io};

use vgarun_debug::TraceFormat;
use vgarun_session::{Tools, Tracing};

use crate::check::checked;
use crate::guest::Guest;

fn sources() -> Vec<(String, String)> {
    let files = fs::read_dir("tests/tools/mistakes").unwrap().map(|entry| entry.unwrap());
    files.map(|file| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())).collect()
}

fn header<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    source.lines().find_map(|line| line.strip_prefix(&format!("; {name}: ")))
}

fn slow(mut guest: Guest) -> Guest {
    (guest.options.config.speed, guest.options.timeout) = (500_000, Some(Duration::from_millis(1500)));
    guest
}

fn guest_of(source: &str) -> Guest {
    let mut guest = slow(Guest::of_source(source));
    guest.options.keys = header(source, "Keys").unwrap_or_default().parse().unwrap();
    guest
}

#[test]
fn the_first_finding_names_the_cause_on_its_line_and_a_correct_program_has_none() {
    let sources = sources();
    assert!(sources.len() > 60);
    for (name, source) in sources {
        let found = checked(guest_of(&source)).findings;
        assert_eq!(found.is_empty(), name.ends_with(".fixed.asm"), "{name}: {found:#?}");
        let (_, plain) = guest_of(&source).run(Tools { advise: true, ..Tools::default() });
        let has_run_off = plain.message.is_some_and(|message| message.contains("past its last line"));
        assert!(plain.warnings.first() == found.first() || has_run_off, "a plain run of {name}: {:#?}", plain.warnings);
        let Some(first) = found.first() else { continue };
        assert!(first.message.contains(header(&source, "Finds").unwrap()), "{name}: {first:#?}");
        let line = source.lines().nth(first.line.unwrap() as usize - 1).unwrap();
        assert!(line.ends_with("; bug"), "{name}: {first:#?}");
    }
}

#[test]
fn a_mistake_in_code_that_first_runs_late_is_found_as_stepping_finds_it() {
    let source = "org 100h\n mov cx, 50000\n idle: loop idle\n mov [small], ax\n ret\n small: db 0\n next: db 0";
    let found = checked(guest_of(source)).findings;
    assert_eq!((found[0].kind, found[0].line), ("wrong-size", Some(4)));
    // A trace makes every instruction be stepped.
    let (from, inside, limit, last) = Default::default();
    let trace = Some(Tracing {
        sink: Box::new(|| Ok(Box::new(io::sink()))),
        format: TraceFormat::Text,
        from,
        inside,
        limit,
        last,
    });
    assert_eq!(found, guest_of(source).run(Tools { check: true, trace, ..Tools::default() }).1.findings);
}

#[test]
fn a_run_with_no_checks_that_goes_wrong_gives_the_likely_cause_or_points_to_them() {
    for (code, status, advice) in [
        ("mov dx, 20\n mov bx, 10\n div bx", 123, "DIV divides DX:AX, and DX is not zero"),
        ("mov dx, tick\n mov ax, 2508h\n int 21h\n jmp $\n tick: iret", 124, "IRQ 0 is still in service"),
        ("mov cx, 5\n next: cmp cx, 0\n jne next", 124, "this loop can never end"),
        ("cli\n xor ax, ax\n mov ds, ax\n next: cmp al, [46Fh]\n je next", 124, "interrupts are off"),
        ("mov ax, 1\n jmp $", 124, "run it again with --check"),
    ] {
        let (_, outcome) = slow(Guest::new(code)).run(Tools::default());
        let mut said = outcome.warnings.iter().map(|warning| &warning.message).chain(&outcome.remarks);
        assert!(outcome.status() == status && said.any(|words| words.contains(advice)), "{code}");
    }
}

#[test]
fn a_long_plain_run_is_checked_only_at_its_beginning() {
    let code = "mov [small], ax\n mov bx, 2000\n outer: mov cx, 50000\n idle: loop idle\n dec bx\n jnz outer
        mov [next], ax\n ret\n small: db 0\n next: db 0\n last: db 0";
    let (_, plain) = Guest::new(code).run(Tools { advise: true, ..Tools::default() });
    assert_eq!([plain.warnings.len(), checked(Guest::new(code)).findings.len()], [1, 2]);
}
