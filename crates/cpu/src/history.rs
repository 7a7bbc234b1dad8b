//! The instructions that ran last, for crash reports.

use std::any::Any;

use crate::FarAddress;
use crate::decode::Window;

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

/// Whatever has numbered the blocks in a history: the speed layer, which runs many instructions at a time.
pub(crate) trait Blocks: Any + Send {
    /// The instruction at a `position` in a block, whose latest run this may be.
    fn executed(&self, block: usize, position: usize, is_latest_run: bool) -> Executed;
}

/// A ring of the latest single instructions and blocks. A block is only named, so the ring must be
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
    pub(crate) fn add_block(&mut self, block: u16, count: u16) {
        self.entries[self.next % LENGTH] = Entry { block, count };
        self.next = (self.next + 1) % LENGTH;
    }

    #[inline]
    pub(crate) fn add_instruction(&mut self, at: FarAddress, bytes: &Window) {
        self.singles[self.next % LENGTH] = Executed { at, bytes: Some(*bytes) };
        self.add_block(ALONE, 1);
    }

    pub(crate) fn newest_first(&self, blocks: Option<&dyn Blocks>) -> impl Iterator<Item = Executed> {
        let index = |age: usize| (self.next + LENGTH - 1 - age) % LENGTH;
        let instructions = (0..LENGTH).flat_map(move |age| {
            let Entry { block, count } = self.entries[index(age)];
            let is_latest_run = (0..age).all(|newer| self.entries[index(newer)].block != block);
            (0..usize::from(count)).rev().map(move |position| match blocks.filter(|_| block != ALONE) {
                Some(blocks) => blocks.executed(block.into(), position, is_latest_run),
                None => self.singles[index(age)],
            })
        });
        instructions.take(LENGTH)
    }
}
