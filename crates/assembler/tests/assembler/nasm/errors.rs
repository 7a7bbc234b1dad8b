//! What is refused, what gets a warning, and where we differ from NASM on purpose.

use vgarun_assembler::{Diagnostic, Dialect, File, Options, Place};

use super::nasm;
use crate::support::{build, only_error, program};

fn marked(place: Option<&Place>) -> &str {
    place.map_or("", |place| &place.text[place.columns.clone()])
}

#[track_caller]
fn check(diagnostic: &Diagnostic, caret: &str, words: &str) {
    let said = format!("{}: {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default());
    assert!(marked(diagnostic.place.as_ref()) == caret && said.contains(words), "{diagnostic:#?}");
}

#[test]
fn an_error_points_at_its_cause_and_says_what_to_write() {
    for (source, caret, words) in [
        ("inc [bx]", "[bx]", "write `byte` or `word`"),
        ("mov ax, bl", "mov ax, bl", "differ in size"),
        ("mov [si], [di]", "mov [si], [di]", "through a register"),
        ("mov ds, 5", "mov ds, 5", "to AX first"),
        ("mov ax, [cx]", "[cx]", "BX or BP"),
        ("mov al, byte ptr [si]", "ptr", "NASM has no `ptr`"),
        ("mov ax 5", "5", "put a comma"),
        ("mvo ax, 5", "mvo", "did you mean `mov`?"),
        ("title dbb 5 | mov dx, title", "title", "did you mean `title db`?"),
        ("Start: jmp start", "start", "letter case counts"),
        ("a: | .next: | b: jmp .next", ".next", "write `a.next`"),
        ("mov al, FFh", "FFh", "write `0FFh`"),
        ("mov al, 1A", "1A", "write `1Ah`"),
        ("a: nop | a: nop", "a", "already defined, on line 1"),
        ("a: dw a >> 4", ">>", "`label - $$`"),
        ("a: resb 200 | loop a", "a", "`dec cx` and `jnz`"),
        ("resb 600 | times 510-($-$$) db 0", "510-($-$$)", "already too long"),
        ("times n nop | n equ 2", "n", "before it is defined"),
        ("%if n | %endif | n equ 2", "n", "before it is defined"),
        ("cpu 8086 | shl ax, 4", "shl ax, 4", "write `cpu 186`"),
        ("org 100h | mov ax, seg a | a:", "seg", "leave out `org`"),
        ("org 1 | org 2", "2", "pad with `times`"),
        ("%defin a 1", "%defin", "did you mean `%define`?"),
        ("%macro m 1 | %endmacro | m 1, 2", "m", "does not take 2 arguments"),
        ("shl ax", "shl ax", "does not take 1 operand: it takes 2"),
        ("%macro m 0 | nop", "%macro", "no `%endmacro`"),
        ("%if 1 | nop", "%if 1", "no `%endif`"),
        ("%include 'none.inc' | jmp elsewhere", "'none.inc'", "cannot find `none.inc`"),
        ("%assign n 3 | %error only n left", "%error only n left", "only 3 left"),
    ] {
        check(&only_error(nasm(source)), caret, words);
    }
}

#[test]
fn what_our_processors_lack_is_refused_by_name() {
    for (source, caret, words) in [
        ("bits 64", "bits 64", "64-bit code is beyond"),
        ("mov rax, 1", "rax", "`rax` is beyond"),
        ("a: movaps xmm0, [si]", "movaps", "`movaps` is beyond"),
        ("emms", "emms", "give vgarun the program that NASM makes"),
        ("global main:function", "function", "ELF"),
    ] {
        check(&only_error(nasm(source)), caret, words);
    }
    // This is an instruction only of a coprocessor that NASM does not know.
    assert_eq!(program(nasm("delay | jmp delay")).bytes, [0xEB, 0xFE]);
}

#[test]
fn an_error_in_a_macro_shows_the_call_and_the_body() {
    for (source, call, body) in [
        ("%macro m 0 | inc [si] | %endmacro | m", "m", "[si]"),
        ("%macro m 1 | mov ax, %1 | %endmacro | m nothing", "nothing", "mov ax, %1"),
        ("%define size 4 * width | mov ax, size", "mov ax, size", "width"),
    ] {
        let error = only_error(nasm(source));
        assert_eq!((marked(error.place.as_ref()), marked(error.in_macro.as_ref())), (call, body));
    }
}

#[test]
fn what_nasm_builds_but_is_hardly_meant_gets_a_warning() {
    for (source, caret, words) in [
        ("lodab", "lodab", "taken for a label"),
        ("%macro m 1 | %endmacro | m", "m", "does not take 0 arguments"),
        ("mov al, 256", "256", "wraps around to 0"),
        ("add bx, byte 200", "byte 200", "becomes -56"),
        ("dd 1e39", "1e39", "becomes infinite"),
        ("db 13 10", "10", "is ignored"),
        ("nop ; C:\\ | ret", "nop", "line 3 is part of it"),
        ("section .bss | db 5", "db 5", "these values are lost"),
        ("db '5 €'", "'5 €'", "U+20AC"),
        ("%warning careful", "%warning careful", "careful"),
    ] {
        let built = nasm(&format!("org 100h | {source}"));
        assert!(built.program.is_some() && built.diagnostics.len() == 1, "{:#?}", built.diagnostics);
        check(&built.diagnostics[0], caret, words);
    }
    check(&nasm("ret").diagnostics[0], "", "has no `org 100h`");
    let hushed = "org 100h | [warning push] | [warning -orphan-labels] | a | [warning pop] | b";
    assert_eq!(Vec::from_iter(nasm(hushed).diagnostics.iter().map(|it| marked(it.place.as_ref()))), ["b"]);
}

#[test]
fn text_means_what_it_shows() {
    let built = |bytes: &[u8]| {
        let mut options = Options::default();
        options.dialect = Some(Dialect::Nasm);
        program(build(&File { name: "a.asm".into(), bytes: bytes.into() }, &options, vec![])).bytes
    };
    assert_eq!(built("db 'ñ╔', `ñ`, '€'\nmov dl, 'ñ'".as_bytes()), b"\xA4\xC9\xC3\xB1\xE2\x82\xAC\xB2\xA4");
    assert_eq!(built(b"db '\xA4\xFF', `\xA4`"), b"\xA4\xFF\xA4");
    assert_eq!(built("\u{FEFF}\u{200B}inc\u{A0}ax\r\ndb 1, \\\r\n2 ; \\ \r\nret".as_bytes()), [0x40, 1, 2, 0xC3]);
    // This kanji ends in the byte of a backslash.
    assert_eq!(built(b"nop ; \x95\x5C\nret"), [0x90, 0xC3]);
}

#[test]
fn a_source_without_end_is_stopped() {
    let nested = format!("db {}1{}", "(".repeat(65), ")".repeat(65));
    let doubling: String = (0..40).map(|n| format!("%define m{n} m{0} m{0} | ", n + 1)).collect();
    for (source, words) in [
        ("%rep 1<<40 | %endrep", "more than 1000000 lines"),
        ("%rmacro m 0 | m | %endmacro | m", "more than 100 deep"),
        ("%define s 'ab' | %rep 40 | %strcat s s s | %endrep", "MB of text"),
        (&format!("{doubling}%define m40 {} | db m0", "x".repeat(1000)), "MB of text"),
        (&nested, "more than 64 levels"),
        ("times 1<<40 db 0", "past 2.88 MB"),
        ("db 1<<20 dup (1<<20 dup (0))", "past 2.88 MB"),
        ("nop | section far start=1<<40 | nop", "larger than 2.88 MB"),
        ("a: mov ax, [bx+n-3] | n equ $-a", "still move"),
    ] {
        let error = only_error(nasm(source));
        assert!(error.message.contains(words), "{error:#?}");
    }
}
