//! The quick core: what a meaning runs on inside a block.
//!
//! It reaches only unmarked RAM and borrowed pixels, so a handler calls nothing and needs no stack frame. Whatever else
//! a meaning asks for is refused as if by a fault, and then the plain interpreter starts the instruction again. That is
//! safe because a meaning changes registers only after its last access. Once a meaning is inlined, nothing is left of
//! this type at run time.

use std::marker::PhantomData;

use super::fall_back;
use super::shapes::Shape;
use crate::decode::{Instruction, Kind};
use crate::fast::Context;
use crate::fast::op::{Exit, Left, Op};
use crate::fast::sequence::Cursor;
use crate::flags::Flags;
use crate::instructions::{Core, DESTINATION, Fault, Outcome, Pointer};
use crate::ram::{VIDEO_WINDOW, mark};
use crate::width::Width;
use crate::{Bus, Cpu, FarAddress, Gpr, InterruptSource};

/// Any fault would do, since all lead to the plain interpreter.
const REFUSED: Fault = Fault::GeneralProtection;

/// A function from `instructions`, as a type.
pub(super) trait Meaning {
    /// Whether programs draw with it, which earns it a second copy that reaches a Super VGA bank, or planes through the bus.
    const DRAWS: bool = false;
    /// Whether it can set the trap and interrupt flags.
    const LOADS_FLAGS: bool = false;

    fn run<W: Width>(cpu: &mut impl Core) -> Outcome;
}

/// What becomes of the flags that a meaning sets.
pub(super) trait FlagUse {
    /// Whether the meaning works on a copy of them.
    const IS_COPIED: bool;
    const IS_KEPT: bool;
}

pub(super) struct Uses<const IS_COPIED: bool, const IS_KEPT: bool>;

impl<const IS_COPIED: bool, const IS_KEPT: bool> FlagUse for Uses<IS_COPIED, IS_KEPT> {
    const IS_COPIED: bool = IS_COPIED;
    const IS_KEPT: bool = IS_KEPT;
}

/// For a meaning that sets no flag before its last access.
pub(super) type Direct = Uses<false, true>;
/// For one that computes and then writes. Its flags are kept once the write has been made.
pub(super) type Live = Uses<true, true>;
/// For the same when nothing will read them. The optimiser removes all the work that went into the copy.
pub(super) type Dead = Uses<true, false>;

/// A handler as a type, so that one can be compiled into the end of another.
pub(super) trait Routine {
    fn run<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o>;
}

/// Whichever handler the op has.
pub(super) struct Dispatch;

impl Routine for Dispatch {
    #[inline(always)]
    fn run<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
        cursor.run(cpu, context)
    }
}

/// The meaning `M` at width `W`, on a destination and source of the shapes `D` and `S`, with its flags used as `F`
/// says. `Then` runs the next op.
pub(super) struct Specialised<M, W, D, S, F, Then = Dispatch>(PhantomData<(M, W, D, S, F, Then)>);

impl<M: Meaning, W: Width, D: Shape, S: Shape, F: FlagUse, Then: Routine> Routine for Specialised<M, W, D, S, F, Then> {
    #[inline(always)]
    fn run<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
        match attempt::<M, W, D, S, F, false>(cpu, context, cursor.op()) {
            Ok(None) => Then::run(cpu, context, cursor.next()),
            Ok(Some(exit)) => context.leave(exit, cursor.op()),
            Err(_) => {
                std::hint::cold_path();
                if const { M::DRAWS && (may_be_memory::<D>() || may_be_memory::<S>()) } {
                    draw::<M, W, D, S, F>(cpu, context, cursor)
                } else {
                    fall_back(cpu, context, cursor)
                }
            }
        }
    }
}

const fn may_be_memory<S: Shape>() -> bool {
    matches!(S::KIND, None | Some(Kind::Memory))
}

/// Only a write to memory can be refused, so flags that are kept need no copy without one.
const fn has_copy<D: Shape, F: FlagUse>() -> bool {
    F::IS_COPIED && (!F::IS_KEPT || may_be_memory::<D>())
}

