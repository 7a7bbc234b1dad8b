//! Hardware interrupts, HLT, the trap flag, and the clock.

use vgarun_cpu::FarAddress;
use vgarun_cpu::Model::*;

use crate::devices::DEVICE_VECTOR;
use crate::rig::{Rig, START};

const SET_TRAP_FLAG: &str = "mov ax, 100h | push ax | popf";

#[test]
fn a_waiting_interrupt_is_taken_at_the_first_chance() {
    for (lines, return_offset) in [
        ("nop | nop", None),
        ("sti | nop | nop", Some(2)),
        ("sti | cli | nop", None),
        ("sti | mov ss, [cs:100h] | nop | nop", Some(7)),
        ("push ss | sti | pop ss | nop | nop", Some(4)),
        ("mov ax, 200h | push ax | popf | nop", Some(5)),
    ] {
        let mut rig = Rig::new(I8086, lines);
        rig.memory.load(START.advanced(0x100).linear(), &START.segment.to_le_bytes());
        rig.devices.interrupt = true;
        rig.finish();
        assert_eq!(rig.interrupted(), return_offset.map(|offset| (DEVICE_VECTOR, offset)), "{lines}");
    }
}

#[test]
fn hlt_passes_time_without_instructions_until_an_interrupt() {
    let mut rig = Rig::finished(I8086, "sti");
    rig.run(1000);
    assert_eq!((rig.cpu.now(), rig.cpu.instructions()), (1000, 2));
    rig.devices.interrupt = true;
    rig.run(2000);
    rig.finish();
    assert_eq!(rig.interrupted(), Some((DEVICE_VECTOR, 2)));
}

#[test]
fn rep_takes_a_tick_per_iteration_and_can_be_interrupted() {
    let mut rig = Rig::new(I8086, "sti | mov cx, 500 | mov di, 100h | rep stosb");
    rig.run(103);
    assert_eq!(rig.cpu.registers.cx(), 400);
    rig.devices.interrupt = true;
    rig.finish();
    assert_eq!(rig.interrupted(), Some((DEVICE_VECTOR, 7)));
}

#[test]
fn the_trap_flag_interrupts_after_the_next_instruction() {
    for (model, lines, expected) in [
        (I8086, "nop | nop", (1, 6)),
        (I386, "mov ss, [cs:100h] | nop | nop", (1, 11)),
        (I386, "rep lodsb", (1, 5)),
        (I8086, "int 21h", (1, 0x21)),
        (I386, "int 21h", (0x21, 7)),
    ] {
        let mut rig = Rig::new(model, &format!("{SET_TRAP_FLAG} | {lines}"));
        rig.memory.load(START.advanced(0x100).linear(), &START.segment.to_le_bytes());
        rig.cpu.registers.set_cx(9);
        rig.finish();
        assert_eq!(rig.interrupted(), Some(expected), "{lines} on the {model}");
    }
}

#[test]
fn recent_instructions_follow_the_way_that_was_taken() {
    let rig = Rig::finished(I8086, "mov cx, 1000 | on: call inner | loop on | hlt | inner: ret");
    let offsets: Vec<u16> = rig.history().iter().map(|at| at.offset).collect();
    assert!(offsets.ends_with(&[3, 9, 6, 3, 9, 6, 8]), "{offsets:?}");
}

#[test]
fn recent_instructions_follow_ints_far_calls_and_branches_that_go_the_unlikely_way() {
    let mut fast =
        Rig::new(I8086, "on: inc ax | test al, 7 | jnz over | call 1000h:away | over: int 60h | jmp on | away: retf");
    fast.memory.write(0x2_0000, 0xCF);
    fast.set_vector(0x60, FarAddress::new(0x2000, 0));
    let mut slow = fast.clone();
    for deadline in (0..20_000).step_by(211) {
        fast.run(deadline);
        while slow.cpu.now() < deadline {
            slow.run(slow.cpu.now() + 1);
        }
        assert_eq!(fast.history(), slow.history());
    }
}

#[test]
fn a_run_pauses_each_time_that_it_comes_to_a_breakpoint() {
    let mut rig = Rig::new(I386, "again: inc ax | inc bx | jmp again");
    rig.memory.add_breakpoint(START.advanced(1).linear());
    for round in 1..100 {
        rig.run(1000);
        assert_eq!((rig.cpu.registers.ip(), rig.cpu.registers.ax(), rig.cpu.registers.bx()), (1, round, round - 1));
    }
}
