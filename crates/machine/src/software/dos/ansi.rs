//! The screen side of the console, with the escape sequences of ANSI.SYS: cursor movement, erasing and colours.
//!
//! Not emulated: its mode sets, cursor reports and key assignments, which are read and ignored.

use std::mem;

use crate::software::bios::video::{self, GREY_ON_BLACK, Position, Video};
use crate::software::bios::{self};
use crate::software::call::Call;

const ESCAPE: u8 = 0x1B;
const PARAMETER_LIMIT: usize = 16;
/// The VGA's number for each of ANSI's colours.
const COLOURS: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Terminal {
    state: State,
    /// Until a sequence chooses one, characters take the colours of the cells that they land in.
    attribute: Option<u8>,
    saved_cursor: Position,
}

#[derive(Clone, Debug, Default, PartialEq)]
enum State {
    #[default]
    Text,
    AfterEscape,
    /// The numbers so far, with 0 for one left out.
    Sequence(Vec<u8>),
}

impl Terminal {
    /// Shows text on the screen and gives it to the host.
    pub(super) fn print(&mut self, call: &mut Call, text: &[u8]) {
        call.host.print(text);
        text.iter().for_each(|&character| self.take(call, character));
    }

    fn take(&mut self, call: &mut Call, character: u8) {
        call.duration += bios::character_duration(character);
        match (mem::take(&mut self.state), character) {
            (State::Text, ESCAPE) => self.state = State::AfterEscape,
            (State::Text, _) => self.show(call, character),
            (State::AfterEscape, b'[') => self.state = State::Sequence(vec![0]),
            (State::AfterEscape, _) => {
                self.show(call, ESCAPE);
                self.take(call, character);
            }
            (State::Sequence(mut numbers), b'0'..=b'?') => {
                let has_room = numbers.len() < PARAMETER_LIMIT;
                match (character, numbers.last_mut()) {
                    (b'0'..=b'9', Some(last)) => *last = last.saturating_mul(10).saturating_add(character - b'0'),
                    (b';', _) if has_room => numbers.push(0),
                    _ => {}
                }
                self.state = State::Sequence(numbers);
            }
            (State::Sequence(numbers), command) => self.obey(call, command, &numbers),
        }
    }

    fn show(&self, call: &mut Call, character: u8) {
        match character {
            video::BELL => call.board.ring_bell(call.now),
            b'\t' => (0..tab_width(call)).for_each(|_| self.show(call, b' ')),
            // A real PC only moves down a line. DOSBox starts a new one, and programs written under it count on that.
            b'\n' => b"\r\n".iter().for_each(|&code| Video::during(call).teletype(code, self.attribute)),
            _ => Video::during(call).teletype(character, self.attribute),
        }
    }

    fn obey(&mut self, call: &mut Call, command: u8, numbers: &[u8]) {
        let (at, last) = (video::cursor(call.memory), video::last_cell(call.memory));
        let count = |index: usize| numbers.get(index).map_or(1, |&number| number.max(1));
        let mut erase = |first: Position, last: Position| {
            call.duration += bios::character_duration(b'\n');
            Video::during(call).erase(first, last, self.attribute);
        };
        let to = match command {
            b'H' | b'f' => Position { row: count(0) - 1, column: count(1) - 1 },
            b'A' => Position { row: at.row.saturating_sub(count(0)), ..at },
            b'B' => Position { row: at.row.saturating_add(count(0)), ..at },
            b'C' => Position { column: at.column.saturating_add(count(0)), ..at },
            b'D' => Position { column: at.column.saturating_sub(count(0)), ..at },
            b'J' => {
                erase(Position::default(), last);
                Position::default()
            }
            b'K' => return erase(at, Position { row: at.row, ..last }),
            b's' => return self.saved_cursor = at,
            b'u' => self.saved_cursor,
            b'm' => return self.attribute = numbers.iter().fold(self.attribute, |old, &style| restyle(old, style)),
            _ => return,
        };
        Video::during(call).place_cursor(Position { row: to.row.min(last.row), column: to.column.min(last.column) });
    }
}

/// The columns from the cursor to the next tab stop.
pub(super) fn tab_width(call: &Call) -> u8 {
    8 - video::cursor(call.memory).column % 8
}

fn restyle(attribute: Option<u8>, style: u8) -> Option<u8> {
    let old = attribute.unwrap_or(GREY_ON_BLACK);
    Some(match style {
        0 => return None,
        1 => old | 0x08,        // bright
        5 => old | 0x80,        // blinking
        7 => old & 0x88 | 0x70, // black on grey
        30..=37 => old & 0xF8 | COLOURS[usize::from(style - 30)],
        40..=47 => old & 0x8F | COLOURS[usize::from(style - 40)] << 4,
        _ => old,
    })
}
