//! Opening, reading and writing files and devices.

use super::handles::{DEFAULT_LIMIT, OpenFile, Stream};
use super::marks::{ARCHIVE, HIDDEN_OR_SYSTEM};
use super::{DRIVE, Dos, Result, date, memory, names, psp, refuse_subfunction};
use crate::interface::Fix;
use crate::software::call::{Call, linear};
use crate::{DosError, DosPath, FarAddress, FileEntry, FileId, FileReply, FileRequest};

/// The ticks that a request to the drive takes.
const REQUEST_DURATION: u64 = 500;

// The mode in which a file is opened.
const READ_ONLY: u8 = 0;
const WRITE_ONLY: u8 = 1;
const READ_AND_WRITE: u8 = 2;
const NOT_INHERITED: u8 = 0x80;

/// What opening does with a file that exists, or with one that does not.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Fail,
    Open,
    Create,
}

/// Asks the host.
pub(super) fn ask(call: &mut Call, request: FileRequest) -> Result<FileReply> {
    call.duration += REQUEST_DURATION;
    call.host.file(request)
}

pub(super) fn ask_for_entry(call: &mut Call, request: FileRequest) -> Result<FileEntry> {
    if let FileReply::Entry(entry) = ask(call, request)? { Ok(entry) } else { Err(DosError::AccessDenied) }
}

pub(super) fn ask_to_open(call: &mut Call, request: FileRequest) -> Result<FileId> {
    if let FileReply::Opened(file) = ask(call, request)? { Ok(file) } else { Err(DosError::AccessDenied) }
}

pub(super) fn ask_for_data(call: &mut Call, file: FileId, offset: u32, length: u16) -> Result<Vec<u8>> {
    let FileReply::Data(mut bytes) = ask(call, FileRequest::Read { file, offset, length })? else {
        return Err(DosError::AccessDenied);
    };
    bytes.truncate(length.into());
    Ok(bytes)
}

impl Dos {
    /// Functions 3Ch, 3Dh, 5Bh and 6Ch.
    pub(super) fn open(&mut self, call: &mut Call) -> Result {
        let r = *call.registers;
        let (name, access, if_present, if_absent) = match r.ah() {
            0x3C => (call.ds_dx(), READ_AND_WRITE, Action::Create, Action::Create),
            0x3D => (call.ds_dx(), r.al(), Action::Open, Action::Fail),
            0x5B => (call.ds_dx(), READ_AND_WRITE, Action::Fail, Action::Create),
            _ if matches!(r.dl(), 0 | 0x20..) => return Err(DosError::InvalidFunction),
            _ => {
                let if_present = [Action::Fail, Action::Open, Action::Create].get(usize::from(r.dl() & 0x0F));
                let if_absent = if r.dl() & 0x10 != 0 { Action::Create } else { Action::Fail };
                (call.ds_si(), r.bl(), *if_present.ok_or(DosError::InvalidFunction)?, if_absent)
            }
        };
        if access & 7 > READ_AND_WRITE {
            return Err(DosError::InvalidAccessMode);
        }
        let typed = names::read(call, name)?;
        if names::is_pattern(names::split(&typed).1) {
            return Err(DosError::FileNotFound);
        }
        if names::split(&typed).1.is_empty() && !call.lacks(Fix::EmptyName) {
            return Err(DosError::PathNotFound);
        }
        let path = self.folder.join(&typed)?;
        // Programs open NUL in a folder to learn whether that exists. DOS lets \DEV\ come before any device.
        let folder = path.parent();
        let is_elsewhere = folder != self.folder && !matches!(&names::encode(&folder)[2..], b"\\" | b"\\DEV");
        if self.device(&path).is_some() && is_elsewhere && !call.lacks(Fix::DeviceInMissingFolder) {
            ask(call, FileRequest::Find { path: folder }).map_err(|_| DosError::PathNotFound)?;
        }
        // Where both cases come to the same request, the host need not be asked which it is.
        let exists = match r.ah() {
            0x3C | 0x3D => true,
            _ => self.device(&path).is_some() || ask(call, FileRequest::Find { path: path.clone() }).is_ok(),
        };
        let action = match if exists { if_present } else { if_absent } {
            Action::Fail => return Err(if exists { DosError::FileExists } else { DosError::FileNotFound }),
            action => action,
        };
        self.open_path(call, path.clone(), action, access)?;
        // DOSBox ignores CX, so programs written there leave anything in it, and must still be able to write.
        if action == Action::Create && matches!(r.cx() & !u16::from(ARCHIVE), 2..=7) {
            self.marks.set_attributes(&path, r.cl() & HIDDEN_OR_SYSTEM | ARCHIVE);
        }
        if r.ah() == 0x6C {
            call.registers.set_cx(if action == Action::Open { 1 } else { 2 + u16::from(exists) });
        }
        Ok(())
    }

