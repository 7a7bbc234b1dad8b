//! Drive C:, and the little outside it that the guest may read: the program's folder and the files named as arguments.

mod allowance;
mod folder;
mod index;
mod names;
mod requests;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use cap_std::fs::Metadata;
use vgarun_machine::{DosError, DosPath, FileEntry, cp437};

pub(crate) use allowance::Allowance;
use folder::{Folder, dos_error};
use requests::OpenFile;

/// The longest path that DOS programs leave room for.
const LONGEST_PATH: usize = 79;
/// For `--watch`. By renaming one file, a guest can open new names without end.
const MOST_FILES_NOTED: usize = 10_000;

/// Where on the host a DOS path leads.
#[derive(Clone)]
struct Place {
    folder: Rc<Folder>,
    relative: PathBuf,
    writable: bool,
}

impl Place {
    fn metadata(&self) -> Result<Metadata, DosError> {
        self.folder.dir.metadata(&self.relative).map_err(dos_error)
    }

    fn host_path(&self) -> PathBuf {
        self.folder.path.join(&self.relative).components().collect()
    }

    /// Passes on the result of making or removing it.
    fn changed<T>(&self, result: io::Result<T>) -> Result<T, DosError> {
        self.folder.note_change(&self.relative);
        result.map_err(dos_error)
    }

    fn entry(&self, name: String) -> Result<FileEntry, DosError> {
        let metadata = self.metadata()?;
        let mut entry = FileEntry::default();
        entry.name = name;
        entry.is_folder = metadata.is_dir();
        entry.size = if entry.is_folder { 0 } else { dos_size(&metadata) };
        entry.read_only = !self.writable || metadata.permissions().readonly();
        Ok(entry)
    }
}

fn dos_size(metadata: &Metadata) -> u32 {
    metadata.len().try_into().unwrap_or(u32::MAX)
}

pub(crate) struct Drive {
    root: Rc<Folder>,
    read_only: bool,
    program_folder: Option<Rc<Folder>>,
    /// Host files that appear in the root under an 8.3 alias.
    aliases: Vec<(String, Place)>,
    open_files: Vec<Option<OpenFile>>,
    entries_created: usize,
    /// The host files that the guest has opened, and whether it has changed each.
    files_used: BTreeMap<PathBuf, bool>,
}

impl Drive {
    pub(crate) fn open(root: &Path, read_only: bool, program: &Path) -> Result<Drive> {
        let root = Folder::open(root).with_context(|| format!("cannot use {} as drive C:", root.display()))?;
        Ok(Drive {
            root: Rc::new(root),
            read_only,
            program_folder: Folder::open(crate::system::paths::folder_of(program)).ok().map(Rc::new),
            aliases: Vec::new(),
            open_files: Vec::new(),
            entries_created: 0,
            files_used: BTreeMap::new(),
        })
    }

