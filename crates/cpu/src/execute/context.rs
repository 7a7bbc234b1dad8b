//! How a definition is run, and how one operation leads to the next.

use crate::{
    Access, Bus, Cpu, FarAddress, Gpr, Model, Pause,
    code::Op,
    flags::Flags,
    memory::{Ram, UPPER_MEMORY},
    width::Width,
};

/// Everything outside the processor, for the length of one run.
pub(crate) struct World<'a> {
    pub(crate) ram: Ram<'a>,
    pub(crate) bus: &'a mut dyn Bus,
    /// Operands below this address go straight to RAM. It is zero when accesses are observed, which is how observing
    /// costs nothing when they are not.
    pub(super) direct_limit: u32,
    pub(super) accesses: Option<&'a mut Vec<Access>>,
    pub(crate) deadline: u64,
    pub(crate) interrupt_requested: bool,
    pub(crate) pause: Option<Pause>,
}

impl<'a> World<'a> {
    pub(crate) fn new(
        ram: Ram<'a>,
        bus: &'a mut dyn Bus,
        deadline: u64,
        accesses: Option<&'a mut Vec<Access>>,
    ) -> Self {
        let direct_limit = if accesses.is_some() { 0 } else { UPPER_MEMORY - 3 };
        Self { ram, interrupt_requested: bus.interrupt_requested(), bus, direct_limit, accesses, deadline, pause: None }
    }

    pub(super) fn observe(&mut self, access: Access) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push(access);
        }
    }
}

/// Why execution left a block. Except after a fault, CS:IP says where to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Only CS:IP needs looking at.
    Jumped,
    /// Something changed that the run loop must see: cached code, a pause, or what governs interrupts.
    Disturbed,
    /// An INT instruction entered its handler.
    Interrupted,
    Fault(u8),
}

/// `Ok` goes on to the next operation of the block.
pub(crate) type Outcome<T = ()> = Result<T, Exit>;

/// What a definition works on. Once definitions are inlined, nothing of it is left at run time.
pub(crate) struct Context<'c, 'w> {
    pub(crate) cpu: &'c mut Cpu,
    pub(crate) world: &'c mut World<'w>,
    pub(crate) op: &'c Op,
    /// Set to finish this instruction, but then leave the block.
    pub(crate) disturbed: bool,
}

impl Context<'_, '_> {
    #[inline(always)]
    pub(crate) fn model(&self) -> Model {
        self.cpu.model
    }

    #[inline(always)]
    pub(crate) fn now(&self) -> u64 {
        self.cpu.clock + u64::from(self.op.position)
    }

    #[inline(always)]
    pub(crate) fn flags(&mut self) -> &mut Flags {
        &mut self.cpu.registers.flags
    }

    #[inline(always)]
    pub(crate) fn get<W: Width>(&self, register: Gpr) -> u32 {
        self.cpu.registers.read::<W>(register)
    }

    #[inline(always)]
    pub(crate) fn set<W: Width>(&mut self, register: Gpr, value: u32) {
        self.cpu.registers.write::<W>(register, value);
    }

    /// A register that counts or points, at the instruction's address size.
    #[inline(always)]
    pub(crate) fn counter(&self, register: Gpr) -> u32 {
        if self.op.address.wide { self.get::<u32>(register) } else { self.get::<u16>(register) }
    }

    #[inline(always)]
    pub(crate) fn add_to_counter(&mut self, register: Gpr, amount: u32) {
        let sum = self.counter(register).wrapping_add(amount);
        if self.op.address.wide { self.set::<u32>(register, sum) } else { self.set::<u16>(register, sum) }
    }

    /// Leaves the block for another offset in the same segment.
    #[inline(always)]
    pub(crate) fn jump(&mut self, ip: u16) -> Outcome {
        self.cpu.registers.ip = ip;
        Err(if self.disturbed { Exit::Disturbed } else { Exit::Jumped })
    }

    #[inline(always)]
    pub(crate) fn jump_far(&mut self, target: FarAddress) -> Outcome {
        self.cpu.registers.set_cs(target.segment);
        self.jump(target.offset)
    }

    #[inline(always)]
    pub(crate) fn pause(&mut self, pause: Pause) {
        self.world.pause = Some(pause);
        self.disturbed = true;
    }
}

/// Runs `ops[0]` as `definition` says, then passes to the next handler. The optimiser makes that call a jump; where it
/// does not, the depth is bounded by the length of a block.
#[inline(always)]
pub(crate) fn thread(
    cpu: &mut Cpu,
    world: &mut World,
    ops: &[Op],
    definition: impl FnOnce(&mut Context) -> Outcome,
) -> Exit {
    let [op, next, ..] = ops else { unreachable!("every block closes with an end operation") };
    let mut context = Context { cpu, world, op, disturbed: false };
    let exit = match definition(&mut context) {
        Ok(()) if !context.disturbed => return (next.handler)(cpu, world, &ops[1..]),
        Ok(()) => {
            cpu.registers.ip = op.next_ip;
            Exit::Disturbed
        }
        Err(Exit::Fault(vector)) => return fault(cpu, op, vector),
        Err(exit) => exit,
    };
    cpu.clock += u64::from(op.position) + 1;
    exit
}

#[cold]
#[inline(never)]
fn fault(cpu: &mut Cpu, op: &Op, vector: u8) -> Exit {
    cpu.last_fault = Some((vector, FarAddress::new(cpu.registers.cs(), op.ip)));
    // Only from the 286 on does a fault's return address point at the instruction that raised it.
    cpu.registers.ip = if cpu.model == Model::I8086 { op.next_ip } else { op.ip };
    cpu.clock += u64::from(op.position) + 1;
    Exit::Fault(vector)
}

pub(crate) fn end_block(cpu: &mut Cpu, _: &mut World, ops: &[Op]) -> Exit {
    cpu.registers.ip = ops[0].ip;
    cpu.clock += u64::from(ops[0].position);
    Exit::Jumped
}
