//! The ways in which a run ends.

use anyhow::Error;
use strum::IntoStaticStr;
use vgarun_debug::End;
use vgarun_machine::{Crash, Finish};

/// Why a run is over. The last few come only from a front end.
#[derive(Debug, Default, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Ending {
    /// The guest has exited with this status.
    Exit(u8),
    /// A program that was run from its source has finished without exiting.
    End(Finish),
    /// It has shown as many frames as were asked for.
    Frames,
    /// It has got to where it was to stop.
    Until,
    /// The guest waits for a key that can never come.
    KeyWait,
    /// The guest has halted with interrupts off.
    Halted,
    /// The guest has crashed.
    Crash(Box<Crash>),
    /// Its emulated time is up.
    Timeout,
    /// It has written as much as it may.
    MaxOutput,
    /// What `--save-input` writes has passed `--max-output`.
    #[strum(serialize = "max-output")]
    MaxRecording,
    /// The user has closed the window.
    WindowClosed,
    /// The reader of an output has gone away.
    StdoutClosed,
    /// An output has failed, which is among the outcome's failures, and the guest shows no sign of ending.
    #[strum(serialize = "error")]
    OutputFailed,
    /// The signal with this number has come.
    #[strum(serialize = "interrupted")]
    Signal(u8),
    /// The run that `--replay` repeats ended here.
    #[strum(serialize = "replay")]
    Replayed,
    /// The user left the debugger, or asked for no run.
    #[default]
    Quit,
    /// `--watch` saw a file change.
    Restart,
    /// The run could not start, or could not go on.
    Error(Error),
}

impl Ending {
    /// The name that `--report` gives it.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// Whether the user or the host has cut the run short, so that it says nothing of the guest.
    pub(crate) fn is_from_outside(&self) -> bool {
        use Ending::{Error, OutputFailed, Quit, Restart, Signal, StdoutClosed, WindowClosed};
        matches!(self, WindowClosed | StdoutClosed | OutputFailed | Signal(_) | Quit | Restart | Error(_))
    }

    pub(crate) fn for_checks(&self) -> End<'_> {
        match self {
            Ending::End(Finish::OffTheEnd) => End::RanOff,
            Ending::Exit(_) | Ending::End(_) => End::Exited,
            Ending::Crash(crash) => End::Crashed(crash),
            Ending::Timeout | Ending::MaxOutput | Ending::KeyWait => End::Stuck,
            _ => End::CutShort,
        }
    }
}
