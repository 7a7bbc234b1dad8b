//! The cursor and the display page: functions 01h to 03h and 05h.

use vgarun_cpu::Registers;

use super::data_area::{self as data, Position};
use super::modes::Layout;
use super::screen::{Screen, TALLEST_GLYPH};
use super::{Video, ports};

/// Lines 6 to 7 of a CGA's eight.
pub(super) const UNDERLINE_CURSOR: u16 = 0x0607;

impl Video<'_> {
    /// `shape` is the first line in its high byte and the last in its low byte.
    pub(super) fn set_cursor_shape(&mut self, shape: u16) {
        self.set_word(data::CURSOR_SHAPE, shape);
        let height = self.memory.read(data::CHARACTER_HEIGHT).clamp(1, TALLEST_GLYPH);
        let literal = self.flag(data::CONTROL, data::LITERAL_CURSOR);
        let lines = if literal { shape } else { u16::from_be_bytes(fit_cursor(shape.to_be_bytes(), height)) };
        self.set_crtc_pair(ports::CURSOR_LINES, lines);
    }

    pub(super) fn move_cursor(&mut self, page: u8, to: Position) {
        if page >= data::PAGES {
            return;
        }
        self.set_word(data::cursor_address(page), to.into());
        if page == data::active_page(self.memory) {
            let cell = u16::from(to.row) * u16::from(self.memory.read(data::COLUMNS)) + u16::from(to.column);
            self.set_crtc_pair(ports::CURSOR_LOCATION, cell.wrapping_add(self.memory.word(data::PAGE_START) / 2));
        }
    }

    pub(super) fn report_cursor(&self, registers: &mut Registers) {
        registers.set_dx(data::cursor(self.memory, registers.bh()).into());
        registers.set_cx(self.memory.word(data::CURSOR_SHAPE));
    }

    pub(super) fn show_page(&mut self, page: u8) {
        let screen = Screen::new(self.memory, page);
        let start = screen.offset(0, 0);
        self.set_byte(data::ACTIVE_PAGE, screen.page);
        self.set_word(data::PAGE_START, start);
        self.set_crtc_pair(ports::START_ADDRESS, if screen.mode.layout == Layout::Text { start / 2 } else { start });
        self.move_cursor(screen.page, data::cursor(self.memory, screen.page));
    }
}

/// Programs give shapes for the CGA's eight-line cell. This keeps an underline an underline, and a block a block.
fn fit_cursor([first, last]: [u8; 2], height: u8) -> [u8; 2] {
    let bottom = height - 1;
    if first >= TALLEST_GLYPH || last >= bottom.saturating_sub(1) || last <= 3 {
        [first, last]
    } else if last < first {
        [last, bottom]
    } else if last - first <= 2 {
        let base = if height > 12 { bottom - 1 } else { bottom };
        [base - (last - first), base]
    } else if first > 2 {
        [height / 2, bottom]
    } else {
        [first, bottom]
    }
}
