//! Blocks that take as long as on a real PC, and agree with single steps to the cycle.
//!
//! Most of an instruction's time follows from the code before it, so a block works that out as it is built, for one
//! state of the pipeline. What the registers decide is added by a `meter`, an op that goes before each instruction that
//! needs one. A block runs only while all its code is in the code cache, since a miss would change its times.

use std::cell::Cell;

use super::optimise::Member;
use super::{Context, handlers};
use crate::timing::{CodeCache, Cost, Delay, IS_TIMED, Pipeline, Timing};
use crate::{Cpu, FarAddress};

/// The times of a block.
pub(super) struct Schedule {
    /// The state of the pipeline that it was built for.
    pub(super) entry: Pipeline,
    /// The most that all its meters can add.
    pub(super) longest_delay: u32,
    slots: Box<[Slot]>,
    /// The lines of the code cache that it lies in.
    lines: Box<[u32]>,
    /// The cache's count of fills when it was last found to hold them all.
    cached_at: Cell<Option<u64>>,
}

/// One instruction of a block, and how things stand if the block is left there.
struct Slot {
    has_meter: bool,
    following: FarAddress,
    before: Pipeline,
    /// Its cycles and the pipeline after it: first if it goes straight on, and then if it jumps.
    outcomes: [(u32, Pipeline); 2],
}

impl Schedule {
    /// Sets the `ticks` and the `meter` of each of the `members`, which must not have been optimised yet.
    pub(super) fn new(timing: &Timing, members: &mut [Member]) -> Schedule {
        let (hardware, mut pipeline, mut longest_delay) = (timing.computer.hardware(), timing.pipeline, 0);
        let (mut slots, mut lines) = (Vec::new(), Vec::new());
        for Member { step, meter, .. } in members {
            let (at, length, before) = (step.decoded.at, step.decoded.length(), pipeline);
            let (cost, following) = (Cost::of(hardware, &step.instruction), at.advanced(length));
            let outcomes = [false, true].map(|has_left| {
                let mut after = before;
                (after.run(hardware, &cost, has_left), after)
            });
            let cycles;
            (cycles, pipeline) = outcomes[usize::from(step.next != following)];
            step.instruction.ticks = cycles as u16;

            let risk = Delay::risk(hardware, &step.instruction);
            longest_delay += risk.map_or(0, |(_, cycles)| cycles);
            *meter = risk.map(|(hazard, _)| (handlers::meter(hazard), step.instruction.clone()));
            slots.push(Slot { has_meter: meter.is_some(), following, before, outcomes });
            lines.extend(CodeCache::lines(at, length));
        }
        lines.sort_unstable();
        lines.dedup();
        Schedule {
            entry: timing.pipeline,
            longest_delay,
            slots: slots.into(),
            lines: lines.into(),
            cached_at: Cell::new(None),
        }
    }

    #[inline]
    pub(super) fn is_cached(&self, cache: &CodeCache) -> bool {
        let now = Some(cache.fills());
        self.cached_at.get() == now || {
            let is_cached = self.lines.iter().all(|&line| cache.holds(line));
            self.cached_at.set(now.filter(|_| is_cached));
            is_cached
        }
    }

    /// For a block that was left after the instruction at a `position`: its cycles, and the pipeline.
    #[inline]
    pub(super) fn after(&self, position: u16, next: FarAddress) -> (u32, Pipeline) {
        let slot = &self.slots[usize::from(position)];
        slot.outcomes[usize::from(next != slot.following)]
    }

    /// Puts the timing back to just before the instruction at a `position`, whose meter has run though it has not.
    #[cold]
    pub(super) fn stop_before(&self, position: u16, cpu: &mut Cpu, context: &Context) {
        let (slot, timing) = (&self.slots[usize::from(position)], cpu.timing.as_deref_mut().expect(IS_TIMED));
        timing.pipeline = slot.before;
        if slot.has_meter {
            cpu.clock -= u64::from(context.last_delay.cycles);
            timing.video_wait -= u64::from(context.last_delay.for_video);
        }
    }
}
