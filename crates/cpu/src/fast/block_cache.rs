//! The cache of blocks: running them one after another, and keeping them true when a program rewrites itself.

use std::cell::Cell;

use super::Context;
use super::block::Block;
use super::hints::BranchHints;
use super::marks::Marked;
use super::op::Exit;
use super::path::leads_back;
use super::watch::Policy;
use crate::decode::Instruction;
use crate::history::{Blocks, Executed, History};
use crate::ram::{self, Ram, UPPER_MEMORY, mark, zeroed};
use crate::timing::Pipeline;
use crate::{Cpu, FarAddress, Model};

/// One slot for each offset, so that the blocks of one segment never compete.
const SLOTS: usize = 1 << 16;
/// Bounds the cache at about 25 MB. Beyond it the cache starts afresh.
const MOST_BLOCKS: usize = 4096;
/// Code that runs only a few times is cheaper to step through than to build a block for.
const VISITS_BEFORE_BUILDING: u8 = 8;
/// A byte overwritten this often is taken to be a variable, and is not baked into blocks again.
const PATCHES_BEFORE_VOLATILE: u8 = 2;
/// Each instruction that is built into a block must be paid for by this many that run. So a program that never
/// settles, such as one that strays through memory, cannot spend its time on building.
const PRICE_OF_BUILDING: u64 = 64;
/// What may be spent before it is paid for.
const CREDIT: u64 = 1 << 23;

/// Why a chain of blocks came to an end.
pub(super) enum ChainEnd {
    Disturbed,
    NoBlock,
    NearDeadline,
    /// Some of the next block is missing from the code cache of a processor with timing.
    NotCached,
}

pub(super) struct BlockCache {
    pub(super) model: Model,
    pub(super) marked: Option<Box<Marked>>,
    blocks: Vec<Block>,
    /// Indexes into `blocks`. They may be out of date, so the block's own start is always checked.
    slots: Box<[u16; SLOTS]>,
    visits: Box<[u8; SLOTS]>,
    patches: Box<[u8; ram::SIZE]>,
    hints: BranchHints,
    policy: Policy,
    /// The count of instructions at which all work on the cache will have been paid for.
    paid_at: u64,
}

impl Blocks for BlockCache {
    fn executed(&self, block: usize, position: usize, is_latest_run: bool) -> Executed {
        self.blocks[block].executed(position, is_latest_run)
    }
}

impl BlockCache {
    #[cold]
    pub(super) fn new(model: Model, ram: &mut Ram) -> Self {
        ram.marks_mut()[UPPER_MEMORY as usize..].fill(mark::DEVICE);
        let (slots, visits, patches, hints) = (zeroed(), zeroed(), zeroed(), BranchHints::new());
        let (marked, blocks, policy, paid_at) = Default::default();
        Self { model, marked, blocks, slots, visits, patches, hints, policy, paid_at }
    }

    /// Runs blocks for as long as each leads straight to another.
    #[inline]
    pub(super) fn run(&mut self, cpu: &mut Cpu, context: &mut Context) -> ChainEnd {
        if !context.environment.ram.overwritten_code.is_empty() {
            self.drop_overwritten(cpu, context);
        }
        if cpu.timing.is_some() { self.timed_chain(cpu, context) } else { self.chain(cpu, context) }
    }

    #[inline(never)]
    fn chain(&self, cpu: &mut Cpu, context: &mut Context) -> ChainEnd {
        let mut link = &Cell::new(0);
        loop {
            let deadline = context.environment.deadline;
            let Some((number, block)) = self.find(cpu.registers.location(), link) else {
                return if cpu.clock < deadline { ChainEnd::NoBlock } else { ChainEnd::NearDeadline };
            };
            if cpu.clock + u64::from(block.ticks_to_last) >= deadline {
                return ChainEnd::NearDeadline;
            }
            let (last, exit) = (block.sequence.start().run(cpu, context), context.take_exit());
            if exit == Exit::Watched {
                cpu.count(last.position.into(), last.ticks_before.into());
                if last.position != 0 {
                    context.history.add_block(number, last.position);
                }
                return ChainEnd::Disturbed;
            }
            let (instructions, ticks) = last.counts();
            cpu.count(instructions, ticks);
            context.history.add_block(number, instructions as u16);
            if exit == Exit::Disturbed {
                return ChainEnd::Disturbed;
            }
            link = &last.link;
        }
    }

    /// The same for a processor with timing, where a block serves only one state of the pipeline.
    #[inline(never)]
    fn timed_chain(&self, cpu: &mut Cpu, context: &mut Context) -> ChainEnd {
        let mut link = &Cell::new(0);
        while let Some(timing) = cpu.timing.as_deref().filter(|_| cpu.clock < context.environment.deadline) {
            let start = cpu.registers.location();
            let linked = || {
                let block = self.blocks.get(usize::from(link.get())).filter(|block| block.start == start)?;
                Some((block, block.schedule.as_deref().filter(|schedule| schedule.entry == timing.pipeline)?))
            };
            let Some((block, schedule)) = linked().or_else(|| {
                link.set(self.slots[timed_slot(start, Some(timing.pipeline))]);
                linked()
            }) else {
                return ChainEnd::NoBlock;
            };
            if cpu.clock + u64::from(block.ticks_to_last + schedule.longest_delay) >= context.environment.deadline {
                return ChainEnd::NearDeadline;
            }
            if !schedule.is_cached(&timing.cache) {
                return ChainEnd::NotCached;
            }
            let (number, last, exit) = (link.get(), block.sequence.start().run(cpu, context), context.take_exit());
            if exit == Exit::Watched {
                cpu.count(last.position.into(), last.ticks_before.into());
                schedule.stop_before(last.position, cpu, context);
                if last.position != 0 {
                    context.history.add_block(number, last.position);
                }
                return ChainEnd::Disturbed;
            }
            let (cycles, pipeline) = schedule.after(last.position, cpu.registers.location());
            cpu.count(u64::from(last.position) + 1, u64::from(last.ticks_before) + u64::from(cycles));
            cpu.timing.iter_mut().for_each(|timing| timing.pipeline = pipeline);
            context.history.add_block(number, last.position + 1);
            if exit == Exit::Disturbed {
                return ChainEnd::Disturbed;
            }
            link = &last.link;
        }
        ChainEnd::NearDeadline
    }

