//! Mixing each frame's sound, for the window and the captures.

use vgarun_machine::{Machine, Soundtrack};
use vgarun_sound::{Mixer, Sample};

use crate::capture::Sound;
use crate::soundfont::Instruments;

pub(super) struct Listener {
    instruments: Instruments,
    mixer: Mixer,
    /// A debugger that has gone back passes through frames again. They get a mixer of their own, which has heard up to
    /// this frame, so that the captures are left as they were.
    repeat: Option<(u64, Mixer)>,
}

impl Listener {
    pub(super) fn new(instruments: Instruments) -> Listener {
        Listener { mixer: instruments.mixer(), instruments, repeat: None }
    }

    /// The sound of the next stretch of the run. It has samples only if they are wanted.
    pub(super) fn hear(&mut self, track: Soundtrack, wants_samples: bool) -> Sound {
        Sound { samples: if wants_samples { self.mixer.mix(&track) } else { Vec::new() }, track }
    }

    /// The sound of a frame that the machine has finished once more.
    pub(super) fn hear_again(&mut self, machine: &Machine) -> Vec<Sample> {
        let (frame, track) = (machine.frames(), machine.soundtrack());
        let mut mixer = match self.repeat.take() {
            Some((last, mixer)) if last + 1 == frame => mixer,
            _ => self.instruments.mixer().starting_at(track.end, &machine.sound_settings()),
        };
        let samples = mixer.mix(&track);
        self.repeat = Some((frame, mixer));
        samples
    }
}
