//! A host folder that DOS paths are looked up in, and that none can lead out of.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use vgarun_machine::DosError;

use super::names;

pub(super) struct Folder {
    /// Refuses any `..` or link that leads outside.
    pub(super) dir: Dir,
    /// The canonical path on the host.
    pub(super) path: PathBuf,
}

impl Folder {
    pub(super) fn open(path: &Path) -> io::Result<Folder> {
        let path = path.canonicalize()?;
        Ok(Folder { dir: Dir::open_ambient_dir(&path, cap_std::ambient_authority())?, path })
    }

    /// The relative host path for DOS's `names`. All but the last must exist.
    pub(super) fn resolve(&self, names: &[String]) -> Result<PathBuf, DosError> {
        let mut path = PathBuf::from(".");
        for name in names {
            if !self.dir.is_dir(&path) {
                return Err(DosError::PathNotFound);
            }
            path.push(self.host_name(&path, name).unwrap_or_else(|| name.into()));
        }
        Ok(path)
    }

    /// Each name in `folder`, after its 8.3 name.
    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(String, OsString)>> {
        let names = self.dir.read_dir(folder)?.flatten().map(|entry| entry.file_name());
        Ok(names::shorten_all(names.collect()))
    }

    fn host_name(&self, folder: &Path, name: &str) -> Option<OsString> {
        if self.dir.symlink_metadata(folder.join(name)).is_ok() {
            return Some(name.into());
        }
        let mut entries = self.list(folder).ok()?.into_iter();
        entries.find(|(short, host)| short.eq_ignore_ascii_case(name) || names::same(host, name)).map(|(_, host)| host)
    }
}

pub(super) fn dos_error(error: io::Error) -> DosError {
    log::debug!("drive C: {error}");
    match error.kind() {
        io::ErrorKind::NotFound => DosError::FileNotFound,
        io::ErrorKind::NotADirectory | io::ErrorKind::InvalidFilename => DosError::PathNotFound,
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => DosError::DiskFull,
        _ => DosError::AccessDenied,
    }
}
