//! The queue between the mix and a sound device.
//!
//! Samples come a frame at a time by the host's clock, and leave by the device's, which is never quite the same. So they
//! are played a little faster or slower, by too little to hear, to keep the queue at one length. Where the sound must
//! break off or jump, as at a pause, the two ends are joined smoothly.

use std::collections::VecDeque;

use crate::{Level, RATE, Sample, both};

/// The length to keep, which lets a frame come late and leave no gap: 50 ms.
const TARGET: usize = RATE as usize / 20;
/// A queue that has grown to this, 300 ms, is cut back at once.
const LONGEST: usize = 6 * TARGET;
/// The speed changes by at most this share, which is a twelfth of a semitone.
const MOST_BEND: f64 = 0.005;
/// The length is averaged over about a second, so that the pitch does not waver with each frame.
const AVERAGING: f64 = RATE as f64;
/// What is left of a jump after each sample. It is gone in about 10 ms.
const JUMP_DECAY: f32 = 0.99;

/// Takes samples in bursts, and gives them steadily.
#[derive(Default)]
pub struct Playback {
    queue: VecDeque<Sample>,
    is_playing: bool,
    /// No more samples will come.
    is_ending: bool,
    /// How far playing has got from the second sample of the queue to the third.
    fraction: f64,
    /// The average length of the queue, less the target.
    surplus: f64,
    latest: Level,
    /// Added to the sound, to hide a jump.
    offset: Level,
}

impl Playback {
    /// Queues samples.
    pub fn push(&mut self, samples: &[Sample]) {
        self.queue.extend(samples);
        if self.queue.len() > LONGEST {
            self.queue.drain(..self.queue.len() - TARGET);
            self.is_playing = false;
        }
    }

    /// Has even a short queue played to its end, and says how many samples that is.
    pub fn flush(&mut self) -> usize {
        self.is_ending = true;
        self.queue.len()
    }

    /// The next sample for the device.
    pub fn pull(&mut self) -> Sample {
        let plays = self.queue.len() >= if self.is_playing || self.is_ending { 4 } else { TARGET };
        let level = if plays { self.advance() } else { [0.0; 2] };
        if std::mem::replace(&mut self.is_playing, plays) != plays {
            self.offset = both(|side| self.latest[side] - level[side]);
        }
        self.offset = self.offset.map(|offset| if offset.abs() < 0.5 { 0.0 } else { offset * JUMP_DECAY });
        self.latest = both(|side| level[side] + self.offset[side]);
        self.latest.map(|level| level as i16)
    }

    fn advance(&mut self) -> Level {
        let level =
            both(|side| between([0, 1, 2, 3].map(|index| self.queue[index][side].into()), self.fraction as f32));
        self.surplus += (self.queue.len() as f64 - TARGET as f64 - self.surplus) / AVERAGING;
        self.fraction += 1.0 + MOST_BEND * (2.0 * self.surplus / TARGET as f64).clamp(-1.0, 1.0);
        self.queue.drain(..self.fraction as usize);
        self.fraction = self.fraction.fract();
        level
    }
}

/// A point between the middle two of four, on a Catmull-Rom spline.
fn between([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: usize = 685;
    /// A little more than the most by which the tone moves from one sample to the next.
    const SMOOTH: u16 = 400;

    /// Plays a tone for so many frames to a device that takes `pulls` samples in each. None comes in a `late` frame.
    fn play(frames: usize, pulls: usize, late: impl Fn(usize) -> bool) -> (Vec<i16>, Playback) {
        let (mut playback, mut heard, mut sent) = (Playback::default(), Vec::new(), 0);
        for frame in 1..=frames {
            if !late(frame) {
                let tone = (sent..frame * FRAME).map(|n| [((n as f64 / 50.0).cos() * 10_000.0) as i16; 2]);
                playback.push(&tone.collect::<Vec<_>>());
                sent = frame * FRAME;
            }
            heard.extend((0..pulls).map(|_| playback.pull()[0]));
        }
        (heard, playback)
    }

    fn largest_jump(heard: &[i16]) -> u16 {
        heard.windows(2).map(|pair| pair[0].abs_diff(pair[1])).max().unwrap()
    }

    #[test]
    fn a_device_with_a_wrong_clock_gets_neither_gaps_nor_a_growing_delay() {
        for pulls in [FRAME - 1, FRAME + 1] {
            let (heard, playback) = play(70 * 120, pulls, |frame| frame % 10 == 9);
            let is_gap = |stretch: &[i16]| stretch.iter().all(|sample| sample.abs() < 5_000);
            assert!(!heard[2 * TARGET..].chunks_exact(100).any(is_gap));
            assert!(largest_jump(&heard) < SMOOTH);
            assert!(playback.queue.len().abs_diff(TARGET) < TARGET / 2);
        }
    }

    #[test]
    fn the_last_of_the_sound_is_heard_and_makes_no_click() {
        for frames in [1, 20] {
            let (mut heard, mut playback) = play(frames, FRAME, |frame| frame == 20);
            let left = playback.flush();
            heard.extend((0..left + 1_000).map(|_| playback.pull()[0]));
            assert!(heard[frames * FRAME..].iter().any(|sample| sample.abs() > 5_000));
            assert!(largest_jump(&heard) < SMOOTH && heard.last() == Some(&0));
        }
    }

    #[test]
    fn a_stall_and_the_rush_after_it_make_no_click() {
        let (heard, playback) = play(100, FRAME, |frame| (20..60).contains(&frame));
        assert_eq!(heard[50 * FRAME], 0);
        assert!(largest_jump(&heard) < SMOOTH);
        assert!(playback.is_playing && playback.queue.len() < 2 * TARGET);
    }
}
