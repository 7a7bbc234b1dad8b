//! The fronts through which a user steers a run: the prompt and gdb.

mod debuggee;
mod gdb;
mod lines;
mod prompt;

use crate::options::Debugging;
use crate::outcome::Ending;
use crate::session::Session;
use debuggee::Debuggee;

/// Hands the session to the debugger that the options name. `None` if there is none, or it leaves the guest to run on.
pub(crate) fn take_over(options: &Debugging, session: &mut Session) -> Option<Ending> {
    let mut debuggee = Debuggee::new(session);
    let runs_on = match options.gdb {
        _ if options.debug => prompt::run(&mut debuggee).map(|()| false),
        Some(port) => gdb::run(port, &mut debuggee),
        None => Ok(true),
    };
    match runs_on.map_err(Ending::from) {
        Ok(true) => None,
        // That nobody read the debugger's last words does not change what became of the guest.
        Err(Ending::StdoutClosed) if !matches!(debuggee.ending, Ending::Quit) => Some(debuggee.ending),
        Ok(false) => Some(debuggee.ending),
        Err(ending) => Some(ending),
    }
}
