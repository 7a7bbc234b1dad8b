//! Shifts and rotations.
//!
//! The count is 1, CL, or from the 186 on an immediate. Each instruction behaves as that many shifts by one, so a count
//! of zero changes no flag, C is the last bit to leave, and O says whether the last shift changed the sign.

use super::logic::set_logic_flags;
use super::{Core, DESTINATION, Outcome, SOURCE};
use crate::decode::Kind;
use crate::flags::Flags;
use crate::width::Width;
use crate::{Gpr, Model};

/// Far enough to empty any operand, and near enough to shift a `u64` by.
const PAST_EVERY_BIT: u32 = 33;

/// SHL r/m, count, which is also called SAL
///
/// Shifts left, and fills with zeros. Flags: O S Z P C. A is undefined.
#[inline]
pub(crate) fn shl<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count, |flags, value, count| {
        let result = moved_left::<W>(flags, u64::from(value) << count.min(PAST_EVERY_BIT));
        // The chip adds the value to itself, which gives the auxiliary carry.
        flags.describe::<W>(result, result & 0x10 != 0);
        result
    })
}

/// SHR r/m, count
///
/// Shifts right, and fills with zeros. Flags: O S Z P C. A is undefined.
#[inline]
pub(crate) fn shr<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count, |flags, value, count| shifted_right::<W>(flags, value.into(), count))
}

/// SAR r/m, count
///
/// Shifts right, and fills with copies of the sign. Flags: O S Z P C. A is undefined.
#[inline]
pub(crate) fn sar<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count, |flags, value, count| shifted_right::<W>(flags, W::signed(value).into(), count))
}

/// ROL r/m, count
///
/// Rotates left: the bit that leaves at the top comes in at the bottom. Flags: O C.
#[inline]
pub(crate) fn rol<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count, |flags, value, count| {
        let result = rotate_left(value.into(), W::BITS, count % W::BITS);
        moved_left::<W>(flags, result | (result & 1) << W::BITS)
    })
}

/// ROR r/m, count
///
/// Rotates right. Flags: O C.
#[inline]
pub(crate) fn ror<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count, |flags, value, count| {
        let result = rotate_left(value.into(), W::BITS, W::BITS - count % W::BITS) as u32;
        moved_right::<W>(flags, result, W::is_negative(result))
    })
}

/// RCL r/m, count
///
/// Rotates left, in a ring that has the carry flag above the operand. Flags: O C.
#[inline]
pub(crate) fn rcl<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count_through_carry::<W>, |flags, value, count| {
        let ring = u64::from(flags.carry) << W::BITS | u64::from(value);
        moved_left::<W>(flags, rotate_left(ring, W::BITS + 1, count % (W::BITS + 1)))
    })
}

/// RCR r/m, count
///
/// Rotates right, in the same ring. Flags: O C.
#[inline]
pub(crate) fn rcr<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count_through_carry::<W>, |flags, value, count| {
        let ring = u64::from(flags.carry) << W::BITS | u64::from(value);
        let ring = rotate_left(ring, W::BITS + 1, W::BITS + 1 - count % (W::BITS + 1));
        moved_right::<W>(flags, ring as u32 & W::MASK, ring >> W::BITS != 0)
    })
}

/// SETMO r/m, count (8086 only, undocumented)
///
/// Sets every bit. Later processors take its code as SHL. Flags: S Z P, O=0 A=0 C=0.
pub(crate) fn setmo<W: Width>(cpu: &mut impl Core) -> Outcome {
    shift::<W, _>(cpu, count, |flags, _, _| {
        set_logic_flags::<W>(flags, W::MASK);
        W::MASK
    })
}

/// SHLD r/m, r, imm | r/m, r, CL (386)
///
/// Shifts the destination left, and fills it from the top of the source. Flags: O S Z P C. A is undefined.
#[inline]
pub(crate) fn shld<W: Width>(cpu: &mut impl Core, count_is_in_cl: bool) -> Outcome {
    let (filler, count) = filler_and_count::<W>(cpu, count_is_in_cl)?;
    let apply = |flags: &mut Flags, value, count| {
        let result = moved_left::<W>(flags, (u64::from(value) << 32 | u64::from(filler)) >> (32 - count));
        flags.describe::<W>(result, false);
        result
    };
    shift::<W, _>(cpu, |_| count, apply)
}

