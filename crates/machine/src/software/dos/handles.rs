//! The table of handles, and the open files and devices that they stand for.

use std::collections::BTreeMap;

use super::Result;
use crate::{DosError, FileId, FileRequest, Host};

const DEFAULT_LIMIT: usize = 20;
const HIGHEST_LIMIT: usize = 255;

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
    pub(super) position: u32,
    pub(super) can_read: bool,
    pub(super) can_write: bool,
    /// The date and time that the program has given it.
    pub(super) stamp: Option<u32>,
}

/// For each handle, the key of its stream.
type Table = Vec<Option<u16>>;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Handles {
    table: Table,
    /// The tables of the programs that wait for a child.
    parents: Vec<Table>,
    streams: BTreeMap<u16, Stream>,
}

impl Handles {
    /// The five standard handles: input, output, errors, the serial port and the printer.
    pub(super) fn new() -> Handles {
        let mut table = [0, 0, 0, 1, 1].map(Some).to_vec();
        table.resize(DEFAULT_LIMIT, None);
        Handles { table, parents: Vec::new(), streams: [(0, Stream::Console), (1, Stream::Null)].into() }
    }

    pub(super) fn is_console(&mut self, handle: u16) -> bool {
        matches!(self.stream(handle), Ok(Stream::Console))
    }

    pub(super) fn stream(&mut self, handle: u16) -> Result<&mut Stream> {
        self.streams.get_mut(&self.key(handle)?).ok_or(DosError::InvalidHandle)
    }

    /// Gives the lowest free handle to the stream that `open` returns. With none free, nothing is opened.
    pub(super) fn open(&mut self, open: impl FnOnce() -> Result<Stream>) -> Result<u16> {
        let handle = self.free_handle()?;
        let key = (0..=u16::MAX).find(|key| !self.streams.contains_key(key)).ok_or(DosError::TooManyOpenFiles)?;
        self.streams.insert(key, open()?);
        self.table[handle] = Some(key);
        Ok(handle as u16)
    }

    pub(super) fn close(&mut self, handle: u16, host: &mut dyn Host) -> Result {
        let key = Some(self.key(handle)?);
        self.table[usize::from(handle)] = None;
        let is_shared = self.table.contains(&key) || self.parents.iter().any(|table| table.contains(&key));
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

    /// Gives a child program copies of its parent's handles.
    pub(super) fn enter_child(&mut self) {
        self.parents.push(self.table.clone());
    }

    /// Closes a program's handles, and goes back to its parent's.
    pub(super) fn leave(&mut self, host: &mut dyn Host) {
        for handle in 0..self.table.len() as u16 {
            _ = self.close(handle, host);
        }
        self.table = self.parents.pop().unwrap_or_default();
    }

    fn key(&self, handle: u16) -> Result<u16> {
        self.table.get(usize::from(handle)).copied().flatten().ok_or(DosError::InvalidHandle)
    }

    fn free_handle(&self) -> Result<usize> {
        self.table.iter().position(Option::is_none).ok_or(DosError::TooManyOpenFiles)
    }
}
