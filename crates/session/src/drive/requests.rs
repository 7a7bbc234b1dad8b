//! Carries out DOS's file operations on the host.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use vgarun_machine::{DosError, DosPath, FileEntry, FileId, FileReply, FileRequest};

use super::{Allowance, Drive, Place, dos_error, dos_size, mounts};
use crate::files::{Access, File, is_hidden};

/// `--max-output` counts bytes, so empty files and folders need a limit of their own.
const MOST_NEW_ENTRIES: usize = 10_000;

pub(super) struct OpenFile {
    file: Box<dyn File>,
    /// Why the guest may not write to it, if it may not.
    refusal: Option<Failure>,
}

/// Why a request has failed.
#[derive(Clone, derive_more::From)]
enum Failure {
    #[from]
    Dos(DosError),
    /// Access is denied, for a cause that the user should hear.
    Refused(String),
}

const DENIED: Failure = Failure::Dos(DosError::AccessDenied);

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.get_ref().filter(|_| error.kind() == io::ErrorKind::PermissionDenied) {
            Some(cause) => Failure::Refused(cause.to_string()),
            None => Failure::Dos(dos_error(error)),
        }
    }
}

type Result<T> = std::result::Result<T, Failure>;

impl OpenFile {
    /// Pays for the gap from the end of the file to `offset`, which the host fills with zeros.
    fn reach(&self, offset: u32, allowance: &mut Allowance) -> Result<()> {
        let gap = u64::from(offset).saturating_sub(self.file.size()?) as usize;
        if allowance.spend(gap) < gap { Err(DosError::DiskFull.into()) } else { Ok(()) }
    }

    fn write(&mut self, offset: u32, bytes: &[u8], allowance: &mut Allowance) -> Result<()> {
        self.reach(offset, allowance)?;
        let allowed = allowance.spend(bytes.len());
        self.file.write_at(offset.into(), &bytes[..allowed])?;
        if allowed < bytes.len() { Err(DosError::DiskFull.into()) } else { Ok(()) }
    }

    fn resize(&mut self, size: u32, allowance: &mut Allowance) -> Result<()> {
        self.reach(size, allowance)?;
        Ok(self.file.resize(size.into())?)
    }

    fn read(&self, offset: u32, length: u16) -> Result<Vec<u8>> {
        Ok(self.file.read_at(offset.into(), length.into())?)
    }

    fn describe(&self) -> Result<FileEntry> {
        let mut entry = FileEntry::default();
        entry.size = dos_size(self.file.size()?);
        Ok(entry)
    }
}

impl Drive {
    /// Answers [`Host::file`](vgarun_machine::Host::file).
    pub fn serve(&mut self, request: FileRequest) -> std::result::Result<FileReply, DosError> {
        let mut allowance = self.allowance;
        let reply = self.carry_out(request, &mut allowance);
        self.allowance = allowance;
        reply.map_err(|failure| match failure {
            Failure::Dos(error) => error,
            Failure::Refused(cause) => {
                self.say(format!("the guest was denied access: {cause}"));
                DosError::AccessDenied
            }
        })
    }

    fn carry_out(&mut self, request: FileRequest, allowance: &mut Allowance) -> Result<FileReply> {
        let done = |()| FileReply::Done;
        match request {
            FileRequest::Open { path, write } => self.open_existing(&path, write).map(FileReply::Opened),
            FileRequest::Create { path } => self.create(&path).map(FileReply::Opened),
            FileRequest::Close { file } => {
                let slot = self.open_files.get_mut(file.0 as usize);
                slot.and_then(Option::take).map(drop).map(done).ok_or(DosError::InvalidHandle.into())
            }
            FileRequest::Read { file, offset, length } => self.file(file)?.read(offset, length).map(FileReply::Data),
            FileRequest::Write { file, offset, bytes } => {
                self.writable_file(file)?.write(offset, &bytes, allowance).map(done)
            }
            FileRequest::Resize { file, size } => self.writable_file(file)?.resize(size, allowance).map(done),
            FileRequest::Describe { file } => self.file(file)?.describe().map(FileReply::Entry),
            FileRequest::Find { path } => {
                Ok(FileReply::Entry(self.find(&path)?.entry(path.names().last().cloned().unwrap_or_default())?))
            }
            FileRequest::List { path } => self.list(&path).map(FileReply::Entries),
            FileRequest::Delete { path } => self.delete(&path).map(done),
            FileRequest::Rename { from, to } => self.rename(&from, &to).map(done),
            FileRequest::MakeFolder { path } => {
                let (place, host_path) = self.creating(&path)?;
                Ok(place.changed(self.files.create_folder(&host_path)).map(done)?)
            }
            FileRequest::RemoveFolder { path } => self.remove_folder(&path).map(done),
            _ => Err(DosError::InvalidFunction.into()),
        }
    }

    /// As on a write-protected disk, a file that the guest may not change opens for writing and refuses each write.
    /// Turbo Pascal's `Reset` asks for both even in programs that only read.
    fn open_existing(&mut self, path: &DosPath, write: bool) -> Result<FileId> {
        let place = self.find(path)?;
        let refusal = if write && !place.metadata()?.is_read_only { self.refusal(&place) } else { Some(DENIED) };
        self.hold(&place, if refusal.is_some() { Access::Read } else { Access::Write }, refusal)
    }

    fn create(&mut self, path: &DosPath) -> Result<FileId> {
        let (place, _) = self.creating(path)?;
        if place.metadata().is_ok_and(|found| found.is_read_only) {
            return Err(DENIED);
        }
        self.hold(&place, Access::Create, None)
    }

