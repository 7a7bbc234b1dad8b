//! The card's registers by name, reached through its ports as any program reaches them.

use vgarun_cpu::Access;

use super::Video;

const ATTRIBUTE: u16 = 0x3C0;
const MISC_OUTPUT: u16 = 0x3C2;
const SEQUENCER: u16 = 0x3C4;
pub(super) const PEL_MASK: u16 = 0x3C6;
const DAC_READ_INDEX: u16 = 0x3C7;
const DAC_WRITE_INDEX: u16 = 0x3C8;
const DAC_DATA: u16 = 0x3C9;
pub(super) const MISC_OUTPUT_READ: u16 = 0x3CC;
const GRAPHICS: u16 = 0x3CE;

/// Written to the attribute controller's index, this gives the palette back to the display.
const DISPLAY_ON: u8 = 0x20;

#[derive(Clone, Copy)]
pub(super) enum Register {
    Sequencer(u8),
    Crtc(u8),
    Graphics(u8),
    Attribute(u8),
}

pub(super) const CLOCKING_MODE: Register = Register::Sequencer(0x01);
pub(super) const CHARACTER_MAP_SELECT: Register = Register::Sequencer(0x03);
pub(super) const MAXIMUM_SCAN_LINE: Register = Register::Crtc(0x09);
pub(super) const VERTICAL_RETRACE_END: Register = Register::Crtc(0x11);
pub(super) const VERTICAL_DISPLAY_END: Register = Register::Crtc(0x12);
pub(super) const UNDERLINE_LOCATION: Register = Register::Crtc(0x14);
pub(super) const ATTRIBUTE_MODE: Register = Register::Attribute(0x10);
pub(super) const OVERSCAN_COLOUR: Register = Register::Attribute(0x11);
pub(super) const COLOUR_SELECT: Register = Register::Attribute(0x14);

// Pairs of CRTC registers, high byte first.
pub(super) const CURSOR_LINES: u8 = 0x0A;
pub(super) const START_ADDRESS: u8 = 0x0C;
pub(super) const CURSOR_LOCATION: u8 = 0x0E;

/// The miscellaneous output register, then the others in the order of [`indexed_registers`].
pub(super) const REGISTER_COUNT: usize = 61;

fn indexed_registers() -> impl Iterator<Item = Register> {
    let sequencer_and_crtc = (0..5).map(Register::Sequencer).chain((0..0x19).map(Register::Crtc));
    sequencer_and_crtc.chain((0..9).map(Register::Graphics)).chain((0..0x15).map(Register::Attribute))
}

impl Video<'_> {
    pub(super) fn input(&mut self, port: u16) -> u8 {
        self.vga.read_port(port, self.now)
    }

    pub(super) fn output(&mut self, port: u16, value: u8) {
        self.record(Access::Output { port, size: 1, value: value.into() });
        self.vga.write_port(port, value, self.now);
    }

    pub(super) fn crtc_port(&mut self) -> u16 {
        if self.input(MISC_OUTPUT_READ) & 1 != 0 { 0x3D4 } else { 0x3B4 }
    }

    pub(super) fn get(&mut self, register: Register) -> u8 {
        let index_port = self.select(register);
        let value = self.input(index_port + 1);
        if index_port == ATTRIBUTE {
            self.select(Register::Attribute(DISPLAY_ON));
            self.reset_attribute_flip_flop();
        }
        value
    }

    pub(super) fn set(&mut self, register: Register, value: u8) {
        match self.select(register) {
            ATTRIBUTE => {
                self.output(ATTRIBUTE, value);
                self.output(ATTRIBUTE, DISPLAY_ON);
                self.reset_attribute_flip_flop();
            }
            index_port => self.output(index_port + 1, value),
        }
    }

    pub(super) fn set_bits(&mut self, register: Register, mask: u8, bits: u8) {
        let old = self.get(register);
        self.set(register, old & !mask | bits & mask);
    }

    pub(super) fn set_crtc_pair(&mut self, first: u8, value: u16) {
        (first..).zip(value.to_be_bytes()).for_each(|(index, byte)| self.set(Register::Crtc(index), byte));
    }

    pub(super) fn all_registers(&mut self) -> Vec<u8> {
        let mut values = vec![self.input(MISC_OUTPUT_READ)];
        values.extend(indexed_registers().map(|register| self.get(register)));
        values
    }

    pub(super) fn set_all_registers(&mut self, values: &[u8]) {
        self.output(MISC_OUTPUT, values[0]);
        self.set(VERTICAL_RETRACE_END, 0); // Its top bit locks the first eight CRTC registers.
        indexed_registers().zip(&values[1..]).for_each(|(register, &value)| self.set(register, value));
    }

    pub(super) fn read_dac(&mut self, first: u8, count: usize) -> Vec<u8> {
        self.output(DAC_READ_INDEX, first);
        (0..count * 3).map(|_| self.input(DAC_DATA)).collect()
    }

    pub(super) fn write_dac(&mut self, first: u8, components: &[u8]) {
        self.output(DAC_WRITE_INDEX, first);
        components.iter().for_each(|&component| self.output(DAC_DATA, component));
    }

    /// Returns the port to which the index went.
    fn select(&mut self, register: Register) -> u16 {
        let (port, index) = match register {
            Register::Sequencer(index) => (SEQUENCER, index),
            Register::Crtc(index) => (self.crtc_port(), index),
            Register::Graphics(index) => (GRAPHICS, index),
            Register::Attribute(index) => {
                self.reset_attribute_flip_flop();
                (ATTRIBUTE, index)
            }
        };
        self.output(port, index);
        port
    }

    fn reset_attribute_flip_flop(&mut self) {
        let status_port = self.crtc_port() + 6;
        self.input(status_port);
    }
}
