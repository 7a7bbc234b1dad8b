//! Running a `.asm`.

use crate::support::{Sandbox, run};

#[test]
fn includes_are_found_beside_the_source_and_emit_keeps_the_binary() {
    let sandbox = Sandbox::new();
    sandbox.write("my séance/lib/status.inc", "STATUS equ 9");
    sandbox.write("my séance/Main.ASM", "org 100h\n%include 'lib/status.inc'\nmov ax, 4C00h + STATUS\nint 21h");
    run(sandbox.command("--headless --emit out.com").arg("my séance/Main.ASM")).has_status(9).says_nothing();
    assert_eq!(sandbox.read("out.com"), [0xB8, 9, 0x4C, 0xCD, 0x21]);
    sandbox.headless("out.com").has_status(9);
    sandbox.headless("--emit again.com out.com").has_status(125).says("--emit");
}

#[test]
fn nasms_errors_and_warnings_are_shown_as_it_gives_them() {
    let sandbox = Sandbox::new();
    for mark in ["", "\u{FEFF}"] {
        sandbox.write("src/a.asm", format!("{mark}org 100h\r\nmov ax, nowhere\r\n"));
        sandbox.headless("src/a.asm").has_status(125).says("src/a.asm:2: error: symbol `nowhere' not defined");
        sandbox.write("src/a.asm", format!("{mark}org 100h\r\nret\r\ndb 256\r\n\x1A"));
        sandbox.headless("src/a.asm").has_status(0).says("src/a.asm:3: warning:");
    }
}

#[test]
fn a_byte_order_mark_in_an_include_is_dropped_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", "org 100h\n%include 'b.inc'\n%include 'c.inc'\nmov ax, 4C00h + STATUS\nint 21h");
    sandbox.write("b.inc", "\u{FEFF}; A comment.\r\n");
    sandbox.write("c.inc", "\u{FEFF}\r\n%define STATUS 9");
    sandbox.headless("a.asm").has_status(9).says_nothing();
    sandbox.write("c.inc", "\u{FEFF}%define STATUS 9");
    sandbox.headless("a.asm").has_status(125).says("c.inc begins with a byte-order mark");
}

#[test]
fn a_missing_org_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", "; org 100h\nret");
    sandbox.headless("a.asm").has_status(0).says("no `org 100h`");
    for origin in ["[ORG 0x100]", "%define START 256\norg START", "section .text vstart=100h"] {
        sandbox.write("a.asm", format!("{origin}\nret"));
        sandbox.headless("a.asm").has_status(0).says_nothing();
    }
}

#[test]
fn another_assemblers_syntax_gets_advice() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", ".model small\n.code\nmain proc\nmov dx, offset text\nmain endp\nend main");
    sandbox.headless("a.asm").has_status(125).says("a.asm:1: error").says("MASM or TASM").says("org 100h");
    sandbox.write("a.asm", "include emu8086.inc\norg 100h\nPRINTN 'hi'\nret");
    sandbox.headless("a.asm").has_status(125).says("emu8086 syntax");
}

#[test]
fn a_boot_sector_boots_from_its_source_and_from_its_image() {
    let sandbox = Sandbox::new();
    sandbox.write("boot.asm", "mov ax, 0E00h + 'B'\nint 10h\ncli\nhlt\ntimes 510 - ($ - $$) db 0\ndw 0AA55h");
    for arguments in ["--emit boot.img boot.asm", "boot.img"] {
        let outcome = sandbox.headless(&format!("--screen-text t.txt {arguments}")).has_status(0).says("0000:7C0");
        assert!(!outcome.stderr.contains("org 100h") && sandbox.text("t.txt").starts_with('B'));
    }
    sandbox.headless("boot.img extra").has_status(125).says("no arguments");
}

#[test]
fn without_nasm_the_error_says_how_to_get_it() {
    let sandbox = Sandbox::with_guest("ret");
    run(sandbox.command("--headless test.asm").env("PATH", sandbox.path("."))).has_status(125).says("install nasm");
}
