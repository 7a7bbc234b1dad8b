//! What the guest has asked for that says most about how its run went: video modes and files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::call::{CARRY_FLAG, Call};
use crate::cp437;

/// A guest can ask for new names without end.
const MOST_FILES: usize = 1000;
const LONGEST_NAME: u32 = 128;

/// The video modes that the guest has set, and the files that it has asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    modes: Vec<u16>,
    /// Each name with its place in the order of asking, and whether it has ever opened. Snapshots share them.
    files: Arc<BTreeMap<String, (usize, bool)>>,
}

impl Usage {
    /// Each mode once, in the order in which they were first set.
    pub fn video_modes(&self) -> &[u16] {
        &self.modes
    }

    /// The first thousand names as the guest spelt them, in that order too, and whether each has ever opened.
    pub fn files(&self) -> Vec<(&str, bool)> {
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort_by_key(|(_, (place, _))| place);
        files.into_iter().map(|(name, &(_, has_opened))| (name.as_str(), has_opened)).collect()
    }

    pub(super) fn note_mode(&mut self, mode: u16) {
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// The name that a call to DOS is about to open or create, if it is that kind of call.
    pub(super) fn name_in(call: &Call) -> Option<String> {
        let start = match call.registers.ah() {
            0x3C | 0x3D | 0x5B => call.ds_dx(),
            0x6C => call.ds_si(),
            _ => return None,
        };
        let bytes = (start..start + LONGEST_NAME).map(|address| call.memory.read(address));
        Some(bytes.take_while(|&byte| byte != 0).map(cp437::glyph).collect())
    }

    /// Notes how that call has gone.
    pub(super) fn note_file(&mut self, name: String, call: &Call) {
        let flags = u16::from(call.memory.read(call.on_stack(4)));
        let (has_opened, count) = (flags & CARRY_FLAG == 0, self.files.len());
        let is_news = self.files.get(&name).map_or(count < MOST_FILES, |&(_, had_opened)| has_opened && !had_opened);
        if is_news {
            Arc::make_mut(&mut self.files).entry(name).or_insert((count, false)).1 = has_opened;
        }
    }
}
