//! The Roland MPU-401, a MIDI port with data at 330h and commands and status at 331h.
//!
//! It is in UART mode from the start, as small intros expect: each byte of data goes straight out.
//!
//! Not emulated: the sequencer of its "intelligent" mode, MIDI input, and the time that a byte takes on the cable.

const ACKNOWLEDGE: u8 = 0xFE;
/// Bit 6 of the status is always clear, since there is always room to write.
const IDLE_STATUS: u8 = 0x3F;
const NOTHING_TO_READ: u8 = 0x80;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mpu {
    owes_acknowledgement: bool,
}

impl Mpu {
    pub(crate) fn read_data(&mut self) -> u8 {
        self.owes_acknowledgement = false;
        ACKNOWLEDGE
    }

    pub(crate) fn read_status(&self) -> u8 {
        IDLE_STATUS | if self.owes_acknowledgement { 0 } else { NOTHING_TO_READ }
    }

    /// Acknowledges any command, and says whether it is emulated.
    pub(crate) fn command(&mut self, command: u8) -> bool {
        self.owes_acknowledgement = true;
        // Reset, UART mode, and the commands that only announce data.
        matches!(command, 0xFF | 0x3F | 0xD0..=0xD7 | 0xDF)
    }
}
