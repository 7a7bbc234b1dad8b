//! How fast a program animates: how often it catches the vertical retrace, having drawn something since the last time.

use crate::Vga;

/// Two reads of the status, at most a second divided by this apart, are taken for rounds of a wait.
const SLOWEST_POLLING_HZ: u64 = 1000;

/// The rate of a program's steps. A step is some drawing and then a wait for the retrace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pace {
    /// The mean from the first step to the latest. `None` until there have been two.
    pub steps_per_second: Option<f64>,
    /// The retraces between those two that came while the program was not waiting for them.
    pub retraces_missed: u64,
}

/// Nothing here can be seen by the guest, so it makes no two cards differ.
#[derive(Clone, Default, derive_more::PartialEq)]
#[partial_eq(skip)]
pub(crate) struct StepCounter {
    /// Whether the card has been used since the latest step.
    pub(crate) has_drawn: bool,
    /// The tick of the latest read of the status, if that found no retrace.
    looked_in_vain_at: Option<u64>,
    /// The frame whose retrace was caught last.
    last_caught: u64,
    /// How many have been missed since the latest step.
    missed_lately: u64,
    steps: u64,
    missed: u64,
    /// The starts of the present frame, of the first step's and of the latest's. They are in seconds, since the length
    /// of a tick can change.
    pub(crate) frame_start: f64,
    first_step_at: f64,
    last_step_at: f64,
}

impl Vga {
    /// How fast the program has been animating.
    pub fn pace(&self) -> Pace {
        let StepCounter { steps, missed, first_step_at, last_step_at, .. } = self.steps;
        let seconds = last_step_at - first_step_at;
        Pace { steps_per_second: (seconds > 0.0).then(|| (steps - 1) as f64 / seconds), retraces_missed: missed }
    }

    /// Takes note of a read of the status. A wait is over when one finds the retrace just after another did not.
    #[inline]
    pub(crate) fn count_step(&mut self, is_in_retrace: bool, now: u64) {
        let (counter, frame) = (&mut self.steps, self.frame.number);
        let looked_in_vain_at = std::mem::replace(&mut counter.looked_in_vain_at, (!is_in_retrace).then_some(now));
        // At the lowest speeds, even the shortest loop takes longer.
        let longest_round = || (self.beam.ticks_per_second / SLOWEST_POLLING_HZ).max(16);
        if !is_in_retrace || looked_in_vain_at.is_none_or(|tick| now.saturating_sub(tick) > longest_round()) {
            return;
        }
        counter.missed_lately += frame.saturating_sub(std::mem::replace(&mut counter.last_caught, frame) + 1);
        if std::mem::take(&mut counter.has_drawn) {
            let missed = std::mem::take(&mut counter.missed_lately);
            counter.last_step_at = counter.frame_start;
            match counter.steps {
                0 => counter.first_step_at = counter.last_step_at,
                _ => counter.missed += missed,
            }
            counter.steps += 1;
        }
    }
}
