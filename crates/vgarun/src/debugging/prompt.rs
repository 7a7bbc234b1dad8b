//! `--debug`: reads commands while the window stays alive.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use anyhow::Result;
#[cfg(unix)]
use nix::sys::termios;
use rustyline::error::ReadlineError;
use vgarun_debug::{Debugger, Driver, Reply};

use crate::desk::IDLE_STEP;
use crate::session::Session;
use crate::{messages, signals};

const PROMPT: &str = "(vgarun) ";

/// Obeys commands until `quit`, the end of stdin, or the closing of the window.
pub(crate) fn run(session: &mut Session) -> Result<()> {
    #[cfg(unix)]
    let _terminal = TerminalSettings::keep();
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
            let mut history = Vec::new();
            loop {
                requested.recv().ok()?;
                let line = read_line(&history).ok()?;
                if !matches!(line.trim(), "" | "#") && io::stdin().is_terminal() {
                    history.push(line.clone());
                }
                sender.send(line).ok()?;
            }
        });
        Lines { requests, lines }
    }

    fn next(&self, session: &mut Session) -> Option<String> {
        self.requests.send(()).ok()?;
        loop {
            match self.lines.recv_timeout(IDLE_STEP) {
                Ok(line) => return Some(line.trim_start_matches('\u{FEFF}').into()),
                Err(RecvTimeoutError::Timeout) if session.idle() => {}
                Err(_) => return None,
            }
        }
    }
}

/// An editor keeps SIGINT from us for as long as it exists, so each line gets a new one.
fn read_line(history: &[String]) -> rustyline::Result<String> {
    let config = rustyline::Config::builder().bracketed_paste(false).build();
    let mut editor = rustyline::DefaultEditor::with_config(config)?;
    for line in history {
        editor.add_history_entry(line)?;
    }
    match editor.readline(if io::stdin().is_terminal() { PROMPT } else { "" }) {
        // Ctrl-C drops the line, which a comment does without repeating the last command.
        Err(ReadlineError::Interrupted) => Ok("#".into()),
        line => line,
    }
}

/// Puts the terminal back as it was, since a run can end while the editor has it in raw mode.
#[cfg(unix)]
struct TerminalSettings(termios::Termios);

#[cfg(unix)]
impl TerminalSettings {
    fn keep() -> Option<TerminalSettings> {
        termios::tcgetattr(io::stdin()).ok().map(TerminalSettings)
    }
}

#[cfg(unix)]
impl Drop for TerminalSettings {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(io::stdin(), termios::SetArg::TCSANOW, &self.0);
    }
}
