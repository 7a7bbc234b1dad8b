//! The host's standard input, which the BIOS and DOS read as keys.

use std::mem;

use crate::{Host, Stdin};

/// What is known of the host's standard input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pipe {
    /// The host has said that no key can ever come.
    pub(crate) has_ended: bool,
    /// The latest key came from the pipe and not from the keyboard.
    pub(crate) gave_last_key: bool,
    after_carriage_return: bool,
    /// Whether polling, and waiting, have come up empty in this frame.
    is_dry: [bool; 2],
}

impl Pipe {
    /// Whether polling has come up empty in this frame, and so will not ask the host again.
    pub(crate) fn is_dry(&self) -> bool {
        self.is_dry[0]
    }

    pub(crate) fn begin_frame(&mut self) {
        self.is_dry = [false; 2];
    }

    /// The next byte, with each kind of line ending as one carriage return.
    pub(crate) fn read(&mut self, host: &mut dyn Host, wait: bool) -> Option<u8> {
        while !self.is_dry[usize::from(wait)] {
            let answer = host.read_stdin(wait);
            self.has_ended = answer == Stdin::Never;
            let Stdin::Byte(byte) = answer else {
                self.is_dry[usize::from(wait)] = true;
                break;
            };
            if !(mem::replace(&mut self.after_carriage_return, byte == b'\r') && byte == b'\n') {
                self.gave_last_key = true;
                return Some(if byte == b'\n' { b'\r' } else { byte });
            }
        }
        None
    }
}
