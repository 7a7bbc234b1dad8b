//! Instructions that the vectors leave out, and how the processors differ.

use vgarun_cpu::Model::{self, *};
use vgarun_cpu::{Feature, Gpr, Unemulated};

use crate::rig::{Rig, START};

/// Each program leaves a known value in EAX.
const PROGRAMS: &[(&str, Model, u32, &str)] = &[
    ("MOVSW", I8086, 0x1234, "mov word [100h], 1234h | mov si, 100h | mov di, 200h | movsw | mov ax, [di-2]"),
    ("MOVSW backwards", I8086, 0x1FA, "mov si, 100h | mov di, 200h | mov cx, 3 | std | rep movsw | mov ax, di"),
    (
        "REP MOVSB smears",
        I8086,
        0x0707,
        "mov byte [100h], 7 | mov si, 100h | mov di, 101h | mov cx, 99 | rep movsb | mov ax, [150h]",
    ),
    ("POP CS", I8086, 0x1001, "mov ax, 1001h | push ax | db 0Fh | times 16 hlt | mov ax, cs"),
    ("MOV CS", I8086, 0x1001, "mov bx, 1001h | db 8Eh, 0CBh | times 16 hlt | mov ax, cs"),
    ("LOCK and its alias", I8086, 2, "db 0F0h | inc ax | db 0F1h | inc ax"),
    ("a pile of prefixes", I8086, 1, "times 40 db 26h | inc ax"),
    ("WAIT", I8086, 1, "wait | inc ax"),
    ("a word wraps", I8086, 0x12, "mov bx, 2000h | mov ds, bx | mov word [-1], 1234h | mov al, [0]"),
    ("a word wraps", I386, 0x12, "mov bx, 2000h | mov ds, bx | mov word [-1], 1234h | mov al, [0]"),
    ("no limit on wide offsets", I386, 9, "mov ebx, 10000h | mov byte [ebx], 9 | push 2000h | pop ds | mov al, [0]"),
    ("top flags stay set", I8086, 0xF002, "push ax | popf | pushf | pop ax"),
    ("top flags stay clear", I286, 0x0002, "push 0F000h | popf | pushf | pop ax"),
    ("top flags toggle", I386, 0x7002, "push 0F000h | popf | pushf | pop ax"),
    ("AC and ID do not", I386, 0x0002, "push dword 240000h | popfd | pushfd | pop eax"),
    ("no x87", I8086, 0x5A5A, "mov word [100h], 5A5Ah | fninit | fnstsw [100h] | mov ax, [100h]"),
    ("no x87", I286, 0x5A5A, "mov word [100h], 5A5Ah | fninit | fnstsw [100h] | mov ax, [100h]"),
    ("an x87", I386, 0x037F, "fninit | fnstcw [100h] | mov ax, [100h]"),
    ("CPUID: family 4 with an FPU", I386, 0x401, "inc ax | cpuid | and dx, 1 | or ax, dx"),
    ("RDTSC", I386, 3, "nop | nop | nop | rdtsc"),
    ("SMSW", I286, 0xFFF0, "smsw ax"),
    ("BSWAP", I386, 0x7856_3412, "mov eax, 12345678h | bswap eax"),
    ("ENTER", I286, 10, "mov sp, 800h | enter 10, 0 | mov ax, bp | sub ax, sp"),
    (
        "ENTER copies links",
        I286,
        0x77,
        "mov bp, 900h | mov word [bp-2], 77h | mov sp, 800h | enter 4, 2 | mov ax, [bp-2]",
    ),
    ("ENTER adds its own", I286, 0x7FE, "mov sp, 800h | enter 0, 3 | pop ax"),
    ("32-bit ENTER and LEAVE", I386, 0x800, "mov sp, 800h | o32 enter 6, 1 | o32 leave | mov ax, sp"),
    (
        "POPAD skips ESP",
        I386,
        0x1234_5E78,
        "mov eax, 12345678h | mov sp, 800h | pushad | mov [7ECh], ax | cdq | popad | add ax, sp",
    ),
    ("near Jcc", I386, 1, "xor ax, ax | jz near on | hlt | on: inc ax"),
    ("JECXZ", I386, 1, "mov ecx, 10000h | jecxz off | inc ax | off:"),
    ("LOOP on ECX", I386, 0x1_0002, "mov ecx, 10002h | on: inc eax | a32 loop on"),
    (
        "32-bit CALL and RET",
        I386,
        0x7FC + 0x802,
        "mov sp, 800h | call dword on | add ax, sp | hlt | on: mov ax, sp | o32 ret 2",
    ),
    (
        "32-bit far CALL",
        I386,
        0x7F8 + 0x800,
        "mov sp, 800h | call dword 1000h:on | add ax, sp | hlt | on: mov ax, sp | o32 retf",
    ),
    ("32-bit indirect far JMP", I386, 1, "o32 jmp far [target] | target: dd on | dw 1000h | on: inc ax"),
    ("IRETD", I386, 1, "push dword 1 | push dword 1000h | push dword on | iretd | hlt | on: adc ax, 0"),
    ("32-bit PUSH of a segment", I386, 0x1000, "o32 push fs | pop eax"),
    ("XLAT on EBX", I386, 5, "mov ebx, 100h | mov byte [103h], 5 | mov al, 3 | a32 xlatb"),
    ("a store takes effect at once", I8086, 2, "mov byte [on + 1], 2 | on: mov al, 1"),
    (
        "REP outlives its own bytes",
        I8086,
        0x90,
        "mov al, 90h | mov di, on | mov cx, 4 | on: rep stosb | hlt | hlt | add ax, cx",
    ),
];

