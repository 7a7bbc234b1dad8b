//! What an instruction can do: reach its operands, the registers, memory and ports, and say where to go next.

use crate::decode::{Instruction, Kind};
use crate::flags::Flags;
use crate::width::Width;
use crate::{Cpu, FarAddress, Feature, Gpr, InterruptSource, Model, Registers, Seg};

/// The first operand: AX in `add ax, bx`.
pub(crate) const DESTINATION: usize = 0;
/// The second operand: BX in `add ax, bx`.
pub(crate) const SOURCE: usize = 1;

/// Why an instruction could not be completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Interrupt 0.
    DivideError,
    /// Interrupt 5.
    OutOfBounds,
    /// Interrupt 6.
    InvalidOpcode,
    /// Interrupt 13.
    GeneralProtection,
    /// It needs something that is not emulated, which ends the run.
    Unsupported(Feature),
}

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

/// A place in memory, as an instruction names it.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub(crate) segment: Seg,
    pub(crate) offset: u32,
}

impl Pointer {
    /// In real mode the stack is always addressed with 16 bits.
    #[inline]
    pub(crate) fn on_stack(offset: u32) -> Self {
        Self { segment: Seg::Ss, offset: offset & 0xFFFF }
    }
}

/// The processor, in the middle of one instruction. Values of every width travel in a `u32`.
pub(crate) trait Core {
    /// The instruction that is running: its mnemonic, its operands and their widths, and its prefixes.
    fn instruction(&self) -> &Instruction;
    /// Where it lies.
    fn location(&self) -> FarAddress;
    /// The offset of the instruction that follows it in memory.
    fn following_ip(&self) -> u16;
    /// The tick at which it runs.
    fn now(&self) -> u64;

    fn state(&self) -> &Cpu;
    fn state_mut(&mut self) -> &mut Cpu;
    fn flags(&mut self) -> &mut Flags;

    fn load<W: Width>(&mut self, pointer: Pointer) -> Outcome<u32>;
    fn store<W: Width>(&mut self, pointer: Pointer, value: u32) -> Outcome;
    fn input<W: Width>(&mut self, port: u16) -> Outcome<u32>;
    fn output<W: Width>(&mut self, port: u16, value: u32) -> Outcome;

    /// Goes on at the instruction's `rel` operand, if `is_taken`.
    fn branch(&mut self, is_taken: bool);
    /// Goes on at an offset in the same segment.
    fn jump(&mut self, ip: u16);
    /// Goes on in any segment.
    fn jump_far(&mut self, target: FarAddress);
    /// Begins an interrupt, and looks up its handler in the vector table.
    fn begin_interrupt(&mut self, vector: u8, source: InterruptSource) -> FarAddress;
    /// Lets the time of one round of a REP pass. False if the REP must give way, as to an interrupt. IP is then back
    /// at the REP, which will go on with what is left of CX.
    fn next_round(&mut self) -> bool;

    #[inline]
    fn model(&self) -> Model {
        self.state().model
    }

    #[inline]
    fn registers(&mut self) -> &mut Registers {
        &mut self.state_mut().registers
    }

    /// Reads the low `W` bits of a general register: `get::<u8>(Gpr::Ax)` is AL. AH is `registers().ah()`.
    #[inline]
    fn get<W: Width>(&self, register: Gpr) -> u32 {
        self.state().registers.read::<W>(register)
    }

    /// Writes the low `W` bits of a general register.
    #[inline]
    fn set<W: Width>(&mut self, register: Gpr, value: u32) {
        self.registers().write::<W>(register, value);
    }

    /// Where an operand is.
    #[inline]
    fn kind(&self, operand: usize) -> Kind {
        self.instruction().operands[operand].kind
    }

    /// The instruction's `imm` operand.
    #[inline]
    fn immediate<W: Width>(&self) -> u32 {
        self.instruction().immediate.get() & W::MASK
    }

