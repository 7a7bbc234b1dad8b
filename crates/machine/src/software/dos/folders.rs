//! Folders, and what is done to files by name.

use super::files::{ask, ask_for_entry};
use super::names::{self, FcbName};
use super::{Dos, Result};
use crate::interface::Fix;
use crate::software::call::Call;
use crate::{DosError, DosPath, FileRequest, cp437};

/// What the buffer of function 47h holds, less its final zero.
const FOLDER_LIMIT: usize = 63;

impl Dos {
    /// Resolves the zero-ended name at `address`.
    pub(super) fn path_at(&self, call: &mut Call, address: u32) -> Result<DosPath> {
        let typed = names::read(call, address)?;
        if typed.is_empty() && !call.lacks(Fix::EmptyName) {
            Err(DosError::PathNotFound)
        } else {
            self.folder.join(&typed)
        }
    }

    pub(super) fn make_folder(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        if self.device(&path).is_some() {
            return Err(DosError::AccessDenied);
        }
        let short = if call.lacks(Fix::ShortNames) { path } else { path.clone().cut_from(path.parent().names().len()) };
        ask(call, FileRequest::MakeFolder { path: short }).map(drop)
    }

    pub(super) fn remove_folder(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        self.check_not_current(&path)?;
        ask(call, FileRequest::RemoveFolder { path }).map(drop).map_err(as_missing_folder)
    }

    fn check_not_current(&self, path: &DosPath) -> Result {
        if names::encode(path) == names::encode(&self.folder) { Err(DosError::CurrentFolder) } else { Ok(()) }
    }

    pub(super) fn change_folder(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        let mut find = || ask_for_entry(call, FileRequest::Find { path: path.clone() });
        let is_folder = path.names().is_empty() || find().is_ok_and(|entry| entry.is_folder);
        if !is_folder || names::encode(&path).len() > r"C:\".len() + FOLDER_LIMIT {
            return Err(DosError::PathNotFound);
        }
        self.folder = path;
        Ok(())
    }

    /// Function 47h.
    pub(super) fn current_folder(&mut self, call: &mut Call) -> Result {
        names::check_drive(call.registers.dl())?;
        call.set_bytes(call.ds_si(), &[&as_told(call, self.folder.clone())[r"C:\".len()..], &[0]].concat());
        call.registers.set_ax(0x0100);
        Ok(())
    }

    /// Function 60h. The last name may be a pattern, in which `*` is spelt out as `?`s.
    pub(super) fn full_name(&mut self, call: &mut Call) -> Result {
        let typed = names::read(call, call.ds_si())?;
        let name = match names::split(&typed) {
            (folder, last) if names::is_pattern(last) => {
                let pattern = FcbName::parse(&cp437::encode(last).unwrap_or_default()).characters;
                let pattern = cp437::encode(&names::from_fcb(pattern)).unwrap_or_default();
                let folder = as_told(call, self.folder.join(folder)?);
                [folder.strip_suffix(b"\\").unwrap_or(&folder), b"\\", &pattern].concat()
            }
            _ => as_told(call, self.folder.join(&typed)?),
        };
        if name.len() >= names::PATH_LIMIT {
            return Err(DosError::PathNotFound);
        }
        call.set_bytes(call.es_di(), &[&name[..], &[0]].concat());
        Ok(())
    }

    pub(super) fn delete(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        self.delete_path(call, &path)
    }

    pub(super) fn delete_path(&mut self, call: &mut Call, path: &DosPath) -> Result {
        self.marks.check_writable(path)?;
        ask(call, FileRequest::Delete { path: path.clone() }).map(|_| self.marks.carry(path, None))
    }

    pub(super) fn rename(&mut self, call: &mut Call) -> Result {
        let (from, to) = (self.path_at(call, call.ds_dx())?, self.path_at(call, call.es_di())?);
        self.check_not_current(&from)?;
        self.rename_path(call, &from, &to)
    }

    pub(super) fn rename_path(&mut self, call: &mut Call, from: &DosPath, to: &DosPath) -> Result {
        ask(call, FileRequest::Rename { from: from.clone(), to: to.clone() }).map(|_| self.marks.carry(from, Some(to)))
    }

    /// Function 43h.
    pub(super) fn attributes(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        let attributes = self.attributes_of(&path, &ask_for_entry(call, FileRequest::Find { path: path.clone() })?);
        match call.registers.al() {
            0 => {
                call.registers.set_ax(attributes.into());
                call.registers.set_cx(attributes.into());
            }
            1 => self.marks.set_attributes(&path, call.registers.cl()),
            _ => return Err(DosError::InvalidFunction),
        }
        Ok(())
    }
}

/// A path as DOS tells it to a program, whose buffers have room only for 8.3 names.
fn as_told(call: &Call, path: DosPath) -> Vec<u8> {
    names::encode(&if call.lacks(Fix::ShortNames) { path } else { path.cut_from(0) })
}

pub(super) fn as_missing_folder(error: DosError) -> DosError {
    if error == DosError::FileNotFound { DosError::PathNotFound } else { error }
}
