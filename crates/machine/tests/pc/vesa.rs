//! The Super VGA modes and the VESA BIOS.

use vgarun_machine::Device::Vesa;
use vgarun_machine::Picture;

use crate::harness::{Guest, guest};

const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];

fn program(source: &str) -> Guest {
    guest(&format!("%include 'video.inc' | {source}")).with_devices(&[Vesa])
}

fn picture(source: &str) -> Picture {
    program(&format!("{source} | pass")).passes().machine.final_picture()
}

/// Stores bytes at an address in Super VGA memory, through the window.
fn store(address: u32, bytes: &[u8]) -> String {
    let each = (address..).zip(bytes).map(|(address, byte)| {
        format!("video 4F05h, 0, 0, {} | mov byte [es:{}], {byte}", address >> 16, address as u16)
    });
    format!("set_segment es, 0A000h | {}", each.collect::<Vec<_>>().join("|"))
}

programs! {
    information: guest("video/vesa_information.asm").with_devices(&[Vesa]).passes();
    the_video_parameters_stay_whole: guest("video/parameters.asm").with_devices(&[Vesa]).passes();
    banks_lines_and_palette: guest("video/vesa_services.asm").with_devices(&[Vesa]).passes();
    short_mode_numbers: program("video 69h | video 4F03h | expect bx, 101h | video 0F00h | expect ax, 5069h | pass").passes();
    what_is_missing_is_named: program("video 4F02h, 109h | expect ax, 14Fh | video 4F02h, 4101h | expect ax, 4Fh | pass")
        .passes_with_notices(&[
            "at 0192:010C: video mode 109h is not emulated",
            "at 0192:0121: the linear frame buffer (bit 14 of a VESA mode) is not emulated",
        ]);
}

#[test]
fn the_last_pixel_of_each_depth_and_size_is_in_the_corner() {
    let modes: [(u16, _, &[u8], _); _] = [
        (0x100, (640, 400), &[4], [170, 0, 0]),
        (0x107, (1280, 1024), &[14], [255, 255, 85]),
        (0x10D, (320, 200), &[0x10, 0xFC], [255, 0, 132]),
        (0x170, (320, 240), &[0x1F, 0x04], [0, 130, 255]),
        (0x114, (800, 600), &[0xE0, 0x07], [0, 255, 0]),
        (0x112, (640, 480), &[1, 2, 3, 4], [3, 2, 1]),
        (0x11B, (1280, 1024), &[1, 2, 3, 4], [3, 2, 1]),
        (0x1A7, (1024, 768), &[10, 20, 30], [30, 20, 10]),
    ];
    for (mode, (width, height), bytes, colour) in modes {
        let last = (width * height - 1) * bytes.len() as u32;
        let picture = picture(&format!("video 4F02h, {mode} | {}", store(last, bytes)));
        assert_eq!((picture.width(), picture.height()), (width, height), "{mode:X}");
        assert_eq!([2, 1].map(|back| picture.pixel(width - back, height - 1)), [BLACK, colour], "{mode:X}");
    }
}

#[test]
fn planes_are_banked_too() {
    let picture = picture(&format!("video 4F02h, 104h | set SEQUENCER, 2, 4 | {}", store(700 * 128 + 1, &[0x40])));
    assert_eq!([8, 9].map(|x| picture.pixel(x, 700)), [BLACK, [170, 0, 0]]);
}

#[test]
fn the_picture_starts_at_any_pixel_of_a_longer_line() {
    for mode in ["102h", "101h", "111h", "1A5h", "112h"] {
        let set_up = format!("video 4F02h, {mode} | video 4F06h, 0, 1000 | video 0C0Fh, 0, 905, 707");
        let picture = picture(&format!("{set_up} | video 4F07h, 0, 903, 700 | video 4F07h, 1 | expect cx, 903"));
        assert_eq!([1, 2, 3].map(|x| picture.pixel(x, 7)), [BLACK, WHITE, BLACK], "{mode}");
    }
}

#[test]
fn the_bios_prints_and_scrolls_at_every_depth() {
    for mode in ["1B1h", "101h", "110h", "111h", "1A5h", "112h"] {
        let print = "video 0200h, 0, 0, 1D4Eh | video 0EDBh, 15 | video 0E41h, 15";
        let run = program(&format!("video 4F02h, {mode} | {print} | expect_pixel 624, 448, 15 | pass")).passes();
        assert_eq!(run.machine.screen_text(), format!("{}{:78}█A\n", "\n".repeat(28), ""), "{mode}");
        assert_eq!([463, 464].map(|y| run.machine.final_picture().pixel(624, y)), [WHITE, BLACK], "{mode}");
    }
}

#[test]
fn a_wide_dac_has_256_levels() {
    let set_up = "video 4F02h, 101h | video 4F08h, 0800h | expect bh, 8";
    assert_eq!(
        picture(&format!("{set_up} | send DAC_WRITE_INDEX, 0 | send DAC_DATA, 1, 128, 254")).pixel(0, 0),
        [1, 128, 254]
    );
}

#[test]
fn the_mouse_covers_the_screen_in_true_colour() {
    let source = "video 4F02h, 115h | mov cx, 790 | mov dx, 590 | bios 33h, 4 | bios 33h, 1";
    assert_eq!(picture(source).pixel(791, 592), WHITE);
    assert_eq!(picture(&format!("{source} | bios 33h, 2")).pixel(791, 592), BLACK);
}

#[test]
fn each_size_has_its_refresh_rate() {
    for (mode, hertz) in [("100h", 70), ("10Fh", 70), ("101h", 60), ("103h", 60), ("105h", 60), ("107h", 60)] {
        let run = program(&format!("video 4F02h, {mode} | hold")).start().run_to_frame(3);
        let before = run.machine.now();
        let run = run.run_to_frame(4);
        assert_eq!((1e6 / (run.machine.now() - before) as f64).round(), f64::from(hertz), "{mode}");
    }
}

#[test]
fn leaving_by_the_vesa_call_keeps_the_last_picture_and_frees_the_memory() {
    let run = program("video 4F02h, 112h | video 0C0Fh, 0, 639, 479 | video 4F02h, 3 | pass").passes();
    assert_eq!(run.machine.final_picture().pixel(639, 479), WHITE);
    assert_eq!(run.machine.extra_footprint(), 0);
}
