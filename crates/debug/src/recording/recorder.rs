//! Writing a recording as the run goes.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use vgarun_machine::{DosError, FileReply, FileRequest, Host, Input, Machine, Notice, Stdin, Stop};

use super::digest::Digest;
use super::format::{Answer, End, Exchange, FORMAT, FrameEnd, Header, Identity, Line, Reply, VERSION};
use super::{Position, Setting, answers};

/// Writes a recording as the run goes.
#[derive(Default)]
pub struct Recorder {
    /// `None` once writing has failed.
    sink: Option<Box<dyn Write>>,
    failure: Option<io::Error>,
    size_of_answers: u64,
    position: Position,
    digest: Digest,
    /// The number of each `Bytes` so far, by two hashes of it.
    known_bytes: HashMap<(u64, u32), usize>,
    frames: u64,
    /// The digest as the guest exited or crashed.
    last_digest: Option<u32>,
}

impl Recorder {
    /// Begins a recording of the program with these bytes.
    pub fn new(sink: Box<dyn Write>, setting: &Setting, program: &[u8]) -> Recorder {
        let mut recorder = Recorder { sink: Some(sink), ..Recorder::default() };
        recorder.write(&Header {
            identity: Identity { format: FORMAT.into(), version: VERSION },
            program: setting.program.clone(),
            size: program.len(),
            crc32: crc32fast::hash(program),
            cpu: setting.config.model.to_string(),
            speed: setting.config.speed,
            machine: setting.config.computer.map(|computer| computer.to_string()),
            clock: setting.config.clock,
            devices: setting.config.devices.iter().map(ToString::to_string).collect(),
            dos_path: setting.dos_path.to_string(),
            arguments: setting.arguments.clone(),
            folder: setting.folder.to_string(),
            variables: setting.variables.clone(),
            lab: setting.lab.as_ref().map(answers::write_lab),
            rom: BASE64_STANDARD.encode(&setting.config.rom),
        });
        recorder
    }

    /// `host`, with its answers recorded.
    pub fn around<'a>(&'a mut self, host: &'a mut dyn Host) -> impl Host {
        RecordingHost { recorder: self, host }
    }

    /// To be told of each stop of the machine's. One that a debugger comes to for a second time changes nothing.
    pub fn observe(&mut self, machine: &Machine, stop: &Stop) {
        match stop {
            Stop::Frame if machine.frames() > self.frames => {
                self.frames = machine.frames();
                let end = FrameEnd { number: self.frames, tick: machine.now(), digest: self.digest.of(machine, stop) };
                self.write(&Line::<Exchange>::Frame(end));
            }
            Stop::Exit(_) | Stop::End(_) | Stop::Crash(_) => {
                _ = self.last_digest.get_or_insert_with(|| self.digest.of(machine, stop))
            }
            _ => {}
        }
    }

    /// How many bytes the answers have taken so far.
    pub fn size_of_answers(&self) -> u64 {
        self.size_of_answers
    }

    /// Reports a failure to write, once. Nothing is written after one.
    pub fn check(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Marks the tick at which the run ended, and `--report`'s name for the way that it did.
    pub fn finish(mut self, tick: u64, stop: &str) -> io::Result<()> {
        self.write(&Line::<Exchange>::End(End { tick, stop: Some(stop.into()), digest: self.last_digest }));
        self.check()?;
        self.sink.map_or(Ok(()), |mut sink| sink.flush())
    }

    fn write_answer(&mut self, line: Option<Line<Exchange>>) {
        match line {
            Some(line) => self.size_of_answers += self.write(&line),
            None => self.fail(io::Error::other("the format has no name for something that the guest was given")),
        }
    }

    /// Returns the line's length.
    fn write(&mut self, line: &impl Serialize) -> u64 {
        let Some(sink) = &mut self.sink else { return 0 };
        let text = serde_json::to_string(line).expect("lines are plain data") + "\n";
        if let Err(error) = sink.write_all(text.as_bytes()) {
            self.fail(error);
        }
        text.len() as u64
    }

    fn fail(&mut self, error: io::Error) {
        if self.sink.take().is_some() {
            self.failure = Some(error);
        }
    }

    fn answer_for(&mut self, reply: &Result<FileReply, DosError>) -> Option<Answer> {
        Some(Ok(match reply {
            Ok(FileReply::Done) => Reply::Done,
            Ok(FileReply::Opened(file)) => Reply::Opened(file.0),
            Ok(FileReply::Data(bytes)) => self.reply_with(bytes),
            Ok(FileReply::Entry(entry)) => Reply::Entry(answers::write_entry(entry)),
            Ok(FileReply::Entries(entries)) => Reply::Entries(entries.iter().map(answers::write_entry).collect()),
            Ok(_) => return None,
            Err(error) => return Some(Err(<&str>::from(error).into())),
        }))
    }

    /// Games read their pictures again for every frame, so each is stored only once.
    fn reply_with(&mut self, bytes: &[u8]) -> Reply {
        let (mut hasher, next) = (DefaultHasher::new(), self.known_bytes.len());
        hasher.write(bytes);
        match *self.known_bytes.entry((hasher.finish(), crc32fast::hash(bytes))).or_insert(next) {
            number if number < next => Reply::Again(number),
            _ => Reply::Bytes(BASE64_STANDARD.encode(bytes)),
        }
    }
}

struct RecordingHost<'a> {
    recorder: &'a mut Recorder,
    host: &'a mut dyn Host,
}

impl Host for RecordingHost<'_> {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.recorder.position.begin_frame(frame);
        let input = self.host.input(frame);
        if !input.is_empty() {
            let events: Option<_> = input.iter().map(answers::write_input).collect();
            self.recorder.write_answer(events.map(|events| Line::Input { frame, events }));
            self.recorder.digest.add_input(&input);
        }
        input
    }

    fn print(&mut self, text: &[u8]) {
        self.recorder.digest.add_bytes(text);
        self.host.print(text);
    }

    fn read_stdin(&mut self, wait: bool) -> Stdin {
        let (answer, Position { frame, read, standing_answer }) = (self.host.read_stdin(wait), self.recorder.position);
        if answer != standing_answer {
            self.recorder.write_answer(answers::write_stdin(answer).map(|answer| Line::Stdin { frame, read, answer }));
        }
        self.recorder.position.answered(answer);
        self.recorder.digest.add_stdin(answer);
        answer
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        let words = answers::write_request(&request);
        let reply = self.host.file(request);
        let exchange = words.zip(self.recorder.answer_for(&reply));
        self.recorder.write_answer(exchange.map(|(request, answer)| Line::File(Exchange { request, answer })));
        self.recorder.digest.add_reply(&reply);
        reply
    }

    fn serial(&mut self, millisecond: u64, sent: &[u8]) -> Vec<u8> {
        let received = self.host.serial(millisecond, sent);
        if !received.is_empty() {
            self.recorder.write_answer(Some(Line::Serial { millisecond, bytes: received.clone() }));
        }
        self.recorder.digest.add_bytes(sent);
        self.recorder.digest.add_bytes(&received);
        received
    }

    fn notice(&mut self, notice: &Notice) {
        self.host.notice(notice);
    }
}
