//! What a machine runs, and why it may refuse to.

use std::ops::Range;
use std::sync::Arc;

use crate::{Config, DosPath, FarAddress, Lab, cp437};

/// A program to run: a DOS executable with its command line, or a disk to boot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) boots: bool,
    pub(crate) path: DosPath,
    pub(crate) arguments: String,
    pub(crate) folder: DosPath,
    pub(crate) lab: Option<Lab>,
    variables: Vec<(String, String)>,
}

impl Program {
    /// The size of the largest program or disk, a 2.88 MB floppy. Of an .EXE file, DOS loads no more than this.
    pub const MAX_SIZE: usize = 2880 * 1024;

    /// A .COM or .EXE file. As in DOS, its first two bytes tell which.
    pub fn dos(bytes: &[u8]) -> Program {
        let path = DosPath::root().join("PROGRAM.COM").expect("the name is valid");
        let (arguments, folder, lab, variables) = Default::default();
        Program { bytes: bytes.into(), boots: false, path, arguments, folder, lab, variables }
    }

    /// A boot sector or floppy image, booted from drive A: with no DOS.
    pub fn disk(bytes: &[u8]) -> Program {
        Program { boots: true, ..Program::dos(bytes) }
    }

    /// Sets the path that the program finds after its environment, and may open to read its own file.
    pub fn with_path(self, path: DosPath) -> Program {
        Program { path, ..self }
    }

    /// Sets what follows the program's name on its command line. The machine adds the leading space.
    pub fn with_arguments(self, arguments: &str) -> Program {
        Program { arguments: arguments.to_owned(), ..self }
    }

    /// Sets the folder that is current as the program starts. Default: the root.
    pub fn with_folder(self, folder: DosPath) -> Program {
        Program { folder, ..self }
    }

    /// Has it started and stopped as a program that is run from its source.
    pub fn with_lab(self, lab: Lab) -> Program {
        Program { lab: Some(lab), ..self }
    }

    /// Sets a variable in the environment, as DOS's `SET` does: the name goes into upper case, an earlier value is
    /// replaced, and an empty value removes it.
    pub fn with_variable(mut self, name: &str, value: &str) -> Program {
        self.variables.push((name.to_ascii_uppercase(), value.to_owned()));
        self
    }

    /// The variables as the environment holds them, given the `usual` ones in the same form: each ended by a zero.
    pub(crate) fn environment(&self, usual: &[u8]) -> Result<Vec<u8>, LoadError> {
        let mut entries: Vec<Vec<u8>> = usual.split_inclusive(|&byte| byte == 0).map(Vec::from).collect();
        for (name, value) in &self.variables {
            let is_valid = !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0');
            let entry = cp437::encode(&format!("{name}={value}\0")).ok().filter(|_| is_valid);
            let entry = entry.ok_or_else(|| LoadError::Variable(name.clone()))?;
            entries.retain(|earlier| !earlier.starts_with(&entry[..=name.chars().count()]));
            entries.extend(Some(entry).filter(|_| !value.is_empty()));
        }
        let environment = entries.concat();
        if environment.len() < MAX_ENVIRONMENT { Ok(environment) } else { Err(LoadError::LargeEnvironment) }
    }

    /// The command line as the PSP holds it.
    pub(crate) fn command_tail(&self) -> Result<Vec<u8>, LoadError> {
        if self.arguments.is_empty() {
            return Ok(Vec::new());
        }
        let tail = cp437::encode(&format!(" {}", self.arguments)).map_err(LoadError::Character)?;
        if tail.len() > MAX_TAIL { Err(LoadError::LongCommandLine(tail.len())) } else { Ok(tail) }
    }
}

/// Where a program was loaded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The linear addresses of what came from its file.
    pub image: Range<u32>,
    /// Where its file says that it begins.
    pub entry: FarAddress,
    /// The segment of its PSP. There is none for a boot sector, or if presets have chosen the place.
    pub psp: Option<u16>,
    /// Whether its file has an MZ header.
    pub is_exe: bool,
}

pub(crate) const MAX_TAIL: usize = 126;
pub(crate) const MAX_ENVIRONMENT: usize = 0x8000;

/// Why a machine could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum LoadError {
    #[error("the program is empty")]
    Empty,
    #[error("a .COM program holds at most 65,278 bytes, and this one has {0}")]
    LargeCom(usize),
    #[error("the .EXE file is damaged: {0}")]
    DamagedExe(&'static str),
    #[error("the program needs {needed} bytes of memory, and DOS has {free} free")]
    OutOfMemory { needed: u32, free: u32 },
    #[error("a floppy image holds at most 2,949,120 bytes, and this one has {0}")]
    LargeDisk(usize),
    #[error("the command line has {0} bytes, and DOS allows {MAX_TAIL}")]
    LongCommandLine(usize),
    #[error("the command line holds {0:?}, which is not in DOS's code page 437")]
    Character(char),
    #[error("the speed must be from {} to {} instructions a second", Config::SPEEDS.start(), Config::SPEEDS.end())]
    Speed,
    #[error("the clock's year must be from {} to {}", Config::YEARS.start(), Config::YEARS.end())]
    Year,
    #[error("the BIOS image is not one that this version of vgarun can run")]
    Rom,
    #[error("the variable {0:?} needs a name without `=`, and only the characters of DOS's code page 437")]
    Variable(String),
    #[error("the environment's variables take more than the 32 KB that DOS allows")]
    LargeEnvironment,
}
