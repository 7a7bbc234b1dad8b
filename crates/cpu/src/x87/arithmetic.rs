//! The four operations, square roots and comparisons.
//!
//! Finite operands are worked on as [`Real`]s. With an infinity, a NaN or a division by zero, the answer has no digits
//! to get right, so the host's doubles give it.

use std::cmp::Ordering;

use super::extended::{Class, Extended, Rounding};
use super::real::Real;
use super::{C0, C1, C2, C3, DENORMAL, Fpu, INVALID, STACK_FAULT, ZERO_DIVIDE};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    pub(super) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
        }
    }
}

impl Fpu {
    pub(crate) fn add(&mut self, a: Extended, b: Extended) -> Extended {
        self.compute(Operator::Add, a, b)
    }

    pub(crate) fn subtract(&mut self, a: Extended, b: Extended) -> Extended {
        self.compute(Operator::Subtract, a, b)
    }

    pub(crate) fn multiply(&mut self, a: Extended, b: Extended) -> Extended {
        self.compute(Operator::Multiply, a, b)
    }

    pub(crate) fn divide(&mut self, a: Extended, b: Extended) -> Extended {
        self.compute(Operator::Divide, a, b)
    }

    fn compute(&mut self, operator: Operator, first: Extended, second: Extended) -> Extended {
        if let Some([a, b]) = self.reals([first, second]).filter(|[_, b]| operator != Operator::Divide || !b.is_zero())
        {
            // Opposite numbers add up to a negative zero when rounding down.
            let sum = |a: Real, b: Real| if self.rounding() == Rounding::Down { -(-a - b) } else { a + b };
            let result = match operator {
                Operator::Add => sum(a, b),
                Operator::Subtract => sum(a, -b),
                Operator::Multiply => a * b,
                Operator::Divide => a / b,
            };
            return self.round(result, self.precision());
        }
        let (a, b) = (self.double_for(first), self.double_for(second));
        match operator.apply(a, b) {
            result if result.is_nan() => self.not_a_number(&[first, second]),
            result if a.is_infinite() || b.is_infinite() => result.into(),
            result if operator == Operator::Divide && b == 0.0 => {
                self.status |= ZERO_DIVIDE;
                result.into()
            }
            _ => self.compute_in_doubles(operator, a, b),
        }
    }

    pub(crate) fn square_root(&mut self, value: Extended) -> Extended {
        if let Some([x]) = self.reals([value]).filter(|[x]| !x.negative || x.is_zero()) {
            return self.round(x.square_root(), self.precision());
        }
        match self.double_for(value).sqrt() {
            root if root.is_nan() => self.not_a_number(&[value]),
            root if root.is_normal() => self.round_root_in_doubles(root, value.double()),
            root => root.into(),
        }
    }

    /// The operands, if all are finite.
    #[inline(always)]
    pub(super) fn reals<const N: usize>(&mut self, operands: [Extended; N]) -> Option<[Real; N]> {
        if self.doubles.serve(&operands) {
            return None;
        }
        let mut reals = [Real::integer(0); N];
        for (real, operand) in reals.iter_mut().zip(operands) {
            *real = Real::of(operand)?;
        }
        self.status |= DENORMAL * u16::from(operands.iter().any(|operand| operand.class() == Class::Denormal));
        Some(reals)
    }

    /// Rounds a result to so many significant `bits`, in the direction that the control word says.
    #[inline(always)]
    pub(super) fn round(&mut self, result: Real, bits: u32) -> Extended {
        let (number, exceptions) = result.round(bits, self.rounding());
        self.status |= exceptions;
        number.wide()
    }

    /// The double that stands for a value when the answer depends only on its class and its sign.
    pub(super) fn double_for(&self, value: Extended) -> f64 {
        match value.double() {
            double if self.doubles.serve(&[value]) || !value.is_finite_and_not_zero() => double,
            double => double.abs().clamp(f64::MIN_POSITIVE, f64::MAX).copysign(double),
        }
    }

    /// The result of an operation that has none. Hosts differ over NaNs, so theirs are never kept.
    pub(super) fn not_a_number(&mut self, operands: &[Extended]) -> Extended {
        if self.status & STACK_FAULT != 0 && operands.contains(&Extended::INDEFINITE) {
            return self.invalid();
        }
        let numbers = operands.iter().copied();
        if numbers.clone().any(Extended::is_signalling) {
            self.status |= INVALID;
        }
        let nans = numbers.clone().filter(|number| number.class() == Class::Nan);
        match nans.max_by_key(|nan| (nan.significand, !nan.is_negative())) {
            Some(nan) if numbers.clone().all(|number| number.class() != Class::Unsupported) => nan.quietened(),
            _ => self.invalid(),
        }
    }

    /// Orders `a` and `b` as the zero, parity and carry flags would. `quietly` lets a quiet NaN pass without exception.
    pub(crate) fn order(&mut self, a: Extended, b: Extended, quietly: bool) -> [bool; 3] {
        let rank = |number: Extended| {
            let magnitude = i128::from(number.exponent()) << 64 | i128::from(number.significand);
            if number.is_negative() { -magnitude } else { magnitude }
        };
        let order = (!a.is_nan() && !b.is_nan()).then(|| rank(a).cmp(&rank(b)));
        if order.is_none() {
            if quietly {
                self.not_a_number(&[a, b])
            } else {
                self.invalid()
            };
        }
        match order {
            Some(Ordering::Greater) => [false, false, false],
            Some(Ordering::Less) => [false, false, true],
            Some(Ordering::Equal) => [true, false, false],
            None => [true, true, true],
        }
    }

    /// FCOM and FUCOM.
    pub(crate) fn compare(&mut self, a: Extended, b: Extended, quietly: bool) {
        let [c3, c2, c0] = self.order(a, b, quietly).map(u16::from);
        self.set_condition((C3 * c3) | (C2 * c2) | (C0 * c0));
    }

    /// FXAM.
    pub(crate) fn examine(&mut self) {
        let class = match self.raw(0).class() {
            _ if self.content(0).is_none() => C3 | C0,
            Class::Unsupported => 0,
            Class::Nan => C0,
            Class::Normal => C2,
            Class::Infinity => C2 | C0,
            Class::Zero => C3,
            Class::Denormal => C3 | C2,
        };
        self.set_condition(class | (C1 * u16::from(self.raw(0).is_negative())));
    }
}
