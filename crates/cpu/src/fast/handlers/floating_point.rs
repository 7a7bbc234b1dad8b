//! The x87's arithmetic in its usual case: numbers far from the ends of the range, rounded to the nearest of 64 bits.
//!
//! Each function leaves any other case to its namesake in [`Fpu`], and gives the same bits as that does.

use super::wide;
use crate::x87::{BIAS, Extended, Fpu, INTEGER_BIT};

/// The product or quotient of two numbers with such exponents can neither overflow nor underflow.
#[inline(always)]
fn is_usual(fpu: &Fpu, operands: [Extended; 2]) -> bool {
    let is_moderate =
        |number: Extended| number.significand >= INTEGER_BIT && (0x2100..0x5F00).contains(&number.exponent());
    fpu.rounds_as_at_first() && is_moderate(operands[0]) && is_moderate(operands[1])
}

/// Rounds `kept`, whose top bit is set, by the `dropped` bits that follow it.
#[inline(always)]
pub(super) fn rounded(fpu: &mut Fpu, negative: bool, exponent: i32, kept: u64, dropped: u64) -> Extended {
    fpu.note_rounding(dropped != 0);
    let (significand, carry) = kept.overflowing_add((dropped | kept & 1 > 1 << 63).into());
    Extended::new(negative, exponent as u16 + u16::from(carry), significand | INTEGER_BIT).wide()
}

/// Bits that round as a remainder does, which is never just a half.
#[inline(always)]
fn stand_in_for_remainder(is_above_half: bool, is_inexact: bool) -> u64 {
    u64::from(is_above_half) << 63 | u64::from(is_inexact)
}

#[inline(always)]
fn sum(fpu: &mut Fpu, a: Extended, b: Extended) -> Option<Extended> {
    let (larger, smaller) =
        if (a.exponent(), a.significand) >= (b.exponent(), b.significand) { (a, b) } else { (b, a) };
    let places = larger.exponent() - smaller.exponent();
    if !is_usual(fpu, [a, b]) || places > 63 {
        return None;
    }
    let (x, y) = (u128::from(larger.significand) << 63, wide::shifted_left(smaller.significand, (63 - places).into()));
    let exact = if a.is_negative() == b.is_negative() { x + y } else { x - y };
    let zeros = 127 - exact.checked_ilog2()?;
    let (exponent, digits) = (i32::from(larger.exponent()) + 1 - zeros as i32, wide::shifted_left(exact, zeros));
    Some(rounded(fpu, larger.is_negative(), exponent, (digits >> 64) as u64, digits as u64))
}

#[inline(always)]
pub(super) fn add(fpu: &mut Fpu, a: Extended, b: Extended) -> Extended {
    sum(fpu, a, b).unwrap_or_else(|| fpu.add(a, b))
}

#[inline(always)]
pub(super) fn subtract(fpu: &mut Fpu, a: Extended, b: Extended) -> Extended {
    sum(fpu, a, b.with_sign(!b.is_negative())).unwrap_or_else(|| fpu.subtract(a, b))
}

#[inline(always)]
pub(super) fn multiply(fpu: &mut Fpu, a: Extended, b: Extended) -> Extended {
    if !is_usual(fpu, [a, b]) {
        return fpu.multiply(a, b);
    }
    let product = wide::product(a.significand, b.significand);
    let is_small = product >> 127 == 0;
    let exponent = i32::from(a.exponent()) + i32::from(b.exponent()) - BIAS + i32::from(!is_small);
    let digits = product << u8::from(is_small);
    rounded(fpu, a.is_negative() != b.is_negative(), exponent, (digits >> 64) as u64, digits as u64)
}

#[inline(always)]
pub(super) fn divide(fpu: &mut Fpu, a: Extended, b: Extended) -> Extended {
    if !is_usual(fpu, [a, b]) {
        return fpu.divide(a, b);
    }
    let is_small = a.significand < b.significand;
    let dividend = u128::from(a.significand) << 63 << u8::from(is_small);
    let quotient = wide::quotient(dividend, b.significand);
    let rest = (dividend as u64).wrapping_sub(quotient.wrapping_mul(b.significand));
    let exponent = i32::from(a.exponent()) - i32::from(b.exponent()) + BIAS - i32::from(is_small);
    rounded(
        fpu,
        a.is_negative() != b.is_negative(),
        exponent,
        quotient,
        stand_in_for_remainder(rest > b.significand - rest, rest != 0),
    )
}

