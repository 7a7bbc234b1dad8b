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
use vgarun_machine::{Config, DosPath, Stdin};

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

/// Which read of stdin comes next, and what it gets if nothing is recorded for it.
#[derive(Clone, Copy)]
struct Position {
    frame: u64,
    read: u64,
    standing_answer: Stdin,
}

impl Position {
    const START: Position = Position { frame: 0, read: 0, standing_answer: Stdin::Nothing };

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
