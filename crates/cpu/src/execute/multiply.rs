//! Multiplication and division.

use super::{
    Context, Exit, Fault, Outcome,
    operand::{Imm, Place, Reg},
};
use crate::{Gpr, Model, code::Repeat, width::Width};

/// AX, DX:AX or EDX:EAX.
#[inline(always)]
fn double_accumulator<W: Width>(c: &Context) -> u64 {
    match W::BYTES {
        1 => c.get::<u16>(Gpr::Ax).into(),
        _ => u64::from(c.get::<W>(Gpr::Dx)) << W::BITS | u64::from(c.get::<W>(Gpr::Ax)),
    }
}

#[inline(always)]
fn set_double_accumulator<W: Width>(c: &mut Context, high: u32, low: u32) {
    if W::BYTES == 1 {
        c.set::<u16>(Gpr::Ax, high << 8 | low & 0xFF);
    } else {
        c.set::<W>(Gpr::Ax, low);
        c.set::<W>(Gpr::Dx, high);
    }
}

#[inline(always)]
fn set_overflow(c: &mut Context, overflow: bool) {
    c.flags().carry = overflow;
    c.flags().overflow = overflow;
}

#[inline(always)]
pub(crate) fn unsigned<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let product = u64::from(c.read::<W, S>(0)?) * u64::from(c.get::<W>(Gpr::Ax));
    let high = (product >> W::BITS) as u32;
    set_double_accumulator::<W>(c, high, product as u32);
    set_overflow(c, high != 0);
    if c.model() == Model::I8086 {
        // Officially undefined, but it is how programs tell an 8086 from a NEC V20.
        c.flags().set_result::<W>(high, 0);
    }
    Ok(())
}

#[inline(always)]
fn signed_product<W: Width>(c: &mut Context, a: u32, b: u32) -> i64 {
    let product = i64::from(W::signed(a)) * i64::from(W::signed(b));
    set_overflow(c, product != W::signed(product as u32).into());
    product
}

#[inline(always)]
pub(crate) fn signed<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let factor = c.read::<W, S>(0)?;
    let product = signed_product::<W>(c, c.get::<W>(Gpr::Ax), factor);
    set_double_accumulator::<W>(c, (product >> W::BITS) as u32, product as u32);
    Ok(())
}

#[inline(always)]
pub(crate) fn register_by_operand<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let (a, b) = (c.read::<W, Reg>(0)?, c.read::<W, S>(1)?);
    let product = signed_product::<W>(c, a, b);
    c.write::<W, Reg>(0, product as u32)
}

#[inline(always)]
pub(crate) fn operand_by_immediate<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let (a, b) = (c.read::<W, S>(1)?, c.read::<W, Imm>(2)?);
    let product = signed_product::<W>(c, a, b);
    c.write::<W, Reg>(0, product as u32)
}

#[inline(always)]
pub(crate) fn divide_unsigned<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let (dividend, divisor) = (double_accumulator::<W>(c), u64::from(c.read::<W, S>(0)?));
    if dividend >> W::BITS >= divisor {
        return Err(Exit::Fault(Fault::DivideError));
    }
    set_double_accumulator::<W>(c, (dividend % divisor) as u32, (dividend / divisor) as u32);
    Ok(())
}

#[inline(always)]
pub(crate) fn divide_signed<W: Width, S: Place>(c: &mut Context) -> Outcome {
    let unused_bits = 64 - 2 * W::BITS;
    let dividend = (double_accumulator::<W>(c) as i64) << unused_bits >> unused_bits;
    let divisor = i64::from(W::signed(c.read::<W, S>(0)?));
    let is_8086 = c.model() == Model::I8086;
    // The 8086 checks the quotient's size before giving it its sign, so it refuses the most negative one.
    let range = -i64::from(W::SIGN) + i64::from(is_8086)..W::SIGN.into();
    // Some hosts take several times as long to divide 64 bits as 32.
    let quotient = match W::BYTES {
        4 => dividend.checked_div(divisor),
        _ => (dividend as i32).checked_div(divisor as i32).map(i64::from),
    };
    let (quotient, remainder) = match quotient {
        Some(quotient) if range.contains(&quotient) => (quotient, dividend - quotient * divisor),
        _ => overflow_missed_by_286::<W>(c.model(), dividend, divisor).ok_or(Exit::Fault(Fault::DivideError))?,
    };
    // Its microcode keeps that sign in the same latch as a REP prefix.
    let quotient = if is_8086 && c.op.repeat != Repeat::Once { -quotient } else { quotient };
    set_double_accumulator::<W>(c, remainder as u32, quotient as u32);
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
