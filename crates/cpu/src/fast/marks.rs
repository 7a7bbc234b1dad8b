//! Keeping the marks on memory, and the blocks, in line with a watchlist.

use std::ops::Range;
use std::sync::Arc;

use super::block_cache::BlockCache;
use super::context::Context;
use super::watch::Policy;
use crate::ram::{SIZE, mark};
use crate::{Unwritten, Watchlist};

/// The part of a watchlist that memory has been marked with.
#[derive(Default)]
pub(super) struct Marked {
    places: Vec<u32>,
    reads: Vec<Range<u32>>,
    writes: Vec<Range<u32>>,
    unwritten: Option<Arc<Unwritten>>,
}

impl BlockCache {
    /// Brings the marks and the blocks into line with what is watched in this run.
    #[inline]
    pub(super) fn follow_watchlist(&mut self, context: &mut Context) {
        if self.marked.is_some() || context.is_watched() {
            let mut marked = self.marked.take().unwrap_or_default();
            marked.update(context, self);
            self.marked = context.is_watched().then_some(marked);
        }
    }
}

impl Marked {
    /// Changes just the marks that differ.
    fn update(&mut self, context: &mut Context, blocks: &mut BlockCache) {
        let (nothing, marks) = (Watchlist::default(), context.environment.ram.marks_mut());
        let (old, new) = (self, context.watch.as_ref().map_or(&nothing, |watch| watch.list));
        // `!=` would call `memcmp`, which some hosts are very slow to do on an empty vector.
        if old.places.iter().ne(&new.places) {
            let bytes = |places: &[u32]| places.iter().map(|&place| place..place.saturating_add(1)).collect::<Vec<_>>();
            move_mark(marks, mark::EXECUTE, &bytes(&old.places), &bytes(&new.places));
            blocks.drop_blocks(context.history, |block| new.places.iter().any(|&at| block.has_instruction_at(at)));
            old.places.clone_from(&new.places);
        }
        for (bit, old, new) in [(mark::READ, &mut old.reads, &new.reads), (mark::WRITE, &mut old.writes, &new.writes)] {
            if old != new {
                // A list that only grows is common, and its first ranges may be long.
                match new.strip_prefix(&old[..]) {
                    Some(added) => move_mark(marks, bit, &[], added),
                    None => move_mark(marks, bit, old, new),
                }
                old.clone_from(new);
            }
        }
        if old.unwritten.as_ref().map(Arc::as_ptr) != new.unwritten.as_ref().map(Arc::as_ptr) {
            let none = Unwritten::default();
            let [before, after] = [&old.unwritten, &new.unwritten].map(|ranges| ranges.as_deref().unwrap_or(&none));
            move_mark(marks, mark::EMPTY, &before.empty, &after.empty);
            move_mark(marks, mark::DATA, &before.data, &after.data);
            blocks.drop_blocks(context.history, |_| true);
            old.unwritten.clone_from(&new.unwritten);
        }
        let policy = Policy { watches_reads: new.has_reads(), pauses_at_interrupts: new.interrupts, logs: new.logs };
        blocks.set_policy(context.history, policy);
    }
}

fn move_mark(marks: &mut [u8], bit: u8, from: &[Range<u32>], to: &[Range<u32>]) {
    for (ranges, value) in [(from, 0), (to, bit)] {
        for range in ranges {
            let end = SIZE.min(range.end as usize);
            marks[end.min(range.start as usize)..end].iter_mut().for_each(|marks| *marks = *marks & !bit | value);
        }
    }
}
