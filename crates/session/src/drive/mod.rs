//! Drive C:, and the little outside it that the guest may read: the program's folder and the files named as arguments.

mod allowance;
mod folder;
mod index;
mod lookup;
mod mounts;
mod requests;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use vgarun_machine::{DosError, DosPath, FileEntry, cp437, dos_name};

use crate::files::{Files, Metadata, folder_of, is_hidden};
pub(crate) use allowance::Allowance;
use folder::{Folder, dos_error};
pub(crate) use lookup::Lookup;
use mounts::Mount;
use requests::OpenFile;

/// The longest path that DOS programs leave room for.
const LONGEST_PATH: usize = 79;
/// For `--watch`. By renaming one file, a guest can open new names without end.
const MOST_FILES_NOTED: usize = 10_000;
const MOST_MESSAGES: usize = 10;

/// Where on the host a DOS path leads.
#[derive(Clone)]
struct Place {
    folder: Rc<Folder>,
    relative: PathBuf,
    writable: bool,
}

impl Place {
    fn metadata(&self) -> Result<Metadata, DosError> {
        self.folder.metadata(&self.relative)
    }

    fn host_path(&self) -> Result<PathBuf, DosError> {
        self.folder.reach(&self.relative)
    }

    /// Passes on the result of making or removing it.
    fn changed<T>(&self, result: io::Result<T>) -> io::Result<T> {
        self.folder.note_change(&self.relative);
        result
    }

    fn entry(&self, name: String) -> Result<FileEntry, DosError> {
        let metadata = self.metadata()?;
        let mut entry = FileEntry::default();
        entry.name = name;
        entry.is_folder = metadata.is_folder;
        entry.size = if entry.is_folder { 0 } else { dos_size(metadata.size) };
        entry.read_only = !self.writable || metadata.is_read_only;
        Ok(entry)
    }
}

fn dos_size(size: u64) -> u32 {
    size.try_into().unwrap_or(u32::MAX)
}

/// The files that a program was built from. For a binary, finding them means a build, which most runs never need.
pub type Sources = LazyCell<Vec<PathBuf>, Box<dyn FnOnce() -> Vec<PathBuf>>>;

/// Which folders make up drive C:.
#[derive(Clone, Default)]
pub struct DriveOptions {
    /// The folder that is its root. Default: the current one.
    pub root: PathBuf,
    /// Other folders that appear at a DOS path, and hide whatever was there.
    pub mounts: Vec<(DosPath, PathBuf)>,
    /// The folder that the guest starts in. Default: the root.
    pub start: Option<PathBuf>,
    /// Whether the guest may change no file.
    pub read_only: bool,
}

/// The files as a guest sees them.
pub struct Drive {
    pub(crate) allowance: Allowance,
    files: Rc<dyn Files>,
    /// The guest may not change these.
    sources: Rc<Sources>,
    /// The root first, and then those of `--mount`.
    mounts: Vec<Mount>,
    /// The folder that the guest starts in.
    pub(crate) start: DosPath,
    read_only: bool,
    program_folder: Option<Rc<Folder>>,
    /// Host files that appear in the starting folder under an 8.3 alias.
    aliases: Vec<(String, Place)>,
    open_files: Vec<Option<OpenFile>>,
    entries_created: usize,
    /// The host files that the guest has opened, and whether it has changed each.
    files_used: BTreeMap<PathBuf, bool>,
    /// Why requests were refused, each once, and how many of these have been passed on.
    messages: (Vec<String>, usize),
}

