//! `--profile`: where the instructions went.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fmt::Write,
};

use rustc_hash::FxHashMap;
use vgarun_cpu::{Role, Watchlist};
use vgarun_machine::{FarAddress, Machine, Skip};

use crate::{
    Symbols,
    calls::{Calls, Move},
    describe,
    step::{Step, is_in_rom},
};

const ROUTINES_SHOWN: usize = 30;
/// Beyond these, as in deep recursion, a call is counted with its caller.
const MOST_PATHS: usize = 1 << 16;
const DEEPEST_PATH: u32 = 256;
/// More than the longest round of polling that the machine skips.
const REMEMBERED: usize = 512;
/// Two reads of the video status by one instruction, at most this far apart, are a wait for the beam.
const LONGEST_WAITING_ROUND: u64 = 16;
/// So are two this far apart, if the registers are the same at both.
const LONGEST_IDLE_ROUND: u64 = 128;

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
    depth: u32,
    calls: u64,
    instructions: u64,
}

/// A read of the video status.
#[derive(Clone, Copy)]
struct StatusRead {
    at: FarAddress,
    /// How many instructions had run before it.
    count: u64,
    digest: u16,
}

#[derive(Default)]
struct PerFrame {
    /// The frames that have ended, and the instructions that had run and waited by then.
    frames: u64,
    instructions: u64,
    waiting: u64,
    least_work: Option<u64>,
    most_work: (u64, u64),
}

/// Counts instructions by routine and by frame.
pub struct Profile {
    paths: Vec<Path>,
    path_numbers: FxHashMap<(usize, Routine), usize>,
    calls: Calls<usize>,
    /// The path of each of the latest instructions that were stepped, and whether it read the video status.
    recent: VecDeque<(usize, bool)>,
    /// The count of instructions up to which the step in hand has been shared out among paths.
    counted: u64,
    last_status_read: Option<StatusRead>,
    waiting: u64,
    per_frame: PerFrame,
}

impl Profile {
    /// A profile of a machine that is about to start.
    pub fn new(machine: &Machine) -> Profile {
        let start = Path {
            routine: Routine::At(machine.registers().location()),
            caller: None,
            depth: 0,
            calls: 1,
            instructions: 0,
        };
        let (path_numbers, calls, recent, counted, per_frame) = Default::default();
        Profile {
            paths: vec![start],
            path_numbers,
            calls,
            recent,
            counted,
            last_status_read: None,
            waiting: 0,
            per_frame,
        }
    }

    /// Adds what it must see.
    pub(crate) fn watch(&self, list: &mut Watchlist) {
        list.logs = true;
        // DOS switches stacks as it starts and ends a program.
        list.add_outputs(Machine::SERVICE_PORTS);
    }

    pub(crate) fn step(&mut self, step: &Step, machine: &Machine) {
        let (path, mut reads_status) = (self.path(), false);
        self.counted = step.count;
        Move::all_of(step, machine).for_each(|made| {
            reads_status = made.role == Some(Role::Input) && matches!(made.port, 0x3BA | 0x3DA);
            if reads_status {
                self.note_status_read(StatusRead { at: made.at, count: made.counts.0, digest: made.digest });
            }
            self.follow(&made);
        });
        self.count_up_to(machine.instructions());
        if step.code.is_some() {
            if self.recent.len() == REMEMBERED {
                self.recent.pop_front();
            }
            self.recent.push_back((path, reads_status));
        }
        if machine.frames() > self.per_frame.frames {
            self.end_frame(machine);
        }
    }

    fn path(&self) -> usize {
        self.calls.innermost().map_or(0, |call| call.note)
    }

    fn count_up_to(&mut self, instructions: u64) {
        let path = self.path();
        self.paths[path].instructions += instructions - self.counted;
        self.counted = instructions;
    }

    #[inline]
    fn follow(&mut self, made: &Move) {
        self.count_up_to(made.counts.1);
        self.calls.unwind(made.stack_after);
        self.calls.enter(made, |caller| {
            let routine =
                made.vector.filter(|_| is_in_rom(made.next)).map_or(Routine::At(made.next), Routine::Interrupt);
            let caller = caller.map_or(0, |call| call.note);
            let depth = self.paths[caller].depth + 1;
            if self.paths.len() == MOST_PATHS || depth > DEEPEST_PATH || is_in_rom(made.at) && is_in_rom(made.next) {
                return caller;
            }
            let number = *self.path_numbers.entry((caller, routine)).or_insert_with(|| {
                self.paths.push(Path { routine, caller: Some(caller), depth, calls: 0, instructions: 0 });
                self.paths.len() - 1
            });
            self.paths[number].calls += 1;
            number
        });
    }

