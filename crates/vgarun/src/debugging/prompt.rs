//! `--debug`: runs commands while the window stays alive.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, anyhow};
use vgarun_debug::{Driver, Motion, Prompt, Reply};
use vgarun_machine::Stop;

use super::debuggee::{Debuggee, DebuggerFrontEnd};
use super::lines::Lines;
use crate::system::standard::Standard;
use crate::system::{messages, signals};
use vgarun_session::Ending;

const PROMPT: &str = "(vgarun) ";

pub(super) struct Terminal {
    prompt: Prompt,
    lines: Lines,
    /// A save has cut a `continue` short, so the new build runs on by itself.
    was_running: bool,
    /// The first command of a script that has failed.
    failed: Option<String>,
}

impl Terminal {
    pub(super) fn new() -> Terminal {
        Terminal { prompt: Prompt::default(), lines: Lines::start(PROMPT), was_running: false, failed: None }
    }

    /// `None` at the end of stdin or of the run.
    fn next_command(&mut self, debuggee: &mut Debuggee) -> Result<Option<String>> {
        let is_typed = io::stdin().is_terminal();
        // Someone at the keyboard uses Ctrl-C to break in. With a script, it ends a run that stands still.
        let forget_interrupt = || _ = is_typed && signals::forget_interrupt();
        debuggee.show_video_memory()?;
        if is_typed && self.lines.is_reading {
            // The editor has shown its prompt already, before the new build was told of.
            write(PROMPT)?;
        }
        let line = self.lines.next(|| {
            forget_interrupt();
            debuggee.idle()
        });
        forget_interrupt();
        let line = line?.filter(|_| signals::received().is_none());
        if let Some(line) = line.as_ref().filter(|_| !is_typed) {
            // A script's output should read as a conversation at the prompt does.
            print(&format!("{PROMPT}{line}"))?;
        }
        Ok(line)
    }

    /// Runs commands until `quit`, the end of stdin, or the closing of the window.
    fn converse(&mut self, debuggee: &mut Debuggee) -> Result<()> {
        print(&self.prompt.attach(debuggee.runner()))?;
        loop {
            let was_running = std::mem::take(&mut self.was_running);
            let line = if was_running { Some("continue".into()) } else { self.next_command(debuggee)? };
            let Some(line) = line else { return Ok(()) };
            let answer = match self.prompt.execute(&line, debuggee.runner()) {
                Reply::Move(motion) => self.go(motion, debuggee),
                reply => debuggee.carry_out(reply),
            };
            let Some(answer) = answer else { return Ok(()) };
            if answer.is_err() && !io::stdin().is_terminal() {
                self.failed.get_or_insert(line);
            }
            print(&answer.unwrap_or_else(|problem| problem))?;
        }
    }

    /// `None` if the run is over.
    fn go(&mut self, motion: Motion, debuggee: &mut Debuggee) -> Option<Result<String, String>> {
        let stop = self.prompt.debugger.go(debuggee, motion.clone(), &mut || false);
        debuggee.run.host.console.finish_line();
        if stop == Ok(Stop::Quit) {
            self.was_running = motion == Motion::Continue && matches!(debuggee.ending, Ending::Restart);
            return None;
        }
        Some(stop.map(|stop| self.prompt.tell(&stop, debuggee.runner())))
    }
}

impl DebuggerFrontEnd for Terminal {
    fn steer(&mut self, debuggee: &mut Debuggee) -> Result<bool> {
        self.converse(debuggee)?;
        if let Some(line) = self.failed.take_if(|_| !matches!(debuggee.ending, Ending::Restart)) {
            debuggee.run.failures.note(Err(anyhow!("the script's command `{line}` failed")));
        }
        Ok(false)
    }
}

fn print(text: &str) -> Result<()> {
    write(&messages::harmless(text))
}

fn write(text: &str) -> Result<()> {
    Standard::Out.write_all(text.as_bytes()).and_then(|()| Standard::Out.flush()).context("cannot write to stdout")
}
