//! The video BIOS (INT 10h) of an IBM VGA with a colour monitor: modes 0 to 7 and 0Dh to 13h. `vesa` adds more.
//!
//! All of its state is where programs expect to find it, in the BIOS data area and the card's registers.
//!
//! Not emulated: the light pen and a second adapter.

mod adapter;
mod colours;
mod cursor;
mod data_area;
mod fonts;
mod mode_set;
mod modes;
mod palettes;
mod ports;
mod rom;
mod screen;
mod state;
mod super_modes;
mod surface;
pub(super) mod tables;
mod text;
mod vesa;
mod vesa_information;

#[cfg(test)]
mod tests;

use vgarun_cpu::{Access, FarAddress, Memory, Registers};
use vgarun_vga::Vga;

use crate::hardware::board::memory_map::{peek, poke};
use crate::interface::notice::UnsupportedVideo as Unsupported;
use crate::software::call::{AccessLog, Call};
pub(crate) use data_area::Position;
use screen::Screen;
use text::Direction;
pub(crate) use text::{BELL, GREY_ON_BLACK};
pub(crate) use vesa::Vesa;

pub(crate) const GLYPHS_8X16: &[u8] = rom::FONT_8X16.glyphs;

/// Places the fonts and tables at C0000h and F000:FA6E, sets vectors 1Fh and 43h and the video part of the BIOS data
/// area, and enters mode 3. It belongs at tick 0, after the system ROM and the default vectors are in place.
pub(crate) fn power_on(memory: &mut Memory, vga: &mut Vga) {
    rom::install(memory);
    let mut video = Video { memory, vga, now: 0, accesses: None, duration: &mut 0 };
    video.set_vector(data_area::UPPER_FONT_VECTOR, rom::FONT_8X8_UPPER_HALF);
    video.set_byte(data_area::CONTROL, data_area::HAS_256_KB);
    video.set_byte(data_area::SWITCHES, data_area::ENHANCED_COLOUR_DISPLAY);
    video.set_byte(data_area::OPTIONS, data_area::VGA_ACTIVE | data_area::TEXT_400_LINES);
    video.enter_mode(modes::POWER_ON, false);
}

/// Serves a call of INT 10h.
pub(crate) fn service(call: &mut Call) -> Result<(), Unsupported> {
    let mut registers = *call.registers;
    let result = Video::during(call).service(&mut registers);
    *call.registers = registers;
    result
}

/// The cursor on the active page.
pub(crate) fn cursor(memory: &Memory) -> Position {
    data_area::cursor(memory, data_area::active_page(memory))
}

/// The bottom right cell of the screen.
pub(crate) fn last_cell(memory: &Memory) -> Position {
    Screen::new(memory, 0).last
}

/// The active page as rows of code page 437. In graphics modes, cells that match no glyph are spaces.
pub(crate) fn screen_rows(memory: &Memory, vga: &Vga) -> Vec<Vec<u8>> {
    let screen = Screen::new(memory, data_area::active_page(memory));
    let character = |row, column| match screen.read_cell(memory, vga, Position { row, column }) {
        (0, _) => b' ',
        (character, _) => character,
    };
    (0..=screen.last.row).map(|row| (0..=screen.last.column).map(|column| character(row, column)).collect()).collect()
}

/// Serves the call if it is function 0Ch in plain mode 13h, which beginners and tiny intros make for every pixel.
/// [`Video::service`] gives the same result, but the processor has to pause for it.
#[inline]
pub(crate) fn put_pixel_at_once(registers: &Registers, ram: &[u8], vga: &mut Vga, now: u64) -> bool {
    let is_plain =
        registers.ah() == 0x0C && ram[data_area::MODE as usize] == 0x13 && ram[data_area::COLUMNS as usize] == 40;
    if is_plain {
        let offset = usize::from(registers.dx().wrapping_mul(320).wrapping_add(registers.cx()));
        vga.memory_mut(now)[offset & !3][offset & 3] = registers.al();
    }
    is_plain
}

/// The video BIOS for the length of one call.
pub(crate) struct Video<'a> {
    pub(crate) memory: &'a mut Memory,
    pub(crate) vga: &'a mut Vga,
    pub(crate) now: u64,
    /// Where its writes to memory and to ports are recorded, when someone is watching.
    pub(crate) accesses: Option<&'a mut AccessLog>,
    /// The ticks that the call takes, to which work on a large screen adds.
    pub(crate) duration: &'a mut u64,
}

