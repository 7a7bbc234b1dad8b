//! Logic, bit by bit.

use super::{Core, DESTINATION, Outcome};
use crate::flags::Flags;
use crate::width::Width;

/// AND r/m, r | r, r/m | r/m, imm
///
/// Keeps the destination's bits that are set in the source. Flags: S Z P, O=0 A=0 C=0.
#[inline]
pub(crate) fn and<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    set_logic_flags::<W>(cpu.flags(), a & b);
    cpu.write::<W>(DESTINATION, a & b)
}

/// TEST r/m, r | r/m, imm
///
/// Works out what AND does, and keeps only the flags. Flags: S Z P, O=0 A=0 C=0.
#[inline]
pub(crate) fn test<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    set_logic_flags::<W>(cpu.flags(), a & b);
    Ok(())
}

/// OR r/m, r | r, r/m | r/m, imm
///
/// Sets the destination's bits that are set in the source. Flags: S Z P, O=0 A=0 C=0.
#[inline]
pub(crate) fn or<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    set_logic_flags::<W>(cpu.flags(), a | b);
    cpu.write::<W>(DESTINATION, a | b)
}

/// XOR r/m, r | r, r/m | r/m, imm
///
/// Flips the destination's bits that are set in the source. Flags: S Z P, O=0 A=0 C=0.
#[inline]
pub(crate) fn xor<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    set_logic_flags::<W>(cpu.flags(), a ^ b);
    cpu.write::<W>(DESTINATION, a ^ b)
}

/// NOT r/m
///
/// Flips every bit. Flags: none.
#[inline]
pub(crate) fn not<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<W>(DESTINATION)?;
    cpu.write::<W>(DESTINATION, !value & W::MASK)
}

#[inline]
pub(super) fn set_logic_flags<W: Width>(flags: &mut Flags, result: u32) {
    flags.carry = false;
    flags.overflow = false;
    flags.describe::<W>(result, false);
}
