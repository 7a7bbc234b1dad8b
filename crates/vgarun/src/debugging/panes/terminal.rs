//! Taking the terminal over, and putting it back.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use ratatui::crossterm::event::{self, Event};
use ratatui::{DefaultTerminal, Frame};

use crate::system::signals;
use crate::system::standard::Standard;

/// While it exists, the terminal shows the panes, and whatever else is written is kept for them.
pub(super) struct Terminal(DefaultTerminal);

impl Terminal {
    /// A panic puts the terminal back too.
    pub(super) fn take_over() -> Result<Terminal> {
        Standard::divert(true);
        let terminal = ratatui::try_init().inspect_err(|_| put_back());
        terminal.map(Terminal).context("cannot use the terminal")
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        self.0.draw(draw).map(drop).context("cannot write to the terminal")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        put_back();
    }
}

fn put_back() {
    // It fails only if the terminal has gone.
    let _ = ratatui::try_restore();
    Standard::divert(false);
}

/// The terminal's events. Another thread reads them, so that Ctrl-C can end a search of the past, and so that a
/// terminal that has gone cannot hold us up.
pub(super) struct Keyboard(Receiver<io::Result<Event>>);

impl Keyboard {
    pub(super) fn start() -> Keyboard {
        let (sender, events) = channel();
        std::thread::spawn(move || {
            loop {
                let event = event::read();
                if matches!(event, Ok(Event::Key(key)) if super::keys::is_ctrl_c(key)) {
                    signals::interrupt();
                }
                if event.is_err() | sender.send(event).is_err() {
                    return;
                }
            }
        });
        Keyboard(events)
    }

    pub(super) fn next(&self, patience: Duration) -> Result<Option<Event>> {
        match self.0.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => Ok(None),
            event => event?.map(Some).context("cannot read the terminal"),
        }
    }
}