/// The second copy of a meaning that draws.
#[inline(never)]
fn draw<'o, M: Meaning, W: Width, D: Shape, S: Shape, F: FlagUse>(
    cpu: &mut Cpu,
    context: &mut Context,
    cursor: Cursor<'o>,
) -> Left<'o> {
    match attempt::<M, W, D, S, F, true>(cpu, context, cursor.op()) {
        Ok(None) => cursor.next().run(cpu, context),
        Ok(Some(exit)) => context.leave(exit, cursor.op()),
        Err(_) => fall_back(cpu, context, cursor),
    }
}

/// Runs a meaning, and tells whether it leaves the block.
#[inline(always)]
pub(super) fn attempt<M: Meaning, W: Width, D: Shape, S: Shape, F: FlagUse, const USES_BUS: bool>(
    cpu: &mut Cpu,
    context: &mut Context,
    op: &Op,
) -> Outcome<Option<Exit>> {
    let (flags, types) = (cpu.registers.flags, PhantomData);
    let mut core = Quick::<D, S, F, USES_BUS> { cpu, context, op, flags, leaves_for: None, pauses: false, types };
    M::run::<W>(&mut core)?;
    let Quick { flags, leaves_for, pauses, .. } = core;
    if F::IS_KEPT && has_copy::<D, F>() {
        cpu.registers.flags.take_results(&flags);
    }
    if pauses || M::LOADS_FLAGS && context.is_awaited(cpu) {
        cpu.registers.ip = leaves_for.unwrap_or(op.next.offset);
        return Ok(Some(Exit::Disturbed));
    }
    Ok(leaves_for.map(|ip| {
        cpu.registers.ip = ip;
        Exit::Jumped
    }))
}

struct Quick<'q, 'a, D, S, F, const USES_BUS: bool> {
    cpu: &'q mut Cpu,
    context: &'q mut Context<'a>,
    op: &'q Op,
    flags: Flags,
    /// The IP to go on at, if that is not where the block does.
    leaves_for: Option<u16>,
    pauses: bool,
    types: PhantomData<(D, S, F)>,
}

/// The same marks for each byte of an operand.
const fn in_each_byte<W: Width>(marks: u8) -> u32 {
    u32::from_le_bytes([marks; 4]) & W::MASK
}

impl<D: Shape, S: Shape, F: FlagUse, const USES_BUS: bool> Quick<'_, '_, D, S, F, USES_BUS> {
    /// The linear address of `length` bytes that lie whole in their segment.
    #[inline(always)]
    fn unbroken(&self, pointer: Pointer, length: u32) -> Outcome<u32> {
        if pointer.offset <= 0x1_0000 - length { Ok(self.linear(pointer)) } else { Err(REFUSED) }
    }

    /// The linear address of `N` slots of the stack from `offset` up, if none bears any of the `unwanted` marks.
    #[inline(always)]
    fn stack_slots<W: Width, const N: usize>(&self, offset: u32, unwanted: u8) -> Outcome<u32> {
        let first = self.unbroken(Pointer::on_stack(offset), N as u32 * W::BYTES)?;
        let marks = self.context.environment.ram.marks();
        let found = (0..N as u32).fold(0, |found, slot| found | W::read(marks, first + slot * W::BYTES));
        if found & in_each_byte::<W>(unwanted) == 0 { Ok(first) } else { Err(REFUSED) }
    }

    #[inline(always)]
    fn reaches_video<W: Width>(linear: u32) -> bool {
        USES_BUS && (VIDEO_WINDOW.start..=VIDEO_WINDOW.end - W::BYTES).contains(&linear)
    }

    #[inline(always)]
    fn pause_if(&mut self, bus_needs_attention: bool) {
        if bus_needs_attention {
            (self.context.environment.is_paused, self.pauses) = (true, true);
        }
    }
}

