//! Files that can be read as they are, and whose changes stay in memory.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Access, File, Files, MemoryFiles, Metadata, folder_of};

/// A tree over another, which it never changes. It is given canonical paths for changes, as the drive gives them.
pub struct Overlay {
    base: Rc<dyn Files>,
    changed: MemoryFiles,
    /// What the base still has, and must not show.
    removed: RefCell<BTreeSet<PathBuf>>,
}

impl Overlay {
    /// With no changes yet.
    pub fn over(base: Rc<dyn Files>) -> Overlay {
        Overlay { base, changed: MemoryFiles::default(), removed: RefCell::default() }
    }

    fn is_removed(&self, path: &Path) -> bool {
        self.removed.borrow().contains(path)
    }

    fn layer(&self, real: &Path) -> &dyn Files {
        if self.changed.metadata(real).is_ok() { &self.changed } else { &*self.base }
    }

    fn copy_up(&self, real: &Path) -> io::Result<()> {
        if self.changed.metadata(real).is_err() {
            self.changed.insert(real, self.base.read(real, u32::MAX as usize)?);
        }
        Ok(())
    }
}

impl Files for Overlay {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let in_base = self.base.canonicalize(path).ok().filter(|real| !self.is_removed(path) && !self.is_removed(real));
        let added =
            || Some(self.canonicalize(folder_of(path.file_name().and(Some(path))?)).ok()?.join(path.file_name()?));
        in_base.or_else(|| added().filter(|real| self.changed.metadata(real).is_ok())).ok_or(ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.canonicalize(path).and_then(|real| self.layer(&real).metadata(&real))
    }

    fn is_link(&self, path: &Path) -> bool {
        !self.is_removed(path) && self.base.is_link(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let folder = self.canonicalize(folder)?;
        let kept = self.base.list(&folder).into_iter().flatten().filter(|name| !self.is_removed(&folder.join(name)));
        Ok(Vec::from_iter(kept.chain(self.changed.list(&folder).into_iter().flatten()).collect::<BTreeSet<_>>()))
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        let real = self.canonicalize(path).unwrap_or_else(|_| path.into());
        match access {
            Access::Read => {}
            Access::Write => self.copy_up(&real)?,
            Access::Create => self.changed.insert(&real, []),
        }
        self.layer(&real).open(&real, access)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if self.metadata(path)?.is_folder && !self.is_link(path) && !self.list(path)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        let _ = self.changed.remove(path);
        self.removed.borrow_mut().insert(path.into());
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        if self.is_link(from) {
            return Err(ErrorKind::Unsupported.into());
        } else if self.metadata(from)?.is_folder {
            self.create_folder(to)?;
            self.list(from)?.iter().try_for_each(|name| self.rename(&from.join(name), &to.join(name)))?;
            return self.remove(from);
        }
        self.copy_up(from)?;
        self.changed.insert_folder(folder_of(to));
        self.removed.borrow_mut().insert(from.into());
        self.changed.rename(from, to)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.metadata(path).err().map(|_| self.changed.insert_folder(path)).ok_or(ErrorKind::AlreadyExists.into())
    }
}
