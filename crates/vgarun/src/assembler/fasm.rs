//! Runs FASM.

use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::Result;
use vgarun_assembler::Diagnostic;
use vgarun_machine::Program;
use vgarun_symbols::FasmOutput;

use super::attempt::{Assembly, Attempt, Tool};
use super::problems;
use super::project::{self, Project};
use crate::system::input;
use crate::system::paths::folder_of;
use crate::system::tool::Scratch;

const FASM: Tool = Tool { name: "FASM", how_to_install: "`sudo apt install fasm`, or see flatassembler.net" };

pub(super) fn build(project: Project) -> Result<Attempt> {
    let scratch = Scratch::new()?;
    let folders: Vec<PathBuf> = [&[folder_of(project.main).into()], &project.options.include_folders[..]].concat();
    let mut fasm = Command::new("fasm");
    fasm.args(["-m", "65536", "-s"]).arg(scratch.path("symbols"));
    for define in &project.options.defines {
        fasm.arg("-d").arg(format!("{}={}", define.name, define.value));
    }
    let spare = scratch.path("include");
    copy_misspelled_includes(project, &spare)?;
    let known = std::env::var("INCLUDE").into_iter();
    let path: Vec<_> = folders.iter().chain([&spare]).map(|folder| folder.display().to_string()).chain(known).collect();
    fasm.env("INCLUDE", path.join(";")).arg(project.main_as_argument()).arg(scratch.path("binary"));
    let finished = FASM.run(&mut fasm, &scratch, project.main)?;
    if !finished.has_succeeded {
        let error = read_error(&(finished.stdout + &finished.stderr), |name| locate(name, &spare, &folders));
        return Ok(Attempt { assembly: None, messages: problems::render(&error), diagnostics: vec![error] });
    }
    let binary = input::read(&scratch.path("binary"), Program::MAX_SIZE)?;
    let (copy, symbols) = (binary.clone(), fs::read(scratch.path("symbols")).unwrap_or_default());
    let debug_info = Box::new(move |_| {
        let mut info = FasmOutput { binary: &copy, symbols: &symbols }.read()?;
        for file in &mut info.files {
            let path = locate(&file.name, &spare, &folders);
            file.lines =
                (1..).zip(input::decode(&project::read(&path).unwrap_or_default()).lines().map(String::from)).collect();
            file.name = path.display().to_string();
        }
        Some(info)
    });
    Ok(Attempt { assembly: Some(Assembly { binary, debug_info }), diagnostics: Vec::new(), messages: String::new() })
}

/// FASM minds letter case, so each include is also offered in `folder` under the very name that the source gives it.
fn copy_misspelled_includes(project: Project, folder: &Path) -> io::Result<()> {
    for (name, path) in project.includes() {
        let name = PathBuf::from(name.replace('\\', "/"));
        let stays_inside = name.components().all(|part| matches!(part, Component::Normal(_)));
        if let Some(bytes) = project::read(&path).filter(|_| stays_inside && !path.ends_with(&name)) {
            let copy = folder.join(name);
            fs::create_dir_all(folder_of(&copy))?;
            fs::write(copy, bytes)?;
        }
    }
    Ok(())
}

/// The user's file that FASM means by a name. `spare` is the folder of those copies.
fn locate(name: &str, spare: &Path, folders: &[PathBuf]) -> PathBuf {
    let name = Path::new(name).strip_prefix(spare).ok().and_then(Path::to_str).unwrap_or(name);
    let found = || folders.iter().find_map(|folder| project::find(folder, name));
    Some(name.into()).filter(|_| Path::new(name).is_file()).or_else(found).unwrap_or(name.into())
}

/// FASM tells of one error, as `file [line]:`, the line's text, and `error: cause.`
fn read_error(output: &str, locate: impl Fn(&str) -> PathBuf) -> Diagnostic {
    let cause = output.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or(output.trim());
    let place = output.lines().find_map(|line| {
        let (file, number) = line.strip_suffix("]:")?.rsplit_once(" [")?;
        problems::place(&locate(file), number.parse().ok()?, None)
    });
    Diagnostic::error(format!("FASM: {}", cause.trim_end_matches('.'))).at(place)
}
