//! Finding the files that a NASM source includes.
//!
//! NASM's own list cannot be had from a source with an error, nor from one whose `%if` or `%rep` uses an `equ`. So the
//! text is searched instead. That also finds the includes in branches that are not assembled, which does no harm.

use std::path::{Path, PathBuf};

use crate::assembler::project::{self, MOST_FILES, read};
use crate::system::input;

pub(super) struct SourceFile {
    /// As the source writes it.
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// `None` for an `incbin`, and for a file that cannot be read.
    pub(super) bytes: Option<Vec<u8>>,
}

/// `main`, and after it each file that it may include, whether or not that exists.
pub(super) fn find(main: &Path, folders: &[PathBuf]) -> Vec<SourceFile> {
    let mut files = vec![SourceFile { name: main.to_string_lossy().into(), path: main.into(), bytes: read(main) }];
    // Where a macro supplies the name, any string that names a file may be it.
    let (mut has_computed_name, mut other_strings) = (false, Vec::new());
    for index in 0..MOST_FILES {
        let Some(file) = files.get(index) else { break };
        let mut found = Vec::new();
        for line in input::decode(file.bytes.as_deref().unwrap_or_default()).lines() {
            match (directive(line), first_string(line)) {
                (Some(is_text), Some(name)) => found.push((name.to_owned(), is_text)),
                (Some(_), None) => has_computed_name = true,
                (None, name) => other_strings.extend(name.map(String::from)),
            }
        }
        if has_computed_name {
            found.extend(
                other_strings.drain(..).filter(|name| locate(name, folders).is_file()).map(|name| (name, true)),
            );
        }
        for (name, is_text) in found {
            if files.len() < MOST_FILES && files.iter().all(|file| file.name != name) {
                let path = locate(&name, folders);
                files.push(SourceFile { name, bytes: is_text.then(|| read(&path)).flatten(), path });
            }
        }
    }
    files
}

/// The file of this name, as NASM finds it or else as DOS would. One that is missing belongs in the first folder.
pub(super) fn locate(name: &str, folders: &[PathBuf]) -> PathBuf {
    let as_dos_would = || folders.iter().find_map(|folder| project::find(folder, name));
    as_written(name, folders).or_else(as_dos_would).unwrap_or_else(|| folders[0].join(name))
}

fn as_written(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut places = std::iter::once(name.into()).chain(folders.iter().map(|folder| folder.join(name)));
    places.find(|path: &PathBuf| path.exists())
}

impl SourceFile {
    /// Whether its name has backslashes, or another letter case, that would hide it from NASM.
    pub(super) fn is_misspelled(&self, folders: &[PathBuf]) -> bool {
        self.path.is_file() && as_written(&self.name, folders).is_none()
    }
}

/// Whether the line includes text or bytes, if it includes anything.
pub(super) fn directive(line: &str) -> Option<bool> {
    let code = line.split([';', '"', '\'', '`']).next()?;
    let has = |directive: &str| code.split([' ', '\t', ':']).any(|word| word.eq_ignore_ascii_case(directive));
    if has("%include") { Some(true) } else { has("incbin").then_some(false) }
}

pub(super) fn first_string(line: &str) -> Option<&str> {
    let (opening, rest) = line[line.find([';', '"', '\'', '`'])?..].split_at(1);
    Some(rest.split_once(opening).filter(|_| opening != ";")?.0)
}
