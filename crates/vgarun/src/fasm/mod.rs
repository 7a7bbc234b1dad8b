//! Runs FASM, which the user installs.
//!
//! It works in a temporary folder, on copies. Each run's symbol file names the files that the source has asked for so
//! far. Those are found as in any other dialect and copied in, until a run asks for no more.

mod plain;

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use vgarun_assembler::{Diagnostic, Dialect, File, Finder};
use vgarun_machine::Program;
use vgarun_object::source::stray_character;
use vgarun_object::{FasmOutput, FileRequest, SourceFile};
use vgarun_session::{BuildOptions, Translation};

use crate::system::input;
use crate::system::paths::folder_of;
use crate::system::tool::{Finished, Scratch};
use plain::plain_lines;

/// The main source's copy lies this deep, so that `..` has somewhere to lead.
const MAIN_FOLDER: &str = "1/2/3/4/5/6/7/8";

struct Copies {
    root: PathBuf,
    /// Where FASM runs.
    folder: PathBuf,
    /// The user's file behind each path that FASM may open.
    originals: HashMap<PathBuf, File>,
}

pub(crate) fn build(main: &File, options: &BuildOptions, finder: &Finder) -> Result<Translation> {
    let scratch = Scratch::new()?;
    let root = scratch.path("copies");
    let mut copies = Copies { folder: root.join(MAIN_FOLDER), root, originals: HashMap::new() };
    let name = Path::new(".").join(Path::new(&main.name).file_name().unwrap_or_default());
    if let Err(error) = copies.add(copies.path(&name), main.clone(), true) {
        return Ok(Translation::failure(*error));
    }
    let mut fasm = Command::new("fasm");
    fasm.current_dir(&copies.folder).env_remove("INCLUDE").args(["-m", "65536", "-s"]).arg(scratch.path("symbols"));
    for define in &options.defines {
        fasm.arg("-d").arg(format!("{}={}", define.0, define.1));
    }
    fasm.arg(name).arg(scratch.path("binary"));
    let (finished, symbols) = loop {
        let finished = run(&mut fasm, &scratch, &main.name)?;
        let (symbols, known) = (fs::read(scratch.path("symbols")).unwrap_or_default(), copies.originals.len());
        for request in FasmOutput::requests(&symbols) {
            if let Err(error) = copies.supply(&request, finder) {
                let place = || SourceFile::decode(copies.original(&request.from)?).place(request.line, None);
                return Ok(Translation::failure(Diagnostic { place: error.place.clone().or_else(place), ..*error }));
            }
        }
        if copies.originals.len() == known {
            break (finished, symbols);
        }
    };
    if !finished.has_succeeded {
        return Ok(Translation::failure(read_error(&(finished.stdout + &finished.stderr), &copies)));
    }
    let binary = input::read(&scratch.path("binary"), Program::MAX_SIZE)?;
    let mut debug_info = FasmOutput { binary: &binary, symbols: &symbols }.read().unwrap_or_default();
    for file in &mut debug_info.files {
        let Some(original) = copies.original(&file.name) else { continue };
        *file = SourceFile::decode(original);
    }
    Ok(Translation { dialect: Some(Dialect::Fasm), binary: Some(binary), debug_info, ..Translation::default() })
}

fn run(fasm: &mut Command, scratch: &Scratch, source: &str) -> Result<Finished> {
    match scratch.run(fasm) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let why = "running this .asm needs FASM on the PATH: `sudo apt install fasm`, or see flatassembler.net";
            bail!(io::Error::new(ErrorKind::Unsupported, why))
        }
        Err(error) if error.kind() == ErrorKind::TimedOut => {
            bail!("FASM was stopped, since {error}. Look in {source} for a repetition or a macro without end")
        }
        finished => finished.context("cannot run FASM"),
    }
}

impl Copies {
    /// The path that FASM opens for a name, without any `..`.
    fn path(&self, name: &Path) -> PathBuf {
        let mut path = PathBuf::new();
        for part in self.folder.join(name).components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        path
    }

    fn original(&self, name: &str) -> Option<&File> {
        self.originals.get(&self.path(&as_opened(name)))
    }

    fn add(&mut self, path: PathBuf, original: File, is_text: bool) -> Result<(), Box<Diagnostic>> {
        if path.starts_with(&self.root) {
            let bytes = if is_text { plain_lines(&original)?.join(&b'\n') } else { original.bytes.clone() };
            let copied = fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, bytes));
            copied.map_err(|error| Diagnostic::error(format!("cannot copy {} for FASM: {error}", original.name)))?;
        }
        self.originals.insert(path, original);
        Ok(())
    }

    /// Copies in the file that a line asks for. FASM itself tells of one that is missing.
    fn supply(&mut self, request: &FileRequest, finder: &Finder) -> Result<(), Box<Diagnostic>> {
        let name = as_opened(&request.name);
        let beside = self.path(&folder_of(&as_opened(&request.from)).join(&name));
        let from = self.original(&request.from).map(|from| from.name.clone()).unwrap_or_default();
        for path in [self.path(&name), beside.clone()] {
            let found = match path.starts_with(&self.root) {
                _ if self.originals.contains_key(&path) => continue,
                // FASM reaches this by itself, so it is read here only to learn whether that was allowed.
                false => finder.read(&path),
                true if path == beside => finder.include(&name.to_string_lossy(), &from),
                true => continue,
            };
            match found {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(Diagnostic::error(format!("cannot read `{}`: {error}", request.name)).into()),
                Ok(file) => self.add(path, file, request.is_text)?,
            }
        }
        Ok(())
    }
}

/// FASM takes either slash, and replaces `%NAME%` with that variable of its environment.
fn as_opened(name: &str) -> PathBuf {
    let variable = |name| env::var(name).ok().filter(|_| name != "INCLUDE").unwrap_or_default();
    let parts = name.split('%').enumerate().map(|(at, part)| if at % 2 == 1 { variable(part) } else { part.into() });
    parts.collect::<String>().replace('\\', "/").into()
}

/// FASM tells of one error, as `file [line]:`, the line's text, and `error: cause.`
fn read_error(output: &str, copies: &Copies) -> Diagnostic {
    let cause = output.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or(output.trim());
    let place = output.lines().find_map(|line| {
        let (file, number) = line.strip_suffix("]:")?.rsplit_once(" [")?;
        SourceFile::decode(copies.original(file)?).place(number.parse().ok()?, None)
    });
    let help = place.as_ref().and_then(|place| stray_character(&place.text));
    Diagnostic { help, place, ..Diagnostic::error(format!("FASM: {}", cause.trim_end_matches('.'))) }
}
