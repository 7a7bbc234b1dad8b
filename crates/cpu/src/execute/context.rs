//! What a definition works on, and how it can end.

use super::Pixels;
use crate::{
    Access, Bus, Cpu, FarAddress, Gpr, Model, Pause,
    code::Op,
    decode::{Window, fetch, plain_window},
    flags::Flags,
    memory::{DIRECT_LIMIT, Ram},
    width::Width,
};

/// Everything outside the processor, for the length of one run.
pub(crate) struct World<'a> {
    pub(crate) ram: Ram<'a>,
    /// The bus, which may be without its `pixels`. [`World::bus`] sees to that.
    pub(super) lender: &'a mut dyn Bus,
    pub(super) pixels: Pixels,
    /// Operands below this address go straight to RAM. It is zero when accesses are observed.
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
        let direct_limit = if accesses.is_some() { 0 } else { DIRECT_LIMIT };
        Self {
            ram,
            interrupt_requested: bus.interrupt_requested(),
            lender: bus,
            pixels: Pixels::default(),
            direct_limit,
            accesses,
            deadline,
            pause: None,
        }
    }

    /// The bytes of the instruction at `at`, which may lie in video memory.
    #[inline(always)]
    pub(crate) fn fetch(&mut self, address_mask: u32, at: FarAddress) -> Window {
        plain_window(at, self.ram.bytes).unwrap_or_else(|| self.fetch_carefully(address_mask, at))
    }

    #[cold]
    fn fetch_carefully(&mut self, address_mask: u32, at: FarAddress) -> Window {
        self.bus();
        fetch(address_mask, at, self.ram.bytes, |address| self.lender.peek(address))
    }

    #[inline(always)]
    pub(super) fn observe(&mut self, access: Access) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push(access);
        }
    }
}

/// Why execution left a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Only CS:IP needs looking at.
    Jumped,
    /// Something changed that the run loop must see: cached code, a pause, or what governs interrupts.
    Disturbed,
    /// An INT instruction entered its handler.
    Interrupted,
    Fault(Fault),
    /// The instruction met something other than plain RAM, and must start again with care. No block is left for it.
    NeedsCare,
}

/// The faults, by vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    DivideError = 0,
    OutOfBounds = 5,
    InvalidOpcode = 6,
    GeneralProtection = 13,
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
    /// Whether every kind of access may be made. A definition that cannot start again after some of them sets it.
    pub(crate) is_careful: bool,
}

impl<'c, 'w> Context<'c, 'w> {
    #[inline(always)]
    pub(crate) fn careful(cpu: &'c mut Cpu, world: &'c mut World<'w>, op: &'c Op) -> Self {
        Self { cpu, world, op, disturbed: false, is_careful: true }
    }

    /// Starts the instruction again with care, unless it has that already.
    #[inline(always)]
    pub(crate) fn demand_care(&self) -> Outcome {
        if self.is_careful { Ok(()) } else { Err(Exit::NeedsCare) }
    }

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

    /// Whether addresses have 32 bits. Those are rare in real mode, so only the careful copy of a definition heeds them:
    /// in the other, any access to memory through one gives up.
    #[inline(always)]
    pub(crate) fn is_wide(&self) -> bool {
        self.is_careful && self.op.address.wide
    }

    /// A register that counts or points, at the instruction's address size.
    #[inline(always)]
    pub(crate) fn counter(&self, register: Gpr) -> u32 {
        if self.is_wide() { self.get::<u32>(register) } else { self.get::<u16>(register) }
    }

    #[inline(always)]
    pub(crate) fn add_to_counter(&mut self, register: Gpr, amount: u32) {
        let sum = self.counter(register).wrapping_add(amount);
        if self.is_wide() { self.set::<u32>(register, sum) } else { self.set::<u16>(register, sum) }
    }

    /// Leaves the block for another offset in the same segment.
    #[inline(always)]
    pub(crate) fn jump(&mut self, ip: u16) -> Outcome {
        self.cpu.registers.ip = ip;
        Err(if self.disturbed { Exit::Disturbed } else { Exit::Jumped })
    }

    /// Goes to any segment, and leaves the block unless that goes on there.
    #[inline(always)]
    pub(crate) fn jump_far(&mut self, target: FarAddress) -> Outcome {
        self.cpu.registers.set_cs(target.segment);
        if self.op.is_expecting(target) { Ok(()) } else { self.jump(target.offset) }
    }

    #[inline(always)]
    pub(crate) fn pause(&mut self, pause: Pause) {
        self.world.pause = Some(pause);
        self.disturbed = true;
    }
}
