//! Carries out DOS's file operations on the host.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use cap_std::fs::{File, OpenOptions};
use vgarun_machine::{DosError, DosPath, FileEntry, FileId, FileReply, FileRequest};

use super::{Allowance, Drive, Place, dos_error, dos_size, mounts};

/// `--max-output` counts bytes, so empty files and folders need a limit of their own.
const MOST_NEW_ENTRIES: usize = 10_000;

pub(super) struct OpenFile {
    file: File,
    writable: bool,
}

impl OpenFile {
    fn read(&mut self, offset: u32, length: u16) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.into());
        self.file.seek(SeekFrom::Start(offset.into()))?;
        (&self.file).take(length.into()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Pays for the gap from the end of the file to `offset`, which the host fills with zeros.
    fn reach(&self, offset: u32, allowance: &mut Allowance) -> Result<(), DosError> {
        if !self.writable {
            return Err(DosError::AccessDenied);
        }
        let gap = offset.saturating_sub(dos_size(&self.file.metadata().map_err(dos_error)?)) as usize;
        if allowance.spend(gap) < gap { Err(DosError::DiskFull) } else { Ok(()) }
    }

    fn write(&mut self, offset: u32, bytes: &[u8], allowance: &mut Allowance) -> Result<(), DosError> {
        self.reach(offset, allowance)?;
        let allowed = allowance.spend(bytes.len());
        self.file.seek(SeekFrom::Start(offset.into())).map_err(dos_error)?;
        self.file.write_all(&bytes[..allowed]).map_err(dos_error)?;
        if allowed < bytes.len() { Err(DosError::DiskFull) } else { Ok(()) }
    }

    fn resize(&mut self, size: u32, allowance: &mut Allowance) -> Result<(), DosError> {
        self.reach(size, allowance)?;
        self.file.set_len(size.into()).map_err(dos_error)
    }

    fn describe(&self) -> io::Result<FileEntry> {
        let mut entry = FileEntry::default();
        entry.size = dos_size(&self.file.metadata()?);
        Ok(entry)
    }
}

impl Drive {
    pub(crate) fn serve(&mut self, request: FileRequest, allowance: &mut Allowance) -> Result<FileReply, DosError> {
        let done = |()| FileReply::Done;
        match request {
            FileRequest::Open { path, write } => self.open_existing(&path, write).map(FileReply::Opened),
            FileRequest::Create { path } => self.create(&path).map(FileReply::Opened),
            FileRequest::Close { file } => {
                let slot = self.open_files.get_mut(file.0 as usize);
                slot.and_then(Option::take).map(drop).map(done).ok_or(DosError::InvalidHandle)
            }
            FileRequest::Read { file, offset, length } => {
                self.file(file)?.read(offset, length).map(FileReply::Data).map_err(dos_error)
            }
            FileRequest::Write { file, offset, bytes } => self.file(file)?.write(offset, &bytes, allowance).map(done),
            FileRequest::Resize { file, size } => self.file(file)?.resize(size, allowance).map(done),
            FileRequest::Describe { file } => self.file(file)?.describe().map(FileReply::Entry).map_err(dos_error),
            FileRequest::Find { path } => {
                self.find(&path)?.entry(path.names().last().cloned().unwrap_or_default()).map(FileReply::Entry)
            }
            FileRequest::List { path } => self.list(&path).map(FileReply::Entries),
            FileRequest::Delete { path } => {
                let place = self.removing(&path)?;
                if place.metadata()?.permissions().readonly() {
                    return Err(DosError::AccessDenied);
                }
                place.changed(place.folder.dir.remove_file(&place.relative)).map(done)
            }
            FileRequest::Rename { from, to } => {
                let (from, to) = (self.removing(&from)?, self.changing(self.locate(&to)?)?);
                if to.folder.dir.symlink_metadata(&to.relative).is_ok() {
                    return Err(DosError::AccessDenied);
                }
                if from.metadata()?.is_dir() {
                    from.folder.forget_below(&from.relative);
                }
                let renamed = from.folder.dir.rename(&from.relative, &to.folder.dir, &to.relative);
                to.folder.note_change(&to.relative);
                from.changed(renamed).map(done)
            }
            FileRequest::MakeFolder { path } => {
                let place = self.creating(&path)?;
                place.changed(place.folder.dir.create_dir(&place.relative)).map(done)
            }
            FileRequest::RemoveFolder { path } => {
                let place = self.removing(&path)?;
                place.metadata().map_err(|_| DosError::PathNotFound)?;
                place.changed(place.folder.dir.remove_dir(&place.relative)).map(done)
            }
            _ => Err(DosError::InvalidFunction),
        }
    }

