//! The console: functions 01h to 0Ch, reads by handle, and Ctrl-C.
//!
//! A function that finds no key returns [`Outcome::NeedsKey`] and is made again after the next interrupt, so what it
//! has done so far is kept in [`Console`].

use std::collections::VecDeque;
use std::mem;

use super::Dos;
use super::ansi::Terminal;
use super::editor::{Editor, Stroke};
use super::handles::Stream;
use crate::interface::notice::Subject;
use crate::software::bios::keys;
use crate::software::call::{Call, Outcome, ZERO_FLAG};

const CTRL_C: u8 = 0x03;
pub(super) const CTRL_Z: u8 = 0x1A;
/// The characters that a line read by handle may have.
const LINE_LIMIT: usize = 127;
/// The ticks that editing takes for a key, and in one go. Then it pauses, as a line may never end.
const KEY_DURATION: u64 = 20;
const LONGEST_EDIT: u64 = 50_000;

pub(super) const STANDARD_INPUT: u16 = 0;
const STANDARD_OUTPUT: u16 = 1;
const AUXILIARY: u16 = 3;
const PRINTER: u16 = 4;

/// Input, or why there is none yet.
type Awaited<T> = Result<T, Outcome>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Console {
    pub(super) terminal: Terminal,
    /// Reads by handle give keys as they come, with no editing.
    pub(super) is_raw: bool,
    /// A key with no character is read as 0, and then as this.
    scancode: Option<u8>,
    /// Ctrl-Break has been pressed, which counts as a Ctrl-C ahead of all other keys.
    pub(super) has_break: bool,
    editor: Editor,
    /// The template for the next line that is read by handle.
    last_line: Vec<u8>,
    /// Finished input that no read by handle has taken yet.
    unread: VecDeque<u8>,
    /// Function 0Ch has flushed the keys, and is waiting for a new one.
    has_flushed: bool,
}

impl Dos {
    pub(super) fn console_function(&mut self, function: u8, call: &mut Call) -> Outcome {
        self.try_console_function(function, call).err().unwrap_or(Outcome::Done)
    }

    fn try_console_function(&mut self, function: u8, call: &mut Call) -> Awaited<()> {
        let (al, dl) = (call.registers.al(), call.registers.dl());
        let reads = matches!(function, 0x01 | 0x07 | 0x08 | 0x0A | 0x0B) || (function, dl) == (0x06, 0xFF);
        if matches!(function, 0x02..=0x05 | 0x09 | 0x0B) {
            self.console.check_break(call)?;
        }
        let result = match function {
            _ if reads && self.handles.stream(STANDARD_INPUT).is_ok_and(|stream| *stream != Stream::Console) => {
                self.redirected_input(function, call)
            }
            0x03 => CTRL_Z, // Nothing comes from the auxiliary device.
            0x05 if let Some(workbench) = &mut call.board.workbench => {
                workbench.print(dl);
                dl
            }
            0x04 | 0x05 => {
                _ = self.write_to(if function == 0x04 { AUXILIARY } else { PRINTER }, &[dl], call);
                dl
            }
            0x01 => {
                let character = self.console.checked_key(call)?;
                self.output(call, &[character]);
                character
            }
            0x06 if dl == 0xFF => {
                let character = self.console.key(call, false);
                call.return_flag(ZERO_FLAG, character.is_none());
                character.unwrap_or(0)
            }
            0x02 | 0x06 => {
                self.output(call, &[dl]);
                dl
            }
            0x07 => self.console.key(call, true).ok_or(Outcome::NeedsKey)?,
            0x08 => self.console.checked_key(call)?,
            0x09 => {
                let rest_of_segment = 0x1_0000 - usize::from(call.registers.dx());
                let text = call.string(call.ds_dx(), b'$', rest_of_segment);
                if text.len() == rest_of_segment {
                    call.report(Subject::UnendedString);
                }
                self.output(call, &text);
                b'$'
            }
            0x0A => return self.console.read_into_buffer(call),
            0x0B if self.console.scancode.is_some() || keys::peek(call, false).is_some() => 0xFF,
            0x0B => 0,
            _ => {
                let reads = matches!(al, 0x01 | 0x06 | 0x07 | 0x08 | 0x0A);
                // Piped input is not typed ahead: it is meant for this prompt.
                if !(self.console.has_flushed || reads && call.pipe.gave_last_key) {
                    self.console.scancode = None;
                    keys::flush(call);
                }
                let result = if reads {
                    self.try_console_function(al, call)
                } else {
                    call.registers.set_al(0);
                    Ok(())
                };
                self.console.has_flushed = result == Err(Outcome::NeedsKey);
                return result;
            }
        };
        call.registers.set_al(result);
        Ok(())
    }

    /// Writes to standard output, wherever that leads. These functions have no way to report a failure.
    pub(super) fn output(&mut self, call: &mut Call, text: &[u8]) {
        if !text.is_empty() {
            _ = self.write_to(STANDARD_OUTPUT, text, call);
        }
    }

