//! The VGA and its BIOS. Programs in `programs/video/` check themselves, or leave a picture that is checked here.

use vgarun_machine::{Picture, Stop};

use crate::harness::{Guest, Run, guest};

type Colour = [u8; 3];

const BLACK: Colour = [0, 0, 0];
const BLUE: Colour = [0, 0, 170];
const GREEN: Colour = [0, 170, 0];
const CYAN: Colour = [0, 170, 170];
const RED: Colour = [170, 0, 0];
const GREY: Colour = [170, 170, 170];
const LIGHT_RED: Colour = [255, 85, 85];
const LIGHT_CYAN: Colour = [85, 255, 255];
const LIGHT_MAGENTA: Colour = [255, 85, 255];
const YELLOW: Colour = [255, 255, 85];
const WHITE: Colour = [255, 255, 255];
const PURE_RED: Colour = [255, 0, 0];

/// By this frame every program has drawn its picture. The cursor and blinking text are both showing in it.
const SETTLED: u64 = 8;

fn program(name: &str) -> Guest {
    guest(&format!("video/{name}.asm")).speed(4_000_000)
}

fn in_mode(name: &str, mode: u8) -> Run {
    guest(&format!("%define MODE {mode} | %include 'video/{name}.asm'")).speed(4_000_000).start()
}

fn settle(run: Run) -> Picture {
    run.run_to_frame(SETTLED).machine.picture().clone()
}

fn size(picture: &Picture) -> (u32, u32) {
    (picture.width(), picture.height())
}

fn pixels<const COUNT: usize>(picture: &Picture, x: u32, y: u32) -> [Colour; COUNT] {
    std::array::from_fn(|step| picture.pixel(x + step as u32, y))
}

/// A line of a nine-dot text cell in the top row, with `#` for each dot that is not black.
fn dots(picture: &Picture, column: u32, line: u32) -> String {
    pixels::<9>(picture, column * 9, line).iter().map(|&colour| if colour == BLACK { '.' } else { '#' }).collect()
}

programs! {
    dac_ports: program("dac").passes();
    default_palettes: program("default_palettes").passes();
    a_status_pulse_for_each_line: program("scanlines").passes();
    write_and_read_modes: program("planes").passes();
    chain_4_layout: program("chain_4").passes();

    mode_set: program("mode_set").passes();
    cursor_and_pages: program("cursor").passes();
    cursor_far_off_the_screen: program("far_cursor").passes();
    characters: program("characters").passes();
    scrolling: program("scrolling").passes();
    pixel_services: program("pixels").passes();
    palette_services: program("palette_services").passes();
    fonts: program("fonts").passes();
    adapter_services: program("adapter").passes();
    absent_modes: program("absent").passes_with_notices(&[
        "at 0192:010C: VESA (INT 10h function 4Fh) is not emulated",
        "at 0192:0136: video mode 6Ah is not emulated",
    ]);
}

#[test]
fn every_mode_has_its_size_its_refresh_rate_and_readable_text() {
    for mode in (0..=7).chain(0x0D..=0x13) {
        let (width, height, millihertz) = match mode {
            0 | 1 => (360, 400, 70_086),
            2 | 3 | 7 => (720, 400, 70_086),
            4 | 5 | 0x0D | 0x13 => (320, 200, 70_086),
            6 | 0x0E => (640, 200, 70_086),
            0x0F | 0x10 => (640, 350, 70_086),
            _ => (640, 480, 59_940),
        };
        let run = in_mode("every_mode", mode).run_to_frame(SETTLED);
        let picture = run.machine.picture();
        assert_eq!(size(picture), (width, height), "mode {mode:X}h");
        assert_eq!(picture.is_text(), matches!(mode, 0..=3 | 7));
        assert_eq!(picture.pixel(width - 1, height - 1), WHITE, "mode {mode:X}h");
        assert!(run.machine.screen_text().starts_with("Hello,\n ╔═ world\n"), "mode {mode:X}h");

        let start = run.machine.now();
        let later = run.run_to_frame(SETTLED + 10).machine;
        assert_eq!(10_000 * later.ticks_per_second() / (later.now() - start), millihertz, "mode {mode:X}h");
    }
}

