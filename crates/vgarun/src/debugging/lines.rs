//! The lines that the prompt reads: from a terminal, with editing, or else from a script however it was saved.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use anyhow::{Context, Result};
#[cfg(unix)]
use nix::sys::termios;
use rustyline::error::ReadlineError;

use crate::system::IDLE_STEP;

/// DOS editors end a file with it.
const CTRL_Z: char = '\x1A';
const LONGEST_LINE: usize = 64 << 10;

/// Reads a line on another thread each time that one is asked for.
pub(super) struct Lines {
    requests: Sender<()>,
    lines: Receiver<io::Result<Option<String>>>,
    /// A line has been asked for and not taken, since the run ended first.
    pub(super) is_reading: bool,
    #[cfg(unix)]
    _terminal: Option<TerminalSettings>,
}

impl Lines {
    pub(super) fn start(prompt: &'static str) -> Lines {
        let ((requests, requested), (sender, lines)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            let (mut history, mut script) = (Vec::new(), Script::new(io::stdin()));
            let mut next = || if io::stdin().is_terminal() { edit_line(prompt, &mut history) } else { script.next() };
            requested.iter().try_for_each(|()| sender.send(next()))
        });
        Lines {
            requests,
            lines,
            is_reading: false,
            #[cfg(unix)]
            _terminal: termios::tcgetattr(io::stdin()).ok().map(TerminalSettings),
        }
    }

    /// `None` at the end of the input, or once `idle`, which is called while waiting, returns false.
    pub(super) fn next(&mut self, mut idle: impl FnMut() -> bool) -> Result<Option<String>> {
        if !std::mem::replace(&mut self.is_reading, true) {
            self.requests.send(())?;
        }
        loop {
            match self.lines.recv_timeout(IDLE_STEP) {
                Err(RecvTimeoutError::Timeout) if idle() => {}
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                line => {
                    self.is_reading = false;
                    return line?.context("cannot read the debugger's commands");
                }
            }
        }
    }
}

/// An editor keeps SIGINT from us for as long as it exists, so each line gets a new one.
fn edit_line(prompt: &str, history: &mut Vec<String>) -> io::Result<Option<String>> {
    let edit = || {
        let config = rustyline::Config::builder().bracketed_paste(false).build();
        let mut editor = rustyline::DefaultEditor::with_config(config)?;
        history.iter().try_for_each(|line| editor.add_history_entry(line).map(drop))?;
        editor.readline(prompt)
    };
    match edit() {
        Ok(line) => {
            history.extend(Some(line.clone()).filter(|line| !line.trim().is_empty()));
            Ok(Some(line))
        }
        // Ctrl-C drops the line, which a comment does without repeating the last command.
        Err(ReadlineError::Interrupted) => Ok(Some("#".into())),
        Err(ReadlineError::Eof) => Ok(None),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// Gives each line as soon as it is whole, since a program at the other end of the pipe may wait for the answer.
struct Script<Source> {
    source: Source,
    decoder: encoding_rs::Decoder,
    unread: VecDeque<char>,
    after_return: bool,
    has_ended: bool,
}

impl<Source: Read> Script<Source> {
    fn new(source: Source) -> Self {
        let decoder = encoding_rs::UTF_8.new_decoder();
        Script { source, decoder, unread: VecDeque::new(), after_return: false, has_ended: false }
    }

    fn next(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        let is_line = loop {
            let Some(character) = self.character()? else { break !line.is_empty() };
            match (std::mem::replace(&mut self.after_return, character == '\r'), character) {
                (true, '\n') => {}
                (_, '\r' | '\n') => break true,
                _ if line.len() >= LONGEST_LINE => {
                    return Err(io::Error::other(format!("a line is longer than {} KB", LONGEST_LINE >> 10)));
                }
                _ => line.push(character),
            }
        };
        vgarun_session::decode_text(line.as_bytes())?;
        Ok(is_line.then_some(line))
    }

    fn character(&mut self) -> io::Result<Option<char>> {
        while self.unread.is_empty() && !self.has_ended {
            let (mut bytes, mut text) = ([0; 1024], String::with_capacity(4096));
            let count = self.source.read(&mut bytes)?;
            let _ = self.decoder.decode_to_string(&bytes[..count], &mut text, count == 0);
            self.has_ended = count == 0 || text.contains(CTRL_Z);
            self.unread.extend(text.chars().take_while(|&character| character != CTRL_Z));
        }
        Ok(self.unread.pop_front())
    }
}

/// Puts the terminal back as it was, since a run can end while the editor has it in raw mode.
#[cfg(unix)]
struct TerminalSettings(termios::Termios);

#[cfg(unix)]
impl Drop for TerminalSettings {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(io::stdin(), termios::SetArg::TCSANOW, &self.0);
    }
}
