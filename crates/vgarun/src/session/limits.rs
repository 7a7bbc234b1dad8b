//! Which of the machine's stops end a run.

use std::time::Duration;

use vgarun_machine::{Machine, Stop};

use crate::options::{Running, Until};
use crate::outcome::Ending;

/// After an output is lost, a run that has no end of its own goes on for so much emulated time for the others.
const AFTER_LOSS: Duration = Duration::from_secs(60);
const NEVER: u64 = u64::MAX;

pub(super) struct Limits {
    /// The emulated time at which `--timeout` ends the run.
    timeout: Duration,
    /// The tick at which the recording that is replayed ends.
    end_of_recording: u64,
    /// `--frames` decides instead.
    outlasts_recording: bool,
    /// The tick at which a lost output ends the run, and whether it was only closed by its reader.
    loss: (u64, bool),
    /// Whether something will end the run, even if the guest does not.
    has_an_end: bool,
    ends_at_key_wait: bool,
    gives_up_on_stalls: bool,
}

impl Limits {
    pub(super) fn new(running: &Running, end_of_recording: Option<u64>) -> Limits {
        let has_length = running.frames.is_some() || end_of_recording.is_some();
        Limits {
            timeout: running.timeout.unwrap_or(Duration::MAX),
            end_of_recording: end_of_recording.unwrap_or(NEVER),
            outlasts_recording: running.frames.is_some(),
            loss: (NEVER, true),
            has_an_end: has_length || running.timeout.is_some() || !running.headless,
            ends_at_key_wait: running.until == Some(Until::KeyWait),
            gives_up_on_stalls: running.headless && !has_length,
        }
    }

    /// The tick at which the run ends, if nothing else ends it first.
    pub(super) fn last_tick(&self, machine: &Machine) -> u64 {
        machine.tick_at(self.timeout).min(self.loss.0).min(if self.outlasts_recording {
            NEVER
        } else {
            self.end_of_recording
        })
    }

    /// A replay is checked where its recording ends, even if it goes on.
    pub(super) fn deadline(&self, machine: &Machine) -> u64 {
        self.last_tick(machine).min(if machine.now() < self.end_of_recording { self.end_of_recording } else { NEVER })
    }

    pub(super) fn note_lost_output(&mut self, is_closed: bool, is_rest_wanted: bool, machine: &Machine) {
        let end = match (is_rest_wanted, self.has_an_end) {
            (true, true) => NEVER,
            (true, false) => machine.tick_at(machine.time() + AFTER_LOSS),
            (false, _) => machine.now(),
        };
        self.loss = (self.loss.0.min(end), self.loss.1 && is_closed);
    }

    pub(super) fn ending_for(&self, stop: Stop, machine: &Machine) -> Option<Ending> {
        let now = machine.now();
        match stop {
            Stop::Deadline if now >= machine.tick_at(self.timeout) => Some(Ending::Timeout),
            Stop::Deadline if now >= self.loss.0 => {
                Some(if self.loss.1 { Ending::StdoutClosed } else { Ending::OutputFailed })
            }
            Stop::Deadline => (now >= self.end_of_recording && !self.outlasts_recording).then_some(Ending::Replayed),
            Stop::KeyWait { .. } if self.ends_at_key_wait => Some(Ending::Until),
            Stop::KeyWait { hopeless: true } if self.gives_up_on_stalls => Some(Ending::KeyWait),
            Stop::Halted if self.gives_up_on_stalls => Some(Ending::Halted),
            Stop::Exit(status) => Some(Ending::Exit(status)),
            Stop::Crash(crash) => Some(Ending::Crash(crash)),
            _ => None,
        }
    }
}
