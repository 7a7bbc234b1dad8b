//! The instructions that name no operand and work on the top of the stack: transcendentals, remainders and scaling.
//!
//! Each function is given twice: for finite numbers within its domain, and in doubles for all else.

use std::f64::consts::LN_2;

use super::extended::{Class, Rounding};
use super::real::Real;
use super::{C0, C1, C2, C3, Doubles, Extended, Fpu, INEXACT, OVERFLOW, UNDERFLOW, ZERO_DIVIDE, series};

impl Fpu {
    #[inline]
    pub(crate) fn replace_top(&mut self, compute: impl FnOnce(&mut Self, Extended) -> Extended) {
        let top = self.get(0);
        let result = compute(self, top);
        self.set(0, result);
    }

    #[inline(always)]
    fn apply<const N: usize>(
        &mut self,
        operands: [Extended; N],
        finite: impl FnOnce([Real; N]) -> Option<Real>,
        otherwise: fn([f64; N]) -> f64,
    ) -> Extended {
        match self.reals(operands).and_then(finite) {
            Some(result) => self.round(result, 64),
            None => self.accept(otherwise(operands.map(|operand| self.double_for(operand))), &operands),
        }
    }

    /// Keeps what the maths library made of `operands`, and raises the exceptions that it implies.
    fn accept(&mut self, result: f64, operands: &[Extended]) -> Extended {
        if result.is_nan() {
            return self.not_a_number(operands);
        }
        if operands.iter().all(|operand| operand.is_finite_and_not_zero()) {
            self.status |=
                INEXACT | (OVERFLOW * u16::from(result.is_infinite())) | (UNDERFLOW * u16::from(result.is_subnormal()));
        }
        result.into()
    }

    /// Replaces ST(0) and ST(1) by one result.
    fn merge_top(&mut self, finite: impl FnOnce([Real; 2]) -> Option<Real>, otherwise: fn([f64; 2]) -> f64) {
        let operands = [self.get(0), self.get(1)];
        let result = self.apply(operands, finite, otherwise);
        self.set(1, result);
        self.pop();
    }

    /// Replaces ST(0) by one result and pushes another. On a full stack both are lost.
    fn split_top(&mut self, compute: impl FnOnce(&mut Self, Extended) -> [Extended; 2]) {
        let top = self.get(0);
        let [below, above] = if self.content(7).is_some() { [Extended::INDEFINITE; 2] } else { compute(self, top) };
        self.set(0, below);
        self.push(above);
    }

    fn class_of(&self, index: usize) -> Option<Class> {
        self.content(index).map(Extended::class)
    }

    /// The chip leaves angles from 2⁶³ up for the program to reduce. This sets C2 for those, and says whether to go
    /// on. A stack overflow comes first.
    #[inline]
    pub(crate) fn accepts_angle(&mut self, pushes: bool) -> bool {
        let is_too_large = self.raw(0).power() >= 63 && self.class_of(0) == Some(Class::Normal);
        let is_too_large = is_too_large && !(pushes && self.content(7).is_some());
        self.status = self.status & !C2 | (C2 * u16::from(is_too_large));
        !is_too_large
    }

    fn sine_of(&mut self, angle: Extended) -> Extended {
        self.apply([angle], |[x]| Some(series::sine(x)), |[x]| libm::sin(x))
    }

    fn cosine_of(&mut self, angle: Extended) -> Extended {
        self.apply([angle], |[x]| Some(series::cosine(x)), |[x]| libm::cos(x))
    }

    /// FSIN.
    pub(crate) fn sine(&mut self) {
        if self.accepts_angle(false) {
            self.replace_top(Self::sine_of);
        }
    }

    /// FCOS.
    pub(crate) fn cosine(&mut self) {
        if self.accepts_angle(false) {
            self.replace_top(Self::cosine_of);
        }
    }

    /// FSINCOS.
    pub(crate) fn sine_and_cosine(&mut self) {
        if self.accepts_angle(true) {
            self.split_top(|fpu, angle| [fpu.sine_of(angle), fpu.cosine_of(angle)]);
        }
    }

    /// FPTAN gives the tangent as a ratio, over 1.
    pub(crate) fn tangent(&mut self) {
        if self.accepts_angle(true) {
            self.split_top(|fpu, angle| {
                let tangent = fpu.apply([angle], |[x]| series::tangent(x), |[x]| libm::tan(x));
                [tangent, if tangent.is_nan() { tangent } else { Extended::ONE }]
            });
        }
    }

    /// FPATAN.
    pub(crate) fn arctangent(&mut self) {
        let classes = [0, 1].map(|index| self.class_of(index));
        if classes.contains(&Some(Class::Infinity)) && self.doubles != Doubles::Always {
            // A point at infinity has the angle of one whose coordinates are 1 and 0.
            for index in 0..2 {
                if let Some(far) = self.content(index).filter(|far| !far.is_nan()) {
                    let near = Extended::scaled(far.is_negative(), (far.class() == Class::Infinity).into(), 0);
                    self.set(index, far.giving(near));
                }
            }
        }
        self.merge_top(|[x, y]| Some(series::arctangent(x, y)), |[x, y]| libm::atan2(y, x));
    }

