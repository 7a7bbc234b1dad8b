//! An instruction as a block holds it.

use std::cell::Cell;

use super::Context;
use super::sequence::Cursor;
use crate::decode::Instruction;
use crate::{Cpu, FarAddress};

/// Runs an op, and then hands the rest of its block to the next one's handler.
pub(super) type Handler = for<'o> fn(&mut Cpu, &mut Context, Cursor<'o>) -> Left<'o>;

/// The op at which a block was left. CS:IP is then up to date, but the processor's counts are not. The reason travels in
/// the [`Context`], because in WebAssembly a call that returns two values cannot be made a jump.
pub(super) type Left<'o> = &'o Op;

/// Why a block was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// The op has run, and the next block may follow at once.
    Jumped,
    /// The op has run, and changed something that the run loop must see: cached code, a pause, or interrupts.
    Disturbed,
    /// The op has not run, because it is watched.
    Watched,
}

/// While a block runs, the processor's IP and counts stay as they were at its start. Each op knows the difference.
#[derive(Clone)]
pub(super) struct Op {
    pub(super) handler: Handler,
    pub(super) instruction: Instruction,
    pub(super) ip: u16,
    /// Where the block goes on.
    pub(super) next: FarAddress,
    /// How many of the block's instructions come before it.
    pub(super) position: u16,
    /// How long those take.
    pub(super) ticks_before: u16,
    /// The cache's number for the block that came next when this op last left its own. Only a guess.
    pub(super) link: Cell<u16>,
    /// The linear address of a constant that the program keeps rewriting, if this op reads one from the code.
    pub(super) patched_at: u32,
}

impl Op {
    /// The instructions and the ticks from the start of the block to the end of this op.
    #[inline]
    pub(super) fn counts(&self) -> (u64, u64) {
        (u64::from(self.position) + 1, u64::from(self.ticks_before) + u64::from(self.instruction.ticks))
    }

    /// Blocks lie in the first megabyte, and saying so saves a check of the bounds.
    #[inline]
    pub(super) fn patched_address(&self) -> u32 {
        self.patched_at & 0xF_FFFF
    }

    #[inline]
    pub(super) fn now(&self, cpu: &Cpu) -> u64 {
        cpu.clock + u64::from(self.ticks_before)
    }
}
