//! `--save-input` and `--replay`: everything that came from outside, as JSON Lines.
//!
//! The first line is a header with the format's version, the options and the ROM. Each further line is one answer.
//! Answers are timed by frame, and the ROM travels with them, so a later release's ROM changes nothing.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Write},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use vgarun_machine::{Config, DateTime, DosError, DosPath, FileReply, FileRequest, Host, Input, Notice, Stdin};

const FORMAT: &str = "vgarun-input";
const VERSION: u32 = 1;

/// How a machine was started, apart from the program's bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The machine.
    pub config: Config,
    /// The program's file, as it was named.
    pub program: String,
    /// The same, as the guest knew it.
    pub dos_path: DosPath,
    /// The guest's command line.
    pub arguments: String,
}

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
    #[error("line {line} is damaged: {cause}")]
    Damaged { line: usize, cause: String },
    #[error("it was made with another program: {name}, of {size} bytes with CRC-32 {crc32:08X}")]
    OtherProgram { name: String, size: usize, crc32: u32 },
}

#[derive(Serialize, Deserialize)]
struct Identity {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    identity: Identity,
    program: String,
    size: usize,
    crc32: u32,
    cpu: String,
    speed: u64,
    clock: DateTime,
    dos_path: DosPath,
    arguments: String,
    /// In Base64.
    rom: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Input {
        frame: u64,
        events: Vec<Input>,
    },
    /// The answer to a frame's `read`th read of stdin. One without a byte stands until the next.
    Stdin {
        frame: u64,
        read: u64,
        answer: Stdin,
    },
    /// File operations are answered in order.
    File(Result<FileReply, DosError>),
    End {
        tick: u64,
    },
}

/// Which read of stdin comes next, and what it gets if nothing is recorded for it.
struct StdinPosition {
    frame: u64,
    read: u64,
    standing_answer: Stdin,
}

impl StdinPosition {
    const START: StdinPosition = StdinPosition { frame: 0, read: 0, standing_answer: Stdin::Nothing };

    fn begin_frame(&mut self, frame: u64) {
        (self.frame, self.read) = (frame, 0);
    }

    fn answered(&mut self, answer: Stdin) -> Stdin {
        self.read += 1;
        if !matches!(answer, Stdin::Byte(_)) {
            self.standing_answer = answer;
        }
        answer
    }
}

/// Writes a recording as the run goes.
pub struct Recorder {
    sink: Box<dyn Write>,
    stdin: StdinPosition,
    outcome: io::Result<()>,
}

impl Recorder {
    /// Begins a recording of the program with these bytes.
    pub fn new(sink: Box<dyn Write>, setting: &Setting, program: &[u8]) -> Recorder {
        let mut recorder = Recorder { sink, stdin: StdinPosition::START, outcome: Ok(()) };
        recorder.write(&Header {
            identity: Identity { format: FORMAT.into(), version: VERSION },
            program: setting.program.clone(),
            size: program.len(),
            crc32: crc32fast::hash(program),
            cpu: setting.config.model.to_string(),
            speed: setting.config.speed,
            clock: setting.config.clock,
            dos_path: setting.dos_path.clone(),
            arguments: setting.arguments.clone(),
            rom: BASE64_STANDARD.encode(&setting.config.rom),
        });
        recorder
    }

    /// `outside`, with its answers recorded.
    pub fn around<'a>(&'a mut self, outside: &'a mut dyn Host) -> impl Host {
        RecordingHost { recorder: self, outside }
    }

    /// Marks the tick at which the run ended, and reports any failure to write.
    pub fn finish(mut self, tick: u64) -> io::Result<()> {
        self.write(&Entry::End { tick });
        self.outcome.and_then(|()| self.sink.flush())
    }

    fn write(&mut self, line: &impl Serialize) {
        if self.outcome.is_ok() {
            self.outcome =
                serde_json::to_writer(&mut self.sink, line).map_err(Into::into).and_then(|()| writeln!(self.sink));
        }
    }
}

struct RecordingHost<'a> {
    recorder: &'a mut Recorder,
    outside: &'a mut dyn Host,
}

impl Host for RecordingHost<'_> {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.recorder.stdin.begin_frame(frame);
        let events = self.outside.input(frame);
        if !events.is_empty() {
            self.recorder.write(&Entry::Input { frame, events: events.clone() });
        }
        events
    }

    fn print(&mut self, text: &[u8]) {
        self.outside.print(text);
    }

    fn read_stdin(&mut self, wait: bool) -> Stdin {
        let (answer, StdinPosition { frame, read, standing_answer }) =
            (self.outside.read_stdin(wait), &self.recorder.stdin);
        if answer != *standing_answer {
            self.recorder.write(&Entry::Stdin { frame: *frame, read: *read, answer });
        }
        self.recorder.stdin.answered(answer)
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        let reply = self.outside.file(request);
        self.recorder.write(&Entry::File(reply.clone()));
        reply
    }

    fn notice(&mut self, notice: &Notice) {
        self.outside.notice(notice);
    }
}

