//! No shortcut of the speed layer may show: random loops, which patch themselves and are interrupted at random, must end
//! exactly as they do when stepped.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use vgarun_cpu::{Computer, Cpu, FarAddress, Gpr, Model, Seg, disassemble};

use crate::devices::DEVICE_VECTOR;
use crate::rig::{Rig, START, assemble, seeded};

/// One line each, to be strung together at random. Offsets below 40h lie in the loop itself, so stores there patch it.
const PIECES: &str = "add ax, bx | adc cl, dh | sub si, 1234h | sbb bl, 7 | cmp ax, dx | and dx, bp | xor ah, al
    or bh, 40h | test cl, 1 | inc bx | dec dl | neg bp | not ax | shl ax, 1 | shr bx, cl | sar dx, 3 | rol al, 1
    ror bp, cl | rcl dx, 1 | rcr bl, 9 | shld ax, bx, 5 | shrd edx, eax, cl | add eax, 12345678h | imul bx | mul cl
    imul dx, si, -3 | div bh | idiv cx | movzx bp, al | movsx edx, byte [si] | bt dx, 4 | bts [200h], ax | setc dl
    cmovg ax, bx | daa | aas | aam | salc | lahf | sahf | cmc | std | cld | cbw | cwd | xchg ax, dx | xlatb | rdtsc
    lea di, [bx+si+3] | mov ax, [bx+12h] | mov [di], dl | add [si+300h], ax | cmp byte [bx], 9 | mov dx, [-1]
    mov al, [eax*2+400h] | inc byte [3] | inc byte [6] | mov [0Bh], al | xor byte [11h], 1 | add word [16h], 101h
    mov [1Dh], bl | not byte [24h] | mov [2Ah], ax | lodsb | stosw | movsb | cmpsb | scasw | mov cx, 37 | mov di, 20h
    rep stosb | rep movsw | repe cmpsb | repne scasb | rep outsb | push ax | pop bx | pushf | pusha | popa | sti | cli
    in al, 40h | out 41h, al | int 21h | into | jz $+3 | jc $+4 | jl $+5 | jpe $+3 | ja $-4 | jns $-7 | loop $-3
    xchg al, ah | xchg dh, bl | xchg bh, ch | xchg [si], dh | xchg [di], bp
    mov al, [es:di] | add [es:bx], dl | mov bx, [es:si] | mov [es:di], eax | es lodsb | add al, [es:ebx] | push es | pop es
    call 1010h:3 | call 1000h:104h | call far [114h] | int 22h | int 23h | int 23h | mov [fs:88h], bl | mov es, dx | mov bx, es | push 7 | mul bp
    or dx, dx | or al, bl | nop | jcxz $+3 | jmp $+2 | call $+3 | call 100h | mov es, [110h] | mov es, [112h] | fld1 | fadd st0, st0 | fistp word [8]
    fldpi | fild qword [8] | fmul st0, st1 | fsin | fsqrt | fidiv word [si] | fsub st0, st1 | fisttp dword [8] | fstp tword [16]";

/// So few that the pairs which a block merges, and their near misses, often meet.
const MERGING_PIECES: &str = "shl ax, 1 | shl bx, 1 | shr ax, 1 | sar bx, 1 | shl word [si], 1 | xor ah, ah | sub bh, bh
    mov ah, 0 | xor ah, bh | mov al, [si] | mov bl, [di] | mov bl, [bx] | mov al, [3] | add ax, bx | dec bx | inc byte [3]
    adc dx, ax | lahf | jz $+4 | mov bh, 0 | mov bx, 4002h | times 7 shl ax, 1";

/// Those that share a handler in pairs, and their near misses.
const PAIRING_PIECES: &str = "mov ax, bx | mov edx, eax | mov si, 1234h | mov al, [si] | mov dx, [bx+2] | mov [di], dl
    mov [es:di], al | mov al, [es:bx] | mov [bx+si], cl | stosb | push dx | push sp | add bx, dx | add di, 321 | inc si
    xor dx, ax | shl bx, 3 | shl ax, 1 | sar edx, 16 | shr eax, 16 | rol ebx, 16 | shld eax, ebx, 16 | shrd edx, eax, 16
    cmp si, 8000h | jb $+3 | jne $+3 | jl $+3 | loop $-1 | adc al, 0 | inc byte [4] | mov di, 5";

/// A near routine at 100h and far ones after it, two segment values and a far pointer at 110h, and at 120h a handler
/// that skips a byte so that faults make progress. Last comes a stub like a ROM's.
const SUPPORT: &str = "cmp ax, bx | ret | inc dx | retf | align 16 | dw 0A000h, 2000h, 4, 1010h | align 16
    push bp | mov bp, sp | inc word [bp+2] | pop bp | iret | out 0E0h, al | iret";
const CALL: u8 = 0xE8;
const HANDLER: FarAddress = START.advanced(0x120);
const IRET: FarAddress = START.advanced(0x127);
const STUB: FarAddress = FarAddress::new(0x1012, 8);

fn pieces(lines: &str) -> Vec<Vec<u8>> {
    const SLOT: usize = 16;
    let slot = |line: &str| format!("db %$e-%$s\n%$s: {line}\n%$e: align {SLOT}\n");
    let source: String = lines.split(['|', '\n']).map(|line| format!("%push\n{}%pop\n", slot(line))).collect();
    assemble(&source).chunks(SLOT).map(|slot| slot[1..][..slot[0].into()].to_vec()).collect()
}

