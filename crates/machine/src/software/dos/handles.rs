//! The table of handles, and the open files and devices that they stand for.

use std::collections::BTreeMap;
use std::mem;

use super::process::SHELL_PSP;
use super::{Result, psp};
use crate::software::call::Call;
use crate::{DosError, DosPath, FileId, FileRequest, Host};

pub(super) const DEFAULT_LIMIT: usize = 20;
/// In a PSP's table.
const UNUSED: u8 = 0xFF;
pub(super) const HIGHEST_LIMIT: usize = 255;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stream {
    Console,
    /// NUL, and the serial and printer ports, to which nothing is connected.
    Null,
    File(OpenFile),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct OpenFile {
    pub(super) id: FileId,
    pub(super) path: DosPath,
    pub(super) position: u32,
    pub(super) can_read: bool,
    pub(super) can_write: bool,
    /// Whether child programs get a handle to it.
    pub(super) is_inherited: bool,
    pub(super) is_written: bool,
    /// The date and time that the program has given it.
    pub(super) stamp: Option<u32>,
}

/// For each handle, the key of its stream.
type Table = Vec<Option<u8>>;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Handles {
    table: Table,
    /// The PSP of the program that it belongs to.
    owner: u16,
    /// The tables of the other programs, by PSP.
    others: BTreeMap<u16, Table>,
    streams: BTreeMap<u8, Stream>,
}

impl Default for Handles {
    /// The five standard handles: input, output, errors, the serial port and the printer.
    fn default() -> Handles {
        let mut table = [1, 1, 1, 0, 2].map(Some).to_vec();
        table.resize(DEFAULT_LIMIT, None);
        let streams = [(0, Stream::Null), (1, Stream::Console), (2, Stream::Null)].into();
        Handles { table, owner: SHELL_PSP, others: BTreeMap::new(), streams }
    }
}

impl Handles {
    pub(super) fn is_console(&mut self, handle: u16) -> bool {
        matches!(self.stream(handle), Ok(Stream::Console))
    }

    pub(super) fn stream(&mut self, handle: u16) -> Result<&mut Stream> {
        self.streams.get_mut(&self.key(handle)?).ok_or(DosError::InvalidHandle)
    }

    /// Gives the lowest free handle to the stream that `open` returns. With none free, nothing is opened.
    pub(super) fn open(&mut self, open: impl FnOnce() -> Result<Stream>) -> Result<u16> {
        let handle = self.free_handle()?;
        let key = (0..UNUSED).find(|key| !self.streams.contains_key(key)).ok_or(DosError::TooManyOpenFiles)?;
        self.streams.insert(key, open()?);
        self.table[handle] = Some(key);
        Ok(handle as u16)
    }

    pub(super) fn close(&mut self, handle: u16, host: &mut dyn Host) -> Result {
        let key = Some(self.key(handle)?);
        self.table[usize::from(handle)] = None;
        self.release(key, host)
    }

    /// Closes a stream, unless another handle stands for it.
    fn release(&mut self, key: Option<u8>, host: &mut dyn Host) -> Result {
        let is_shared = self.table.contains(&key) || self.others.values().any(|table| table.contains(&key));
        match key.filter(|_| !is_shared).and_then(|key| self.streams.remove(&key)) {
            Some(Stream::File(file)) => host.file(FileRequest::Close { file: file.id }).map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn duplicate(&mut self, handle: u16) -> Result<u16> {
        let (key, copy) = (self.key(handle)?, self.free_handle()?);
        self.table[copy] = Some(key);
        Ok(copy as u16)
    }

    /// Makes `copy` stand for what `handle` does.
    pub(super) fn redirect(&mut self, handle: u16, copy: u16, host: &mut dyn Host) -> Result {
        let key = self.key(handle)?;
        if handle != copy {
            _ = self.close(copy, host);
        }
        *self.table.get_mut(usize::from(copy)).ok_or(DosError::InvalidHandle)? = Some(key);
        Ok(())
    }

    pub(super) fn set_limit(&mut self, limit: u16) -> Result {
        if usize::from(limit) > HIGHEST_LIMIT {
            return Err(DosError::TooManyOpenFiles);
        }
        self.table.resize(self.table.len().max(limit.into()), None);
        Ok(())
    }

    /// Gives the program with that PSP copies of the current one's handles.
    pub(super) fn bequeath(&mut self, psp: u16, call: &mut Call) {
        if psp != self.owner {
            self.close_all_of(psp, call.host);
            let is_inherited =
                |key: &u8| !matches!(self.streams.get(key), Some(Stream::File(file)) if !file.is_inherited);
            let table = self.table[..DEFAULT_LIMIT].iter().map(|key| key.filter(is_inherited)).collect();
            show(&table, psp, call);
            self.others.insert(psp, table);
        }
    }

    /// A PSP that DOS did not make has no handles of its own, and goes on with the present ones.
    pub(super) fn switch_to(&mut self, psp: u16) {
        if let Some(table) = self.others.remove(&psp) {
            self.others.insert(mem::replace(&mut self.owner, psp), mem::replace(&mut self.table, table));
        }
    }

    pub(super) fn close_all_of(&mut self, psp: u16, host: &mut dyn Host) {
        if psp == self.owner {
            self.switch_to(SHELL_PSP);
        }
        for key in self.others.remove(&psp).into_iter().flatten() {
            _ = self.release(key, host);
        }
    }

    pub(super) fn close_everything(&mut self, host: &mut dyn Host) {
        for stream in mem::take(&mut self.streams).into_values() {
            if let Stream::File(file) = stream {
                _ = host.file(FileRequest::Close { file: file.id });
            }
        }
    }

    /// Brings the PSP's table up to date.
    pub(super) fn show(&self, call: &mut Call) {
        show(&self.table, self.owner, call);
    }

    /// Takes over what the program has written in that table. Shells redirect so, and others make room for more files.
    pub(super) fn adopt_changes(&mut self, call: &Call) {
        let shown = psp::handle_table(call, self.owner);
        self.table.resize(self.table.len().max(shown.len()), None);
        for (key, byte) in self.table.iter_mut().zip(shown.map(|address| call.memory.read(address))) {
            if *key != Some(byte) && (byte == UNUSED || self.streams.contains_key(&byte)) {
                *key = Some(byte).filter(|&byte| byte != UNUSED);
            }
        }
    }

    fn key(&self, handle: u16) -> Result<u8> {
        self.table.get(usize::from(handle)).copied().flatten().ok_or(DosError::InvalidHandle)
    }

    fn free_handle(&self) -> Result<usize> {
        self.table.iter().position(Option::is_none).ok_or(DosError::TooManyOpenFiles)
    }
}

fn show(table: &Table, psp: u16, call: &mut Call) {
    for (address, key) in psp::handle_table(call, psp).zip(table.iter().chain([&None].into_iter().cycle())) {
        call.memory.write(address, key.unwrap_or(UNUSED));
    }
}