impl Drive {
    /// For a guest that runs the file `program`.
    pub fn open(files: Rc<dyn Files>, options: &DriveOptions, program: &Path, sources: Rc<Sources>) -> Result<Drive> {
        let root = (DosPath::root(), if options.root == Path::new("") { ".".into() } else { options.root.clone() });
        let mounts =
            [&root].into_iter().chain(&options.mounts).map(|(at, folder)| Mount::new(&files, at.clone(), folder));
        let (start, aliases, open_files, entries_created, files_used, messages) = Default::default();
        let mut drive = Drive {
            allowance: Allowance::new(u64::MAX),
            mounts: mounts.collect::<Result<_>>()?,
            read_only: options.read_only,
            program_folder: Folder::open(&files, folder_of(program)).ok().map(Rc::new),
            start,
            aliases,
            open_files,
            entries_created,
            files_used,
            messages,
            sources,
            files,
        };
        options.start.iter().try_for_each(|folder| drive.start_in(folder))?;
        Ok(drive)
    }

    /// What the user has yet to be told of refused requests.
    pub(crate) fn take_messages(&mut self) -> &[String] {
        let (messages, told) = &mut self.messages;
        &messages[std::mem::replace(told, messages.len())..]
    }

    fn say(&mut self, message: String) {
        if self.messages.0.len() < MOST_MESSAGES && !self.messages.0.contains(&message) {
            self.messages.0.push(message);
        }
    }

