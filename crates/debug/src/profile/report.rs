//! The profile in words.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use vgarun_machine::Machine;

use super::lines::Tally;
use super::{PerFrame, Profile, Routine};
use crate::{Symbols, describe};

const ROUTINES_SHOWN: usize = 30;
const LINES_SHOWN: usize = 20;

/// A routine's figures.
#[derive(Clone, Copy, Default)]
struct Sums {
    own: u64,
    /// With all that it calls.
    total: u64,
    calls: u64,
    video_wait: u64,
}

impl Routine {
    pub(super) fn name(self, symbols: &Symbols) -> String {
        match self {
            Routine::At(at) => symbols.label(at.linear()).unwrap_or_else(|| at.to_string()),
            Routine::Interrupt(vector) => describe::handler(vector),
        }
    }
}

impl Profile {
    /// The figures so far, as tables. `machine` is the one that was profiled.
    pub fn report(&self, symbols: &Symbols, machine: &Machine) -> String {
        self.summary(machine) + &self.routine_table(symbols) + &self.line_table(symbols, machine)
    }

    /// The percentage of the whole run that a cost is.
    fn share(&self) -> impl Fn(u64) -> f64 + use<> {
        let all: u64 = self.paths.iter().map(|path| path.cost).sum();
        move |cost| 100.0 * cost as f64 / all.max(1) as f64
    }

    /// What costs are counted in.
    fn unit(&self) -> &'static str {
        if self.computer.is_some() { "cycles" } else { "instructions" }
    }

    fn summary(&self, machine: &Machine) -> String {
        let (all, share) = (self.paths.iter().map(|path| path.cost).sum::<u64>(), self.share());
        let (unit, title) = (self.unit(), if self.computer.is_some() { "Cycles" } else { "Instructions" });
        let PerFrame { frames, cost, waiting, least_work, most_work: (most_work, busiest) } = self.per_frame;
        let on_machine = self.computer.map(|computer| format!(" on the {computer}")).unwrap_or_default();
        let mut text = format!("Profile of {all} {unit} in {frames} frames{on_machine}\n");
        let pace = machine.vga().pace();
        let rate =
            pace.steps_per_second.map(|rate| format!("{rate:.1}, with {} retraces missed", pace.retraces_missed));
        let rate = rate.unwrap_or("unknown, since the program does not draw in step with the retrace".into());
        let _ = writeln!(text, "Steps per second: {rate}");
        let _ = writeln!(text, "Waiting for retrace: {:.1}% ({} {unit})", share(self.waiting.cost), self.waiting.cost);
        if self.computer.is_some() {
            let video_wait = self.paths.iter().map(|path| path.video_wait).sum();
            let _ = writeln!(text, "Waiting for video memory: {:.1}% ({video_wait} cycles)", share(video_wait));
        }
        if let Some(least_work) = least_work {
            let (mean, mean_work) = (cost / frames, cost.saturating_sub(waiting) / frames);
            let that = if self.computer.is_some() { "waiting for retrace" } else { "that waiting" };
            let _ = writeln!(text, "{title} per frame: {mean}");
            let _ = writeln!(text, "Without {that}: {mean_work}, from {least_work} to {most_work} (frame {busiest})");
        }
        text
    }

    fn routine_table(&self, symbols: &Symbols) -> String {
        let (share, routines) = (self.share(), self.routines());
        let if_timed = |column: String| if self.computer.is_some() { column } else { String::new() };
        let more = if_timed(format!(" {:>6} {:>11}", "video", "µs a call"));
        let mut text = format!("{:>12} {:>6} {:>12} {:>6} {:>10}{more}  routine\n", "self", "%", "total", "%", "calls");
        for &(routine, Sums { own, total, calls, video_wait }) in routines.iter().take(ROUTINES_SHOWN) {
            let microseconds =
                self.computer.map_or(0.0, |it| 1e6 * total as f64 / it.hertz() as f64 / calls.max(1) as f64);
            let more = if_timed(format!(" {:>5.1}% {microseconds:>11.2}", share(video_wait)));
            let (own_share, total_share, name) = (share(own), share(total), routine.name(symbols));
            let _ =
                writeln!(text, "{own:>12} {own_share:>5.1}% {total:>12} {total_share:>5.1}% {calls:>10}{more}  {name}");
        }
        if routines.len() > ROUTINES_SHOWN {
            let _ = writeln!(text, "and {} smaller routines", routines.len() - ROUTINES_SHOWN);
        }
        text
    }

    fn line_table(&self, symbols: &Symbols, machine: &Machine) -> String {
        let Some(lines) = &self.lines else { return String::new() };
        let (share, lines) = (self.share(), lines.ranked(symbols, machine));
        let if_timed = |column: String| if self.computer.is_some() { column } else { String::new() };
        let (unit, video) = (self.unit(), if_timed(format!(" {:>6}", "video")));
        let mut text = format!("\n{unit:>12} {:>6}{video} {:>10} {:>9}  line\n", "%", "runs", "each");
        for (name, Tally { cost, video_wait, runs }) in lines.iter().take(LINES_SHOWN) {
            let (own, each) = (share(*cost), *cost as f64 / (*runs).max(1) as f64);
            let video = if_timed(format!(" {:>5.1}%", share(*video_wait)));
            let _ = writeln!(text, "{cost:>12} {own:>5.1}%{video} {runs:>10} {each:>9.1}  {name}");
        }
        if lines.len() > LINES_SHOWN {
            let _ = writeln!(text, "and {} smaller lines", lines.len() - LINES_SHOWN);
        }
        text
    }

    /// Busiest first.
    fn routines(&self) -> Vec<(Routine, Sums)> {
        let mut routines: HashMap<Routine, Sums> = HashMap::new();
        for path in &self.paths {
            let sums = routines.entry(path.routine).or_default();
            sums.own += path.cost;
            sums.calls += path.calls;
            sums.video_wait += path.video_wait;
            // A set, so that recursion counts once.
            let chain = std::iter::successors(Some(path), |path| path.caller.map(|caller| &self.paths[caller]));
            for routine in chain.map(|path| path.routine).collect::<HashSet<_>>() {
                routines.entry(routine).or_default().total += path.cost;
            }
        }
        let mut routines: Vec<_> = routines.into_iter().collect();
        routines.sort_by_key(|&(routine, sums)| (Reverse(sums.own), routine));
        routines
    }
}