    fn note_status_read(&mut self, read: StatusRead) {
        if let Some(last) = self.last_status_read.replace(read).filter(|last| last.at == read.at) {
            let round = read.count.saturating_sub(last.count);
            let longest = if last.digest == read.digest { LONGEST_IDLE_ROUND } else { LONGEST_WAITING_ROUND };
            self.waiting += if round <= longest { round } else { 0 };
        }
    }

    pub(crate) fn skip(&mut self, skip: Skip) {
        let round = self.recent.range(self.recent.len().saturating_sub(skip.round_length as usize)..);
        let mut previous = self.recent.back().map_or(0, |&(path, _)| path);
        for &(path, _) in round.clone() {
            self.paths[path].instructions += skip.rounds;
            self.paths[path].calls += skip.rounds * u64::from(self.paths[path].caller == Some(previous));
            previous = path;
        }
        let skipped = skip.rounds * skip.round_length;
        if let Some(last) = &mut self.last_status_read
            && round.into_iter().any(|&(_, reads_status)| reads_status)
        {
            self.waiting += skipped;
            last.count += skipped;
        }
    }

    fn end_frame(&mut self, machine: &Machine) {
        let before = &self.per_frame;
        let work = machine.instructions().saturating_sub(before.instructions + self.waiting - before.waiting);
        self.per_frame = PerFrame {
            frames: machine.frames(),
            instructions: machine.instructions(),
            waiting: self.waiting,
            least_work: Some(before.least_work.map_or(work, |least| least.min(work))),
            most_work: if work > before.most_work.0 { (work, machine.frames()) } else { before.most_work },
        };
    }

    /// The figures so far, as a table.
    pub fn report(&self, symbols: &Symbols) -> String {
        let all: u64 = self.paths.iter().map(|path| path.instructions).sum();
        let share = |count: u64| 100.0 * count as f64 / all.max(1) as f64;
        let PerFrame { frames, instructions, waiting, least_work, most_work: (most_work, busiest) } = self.per_frame;
        let mut text = format!("Profile of {all} instructions in {frames} frames\n");
        let _ = writeln!(text, "Waiting for retrace: {:.1}% ({} instructions)", share(self.waiting), self.waiting);
        if let Some(least_work) = least_work {
            let (mean, mean_work) = (instructions / frames, instructions.saturating_sub(waiting) / frames);
            let _ = writeln!(text, "Instructions per frame: {mean}");
            let _ =
                writeln!(text, "Without that waiting: {mean_work}, from {least_work} to {most_work} (frame {busiest})");
        }
        let _ = writeln!(text, "{:>12} {:>6} {:>12} {:>6} {:>10}  routine", "self", "%", "total", "%", "calls");
        let routines = self.routines();
        for &(routine, [own, total, calls]) in routines.iter().take(ROUTINES_SHOWN) {
            let name = match routine {
                Routine::At(at) => symbols.label(at.linear()).unwrap_or_else(|| at.to_string()),
                Routine::Interrupt(vector) => describe::handler(vector),
            };
            let _ =
                writeln!(text, "{own:>12} {:>5.1}% {total:>12} {:>5.1}% {calls:>10}  {name}", share(own), share(total));
        }
        if routines.len() > ROUTINES_SHOWN {
            let _ = writeln!(text, "and {} smaller routines", routines.len() - ROUTINES_SHOWN);
        }
        text
    }

    /// Each routine's own instructions, those with its callees', and its calls; busiest first.
    fn routines(&self) -> Vec<(Routine, [u64; 3])> {
        let mut routines: HashMap<Routine, [u64; 3]> = HashMap::new();
        for path in &self.paths {
            let [own, _, calls] = routines.entry(path.routine).or_default();
            *own += path.instructions;
            *calls += path.calls;
            // A set, so that recursion counts once.
            let chain = std::iter::successors(Some(path), |path| path.caller.map(|caller| &self.paths[caller]));
            for routine in chain.map(|path| path.routine).collect::<HashSet<_>>() {
                routines.entry(routine).or_default()[1] += path.instructions;
            }
        }
        let mut routines: Vec<_> = routines.into_iter().collect();
        routines.sort_by_key(|&(routine, [own, ..])| (std::cmp::Reverse(own), routine));
        routines
    }
}
