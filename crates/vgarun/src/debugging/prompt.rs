//! `--debug`: obeys commands while the window stays alive.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use vgarun_debug::{Driver, Motion, Prompt, Reply, Stop};

use super::lines::Lines;
use super::{debuggee::Debuggee, front::Front};
use crate::outcome::Ending;
use crate::system::standard::Standard;
use crate::system::{messages, signals};

const PROMPT: &str = "(vgarun) ";

pub(super) struct Terminal {
    prompt: Prompt,
    lines: Lines,
    /// A save has cut a `continue` short, so the new build runs on by itself.
    was_running: bool,
}

impl Terminal {
    pub(super) fn new() -> Terminal {
        Terminal { prompt: Prompt::default(), lines: Lines::start(PROMPT), was_running: false }
    }

    /// `None` at the end of stdin or of the run.
    fn next_command(&mut self, debuggee: &mut Debuggee) -> Result<Option<String>> {
        let is_typed = io::stdin().is_terminal();
        // Someone at the keyboard uses Ctrl-C to break in. With a script, it ends a run that stands still.
        let forget_interrupt = || _ = is_typed && signals::forget_interrupt();
        debuggee.show_video_memory()?;
        if is_typed && self.lines.is_reading() {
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
}

impl Front for Terminal {
    /// Obeys commands until `quit`, the end of stdin, or the closing of the window.
    fn steer(&mut self, debuggee: &mut Debuggee) -> Result<bool> {
        print(&self.prompt.attach(debuggee.runner()))?;
        loop {
            let reply = if std::mem::take(&mut self.was_running) {
                Reply::Move(Motion::Continue)
            } else {
                let Some(line) = self.next_command(debuggee)? else { return Ok(false) };
                self.prompt.execute(&line, debuggee.runner())
            };
            let text = match reply {
                Reply::Move(motion) => {
                    let stop = self.prompt.debugger.go(debuggee, motion.clone(), &mut || false);
                    debuggee.session.host.console.finish_line();
                    if stop == Ok(Stop::Quit) {
                        self.was_running = motion == Motion::Continue && matches!(debuggee.ending, Ending::Restart);
                        return Ok(false);
                    }
                    stop.map_or_else(|problem| problem, |stop| self.prompt.tell(&stop, debuggee.runner()))
                }
                reply => match debuggee.obey(reply) {
                    Some(text) => text,
                    None => return Ok(false),
                },
            };
            print(&text)?;
        }
    }
}

fn print(text: &str) -> Result<()> {
    write(&messages::harmless(text))
}

fn write(text: &str) -> Result<()> {
    Standard::Out.write_all(text.as_bytes()).and_then(|()| Standard::Out.flush()).context("cannot write to stdout")
}
