//! Runs NASM.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use vgarun_machine::Program;

use super::includes::{self, SourceFile};
use crate::system::input;
use crate::system::paths::folder_of;
use crate::system::tool::Scratch;

const MOST_MESSAGES: usize = 1000;

/// What one run of NASM gave.
pub(crate) struct Build {
    /// `None` if the source has errors.
    pub(super) binary: Option<Vec<u8>>,
    /// NASM's errors and warnings.
    pub(super) messages: String,
    /// NASM's map of the sections and labels.
    pub(super) map: String,
    pub(super) listing: String,
}

pub(super) fn build(source: &Path) -> Result<Build> {
    let (scratch, files) = (Scratch::new()?, includes::find(source));
    let has_mark = |file: &SourceFile| file.bytes.as_deref().and_then(Encoding::for_bom).is_some();
    let copies = if files.iter().any(has_mark) { copy_without_marks(&files, &scratch)? } else { Vec::new() };
    let looks_like_option = source.to_string_lossy().starts_with(['-', '@']);
    let main = if looks_like_option { Path::new(".").join(source) } else { source.into() };
    let mut include_path = OsString::from(folder_of(source));
    include_path.push("/");

    let mut nasm = Command::new("nasm");
    nasm.args(["-f", "bin", "--before", "[map all stdout]", "-I"]).arg(include_path);
    nasm.arg("-o").arg(scratch.path("binary")).arg("-l").arg(scratch.path("listing"));
    let finished = match scratch.run(nasm.arg(copies.first().map_or(&main, |(copy, _)| copy))) {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "running a .asm needs NASM on the PATH: `sudo apt install nasm`, `brew install nasm` or \
             `winget install NASM.NASM`"
        ),
        Err(error) if error.kind() == ErrorKind::TimedOut => {
            bail!(
                "NASM was stopped, since {error}. Look in {} for a %rep, times or macro without end",
                source.display()
            )
        }
        finished => finished.context("cannot run NASM")?,
    };
    ensure!(!finished.stderr.contains("option `--before'"), "running a .asm needs NASM 2.14 or later");

    let with_own_names =
        |text: String| copies.iter().fold(text, |text, (copy, name)| text.replace(&*copy.to_string_lossy(), name));
    let binary = finished.has_succeeded.then(|| input::read(&scratch.path("binary"), Program::MAX_SIZE));
    Ok(Build {
        binary: binary.transpose()?,
        listing: with_own_names(scratch.text("listing")),
        messages: with_own_names(finished.stderr.split_inclusive('\n').take(MOST_MESSAGES).collect()),
        map: finished.stdout,
    })
}

/// NASM reads neither UTF-16 nor a byte-order mark, so it gets plain copies that include each other and go by the
/// originals' names. Returns each copy's path and that name, with the main file first.
fn copy_without_marks<'a>(files: &'a [SourceFile], scratch: &Scratch) -> io::Result<Vec<(PathBuf, &'a str)>> {
    let texts: Vec<_> = files.iter().filter_map(|file| Some((file, file.bytes.as_deref()?))).collect();
    let copy_of = |index: usize| scratch.path(&format!("{index}.asm"));
    for (index, &(file, bytes)) in texts.iter().enumerate() {
        let decoded = Encoding::for_bom(bytes).map(|(encoding, mark)| match encoding == encoding_rs::UTF_8 {
            true => bytes[mark..].to_vec(),
            false => input::decode(bytes).into(),
        });
        let mut copy = format!("%line 0+1 \"{}\"\n", file.path.display()).into_bytes();
        for line in decoded.as_deref().unwrap_or(bytes).split_inclusive(|&byte| byte == b'\n') {
            let text = String::from_utf8_lossy(line);
            let name = includes::first_string(&text).filter(|_| includes::directive(&text) == Some(true));
            match name.and_then(|name| Some((name, texts.iter().position(|text| text.0.name == name)?))) {
                Some((name, other)) => copy.extend(text.replacen(name, &copy_of(other).to_string_lossy(), 1).bytes()),
                None => copy.extend(line),
            }
        }
        fs::write(copy_of(index), copy)?;
    }
    Ok(texts.iter().enumerate().map(|(index, (file, _))| (copy_of(index), file.name.as_str())).collect())
}
