//! Chooses the assembler or the compiler for a source, and has it built.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vgarun_assembler::{Build, Dialect, File, Finder, Guess, LARGEST_SOURCE, Options, Syntax};

use super::reach::Reach;
use super::{BuildOptions, Language, Project, Translation, lab};
use crate::files::{Kind, decode_text};

/// Builds a source with FASM, which is a program of its own. It finds each file through the `Finder`.
pub type OutsideAssembler = fn(&File, &BuildOptions, &Finder) -> Result<Translation>;

impl Project {
    /// Builds the main source as far as it goes, for an editor. That runs no outside program, so a source for FASM,
    /// which only FASM can judge, has no errors.
    pub fn analyse(&self) -> Result<Translation> {
        let reach = Reach::of(self);
        let finder = Finder::new(&reach, &self.main, &self.options.include_folders);
        let (main, options) = (self.read_source(&self.main)?, self.assembler_options()?);
        if Kind::of(&self.main) == Some(Kind::Pascal) {
            return Ok(Translation::of_pascal(vgarun_pascal::analyse(&main, &options, &finder)));
        }
        let (mut translation, guess) = assemble(&main, &options, &finder);
        if self.options.dialect == Some(Dialect::Fasm) || guess.likeliest == Some(Syntax::Fasm) {
            (translation.dialect, translation.draft) = (Some(Dialect::Fasm), None);
            translation.diagnostics.retain(|_| translation.binary.is_some());
        }
        Ok(translation)
    }

    /// Builds it to be run, and also gives the files that were read.
    pub(super) fn translate(&self) -> (Result<Translation>, Vec<PathBuf>) {
        let reach = Reach::of(self);
        let finder = Finder::new(&reach, &self.main, &self.options.include_folders);
        let translation = self.read_source(&self.main).and_then(|main| match Kind::of(&self.main) {
            Some(Kind::Pascal) => self.compile_pascal(&main, &finder),
            _ if self.options.dialect == Some(Dialect::Fasm) => self.run_fasm(&main, &finder),
            _ => self.assemble_or_run_fasm(&main, &finder),
        });
        (translation, [finder.inputs(), self.options.link.clone()].concat())
    }

    /// A file that the user has named.
    fn read_source(&self, path: &Path) -> Result<File> {
        let File { name, bytes } = File { name: path.display().to_string(), bytes: self.read(path, LARGEST_SOURCE)? };
        ensure!(bytes.len() <= LARGEST_SOURCE, "{name} is larger than {} MB", LARGEST_SOURCE >> 20);
        match Kind::of(path) {
            Some(Kind::Object) => {
                ensure!(vgarun_object::omf::is_object_file(&bytes), "{name} is not a DOS object file in the OMF format")
            }
            Some(Kind::Assembly | Kind::Pascal) => {
                let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
                // UTF-16 must be cut between characters.
                decode_text(&first_line[..first_line.len().min(1000) & !1])
                    .with_context(|| format!("cannot read {name}"))?;
            }
            _ => {}
        }
        Ok(File { name, bytes })
    }

    fn assembler_options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.dialect = self.options.dialect;
        options.defines = self.options.defines.clone();
        options.modules = self.options.link.iter().map(|path| self.read_source(path)).collect::<Result<_>>()?;
        Ok(options)
    }

    fn assemble_or_run_fasm(&self, main: &File, finder: &Finder) -> Result<Translation> {
        let (ours, guess) = assemble(main, &self.assembler_options()?, finder);
        if ours.binary.is_some() || !guess.candidates.contains(&Syntax::Fasm) || !self.options.link.is_empty() {
            return Ok(ours);
        }
        // Its errors, or that it is not installed, are news only if the source looks like its own.
        match self.run_fasm(main, finder) {
            of_fasm if guess.likeliest == Some(Syntax::Fasm) => of_fasm,
            Ok(of_fasm) if of_fasm.binary.is_some() => Ok(of_fasm),
            Err(error) if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::Unsupported) => Err(error),
            _ => Ok(ours),
        }
    }

    fn compile_pascal(&self, main: &File, finder: &Finder) -> Result<Translation> {
        ensure!(self.options.dialect.is_none(), "--dialect is for assembly, and {} is Pascal", main.name);
        ensure!(self.options.link.is_empty(), "--link is for assembly; in Pascal, write {{$L FILE.OBJ}} in the source");
        Ok(Translation::of_pascal(vgarun_pascal::build(main, &self.assembler_options()?, finder)))
    }

    fn run_fasm(&self, main: &File, finder: &Finder) -> Result<Translation> {
        ensure!(self.options.link.is_empty(), "--link is not for FASM's sources");
        let why = "this source needs FASM, which only the vgarun command can run";
        let run = self.options.fasm.ok_or_else(|| io::Error::new(ErrorKind::Unsupported, why))?;
        run(main, &self.options, finder)
    }
}

/// With our own assembler, which also tells whose source it seemed to be.
fn assemble(main: &File, options: &Options, finder: &Finder) -> (Translation, Guess) {
    let Build { program, draft, debug_info, mut diagnostics, dialect, guess, modules, .. } =
        vgarun_assembler::build(main, options, finder);
    log::info!("assembled as {dialect:?}, from {}", modules.join(", "));
    let source = debug_info.files.first().filter(|_| dialect == Dialect::Emu8086);
    let presets = source.map_or(Vec::new(), |source| lab::presets(source, &mut diagnostics));
    let language = if dialect == Dialect::Nasm { Language::Nasm } else { Language::Masm };
    let [binary, draft] = [program, draft].map(|program| Some(program?.bytes));
    (Translation { language, dialect: Some(dialect), binary, draft, debug_info, diagnostics, presets }, guess)
}
