//! Finite numbers with 128 significant bits, in which 80-bit results are worked out before they are rounded.
//!
//! Whatever falls off the end of a significand sets its lowest bit. So the sum, product or quotient of two 80-bit
//! numbers rounds just as the true result would.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::extended::{BIAS, Class, Extended, INTEGER_BIT, Rounding, SPECIAL_EXPONENT};
use super::{INEXACT, OVERFLOW, UNDERFLOW};

#[derive(Clone, Copy)]
pub(super) struct Real {
    pub(super) negative: bool,
    /// The power of two that the top bit stands for.
    pub(super) power: i32,
    /// Its top bit is set, unless the number is zero.
    significand: u128,
}

/// Zero has this power, so that it compares as less than any other magnitude.
const POWER_OF_ZERO: i32 = i32::MIN / 4;

impl Real {
    /// `magnitude` times two to the `power`.
    #[inline(always)]
    pub(super) const fn new(negative: bool, magnitude: u128, power: i32) -> Self {
        match magnitude.checked_ilog2() {
            Some(top) => Self { negative, power: power + top as i32, significand: magnitude << (127 - top) },
            None => Self { negative, power: POWER_OF_ZERO, significand: 0 },
        }
    }

    pub(super) const fn integer(integer: i32) -> Self {
        Self::new(integer < 0, integer.unsigned_abs() as u128, 0)
    }

    /// `None` for an infinity, or for what is not a number.
    #[inline(always)]
    pub(super) fn of(number: Extended) -> Option<Self> {
        let is_finite = matches!(number.class(), Class::Normal | Class::Zero | Class::Denormal);
        is_finite.then(|| Self::new(number.is_negative(), number.significand.into(), number.power() - 63))
    }

    pub(super) fn is_zero(self) -> bool {
        self.significand == 0
    }

    pub(super) fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    /// Whether it is further from zero than `other`.
    pub(super) fn exceeds(self, other: Self) -> bool {
        (self.power, self.significand) > (other.power, other.significand)
    }

    /// It times two to the `power`.
    pub(super) fn scaled(self, power: i32) -> Self {
        Self::new(self.negative, self.significand, self.power - 127 + power)
    }

    /// The upper 64 bits of the significand, which are all that an 80-bit number has.
    pub(super) fn upper_half(self) -> u128 {
        self.significand >> 64
    }

    /// The magnitude of a number below 1, with 128 bits after the point.
    #[inline(always)]
    pub(super) fn fraction(self) -> u128 {
        self.significand.unbounded_shr((-1 - self.power) as u32)
    }

    /// It with a `fraction` of itself added or taken away. The change is never nothing, so the result is inexact.
    #[inline(always)]
    pub(super) fn changed_by(self, fraction: u128, shrinks: bool) -> Self {
        let half = self.significand >> 1;
        let change = times(half, fraction) | 1;
        Self::new(self.negative, if shrinks { half - change } else { half + change }, self.power - 126)
    }

    /// The square root of an 80-bit number that is not negative.
    pub(super) fn square_root(self) -> Self {
        let square = self.significand >> (1 - self.power.rem_euclid(2));
        let root = square.isqrt();
        // Two more bits tell whether the fraction is above a half, and whether there is one.
        let rest = square - root * root;
        let root = root << 2 | u128::from(rest > root) << 1 | u128::from(rest != 0);
        Self::new(self.negative, root, self.power.div_euclid(2) - 65)
    }

    /// What is left of an 80-bit number when another is taken from it as often as it fits, and the low bits of how
    /// often that is. Signs are ignored.
    pub(super) fn remainder(self, divisor: Self) -> (Self, u8) {
        let Ok(mut places) = u32::try_from(self.power - divisor.power) else { return (self.abs(), 0) };
        let (mut rest, by) = (self.upper_half(), divisor.upper_half());
        // The last step of the long division must give the quotient's low bits whole.
        let last_step = places.min(64);
        places -= last_step;
        while places > 0 {
            let step = places.min(64);
            (rest, places) = ((rest << step) % by, places - step);
        }
        rest <<= last_step;
        (Self::new(false, rest % by, divisor.power - 63), (rest / by) as u8)
    }

    /// The nearest 80-bit number in the given direction that has so many significant `bits`, and the exceptions that
    /// this raises.
    #[inline(always)]
    pub(super) fn round(self, bits: u32, rounding: Rounding) -> (Extended, u16) {
        let (negative, exponent, spare_bits) = (self.negative, self.power + BIAS, 64 - bits);
        let denormal_shift = (1 - exponent).max(0) as u32;
        let (digits, is_inexact) = rounding.whole(negative, shift_right(self.significand, spare_bits + denormal_shift));
        let (exponent, significand) = match u64::try_from(digits << spare_bits) {
            Ok(significand @ ..INTEGER_BIT) => (0, significand),
            Ok(significand) => (exponent.max(1), significand),
            Err(_) => (exponent + 1, INTEGER_BIT),
        };
        if exponent >= SPECIAL_EXPONENT.into() {
            let (exponent, significand) = if rounding.overflows_to_infinity(negative) {
                (SPECIAL_EXPONENT, INTEGER_BIT)
            } else {
                (SPECIAL_EXPONENT - 1, u64::MAX << spare_bits)
            };
            return (Extended::new(negative, exponent, significand), OVERFLOW | INEXACT);
        }
        let exceptions = if is_inexact { INEXACT | (UNDERFLOW * u16::from(exponent == 0)) } else { 0 };
        (Extended::new(negative, exponent as u16, significand), exceptions)
    }
}

/// A `number` times a fraction of 128 bits. Its last two bits may be wrong.
#[inline]
pub(crate) const fn times(number: u128, fraction: u128) -> u128 {
    let ([a, b], [c, d]) = ([number >> 64, number % (1 << 64)], [fraction >> 64, fraction % (1 << 64)]);
    a * c + ((a * d) >> 64) + ((b * c) >> 64)
}

/// Any bit that is shifted out sets the lowest one.
fn shift_right(value: u128, places: u32) -> u128 {
    let kept = value.unbounded_shr(places);
    kept | u128::from(kept.unbounded_shl(places) != value)
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative, ..self }
    }
}

/// Opposite numbers add up to a positive zero.
impl Add for Real {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (larger, smaller) = if other.exceeds(self) { (other, self) } else { (self, other) };
        // Both move down a place, to leave room for a carry.
        let a = shift_right(larger.significand, 1);
        let b = shift_right(smaller.significand, 1 + larger.power.abs_diff(smaller.power));
        if larger.negative == smaller.negative {
            Self::new(larger.negative, a + b, larger.power - 126)
        } else {
            Self::new(larger.negative && a != b, a - b, larger.power - 126)
        }
    }
}

impl Sub for Real {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Real {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (low, high) = self.significand.carrying_mul(other.significand, 0);
        Self::new(self.negative != other.negative, high | u128::from(low != 0), self.power + other.power - 126)
    }
}

/// The divisor must not be zero.
impl Div for Real {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        let (upper, lower) = (divisor.upper_half(), divisor.significand as u64);
        let (first_digits, rest) = (self.significand / upper, (self.significand % upper) << 63);
        let digits = first_digits << 63 | (rest / upper) | u128::from(!rest.is_multiple_of(upper));
        let quotient = Self::new(self.negative != divisor.negative, digits, self.power - divisor.power - 127);
        if lower == 0 || self.is_zero() {
            return quotient;
        }
        // The divisor is larger than its upper half by this fraction of it, whose square is too small to matter.
        quotient - quotient * Self::new(false, (u128::from(lower) << 64) / upper, -128)
    }
}
