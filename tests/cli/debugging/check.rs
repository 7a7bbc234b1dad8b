//! `--check`: a planted bug of each kind is found once, on its line, and correct programs pass.

use super::line_number;
use crate::support::{Sandbox, repository, run};

const OPTIONS: &str = "--check --speed 2 --frames 12 --report r.json";

#[track_caller]
pub(super) fn finds(kind: &str, options: &str, code: &str) {
    let sandbox = Sandbox::with_guest(code);
    let outcome = sandbox.headless(&format!("{OPTIONS} {options} test.asm"));
    let line = line_number(&sandbox, "bug");
    let findings = sandbox.json("r.json")["findings"].as_array().unwrap().clone();
    let found: Vec<_> = findings.iter().map(|found| format!("{} {}", found["kind"], found["line"])).collect();
    assert_eq!(found, [format!("{kind:?} {line}")], "{outcome:#?}");
    // A crash that follows has the higher status.
    assert!(matches!(outcome.status, Some(122 | 123)), "{outcome:#?}");
    outcome.says(&format!("test.asm:{line}")).says("hint: ");
}

#[test]
fn a_write_past_the_screen() {
    finds("off-screen", "", "mode 13h\n mov di, 63990\n mov cx, 50\n next: stosb ; bug\n loop next\n jmp $");
    finds("off-screen", "", "mode 12h\n mov byte [es:80 * 480], 1 ; bug\n jmp $");
    finds("off-screen", "", "push 0B800h\n pop es\n mov word [es:4000], 1 ; bug\n ret");
}

#[test]
fn a_colour_above_63() {
    finds("dac-range", "", "mov dx, 3C9h\n mov al, 63\n out dx, al\n inc ax\n out dx, al ; bug\n ret");
    let by_bios = "mov ax, 1010h\n xor bx, bx\n mov dh, 255\n xor cx, cx\n int 10h ; bug\n ret";
    finds("dac-range", "", by_bios);
}

#[test]
fn a_read_of_memory_never_written() {
    finds(
        "uninitialised",
        "",
        "mov [a], ax\n mov ax, [a]\n mov ax, [b] ; bug\n ret\n section .bss\n a: resw 1\n b: resw 1",
    );
}

#[test]
fn running_into_data_or_off_the_end() {
    finds("ran-into-data", "", "mov ax, 1 ; bug\n text: db 'Hello', 0C3h");
    finds("ran-off-end", "", "nop\n mov ax, 1 ; bug");
}

#[test]
fn an_unbalanced_stack() {
    finds("unbalanced-stack", "", "call leaky\n done: exit 0\n leaky: mov ax, done\n push ax\n nop\n ret ; bug");
}

#[test]
fn drawing_that_tears() {
    finds("tearing", "", "mode 13h\n next: inc bx\n fill bl ; bug\n jmp next");
}

#[test]
fn leaving_a_graphics_mode_or_a_hook_behind() {
    finds("mode-not-restored", "", "mode 13h ; bug\n ret");
    finds("vector-not-restored", "", "mov ax, 251Ch\n mov dx, hook\n int 21h ; bug\n ret\n hook: iret");

    let sandbox = Sandbox::with_guest("mode 13h\n ret ; exits");
    sandbox.headless("--check test.asm").says(&format!("exits at test.asm:{}", line_number(&sandbox, "exits")));
}

#[test]
fn an_instruction_above_the_chosen_processor() {
    finds("later-instruction", "--cpu 8086", "nop\n push 9090h ; bug\n exit 0");
    finds("later-instruction", "--cpu 286", "nop\n movzx ax, bl ; bug\n exit 0");
}

#[test]
fn correct_idioms_raise_no_alarm() {
    for code in [
        "mode 13h\n next: retrace\n inc bx\n xor di, di\n mov cx, 4000\n mov ax, bx\n rep stosw\n jmp next",
        "mode 13h\n fill 1\n mode 3\n ret",
        "mode 13h\n mov cx, 0FFFFh\n xor di, di\n rep stosb\n mode 3\n ret",
        "mode 13h\n mov word [es:64000], 5\n mov ax, [es:64000]\n mode 3\n ret",
        "push ax\n call callee\n ret\n callee: pop word [back]\n pop ax\n push bx\n push word [back]\n ret 2\n back: dw 0",
        "mov ax, done\n push ax\n nop\n ret\n done: exit 0",
        "call here\n here: pop bx\n ret",
        "push done\n ret\n done: ret",
        "push ax\n call callee\n ret\n callee: ret 2",
        "mov sp, 4000h\n call callee\n exit 0\n callee: ret",
        "mov byte [8000h], 0C3h\n call 8000h\n ret",
        "mov ax, 351Ch\n int 21h\n mov ax, 251Ch\n mov dx, hook\n int 21h\n retrace 5
         push es\n pop ds\n mov dx, bx\n mov ax, 251Ch\n int 21h\n ret\n hook: iret",
        "mov dx, 8000h\n mov byte [8000h], 9\n dos 0Ah\n mov al, [8001h]\n ret",
    ] {
        let outcome = Sandbox::with_guest(code).headless(&format!("{OPTIONS} --keys 1:Enter test.asm"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{code}");
    }
}

#[test]
fn our_own_programs_have_no_findings() {
    for (program, argument) in
        [("dots", "cube.asc"), ("stars", ""), ("balls", "cube.asc"), ("lines", "cube.asc"), ("solid", "cube.asc")]
    {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("--headless --check --keys 20:Esc --report r.json");
        command.arg(repository(&format!("guest/{program}.com"))).args(argument.split_whitespace());
        run(&mut command).has_status(0).says_nothing();
        assert_eq!(sandbox.json("r.json")["stop"], "exit");
    }
}
