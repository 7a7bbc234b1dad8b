//! A project's files, and how to find them as they lie: written for DOS, and copied to a system that minds letter case.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use vgarun_object::source::File;

/// How far above the source's folder the one may lie that it used to be built in.
const FOLDERS_ABOVE: usize = 4;
/// How deep the folders within the source's are searched, and how many of them.
const FOLDERS_BELOW: usize = 2;
const MOST_FOLDERS: usize = 100;
const MOST_MODULES: usize = 1000;

/// Where a build gets its files: a disk, or memory.
pub trait Files {
    /// The contents of a file. A path that builds may not read is `PermissionDenied`, whether or not it exists.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What a folder holds, in any order. The current folder is the empty path.
    fn list(&self, folder: &Path) -> Vec<Entry>;
}

/// A name in a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Entry {
    pub name: OsString,
    pub is_folder: bool,
}

/// Files in memory, by path.
impl Files for BTreeMap<PathBuf, Vec<u8>> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<Entry> {
        let entry = |path: &PathBuf| {
            let mut rest = path.strip_prefix(folder).ok()?.iter();
            Some(Entry { name: rest.next()?.into(), is_folder: rest.next().is_some() })
        };
        Vec::from_iter(self.keys().filter_map(entry).collect::<BTreeSet<_>>())
    }
}

/// Where to look for modules.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// In the program's folder.
    Beside,
    /// In the folders within that.
    Below,
}

/// A folder's entries, by name in lower case.
type Listing = BTreeMap<OsString, BTreeSet<Entry>>;

