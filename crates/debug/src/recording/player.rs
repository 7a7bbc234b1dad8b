//! Giving a recording's answers again, and noticing if the run takes another course.

use std::io::BufRead;

use vgarun_machine::{DosError, FileReply, FileRequest, Host, Input, Machine, Notice, Stdin, Stop};

use super::digest::Digest;
use super::reader::{self, Contents, Stored};
use super::{Position, RecordingError, Setting, answers};

const OTHER_STATE: &str = "the guest's input, registers, picture or output differ from the recorded run's";

/// Where and how a replay has left the course of the recorded run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the replay diverged in frame {frame}: {cause}")]
pub struct Divergence {
    frame: u64,
    cause: String,
}

/// Gives a recording's answers again.
#[derive(Default)]
pub struct Player {
    /// What has not yet been used or checked.
    rest: Contents,
    position: Position,
    digest: Digest,
    divergence: Option<Divergence>,
    /// The recording has been played to its end, so nothing that follows can be wrong.
    is_over: bool,
    /// Whether the guest stalled just where the recording ends. Version 1 does not say why it ended.
    has_stalled: bool,
}

impl Player {
    /// Reads a whole recording. One that was cut short between two lines has no end.
    pub fn read(source: impl BufRead) -> Result<Player, RecordingError> {
        Ok(Player { rest: reader::read(source)?, ..Player::default() })
    }

    /// How the recorded machine was started.
    pub fn setting(&self) -> &Setting {
        &self.rest.setting
    }

    /// The tick by which the recorded run had ended.
    pub fn end(&self) -> Option<u64> {
        // An instruction that cannot be run takes no time, and is not tried if the deadline has come.
        self.rest.end.as_ref().map(|end| end.tick.saturating_add(end.digest.is_some().into()))
    }

    /// Whether the recorded run ended with the guest standing still, and so on a picture of the screen as it was then.
    pub fn ends_at_rest(&self) -> bool {
        let stop = self.rest.end.as_ref().and_then(|end| end.stop.as_deref());
        stop.map_or(self.has_stalled, |stop| matches!(stop, "key-wait" | "halted" | "until" | "quit"))
    }

    /// Refuses any program but the one that was recorded.
    pub fn check_program(&self, program: &[u8]) -> Result<(), RecordingError> {
        let (size, crc32) = self.rest.program;
        if (program.len(), crc32fast::hash(program)) == self.rest.program {
            return Ok(());
        }
        Err(RecordingError::OtherProgram { name: self.setting().program.clone(), size, crc32 })
    }

    /// A host that answers from the recording. `host` only hears what the guest prints, and no file is touched.
    pub fn around<'a>(&'a mut self, host: &'a mut dyn Host) -> impl Host {
        PlayingHost { player: self, host }
    }

    /// To be told of each stop of the machine's, which must include one at [`Player::end`].
    pub fn observe(&mut self, machine: &Machine, stop: &Stop) {
        if *stop != Stop::Deadline {
            self.has_stalled = matches!(stop, Stop::KeyWait { .. } | Stop::Halted) && self.end() == Some(machine.now());
        }
        let frame = self.rest.frames.pop_front_if(|frame| *stop == Stop::Frame && frame.number <= machine.frames());
        match frame {
            Some(frame) if frame.tick != machine.now() => {
                self.diverge(format!("it ended at tick {}, and the recorded one at {}", machine.now(), frame.tick));
            }
            Some(frame) if frame.digest != self.digest.of(machine, stop) => self.diverge(OTHER_STATE.into()),
            _ => {}
        }
        let has_guest_ended = matches!(stop, Stop::Exit(_) | Stop::End(_) | Stop::Crash(_));
        if has_guest_ended || self.end().is_some_and(|end| machine.now() >= end) {
            if let Some(cause) = self.other_ending(machine, stop).or_else(|| self.unused_answers(machine)) {
                self.diverge(cause);
            }
            self.is_over = true;
        }
    }

    /// Reports the first sign that the run has taken another course.
    pub fn check(&self) -> Result<(), Divergence> {
        self.divergence.clone().map_or(Ok(()), Err)
    }

    fn other_ending(&self, machine: &Machine, stop: &Stop) -> Option<String> {
        let (end, now) = (self.rest.end.as_ref()?, machine.now());
        let deed = match stop {
            Stop::Exit(_) => "exited",
            Stop::End(_) => "ended",
            Stop::Crash(_) => "crashed",
            _ if end.digest.is_none() => return None,
            _ => return Some(format!("the guest runs on, where the recorded one ended at tick {}", end.tick)),
        };
        if now != end.tick {
            return Some(format!("the guest {deed} at tick {now}, and the recorded run ended at tick {}", end.tick));
        }
        end.digest.filter(|&digest| digest != self.digest.of(machine, stop)).map(|_| OTHER_STATE.into())
    }

    fn unused_answers(&self, machine: &Machine) -> Option<String> {
        let Contents { inputs, stdin, serial, files, frames, .. } = &self.rest;
        let unused = [
            (inputs.back().is_some_and(|input| input.0 > machine.frames()), "keys or mouse events"),
            (!stdin.is_empty(), "stdin"),
            (!serial.is_empty(), "bytes for the serial port"),
            (!files.is_empty(), "file operations"),
            (!frames.is_empty(), "frames"),
        ];
        let (_, what) = unused.into_iter().find(|&(is_left, _)| is_left)?;
        Some(format!("the run is over, and the recording has more {what}"))
    }

    fn diverge(&mut self, cause: String) {
        if !self.is_over {
            self.divergence.get_or_insert(Divergence { frame: self.position.frame + 1, cause });
        }
    }

    /// The next answer, if it is one to this request.
    fn answer(&mut self, request: &FileRequest) -> Result<Result<FileReply, DosError>, String> {
        let asked = answers::write_request(request).unwrap_or_else(|| "use a file".into());
        let unexpected = |what: &str| format!("the guest asks to {asked}, and {what}");
        let reply = match self.rest.files.pop_front() {
            None => return Err(unexpected("the recording has no answer")),
            Some((Some(recorded), _)) if recorded != asked => {
                return Err(unexpected(&format!("the recorded one asked to {recorded}")));
            }
            Some((_, Stored::Bytes(bytes))) => Ok(FileReply::Data(bytes.to_vec())),
            Some((_, Stored::Other(reply))) => reply,
        };
        match reply {
            Ok(reply) if !suits(&reply, request) => Err(unexpected("the recording answers something else")),
            reply => Ok(reply),
        }
    }
}

