//! The devices that hold a level until they are given the next: the speaker, the Covox and the Sound Blaster.
//!
//! A sharp step has overtones without end, and sampling folds those above half the rate back into the audible range.
//! So each step is drawn as the curve that a low-pass filter would make of it. That also converts any rate to the mix's.

use std::collections::VecDeque;
use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use crate::{Level, NANOSECONDS, RATE, both};

/// How many samples a step is spread over. The sound comes half of that late.
const SPREAD: f64 = 16.0;
/// Where the filter begins to cut, as a share of the rate.
const CUTOFF: f64 = 0.45;
const CURVE_POINTS: usize = 512;

/// A step from 0 to 1 through the filter: the running sum of a sinc under a Blackman window.
static CURVE: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let (mut curve, mut sum) = (vec![0.0], 0.0);
    for point in 0..CURVE_POINTS {
        let offset = (point as f64 + 0.5) / CURVE_POINTS as f64 - 0.5;
        let window = 0.42 + 0.5 * (TAU * offset).cos() + 0.08 * (2.0 * TAU * offset).cos();
        sum += window * (TAU * CUTOFF * SPREAD * offset).sin() / (PI * offset);
        curve.push(sum);
    }
    curve.into_iter().map(|level| level / sum).collect()
});

#[derive(Clone, Copy)]
pub(crate) enum Converter {
    Speaker,
    Covox,
    Blaster,
}

#[derive(Default)]
pub(crate) struct Converters {
    /// The latest level of each.
    levels: [Level; 3],
    /// By how much their sum changes in each coming sample.
    changes: VecDeque<[f64; 2]>,
    sum: [f64; 2],
}

impl Converters {
    /// Sets a level, `delay` samples from the next. If it is one of a series, `period` nanoseconds apart, the filter
    /// suits that rate, as a Sound Blaster 16's does.
    pub(crate) fn set(&mut self, converter: Converter, level: Level, delay: f64, period: u32) {
        let earlier = std::mem::replace(&mut self.levels[converter as usize], level);
        if level == earlier {
            return;
        }
        let height = both(|side| f64::from(level[side]) - f64::from(earlier[side]));
        let spread = SPREAD * (f64::from(period) * f64::from(RATE) / NANOSECONDS as f64).max(1.0);
        let (first, last) = (delay.ceil() as usize, (delay + spread).ceil() as usize);
        self.changes.resize(self.changes.len().max(last + 1), [0.0; 2]);
        let (curve, mut done) = (CURVE.as_slice(), 0.0);
        for (index, change) in (first..).zip(self.changes.range_mut(first..=last)) {
            let point = (index as f64 - delay) * (CURVE_POINTS as f64 / spread);
            let share = match curve.get(point as usize..) {
                Some(&[before, after, ..]) => before + (after - before) * (point - point as usize as f64),
                _ => 1.0,
            };
            *change = both(|side| change[side] + height[side] * (share - done));
            done = share;
        }
    }

    pub(crate) fn add_to(&mut self, mix: &mut [Level]) {
        for level in mix {
            let change = self.changes.pop_front().unwrap_or_default();
            self.sum = both(|side| self.sum[side] + change[side]);
            *level = both(|side| level[side] + self.sum[side] as f32);
        }
    }
}
