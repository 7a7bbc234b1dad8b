//! Addition and subtraction.

use super::{Core, DESTINATION, Outcome, SOURCE};
use crate::Gpr;
use crate::flags::Flags;
use crate::width::Width;

/// ADD r/m, r | r, r/m | r/m, imm
///
/// Adds the source to the destination. Flags: O S Z A P C.
#[inline]
pub(crate) fn add<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    let result = sum::<W>(cpu.flags(), a, b);
    cpu.write::<W>(DESTINATION, result)
}

/// ADC r/m, r | r, r/m | r/m, imm
///
/// Adds the source and the carry flag to the destination, which carries on an addition of longer numbers.
/// Flags: O S Z A P C.
#[inline]
pub(crate) fn adc<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    let exact = u64::from(a) + u64::from(b) + u64::from(cpu.flags().carry);
    let result = cut_to_width::<W>(cpu.flags(), a, b, exact);
    cpu.write::<W>(DESTINATION, result)
}

/// SUB r/m, r | r, r/m | r/m, imm
///
/// Subtracts the source from the destination. Flags: O S Z A P C, where the carries are borrows.
#[inline]
pub(crate) fn sub<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    let result = difference::<W>(cpu.flags(), a, b);
    cpu.write::<W>(DESTINATION, result)
}

/// SBB r/m, r | r, r/m | r/m, imm
///
/// Subtracts the source and the carry flag from the destination. Flags: O S Z A P C.
#[inline]
pub(crate) fn sbb<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    let exact = u64::from(a).wrapping_sub(u64::from(b) + u64::from(cpu.flags().carry));
    let result = cut_to_width::<W>(cpu.flags(), a, b, exact);
    cpu.write::<W>(DESTINATION, result)
}

/// CMP r/m, r | r, r/m | r/m, imm
///
/// Subtracts as SUB does, and keeps only the flags. Flags: O S Z A P C.
#[inline]
pub(crate) fn cmp<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    difference::<W>(cpu.flags(), a, b);
    Ok(())
}

/// INC r/m
///
/// Adds one. Flags: O S Z A P. The carry is left alone, so that a loop of ADCs can step its pointers.
#[inline]
pub(crate) fn inc<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (value, carry) = (cpu.read::<W>(DESTINATION)?, cpu.flags().carry);
    let result = sum::<W>(cpu.flags(), value, 1);
    cpu.flags().carry = carry;
    cpu.write::<W>(DESTINATION, result)
}

/// DEC r/m
///
/// Subtracts one. Flags: O S Z A P.
#[inline]
pub(crate) fn dec<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (value, carry) = (cpu.read::<W>(DESTINATION)?, cpu.flags().carry);
    let result = difference::<W>(cpu.flags(), value, 1);
    cpu.flags().carry = carry;
    cpu.write::<W>(DESTINATION, result)
}

/// NEG r/m
///
/// Subtracts the operand from zero. Flags: O S Z A P C.
#[inline]
pub(crate) fn neg<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<W>(DESTINATION)?;
    let result = difference::<W>(cpu.flags(), 0, value);
    cpu.write::<W>(DESTINATION, result)
}

/// XADD r/m, r (486)
///
/// Adds as ADD does, and gives the source the destination's old value. Flags: O S Z A P C.
pub(crate) fn xadd<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    let result = sum::<W>(cpu.flags(), a, b);
    // The sum goes first, since the register may be part of its address. If both are one register, the sum stays.
    cpu.write::<W>(DESTINATION, result)?;
    let [destination, source] = cpu.instruction().operands;
    if destination == source { Ok(()) } else { cpu.write::<W>(SOURCE, a) }
}

/// CMPXCHG r/m, r (486)
///
/// If the destination equals the accumulator, it is given the source. Otherwise the accumulator is given the
/// destination. Flags: O S Z A P C, from the comparison.
pub(crate) fn cmpxchg<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (found, replacement) = cpu.operands::<W>()?;
    let expected = cpu.get::<W>(Gpr::Ax);
    if difference::<W>(cpu.flags(), expected, found) == 0 {
        return cpu.write::<W>(DESTINATION, replacement);
    }
    cpu.set::<W>(Gpr::Ax, found);
    Ok(())
}

/// `a + b`. The carry says that it does not fit as an unsigned number, and the overflow that it does not as a signed one.
#[inline]
pub(super) fn sum<W: Width>(flags: &mut Flags, a: u32, b: u32) -> u32 {
    let result;
    (result, flags.carry, flags.overflow) = W::add(a, b);
    flags.describe_sum::<W>(a, b, result);
    result
}

/// `a - b`, with the flags set as for a sum.
#[inline]
pub(super) fn difference<W: Width>(flags: &mut Flags, a: u32, b: u32) -> u32 {
    let result;
    (result, flags.carry, flags.overflow) = W::subtract(a, b);
    flags.describe_sum::<W>(a, b, result);
    result
}

/// The part that fits of the `exact` sum or difference of `a`, `b` and a carry.
#[inline]
fn cut_to_width<W: Width>(flags: &mut Flags, a: u32, b: u32, exact: u64) -> u32 {
    let result = exact as u32 & W::MASK;
    flags.carry = exact >> W::BITS & 1 != 0;
    // It overflows if what is carried into the top bit is not what is carried out of it.
    flags.overflow = flags.carry != W::is_negative(a ^ b ^ result);
    flags.describe_sum::<W>(a, b, result);
    result
}
