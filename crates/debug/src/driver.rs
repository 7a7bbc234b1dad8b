//! What a debugger needs from the program around it.

use crate::{Arrival, Runner};

/// Runs the guest forwards on a debugger's behalf, showing and recording its frames as in any other run.
pub trait Driver {
    /// The guest.
    fn runner(&mut self) -> &mut Runner;

    /// Runs until the runner arrives somewhere or the run ends. `None` if first `wants_turn`, which is asked at least
    /// once a frame, says that the front has something else to do.
    fn resume(&mut self, wants_turn: &mut dyn FnMut() -> bool) -> Option<Halt>;

    /// Looks after the window for a moment while the guest stands still. False if the user has closed it.
    fn idle(&mut self) -> bool;
}

/// Why the guest stands still again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It got where it was sent, or met a breakpoint.
    Arrived(Arrival),
    /// The user broke in.
    Interrupted,
    /// It exited with this status.
    Exited(u8),
    /// It crashed.
    Crashed {
        /// The cause, the registers and the last instructions.
        report: String,
        /// Whether a division failed.
        is_divide_error: bool,
    },
    /// It met a limit or stalled, which would have ended a run without a debugger.
    Limit(String),
    /// vgarun is shutting down.
    Quit,
}
