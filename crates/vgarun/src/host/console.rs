//! The guest's console output, as UTF-8 on stdout that can do a terminal no harm.

use std::io::{self, Write};

use anyhow::{Context, Result};
use vgarun_machine::cp437;

use super::progress::Progress;
use crate::system::standard::Standard;

/// Text is written out when this much has gathered, and otherwise once a frame.
const BATCH: usize = 1 << 16;

pub(crate) struct Console {
    unwritten: String,
    column: usize,
    /// A CR counts only if text follows on its line, so that CR LF and LF CR are both a plain newline.
    after_return: bool,
    failure: Option<io::Error>,
    has_failed: bool,
    /// stderr, if a trace has stdout to itself.
    stream: Standard,
    is_terminal: bool,
    progress: Option<Progress>,
}

impl Console {
    /// `progress` shares the terminal with the guest's text, and gives way to it.
    pub(super) fn new(progress: Option<Progress>, uses_stderr: bool) -> Console {
        let stream = if uses_stderr { Standard::Error } else { Standard::Out };
        let (unwritten, column, after_return, failure, has_failed) = Default::default();
        let is_terminal = stream.is_terminal();
        Console { unwritten, column, after_return, failure, has_failed, stream, is_terminal, progress }
    }

    pub(crate) fn show_progress(&mut self, frames: u64) {
        if let Some(progress) = self.progress.as_mut().filter(|_| !self.is_terminal || self.column == 0) {
            progress.update(frames);
        }
    }

    pub(super) fn print(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.put(byte));
        if self.unwritten.len() >= BATCH {
            self.pass_on();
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

    /// Hands the text to the stream, without waiting for that to write it.
    pub(crate) fn pass_on(&mut self) {
        if !self.unwritten.is_empty() {
            self.progress.iter_mut().filter(|_| self.is_terminal).for_each(Progress::make_way);
        }
        let written = self.stream.write(self.unwritten.as_bytes());
        self.note(written.map(drop));
        self.unwritten.clear();
    }

    /// Call before saying anything on stderr, to keep the order.
    pub(crate) fn make_way(&mut self) {
        self.progress.iter_mut().for_each(Progress::make_way);
        if self.is_terminal { self.finish_line() } else { self.pass_on() }
    }

    /// Ends an unfinished line anywhere, for a debugger's words that follow on stdout.
    pub(crate) fn finish_line(&mut self) {
        if self.column > 0 {
            self.put(b'\n');
        }
        self.pass_on();
    }

    /// Waits until all is written. On a terminal it ends the last line, which the shell's prompt would run into.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.make_way();
        let flushed = self.stream.flush();
        self.note(flushed);
        self.check()
    }

    /// Fails, once, if the stream has.
    pub(crate) fn check(&mut self) -> Result<()> {
        let name = if self.stream == Standard::Out { "stdout" } else { "stderr" };
        self.failure.take().map_or(Ok(()), Err).with_context(|| format!("cannot write to {name}"))
    }

    fn note(&mut self, written: io::Result<()>) {
        if written.is_err() && !std::mem::replace(&mut self.has_failed, true) {
            self.failure = written.err();
        }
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
            let mut console = Console::new(None, false);
            console.print(written);
            assert_eq!(console.unwritten, expected);
        }
    }
}
