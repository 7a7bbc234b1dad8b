//! Halting, identification, and as much of the system registers as real mode can see. None of these changes a flag.

use super::{Core, DESTINATION, Fault, Outcome, SOURCE};
use crate::cpu::Table;
use crate::decode::Kind;
use crate::width::Width;
use crate::{Feature, Gpr, Model};

// Bits of CR0, whose low half is the 286's machine status word.
const PROTECTION_ENABLED: u32 = 1 << 0;
const TASK_SWITCHED: u32 = 1 << 3;

/// HLT
///
/// Waits for an interrupt.
pub(super) fn hlt(cpu: &mut impl Core) -> Outcome {
    cpu.state_mut().halted = true;
    Ok(())
}

/// ESC m | r, which is any x87 instruction when there is no x87
///
/// Reads its operand, for a coprocessor to pick up from the bus.
pub(super) fn esc(cpu: &mut impl Core) -> Outcome {
    cpu.read::<u16>(SOURCE).map(drop)
}

/// CPUID (late 486)
///
/// Answers the question in EAX as a 486 would, with the features that are here.
pub(super) fn cpuid(cpu: &mut impl Core) -> Outcome {
    const HIGHEST_LEAF: u32 = 1;
    const FAMILY_4: u32 = 0x0400;
    const FPU_TSC_CMOV: u32 = 1 << 0 | 1 << 4 | 1 << 15;
    let text = u32::from_le_bytes;
    let answer = match cpu.get::<u32>(Gpr::Ax) {
        0 => [HIGHEST_LEAF, text(*b"Genu"), text(*b"ineI"), text(*b"ntel")],
        1 => [FAMILY_4, 0, FPU_TSC_CMOV, 0],
        _ => [0; 4],
    };
    for (register, value) in [Gpr::Ax, Gpr::Bx, Gpr::Dx, Gpr::Cx].into_iter().zip(answer) {
        cpu.set::<u32>(register, value);
    }
    Ok(())
}

/// RDTSC (Pentium)
///
/// Gives EDX:EAX the ticks since power-on.
pub(super) fn rdtsc(cpu: &mut impl Core) -> Outcome {
    cpu.state_mut().time_stamp_reads += 1;
    cpu.set::<u32>(Gpr::Ax, cpu.now() as u32);
    cpu.set::<u32>(Gpr::Dx, (cpu.now() >> 32) as u32);
    Ok(())
}

/// SMSW r/m (286)
///
/// Stores the machine status word.
pub(super) fn smsw<W: Width>(cpu: &mut impl Core) -> Outcome {
    cpu.write::<W>(DESTINATION, cpu.state().system.control[0] & W::MASK)
}

/// LMSW r/m (286)
///
/// Loads the low four bits of the machine status word.
pub(super) fn lmsw(cpu: &mut impl Core) -> Outcome {
    let word = cpu.read::<u16>(DESTINATION)?;
    set_control_register(cpu, 0, cpu.state().system.control[0] & !0xF | word & 0xF)
}

/// CLTS (286)
///
/// Clears the bit that says that the task has switched.
pub(super) fn clts(cpu: &mut impl Core) -> Outcome {
    set_control_register(cpu, 0, cpu.state().system.control[0] & !TASK_SWITCHED)
}

/// MOV r, CRn | r, DRn | CRn, r | DRn, r (386)
///
/// Copies from or to a control or debug register.
pub(super) fn mov(cpu: &mut impl Core) -> Outcome {
    let [destination, source] = cpu.instruction().operands;
    let value = match source.kind {
        Kind::Control => cpu.state().system.control[source.number()],
        Kind::Debug => cpu.state().system.debug[source.number()],
        _ => cpu.read::<u32>(SOURCE)?,
    };
    match destination.kind {
        Kind::Control => set_control_register(cpu, destination.number(), value)?,
        Kind::Debug => cpu.state_mut().system.debug[destination.number()] = value,
        _ => cpu.write::<u32>(DESTINATION, value)?,
    }
    Ok(())
}

/// LGDT m, LIDT m (286)
///
/// Loads the limit and the 24-bit base of a descriptor table. LIDT moves the interrupt vectors.
pub(super) fn load_table(cpu: &mut impl Core, table: Table) -> Outcome {
    let pointer = cpu.pointer();
    let (limit, base) = (cpu.load::<u16>(pointer)?, cpu.load::<u32>(cpu.beyond(pointer, 2))?);
    cpu.state_mut().system.tables[table as usize] = (limit, base & 0xFF_FFFF);
    Ok(())
}

/// SGDT m, SIDT m (286)
///
/// Stores the limit and the base. The 286 fills the byte above its base with ones, which some probes look for.
pub(super) fn store_table(cpu: &mut impl Core, table: Table) -> Outcome {
    let (pointer, (limit, base)) = (cpu.pointer(), cpu.state().system.tables[table as usize]);
    cpu.store::<u16>(pointer, limit)?;
    cpu.store::<u32>(cpu.beyond(pointer, 2), if cpu.model() == Model::I286 { base | 0xFF00_0000 } else { base })
}

fn set_control_register(cpu: &mut impl Core, number: usize, value: u32) -> Outcome {
    if number == 0 && value & PROTECTION_ENABLED != 0 {
        return Err(Fault::Unsupported(Feature::ProtectedMode));
    }
    cpu.state_mut().system.control[number] = value;
    Ok(())
}
