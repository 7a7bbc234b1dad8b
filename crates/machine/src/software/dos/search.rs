//! Finding files by pattern: functions 4Eh and 4Fh.

use std::{collections::VecDeque, sync::Arc};

use super::{
    Dos, Result, date,
    files::ask,
    folders::as_missing_folder,
    names::{self, FcbName},
};
use crate::{DosError, FileEntry, FileReply, FileRequest, cp437, software::call::Call};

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

impl Dos {
    pub(super) fn find_first(&mut self, call: &mut Call) -> Result {
        let typed = names::read(call, call.ds_dx())?;
        let (folder, pattern) = typed.split_at(typed.rfind(['\\', '/', ':']).map_or(0, |separator| separator + 1));
        let path = self.folder.join(folder)?;
        let pattern = FcbName::parse(&cp437::encode(pattern).unwrap_or_default()).characters;
        let dots: &[&str] = if path.names().is_empty() { &[] } else { &[".", ".."] };
        let FileReply::Entries(mut entries) = ask(call, FileRequest::List { path }).map_err(as_missing_folder)? else {
            return Err(DosError::PathNotFound);
        };
        call.duration += entries.len() as u64 * 50;
        entries.sort_by_cached_key(|entry| (entry.name.to_ascii_uppercase(), entry.name.clone()));
        let dots = dots.iter().map(|&name| FileEntry { name: name.into(), is_folder: true, ..FileEntry::default() });

        let wanted = call.registers.cl();
        let describe = |entry: FileEntry| {
            let name = cp437::encode(&entry.name.to_ascii_uppercase()).ok()?;
            let fits = pattern.iter().zip(short_form(&name)?).all(|(&wanted, is)| wanted == b'?' || wanted == is);
            let is_wanted = wanted != VOLUME_LABEL && (wanted & FOLDER != 0 || !entry.is_folder);
            let stamp = date::stamp(entry.modified.unwrap_or(self.started));
            let mut found =
                [&[attributes(&entry)][..], &stamp.to_le_bytes(), &entry.size.to_le_bytes(), &name].concat();
            found.resize(size_of::<Match>(), 0);
            Match::try_from(found).ok().filter(|_| fits && is_wanted)
        };
        self.searches.begin(dots.chain(entries).filter_map(describe).collect(), call, self.dta.linear());
        self.searches.next(call, self.dta.linear())
    }
}

pub(super) fn attributes(entry: &FileEntry) -> u8 {
    if entry.is_folder { FOLDER } else { ARCHIVE | if entry.read_only { READ_ONLY } else { 0 } }
}

/// A name's eleven characters, if it has the 8.3 form.
fn short_form(name: &[u8]) -> Option<[u8; 11]> {
    if matches!(name, b"." | b"..") {
        return [name, &[b' '; 11][name.len()..]].concat().try_into().ok();
    }
    let characters = FcbName::parse(name).characters;
    let (stem, extension) = (characters[..8].trim_ascii_end(), characters[8..].trim_ascii_end());
    let rebuilt = if extension.is_empty() { stem.to_vec() } else { [stem, b".", extension].concat() };
    (rebuilt == name && !stem.is_empty() && !name.contains(&b'?')).then_some(characters)
}
