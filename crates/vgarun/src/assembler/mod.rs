//! Builds a program that is given as source: with our own assembler for MASM, TASM and emu8086, and with the user's
//! NASM or FASM for those.

mod attempt;
mod fasm;
mod masm;
mod nasm;
mod problems;
mod project;
mod symbols;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vgarun_assembler::{File, Syntax};
use vgarun_machine::Program;

use crate::options::{Assembling, Dialect};
use crate::system::paths::has_extension;
use crate::system::{input, messages};
use attempt::Attempt;
pub(crate) use attempt::{Assembly, BOOT_SIGNATURE, LazyDebugInfo};
pub(crate) use problems::Refusal;
use project::{LARGEST_SOURCE, Project};
pub(crate) use symbols::SymbolSource;

/// Whether a program has to be built first. emu8086 keeps copies of its sources as `.~asm`.
pub(crate) fn needs_building(program: &Path) -> bool {
    ["asm", "~asm", "obj"].iter().any(|extension| has_extension(program, extension))
}

/// The program, and every file that it may be built from.
pub(crate) fn sources(program: &Path, options: &Assembling) -> Vec<PathBuf> {
    if !needs_building(program) {
        return vec![program.into()];
    }
    let project = Project { main: program, options };
    let mut sources = [nasm::sources(project), project.sources()].concat();
    sources.sort();
    sources.dedup();
    sources
}

/// The source of the same name as a program.
pub(crate) fn source_beside(program: &Path) -> Option<PathBuf> {
    let source = program.with_extension("asm");
    project::find(source.parent()?, &source.file_name()?.to_string_lossy())
}

/// Builds a program and shows the assembler's messages. If it has errors, the cause is a [`Refusal`] that holds them.
pub(crate) fn assemble(path: &Path, options: &Assembling) -> Result<Assembly> {
    let Attempt { assembly, diagnostics, messages } = build(Project { main: path, options })?;
    messages::relay(&messages);
    let assembly = assembly.ok_or(Refusal { source: path.into(), diagnostics })?;
    ensure!(assembly.binary.len() <= Program::MAX_SIZE, "{} assembles to more than 2.88 MB", path.display());
    Ok(assembly)
}

/// Tries each assembler that the source may be for. If none builds it, gives the attempt whose errors are likeliest
/// to be the real ones.
fn build(project: Project) -> Result<Attempt> {
    let name = project.main.display();
    let file = File { name: name.to_string(), bytes: input::read(project.main, LARGEST_SOURCE)? };
    ensure!(file.bytes.len() <= LARGEST_SOURCE, "{name} is larger than {} MB", LARGEST_SOURCE >> 20);
    let is_object = has_extension(project.main, "obj");
    if is_object {
        ensure!(vgarun_assembler::is_object_file(&file.bytes), "{name} is not a DOS object file in the OMF format");
    } else {
        let text = input::decode(&file.bytes[..file.bytes.len().min(1000)]);
        input::check_encoding(text.lines().next().unwrap_or_default())
            .with_context(|| format!("cannot read {name}"))?;
    }
    let only = |syntax| (vec![syntax], Some(syntax), None);
    let (candidates, likeliest, doubt) = match project.options.dialect {
        Some(Dialect::Nasm) => only(Syntax::Nasm),
        Some(Dialect::Fasm) => only(Syntax::Fasm),
        None if !is_object && project.options.link.is_empty() && !has_extension(project.main, "~asm") => {
            let guess = vgarun_assembler::guess(&file);
            (guess.candidates, guess.likeliest, guess.doubt)
        }
        _ => only(Syntax::Masm),
    };
    ensure!(
        project.options.link.is_empty() || candidates == [Syntax::Masm],
        "--link is for MASM, TASM and emu8086 sources, and for .obj files; make those with `nasm -f obj`"
    );
    let mut failures = Vec::new();
    for syntax in candidates {
        let attempt = match syntax {
            Syntax::Nasm => nasm::build(project),
            Syntax::Fasm => fasm::build(project),
            Syntax::Masm => masm::build(project, &file),
        };
        match attempt {
            Ok(mut attempt) if attempt.assembly.is_some() => {
                if let Some(doubt) = doubt.filter(|_| syntax == Syntax::Nasm) {
                    attempt.messages.insert_str(0, &problems::render(&doubt));
                    attempt.diagnostics.insert(0, doubt);
                }
                return Ok(attempt);
            }
            // A tool that is missing is only one way less, but one that had to be stopped has found the fault.
            Err(error) if !error.is::<attempt::MissingTool>() => return Err(error),
            failure => failures.push((syntax, failure)),
        }
    }
    // FASM stops at its first error, so its count says nothing.
    let unlikeliness = |(syntax, failure): &(Syntax, Result<Attempt>)| {
        (likeliest != Some(*syntax), *syntax == Syntax::Fasm, failure.as_ref().map_or(usize::MAX, Attempt::error_count))
    };
    failures.into_iter().min_by_key(unlikeliness).expect("there is always a candidate").1
}
