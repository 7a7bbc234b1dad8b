//! Finding files by pattern: functions 4Eh and 4Fh.

use std::collections::VecDeque;
use std::sync::Arc;

use super::files::{ask, ask_for_entry};
use super::folders::as_missing_folder;
use super::marks::{DEVICE, FOLDER, HIDDEN_OR_SYSTEM, VOLUME_LABEL};
use super::names::{self, FcbName};
use super::{Dos, Result, date};
use crate::interface::Fix;
use crate::software::call::Call;
use crate::{DosError, DosPath, FileEntry, FileReply, FileRequest, cp437};

/// A program never says that it is done with a search, so only so many are kept. Finished ones go first, which lets
/// a walk through any tree of folders come back to the top.
const SEARCH_LIMIT: usize = 256;

// Offsets in the disk transfer area. A program may copy the area and resume the search from the copy.
const SEARCH_NUMBER: u32 = 0x0D;
const NEXT_MATCH: u32 = 0x0F;
const MATCH: u32 = 0x15;

/// A file's attributes, time, date, size and name, as the disk transfer area holds them.
type Match = [u8; 22];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Searches {
    last_number: u16,
    recent: VecDeque<Search>,
}

#[derive(Clone, Debug, PartialEq)]
struct Search {
    number: u16,
    matches: Arc<[Match]>,
    is_finished: bool,
}

impl Searches {
    fn begin(&mut self, matches: Arc<[Match]>, call: &mut Call, dta: u32) {
        if call.lacks(Fix::LongSearch) {
            self.recent.truncate(63);
        } else if self.recent.len() == SEARCH_LIMIT {
            self.recent.remove(self.recent.iter().rposition(|search| search.is_finished).unwrap_or(SEARCH_LIMIT - 1));
        }
        self.last_number = self.last_number.wrapping_add(1);
        self.recent.push_front(Search { number: self.last_number, matches, is_finished: false });
        call.set_word(dta + SEARCH_NUMBER, self.last_number);
        call.set_dword(dta + NEXT_MATCH, 0);
    }

    pub(super) fn next(&mut self, call: &mut Call, dta: u32) -> Result {
        let (number, index) = (call.word(dta + SEARCH_NUMBER), call.dword(dta + NEXT_MATCH));
        let place = self.recent.iter().position(|search| search.number == number).ok_or(DosError::NoMoreFiles)?;
        self.recent.make_contiguous()[..=place].rotate_right(1);
        let search = &mut self.recent[0];
        search.is_finished = index as usize >= search.matches.len().saturating_sub(1);
        call.set_bytes(dta + MATCH, search.matches.get(index as usize).ok_or(DosError::NoMoreFiles)?);
        call.set_dword(dta + NEXT_MATCH, index + 1);
        call.registers.set_ax(0);
        Ok(())
    }
}

/// A file or folder that a search has found.
pub(super) struct Found {
    /// Its name as an FCB holds it.
    pub(super) characters: [u8; 11],
    pub(super) name: String,
    pub(super) attributes: u8,
    pub(super) stamp: u32,
    pub(super) size: u32,
}

impl Dos {
    pub(super) fn find_first(&mut self, call: &mut Call) -> Result {
        let typed = names::read(call, call.ds_dx())?;
        let (folder, name) = names::split(&typed);
        let (folder, encoded) = (self.folder.join(folder)?, cp437::encode(name).unwrap_or_default());
        let (pattern, wanted) = (FcbName::parse(&encoded), call.registers.cl());
        let characters = dots(&encoded).unwrap_or(pattern.characters);
        let mut matches = self.list(call, &folder, characters, wanted)?;

        if let (true, Ok(path)) = (matches.is_empty() && !name.is_empty(), folder.join(name)) {
            let name = names::from_fcb(characters);
            // Devices are in every folder, so programs look for NUL to learn whether a folder exists.
            if self.device(&path).is_some() {
                matches.push(Found { characters, name, attributes: DEVICE, stamp: date::stamp(self.started), size: 0 });
            } else if short_form(&encoded.to_ascii_uppercase()).is_none() {
                // The host may keep a name whole that DOS would have cut.
                let entry = ask_for_entry(call, FileRequest::Find { path: path.clone() });
                matches.extend(entry.ok().and_then(|entry| self.found(&path, FileEntry { name, ..entry }, wanted)));
            }
        }
        let describe = |Found { name, attributes, stamp, size, .. }: Found| {
            let name = cp437::encode(&name.to_ascii_uppercase()).ok()?;
            let mut fields = [&[attributes][..], &stamp.to_le_bytes(), &size.to_le_bytes(), &name].concat();
            fields.resize(size_of::<Match>(), 0);
            Match::try_from(fields).ok()
        };
        self.searches.begin(matches.into_iter().filter_map(describe).collect(), call, self.dta.linear());
        self.searches.next(call, self.dta.linear())
    }

    /// What in a folder fits a pattern and the `wanted` attributes, in the order of the names.
    pub(super) fn list(&self, call: &mut Call, folder: &DosPath, pattern: [u8; 11], wanted: u8) -> Result<Vec<Found>> {
        let reply = ask(call, FileRequest::List { path: folder.clone() }).map_err(as_missing_folder)?;
        let FileReply::Entries(mut entries) = reply else { return Err(DosError::PathNotFound) };
        call.duration += entries.len() as u64 * 50;
        entries.sort_by_cached_key(|entry| (entry.name.to_ascii_uppercase(), entry.name.clone()));
        let dots: &[&str] = if folder.names().is_empty() { &[] } else { &[".", ".."] };
        let dots = dots.iter().map(|&name| FileEntry { name: name.into(), is_folder: true, ..FileEntry::default() });
        let found = dots.chain(entries).filter_map(|entry| self.found(&folder.join(&entry.name).ok()?, entry, wanted));
        let fits =
            |found: &Found| pattern.iter().zip(found.characters).all(|(&wanted, is)| wanted == b'?' || wanted == is);
        Ok(found.filter(fits).collect())
    }

    /// Folders, hidden files and system files are found only on request.
    fn found(&self, path: &DosPath, entry: FileEntry, wanted: u8) -> Option<Found> {
        let characters = short_form(&cp437::encode(&entry.name.to_ascii_uppercase()).ok()?)?;
        let (attributes, stamp) = (self.attributes_of(path, &entry), self.stamp_of(path, &entry));
        let is_wanted = wanted != VOLUME_LABEL && attributes & (FOLDER | HIDDEN_OR_SYSTEM) & !wanted == 0;
        is_wanted.then_some(Found { characters, name: entry.name, attributes, stamp, size: entry.size })
    }
}

/// The eleven characters of `.` or `..`.
fn dots(name: &[u8]) -> Option<[u8; 11]> {
    matches!(name, b"." | b"..").then(|| std::array::from_fn(|index| name.get(index).copied().unwrap_or(b' ')))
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
