//! Builds MASM, TASM and emu8086 sources, with our own assembler.

use std::path::Path;

use anyhow::Result;
use vgarun_assembler::{Dialect, File, Files, Options, Reach};

use super::attempt::{Assembly, Attempt};
use super::problems;
use super::project::{self, LARGEST_SOURCE, Project};
use crate::options;
use crate::system::input;

pub(super) fn build(mut project: Project, main: &File) -> Result<Attempt> {
    let mut options = Options::default();
    options.dialect = project.options.dialect.map(|dialect| match dialect {
        options::Dialect::Tasm => Dialect::Tasm,
        options::Dialect::Emu8086 => Dialect::Emu8086,
        _ => Dialect::Masm,
    });
    options.defines =
        project.options.defines.iter().map(|define| (define.name.clone(), define.value.clone())).collect();
    for path in &project.options.link {
        options.modules.push(File { name: path.display().to_string(), bytes: input::read(path, LARGEST_SOURCE)? });
    }
    let build = vgarun_assembler::build(main, &options, &mut project);
    log::info!("assembled as {:?}, from {}", build.dialect, build.modules.join(", "));
    let assembly = build.program.map(|program| {
        let debug_info = program.debug_info;
        Assembly { binary: program.bytes, debug_info: Box::new(|_| Some(debug_info)) }
    });
    Ok(Attempt {
        assembly,
        messages: build.diagnostics.iter().map(problems::render).collect(),
        diagnostics: build.diagnostics,
    })
}

fn file(path: &Path) -> Option<File> {
    Some(File { name: path.display().to_string(), bytes: project::read(path)? })
}

impl Files for Project<'_> {
    fn include(&mut self, name: &str, from: &str) -> Option<File> {
        file(&Project::include(*self, name, from.as_ref())?)
    }

    fn modules(&mut self, reach: Reach) -> Vec<File> {
        Project::modules(*self, reach).iter().filter_map(|path| file(path)).collect()
    }
}
