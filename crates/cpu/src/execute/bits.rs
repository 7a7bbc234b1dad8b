//! Testing and finding single bits.

use super::{
    Context, Outcome,
    operand::{Any, Mem, Place, Reg},
};
use crate::width::Width;

/// What BT, BTS, BTR or BTC does to the bit once it has copied it to the carry.
pub(crate) trait Change {
    const APPLY: Option<fn(u32, u32) -> u32>;
}

pub(crate) struct Keep;
pub(crate) struct Set;
pub(crate) struct Reset;
pub(crate) struct Complement;

impl Change for Keep {
    const APPLY: Option<fn(u32, u32) -> u32> = None;
}

impl Change for Set {
    const APPLY: Option<fn(u32, u32) -> u32> = Some(|value, bit| value | bit);
}

impl Change for Reset {
    const APPLY: Option<fn(u32, u32) -> u32> = Some(|value, bit| value & !bit);
}

impl Change for Complement {
    const APPLY: Option<fn(u32, u32) -> u32> = Some(|value, bit| value ^ bit);
}

#[inline(always)]
pub(crate) fn test<W: Width, D: Place, S: Place, C: Change>(c: &mut Context) -> Outcome {
    let number = c.read::<W, S>(1)?;
    test_at::<W, C>(c, D::of(c, 0), number)
}

/// A bit number in a register reaches beyond a memory operand, in either direction.
#[inline(always)]
pub(crate) fn test_in_array<W: Width, C: Change>(c: &mut Context) -> Outcome {
    let number = c.read::<W, Reg>(1)?;
    let distance = (W::signed(number) >> 3) as u32 & !(W::BYTES - 1);
    test_at::<W, C>(c, Mem::<true>(c.beyond(c.pointer(), distance)), number)
}

#[inline(always)]
fn test_at<W: Width, C: Change>(c: &mut Context, place: impl Place, number: u32) -> Outcome {
    let (value, bit) = (place.read::<W>(c)?, 1 << (number % W::BITS));
    c.flags().carry = value & bit != 0;
    C::APPLY.map_or(Ok(()), |apply| place.write::<W>(c, apply(value, bit)))
}

pub(crate) fn scan_forward<W: Width>(c: &mut Context) -> Outcome {
    scan::<W>(c, u32::trailing_zeros)
}

pub(crate) fn scan_reverse<W: Width>(c: &mut Context) -> Outcome {
    scan::<W>(c, u32::ilog2)
}

fn scan<W: Width>(c: &mut Context, find: fn(u32) -> u32) -> Outcome {
    let value = c.read::<W, Any>(1)?;
    c.flags().set_zero(value == 0);
    if value == 0 { Ok(()) } else { c.write::<W, Reg>(0, find(value)) }
}