    /// F2XM1. The chip promises nothing beyond -1 to 1; here the formula goes on.
    pub(crate) fn power_of_two_less_one(&mut self) {
        let otherwise = |[x]: [f64; 1]| if x.abs() < 0.5 { libm::expm1(x * LN_2) } else { libm::exp2(x) - 1.0 };
        self.replace_top(|fpu, value| fpu.apply([value], |[x]| series::power_of_two_less_one(x), otherwise));
    }

    /// FYL2X.
    pub(crate) fn scaled_logarithm(&mut self) {
        if self.class_of(0) == Some(Class::Zero) && self.content(1).is_some_and(Extended::is_finite_and_not_zero) {
            self.status |= ZERO_DIVIDE;
        }
        self.merge_top(|[x, y]| Some(y * series::logarithm(x)?), |[x, y]| y * libm::log2(x));
    }

    /// FYL2XP1.
    pub(crate) fn scaled_logarithm_of_one_more(&mut self) {
        self.merge_top(|[x, y]| Some(y * series::logarithm_of_one_more(x)?), |[x, y]| y * (libm::log1p(x) / LN_2));
    }

    /// FRNDINT.
    pub(crate) fn round_to_integer(&mut self) {
        self.replace_top(|fpu, value| match value.whole_magnitude(fpu.rounding()) {
            Some((magnitude, is_inexact)) => {
                fpu.note_rounding(is_inexact);
                value.giving(Extended::scaled(value.is_negative(), magnitude, 0))
            }
            None if value.is_nan() => fpu.not_a_number(&[value]),
            None => value,
        });
    }

    /// FSCALE.
    pub(crate) fn scale(&mut self) {
        const BEYOND_ANY_NUMBER: u64 = 1 << 16;
        let operands @ [_, power] = [self.get(0), self.get(1)];
        let result = if let Some([x, _]) = self.reals(operands) {
            let whole = power.whole_magnitude(Rounding::TowardZero);
            let places = whole.map_or(BEYOND_ANY_NUMBER, |(places, _)| places.min(BEYOND_ANY_NUMBER)) as i32;
            self.round(x.scaled(if power.is_negative() { -places } else { places }), 64)
        } else {
            match operands.map(|operand| self.double_for(operand)) {
                [x, n] if n.is_finite() && x.is_finite() && x != 0.0 => self.scale_in_doubles(x, n),
                [x, n] => self.accept(if n.is_finite() { x } else { x * libm::exp2(n) }, &operands),
            }
        };
        self.set(0, result);
    }

    /// FXTRACT.
    pub(crate) fn extract(&mut self) {
        self.split_top(|fpu, value| match value.class() {
            Class::Nan | Class::Unsupported => [fpu.not_a_number(&[value]); 2],
            Class::Infinity => [f64::INFINITY.into(), value],
            Class::Zero => {
                fpu.status |= ZERO_DIVIDE;
                [f64::NEG_INFINITY.into(), value]
            }
            Class::Normal | Class::Denormal => {
                let top_bit = value.significand.ilog2() as i32;
                let power = Extended::from_integer((value.power() - 63 + top_bit).into());
                [power, Extended::scaled(value.is_negative(), value.significand, -top_bit)]
                    .map(|part| value.giving(part))
            }
        });
    }

    /// FPREM and, rounding the quotient `to_nearest`, FPREM1. The reduction is always complete, so C2 ends clear.
    pub(crate) fn remainder(&mut self, to_nearest: bool) {
        let operands = [self.get(0), self.get(1)];
        let Some((remainder, quotient)) = self.divide_with_remainder(operands, to_nearest) else {
            self.status &= !C2;
            let result = self.not_a_number(&operands);
            return self.set(0, result);
        };
        self.set_condition((C1 * (quotient & 1)) | (C3 * (quotient >> 1 & 1)) | (C0 * (quotient >> 2 & 1)));
        self.set(0, remainder);
    }

    /// The remainder and the low bits of the quotient, if there are such numbers.
    fn divide_with_remainder(&mut self, operands: [Extended; 2], to_nearest: bool) -> Option<(Extended, u16)> {
        if self.doubles.serve(&operands) {
            return self.remainder_in_doubles(operands, to_nearest);
        }
        if operands[1].class() == Class::Infinity {
            return Real::of(operands[0]).map(|_| (operands[0], 0));
        }
        let [x, y] = self.reals(operands).filter(|[_, y]| !y.is_zero())?;
        let (rest, quotient) = x.remainder(y);
        let twice = rest.scaled(1);
        let goes_up = to_nearest && (twice.exceeds(y) || !y.exceeds(twice) && quotient % 2 == 1);
        let rest = if goes_up { rest - y.abs() } else { rest };
        Some((self.round(if x.negative { -rest } else { rest }, 64), u16::from(quotient) + u16::from(goes_up)))
    }
}
