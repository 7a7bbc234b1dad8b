//! Instructions that work on the flags themselves.

use super::{Context, Outcome};
use crate::{cpu::Shadow, flags::Flags, width::Width};

#[inline(always)]
pub(crate) fn change(c: &mut Context, change: impl FnOnce(&mut Flags)) -> Outcome {
    change(c.flags());
    Ok(())
}

/// STI.
#[inline(always)]
pub(crate) fn enable_interrupts(c: &mut Context) -> Outcome {
    if !c.flags().interrupt {
        c.flags().interrupt = true;
        c.cpu.shadow = Shadow::Devices;
        c.disturbed = true;
    }
    Ok(())
}

/// LAHF.
#[inline(always)]
pub(crate) fn copy_to_ah(c: &mut Context) -> Outcome {
    let registers = &mut c.cpu.registers;
    registers.set_ah(registers.flags() as u8);
    Ok(())
}

/// SAHF.
#[inline(always)]
pub(crate) fn copy_from_ah(c: &mut Context) -> Outcome {
    let registers = &mut c.cpu.registers;
    registers.set_flags(registers.flags() & 0xFF00 | u16::from(registers.ah()));
    Ok(())
}

/// SALC.
#[inline(always)]
pub(crate) fn carry_to_al(c: &mut Context) -> Outcome {
    let registers = &mut c.cpu.registers;
    registers.set_al(if registers.flags.carry { 0xFF } else { 0 });
    Ok(())
}

/// PUSHF. The upper half of EFLAGS is always clear, so probes for a 486 or for CPUID find a 386.
#[inline(always)]
pub(crate) fn push<W: Width>(c: &mut Context) -> Outcome {
    c.push::<W, 1>([c.cpu.registers.flags().into()])
}

/// POPF.
#[inline(always)]
pub(crate) fn pop<W: Width>(c: &mut Context) -> Outcome {
    let [bits] = c.pop::<W, 1>()?;
    restore(c, bits);
    Ok(())
}

#[inline(always)]
pub(super) fn restore(c: &mut Context, bits: u32) {
    c.flags().set_bits(bits as u16);
    c.disturbed |= c.flags().trap || c.world.interrupt_requested;
}