#[test]
fn a_mode_set_blanks_its_own_frame_only() {
    let run = in_mode("every_mode", 3).run_to_frame(1);
    assert!(run.machine.picture().rgb().iter().all(|&byte| byte == 0));
    assert_eq!(run.run_to_frame(2).machine.picture().pixel(719, 399), WHITE);
}

#[test]
fn mode_x() {
    let picture = settle(program("mode_x").start());
    assert_eq!(size(&picture), (320, 240));
    let stripes = [BLUE, GREEN, CYAN, RED];
    assert_eq!([0, 99, 100, 239].map(|y| pixels(&picture, 316, y)), [stripes, stripes, [BLACK; 4], stripes]);
}

#[test]
fn a_tweaked_mode_has_the_size_that_its_registers_give() {
    let picture = settle(program("mode_360x480").start());
    assert_eq!(size(&picture), (360, 480));
    assert_eq!(pixels(&picture, 358, 479), [BLACK, YELLOW]);
}

#[test]
fn a_new_start_address_waits_for_the_next_retrace_in_every_kind_of_mode() {
    for mode in [0x03, 0x12, 0x13] {
        let mut run = in_mode("page_flip", mode);
        let corners = [2, 3, 4].map(|frame| {
            run = run.clone().run_to_frame(frame);
            run.machine.picture().pixel(0, 0)
        });
        assert_eq!(corners, [BLUE, PURE_RED, BLACK], "mode {mode:X}h");
    }
}

#[test]
fn a_panned_window_over_a_fixed_panel() {
    let picture = settle(program("split_screen").start());
    let lit = |y| (0..320).filter(|&x| picture.pixel(x, y) == WHITE).collect::<Vec<_>>();
    assert_eq!(lit(0), Vec::from_iter(5..13));
    assert_eq!(lit(149), Vec::from_iter(317..320));
    assert_eq!(lit(150), Vec::from_iter(0..8));
    assert_eq!(lit(151), []);
}

#[test]
fn a_colour_changes_between_two_scanlines() {
    let picture = settle(program("copper").start());
    assert_eq!([0, 49, 50, 199].map(|y| picture.pixel(0, y)), [PURE_RED, PURE_RED, [0, 130, 4], [0, 130, 4]]);
}

#[test]
fn the_pel_mask_comes_before_the_dac() {
    assert_eq!(pixels(&settle(program("pel_mask").start()), 0, 0), [BLUE, RED]);
}

#[test]
fn cga_modes_pack_pixels_and_interleave_lines() {
    let four_colours = settle(in_mode("cga", 4));
    let ramp = [BLACK, LIGHT_CYAN, LIGHT_MAGENTA, WHITE, WHITE, LIGHT_MAGENTA, LIGHT_CYAN, BLACK];
    assert_eq!(pixels(&four_colours, 0, 0), ramp);
    assert_eq!([1, 2].map(|y| pixels(&four_colours, 0, y)), [[WHITE, BLACK], [BLACK, WHITE]]);
    let two_colours = settle(in_mode("cga", 6));
    assert_eq!([1, 2].map(|y| pixels(&two_colours, 1, y)), [[WHITE, BLACK], [BLACK, WHITE]]);
}

#[test]
fn text_cells_have_loadable_fonts_a_ninth_dot_and_an_underline() {
    let (colour, monochrome) = (settle(in_mode("text", 3)), settle(in_mode("text", 7)));
    assert_eq!(
        [0, 1, 5, 6].map(|column| dots(&colour, column, 0)),
        [".#.#.#.#.", ".#.#.#.##", ".#.#.#.#.", "........."]
    );
    assert_eq!([colour.pixel(1, 0), colour.pixel(46, 0)], [GREY, WHITE]);
    assert_eq!([dots(&colour, 3, 15), dots(&monochrome, 3, 15)], [".........", "#########"]);
    assert_eq!([12, 13, 14, 15].map(|line| colour.pixel(36, line)), [BLACK, GREY, GREY, BLACK]);
}