    pub(super) fn device(&self, path: &DosPath) -> Option<Stream> {
        let is_ems =
            self.has_ems_device && path.names().last().is_some_and(|name| name.eq_ignore_ascii_case("EMMXXXX0"));
        names::device(path).or(is_ems.then_some(Stream::Null))
    }

    fn open_path(&mut self, call: &mut Call, path: DosPath, action: Action, mode: u8) -> Result {
        let (can_read, can_write) = (mode & 7 != WRITE_ONLY, mode & 7 != READ_ONLY);
        let device = self.device(&path);
        let handle = self.handles.open(|| {
            if let Some(device) = device {
                return Ok(device);
            }
            if can_write || action == Action::Create {
                self.marks.check_writable(&path)?;
            }
            let request = match action {
                Action::Create => FileRequest::Create { path: path.clone() },
                _ => FileRequest::Open { path: path.clone(), write: can_write },
            };
            let id = ask_to_open(call, request)?;
            if action == Action::Create {
                self.marks.carry(&path, None);
            }
            Ok(Stream::File(OpenFile {
                id,
                path,
                position: 0,
                can_read,
                can_write,
                is_inherited: mode & NOT_INHERITED == 0,
                is_written: false,
                stamp: None,
            }))
        })?;
        self.handles.show(call);
        call.registers.set_ax(handle);
        Ok(())
    }

    /// Function 3Eh.
    pub(super) fn close(&mut self, call: &mut Call) -> Result {
        let result = self.handles.close(call.registers.bx(), call.host);
        self.handles.show(call);
        result
    }

    /// Functions 45h and 46h. The second chooses the new handle.
    pub(super) fn duplicate(&mut self, call: &mut Call) -> Result {
        let r = *call.registers;
        match r.ah() {
            0x45 => call.registers.set_ax(self.handles.duplicate(r.bx())?),
            _ => self.handles.redirect(r.bx(), r.cx(), call.host)?,
        }
        self.handles.show(call);
        Ok(())
    }

    /// Function 67h. If there is no memory for a larger table, the new handles work and the PSP does not show them.
    pub(super) fn set_handle_count(&mut self, call: &mut Call) -> Result {
        let count = call.registers.bx();
        self.handles.set_limit(count)?;
        let free = memory::free_blocks(call).unwrap_or_default();
        if usize::from(count) > psp::handle_table(call, self.psp).len().max(DEFAULT_LIMIT)
            && let Some(block) = self.arena.allocate(call, &free, count.div_ceil(16), self.psp)
        {
            call.set_word(linear(self.psp, 0) + psp::HANDLE_COUNT, count);
            call.set_pointer(linear(self.psp, 0) + psp::HANDLE_POINTER, FarAddress::new(block.segment, 0));
            self.handles.show(call);
        }
        Ok(())
    }

    /// Function 5Ah: creates a file in the folder at DS:DX, and appends its name there.
    pub(super) fn create_temporary(&mut self, call: &mut Call) -> Result {
        let folder = self.folder.join(&names::read(call, call.ds_dx())?)?;
        for name in (0..1000).map(|number| format!("TEMP{number:04}")) {
            let path = folder.join(&name)?;
            if ask(call, FileRequest::Find { path: path.clone() }).is_err() {
                self.open_path(call, path, Action::Create, READ_AND_WRITE)?;
                let typed = call.string(call.ds_dx(), 0, names::PATH_LIMIT);
                let separator = if typed.last().is_none_or(|last| b"\\/:".contains(last)) { "" } else { "\\" };
                call.set_bytes(call.ds_dx() + typed.len() as u32, format!("{separator}{name}\0").as_bytes());
                return Ok(());
            }
        }
        Err(DosError::AccessDenied)
    }

    /// Function 3Fh, on anything but the console.
    pub(super) fn read(&mut self, call: &mut Call) -> Result {
        let mut bytes = Vec::new();
        match self.handles.stream(call.registers.bx())? {
            Stream::File(file) if !file.can_read => return Err(DosError::AccessDenied),
            Stream::File(file) => {
                bytes = ask_for_data(call, file.id, file.position, call.registers.cx())?;
                file.position = file.position.wrapping_add(bytes.len() as u32);
            }
            Stream::Console | Stream::Null => {}
        }
        call.set_bytes(call.ds_dx(), &bytes);
        call.registers.set_ax(bytes.len() as u16);
        Ok(())
    }

    /// Function 40h. DOS reports a full disk by writing less than was asked.
    pub(super) fn write(&mut self, call: &mut Call) -> Result {
        let bytes = call.bytes(call.ds_dx(), call.registers.cx().into());
        let written = match self.write_to(call.registers.bx(), &bytes, call) {
            Err(DosError::DiskFull) => 0,
            result => result.map(|()| bytes.len())?,
        };
        call.registers.set_ax(written as u16);
        Ok(())
    }

