//! Running the machine with as little watching as the tools at work allow.

use std::{collections::BTreeSet, rc::Rc};

use vgarun_machine::{FarAddress, Host, Machine, Stop};
use vgarun_vga::View;

use crate::{
    Checks, Depth, Profile, Symbols, Trace, blame,
    goal::{Goal, Stride},
    points::Points,
    step::Step,
    timeline::{Search, Timeline},
};

/// [`Runner::run`] returns after so many ticks at full speed, or so many single steps.
const TICKS_IN_INTERVAL: u64 = 1 << 22;
const STEPS_IN_INTERVAL: u32 = 1 << 16;

/// The tools that see each instruction once, when it first runs.
#[derive(Default)]
pub struct Instruments {
    /// `--trace`.
    pub trace: Option<Trace>,
    /// `--check`.
    pub checks: Option<Checks>,
    /// `--profile`.
    pub profile: Option<Profile>,
    /// `--until`: the places at which to stop.
    pub until: Vec<FarAddress>,
}

impl Instruments {
    fn are_at_work(&self) -> bool {
        self.trace.as_ref().is_some_and(|trace| !trace.is_finished())
            || self.checks.is_some()
            || self.profile.is_some()
            || !self.until.is_empty()
    }

    fn is_at_until(&self, machine: &Machine) -> bool {
        self.until.iter().any(|place| place.linear() == machine.registers().location().linear())
    }
}

/// Why [`Runner::run`] returned.
#[derive(Debug)]
pub enum Event {
    /// The machine stopped by itself.
    Stop(Stop),
    /// It reached the place of `--until`.
    Until,
    /// It got where a debugger sent it.
    Arrived(Arrival),
    /// Nothing has happened for a while. However long a frame is, the caller gets to answer the user.
    Interval,
}

/// Where a debugger's command has led.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// Where it was meant to.
    Goal,
    /// To the breakpoint or watchpoint with this number, by the instruction at this address.
    Point(u32, FarAddress),
    /// As far back as history goes.
    StartOfHistory,
    /// Nowhere, since the user ended the search.
    Cancelled,
}

/// A machine, with its past and the tools that watch it.
pub struct Runner {
    /// The tools at work.
    pub instruments: Instruments,
    /// Whether a recording is being made or played, which a change by a debugger would spoil.
    pub is_on_tape: bool,
    pub(crate) timeline: Timeline,
    pub(crate) symbols: Rc<Symbols>,
    pub(crate) points: Points,
    pub(crate) goal: Goal,
    /// The ticks at which the user has stood. Steps end there too, so that going back and forth always comes home.
    landmarks: BTreeSet<u64>,
    /// An arrival that fell on the same step as a stop of the machine's, and is reported next.
    pending: Option<Event>,
    step: Step,
}

impl Runner {
    /// `history` is needed for going back and for blame. `is_cancelled` lets the user end a long search of it.
    pub fn new(
        machine: Machine,
        symbols: Rc<Symbols>,
        instruments: Instruments,
        history: Option<Depth>,
        is_cancelled: fn() -> bool,
    ) -> Runner {
        let pending = instruments.is_at_until(&machine).then_some(Event::Until);
        let mut timeline = Timeline::new(machine, history);
        timeline.is_cancelled = is_cancelled;
        let (points, goal, landmarks, step) = Default::default();
        Runner { instruments, is_on_tape: false, timeline, symbols, points, goal, landmarks, pending, step }
    }

    /// The machine as it is now.
    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    /// The program's symbols.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The furthest that the machine has got, wherever it has gone back to since.
    pub fn latest_tick(&self) -> u64 {
        self.timeline.frontier()
    }

    /// See [`Machine::set_drawing`].
    pub fn set_drawing(&mut self, on: bool) {
        self.timeline.set_drawing(on);
    }

    /// Runs until something happens, and never past the tick `deadline`.
    pub fn run(&mut self, host: &mut dyn Host, deadline: u64) -> Event {
        for _ in 0..STEPS_IN_INTERVAL {
            if let Some(event) = self.pending.take() {
                return event;
            }
            if self.timeline.now() >= deadline {
                return Event::Stop(Stop::Deadline);
            }
            let is_observed = self.timeline.now() >= self.timeline.frontier() && self.instruments.are_at_work();
            let stop = if is_observed || self.goal.needs_steps() || !self.points.by_number.is_empty() {
                self.take_step(host, deadline, is_observed)
            } else {
                let end_of_interval = self.timeline.now() + TICKS_IN_INTERVAL;
                let stop = self.timeline.run(host, deadline.min(end_of_interval));
                if stop.is_none() && self.timeline.now() == end_of_interval {
                    return Event::Interval;
                }
                stop
            };
            if matches!(self.goal, Goal::Frame(number) if self.machine().frames() >= number) {
                self.pending.get_or_insert(Event::Arrived(Arrival::Goal));
            }
            if let Some(stop) = stop {
                return Event::Stop(stop);
            }
        }
        Event::Interval
    }

