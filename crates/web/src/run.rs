//! One run, between the session and the page: text and sound gather here until the worker takes them.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use vgarun_debug::{Driver, Runner};
use vgarun_machine::{Input, Stop};
use vgarun_session::{Controls, Files, Finding, FrontEnd, Outcome, Session, Sound};
use vgarun_sound::{Mixer, Sample, Soundfont};

/// After each of these frames the run so far is looked through for mistakes, which takes a moment.
const REVIEWED_FRAMES: [u64; 2] = [35, 700];

pub(crate) struct Run {
    pub(crate) session: Session,
    pub(crate) page: Page,
    pub(crate) files: Rc<dyn Files>,
    /// The project's own, since a browser has none for MIDI.
    pub(crate) soundfont: Option<PathBuf>,
    pub(crate) samples: Vec<Sample>,
    /// Whether the guest stands where a frame has just ended.
    pub(crate) is_at_frame_end: bool,
    /// The likely mistakes of a guest that has not ended.
    pub(crate) warnings: Vec<Finding>,
    /// Kept from the first time that the guest ended, though it may have gone back since.
    pub(crate) outcome: Option<Outcome>,
}

/// The page as the session's front end.
#[derive(Default)]
pub(crate) struct Page {
    pub(crate) text: String,
    pub(crate) notes: Vec<String>,
    pub(crate) controls: Controls,
    /// The visitor's Caps Lock and Num Lock.
    pub(crate) locks: (bool, bool),
}

impl FrontEnd for Page {
    fn print(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn note(&mut self, message: &str) {
        self.notes.push(message.into());
    }

    fn input(&mut self) -> Vec<Input> {
        self.controls.take_input(self.locks)
    }

    fn wants_picture(&self, _frame: u64, _time: Duration) -> bool {
        true
    }
}

impl Run {
    fn hear(&mut self, sound: fn(&mut Session, Option<&dyn Fn() -> Mixer>) -> Sound) {
        let new_mixer = || {
            let (files, path) = (self.files.clone(), self.soundfont.clone());
            Mixer::new(move || Soundfont::read(&files.read(&path?, usize::MAX).ok()?[..]).ok())
        };
        self.samples.extend(sound(&mut self.session, Some(&new_mixer)).samples);
    }
}

impl Driver for Run {
    fn runner(&mut self) -> &mut Runner {
        &mut self.session.runner
    }

    fn resume(&mut self, wants_turn: &mut dyn FnMut() -> bool) -> Option<Stop> {
        loop {
            let (began, stop) = (self.session.machine().now(), self.session.advance(&mut self.page, u64::MAX));
            self.is_at_frame_end &= self.session.machine().now() == began;
            match stop {
                Ok(Some(Stop::Frame)) => {
                    self.is_at_frame_end = true;
                    self.hear(Session::sound);
                    if self.session.frame().is_new && REVIEWED_FRAMES.contains(&self.session.machine().frames()) {
                        self.warnings = self.session.warnings();
                    }
                }
                Ok(stop @ Some(Stop::Breakpoint(_) | Stop::Watchpoint { .. } | Stop::Reached)) => return stop,
                Ok(Some(_)) => continue,
                Ok(None) => {}
                Err(ending) => {
                    let stop = self.session.stop_instead_of(&ending);
                    if self.outcome.is_none() {
                        self.hear(Session::last_sound);
                        self.outcome = Some(self.session.finish(ending));
                    }
                    return Some(stop);
                }
            }
            if wants_turn() {
                return None;
            }
        }
    }
}
