//! Assembles a guest program, runs it, and holds a stepped run to the same result.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::process::Command;

use vgarun_machine::{
    Computer, Config, Device, DosError, FileReply, FileRequest, Host, Input, KeyScript, Machine, Model, Notice,
    Program, Stdin, Stop, cp437,
};

use crate::drive::Drive;

const FRAME_LIMIT: u64 = 600;

/// Assembles a file in `programs/`, or else source text with `|` between its lines.
pub(crate) fn assemble(source: &str) -> Vec<u8> {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pc/programs");
    let scratch = tempfile::tempdir().unwrap();
    let (input, output) = (scratch.path().join("in.asm"), scratch.path().join("out"));
    let text = match source.ends_with(".asm") {
        true => format!("%include '{source}'"),
        false => format!("org 100h\n{}", source.replace('|', "\n")),
    };
    fs::write(&input, format!("%include 'check.inc'\n{text}")).unwrap();
    let mut nasm = Command::new("nasm");
    nasm.current_dir(programs).arg("-o").args([&output, &input]);
    assert!(nasm.status().expect("the tests need NASM").success(), "{source} does not assemble");
    fs::read(output).unwrap()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TestHost {
    pub(crate) drive: Drive,
    pub(crate) printed: String,
    pub(crate) notices: Vec<String>,
    pub(crate) stdin_reads: u64,
    script: KeyScript,
    frame: u64,
    stdin: VecDeque<u8>,
    has_echo: bool,
}

impl Host for TestHost {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.frame = frame;
        let plug = (frame == 0 && self.has_echo).then_some(Input::SerialCable { connected: true });
        self.script.events(frame).into_iter().chain(plug).collect()
    }

    fn print(&mut self, text: &[u8]) {
        self.printed += &cp437::decode(text);
    }

    fn read_stdin(&mut self, _wait: bool) -> Stdin {
        self.stdin_reads += 1;
        let no_byte = if self.script.is_finished(self.frame) { Stdin::Never } else { Stdin::Nothing };
        self.stdin.pop_front().map_or(no_byte, Stdin::Byte)
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        self.drive.serve(request)
    }

    fn serial(&mut self, _millisecond: u64, sent: &[u8]) -> Vec<u8> {
        sent.to_ascii_uppercase()
    }

    fn notice(&mut self, notice: &Notice) {
        self.notices.push(notice.to_string());
    }
}

pub(crate) struct Guest {
    config: Config,
    program: Program,
    outside: TestHost,
}

/// A DOS program on a slow 386, which keeps stepping quick, with no optional devices.
pub(crate) fn guest(source: &str) -> Guest {
    Guest::new(Program::dos(&assemble(source)))
}

impl Guest {
    pub(crate) fn new(program: Program) -> Guest {
        let mut config = Config::default();
        config.speed = 1_000_000;
        config.devices.clear();
        Guest { config, program, outside: TestHost::default() }
    }

    pub(crate) fn on(mut self, model: Model) -> Guest {
        self.config.model = model;
        self
    }

    pub(crate) fn timed_as(mut self, computer: Computer) -> Guest {
        self.config.computer = Some(computer);
        self
    }

    pub(crate) fn speed(mut self, speed: u64) -> Guest {
        self.config.speed = speed;
        self
    }

    pub(crate) fn with_devices(mut self, devices: &[Device]) -> Guest {
        self.config.devices.extend(devices);
        self
    }

    /// Plugs in a serial cable, whose other end sends everything back in capitals.
    pub(crate) fn with_echo(mut self) -> Guest {
        self.outside.has_echo = true;
        self
    }

    pub(crate) fn clock(mut self, clock: &str) -> Guest {
        self.config.clock = clock.parse().unwrap();
        self
    }

    pub(crate) fn arguments(self, arguments: &str) -> Guest {
        Guest { program: self.program.with_arguments(arguments), ..self }
    }

