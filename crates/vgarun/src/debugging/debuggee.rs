//! A session in a debugger's hands: what would end a run only stops it.

use std::path::PathBuf;

use anyhow::Result;
use vgarun_debug::{Driver, Halt, Runner, View};

use crate::capture::{self, Image};
use crate::outcome::Ending;
use crate::session::{Pause, Session};
use crate::system::destination::Destination;
use crate::system::signals;

pub(super) struct Debuggee<'s, 'a> {
    session: &'s mut Session<'a>,
    /// The tick whose video memory is in the window.
    shown_tick: Option<u64>,
    /// How the run ends if the debugger quits now.
    pub(super) ending: Ending,
}

impl Driver for Debuggee<'_, '_> {
    fn runner(&mut self) -> &mut Runner {
        &mut self.session.runner
    }

    fn resume(&mut self, wants_break: &mut dyn FnMut() -> bool) -> Halt {
        let pause = self.session.run_on(wants_break);
        self.session.host.console.finish_line();
        self.shown_tick = None;
        match pause {
            Pause::Arrived(arrival) => Halt::Arrived(arrival),
            Pause::Break => Halt::Interrupted,
            Pause::Ending(ending) => self.halt_for(ending),
        }
    }

    fn idle(&mut self) -> bool {
        let is_shown = self.shown_tick == Some(self.session.runner.machine().now());
        let shown = if is_shown { Ok(()) } else { self.show_video_memory() };
        let attended = shown.and_then(|()| self.session.attend(View::Present));
        let Some(ending) = attended.unwrap_or_else(|error| Some(error.into())) else { return true };
        self.ending = ending;
        false
    }
}

impl<'s, 'a> Debuggee<'s, 'a> {
    pub(super) fn new(session: &'s mut Session<'a>) -> Debuggee<'s, 'a> {
        Debuggee { session, shown_tick: None, ending: Ending::Quit }
    }

    fn halt_for(&mut self, ending: Ending) -> Halt {
        if matches!(ending, Ending::Signal(_)) && self.session.options.debugging.debug && signals::forget_interrupt() {
            return Halt::Interrupted;
        }
        let message = self.session.message(&ending);
        let halt = match ending {
            Ending::Exit(status) => Halt::Exited(status),
            Ending::Crash(_) => Halt::Crashed(message.unwrap_or_default()),
            Ending::WindowClosed
            | Ending::StdoutClosed
            | Ending::OutputFailed
            | Ending::Signal(_)
            | Ending::Error(_) => Halt::Quit,
            _ => Halt::Limit(message.unwrap_or_else(|| format!("--{} is reached", ending.name()))),
        };
        if matches!(ending, Ending::Until) {
            self.session.runner.instruments.until.clear();
        }
        self.ending = ending;
        halt
    }

    /// Shows video memory as it is now, rather than as the beam last saw it.
    pub(super) fn show_video_memory(&mut self) -> Result<()> {
        let machine = self.session.runner.machine();
        self.shown_tick = Some(machine.now());
        self.session.front_end.window.as_mut().map_or(Ok(()), |window| window.show(&machine.vga().render()))
    }

    pub(super) fn save_video_memory(&self, name: Option<&str>) -> Result<PathBuf> {
        let options = self.session.options;
        let path = name.map_or_else(|| capture::unused_name(options.program()), PathBuf::from);
        crate::clashes::check_late(options, &path)?;
        let image = Image::of(&self.session.runner.machine().final_picture(), options.capturing.aspect);
        Destination::new(&path).write_bytes(&image.png())?;
        Ok(path)
    }
}
