//! The DAC (3C6h to 3C9h): 256 colours, each with six bits of red, green and blue, or on a Super VGA's request eight.
//!
//! Not emulated: the snow that some cards show while it is being written.

#[derive(Clone, PartialEq)]
pub(crate) struct Dac {
    pub(crate) entries: [[u8; 3]; 256],
    pub(crate) pel_mask: u8,
    read_index: u8,
    write_index: u8,
    /// Red, green or blue: the one that the next access to the data port is for.
    component: u8,
    /// The colour being written, which is held back until it is whole.
    pending: [u8; 3],
    reading: bool,
    is_wide: bool,
}

impl Default for Dac {
    fn default() -> Dac {
        let (read_index, write_index, component, pending, reading, is_wide) = Default::default();
        Dac { entries: [[0; 3]; 256], pel_mask: 0xFF, read_index, write_index, component, pending, reading, is_wide }
    }
}

impl Dac {
    pub(crate) fn begin_writing(&mut self, index: u8) {
        (self.write_index, self.component, self.reading) = (index, 0, false);
    }

    /// The chip fetches the entry at once, which moves on the index that 3C8h shows.
    pub(crate) fn begin_reading(&mut self, index: u8) {
        (self.read_index, self.write_index, self.component, self.reading) = (index, index.wrapping_add(1), 0, true);
    }

    pub(crate) fn write(&mut self, value: u8) {
        self.pending[usize::from(self.component)] = if self.is_wide { value } else { value & 0x3F };
        if self.next_component() {
            self.entries[usize::from(self.write_index)] = self.pending;
            self.write_index = self.write_index.wrapping_add(1);
        }
    }

    pub(crate) fn read(&mut self) -> u8 {
        let value = self.entries[usize::from(self.read_index)][usize::from(self.component)];
        if self.next_component() {
            self.read_index = self.read_index.wrapping_add(1);
        }
        value
    }

    pub(crate) fn state(&self) -> u8 {
        if self.reading { 3 } else { 0 }
    }

    /// The entry and component that the next write is for.
    pub(crate) fn write_position(&self) -> (u8, u8) {
        (self.write_index, self.component)
    }

    /// An entry with eight bits a component, scaled so that 63 becomes 255.
    pub(crate) fn rgb(&self, entry: u8) -> [u8; 3] {
        self.entries[usize::from(entry)].map(|value| if self.is_wide { value } else { value << 2 | value >> 4 })
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.is_wide
    }

    pub(crate) fn set_wide(&mut self, is_wide: bool) {
        let dropped_bits = if is_wide { 0 } else { 2 };
        self.entries = std::array::from_fn(|entry| self.rgb(entry as u8).map(|level| level >> dropped_bits));
        self.pending = self.pending.map(|level| if is_wide { level } else { level & 0x3F });
        self.is_wide = is_wide;
    }

    /// Returns whether that completed an entry.
    fn next_component(&mut self) -> bool {
        self.component = (self.component + 1) % 3;
        self.component == 0
    }
}
