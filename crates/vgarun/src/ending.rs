//! The ways in which a run ends, and their exit statuses.

use vgarun_machine::{Crash, Machine};

use crate::session::emulated_time;

/// `--expect` differed, or `--check` found something.
pub(crate) const FOUND_SOMETHING: u8 = 122;
const CRASHED: u8 = 123;
const LIMIT_REACHED: u8 = 124;
/// vgarun could not do what was asked.
pub(crate) const FAILED: u8 = 125;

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
    WindowClosed,
    StdoutClosed,
    Signal(u8),
    /// The run that `--replay` repeats ended here.
    Replayed,
    /// The user left the debugger.
    Quit,
    /// `--watch` saw a file change.
    Restart,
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
            Ending::MaxOutput => "max-output",
            Ending::WindowClosed => "window-closed",
            Ending::StdoutClosed => "stdout-closed",
            Ending::Signal(_) => "interrupted",
            Ending::Replayed => "replay",
            Ending::Quit => "quit",
            Ending::Restart => "restart",
        }
    }

    /// A run that did not get to its end keeps its own status, whatever was found on the way.
    pub(crate) fn status(&self, found_something: bool) -> u8 {
        match self {
            Ending::Crash(_) => CRASHED,
            Ending::Timeout | Ending::MaxOutput => LIMIT_REACHED,
            // As shells report a process that the signal killed.
            Ending::Signal(number) => 128 + number,
            _ if found_something => FOUND_SOMETHING,
            Ending::Exit(status) => *status,
            _ => 0,
        }
    }

    /// Whether the guest was still running, so that its last picture is the last frame and not one more scan-out.
    pub(crate) fn cuts_the_guest_short(&self) -> bool {
        !matches!(
            self,
            Ending::Exit(_) | Ending::Quit | Ending::Until | Ending::KeyWait | Ending::Halted | Ending::Crash(_)
        )
    }

    /// What the user should be told, if anything.
    pub(crate) fn message(&self, machine: &Machine) -> Option<String> {
        let (place, frames) = (machine.caller(), machine.frames());
        Some(match self {
            Ending::KeyWait => {
                format!("the guest waits at {place} for a key that can never come; give it one with --keys or on stdin")
            }
            Ending::Halted => format!("the guest has halted at {place} with interrupts off"),
            Ending::Crash(crash) => crash.to_string(),
            Ending::Timeout => format!(
                "timed out after {} s of emulated time and {frames} frames; the guest was at {place}",
                emulated_time(machine).as_secs_f64()
            ),
            Ending::MaxOutput => format!("the guest has written as much as --max-output allows; it was at {place}"),
            _ => return None,
        })
    }
}
