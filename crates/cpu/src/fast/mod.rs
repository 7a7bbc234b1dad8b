//! The speed layer. Nothing here changes what a program does, so a reader can skip all of it.
//!
//! Code that runs often is decoded once, into a `block` of up to 64 instructions along the likely `path`, and kept in
//! the `block_cache`. Each instruction becomes an `op` with one of the `handlers`: a copy of its meaning that was
//! compiled for its width and kinds of operand, and that ends by jumping to the next op's handler. A handler deals only
//! with the usual case. For anything else it gives up before it has changed anything, and the plain interpreter runs
//! the instruction.

mod block;
mod block_cache;
mod bulk;
mod context;
mod decode_cache;
mod handlers;
mod hints;
mod history;
mod marks;
mod op;
mod optimise;
mod path;
mod sequence;
mod timed;
mod video;
mod watch;

pub(crate) use block_cache::{BlockCache, ChainEnd};
pub(crate) use context::Context;
use decode_cache::DecodeCache;
pub use history::Executed;
pub(crate) use history::History;
use marks::Marked;
pub(crate) use watch::Watch;

use crate::{
    Cpu, Model,
    ram::{Ram, UPPER_MEMORY, mark},
};

/// What has been learnt about the code in one memory.
pub(crate) struct Caches {
    pub(crate) model: Model,
    pub(crate) blocks: BlockCache,
    decoded: DecodeCache,
    marked: Option<Marked>,
}

impl Caches {
    #[cold]
    pub(crate) fn new(model: Model, ram: &mut Ram) -> Self {
        ram.marks_mut()[UPPER_MEMORY as usize..].fill(mark::DEVICE);
        Self { model, blocks: BlockCache::new(), decoded: DecodeCache::new(), marked: None }
    }

    /// Brings the marks and the blocks into line with what is watched in this run.
    #[inline]
    pub(crate) fn follow_watchlist(&mut self, context: &mut Context) {
        if self.marked.is_some() || context.is_watched() {
            Marked::update(&mut self.marked, context, &mut self.blocks);
        }
    }

    /// Runs the instruction at CS:IP, outside any block.
    #[inline]
    pub(crate) fn run_alone(&mut self, cpu: &mut Cpu, context: &mut Context) {
        let at = cpu.registers.location();
        if let Some((_, instruction)) = cpu.unfinished_repeat.as_ref().filter(|repeat| repeat.0 == at) {
            match &cpu.timing {
                Some(timing) => context.repeat_timed(&instruction.clone(), timing.last_round, cpu),
                None => context.interpret(&instruction.clone(), cpu),
            };
            return;
        }
        if context.is_watched() && context.pauses_at(at) {
            return;
        }
        let (instruction, bytes) = self.decoded.fetch(cpu, &mut context.environment);
        let stack_before = cpu.registers.stack_top();
        let has_run = if cpu.timing.is_some() {
            context.interpret_timed(instruction, cpu)
        } else {
            context.interpret(instruction, cpu)
        };
        if !has_run {
            return;
        }
        context.history.add_instruction(at, bytes);
        if instruction.is_conditional_branch() {
            self.blocks.note_branch(at, instruction, cpu, context);
        } else if context.is_watched() {
            context.log(instruction, at, stack_before, cpu, cpu.instructions);
        }
    }
}
