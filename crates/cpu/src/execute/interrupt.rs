//! Entering and leaving interrupt handlers, and the instructions that exist to raise faults.

use super::{Context, Exit, Fault, Outcome, World, operand::Reg, status};
use crate::{Access, Cpu, FarAddress, InterruptSource, Pause, code::Op, width::Width};

const OVERFLOW: u8 = 4;

/// Interrupts the program between instructions.
pub(crate) fn enter_handler(cpu: &mut Cpu, world: &mut World, vector: u8, source: InterruptSource) {
    let return_ip = cpu.registers.ip;
    cpu.unfinished_repeat = None;
    let op = Op::blank(return_ip);
    let c = &mut Context::careful(cpu, world, &op);
    if enter(c, vector, source).is_err() {
        // A 286 that cannot even push the return address shuts down.
        c.cpu.halted = true;
        c.flags().interrupt = false;
        c.pause(Pause::Attention);
    }
}

#[inline(always)]
fn enter(c: &mut Context, vector: u8, source: InterruptSource) -> Outcome {
    c.is_careful = true;
    c.world.observe(Access::Interrupt { vector, source });
    let entry = c.cpu.system.vector_table().wrapping_add(4 * u32::from(vector));
    let handler = u32::from_le_bytes([0, 1, 2, 3].map(|byte| c.world.ram.read(entry.wrapping_add(byte))));
    let registers = &c.cpu.registers;
    c.push::<u16, 3>([registers.flags(), registers.cs(), c.op.next_ip].map(u32::from))?;
    c.flags().interrupt = false;
    c.flags().trap = false;
    c.cpu.registers.set_location(FarAddress::new((handler >> 16) as u16, handler as u16));
    Ok(())
}

/// INT.
#[inline(always)]
pub(crate) fn call(c: &mut Context, vector: u8) -> Outcome {
    enter(c, vector, InterruptSource::Instruction)?;
    Err(Exit::Interrupted)
}

/// INTO.
pub(crate) fn call_on_overflow(c: &mut Context) -> Outcome {
    if c.flags().overflow { call(c, OVERFLOW) } else { Ok(()) }
}

/// IRET.
#[inline(always)]
pub(crate) fn resume<W: Width>(c: &mut Context) -> Outcome {
    let [offset, segment, flags] = c.pop::<W, 3>()?;
    status::restore(c, flags);
    c.jump_far(FarAddress::new(segment as u16, offset as u16))
}

/// BOUND.
pub(crate) fn check_bounds<W: Width>(c: &mut Context) -> Outcome {
    let pointer = c.pointer();
    let (lowest, highest) = (c.load::<W>(pointer)?, c.load::<W>(c.beyond(pointer, W::BYTES))?);
    let index = W::signed(c.read::<W, Reg>(0)?);
    if (W::signed(lowest)..=W::signed(highest)).contains(&index) {
        Ok(())
    } else {
        Err(Exit::Fault(Fault::OutOfBounds))
    }
}

pub(crate) fn invalid(_: &mut Context) -> Outcome {
    Err(Exit::Fault(Fault::InvalidOpcode))
}

pub(crate) fn overlong(_: &mut Context) -> Outcome {
    Err(Exit::Fault(Fault::GeneralProtection))
}
