//! The panes of the guest's picture and console.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Line;
use vgarun_machine::{Machine, Picture};

/// The end of the text screen, or in a graphics mode of what the guest has `printed`.
pub(super) fn console(machine: &Machine, printed: &str, room: Rect) -> Vec<Line<'static>> {
    let text = if machine.vga().is_text() { machine.screen_text() } else { printed.replace(['\r', '\t', '\x08'], " ") };
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(room.height.into())..].iter().map(|&line| Line::from(line.to_owned())).collect()
}

/// Draws it at 4:3, with two square dots to each character.
pub(super) fn draw_picture(buffer: &mut Buffer, room: Rect, picture: &Picture) {
    let width = u32::from(room.width).min(u32::from(room.height) * 8 / 3);
    let height = width * 3 / 8 * 2;
    let has_true_colour = std::env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit");
    let dot = |x: u32, y: u32| {
        // The brightest of its pixels, so that single stars and thin lines do not vanish.
        let pixels =
            share(y, height, picture.height()).flat_map(|y| share(x, width, picture.width()).map(move |x| (x, y)));
        let brightest =
            pixels.map(|(x, y)| picture.pixel(x, y)).max_by_key(|pixel| pixel.map(u32::from).iter().sum::<u32>());
        colour(brightest.unwrap_or_default(), has_true_colour)
    };
    for (x, y) in (0..height / 2).flat_map(|y| (0..width).map(move |x| (x, y))) {
        buffer[(room.x + x as u16, room.y + y as u16)].set_char('▀').set_fg(dot(x, 2 * y)).set_bg(dot(x, 2 * y + 1));
    }
}

/// The pixels, out of so many, that one of so many dots stands for. Never empty.
fn share(dot: u32, dots: u32, pixels: u32) -> Range<u32> {
    let first = dot * pixels / dots;
    first..((dot + 1) * pixels / dots).max(first + 1)
}

/// Nearly every terminal has xterm's cube of six levels, of which the second is 95 and the others are 40 apart.
fn colour([red, green, blue]: [u8; 3], has_true_colour: bool) -> Color {
    let level = |value: u8| if value < 48 { 0 } else { (value.max(75) - 35) / 40 };
    if has_true_colour {
        Color::Rgb(red, green, blue)
    } else {
        Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue))
    }
}
