//! Finding files by pattern: functions 4Eh and 4Fh.

use std::{collections::VecDeque, sync::Arc};

use super::{
    Dos, Result, date,
    files::{ask, ask_for_entry},
    folders::as_missing_folder,
    names::{self, FcbName},
};
use crate::{DosError, DosPath, FileEntry, FileReply, FileRequest, cp437, software::call::Call};

const READ_ONLY: u8 = 0x01;
const VOLUME_LABEL: u8 = 0x08;
const FOLDER: u8 = 0x10;
const ARCHIVE: u8 = 0x20;

/// A program never says that it is done with a search, so only the most recently used are kept.
const SEARCH_LIMIT: usize = 64;

// Offsets in the disk transfer area. A program may copy the area and resume the search from the copy.
const SEARCH_NUMBER: u32 = 0x0D;
const NEXT_MATCH: u32 = 0x0F;
const MATCH: u32 = 0x15;

/// A file's attributes, time, date, size and name, as the disk transfer area holds them.
type Match = [u8; 22];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Searches {
    last_number: u16,
    recent: VecDeque<(u16, Arc<[Match]>)>,
}

impl Searches {
    fn begin(&mut self, matches: Arc<[Match]>, call: &mut Call, dta: u32) {
        self.last_number = self.last_number.wrapping_add(1);
        self.recent.push_front((self.last_number, matches));
        self.recent.truncate(SEARCH_LIMIT);
        call.set_word(dta + SEARCH_NUMBER, self.last_number);
        call.set_dword(dta + NEXT_MATCH, 0);
    }

    pub(super) fn next(&mut self, call: &mut Call, dta: u32) -> Result {
        let (number, index) = (call.word(dta + SEARCH_NUMBER), call.dword(dta + NEXT_MATCH));
        let place = self.recent.iter().position(|&(other, _)| other == number).ok_or(DosError::NoMoreFiles)?;
        self.recent.make_contiguous()[..=place].rotate_right(1);
        call.set_bytes(dta + MATCH, self.recent[0].1.get(index as usize).ok_or(DosError::NoMoreFiles)?);
        call.set_dword(dta + NEXT_MATCH, index + 1);
        call.registers.set_ax(0);
        Ok(())
    }
}

/// A file or folder that a search has found.
pub(super) struct Found {
    /// Its name as an FCB holds it.
    pub(super) characters: [u8; 11],
    pub(super) entry: FileEntry,
}

impl Dos {
    pub(super) fn find_first(&mut self, call: &mut Call) -> Result {
        let typed = names::read(call, call.ds_dx())?;
        let (folder, name) = typed.split_at(typed.rfind(['\\', '/', ':']).map_or(0, |separator| separator + 1));
        let (folder, encoded) = (self.folder.join(folder)?, cp437::encode(name).unwrap_or_default());
        let (pattern, wanted) = (FcbName::parse(&encoded), call.registers.cl());
        let characters = dots(&encoded).unwrap_or(pattern.characters);
        let mut entries: Vec<_> = list(call, &folder, characters, wanted)?.into_iter().map(|f| f.entry).collect();

        // The host may keep a name whole that DOS would have cut.
        let is_long = short_form(&encoded.to_ascii_uppercase()).is_none() && !name.is_empty();
        if let (true, [], Ok(path)) = (is_long, &entries[..], folder.join(name)) {
            let entry = ask_for_entry(call, FileRequest::Find { path }).ok().filter(|entry| is_wanted(entry, wanted));
            entries.extend(entry.map(|entry| FileEntry { name: names::from_fcb(characters), ..entry }));
        }
        let describe = |entry: &FileEntry| {
            let name = cp437::encode(&entry.name.to_ascii_uppercase()).ok()?;
            let mut found =
                [&[attributes(entry)][..], &self.stamp(entry).to_le_bytes(), &entry.size.to_le_bytes(), &name].concat();
            found.resize(size_of::<Match>(), 0);
            Match::try_from(found).ok()
        };
        let matches = entries.iter().filter_map(describe).collect();
        self.searches.begin(matches, call, self.dta.linear());
        self.searches.next(call, self.dta.linear())
    }

    pub(super) fn stamp(&self, entry: &FileEntry) -> u32 {
        date::stamp(entry.modified.unwrap_or(self.started))
    }
}

/// What in a folder fits a pattern and the `wanted` attributes, in the order of the names.
pub(super) fn list(call: &mut Call, folder: &DosPath, pattern: [u8; 11], wanted: u8) -> Result<Vec<Found>> {
    let reply = ask(call, FileRequest::List { path: folder.clone() }).map_err(as_missing_folder)?;
    let FileReply::Entries(mut entries) = reply else { return Err(DosError::PathNotFound) };
    call.duration += entries.len() as u64 * 50;
    entries.sort_by_cached_key(|entry| (entry.name.to_ascii_uppercase(), entry.name.clone()));
    let dots: &[&str] = if folder.names().is_empty() { &[] } else { &[".", ".."] };
    let dots = dots.iter().map(|&name| FileEntry { name: name.into(), is_folder: true, ..FileEntry::default() });
    let found = |entry: FileEntry| {
        let characters = short_form(&cp437::encode(&entry.name.to_ascii_uppercase()).ok()?)?;
        let fits = pattern.iter().zip(characters).all(|(&wanted, is)| wanted == b'?' || wanted == is);
        (fits && is_wanted(&entry, wanted)).then_some(Found { characters, entry })
    };
    Ok(dots.chain(entries).filter_map(found).collect())
}

fn is_wanted(entry: &FileEntry, wanted: u8) -> bool {
    wanted != VOLUME_LABEL && (wanted & FOLDER != 0 || !entry.is_folder)
}

/// The eleven characters of `.` or `..`.
fn dots(name: &[u8]) -> Option<[u8; 11]> {
    matches!(name, b"." | b"..").then(|| std::array::from_fn(|index| name.get(index).copied().unwrap_or(b' ')))
}

pub(super) fn attributes(entry: &FileEntry) -> u8 {
    if entry.is_folder { FOLDER } else { ARCHIVE | if entry.read_only { READ_ONLY } else { 0 } }
}

/// A name's eleven characters, if it has the 8.3 form.
fn short_form(name: &[u8]) -> Option<[u8; 11]> {
    if let dots @ Some(_) = dots(name) {
        return dots;
    }
    let characters = FcbName::parse(name).characters;
    let (stem, extension) = (characters[..8].trim_ascii_end(), characters[8..].trim_ascii_end());
    let rebuilt = if extension.is_empty() { stem.to_vec() } else { [stem, b".", extension].concat() };
    (rebuilt == name && !stem.is_empty() && !name.contains(&b'?')).then_some(characters)
}
