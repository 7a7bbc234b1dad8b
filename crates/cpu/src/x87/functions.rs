//! The instructions that name no operand and work on the top of the stack: transcendentals, remainders and scaling.

use std::f64::consts::LN_2;

use super::{C0, C1, C2, C3, Extended, Fpu, INEXACT, Value, ZERO_DIVIDE, extended::DOUBLE, real::Real, series};

/// The chip leaves angles from this size up for the program to reduce.
const LARGEST_ANGLE: f64 = (1u64 << 63) as f64;

impl Fpu {
    #[inline]
    pub(crate) fn replace_top(&mut self, compute: impl FnOnce(&mut Self, Value) -> Value) {
        let top = self.get(0);
        let result = compute(self, top);
        self.set(0, result);
    }

    /// A function of one number, which is computed from a double or from a wide number.
    fn apply(
        &mut self,
        value: Value,
        narrow: impl FnOnce(f64) -> f64,
        wide: impl FnOnce(Real) -> Option<Real>,
    ) -> Value {
        match self.reals([value]).and_then(|[x]| wide(x)) {
            Some(result) => self.keep(result),
            None => self.accept(narrow(value.double()), &[value]),
        }
    }

    /// Replaces ST(0) and ST(1) by one result, which is computed from doubles or from wide numbers.
    fn merge_top(&mut self, narrow: impl FnOnce(f64, f64) -> f64, wide: impl FnOnce(Real, Real) -> Option<Real>) {
        let (x, y) = (self.get(0), self.get(1));
        let result = match self.reals([x, y]).and_then(|[x, y]| wide(x, y)) {
            Some(result) => self.keep(result),
            None => self.accept(narrow(self.double_for(x), self.double_for(y)), &[x, y]),
        };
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

    /// The double for ST(`index`), or `None` if it is empty.
    fn peek(&self, index: usize) -> Option<f64> {
        self.register(index).content().map(|value| self.double_for(value))
    }

    /// Sets C2 if the angle is too large, and says whether to go on. A stack overflow comes first.
    fn accepts_angle(&mut self, pushes: bool) -> bool {
        let is_too_large = self.peek(0).is_some_and(|angle| angle.is_finite() && angle.abs() >= LARGEST_ANGLE);
        let is_too_large = is_too_large && !(pushes && self.stack(7).is_some());
        self.status = self.status & !C2 | (C2 * u16::from(is_too_large));
        !is_too_large
    }

    #[inline]
    pub(crate) fn sine(&mut self) {
        self.wave(libm::sin, series::sine);
    }

    #[inline]
    pub(crate) fn cosine(&mut self) {
        self.wave(libm::cos, series::cosine);
    }

    #[inline]
    fn wave(&mut self, narrow: fn(f64) -> f64, wide: fn(Real) -> Real) {
        let is_ordinary = |angle: &f64| (f64::MIN_POSITIVE..LARGEST_ANGLE).contains(&angle.abs());
        match self.register(0).double().map(Value::double).filter(is_ordinary) {
            Some(angle) if self.status & (INEXACT | C2) == INEXACT => self.set(0, narrow(angle).into()),
            _ => self.wave_carefully(narrow, wide),
        }
    }

    #[cold]
    fn wave_carefully(&mut self, narrow: fn(f64) -> f64, wide: fn(Real) -> Real) {
        if self.accepts_angle(false) {
            self.replace_top(|fpu, angle| fpu.apply(angle, narrow, |x| Some(wide(x))));
        }
    }

    pub(crate) fn sine_and_cosine(&mut self) {
        if self.accepts_angle(true) {
            self.split_top(|fpu, angle| match fpu.reals([angle]) {
                Some([x]) => [series::sine(x), series::cosine(x)].map(|result| fpu.keep(result)),
                None => <[f64; 2]>::from(libm::sincos(angle.double())).map(|x| fpu.accept(x, &[angle])),
            });
        }
    }

    /// FPTAN gives the tangent as a ratio, over 1.
    pub(crate) fn tangent(&mut self) {
        if self.accepts_angle(true) {
            self.split_top(|fpu, angle| {
                let tangent = fpu.apply(angle, libm::tan, series::tangent);
                [tangent, if tangent.double().is_nan() { tangent } else { 1.0.into() }]
            });
        }
    }

    /// FPATAN.
    pub(crate) fn arctangent(&mut self) {
        let coordinates = [0, 1].map(|index| self.peek(index).unwrap_or(f64::NAN));
        if self.has_extended_precision && coordinates.iter().any(|number| number.is_infinite()) {
            // A point at infinity has the angle of one whose coordinates are 1 and 0.
            for (index, number) in coordinates.into_iter().enumerate().filter(|(_, number)| !number.is_nan()) {
                let near = Extended::scaled(number.is_sign_negative(), number.is_infinite().into(), 0);
                self.set(index, self.raw(index).giving(near));
            }
        }
        self.merge_top(|x, y| libm::atan2(y, x), |x, y| Some(series::arctangent(x, y)));
    }

    /// F2XM1. The chip promises nothing beyond -1 to 1; here the formula goes on.
    pub(crate) fn power_of_two_less_one(&mut self) {
        let narrow = |x: f64| if x.abs() < 0.5 { libm::expm1(x * LN_2) } else { libm::exp2(x) - 1.0 };
        self.replace_top(|fpu, value| fpu.apply(value, narrow, series::power_of_two_less_one));
    }

    /// FYL2X.
    pub(crate) fn scaled_logarithm(&mut self) {
        if self.peek(0) == Some(0.0) && self.peek(1).is_some_and(|y| y.is_finite() && y != 0.0) {
            self.status |= ZERO_DIVIDE;
        }
        self.merge_top(|x, y| y * libm::log2(x), |x, y| Some(y * series::logarithm(x)?));
    }

    /// FYL2XP1.
    pub(crate) fn scaled_logarithm_of_one_more(&mut self) {
        self.merge_top(|x, y| y * (libm::log1p(x) / LN_2), |x, y| Some(y * series::logarithm_of_one_more(x)?));
    }

    /// FRNDINT.
    pub(crate) fn round_to_integer(&mut self) {
        self.replace_top(|fpu, value| match value.extended().whole_magnitude(fpu.rounding()) {
            Some((magnitude, is_inexact)) => {
                fpu.status |= INEXACT * u16::from(is_inexact);
                value.giving(Extended::scaled(value.is_negative(), magnitude, 0))
            }
            None if value.double().is_nan() => fpu.not_a_number(&[value]),
            None => value,
        });
    }

    /// FSCALE.
    pub(crate) fn scale(&mut self) {
        const BEYOND_ANY_DOUBLE: f64 = 4096.0;
        let (value, power) = (self.get(0), self.get(1));
        let (x, n) = (self.double_for(value), self.double_for(power));
        let result = if let Some(result) = self.scale_wide(value, power) {
            result
        } else if n.is_finite() && x.is_finite() && x != 0.0 {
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
        self.split_top(|fpu, value| match fpu.double_for(value) {
            x if x.is_nan() => [fpu.not_a_number(&[value]); 2],
            x if x.is_infinite() => [f64::INFINITY.into(), value],
            0.0 => {
                fpu.status |= ZERO_DIVIDE;
                [f64::NEG_INFINITY.into(), value]
            }
            _ => {
                let number = value.extended();
                let top_bit = number.significand.ilog2() as i32;
                let power = Extended::from_integer((number.power() - 63 + top_bit).into());
                [power, Extended::scaled(number.negative, number.significand, -top_bit)].map(|part| value.giving(part))
            }
        });
    }

    /// FPREM and, rounding the quotient `to_nearest`, FPREM1. The reduction is always complete, so C2 ends clear.
    pub(crate) fn remainder(&mut self, to_nearest: bool) {
        let (dividend, divisor) = (self.get(0), self.get(1));
        let wide = self.remainder_wide(dividend, divisor, to_nearest);
        let Some((remainder, quotient)) = wide.or_else(|| self.remainder_narrow(dividend, divisor, to_nearest)) else {
            self.status &= !C2;
            let result = self.not_a_number(&[dividend, divisor]);
            return self.set(0, result);
        };
        self.set_condition((C1 * (quotient & 1)) | (C3 * (quotient >> 1 & 1)) | (C0 * (quotient >> 2 & 1)));
        self.set(0, remainder);
    }

    /// The remainder and the low bits of the quotient, if there are such numbers.
    fn remainder_narrow(&self, dividend: Value, divisor: Value, to_nearest: bool) -> Option<(Value, u16)> {
        let (x, y) = (self.double_for(dividend).abs(), self.double_for(divisor).abs());
        let mut remainder = Some(libm::fmod(x, y)).filter(|remainder| !remainder.is_nan())?;
        let mut quotient = libm::round((libm::fmod(x, 8.0 * y) - remainder) / y) as u16;
        if to_nearest && (remainder > y - remainder || remainder == y - remainder && quotient % 2 == 1) {
            remainder -= y;
            quotient += 1;
        }
        Some((if dividend.is_negative() { -remainder } else { remainder }.into(), quotient))
    }
}