/// Finds and reads the files of one build, and remembers which they were.
pub struct Finder<'a> {
    files: &'a dyn Files,
    main: PathBuf,
    include_folders: Vec<PathBuf>,
    /// Of each folder that has been looked into.
    listings: RefCell<FxHashMap<PathBuf, Rc<Listing>>>,
    inputs: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Finder<'a> {
    /// For the build of the source `main`, with the folders of `-I`.
    pub fn new(files: &'a dyn Files, main: &Path, include_folders: &[PathBuf]) -> Finder<'a> {
        let (include_folders, inputs) = (include_folders.into(), RefCell::new([main.into()].into()));
        Finder { files, main: main.into(), include_folders, listings: RefCell::default(), inputs }
    }

    /// The main source and every file that has been read, and for an include that is missing, where it belongs.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.borrow().iter().cloned().collect()
    }

    /// The file with exactly this path.
    pub fn read(&self, path: &Path) -> io::Result<File> {
        let bytes = self.files.read(path)?;
        self.inputs.borrow_mut().insert(path.into());
        Ok(File { name: path.display().to_string(), bytes })
    }

    /// The file that the one called `from` means by `name`.
    pub fn include(&self, name: &str, from: &str) -> io::Result<File> {
        let beside = folder_of(from.as_ref());
        let as_written = beside.join(name.replace('\\', "/"));
        let folders =
            [&[beside.into(), folder_of(&self.main).into()], &self.include_folders[..], &["".into()]].concat();
        let exact = self.read(&as_written);
        if exact.is_ok() {
            return exact;
        }
        if let Some(file) = self.first_in(&folders, name) {
            return Ok(file);
        }
        // No guess may stand in for a file that is forbidden or unreadable. `C:\...` is another computer's path.
        let is_missing = |error: &io::Error| {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
        };
        if !exact.as_ref().is_err_and(is_missing) && !name.contains(':') {
            return exact;
        }
        self.guess(&folders, name).filter(|file| Path::new(&file.name) != Path::new(from)).ok_or_else(|| {
            self.inputs.borrow_mut().insert(as_written);
            ErrorKind::NotFound.into()
        })
    }

    /// Looks for a file that has not kept its place among the others.
    fn guess(&self, near: &[PathBuf], name: &str) -> Option<File> {
        let above = (1..=FOLDERS_ABOVE).map(|levels| folder_of(&self.main).join("../".repeat(levels)));
        let far: Vec<_> = near.iter().cloned().chain(above).collect();
        // A path such as `C:\TASM\GAME\LIB\KEYS.INC` ends in the part that was copied along with the source.
        let endings = name.match_indices(['/', '\\', ':']).map(|(at, _)| &name[at + 1..]);
        let with_extension = format!("{name}.asm");
        for name in [name].into_iter().chain(endings).chain([&*with_extension]) {
            // A bare name that is not nearby is missing, and a stranger of that name must not stand in for it.
            if let Some(file) = self.first_in(if name.contains(['/', '\\']) { &far } else { near }, name) {
                return Some(file);
            }
        }
        let below: Vec<_> = self.folders_below().iter().filter_map(|folder| self.find(folder, name)).collect();
        if let [only] = &below[..] { self.read(only).ok() } else { None }
    }

    fn first_in(&self, folders: &[PathBuf], name: &str) -> Option<File> {
        folders.iter().find_map(|folder| self.find(folder, name).and_then(|path| self.read(&path).ok()))
    }

    /// The file that a DOS path leads to from `folder`, in any letter case.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let (mut path, mut is_folder) = (folder.to_owned(), true);
        for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            let entry = if part == ".." {
                Entry { name: part.into(), is_folder }
            } else {
                let listing = self.listing(&path);
                let alike = listing.get(&OsString::from(part.to_ascii_lowercase()))?;
                alike.iter().find(|entry| entry.name == part).or(alike.first())?.clone()
            };
            path.push(entry.name);
            is_folder = entry.is_folder;
        }
        (!is_folder).then_some(path)
    }

    /// The project's other sources, object files and libraries.
    pub(crate) fn modules(&self, reach: Reach) -> Vec<File> {
        let folders = if reach == Reach::Beside { vec![folder_of(&self.main).into()] } else { self.folders_below() };
        let main = self.main.file_stem().unwrap_or_default().to_owned();
        let is_module = |path: &PathBuf| {
            let has = |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
            let is_from_main = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&main));
            has("lib") || (has("asm") || has("obj")) && !is_from_main
        };
        let paths = self.within(&folders, |entry| !entry.is_folder).into_iter().filter(is_module);
        paths.take(MOST_MODULES).filter_map(|path| self.read(&path).ok()).collect()
    }

    /// The folders within the program's, the nearest first.
    fn folders_below(&self) -> Vec<PathBuf> {
        let (mut all, mut level) = (Vec::new(), vec![folder_of(&self.main).into()]);
        for _ in 0..FOLDERS_BELOW {
            level = self.within(&level, |entry| entry.is_folder && !entry.name.as_encoded_bytes().starts_with(b"."));
            level.truncate(MOST_FOLDERS - all.len());
            all.extend_from_slice(&level);
        }
        all
    }

    /// The paths of some entries of these folders, in order.
    fn within(&self, folders: &[PathBuf], is_wanted: impl Fn(&Entry) -> bool) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for folder in folders {
            let listing = self.listing(folder);
            let wanted: BTreeSet<_> = listing.values().flatten().filter(|entry| is_wanted(entry)).collect();
            paths.extend(wanted.into_iter().map(|entry| folder.join(&entry.name)));
        }
        paths
    }

    fn listing(&self, folder: &Path) -> Rc<Listing> {
        let list = || {
            let mut listing = Listing::new();
            for entry in self.files.list(folder) {
                listing.entry(entry.name.to_ascii_lowercase()).or_default().insert(entry);
            }
            Rc::new(listing)
        };
        Rc::clone(self.listings.borrow_mut().entry(folder.into()).or_insert_with(list))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: &[&str], name: &str) -> Option<String> {
        let files: BTreeMap<PathBuf, Vec<u8>> = paths.iter().map(|path| (path.into(), Vec::new())).collect();
        let finder = Finder::new(&files, "game/a.asm".as_ref(), &["extra".into()]);
        let file = finder.include(name, "game/a.asm").ok()?;
        assert!(finder.inputs().contains(&PathBuf::from(&file.name)));
        Some(file.name.replace('\\', "/"))
    }

    #[test]
    fn includes_are_found_as_dos_would_find_them() {
        let paths =
            ["game/a.asm", "game/Lib/One.inc", "game/two.asm", "game/x/same.inc", "game/y/same.inc", "extra/e.inc"];
        for name in ["lib\\ONE.INC", "C:\\TASM\\GAME\\LIB\\ONE.INC", "one.inc"] {
            assert_eq!(found(&paths, name).as_deref(), Some("game/Lib/One.inc"), "{name}");
        }
        assert_eq!(found(&paths, "TWO").as_deref(), Some("game/two.asm"));
        assert_eq!(found(&paths, "E.INC").as_deref(), Some("extra/e.inc"));
        for missing in ["same.inc", "lib", "..\\other\\a.asm"] {
            assert_eq!(found(&paths, missing), None, "{missing}");
        }
    }
}
