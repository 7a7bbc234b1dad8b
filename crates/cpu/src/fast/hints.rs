//! Branch hints: which way each conditional branch mostly goes.
//!
//! A branch is first guessed to be taken if it leads backwards. Only instructions that run alone are watched, so blocks
//! pay nothing for it. A few do so before every deadline, which is sample enough.

use crate::FarAddress;
use crate::ram::zeroed;

const SLOTS: usize = 1 << 16;
/// How many more times a guess must be wrong than right before it is reversed. Each reversal costs blocks, so it doubles
/// what the next one takes.
const FIRST_PATIENCE: u32 = 16;

pub(super) struct BranchHints {
    doubts: Box<[u16; SLOTS]>,
    reversals: Box<[u8; SLOTS]>,
}

impl BranchHints {
    pub(super) fn new() -> Self {
        Self { doubts: zeroed(), reversals: zeroed() }
    }

    /// Whether the branch mostly goes against the first guess.
    pub(super) fn is_contrary(&self, branch: FarAddress) -> bool {
        self.reversals[slot(branch)] % 2 == 1
    }

    /// Notes whether the branch has gone against the first guess. True if that reverses the present one.
    pub(super) fn note(&mut self, branch: FarAddress, went_contrary: bool) -> bool {
        let was_wrong = went_contrary != self.is_contrary(branch);
        let (doubts, reversals) = (&mut self.doubts[slot(branch)], &mut self.reversals[slot(branch)]);
        *doubts = doubts.saturating_add_signed(if was_wrong { 1 } else { -1 });
        let reverses = u32::from(*doubts) >= FIRST_PATIENCE << *reversals;
        if reverses {
            (*doubts, *reversals) = (0, *reversals + 1);
        }
        reverses
    }
}

fn slot(branch: FarAddress) -> usize {
    branch.linear() as usize % SLOTS
}

#[cfg(test)]
mod tests {
    use super::*;

    const BRANCH: FarAddress = FarAddress::new(0x1000, 0x123);

    #[test]
    fn a_guess_that_is_mostly_wrong_is_reversed_once() {
        let mut hints = BranchHints::new();
        let reversals = (0..1000).filter(|round| hints.note(BRANCH, round % 4 != 0)).count();
        assert_eq!((reversals, hints.is_contrary(BRANCH)), (1, true));
    }

    #[test]
    fn a_branch_that_always_defies_the_guess_is_given_up_on() {
        let mut hints = BranchHints::new();
        let reversals = (0..1_000_000).filter(|_| hints.note(BRANCH, !hints.is_contrary(BRANCH))).count();
        assert_eq!(reversals, 12);
    }
}