    /// Writing nothing to a file makes it end at the present position.
    pub(super) fn write_to(&mut self, handle: u16, bytes: &[u8], call: &mut Call) -> Result {
        match self.handles.stream(handle)? {
            Stream::Console => self.console.terminal.print(call, bytes),
            Stream::Null => {}
            Stream::File(file) if !file.can_write => return Err(DosError::AccessDenied),
            Stream::File(file) => {
                let end = file.position.checked_add(bytes.len() as u32).ok_or(DosError::DiskFull)?;
                let request = match bytes {
                    [] => FileRequest::Resize { file: file.id, size: end },
                    _ => FileRequest::Write { file: file.id, offset: file.position, bytes: bytes.to_vec() },
                };
                ask(call, request)?;
                (file.position, file.is_written) = (end, true);
                self.marks.set_stamp(&file.path, file.stamp);
            }
        }
        Ok(())
    }

    /// Function 42h.
    pub(super) fn seek(&mut self, call: &mut Call) -> Result {
        let mut position = 0;
        if let Stream::File(file) = self.handles.stream(call.registers.bx())? {
            let origin = match call.registers.al() {
                0 => 0,
                1 => file.position,
                2 => ask_for_entry(call, FileRequest::Describe { file: file.id })?.size,
                _ => return Err(DosError::InvalidFunction),
            };
            position = origin.wrapping_add(call.cx_dx());
            file.position = position;
        }
        call.registers.set_ax(position as u16);
        call.registers.set_dx((position >> 16) as u16);
        Ok(())
    }

    /// Function 57h. A time that is set outlasts later writes through the same handle.
    pub(super) fn file_time(&mut self, call: &mut Call) -> Result {
        let r = *call.registers;
        let stamp = match (r.al(), self.handles.stream(r.bx())?) {
            (0, Stream::File(OpenFile { stamp: Some(stamp), .. })) => *stamp,
            (0, Stream::File(file)) => {
                let entry = ask_for_entry(call, FileRequest::Describe { file: file.id })?;
                let path = file.path.clone();
                self.stamp_of(&path, &entry)
            }
            (0, _) => date::stamp(self.started),
            (1, Stream::File(file)) => {
                file.stamp = Some(call.cx_dx().rotate_left(16));
                self.marks.set_stamp(&file.path, file.stamp);
                return Ok(());
            }
            (1, _) => return Ok(()),
            _ => return refuse_subfunction(call),
        };
        call.registers.set_cx(stamp as u16);
        call.registers.set_dx((stamp >> 16) as u16);
        Ok(())
    }

    /// Function 44h.
    pub(super) fn ioctl(&mut self, call: &mut Call) -> Result {
        const CONSOLE: u16 = 0x80D3;
        const NULL: u16 = 0x8084;
        const UNWRITTEN: u16 = 0x0040;
        const RAW: u16 = 0x0020;
        let r = *call.registers;
        match r.al() {
            0x00 => {
                let information = match self.handles.stream(r.bx())? {
                    Stream::Console => CONSOLE | if self.console.is_raw { RAW } else { 0 },
                    Stream::Null => NULL,
                    Stream::File(file) if file.is_written || call.lacks(Fix::WrittenBit) => DRIVE.into(),
                    Stream::File(_) => u16::from(DRIVE) | UNWRITTEN,
                };
                call.registers.set_ax(information);
                call.registers.set_dx(information);
            }
            0x01 => match self.handles.stream(r.bx())? {
                Stream::Console => self.console.is_raw = r.dx() & RAW != 0,
                Stream::Null => {}
                Stream::File(_) => return Err(DosError::InvalidFunction),
            },
            0x02..=0x05 => return Err(DosError::InvalidFunction), // No device takes control strings.
            0x06 => {
                let has_input = match self.handles.stream(r.bx())? {
                    Stream::Console => self.console.has_input(call),
                    Stream::Null => false,
                    Stream::File(file) => !ask_for_data(call, file.id, file.position, 1)?.is_empty(),
                };
                call.registers.set_al(if has_input { 0xFF } else { 0 });
            }
            0x07 => self.handles.stream(r.bx()).map(|_| call.registers.set_al(0xFF))?, // always ready for output
            0x08 => names::check_drive(r.bl()).map(|()| call.registers.set_ax(1))?,    // not removable
            0x09 => names::check_drive(r.bl()).map(|()| call.registers.set_dx(0))?,    // not remote
            0x0A => self.handles.stream(r.bx()).map(|_| call.registers.set_dx(0))?,    // not remote
            0x0B => {} // How often to retry a file that is locked.
            0x0E | 0x0F => names::check_drive(r.bl()).map(|()| call.registers.set_al(0))?, // has one letter
            _ => return refuse_subfunction(call),
        }
        Ok(())
    }
}
