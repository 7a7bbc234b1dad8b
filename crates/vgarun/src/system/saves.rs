//! Noticing that a file has been saved.
//!
//! A few files' times and sizes are polled. Unlike change notification, that works the same on every system, on
//! network and shared folders, and with editors that save by renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A file's time and size, or `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(crate) struct Saves {
    sources: BTreeMap<PathBuf, Stamp>,
    inputs: BTreeMap<PathBuf, Stamp>,
    last_poll: Instant,
    /// The last poll found a change. It counts once a poll finds no more, so that no half-saved file is read.
    is_changing: bool,
}

impl Saves {
    pub(crate) fn of(sources: Vec<PathBuf>) -> Saves {
        let sources = sources.into_iter().map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect();
        Saves { sources, inputs: BTreeMap::new(), last_poll: Instant::now(), is_changing: false }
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
