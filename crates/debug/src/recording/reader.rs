//! Reading a recording of any version into memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use vgarun_machine::{Config, Device, DosError, FileId, FileReply, Input, Revision, Stdin};

use super::format::{Answer, End, Exchange, FORMAT, FrameEnd, Header, Identity, Line, Reply, VERSION};
use super::{Setting, answers};

/// A header is mostly the ROM, of at most 64 KB.
const LONGEST_HEADER: u64 = 1 << 20;
/// Enough for the listing of a folder with half a million files.
const LONGEST_LINE: u64 = 64 << 20;
const LARGEST_RECORDING: u64 = 2 << 30;

/// Why a recording cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum RecordingError {
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error("it is not a recording made by --save-input")]
    NotARecording,
    #[error("it has format version {0}, and this vgarun reads up to {VERSION}; use a later release")]
    LaterVersion(u32),
    #[error("it is larger than {} GB, or has a line of more than {} MB", LARGEST_RECORDING >> 30, LONGEST_LINE >> 20)]
    TooLarge,
    #[error("line {line} is damaged: {cause}")]
    Damaged { line: usize, cause: String },
    #[error("it was made with another program: {name}, of {size} bytes with CRC-32 {crc32:08X}")]
    OtherProgram { name: String, size: usize, crc32: u32 },
}

type Damage = Box<dyn std::error::Error>;

/// The answer to a file operation.
pub(super) enum Stored {
    /// Shared by all the reads that gave them.
    Bytes(Arc<[u8]>),
    Other(Result<FileReply, DosError>),
}

/// What a recording holds, each kind in the order of time.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) setting: Setting,
    /// The program's size and CRC-32.
    pub(super) program: (usize, u32),
    pub(super) inputs: VecDeque<(u64, Vec<Input>)>,
    /// By frame, and read within it.
    pub(super) stdin: VecDeque<((u64, u64), Stdin)>,
    /// By millisecond.
    pub(super) serial: VecDeque<(u64, Vec<u8>)>,
    /// Each with its request, which version 1 lacks.
    pub(super) files: VecDeque<(Option<String>, Stored)>,
    pub(super) frames: VecDeque<FrameEnd>,
    pub(super) end: Option<End>,
    earlier_bytes: Vec<Arc<[u8]>>,
}

pub(super) fn read(source: impl BufRead) -> Result<Contents, RecordingError> {
    let (mut source, mut text) = (source.take(LARGEST_RECORDING), Vec::new());
    (&mut source).take(LONGEST_HEADER).read_until(b'\n', &mut text)?;
    let first = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
    let identity = serde_json::from_slice(first).ok().filter(|identity: &Identity| identity.format == FORMAT);
    let version = identity.ok_or(RecordingError::NotARecording)?.version;
    if !(1..=VERSION).contains(&version) {
        return Err(RecordingError::LaterVersion(version));
    }
    let damaged = |line| move |cause: Damage| RecordingError::Damaged { line, cause: cause.to_string() };
    let mut contents = Contents::from_header(first).map_err(damaged(1))?;
    for line in 2.. {
        text.clear();
        let length = (&mut source).take(LONGEST_LINE).read_until(b'\n', &mut text)?;
        if length as u64 == LONGEST_LINE || source.limit() == 0 {
            return Err(RecordingError::TooLarge);
        }
        match version {
            _ if length == 0 => break,
            _ if text.trim_ascii().is_empty() => Ok(()),
            1 => contents.add(&text, |answer: Answer| (None, answer)),
            _ => contents.add(&text, |exchange: Exchange| (Some(exchange.request), exchange.answer)),
        }
        .map_err(damaged(line))?;
    }
    Ok(contents)
}

impl Contents {
    fn from_header(line: &[u8]) -> Result<Contents, Damage> {
        let header: Header = serde_json::from_slice(line)?;
        let revision = match header.identity.version {
            1 => Revision::First,
            2 => Revision::Second,
            _ => Revision::Current,
        };
        let mut config = Config::default();
        (config.model, config.speed, config.clock) = (header.cpu.parse()?, header.speed, header.clock);
        config.computer = header.machine.map(|name| name.parse()).transpose()?;
        config.rom = BASE64_STANDARD.decode(header.rom)?.into();
        let device = |name: &String| Device::named(name).ok_or(format!("it names an unknown device, {name:?}"));
        config.devices = header.devices.iter().map(device).collect::<Result<_, _>>()?;
        let (dos_path, folder) = (header.dos_path.try_into()?, header.folder.try_into()?);
        let lab = header.lab.map(answers::read_lab).transpose()?;
        let Header { program, arguments, variables, .. } = header;
        let setting = Setting { revision, config, program, dos_path, arguments, folder, variables, lab };
        Ok(Contents { setting, program: (header.size, header.crc32), ..Contents::default() })
    }

    fn add<File: DeserializeOwned>(
        &mut self,
        text: &[u8],
        split: impl FnOnce(File) -> (Option<String>, Answer),
    ) -> Result<(), Damage> {
        match serde_json::from_slice(text)? {
            Line::Input { frame, events } => {
                let input: Option<_> = events.iter().map(answers::read_input).collect();
                self.inputs.push_back((frame, input.ok_or("it names an unknown key or button")?));
            }
            Line::Stdin { frame, read, answer } => self.stdin.push_back(((frame, read), answers::read_stdin(&answer))),
            Line::Serial { millisecond, bytes } => self.serial.push_back((millisecond, bytes)),
            Line::File(file) => {
                let (request, answer) = split(file);
                let stored = self.store(answer)?;
                self.files.push_back((request, stored));
            }
            Line::Frame(frame) => self.frames.push_back(frame),
            Line::End(end) => self.end = Some(end),
        }
        Ok(())
    }

    fn store(&mut self, answer: Answer) -> Result<Stored, Damage> {
        let other = |reply| Stored::Other(Ok(reply));
        Ok(match answer {
            Err(name) => Stored::Other(Err(name.parse().or(Err("it names an unknown DOS error"))?)),
            Ok(Reply::Done) => other(FileReply::Done),
            Ok(Reply::Opened(file)) => other(FileReply::Opened(FileId(file))),
            Ok(Reply::Entry(entry)) => other(FileReply::Entry(answers::read_entry(entry))),
            Ok(Reply::Entries(entries)) => {
                other(FileReply::Entries(entries.into_iter().map(answers::read_entry).collect()))
            }
            Ok(Reply::Data(bytes)) => Stored::Bytes(bytes.into()),
            Ok(Reply::Bytes(text)) => {
                Stored::Bytes(Arc::clone(self.earlier_bytes.push_mut(BASE64_STANDARD.decode(text)?.into())))
            }
            Ok(Reply::Again(number)) => {
                Stored::Bytes(Arc::clone(self.earlier_bytes.get(number).ok_or("it repeats bytes that are missing")?))
            }
        })
    }
}
