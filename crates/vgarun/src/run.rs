//! One run, from the options to its outcome.

use anyhow::Result;

use crate::capture::Captures;
use crate::clashes::Clashes;
use crate::debugging;
use crate::front_end::FrontEnd;
use crate::launch::{self, Script};
use crate::options::Options;
use crate::outcome::Outcome;
use crate::session::Session;
use crate::system::destination::Destination;

/// However the run goes, and even if it never starts, the user has been told and the report is written.
pub(crate) fn once(options: &Options, script: Result<Script>, front_end: &mut FrontEnd) -> Outcome {
    let clashes = Clashes::find(options);
    let report = options.capturing.report.as_deref();
    match report.map(|path| clashes.check(path).and_then(|()| Destination::checked(path))).transpose() {
        Ok(report) => {
            let outcome = clashes.check_all().and(script).and_then(|script| attempt(options, script, front_end));
            outcome.unwrap_or_else(Outcome::failure).conclude(report)
        }
        Err(error) => Outcome::failure(error).conclude(None),
    }
}

/// An error means that the guest never started.
fn attempt(options: &Options, script: Script, front_end: &mut FrontEnd) -> Result<Outcome> {
    let launch = launch::prepare(options, script)?;
    let captures = Captures::prepare(&options.capturing)?;
    front_end.open_window(options)?;
    front_end.announce(options.program(), launch.bytes.len());
    let mut session = Session::new(options, launch, captures, front_end)?;
    let ending = debugging::take_over(&options.debugging, &mut session).unwrap_or_else(|| session.run_to_end());
    Ok(session.finish(ending))
}
