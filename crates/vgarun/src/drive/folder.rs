//! A host folder that DOS paths are looked up in, and that none can lead out of.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cap_std::fs::Dir;
use vgarun_machine::DosError;

use super::names;

/// How long a file that another program has made may go unseen under another letter case.
const INDEX_LIFETIME: Duration = Duration::from_secs(1);

/// Spares reading a whole folder for each name, which a guest could ask for thousands of times in a frame.
struct Index {
    started: Instant,
    /// For each folder, its host names by their upper-case form and by their alias.
    folders: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Index {
    fn new() -> Index {
        Index { started: Instant::now(), folders: HashMap::new() }
    }
}

pub(super) struct Folder {
    /// Refuses any `..` or link that leads outside.
    pub(super) dir: Dir,
    /// The canonical path on the host.
    pub(super) path: PathBuf,
    index: RefCell<Index>,
}

impl Folder {
    pub(super) fn open(path: &Path) -> io::Result<Folder> {
        let path = path.canonicalize()?;
        Ok(Folder {
            dir: Dir::open_ambient_dir(&path, cap_std::ambient_authority())?,
            path,
            index: Index::new().into(),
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

    /// Each name in `folder`, after its 8.3 name.
    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(String, OsString)>> {
        let names = self.dir.read_dir(folder)?.flatten().map(|entry| entry.file_name());
        Ok(names::shorten_all(names.collect()))
    }

    /// Call after the guest has renamed or removed something.
    pub(super) fn forget_names(&self) {
        self.index.borrow_mut().folders.clear();
    }

    /// Call when the guest creates something. An 8.3 name changes no other entry's alias, unless it looks like one.
    pub(super) fn remember_name(&self, path: &Path) {
        let name = path.file_name().and_then(|name| name.to_str());
        let name = name.filter(|name| names::is_short(name) && !name.contains('~'));
        let mut index = self.index.borrow_mut();
        match name.zip(path.parent().and_then(|folder| index.folders.get_mut(folder))) {
            Some((name, known)) => drop(known.insert(name.to_uppercase(), name.into())),
            None => index.folders.clear(),
        }
    }

    fn host_name(&self, folder: &Path, name: &str) -> Option<OsString> {
        if self.dir.symlink_metadata(folder.join(name)).is_ok() {
            return Some(name.into());
        }
        let mut index = self.index.borrow_mut();
        if index.started.elapsed() > INDEX_LIFETIME {
            *index = Index::new();
        }
        let known = index.folders.entry(folder.into()).or_insert_with(|| {
            let entries = self.list(folder).unwrap_or_default().into_iter().rev();
            entries
                .flat_map(|(short, host)| [(host.to_string_lossy().to_uppercase(), host.clone()), (short, host)])
                .collect()
        });
        known.get(&name.to_uppercase()).cloned()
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
