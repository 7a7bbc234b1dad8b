//! `--trace`: one line for each instruction.

mod effects;
mod fold;
mod json;
mod numbers;
mod output;
pub(crate) mod tail;
mod text;

use std::io;
use std::ops::Range;
use std::rc::Rc;

use fold::{Fold, Verdict};
use numbers::Counter;
use output::Output;
use vgarun_machine::tools::Skip;
use vgarun_machine::{FarAddress, Machine};

use crate::step::Step;
use crate::{Symbols, describe};

/// How lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceFormat {
    /// Columns, for people.
    Text,
    /// A JSON object on each line, for programs.
    JsonLines,
}

/// Which lines are written.
#[derive(Default)]
pub struct TraceFilter {
    /// None before one of these places is reached, unless there are none.
    pub from: Vec<FarAddress>,
    /// Only those inside the routine that starts here.
    pub inside: Option<FarAddress>,
    /// Only the first so many.
    pub limit: Option<u64>,
    /// Only the last so many.
    pub last: Option<usize>,
}

/// The routine of [`TraceFilter::inside`].
enum Routine {
    /// From its label to the next.
    Labelled(Range<u32>),
    /// With no label to end it, from each entry until the stack rises above where it was then.
    Entered { at: u32, stack_pointer: Option<u16> },
}

/// A trace in the making.
pub struct Trace {
    format: TraceFormat,
    symbols: Rc<Symbols>,
    from: Vec<FarAddress>,
    routine: Option<Routine>,
    fold: Fold,
    /// The device's interrupt that led to the next instruction.
    interrupted_by: Option<String>,
    counter: Counter,
    output: Output,
}

impl Trace {
    /// A trace that writes to `sink`, which need not be buffered.
    pub fn new(sink: Box<dyn io::Write>, format: TraceFormat, filter: TraceFilter, symbols: Rc<Symbols>) -> Trace {
        let TraceFilter { from, inside, limit, last } = filter;
        let routine = |at| symbols.routine(at).map_or(Routine::Entered { at, stack_pointer: None }, Routine::Labelled);
        let (routine, output) = (inside.map(FarAddress::linear).map(routine), Output::new(sink, limit, last));
        let (fold, interrupted_by, counter) = Default::default();
        Trace { format, symbols, from, routine, fold, interrupted_by, counter, output }
    }

    /// Passes on the lines that are ready, and reports any failure to write since the last call.
    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Writes all that is held back.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        self.end_fold();
        self.output.finish()
    }

    /// How many lines it keeps, if those are simply the last of all.
    pub(crate) fn tail_length(&self) -> Option<u64> {
        self.output.tail_length().filter(|_| self.from.is_empty() && self.routine.is_none())
    }

    /// Forgets all that a trace with a [`tail_length`](Self::tail_length) has seen.
    fn restart(&mut self) {
        (self.fold, self.interrupted_by) = Default::default();
        self.output.restart();
    }

    /// For a trace with a [`tail_length`](Self::tail_length).
    fn lines_written(&self) -> u64 {
        u64::MAX - self.output.lines_left
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.output.is_closed()
    }

    pub(crate) fn step(&mut self, step: &Step, machine: &Machine) {
        let Some(code) = &step.code else {
            if let Some((vector, source)) = step.interrupt() {
                self.interrupted_by = describe::interrupt(vector, source, &step.before);
            }
            return;
        };
        let cause = self.interrupted_by.take();
        let is_shown = self.shows(step);
        let verdict = self.fold.judge(step, is_shown);
        if verdict == Verdict::Ended {
            self.end_fold();
        }
        if !is_shown {
            return;
        }
        let effects = effects::Effects { step, machine, symbols: &self.symbols, cause };
        let append = |line: &mut Vec<u8>| match self.format {
            TraceFormat::Text => text::instruction(line, &mut self.counter, code, &effects),
            TraceFormat::JsonLines => json::instruction(line, code, &effects),
        };
        if verdict == Verdict::Hold { self.fold.hold(append) } else { self.output.write(append) }
    }

    pub(crate) fn skip(&mut self, skip: Skip) {
        self.fold.skip(skip);
    }

    fn shows(&mut self, step: &Step) -> bool {
        let (here, sp) = (step.at().linear(), step.before.sp());
        if self.from.iter().any(|place| place.linear() == here) {
            self.from.clear();
        }
        let is_inside = match &mut self.routine {
            None => true,
            Some(Routine::Labelled(addresses)) => addresses.contains(&here),
            Some(Routine::Entered { at, stack_pointer }) => {
                stack_pointer.take_if(|entry| sp > *entry);
                if here == *at {
                    stack_pointer.get_or_insert(sp);
                }
                stack_pointer.is_some()
            }
        };
        is_inside && self.from.is_empty()
    }

    #[cold]
    fn end_fold(&mut self) {
        let Some((summary, last_round)) = self.fold.take() else { return };
        self.output.write(|line| match self.format {
            TraceFormat::Text => text::fold(line, &mut self.counter, &summary, &self.symbols),
            TraceFormat::JsonLines => json::fold(line, &summary),
        });
        for held in last_round.split_inclusive(|&byte| byte == b'\n') {
            self.output.write(|line| line.extend(held));
        }
    }
}
