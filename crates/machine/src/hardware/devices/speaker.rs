//! The PC speaker: timer 2's output, let through by bit 1 of port 61h.
//!
//! Each sample is the share of its time that the cone was pushed out, so tones, direct toggling and pulse-width
//! tricks all sound alike by the same rule. Times are cycles of the timer's clock.
//!
//! Not emulated: the cone's own frequency response.

use std::mem;

use super::clock::Clock;
use super::pit::{self, Counter};
use super::sound::SECOND;

const CYCLES_PER_SAMPLE: u64 = 27;
/// What one cycle of a high output adds to its sample.
const VOLUME: i32 = 300;
/// The bell is 896 Hz for a quarter of a second.
const BELL_PERIOD: u64 = 1331;
const BELL_CYCLES: u64 = pit::HERTZ / 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Speaker {
    pub(crate) connected: bool,
    /// Until then the bell sounds, in place of anything else.
    bell_end: u64,
    /// How far the sound has been worked out.
    time: u64,
    high_cycles: i32,
    /// A running mean of the level, times 256. A cone that is held out makes no sound, so this is taken away.
    bias: i32,
    samples: Vec<i16>,
    finished: Vec<i16>,
    /// How many samples came before those.
    earlier_samples: u64,
}

impl Speaker {
    /// Works out the sound up to `time`. Call it before changing anything that drives the speaker.
    pub(crate) fn catch_up(&mut self, counter: &Counter, time: u64) {
        if !self.connected && self.time >= self.bell_end && self.high_cycles == 0 && self.bias < 256 {
            let silent_samples = time / CYCLES_PER_SAMPLE - self.time / CYCLES_PER_SAMPLE;
            self.samples.resize(self.samples.len() + silent_samples as usize, 0);
            self.time = time;
        }
        while self.time < time {
            let end = time.min((self.time + 1).next_multiple_of(CYCLES_PER_SAMPLE));
            if self.time < self.bell_end {
                self.high_cycles += (self.time..end).filter(|time| time % BELL_PERIOD < BELL_PERIOD / 2).count() as i32;
            } else if self.connected {
                self.high_cycles += counter.high_cycles(self.time, end) as i32;
            }
            self.time = end;
            if end.is_multiple_of(CYCLES_PER_SAMPLE) {
                let sample = mem::take(&mut self.high_cycles) * VOLUME - self.bias / 256;
                self.bias += sample;
                self.samples.push(sample as i16);
            }
        }
    }

    pub(crate) fn ring_bell(&mut self, counter: &Counter, time: u64) {
        self.catch_up(counter, time);
        self.bell_end = time + BELL_CYCLES;
    }

    pub(crate) fn finish_frame(&mut self, counter: &Counter, time: u64) {
        self.catch_up(counter, time);
        self.earlier_samples += self.finished.len() as u64;
        mem::swap(&mut self.samples, &mut self.finished);
        self.samples.clear();
    }

    /// The sound of the last finished frame: each new level, and its time in nanoseconds.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (u64, i16)> {
        let mut number = self.earlier_samples;
        self.finished.chunk_by(|a, b| a == b).map(move |run| {
            let time = Clock::new(pit::HERTZ).cycles(number * CYCLES_PER_SAMPLE, SECOND);
            number += run.len() as u64;
            (time, run[0])
        })
    }
}