impl Video<'_> {
    pub(crate) fn during<'a>(call: &'a mut Call) -> Video<'a> {
        let Call { memory, board, now, accesses, duration, .. } = call;
        Video { memory, vga: &mut board.vga, now: *now, accesses: accesses.as_deref_mut(), duration }
    }

    /// INT 10h. It changes no flags.
    fn service(&mut self, registers: &mut Registers) -> Result<(), Unsupported> {
        let (al, bh, bl, cx, dx) = (registers.al(), registers.bh(), registers.bl(), registers.cx(), registers.dx());
        match registers.ah() {
            0x00 => self.set_mode(al)?,
            0x01 => self.set_cursor_shape(cx),
            0x02 => self.move_cursor(bh, dx.into()),
            0x03 => self.report_cursor(registers),
            0x04 => registers.set_ah(0), // The light pen has not been pressed.
            0x05 => self.show_page(al),
            0x06 => self.scroll(Direction::Up, al, cx.into(), dx.into(), bh),
            0x07 => self.scroll(Direction::Down, al, cx.into(), dx.into(), bh),
            0x08 => self.read_character(registers),
            0x09 => self.repeat_character(bh, al, text::Ink::Attribute(bl), cx),
            0x0A => self.repeat_character(bh, al, text::Ink::GraphicsColour(bl), cx),
            0x0B => self.set_cga_colours(bh, bl),
            0x0C => self.put_pixel(&Screen::new(self.memory, bh), cx, dx, al),
            0x0D => registers.set_al(Screen::new(self.memory, bh).pixel(self.vga, cx, dx)),
            0x0E => self.type_on_active_page(al, text::Ink::GraphicsColour(bl)),
            0x0F => self.report_mode(registers),
            0x10 => self.palette_service(registers)?,
            0x11 => self.font_service(registers)?,
            0x12 => self.option_service(registers)?,
            0x13 => self.write_string(registers),
            0x1A => adapter::display_combination(registers),
            0x1B => self.report_state(registers),
            0x1C => self.state_service(registers)?,
            // Probes for a Hercules driver, the EGA register library and TopView's buffer, which find none.
            0xEF | 0xFA | 0xFE | 0xFF => {}
            0x4F => return Err(Unsupported::Vesa),
            function => return Err(Unsupported::Function(function)),
        }
        Ok(())
    }

    /// Prints for DOS, on the active page. With no attribute, a text cell keeps its own and graphics are white.
    pub(crate) fn teletype(&mut self, character: u8, attribute: Option<u8>) {
        const WHITE: u8 = 15;
        self.type_on_active_page(character, attribute.map_or(text::Ink::GraphicsColour(WHITE), text::Ink::Attribute));
    }

    /// Blanks a window of the active page for DOS.
    pub(crate) fn erase(&mut self, first: Position, last: Position, attribute: Option<u8>) {
        let attribute = attribute.unwrap_or(GREY_ON_BLACK);
        self.scroll(Direction::Up, 0, first, last, if self.vga.is_text() { attribute } else { attribute >> 4 & 7 });
    }

    /// Moves the cursor on the active page.
    pub(crate) fn place_cursor(&mut self, to: Position) {
        self.move_cursor(data_area::active_page(self.memory), to);
    }

    fn record(&mut self, access: Access) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push(access);
        }
    }

    fn set_byte(&mut self, address: u32, value: u8) {
        let old = peek(self.memory, self.vga, address);
        self.record(Access::Write { address, size: 1, value: value.into(), old: old.into() });
        poke(self.memory, self.vga, address, value, self.now);
    }

    fn set_word(&mut self, address: u32, value: u16) {
        (address..).zip(value.to_le_bytes()).for_each(|(address, byte)| self.set_byte(address, byte));
    }

    fn set_vector(&mut self, address: u32, target: FarAddress) {
        self.set_word(address, target.offset);
        self.set_word(address + 2, target.segment);
    }

    fn read_buffer(&self, start: FarAddress, length: usize) -> Vec<u8> {
        (0..length).map(|index| peek(self.memory, self.vga, start.advanced(index as u16).linear())).collect()
    }

    fn write_buffer(&mut self, start: FarAddress, bytes: &[u8]) {
        bytes.iter().enumerate().for_each(|(index, &byte)| self.set_byte(start.advanced(index as u16).linear(), byte));
    }
}
