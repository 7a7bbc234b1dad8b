//! The instructions that ran last, for crash reports.

use crate::{FarAddress, decode::Window};

/// How many instructions are remembered.
const LENGTH: usize = 32;

/// An instruction that has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Executed {
    /// Where it lay.
    pub at: FarAddress,
    /// Its bytes as they were fetched, with some after them. `None` if the program keeps rewriting a constant in it,
    /// and the value that it ran with is no longer known.
    pub bytes: Option<Window>,
}

/// A ring of the latest blocks and single instructions. A block is only named, so the ring must be
/// remade with [`History::of`] before any is dropped.
#[derive(Default)]
pub(crate) struct History {
    entries: [Entry; LENGTH],
    /// The instruction of each entry that is [`ALONE`].
    singles: [Executed; LENGTH],
    next: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    block: u16,
    /// How many of its instructions ran.
    count: u16,
}

const ALONE: u16 = u16::MAX;

impl History {
    pub(crate) fn of(newest_first: impl Iterator<Item = Executed>) -> Self {
        let mut history = Self::default();
        for (index, executed) in (0..LENGTH).rev().zip(newest_first) {
            (history.entries[index], history.singles[index]) = (Entry { block: ALONE, count: 1 }, executed);
        }
        history
    }

    #[inline]
    pub(super) fn add_block(&mut self, block: u16, count: u16) {
        self.entries[self.next % LENGTH] = Entry { block, count };
        self.next = (self.next + 1) % LENGTH;
    }

    #[inline]
    pub(super) fn add_instruction(&mut self, at: FarAddress, bytes: &Window) {
        self.singles[self.next % LENGTH] = Executed { at, bytes: Some(*bytes) };
        self.add_block(ALONE, 1);
    }

    /// `in_block` is given a block's number, a position in it, and whether that was the block's latest run.
    pub(super) fn newest_first(
        &self,
        in_block: impl Fn(usize, usize, bool) -> Executed + Copy,
    ) -> impl Iterator<Item = Executed> {
        let index = |age: usize| (self.next + LENGTH - 1 - age) % LENGTH;
        let instructions = (0..LENGTH).flat_map(move |age| {
            let Entry { block, count } = self.entries[index(age)];
            let is_latest_run = (0..age).all(|newer| self.entries[index(newer)].block != block);
            (0..usize::from(count)).rev().map(move |position| match block {
                ALONE => self.singles[index(age)],
                _ => in_block(block.into(), position, is_latest_run),
            })
        });
        instructions.take(LENGTH)
    }
}
