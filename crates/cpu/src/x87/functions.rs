//! The instructions that name no operand and work on the top of the stack: transcendentals, remainders and scaling.

use std::f64::consts::LN_2;

use super::{C0, C1, C2, C3, Extended, Fpu, INEXACT, Value, ZERO_DIVIDE, extended::DOUBLE};

/// The chip leaves angles from this size up for the program to reduce.
const LARGEST_ANGLE: f64 = (1u64 << 63) as f64;

impl Fpu {
    #[inline]
    pub(crate) fn replace_top(&mut self, compute: impl FnOnce(&mut Self, Value) -> Value) {
        let top = self.get(0);
        let result = compute(self, top);
        self.set(0, result);
    }

    /// Replaces ST(0) and ST(1) by one result.
    fn merge_top(&mut self, compute: impl FnOnce(f64, f64) -> f64) {
        let (x, y) = (self.get(0), self.get(1));
        let result = self.accept(compute(x.double(), y.double()), &[x, y]);
        self.set(1, result);
        self.pop();
    }

    /// Replaces ST(0) by one result and pushes another. On a full stack both are lost.
    fn split_top(&mut self, compute: impl FnOnce(&mut Self, Value) -> [Value; 2]) {
        let top = self.get(0);
        let [below, above] = if self.stack(7).is_some() { [Value::INDEFINITE; 2] } else { compute(self, top) };
        self.set(0, below);
        self.push(above);
    }

    /// Sets C2 if the angle is too large, and says whether to go on.
    fn accepts_angle(&mut self) -> bool {
        let is_too_large = self.stack(0).is_some_and(|angle| angle.is_finite() && angle.abs() >= LARGEST_ANGLE);
        self.status = self.status & !C2 | (C2 * u16::from(is_too_large));
        !is_too_large
    }

    #[inline]
    pub(crate) fn sine(&mut self) {
        self.wave(libm::sin);
    }

    #[inline]
    pub(crate) fn cosine(&mut self) {
        self.wave(libm::cos);
    }

    #[inline]
    fn wave(&mut self, function: fn(f64) -> f64) {
        let is_ordinary = |angle: &f64| (f64::MIN_POSITIVE..LARGEST_ANGLE).contains(&angle.abs());
        match self.register(0).double().filter(is_ordinary) {
            Some(angle) if self.status & (INEXACT | C2) == INEXACT => self.set(0, function(angle).into()),
            _ => self.wave_carefully(function),
        }
    }

    #[cold]
    fn wave_carefully(&mut self, function: fn(f64) -> f64) {
        if self.accepts_angle() {
            self.replace_top(|fpu, angle| fpu.accept(function(angle.double()), &[angle]));
        }
    }

    pub(crate) fn sine_and_cosine(&mut self) {
        if self.accepts_angle() {
            self.split_top(|fpu, angle| {
                <[f64; 2]>::from(libm::sincos(angle.double())).map(|x| fpu.accept(x, &[angle]))
            });
        }
    }

    /// FPTAN gives the tangent as a ratio, over 1.
    pub(crate) fn tangent(&mut self) {
        if self.accepts_angle() {
            self.split_top(|fpu, angle| {
                let tangent = fpu.accept(libm::tan(angle.double()), &[angle]);
                [tangent, if tangent.double().is_nan() { tangent } else { 1.0.into() }]
            });
        }
    }

    /// FPATAN.
    pub(crate) fn arctangent(&mut self) {
        self.merge_top(|x, y| libm::atan2(y, x));
    }

    /// F2XM1. The chip promises nothing beyond -1 to 1; here the formula goes on.
    pub(crate) fn power_of_two_less_one(&mut self) {
        self.replace_top(|fpu, value| {
            let x = value.double();
            fpu.accept(if x.abs() < 0.5 { libm::expm1(x * LN_2) } else { libm::exp2(x) - 1.0 }, &[value])
        });
    }

    /// FYL2X.
    pub(crate) fn scaled_logarithm(&mut self) {
        if self.stack(0) == Some(0.0) && self.stack(1).is_some_and(|y| y.is_finite() && y != 0.0) {
            self.status |= ZERO_DIVIDE;
        }
        self.merge_top(|x, y| y * libm::log2(x));
    }

    /// FYL2XP1.
    pub(crate) fn scaled_logarithm_of_one_more(&mut self) {
        self.merge_top(|x, y| y * (libm::log1p(x) / LN_2));
    }

    /// FRNDINT.
    pub(crate) fn round_to_integer(&mut self) {
        self.replace_top(|fpu, value| match value.extended().whole_magnitude(fpu.rounding()) {
            Some((magnitude, is_inexact)) => {
                fpu.status |= INEXACT * u16::from(is_inexact);
                Extended::scaled(value.is_negative(), magnitude, 0).into()
            }
            None if value.double().is_nan() => fpu.not_a_number(&[value]),
            None => value,
        });
    }

    /// FSCALE.
    pub(crate) fn scale(&mut self) {
        const BEYOND_ANY_DOUBLE: f64 = 4096.0;
        let (value, power) = (self.get(0), self.get(1));
        let (x, n) = (value.double(), power.double());
        let result = if n.is_finite() && x.is_finite() && x != 0.0 {
            let mut number = Extended::unpack(x.to_bits(), DOUBLE);
            number.exponent =
                number.exponent.wrapping_add_signed(n.clamp(-BEYOND_ANY_DOUBLE, BEYOND_ANY_DOUBLE) as i16);
            f64::from_bits(self.pack(number, DOUBLE)).into()
        } else {
            self.accept(if n.is_finite() { x } else { x * libm::exp2(n) }, &[value, power])
        };
        self.set(0, result);
    }

    /// FXTRACT.
    pub(crate) fn extract(&mut self) {
        self.split_top(|fpu, value| match value.double() {
            x if x.is_nan() => [fpu.not_a_number(&[value]); 2],
            x if x.is_infinite() => [f64::INFINITY.into(), value],
            0.0 => {
                fpu.status |= ZERO_DIVIDE;
                [f64::NEG_INFINITY.into(), value]
            }
            _ => {
                let number = value.extended();
                [f64::from(number.power()).into(), Extended::scaled(number.negative, number.significand, -63).into()]
            }
        });
    }

    /// FPREM and, rounding the quotient `to_nearest`, FPREM1. The reduction is always complete, so C2 ends clear.
    pub(crate) fn remainder(&mut self, to_nearest: bool) {
        let (dividend, divisor) = (self.get(0), self.get(1));
        let (x, y) = (dividend.double().abs(), divisor.double().abs());
        let mut remainder = libm::fmod(x, y);
        if remainder.is_nan() {
            self.status &= !C2;
            let result = self.not_a_number(&[dividend, divisor]);
            return self.set(0, result);
        }
        let mut quotient = libm::round((libm::fmod(x, 8.0 * y) - remainder) / y) as u16;
        if to_nearest && (remainder > y - remainder || remainder == y - remainder && quotient % 2 == 1) {
            remainder -= y;
            quotient += 1;
        }
        self.set_condition((C1 * (quotient & 1)) | (C3 * (quotient >> 1 & 1)) | (C0 * (quotient >> 2 & 1)));
        self.set(0, if dividend.is_negative() { -remainder } else { remainder }.into());
    }
}
