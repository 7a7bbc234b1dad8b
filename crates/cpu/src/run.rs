//! The run loop: whole blocks where they fit, single instructions where care is needed, and interrupts in between.

use std::cell::Cell;

use crate::{
    Access, Bus, Cpu, FarAddress, Feature, InterruptSource, Memory, Model,
    code::{CodeCache, Op, Route},
    cpu::Shadow,
    execute::{self, Exit, World},
};

const SINGLE_STEP_VECTOR: u8 = 1;

/// Why [`Cpu::run`] or [`Cpu::step`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pause {
    /// The deadline came, or the step is done.
    Deadline,
    /// The bus asked for attention, the processor took its interrupt, or the processor halted.
    Attention,
    /// An instruction of a later processor ran, with the meaning that its bytes have on this one.
    LaterInstruction {
        /// Where it lies.
        at: FarAddress,
        /// The first processor that knows it.
        needs: Model,
    },
    /// The next instruction needs something that is not emulated. It has not run.
    Unsupported {
        /// Where it lies.
        at: FarAddress,
        /// What it needs.
        feature: Feature,
    },
}

/// Why a chain of blocks came to an end.
enum ChainEnd {
    Disturbed,
    NoBlock,
    NearDeadline,
}

impl Cpu {
    /// Runs until the clock reaches `deadline` exactly, or something else calls for a pause.
    pub fn run(&mut self, memory: &mut Memory, bus: &mut dyn Bus, deadline: u64) -> Pause {
        let (ram, cache) = memory.split();
        let cache = CodeCache::for_model(cache, self.model);
        let world = &mut World::new(ram, bus, deadline, None);
        while self.clock < deadline && world.pause.is_none() {
            if self.needs_care(world) {
                self.advance(world, cache);
            } else {
                self.run_blocks(world, cache);
            }
        }
        world.bus();
        world.pause.unwrap_or(Pause::Deadline)
    }

    /// Does one thing, and appends what it touched to `accesses`: an instruction, entry into an interrupt handler, or
    /// waiting in HLT. A REP or a wait goes on until it ends or the `deadline` comes.
    pub fn step(&mut self, memory: &mut Memory, bus: &mut dyn Bus, deadline: u64, accesses: &mut Vec<Access>) -> Pause {
        let (ram, cache) = memory.split();
        let world = &mut World::new(ram, bus, deadline, Some(accesses));
        if self.clock < deadline {
            self.advance(world, CodeCache::for_model(cache, self.model));
        }
        world.pause.unwrap_or(Pause::Deadline)
    }

    fn needs_care(&self, world: &World) -> bool {
        let flags = &self.registers.flags;
        self.halted
            || flags.trap
            || self.single_step_pending
            || self.shadow != Shadow::None
            || self.is_repeating()
            || flags.interrupt && world.interrupt_requested
    }

    /// Runs the blocks from here on, building the first if it is time to, or else single instructions.
    fn run_blocks(&mut self, world: &mut World, cache: &mut CodeCache) {
        cache.drop_overwritten(&mut world.ram);
        match self.chain_blocks(world, cache) {
            ChainEnd::Disturbed => {}
            ChainEnd::NoBlock => {
                if cache.visit(self.registers.location(), &mut world.ram).is_none() {
                    self.run_instruction(world, cache);
                }
            }
            // Stepping all the way there avoids building a block at every instruction on the way.
            ChainEnd::NearDeadline => {
                while self.clock < world.deadline && world.pause.is_none() {
                    self.advance(world, cache);
                }
            }
        }
    }

    /// Runs cached blocks for as long as each leads straight to another.
    #[inline(never)]
    fn chain_blocks(&mut self, world: &mut World, cache: &CodeCache) -> ChainEnd {
        let mut link = &Cell::new(0);
        loop {
            let start = self.registers.location();
            let Some(block) = cache.block(start, link) else {
                return if self.clock < world.deadline { ChainEnd::NoBlock } else { ChainEnd::NearDeadline };
            };
            if self.clock + u64::from(block.instructions) > world.deadline {
                return ChainEnd::NearDeadline;
            }
            let (exit, last) = block.ops.start().run(self, world);
            self.count_up_to(block.route, last);
            if exit != Exit::Jumped {
                self.settle(world, exit, last);
                return ChainEnd::Disturbed;
            }
            link = &last.link;
        }
    }

    /// Accounts for a block that took `route` and was left at `last`.
    #[inline(always)]
    fn count_up_to(&mut self, route: Route, last: &Op) {
        let instructions = u32::from(last.position) + 1;
        self.clock += u64::from(instructions);
        self.recent.record(route, instructions);
    }

    /// Does the one thing that comes next.
    #[inline(always)]
    fn advance(&mut self, world: &mut World, cache: &mut CodeCache) {
        if self.single_step_pending {
            self.single_step_pending = false;
            self.take_interrupt(world, SINGLE_STEP_VECTOR, InterruptSource::SingleStep);
        } else if world.interrupt_requested && self.registers.flags.interrupt && self.shadow == Shadow::None {
            let vector = world.bus().acknowledge_interrupt();
            self.take_interrupt(world, vector, InterruptSource::Hardware);
            world.pause = Some(Pause::Attention);
        } else if self.halted {
            self.idle(world.deadline - self.clock);
        } else {
            self.run_instruction(world, cache);
        }
    }

    #[inline(always)]
    fn run_instruction(&mut self, world: &mut World, cache: &mut CodeCache) {
        let at = self.registers.location();
        let window = match self.unfinished_repeat {
            Some((repeat, window)) if repeat == at => window,
            _ => {
                self.unfinished_repeat = None;
                world.fetch(self.address_mask, at)
            }
        };
        let single = cache.single(at, &window);
        let was_trapping = self.registers.flags.trap;
        self.shadow = Shadow::None;
        let (exit, op) = single.ops.start().run(self, world);
        self.count_up_to(Route { start: at, contrary_branches: 0 }, op);
        if exit != Exit::Jumped {
            self.settle(world, exit, op);
        }

        // From the 286 on, entering a handler cancels the trap; the 8086 steps into the handler.
        let entered_handler = matches!(exit, Exit::Interrupted | Exit::Fault(_));
        self.single_step_pending = was_trapping
            && self.shadow != Shadow::DevicesAndSingleStep
            && (!entered_handler || self.model == Model::I8086);
        if let Some(needs) = single.needs {
            world.pause.get_or_insert(Pause::LaterInstruction { at, needs });
        }
        if let Some(guess) = single.first_guess {
            cache.note_branch(at, self.registers.ip != guess);
        }
    }

    #[inline(never)]
    fn settle(&mut self, world: &mut World, exit: Exit, op: &Op) {
        let Exit::Fault(fault) = exit else { return };
        self.last_fault = Some((fault as u8, FarAddress::new(self.registers.cs(), op.ip)));
        // Only from the 286 on does a fault's return address point at the instruction that raised it.
        self.registers.ip = if self.model == Model::I8086 { op.next_ip } else { op.ip };
        execute::enter_handler(self, world, fault as u8, InterruptSource::Fault);
    }

    #[cold]
    fn take_interrupt(&mut self, world: &mut World, vector: u8, source: InterruptSource) {
        self.halted = false;
        execute::enter_handler(self, world, vector, source);
        self.idle(1);
    }

    /// Lets `ticks` pass with no instruction run.
    pub fn idle(&mut self, ticks: u64) {
        self.clock += ticks;
        self.ticks_without_instruction += ticks;
    }
}
