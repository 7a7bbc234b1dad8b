//! The run loop: whole blocks where they fit, single instructions where care is needed, and interrupts in between.

use std::any::Any;

use super::Context;
use super::block_cache::{BlockCache, ChainEnd};
use crate::decode::{DecodeCache, is_plain_code, plain_window};
use crate::history::History;
use crate::{Bus, Cpu, Memory, Unemulated, Watch};

impl Cpu {
    /// Does what [`Cpu::interpret`] would, many times faster. With a `watch`, it also pauses before what that lists.
    pub fn run(
        &mut self,
        memory: &mut Memory,
        bus: &mut dyn Bus,
        deadline: u64,
        watch: Option<Watch>,
    ) -> Option<Unemulated> {
        let (mut ram, decoder, history, cache) = memory.split();
        let blocks: &mut dyn Any = &mut **cache.get_or_insert_with(|| Box::new(BlockCache::new(self.model, &mut ram)));
        let blocks: &mut BlockCache = blocks.downcast_mut().expect("nothing else makes blocks");
        if blocks.model != self.model {
            *history = History::of(history.newest_first(Some(blocks)));
            *blocks = BlockCache::new(self.model, &mut ram);
        }
        let watch = watch.map(|Watch { list, log, must_step }| Watch { list, log, must_step });
        let context = &mut Context::new(ram, history, bus, deadline, watch);
        blocks.follow_watchlist(context);
        while context.environment.goes_on(self) {
            if context.needs_care(self) || !is_plain_code(self.registers.location()) {
                advance(self, context, blocks, decoder);
            } else {
                run_blocks(self, context, blocks, decoder);
            }
        }
        context.bus.whole();
        context.environment.unemulated
    }
}

/// Runs a chain of blocks, and then deals with what ended it.
#[inline]
fn run_blocks(cpu: &mut Cpu, context: &mut Context, blocks: &mut BlockCache, decoder: &mut DecodeCache) {
    let (started_at, end) = (cpu.instructions, blocks.run(cpu, context));
    if cpu.instructions != started_at {
        context.environment.pause_at_breakpoint(cpu);
    }
    match end {
        _ if !context.environment.goes_on(cpu) => {}
        ChainEnd::Disturbed => {}
        ChainEnd::NoBlock if blocks.visit(cpu, context) => {}
        ChainEnd::NoBlock => advance(cpu, context, blocks, decoder),
        // Stepping as far as a jump fills the cache, and avoids building a block at every instruction on the way.
        ChainEnd::NotCached => loop {
            let at = cpu.registers.location().linear();
            advance(cpu, context, blocks, decoder);
            let goes_straight_on = (at + 1..at + 16).contains(&cpu.registers.location().linear());
            if !goes_straight_on || !context.environment.goes_on(cpu) {
                break;
            }
        },
        // Stepping all the way there avoids building a block at every instruction on the way.
        ChainEnd::NearDeadline => {
            while context.environment.goes_on(cpu) {
                advance(cpu, context, blocks, decoder);
            }
        }
    }
}

/// One turn of the interpreter's loop, which also minds the watchlist and learns which way branches go.
fn advance(cpu: &mut Cpu, context: &mut Context, blocks: &mut BlockCache, decoder: &mut DecodeCache) {
    let at = cpu.registers.location();
    if context.environment.is_interrupted(cpu) {
        if context.is_watched() {
            return context.pause_for_step();
        }
        context.environment.take_interrupt(cpu, &mut context.bus);
    } else if cpu.halted {
        cpu.idle(context.environment.deadline - cpu.clock);
    } else if let Some(instruction) = cpu.repeat_to_resume() {
        context.interpret_in_time(&instruction, cpu);
    } else if context.is_watched() && context.is_marked(at) {
        return context.pause_for_step();
    } else {
        let bytes = plain_window(at, context.environment.ram.bytes());
        let bytes = bytes.unwrap_or_else(|| context.environment.fetch(cpu, context.bus.whole()));
        let (instruction, stack_before) = (decoder.decode(cpu.model, at, &bytes), cpu.registers.stack_top());
        if !context.interpret_in_time(instruction, cpu) {
            return;
        }
        context.history.add_instruction(at, &bytes);
        if instruction.is_conditional_branch() {
            blocks.note_branch(at, instruction, cpu, context);
        } else if context.is_watched() {
            context.log(instruction, at, stack_before, cpu, cpu.instructions);
        }
    }
    context.environment.pause_at_breakpoint(cpu);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::DECODINGS;
    use crate::{FarAddress, Model};

    /// Video memory full of zeros.
    struct BlankScreen;

    impl Bus for BlankScreen {
        fn peek(&self, _: u32) -> Option<u8> {
            Some(0)
        }
    }

    /// Zeros are `add [bx+si], al`, so a program that strays into them goes round its segment for ever.
    #[test]
    fn straying_through_empty_memory_is_seldom_decoded() {
        const INSTRUCTIONS: u64 = 6_000_000;
        for (segment, most_decodings) in [(0xA000, INSTRUCTIONS / 1000), (0x2000, INSTRUCTIONS / 20)] {
            let (mut cpu, mut memory) = (Cpu::new(Model::I386), Memory::new());
            cpu.registers.set_location(FarAddress::new(segment, 0));
            DECODINGS.set(0);
            // Each deadline starts the next run at another place, where no block begins.
            while cpu.now() < INSTRUCTIONS {
                cpu.run(&mut memory, &mut BlankScreen, cpu.now() + 10_007, None);
            }
            assert!(DECODINGS.get() <= most_decodings, "{} decodings in segment {segment:X}", DECODINGS.get());
        }
    }
}
