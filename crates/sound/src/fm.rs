//! The OPL3's sound, which the `oplon` crate synthesises. Pitch, keys and drums are handled here, because the crate
//! strikes a held key again at each change of pitch, and leaves out some other rules of the chip.

use std::ops::Range;

use oplon::Opl2;

use crate::{Level, RATE, both};

/// The chip's numbers are small beside a sample's. This gives the balance with other sources that games were made for.
const LOUDNESS: f32 = 2.0;

// Each channel has one of these, at this number plus its own within the bank.
const PITCH: u8 = 0xA0;
const KEY_AND_OCTAVE: u8 = 0xB0;
const OUTPUT: u8 = 0xC0;
const KEY_DOWN: u8 = 0x20;
const BOTH_SIDES: u8 = 0x30;
const CHANNELS_PER_BANK: usize = 9;

/// In the first bank.
const DRUMS: u8 = 0xBD;
const DRUMS_ON: u8 = 0x20;
const BASS_DRUM: u8 = 0x10;
const OTHER_DRUMS: u8 = 0x0F;
const DRUM_CHANNELS: Range<usize> = 6..9;

/// In the second bank. It has a bit for each of the channels 0 to 2, in each bank, that is joined to the third after it.
const FOUR_OPERATOR_PAIRS: usize = 0x04;

pub(crate) struct Fm {
    chip: Opl2,
    /// Every drum is twice as loud as a note, but the crate's bass drum is not. So that has a chip to itself.
    bass_drum: Opl2,
    banks: [[u8; 0x100]; 2],
}

impl Fm {
    pub(crate) fn new() -> Fm {
        Fm { chip: Opl2::new(RATE), bass_drum: Opl2::new(RATE), banks: [[0; _]; 2] }
    }

    pub(crate) fn write(&mut self, register: u16, value: u8) {
        let [bank, register] = register.to_be_bytes();
        let (bank, channel) = (usize::from(bank), usize::from(register & 0xF));
        let earlier = std::mem::replace(&mut self.banks[bank][usize::from(register)], value);
        match register & 0xF0 {
            _ if (bank, register) == (0, DRUMS) => self.play_drums(value),
            PITCH if channel < CHANNELS_PER_BANK => self.play(bank, channel, false),
            KEY_AND_OCTAVE if channel < CHANNELS_PER_BANK => {
                self.play(bank, channel, (earlier ^ value) & KEY_DOWN != 0)
            }
            // An OPL2 has one output, whatever those bits say.
            OUTPUT if !self.chip.opl3_enabled() => self.pass_on(bank, register, value | BOTH_SIDES),
            _ => self.pass_on(bank, register, value),
        }
    }

    fn pass_on(&mut self, bank: usize, register: u8, value: u8) {
        for chip in [&mut self.chip, &mut self.bass_drum] {
            if bank == 0 { chip.write_reg(register, value) } else { chip.write_reg_high(register, value) }
        }
    }

    /// Follows a change in a channel's pitch or key.
    fn play(&mut self, bank: usize, channel: usize, has_key_moved: bool) {
        let [low, high] = [PITCH, KEY_AND_OCTAVE].map(|first| self.banks[bank][usize::from(first) + channel]);
        let (pitch, octave) = (u16::from_le_bytes([low, high & 3]), high >> 2 & 7);
        let pairs = if self.chip.opl3_enabled() { self.banks[1][FOUR_OPERATOR_PAIRS] >> (3 * bank) } else { 0 };
        // The first channel of a pair gives the pitch and the key to both.
        let driven: &[usize] = match (channel, pairs & 1 << (channel % 3) != 0) {
            (0..3, true) => &[channel, channel + 3],
            (3..6, true) => &[],
            _ => &[channel],
        };
        for channel in driven.iter().map(|channel| bank * CHANNELS_PER_BANK + channel) {
            self.chip.set_frequency(channel, pitch, octave);
            self.bass_drum.set_frequency(channel, pitch, octave);
            let is_drum = self.chip.rhythm_enabled() && DRUM_CHANNELS.contains(&channel);
            if has_key_moved && high & KEY_DOWN == 0 {
                self.chip.key_off(channel);
            } else if has_key_moved && !is_drum {
                self.chip.key_on(channel);
            }
        }
    }

    fn play_drums(&mut self, value: u8) {
        for (chip, left_out) in [(&mut self.chip, BASS_DRUM), (&mut self.bass_drum, OTHER_DRUMS)] {
            // Turning the drums off lets go of them.
            if value & DRUMS_ON == 0 && chip.rhythm_enabled() {
                chip.write_rhythm(DRUMS_ON);
            }
            chip.write_rhythm(value & !left_out);
        }
    }

    pub(crate) fn add_to(&mut self, mix: &mut [Level], gain: Level) {
        add(&mut self.chip, mix, gain.map(|gain| gain * LOUDNESS));
        if self.bass_drum.any_active() {
            add(&mut self.bass_drum, mix, gain.map(|gain| gain * LOUDNESS * 2.0));
        }
    }
}

fn add(chip: &mut Opl2, mix: &mut [Level], gain: Level) {
    for level in mix {
        let sample: [i32; 2] = chip.render_frame().into();
        *level = both(|side| level[side] + sample[side] as f32 * gain[side]);
    }
}
