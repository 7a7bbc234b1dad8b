//! The console's input functions, when handle 0 leads to a file or to NUL.

use super::Dos;
use super::console::{CTRL_Z, STANDARD_INPUT};
use super::files::ask_for_data;
use super::handles::Stream;
use crate::software::call::{Call, ZERO_FLAG};

impl Dos {
    /// Functions 01h, 06h, 07h, 08h, 0Ah and 0Bh. Returns AL. Those that would wait get Ctrl-Z at the end of the file.
    pub(super) fn redirected_input(&mut self, function: u8, call: &mut Call) -> u8 {
        match function {
            0x0A => self.read_redirected_line(call),
            0x0B => return if self.redirected_byte(call, false).is_some() { 0xFF } else { 0 },
            _ => {
                let byte = self.redirected_byte(call, true);
                match function {
                    0x01 => self.output(call, byte.as_slice()),
                    0x06 => call.return_flag(ZERO_FLAG, byte.is_none()),
                    _ => {}
                }
                return byte.unwrap_or(if function == 0x06 { 0 } else { CTRL_Z });
            }
        }
        call.registers.al()
    }

    fn redirected_byte(&mut self, call: &mut Call, takes: bool) -> Option<u8> {
        let Ok(Stream::File(file)) = self.handles.stream(STANDARD_INPUT) else { return None };
        let byte = *ask_for_data(call, file.id, file.position, 1).ok()?.first()?;
        file.position = file.position.wrapping_add(takes.into());
        Some(byte)
    }

    fn read_redirected_line(&mut self, call: &mut Call) {
        const LONGEST_LINE: usize = 4096;
        let Some(limit) = call.byte(call.ds_dx()).checked_sub(1) else { return };
        // The line feed of the line before is still there.
        let bytes = std::iter::from_fn(|| self.redirected_byte(call, true)).take(LONGEST_LINE).enumerate();
        let bytes = bytes.filter(|&first| first != (0, b'\n')).map(|(_, byte)| byte);
        let mut line: Vec<u8> = bytes.take_while(|byte| !b"\r\n".contains(byte)).collect();
        line.truncate(limit.into());
        line.push(b'\r');
        self.output(call, &line);
        call.set_bytes(call.ds_dx() + 1, &[&[line.len() as u8 - 1], &line[..]].concat());
    }
}
