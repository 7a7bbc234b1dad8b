//! The palette registers and the DAC: functions 0Bh and 10h.

use vgarun_cpu::{FarAddress, Registers};

use super::modes::Layout;
use super::palettes::grey;
use super::ports::{ATTRIBUTE_MODE, COLOUR_SELECT, OVERSCAN_COLOUR, PEL_MASK, Register};
use super::screen::Screen;
use super::{Unsupported, Video, data_area as data};

// In the attribute mode register.
const BLINK: u8 = 0x08;
const PAGES_OF_16: u8 = 0x80;

/// The registers in the tables of subfunctions 02h and 09h.
fn palette_and_border() -> impl Iterator<Item = Register> {
    (0..16).map(Register::Attribute).chain([OVERSCAN_COLOUR])
}

impl Video<'_> {
    /// Function 0Bh: sets the background and border if `what` is 0, and otherwise chooses a CGA palette.
    pub(super) fn set_cga_colours(&mut self, what: u8, value: u8) {
        const BRIGHT: u8 = 0x10;
        const CYAN_MAGENTA_WHITE: u8 = 0x20;
        let layout = Screen::new(self.memory, 0).mode.layout;
        if what == 0 {
            self.set_byte(data::CGA_COLOURS, self.memory.read(data::CGA_COLOURS) & 0xE0 | value & 0x1F);
            let signals = value & 7 | value << 1 & BRIGHT;
            self.set(OVERSCAN_COLOUR, signals);
            if !matches!(layout, Layout::Text | Layout::Chained) {
                self.set(Register::Attribute(0), signals);
            }
        } else {
            self.set_flag(data::CGA_COLOURS, CYAN_MAGENTA_WHITE, value & 1 != 0);
        }
        if layout == Layout::Cga4 {
            let colours = self.memory.read(data::CGA_COLOURS);
            let shared = colours & BRIGHT | u8::from(colours & CYAN_MAGENTA_WHITE != 0);
            (1..4).for_each(|colour| self.set(Register::Attribute(colour), shared | colour << 1));
        }
    }

    /// Function 10h.
    pub(super) fn palette_service(&mut self, registers: &mut Registers) -> Result<(), Unsupported> {
        let (bh, bl, count) = (registers.bh(), registers.bl(), usize::from(registers.cx()));
        let table = FarAddress::new(registers.es(), registers.dx());
        match registers.al() {
            0x00 => self.set(Register::Attribute(bl), bh),
            0x01 => self.set(OVERSCAN_COLOUR, bh),
            0x02 => {
                let values = self.read_buffer(table, palette_and_border().count());
                palette_and_border().zip(values).for_each(|(register, value)| self.set(register, value));
            }
            0x03 => {
                self.set_bits(ATTRIBUTE_MODE, BLINK, bl << 3);
                self.set_flag(data::CGA_MODE, data::BLINKING, bl & 1 != 0);
            }
            0x07 => registers.set_bh(self.get(Register::Attribute(bl))),
            0x08 => registers.set_bh(self.get(OVERSCAN_COLOUR)),
            0x09 => {
                let values: Vec<u8> = palette_and_border().map(|register| self.get(register)).collect();
                self.write_buffer(table, &values);
            }
            0x10 => self.load_colours(bl, &[[registers.dh(), registers.ch(), registers.cl()]]),
            0x12 => self.load_colours(bl, self.read_buffer(table, count * 3).as_chunks().0),
            0x13 if bl == 0 => self.set_bits(ATTRIBUTE_MODE, PAGES_OF_16, bh << 7),
            0x13 => {
                let shift = self.colour_page_shift();
                self.set(COLOUR_SELECT, bh << shift & 0x0F);
            }
            0x15 => {
                let colour = self.read_dac(bl, 1);
                registers.set_dh(colour[0]);
                registers.set_cx(u16::from_be_bytes([colour[1], colour[2]]));
            }
            0x17 => {
                let components = self.read_dac(bl, count);
                self.write_buffer(table, &components);
            }
            0x18 => self.output(PEL_MASK, bl),
            0x19 => registers.set_bx(self.input(PEL_MASK).into()),
            0x1A => {
                let shift = self.colour_page_shift();
                registers.set_bl(u8::from(shift == 0));
                registers.set_bh((self.get(COLOUR_SELECT) & 0x0F) >> shift);
            }
            0x1B => {
                let components = self.read_dac(bl, count.min(256));
                self.load_greys(bl, components.as_chunks().0);
            }
            other => return Err(Unsupported::Subfunction(0x10, other)),
        }
        Ok(())
    }

    /// Loads DAC entries, as greys if function 12h has asked for that.
    pub(super) fn load_colours(&mut self, first: u8, colours: &[[u8; 3]]) {
        if self.flag(data::OPTIONS, data::SUM_TO_GREY) {
            self.load_greys(first, colours);
        } else {
            self.write_dac(first, colours.as_flattened());
        }
    }

    fn load_greys(&mut self, first: u8, colours: &[[u8; 3]]) {
        self.write_dac(first, &colours.iter().copied().flat_map(grey).collect::<Vec<u8>>());
    }

    /// Where a page number sits in the colour select register: the DAC is 16 pages of 16 entries, or 4 of 64.
    fn colour_page_shift(&mut self) -> u8 {
        if self.get(ATTRIBUTE_MODE) & PAGES_OF_16 != 0 { 0 } else { 2 }
    }
}
