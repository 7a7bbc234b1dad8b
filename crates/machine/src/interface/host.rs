//! The one door through which the outside world reaches a machine.

use crate::{DosError, FileReply, FileRequest, Input, Notice};

/// Supplies a machine's keys, files and console.
///
/// Every answer is a plain value, so a wrapper can journal a run and replay it. Every method has a default:
/// `impl Host for MyHost {}` is a PC with no files and no keys.
pub trait Host {
    /// The key and mouse events of the frame that begins now. `frame` counts the frames finished so far.
    fn input(&mut self, _frame: u64) -> Vec<Input> {
        Vec::new()
    }

    /// Takes console output, in code page 437, exactly as the guest wrote it.
    fn print(&mut self, _text: &[u8]) {}

    /// The next byte of piped input, in code page 437. `wait` is true when the guest can do nothing without one.
    ///
    /// The machine takes LF, CR and CR LF each as one Enter. After an answer without a byte it asks at most once
    /// a frame to poll, and once a frame to wait.
    fn read_stdin(&mut self, _wait: bool) -> Stdin {
        Stdin::Never
    }

    /// Carries out one operation on drive C:.
    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        match request {
            FileRequest::Create { .. } | FileRequest::MakeFolder { .. } => Err(DosError::AccessDenied),
            _ => Err(DosError::FileNotFound),
        }
    }

    /// Takes the bytes that have left the serial port since the last call, and gives those that have come for it.
    ///
    /// It is called at each `millisecond` since power-on, while [`Input::SerialCable`] has a cable plugged in.
    fn serial(&mut self, _millisecond: u64, _sent: &[u8]) -> Vec<u8> {
        Vec::new()
    }

    /// Learns, once for each, of something that the guest asked for and this machine lacks.
    fn notice(&mut self, _notice: &Notice) {}
}

/// The host with no files and no keys.
impl Host for () {}

/// An answer to [`Host::read_stdin`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stdin {
    /// The next byte.
    Byte(u8),
    /// No byte now, but a byte or a key may come later.
    #[default]
    Nothing,
    /// No byte and no key can ever come. A DOS read of standard input sees the end of the file.
    Never,
}
