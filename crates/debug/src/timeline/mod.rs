//! A machine that can be put back to any earlier tick, by replaying from a snapshot.

mod history;
mod journal;

use std::collections::VecDeque;
use std::ops::Range;

pub use history::Depth;
use history::{History, Moment};
use journal::JournalledHost;
use vgarun_cpu::Watchlist;
use vgarun_machine::tools::Skip;
use vgarun_machine::{Host, Machine, Stop};

use crate::step::Step;

/// Going back leaves a snapshot this many ticks earlier still, since the next step back is likely to land there.
const RUN_UP: u64 = 1 << 14;

/// In ticks. However long a frame is, a search gets to ask whether it should go on.
const LONGEST_STRETCH: u64 = 1 << 22;

pub(crate) struct Timeline {
    present: Moment,
    history: Option<History>,
    /// The latest tick that has been reached. Before it, everything has happened already.
    frontier: u64,
    /// Just after a skip, the machine is not yet exactly as a replay would find it.
    exact_from: u64,
    /// The tick of each edit, and the linear addresses that it wrote.
    pub(crate) edits: Vec<(u64, Range<u32>)>,
    /// Asked now and then during a long search: whether the user has had enough.
    pub(crate) is_cancelled: fn() -> bool,
    /// Whether every watchlist is taken to have everything on it.
    pub(crate) steps_everything: bool,
}

/// How to search the past.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    /// Steps that end after this tick are left out.
    pub(crate) until: u64,
    /// How many finds are wanted.
    pub(crate) count: usize,
    /// Whether repeated rounds of a polling loop can be passed over.
    pub(crate) skips_polling: bool,
    /// The steps that must be seen, or `None` for all.
    pub(crate) watchlist: Option<&'a Watchlist>,
}

impl Timeline {
    pub(crate) fn new(machine: Machine, depth: Option<Depth>, is_cancelled: fn() -> bool) -> Timeline {
        let (frontier, present) = (machine.now(), Moment { machine, next_answer: 0 });
        let history = depth.map(|depth| History::new(&present, depth));
        Timeline { present, history, frontier, exact_from: 0, edits: Vec::new(), is_cancelled, steps_everything: false }
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.present.machine
    }

    pub(crate) fn now(&self) -> u64 {
        self.present.machine.now()
    }

    pub(crate) fn frontier(&self) -> u64 {
        self.frontier
    }

    /// The earliest tick that can be gone back to.
    pub(crate) fn start(&self) -> u64 {
        self.history.as_ref().map_or(self.now(), History::start)
    }

    pub(crate) fn set_drawing(&mut self, on: bool) {
        self.present.machine.set_drawing(on);
    }

    /// Runs at full speed. It may stop early, with no reason to give.
    pub(crate) fn run(&mut self, outside: &mut dyn Host, deadline: u64) -> Option<Stop> {
        let limit = deadline.min(self.snapshot_due());
        self.advance(outside, limit, |machine, host, limit| Some(machine.run(host, limit)))
    }

    /// Makes one step, or if there is a `list` and that is not on it, runs a stretch.
    #[inline(always)]
    pub(crate) fn step_or_run(
        &mut self,
        outside: &mut dyn Host,
        deadline: u64,
        list: Option<&Watchlist>,
        step: &mut Step,
    ) -> Option<Stop> {
        let Some(list) = list.filter(|_| !self.steps_everything) else { return self.step(outside, deadline, step) };
        let stretch = (list, self.snapshot_due().min(self.now() + LONGEST_STRETCH));
        self.advance(outside, deadline, |machine, host, limit| step.take_or_run(machine, host, limit, stretch))
    }

    fn snapshot_due(&self) -> u64 {
        let due = self.history.as_ref().map_or(u64::MAX, |history| history.next_snapshot_due(self.machine()));
        due.max(self.now() + 1)
    }

    #[inline(always)]
    pub(crate) fn step(&mut self, outside: &mut dyn Host, deadline: u64, step: &mut Step) -> Option<Stop> {
        self.advance(outside, deadline, |machine, host, limit| step.take(machine, host, limit))
    }

    #[inline(always)]
    fn advance(
        &mut self,
        outside: &mut dyn Host,
        deadline: u64,
        go: impl FnOnce(&mut Machine, &mut dyn Host, u64) -> Option<Stop>,
    ) -> Option<Stop> {
        let limit = self.limit(deadline);
        let (began, Moment { machine, next_answer }) = (self.now(), &mut self.present);
        let stop = match &mut self.history {
            None => go(machine, outside, limit),
            Some(history) => {
                let host = &mut JournalledHost { journal: &mut history.journal, next: next_answer, outside };
                let stop = go(machine, host, limit);
                let now = machine.now();
                if let Some(edit) = history.next_edit(began).filter(|edit| edit.machine.now() == now) {
                    self.present = edit.clone();
                } else if now >= self.exact_from
                    && (now >= history.next_snapshot_due(machine) || history.is_journal_full())
                {
                    history.keep(&self.present);
                }
                stop
            }
        };
        self.frontier = self.frontier.max(self.now());
        stop.filter(|stop| !matches!(stop, Stop::Deadline))
    }