    fn take_step(&mut self, host: &mut dyn Host, deadline: u64, is_observed: bool) -> Option<Stop> {
        let next_landmark = self.goal.counts_steps().then(|| self.landmarks.range(self.timeline.now() + 1..).next());
        let landmark = next_landmark.flatten().copied().unwrap_or(u64::MAX);
        let stop = self.timeline.step(host, deadline.min(landmark), &mut self.step);
        let (step, machine, instruments) = (&self.step, self.timeline.machine(), &mut self.instruments);
        if is_observed {
            instruments.trace.iter_mut().for_each(|trace| trace.step(step, machine));
            instruments.checks.iter_mut().for_each(|checks| checks.step(step, machine));
            instruments.profile.iter_mut().for_each(|profile| profile.step(step, machine));
        }

        let has_met_goal = self.goal.is_met_by(step, machine, machine.now() == landmark);
        if let Some((number, _)) = self.points.set_off_by(step, machine) {
            self.pending = Some(Event::Arrived(Arrival::Point(number, step.at())));
        } else if is_observed && instruments.is_at_until(machine) && step.is_complete(machine) {
            self.pending = Some(Event::Until);
        } else if has_met_goal {
            self.pending = Some(Event::Arrived(Arrival::Goal));
        } else if !self.goal.counts_steps()
            && let Some(skip) = self.timeline.skip_polling(deadline)
            && is_observed
        {
            instruments.trace.iter_mut().for_each(|trace| trace.skip(skip));
            instruments.profile.iter_mut().for_each(|profile| profile.skip(skip));
        }
        stop
    }

    /// Sets out from where the user stands.
    pub(crate) fn aim(&mut self, goal: Goal) {
        self.landmarks.insert(self.timeline.now());
        (self.goal, self.pending) = (goal, None);
    }

    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Machine)) -> Result<(), &'static str> {
        if self.is_on_tape {
            return Err("The guest cannot be changed while a recording is made or replayed.");
        }
        self.landmarks.split_off(&self.timeline.now());
        self.timeline.edit(change);
        Ok(())
    }

    pub(crate) fn step_back(&mut self, count: usize, stride: Stride) -> Arrival {
        self.aim(Goal::Onward);
        let now = self.timeline.now();
        let search = Search { until: now.saturating_sub(1), count, skips_polling: false };
        let ends =
            self.timeline.search(search, |step, machine| stride.can_end_after(step, machine).then(|| machine.now()));
        if (self.timeline.is_cancelled)() {
            return self.go_back(now, None);
        }
        let landmarks = self.landmarks.range(self.timeline.start()..now).rev().take(count);
        let ends: BTreeSet<u64> = ends.into_iter().chain(landmarks.copied()).chain([self.timeline.start()]).collect();
        self.go_back(now, ends.range(..now).nth_back(count.max(1) - 1).map(|&tick| (tick, Arrival::Goal)))
    }

    /// The ROM has taken over by the time of a crash, so this goes back to the instruction that faulted.
    pub(crate) fn undo_crash(&mut self) {
        self.step_back(1, Stride::Program);
    }

    /// Goes back to the latest breakpoint, or to just before the latest instruction that set off a watchpoint.
    pub(crate) fn continue_back(&mut self) -> Arrival {
        self.aim(Goal::Onward);
        let (now, points) = (self.timeline.now(), &mut self.points);
        let until = if points.by_number.is_empty() { 0 } else { now };
        let found = self.timeline.latest(until, |step, machine| {
            let (number, is_break) = points.set_off_by(step, machine)?;
            let tick = if is_break { machine.now() } else { step.tick };
            (tick < now).then_some((tick, Arrival::Point(number, step.at())))
        });
        self.go_back(now, found)
    }

    fn go_back(&mut self, from: u64, found: Option<(u64, Arrival)>) -> Arrival {
        let otherwise =
            if (self.timeline.is_cancelled)() { (from, Arrival::Cancelled) } else { (0, Arrival::StartOfHistory) };
        let (tick, arrival) = found.unwrap_or(otherwise);
        self.timeline.seek(tick);
        arrival
    }

    /// Tells what last wrote a pixel and its palette entry. The guest's last graphics are meant if it has left them
    /// just to exit.
    pub fn blame(&mut self, symbols: &Symbols, view: View, x: u32, y: u32) -> Result<String, String> {
        self.timeline.excursion(|timeline| blame::explain(timeline, symbols, view, x, y))
    }
}
