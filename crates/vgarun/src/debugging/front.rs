//! What every front of the debugger can do.

use anyhow::Result;

use super::debuggee::Debuggee;

/// It outlasts a run, so that what the user has set up survives a restart and a rebuild.
pub(crate) trait Front {
    /// Steers the guest until the user has had enough. True if it is then left to run on.
    fn steer(&mut self, debuggee: &mut Debuggee) -> Result<bool>;
}
