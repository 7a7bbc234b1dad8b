//! Multiplication and division. The double accumulator is AX for bytes, DX:AX for words and EDX:EAX for doublewords.

use super::{Core, DESTINATION, Fault, Outcome, SOURCE};
use crate::decode::Repeat;
use crate::width::Width;
use crate::{Gpr, Model};

/// The operand of the forms that have just one.
const OPERAND: usize = 0;

/// MUL r/m
///
/// Multiplies the accumulator by the operand, unsigned, into the double accumulator.
/// Flags: O and C, if the upper half is needed. S Z A P are undefined.
#[inline]
pub(crate) fn mul<W: Width>(cpu: &mut impl Core) -> Outcome {
    let product = u64::from(cpu.read::<W>(OPERAND)?) * u64::from(cpu.get::<W>(Gpr::Ax));
    let high = (product >> W::BITS) as u32;
    set_double_accumulator::<W>(cpu, high, product as u32);
    set_overflow(cpu, high != 0);
    if cpu.model() == Model::I8086 {
        // Officially undefined, but it is how programs tell an 8086 from a NEC V20.
        cpu.flags().describe::<W>(high, false);
    }
    Ok(())
}

/// IMUL r/m
///
/// As MUL, with signed numbers. Flags: O and C, if the upper half is needed. S Z A P are undefined.
#[inline]
pub(crate) fn imul<W: Width>(cpu: &mut impl Core) -> Outcome {
    let factor = cpu.read::<W>(OPERAND)?;
    let product = signed_product::<W>(cpu, cpu.get::<W>(Gpr::Ax), factor);
    set_double_accumulator::<W>(cpu, (product >> W::BITS) as u32, product as u32);
    Ok(())
}

/// IMUL r, r/m (386)
///
/// Multiplies the destination by the source. Flags: O and C, if the product does not fit. S Z A P are undefined.
#[inline]
pub(crate) fn imul_by_source<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    let product = signed_product::<W>(cpu, a, b);
    cpu.write::<W>(DESTINATION, product as u32)
}

/// IMUL r, r/m, imm (186)
///
/// Gives the destination the source times `imm`. Flags: O and C, if the product does not fit. S Z A P are undefined.
#[inline]
pub(crate) fn imul_by_immediate<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = (cpu.read::<W>(SOURCE)?, cpu.immediate::<W>());
    let product = signed_product::<W>(cpu, a, b);
    cpu.write::<W>(DESTINATION, product as u32)
}

/// DIV r/m
///
/// Divides the double accumulator by the operand, unsigned. The quotient goes to its lower half and the remainder to
/// its upper half. It faults if the operand is zero or the quotient does not fit. Flags: O S Z A P C are undefined.
#[inline]
pub(crate) fn div<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (dividend, divisor) = (double_accumulator::<W>(cpu), u64::from(cpu.read::<W>(OPERAND)?));
    if dividend >> W::BITS >= divisor {
        return Err(Fault::DivideError);
    }
    set_double_accumulator::<W>(cpu, (dividend % divisor) as u32, (dividend / divisor) as u32);
    Ok(())
}

/// IDIV r/m
///
/// As DIV, with signed numbers. The quotient is rounded towards zero. Flags: O S Z A P C are undefined.
#[inline]
pub(crate) fn idiv<W: Width>(cpu: &mut impl Core) -> Outcome {
    let unused_bits = 64 - 2 * W::BITS;
    let dividend = (double_accumulator::<W>(cpu) as i64) << unused_bits >> unused_bits;
    let divisor = i64::from(W::signed(cpu.read::<W>(OPERAND)?));
    let is_8086 = cpu.model() == Model::I8086;
    // The 8086 checks the quotient's size before giving it its sign, so it refuses the most negative one.
    let range = -i64::from(W::SIGN) + i64::from(is_8086)..W::SIGN.into();
    let quotient = match W::BYTES {
        4 => dividend.checked_div(divisor),
        _ => (dividend as i32).checked_div(divisor as i32).map(i64::from),
    };
    let (quotient, remainder) = match quotient {
        Some(quotient) if range.contains(&quotient) => (quotient, dividend - quotient * divisor),
        _ => overflow_missed_by_286::<W>(cpu.model(), dividend, divisor).ok_or(Fault::DivideError)?,
    };
    // The 8086 keeps that sign in the same latch as a REP prefix.
    let quotient = if is_8086 && cpu.instruction().repeat != Repeat::Once { -quotient } else { quotient };
    set_double_accumulator::<W>(cpu, remainder as u32, quotient as u32);
    Ok(())
}

/// The 286 loses a bit off the top as it divides, so an overflow can pass for the most negative quotient.
#[cold]
fn overflow_missed_by_286<W: Width>(model: Model, dividend: i64, divisor: i64) -> Option<(i64, i64)> {
    if model != Model::I286 || (dividend < 0) == (divisor < 0) {
        return None;
    }
    let kept = dividend.abs() - (1 << (2 * W::BITS - 2));
    let is_missed = kept.checked_div(divisor.abs()) == Some(W::SIGN.into());
    is_missed.then(|| (-i64::from(W::SIGN), kept % divisor * dividend.signum()))
}

#[inline]
fn double_accumulator<W: Width>(cpu: &impl Core) -> u64 {
    match W::BYTES {
        1 => cpu.get::<u16>(Gpr::Ax).into(),
        _ => u64::from(cpu.get::<W>(Gpr::Dx)) << W::BITS | u64::from(cpu.get::<W>(Gpr::Ax)),
    }
}

#[inline]
fn set_double_accumulator<W: Width>(cpu: &mut impl Core, high: u32, low: u32) {
    if W::BYTES == 1 {
        cpu.set::<u16>(Gpr::Ax, high << 8 | low & 0xFF);
    } else {
        cpu.set::<W>(Gpr::Ax, low);
        cpu.set::<W>(Gpr::Dx, high);
    }
}

#[inline]
fn signed_product<W: Width>(cpu: &mut impl Core, a: u32, b: u32) -> i64 {
    let product = i64::from(W::signed(a)) * i64::from(W::signed(b));
    set_overflow(cpu, product != W::signed(product as u32).into());
    product
}

#[inline]
fn set_overflow(cpu: &mut impl Core, overflow: bool) {
    cpu.flags().carry = overflow;
    cpu.flags().overflow = overflow;
}
