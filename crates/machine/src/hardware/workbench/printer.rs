//! A printer that takes a character at its port, and clears the port when it is ready for the next.

use std::collections::VecDeque;

use super::canvas::{BLACK, Canvas, WHITE};
use super::{Apparatus, Deed};

pub(super) const PORT: u16 = 130;
const COLUMNS: usize = 37;
const ROWS: usize = 21;
const BACKSPACE: u8 = 0x08;
const FORM_FEED: u8 = 0x0C;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Printer {
    written: u8,
    /// The finished lines that can still be seen.
    page: VecDeque<Vec<u8>>,
    line: Vec<u8>,
    column: usize,
    has_begun_log_line: bool,
}

impl Printer {
    fn feed_line(&mut self) {
        self.page.push_back(std::mem::take(&mut self.line));
        self.page.drain(..self.page.len().saturating_sub(ROWS - 1));
    }

    fn strike(&mut self, character: u8) {
        if self.column >= COLUMNS {
            self.feed_line();
            self.column = 0;
        }
        self.line.resize(self.line.len().max(self.column + 1), b' ');
        self.line[self.column] = character;
        self.column += 1;
    }
}

impl Apparatus for Printer {
    fn read(&mut self, _: u16, _: u64) -> u8 {
        0
    }

    fn write(&mut self, _: u16, value: u8) {
        self.written = value;
    }

    fn act(&mut self, _: u64) -> Option<Deed> {
        let character = self.written;
        match character {
            b'\r' => self.column = 0,
            b'\n' => self.feed_line(),
            b'\t' => self.column = (self.column + 1).next_multiple_of(8),
            BACKSPACE => self.column = self.column.saturating_sub(1),
            FORM_FEED => (self.page, self.line, self.column) = Default::default(),
            ..b' ' => {}
            _ => self.strike(character),
        }
        let mut log = Vec::new();
        if character == b'\n' || character == b'\t' || character >= b' ' {
            let has_begun = std::mem::replace(&mut self.has_begun_log_line, character != b'\n');
            log.extend(b"printer: ".iter().filter(|_| !has_begun).chain([&character]));
        } else if character == FORM_FEED && std::mem::take(&mut self.has_begun_log_line) {
            log.push(b'\n');
        }
        Some(Deed { log, milliseconds: 10 })
    }

    fn draw(&self, canvas: &mut Canvas, _: u64) {
        canvas.title("Printer: port 130");
        canvas.rectangle((6, 20), (308, 220), WHITE);
        (26..)
            .step_by(10)
            .zip(self.page.iter().chain([&self.line]))
            .for_each(|(y, line)| canvas.text((12, y), line, BLACK));
    }
}
