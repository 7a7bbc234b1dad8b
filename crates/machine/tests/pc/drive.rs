//! A drive C: in memory.

use std::collections::BTreeMap;

use vgarun_machine::{DosError, DosPath, FileEntry, FileId, FileReply, FileRequest};

const CAPACITY: usize = 100_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Drive {
    /// By path in upper case. A folder has no bytes.
    entries: BTreeMap<Vec<String>, Option<Vec<u8>>>,
    opened: Vec<Option<Vec<String>>>,
}

fn key(path: &DosPath) -> Vec<String> {
    path.names().iter().map(|name| name.to_uppercase()).collect()
}

impl Drive {
    pub(crate) fn add(&mut self, name: &str, contents: Vec<u8>) {
        self.entries.insert(vec![name.to_uppercase()], Some(contents));
    }

    pub(crate) fn contents(&self, name: &str) -> &[u8] {
        self.entries[&vec![name.to_uppercase()]].as_ref().unwrap()
    }

    pub(crate) fn open_files(&self) -> usize {
        self.opened.iter().flatten().count()
    }

    pub(crate) fn serve(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        match request {
            FileRequest::Create { path } if !path.names().is_empty() => {
                self.entries.insert(key(&path), Some(Vec::new()));
                return self.serve(FileRequest::Open { path, write: true });
            }
            FileRequest::Open { path, .. } => {
                self.entry(&key(&path))?;
                self.opened.push(Some(key(&path)));
                return Ok(FileReply::Opened(FileId(self.opened.len() as u32 - 1)));
            }
            FileRequest::Close { file } => assert!(self.opened[file.0 as usize].take().is_some()),
            FileRequest::Read { file, offset, length } => {
                let rest = self.bytes(file)?.iter().skip(offset as usize);
                return Ok(FileReply::Data(rest.take(length.into()).copied().collect()));
            }
            FileRequest::Write { file, offset, bytes } => {
                let size = self.bytes(file)?.len().max(offset as usize + bytes.len());
                self.serve(FileRequest::Resize { file, size: size as u32 })?;
                self.bytes(file)?[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
            }
            FileRequest::Resize { size, .. } if size as usize > CAPACITY => return Err(DosError::DiskFull),
            FileRequest::Resize { file, size } => self.bytes(file)?.resize(size as usize, 0),
            FileRequest::Describe { file } => return self.entry(&self.path(file)).map(FileReply::Entry),
            FileRequest::Find { path } => return self.entry(&key(&path)).map(FileReply::Entry),
            FileRequest::List { path } => {
                if !path.names().is_empty() {
                    self.entry(&key(&path))?;
                }
                let inside = self.entries.keys().filter(|other| other.split_last().unwrap().1 == key(&path));
                return inside.rev().map(|path| self.entry(path)).collect::<Result<_, _>>().map(FileReply::Entries);
            }
            FileRequest::Delete { path } | FileRequest::RemoveFolder { path } => {
                self.entries.remove(&key(&path)).ok_or(DosError::FileNotFound)?;
            }
            FileRequest::Rename { from, to } if !to.names().is_empty() => {
                let contents = self.entries.remove(&key(&from)).ok_or(DosError::FileNotFound)?;
                self.entries.insert(key(&to), contents);
            }
            FileRequest::MakeFolder { path } if !path.names().is_empty() => _ = self.entries.insert(key(&path), None),
            _ => return Err(DosError::AccessDenied),
        }
        Ok(FileReply::Done)
    }

    fn path(&self, file: FileId) -> Vec<String> {
        self.opened[file.0 as usize].clone().expect("DOS uses only files that are open")
    }

    fn bytes(&mut self, file: FileId) -> Result<&mut Vec<u8>, DosError> {
        self.entries.get_mut(&self.path(file)).and_then(Option::as_mut).ok_or(DosError::AccessDenied)
    }

    fn entry(&self, path: &[String]) -> Result<FileEntry, DosError> {
        let contents = self.entries.get(path).ok_or(DosError::FileNotFound)?;
        let mut entry = FileEntry::default();
        entry.name = path.last().unwrap().clone();
        entry.is_folder = contents.is_none();
        entry.size = contents.as_ref().map_or(0, |bytes| bytes.len() as u32);
        Ok(entry)
    }
}
