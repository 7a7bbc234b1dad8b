//! The checks of a run that had none, made afterwards by replaying it.
//!
//! Checks can take many times as long as the run. So a short run is checked to its end, and a long one only as far as a
//! small share of its own cost pays for. Costs are estimates, in instructions at full speed, so that what is found does not
//! depend on the host.

use vgarun_cpu::Watchlist;
use vgarun_machine::Machine;

use super::Checks;
use crate::step::Step;
use crate::timeline::Timeline;

/// A run and its checks may always cost this much together, which is about a fifth of a second.
const UNNOTICED: u64 = 90_000_000;
/// Beyond that, the checks get one part in so many.
const SHARE: u64 = 25;

const PER_STEP: u64 = 80;
const PER_CLOSE_STEP: u64 = 500;
const PER_ACCESS: u64 = 10;
const PER_LOGGED: u64 = 20;
const PER_WATCHED_INSTRUCTION: u64 = 2;

impl Checks {
    /// Shows the checks the past from its start, for as long as that is cheap.
    pub(crate) fn review(&mut self, timeline: &mut Timeline) {
        let (end, work) = (timeline.now(), timeline.machine().work());
        let mut budget = UNNOTICED.saturating_sub(work).max(work / SHARE).max(UNNOTICED / SHARE);
        let (mut step, mut list) = (Step::default(), Watchlist::default());
        timeline.excursion(|timeline| {
            timeline.seek(0);
            while timeline.now() < end && budget > 0 {
                list.clear();
                let may_run = !step.is_followed_by_step && self.watch(timeline.machine(), &mut list);
                timeline.step_or_run(&mut (), end, may_run.then_some(&list), &mut step);
                self.step(&step, timeline.machine());
                budget = budget.saturating_sub(self.cost_of(&step, timeline.machine()));
                timeline.skip_polling(end);
            }
            self.has_missed_the_end = timeline.now() < end;
        });
    }

    fn cost_of(&self, step: &Step, machine: &Machine) -> u64 {
        let is_close = !step.is_stretch && self.causes.looks_closely(step);
        (if is_close { PER_CLOSE_STEP } else { PER_STEP })
            + PER_ACCESS * step.accesses.len() as u64
            + PER_LOGGED * step.log.len() as u64
            + PER_WATCHED_INSTRUCTION * (machine.instructions() - step.count)
    }
}
