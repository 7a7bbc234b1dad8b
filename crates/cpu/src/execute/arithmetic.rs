//! Addition, subtraction and logic.

use super::{
    Context, Outcome,
    operand::{Any, Live, Liveness, Place},
};
use crate::{Gpr, flags::Flags, width::Width};

#[inline(always)]
fn add<W: Width>(flags: &mut Flags, a: u32, b: u32) -> u32 {
    sum_up::<W>(flags, a ^ b, W::add(a, b))
}

#[inline(always)]
fn subtract<W: Width>(flags: &mut Flags, a: u32, b: u32) -> u32 {
    sum_up::<W>(flags, a ^ b, W::subtract(a, b))
}

/// Adds or subtracts `b` and the carry, as `step` does.
#[inline(always)]
fn with_carry<W: Width>(flags: &mut Flags, a: u32, b: u32, step: fn(u64, u64) -> u64) -> u32 {
    let exact = step(step(a.into(), b.into()), flags.carry.into());
    let (result, carry) = (exact as u32 & W::MASK, exact >> W::BITS & 1 != 0);
    // It overflows if what is carried into the top bit is not what is carried out.
    sum_up::<W>(flags, a ^ b, (result, carry, carry != W::is_negative(a ^ b ^ result)))
}

#[inline(always)]
fn sum_up<W: Width>(flags: &mut Flags, without_carries: u32, (result, carry, overflow): (u32, bool, bool)) -> u32 {
    (flags.carry, flags.overflow) = (carry, overflow);
    flags.set_sum::<W>(result, without_carries);
    result
}

#[inline(always)]
pub(super) fn logic<W: Width>(flags: &mut Flags, result: u32) -> u32 {
    flags.carry = false;
    flags.overflow = false;
    flags.set_result::<W>(result, 0);
    result
}

#[inline(always)]
fn keeping_carry(flags: &mut Flags, compute: impl FnOnce(&mut Flags) -> u32) -> u32 {
    let carry = flags.carry;
    let result = compute(flags);
    flags.carry = carry;
    result
}

/// A computation on two values that also sets flags.
pub(crate) trait Operation {
    /// CMP and TEST want only the flags.
    const KEEPS_RESULT: bool = true;
    const ROTATES_CARRY: bool = false;

    fn apply<W: Width>(flags: &mut Flags, a: u32, b: u32) -> u32;
}

macro_rules! operations {
    ($($name:ident $(($property:ident = $value:literal))? => |$flags:ident, $a:ident, $b:pat_param| $body:expr;)*) => {$(
        pub(crate) struct $name;

        impl Operation for $name {
            $(const $property: bool = $value;)?

            #[inline(always)]
            fn apply<W: Width>($flags: &mut Flags, $a: u32, $b: u32) -> u32 {
                $body
            }
        }
    )*};
}
pub(super) use operations;

operations! {
    Add => |flags, a, b| add::<W>(flags, a, b);
    Adc => |flags, a, b| with_carry::<W>(flags, a, b, u64::wrapping_add);
    Sub => |flags, a, b| subtract::<W>(flags, a, b);
    Sbb => |flags, a, b| with_carry::<W>(flags, a, b, u64::wrapping_sub);
    Cmp (KEEPS_RESULT = false) => |flags, a, b| subtract::<W>(flags, a, b);
    And => |flags, a, b| logic::<W>(flags, a & b);
    Test (KEEPS_RESULT = false) => |flags, a, b| logic::<W>(flags, a & b);
    Or => |flags, a, b| logic::<W>(flags, a | b);
    Xor => |flags, a, b| logic::<W>(flags, a ^ b);
    Inc => |flags, a, _| keeping_carry(flags, |flags| add::<W>(flags, a, 1));
    Dec => |flags, a, _| keeping_carry(flags, |flags| subtract::<W>(flags, a, 1));
    Neg => |flags, a, _| subtract::<W>(flags, 0, a);
}

#[inline(always)]
pub(crate) fn binary<W: Width, D: Place, S: Place, O: Operation, F: Liveness>(c: &mut Context) -> Outcome {
    let b = c.read::<W, S>(1)?;
    if O::KEEPS_RESULT {
        return c.update::<W, F>(
            D::of(c, 0),
            #[inline(always)]
            |flags, a| O::apply::<W>(flags, a, b),
        );
    }
    let a = c.read::<W, D>(0)?;
    c.with_flags::<F, _>(|flags| O::apply::<W>(flags, a, b));
    Ok(())
}

#[inline(always)]
pub(crate) fn unary<W: Width, D: Place, O: Operation, F: Liveness>(c: &mut Context) -> Outcome {
    c.update::<W, F>(
        D::of(c, 0),
        #[inline(always)]
        |flags, a| O::apply::<W>(flags, a, 0),
    )
}

#[inline(always)]
pub(crate) fn not<W: Width, D: Place>(c: &mut Context) -> Outcome {
    c.update::<W, Live>(
        D::of(c, 0),
        #[inline(always)]
        |_, a| !a & W::MASK,
    )
}

/// XADD.
pub(crate) fn exchange_and_add<W: Width>(c: &mut Context) -> Outcome {
    let (a, b) = (c.read::<W, Any>(0)?, c.read::<W, Any>(1)?);
    let sum = add::<W>(c.flags(), a, b);
    // The sum goes first, since the register may be part of its address. If both are one register, the sum stays.
    c.write::<W, Any>(0, sum)?;
    if c.op.operands[0] != c.op.operands[1] {
        c.write::<W, Any>(1, a)?;
    }
    Ok(())
}

/// CMPXCHG.
pub(crate) fn compare_and_exchange<W: Width>(c: &mut Context) -> Outcome {
    let (expected, found) = (c.get::<W>(Gpr::Ax), c.read::<W, Any>(0)?);
    subtract::<W>(c.flags(), expected, found);
    if expected == found {
        let replacement = c.read::<W, Any>(1)?;
        return c.write::<W, Any>(0, replacement);
    }
    c.set::<W>(Gpr::Ax, found);
    Ok(())
}
