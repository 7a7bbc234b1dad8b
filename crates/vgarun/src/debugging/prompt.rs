//! `--debug`: obeys commands while the window stays alive.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use vgarun_debug::{Debugger, Driver, Reply};

use super::Debuggee;
use super::lines::Lines;
use crate::system::standard::Standard;
use crate::system::{messages, signals};

const PROMPT: &str = "(vgarun) ";

/// Obeys commands until `quit`, the end of stdin, or the closing of the window.
pub(super) fn run(debuggee: &mut Debuggee) -> Result<()> {
    let (lines, mut debugger, is_typed) = (Lines::start(PROMPT), Debugger::default(), io::stdin().is_terminal());
    // Someone at the keyboard uses Ctrl-C to break in. With a script, it ends a run that stands still.
    let forget_interrupt = || _ = is_typed && signals::forget_interrupt();
    print(&Debugger::position(debuggee.runner()))?;
    loop {
        debuggee.show_video_memory()?;
        let line = lines.next(|| {
            forget_interrupt();
            debuggee.idle()
        });
        forget_interrupt();
        let Some(line) = line?.filter(|_| signals::received().is_none()) else { return Ok(()) };
        if !is_typed {
            // A script's output should read as a conversation at the prompt does.
            print(&format!("{PROMPT}{line}"))?;
        }
        match debugger.execute(&line, debuggee) {
            Reply::Text(text) => print(&text)?,
            Reply::Screenshot(name) => match debuggee.save_video_memory(name.as_deref()) {
                Ok(path) => print(&format!("Saved {}.", path.display()))?,
                Err(error) => print(&format!("{error:#}"))?,
            },
            Reply::Quit => return Ok(()),
        }
    }
}

fn print(text: &str) -> Result<()> {
    let written = Standard::Out.write_all(messages::harmless(text).as_bytes());
    written.and_then(|()| Standard::Out.flush()).context("cannot write to stdout")
}
