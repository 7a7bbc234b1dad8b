//! Running the machine with as little watching as the tools at work allow.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use vgarun_cpu::Watchlist;
use vgarun_machine::{FarAddress, Host, Machine, Stop};
use vgarun_vga::View;

use crate::goal::{Goal, Stride};
use crate::points::{Points, is_at_any};
use crate::step::Step;
use crate::timeline::{Search, Timeline};
use crate::trace::tail;
use crate::{Blame, Checks, Depth, Profile, Stopwatch, Symbols, Trace, TraceFilter, TraceFormat, blame};

/// [`Runner::run`] returns once so many ticks have passed, or so many steps.
const TICKS_IN_INTERVAL: u64 = 1 << 22;
const STEPS_IN_INTERVAL: u32 = 1 << 16;

/// The tools that watch the run once, as it first happens.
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
        self.is_tracing() || self.checks.is_some() || self.profile.is_some() || !self.until.is_empty()
    }

    fn is_tracing(&self) -> bool {
        self.trace.as_ref().is_some_and(|trace| !trace.is_finished())
    }

    /// Adds what they must see next. False if that is every step.
    fn watch(&self, machine: &Machine, list: &mut Watchlist) -> bool {
        list.places.extend(self.until.iter().map(|place| place.linear()));
        !self.is_tracing()
            && self.profile.as_ref().is_none_or(|profile| profile.watch(list))
            && self.checks.as_ref().is_none_or(|checks| checks.watch(machine, list))
    }
}

/// A machine, with its past and the tools that watch it.
pub struct Runner {
    /// The tools at work.
    pub instruments: Instruments,
    /// Unlike the instruments, these also time what runs again after going back.
    pub stopwatches: Vec<Stopwatch>,
    /// Whether a recording is being made or played, which a change by a debugger would spoil.
    pub is_bound_to_recording: bool,
    pub(crate) timeline: Timeline,
    pub(crate) symbols: Rc<Symbols>,
    pub(crate) points: Points,
    pub(crate) goal: Goal,
    /// The ticks at which the user has stood. Steps end there too, so that going back and forth always comes home.
    landmarks: BTreeSet<u64>,
    /// A tool's stop that fell on the same step as one of the machine's, and is reported next.
    pending: Option<Stop>,
    step: Step,
    watchlist: Watchlist,
    /// A trace of just the last so many lines, which sees nothing until the run is over.
    tail: Option<(Trace, u64)>,
}

impl Runner {
    /// `history` is needed for going back and for blame. `is_cancelled` lets the user end a long search of it.
    pub fn new(
        machine: Machine,
        symbols: Rc<Symbols>,
        mut instruments: Instruments,
        history: Option<Depth>,
        is_cancelled: fn() -> bool,
    ) -> Runner {
        let pending = is_at_any(&instruments.until, &machine).then_some(Stop::Until);
        // Under a debugger, the lines depend on where the user has stopped, which no replay would repeat.
        let lines = instruments.trace.as_ref().and_then(Trace::tail_length).filter(|_| history != Some(Depth::Full));
        let tail = lines.and_then(|lines| Some((instruments.trace.take()?, lines)));
        let timeline = Timeline::new(machine, history.max(lines.map(|_| Depth::Light)), is_cancelled);
        let (points, goal, landmarks, step, watchlist) = Default::default();
        Runner {
            instruments,
            stopwatches: Vec::new(),
            is_bound_to_recording: false,
            timeline,
            symbols,
            points,
            goal,
            landmarks,
            pending,
            step,
            watchlist,
            tail,
        }
    }

    /// Has every tool see every instruction, from the start. That changes nothing but the speed, which is how the tools'
    /// shortcuts are tested.
    #[must_use]
    pub fn stepping_everything(mut self) -> Runner {
        self.timeline.steps_everything = true;
        self.instruments.trace = self.instruments.trace.take().or(self.tail.take().map(|(trace, _)| trace));
        self
    }

    /// Whether a trace is being made, or will be at the end.
    pub fn has_trace(&self) -> bool {
        self.instruments.trace.is_some() || self.tail.is_some()
    }

