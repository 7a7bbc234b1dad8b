//! What a machine shows to the code that runs it.

use vgarun_machine::tools::Access;
use vgarun_machine::{FarAddress, Signal, Stop};

use crate::harness::{Run, guest};

const DRAW: &str = "mov ax, 13h | int 10h | push 0A000h | pop es | mov byte [es:0], 15";
const TEXT_MODE: &str = "mov ax, 3 | int 10h";

#[test]
fn the_final_picture_is_graphics_that_were_left_just_to_exit() {
    let picture = |ending: &str| guest(&format!("{DRAW} | {ending}")).keys("9:A").run().machine.final_picture();
    for ending in ["pass", &format!("{TEXT_MODE} | {TEXT_MODE} | pass"), &format!("dos 0800h | {TEXT_MODE} | pass")] {
        assert_eq!(picture(ending).pixel(0, 0), [255; 3], "{ending}");
    }
    for ending in ["dos 0800h | pass", "sleep 1500000 | pass", "cli | hlt"] {
        assert!(picture(&format!("{TEXT_MODE} | {ending}")).is_text(), "{ending}");
    }
}

#[test]
fn dos_prints_on_the_screen() {
    let run = guest("mov dx, text | dos 0900h | pass | text: db 'a', 9, 82h, 13, 10, 10, 1, '$'").passes();
    assert_eq!(run.machine.screen_text(), "a       é\n\n☺\n");
}

#[test]
fn the_caller_of_a_wait_is_the_program() {
    for (source, offset) in [("nop | int 16h", 0x101), ("dos 0700h", 0x103), ("nop | nop | cli | hlt", 0x104)] {
        assert_eq!(guest(source).run().machine.caller(), FarAddress::new(0x0192, offset), "{source}");
    }
}

#[test]
fn a_step_reports_what_a_service_writes() {
    let Run { mut machine, mut outside, .. } = guest("mov dx, 1234h | dos 2560h | pass").start();
    let mut accesses = Vec::new();
    while machine.step(&mut outside, u64::MAX, &mut accesses).is_none() {}
    assert!(accesses.iter().any(|access| matches!(access, Access::Write { address: 0x180, value: 0x0192_1234, .. })));
}

#[test]
fn a_stalled_machine_still_makes_frames() {
    for source in ["cli | hlt", "int 16h"] {
        let machine = guest(source).start().run_to_frame(70).machine;
        assert!(machine.instructions() < 2_000, "{source} ran {} instructions", machine.instructions());
        assert!((990_000..1_000_000).contains(&machine.now()), "70 frames took {} ticks", machine.now());
    }
}

#[test]
fn polling_asks_an_idle_pipe_once_a_frame() {
    let run = guest("again: dos 0B00h | mov ah, 1 | int 16h | jmp again").start().run_to_frame(5);
    assert_eq!(run.outside.stdin_reads, 5);
}

#[test]
fn a_line_that_never_ends_does_not_stop_the_frames() {
    // With an odd tail, the key buffer never runs empty.
    let source = "set_segment es, 40h | inc byte [es:1Ch] | mov dx, 0 | dos 0A00h";
    assert_eq!(guest(source).start().run_to_frame(20).stop, Stop::Frame);
}

/// The rising edges in a second of sound.
fn pitch(source: &str) -> usize {
    const SECOND: u64 = 1_000_000_000;
    let (mut run, mut levels) = (guest(source).start().run_to_frame(5), Vec::new());
    let end = run.machine.soundtrack().end + SECOND;
    while run.machine.soundtrack().end < end {
        assert_eq!(run.machine.run(&mut run.outside, u64::MAX), Stop::Frame);
        levels.extend(run.machine.soundtrack().signals.into_iter().filter_map(|signal| match signal {
            (time, Signal::Speaker(level)) if time < end => Some(level),
            _ => None,
        }));
    }
    levels.windows(2).filter(|pair| pair[0] <= 0 && pair[1] > 0).count()
}

#[test]
fn the_speaker_plays_tones_and_toggling() {
    let tone = "outb 43h, 0B6h | outw 42h, 2712";
    assert!(pitch(&format!("{tone} | outb 61h, 3 | jmp $")).abs_diff(440) <= 1);
    assert_eq!(pitch(&format!("{tone} | outb 61h, 1 | jmp $")), 0);
    // Each half of the wave takes 1,000 instructions.
    assert!(pitch("cli | again: xor al, 2 | out 61h, al | mov cx, 996 | loop $ | jmp again").abs_diff(500) <= 1);
}

#[test]
fn the_bell_rings_for_a_quarter_of_a_second() {
    for bell in ["bios 10h, 0E07h", "mov dl, 7 | dos 0200h"] {
        assert!(pitch(&format!("sleep 200000 | {bell} | jmp $")).abs_diff(896 / 4) <= 2, "{bell}");
    }
}