    pub(crate) fn keys(mut self, script: &str) -> Guest {
        self.outside.script = script.parse().unwrap();
        self
    }

    pub(crate) fn stdin(mut self, text: &str) -> Guest {
        self.outside.stdin = cp437::encode(text).unwrap().into();
        self
    }

    pub(crate) fn file(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Guest {
        self.outside.drive.add(name, contents.into());
        self
    }

    pub(crate) fn start(self) -> Run {
        let machine = Machine::new(&self.config, &self.program).unwrap();
        Run { machine, outside: self.outside, stop: Stop::Deadline }
    }

    /// Runs until the guest ends or stalls. A second machine gets there by steps and by short runs, without drawing.
    pub(crate) fn run(self) -> Run {
        let mut whole = self.start();
        let mut cut = whole.clone();
        cut.machine.set_drawing(false);
        loop {
            whole.stop = whole.machine.run(&mut whole.outside, u64::MAX);
            cut.catch_up(whole.machine.now());
            assert_eq!(cut.stop, whole.stop);
            match whole.stop {
                Stop::Frame | Stop::KeyWait { hopeless: false } if whole.machine.frames() < FRAME_LIMIT => {}
                _ => break,
            }
        }
        assert!(cut == whole, "stepping reached another machine: {cut:?}\n{whole:?}");
        whole
    }

    /// The program's own checks hold, and it asks for nothing that is missing.
    #[track_caller]
    pub(crate) fn passes(self) -> Run {
        self.passes_with_notices(&[])
    }

    #[track_caller]
    pub(crate) fn passes_with_notices(self, notices: &[&str]) -> Run {
        let run = self.run();
        if let Stop::Crash(crash) = &run.stop {
            panic!("a check failed: {crash}");
        }
        assert_eq!(run.stop, Stop::Exit(0), "at {}", run.machine.caller());
        assert_eq!(run.outside.notices, notices);
        assert_eq!(run.outside.drive.open_files(), 0);
        run
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Run {
        let run = self.passes();
        assert_eq!(run.outside.printed, text);
        run
    }

    #[track_caller]
    pub(crate) fn stops(self, stop: Stop) -> Run {
        let run = self.run();
        assert_eq!(run.stop, stop);
        run
    }

    /// It crashes, and the report holds each of `parts`.
    #[track_caller]
    pub(crate) fn crashes(self, parts: &[&str]) {
        let stop = self.run().stop;
        let Stop::Crash(crash) = stop else { panic!("it stopped with {stop:?}") };
        parts.iter().for_each(|part| assert!(crash.to_string().contains(part), "no {part:?} in:\n{crash}"));
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) machine: Machine,
    pub(crate) outside: TestHost,
    pub(crate) stop: Stop,
}

impl Run {
    pub(crate) fn run_to_frame(mut self, frame: u64) -> Run {
        while self.machine.frames() < frame {
            self.stop = self.machine.run(&mut self.outside, u64::MAX);
            assert!(!matches!(self.stop, Stop::Exit(_) | Stop::Crash(_)), "it ended with {:?}", self.stop);
        }
        self
    }

    /// Goes on to the next stop by a mix of steps and short runs, whose deadlines often fall on `target`.
    pub(crate) fn catch_up(&mut self, target: u64) {
        let mut accesses = Vec::new();
        self.stop = Stop::Deadline;
        for turn in 0u64.. {
            let now = self.machine.now();
            let deadline = (now + 1 + turn * 7919 % 211).min(target.max(now + 1));
            accesses.clear();
            self.stop = match turn % 8 {
                7 => self.machine.run(&mut self.outside, deadline),
                _ => self.machine.step(&mut self.outside, deadline, &mut accesses).unwrap_or(Stop::Deadline),
            };
            assert!(self.machine.now() <= deadline || self.machine.cpu().computer().is_some());
            if self.stop != Stop::Deadline {
                return;
            }
        }
    }
}
