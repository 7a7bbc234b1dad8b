//! Files as DOS 1 knew them: by a file control block (FCB) in the program's own memory, and in the current folder.
//!
//! Programs copy FCBs and never close them, so nothing stays open on the host. Each transfer opens the file afresh.

mod block;
mod records;

use super::files::{ask, ask_for_entry, ask_to_open};
use super::marks::{ARCHIVE, FOLDER, HIDDEN_OR_SYSTEM};
use super::search::Found;
use super::{DRIVE, Dos, Result, names};
use crate::interface::Fix;
use crate::software::call::Call;
use crate::{DosError, DosPath, FileEntry, FileRequest};
use block::{DATE_AND_TIME, DEFAULT_RECORD_SIZE, EXTENDED, FILE_SIZE, Fcb, IS_WRITTEN, RECORD_SIZE, RESERVED};

const FAILED: u8 = 0xFF;
/// Where function 17h has the new name.
const NEW_NAME: u32 = 0x11;
/// Where a search keeps the name that it found last.
const LAST_FOUND: u32 = 0x0D;
const FOLDER_LIMIT: usize = 255;

impl Dos {
    /// Each of these answers in AL.
    pub(super) fn fcb_function(&mut self, call: &mut Call) {
        let (function, fcb) = (call.registers.ah(), Fcb::at_ds_dx(call));
        let result = match function {
            0x0F | 0x16 => self.open_fcb(call, fcb, function == 0x16),
            0x10 => self.close_fcb(call, fcb),
            0x11 | 0x12 => self.search_by_fcb(call, fcb, function == 0x12),
            0x13 | 0x17 => self.delete_or_rename(call, fcb, function == 0x17),
            0x23 => self.count_records(call, fcb),
            0x24 => {
                let record = fcb.current(call);
                fcb.set_random(call, record);
                Ok(())
            }
            _ => return self.transfer_records(call, fcb, function),
        };
        self.last_error = result.err().or(self.last_error);
        call.registers.set_al(result.map_or(FAILED, |()| 0));
    }

    fn open_fcb(&mut self, call: &mut Call, fcb: Fcb, creates: bool) -> Result {
        let mut name = fcb.name(call)?;
        if name.contains(&b'?') && !creates && !call.lacks(Fix::FcbPattern) {
            name = self.matches(call, fcb)?.first().ok_or(DosError::FileNotFound)?.characters;
            call.set_bytes(fcb.at + 1, &name);
        }
        let path = path_in(&self.folder, name)?;
        if creates && names::device(&path).is_none() {
            self.marks.check_writable(&path)?;
            let file = ask_to_open(call, FileRequest::Create { path: path.clone() })?;
            ask(call, FileRequest::Close { file })?;
            self.marks.carry(&path, None);
            if let Some(attributes) = fcb.attributes {
                self.marks.set_attributes(&path, attributes & HIDDEN_OR_SYSTEM | ARCHIVE);
            }
        }
        let entry = find_file(call, path.clone())?;
        if !self.fcb_folders.contains(&self.folder) && self.fcb_folders.len() < FOLDER_LIMIT {
            self.fcb_folders.push(self.folder.clone());
        }
        let folder = self.fcb_folders.iter().position(|folder| *folder == self.folder);
        call.set_byte(fcb.at + RESERVED, folder.ok_or(DosError::TooManyOpenFiles)? as u8);
        call.set_byte(fcb.at + IS_WRITTEN, 0);
        call.set_byte(fcb.at, DRIVE + 1);
        fcb.rewind_block(call);
        call.set_word(fcb.at + RECORD_SIZE, DEFAULT_RECORD_SIZE);
        call.set_dword(fcb.at + FILE_SIZE, entry.size);
        call.set_dword(fcb.at + DATE_AND_TIME, self.stamp_of(&path, &entry).rotate_left(16));
        Ok(())
    }

    /// The file stays the same if the program changes the current folder.
    fn path_of_open(&self, call: &mut Call, fcb: Fcb) -> Result<DosPath> {
        let folder = self.fcb_folders.get(usize::from(call.byte(fcb.at + RESERVED)));
        path_in(folder.ok_or(DosError::InvalidHandle)?, fcb.name(call)?)
    }

    fn count_records(&self, call: &mut Call, fcb: Fcb) -> Result {
        let path = path_in(&self.folder, fcb.name(call)?)?;
        let records = find_file(call, path)?.size.div_ceil(fcb.record_size(call));
        fcb.set_random(call, records);
        Ok(())
    }

    fn matches(&self, call: &mut Call, fcb: Fcb) -> Result<Vec<Found>> {
        let pattern = fcb.name(call)?;
        self.list(call, &self.folder, pattern, fcb.attributes.unwrap_or(0))
    }

    /// The disk transfer area gets a drive number and a folder's entry, which together serve as an FCB.
    fn search_by_fcb(&self, call: &mut Call, fcb: Fcb, goes_on: bool) -> Result {
        let last = if goes_on { call.bytes(fcb.at + LAST_FOUND, 11) } else { Vec::new() };
        let later = self.matches(call, fcb)?.into_iter().filter(|found| found.characters[..] > last[..]);
        let Found { characters, attributes, stamp, size, .. } =
            later.min_by_key(|found| found.characters).ok_or(DosError::NoMoreFiles)?;
        call.set_bytes(fcb.at + LAST_FOUND, &characters);
        let extension = fcb.attributes.map(|attributes| vec![EXTENDED, 0, 0, 0, 0, 0, attributes]);
        let (stamp, first_cluster, size) = (stamp.to_le_bytes(), [0; 2], size.to_le_bytes());
        let (start, attributes) = (extension.unwrap_or_default(), [attributes]);
        let fields: [&[u8]; _] =
            [&start, &[DRIVE + 1], &characters, &attributes, &[0; 10], &stamp, &first_cluster, &size];
        call.set_bytes(self.dta.linear(), &fields.concat());
        Ok(())
    }

    /// Both take a pattern. A `?` in the new name keeps the old name's character.
    fn delete_or_rename(&mut self, call: &mut Call, fcb: Fcb, renames: bool) -> Result {
        let new = fcb.characters(call, NEW_NAME);
        let mut result = Err(DosError::FileNotFound);
        for Found { characters, name, attributes, .. } in self.matches(call, fcb)? {
            let path = self.folder.join(&name)?;
            if renames && !name.starts_with('.') {
                let renamed = std::array::from_fn(|at| if new[at] == b'?' { characters[at] } else { new[at] });
                self.rename_path(call, &path, &path_in(&self.folder, renamed)?)?;
                result = Ok(());
            } else if attributes & FOLDER == 0 {
                result = result.or(self.delete_path(call, &path));
            }
        }
        result
    }
}

fn path_in(folder: &DosPath, characters: [u8; 11]) -> Result<DosPath> {
    let is_name = characters[0] != b' ' && !characters.iter().any(|byte| br"./\".contains(byte));
    is_name.then(|| folder.join(&names::from_fcb(characters)).ok()).flatten().ok_or(DosError::FileNotFound)
}

fn find_file(call: &mut Call, path: DosPath) -> Result<FileEntry> {
    if names::device(&path).is_some() {
        return Ok(FileEntry::default());
    }
    Some(ask_for_entry(call, FileRequest::Find { path })?)
        .filter(|entry| !entry.is_folder)
        .ok_or(DosError::AccessDenied)
}
