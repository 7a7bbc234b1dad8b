//! The guest's console output, as UTF-8 on stdout that can do a terminal no harm.

use std::io::{self, IsTerminal, Write};

use vgarun_machine::cp437;

use super::progress::Progress;

/// Text is written out when this much has gathered, and otherwise once a frame.
const BATCH: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Console {
    unwritten: String,
    column: usize,
    /// A CR counts only if text follows on its line, so that CR LF and LF CR are both a plain newline.
    after_return: bool,
    failure: Option<io::Error>,
    /// A trace has stdout to itself.
    uses_stderr: bool,
    is_terminal: bool,
    progress: Option<Progress>,
}

impl Console {
    /// `progress` shares the terminal with the guest's text, and gives way to it.
    pub(super) fn new(progress: Option<Progress>, uses_stderr: bool) -> Console {
        let is_terminal = if uses_stderr { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        Console { uses_stderr, is_terminal, progress, ..Console::default() }
    }

    pub(crate) fn show_progress(&mut self, frames: u64) {
        if let Some(progress) = self.progress.as_mut().filter(|_| !self.is_terminal || self.column == 0) {
            progress.update(frames);
        }
    }

    pub(super) fn print(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.put(byte));
        if self.unwritten.len() >= BATCH {
            self.flush();
        }
    }

    fn put(&mut self, byte: u8) {
        const BELL: u8 = 7;
        const BACKSPACE: u8 = 8;
        match byte {
            b'\r' => self.after_return |= self.column > 0,
            b'\n' => {
                self.unwritten.push('\n');
                (self.column, self.after_return) = (0, false);
            }
            BACKSPACE if self.column > 0 && !self.after_return => {
                self.unwritten.push(BACKSPACE.into());
                self.column -= 1;
            }
            BELL | BACKSPACE => {}
            _ => {
                if std::mem::take(&mut self.after_return) {
                    self.unwritten.push('\r');
                    self.column = 0;
                }
                self.unwritten.push(if byte == b'\t' { '\t' } else { cp437::glyph(byte) });
                self.column += 1;
            }
        }
    }

    /// Call before writing anything else to stdout or stderr, to keep the order.
    pub(crate) fn flush(&mut self) {
        if !self.unwritten.is_empty() && self.failure.is_none() {
            self.progress.iter_mut().filter(|_| self.is_terminal).for_each(Progress::make_way);
            let stream: &mut dyn Write = if self.uses_stderr { &mut io::stderr() } else { &mut io::stdout() };
            let written = stream.write_all(self.unwritten.as_bytes()).and_then(|()| stream.flush());
            self.failure = written.err();
        }
        self.unwritten.clear();
    }

    /// Ends an unfinished line on a terminal, where a message or the shell's prompt would run into it.
    pub(crate) fn end_line(&mut self) {
        self.progress.iter_mut().for_each(Progress::make_way);
        if self.column > 0 && self.is_terminal {
            self.put(b'\n');
        }
        self.flush();
    }

    /// Ends an unfinished line anywhere, for a debugger's words that follow on stdout.
    pub(crate) fn finish_line(&mut self) {
        if self.column > 0 {
            self.put(b'\n');
        }
        self.end_line();
    }

    /// The error that stdout has given, if any.
    pub(crate) fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_harmless_control_codes_are_passed_on() {
        for (written, expected) in [
            (&b"a\r\nb\n\rc\r\r\n"[..], "a\nb\nc\n"),
            (b"10%\r20%\r", "10%\r20%"),
            (b"\x08a\x08\x08\tb\x07", "a\x08\tb"),
            (b"\x1B[2J\x9B\x0E\x00\x7F\xC9", "←[2J¢♫ ⌂╔"),
        ] {
            let mut console = Console::default();
            console.print(written);
            assert_eq!(console.unwritten, expected);
        }
    }
}
