//! `stars640.com`, and the VESA include.

use super::{Effect, Picture, assert_steps, model};

fn steps() -> impl Iterator<Item = Picture> {
    let mut random = model::random(1996);
    let star = |_| ([640, 480, 1000].map(&mut random), [128; 3].map(|palest| random(128) + palest));
    let stars: Vec<_> = (0..1000).map(star).collect();
    (1..).map(move |step| {
        let mut picture = Picture::new();
        for &([x, y, start], [blue, green, red]) in &stars {
            let depth = (start - 4 * step).rem_euclid(1000);
            let [column, row] = [(x, 320), (y, 240)].map(|(at, middle)| (at - middle) * 256 / (depth + 4) + middle);
            if (0..640).contains(&column) && (0..480).contains(&row) {
                // Where two stars meet, the first is drawn last.
                let colour = [red, green, blue].map(|level| (level * (255 - depth / 4) / 256) as u8);
                picture.entry((column, row)).or_insert(colour);
            }
        }
        picture
    })
}

#[test]
fn each_frame_is_one_whole_step() {
    assert_steps("stars640", &Effect::new("stars640", "").frames("", 12), steps());
}

#[test]
fn says_what_it_needs() {
    let outcome = Effect::new("stars640", "").run("--without vesa").has_status(1);
    assert_eq!(outcome.stdout.trim_end(), "this needs a VESA card with 640x480 in true colour");
}

/// In 24 bits, pixel 85,34 begins on the last byte of the first bank.
#[test]
fn a_pixel_may_lie_in_two_banks() {
    let source = "org 100h\n jmp main\n %include 'lib/vesa.inc'\n section .text
        main: push ds\n pop es\n mov ax, 4F01h\n mov cx, 1A5h\n mov di, mode\n int 10h
        mov ax, 4F02h\n mov bx, cx\n int 10h\n call measure_mode
        mov ax, VIDEO_SEGMENT\n mov es, ax\n mov bx, 85\n mov dx, 34\n mov si, colour\n call put_true_pixel\n jmp $
        colour: db 1, 2, 3";
    assert_eq!(Effect::from_source(source).frames("", 1), [Picture::from([((85, 34), [3, 2, 1])])]);
}
