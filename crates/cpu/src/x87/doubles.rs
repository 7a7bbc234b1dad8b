//! The x87 of earlier releases, which computed in the host's doubles. Only their recordings ask for it.

use super::Fpu;
use super::arithmetic::Operator;
use super::extended::{DOUBLE, Extended, Layout, Rounding, WIDE};

/// What the precision control makes of a double: fewer digits, but no less range.
const SHORTENED_DOUBLE: Layout = Layout { exponent_bits: 11, fraction_bits: 23 };

/// When the x87 computes with only a double's 53 bits, whatever its control word says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubles {
    /// As on the chip.
    Never,
    /// Unless an operand comes from an 80-bit number, a 64-bit integer or packed decimal.
    UnlessWide,
    /// Even then.
    Always,
}

impl Doubles {
    #[inline]
    pub(super) fn serve(self, operands: &[Extended]) -> bool {
        self != Self::Never && (self == Self::Always || operands.iter().all(|operand| !operand.is_wide()))
    }

    /// What FLDPI and its kin push.
    pub(crate) fn constant(self, constant: Extended) -> Extended {
        if self == Self::Always { constant.double().into() } else { constant }
    }

    /// What FST takes a value for. A constant has 64 bits, and still counts as a double.
    #[inline]
    pub(super) fn stored(self, value: Extended) -> Extended {
        if self == Self::UnlessWide && !value.is_wide() && !value.is_nan() { value.double().into() } else { value }
    }
}

impl Extended {
    #[inline]
    pub(crate) fn wide(self) -> Self {
        Self { top: self.top | WIDE, ..self }
    }

    fn is_wide(self) -> bool {
        self.top & WIDE != 0
    }

    fn times_two_to(self, power: i16) -> Self {
        Self::new(self.is_negative(), self.exponent().wrapping_add_signed(power), self.significand)
    }

    /// A `number` that was computed exactly from this one. It is wide if this is, or if no double holds it.
    #[inline]
    pub(super) fn giving(self, number: Self) -> Self {
        if self.is_wide() || number.significand.trailing_zeros() < 11 { number.wide() } else { number }
    }
}

impl Operator {
    /// A number with the sign of the true result less the rounded one.
    fn error(self, a: f64, b: f64, result: f64) -> f64 {
        match self {
            Self::Add if a.abs() >= b.abs() => b - (result - a),
            Self::Add => a - (result - b),
            Self::Subtract => Self::Add.error(a, -b, result),
            Self::Multiply => libm::fma(a, b, -result),
            Self::Divide => libm::fma(-result, b, a) * b.signum(),
        }
    }
}

impl Fpu {
    pub(super) fn compute_in_doubles(&mut self, operator: Operator, a: f64, b: f64) -> Extended {
        let (result, is_sum) = (operator.apply(a, b), matches!(operator, Operator::Add | Operator::Subtract));
        if is_sum && result == 0.0 && self.rounding() == Rounding::Down {
            (-operator.apply(-a, -b)).into()
        } else if !is_sum && a != 0.0 && b != 0.0 {
            // On the fractions alone the error is exact, however near the ends of the range the result lies.
            let ((a, a_power), (b, b_power)) = (libm::frexp(a), libm::frexp(b));
            let fraction = operator.apply(a, b);
            let power = if operator == Operator::Multiply { a_power + b_power } else { a_power - b_power };
            self.round_double(fraction, operator.error(a, b, fraction), power)
        } else if result.is_infinite() {
            self.round_double(f64::MAX.copysign(result), 0.0, 1)
        } else {
            self.round_double(result, if is_sum { operator.error(a, b, result) } else { 0.0 }, 0)
        }
    }

    pub(super) fn round_root_in_doubles(&mut self, root: f64, square: f64) -> Extended {
        self.round_double(root, libm::fma(-root, root, square), 0)
    }

    pub(super) fn scale_in_doubles(&mut self, x: f64, power: f64) -> Extended {
        const BEYOND_ANY_DOUBLE: f64 = 4096.0;
        let power = power.clamp(-BEYOND_ANY_DOUBLE, BEYOND_ANY_DOUBLE) as i16;
        self.shortened(Extended::from(x).times_two_to(power), DOUBLE)
    }

    /// Rounds `(nearest + error) * 2^power` as the control word says. Only the sign of `error` counts.
    fn round_double(&mut self, nearest: f64, error: f64, power: i32) -> Extended {
        let mut number = Extended::from(nearest).times_two_to(if nearest == 0.0 { 0 } else { power as i16 });
        if error != 0.0 {
            // A hair further from zero or nearer to it, it rounds as the true result would.
            let nudge = if (error < 0.0) == number.is_negative() { 1 } else { -1 };
            number = Extended::scaled(
                number.is_negative(),
                number.significand.wrapping_add_signed(nudge),
                number.power() - 63,
            );
        }
        self.shortened(number, if self.precision() == 24 { SHORTENED_DOUBLE } else { DOUBLE })
    }

    fn shortened(&mut self, number: Extended, layout: Layout) -> Extended {
        let (bits, exceptions) = number.pack(layout, self.rounding());
        self.status |= exceptions;
        Extended::unpack(bits, layout)
    }

    /// The remainder and the low bits of the quotient, if there are such numbers.
    pub(super) fn remainder_in_doubles(&self, operands: [Extended; 2], to_nearest: bool) -> Option<(Extended, u16)> {
        let [x, y] = operands.map(|operand| self.double_for(operand).abs());
        let mut remainder = Some(libm::fmod(x, y)).filter(|remainder| !remainder.is_nan())?;
        let mut quotient = libm::round((libm::fmod(x, 8.0 * y) - remainder) / y) as u16;
        if to_nearest && (remainder > y - remainder || remainder == y - remainder && quotient % 2 == 1) {
            remainder -= y;
            quotient += 1;
        }
        Some((if operands[0].is_negative() { -remainder } else { remainder }.into(), quotient))
    }
}
