//! Shifts and rotations. Each behaves as that many shifts by one, which also settles the overflow flag.

use super::{
    Context, Outcome,
    arithmetic::{Operation, logic, operations},
    operand::{Any, Imm, Liveness, Place, Reg},
};
use crate::{Model, flags::Flags, width::Width};

/// Far enough to empty any operand, and near enough to shift a `u64` by.
const PAST_EVERY_BIT: u32 = 33;

operations! {
    Shl => |flags, value, count| {
        let shifted = u64::from(value) << count.min(PAST_EVERY_BIT);
        let result = moved_left::<W>(flags, shifted);
        flags.set_result::<W>(result, result);
        result
    };
    Shr => |flags, value, count| shifted_right::<W>(flags, i64::from(value) >> (count.min(PAST_EVERY_BIT) - 1));
    Sar => |flags, value, count| shifted_right::<W>(flags, i64::from(W::signed(value)) >> (count.min(PAST_EVERY_BIT) - 1));
    Rol => |flags, value, count| {
        let result = rotate_left(value.into(), W::BITS, count % W::BITS);
        moved_left::<W>(flags, result | (result & 1) << W::BITS)
    };
    Ror => |flags, value, count| {
        let result = rotate_left(value.into(), W::BITS, W::BITS - count % W::BITS) as u32;
        moved_right::<W>(flags, result, W::is_negative(result))
    };
    Rcl (ROTATES_CARRY = true) => |flags, value, count| {
        let ring = u64::from(flags.carry) << W::BITS | u64::from(value);
        moved_left::<W>(flags, rotate_left(ring, W::BITS + 1, count % (W::BITS + 1)))
    };
    Rcr (ROTATES_CARRY = true) => |flags, value, count| {
        let ring = u64::from(flags.carry) << W::BITS | u64::from(value);
        let ring = rotate_left(ring, W::BITS + 1, W::BITS + 1 - count % (W::BITS + 1));
        moved_right::<W>(flags, ring as u32 & W::MASK, ring >> W::BITS != 0)
    };
    // The 8086's undocumented seventh shift.
    SetMinusOne => |flags, _value, _| logic::<W>(flags, W::MASK);
}

#[inline(always)]
fn rotate_left(value: u64, bits: u32, count: u32) -> u64 {
    (value << count | value >> (bits - count)) & ((1 << bits) - 1)
}

/// `moved` has the carry just above the result.
#[inline(always)]
fn moved_left<W: Width>(flags: &mut Flags, moved: u64) -> u32 {
    let result = moved as u32 & W::MASK;
    flags.carry = moved >> W::BITS & 1 != 0;
    flags.overflow = flags.carry != W::is_negative(result);
    result
}

#[inline(always)]
fn moved_right<W: Width>(flags: &mut Flags, result: u32, carry: bool) -> u32 {
    flags.carry = carry;
    flags.overflow = W::is_negative(result ^ result << 1);
    result
}

/// Makes the last shift of a value that has had all the others.
#[inline(always)]
fn shifted_right<W: Width>(flags: &mut Flags, all_but_last: i64) -> u32 {
    let result = moved_right::<W>(flags, (all_but_last >> 1) as u32 & W::MASK, all_but_last & 1 != 0);
    flags.set_result::<W>(result, u32::MAX);
    result
}

#[inline(always)]
pub(crate) fn shift<W: Width, D: Place, C: Place, O: Operation, F: Liveness>(c: &mut Context) -> Outcome {
    let count = c.read::<u8, C>(1)?;
    let count = match c.model() {
        // The 8086 has no constant count but one, and testing for that at compile time saves asking for the model.
        Model::I8086 if !C::IS_CONSTANT => count,
        // The 386 leaves out whole turns through the carry, so they leave the overflow flag alone too.
        Model::I386 if O::ROTATES_CARRY => count % 32 % (W::BITS + 1),
        _ => count % 32,
    };
    c.update::<W, F>(
        D::of(c, 0),
        #[inline(always)]
        |flags, value| if count == 0 { value } else { O::apply::<W>(flags, value, count) },
    )
}

/// Which way SHLD or SHRD goes.
pub(crate) trait Direction {
    fn apply<W: Width>(flags: &mut Flags, value: u32, filler: u32, count: u32) -> u32;
}

pub(crate) struct Left;
pub(crate) struct Right;

impl Direction for Left {
    #[inline(always)]
    fn apply<W: Width>(flags: &mut Flags, value: u32, filler: u32, count: u32) -> u32 {
        // A 16-bit shift by more than 16 goes on into the filler again, as on the 386.
        let filler = if W::BYTES == 2 { filler << 16 | filler } else { filler };
        let result = moved_left::<W>(flags, (u64::from(value) << 32 | u64::from(filler)) >> (32 - count));
        flags.set_result::<W>(result, 0);
        result
    }
}

impl Direction for Right {
    #[inline(always)]
    fn apply<W: Width>(flags: &mut Flags, value: u32, filler: u32, count: u32) -> u32 {
        let filler = if W::BYTES == 2 { filler << 16 | filler } else { filler };
        shifted_right::<W>(flags, (i64::from(filler) << W::BITS | i64::from(value)) >> (count - 1))
    }
}

#[inline(always)]
pub(crate) fn double<W: Width, D: Place, O: Direction, F: Liveness>(c: &mut Context) -> Outcome {
    let count = c.read::<u8, Imm>(2)?;
    double_by::<W, D, O, F>(c, count)
}

#[inline(always)]
pub(crate) fn double_by_cl<W: Width, O: Direction, F: Liveness>(c: &mut Context) -> Outcome {
    double_by::<W, Any, O, F>(c, c.cpu.registers.cl().into())
}

#[inline(always)]
fn double_by<W: Width, D: Place, O: Direction, F: Liveness>(c: &mut Context, count: u32) -> Outcome {
    let (filler, count) = (c.read::<W, Reg>(1)?, count % 32);
    c.update::<W, F>(
        D::of(c, 0),
        |flags, value| if count == 0 { value } else { O::apply::<W>(flags, value, filler, count) },
    )
}