    /// Whether a guest that takes `name` from its command line opens the host's `file` with it.
    fn opens(&self, name: &str, file: &Path) -> bool {
        let fits_command_line = cp437::encode(name).is_ok_and(|bytes| bytes.len() <= LONGEST_PATH)
            && name.chars().all(|c| names::is_name_character(c) || r"./\".contains(c) || c.is_alphabetic())
            && !name.rsplit(['/', '\\']).next().is_some_and(names::is_device);
        let found = || self.find(&DosPath::root().join(name).ok()?).ok()?.host_path().canonicalize().ok();
        fits_command_line && found().is_some_and(|found| file.canonicalize().is_ok_and(|file| file == found))
    }

    /// A name by which the guest opens the host's `file` where it lies, and not under an alias in the root. That is the
    /// `typed` one if it serves, and else the file's 8.3 path.
    pub(crate) fn name_for(&self, file: &Path, typed: &str) -> Option<String> {
        let short_path = || {
            let names = self.root.short_names(file.canonicalize().ok()?.strip_prefix(&self.root.path).ok()?)?;
            Some(names.join("\\")).filter(|path| self.opens(path, file))
        };
        let is_on_drive = DosPath::root().join(typed).and_then(|path| self.locate(&path)?.metadata()).is_ok();
        let typed = self.opens(typed, file).then(|| typed.to_owned());
        // Beside the program, it would be read-only.
        if is_on_drive { typed.or_else(short_path) } else { short_path().or(typed) }
    }

    /// Gives the host's `file` an 8.3 name in the root. It is read-only there unless it lies on the drive.
    pub(crate) fn alias(&mut self, file: &Path) -> Result<String> {
        let place = self.place_of(file).with_context(|| format!("cannot open {}", file.display()))?;
        if let Some((alias, _)) = self.aliases.iter().find(|(_, known)| known.host_path() == place.host_path()) {
            return Ok(alias.clone());
        }
        let alias = (1..)
            .map(|number| names::alias(file.file_name().unwrap_or_default(), number))
            .find(|alias| DosPath::root().join(alias).is_ok_and(|path| self.find(&path).is_err()))
            .expect("a folder holds finitely many names");
        log::info!("the guest sees {} as {alias}", file.display());
        self.aliases.push((alias.clone(), place));
        Ok(alias)
    }

    /// The path at which the guest finds its own program file.
    pub(crate) fn program_path(&mut self, program: &Path) -> Result<DosPath> {
        let on_drive = self.place_of(program).ok().filter(|place| Rc::ptr_eq(&place.folder, &self.root));
        let candidates = [on_drive.as_ref().map(|place| place.relative.as_os_str()), program.file_name()];
        let usable = candidates.into_iter().flatten().flat_map(|name| name.to_str()).find(|n| self.opens(n, program));
        let name = match usable {
            Some(name) => name.to_ascii_uppercase(),
            None => self.alias(program)?,
        };
        Ok(DosPath::root().join(&name)?)
    }

    /// The host files that the guest has read and not changed itself.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files_used.iter().filter(|&(_, &changed)| !changed).map(|(file, _)| file)
    }

    /// Every host file that the guest has opened.
    pub(crate) fn files_used(&self) -> BTreeSet<PathBuf> {
        self.files_used.keys().cloned().collect()
    }

    fn note_use(&mut self, place: &Place, changes: bool) {
        let file = place.host_path();
        if self.files_used.len() < MOST_FILES_NOTED || self.files_used.contains_key(&file) {
            *self.files_used.entry(file).or_default() |= changes;
        }
    }

    fn place_of(&self, file: &Path) -> io::Result<Place> {
        let file = file.canonicalize()?;
        Ok(match file.strip_prefix(&self.root.path) {
            Ok(relative) => self.on_drive(relative.into()),
            Err(_) => Place {
                folder: Rc::new(Folder::open(crate::system::paths::folder_of(&file))?),
                relative: file.file_name().unwrap_or_default().into(),
                writable: false,
            },
        })
    }

    fn on_drive(&self, relative: PathBuf) -> Place {
        Place { folder: Rc::clone(&self.root), relative, writable: !self.read_only }
    }

    /// Where `path` is, or would be if it were created.
    fn locate(&self, path: &DosPath) -> Result<Place, DosError> {
        let is_alias = |alias: &str| matches!(path.names(), [name] if name.eq_ignore_ascii_case(alias));
        match self.aliases.iter().find(|(alias, _)| is_alias(alias)) {
            Some((_, place)) => Ok(place.clone()),
            None => Ok(self.on_drive(self.root.resolve(path.names())?)),
        }
    }

    /// Where `path` exists: on the drive or, as a read-only file, beside the program.
    fn find(&self, path: &DosPath) -> Result<Place, DosError> {
        let beside_program = || {
            let folder = Rc::clone(self.program_folder.as_ref()?);
            let relative = folder.resolve(path.names()).ok()?;
            folder.dir.is_file(&relative).then_some(Place { folder, relative, writable: false })
        };
        match self.locate(path).and_then(|place| place.metadata().map(|_| place)) {
            Err(error @ (DosError::FileNotFound | DosError::PathNotFound)) => beside_program().ok_or(error),
            found => found,
        }
    }
}
