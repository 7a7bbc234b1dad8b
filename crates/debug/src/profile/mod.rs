//! `--profile`: where the time went.
//!
//! A *cost* is a number of instructions, or with `--machine` of cycles. Instructions can be counted at full speed from a
//! log of the calls. Cycles are charged step by step, which also tells them by line.

mod beam;
mod lines;
mod report;
mod waiting;

use std::collections::{BTreeMap, VecDeque};

use beam::Beam;
pub use beam::BeamPicture;
use lines::Lines;
use rustc_hash::FxHashMap;
use vgarun_cpu::{Role, Watchlist};
use vgarun_machine::tools::Skip;
use vgarun_machine::{Computer, FarAddress, Machine};
use waiting::{StatusRead, Waiting};

use crate::calls::{Calls, Move};
use crate::step::{Step, is_in_rom};
use crate::{SourceLine, Symbols};

/// Beyond these, as in deep recursion, a call is counted with its caller.
const MOST_PATHS: usize = 1 << 16;
const DEEPEST_PATH: u32 = 256;
/// More than the longest round of polling that the machine skips.
const REMEMBERED: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Routine {
    At(FarAddress),
    /// One of the ROM's handlers.
    Interrupt(u8),
}

/// A routine, as reached by one chain of calls.
struct Path {
    routine: Routine,
    caller: Option<usize>,
    /// Likely to be called next, which saves looking it up.
    latest_callee: Option<usize>,
    depth: u32,
    calls: u64,
    cost: u64,
    video_wait: u64,
}

impl Path {
    fn new(routine: Routine, caller: Option<usize>, depth: u32) -> Path {
        Path { routine, caller, latest_callee: None, depth, calls: 0, cost: 0, video_wait: 0 }
    }
}

/// An instruction that was stepped, and may turn out to be part of a loop that is skipped.
#[derive(Clone, Copy)]
struct Recent {
    path: usize,
    at: FarAddress,
    cost: u64,
    reads_status: bool,
}

#[derive(Default)]
struct PerFrame {
    /// The frames that have ended, and what had been spent in all and on waiting by then.
    frames: u64,
    cost: u64,
    waiting: u64,
    least_work: Option<u64>,
    most_work: (u64, u64),
}

/// Counts instructions or cycles by routine, by line and by frame.
#[derive(Default)]
pub struct Profile {
    computer: Option<Computer>,
    paths: Vec<Path>,
    path_numbers: FxHashMap<(usize, Routine), usize>,
    calls: Calls<usize>,
    recent: VecDeque<Recent>,
    /// The cost up to which the step in hand has been shared out among paths.
    counted: u64,
    waiting: Waiting,
    per_frame: PerFrame,
    /// Present with a `computer`, and for a compiled program.
    lines: Option<Lines>,
    beam: Option<Beam>,
}

impl Profile {
    /// A profile of a machine that is about to start.
    pub fn new(machine: &Machine) -> Profile {
        let (routine, computer) = (Routine::At(machine.registers().location()), machine.cpu().computer());
        let paths = vec![Path { calls: 1, ..Path::new(routine, None, 0) }];
        Profile { computer, paths, lines: computer.map(|_| Lines::default()), ..Profile::default() }
    }

    /// The same, which also follows the beam for [`Profile::picture`].
    pub fn with_picture(machine: &Machine) -> Profile {
        Profile { beam: Some(Beam::new(machine)), ..Profile::new(machine) }
    }

    /// The same, which tells instructions by line too if the program was compiled. Its routines alone would say little.
    pub fn for_source(self, symbols: &Symbols) -> Profile {
        Profile { lines: symbols.has_compiled_lines().then(|| Lines::of(symbols)).or(self.lines), ..self }
    }

    /// The same, which tells instructions by line whatever the program.
    pub fn by_line(self) -> Profile {
        Profile { lines: Some(Lines::default()), ..self }
    }

    /// What each source line has cost so far, if that is counted.
    pub fn cost_of_lines(&self, symbols: &Symbols) -> BTreeMap<SourceLine, u64> {
        self.lines.as_ref().map(|lines| lines.costs(symbols)).unwrap_or_default()
    }

    /// Adds what it must see. False if that is every step.
    pub(crate) fn watch(&self, list: &mut Watchlist) -> bool {
        list.logs = true;
        // DOS switches stacks as it starts and ends a program.
        list.add_outputs(Machine::SERVICE_PORTS);
        self.lines.is_none()
    }

