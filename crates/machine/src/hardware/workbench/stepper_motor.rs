//! A stepper motor with three magnets, which are the low bits of its port. A half step is 11.25 degrees.

use std::f32::consts::TAU;

use super::canvas::{BLACK, BLUE, Canvas, GREY, RED, WHITE, lit};
use super::{Apparatus, Deed};

pub(super) const PORT: u16 = 7;
const READY: u8 = 0x80;
const HALF_STEPS_PER_TURN: i64 = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct StepperMotor {
    written: u8,
    magnets: u8,
    /// Clockwise, since the start.
    half_steps: i64,
}

/// Where some magnets hold a tooth of the rotor, in half steps from the middle one. A tooth comes every four.
fn pull(magnets: u8) -> Option<i64> {
    match magnets {
        0b001 => Some(-2),
        0b011 => Some(-1),
        0b010 | 0b111 => Some(0),
        0b110 => Some(1),
        0b100 | 0b101 => Some(2),
        _ => None,
    }
}

impl StepperMotor {
    fn degrees(&self) -> f64 {
        self.half_steps as f64 * 360.0 / HALF_STEPS_PER_TURN as f64
    }
}

impl Apparatus for StepperMotor {
    fn read(&mut self, _: u16, _: u64) -> u8 {
        READY | self.magnets
    }

    fn write(&mut self, _: u16, value: u8) {
        self.written = value & 0b111;
    }

    fn act(&mut self, _: u64) -> Option<Deed> {
        let before = Some(std::mem::replace(&mut self.magnets, self.written)).filter(|&it| it != self.magnets)?;
        if let Some(to) = pull(self.magnets) {
            self.half_steps += match (to - self.half_steps).rem_euclid(4) {
                3 => -1,
                // Between two teeth, the one that the earlier magnets held goes the way that the field has moved.
                2 if to < pull(before).unwrap_or(0) => -2,
                distance => distance,
            };
        }
        Some(Deed::line(format!("stepper motor: magnets {:03b}, at {} degrees", self.magnets, self.degrees()), 50))
    }

    fn draw(&self, canvas: &mut Canvas, _: u64) {
        canvas.title(&format!("Stepper motor: port 7 = {:03b}b", self.magnets));
        let at = |half_steps: i64, radius: i32| {
            let (sine, cosine) =
                ((half_steps % HALF_STEPS_PER_TURN) as f32 * TAU / HALF_STEPS_PER_TURN as f32).sin_cos();
            (160 + (radius as f32 * sine).round() as i32, 140 - (radius as f32 * cosine).round() as i32)
        };
        for bit in 0..3 {
            let (x, y) = at(2 * bit - 2, 102);
            canvas.disc((x, y), 14, lit(RED, self.magnets >> bit & 1 != 0));
            canvas.text((x - 3, y - 3), bit.to_string(), WHITE);
        }
        canvas.disc(at(0, 0), 64, GREY);
        (0..8).for_each(|tooth| canvas.disc(at(self.half_steps + 4 * tooth, 68), 12, GREY));
        (0..72).for_each(|radius| canvas.disc(at(self.half_steps, radius), 3, BLUE));
        canvas.disc(at(0, 0), 9, BLACK);
        canvas.text((6, 226), format!("{} degrees", self.degrees()), WHITE);
    }
}
