//! `--record`.

use crate::support::{COUNTER, Png, Sandbox};

/// What a viewer shows for each of a GIF's images, and for how many hundredths of a second.
pub(crate) fn play(sandbox: &Sandbox, name: &str) -> Vec<(Png, u32)> {
    let file = sandbox.read(name);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&file[..]).unwrap();
    let (width, height) = (decoder.width().into(), decoder.height().into());
    let mut canvas = Png { width, height, pixels: vec![[1, 2, 3]; width * height] };
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (y, row) in frame.buffer.chunks(usize::from(frame.width) * 4).enumerate() {
            let start = (usize::from(frame.top) + y) * width + usize::from(frame.left);
            for (pixel, rgba) in canvas.pixels[start..].iter_mut().zip(row.chunks(4)) {
                pixel.copy_from_slice(&rgba[..3]);
            }
        }
        shown.push((canvas.clone(), frame.delay.into()));
    }
    shown
}

fn duration(shown: &[(Png, u32)]) -> u32 {
    shown.iter().map(|(_, delay)| delay).sum()
}

#[test]
fn a_series_has_a_file_for_each_frame_numbered_from_one() {
    let sandbox = Sandbox::with_guest(COUNTER);
    sandbox.headless("--frames 6 --record all/%04d.png test.asm").has_status(0).says_nothing();
    assert_eq!(sandbox.list("all"), ["0001.png", "0002.png", "0003.png", "0004.png", "0005.png", "0006.png"]);

    sandbox.headless("--frames 6 --record-from 5 --record end/f%d.png test.asm").has_status(0);
    assert_eq!(sandbox.list("end"), ["f1.png", "f2.png"]);
    assert!(sandbox.png("end/f1.png") == sandbox.png("all/0005.png"));
    assert!(sandbox.png("end/f1.png") != sandbox.png("end/f2.png"));

    sandbox.headless("--frames 2 --record all/%04d.png test.asm").says("0003.png and any after it are from an earlier");
}

#[test]
fn a_gif_shows_the_frames_at_the_right_speed_with_no_delay_that_browsers_slow_down() {
    let sandbox = Sandbox::with_guest(COUNTER);
    for record in ["r.gif", "%d.png"] {
        sandbox.headless(&format!("--frames 149 --record-from 9 --record {record} test.asm")).has_status(0);
    }
    let shown = play(&sandbox, "r.gif");
    assert!((201..=203).contains(&duration(&shown)), "141 frames at 70.086 Hz take 2.01 s");
    assert!(shown.iter().all(|&(_, delay)| delay >= 2));
    assert_eq!(shown.len(), 71);
    for (index, (image, _)) in shown.iter().enumerate() {
        assert!(*image == sandbox.png(&format!("{}.png", 2 * index + 1)), "image {index}");
    }
}

#[test]
fn a_gif_has_the_size_of_the_first_graphics_mode_and_keeps_the_time_before_it() {
    let sandbox =
        Sandbox::with_guest("print 'wait'\n retrace 70\n mode 13h\n fill 4\n retrace 35\n mode 12h\n fill -1\n jmp $");
    sandbox.headless("--frames 140 --record r.gif test.asm").has_status(0);
    let shown = play(&sandbox, "r.gif");
    assert_eq!(shown[0].0.size(), (320, 200));
    let red = shown.iter().position(|(image, _)| image.pixel(160, 100) == [0xAA, 0, 0]).unwrap();
    assert!(shown[..red].iter().any(|(image, _)| image.pixels.contains(&[0xAA; 3])), "the text is there");
    assert!((99..=105).contains(&duration(&shown[..red])));
    assert_eq!(shown.last().unwrap().0.pixel(0, 0), [255; 3]);
}

#[test]
fn a_still_picture_may_outlast_the_longest_delay_of_a_gif() {
    let sandbox = Sandbox::with_guest("mode 13h\n jmp $");
    sandbox.headless("--speed 0.01 --timeout 660 --record r.gif test.asm").has_status(124);
    assert_eq!(duration(&play(&sandbox, "r.gif")), 66_000);
}

#[test]
fn a_run_shorter_than_a_frame_records_its_last_picture() {
    let sandbox = Sandbox::with_guest("mode 13h\n fill 15\n exit 0");
    sandbox.headless("--record r.gif test.asm").has_status(0).says("only its last picture");
    assert_eq!(play(&sandbox, "r.gif")[0].0.pixel(0, 0), [255; 3]);
}