impl<D: Shape, S: Shape, F: FlagUse, const USES_BUS: bool> Core for Quick<'_, '_, D, S, F, USES_BUS> {
    #[inline]
    fn instruction(&self) -> &Instruction {
        &self.op.instruction
    }

    #[inline]
    fn location(&self) -> FarAddress {
        FarAddress::new(self.cpu.registers.cs(), self.op.ip)
    }

    #[inline]
    fn following_ip(&self) -> u16 {
        self.op.instruction.successor(self.op.ip, false)
    }

    #[inline]
    fn now(&self) -> u64 {
        self.op.now(self.cpu)
    }

    #[inline]
    fn state(&self) -> &Cpu {
        self.cpu
    }

    #[inline]
    fn state_mut(&mut self) -> &mut Cpu {
        self.cpu
    }

    #[inline]
    fn flags(&mut self) -> &mut Flags {
        if has_copy::<D, F>() { &mut self.flags } else { &mut self.cpu.registers.flags }
    }

    #[inline]
    fn kind(&self, operand: usize) -> Kind {
        let known = if operand == DESTINATION { D::KIND } else { S::KIND };
        known.unwrap_or(self.op.instruction.operands[operand].kind)
    }

    #[inline]
    fn immediate<W: Width>(&self) -> u32 {
        let immediate = &self.op.instruction.immediate;
        if S::IS_PATCHED {
            immediate.set(W::read(self.context.environment.ram.bytes(), self.op.patched_address()));
        }
        S::CONSTANT.unwrap_or(immediate.get() & W::MASK)
    }

    #[inline]
    fn has_wide_addresses(&self) -> bool {
        (D::KIND.is_none() || S::KIND.is_none()) && self.op.instruction.address.is_wide
    }

    #[inline]
    fn pointer(&self) -> Pointer {
        let (address, registers) = (&self.op.instruction.address, &self.cpu.registers);
        let offset = if self.has_wide_addresses() {
            address.offset(registers)
        } else {
            let index = if D::MAY_HAVE_INDEX && S::MAY_HAVE_INDEX { registers.term::<u16>(address.index) } else { 0 };
            (registers.term::<u16>(address.base) + index).wrapping_add(address.displacement.get()) & 0xFFFF
        };
        Pointer { segment: address.segment, offset }
    }

    #[inline(always)]
    fn load<W: Width>(&mut self, pointer: Pointer) -> Outcome<u32> {
        let (linear, now) = (self.unbroken(pointer, W::BYTES)?, self.now());
        let Context { environment, bus, .. } = self.context;
        let marks = W::read(environment.ram.marks(), linear);
        if marks & in_each_byte::<W>(mark::DEVICE | mark::ANY_READ) == 0 {
            return Ok(W::read(environment.ram.bytes(), linear));
        }
        if !USES_BUS {
            std::hint::cold_path();
        }
        if marks & in_each_byte::<W>(mark::ANY_READ) != 0 {
            Err(REFUSED)
        } else if Self::reaches_video::<W>(linear) {
            if let Some(value) = bus.pixels.read_bank::<W>(linear) {
                return Ok(value);
            }
            (0..W::BYTES).try_fold(0, |value, byte| {
                Ok(value | u32::from(bus.read(linear + byte, now).ok_or(REFUSED)?) << (8 * byte))
            })
        } else if W::BYTES == 1 {
            // Wider reads of pixels are too rare to lengthen every handler for.
            bus.pixels.read(linear).map(u32::from).ok_or(REFUSED)
        } else {
            Err(REFUSED)
        }
    }

