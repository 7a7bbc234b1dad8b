//! A thermometer above a heater, which the lowest bit of its port switches on.

use super::canvas::{Canvas, GREY, RED, WHITE, YELLOW, lit};
use super::{Apparatus, Deed};

pub(super) const TEMPERATURE: u16 = 125;
pub(super) const HEATER: u16 = 127;

// In thousandths of a degree Celsius, and the same for each millisecond.
const AIR: u64 = 20_000;
const HOTTEST: u64 = 120_000;
const WARMING: u64 = 10;
const COOLING: u64 = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Thermometer {
    written: bool,
    is_heated: bool,
    /// When the heater was last switched, and how much warmer than the air it was then.
    since: (u64, u64),
}

impl Thermometer {
    fn warmth(&self, time: u64) -> u64 {
        let (elapsed, warmth) = (time - self.since.0, self.since.1);
        if self.is_heated {
            (warmth + WARMING * elapsed).min(HOTTEST - AIR)
        } else {
            warmth.saturating_sub(COOLING * elapsed)
        }
    }

    fn degrees(&self, time: u64) -> u8 {
        ((AIR + self.warmth(time)) / 1000) as u8
    }

    fn heater(&self) -> &str {
        if self.is_heated { "heater on" } else { "heater off" }
    }
}

impl Apparatus for Thermometer {
    fn read(&mut self, port: u16, time: u64) -> u8 {
        if port == TEMPERATURE { self.degrees(time) } else { self.is_heated.into() }
    }

    fn write(&mut self, port: u16, value: u8) {
        if port == HEATER {
            self.written = value & 1 != 0;
        }
    }

    fn act(&mut self, time: u64) -> Option<Deed> {
        (self.written != self.is_heated).then(|| {
            (self.since, self.is_heated) = ((time, self.warmth(time)), self.written);
            Deed::line(format!("thermometer: {} degrees, {}", self.degrees(time), self.heater()), 100)
        })
    }

    fn draw(&self, canvas: &mut Canvas, time: u64) {
        canvas.title("Thermometer: port 125; heater: port 127");
        let level = |degrees: u8| 160 - i32::from(degrees);
        let top = level(self.degrees(time));
        canvas.rectangle((102, 32), (17, 140), WHITE);
        canvas.disc((110, 178), 17, WHITE);
        canvas.rectangle((106, top), (9, 178 - top), RED);
        canvas.disc((110, 178), 13, RED);
        for degrees in (0..=120).step_by(20) {
            canvas.rectangle((92, level(degrees)), (10, 1), WHITE);
            canvas.text((62, level(degrees) - 3), format!("{degrees:3}"), WHITE);
        }
        (0..5).for_each(|flame| canvas.disc((82 + 14 * flame, 214), 8, lit(YELLOW, self.is_heated)));
        canvas.rectangle((68, 216), (85, 12), GREY);
        canvas.text((176, 96), format!("{} degrees", self.degrees(time)), WHITE);
        canvas.text((176, 214), self.heater(), WHITE);
    }
}