    /// The block at `start`, if there is one. `link` remembers its number, which saves a lookup on the critical path.
    #[inline(always)]
    fn find(&self, start: FarAddress, link: &Cell<u16>) -> Option<(u16, &Block)> {
        let linked = || self.blocks.get(usize::from(link.get())).filter(|block| block.start == start);
        let block = linked().or_else(|| {
            link.set(self.slots[slot(start)]);
            linked()
        });
        Some((link.get(), block?))
    }

    /// Counts a visit to CS:IP, which has no block. True if the code there is hot, and now has one.
    #[inline]
    pub(super) fn visit(&mut self, cpu: &Cpu, context: &mut Context) -> bool {
        let visits = &mut self.visits[next_slot(cpu)];
        // The count runs on and wraps, so that a place where no block can start is tried only now and then.
        *visits = visits.wrapping_add(1);
        *visits == VISITS_BEFORE_BUILDING && self.paid_at <= cpu.instructions + CREDIT && self.build(cpu, context)
    }

    #[inline(never)]
    fn build(&mut self, cpu: &Cpu, context: &mut Context) -> bool {
        let (start, ram) = (cpu.registers.location(), &mut context.environment.ram);
        if ram.marks()[start.linear() as usize] & mark::ANY_EXECUTE != 0 {
            return false;
        }
        let is_volatile = |address: u32| self.patches[address as usize] >= PATCHES_BEFORE_VOLATILE;
        let Some(block) = Block::build(cpu, ram, &self.hints, self.policy, is_volatile) else {
            return false;
        };
        self.charge(cpu, block.length() as u64 * PRICE_OF_BUILDING);
        if self.blocks.len() == MOST_BLOCKS {
            self.drop_blocks(context.history, |_| true);
        }
        (self.visits[next_slot(cpu)], self.slots[next_slot(cpu)]) = (0, self.blocks.len() as u16);
        self.blocks.push(block);
        true
    }

    fn charge(&mut self, cpu: &Cpu, price: u64) {
        self.paid_at = self.paid_at.max(cpu.instructions) + price;
    }

    /// Drops every block that may hold a byte that has been overwritten.
    #[cold]
    fn drop_overwritten(&mut self, cpu: &Cpu, context: &mut Context) {
        let (mut first, mut last) = (u32::MAX, 0);
        for address in context.environment.ram.overwritten_code.drain(..) {
            self.patches[address as usize] = self.patches[address as usize].saturating_add(1);
            (first, last) = (first.min(address), last.max(address));
        }
        self.weed(cpu, context.history, |block| last >= block.span.start && first < block.span.end);
    }

    /// Learns from a conditional branch at `at` that has run alone, and drops the blocks that would now go the other way.
    #[inline(never)]
    pub(super) fn note_branch(&mut self, at: FarAddress, branch: &Instruction, cpu: &Cpu, context: &mut Context) {
        let first_guess = branch.successor(at.offset, leads_back(branch, at.offset));
        if self.hints.note(at, cpu.registers.ip != first_guess) {
            self.weed(cpu, context.history, |block| block.has_instruction_at(at.linear()));
        }
    }

    /// The search is paid for too. Once it cannot be, all blocks go, which makes the next one free.
    fn weed(&mut self, cpu: &Cpu, history: &mut History, is_stale: impl Fn(&Block) -> bool) {
        self.charge(cpu, self.blocks.len() as u64);
        let is_bankrupt = self.paid_at > cpu.instructions + 2 * CREDIT;
        self.drop_blocks(history, |block| is_bankrupt || is_stale(block));
    }

    /// Blocks that were built for another policy are of no use.
    pub(super) fn set_policy(&mut self, history: &mut History, policy: Policy) {
        if std::mem::replace(&mut self.policy, policy) != policy {
            self.drop_blocks(history, |_| true);
        }
    }

    pub(super) fn drop_blocks(&mut self, history: &mut History, is_stale: impl Fn(&Block) -> bool) {
        if !self.blocks.iter().any(&is_stale) {
            return;
        }
        *history = History::of(history.newest_first(Some(self)));
        self.blocks.retain(|block| !is_stale(block));
        for (index, block) in self.blocks.iter().enumerate() {
            self.slots[timed_slot(block.start, block.schedule.as_ref().map(|schedule| schedule.entry))] = index as u16;
        }
    }
}

#[inline]
fn slot(at: FarAddress) -> usize {
    at.linear() as usize % SLOTS
}

/// With timing, one place may have a block for each of several states of the `pipeline`.
#[inline]
fn timed_slot(at: FarAddress, pipeline: Option<Pipeline>) -> usize {
    const SCATTER: usize = 40_503;
    (slot(at) + pipeline.map_or(0, Pipeline::digest) * SCATTER) % SLOTS
}

/// The slot of the block that would run next.
#[inline]
fn next_slot(cpu: &Cpu) -> usize {
    timed_slot(cpu.registers.location(), cpu.timing.as_ref().map(|timing| timing.pipeline))
}
