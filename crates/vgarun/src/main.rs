//! The `vgarun` command.
//!
//! [`launch`] turns the [`options`] into a machine, and a [`session`] runs it. The machine's keys, console and files
//! come from [`host`]; its frames go to the [`window`] and to [`capture`]; [`debugging`] puts tools on it.

mod assembler;
mod background;
mod capture;
mod debugging;
mod desk;
mod destination;
mod drive;
mod ending;
mod host;
mod launch;
mod messages;
mod options;
mod paths;
mod report;
mod session;
mod setup;
mod signals;
mod watch;
#[cfg_attr(not(feature = "window"), path = "window/absent.rs")]
mod window;

use std::io;
use std::process::ExitCode;

use anyhow::Result;

use capture::Captures;
use desk::Desk;
use options::Options;
use session::Session;

fn main() -> ExitCode {
    env_logger::init();
    let status = match Options::read() {
        Ok(options) => obey(&options).unwrap_or_else(fail),
        Err(usage) => {
            let _ = usage.print();
            // clap's own status, 2, could be a guest's.
            if usage.use_stderr() { ending::FAILED } else { 0 }
        }
    };
    status.into()
}

/// Does what the options ask, and returns the exit status.
fn obey(options: &Options) -> Result<u8> {
    if let Some(folder) = &options.setup.examples {
        return setup::write_examples(folder).map(|()| 0);
    }
    if let Some(shell) = options.setup.completions {
        return setup::print_completions(shell).map(|()| 0);
    }
    if options.setup.man {
        return setup::print_man_page().map(|()| 0);
    }
    if options.running.watch {
        signals::catch()?;
        return watch::run(options);
    }
    let launch = launch::prepare(options)?;
    let captures = Captures::prepare(&options.capturing)?;
    signals::catch()?;
    let mut desk = Desk::open(options)?;
    let (_, status) = Session::new(options, launch, captures, &mut desk)?.run()?;
    Ok(status)
}

fn fail(error: anyhow::Error) -> u8 {
    if error.downcast_ref::<io::Error>().is_some_and(debugging::is_closed_pipe) {
        return 0;
    }
    messages::note(format_args!("{error:#}"));
    ending::FAILED
}
