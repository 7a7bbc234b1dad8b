//! Skipping a loop that only polls must not show, and a loop that does more must not be skipped.

use vgarun_machine::Stop;

use crate::harness::{Run, guest};

const TICKS: u64 = 400_000;

/// Loops that count their exits in BP, and whether most of their time can be skipped.
const LOOPS: &[(&str, bool)] = &[
    ("a: mov dx, 3DAh | in al, dx | test al, 8 | jz a | b: in al, dx | and al, 8 | jnz b | inc bp | jmp a", true),
    ("mov dx, 3DAh | a: in al, dx | shr al, 1 | jc a | b: in al, dx | shr al, 1 | jnc b | inc bp | jmp a", true),
    ("a: mov ah, 1 | int 16h | jz a | mov ah, 0 | int 16h | inc bp | jmp a", true),
    ("a: mov ah, 0Bh | int 21h | or al, al | jz a | mov ah, 8 | int 21h | inc bp | jmp a", true),
    ("a: mov ah, 6 | mov dl, 0FFh | int 21h | jz a | inc bp | jmp a", true),
    ("a: in al, 60h | cmp al, bl | je a | mov bl, al | inc bp | jmp a", true),
    ("a: mov ah, 0 | int 1Ah | cmp dx, bx | je a | mov bx, dx | inc bp | jmp a", true),
    ("a: mov ax, 3 | int 33h | or bx, bx | jz a | inc bp | jmp a", true),
    ("jmp $", true),
    ("mov dx, 3DAh | a: in al, dx | test al, 8 | inc bp | jmp a", false),
    ("a: inc word [200h] | xor ax, ax | jmp a", false),
    ("a: rdtsc | cmp eax, 99999 | mov eax, 0 | jb a | b: inc bp | jmp b", false),
    ("a: mov al, 0 | out 43h, al | in al, 40h | in al, 40h | jmp a", false),
];

fn start(source: &str) -> Run {
    guest(source).speed(6_000_000).keys("1:a,2:b,3:Up").stdin("xxx").start()
}

/// Steps to `TICKS`, and returns how many of them were skipped.
fn step_through(run: &mut Run, may_skip: bool) -> u64 {
    let mut skipped = 0;
    while run.machine.step(&mut run.outside, TICKS, &mut Vec::new()) != Some(Stop::Deadline) {
        if may_skip && let Some(skip) = run.machine.skip_polling(TICKS) {
            skipped += skip.rounds * skip.round_length;
        }
    }
    skipped
}

#[test]
fn polling_is_skipped_without_a_trace() {
    for &(source, is_idle) in LOOPS {
        let mut stepped = start(source);
        let (mut skipping, mut running) = (stepped.clone(), stepped.clone());
        step_through(&mut stepped, false);
        let skipped = step_through(&mut skipping, true);
        while running.machine.run(&mut running.outside, TICKS) != Stop::Deadline {}
        assert!(skipping == stepped && running == stepped, "{source}");
        assert!(if is_idle { skipped > TICKS / 2 } else { skipped == 0 }, "{skipped} ticks skipped in {source}");
    }
}

#[test]
fn a_run_that_ends_at_any_tick_of_a_wait_is_exact() {
    let fresh = start("mov dx, 3DAh | a: in al, dx | test al, 8 | jz a | b: in al, dx | test al, 8 | jnz b | jmp a");
    let mut stepped = fresh.clone();
    for deadline in (20_000..21_000).step_by(7) {
        let mut running = fresh.clone();
        while running.machine.run(&mut running.outside, deadline) != Stop::Deadline {}
        while stepped.machine.step(&mut stepped.outside, deadline, &mut Vec::new()) != Some(Stop::Deadline) {}
        assert_eq!(running.machine.cpu(), stepped.machine.cpu());
    }
}