    /// As on a write-protected disk, a file that the guest may not change opens for writing and refuses each write.
    /// Turbo Pascal's `Reset` asks for both even in programs that only read.
    fn open_existing(&mut self, path: &DosPath, write: bool) -> Result<FileId, DosError> {
        let place = self.find(path)?;
        let writable = write && place.writable && !place.metadata()?.permissions().readonly();
        self.hold(&place, writable, OpenOptions::new().read(true).write(writable))
    }

    fn create(&mut self, path: &DosPath) -> Result<FileId, DosError> {
        let place = self.creating(path)?;
        if place.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(DosError::AccessDenied);
        }
        self.hold(&place, true, OpenOptions::new().read(true).write(true).create(true).truncate(true))
    }

    fn hold(&mut self, place: &Place, writable: bool, options: &OpenOptions) -> Result<FileId, DosError> {
        // Opening a named pipe or a device could block for ever.
        if place.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(DosError::AccessDenied);
        }
        let file = place.changed(place.folder.dir.open_with(&place.relative, options))?;
        self.note_use(place, writable);
        let slot = self.open_files.iter().position(Option::is_none).unwrap_or_else(|| {
            self.open_files.push(None);
            self.open_files.len() - 1
        });
        self.open_files[slot] = Some(OpenFile { file, writable });
        Ok(FileId(slot as u32))
    }

    fn file(&mut self, id: FileId) -> Result<&mut OpenFile, DosError> {
        self.open_files.get_mut(id.0 as usize).and_then(Option::as_mut).ok_or(DosError::InvalidHandle)
    }

    fn list(&self, path: &DosPath) -> Result<Vec<FileEntry>, DosError> {
        let mut places = BTreeMap::new();
        let real = self.mounted(path).ok().and_then(|place| Some((place.folder.list(&place.relative).ok()?, place)));
        if let Some((names, folder)) = &real {
            let inside = |host| Place { relative: folder.relative.join(host), ..folder.clone() };
            places.extend(names.iter().map(|(short, host)| (short.clone(), inside(host))));
        }
        places.extend(self.towards_mounts(path));
        if real.is_none() && places.is_empty() {
            return Err(DosError::PathNotFound);
        }
        let is_start = mounts::after(self.start.names(), path.names()).is_some_and(<[_]>::is_empty);
        places.extend(self.aliases.iter().filter(|_| is_start).cloned());
        Ok(places.into_iter().filter_map(|(name, place)| place.entry(name).ok()).collect())
    }

    /// A place that the guest is about to change, if it may. The root of a mount stays as it is.
    fn changing(&mut self, place: Place) -> Result<Place, DosError> {
        if !place.writable || place.relative == Path::new(".") {
            return Err(DosError::AccessDenied);
        }
        self.files_used.entry(place.host_path()).and_modify(|changed| *changed = true);
        Ok(place)
    }

    fn removing(&mut self, path: &DosPath) -> Result<Place, DosError> {
        self.changing(self.existing(path).or_else(|_| self.locate(path))?)
    }

    fn creating(&mut self, path: &DosPath) -> Result<Place, DosError> {
        let place = self.changing(self.locate(path)?)?;
        if place.metadata().is_err() {
            self.entries_created += 1;
            if self.entries_created == MOST_NEW_ENTRIES + 1 {
                crate::system::messages::note(format_args!(
                    "the guest may create only {MOST_NEW_ENTRIES} files and folders"
                ));
            }
            if self.entries_created > MOST_NEW_ENTRIES {
                return Err(DosError::AccessDenied);
            }
        }
        Ok(place)
    }
}
