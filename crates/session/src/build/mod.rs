//! From a project's files to a program: a binary is read, and a source is built.

mod lab;
mod prebuilt;
mod problems;
mod program;
mod reach;
mod translate;
mod translation;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use vgarun_assembler::{Diagnostic, Dialect, Finder};
use vgarun_machine::Program as MachineProgram;

use crate::drive::Sources;
use crate::files::{Files, Kind, MemoryFiles};
pub use problems::{Refusal, render};
pub use program::Program;
use reach::Reach;
pub use translate::OutsideAssembler;
pub use translation::{Language, Translation};

/// A program and the files that it lies among.
#[derive(Clone)]
pub struct Project {
    /// Where it is built from, and what its guest's drive is made of.
    pub files: Rc<dyn Files>,
    /// A binary, or the main source.
    pub main: PathBuf,
    /// How a source is built.
    pub options: BuildOptions,
}

/// The default is what the command does with no options.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// Without one, it is worked out from the source.
    pub dialect: Option<Dialect>,
    /// The name and text of each symbol that is defined before the first line.
    pub defines: Vec<(String, String)>,
    /// Other modules, as source, `.obj` or `.lib`.
    pub link: Vec<PathBuf>,
    /// Where else to look for includes.
    pub include_folders: Vec<PathBuf>,
    /// With a folder here, a source reads only there, in its own folder and in the `include_folders`.
    pub confined_to: Option<PathBuf>,
    /// Runs FASM, if the front end can.
    pub fasm: Option<OutsideAssembler>,
}

/// What came of reading or building a program.
pub struct Build {
    /// If a source has errors, the cause is a [`Refusal`].
    pub program: Result<Program>,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, whether or not the build succeeded, and where each missing include belongs.
    pub inputs: Vec<PathBuf>,
    /// For a binary, the same of the source of its name.
    pub sources: Rc<Sources>,
}

impl Build {
    /// The errors and warnings, as the user reads them.
    pub fn messages(&self) -> String {
        self.diagnostics.iter().map(render).collect()
    }
}

impl Project {
    /// With the default options.
    pub fn new(files: Rc<dyn Files>, main: impl Into<PathBuf>) -> Project {
        Project { files, main: main.into(), options: BuildOptions::default() }
    }

    /// A project of just one file, in memory.
    pub fn of_file(name: &str, contents: impl Into<Vec<u8>>) -> Project {
        let files = MemoryFiles::default();
        files.insert(name, contents);
        Project::new(Rc::new(files), name)
    }

    /// As test cases need it: a source reads only its own folder, and those of the options.
    #[must_use]
    pub fn confined(mut self) -> Project {
        self.options.confined_to = Some(crate::files::folder_of(&self.main).into());
        self
    }

    /// Whether the main file has to be built.
    pub fn is_source(&self) -> bool {
        matches!(Kind::of(&self.main), Some(Kind::Assembly | Kind::Pascal | Kind::Object))
    }

    /// Builds a source, or reads a binary.
    pub fn build(&self) -> Build {
        if !self.is_source() {
            let project = self.clone();
            let of_source = move || project.source_beside().map_or(Vec::new(), |source| source.translate().1);
            let sources = Rc::new(Sources::new(Box::new(of_source)));
            let program = self.read_binary().map(|(bytes, boots)| Program::new(self, bytes, boots, &sources));
            return Build { program, diagnostics: Vec::new(), inputs: vec![self.main.clone()], sources };
        }
        let (translation, inputs) = self.translate();
        let read = inputs.clone();
        let sources = Rc::new(Sources::new(Box::new(|| read)));
        let diagnostics = translation.as_ref().map(|it| it.diagnostics.clone()).unwrap_or_default();
        let program = translation.and_then(|translation| Program::of_source(self, translation, &sources));
        Build { program, diagnostics, inputs, sources }
    }

    /// Also says whether it is a disk to boot.
    fn read_binary(&self) -> Result<(Vec<u8>, bool)> {
        let (bytes, name) = (self.read(&self.main, MachineProgram::MAX_SIZE)?, self.main.display());
        let kind = Kind::of(&self.main)
            .filter(|kind| kind.is_binary())
            .or(Kind::has_boot_signature(&bytes).then_some(Kind::Disk));
        let kind = kind.with_context(|| {
            format!("cannot tell what {name} is: a program's name ends in .com, .exe, .img, .bin, .asm or .pas")
        })?;
        ensure!(kind == Kind::Dos || bytes.len() <= MachineProgram::MAX_SIZE, "{name} is larger than a 2.88 MB floppy");
        Ok((bytes, kind == Kind::Disk))
    }

    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        self.files.read(path, limit).with_context(|| format!("cannot read {}", path.display()))
    }

    /// A file near the program that a DOS path may mean, found as an include would be.
    pub(crate) fn find_nearby(&self, name: &str) -> Option<PathBuf> {
        let reach = Reach::of(self);
        let found = Finder::new(&reach, &self.main, &[]).include(name, &self.main.to_string_lossy()).ok()?;
        Some(PathBuf::from(found.name)).filter(|path| !path.file_name().is_some_and(crate::files::is_hidden))
    }

    /// The source of the same name as a binary.
    fn source_beside(&self) -> Option<Project> {
        let (source, reach) = (self.main.with_extension("asm"), Reach::of(self));
        let main =
            Finder::new(&reach, &self.main, &[]).find(source.parent()?, &source.file_name()?.to_string_lossy())?;
        Some(Project { main, ..self.clone() })
    }
}
