//! A host folder that DOS paths are looked up in. None leads out of it, or to a name that begins with a dot.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use vgarun_machine::DosError;

use super::index::Index;
use crate::files::{Files, Metadata, is_hidden};

pub(super) struct Folder {
    files: Rc<dyn Files>,
    /// The canonical path on the host.
    pub(super) path: PathBuf,
    /// Spare reading a whole folder for each name, which a guest could ask for thousands of times in a frame. Each has
    /// the time of the folder's last change that it knows of.
    indices: RefCell<HashMap<PathBuf, (Index, Option<SystemTime>)>>,
}

impl Folder {
    pub(super) fn open(files: &Rc<dyn Files>, path: &Path) -> io::Result<Folder> {
        let path = files.canonicalize(path)?;
        if !files.metadata(&path)?.is_folder {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Folder { files: Rc::clone(files), path, indices: RefCell::default() })
    }

    /// The host's path for a relative one, which need not exist yet. Whatever a guest does goes through here.
    pub(super) fn reach(&self, relative: &Path) -> Result<PathBuf, DosError> {
        let (Some(folder), Some(name)) = (relative.parent(), relative.file_name()) else {
            return Ok(self.path.clone());
        };
        let real = |path: &Path| self.files.canonicalize(path).map_err(dos_error);
        let path = self.allow(real(&self.path.join(folder))?)?.join(name);
        match real(&path) {
            Ok(real) if self.files.is_link(&path) => self.allow(real).and(self.allow(path)),
            Ok(real) => self.allow(real),
            // Creating a file would follow it to somewhere unknown.
            Err(_) if self.files.is_link(&path) => Err(DosError::AccessDenied),
            Err(_) => self.allow(path),
        }
    }

    fn allow(&self, path: PathBuf) -> Result<PathBuf, DosError> {
        let inside = path.strip_prefix(&self.path).map_err(|_| DosError::AccessDenied)?;
        if inside.iter().any(is_hidden) { Err(DosError::FileNotFound) } else { Ok(path) }
    }

    pub(super) fn metadata(&self, relative: &Path) -> Result<Metadata, DosError> {
        self.files.metadata(&self.reach(relative)?).map_err(dos_error)
    }

    pub(super) fn is_file(&self, relative: &Path) -> bool {
        self.metadata(relative).is_ok_and(|found| found.is_file)
    }

    /// The relative host path for DOS's `names`. All but the last must exist.
    pub(super) fn resolve(&self, names: &[String]) -> Result<PathBuf, DosError> {
        let root = Path::new(".");
        let Some((last, folders)) = names.split_last() else { return Ok(root.into()) };
        let is_folder = |path: &Path| self.metadata(path).is_ok_and(|found| found.is_folder);
        // Each look at the host walks the whole path, so try the names as they are before going one by one.
        let mut folder = root.join(PathBuf::from_iter(folders));
        if !is_folder(&folder) {
            folder = root.into();
            for name in folders {
                let found = self.host_name(&folder, name).map(|name| folder.join(name));
                folder = found.or_else(|| self.existing(folder.join(name))).ok_or(DosError::PathNotFound)?;
            }
            if !is_folder(&folder) {
                return Err(DosError::PathNotFound);
            }
        }
        Ok(folder.join(self.host_name(&folder, last).unwrap_or_else(|| last.into())))
    }

    /// `path` if it exists, or else the one long name beside it that DOS would have cut to its name. Creating a file
    /// does not look here, so that it never replaces one of another name.
    pub(super) fn existing(&self, path: PathBuf) -> Option<PathBuf> {
        if self.metadata(&path).is_ok() {
            return Some(path);
        }
        let index = self.index(path.parent()?, false).ok()?;
        Some(path.with_file_name(index.only_name_cut_to(path.file_name()?.to_str()?)?))
    }

    /// Each name in `folder`, after its 8.3 name.
    pub(super) fn list(&self, folder: &Path) -> Result<Vec<(String, OsString)>, DosError> {
        let index = self.index(folder, true)?;
        Ok(index.short_names.iter().map(|(host, short)| (short.clone(), host.clone())).collect())
    }

    /// The 8.3 names that lead to a relative host path.
    pub(super) fn short_names(&self, path: &Path) -> Option<Vec<String>> {
        let mut folder = PathBuf::from(".");
        let short_name = |name| {
            let short = self.index(&folder, false).ok()?.short_names.get(name).cloned();
            folder.push(name);
            short
        };
        path.iter().map(short_name).collect()
    }

    /// Call when the guest has made or removed a name.
    pub(super) fn note_change(&self, path: &Path) {
        let mut indices = self.indices.borrow_mut();
        indices.remove(path);
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return };
        let Some((index, modified)) = indices.get_mut(folder) else { return };
        *modified = self.metadata(folder).ok().and_then(|found| found.modified);
        if self.metadata(path).is_ok() { index.add(name) } else { index.remove(name) }
    }

    /// Call when the guest has renamed a folder, which takes all the folders in it along.
    pub(super) fn forget_below(&self, folder: &Path) {
        self.indices.borrow_mut().retain(|known, _| !known.starts_with(folder));
    }

    fn host_name(&self, folder: &Path, name: &str) -> Option<OsString> {
        if self.metadata(&folder.join(name)).is_ok() {
            return Some(name.into());
        }
        self.index(folder, false).ok()?.host_name(name).cloned()
    }

    /// A folder's time is coarse, so a listing, which must miss nothing, reads it `afresh`.
    fn index(&self, folder: &Path, afresh: bool) -> Result<RefMut<'_, Index>, DosError> {
        let path = self.reach(folder)?;
        let modified = self.files.metadata(&path).map_err(dos_error)?.modified;
        let mut entry = RefMut::map(self.indices.borrow_mut(), |indices| indices.entry(folder.into()).or_default());
        if afresh || modified.is_none() || entry.1 != modified {
            let names = self.files.list(&path).map_err(dos_error)?;
            entry.0.update(names.into_iter().filter(|name| !is_hidden(name)).collect());
            entry.1 = modified;
        }
        Ok(RefMut::map(entry, |(index, _)| index))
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
