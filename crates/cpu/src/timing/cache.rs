//! Which code is in the cache of a 386's board, or of the 486 itself. Code that is not runs about half as fast.

use std::ops::RangeInclusive;

use crate::FarAddress;

/// In bytes.
const LINE: u32 = 16;
/// How many lines can share a set. The one that came first makes room for a new one.
const WAYS: usize = 4;
const EMPTY: u16 = u16::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CodeCache {
    /// How many lines have been filled. While this stays the same, so does everything else.
    fills: u64,
    /// The low bits of a line's number choose its set, which holds the rest of them.
    sets: Box<[[u16; WAYS]]>,
}

impl CodeCache {
    /// `size` is a power of two, or 0 for a PC with no cache, in which nothing misses.
    pub(super) fn new(size: usize) -> Self {
        Self { fills: 0, sets: vec![[EMPTY; WAYS]; size / LINE as usize / WAYS].into() }
    }

    /// The numbers of the lines that `length` bytes lie in.
    #[inline]
    pub(crate) fn lines(at: FarAddress, length: u16) -> RangeInclusive<u32> {
        at.linear() / LINE..=(at.linear() + u32::from(length) - 1) / LINE
    }

    #[inline]
    pub(crate) fn fills(&self) -> u64 {
        self.fills
    }

    #[inline]
    pub(crate) fn holds(&self, line: u32) -> bool {
        self.sets.is_empty() || {
            let (set, tag) = self.locate(line);
            self.sets[set].contains(&tag)
        }
    }

    /// Brings the `lines` in, and tells how many were missing.
    #[inline]
    pub(super) fn fetch(&mut self, lines: RangeInclusive<u32>) -> u32 {
        let before = self.fills;
        for line in [*lines.start(), *lines.end()] {
            if !self.holds(line) {
                let (set, tag) = self.locate(line);
                let [first, second, third, _] = self.sets[set];
                self.sets[set] = [tag, first, second, third];
                self.fills += 1;
            }
        }
        (self.fills - before) as u32
    }

    #[inline]
    fn locate(&self, line: u32) -> (usize, u16) {
        (line as usize & (self.sets.len() - 1), (line >> self.sets.len().trailing_zeros()) as u16)
    }
}
