//! DOS's line editor. Its function keys copy from a *template*, which is usually the line that was typed before.

use super::ansi::{Terminal, tab_width};
use crate::Key;
use crate::software::call::Call;

const BACKSPACE: u8 = 0x08;
/// What Ctrl-Backspace types.
const RUB_OUT: u8 = 0x7F;
const ESCAPE: u8 = 0x1B;

/// What the keyboard gave.
#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Character(u8),
    Scancode(u8),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Editor {
    /// The line being typed, and the columns that each character's echo took.
    line: Vec<(u8, u8)>,
    /// `None` until a line is begun.
    template: Option<Vec<u8>>,
    /// The next character of the template.
    place: usize,
    /// Typing does not move on in the template.
    inserts: bool,
    /// F2 or F4 waits for the character to copy or skip up to.
    seeking: Option<Key>,
}

impl Editor {
    /// Does nothing if a line is already being typed.
    pub(super) fn begin(&mut self, template: impl FnOnce() -> Vec<u8>) {
        self.template.get_or_insert_with(template);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.line.is_empty()
    }

    /// Ends the line, and returns it.
    pub(super) fn take(&mut self) -> Vec<u8> {
        std::mem::take(self).line.into_iter().map(|(character, _)| character).collect()
    }

    /// Applies one key, and returns the line if that key was Enter.
    pub(super) fn apply(
        &mut self,
        stroke: Stroke,
        limit: usize,
        terminal: &mut Terminal,
        call: &mut Call,
    ) -> Option<Vec<u8>> {
        let rest =
            self.template.as_deref().and_then(|template| template.get(self.place..)).unwrap_or_default().to_vec();
        let is = |key: Key| matches!(stroke, Stroke::Scancode(scancode) if scancode == key as u8);
        let (mut typed, mut erased) = (&rest[..0], 0);
        match (self.seeking.take(), &stroke) {
            (Some(key), Stroke::Character(sought)) => {
                let count = rest.iter().skip(1).position(|character| character == sought).map_or(0, |index| index + 1);
                if key == Key::F2 { (typed, self.inserts) = (&rest[..count], false) } else { self.place += count }
            }
            (Some(_), _) => {}
            (_, Stroke::Character(b'\r')) => {
                terminal.print(call, b"\r");
                return Some(self.take());
            }
            (_, Stroke::Character(BACKSPACE | RUB_OUT)) => erased = 1,
            // Ctrl-Enter goes on with the same line on the next row.
            (_, Stroke::Character(b'\n')) if self.line.is_empty() => {}
            (_, Stroke::Character(b'\n')) => terminal.print(call, b"\r\n"),
            (_, Stroke::Character(ESCAPE)) => (erased, self.place, self.inserts) = (self.line.len(), 0, false),
            (_, Stroke::Character(character)) => typed = std::slice::from_ref(character),
            _ if is(Key::Left) => erased = 1,
            _ if is(Key::F1) || is(Key::Right) => (typed, self.inserts) = (&rest[..rest.len().min(1)], false),
            _ if is(Key::F3) => (typed, self.inserts) = (&rest, false),
            _ if is(Key::F2) => self.seeking = Some(Key::F2),
            _ if is(Key::F4) => self.seeking = Some(Key::F4),
            _ if is(Key::F5) => {
                terminal.print(call, b"@\r\n");
                self.template = Some(self.take());
            }
            _ if is(Key::F6) => typed = b"\x1A",
            _ if is(Key::F7) => typed = b"\0",
            _ if is(Key::Delete) => self.place += rest.len().min(1),
            _ if is(Key::Insert) => self.inserts = !self.inserts,
            _ => {}
        }
        for &character in typed.iter().take(limit.saturating_sub(self.line.len())) {
            self.add(character, terminal, call);
        }
        for (_, columns) in self.line.split_off(self.line.len().saturating_sub(erased)) {
            self.place = self.place.saturating_sub((!self.inserts).into());
            terminal.print(call, &b"\x08 \x08".repeat(columns.into()));
        }
        None
    }

    fn add(&mut self, character: u8, terminal: &mut Terminal, call: &mut Call) {
        let echo = if character < b' ' && character != b'\t' { &[b'^', character + b'@'][..] } else { &[character] };
        self.line.push((character, if character == b'\t' { tab_width(call) } else { echo.len() as u8 }));
        self.place += usize::from(!self.inserts);
        terminal.print(call, echo);
    }
}
