//! Runs NASM.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail};

use crate::paths::folder_of;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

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
    let scratch = tempfile::tempdir().context("cannot make a temporary folder for NASM")?;
    let [binary, listing] = ["binary", "listing"].map(|name| scratch.path().join(name));
    let mut nasm = command(source, scratch.path())?;
    let output = run(nasm.args(["--before", "[map all stdout]", "-o"]).arg(&binary).arg("-l").arg(&listing))?;
    Ok(Build {
        binary: output.status.success().then(|| crate::launch::read(&binary)).transpose()?,
        listing: String::from_utf8_lossy(&fs::read(listing).unwrap_or_default()).into(),
        messages: String::from_utf8_lossy(&output.stderr).into(),
        map: String::from_utf8_lossy(&output.stdout).into(),
    })
}

/// The files that `source` includes. The source may have errors, and the files may be missing.
pub(crate) fn includes(source: &Path) -> Result<Vec<PathBuf>> {
    let scratch = tempfile::tempdir()?;
    // Watcom's style of dependency rule puts quotes around names with spaces, and `&` at the end of a continued line.
    let rule = run(command(source, scratch.path())?.args(["-M", "-MW", "-MT", "binary"]))?.stdout;
    let rule = String::from_utf8_lossy(&rule).replace("$#", "#").replace("$$", "$");
    let mut names = Vec::new();
    for (index, piece) in rule.trim_start_matches("binary :").split('"').enumerate() {
        match index % 2 {
            0 => names.extend(piece.split_whitespace().filter(|&word| word != "&")),
            _ => names.push(piece),
        }
    }
    Ok(names.into_iter().map(|name| locate(name, source)).collect())
}

/// Where NASM finds the file that `source` includes by this name.
pub(super) fn locate(name: &str, source: &Path) -> PathBuf {
    if Path::new(name).exists() { name.into() } else { folder_of(source).join(name) }
}

/// What to tell the author of a source that NASM refused, if a byte-order mark in one of its includes may be why.
pub(super) fn advice_on_marks(source: &Path) -> Option<String> {
    let runs_into_code = |file: &PathBuf| {
        let text = fs::read(file).unwrap_or_default();
        let first = text.strip_prefix(BYTE_ORDER_MARK.as_bytes()).and_then(|rest| rest.first());
        first.is_some_and(|&first| first != b';' && !first.is_ascii_whitespace())
    };
    let file = includes(source).ok()?.into_iter().find(|file| file != source && runs_into_code(file))?;
    Some(format!(
        "{} begins with a byte-order mark, which NASM takes for part of the first word. Save it without one, or start \
         it with an empty line",
        file.display()
    ))
}

fn command(source: &Path, scratch: &Path) -> Result<Command> {
    let mut include_path = OsString::from(folder_of(source));
    include_path.push("/");
    let mut command = Command::new("nasm");
    // NASM reads a byte-order mark as a name. This drops one from an include that opens with a comment or white space.
    command.arg("--before").arg(format!("%define {BYTE_ORDER_MARK}"));
    command.args(["-f", "bin", "-I"]).arg(include_path).arg(input_file(source, scratch)?);
    Ok(command)
}

/// The path to give NASM. It stumbles on a byte-order mark, so gets a copy without it that goes by the same name.
fn input_file(source: &Path, scratch: &Path) -> Result<PathBuf> {
    let name = source.to_string_lossy();
    if let Some(text) = fs::read(source)?.strip_prefix(BYTE_ORDER_MARK.as_bytes()) {
        let copy = scratch.join("source.asm");
        fs::write(&copy, [format!("%line 0+1 \"{name}\"\n").as_bytes(), text].concat())?;
        return Ok(copy);
    }
    let looks_like_option = name.starts_with(['-', '@']);
    Ok(if looks_like_option { Path::new(".").join(source) } else { source.into() })
}

fn run(command: &mut Command) -> Result<Output> {
    log::debug!("running {command:?}");
    match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "running a .asm needs NASM on the PATH: `sudo apt install nasm`, `brew install nasm` or \
             `winget install NASM.NASM`"
        ),
        output => output.context("cannot run NASM"),
    }
}
