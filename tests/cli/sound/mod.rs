//! Sound: each device by what is heard of it, and the files that it is saved in.

mod devices;
mod files;
mod midi;
#[cfg(target_os = "linux")]
mod video;

use std::io::Cursor;

use crate::support::Sandbox;

const RATE: f64 = 48_000.0;
/// 440 Hz from the OPL3.
const FM_NOTE: &str = "fm_sine 3\n fm 0A0h, 44h, 0B0h, 32h\n";

/// A sandbox in which `test.asm` holds `code`, which may use the macros of `cards.inc`, and then exits.
fn sandbox(code: &str) -> Sandbox {
    Sandbox::with_guest(&format!("{}{code}\n exit 0", include_str!("cards.inc")))
}

/// The left and right of what `code` plays.
#[track_caller]
fn listen(code: &str) -> [Side; 2] {
    let sandbox = sandbox(code);
    sandbox.headless("--record-sound heard.wav test.asm").has_status(0).says_nothing();
    read_wav(&sandbox.read("heard.wav"))
}

fn read_wav(bytes: &[u8]) -> [Side; 2] {
    let wav = hound::WavReader::new(Cursor::new(bytes)).unwrap();
    assert_eq!((wav.spec().channels, f64::from(wav.spec().sample_rate), wav.spec().bits_per_sample), (2, RATE, 16));
    let samples: Vec<i16> = wav.into_samples().map(Result::unwrap).collect();
    [0, 1].map(|side| Side(samples.iter().skip(side).step_by(2).map(|&sample| sample.into()).collect()))
}

#[derive(PartialEq)]
struct Side(Vec<f64>);

impl Side {
    fn seconds(&self) -> f64 {
        self.0.len() as f64 / RATE
    }

    fn between(&self, from: f64, to: f64) -> Side {
        Side(self.0[(from * RATE) as usize..(to * RATE) as usize].to_vec())
    }

    fn peak(&self) -> f64 {
        self.0.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// When the wave goes from well below zero to well above it.
    fn rises(&self) -> Vec<f64> {
        let threshold = (self.peak() / 3.0).max(10.0);
        let loud: Vec<_> = self.0.iter().enumerate().filter(|(_, sample)| sample.abs() > threshold).collect();
        loud.windows(2)
            .filter(|pair| *pair[0].1 < 0.0 && *pair[1].1 > 0.0)
            .map(|pair| pair[1].0 as f64 / RATE)
            .collect()
    }

    fn hertz(&self) -> f64 {
        let rises = self.rises();
        (rises.len() - 1) as f64 / (rises[rises.len() - 1] - rises[0])
    }

    /// It is one tone, in tune within 0.2%, which begins and ends within 6 ms of those times.
    #[track_caller]
    fn is_tone(&self, hertz: f64, from: f64, to: f64) {
        let rises = self.rises();
        assert!(rises.len() > 1, "it is silent");
        let (found, first, last) = (self.hertz(), rises[0], rises[rises.len() - 1]);
        let is_right = (found / hertz - 1.0).abs() < 0.002 && (first - from).abs() < 0.006 && (last - to).abs() < 0.006;
        assert!(is_right, "it is {found} Hz from {first} to {last} s");
    }
}
