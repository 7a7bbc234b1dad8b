//! The cache of decoded code, and how it stays true when a program rewrites itself.

use std::cell::Cell;

use iced_x86::FlowControl;

use super::{Sequence, block::Block, leanings::Leanings, lower::lower};
use crate::{
    FarAddress, Model,
    decode::{Form, Window, decode},
    memory::{self, Ram, zeroed},
};

/// One slot for each offset, so that the blocks of one segment never compete.
const BLOCK_SLOTS: usize = 1 << 16;
const SINGLE_SLOTS: usize = 1 << 13;
/// Bounds the cache at about 10 MB. Beyond it the cache starts afresh.
const MOST_BLOCKS: usize = 4096;
/// Code that runs only a few times is cheaper to step through than to build a block for.
const VISITS_BEFORE_BUILDING: u8 = 8;
/// A byte overwritten this often is taken to be a variable, and is not baked into blocks again.
const PATCHES_BEFORE_VOLATILE: u8 = 2;

pub(crate) struct CodeCache {
    model: Model,
    blocks: Vec<Block>,
    /// Indexes into `blocks`. They may be out of date, so the block's own start is always checked.
    block_slots: Box<[u16; BLOCK_SLOTS]>,
    visits: Box<[u8; BLOCK_SLOTS]>,
    patches: Box<[u8; memory::SIZE]>,
    leanings: Leanings,
    singles: Box<[Option<Box<Single>>; SINGLE_SLOTS]>,
}

/// One instruction that runs alone. It is compared with memory each time, so it never needs invalidating.
#[derive(Clone)]
pub(crate) struct Single {
    at: FarAddress,
    bytes: u128,
    bytes_that_matter: u128,
    pub(crate) ops: Sequence,
    pub(crate) needs: Option<Model>,
    /// Where it is first guessed to lead, if it is a conditional branch.
    pub(crate) first_guess: Option<u16>,
}

impl CodeCache {
    /// The cache in `slot`, made anew unless it was filled for `model`.
    #[inline(always)]
    pub(crate) fn for_model(slot: &mut Option<Self>, model: Model) -> &mut Self {
        if slot.as_ref().is_some_and(|cache| cache.model != model) {
            *slot = None;
        }
        slot.get_or_insert_with(|| Self::new(model))
    }

    #[cold]
    fn new(model: Model) -> Self {
        Self {
            model,
            blocks: Vec::new(),
            block_slots: zeroed(),
            visits: zeroed(),
            patches: zeroed(),
            leanings: Leanings::new(),
            singles: zeroed(),
        }
    }

    /// The block at `start`, if there is one. `link` remembers its number, which saves a lookup on the critical path.
    #[inline(always)]
    pub(crate) fn block(&self, start: FarAddress, link: &Cell<u16>) -> Option<&Block> {
        let linked = || self.blocks.get(usize::from(link.get())).filter(|block| block.route.start == start);
        linked().or_else(|| {
            link.set(self.block_slots[slot(start)]);
            linked()
        })
    }

    /// Counts a visit to a place with no block, and builds one if the code there is hot and can form one.
    pub(crate) fn visit(&mut self, start: FarAddress, ram: &mut Ram) -> Option<&Block> {
        let visits = &mut self.visits[slot(start)];
        // The count runs on and wraps, so that a place where no block can start is tried only now and then.
        *visits = visits.wrapping_add(1);
        if *visits != VISITS_BEFORE_BUILDING {
            return None;
        }
        let is_volatile = |address: u32| self.patches[address as usize] >= PATCHES_BEFORE_VOLATILE;
        let block = Block::build(self.model, start, ram, &self.leanings, is_volatile)?;
        *visits = 0;
        if self.blocks.len() == MOST_BLOCKS {
            self.blocks.clear();
        }
        self.block_slots[slot(start)] = self.blocks.len() as u16;
        self.blocks.push(block);
        self.blocks.last()
    }

    /// Drops every block that may hold a byte overwritten since the last call.
    pub(crate) fn drop_overwritten(&mut self, ram: &mut Ram) {
        let overwritten = &mut *ram.overwritten_code;
        let (Some(&first), Some(&last)) = (overwritten.iter().min(), overwritten.iter().max()) else { return };
        for address in overwritten.drain(..) {
            self.patches[address as usize] = self.patches[address as usize].saturating_add(1);
        }
        self.drop_blocks(|block| last >= block.span.start && first < block.span.end);
    }

    /// Learns from a conditional branch that has run alone, and drops the blocks that would now go the other way.
    #[inline(never)]
    pub(crate) fn note_branch(&mut self, at: FarAddress, went_contrary: bool) {
        if self.leanings.note(at, went_contrary) {
            self.drop_blocks(|block| block.span.contains(&at.linear()) && block.ops.has_instruction_at(at.offset));
        }
    }

    fn drop_blocks(&mut self, is_stale: impl Fn(&Block) -> bool) {
        self.blocks.retain(|block| !is_stale(block));
        for (index, block) in self.blocks.iter().enumerate() {
            self.block_slots[slot(block.route.start)] = index as u16;
        }
    }

    /// The instruction in `window`, which was fetched from `at`.
    #[inline]
    pub(crate) fn single(&mut self, at: FarAddress, window: &Window) -> &Single {
        let bytes = u128::from_le_bytes(*window);
        let single = &mut self.singles[slot(at) % SINGLE_SLOTS];
        single.take_if(|single| single.at != at || (single.bytes ^ bytes) & single.bytes_that_matter != 0);
        single.get_or_insert_with(|| Single::new(self.model, at, window))
    }
}

impl Single {
    #[cold]
    fn new(model: Model, at: FarAddress, window: &Window) -> Box<Self> {
        let decoded = decode(model, at, window);
        let op = lower(model, &decoded).op;
        let first_guess = (decoded.instruction.flow_control() == FlowControl::ConditionalBranch)
            .then(|| if op.leads_back() { op.second } else { op.next_ip });
        let is_clear_cut = decoded.form == Form::Ordinary && decoded.needs.is_none();
        let unused_bytes = if is_clear_cut { 16 - decoded.length() } else { 0 };
        let (bytes, bytes_that_matter) = (u128::from_le_bytes(*window), u128::MAX >> (8 * unused_bytes));
        Box::new(Self { at, bytes, bytes_that_matter, ops: Sequence::new(vec![op]), needs: decoded.needs, first_guess })
    }
}

#[inline(always)]
fn slot(at: FarAddress) -> usize {
    at.linear() as usize % BLOCK_SLOTS
}
