//! The cycles of short sequences, each worked out from Intel's tables and the bus.

use vgarun_cpu::Computer::*;
use vgarun_cpu::{Computer, Cpu};

use crate::rig::{Rig, assemble};

fn finished(computer: Computer, source: &str) -> Cpu {
    let mut rig = Rig::around(Cpu::of(computer), &assemble(&format!("{source} | hlt").replace('|', "\n")));
    rig.finish();
    rig.cpu
}

/// The cycles of one more of `lines` in a long row of them, after `setup`, once the code is in any cache.
fn cycles(computer: Computer, setup: &str, lines: &str) -> f64 {
    let time = |copies: u32, rounds: u32| {
        let row = format!("{setup} | %rep {copies} | {lines} | %endrep");
        finished(computer, &format!("mov bp, {rounds} | again: {row} | dec bp | jz done | jmp again | done:")).now()
    };
    let warm = |copies| (time(copies, 3) - time(copies, 2)) as f64;
    (warm(200) - warm(100)) / 100.0
}

#[track_caller]
fn check(cases: &[(Computer, &str, &str, f64)]) {
    for &(computer, setup, lines, expected) in cases {
        let found = cycles(computer, setup, lines);
        assert!(
            (found - expected).abs() < 0.1,
            "`{lines}` after `{setup}` takes the {computer} {found}, not {expected}"
        );
    }
}

/// Transfers, with their share of memory refresh.
const XT_BUS: f64 = 4.32;
const AT_BUS: f64 = 3.18;

#[test]
fn short_instructions_wait_to_be_fetched_unless_a_long_one_has_filled_the_queue() {
    check(&[
        (Xt, "", "shl ax, 1", 2.0 * XT_BUS),
        (Xt, "xor ax, ax", "mul ax | shl ax, 1", 118.0 + 2.0),
        (At, "", "add dx, 100h", 2.0 * AT_BUS),
        (At, "", "mov word [4000h], 1", 4.0 * AT_BUS),
        (I386, "", "add dx, bx", 2.0),
        (I386, "", "add edx, 12345678h", 7.0 / 2.0),
        (I486, "", "add dx, bx", 1.0),
        (I486, "", "add edx, 12345678h", 2.0),
    ]);
}

#[test]
fn operands_decide_the_time_of_multiplying_and_shifting() {
    check(&[
        (Xt, "mov bx, 1 | mov ax, 0FFh", "mul bx", 118.0 + 8.0),
        (At, "mov bx, 320", "mul bx", 21.0),
        (I386, "mov bx, 5", "mul bx", 9.0),
        (I386, "mov bx, 320", "mul bx", 9.0 + 6.0),
        (I486, "", "imul ax, bx, -320", 13.0 + 6.0),
        (I486, "mov word [4000h], 0FFFFh", "mul word [4000h]", 26.0),
        (At, "mov cl, 38", "shl ax, cl", 5.0 + 6.0),
        (I386, "mov cl, 6", "shl ax, cl", 3.0),
    ]);
}

#[test]
fn a_word_at_an_odd_address_takes_two_transfers() {
    check(&[
        (At, "mov di, 4001h", "scasw", 7.0 + (AT_BUS - 2.0) + 3.0),
        (At, "mov di, 4000h", "scasw", 7.0 + (AT_BUS - 2.0)),
        (I486, "", "mov ax, [4001h]", 1.0),
        (I486, "", "mov ax, [4003h]", 1.0 + 3.0),
    ]);
}

#[test]
fn the_486_waits_for_its_writes_only_when_they_come_too_close() {
    check(&[(I486, "", "mov [4000h], ax", 8.0), (I486, "", "mov [4000h], ax | times 9 inc ax", 10.0)]);
}

#[test]
fn ports_and_the_x87_take_their_time() {
    check(&[
        (I386, "mov dx, 41h", "out dx, al", 11.0 + 38.0),
        (I386, "fld1", "fsqrt", 125.0),
        (I486, "fld1", "fdiv st0, st0", 73.0),
    ]);
}

#[test]
fn a_repeat_pays_for_each_round_and_for_video_memory() {
    // What 1,000 more words take, and how much of that is the card's doing.
    for (computer, in_ram, waiting) in [(Xt, 15, 10), (At, 4, 25), (I386, 7, 16), (I486, 8, 8)] {
        let fill = |segment: u16| {
            let run = |words: u16| {
                finished(computer, &format!("mov ax, {segment} | mov es, ax | mov cx, {words} | rep stosw"))
            };
            let (short, long) = (run(1000), run(2000));
            (long.now() - short.now(), long.video_wait() - short.video_wait())
        };
        assert_eq!((fill(0x2000), fill(0xA000)), ((1000 * in_ram, 0), (1000 * (in_ram + waiting), 1000 * waiting)));
    }
}

#[test]
fn a_loop_that_outgrows_the_cache_misses_in_every_line() {
    let round = |bytes: u32| {
        let run = |rounds: u32| finished(I486, &format!("mov bp, {rounds} | a: times {bytes} inc ax | dec bp | jnz a"));
        (run(21).now() - run(20).now()) as f64 / f64::from(bytes)
    };
    assert!((round(4000) - 1.0).abs() < 0.01 && (round(16000) - (1.0 + 18.0 / 16.0)).abs() < 0.01);
}
