//! Cycles and stopwatches at the prompt.

use super::commands::Line;
use super::{Answer, Prompt};
use crate::describe::time::Span;
use crate::{Runner, Stopwatch};

impl Prompt {
    /// How long the latest motion took, if ticks are cycles, and a line for each stopwatch that has timed a lap.
    pub(super) fn times(&self, runner: &Runner) -> String {
        let machine = runner.machine();
        let cycles = machine.now().saturating_sub(self.debugger.changes(runner).before.now());
        let took =
            (cycles > 0 && machine.cpu().computer().is_some()).then(|| format!("Took {}\n", Span::of(cycles, machine)));
        let stopwatches = runner.stopwatches.iter().filter(|stopwatch| stopwatch.laps > 0);
        took.into_iter().chain(stopwatches.map(|stopwatch| format!("{stopwatch}\n"))).collect()
    }

    pub(super) fn stopwatch(&mut self, line: &Line, runner: &mut Runner) -> Answer {
        match line.words()[..] {
            [] if runner.stopwatches.is_empty() => return Err(line.usage()),
            [] => {}
            ["off"] => (self.stopwatches, runner.stopwatches) = Default::default(),
            [from @ to] | [from, to] => {
                self.start_stopwatch(from, to, runner)?;
                self.stopwatches.push((from.into(), to.into()));
            }
            _ => return Err(line.usage()),
        }
        Ok(runner.stopwatches.iter().map(|stopwatch| format!("{stopwatch}\n")).collect())
    }

    /// After a restart. One whose places have gone from the program is dropped.
    pub(super) fn restore_stopwatches(&mut self, runner: &mut Runner) {
        let mut stopwatches = std::mem::take(&mut self.stopwatches);
        stopwatches.retain(|(from, to)| self.start_stopwatch(from, to, runner).is_ok());
        self.stopwatches = stopwatches;
    }

    fn start_stopwatch(&self, from: &str, to: &str, runner: &mut Runner) -> Result<(), String> {
        let scope = self.debugger.scope(runner);
        let stopwatch = Stopwatch::new((from, scope.places(from)?), (to, scope.places(to)?));
        runner.stopwatches.push(stopwatch);
        Ok(())
    }
}
