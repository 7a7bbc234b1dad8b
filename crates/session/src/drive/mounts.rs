//! Which host folder lies behind each part of drive C:, and the folder that the guest starts in.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use vgarun_machine::{DosError, DosPath};

use super::{Drive, Folder, Place};
use crate::files::Files;

/// The most that DOS keeps of a current folder.
const LONGEST_FOLDER: usize = r"C:\".len() + 63;

/// A host folder that appears at a DOS path.
pub(super) struct Mount {
    at: DosPath,
    pub(super) folder: Rc<Folder>,
}

impl Mount {
    pub(super) fn new(files: &Rc<dyn Files>, at: DosPath, folder: &Path) -> Result<Mount> {
        let opened = Folder::open(files, folder).with_context(|| match at.names() {
            [] => format!("cannot use {} as drive C:", folder.display()),
            _ => format!("cannot mount {} at {at}", folder.display()),
        })?;
        Ok(Mount { at, folder: Rc::new(opened) })
    }
}

/// What follows `start` in `names`, if they begin with it.
pub(super) fn after<'a>(start: &[String], names: &'a [String]) -> Option<&'a [String]> {
    let (first, rest) = names.split_at_checked(start.len())?;
    first.iter().zip(start).all(|(a, b)| a.to_uppercase() == b.to_uppercase()).then_some(rest)
}

impl Drive {
    /// Makes a host folder the one that the guest starts in.
    pub(super) fn start_in(&mut self, folder: &Path) -> Result<()> {
        let name = folder.display();
        let real = self.files.canonicalize(folder).with_context(|| format!("cannot start in {name}"))?;
        ensure!(self.files.metadata(&real)?.is_folder, "cannot start in {name}: it is not a folder");
        let path = self.dos_path_of(&real);
        self.start = path.with_context(|| format!("cannot start in {name}: it is not on the drive, or mounted"))?;
        let fits = self.start.to_string().len() <= LONGEST_FOLDER;
        ensure!(fits, "cannot start in {name}: DOS allows a folder's path only {LONGEST_FOLDER} characters");
        Ok(())
    }

    /// The 8.3 path to a canonical host path. A mount is preferred, since the user has chosen its name.
    pub(super) fn dos_path_of(&self, file: &Path) -> Option<DosPath> {
        self.mounts.iter().rev().find_map(|mount| {
            let names = mount.folder.short_names(file.strip_prefix(&mount.folder.path).ok()?)?;
            let path = mount.at.join(&names.join("\\")).ok()?;
            // Where the host ignores letter case, the place is spelt in DOS's capitals.
            (self.mounted(&path).ok()?.host_path().ok()? == file).then_some(path)
        })
    }

    /// Where `path` leads, through the deepest mount above it.
    pub(super) fn mounted(&self, path: &DosPath) -> Result<Place, DosError> {
        let above = self.mounts.iter().filter_map(|mount| Some((mount, after(mount.at.names(), path.names())?)));
        let (mount, rest) = above.max_by_key(|(mount, _)| mount.at.names().len()).expect("the root is above all");
        Ok(self.within(mount, mount.folder.resolve(rest)?))
    }

    pub(super) fn within(&self, mount: &Mount, relative: std::path::PathBuf) -> Place {
        Place { folder: Rc::clone(&mount.folder), relative, writable: !self.read_only }
    }

    /// Each name in the folder `path` that leads towards a mount, with a place that stands for it. The folders on the
    /// way need not exist on the host.
    pub(super) fn towards_mounts(&self, path: &DosPath) -> impl Iterator<Item = (String, Place)> {
        self.mounts.iter().filter_map(move |mount| {
            let name = after(path.names(), mount.at.names())?.first()?;
            Some((name.to_uppercase(), Place { writable: false, ..self.within(mount, ".".into()) }))
        })
    }
}
