//! Five digits of seven segments, which show a signed word.

use super::canvas::{BLACK, Canvas, GREEN, Point, lit};
use super::{Apparatus, Deed};

pub(super) const PORT: u16 = 199;
pub(super) const HIGH_PORT: u16 = 200;

/// The segments a to g of each digit, from the lowest bit.
const DIGITS: [u8; 10] = [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F];
const ACROSS: Point = (24, 6);
const DOWN: Point = (6, 28);
const SEGMENTS: [(Point, Point); 7] = [
    ((6, 0), ACROSS),
    ((30, 6), DOWN),
    ((30, 40), DOWN),
    ((6, 68), ACROSS),
    ((0, 40), DOWN),
    ((0, 6), DOWN),
    ((6, 34), ACROSS),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LedDisplay {
    ports: [u8; 2],
    shown: Option<i16>,
}

impl Apparatus for LedDisplay {
    fn read(&mut self, port: u16, _: u64) -> u8 {
        self.ports[usize::from(port - PORT)]
    }

    fn write(&mut self, port: u16, value: u8) {
        self.ports[usize::from(port - PORT)] = value;
    }

    fn act(&mut self, _: u64) -> Option<Deed> {
        let number = i16::from_le_bytes(self.ports);
        (self.shown.replace(number) != Some(number)).then(|| Deed::line(format!("LED display: {number}"), 100))
    }

    fn draw(&self, canvas: &mut Canvas, _: u64) {
        let number = self.shown.unwrap_or(0);
        canvas.title(&format!("LED display: port 199 = {number:04X}h"));
        canvas.rectangle((10, 76), (300, 104), BLACK);
        canvas.rectangle((24, 125), ACROSS, lit(GREEN, number < 0));
        for (left, digit) in (62..).step_by(49).zip(format!("{:05}", number.unsigned_abs()).bytes()) {
            for (bit, ((x, y), size)) in SEGMENTS.into_iter().enumerate() {
                canvas.rectangle(
                    (left + x, 91 + y),
                    size,
                    lit(GREEN, DIGITS[usize::from(digit - b'0')] >> bit & 1 != 0),
                );
            }
        }
    }
}