fn looping(cpu: Cpu, body: Vec<Vec<u8>>, registers: [u32; 8], support: &[u8]) -> Rig {
    const JMP: u8 = 0xE9;
    let mut code = Vec::new();
    for piece in body {
        code.extend(&piece);
        // A call that was assembled to lead elsewhere than the next instruction is meant for the routine.
        if piece[0] == CALL && piece[1..] != [0, 0] {
            let end = code.len();
            code[end - 2..].copy_from_slice(&(0x100 - end as u16).to_le_bytes());
        }
    }
    // Padding lets a stray jump or a patched length find the way back.
    code.extend([0x90; 6]);
    code.push(JMP);
    code.extend((code.len() as u16 + 2).wrapping_neg().to_le_bytes());

    let mut rig = Rig::around(cpu, &code);
    rig.memory.load(START.advanced(0x100).linear(), support);
    (0..=255).for_each(|vector| rig.set_vector(vector, if matches!(vector, 0 | 6 | 13) { HANDLER } else { IRET }));
    rig.set_vector(0x23, STUB);
    Gpr::ALL.into_iter().zip(registers).for_each(|(register, value)| rig.cpu.registers.set(register, value));
    rig.cpu.registers.set_ss(0x3000);
    rig.cpu.registers.set_segment(Seg::Fs, 0);
    rig.cpu.registers.set_es(if registers[0].is_multiple_of(2) { 0xA000 } else { START.segment });
    rig
}

fn assert_fast_path_matches_stepping(mut fast: Rig, slices: Vec<(u64, bool)>) -> Result<(), TestCaseError> {
    let mut slow = fast.clone();
    for (ticks, interrupt) in slices {
        // A block with timing keeps well clear of a deadline, and an instruction takes many ticks.
        let deadline = fast.cpu.now() + ticks * if fast.cpu.computer().is_some() { 20 } else { 1 };
        fast.devices.interrupt |= interrupt;
        slow.devices.interrupt |= interrupt;
        while fast.cpu.now() < deadline {
            fast.run(deadline);
        }
        while slow.cpu.now() < deadline {
            slow.cpu.step(&mut slow.memory, &mut slow.devices, slow.cpu.now() + 1, &mut Vec::new());
        }
        prop_assert_eq!(&fast.cpu, &slow.cpu);
        for (ran, stepped) in fast.memory.history().zip(slow.memory.history()) {
            let code = |bytes| disassemble(fast.cpu.model(), ran.at, &bytes).bytes;
            prop_assert_eq!(ran.at, stepped.at);
            prop_assert!(ran.bytes.is_none() || ran.bytes.map(code) == stepped.bytes.map(code), "at {}", ran.at);
        }
        fast.devices.scan(fast.cpu.now());
        slow.devices.scan(slow.cpu.now());
    }
    prop_assert!(fast == slow, "memory or the devices differ");
    Ok(())
}

/// A third of them have the timing of a real PC.
fn processors() -> impl Strategy<Value = Cpu> {
    let untimed = select(vec![Model::I8086, Model::I286, Model::I386, Model::I386, Model::I386]).prop_map(Cpu::new);
    prop_oneof![2 => untimed, 1 => select(Computer::ALL).prop_map(Cpu::of)]
}

fn slices() -> impl Strategy<Value = Vec<(u64, bool)>> {
    vec((1..900u64, any::<bool>()), 12)
}

fn assert_loops_run_as_they_step(count: u32, bodies: impl Strategy<Value = Vec<Vec<u8>>>) {
    let support = assemble(&SUPPORT.replace('|', "\n"));
    let check = |(cpu, body, registers, slices)| {
        assert_fast_path_matches_stepping(looping(cpu, body, registers, &support), slices)
    };
    seeded(count).run(&(processors(), bodies, any::<[u32; 8]>(), slices()), check).unwrap();
}

#[test]
fn loops_of_random_instructions_run_as_they_step() {
    assert_loops_run_as_they_step(2250, vec(select(pieces(PIECES)), 1..16));
}

#[test]
fn loops_of_instructions_that_merge_run_as_they_step() {
    assert_loops_run_as_they_step(750, vec(select(pieces(MERGING_PIECES)), 2..16));
}

#[test]
fn loops_of_instructions_that_pair_run_as_they_step() {
    assert_loops_run_as_they_step(600, vec(select(pieces(PAIRING_PIECES)), 2..16));
}

#[test]
fn loops_of_random_bytes_run_as_they_step() {
    let byte = any::<u8>().prop_filter("a call is given a target", |&byte| byte != CALL);
    assert_loops_run_as_they_step(1500, vec(byte.prop_map(|byte| vec![byte]), 1..24));
}

#[test]
fn a_waiting_interrupt_breaks_into_a_repeat_that_follows_sti() {
    let mut rig = Rig::new(Model::I386, "mov di, 200h | mov cx, 50 | sti | rep stosb");
    rig.devices.interrupt = true;
    while !rig.cpu.is_halted() {
        rig.run(1000);
    }
    assert_eq!((rig.interrupted(), rig.cpu.registers.cx()), (Some((DEVICE_VECTOR, 7)), 49));
}
