//! Assembles a `.asm` program on the fly.

mod dialect;
mod includes;
mod nasm;
mod symbols;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vgarun_machine::Program;

use crate::system::paths::has_extension;
use crate::system::{input, messages};
pub(crate) use nasm::Build;
pub(crate) use symbols::SymbolSource;

pub(crate) const BOOT_SIGNATURE: [u8; 2] = [0x55, 0xAA];

pub(crate) struct Assembly {
    pub(crate) binary: Vec<u8>,
    pub(crate) build: Build,
}

impl Assembly {
    pub(crate) fn is_boot_sector(&self) -> bool {
        self.binary.len() == 512 && self.binary.ends_with(&BOOT_SIGNATURE)
    }
}

/// The program, and every file that it may include.
pub(crate) fn sources(program: &Path) -> Vec<PathBuf> {
    if !has_extension(program, "asm") {
        return vec![program.into()];
    }
    includes::find(program).into_iter().map(|file| file.path).collect()
}

/// The source of the same name as a program.
pub(crate) fn source_beside(program: &Path) -> Option<PathBuf> {
    ["asm", "ASM"].map(|extension| program.with_extension(extension)).into_iter().find(|path| path.is_file())
}

/// Assembles the file at `path`, whose text is `source`, and shows NASM's messages as it gives them.
pub(crate) fn assemble(path: &Path, source: &[u8]) -> Result<Assembly> {
    let name = path.display();
    let text = input::decode(source);
    let first_line = text.lines().next().unwrap_or_default();
    input::check_encoding(first_line).with_context(|| format!("cannot read {name}"))?;
    let mut build = nasm::build(path)?;
    messages::relay(&build.messages);
    let Some(binary) = build.binary.take() else {
        match dialect::advice(text.as_bytes()) {
            Some(advice) => bail!("{name} did not assemble: {advice}"),
            None => bail!("{name} did not assemble"),
        }
    };
    ensure!(binary.len() <= Program::MAX_SIZE, "{name} assembles to more than 2.88 MB");
    let assembly = Assembly { binary, build };
    let is_com = !assembly.is_boot_sector() && !assembly.binary.starts_with(b"MZ");
    if is_com && first_address(&assembly.build.map) == Some(0) {
        messages::note(format_args!(
            "warning: {name} has no `org 100h`. DOS loads a .com at 100h, so every label's address is 100h too low"
        ));
    }
    Ok(assembly)
}

/// The address that the first section was assembled for.
fn first_address(map: &str) -> Option<u64> {
    let mut table = map.lines().skip_while(|line| !line.starts_with("Vstart")).skip(1);
    u64::from_str_radix(table.next()?.split_whitespace().next()?, 16).ok()
}
