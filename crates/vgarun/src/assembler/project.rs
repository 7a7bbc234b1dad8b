//! Finds a project's files as they lie: written for DOS, and copied to a system that minds letter case.

use std::fs;
use std::path::{Path, PathBuf};

use vgarun_assembler::Reach;

use crate::options::Assembling;
use crate::system::input;
use crate::system::paths::has_extension;

pub(super) const LARGEST_SOURCE: usize = 64 << 20;
pub(super) const MOST_FILES: usize = 1000;
/// How far above the source's folder the one may lie that it used to be built in.
const FOLDERS_ABOVE: usize = 4;
/// How deep the folders within the source's are searched, and how many of them.
const FOLDERS_BELOW: usize = 2;
const MOST_FOLDERS: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Project<'a> {
    pub(super) main: &'a Path,
    pub(super) options: &'a Assembling,
}

impl Project<'_> {
    /// The main source's path, spelled so that no tool takes it for an option.
    pub(super) fn main_as_argument(self) -> PathBuf {
        let looks_like_option = self.main.to_string_lossy().starts_with(['-', '@']);
        if looks_like_option { Path::new(".").join(self.main) } else { self.main.into() }
    }

    /// The file that `from` means by `INCLUDE name`.
    pub(super) fn include(self, name: &str, from: &Path) -> Option<PathBuf> {
        let [beside, beside_main] = [from, self.main].map(|file| file.parent().unwrap_or(Path::new("")));
        let named = self.options.include_folders.iter().map(PathBuf::as_path);
        let folders: Vec<_> = [beside, beside_main].into_iter().chain(named).chain([Path::new("")]).collect();
        let above = (1..=FOLDERS_ABOVE).map(|levels| beside_main.join("../".repeat(levels)));
        let anywhere = |name: &str| {
            let near = || folders.iter().find_map(|folder| find(folder, name));
            // A bare name that is not nearby is missing, and a stranger of that name must not stand in for it.
            near()
                .or_else(|| above.clone().filter(|_| name.contains(['/', '\\'])).find_map(|folder| find(&folder, name)))
        };
        // A path such as `C:\TASM\GAME\LIB\KEYS.INC` ends in the part that was copied along with the source.
        let mut endings = name.match_indices(['/', '\\', ':']).map(|(at, _)| &name[at + 1..]);
        (Path::new(name).is_absolute() && Path::new(name).is_file())
            .then(|| name.into())
            .or_else(|| anywhere(name))
            .or_else(|| endings.find_map(anywhere))
            .or_else(|| anywhere(&format!("{name}.asm")))
            .or_else(|| self.only_file_below(name))
    }

    /// The other sources, object files and libraries.
    pub(super) fn modules(self, reach: Reach) -> Vec<PathBuf> {
        let folders = if reach == Reach::Beside { vec![self.folder().into()] } else { self.folders_below() };
        let is_from_main =
            |path: &Path| path.file_stem().zip(self.main.file_stem()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let is_module = |path: &PathBuf| {
            let has = |extension| has_extension(path, extension);
            (has("lib") || (has("asm") || has("obj")) && !is_from_main(path)) && path.is_file()
        };
        folders.iter().flat_map(|folder| entries(folder)).filter(is_module).take(MOST_FILES).collect()
    }

    fn folder(&self) -> &Path {
        self.main.parent().unwrap_or(Path::new(""))
    }

    /// The folders within the program's, the nearest first.
    fn folders_below(self) -> Vec<PathBuf> {
        let is_searched = |path: &PathBuf| {
            path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")) && path.is_dir()
        };
        let within = |folders: &Vec<PathBuf>| {
            Some(folders.iter().flat_map(|folder| entries(folder)).filter(is_searched).take(MOST_FOLDERS).collect())
        };
        let levels = std::iter::successors(Some(vec![self.folder().into()]), within);
        levels.skip(1).take(FOLDERS_BELOW).flatten().take(MOST_FOLDERS).collect()
    }

    /// The file of this name in those folders, as long as there is only one.
    fn only_file_below(self, name: &str) -> Option<PathBuf> {
        let mut found: Vec<_> = self.folders_below().iter().filter_map(|folder| find(folder, name)).collect();
        found.pop().filter(|_| found.is_empty())
    }

    /// Every file that a MASM, TASM, emu8086 or FASM source may be built from, whether or not it exists. The text is
    /// only searched, so this works on a source with errors too.
    pub(super) fn sources(self) -> Vec<PathBuf> {
        self.search(&mut |_, _| {})
    }

    /// The includes among those, each with a name that a source gives it.
    pub(super) fn includes(self) -> Vec<(String, PathBuf)> {
        let mut includes = Vec::new();
        self.search(&mut |name, path| includes.push((name.into(), path.into())));
        includes
    }

    fn search(self, on_include: &mut dyn FnMut(&str, &Path)) -> Vec<PathBuf> {
        let mut paths = [&[self.main.into()], &self.options.link[..]].concat();
        let mut has_modules = false;
        for index in 0..MOST_FILES {
            let Some(path) = paths.get(index).cloned() else { break };
            let mut found = Vec::new();
            for line in input::decode(&read(&path).unwrap_or_default()).lines() {
                let code = line.split(';').next().unwrap_or_default().trim();
                let (word, operand) = code.split_once([' ', '\t']).unwrap_or_default();
                if word.eq_ignore_ascii_case("include") {
                    let name = operand.trim().trim_matches(['"', '\'', '<', '>']);
                    let include =
                        self.include(name, &path).unwrap_or_else(|| path.with_file_name(name.replace('\\', "/")));
                    on_include(name, &include);
                    found.push(include);
                } else if !has_modules && declares_external(word, operand) {
                    has_modules = true;
                    found.extend([Reach::Beside, Reach::Below].into_iter().flat_map(|reach| self.modules(reach)));
                }
            }
            found.retain(|path| !paths.contains(path));
            paths.extend(found);
        }
        paths
    }
}

fn declares_external(word: &str, operand: &str) -> bool {
    let second = operand.split_whitespace().next().unwrap_or_default();
    ["extrn", "extern", "externdef", "global"].iter().any(|known| word.eq_ignore_ascii_case(known))
        || second.eq_ignore_ascii_case("proto")
}

/// The contents of an ordinary file that is not too large to be a source.
pub(super) fn read(path: &Path) -> Option<Vec<u8>> {
    let bytes = path.is_file().then(|| input::read(path, LARGEST_SOURCE).ok())??;
    (bytes.len() <= LARGEST_SOURCE).then_some(bytes)
}

/// What a folder holds, in order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
    paths.sort();
    paths
}

/// The file that a DOS path leads to from `folder`, in any letter case.
pub(super) fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        let is_meant = |entry: &PathBuf| entry.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part));
        path = Some(path.join(part))
            .filter(|exact| exact.exists())
            .or_else(|| entries(&path).into_iter().find(is_meant))?;
    }
    path.is_file().then_some(path)
}
