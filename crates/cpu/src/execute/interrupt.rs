//! Entering and leaving interrupt handlers, and the instructions that exist to raise faults.

use super::{Context, Exit, Fault, Left, Outcome, World, operand::Reg, status, thread};
use crate::{
    Access, Cpu, FarAddress, InterruptSource, Pause,
    code::{Cursor, Op},
    width::Width,
};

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

/// Returns the handler's address.
#[inline(always)]
fn enter(c: &mut Context, vector: u8, source: InterruptSource) -> Outcome<FarAddress> {
    // The quick copy never gets past the pushes while anyone is watching.
    if c.is_careful {
        c.world.observe(Access::Interrupt { vector, source });
    }
    let handler = handler_address(c.world.ram.bytes, c.cpu.system.vector_table(), vector);
    let registers = &c.cpu.registers;
    c.push::<u16, 3>([registers.flags.bits(), registers.cs(), c.op.second].map(u32::from))?;
    c.flags().interrupt = false;
    c.flags().trap = false;
    c.cpu.registers.set_location(handler);
    Ok(handler)
}

/// Where `vector` leads. Beyond the end of memory, the bus floats at FFh.
#[inline(always)]
pub(crate) fn handler_address(memory: &[u8], table: u32, vector: u8) -> FarAddress {
    let entry = table.wrapping_add(4 * u32::from(vector)) as usize;
    let bytes = memory.get(entry..).and_then(<[u8]>::first_chunk);
    FarAddress::from_bits(bytes.map_or(u32::MAX, |&bytes| u32::from_le_bytes(bytes)))
}

/// INT.
#[inline(always)]
pub(crate) fn call(c: &mut Context, vector: u8) -> Outcome {
    let handler = enter(c, vector, InterruptSource::Instruction)?;
    if c.op.is_expecting(handler) { Ok(()) } else { Err(Exit::Interrupted) }
}

/// An INT whose block goes on with a ROM's stub: an OUT that traps, and an IRET. The bus may stand in for the OUT,
/// and then the IRET would only undo the INT.
pub(crate) fn call_stub<'o>(cpu: &mut Cpu, world: &mut World, cursor: Cursor<'o>) -> Left<'o> {
    let (cs, sp, interrupt) = (cpu.registers.cs(), cpu.registers.sp(), cpu.registers.flags.interrupt);
    thread(
        (cpu, world, cursor),
        #[inline(always)]
        |c| call(c, c.op.immediate.get() as u8),
        #[inline(always)]
        |(cpu, world, stub)| {
            let now = cpu.clock + u64::from(stub.op().position);
            world.bus();
            if !world.lender.stand_in(&cpu.registers, world.ram.bytes, now) {
                return stub.run(cpu, world);
            }
            cpu.registers.set_cs(cs);
            cpu.registers.set_sp(sp);
            cpu.registers.flags.interrupt = interrupt;
            stub.next().next().run(cpu, world)
        },
    )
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
