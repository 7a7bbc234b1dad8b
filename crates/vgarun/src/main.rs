//! The `vgarun` command.
//!
//! [`run`] is the one way through it: [`launch`] turns the [`options`] into a machine, a [`session`] runs that, perhaps
//! for a front in [`debugging`], and the [`outcome`] decides the status. The machine's keys, console and files come from
//! [`host`], and its frames go to the [`window`] and to [`capture`]. All of them stand on [`system`].

mod assembler;
mod capture;
mod clashes;
mod debugging;
mod drive;
mod front_end;
mod host;
mod launch;
mod options;
mod outcome;
mod prebuilt;
mod run;
mod session;
mod setup;
mod soundfont;
mod system;
mod watch;
#[cfg_attr(not(feature = "window"), path = "window/absent.rs")]
mod window;

use std::process::ExitCode;

use anyhow::Result;

use launch::Script;
use options::Options;
use outcome::Outcome;
use system::signals;

fn main() -> ExitCode {
    env_logger::init();
    match Options::read() {
        Ok(options) => obey(options).unwrap_or_else(|error| Outcome::failure(error).conclude(None)).exit(),
        Err(usage) => {
            let _ = usage.print();
            // clap's own status, 2, could be a guest's.
            ExitCode::from(if usage.use_stderr() { outcome::FAILED } else { 0 })
        }
    }
}

fn obey(mut options: Options) -> Result<Outcome> {
    signals::catch()?;
    if let Some(done) = setup::obey(&options.setup) {
        return done.map(|()| Outcome::of(outcome::Ending::Quit).conclude(None));
    }
    let script = Script::read(&mut options);
    match script {
        Ok(script) if options.running.watch => watch::run(&options, &script),
        script => Ok(run::once(&options, script, &mut front_end::FrontEnd::default())),
    }
}