/// Gives a recording's answers again.
pub struct Player {
    setting: Setting,
    /// The program's size and CRC-32.
    program: (usize, u32),
    inputs: VecDeque<(u64, Vec<Input>)>,
    stdin_answers: VecDeque<((u64, u64), Stdin)>,
    file_replies: VecDeque<Result<FileReply, DosError>>,
    stdin: StdinPosition,
    end: Option<u64>,
}

impl Player {
    /// Reads a whole recording. One that was cut short between two lines has no end.
    pub fn read(source: impl BufRead) -> Result<Player, RecordingError> {
        let mut lines = source.split(b'\n').zip(1..);
        let first = lines.next().ok_or(RecordingError::NotARecording)?.0?;
        let first = first.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&first);
        let identity = serde_json::from_slice(first).ok().filter(|identity: &Identity| identity.format == FORMAT);
        match identity.ok_or(RecordingError::NotARecording)?.version {
            VERSION => {}
            version => return Err(RecordingError::LaterVersion(version)),
        }
        let mut player = Player::from_header(first)
            .map_err(|cause| RecordingError::Damaged { line: 1, cause: cause.to_string() })?;
        for (text, line) in lines {
            let text = text?;
            if text.trim_ascii().is_empty() {
                continue;
            }
            match serde_json::from_slice(&text)
                .map_err(|cause| RecordingError::Damaged { line, cause: cause.to_string() })?
            {
                Entry::Input { frame, events } => player.inputs.push_back((frame, events)),
                Entry::Stdin { frame, read, answer } => player.stdin_answers.push_back(((frame, read), answer)),
                Entry::File(reply) => player.file_replies.push_back(reply),
                Entry::End { tick } => player.end = Some(tick),
            }
        }
        Ok(player)
    }

    fn from_header(line: &[u8]) -> Result<Player, Box<dyn std::error::Error>> {
        let header: Header = serde_json::from_slice(line)?;
        let mut config = Config::default();
        (config.model, config.speed, config.clock) = (header.cpu.parse()?, header.speed, header.clock);
        config.rom = BASE64_STANDARD.decode(header.rom)?.into();
        let setting =
            Setting { config, program: header.program, dos_path: header.dos_path, arguments: header.arguments };
        let (inputs, stdin_answers, file_replies) = Default::default();
        Ok(Player {
            setting,
            program: (header.size, header.crc32),
            inputs,
            stdin_answers,
            file_replies,
            stdin: StdinPosition::START,
            end: None,
        })
    }

    /// How the recorded machine was started.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// The tick at which the recorded run ended.
    pub fn end(&self) -> Option<u64> {
        self.end
    }

    /// Refuses any program but the one that was recorded.
    pub fn check_program(&self, program: &[u8]) -> Result<(), RecordingError> {
        let (size, crc32) = self.program;
        if (program.len(), crc32fast::hash(program)) == self.program {
            return Ok(());
        }
        Err(RecordingError::OtherProgram { name: self.setting.program.clone(), size, crc32 })
    }

    /// A host that answers from the recording. `outside` only hears what the guest prints, and no file is touched.
    pub fn around<'a>(&'a mut self, outside: &'a mut dyn Host) -> impl Host {
        PlayingHost { player: self, outside }
    }
}

struct PlayingHost<'a> {
    player: &'a mut Player,
    outside: &'a mut dyn Host,
}

impl Host for PlayingHost<'_> {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.player.stdin.begin_frame(frame);
        std::iter::from_fn(|| self.player.inputs.pop_front_if(|(due, _)| *due <= frame))
            .flat_map(|(_, events)| events)
            .collect()
    }

    fn print(&mut self, text: &[u8]) {
        self.outside.print(text);
    }

    fn read_stdin(&mut self, _wait: bool) -> Stdin {
        let Player { stdin_answers, stdin, .. } = self.player;
        let recorded = stdin_answers.pop_front_if(|(due, _)| *due <= (stdin.frame, stdin.read));
        stdin.answered(recorded.map_or(stdin.standing_answer, |(_, answer)| answer))
    }

    fn file(&mut self, _request: FileRequest) -> Result<FileReply, DosError> {
        self.player.file_replies.pop_front().unwrap_or(Err(DosError::AccessDenied))
    }

    fn notice(&mut self, notice: &Notice) {
        self.outside.notice(notice);
    }
}
