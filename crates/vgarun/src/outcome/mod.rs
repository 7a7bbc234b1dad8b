//! How a run ended. The last messages, the report and the exit status all come from here, so they cannot disagree.

mod ending;
mod report;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Error, Result};

use crate::system::destination::Destination;
use crate::system::standard::Standard;
use crate::system::{is_closed_pipe, messages, signals};
pub(crate) use ending::Ending;
pub(crate) use report::{File, Finding, Progress};

/// `--expect` differed, or `--check` found something.
const FOUND_SOMETHING: u8 = 122;
const CRASHED: u8 = 123;
const LIMIT_REACHED: u8 = 124;
/// vgarun could not do what was asked.
pub(crate) const FAILED: u8 = 125;

/// What vgarun was asked for and could not do. Each is told as soon as it happens, and stops nothing else.
#[derive(Default)]
pub(crate) struct Failures(Vec<String>);

impl Failures {
    /// A reader that has gone away is no failure.
    pub(crate) fn note(&mut self, result: Result<()>) {
        let Some(error) = result.err().filter(|error| !is_closed_pipe(error)) else { return };
        let message = format!("{error:#}");
        if !self.0.contains(&message) {
            messages::note(&message);
            self.0.push(message);
        }
    }
}

pub(crate) struct Outcome {
    pub(crate) ending: Ending,
    /// What the user should be told of the ending.
    pub(crate) message: Option<String>,
    /// Whether they have been told that already.
    pub(crate) is_told: bool,
    /// Advice, and the answers of `--blame` and `--profile`.
    pub(crate) remarks: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) failures: Failures,
    pub(crate) progress: Progress,
    /// The host files that the guest has opened, which the report must not replace.
    pub(crate) files_used: BTreeSet<PathBuf>,
}

impl Outcome {
    /// An outcome with nothing to tell.
    pub(crate) fn of(ending: Ending) -> Outcome {
        let (message, is_told, remarks, findings, failures, progress, files_used) = Default::default();
        Outcome { ending, message, is_told, remarks, findings, failures, progress, files_used }
    }

    /// The outcome of a run that could not start.
    pub(crate) fn failure(error: Error) -> Outcome {
        let ending = Ending::from(error);
        let message = if let Ending::Error(error) = &ending { Some(format!("{error:#}")) } else { None };
        Outcome { message, ..Outcome::of(ending) }
    }

    /// The worse that a thing is, the higher its status, and the highest wins.
    pub(crate) fn status(&self) -> u8 {
        match self.ending {
            // As shells report a process that the signal killed.
            Ending::Signal(number) => 128 + number,
            Ending::Error(_) | Ending::OutputFailed => FAILED,
            _ if !self.failures.0.is_empty() => FAILED,
            Ending::Timeout | Ending::MaxOutput | Ending::MaxRecording => LIMIT_REACHED,
            Ending::Crash(_) => CRASHED,
            _ if !self.findings.is_empty() => FOUND_SOMETHING,
            Ending::Exit(status) => status,
            _ => 0,
        }
    }

    /// Tells the user, and then writes the report. That comes last, so that only its own failure is not in it.
    pub(crate) fn conclude(mut self, report: Option<Destination>) -> Outcome {
        self.message.iter().filter(|_| !self.is_told).for_each(messages::note);
        self.remarks.iter().for_each(|remark| messages::relay(remark));
        self.findings.iter().for_each(|finding| messages::note(&finding.message));
        self.heed_signal();
        if let Some(report) = report {
            let written = report.sparing(&self.files_used).and_then(|report| report.write_text(&report::json(&self)));
            // A report that has been written has fixed the status.
            if written.is_err() {
                self.heed_signal();
            }
            self.failures.note(written);
        }
        self
    }

    /// A signal that comes while the run is being wound up is obeyed too.
    fn heed_signal(&mut self) {
        if let Some(signal) = signals::received() {
            self.ending = Ending::Signal(signal);
        }
    }

    pub(crate) fn exit(self) -> ExitCode {
        let _ = (Standard::Out.flush(), Standard::Error.flush());
        if let Ending::Signal(signal) = self.ending {
            signals::die_of(signal);
        }
        self.status().into()
    }
}