    #[inline(always)]
    fn store<W: Width>(&mut self, pointer: Pointer, value: u32) -> Outcome {
        let (linear, now) = (self.unbroken(pointer, W::BYTES)?, self.now());
        let Context { environment, bus, watch, .. } = self.context;
        let marks = W::read(environment.ram.marks(), linear);
        if marks == 0 {
            W::write(environment.ram.unmarked_bytes(), linear, value);
            return Ok(());
        }
        if !USES_BUS {
            std::hint::cold_path();
        }
        let is_stored = if marks != in_each_byte::<W>(mark::DEVICE) {
            false
        } else if Self::reaches_video::<W>(linear) {
            let mut bytes = (linear..linear + W::BYTES).zip(value.to_le_bytes());
            bus.pixels.write_bank::<W>(linear, value, now)
                || !watch.as_ref().is_some_and(|watch| watch.list.video_writes)
                    && bytes.all(|(address, byte)| bus.write(address, &[byte], now))
        } else {
            bus.pixels.write::<W>(linear, value, now)
        };
        if is_stored { Ok(()) } else { Err(REFUSED) }
    }

    #[inline(always)]
    fn push<W: Width, const N: usize>(&mut self, values: [u32; N]) -> Outcome {
        let sp = self.get::<u16>(Gpr::Sp).wrapping_sub(N as u32 * W::BYTES);
        let top = self.stack_slots::<W, N>(sp, u8::MAX)?;
        for (value, slot) in values.into_iter().rev().zip(0..) {
            W::write(self.context.environment.ram.unmarked_bytes(), top + slot * W::BYTES, value);
        }
        self.set::<u16>(Gpr::Sp, sp);
        Ok(())
    }

    #[inline(always)]
    fn pop<W: Width, const N: usize>(&mut self) -> Outcome<[u32; N]> {
        let sp = self.get::<u16>(Gpr::Sp);
        let top = self.stack_slots::<W, N>(sp, mark::DEVICE | mark::ANY_READ)?;
        let bytes = self.context.environment.ram.bytes();
        let values = std::array::from_fn(|slot| W::read(bytes, top + slot as u32 * W::BYTES));
        self.set::<u16>(Gpr::Sp, sp + N as u32 * W::BYTES);
        Ok(values)
    }

    #[inline(always)]
    fn input<W: Width>(&mut self, port: u16) -> Outcome<u32> {
        if self.context.watch.as_ref().is_some_and(|watch| watch.list.has_input(port, W::BYTES)) {
            return Err(REFUSED);
        }
        let (now, bus) = (self.now(), self.context.bus.whole());
        let mut value = 0;
        for byte in 0..W::BYTES {
            value |= u32::from(bus.input(port.wrapping_add(byte as u16), now)) << (8 * byte);
        }
        let needs_attention = bus.needs_attention();
        self.pause_if(needs_attention);
        Ok(value)
    }

    #[inline(always)]
    fn output<W: Width>(&mut self, port: u16, value: u32) -> Outcome {
        if self.context.watch.as_ref().is_some_and(|watch| watch.list.has_output(port, W::BYTES, Some(value))) {
            return Err(REFUSED);
        }
        let (now, bus) = (self.now(), self.context.bus.whole());
        let needs_attention = bus.output_operand(port, value, W::BYTES, now);
        self.pause_if(needs_attention);
        Ok(())
    }

    #[inline]
    fn branch(&mut self, is_taken: bool) {
        let successor = || self.op.instruction.successor(self.op.ip, is_taken);
        match D::IS_TAKEN {
            Some(expected) if is_taken == expected => {}
            Some(_) => {
                std::hint::cold_path();
                self.leaves_for = Some(successor());
            }
            None => self.jump(successor()),
        }
    }

    #[inline]
    fn jump(&mut self, ip: u16) {
        self.leaves_for = (ip != self.op.next.offset).then_some(ip);
    }

    #[inline]
    fn jump_far(&mut self, target: FarAddress) {
        self.cpu.registers.set_cs(target.segment);
        self.leaves_for = (target != self.op.next).then_some(target.offset);
    }

    #[inline]
    fn begin_interrupt(&mut self, vector: u8, _: InterruptSource) -> FarAddress {
        self.context.environment.ram.handler_address(self.cpu.system.vector_table(), vector)
    }

    fn next_round(&mut self) -> bool {
        unreachable!("a REP has no quick handler")
    }
}
