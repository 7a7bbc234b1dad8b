//! Files that are kept in memory.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Write};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use super::{Access, File, Files, Metadata, folder_of};

type Bytes = Rc<RefCell<Vec<u8>>>;

/// A tree whose root is also the current folder.
#[derive(Default)]
pub struct MemoryFiles {
    /// By canonical path. A folder has no bytes, and the root is not among them.
    entries: RefCell<BTreeMap<PathBuf, Option<Bytes>>>,
    /// How often a name has come or gone, which stands in for the time of the last change.
    changes: Cell<u64>,
}

/// `..` stops at the root.
fn absolute(path: &Path) -> PathBuf {
    path.components().fold("/".into(), |mut path: PathBuf, part| {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir => _ = path.pop(),
            _ => {}
        }
        path
    })
}

impl MemoryFiles {
    /// Adds or replaces a file, with the folders above it.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.insert_folder(folder_of(path.as_ref()));
        self.change().insert(absolute(path.as_ref()), Some(Rc::new(bytes.into().into())));
    }

    pub(super) fn insert_folder(&self, path: &Path) {
        let path = absolute(path);
        self.change()
            .extend(path.ancestors().filter(|folder| folder.parent().is_some()).map(|folder| (folder.into(), None)));
    }

    fn change(&self) -> RefMut<'_, BTreeMap<PathBuf, Option<Bytes>>> {
        self.changes.update(|count| count + 1);
        self.entries.borrow_mut()
    }

    /// Every file, by its path from the root, with a copy of its bytes.
    pub fn contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let copy = |(path, bytes): (&PathBuf, &Option<Bytes>)| {
            Some((path.iter().skip(1).collect(), bytes.as_ref()?.borrow().clone()))
        };
        self.entries.borrow().iter().filter_map(copy).collect()
    }

    fn entry(&self, path: &Path) -> io::Result<Option<Bytes>> {
        let path = absolute(path);
        let entry = self.entries.borrow().get(&path).cloned();
        entry.or(path.parent().is_none().then_some(None)).ok_or(ErrorKind::NotFound.into())
    }

    /// The paths of all that is within a folder, however deep.
    fn below(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.entries.borrow();
        let after = entries.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded)).map(|(path, _)| path);
        after.take_while(|path| path.starts_with(folder)).cloned().collect()
    }

    fn add(&self, path: &Path, entry: Option<Bytes>) -> io::Result<()> {
        let path = absolute(path);
        if self.entry(&path).is_ok() || path.parent().is_none_or(|folder| !matches!(self.entry(folder), Ok(None))) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.change().insert(path, entry);
        Ok(())
    }
}

impl Files for MemoryFiles {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry(path).map(|_| absolute(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let size = self.entry(path)?.map(|bytes| bytes.borrow().len() as u64);
        let (is_file, modified) = (size.is_some(), Some(UNIX_EPOCH + Duration::from_secs(self.changes.get())));
        Ok(Metadata { is_file, is_folder: !is_file, size: size.unwrap_or(0), is_read_only: false, modified })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let folder = self.canonicalize(folder)?;
        let within = self.below(&folder).into_iter().filter(|path| path.parent() == Some(&folder));
        Ok(within.filter_map(|path| Some(path.file_name()?.into())).collect())
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        if access == Access::Create && self.entry(path).is_err() {
            self.add(path, Some(Bytes::default()))?;
        }
        let bytes = self.entry(path)?.ok_or(ErrorKind::IsADirectory)?;
        if access == Access::Create {
            bytes.borrow_mut().clear();
        }
        Ok(Box::new(bytes))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        let path = self.canonicalize(path)?;
        if !self.below(&path).is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.change().remove(&path);
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let from = self.canonicalize(from)?;
        for old in [from.clone()].into_iter().chain(self.below(&from)) {
            self.add(&to.iter().chain(old.iter().skip(from.iter().count())).collect::<PathBuf>(), self.entry(&old)?)?;
            self.change().remove(&old);
        }
        Ok(())
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.add(path, None)
    }
}

impl File for Bytes {
    fn size(&self) -> io::Result<u64> {
        Ok(self.borrow().len() as u64)
    }

    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        Ok(self.borrow().iter().skip(offset as usize).take(length).copied().collect())
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut contents = self.borrow_mut();
        let mut cursor = Cursor::new(&mut *contents);
        cursor.set_position(offset);
        cursor.write_all(bytes)
    }

    fn resize(&mut self, size: u64) -> io::Result<()> {
        self.borrow_mut().resize(size as usize, 0);
        Ok(())
    }
}
