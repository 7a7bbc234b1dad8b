//! A host folder that DOS paths are looked up in, and that none can lead out of.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cap_std::fs::Dir;
use vgarun_machine::DosError;

use super::index::Index;

/// How long a file that another program has made may go unseen under another letter case.
const INDEX_LIFETIME: Duration = Duration::from_secs(1);

pub(super) struct Folder {
    /// Refuses any `..` or link that leads outside.
    pub(super) dir: Dir,
    /// The canonical path on the host.
    pub(super) path: PathBuf,
    /// Spare reading a whole folder for each name, which a guest could ask for thousands of times in a frame. Each has
    /// the time at which it was last compared with the host's folder.
    indices: RefCell<HashMap<PathBuf, (Index, Option<Instant>)>>,
}

impl Folder {
    pub(super) fn open(path: &Path) -> io::Result<Folder> {
        let path = path.canonicalize()?;
        Ok(Folder {
            dir: Dir::open_ambient_dir(&path, cap_std::ambient_authority())?,
            path,
            indices: RefCell::default(),
        })
    }

    /// The relative host path for DOS's `names`. All but the last must exist.
    pub(super) fn resolve(&self, names: &[String]) -> Result<PathBuf, DosError> {
        let root = Path::new(".");
        let Some((last, folders)) = names.split_last() else { return Ok(root.into()) };
        // Each look at the host walks the whole path, so try the names as they are before going one by one.
        let mut folder = root.join(PathBuf::from_iter(folders));
        if !self.dir.is_dir(&folder) {
            folder = root.into();
            for name in folders {
                folder.push(self.host_name(&folder, name).ok_or(DosError::PathNotFound)?);
            }
            if !self.dir.is_dir(&folder) {
                return Err(DosError::PathNotFound);
            }
        }
        Ok(folder.join(self.host_name(&folder, last).unwrap_or_else(|| last.into())))
    }

    /// `path` if it exists, or else the one long name beside it that DOS would have cut to its name. Creating a file
    /// does not look here, so that it never replaces one of another name.
    pub(super) fn existing(&self, path: PathBuf) -> Option<PathBuf> {
        if self.dir.exists(&path) {
            return Some(path);
        }
        let index = self.index(path.parent()?, INDEX_LIFETIME).ok()?;
        Some(path.with_file_name(index.only_name_cut_to(path.file_name()?.to_str()?)?))
    }

    /// Each name in `folder`, after its 8.3 name.
    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(String, OsString)>> {
        let index = self.index(folder, Duration::ZERO)?;
        Ok(index.short_names().iter().map(|(host, short)| (short.clone(), host.clone())).collect())
    }

    /// The 8.3 names that lead to a relative host path.
    pub(super) fn short_names(&self, path: &Path) -> Option<Vec<String>> {
        let mut folder = PathBuf::from(".");
        let short_name = |name| {
            let short = self.index(&folder, INDEX_LIFETIME).ok()?.short_names().get(name).cloned();
            folder.push(name);
            short
        };
        path.iter().map(short_name).collect()
    }

    /// Call when the guest has made or removed a name.
    pub(super) fn note_change(&self, path: &Path) {
        let mut indices = self.indices.borrow_mut();
        indices.remove(path);
        let Some(((index, _), name)) = path.parent().and_then(|folder| indices.get_mut(folder)).zip(path.file_name())
        else {
            return;
        };
        if self.dir.symlink_metadata(path).is_ok() { index.add(name) } else { index.remove(name) }
    }

    /// Call when the guest has renamed a folder, which takes all the folders in it along.
    pub(super) fn forget_below(&self, folder: &Path) {
        self.indices.borrow_mut().retain(|known, _| !known.starts_with(folder));
    }

    fn host_name(&self, folder: &Path, name: &str) -> Option<OsString> {
        if self.dir.symlink_metadata(folder.join(name)).is_ok() {
            return Some(name.into());
        }
        self.index(folder, INDEX_LIFETIME).ok()?.host_name(name).cloned()
    }

    fn index(&self, folder: &Path, greatest_age: Duration) -> io::Result<RefMut<'_, Index>> {
        let mut entry = RefMut::map(self.indices.borrow_mut(), |indices| indices.entry(folder.into()).or_default());
        if entry.1.is_none_or(|compared| compared.elapsed() >= greatest_age) {
            entry.0.update(self.dir.read_dir(folder)?.flatten().map(|entry| entry.file_name()).collect());
            entry.1 = Some(Instant::now());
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