    fn hold(&mut self, place: &Place, access: Access, refusal: Option<Failure>) -> Result<FileId> {
        // Opening a named pipe or a device could block for ever.
        if place.metadata().is_ok_and(|found| !found.is_file) {
            return Err(DENIED);
        }
        let host_path = place.host_path()?;
        let opened = self.files.open(&host_path, access);
        let file = if access == Access::Create { place.changed(opened) } else { opened }?;
        self.note_use(&host_path, access != Access::Read);
        let slot = self.open_files.iter().position(Option::is_none).unwrap_or_else(|| {
            self.open_files.push(None);
            self.open_files.len() - 1
        });
        self.open_files[slot] = Some(OpenFile { file, refusal });
        Ok(FileId(slot as u32))
    }

    fn file(&mut self, id: FileId) -> Result<&mut OpenFile> {
        self.open_files.get_mut(id.0 as usize).and_then(Option::as_mut).ok_or(DosError::InvalidHandle.into())
    }

    fn writable_file(&mut self, id: FileId) -> Result<&mut OpenFile> {
        let file = self.file(id)?;
        file.refusal.clone().map_or(Ok(file), Err)
    }

    fn list(&self, path: &DosPath) -> Result<Vec<FileEntry>> {
        let mut places = BTreeMap::new();
        let real = self.mounted(path).ok().and_then(|place| Some((place.folder.list(&place.relative).ok()?, place)));
        if let Some((names, folder)) = &real {
            let inside = |host| Place { relative: folder.relative.join(host), ..folder.clone() };
            places.extend(names.iter().map(|(short, host)| (short.clone(), inside(host))));
        }
        places.extend(self.towards_mounts(path));
        if real.is_none() && places.is_empty() {
            return Err(DosError::PathNotFound.into());
        }
        let is_start = mounts::after(self.start.names(), path.names()).is_some_and(<[_]>::is_empty);
        places.extend(self.aliases.iter().filter(|_| is_start).cloned());
        Ok(places.into_iter().filter_map(|(name, place)| place.entry(name).ok()).collect())
    }

    fn delete(&mut self, path: &DosPath) -> Result<()> {
        let (place, host_path) = self.removing(path)?;
        let found = place.metadata()?;
        if found.is_read_only || found.is_folder {
            return Err(DENIED);
        }
        Ok(place.changed(self.files.remove(&host_path))?)
    }

    fn remove_folder(&mut self, path: &DosPath) -> Result<()> {
        let (place, host_path) = self.removing(path)?;
        if !place.metadata().is_ok_and(|found| found.is_folder) || self.files.is_link(&host_path) {
            return Err(DosError::PathNotFound.into());
        }
        Ok(place.changed(self.files.remove(&host_path))?)
    }

    fn rename(&mut self, from: &DosPath, to: &DosPath) -> Result<()> {
        let (from, old_path) = self.removing(from)?;
        let is_folder = from.metadata()?.is_folder;
        let (to, new_path) = self.changing(self.locate(to)?)?;
        if to.metadata().is_ok() || new_path.starts_with(&old_path) || self.holds_hidden_names(&old_path) {
            return Err(DENIED);
        }
        if is_folder {
            from.folder.forget_below(&from.relative);
        }
        let renamed = self.files.rename(&old_path, &new_path);
        to.folder.note_change(&to.relative);
        Ok(from.changed(renamed)?)
    }

    /// Renaming a folder would move them too.
    fn holds_hidden_names(&self, path: &Path) -> bool {
        let holds_one = |name: &std::ffi::OsString| is_hidden(name) || self.holds_hidden_names(&path.join(name));
        !self.files.is_link(path) && self.files.list(path).is_ok_and(|names| names.iter().any(holds_one))
    }

    /// Why the guest may not change what is at `place`, if it may not. The root of a mount stays as it is.
    fn refusal(&self, place: &Place) -> Option<Failure> {
        if !place.writable || place.relative == Path::new(".") {
            return Some(DENIED);
        }
        let (path, found) = (place.host_path().ok()?, place.metadata().ok()?);
        let is_at_stake = |source: &&PathBuf| match found.is_folder {
            true => self.files.canonicalize(source).is_ok_and(|source| source.starts_with(&path)),
            false => self.files.is_same(source, &path),
        };
        let source = self.sources.iter().find(is_at_stake)?.display();
        Some(Failure::Refused(format!("it may not change {source}, since the program was built from it")))
    }

    /// A place that the guest is about to change, if it may, and its path on the host.
    fn changing(&mut self, place: Place) -> Result<(Place, PathBuf)> {
        if let Some(refusal) = self.refusal(&place) {
            return Err(refusal);
        }
        let host_path = place.host_path().or(Err(DENIED))?;
        self.files_used.entry(host_path.clone()).and_modify(|changed| *changed = true);
        Ok((place, host_path))
    }

    fn removing(&mut self, path: &DosPath) -> Result<(Place, PathBuf)> {
        let place = self.existing(path).or_else(|_| self.locate(path))?;
        place.host_path()?;
        self.changing(place)
    }

    fn creating(&mut self, path: &DosPath) -> Result<(Place, PathBuf)> {
        let (place, host_path) = self.changing(self.locate(path)?)?;
        if place.metadata().is_err() {
            self.entries_created += 1;
            if self.entries_created > MOST_NEW_ENTRIES {
                return Err(Failure::Refused(format!("it may create only {MOST_NEW_ENTRIES} files and folders")));
            }
        }
        Ok((place, host_path))
    }
}
