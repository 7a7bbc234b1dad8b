//! Addition, subtraction and logic.

use super::{
    Context, Outcome,
    operand::{Any, Live, Liveness, Place},
};
use crate::{Gpr, flags::Flags, width::Width};

/// Adds or subtracts `b` and then `carry`, as `step` does.
#[inline(always)]
fn accumulate<W: Width>(
    flags: &mut Flags,
    a: u32,
    b: u32,
    carry: bool,
    step: fn(u32, u32) -> (u32, bool, bool),
) -> u32 {
    let (partial, first_carry, first_overflow) = step(a, b);
    let (result, second_carry, second_overflow) = step(partial, carry.into());
    flags.carry = first_carry | second_carry;
    flags.overflow = first_overflow ^ second_overflow;
    flags.set_result::<W>(result, a ^ b ^ result);
    result
}

#[inline(always)]
fn add<W: Width>(flags: &mut Flags, a: u32, b: u32, carry: bool) -> u32 {
    accumulate::<W>(flags, a, b, carry, W::add)
}

#[inline(always)]
fn subtract<W: Width>(flags: &mut Flags, a: u32, b: u32, borrow: bool) -> u32 {
    accumulate::<W>(flags, a, b, borrow, W::subtract)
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
    Add => |flags, a, b| add::<W>(flags, a, b, false);
    Adc => |flags, a, b| add::<W>(flags, a, b, flags.carry);
    Sub => |flags, a, b| subtract::<W>(flags, a, b, false);
    Sbb => |flags, a, b| subtract::<W>(flags, a, b, flags.carry);
    Cmp (KEEPS_RESULT = false) => |flags, a, b| subtract::<W>(flags, a, b, false);
    And => |flags, a, b| logic::<W>(flags, a & b);
    Test (KEEPS_RESULT = false) => |flags, a, b| logic::<W>(flags, a & b);
    Or => |flags, a, b| logic::<W>(flags, a | b);
    Xor => |flags, a, b| logic::<W>(flags, a ^ b);
    Inc => |flags, a, _| keeping_carry(flags, |flags| add::<W>(flags, a, 1, false));
    Dec => |flags, a, _| keeping_carry(flags, |flags| subtract::<W>(flags, a, 1, false));
    Neg => |flags, a, _| subtract::<W>(flags, 0, a, false);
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
    let sum = add::<W>(c.flags(), a, b, false);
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
    subtract::<W>(c.flags(), expected, found, false);
    if expected == found {
        let replacement = c.read::<W, Any>(1)?;
        return c.write::<W, Any>(0, replacement);
    }
    c.set::<W>(Gpr::Ax, found);
    Ok(())
}
