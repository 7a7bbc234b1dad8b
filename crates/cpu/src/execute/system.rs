//! Halting, identification, and as much of the system registers as real mode can see.

use super::{
    Context, Outcome,
    operand::{Any, Reg},
};
use crate::{FarAddress, Feature, Gpr, Model, Pause, code::Kind, width::Width};

pub(crate) const GLOBAL_TABLE: usize = 0;
pub(crate) const INTERRUPT_TABLE: usize = 1;

const PROTECTION_ENABLED: u32 = 1 << 0;
const TASK_SWITCHED: u32 = 1 << 3;
const HAS_387: u32 = 1 << 4;

/// These hold what is written to them. Only the interrupt table's base has any effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SystemRegisters {
    control: [u32; 8],
    debug: [u32; 8],
    /// The limit and base of each descriptor table.
    tables: [(u32, u32); 2],
}

impl SystemRegisters {
    pub(crate) fn new(model: Model) -> Self {
        let mut control = [0; 8];
        control[0] = if model == Model::I386 { HAS_387 } else { 0xFFF0 };
        Self { control, debug: [0; 8], tables: [(0xFFFF, 0), (0x3FF, 0)] }
    }

    pub(super) fn vector_table(&self) -> u32 {
        self.tables[INTERRUPT_TABLE].1
    }
}

/// HLT.
pub(crate) fn halt(c: &mut Context) -> Outcome {
    c.cpu.halted = true;
    c.pause(Pause::Attention);
    Ok(())
}

/// With no coprocessor to take it, an escape only reads its operand.
pub(crate) fn escape(c: &mut Context) -> Outcome {
    if c.op.operands[1].kind == Kind::Memory {
        c.load::<u16>(c.pointer())?;
    }
    Ok(())
}

/// Pauses with CS:IP still at the instruction.
pub(crate) fn unsupported(c: &mut Context, feature: Feature) -> Outcome {
    c.pause(Pause::Unsupported { at: FarAddress::new(c.cpu.registers.cs(), c.op.ip), feature });
    c.jump(c.op.ip)
}

/// CPUID answers as a 486 with the features that are here.
pub(crate) fn identify(c: &mut Context) -> Outcome {
    const HIGHEST_LEAF: u32 = 1;
    const FAMILY_4: u32 = 0x0400;
    const FPU_TSC_CMOV: u32 = 1 << 0 | 1 << 4 | 1 << 15;
    let text = u32::from_le_bytes;
    let answer = match c.get::<u32>(Gpr::Ax) {
        0 => [HIGHEST_LEAF, text(*b"Genu"), text(*b"ineI"), text(*b"ntel")],
        1 => [FAMILY_4, 0, FPU_TSC_CMOV, 0],
        _ => [0; 4],
    };
    for (register, value) in [Gpr::Ax, Gpr::Bx, Gpr::Dx, Gpr::Cx].into_iter().zip(answer) {
        c.set::<u32>(register, value);
    }
    Ok(())
}

/// RDTSC counts ticks.
pub(crate) fn read_time_stamp(c: &mut Context) -> Outcome {
    c.cpu.time_stamp_reads += 1;
    c.set::<u32>(Gpr::Ax, c.now() as u32);
    c.set::<u32>(Gpr::Dx, (c.now() >> 32) as u32);
    Ok(())
}

/// SMSW.
pub(crate) fn read_status_word<W: Width>(c: &mut Context) -> Outcome {
    c.write::<W, Any>(0, c.cpu.system.control[0] & W::MASK)
}

/// LMSW.
pub(crate) fn write_status_word(c: &mut Context) -> Outcome {
    let word = c.read::<u16, Any>(0)?;
    set_control_register(c, 0, c.cpu.system.control[0] & !0xF | word & 0xF)
}

/// CLTS.
pub(crate) fn clear_task_switched(c: &mut Context) -> Outcome {
    set_control_register(c, 0, c.cpu.system.control[0] & !TASK_SWITCHED)
}

pub(crate) fn read_control_register(c: &mut Context) -> Outcome {
    c.write::<u32, Reg>(0, c.cpu.system.control[c.op.operands[1].number()])
}

pub(crate) fn write_control_register(c: &mut Context) -> Outcome {
    let value = c.read::<u32, Reg>(1)?;
    set_control_register(c, c.op.operands[0].number(), value)
}

fn set_control_register(c: &mut Context, number: usize, value: u32) -> Outcome {
    if number == 0 && value & PROTECTION_ENABLED != 0 {
        return unsupported(c, Feature::ProtectedMode);
    }
    c.cpu.system.control[number] = value;
    Ok(())
}

pub(crate) fn read_debug_register(c: &mut Context) -> Outcome {
    c.write::<u32, Reg>(0, c.cpu.system.debug[c.op.operands[1].number()])
}

pub(crate) fn write_debug_register(c: &mut Context) -> Outcome {
    c.cpu.system.debug[c.op.operands[0].number()] = c.read::<u32, Reg>(1)?;
    Ok(())
}

/// LGDT and LIDT.
pub(crate) fn load_table<const TABLE: usize>(c: &mut Context) -> Outcome {
    let pointer = c.pointer();
    c.cpu.system.tables[TABLE] = (c.load::<u16>(pointer)?, c.load::<u32>(c.beyond(pointer, 2))? & 0xFF_FFFF);
    Ok(())
}

/// SGDT and SIDT. The 286 fills the byte above its 24-bit base with ones, which some probes look for.
pub(crate) fn store_table<const TABLE: usize>(c: &mut Context) -> Outcome {
    let (pointer, (limit, base)) = (c.pointer(), c.cpu.system.tables[TABLE]);
    c.store::<u16>(pointer, limit)?;
    c.store::<u32>(c.beyond(pointer, 2), if c.model() == Model::I286 { base | 0xFF00_0000 } else { base })
}
