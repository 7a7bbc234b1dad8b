//! Folding the rounds of a polling loop into one line.
//!
//! A fold opens when the machine skips some rounds, and lasts while execution stays on that loop's instructions. The
//! round in progress is held back, so that the one which ends the wait is shown whole.

use vgarun_machine::FarAddress;
use vgarun_machine::tools::Skip;

use crate::step::Step;

/// More than the longest round that the machine skips.
const REMEMBERED: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Write,
    Hold,
    /// Write, after the fold that this instruction has ended.
    Ended,
}

/// What a fold's line says.
pub(super) struct Summary {
    /// The loop's first instruction.
    pub(super) at: FarAddress,
    /// The number of the first instruction that is folded away.
    pub(super) count: u64,
    pub(super) rounds: u64,
    pub(super) instructions: u64,
}

struct Open {
    summary: Summary,
    round: Vec<FarAddress>,
    held_lines: Vec<u8>,
    /// How many instructions the round in progress has had.
    progress: usize,
}

#[derive(Default)]
pub(super) struct Fold {
    /// The latest instructions, and whether each passed the filters.
    recent: Vec<(FarAddress, bool)>,
    count: u64,
    open: Option<Open>,
}

impl Fold {
    #[inline(always)]
    pub(super) fn judge(&mut self, step: &Step, is_shown: bool) -> Verdict {
        if self.recent.len() == 2 * REMEMBERED {
            self.recent.drain(..REMEMBERED);
        }
        self.recent.push((step.at(), is_shown));
        self.count = step.count + 1;
        let Some(open) = &mut self.open else { return Verdict::Write };
        if open.round[open.progress % open.round.len()] != step.at() {
            return Verdict::Ended;
        }
        if open.progress == open.round.len() {
            open.absorb(0);
        }
        open.progress += 1;
        Verdict::Hold
    }

    pub(super) fn hold(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        if let Some(open) = &mut self.open {
            append(&mut open.held_lines);
        }
    }

    pub(super) fn skip(&mut self, skip: Skip) {
        let round = self.recent[self.recent.len().saturating_sub(skip.round_length as usize)..].iter();
        if self.open.is_none() && round.clone().any(|&(_, is_shown)| is_shown) {
            let round: Vec<_> = round.map(|&(at, _)| at).collect();
            let summary = Summary { at: round[0], count: self.count + 1, rounds: 0, instructions: 0 };
            self.open = Some(Open { summary, round, held_lines: Vec::new(), progress: 0 });
        }
        self.open.iter_mut().for_each(|open| open.absorb(skip.rounds * skip.round_length));
    }

    /// Closes the fold, and gives its summary and the lines of its last round.
    pub(super) fn take(&mut self) -> Option<(Summary, Vec<u8>)> {
        self.open.take().map(|open| (open.summary, open.held_lines))
    }
}

impl Open {
    /// Folds away the held round, and `skipped` instructions after it.
    fn absorb(&mut self, skipped: u64) {
        self.summary.instructions += std::mem::take(&mut self.progress) as u64 + skipped;
        self.summary.rounds = self.summary.instructions / self.round.len() as u64;
        self.held_lines.clear();
    }
}