    /// Reads an operand, wherever it is.
    #[inline(always)]
    fn read<W: Width>(&mut self, operand: usize) -> Outcome<u32> {
        let (named, state) = (self.instruction().operands[operand], self.state());
        Ok(match self.kind(operand) {
            Kind::Register => state.registers.read::<W>(named.register),
            Kind::HighByte => state.registers.read_high_byte(named.register),
            Kind::Segment => state.registers.segment(named.segment).into(),
            Kind::Memory => self.load::<W>(self.pointer())?,
            // The other kinds belong to jumps, system registers and the x87, which do not come here.
            _ => self.immediate::<W>(),
        })
    }

    /// Writes an operand, wherever it is.
    #[inline(always)]
    fn write<W: Width>(&mut self, operand: usize, value: u32) -> Outcome {
        let named = self.instruction().operands[operand];
        match self.kind(operand) {
            Kind::Memory => self.store::<W>(self.pointer(), value)?,
            Kind::Segment => self.registers().set_segment(named.segment, value as u16),
            Kind::HighByte => self.registers().write_high_byte(named.register, value),
            _ => self.set::<W>(named.register, value),
        }
        Ok(())
    }

    /// Reads the destination and the source.
    #[inline(always)]
    fn operands<W: Width>(&mut self) -> Outcome<(u32, u32)> {
        Ok((self.read::<W>(DESTINATION)?, self.read::<W>(SOURCE)?))
    }

    /// Whether addresses have 32 bits, as a prefix can ask from the 386 on.
    #[inline]
    fn has_wide_addresses(&self) -> bool {
        self.instruction().address.is_wide
    }

    /// The address of the instruction's `m` operand.
    #[inline]
    fn pointer(&self) -> Pointer {
        let address = &self.instruction().address;
        Pointer { segment: address.segment, offset: address.offset(&self.state().registers) }
    }

    /// The address `bytes` further on.
    #[inline]
    fn beyond(&self, pointer: Pointer, bytes: u32) -> Pointer {
        let mask = if self.has_wide_addresses() { u32::MAX } else { 0xFFFF };
        Pointer { offset: pointer.offset.wrapping_add(bytes) & mask, ..pointer }
    }

    /// The position in memory: the segment times 16, plus the offset.
    #[inline]
    fn linear(&self, pointer: Pointer) -> u32 {
        (u32::from(self.state().registers.segment(pointer.segment)) * 16).wrapping_add(pointer.offset)
    }

    /// CX, SI or DI as string instructions and loops use them: with as many bits as an address has.
    #[inline]
    fn counter(&self, register: Gpr) -> u32 {
        if self.has_wide_addresses() { self.get::<u32>(register) } else { self.get::<u16>(register) }
    }

    #[inline]
    fn add_to_counter(&mut self, register: Gpr, amount: i32) {
        let sum = self.counter(register).wrapping_add_signed(amount);
        if self.has_wide_addresses() { self.set::<u32>(register, sum) } else { self.set::<u16>(register, sum) }
    }

    /// Pushes `values` in order. SP moves only once all are stored.
    fn push<W: Width, const N: usize>(&mut self, values: [u32; N]) -> Outcome {
        let mut sp = self.get::<u16>(Gpr::Sp);
        for value in values {
            sp = sp.wrapping_sub(W::BYTES);
            self.store::<W>(Pointer::on_stack(sp), value)?;
        }
        self.set::<u16>(Gpr::Sp, sp);
        Ok(())
    }

    /// Pops `N` values. SP moves only once all are loaded.
    fn pop<W: Width, const N: usize>(&mut self) -> Outcome<[u32; N]> {
        let (mut sp, mut values) = (self.get::<u16>(Gpr::Sp), [0; N]);
        for value in &mut values {
            *value = self.load::<W>(Pointer::on_stack(sp))?;
            sp += W::BYTES;
        }
        self.set::<u16>(Gpr::Sp, sp);
        Ok(values)
    }
}
