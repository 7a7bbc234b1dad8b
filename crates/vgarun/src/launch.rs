//! From the command line to a machine that is ready to run.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vgarun_machine::{Config, LoadError, Machine, Program};

use crate::assembler;
use crate::destination::Destination;
use crate::drive::Drive;
use crate::options::{Options, Running};
use crate::paths::has_extension;

pub(crate) struct Launch {
    pub(crate) machine: Machine,
    pub(crate) drive: Drive,
    /// The size of the program, as read or assembled.
    pub(crate) size: usize,
}

pub(crate) fn prepare(options: &Options) -> Result<Launch> {
    let (path, running) = (options.program(), &options.running);
    let mut drive = Drive::open(&running.drive, running.read_only, path)?;
    let (bytes, boots) = load(path, running.emit.as_deref())?;
    let config = config(running);
    let machine = if boots {
        ensure!(options.guest_arguments().is_empty(), "{} boots without DOS, so it takes no arguments", path.display());
        Machine::new(&config, &Program::disk(&bytes))
    } else {
        let program = Program::dos(&bytes).with_path(drive.program_path(path)?);
        let mut start = |shorten| -> Result<_> {
            let line = command_line(options.guest_arguments(), &mut drive, shorten)?;
            Ok(Machine::new(&config, &program.clone().with_arguments(&line)))
        };
        match start(false)? {
            Err(LoadError::LongCommandLine(_)) => start(true)?,
            machine => machine,
        }
    };
    Ok(Launch { machine: machine.with_context(|| format!("cannot run {}", path.display()))?, drive, size: bytes.len() })
}

/// The program and every file that it includes.
pub(crate) fn sources(program: &Path) -> Vec<PathBuf> {
    // Whatever keeps NASM from listing them is reported when it comes to assembling.
    let includes = has_extension(program, "asm").then(|| assembler::includes(program).ok()).flatten();
    includes.into_iter().flatten().chain([program.into()]).collect()
}

/// The program's bytes, and whether they are a disk to boot.
fn load(path: &Path, emit: Option<&Path>) -> Result<(Vec<u8>, bool)> {
    let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if has_extension(path, "asm") {
        let assembly = assembler::assemble(path, &bytes)?;
        if let Some(emit) = emit {
            Destination::new(emit).write_bytes(&assembly.binary)?;
        }
        let boots = assembly.is_boot_sector();
        return Ok((assembly.binary, boots));
    }
    ensure!(emit.is_none(), "--emit keeps what is assembled from a .asm, and {} is not one", path.display());
    let is_one_of = |extensions: [&str; 2]| extensions.iter().any(|extension| has_extension(path, extension));
    let boots = if is_one_of(["com", "exe"]) {
        false
    } else if is_one_of(["img", "bin"]) || bytes.get(510..512) == Some(&assembler::BOOT_SIGNATURE) {
        true
    } else {
        bail!("cannot tell what {} is: a program's name ends in .com, .exe, .img, .bin or .asm", path.display());
    };
    ensure!(!boots || bytes.len() <= Program::MAX_SIZE, "{} is larger than a 2.88 MB floppy", path.display());
    Ok((bytes, boots))
}

/// Reads just enough to tell that a file is too large.
pub(crate) fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Program::MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn config(running: &Running) -> Config {
    let mut config = Config::default();
    config.model = running.cpu;
    config.speed = running.speed;
    let host_clock = || (!running.headless).then(|| chrono::Local::now().naive_local());
    config.clock = running.clock.or_else(host_clock).unwrap_or(config.clock);
    config
}

/// The arguments as the guest gets them. A host file that DOS could not open as typed goes by an 8.3 alias; with
/// `shorten`, so does any whose path is longer than an alias.
fn command_line(arguments: &[OsString], drive: &mut Drive, shorten: bool) -> Result<String> {
    const LONGEST_ALIAS: usize = "FILENA~1.EXT".len();
    let word = |argument: &OsString| {
        let (typed, file) = (argument.to_string_lossy(), Path::new(argument));
        let needs_alias = file.is_file() && (shorten && typed.len() > LONGEST_ALIAS || !drive.opens(&typed, file));
        if needs_alias { drive.alias(file) } else { Ok(typed.into_owned()) }
    };
    Ok(arguments.iter().map(word).collect::<Result<Vec<_>>>()?.join(" "))
}