    /// Function 3Fh on the console.
    pub(super) fn read_console(&mut self, call: &mut Call) -> Outcome {
        let wanted = usize::from(call.registers.cx());
        if let Err(outcome) = self.console.fill(call, wanted) {
            return outcome;
        }
        let unread = &mut self.console.unread;
        let bytes: Vec<u8> = unread.drain(..wanted.min(unread.len())).collect();
        call.set_bytes(call.ds_dx(), &bytes);
        call.registers.set_ax(bytes.len() as u16);
        self.conclude(call, Ok(()));
        Outcome::Done
    }
}

impl Console {
    /// Whether a read by handle would find something at once.
    pub(super) fn has_input(&self, call: &mut Call) -> bool {
        !self.unread.is_empty() || self.scancode.is_some() || keys::peek(call, false).is_some()
    }

    fn key(&mut self, call: &mut Call, wait: bool) -> Option<u8> {
        self.scancode.take().or_else(|| {
            if mem::take(&mut self.has_break) {
                // The BIOS has put a key with no scancode in the buffer as well.
                if keys::typed(call) == Some(0) {
                    keys::remove(call);
                }
                return Some(CTRL_C);
            }
            let [scancode, character] = keys::peek(call, wait)?.to_be_bytes();
            keys::remove(call);
            let has_no_character = character == 0 && !call.pipe.gave_last_key || character == 0xE0 && scancode != 0;
            self.scancode = has_no_character.then_some(scancode);
            Some(if has_no_character { 0 } else { character })
        })
    }

    /// Acts on a Ctrl-C that is the next key.
    pub(super) fn check_break(&mut self, call: &mut Call) -> Awaited<()> {
        let is_next = self.has_break || keys::typed(call).is_some_and(|key| key as u8 == CTRL_C);
        if is_next && self.scancode.is_none() { self.checked_key(call).map(drop) } else { Ok(()) }
    }

    /// Waits for a key, and acts on Ctrl-C.
    fn checked_key(&mut self, call: &mut Call) -> Awaited<u8> {
        let is_scancode = self.scancode.is_some();
        let character = self.key(call, true).ok_or(Outcome::NeedsKey)?;
        if character == CTRL_C && !is_scancode {
            self.editor.take();
            self.terminal.print(call, b"^C\r\n");
            return Err(Outcome::Break);
        }
        Ok(character)
    }

    /// Function 0Ah. The buffer's first byte is its size, and the second gets the line's length.
    fn read_into_buffer(&mut self, call: &mut Call) -> Awaited<()> {
        if let Some(limit) = call.byte(call.ds_dx()).checked_sub(1) {
            self.editor.begin(|| template(call, limit));
            let line = self.edit_line(call, limit.into())?;
            call.set_bytes(call.ds_dx() + 1, &[&[line.len() as u8], &line[..], b"\r"].concat());
        }
        Ok(())
    }

    /// Gets input ready for a read by handle, or leaves none at the end of the file.
    ///
    /// Piped input passes as if DOS had redirected it: with no echo, no editing and no limit to a line.
    fn fill(&mut self, call: &mut Call, wanted: usize) -> Awaited<()> {
        while self.unread.len() < wanted && self.unread.back() != Some(&b'\n') {
            if self.scancode.is_none() && !self.has_break && keys::peek(call, true).is_none() {
                let has_ended = call.pipe.has_ended && !call.board.has_keys_coming();
                if has_ended {
                    self.unread.extend(self.editor.take());
                }
                return if has_ended || !self.unread.is_empty() { Ok(()) } else { Err(Outcome::NeedsKey) };
            }
            if self.is_raw || call.pipe.gave_last_key && self.editor.is_empty() {
                let byte = self.key(call, true);
                self.unread.extend(byte);
                if byte == Some(b'\r') && !self.is_raw {
                    self.unread.push_back(b'\n');
                }
                call.duration += 1;
                continue;
            }
            self.editor.begin(|| self.last_line.clone());
            if let Some(line) = self.edit(call, LINE_LIMIT)? {
                self.terminal.print(call, b"\n");
                if line.first() != Some(&CTRL_Z) {
                    self.unread.extend(line.iter().chain(b"\r\n"));
                }
                self.last_line = line;
                break;
            }
        }
        Ok(())
    }

    /// Takes the keys that are there, and returns the line if Enter is among them.
    fn edit_line(&mut self, call: &mut Call, limit: usize) -> Awaited<Vec<u8>> {
        loop {
            if let Some(line) = self.edit(call, limit)? {
                return Ok(line);
            }
        }
    }

    /// Applies one key to the line being typed, and returns the line if that key was Enter.
    fn edit(&mut self, call: &mut Call, limit: usize) -> Awaited<Option<Vec<u8>>> {
        call.duration += KEY_DURATION;
        if call.duration > LONGEST_EDIT {
            return Err(Outcome::NeedsKey);
        }
        let character = self.checked_key(call)?;
        let stroke = self.scancode.take().map_or(Stroke::Character(character), Stroke::Scancode);
        Ok(self.editor.apply(stroke, limit, &mut self.terminal, call))
    }
}

/// What the buffer of function 0Ah already holds, if that is a whole line.
fn template(call: &Call, limit: u8) -> Vec<u8> {
    let byte = |index: u32| call.peek_word(call.ds_dx() + index) as u8;
    let length = u32::from(byte(1));
    let is_line = length <= limit.into() && byte(2 + length) == b'\r';
    (2..2 + length).filter(|_| is_line).map(byte).collect()
}
