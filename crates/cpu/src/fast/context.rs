//! What a handler works on besides the processor, and its way back to the plain interpreter.

use super::bulk;
use super::op::{Exit, Left, Op};
use super::video::BorrowingBus;
use crate::cpu::Shadow;
use crate::decode::{Instruction, Repeat};
use crate::history::History;
use crate::instructions::Outcome;
use crate::interpreter::Environment;
use crate::ram::Ram;
use crate::timing::Delay;
use crate::{Bus, Cpu, Watch, cycles};

/// Everything outside the processor, for the length of one run.
pub(super) struct Context<'a> {
    pub(super) environment: Environment<'a>,
    pub(super) bus: BorrowingBus<'a>,
    pub(super) history: &'a mut History,
    pub(super) watch: Option<Watch<'a>>,
    /// What the latest meter added, in case its instruction turns out to be watched.
    pub(super) last_delay: Delay,
    /// Why the block in hand is being left. At any other time it is the usual reason, which so need not be written.
    exit: Exit,
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn new(
        ram: Ram<'a>,
        history: &'a mut History,
        bus: &'a mut dyn Bus,
        deadline: u64,
        watch: Option<Watch<'a>>,
    ) -> Self {
        let environment = Environment::new(ram, bus, deadline, None);
        let bus = BorrowingBus::new(bus, !watch.as_ref().is_some_and(|watch| watch.list.video_writes));
        Self { environment, bus, history, watch, last_delay: Delay::default(), exit: Exit::Jumped }
    }

    /// What a handler returns to leave its block.
    #[inline(always)]
    pub(super) fn leave<'o>(&mut self, exit: Exit, op: &'o Op) -> Left<'o> {
        if exit != Exit::Jumped {
            self.exit = exit;
        }
        op
    }

    /// Why a block has just been left.
    #[inline(always)]
    pub(super) fn take_exit(&mut self) -> Exit {
        if self.exit == Exit::Jumped { Exit::Jumped } else { std::mem::replace(&mut self.exit, Exit::Jumped) }
    }

    /// Whether the processor is in a state that no block may run in.
    #[inline]
    pub(super) fn needs_care(&self, cpu: &Cpu) -> bool {
        cpu.halted
            || cpu.single_step_pending
            || cpu.shadow != Shadow::None
            || cpu.is_repeating()
            || self.is_awaited(cpu)
    }

    /// Whether an interrupt is to follow the next instruction at the latest.
    #[inline]
    pub(super) fn is_awaited(&self, cpu: &Cpu) -> bool {
        cpu.registers.flags.trap || cpu.registers.flags.interrupt && self.environment.interrupt_requested
    }

    /// Has the plain interpreter run the `instruction` at CS:IP. False if the run must pause before it instead.
    #[inline]
    pub(super) fn interpret(&mut self, instruction: &Instruction, cpu: &mut Cpu) -> bool {
        if self.is_watched() {
            return self.interpret_unless_watched(instruction, cpu);
        }
        let at = cpu.registers.location();
        if let Err(fault) = self.attempt(instruction, cpu) {
            self.environment.deliver(cpu, &mut self.bus, instruction, at, fault);
        }
        true
    }

    /// The same outside a block, which would have seen to its time on a real PC.
    #[inline(always)]
    pub(super) fn interpret_in_time(&mut self, instruction: &Instruction, cpu: &mut Cpu) -> bool {
        let delay = cycles::delay_of(cpu, instruction, self.environment.ram.bytes());
        cycles::spend(cpu, instruction, delay, |cpu, instruction| self.interpret(instruction, cpu))
    }

    #[inline]
    pub(super) fn attempt(&mut self, instruction: &Instruction, cpu: &mut Cpu) -> Outcome {
        if instruction.repeat != Repeat::Once && bulk::suits(instruction, cpu, self) {
            bulk::repeat(instruction, cpu, self)
        } else {
            self.environment.execute(cpu, &mut self.bus, instruction)
        }
    }
}
