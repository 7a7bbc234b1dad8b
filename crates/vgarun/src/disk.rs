//! The host's own files. Whatever is changed through here is first kept for `--restore`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use vgarun_session::{Access, File, Files, Kind, Metadata};

use crate::kept::{Keeper, Store};
use crate::system::destination::Destination;
use crate::system::input;

#[derive(Clone)]
pub(crate) struct Disk {
    keeper: Rc<Keeper>,
    opened: Rc<RefCell<BTreeSet<PathBuf>>>,
    replaced_by_outputs: Rc<RefCell<BTreeSet<PathBuf>>>,
}

impl Disk {
    /// For one run of `program`.
    pub(crate) fn new(store: Result<Store>, program: &Path) -> Disk {
        let keeper = Rc::new(Keeper::new(store, Some(program)));
        Disk { keeper, opened: Rc::default(), replaced_by_outputs: Rc::default() }
    }

    /// The files that have been read or written.
    pub(crate) fn opened(&self) -> Vec<PathBuf> {
        self.opened.borrow().iter().cloned().collect()
    }

    /// Fails if an output is one of the files that the run has opened, which is not known before it.
    pub(crate) fn spare(&self, output: Destination) -> Result<Destination> {
        if let Some((file, name)) = output.file() {
            let is_free = !self.opened.borrow().contains(&crate::system::paths::resolved(file));
            ensure!(is_free, "the run has used {}, so it is not overwritten", name.display());
        }
        Ok(output)
    }

    /// Call before writing an output while it is not yet known which files the guest will open.
    pub(crate) fn make_way_for_output(&self, path: &Path) -> Result<()> {
        let has_contents = path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0);
        if has_contents && Destination::new(path).file().is_some() && !is_trace(path) {
            let real = path.canonicalize()?;
            self.keeper.keep(&real).with_context(|| format!("{} is not overwritten", path.display()))?;
            self.replaced_by_outputs.borrow_mut().insert(real);
        }
        Ok(())
    }

    /// Fails if the guest has opened a file that such an output has replaced. It may well want the emitted program.
    pub(crate) fn check_outputs(&self) -> Result<()> {
        let (replaced, opened) = (self.replaced_by_outputs.borrow(), self.opened.borrow());
        let lost = replaced.intersection(&opened).find(|path| !Kind::of(path).is_some_and(Kind::is_binary));
        let Some(path) = lost else { return Ok(()) };
        bail!("the guest has used {}, which an output has overwritten; --restore puts it back", path.display())
    }

    /// Call before changing what is at `path`. If it cannot be kept, the change must not be made.
    fn keep(&self, path: &Path) -> io::Result<()> {
        self.keeper.keep(path).map_err(|error| io::Error::new(io::ErrorKind::PermissionDenied, format!("{error:#}")))
    }
}

/// An earlier trace can run to gigabytes, and is not worth keeping.
fn is_trace(path: &Path) -> bool {
    let start = input::read(path, 64).unwrap_or_default();
    let start = String::from_utf8_lossy(&start);
    let is_address = |word: &str| word.len() == 9 && word.split(':').all(|half| u16::from_str_radix(half, 16).is_ok());
    let mut words = start.split_whitespace();
    start.starts_with(r#"{"count":"#)
        || words.next().is_some_and(|count| count.parse::<u64>().is_ok()) && words.next().is_some_and(is_address)
}

impl Files for Disk {
    /// The kept files may have been put within the drive, and still must not be reached.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Some(path.canonicalize()?).filter(|real| !self.keeper.stores(real)).ok_or(io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        path.metadata().map(|found| Metadata {
            is_file: found.is_file(),
            is_folder: found.is_dir(),
            is_read_only: found.permissions().readonly(),
            size: found.len(),
            modified: found.modified().ok(),
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn is_same(&self, a: &Path, b: &Path) -> bool {
        // Telling means opening both, which a named pipe would hold up.
        a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Ok(folder.read_dir()?.flatten().map(|entry| entry.file_name()).collect())
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        // A write through a link changes the file that it leads to.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let (writes, creates) = (access != Access::Read, access == Access::Create);
        if creates {
            self.keep(&real)?;
        }
        let file = fs::File::options().read(true).write(writes).create(creates).truncate(creates).open(path)?;
        self.opened.borrow_mut().insert(real.clone());
        Ok(Box::new(DiskFile { file, unkept: (access == Access::Write).then(|| (self.clone(), real)) }))
    }

    /// A program may come through a pipe, which a signal must be able to cut short.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.opened.borrow_mut().extend(path.canonicalize());
        input::read(path, limit).map_err(|error| io::Error::other(error.root_cause().to_string()))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.keep(path)?;
        if path.symlink_metadata()?.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        for entry in walkdir::WalkDir::new(from).follow_root_links(false) {
            let old = entry?.into_path();
            let new = to.iter().chain(old.iter().skip(from.iter().count())).collect::<PathBuf>();
            self.keep(&old).and_then(|()| self.keep(&new))?;
        }
        fs::rename(from, to)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.keep(path).and_then(|()| fs::create_dir(path))
    }
}

/// It is kept only at its first change, since programs open for writing much that they only read.
struct DiskFile {
    file: fs::File,
    unkept: Option<(Disk, PathBuf)>,
}

impl DiskFile {
    fn for_change(&mut self) -> io::Result<&mut fs::File> {
        self.unkept.iter().try_for_each(|(disk, path)| disk.keep(path))?;
        self.unkept = None;
        Ok(&mut self.file)
    }
}

impl File for DiskFile {
    fn size(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::with_capacity(length.min(1 << 16)));
        file.seek(SeekFrom::Start(offset))?;
        file.take(length as u64).read_to_end(&mut bytes).and(Ok(bytes))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        if bytes.is_empty() { Ok(()) } else { self.for_change()?.write_all(bytes) }
    }

    fn resize(&mut self, size: u64) -> io::Result<()> {
        self.for_change()?.set_len(size)
    }
}
