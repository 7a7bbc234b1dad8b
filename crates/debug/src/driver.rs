//! What a debugger needs from the program around it.

use crate::{Arrival, Runner};

/// Runs the guest forwards on a debugger's behalf, showing and recording its frames as in any other run.
pub trait Driver {
    /// The guest.
    fn runner(&mut self) -> &mut Runner;

    /// Runs until the runner arrives somewhere or the run ends. `wants_break` is asked once a frame.
    fn resume(&mut self, wants_break: &mut dyn FnMut() -> bool) -> Halt;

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
    /// It crashed; here is the report.
    Crashed(String),
    /// It met a limit or stalled, which would have ended a run without a debugger.
    Limit(String),
    /// vgarun is shutting down.
    Quit,
}