#[test]
fn programs_compute_their_values() {
    for &(name, model, expected, lines) in PROGRAMS {
        let rig = Rig::finished(model, lines);
        assert_eq!((rig.cpu.registers.get(Gpr::Ax), rig.interrupted()), (expected, None), "{name} on the {model}");
    }
}

#[test]
fn faults_name_their_vector_and_return_address() {
    for (model, lines, expected) in [
        (I8086, "nop | div bl", (0, 3)),
        (I286, "nop | div bl", (0, 1)),
        (I386, "mov edx, 80000000h | dec ebx | idiv ebx", (0, 8)),
        (I286, "nop | inc eax", (6, 1)),
        (I286, "nop | mov ax, [-1]", (13, 1)),
        (I386, "nop | ud2", (6, 1)),
        (I386, "nop | sldt ax", (6, 1)),
    ] {
        assert_eq!(Rig::finished(model, lines).interrupted(), Some(expected), "{lines} on the {model}");
    }
}

#[test]
fn the_286_misses_some_overflows_of_idiv() {
    let lines = "mov ax, 8C60h | mov dh, 67h | idiv dh";
    assert_eq!(Rig::finished(I286, lines).cpu.registers.ax(), 0xE080);
    assert_eq!(Rig::finished(I386, lines).interrupted(), Some((0, 5)));
}

#[test]
fn later_instructions_name_the_processor_that_they_need() {
    for (model, line, needs) in [
        (I8086, "shl ax, 4", I286),
        (I8086, "pusha", I286),
        (I8086, "inc eax", I386),
        (I8086, "jz near $", I386),
        (I8086, "fld1", I386),
        (I286, "movzx ax, bl", I386),
        (I286, "mov ax, fs", I386),
    ] {
        let lacked = Rig::new(model, &format!("nop | {line}")).run(100);
        assert_eq!(
            lacked,
            Some(Unemulated::LaterInstruction { at: START.advanced(1), needs }),
            "{line} on the {model}"
        );
    }
}

#[test]
fn what_is_not_emulated_pauses_before_it_runs() {
    for (line, feature) in [
        ("mov cr0, eax", Feature::ProtectedMode),
        ("lmsw ax", Feature::ProtectedMode),
        ("paddb mm0, mm1", Feature::Mmx),
        ("emms", Feature::Mmx),
        ("addps xmm0, xmm1", Feature::Sse),
    ] {
        let mut rig = Rig::new(I386, &format!("inc ax | {line}"));
        assert_eq!(rig.run(100), Some(Unemulated::Feature { at: START.advanced(1), feature }), "{line}");
        assert_eq!(rig.cpu.registers.ip(), 1);
    }
}

#[test]
fn disassembly_shows_what_the_processor_will_do() {
    for (model, line, text) in [
        (I8086, "mov [es:di+2], al", "mov [es:di+2], al"),
        (I8086, "db 0Fh", "pop cs"),
        (I8086, "db 60h, 10h", "jo 0x0012"),
        (I286, "db 60h", "pusha"),
        (I386, "fld dword [bx]", "fld dword [bx]"),
    ] {
        assert_eq!(Rig::new(model, line).first_instruction(), text);
    }
}
