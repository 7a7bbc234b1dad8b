//! FSIN and FCOS from a table, by Ziv's method: an estimate is used only where its error cannot change the rounding.
//!
//! Otherwise, and outside the usual case of `floating_point`, the series in [`Fpu`] gives the result.

use std::sync::LazyLock;

use super::floating_point::rounded;
use super::wide::{self, high_half};
use crate::x87::{BIAS, Extended, Fpu, INTEGER_BIT, RIGHT_ANGLE, times};

/// Angles have this many bits after the point.
const POINT: u32 = 97;
const QUARTER_TURN: u128 = RIGHT_ANGLE << (POINT - 65);
/// The bits of an angle that lie between two rows of the table.
const ROW_BITS: u32 = POINT - 10;
/// No estimate is out by as much as this, which is 2⁻⁷⁹.
const ERROR: u64 = 1 << 48;

/// The sine and the cosine at each 1,024th of a radian up to 45°, with 127 bits after the point. It is made when first
/// needed, since it would be 25 KB of the web page's download.
static TABLE: LazyLock<[[u128; 2]; 805]> = LazyLock::new(|| {
    std::array::from_fn(|row| {
        // The terms xⁿ/n! go to the cosine and the sine in turn, and change their sign every two.
        let (mut sums, mut term, mut n): ([u128; 2], u128, usize) = ([0; 2], 1 << 127, 0);
        while term != 0 {
            let sum = &mut sums[1 - n % 2];
            *sum = if n % 4 < 2 { *sum + term } else { *sum - term };
            n += 1;
            term = times(term, (row as u128) << 118) / n as u128;
        }
        sums
    })
});

/// As [`times`].
#[inline(always)]
fn scaled(number: u128, fraction: u128) -> u128 {
    let ([a, b], [c, d]) = ([(number >> 64) as u64, number as u64], [(fraction >> 64) as u64, fraction as u64]);
    wide::product(a, c) + u128::from(high_half(a, d)) + u128::from(high_half(b, c))
}

/// The sine of ST(0), once that is turned on by so many `right_angles`: 0, or 1 for its cosine.
#[inline(always)]
fn estimate(fpu: &mut Fpu, right_angles: u64) -> Option<Extended> {
    const TWO_OVER_PI: u64 = 0xA2F9_836E_4E44_1529;
    let angle = fpu.content(0).filter(|angle| angle.significand >= INTEGER_BIT && fpu.rounds_as_at_first())?;
    let power = Some(i32::from(angle.exponent()) - BIAS).filter(|power| (-12..30).contains(power))?;
    let count = high_half(angle.significand, TWO_OVER_PI).unbounded_shr((62 - power) as u32).div_ceil(2);
    let units = wide::shifted_left(angle.significand, (POINT as i32 - 63 + power) as u32);
    let turned = wide::product(count, QUARTER_TURN as u64) + (u128::from(count * (QUARTER_TURN >> 64) as u64) << 64);
    let x = Some(units.abs_diff(turned)).filter(|&x| x < QUARTER_TURN / 2)?;
    let quarter = count + right_angles;
    let is_cosine = quarter % 2 == 1;
    let (row, d) = (TABLE.get((x >> ROW_BITS) as usize)?, x % (1 << ROW_BITS));
    let (near, slope) = (row[usize::from(is_cosine)], row[usize::from(!is_cosine)]);

    // sin(a + d) = sin a cos d + cos a sin d. `square` has 84 bits after the point, and `cube` 94.
    let short = (d >> (ROW_BITS - 64)) as u64;
    let square = high_half(short, short);
    let (cube, less) = (high_half(square, short), |n: u64, next: u64| u64::MAX / n - (high_half(square, next) >> 20));
    let one_less_cosine = high_half(square, less(2, less(24, u64::MAX / 720)));
    let sine = (d << (128 - POINT)) - (u128::from(high_half(cube, less(6, u64::MAX / 120))) << 34);
    let (level, rise) =
        (near - (u128::from(high_half((near >> 64) as u64, one_less_cosine)) << 44), scaled(slope, sine));
    let result = if is_cosine { level - rise } else { level + rise };

    let zeros = Some(result.leading_zeros()).filter(|&zeros| zeros < 14)?;
    let digits = wide::shifted_left(result, zeros);
    let (kept, dropped) = ((digits >> 64) as u64, digits as u64);
    let is_negative = (quarter % 4 >= 2) ^ (!is_cosine && units < turned) ^ (right_angles == 0 && angle.is_negative());
    if dropped.abs_diff(1 << 63) <= ERROR << zeros || !fpu.accepts_angle(false) {
        return None;
    }
    Some(rounded(fpu, is_negative, BIAS - zeros as i32, kept, dropped | 1))
}

#[inline(always)]
pub(super) fn fsin(fpu: &mut Fpu) {
    match estimate(fpu, 0) {
        Some(sine) => fpu.set(0, sine),
        None => fpu.sine(),
    }
}

#[inline(always)]
pub(super) fn fcos(fpu: &mut Fpu) {
    match estimate(fpu, 1) {
        Some(cosine) => fpu.set(0, cosine),
        None => fpu.cosine(),
    }
}

pub(super) fn fsincos(fpu: &mut Fpu) {
    if fpu.content(7).is_none()
        && let (Some(sine), Some(cosine)) = (estimate(fpu, 0), estimate(fpu, 1))
    {
        fpu.set(0, sine);
        return fpu.push(cosine);
    }
    fpu.sine_and_cosine();
}
