//! The documents that an editor has open, over the files that it has not, and the programs that they make.

mod document;
mod readers;
mod uri;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    TextDocumentContentChangeEvent, TextDocumentItem, TextDocumentPositionParams, Uri, VersionedTextDocumentIdentifier,
};
use vgarun_object::SourceLine;
use vgarun_session::{Access, BuildOptions, Dialect, Files, Overlay, Project, folder_of};

use crate::program::{Occurrence, Program, byte_at};
pub(crate) use document::Document;
pub(crate) use readers::is_main_source;

pub(crate) struct Workspace {
    files: Rc<dyn Files>,
    options: BuildOptions,
    /// Those that the editor has open.
    folders: Vec<PathBuf>,
    /// By canonical path, as are all paths here.
    pub(crate) documents: BTreeMap<PathBuf, Document>,
    /// For a document, the main source of the program that it is part of.
    homes: BTreeMap<PathBuf, PathBuf>,
    /// By main source. An edit leaves a program here, and marks it as stale.
    programs: BTreeMap<PathBuf, Rc<Program>>,
    stale: BTreeSet<PathBuf>,
}

/// A place in a program's source.
pub(crate) struct Cursor {
    pub(crate) program: Rc<Program>,
    pub(crate) line: SourceLine,
    pub(crate) byte: u32,
}

impl Cursor {
    /// The name that it is on, or else just after.
    pub(crate) fn name(&self) -> Option<Occurrence> {
        let touched = self.program.occurrences_on(self.line).iter();
        let touched = touched.filter(|name| (name.span.start..=name.span.end).contains(&self.byte));
        touched.min_by_key(|name| name.span.end == self.byte).copied()
    }
}

impl Workspace {
    pub(crate) fn new(files: Rc<dyn Files>, options: BuildOptions) -> Workspace {
        let (folders, documents, homes, programs, stale) = Default::default();
        Workspace { files, options, folders, documents, homes, programs, stale }
    }

    pub(crate) fn add_folder(&mut self, uri: &str) {
        self.folders.extend(uri::path_of(uri).map(|path| self.canonical(&path)));
    }

    pub(crate) fn open(&mut self, item: TextDocumentItem) {
        // A document that has never been saved lies, for its includes, in the editor's folder.
        let unsaved = || {
            let extension = if item.language_id.contains("pascal") { "pas" } else { "asm" };
            let name = item.uri.as_str().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
            self.folders.first().map_or(Path::new("."), PathBuf::as_path).join(name).with_extension(extension)
        };
        let path = self.canonical(&uri::path_of(item.uri.as_str()).unwrap_or_else(unsaved));
        let saved = self.files.read(&path, vgarun_assembler::LARGEST_SOURCE).unwrap_or_default();
        self.documents.insert(path, Document::new(item, saved));
        self.look_again();
    }

    pub(crate) fn change(
        &mut self,
        id: &VersionedTextDocumentIdentifier,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some((path, document)) = self.documents.iter_mut().find(|(_, document)| document.uri == id.uri) else {
            return;
        };
        document.version = id.version;
        changes.into_iter().for_each(|change| document.apply(change));
        // The edit may have supplied what another program was missing.
        let affected =
            self.programs.values().filter(|it| it.main == *path || it.file_at(path).is_some() || it.error_count() > 0);
        self.stale.extend(affected.map(|program| program.main.clone()));
    }

    pub(crate) fn close(&mut self, uri: &Uri) {
        self.documents.retain(|_, document| document.uri != *uri);
        self.look_again();
    }

    /// Forgets all that was worked out, since any file may have changed.
    pub(crate) fn look_again(&mut self) {
        (self.homes, self.programs, self.stale) = Default::default();
    }

    pub(crate) fn path_of(&self, uri: &Uri) -> Option<PathBuf> {
        self.documents.iter().find(|(_, document)| document.uri == *uri).map(|(path, _)| path.clone())
    }

    /// The editor's own spelling, if it has the file open.
    pub(crate) fn uri_of(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri::of_path(path), |document| document.uri.clone())
    }

    /// The program that an open document is part of, with that document's number in it.
    pub(crate) fn file(&mut self, uri: &Uri) -> Option<(Rc<Program>, usize)> {
        let path = self.path_of(uri)?;
        let program = self.program_with(&path)?;
        program.file_at(&path).map(|file| (program, file))
    }

    pub(crate) fn cursor(&mut self, params: &TextDocumentPositionParams) -> Option<Cursor> {
        let (program, file) = self.file(&params.text_document.uri)?;
        let line = SourceLine { file, number: params.position.line.saturating_add(1) };
        let byte = byte_at(program.info.files[file].line(line.number)?, params.position.character) as u32;
        Some(Cursor { program, line, byte })
    }

    /// The same as [`file`](Self::file), but the last build will do if only this line has changed since.
    pub(crate) fn file_apart_from(&mut self, uri: &Uri, line: u32) -> Option<(Rc<Program>, usize)> {
        let path = self.path_of(uri)?;
        let last = self.homes.get(&path).and_then(|main| self.programs.get(main));
        let last = last.and_then(|program| Some((Rc::clone(program), program.file_at(&path)?)));
        last.filter(|(program, file)| self.documents[&path].is_same_but_for(&program.info.files[*file], line))
            .or_else(|| self.file(uri))
    }

    pub(crate) fn program_with(&mut self, path: &Path) -> Option<Rc<Program>> {
        let known = self.homes.get(path).cloned().and_then(|main| self.program(&main));
        if let Some(program) = known.filter(|program| program.main == path || program.file_at(path).is_some()) {
            return Some(program);
        }
        let program = self.find_home(path)?;
        self.homes.insert(path.into(), program.main.clone());
        Some(program)
    }

    fn program(&mut self, main: &Path) -> Option<Rc<Program>> {
        if self.stale.remove(main) || !self.programs.contains_key(main) {
            let dialect = self.programs.remove(main).and_then(|last| last.settled_dialect());
            self.programs.insert(main.into(), self.build(main, dialect, &BTreeMap::new())?.into());
        }
        self.programs.get(main).cloned()
    }

    /// Builds a program from the open documents, or from the `trial` texts in their place.
    pub(crate) fn build(
        &self,
        main: &Path,
        dialect: Option<Dialect>,
        trial: &BTreeMap<PathBuf, Vec<u8>>,
    ) -> Option<Program> {
        let files = Overlay::over(Rc::clone(&self.files));
        let open = self.documents.iter().map(|(path, document)| (path, document.bytes()));
        for (path, bytes) in open.chain(trial.iter().map(|(path, bytes)| (path, bytes.into()))) {
            files.open(path, Access::Create).and_then(|mut file| file.write_at(0, &bytes)).ok()?;
        }
        let options = BuildOptions { dialect: self.options.dialect.or(dialect), ..self.options.clone() };
        let project = Project { files: Rc::new(files), main: main.into(), options };
        let translation = project.analyse().inspect_err(|error| log::warn!("{error:#}")).ok()?;
        Some(Program::new(main, translation, |path| self.canonical(path)))
    }

    /// Also of a file that has not been saved yet.
    pub(crate) fn canonical(&self, path: &Path) -> PathBuf {
        let in_folder = || Some(self.files.canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
        self.files.canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.into())
    }
}
