//! From the command line to a machine that is ready to run.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vgarun_debug::{Player, Setting};
use vgarun_machine::{Config, LoadError, Machine, Program};

use crate::assembler::{self, Build, Source};
use crate::debugging::tape;
use crate::destination::Destination;
use crate::drive::Drive;
use crate::options::{Options, Running};
use crate::paths::has_extension;

pub(crate) struct Launch {
    pub(crate) machine: Machine,
    pub(crate) drive: Drive,
    /// The program, as read or assembled.
    pub(crate) bytes: Vec<u8>,
    pub(crate) source: Source,
    pub(crate) setting: Setting,
    pub(crate) player: Option<Player>,
}

struct Loaded {
    bytes: Vec<u8>,
    /// Whether the bytes are a disk to boot.
    boots: bool,
    build: Option<Build>,
}

pub(crate) fn prepare(options: &Options) -> Result<Launch> {
    let (path, running) = (options.program(), &options.running);
    let mut drive = Drive::open(&running.drive, running.read_only, path)?;
    let Loaded { bytes, boots, build } = load(path, running.emit.as_deref())?;
    let takes_arguments = options.guest_arguments().is_empty() || !boots;
    ensure!(takes_arguments, "{} boots without DOS, so it takes no arguments", path.display());
    let start = |setting: &Setting| {
        let dos = || Program::dos(&bytes).with_path(setting.dos_path.clone()).with_arguments(&setting.arguments);
        Machine::new(&setting.config, &if boots { Program::disk(&bytes) } else { dos() })
    };

    let player = running.replay.as_deref().map(|file| player(file, &bytes, running)).transpose()?;
    let mut setting = match &player {
        Some(player) => player.setting().clone(),
        None => Setting {
            config: config(running),
            program: path.to_string_lossy().into(),
            dos_path: drive.program_path(path)?,
            arguments: command_line(options.guest_arguments(), &mut drive, false)?,
        },
    };
    let mut machine = start(&setting);
    if matches!(machine, Err(LoadError::LongCommandLine(_))) && player.is_none() {
        setting.arguments = command_line(options.guest_arguments(), &mut drive, true)?;
        machine = start(&setting);
    }
    let machine = machine.with_context(|| format!("cannot run {}", path.display()))?;
    let source = Source::new(path, &bytes, build, machine.registers().location());
    Ok(Launch { machine, drive, bytes, source, setting, player })
}

/// The recording in `file`, which must be of this program and not contradict the options.
fn player(file: &Path, program: &[u8], running: &Running) -> Result<Player> {
    let player = tape::read(file)?;
    player.check_program(program).with_context(|| format!("cannot replay {}", file.display()))?;
    let (recorded, default) = (&player.setting().config, Config::default());
    let agrees = [default.model, recorded.model].contains(&running.cpu)
        && [default.speed, recorded.speed].contains(&running.speed)
        && running.clock.is_none_or(|clock| clock == recorded.clock);
    ensure!(agrees, "{} was made with another --cpu, --speed or --clock; leave those out", file.display());
    Ok(player)
}

/// The program and every file that it includes.
pub(crate) fn sources(program: &Path) -> Vec<PathBuf> {
    // Whatever keeps NASM from listing them is reported when it comes to assembling.
    let includes = has_extension(program, "asm").then(|| assembler::includes(program).ok()).flatten();
    includes.into_iter().flatten().chain([program.into()]).collect()
}

fn load(path: &Path, emit: Option<&Path>) -> Result<Loaded> {
    let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if has_extension(path, "asm") {
        let assembly = assembler::assemble(path, &bytes)?;
        if let Some(emit) = emit {
            Destination::new(emit).write_bytes(&assembly.binary)?;
        }
        let boots = assembly.is_boot_sector();
        return Ok(Loaded { bytes: assembly.binary, boots, build: Some(assembly.build) });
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
    Ok(Loaded { bytes, boots, build: None })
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
