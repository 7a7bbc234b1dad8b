//! Blame, checks and going backwards in the Super VGA modes.

use crate::blame::blames;
use crate::check::finds;
use crate::guest::{Guest, assert_in_order};

const MACROS: &str = "
%macro vesa_mode 1
        mov bx, %1
        mode 4F02h
%endmacro
%macro bank 1
        mov ax, 4F05h
        xor bx, bx
        mov dx, %1
        int 10h
%endmacro
";

/// In 640x480 with four bytes, pixel 0,128 is the first of bank 5.
const TWO_BANKS: &str = "
        vesa_mode 112h
        bank 5
        mov dword [es:0], 102030h ; first
        bank 6
        mov dword [es:0], 405060h ; second
";

#[test]
fn blame_tells_the_banks_apart_and_names_no_palette_in_true_colour() {
    let colour = "Pixel 0,128 has colour 102030h, which is red 16, green 32, blue 48.";
    blames("0,128", &format!("{MACROS}{TWO_BANKS}"), &[colour, "@first"]);
    blames("1,128", &format!("{MACROS}{TWO_BANKS}"), &["has colour 0000h", "set VESA mode 112h"]);
}

#[test]
fn blame_finds_what_the_bios_drew_outside_the_window() {
    for (mode, rows_in_bank) in [("101h", 102), ("104h", 512), ("111h", 51)] {
        let plot = |y, mark| format!("mov ax, 0C0Fh\n mov cx, 8\n mov dx, {y}\n int 10h ; {mark}\n");
        let code = format!("{MACROS} vesa_mode {mode}\n {}{}", plot(rows_in_bank + 9, "wanted"), plot(9, "other"));
        blames(&format!("8,{}", rows_in_bank + 9), &code, &["It was drawn", "@wanted"]);
    }
}

#[test]
fn blame_follows_a_copy_and_a_page_flip() {
    let code = "vesa_mode 101h\n mov byte [buffer + 1], 4 ; drawn\n bank 5\n mov si, buffer\n xor di, di
        movsw ; copied\n mov ax, 4F07h\n xor cx, cx\n mov dx, 512\n int 10h\n jmp $\n buffer: dw 0";
    blames("1,0", &format!("{MACROS}{code}"), &["palette entry 4", "@copied", "@drawn"]);
}

#[test]
fn blame_names_the_call_that_moved_a_picture_out_of_extended_memory() {
    let code = "mov ax, 4310h\n int 2Fh\n mov [xms], bx\n mov [xms + 2], es\n mode 13h\n mov [request + 8], cs
        mov ah, 0Bh\n mov si, request\n call far [xms] ; moved\n jmp $
        xms: dd 0\n request: dw 2, 0, 0, xms, 0, 0, 0, 0A000h";
    blames("0,0", code, &["@moved"]);
}

#[test]
fn the_checks_know_banks_and_a_wide_dac() {
    let last_pixel = "vesa_mode 101h\n bank 4\n mov byte [es:45055], 1";
    finds("off-screen", &format!("{MACROS}{last_pixel}\n mov byte [es:45056], 1 ; bug\n jmp $"));
    let wide = "mov ax, 4F08h\n mov bx, 800h\n int 10h\n mov dx, 3C9h\n mov al, 200\n out dx, al";
    finds("mode-not-restored", &format!("mov ax, 4F02h\n mov bx, 101h\n int 10h ; bug\n {wide}\n ret"));
}

#[test]
fn the_checks_see_tearing() {
    let fill = "bank bp\n xor di, di\n mov cx, 4000h\n mov ax, si\n rep stosd ; bug";
    let code = format!("{MACROS} vesa_mode 101h\n frame: inc si\n mov bp, 4\n next: dec bp\n {fill}\n test bp, bp");
    finds("tearing", &format!("{code}\n jnz next\n jmp frame"));
}

#[test]
fn going_back_undoes_a_write_in_another_bank() {
    let guest = Guest::new(&format!("{MACROS}{TWO_BANKS}\n done: jmp $")).briefly();
    let commands = "break done; continue; watch pixel 0 128; reverse-continue; pixel 0 128";
    let expected = [format!("test.asm:{}", guest.line("first")), "colour 0000h".into()];
    assert_in_order(&guest.debug(commands), expected);
}