#[test]
fn the_cursor_blinks_twice_as_fast_as_text() {
    let shown = [8, 9, 17, 25, 33].map(|frame| {
        let run = in_mode("text", 3).run_to_frame(frame);
        [36, 18].map(|x| run.machine.picture().pixel(x, 13) == GREY)
    });
    assert_eq!(shown, [[true, true], [false, true], [true, false], [false, false], [true, true]]);
}

#[test]
fn fifty_rows_with_bright_backgrounds() {
    let machine = program("fifty_rows").start().run_to_frame(SETTLED).machine;
    assert_eq!(size(machine.picture()), (720, 400));
    assert_eq!([391, 392, 399].map(|y| machine.picture().pixel(719, y)), [BLACK, LIGHT_RED, LIGHT_RED]);
    assert_eq!(machine.screen_text().lines().nth(49), Some(format!("{:>80}", "Z").as_str()));
}

#[test]
fn pixels_drawn_through_the_bios_are_the_same_at_full_speed_as_step_by_step() {
    // Wild coordinates and pages, between direct writes to the same memory.
    let draw = "push 0A000h | pop es | a: imul si, 25173 | add si, 13849 | mov cx, si | rol cx, 5 | mov dx, si \
        | mov bx, cx | mov al, dh | mov ah, 0Ch | int 10h | imul di, dx, 320 | add di, cx | inc ax | stosb \
        | inc cx | int 10h | dec cx | test dh, 1 | jz a | int 10h | jmp a";
    let modes = [
        "mov ax, 13h | int 10h",
        "mov ax, 12h | int 10h",
        "mov ax, 13h | int 10h | push 40h | pop es | mov byte [es:4Ah], 45",
    ];
    modes.into_iter().for_each(|mode| assert_draws_as_it_steps(&format!("{mode} | {draw}")));
}

#[test]
fn reading_and_writing_the_screen_under_the_beam_is_the_same_at_full_speed_as_step_by_step() {
    let smear = "mov ax, 13h | int 10h | push 0A000h | pop es | a: mov cx, 200 | b: imul si, 25173 | add si, 13849 \
        | mov al, [es:si] | add al, cl | stosb | add [es:si+1], ax | xor [es:di+317], esi | loop b";
    // Nothing, a copy of the latches that the last read left, one plane masked off and on, and Mode X off and on.
    let between_runs = [
        "nop",
        "mov dx, 3CEh | mov ax, 4105h | out dx, ax | stosb | mov ah, 40h | out dx, ax",
        "mov dx, 3C4h | xor bx, 400h | lea ax, [bx+0B02h] | out dx, ax",
        "mov dx, 3C4h | xor bx, 800h | lea ax, [bx+604h] | out dx, ax",
    ];
    between_runs.into_iter().for_each(|ports| assert_draws_as_it_steps(&format!("{smear} | {ports} | jmp a")));
}

fn assert_draws_as_it_steps(source: &str) {
    let mut stepped = guest(source).speed(3_000_000).start();
    let mut running = stepped.clone();
    for deadline in (20_000..150_000).step_by(1_009) {
        while running.machine.run(&mut running.outside, deadline) != Stop::Deadline {}
        while stepped.machine.step(&mut stepped.outside, deadline, &mut Vec::new()) != Some(Stop::Deadline) {}
        let history = |run: &Run| run.machine.memory().history().map(|executed| executed.at).collect::<Vec<_>>();
        assert!(running == stepped && running.machine.picture() == stepped.machine.picture(), "{source}");
        assert_eq!(history(&running), history(&stepped));
    }
    assert!(running.machine.picture().rgb().iter().any(|&byte| byte != 0), "{source} drew nothing");
}
