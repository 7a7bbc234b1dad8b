//! What the sound hardware was told to play. A guest cannot hear, so making samples of it is no part of the machine.

/// The sound of one stretch of a run. Times are nanoseconds since power-on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Soundtrack {
    /// Each device's signals are in order of time. A card fetches ahead, so the last may lie just after the end.
    pub signals: Vec<(u64, Signal)>,
    /// When the stretch ends.
    pub end: u64,
}

/// One change in what a device plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The speaker's next sample.
    Speaker(i16),
    /// The level of the Covox.
    Covox(i16),
    /// The level of the Sound Blaster's converters.
    Blaster {
        /// Left and right.
        levels: [i16; 2],
        /// The nanoseconds between the samples of a transfer, or 0 if the program sets each level itself.
        period: u32,
    },
    /// By how many decibels the Sound Blaster's mixer turns each source down, left and right.
    Attenuation {
        /// For the converters.
        voice: [u8; 2],
        /// For the OPL3.
        fm: [u8; 2],
    },
    /// A write to the OPL3.
    Fm {
        /// The second bank begins at 100h.
        register: u16,
        /// What was written.
        value: u8,
    },
    /// A byte sent to the MIDI cable.
    Midi(u8),
}

/// What a write to a sound card's data port has just reached, for a trace to put into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoundLatches {
    /// The OPL3 register that is selected.
    pub fm_register: u16,
    /// The same for the Sound Blaster's mixer.
    pub mixer_register: u8,
    /// The Sound Blaster's latest command.
    pub blaster_command: u8,
    /// How many bytes have followed that command.
    pub blaster_parameters: usize,
}
