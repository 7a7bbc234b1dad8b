//! Characters and scrolling, in text and graphics modes alike: functions 06h to 0Ah, 0Eh and 13h.

use std::iter;

use vgarun_cpu::{FarAddress, Registers};

use super::Video;
use super::data_area::{self as data, Position};
use super::modes::Layout;
use super::screen::Screen;
use super::surface::Surface;

pub(crate) const BELL: u8 = 0x07;

pub(crate) const GREY_ON_BLACK: u8 = 0x07;

const BACKSPACE: u8 = 0x08;

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Up,
    Down,
}

#[derive(Clone, Copy)]
pub(super) enum Ink {
    /// The attribute in text modes, and the colour in graphics modes.
    Attribute(u8),
    /// In text modes the cell keeps its attribute.
    GraphicsColour(u8),
}

impl Video<'_> {
    /// Scrolls a window of the active page. A distance of 0 clears it.
    pub(super) fn scroll(&mut self, direction: Direction, distance: u8, first: Position, last: Position, fill: u8) {
        let screen = Screen::new(self.memory, data::active_page(self.memory));
        self.scroll_window(&screen, direction, distance, [first, last], fill);
    }

    pub(super) fn read_character(&self, registers: &mut Registers) {
        let screen = Screen::new(self.memory, registers.bh());
        let (character, attribute) = screen.read_cell(self.memory, self.vga, data::cursor(self.memory, screen.page));
        registers.set_ax(u16::from_le_bytes([character, attribute]));
    }

    /// Writes from the cursor on, without moving it.
    pub(super) fn repeat_character(&mut self, page: u8, character: u8, ink: Ink, count: u16) {
        let screen = Screen::new(self.memory, page);
        let start = data::cursor(self.memory, screen.page);
        let next = |at: &Position| match next_in_row(&screen, *at) {
            // Text may run on into the next page, but graphics would come round to the top of the screen.
            None if screen.mode.layout != Layout::Text && at.row == screen.last.row => None,
            None => Some(Position { row: at.row.checked_add(1)?, column: 0 }),
            next => next,
        };
        for at in iter::successors(Some(start), next).take(count.into()) {
            self.put_character(&screen, at, character, ink);
        }
    }

    pub(super) fn type_on_active_page(&mut self, character: u8, ink: Ink) {
        let screen = Screen::new(self.memory, data::active_page(self.memory));
        let cursor = data::cursor(self.memory, screen.page);
        let next = self.type_character(&screen, cursor, character, ink);
        self.move_cursor(screen.page, next);
    }

    pub(super) fn write_string(&mut self, registers: &Registers) {
        let (moves_cursor, has_attributes) = (registers.al() & 1 != 0, registers.al() & 2 != 0);
        let stride = 1 + usize::from(has_attributes);
        let string = FarAddress::new(registers.es(), registers.bp());
        let screen = Screen::new(self.memory, registers.bh());
        let mut at = registers.dx().into();
        for item in self.read_buffer(string, usize::from(registers.cx()) * stride).chunks(stride) {
            let attribute = item.get(1).copied().unwrap_or(registers.bl());
            at = self.type_character(&screen, at, item[0], Ink::Attribute(attribute));
        }
        if moves_cursor {
            self.move_cursor(screen.page, at);
        }
    }

    /// Acts as a teletype would, and returns where the next character goes.
    fn type_character(&mut self, screen: &Screen, at: Position, character: u8, ink: Ink) -> Position {
        match character {
            BELL => at,
            BACKSPACE => Position { column: at.column.saturating_sub(1), ..at },
            b'\r' => Position { column: 0, ..at },
            b'\n' => self.feed_line(screen, at),
            _ => {
                self.put_character(screen, at, character, ink);
                next_in_row(screen, at).unwrap_or_else(|| self.feed_line(screen, Position { column: 0, ..at }))
            }
        }
    }

    fn feed_line(&mut self, screen: &Screen, at: Position) -> Position {
        if at.row != screen.last.row {
            return Position { row: at.row.wrapping_add(1), ..at };
        }
        let fill = if screen.mode.layout == Layout::Text { screen.read_cell(self.memory, self.vga, at).1 } else { 0 };
        self.scroll_window(screen, Direction::Up, 1, [Position::default(), screen.last], fill);
        at
    }

    fn put_character(&mut self, screen: &Screen, at: Position, character: u8, ink: Ink) {
        let (planes, colour) = match ink {
            Ink::Attribute(attribute) => (0..2, attribute),
            Ink::GraphicsColour(colour) => (0..1, colour),
        };
        if screen.mode.layout == Layout::Text {
            self.store(screen, screen.cell_offset(at, 0), planes, [character, colour, 0, 0]);
        } else {
            self.draw_glyph(screen, at, character, colour);
        }
    }

    fn scroll_window(&mut self, screen: &Screen, direction: Direction, distance: u8, corners: [Position; 2], fill: u8) {
        let [first, last] = corners;
        let span = |first: u8, last: u8, limit: u8| (u16::from(last.min(limit)) + 1).saturating_sub(first.into());
        let columns = span(first.column, last.column, screen.last.column);
        let groups = usize::from(columns * screen.groups_per_cell());
        let lines = span(first.row, last.row, screen.last.row) * screen.cell_lines;
        let distance = if distance == 0 { lines } else { u16::from(distance) * screen.cell_lines };
        let blank = if screen.mode.layout == Layout::Text { [b' ', fill, 0, 0] } else { screen.paint(0xFF, fill) };

        // Counting from the edge towards which things move, each line is read before it is overwritten.
        let y = |line: u16| match direction {
            Direction::Up => u16::from(first.row) * screen.cell_lines + line,
            Direction::Down => u16::from(first.row) * screen.cell_lines + lines - 1 - line,
        };
        let offset = |line: u16| screen.offset(first.column.into(), y(line));
        for line in 0..lines {
            let source = Some(line + distance).filter(|&source| source < lines);
            if let Some(surface) = Surface::of(self.vga) {
                let columns = first.column.into()..u32::from(first.column) + u32::from(columns);
                self.fill_super_line(surface, columns, y(line).into(), source.map(|line| y(line).into()), fill);
            } else if let Some(source) = source {
                self.copy_groups(screen, offset(source), offset(line), groups);
            } else {
                self.fill_groups(screen, offset(line), groups, blank);
            }
        }
    }
}

/// Only the last column ends a row. Programs put the cursor far beyond the screen's edges, to reach places between the
/// cells through the wrapping of the address.
fn next_in_row(screen: &Screen, at: Position) -> Option<Position> {
    (at.column != screen.last.column).then_some(Position { column: at.column.wrapping_add(1), ..at })
}
