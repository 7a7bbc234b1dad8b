//! Setting and reporting the mode: functions 00h and 0Fh.

use vgarun_cpu::Registers;

use super::cursor::UNDERLINE_CURSOR;
use super::data_area::{self as data, MEMORY_KEPT};
use super::modes::{Layout, Mode};
use super::screen::Screen;
use super::text::GREY_ON_BLACK;
use super::{Unsupported, Video, ports, rom};

impl Video<'_> {
    /// Bit 7 of the number keeps video memory as it is.
    pub(super) fn set_mode(&mut self, request: u8) -> Result<(), Unsupported> {
        let number = request & !MEMORY_KEPT;
        let mut mode = Mode::find(number).ok_or(Unsupported::Mode(number.into()))?;
        if mode.layout == Layout::Text && !self.flag(data::OPTIONS, data::TEXT_400_LINES) {
            mode.lines =
                if self.flag(data::OPTIONS, data::TEXT_200_LINES) && !mode.is_monochrome() { 200 } else { 350 };
        }
        self.enter_mode(mode, request & MEMORY_KEPT != 0);
        Ok(())
    }

    pub(super) fn enter_mode(&mut self, mode: Mode, keep_memory: bool) {
        self.vga.blank_frame(self.now);
        self.vga.set_extension(None, self.now);
        self.vga.set_bank(0);
        self.vga.set_wide_dac(false, self.now);
        self.set_all_registers(&mode.registers());
        if !self.flag(data::OPTIONS, data::KEEP_PALETTE) {
            self.output(ports::PEL_MASK, 0xFF);
            self.load_colours(0, &mode.palette().colours());
        }
        self.describe_mode(&mode);
        self.set_flag(data::CONTROL, MEMORY_KEPT, keep_memory);
        if !keep_memory {
            self.clear_video_memory();
            self.vga.clear_super_memory(self.now);
        }
        let font = mode.font();
        if mode.layout == Layout::Text {
            self.load_glyphs(0, 0, font.height, font.glyphs);
            self.set_cursor_shape(UNDERLINE_CURSOR);
            self.set_vector(data::FONT_VECTOR, rom::FONT_8X8.address);
        } else {
            self.set_vector(data::FONT_VECTOR, font.address);
        }
    }

    pub(super) fn report_mode(&mut self, registers: &mut Registers) {
        registers.set_al(self.memory.read(data::MODE) | self.memory.read(data::CONTROL) & MEMORY_KEPT);
        registers.set_ah(self.memory.read(data::COLUMNS));
        registers.set_bh(self.memory.read(data::ACTIVE_PAGE));
    }

    fn describe_mode(&mut self, mode: &Mode) {
        let (height, crtc_port) = (u16::from(mode.font().height), self.crtc_port());
        self.set_byte(data::MODE, mode.number);
        self.set_word(data::COLUMNS, mode.columns.into());
        self.set_word(data::PAGE_SIZE, mode.page_size);
        self.set_word(data::PAGE_START, 0);
        (0..data::PAGES).for_each(|page| self.set_word(data::cursor_address(page), 0));
        self.set_word(data::CURSOR_SHAPE, UNDERLINE_CURSOR);
        self.set_byte(data::ACTIVE_PAGE, 0);
        self.set_word(data::CRTC_PORT, crtc_port);
        self.set_byte(data::CGA_MODE, mode.cga_mode);
        self.set_byte(data::CGA_COLOURS, if mode.layout == Layout::Cga2 { 0x3F } else { 0x30 });
        self.set_byte(data::LAST_ROW, (mode.lines / height - 1) as u8);
        self.set_word(data::CHARACTER_HEIGHT, height);
    }

    /// Text modes leave the fonts alone. Graphics modes clear all four planes, even what they cannot show.
    fn clear_video_memory(&mut self) {
        let screen = Screen::new(self.memory, 0);
        let (blank, size) = match screen.mode.layout {
            Layout::Text => ([b' ', GREY_ON_BLACK, 0, 0], 0x8000),
            Layout::Cga4 | Layout::Cga2 => ([0; 4], 0x8000),
            Layout::Planar | Layout::Chained => ([0; 4], 0x1_0000),
        };
        self.fill_groups(&screen, 0, size / usize::from(screen.group_size()), blank);
        if screen.mode.layout != Layout::Text {
            self.vga.memory_mut(self.now).fill([0; 4]);
        }
    }
}
