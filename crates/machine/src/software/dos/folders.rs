//! Folders, and what is done to files by name.

use super::{
    DATA_SEGMENT, Dos, MEDIA_BYTE, Result,
    files::{ask, ask_for_entry},
    names, search,
};
use crate::{
    DosError, DosPath, FileRequest,
    software::call::{Call, linear},
};

/// What the buffer of function 47h holds, less its final zero.
const FOLDER_LIMIT: usize = 63;

impl Dos {
    /// Resolves the zero-ended name at `address`.
    pub(super) fn path_at(&self, call: &mut Call, address: u32) -> Result<DosPath> {
        self.folder.join(&names::read(call, address)?)
    }

    pub(super) fn make_folder(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        ask(call, FileRequest::MakeFolder { path }).map(drop)
    }

    pub(super) fn remove_folder(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        if names::encode(&path) == names::encode(&self.folder) {
            return Err(DosError::CurrentFolder);
        }
        ask(call, FileRequest::RemoveFolder { path }).map(drop).map_err(as_missing_folder)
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
        call.set_bytes(call.ds_si(), &[&names::encode(&self.folder)[r"C:\".len()..], &[0]].concat());
        call.registers.set_ax(0x0100);
        Ok(())
    }

    /// Function 60h.
    pub(super) fn full_name(&mut self, call: &mut Call) -> Result {
        let name = names::encode(&self.path_at(call, call.ds_si())?);
        if name.len() >= names::PATH_LIMIT {
            return Err(DosError::PathNotFound);
        }
        call.set_bytes(call.es_di(), &[&name[..], &[0]].concat());
        Ok(())
    }

    pub(super) fn delete(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        ask(call, FileRequest::Delete { path }).map(drop)
    }

    pub(super) fn rename(&mut self, call: &mut Call) -> Result {
        let (from, to) = (self.path_at(call, call.ds_dx())?, self.path_at(call, call.es_di())?);
        ask(call, FileRequest::Rename { from, to }).map(drop)
    }

    /// Function 43h. Setting attributes succeeds and changes nothing on the host.
    pub(super) fn attributes(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        let attributes = search::attributes(&ask_for_entry(call, FileRequest::Find { path })?);
        match call.registers.al() {
            0 => {
                call.registers.set_ax(attributes.into());
                call.registers.set_cx(attributes.into());
            }
            1 => {}
            _ => return Err(DosError::InvalidFunction),
        }
        Ok(())
    }
}

pub(super) fn as_missing_folder(error: DosError) -> DosError {
    if error == DosError::FileNotFound { DosError::PathNotFound } else { error }
}

/// Functions 1Bh and 1Ch: the same as 36h, but for the free space, and with DS:BX at the kind of disk.
pub(super) fn disk_size(call: &mut Call) {
    const FIXED_DISK: u8 = 0xF8;
    if call.registers.ah() == 0x1C && names::check_drive(call.registers.dl()).is_err() {
        return call.registers.set_al(0xFF);
    }
    call.set_byte(linear(DATA_SEGMENT, MEDIA_BYTE), FIXED_DISK);
    call.registers.set_ds(DATA_SEGMENT);
    call.registers.set_bx(MEDIA_BYTE);
    call.registers.set_al(32);
    call.registers.set_cx(512);
    call.registers.set_dx(0x8000);
}

/// Function 6900h.
pub(super) fn serial_number(call: &mut Call) -> Result {
    names::check_drive(call.registers.bl())?;
    call.set_bytes(call.ds_dx(), b"\0\0\x01\x01\x98\x19NO NAME    FAT16   ");
    Ok(())
}

/// Function 36h. It always tells of 256 MB free out of 512, so that runs do not depend on the host's disk.
pub(super) fn free_space(call: &mut Call) {
    if names::check_drive(call.registers.dl()).is_err() {
        return call.registers.set_ax(0xFFFF);
    }
    call.registers.set_ax(32); // sectors in a cluster
    call.registers.set_bx(0x4000); // free clusters
    call.registers.set_cx(512); // bytes in a sector
    call.registers.set_dx(0x8000); // all clusters
}
