//! The ways in which a run ends.

use anyhow::Error;
use vgarun_machine::Crash;

use crate::system::{is_closed_pipe, signals};

pub(crate) enum Ending {
    Exit(u8),
    Frames,
    Until,
    /// The guest waits for a key that can never come.
    KeyWait,
    /// The guest has halted with interrupts off.
    Halted,
    Crash(Box<Crash>),
    Timeout,
    MaxOutput,
    /// What `--save-input` writes has passed `--max-output`.
    MaxRecording,
    WindowClosed,
    /// The reader of an output has gone away.
    StdoutClosed,
    /// An output has failed, which is among the outcome's failures, and the guest shows no sign of ending.
    OutputFailed,
    Signal(u8),
    /// The run that `--replay` repeats ended here.
    Replayed,
    /// The user left the debugger.
    Quit,
    /// `--watch` saw a file change.
    Restart,
    /// The run could not start, or could not go on.
    Error(Error),
}

/// Not every error is a failure: a signal cuts waits short, and a reader may leave.
impl From<Error> for Ending {
    fn from(error: Error) -> Ending {
        match signals::received() {
            Some(signal) => Ending::Signal(signal),
            None if is_closed_pipe(&error) => Ending::StdoutClosed,
            None => Ending::Error(error),
        }
    }
}

impl Ending {
    /// The name that `--report` gives it.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Ending::Exit(_) => "exit",
            Ending::Frames => "frames",
            Ending::Until => "until",
            Ending::KeyWait => "key-wait",
            Ending::Halted => "halted",
            Ending::Crash(_) => "crash",
            Ending::Timeout => "timeout",
            Ending::MaxOutput | Ending::MaxRecording => "max-output",
            Ending::WindowClosed => "window-closed",
            Ending::StdoutClosed => "stdout-closed",
            Ending::Signal(_) => "interrupted",
            Ending::Replayed => "replay",
            Ending::Quit => "quit",
            Ending::Restart => "restart",
            Ending::Error(_) | Ending::OutputFailed => "error",
        }
    }

    /// Whether the guest was still running, so that its last picture is the last frame and not one more scan-out.
    pub(crate) fn cuts_the_guest_short(&self) -> bool {
        !matches!(
            self,
            Ending::Exit(_) | Ending::Quit | Ending::Until | Ending::KeyWait | Ending::Halted | Ending::Crash(_)
        )
    }
}
