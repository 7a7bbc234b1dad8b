//! A stopwatch between two places in the program.

use std::fmt;

use vgarun_cpu::Watchlist;
use vgarun_machine::{FarAddress, Machine};

use crate::describe::time::Span;
use crate::points::is_at_any;
use crate::step::Step;

/// It starts as the instruction at one place begins, and stops on arrival at another. Each such trip is a lap. With one
/// place for both, a lap is one round of the loop that the place lies in.
#[derive(Default)]
pub struct Stopwatch {
    /// The two places as the user wrote them.
    name: String,
    from: Vec<FarAddress>,
    to: Vec<FarAddress>,
    started_at: Option<u64>,
    /// The tick at which the latest lap ended. After going back, the laps until then are not counted again.
    counted_until: u64,
    pub(crate) laps: u64,
    /// In ticks, as are the next.
    total: u64,
    shortest: u64,
    longest: u64,
    latest: Span,
}

impl Stopwatch {
    /// Each of the two is a place's name and its addresses, of which a line in a macro has several.
    pub fn new(from: (&str, Vec<FarAddress>), to: (&str, Vec<FarAddress>)) -> Stopwatch {
        let name = format!("from {} to {}", from.0, to.0).replace(char::is_control, "?");
        Stopwatch { name, from: from.1, to: to.1, shortest: u64::MAX, ..Stopwatch::default() }
    }

    pub(crate) fn watch(&self, list: &mut Watchlist) {
        list.places.extend(self.from.iter().chain(&self.to).map(|place| place.linear()));
    }

    /// True if the step has started or stopped it, so that no loop with that step in it may be skipped.
    pub(crate) fn step(&mut self, step: &Step, machine: &Machine) -> bool {
        let starts = step.code.is_some() && self.from.iter().any(|place| place.linear() == step.at().linear());
        if starts && step.tick >= self.counted_until {
            self.started_at.get_or_insert(step.tick);
        }
        let stops = step.is_complete(machine) && is_at_any(&self.to, machine);
        if let Some(start) = self.started_at.take_if(|start| stops && *start < machine.now()) {
            let ticks = machine.now() - start;
            (self.laps, self.total, self.counted_until) = (self.laps + 1, self.total + ticks, machine.now());
            (self.shortest, self.longest) = (self.shortest.min(ticks), self.longest.max(ticks));
            self.latest = Span::of(ticks, machine);
        }
        starts || stops
    }

    /// The machine has gone back to `tick`, which undoes any start since.
    pub(crate) fn go_back(&mut self, tick: u64) {
        self.started_at.take_if(|start| *start >= tick);
    }
}

impl fmt::Display for Stopwatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Stopwatch { name, laps, latest, .. } = self;
        match laps {
            0 => write!(f, "Stopwatch {name}: no lap yet"),
            1 => write!(f, "Stopwatch {name}: {latest}"),
            _ => {
                let mean = latest.with_ticks((self.total + laps / 2) / laps);
                let (shortest, longest) = (self.shortest, self.longest);
                write!(f, "Stopwatch {name}: {laps} laps of {mean} on average, from {shortest} to {longest}; ")?;
                write!(f, "the last took {}", latest.ticks)
            }
        }
    }
}
