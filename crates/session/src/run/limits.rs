//! Which of the machine's stops end a run.

use std::time::Duration;

use vgarun_machine::{Machine, Stop};

use super::{Options, Until};
use crate::outcome::Ending;

const NEVER: u64 = u64::MAX;

pub(super) struct Limits {
    pub(super) frames: Option<u64>,
    /// The emulated time at which the run times out.
    timeout: Duration,
    /// The tick at which the recording that is replayed ends, unless `frames` decides instead.
    end_of_recording: u64,
    /// The tick at which a lost output ends the run, and whether it was only closed by its reader.
    loss: (u64, bool),
    /// Whether something will end the run, even if the guest does not.
    has_an_end: bool,
    ends_at_key_wait: bool,
    gives_up_on_stalls: bool,
}

impl Limits {
    pub(super) fn new(options: &Options) -> Limits {
        let end_of_recording = options.replay.as_ref().and_then(|player| player.end());
        let has_length = options.frames.is_some() || end_of_recording.is_some();
        Limits {
            frames: options.frames,
            timeout: options.timeout.unwrap_or(Duration::MAX),
            end_of_recording: end_of_recording.unwrap_or(NEVER),
            loss: (NEVER, true),
            has_an_end: has_length || options.timeout.is_some() || options.is_live,
            ends_at_key_wait: options.until == Some(Until::KeyWait),
            gives_up_on_stalls: !options.is_live && !has_length,
        }
    }

    /// The tick at which the run ends, if nothing else ends it first.
    pub(super) fn last_tick(&self, machine: &Machine) -> u64 {
        let end_of_recording = if self.frames.is_some() { NEVER } else { self.end_of_recording };
        machine.tick_at(self.timeout).min(self.loss.0).min(end_of_recording)
    }

    /// A replay is checked where its recording ends, even if it goes on.
    pub(super) fn deadline(&self, machine: &Machine) -> u64 {
        self.last_tick(machine).min(if machine.now() < self.end_of_recording { self.end_of_recording } else { NEVER })
    }

    pub(super) fn note_lost_output(&mut self, is_closed: bool, is_rest_wanted: bool, machine: &Machine) {
        /// A run that has no end of its own goes on for so much emulated time, for its other outputs.
        const AFTER_LOSS: Duration = Duration::from_secs(60);
        let end = match (is_rest_wanted, self.has_an_end) {
            (true, true) => NEVER,
            (true, false) => machine.tick_at(machine.time() + AFTER_LOSS),
            (false, _) => machine.now(),
        };
        self.loss = (self.loss.0.min(end), self.loss.1 && is_closed);
    }

    pub(super) fn ending_for(&self, stop: &Stop, machine: &Machine) -> Option<Ending> {
        let now = machine.now();
        match stop {
            Stop::Frame => self.frames.filter(|&last| machine.frames() >= last).map(|_| Ending::Frames),
            Stop::Deadline if now >= machine.tick_at(self.timeout) => Some(Ending::Timeout),
            Stop::Deadline if now >= self.loss.0 => {
                Some(if self.loss.1 { Ending::StdoutClosed } else { Ending::OutputFailed })
            }
            Stop::Deadline => (now >= self.end_of_recording && self.frames.is_none()).then_some(Ending::Replayed),
            Stop::Until => Some(Ending::Until),
            Stop::KeyWait { .. } if self.ends_at_key_wait => Some(Ending::Until),
            Stop::KeyWait { hopeless: true } if self.gives_up_on_stalls => Some(Ending::KeyWait),
            Stop::Halted if self.gives_up_on_stalls => Some(Ending::Halted),
            Stop::Exit(status) => Some(Ending::Exit(*status)),
            Stop::End(finish) => Some(Ending::End(*finish)),
            Stop::Crash(crash) => Some(Ending::Crash(crash.clone())),
            _ => None,
        }
    }
}
