//! The machine, tested from inside by the NASM programs in `programs/`. Each also runs a second time in steps and
//! must reach an equal machine.

mod drive;
mod harness;
mod loading;
mod observing;
mod polling;
mod random;

use harness::{Guest, assemble, guest};
use vgarun_machine::Model::*;
use vgarun_machine::{Program, Stop};

macro_rules! programs {
    ($($name:ident: $check:expr;)*) => {
        $(#[test] fn $name() { $check; })*
    };
}

// These come after the macro, which they use.
mod dos;
mod joystick;
mod memory;
mod serial;
mod sound;
mod timing;
mod vesa;
mod video;

fn disk(source: &str) -> Guest {
    Guest::new(Program::disk(&assemble(source)))
}

programs! {
    com_start: guest("com_start.asm").arguments("one.txt c:*.c").passes();
    com_start_on_the_8086: guest("com_start.asm").arguments("one.txt c:*.c").on(I8086).passes();
    exe_start: guest("exe_start.asm").passes();
    large_exe: guest("exe_large.asm").passes();
    runtime_start_up: guest("runtime.asm").speed(20_000_000).passes();
    memory_map: guest("memory_map.asm").passes();
    address_line_20: guest("a20.asm").passes();
    absent_hardware: guest("absent.asm").passes();
    boot_sector: disk("boot.asm").passes();

    timer_ticks: guest("ticks.asm").on(I8086).clock("1999-12-31T23:59:59").passes();
    timer_counters: guest("pit.asm").passes();
    interrupt_controller: guest("pic.asm").passes();
    cmos_clock: guest("cmos.asm").passes();
    bios_waits: guest("waits.asm").on(I8086).passes();

    bios_keys: guest("bios_keys.asm").on(I8086).keys(include_str!("programs/bios_keys.keys")).passes();
    hooked_keyboard: guest("keyboard_hook.asm").keys("2:Left,10:+A,56:-A,60:Esc").passes();
    polled_keyboard: guest("keyboard_poll.asm").keys("20:+A,20:-A,20:+Up,20:-Up").passes();
    hook_that_rereads_is_no_poller: guest("keyboard_reread.asm").keys("2:+A,2:-A,2:+Esc").passes();
    keyboard_commands: guest("keyboard_commands.asm").passes();
    mouse: guest("mouse.asm").keys("5:move(100,50),10:click(20,30),20:move(319,199),30:MouseRight").passes();
    mouse_state: guest("mouse_state.asm").passes();
    mouse_cursor: guest("mouse_cursor.asm").passes();

    console_keys: guest("console.asm").keys("5:'ab',20:F1,30:'xy',40:'z',50:Ctrl+C,60:'q'").prints("hi\tx!a^C\r\n");
    console_screen: guest("ansi.asm").passes();
    line_input: guest("line.asm").keys(r"1:'no\eabx\bcdef\n',40:'hi\n'").passes();
    piped_keys: guest("piped_keys.asm").stdin("aé\r\n\nline\n").prints("line\r");
    piped_text_ends: guest("cat.asm").stdin("one\ntwo\r\n\u{3}three").prints("one\r\ntwo\r\n\u{3}three");
    long_piped_line: guest("cat.asm").stdin(&"x".repeat(999)).prints(&"x".repeat(999));
    typed_text_ends: guest("cat.asm").keys(r"1:'a\n',9:Ctrl+Z,10:Enter,99:A").prints("a\r\na\r\n^Z\r\n");
    files: assert_eq!(guest("files.asm").file("in.txt", "0123456789").passes().outside.drive.contents("out.txt"), b"abX!");
    folders: guest("folders.asm").file("b.txt", "12").file("a.txt", "1").file("long name.txt", "").passes();
    memory_blocks: guest("blocks.asm").passes();
    date_and_time: guest("date.asm").passes();
    child_program: guest("parent.asm").file("child.com", assemble("child.asm")).prints(" hello");

    exit_status: guest("dos 4C2Ah").stops(Stop::Exit(42));
    exit_by_ret: guest("ret").passes();
    exit_by_function_0: guest("dos 0005h").passes();
    exit_resident: guest("dos 3103h").stops(Stop::Exit(3));
    exit_by_int_27h: guest("int 27h").passes();
    exit_by_ctrl_c: guest("dos 0100h | fail").keys("1:Ctrl+C").prints("^C\r\n");
    bios_wait_for_no_key: guest("int 16h").stops(Stop::KeyWait { hopeless: true });
    dos_wait_for_no_key: guest("dos 0800h").stops(Stop::KeyWait { hopeless: true });
    wait_with_shift_held: guest("int 16h").keys("1:+Shift").stops(Stop::KeyWait { hopeless: true });
    halt_with_interrupts_off: guest("cli | hlt").stops(Stop::Halted);

    divide_error: guest("mov ax, 1234h | div bl").crashes(&["0192:0103: divide error", "AX=1234", "SP=FFFE", "B83412"]);
    divide_error_on_the_8086: guest("nop | div bl").on(I8086).crashes(&["0192:0101: divide error", "div bl"]);
    chained_divide_error: guest("hook 0, mine | div cx | mine: push ax | chain").crashes(&["divide error", "div cx"]);
    hooked_divide_error: guest("hook 0, mine | xor bl, bl | div bl | mine: pass").passes();
    invalid_opcode: guest("nop | ud2").crashes(&["0192:0101: invalid opcode"]);
    bound_error: guest("mov ax, 1 | bound ax, [200h]").crashes(&["0192:0103", "BOUND"]);
    word_at_ffff_on_the_286: guest("mov [0FFFFh], ax").on(I286).crashes(&["general protection"]);
    word_at_ffff_on_the_386: guest("mov [0FFFFh], ax | pass").passes();
    salc_on_every_processor: for model in [I8086, I286, I386] {
        guest("stc | salc | expect al, 0FFh | pass").on(model).passes();
    };
    scratch_at_segment_1000h: guest("set_segment es, 1000h | xor di, di | mov ch, 8 | rep stosw | pass").passes();
    crash_in_video_memory: guest("jmp 0A000h:0").crashes(&["A000:0000  FF             db 0xFF  ; in video memory"]);
    crash_after_running_in_video_memory:
        guest("set_segment es, 0B800h | mov dword [es:0], 0B0F9043h | jmp 0B800h:0")
            .crashes(&["B800:0000  43             inc bx  ; in video memory\n  B800:0001  90 ", "0F0B           ud2"]);
    crash_after_a_jump_was_patched:
        guest("mov cx, 200 | a: jmp short b | ud2 | b: loop a | mov byte [a+1], 0 | jmp a")
            .crashes(&["0103  EB02           jmp 0x0107\n  0192:0107  E2FA ", "0103  EB00           jmp 0x0105\n  0192:0105  0F0B"]);
    crash_after_a_constant_was_patched:
        guest("mov cl, 100 | a: mov bl, 100 | dec byte [a+1] | div bl | xor ax, ax | jmp a")
            .crashes(&["B301           mov bl, 1\n", "B300           mov bl, 0\n"]);
    protected_mode: guest("mov al, 1 | lmsw ax").crashes(&["0192:0102: protected mode is not emulated"]);
}

#[test]
fn each_missing_thing_is_named_once() {
    guest("missing.asm").on(I8086).passes_with_notices(&[
        "at 0192:0106: port 3F8h is not emulated",
        "at 0192:0107: port E0h is not emulated",
        "at 0192:0109: INT 60h has no handler",
        "at 0192:010E: INT 21h function 53h is not emulated",
        "at 0192:0113: video mode 2Eh is not emulated",
        "at 0192:0115: this instruction needs a 286",
    ]);
}

#[test]
fn notices_are_bounded() {
    let notices = guest("mov ch, 10h | again: in al, dx | inc dx | loop again | pass").run().outside.notices;
    assert_eq!(notices.len(), 16);
    assert!(notices[15].ends_with("(no more of this kind will be named)"));
}

#[test]
fn a_restart_ends_the_run() {
    let run = guest("jmp 0FFFFh:0").stops(Stop::Exit(0));
    assert!(run.outside.notices[0].contains("restarted the PC"));
}

#[test]
#[should_panic = "a check failed"]
fn a_failed_check_fails_its_test() {
    guest("expect ax, 1 | pass").passes();
}