    /// Whether a name leads to anything, from the starting folder.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.start.join(name).and_then(|path| self.find(&path)).is_ok()
    }

    /// Whether a guest that takes `name` from its command line opens the host's `file` with it.
    fn opens(&self, name: &str, file: &Path) -> bool {
        let fits_command_line = cp437::encode(name).is_ok_and(|bytes| bytes.len() <= LONGEST_PATH)
            && name.chars().all(|c| dos_name::is_name_character(c) || r"./\".contains(c) || c.is_alphabetic())
            && !name.rsplit(['/', '\\']).next().is_some_and(dos_name::is_device);
        let found = || self.find(&self.start.join(name)?)?.host_path();
        fits_command_line && found().is_ok_and(|found| self.files.is_same(&found, file))
    }

    /// A name by which the guest opens the host's `file` where it lies, and not under an alias. That is the
    /// `typed` one if it serves, and else the file's 8.3 path.
    pub(crate) fn name_for(&self, file: &Path, typed: &str) -> Option<String> {
        let short_path = || {
            let path = self.dos_path_of(&self.files.canonicalize(file).ok()?)?;
            Some(self.as_typed(&path)).filter(|name| self.opens(name, file))
        };
        let is_on_drive = self.start.join(typed).and_then(|path| self.locate(&path)?.metadata()).is_ok();
        let typed = self.opens(typed, file).then(|| typed.to_owned());
        // Beside the program, it would be read-only.
        if is_on_drive { typed.or_else(short_path) } else { short_path().or(typed) }
    }

    /// A path as one would type it in the starting folder.
    fn as_typed(&self, path: &DosPath) -> String {
        let from_root = || format!("\\{}", path.names().join("\\"));
        mounts::after(self.start.names(), path.names()).map_or_else(from_root, |names| names.join("\\"))
    }

    /// Gives the host's `file` an 8.3 name in the starting folder. It is read-only there unless it lies on the drive.
    pub(crate) fn alias(&mut self, file: &Path) -> Result<String> {
        let place = self.place_of(file).with_context(|| format!("cannot open {}", file.display()))?;
        if let Some((alias, _)) = self.aliases.iter().find(|(_, known)| known.host_path() == place.host_path()) {
            return Ok(alias.clone());
        }
        let alias = (1..)
            .map(|number| dos_name::alias(&file.file_name().unwrap_or_default().to_string_lossy(), number))
            .find(|alias| self.start.join(alias).is_ok_and(|path| self.find(&path).is_err()))
            .expect("a folder holds finitely many names");
        log::info!("the guest sees {} as {alias}", file.display());
        self.aliases.push((alias.clone(), place));
        Ok(alias)
    }

    /// Whether a word of the command line names a file that the guest could be given.
    pub(crate) fn can_offer(&self, file: &Path) -> bool {
        let real = self.files.canonicalize(file).ok().filter(|real| !real.file_name().is_some_and(is_hidden));
        real.is_some_and(|real| self.files.metadata(&real).is_ok_and(|found| found.is_file))
    }

    /// The path at which the guest finds its own program file.
    pub(crate) fn program_path(&mut self, program: &Path) -> Result<DosPath> {
        // Programs look for their data beside themselves, so one in a mount goes by its path there.
        let real = self.files.canonicalize(program).unwrap_or_default();
        let mounted = self.mounts[1..].iter().any(|mount| real.starts_with(&mount.folder.path));
        if let Some(path) = mounted.then(|| self.dos_path_of(&real)).flatten() {
            return Ok(path);
        }
        let from_root = real.strip_prefix(&self.mounts[0].folder.path).ok().and_then(Path::to_str);
        let from_root = from_root.and_then(|name| DosPath::root().join(name).ok()).map(|path| self.as_typed(&path));
        let candidates = [from_root.as_deref(), program.file_name().and_then(|name| name.to_str())];
        let name = match candidates.into_iter().flatten().find(|name| self.opens(name, program)) {
            Some(name) => name.to_ascii_uppercase(),
            None => self.alias(program)?,
        };
        Ok(self.start.join(&name)?)
    }

    /// The host files that the guest has read and not changed itself.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files_used.iter().filter(|&(_, &changed)| !changed).map(|(file, _)| file)
    }

    fn note_use(&mut self, file: &Path, changes: bool) {
        let file = self.files.canonicalize(file).unwrap_or_else(|_| file.into());
        if self.files_used.len() < MOST_FILES_NOTED || self.files_used.contains_key(&file) {
            *self.files_used.entry(file).or_default() |= changes;
        }
    }

    fn place_of(&self, file: &Path) -> io::Result<Place> {
        let file = self.files.canonicalize(file)?;
        let on_drive = |mount: &Mount| Some(self.within(mount, file.strip_prefix(&mount.folder.path).ok()?.into()));
        // The user may name a file in a folder that is hidden from the guest.
        match self.mounts.iter().filter_map(on_drive).find(|place| place.host_path().is_ok()) {
            Some(place) => Ok(place),
            None => Ok(Place {
                folder: Rc::new(Folder::open(&self.files, folder_of(&file))?),
                relative: file.file_name().unwrap_or_default().into(),
                writable: false,
            }),
        }
    }

    /// Where `path` is, or would be if it were created.
    fn locate(&self, path: &DosPath) -> Result<Place, DosError> {
        let is_alias = |alias: &str| matches!(mounts::after(self.start.names(), path.names()), Some([name]) if name.eq_ignore_ascii_case(alias));
        match self.aliases.iter().find(|(alias, _)| is_alias(alias)) {
            Some((_, place)) => Ok(place.clone()),
            None => self.mounted(path),
        }
    }

    /// Where `path` exists on the drive.
    fn existing(&self, path: &DosPath) -> Result<Place, DosError> {
        let place = self.locate(path)?;
        match place.metadata() {
            Ok(_) => Ok(place),
            Err(error) => Ok(Place { relative: place.folder.existing(place.relative).ok_or(error)?, ..place }),
        }
    }

    /// Where `path` exists: on the drive, on the way to a mount or, as a read-only file, beside the program.
    fn find(&self, path: &DosPath) -> Result<Place, DosError> {
        let beside_program = |names| {
            let folder = Rc::clone(self.program_folder.as_ref()?);
            let relative = folder.existing(folder.resolve(names).ok()?)?;
            folder.is_file(&relative).then_some(Place { folder, relative, writable: false })
        };
        match self.existing(path) {
            Err(error @ (DosError::FileNotFound | DosError::PathNotFound)) => {
                let on_the_way = self.towards_mounts(path).next().map(|(_, place)| place);
                let names = mounts::after(self.start.names(), path.names()).unwrap_or(path.names());
                on_the_way.or_else(|| beside_program(names)).ok_or(error)
            }
            found => found,
        }
    }
}
