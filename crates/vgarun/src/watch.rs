//! `--watch`: runs the program again whenever one of its files is saved.
//!
//! A few files' times and sizes are polled. Unlike change notification, that works the same on every system, on
//! network and shared folders, and with editors that save by renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};

use crate::capture::Captures;
use crate::desk::Desk;
use crate::ending::Ending;
use crate::options::Options;
use crate::session::Session;
use crate::{launch, messages};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Runs the program again and again. Returns the exit status once the user has had enough.
pub(crate) fn run(options: &Options) -> Result<u8> {
    let program = options.program();
    fs::metadata(program).with_context(|| format!("cannot read {}", program.display()))?;
    let mut desk = Desk::open(options)?;
    let mut last_size = None;
    loop {
        desk.restart(Watch::new(launch::sources(program)));
        let captures = Captures::prepare(&options.capturing)?;
        let ending = match launch::prepare(options) {
            Ok(launch) => {
                announce_size(program, launch.bytes.len(), last_size.replace(launch.bytes.len()));
                Some(Session::new(options, launch, captures, &mut desk)?.run()?.0)
            }
            Err(error) => {
                messages::note(format_args!("{error:#}"));
                None
            }
        };
        let ending = match ending {
            Some(ending @ (Ending::Restart | Ending::WindowClosed | Ending::StdoutClosed | Ending::Signal(_))) => {
                ending
            }
            ending => {
                if let Some(Ending::Exit(status)) = ending {
                    messages::note(format_args!("the guest exited with status {status}"));
                }
                messages::note("waiting for a change");
                desk.wait()?
            }
        };
        if !matches!(ending, Ending::Restart) {
            return Ok(ending.status(false));
        }
    }
}

fn announce_size(program: &Path, size: usize, last_size: Option<usize>) {
    let change = last_size.map(|last| format!(" ({:+})", size as i64 - last as i64)).unwrap_or_default();
    messages::note(format_args!("{}: {size} bytes{change}", program.display()));
}

/// A file's time and size, or `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(crate) struct Watch {
    sources: BTreeMap<PathBuf, Stamp>,
    inputs: BTreeMap<PathBuf, Stamp>,
    last_poll: Instant,
    /// The last poll found a change. It counts once a poll finds no more, so that no half-saved file is read.
    is_changing: bool,
}

impl Watch {
    fn new(sources: Vec<PathBuf>) -> Watch {
        let sources = sources.into_iter().map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect();
        Watch { sources, inputs: BTreeMap::new(), last_poll: Instant::now(), is_changing: false }
    }

    /// Makes `inputs` the files that are watched besides the sources.
    pub(crate) fn follow<'a>(&mut self, inputs: impl Iterator<Item = &'a PathBuf>) {
        let mut known = std::mem::take(&mut self.inputs);
        let entry = |path: &PathBuf| known.remove_entry(path).unwrap_or_else(|| (path.clone(), stamp(path)));
        self.inputs = inputs.map(entry).collect();
    }

    pub(crate) fn has_changed(&mut self) -> bool {
        if self.last_poll.elapsed() < POLL_INTERVAL {
            return false;
        }
        self.last_poll = Instant::now();
        let was_changing = std::mem::take(&mut self.is_changing);
        for (path, known) in self.sources.iter_mut().chain(&mut self.inputs) {
            let current = stamp(path);
            self.is_changing |= std::mem::replace(known, current) != current;
        }
        was_changing && !self.is_changing
    }
}
