//! `--watch`: runs the program again whenever one of its files is saved.

use std::fs;

use anyhow::{Context, Result};

use crate::capture::Captures;
use crate::clashes::Clashes;
use crate::front_end::FrontEnd;
use crate::launch::Script;
use crate::options::Options;
use crate::outcome::{Ending, Outcome};
use crate::system::messages;
use crate::{assembler, run};

/// Runs the program again and again, until the user has had enough.
pub(crate) fn run(options: &Options, script: &Script) -> Result<Outcome> {
    let (program, mut front_end) = (options.program(), FrontEnd::default());
    if let Err(error) = get_ready(options, &mut front_end) {
        return Ok(run::once(options, Err(error), &mut front_end));
    }
    loop {
        front_end.watch(assembler::sources(program, &options.assembling));
        let outcome = run::once(options, Ok(Script { keys: script.keys.clone(), player: None }), &mut front_end);
        match outcome.ending {
            Ending::Restart => continue,
            Ending::WindowClosed | Ending::StdoutClosed | Ending::Signal(_) => return Ok(outcome),
            Ending::Exit(status) => messages::note(format_args!("the guest exited with status {status}")),
            _ => {}
        }
        messages::note("waiting for a change");
        match front_end.wait()? {
            Ending::Restart => {}
            ending => return Ok(Outcome::of(ending).conclude(None)),
        }
    }
}

/// Refuses what no save can mend.
fn get_ready(options: &Options, front_end: &mut FrontEnd) -> Result<()> {
    let program = options.program();
    fs::metadata(program).with_context(|| format!("cannot read {}", program.display()))?;
    Clashes::find(options).check_all()?;
    Captures::prepare(&options.capturing)?;
    front_end.open_window(options)
}
