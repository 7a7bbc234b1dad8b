//! What a machine sounds like.
//!
//! The machine holds only what a guest can see of its sound cards, and gives a [`Soundtrack`] of timed signals for each
//! frame. A [`Mixer`] turns those into stereo samples, and a [`Playback`] carries the samples to a sound device. So
//! snapshots stay small, and a run that nobody hears synthesises nothing.
//!
//! [`Soundtrack`]: vgarun_machine::Soundtrack

mod converters;
mod fm;
mod general_midi;
mod midi;
mod midi_file;
mod mixer;
mod playback;

pub use general_midi::Soundfont;
pub use midi_file::MidiFile;
pub use mixer::Mixer;
pub use playback::Playback;

/// The samples in a second of the mix.
pub const RATE: u32 = 48_000;

/// Left and right.
pub type Sample = [i16; 2];

/// A sample on its way through the mix, on the same scale.
type Level = [f32; 2];

const NANOSECONDS: u64 = 1_000_000_000;

/// How many whole samples lie before a time in nanoseconds. Counting from power-on keeps rounding from adding up.
fn samples_until(time: u64) -> u64 {
    (u128::from(time) * u128::from(RATE) / u128::from(NANOSECONDS)) as u64
}

/// Makes a function of the side, 0 for left and 1 for right, into a pair.
fn both<T>(side: impl FnMut(usize) -> T) -> [T; 2] {
    std::array::from_fn(side)
}
