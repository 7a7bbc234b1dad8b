//! Transcendental functions of 80-bit numbers, each from its power series.

use super::real::Real;

const ONE: Real = Real::integer(1);
const PI: Real = Real::new(false, 0xC90F_DAA2_2168_C234_C4C6_628B_80DC_1CD1, -126);
const LN_2: Real = Real::new(false, 0xB172_17F7_D1CF_79AB_C9E3_B398_03F2_F6AF, -128);
/// A right angle as the chip knows it, in 2⁻⁶⁵ths. It shows in the sines of large angles and of those close to π.
const RIGHT_ANGLE: u128 = 0x3_243F_6A88_85A3_08D3;
/// Close to √2 − 1, the tangent of 22.5°. Beyond it, a series would be slow to settle.
const LARGEST_STEP: Real = Real::new(false, 53, -7);
/// A series ends with a term that is this many bits below its sum.
const PRECISION: i32 = 76;

/// Term `n`, counted from 0, is the one before it times `factor` and times the `fraction` of `n`.
fn series(first: Real, factor: Real, fraction: impl Fn(i32) -> (i32, i32)) -> Real {
    let (mut sum, mut term, mut n) = (first, first, 0);
    while !term.is_zero() && !factor.is_zero() && term.power > sum.power - PRECISION {
        n += 1;
        let (numerator, denominator) = fraction(n);
        term = term * factor * Real::integer(numerator) / Real::integer(denominator);
        sum = sum + term;
    }
    sum
}

/// An angle below 2⁶³ as a number of right angles, and a rest of at most half a right angle either way.
fn reduce(angle: Real) -> (u8, Real) {
    let Ok(places) = u32::try_from(angle.power + 2) else { return (0, angle) };
    let units = angle.upper_half() << places;
    let (count, rest) = ((units / RIGHT_ANGLE) as u8, units % RIGHT_ANGLE);
    let (count, rest) = match rest > RIGHT_ANGLE / 2 {
        true => (count.wrapping_add(1), Real::new(true, RIGHT_ANGLE - rest, -65)),
        false => (count, Real::new(false, rest, -65)),
    };
    if angle.negative { (count.wrapping_neg(), -rest) } else { (count, rest) }
}

/// The sine of an `angle` that is turned on by so many `right_angles`.
fn turned_sine(angle: Real, right_angles: u8) -> Real {
    let (count, x) = reduce(angle);
    let quarter = count.wrapping_add(right_angles) % 4;
    let value = match quarter {
        0 | 2 => series(x, -(x * x), |n| (1, 2 * n * (2 * n + 1))),
        _ => series(ONE, -(x * x), |n| (1, 2 * n * (2 * n - 1))),
    };
    if quarter < 2 { value } else { -value }
}

pub(super) fn sine(angle: Real) -> Real {
    turned_sine(angle, 0)
}

pub(super) fn cosine(angle: Real) -> Real {
    turned_sine(angle, 1)
}

pub(super) fn tangent(angle: Real) -> Option<Real> {
    Some(cosine(angle)).filter(|cosine| !cosine.is_zero()).map(|cosine| sine(angle) / cosine)
}

/// x + x³/3 + x⁵/5 + …, where `square` is x², or its negative to make the signs alternate.
fn odd_powers(x: Real, square: Real) -> Real {
    series(x, square, |n| (2 * n - 1, 2 * n + 1))
}

/// The angle of a point.
pub(super) fn arctangent(x: Real, y: Real) -> Real {
    let is_steep = y.exceeds(x);
    let (longer, shorter) = if is_steep { (y.abs(), x.abs()) } else { (x.abs(), y.abs()) };
    let slope = if longer.is_zero() { longer } else { shorter / longer };
    let near_zero = |slope| odd_powers(slope, -(slope * slope));
    let angle = match slope.exceeds(LARGEST_STEP) {
        true => PI.scaled(-2) + near_zero((slope - ONE) / (slope + ONE)),
        false => near_zero(slope),
    };
    let angle = if is_steep { PI.scaled(-1) - angle } else { angle };
    let angle = if x.negative { PI - angle } else { angle };
    if y.negative { -angle } else { angle }
}

/// 2ˣ − 1. `None` beyond −1 to 1.
pub(super) fn power_of_two_less_one(x: Real) -> Option<Real> {
    (!x.exceeds(ONE)).then(|| series(x * LN_2, x * LN_2, |n| (1, n + 1)))
}

/// log₂ x. `None` unless x is positive.
pub(super) fn logarithm(x: Real) -> Option<Real> {
    if x.negative || x.is_zero() {
        return None;
    }
    let power = x.power + i32::from((x.scaled(-x.power) - ONE).exceeds(LARGEST_STEP));
    Some(Real::integer(power) + logarithm_near_one(x.scaled(-power) - ONE))
}

/// log₂ (1 + x), with no loss of digits when x is small.
pub(super) fn logarithm_of_one_more(x: Real) -> Option<Real> {
    if x.exceeds(LARGEST_STEP) { logarithm(ONE + x) } else { Some(logarithm_near_one(x)) }
}

fn logarithm_near_one(excess: Real) -> Real {
    let z = excess / (Real::integer(2) + excess);
    odd_powers(z, z * z).scaled(1) / LN_2
}
