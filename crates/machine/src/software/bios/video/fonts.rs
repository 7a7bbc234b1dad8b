//! The character generator: function 11h.

use vgarun_cpu::{FarAddress, Registers};

use super::cursor::UNDERLINE_CURSOR;
use super::modes::{DOUBLE_SCAN, SYNC_350_LINES, SYNC_480_LINES};
use super::rom::{self, FONT_8X8, FONT_8X14, FONT_8X16, Font};
use super::screen::{Screen, TALLEST_GLYPH};
use super::{Unsupported, Video, data_area as data, ports};

const FONT_PLANE: usize = 2;

impl Video<'_> {
    pub(super) fn font_service(&mut self, registers: &mut Registers) -> Result<(), Unsupported> {
        let table = FarAddress::new(registers.es(), registers.bp());
        match registers.al() {
            0x00 | 0x10 => {
                let (height, count) = (registers.bh().clamp(1, TALLEST_GLYPH), usize::from(registers.cx().min(256)));
                let glyphs = self.read_buffer(table, count * usize::from(height));
                self.load_text_font(registers, registers.dl(), height, &glyphs);
            }
            0x01 | 0x11 => self.load_rom_font(registers, FONT_8X14),
            0x02 | 0x12 => self.load_rom_font(registers, FONT_8X8),
            0x04 | 0x14 => self.load_rom_font(registers, FONT_8X16),
            0x03 => self.set(ports::CHARACTER_MAP_SELECT, registers.bl()),
            0x20 => self.set_vector(data::UPPER_FONT_VECTOR, table),
            0x21 => self.set_graphics_font(registers, table, registers.cl()),
            0x22 => self.set_graphics_font(registers, FONT_8X14.address, FONT_8X14.height),
            0x23 => self.set_graphics_font(registers, FONT_8X8.address, FONT_8X8.height),
            0x24 => self.set_graphics_font(registers, FONT_8X16.address, FONT_8X16.height),
            0x30 => self.report_font(registers),
            other => return Err(Unsupported::Subfunction(0x11, other)),
        }
        Ok(())
    }

    /// Copies glyphs into one of the card's eight font blocks.
    pub(super) fn load_glyphs(&mut self, block: u8, first: u8, height: u8, glyphs: &[u8]) {
        let block_start = usize::from(block & 3) * 0x4000 + usize::from(block >> 2 & 1) * 0x2000;
        let memory = &mut self.vga.memory_mut(self.now)[block_start..];
        let slots = memory.chunks_mut(TALLEST_GLYPH.into()).skip(first.into());
        for (slot, glyph) in slots.zip(glyphs.chunks(height.into())) {
            slot.iter_mut().zip(glyph).for_each(|(planes, &dots)| planes[FONT_PLANE] = dots);
        }
    }

    fn load_rom_font(&mut self, registers: &Registers, font: Font) {
        self.load_text_font(registers, 0, font.height, font.glyphs);
    }

    /// Subfunctions from 10h up also fit the screen to the font.
    fn load_text_font(&mut self, registers: &Registers, first: u8, height: u8, glyphs: &[u8]) {
        self.load_glyphs(registers.bl(), first, height, glyphs);
        if registers.al() >= 0x10 {
            self.fit_rows(height);
        }
    }

    /// The lines that the monitor shows, and how many of them each line of a glyph takes.
    pub(super) fn raster(&mut self) -> (u16, u16) {
        let lines = match self.input(ports::MISC_OUTPUT_READ) & SYNC_480_LINES {
            SYNC_350_LINES => 350,
            SYNC_480_LINES => 480,
            _ => 400,
        };
        (lines, if self.get(ports::MAXIMUM_SCAN_LINE) & DOUBLE_SCAN != 0 { 2 } else { 1 })
    }

    fn fit_rows(&mut self, height: u8) {
        let (lines, repeats) = self.raster();
        let row_lines = u16::from(height) * repeats;
        let rows = (lines / row_lines).min(256);
        self.set_bits(ports::MAXIMUM_SCAN_LINE, 0x1F, height - 1);
        self.set(ports::VERTICAL_DISPLAY_END, (rows * row_lines - 1) as u8);
        if Screen::new(self.memory, 0).mode.is_monochrome() {
            self.set_bits(ports::UNDERLINE_LOCATION, 0x1F, height - 1);
        }
        // IBM's BIOS leaves this much between pages.
        const PAGE_GAP: u16 = 0x100;
        let page_size = self.memory.word(data::COLUMNS).wrapping_mul(rows * 2).wrapping_add(PAGE_GAP);
        self.set_word(data::PAGE_SIZE, page_size);
        self.set_byte(data::LAST_ROW, (rows - 1) as u8);
        self.set_word(data::CHARACTER_HEIGHT, height.into());
        self.set_cursor_shape(UNDERLINE_CURSOR);
    }

    fn set_graphics_font(&mut self, registers: &Registers, glyphs: FarAddress, height: u8) {
        let rows = match registers.bl() {
            0 => registers.dl(),
            1 => 14,
            3 => 43,
            _ => 25,
        };
        self.set_vector(data::FONT_VECTOR, glyphs);
        self.set_word(data::CHARACTER_HEIGHT, height.into());
        self.set_byte(data::LAST_ROW, rows.wrapping_sub(1));
    }

    /// The height and the last row are those of the screen, whichever font is asked for.
    fn report_font(&self, registers: &mut Registers) {
        registers.set_cx(self.memory.word(data::CHARACTER_HEIGHT));
        registers.set_dl(self.memory.read(data::LAST_ROW));
        let address = match registers.bh() {
            0 => self.memory.pointer(data::UPPER_FONT_VECTOR),
            1 => self.memory.pointer(data::FONT_VECTOR),
            2 => FONT_8X14.address,
            3 => FONT_8X8.address,
            4 => rom::FONT_8X8_UPPER_HALF,
            5 | 7 => rom::NINE_DOT_GLYPHS,
            6 => FONT_8X16.address,
            _ => return,
        };
        registers.set_es(address.segment);
        registers.set_bp(address.offset);
    }
}