/// The host's root gives 50 right bits, a step of Newton's method brings that within one of the last, and the
/// remainder settles it.
#[inline(always)]
pub(super) fn square_root(fpu: &mut Fpu, number: Extended) -> Extended {
    if !is_usual(fpu, [number; 2]) || number.is_negative() {
        return fpu.square_root(number);
    }
    let power = i32::from(number.exponent()) - BIAS;
    // The square is the significand times 2⁶³ or 2⁶⁴, and `first` its root over 2¹⁴. What such a root leaves over
    // is small, so it can be worked out in 64 bits that wrap.
    let estimate = ((number.significand >> (3 - (power & 1))) as i64 as f64).sqrt();
    let first = (estimate * f64::from(1 << 19)) as i64;
    let left_over = ((number.significand << (35 + (power & 1))) as i64).wrapping_sub(first.wrapping_mul(first));
    // Made positive for the conversion, which then rounds down.
    let step = (left_over as f64 * f64::from(1 << 13) / first as f64 + f64::from(1 << 20)) as i64 - (1 << 20);
    let second = (i128::from(first) << 14) + i128::from(step);
    let rest = (i128::from((left_over << 13).wrapping_sub(first.wrapping_mul(step))) << 15) - i128::from(step * step);
    let (root, rest) = if rest < 0 { (second - 1, rest + 2 * second - 1) } else { (second, rest) };
    rounded(fpu, false, (power >> 1) + BIAS, root as u64, stand_in_for_remainder(rest > root, rest != 0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::super::sine;
    use super::*;

    /// Whole numbers give exact results and ties, and runs of ones give carries.
    fn numbers() -> impl Strategy<Value = Extended> {
        let significands = prop_oneof![
            any::<u64>(),
            (any::<u64>(), 0..64).prop_map(|(bits, places)| bits << places),
            (0..64).prop_map(|places| u64::MAX << places),
            (1 << 31..1u64 << 32).prop_map(|root| (root * root) << (root * root).leading_zeros()),
            0..4u64,
        ];
        let exponents = prop_oneof![0x3FFD..0x4002u16, 0x3FD0..0x4030u16, 0x2000..0x6000u16];
        (any::<bool>(), exponents, significands)
            .prop_map(|(sign, power, bits)| Extended::new(sign, power, bits | INTEGER_BIT))
    }

    fn on_stack(fpu: &mut Fpu, top: Extended, work: fn(&mut Fpu)) -> Extended {
        fpu.push(top);
        work(fpu);
        fpu.raw(0)
    }

    #[test]
    fn each_shortcut_gives_the_plain_result_and_state() {
        type Operation = fn(&mut Fpu, Extended, Extended) -> Extended;
        let twins: [[Operation; 2]; _] = [
            [add, Fpu::add],
            [subtract, Fpu::subtract],
            [multiply, Fpu::multiply],
            [divide, Fpu::divide],
            [|fpu, a, _| on_stack(fpu, a, sine::fsin), |fpu, a, _| on_stack(fpu, a, Fpu::sine)],
            [|fpu, a, _| on_stack(fpu, a, sine::fcos), |fpu, a, _| on_stack(fpu, a, Fpu::cosine)],
            [|fpu, a, _| on_stack(fpu, a, sine::fsincos), |fpu, a, _| on_stack(fpu, a, Fpu::sine_and_cosine)],
            [|fpu, a, _| square_root(fpu, a), |fpu, a, _| fpu.square_root(a)],
        ];
        let mut runner = TestRunner::deterministic();
        let pairs = (numbers(), numbers());
        for (a, b) in (0..100_000).map(|_| pairs.new_tree(&mut runner).unwrap().current()) {
            for (index, twin) in twins.into_iter().enumerate() {
                let [quick, plain] = twin.map(|operation| {
                    let mut fpu = Fpu::new();
                    (operation(&mut fpu, a, b), fpu)
                });
                assert_eq!(quick, plain, "operation {index} on {a:X?} and {b:X?}");
            }
        }
    }
}
