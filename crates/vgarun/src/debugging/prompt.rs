//! `--debug`: reads commands while the window stays alive.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use anyhow::Result;
use rustyline::error::ReadlineError;
use vgarun_debug::{Debugger, Driver, Reply};

use crate::desk::IDLE_STEP;
use crate::session::Session;
use crate::{messages, signals};

const PROMPT: &str = "(vgarun) ";

/// Obeys commands until `quit`, the end of stdin, or the closing of the window.
pub(crate) fn run(session: &mut Session) -> Result<()> {
    let (lines, mut debugger) = (Lines::start(), Debugger::default());
    print(&Debugger::position(session.runner()))?;
    loop {
        session.show_video_memory()?;
        let Some(line) = lines.next(session) else { return Ok(()) };
        if !io::stdin().is_terminal() {
            // A script's output should read as a conversation at the prompt does.
            print(&format!("{PROMPT}{line}"))?;
        }
        signals::forget_interrupt();
        match debugger.execute(&line, session) {
            Reply::Text(text) => print(&text)?,
            Reply::Screenshot(name) => match session.save_video_memory(name.as_deref()) {
                Ok(path) => print(&format!("Saved {}.", path.display()))?,
                Err(error) => print(&format!("{error:#}"))?,
            },
            Reply::Quit => return Ok(()),
        }
    }
}

fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(messages::harmless(text).as_bytes())
}

/// Reads a line on another thread each time that one is asked for.
struct Lines {
    requests: Sender<()>,
    lines: Receiver<String>,
}

impl Lines {
    fn start() -> Lines {
        let ((requests, requested), (sender, lines)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || -> Option<()> {
            let mut editor = rustyline::DefaultEditor::new().ok()?;
            loop {
                requested.recv().ok()?;
                let line = match editor.readline(if io::stdin().is_terminal() { PROMPT } else { "" }) {
                    // Ctrl-C drops the line, which a comment does without repeating the last command.
                    Err(ReadlineError::Interrupted) => "#".into(),
                    line => line.ok()?,
                };
                if !matches!(line.trim(), "" | "#") {
                    editor.add_history_entry(&line).ok()?;
                }
                sender.send(line).ok()?;
            }
        });
        Lines { requests, lines }
    }

    fn next(&self, session: &mut Session) -> Option<String> {
        self.requests.send(()).ok()?;
        let mut is_open = true;
        loop {
            match self.lines.recv_timeout(IDLE_STEP) {
                Ok(line) => return is_open.then(|| line.trim_start_matches('\u{FEFF}').into()),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) if !is_open || session.idle() => {}
                // The editor has the terminal in raw mode, and only it can put that right.
                Err(RecvTimeoutError::Timeout) if io::stdin().is_terminal() && signals::received().is_none() => {
                    messages::note("the window is closed; press Enter to leave");
                    is_open = false;
                }
                Err(RecvTimeoutError::Timeout) => return None,
            }
        }
    }
}
