//! A session in a debugger's hands: what would end a run only stops it.

use std::path::PathBuf;

use anyhow::Result;
use vgarun_debug::{Driver, Halt, Runner, View};

use super::{Pause, Session};
use crate::capture::{self, Image};
use crate::destination::Destination;
use crate::ending::Ending;
use crate::signals;

impl Driver for Session<'_> {
    fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }

    fn resume(&mut self, wants_break: &mut dyn FnMut() -> bool) -> Halt {
        let pause = self.run_on(wants_break);
        self.outside.console.finish_line();
        self.shown_tick = None;
        match pause {
            Ok(Pause::Arrived(arrival)) => Halt::Arrived(arrival),
            Ok(Pause::Break) => Halt::Interrupted,
            Ok(Pause::Ending(ending)) => self.halt_for(ending),
            Err(error) => {
                self.outcome = Err(error);
                Halt::Quit
            }
        }
    }

    fn idle(&mut self) -> bool {
        let is_shown = self.shown_tick == Some(self.runner.machine().now());
        let shown = if is_shown { Ok(()) } else { self.show_video_memory() };
        if self.options.debugging.debug {
            signals::forget_interrupt();
        }
        match shown.and_then(|()| self.attend(View::Present)) {
            Ok(None) => return true,
            Ok(Some(ending)) => self.outcome = Ok(ending),
            Err(error) => self.outcome = Err(error),
        }
        false
    }
}

impl Session<'_> {
    fn halt_for(&mut self, ending: Ending) -> Halt {
        if matches!(ending, Ending::Signal(_)) && self.options.debugging.debug && signals::forget_interrupt() {
            return Halt::Interrupted;
        }
        let message = self.message(&ending);
        let halt = match ending {
            Ending::Exit(status) => Halt::Exited(status),
            Ending::Crash(_) => Halt::Crashed(message.unwrap_or_default()),
            Ending::WindowClosed | Ending::StdoutClosed | Ending::Signal(_) => Halt::Quit,
            _ => Halt::Limit(message.unwrap_or_else(|| format!("--{} is reached", ending.name()))),
        };
        if matches!(ending, Ending::Until) {
            self.runner.instruments.until.clear();
        }
        self.outcome = Ok(ending);
        halt
    }

    /// Shows video memory as it is now, rather than as the beam last saw it.
    pub(crate) fn show_video_memory(&mut self) -> Result<()> {
        let machine = self.runner.machine();
        self.shown_tick = Some(machine.now());
        self.desk.window.as_mut().map_or(Ok(()), |window| window.show(&machine.vga().render()))
    }

    pub(crate) fn save_video_memory(&self, name: Option<&str>) -> Result<PathBuf> {
        let path = name.map_or_else(|| capture::unused_name(self.options.program()), PathBuf::from);
        let image = Image::of(&self.runner.machine().final_picture(), self.options.capturing.aspect);
        Destination::new(&path).write(|sink| image.write_png(sink))?;
        Ok(path)
    }
}
