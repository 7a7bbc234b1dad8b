//! `--save-input` and `--replay`: everything that came from outside, as JSON Lines.
//!
//! The first line is a header with the format's version, the options and the ROM. Each further line is one answer, or a
//! digest by which a replay checks itself. Answers are timed by frame, and the ROM travels with them, so a later
//! release's ROM changes nothing.

mod answers;
mod digest;
mod format;
mod player;
mod reader;
mod recorder;

pub use player::{Divergence, Player};
pub use reader::RecordingError;
pub use recorder::Recorder;
use vgarun_machine::{Config, DosPath, Lab, LoadError, Machine, Program, Revision, Stdin};

/// How a machine was started, apart from the program's bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setting {
    /// The default, unless an earlier release made the recording.
    pub revision: Revision,
    /// The machine.
    pub config: Config,
    /// The program's file, as it was named.
    pub program: String,
    /// The same, as the guest knew it.
    pub dos_path: DosPath,
    /// The guest's command line.
    pub arguments: String,
    /// The folder that the guest starts in.
    pub folder: DosPath,
    /// The names and values that are set in its environment, beyond the usual ones.
    pub variables: Vec<(String, String)>,
    /// Present if the program was run from its source.
    pub lab: Option<Lab>,
}

impl Setting {
    /// A machine that is about to run these bytes: a DOS program, or a disk that it `boots`.
    pub fn machine(&self, bytes: &[u8], boots: bool) -> Result<Machine, LoadError> {
        let program = if boots { Program::disk(bytes) } else { self.dos_program(bytes) };
        let program = self.lab.iter().cloned().fold(program, Program::with_lab);
        Machine::of_revision(self.revision, &self.config, &program)
    }

    fn dos_program(&self, bytes: &[u8]) -> Program {
        let program = Program::dos(bytes).with_path(self.dos_path.clone()).with_arguments(&self.arguments);
        let program = program.with_folder(self.folder.clone());
        self.variables.iter().fold(program, |program, (name, value)| program.with_variable(name, value))
    }
}

/// Which read of stdin comes next, and what it gets if nothing is recorded for it.
#[derive(Clone, Copy, Default)]
struct Position {
    frame: u64,
    read: u64,
    standing_answer: Stdin,
}

impl Position {
    fn begin_frame(&mut self, frame: u64) {
        (self.frame, self.read) = (frame, 0);
    }

    fn answered(&mut self, answer: Stdin) {
        self.read += 1;
        if !matches!(answer, Stdin::Byte(_)) {
            self.standing_answer = answer;
        }
    }
}