    /// Writes all that the trace still holds back, at the end of the run.
    pub fn finish_trace(&mut self) -> io::Result<()> {
        if let Some((mut trace, lines)) = self.tail.take() {
            tail::replay(&mut trace, lines, &mut self.timeline);
            return trace.finish();
        }
        self.instruments.trace.take().map_or(Ok(()), |mut trace| trace.finish())
    }

    /// Replays the run for `checks` that were made for its start, as far as that is cheap. `None` if that is too long ago.
    pub fn review(&mut self, mut checks: Checks) -> Option<Checks> {
        (self.timeline.start() == 0).then(|| checks.review(&mut self.timeline))?;
        Some(checks)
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

    /// Runs until something happens, and never past the tick `deadline`. `None` if nothing has for a while: however long
    /// a frame is, the caller gets to answer the user.
    pub fn run(&mut self, host: &mut dyn Host, deadline: u64) -> Option<Stop> {
        let end_of_interval = self.timeline.now() + TICKS_IN_INTERVAL;
        for _ in 0..STEPS_IN_INTERVAL {
            if self.pending.is_some() {
                return self.pending.take();
            }
            if self.timeline.now() >= deadline {
                return Some(Stop::Deadline);
            }
            if self.timeline.now() >= end_of_interval {
                break;
            }
            let is_observed = self.timeline.now() >= self.timeline.frontier() && self.instruments.are_at_work();
            let has_points = !self.points.is_empty() || !self.stopwatches.is_empty();
            let stop = if is_observed || self.goal.needs_watching() || has_points {
                self.take_step(host, deadline, is_observed)
            } else {
                self.timeline.run(host, deadline.min(end_of_interval))
            };
            if matches!(self.goal, Goal::Frame(number) if self.machine().frames() >= number) {
                self.pending.get_or_insert(Stop::Reached);
            }
            if stop.is_some() {
                return stop;
            }
        }
        None
    }

    /// Brings the watchlist up to date. False if some tool must see every step.
    fn gather_watchlist(&mut self, is_observed: bool) -> bool {
        let (machine, list) = (self.timeline.machine(), &mut self.watchlist);
        list.clear();
        self.stopwatches.iter().for_each(|stopwatch| stopwatch.watch(list));
        (!is_observed || self.instruments.watch(machine, list))
            && self.goal.watch(list)
            && self.points.watch(Some(machine), list)
    }

    /// Makes a step or runs a stretch, and shows it to the tools.
    fn take_step(&mut self, host: &mut dyn Host, deadline: u64, is_observed: bool) -> Option<Stop> {
        let next_landmark = self.goal.counts_steps().then(|| self.landmarks.range(self.timeline.now() + 1..).next());
        let landmark = next_landmark.flatten().copied().unwrap_or(u64::MAX);
        let may_run = !self.step.is_followed_by_step && self.gather_watchlist(is_observed);
        let list = may_run.then_some(&self.watchlist);
        let stop = self.timeline.step_or_run(host, deadline.min(landmark), list, &mut self.step);
        for stopwatch in &mut self.stopwatches {
            if stopwatch.step(&self.step, self.timeline.machine()) {
                self.timeline.forget_polling();
            }
        }
        let (step, machine, instruments) = (&self.step, self.timeline.machine(), &mut self.instruments);
        if is_observed {
            instruments.trace.iter_mut().for_each(|trace| trace.step(step, machine));
            instruments.checks.iter_mut().for_each(|checks| checks.step(step, machine));
            instruments.profile.iter_mut().for_each(|profile| profile.step(step, machine));
        }

        let has_met_goal = self.goal.is_met_by(step, machine, machine.now() == landmark);
        let hits_before = self.points.hits;
        let is_at_until = || is_observed && is_at_any(&instruments.until, machine) && step.is_complete(machine);
        self.pending = match self.points.set_off_by(step, machine, false) {
            None if is_at_until() => Some(Stop::Until),
            None if has_met_goal => Some(Stop::Reached),
            stop => stop,
        };
        if self.points.hits != hits_before {
            self.timeline.forget_polling();
        } else if self.pending.is_none()
            && !self.goal.counts_steps()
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

    pub(crate) fn edit(&mut self, written: Range<u32>, change: impl FnOnce(&mut Machine)) -> Result<(), &'static str> {
        if self.is_bound_to_recording {
            return Err("The guest cannot be changed while a recording is made or replayed.");
        }
        self.landmarks.split_off(&self.timeline.now());
        self.timeline.edit(written, change);
        Ok(())
    }

    pub(crate) fn step_back(&mut self, count: usize, stride: Stride) -> Stop {
        self.aim(Goal::Onward);
        let now = self.timeline.now();
        let search = Search { until: now.saturating_sub(1), count, skips_polling: false, watchlist: None };
        let ends =
            self.timeline.search(search, |step, machine| stride.can_end_after(step, machine).then(|| machine.now()));
        if (self.timeline.is_cancelled)() {
            return self.go_back(now, None);
        }
        let landmarks = self.landmarks.range(self.timeline.start()..now).rev().take(count);
        let ends: BTreeSet<u64> = ends.into_iter().chain(landmarks.copied()).chain([self.timeline.start()]).collect();
        self.go_back(now, ends.range(..now).nth_back(count.max(1) - 1).map(|&tick| (tick, Stop::Reached)))
    }

    /// The ROM has taken over by the time of a crash, so this goes back to the instruction that faulted.
    pub(crate) fn undo_crash(&mut self) {
        self.step_back(1, Stride::Program);
    }

    /// Goes back to the latest breakpoint, or to just before the latest instruction that set off a watchpoint.
    pub(crate) fn continue_back(&mut self) -> Stop {
        self.aim(Goal::Onward);
        let (now, points) = (self.timeline.now(), &mut self.points);
        let until = if points.is_empty() { 0 } else { now };
        let mut list = Watchlist::default();
        let list = points.watch(None, &mut list).then_some(&list);
        let found = self.timeline.latest(until, list, |step, machine| {
            match points.set_off_by(step, machine, true)? {
                Stop::Watchpoint { number, .. } => Some((step.tick, Stop::Watchpoint { number, by: None })),
                breakpoint => Some((machine.now(), breakpoint)),
            }
            .filter(|&(tick, _)| tick < now)
        });
        self.go_back(now, found)
    }

    fn go_back(&mut self, from: u64, found: Option<(u64, Stop)>) -> Stop {
        let otherwise =
            if (self.timeline.is_cancelled)() { (from, Stop::Interrupted) } else { (0, Stop::StartOfHistory) };
        let (tick, stop) = found.unwrap_or(otherwise);
        self.seek(tick);
        stop
    }

    /// Goes to any tick between the start of history and the latest.
    pub fn seek(&mut self, tick: u64) {
        self.timeline.seek(tick);
        self.stopwatches.iter_mut().for_each(|stopwatch| stopwatch.go_back(tick));
    }

    /// Goes to the end of a frame that has been reached before. The machine's picture is then of that frame.
    pub fn seek_frame(&mut self, frame: u64) {
        self.timeline.seek_frame(frame);
        self.seek(self.timeline.now());
    }

    /// Writes the last so many lines of the trace that leads up to the present.
    pub fn trace_recent_past(&mut self, sink: Box<dyn io::Write>, lines: usize) -> io::Result<()> {
        let filter = TraceFilter { last: Some(lines), ..TraceFilter::default() };
        let mut trace = Trace::new(sink, TraceFormat::Text, filter, Rc::clone(&self.symbols));
        tail::replay(&mut trace, lines as u64, &mut self.timeline);
        trace.finish()
    }

    /// Tells what last wrote a pixel and its palette entry. The guest's last graphics are meant if it has left them
    /// just to exit.
    pub fn blame(&mut self, view: View, x: u32, y: u32) -> Result<Blame, String> {
        self.timeline.excursion(|timeline| blame::blame(timeline, &self.symbols, view, x, y))
    }
}
