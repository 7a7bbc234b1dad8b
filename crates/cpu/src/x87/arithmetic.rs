//! The four operations, square roots and comparisons.

use std::cmp::Ordering;

use super::{
    C0, C1, C2, C3, Fpu, INEXACT, INVALID, OVERFLOW, STACK_FAULT, UNDERFLOW, Value, ZERO_DIVIDE,
    extended::{Class, DOUBLE, Extended, Rounding, SHORTENED_DOUBLE},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    #[inline]
    fn is_sum(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
    }

    #[inline]
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
        }
    }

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

/// As `f64::is_normal`, in half the host instructions: the exponent is neither all zeros nor all ones.
#[inline]
fn is_normal(number: f64) -> bool {
    ((number.to_bits() >> 52) + 1) & 0x7FE != 0
}

impl Fpu {
    /// Puts the result in ST(`index`).
    #[inline(always)]
    pub(crate) fn compute(&mut self, index: usize, operator: Operator, first: Value, second: Value) {
        if first.is_just_a_double() && second.is_just_a_double() && self.keeps_host_results() {
            let (a, b) = (first.double(), second.double());
            let result = operator.apply(a, b);
            let is_exact_zero = || {
                std::hint::cold_path();
                result == 0.0 && (a == 0.0 || b == 0.0 || a.abs() == b.abs() && operator.is_sum())
            };
            if is_normal(result) || is_exact_zero() {
                return self.set(index, result.into());
            }
        }
        self.set_computed(index, operator, first, second);
    }

    /// Out of line together with the store, so that the usual path needs no stack frame.
    #[cold]
    #[inline(never)]
    fn set_computed(&mut self, index: usize, operator: Operator, first: Value, second: Value) {
        let result = self.compute_fully(operator, first, second);
        self.set(index, result);
    }

    #[inline]
    fn keeps_host_results(&self) -> bool {
        const ROUNDING_AND_LONG_PRECISION: u16 = 0x0E00;
        const NEAREST_AND_LONG: u16 = 0x0200;
        self.control & ROUNDING_AND_LONG_PRECISION == NEAREST_AND_LONG && self.is_known_inexact()
    }

    fn compute_fully(&mut self, operator: Operator, first: Value, second: Value) -> Value {
        if let Some(result) = self.compute_wide(operator, first, second) {
            return result;
        }
        let (a, b) = (self.double_for(first), self.double_for(second));
        let result = operator.apply(a, b);
        let is_sum = operator.is_sum();
        if result.is_nan() {
            self.not_a_number(&[first, second])
        } else if a.is_infinite() || b.is_infinite() {
            result.into()
        } else if operator == Operator::Divide && b == 0.0 {
            self.status |= ZERO_DIVIDE;
            result.into()
        } else if is_sum && result == 0.0 && self.rounding() == Rounding::Down {
            (-operator.apply(-a, -b)).into()
        } else if !is_sum && a != 0.0 && b != 0.0 {
            // On the fractions alone the error is exact, however near the ends of the range the result lies.
            let ((a, a_power), (b, b_power)) = (libm::frexp(a), libm::frexp(b));
            let fraction = operator.apply(a, b);
            let power = if operator == Operator::Multiply { a_power + b_power } else { a_power - b_power };
            self.round(fraction, operator.error(a, b, fraction), power)
        } else if result.is_infinite() {
            self.round(f64::MAX.copysign(result), 0.0, 1)
        } else {
            self.round(result, if is_sum { operator.error(a, b, result) } else { 0.0 }, 0)
        }
    }

    /// Rounds `(nearest + error) * 2^power` as the control word says. Only the sign of `error` counts.
    fn round(&mut self, nearest: f64, error: f64, power: i32) -> Value {
        let mut number = Extended::unpack(nearest.to_bits(), DOUBLE);
        number.exponent = number.exponent.wrapping_add_signed(power as i16);
        if error != 0.0 {
            number = number.nudged((error < 0.0) == number.negative);
        }
        let layout = if self.is_single_precision() { SHORTENED_DOUBLE } else { DOUBLE };
        Extended::unpack(self.pack(number, layout), layout).into()
    }

    #[inline]
    pub(crate) fn square_root(&mut self) {
        match self.register(0).double().map(Value::double) {
            Some(square) if square >= 0.0 && self.keeps_host_results() => self.set(0, square.sqrt().into()),
            _ => self.set_square_root(),
        }
    }

    #[cold]
    #[inline(never)]
    fn set_square_root(&mut self) {
        self.replace_top(Self::square_root_fully);
    }

    fn square_root_fully(&mut self, value: Value) -> Value {
        if let Some(root) = self.square_root_wide(value) {
            return root;
        }
        let root = self.double_for(value).sqrt();
        match root {
            _ if root.is_nan() => self.not_a_number(&[value]),
            _ if root.is_normal() => self.round(root, libm::fma(-root, root, value.double()), 0),
            _ => root.into(),
        }
    }

    /// The result of an operation that has none. Hosts differ over NaNs, so theirs are never kept.
    pub(super) fn not_a_number(&mut self, operands: &[Value]) -> Value {
        if self.status & STACK_FAULT != 0 && operands.contains(&Value::INDEFINITE) {
            return self.invalid();
        }
        let numbers = operands.iter().map(|operand| operand.extended());
        if numbers.clone().any(Extended::is_signalling) {
            self.status |= INVALID;
        }
        let nans = numbers.clone().filter(|number| number.class() == Class::Nan);
        match nans.max_by_key(|nan| (nan.significand, !nan.negative)) {
            Some(nan) if numbers.clone().all(|number| number.class() != Class::Unsupported) => nan.quietened().into(),
            _ => self.invalid(),
        }
    }

    /// Keeps what the maths library made of `operands`, and raises the exceptions that it implies.
    #[inline]
    pub(super) fn accept(&mut self, result: f64, operands: &[Value]) -> Value {
        if result.is_nan() {
            return self.not_a_number(operands);
        }
        if operands.iter().map(|&operand| self.double_for(operand)).all(|x| x.is_finite() && x != 0.0) {
            self.status |=
                INEXACT | (OVERFLOW * u16::from(result.is_infinite())) | (UNDERFLOW * u16::from(result.is_subnormal()));
        }
        result.into()
    }

    /// Orders `a` and `b` as the zero, parity and carry flags would. `quietly` lets a quiet NaN pass without exception.
    pub(crate) fn order(&mut self, a: Value, b: Value, quietly: bool) -> [bool; 3] {
        let exactly = |value: Value| {
            let number = value.extended();
            let magnitude = i128::from(number.exponent) << 64 | i128::from(number.significand);
            if number.negative { -magnitude } else { magnitude }
        };
        let order = a.double().partial_cmp(&b.double()).map(|order| order.then_with(|| exactly(a).cmp(&exactly(b))));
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
    pub(crate) fn compare(&mut self, a: Value, b: Value, quietly: bool) {
        let [c3, c2, c0] = self.order(a, b, quietly).map(u16::from);
        self.set_condition((C3 * c3) | (C2 * c2) | (C0 * c0));
    }

    /// FXAM.
    pub(crate) fn examine(&mut self) {
        let class = match self.raw(0).extended().class() {
            _ if self.stack(0).is_none() => C3 | C0,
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
