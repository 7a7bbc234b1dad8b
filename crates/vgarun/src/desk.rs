//! What the user has in front of them, which outlasts any one run: the window and the watched files.

use std::time::Duration;

use anyhow::Result;

use crate::drive::Drive;
use crate::ending::Ending;
use crate::options::Options;
use crate::signals;
use crate::watch::Watch;
use crate::window::Window;

/// What to tell a user who cannot have a window.
pub(crate) const HEADLESS_HINT: &str =
    "Put --headless before the program, with for example --frames 350 --record out.gif or --screenshot out.png";

/// How often the user is attended to while no guest runs.
pub(crate) const IDLE_STEP: Duration = Duration::from_millis(20);

pub(crate) struct Desk {
    pub(crate) window: Option<Window>,
    watch: Option<Watch>,
}

impl Desk {
    pub(crate) fn open(options: &Options) -> Result<Desk> {
        let window = (!options.running.headless).then(|| Window::open(options.program(), options.capturing.aspect));
        Ok(Desk { window: window.transpose()?, watch: None })
    }

    /// Gets ready for a new run, which ends when one of the files in `watch` is saved.
    pub(crate) fn restart(&mut self, watch: Watch) {
        self.watch = Some(watch);
    }

    /// Watches the files that the guest has read, too.
    pub(crate) fn follow(&mut self, drive: &Drive) {
        if let Some(watch) = &mut self.watch {
            watch.follow(drive.inputs());
        }
    }

    /// Answers the window's events without waiting, and says whether the user has ended the run.
    pub(crate) fn attend(&mut self) -> Result<Option<Ending>> {
        if let Some(window) = &mut self.window
            && window.handle_events()?.is_break()
        {
            return Ok(Some(Ending::WindowClosed));
        }
        let saved = || self.watch.as_mut().is_some_and(Watch::has_changed).then_some(Ending::Restart);
        Ok(signals::received().map(Ending::Signal).or_else(saved))
    }

    /// Waits, with no guest, until the user saves a file or has had enough.
    pub(crate) fn wait(&mut self) -> Result<Ending> {
        loop {
            if let Some(ending) = self.attend()? {
                return Ok(ending);
            }
            if let Some(window) = &mut self.window {
                window.take_input();
            }
            std::thread::sleep(IDLE_STEP);
        }
    }
}