/// Version 1 has no requests, so this is all that can be checked of its answers.
fn suits(reply: &FileReply, request: &FileRequest) -> bool {
    match request {
        FileRequest::Open { .. } | FileRequest::Create { .. } => matches!(reply, FileReply::Opened(_)),
        FileRequest::Read { length, .. } => matches!(reply, FileReply::Data(bytes) if bytes.len() <= (*length).into()),
        FileRequest::Describe { .. } | FileRequest::Find { .. } => matches!(reply, FileReply::Entry(_)),
        FileRequest::List { .. } => matches!(reply, FileReply::Entries(_)),
        _ => *reply == FileReply::Done,
    }
}

struct PlayingHost<'a> {
    player: &'a mut Player,
    host: &'a mut dyn Host,
}

impl Host for PlayingHost<'_> {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        let player = &mut *self.player;
        if player.rest.stdin.front().is_some_and(|&((due, _), _)| due < frame) {
            player.diverge("the guest has read stdin less often than the recorded one".into());
        }
        player.position.begin_frame(frame);
        let due = std::iter::from_fn(|| player.rest.inputs.pop_front_if(|(due, _)| *due <= frame));
        let input: Vec<_> = due.flat_map(|(_, events)| events).collect();
        player.digest.add_input(&input);
        input
    }

    fn print(&mut self, text: &[u8]) {
        self.player.digest.add_bytes(text);
        self.host.print(text);
    }

    fn read_stdin(&mut self, _wait: bool) -> Stdin {
        let Player { rest, position, digest, .. } = self.player;
        let recorded = rest.stdin.pop_front_if(|(due, _)| *due <= (position.frame, position.read));
        let answer = recorded.map_or(position.standing_answer, |(_, answer)| answer);
        position.answered(answer);
        digest.add_stdin(answer);
        answer
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        let Contents { inputs, stdin, files, frames, end, .. } = &self.player.rest;
        // A recording that was cut short plays on without answers.
        self.player.is_over |= end.is_none() && inputs.len() + stdin.len() + files.len() + frames.len() == 0;
        let reply = self.player.answer(&request).unwrap_or_else(|cause| {
            self.player.diverge(cause);
            Err(DosError::AccessDenied)
        });
        self.player.digest.add_reply(&reply);
        reply
    }

    fn serial(&mut self, millisecond: u64, sent: &[u8]) -> Vec<u8> {
        let due = std::iter::from_fn(|| self.player.rest.serial.pop_front_if(|(due, _)| *due <= millisecond));
        let received: Vec<_> = due.flat_map(|(_, bytes)| bytes).collect();
        self.player.digest.add_bytes(sent);
        self.player.digest.add_bytes(&received);
        received
    }

    fn notice(&mut self, notice: &Notice) {
        self.host.notice(notice);
    }
}