/// SHRD r/m, r, imm | r/m, r, CL (386)
///
/// Shifts the destination right, and fills it from the bottom of the source. Flags: O S Z P C. A is undefined.
#[inline]
pub(crate) fn shrd<W: Width>(cpu: &mut impl Core, count_is_in_cl: bool) -> Outcome {
    let (filler, count) = filler_and_count::<W>(cpu, count_is_in_cl)?;
    let filled = |value| i64::from(filler) << W::BITS | i64::from(value);
    shift::<W, _>(cpu, |_| count, |flags, value, count| shifted_right::<W>(flags, filled(value), count))
}

/// Replaces the destination by what `apply` makes of it and of a count that is not zero.
#[inline(always)]
fn shift<W: Width, C: Core>(
    cpu: &mut C,
    count: impl FnOnce(&C) -> u32,
    apply: impl FnOnce(&mut Flags, u32, u32) -> u32,
) -> Outcome {
    let (value, count) = (cpu.read::<W>(DESTINATION)?, count(cpu));
    let result = if count == 0 { value } else { apply(cpu.flags(), value, count) };
    cpu.write::<W>(DESTINATION, result)
}

/// The 8086 shifts as often as CL says, up to 255 times. Later processors use only five bits of a count.
#[inline]
fn count(cpu: &impl Core) -> u32 {
    match cpu.kind(SOURCE) {
        Kind::Register if cpu.model() == Model::I8086 => cpu.get::<u8>(Gpr::Cx),
        Kind::Register => cpu.get::<u8>(Gpr::Cx) % 32,
        _ => cpu.immediate::<u8>() % 32,
    }
}

/// The 386 leaves out whole turns through the carry, so they leave the overflow flag alone too.
#[inline]
fn count_through_carry<W: Width>(cpu: &impl Core) -> u32 {
    if cpu.model() == Model::I386 { count(cpu) % (W::BITS + 1) } else { count(cpu) }
}

/// The source of a double shift, and its count. A 16-bit shift by more than 16 goes on into the source again.
#[inline]
fn filler_and_count<W: Width>(cpu: &mut impl Core, count_is_in_cl: bool) -> Outcome<(u32, u32)> {
    let source = cpu.read::<W>(SOURCE)?;
    let count = if count_is_in_cl { cpu.get::<u8>(Gpr::Cx) } else { cpu.immediate::<u8>() };
    Ok((if W::BYTES == 2 { source << 16 | source } else { source }, count % 32))
}

#[inline]
fn rotate_left(value: u64, bits: u32, count: u32) -> u64 {
    (value << count | value >> (bits - count)) & ((1 << bits) - 1)
}

/// Sets C and O after a move to the left. `moved` has the carry just above the result.
#[inline]
fn moved_left<W: Width>(flags: &mut Flags, moved: u64) -> u32 {
    let result = moved as u32 & W::MASK;
    flags.carry = moved >> W::BITS & 1 != 0;
    flags.overflow = flags.carry != W::is_negative(result);
    result
}

/// Sets C and O after a move to the right.
#[inline]
fn moved_right<W: Width>(flags: &mut Flags, result: u32, carry: bool) -> u32 {
    flags.carry = carry;
    flags.overflow = W::is_negative(result ^ result << 1);
    result
}

/// `value` has above it the bits that are to be shifted in.
#[inline]
fn shifted_right<W: Width>(flags: &mut Flags, value: i64, count: u32) -> u32 {
    let all_but_last = value >> (count.min(PAST_EVERY_BIT) - 1);
    let result = moved_right::<W>(flags, (all_but_last >> 1) as u32 & W::MASK, all_but_last & 1 != 0);
    flags.describe::<W>(result, true);
    result
}
