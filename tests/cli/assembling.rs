//! Running a `.asm`.

use crate::support::{Sandbox, run};

#[test]
fn includes_are_found_beside_the_source_and_emit_keeps_the_binary() {
    let sandbox = Sandbox::new();
    sandbox.write("my séance/lib/status.inc", "STATUS equ 9");
    sandbox.write("my séance/Main.ASM", "org 100h\n%include 'lib/status.inc'\nmov ax, 4C00h + STATUS\nint 21h");
    run(sandbox.command("--headless --emit out.com").arg("my séance/Main.ASM")).has_status(9).says("wrote out.com");
    assert_eq!(sandbox.read("out.com"), [0xB8, 9, 0x4C, 0xCD, 0x21]);
    sandbox.headless("out.com").has_status(9);
    sandbox.headless("--emit again.com out.com").has_status(125).says("--emit");
}

#[test]
fn errors_and_warnings_name_their_line() {
    let sandbox = Sandbox::new();
    for mark in ["", "\u{FEFF}"] {
        sandbox.write("src/a.asm", format!("{mark}org 100h\r\nmov ax, nowhere\r\nsection .data"));
        sandbox.headless("src/a.asm").has_status(125).says("error: `nowhere` is not defined").says("src/a.asm:2:9");
        sandbox.write("src/a.asm", format!("{mark}org 100h\r\nret\r\ndb 256\r\n\x1A"));
        sandbox.headless("src/a.asm").has_status(0).says("warning: 256").says("src/a.asm:3:4");
    }
}

/// The text as Windows editors save it: UTF-8 with a mark, and UTF-16 in both orders.
pub(crate) fn with_marks(text: &str) -> [Vec<u8>; 3] {
    let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    [text.clone().into(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)]
}

#[test]
fn a_source_or_include_may_have_a_byte_order_mark_or_be_utf_16() {
    let main = "org 100h\n%include 'b.inc'\nmov ax, 4C00h + STATUS\nint 21h";
    for (index, include) in with_marks("STATUS equ 9 ; é\nnop\ndb 256 + 90h\n").into_iter().enumerate() {
        for main in [main.into(), with_marks(main)[index].clone()] {
            let sandbox = Sandbox::new();
            sandbox.write("a.asm", main);
            sandbox.write("b.inc", &include);
            sandbox.headless("a.asm").has_status(9).says("b.inc:3:4");
            let listed = crate::debugging::debug(&sandbox, "a.asm", "list; list a.asm:2").stdout;
            assert!(listed.contains("at b.inc:2") && listed.contains("%include 'b.inc'"), "{listed}");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.asm", &with_marks(main)[1][2..]);
    sandbox.headless("a.asm").has_status(125).says("UTF-16 without a byte-order mark");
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
fn nasm_need_not_be_installed() {
    let sandbox = Sandbox::with_guest("exit 7");
    run(sandbox.command("--headless test.asm").env("PATH", sandbox.path("."))).has_status(7);
}

#[test]
fn a_source_that_starts_itself_starts_what_it_assembled_to() {
    let code = "cmp byte [80h], 1\n jne parent\n exit 7
        parent: mov bx, 1000h\n dos 4Ah\n mov [block + 4], cs\n mov bx, block\n dos_path 4B00h, 'test.asm'
        exit_on_error\n dos 4Dh\n dos 4Ch\n block: dw 0, tail, 0, 0, 0, 0, 0\n tail: db 1, ' ', 13";
    Sandbox::with_guest(code).headless("test.asm").has_status(7);
}
