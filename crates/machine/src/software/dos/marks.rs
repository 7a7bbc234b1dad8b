//! The attributes and times that programs give to files. The host is not told, so they last until the run ends.

use std::collections::BTreeMap;

use super::{Dos, Result, date, names};
use crate::{DosError, DosPath, FileEntry};

pub(super) const READ_ONLY: u8 = 0x01;
pub(super) const HIDDEN_OR_SYSTEM: u8 = 0x06;
pub(super) const VOLUME_LABEL: u8 = 0x08;
pub(super) const FOLDER: u8 = 0x10;
pub(super) const ARCHIVE: u8 = 0x20;
pub(super) const DEVICE: u8 = 0x40;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Mark {
    attributes: Option<u8>,
    stamp: Option<u32>,
}

/// By path, in upper case.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Marks(BTreeMap<Vec<u8>, Mark>);

impl Marks {
    fn of(&self, path: &DosPath) -> Mark {
        if self.0.is_empty() { Mark::default() } else { self.0.get(&names::encode(path)).copied().unwrap_or_default() }
    }

    pub(super) fn set_attributes(&mut self, path: &DosPath, attributes: u8) {
        let changeable = attributes & (READ_ONLY | HIDDEN_OR_SYSTEM | ARCHIVE);
        self.0.entry(names::encode(path)).or_default().attributes = Some(changeable);
    }

    pub(super) fn set_stamp(&mut self, path: &DosPath, stamp: Option<u32>) {
        if self.of(path).stamp != stamp {
            self.0.entry(names::encode(path)).or_default().stamp = stamp;
        }
    }

    pub(super) fn check_writable(&self, path: &DosPath) -> Result {
        if self.of(path).attributes.unwrap_or(0) & READ_ONLY == 0 { Ok(()) } else { Err(DosError::AccessDenied) }
    }

    /// A file has been renamed, or with no new name deleted.
    pub(super) fn carry(&mut self, from: &DosPath, to: Option<&DosPath>) {
        let mark = self.0.remove(&names::encode(from));
        self.0.extend(to.map(names::encode).zip(mark));
    }
}

impl Dos {
    pub(super) fn attributes_of(&self, path: &DosPath, entry: &FileEntry) -> u8 {
        let marked = self.marks.of(path).attributes;
        match entry.is_folder {
            true => FOLDER | marked.unwrap_or(0),
            false => marked.unwrap_or(ARCHIVE) | if entry.read_only { READ_ONLY } else { 0 },
        }
    }

    pub(super) fn stamp_of(&self, path: &DosPath, entry: &FileEntry) -> u32 {
        self.marks.of(path).stamp.unwrap_or_else(|| date::stamp(entry.modified.unwrap_or(self.started)))
    }
}