    /// A replay must pause where the user changed the machine, and where the past ends.
    fn limit(&self, deadline: u64) -> u64 {
        let Some(history) = self.history.as_ref().filter(|_| self.now() < self.frontier) else { return deadline };
        deadline.min(history.next_edit(self.now()).map_or(self.frontier, |edit| edit.machine.now()))
    }

    #[inline(always)]
    pub(crate) fn skip_polling(&mut self, deadline: u64) -> Option<Skip> {
        let limit = self.limit(deadline);
        let skip = self.present.machine.skip_polling(limit)?;
        self.exact_from = self.now() + skip.round_ticks;
        self.frontier = self.frontier.max(self.now());
        Some(skip)
    }

    /// See [`Machine::forget_polling`].
    pub(crate) fn forget_polling(&mut self) {
        self.present.machine.forget_polling();
    }

    /// Changes the machine, and with that the memory that is `written`. What was to come after this tick is forgotten.
    pub(crate) fn edit(&mut self, written: Range<u32>, change: impl FnOnce(&mut Machine)) {
        change(&mut self.present.machine);
        self.frontier = self.now();
        self.edits.retain(|&(tick, _)| tick <= self.frontier);
        self.edits.push((self.frontier, written));
        if let Some(history) = &mut self.history {
            history.keep_edit(&self.present);
        }
    }

    /// Goes to a tick between the start of history and the frontier.
    pub(crate) fn seek(&mut self, tick: u64) {
        let Some(history) = &self.history else { return };
        let tick = tick.clamp(history.start(), self.frontier);
        let snapshot = history.latest_at(tick);
        if !(snapshot.machine.now()..=tick).contains(&self.now()) {
            (self.present, self.exact_from) = (snapshot.clone(), 0);
        }
        // Without a debugger, only searches visit the past, and nobody sees their frames.
        if history.depth != Depth::Full {
            self.present.machine.set_drawing(false);
        }
        if tick - self.now() > 4 * RUN_UP {
            self.replay_until(tick - RUN_UP);
            self.history.iter_mut().for_each(|history| history.keep(&self.present));
        }
        self.replay_until(tick);
    }

    /// Goes to the end of a frame, which is drawn, or as near to that as history reaches.
    pub(crate) fn seek_frame(&mut self, frame: u64) {
        let Some(history) = &self.history else { return };
        let snapshot = history.latest_before_frame(frame);
        if self.machine().frames() >= frame || self.now() < snapshot.machine.now() {
            (self.present, self.exact_from) = (snapshot.clone(), 0);
        }
        while self.machine().frames() < frame && self.now() < self.frontier {
            self.set_drawing(self.machine().frames() + 1 == frame);
            self.run(&mut (), self.frontier);
        }
        self.set_drawing(true);
    }

    fn replay_until(&mut self, tick: u64) {
        while self.now() < tick {
            self.run(&mut (), tick);
        }
    }

    /// The latest steps for which `find` gives something, latest first. It is shown each step and the machine after
    /// it, in periods that go ever further back. The machine is left somewhere in the past.
    pub(crate) fn search<T>(&mut self, search: Search, mut find: impl FnMut(&Step, &Machine) -> Option<T>) -> Vec<T> {
        let (mut found, mut step) = (Vec::new(), Step::default());
        let (mut end, mut length) = (search.until, RUN_UP / 16);
        while found.len() < search.count && end > self.start() {
            self.seek(end.saturating_sub(length));
            let (begin, mut in_period) = (self.now(), VecDeque::new());
            while self.now() < end {
                let stop = self.step_or_run(&mut (), end, search.watchlist, &mut step);
                if (stop.is_some() || self.now() - step.tick >= RUN_UP) && (self.is_cancelled)() {
                    return found;
                }
                // An instruction of many cycles runs to its end, even past a deadline.
                if self.now() <= search.until {
                    in_period.extend(find(&step, self.machine()));
                }
                if in_period.len() > search.count - found.len() {
                    in_period.pop_front();
                }
                if search.skips_polling {
                    self.skip_polling(end);
                }
            }
            found.extend(in_period.into_iter().rev());
            (end, length) = (begin, length.saturating_mul(4));
        }
        found
    }

    /// The latest step up to `until` for which `find` gives something.
    pub(crate) fn latest<T>(
        &mut self,
        until: u64,
        watchlist: Option<&Watchlist>,
        find: impl FnMut(&Step, &Machine) -> Option<T>,
    ) -> Option<T> {
        self.search(Search { until, count: 1, skips_polling: true, watchlist }, find).pop()
    }

    /// Lets `explore` wander through the past, and then returns to the present.
    pub(crate) fn excursion<T>(&mut self, explore: impl FnOnce(&mut Timeline) -> T) -> T {
        let (present, exact_from) = (self.present.clone(), self.exact_from);
        let result = explore(self);
        (self.present, self.exact_from) = (present, exact_from);
        result
    }
}
