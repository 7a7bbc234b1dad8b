//! Instructions that work on the flags themselves.

use super::{Core, Outcome};
use crate::Gpr;
use crate::cpu::Shadow;
use crate::width::Width;

/// CLC
///
/// Clears the carry flag. Flags: C=0.
#[inline]
pub(crate) fn clc(cpu: &mut impl Core) -> Outcome {
    cpu.flags().carry = false;
    Ok(())
}

/// STC
///
/// Sets the carry flag. Flags: C=1.
#[inline]
pub(crate) fn stc(cpu: &mut impl Core) -> Outcome {
    cpu.flags().carry = true;
    Ok(())
}

/// CMC
///
/// Flips the carry flag. Flags: C.
#[inline]
pub(crate) fn cmc(cpu: &mut impl Core) -> Outcome {
    cpu.flags().carry ^= true;
    Ok(())
}

/// CLD
///
/// Makes string instructions move upwards. Flags: D=0.
#[inline]
pub(crate) fn cld(cpu: &mut impl Core) -> Outcome {
    cpu.flags().direction = false;
    Ok(())
}

/// STD
///
/// Makes string instructions move downwards. Flags: D=1.
#[inline]
pub(crate) fn std(cpu: &mut impl Core) -> Outcome {
    cpu.flags().direction = true;
    Ok(())
}

/// CLI
///
/// Holds off the devices' interrupts. Flags: I=0.
#[inline]
pub(crate) fn cli(cpu: &mut impl Core) -> Outcome {
    cpu.flags().interrupt = false;
    Ok(())
}

/// STI
///
/// Lets the devices interrupt, once the next instruction has run. Flags: I=1.
pub(crate) fn sti(cpu: &mut impl Core) -> Outcome {
    if !cpu.flags().interrupt {
        cpu.flags().interrupt = true;
        cpu.state_mut().shadow = Shadow::Devices;
    }
    Ok(())
}

/// LAHF
///
/// Copies the low byte of the flags to AH. Flags: none.
#[inline]
pub(crate) fn lahf(cpu: &mut impl Core) -> Outcome {
    let bits = cpu.flags().bits();
    cpu.registers().set_ah(bits as u8);
    Ok(())
}

/// SAHF
///
/// Copies AH to the low byte of the flags. Flags: S Z A P C.
#[inline]
pub(crate) fn sahf(cpu: &mut impl Core) -> Outcome {
    let ah = cpu.registers().ah();
    cpu.flags().set_low_byte(ah);
    Ok(())
}

/// SALC (undocumented)
///
/// Sets every bit of AL to the carry flag. Flags: none.
#[inline]
pub(crate) fn salc(cpu: &mut impl Core) -> Outcome {
    let value = if cpu.flags().carry { 0xFF } else { 0 };
    cpu.set::<u8>(Gpr::Ax, value);
    Ok(())
}

/// PUSHF
///
/// Pushes the flags. The upper half of EFLAGS is always clear, so probes for a 486 or for CPUID find a 386.
#[inline]
pub(crate) fn pushf<W: Width>(cpu: &mut impl Core) -> Outcome {
    let bits = cpu.flags().bits();
    cpu.push::<W, 1>([bits.into()])
}

/// POPF
///
/// Pops the flags. Flags: all.
#[inline]
pub(crate) fn popf<W: Width>(cpu: &mut impl Core) -> Outcome {
    let [bits] = cpu.pop::<W, 1>()?;
    cpu.flags().set_bits(bits as u16);
    Ok(())
}