    pub(crate) fn step(&mut self, step: &Step, machine: &Machine) {
        let (path, mut reads_status, is_timed) = (self.path(), false, self.computer.is_some());
        let (before, after) = if is_timed { (step.tick, machine.now()) } else { (step.count, machine.instructions()) };
        self.counted = before;
        Move::all_of(step, machine).for_each(|made| {
            // A stretch has no waits in it, so its instructions and ticks go together.
            let in_stretch = |count: u64| step.tick + (count - step.count);
            let ticks = if step.is_stretch {
                (in_stretch(made.counts.0), in_stretch(made.counts.1))
            } else {
                (step.tick, machine.now())
            };
            let costs = if is_timed { ticks } else { made.counts };
            reads_status = made.role == Some(Role::Input) && matches!(made.port, 0x3BA | 0x3DA);
            if reads_status {
                let read =
                    StatusRead { at: made.at, digest: made.digest, count: made.counts.0, cost: costs.0, tick: ticks.0 };
                if let Some((since, beam)) = self.waiting.note(read).zip(self.beam.as_mut()) {
                    beam.note_wait(since..ticks.0);
                }
            }
            self.count_up_to(costs.1);
            self.follow(&made);
            let path = self.path();
            if let Some(beam) = &mut self.beam {
                beam.note_routine(ticks.1, self.paths[path].routine);
            }
        });
        self.count_up_to(after);
        if let Some(lines) = &mut self.lines {
            self.paths[path].video_wait += step.video_wait(machine);
            lines.step(step, after - before, machine);
        }
        if step.code.is_some() {
            if self.recent.len() == REMEMBERED {
                self.recent.pop_front();
            }
            self.recent.push_back(Recent { path, at: step.at(), cost: after - before, reads_status });
        }
        if machine.frames() > self.per_frame.frames {
            self.end_frame(machine, after);
        }
    }

    fn path(&self) -> usize {
        self.calls.innermost().map_or(0, |call| call.note)
    }

    fn count_up_to(&mut self, cost: u64) {
        let path = self.path();
        self.paths[path].cost += cost - self.counted;
        self.counted = cost;
    }

    #[inline]
    fn follow(&mut self, made: &Move) {
        self.calls.unwind(made.stack_after);
        self.calls.enter(made, |caller| {
            let routine =
                made.vector.filter(|_| is_in_rom(made.next)).map_or(Routine::At(made.next), Routine::Interrupt);
            let caller = caller.map_or(0, |call| call.note);
            let depth = self.paths[caller].depth + 1;
            if self.paths.len() == MOST_PATHS || depth > DEEPEST_PATH || is_in_rom(made.at) && is_in_rom(made.next) {
                return caller;
            }
            let again = self.paths[caller].latest_callee.filter(|&callee| self.paths[callee].routine == routine);
            let number = again.unwrap_or_else(|| {
                *self.path_numbers.entry((caller, routine)).or_insert_with(|| {
                    self.paths.push(Path::new(routine, Some(caller), depth));
                    self.paths.len() - 1
                })
            });
            self.paths[caller].latest_callee = Some(number);
            self.paths[number].calls += 1;
            number
        });
    }

    pub(crate) fn skip(&mut self, skip: Skip) {
        let round = self.recent.range(self.recent.len().saturating_sub(skip.round_length as usize)..);
        let mut previous = self.recent.back().map_or(0, |recent| recent.path);
        for &Recent { path, at, cost, .. } in round.clone() {
            self.paths[path].cost += skip.rounds * cost;
            self.paths[path].calls += skip.rounds * u64::from(self.paths[path].caller == Some(previous));
            self.lines.iter_mut().for_each(|lines| lines.repeat(at, skip.rounds, cost));
            previous = path;
        }
        if round.into_iter().any(|recent| recent.reads_status) {
            self.waiting.skip(skip.rounds * skip.round_length, skip.rounds * skip.round_ticks);
        }
    }

    fn end_frame(&mut self, machine: &Machine, cost: u64) {
        let (before, waiting) = (&self.per_frame, self.waiting.cost);
        let work = cost.saturating_sub(before.cost + waiting - before.waiting);
        self.per_frame = PerFrame {
            frames: machine.frames(),
            cost,
            waiting,
            least_work: Some(before.least_work.map_or(work, |least| least.min(work))),
            most_work: if work > before.most_work.0 { (work, machine.frames()) } else { before.most_work },
        };
        self.beam.iter_mut().for_each(|beam| beam.end_frame(machine));
    }
}
