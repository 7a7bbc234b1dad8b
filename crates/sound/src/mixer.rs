//! One stereo mix of every device.

use std::f32::consts::TAU;

use vgarun_machine::{Signal, Soundtrack};

use crate::converters::{Converter, Converters};
use crate::fm::Fm;
use crate::general_midi::{GeneralMidi, Soundfont};
use crate::midi::Parser;
use crate::{Level, NANOSECONDS, RATE, Sample, both, samples_until};

/// Like the capacitor at a card's output, the mix lets nothing below this through. So a level that is held fades away.
const LOWEST_HERTZ: f32 = 5.0;
/// The speaker's first sample in a frame may have begun in the frame before, so the converters are heard this late.
const CONVERTER_DELAY: f64 = 2.0;

/// Turns one soundtrack after another into samples at [`RATE`]. A synthesiser starts when the guest first uses it.
pub struct Mixer {
    /// The number of the next sample, counted from power-on.
    position: u64,
    converters: Converters,
    fm: Option<Fm>,
    midi: Parser,
    general_midi: Option<GeneralMidi>,
    /// Until it has been called.
    find_soundfont: Option<Box<dyn FnOnce() -> Option<Soundfont>>>,
    voice_gain: Level,
    fm_gain: Level,
    /// The running mean, which is taken away.
    bias: Level,
}

impl Mixer {
    /// A mixer that starts at power-on. At the first MIDI message it asks for a soundfont, and is silent without one.
    pub fn new(find_soundfont: impl FnOnce() -> Option<Soundfont> + 'static) -> Mixer {
        Mixer {
            position: 0,
            converters: Converters::default(),
            fm: None,
            midi: Parser::default(),
            general_midi: None,
            find_soundfont: Some(Box::new(find_soundfont)),
            voice_gain: [1.0; 2],
            fm_gain: [1.0; 2],
            bias: [0.0; 2],
        }
    }

    /// Starts later instead: at `time`, in nanoseconds, with the machine's `settings` as they are then.
    pub fn starting_at(mut self, time: u64, settings: &[Signal]) -> Mixer {
        self.position = samples_until(time);
        settings.iter().for_each(|&signal| self.obey(time, signal));
        self
    }

    /// The samples from the end of the last soundtrack to the end of this one.
    pub fn mix(&mut self, track: &Soundtrack) -> Vec<Sample> {
        let start = self.position;
        let mut mix = vec![[0.0; 2]; samples_until(track.end).saturating_sub(start) as usize];
        let mut synthesised = 0;
        for &(time, signal) in &track.signals {
            if let Signal::Fm { .. } | Signal::Midi(_) | Signal::Attenuation { .. } = signal {
                let until = (samples_until(time).saturating_sub(start) as usize).clamp(synthesised, mix.len());
                self.synthesise(&mut mix[synthesised..until]);
                synthesised = until;
            }
            self.obey(time, signal);
        }
        self.synthesise(&mut mix[synthesised..]);
        self.converters.add_to(&mut mix);
        self.position += mix.len() as u64;
        // Arithmetic is very slow on the tiny numbers that the mean would shrink to.
        self.bias = self.bias.map(|bias| if bias.abs() < 0.001 { 0.0 } else { bias });
        mix.into_iter().map(|level| self.output(level)).collect()
    }

    fn obey(&mut self, time: u64, signal: Signal) {
        let exact_position = time as f64 * (f64::from(RATE) / NANOSECONDS as f64);
        let delay = (exact_position - self.position as f64 + CONVERTER_DELAY).max(0.0);
        match signal {
            Signal::Speaker(level) => self.converters.set(Converter::Speaker, [level.into(); 2], delay, 0),
            Signal::Covox(level) => self.converters.set(Converter::Covox, [level.into(); 2], delay, 0),
            Signal::Blaster { levels, period } => {
                let level = both(|side| f32::from(levels[side]) * self.voice_gain[side]);
                self.converters.set(Converter::Blaster, level, delay, period);
            }
            Signal::Attenuation { voice, fm } => {
                let gain = |decibels: u8| 10f32.powf(-f32::from(decibels) / 20.0);
                (self.voice_gain, self.fm_gain) = (voice.map(gain), fm.map(gain));
            }
            Signal::Fm { register, value } => self.fm.get_or_insert_with(Fm::new).write(register, value),
            Signal::Midi(byte) => {
                let Some(message) = self.midi.push(byte) else { return };
                if let Some(find) = self.find_soundfont.take() {
                    self.general_midi = find().as_ref().map(GeneralMidi::new);
                }
                self.general_midi.iter_mut().for_each(|synthesiser| synthesiser.receive(message));
            }
        }
    }

    fn synthesise(&mut self, mix: &mut [Level]) {
        self.fm.iter_mut().for_each(|fm| fm.add_to(mix, self.fm_gain));
        self.general_midi.iter_mut().for_each(|synthesiser| synthesiser.add_to(mix));
    }

    fn output(&mut self, level: Level) -> Sample {
        both(|side| {
            let sample = level[side] - self.bias[side];
            self.bias[side] += sample * (TAU * LOWEST_HERTZ / RATE as f32);
            sample as i16
        })
    }
}
