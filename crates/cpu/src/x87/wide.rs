//! Computing with wide values, to the chip's own 64 bits.
//!
//! Each operation here gives `None` if no operand is wide, or if it meets an infinity, a NaN or a division by zero.
//! The answer to those has no digits to get right, so the code for doubles gives it.

use super::{
    DENORMAL, Extended, Fpu, Operator, Value,
    extended::{Class, Rounding},
    real::Real,
};

impl Fpu {
    /// The value of an 80-bit number or a 64-bit integer.
    pub(crate) fn load_wide(&self, number: Extended) -> Value {
        if self.has_extended_precision { Value::wide(number) } else { number.into() }
    }

    /// FLDPI and its kin.
    pub(crate) fn push_constant(&mut self, constant: Value) {
        self.push(if self.has_extended_precision { constant } else { constant.double().into() });
    }

    /// The double that stands for a value when the answer depends only on its class and its sign.
    pub(super) fn double_for(&self, value: Value) -> f64 {
        let is_finite_and_not_zero = || matches!(value.extended().class(), Class::Normal | Class::Denormal);
        if !value.is_just_a_double() && self.has_extended_precision && is_finite_and_not_zero() {
            value.double().abs().clamp(f64::MIN_POSITIVE, f64::MAX).copysign(value.double())
        } else {
            value.double()
        }
    }

    /// The operands, if they call for wide arithmetic.
    #[inline]
    pub(super) fn reals<const N: usize>(&mut self, operands: [Value; N]) -> Option<[Real; N]> {
        if !self.has_extended_precision || operands.iter().all(|operand| operand.is_just_a_double()) {
            return None;
        }
        let (numbers, mut reals) = (operands.map(Value::extended), [Real::integer(0); N]);
        for (real, number) in reals.iter_mut().zip(numbers) {
            *real = Real::of(number)?;
        }
        self.status |= DENORMAL * u16::from(numbers.iter().any(|number| number.class() == Class::Denormal));
        Some(reals)
    }

    /// Rounds a result to 64 bits.
    pub(super) fn keep(&mut self, result: Real) -> Value {
        self.keep_bits(result, 64)
    }

    /// The precision control applies to the four operations and the square root.
    fn keep_as_controlled(&mut self, result: Real) -> Value {
        self.keep_bits(result, [24, 64, 53, 64][usize::from(self.control >> 8 & 3)])
    }

    fn keep_bits(&mut self, result: Real, bits: u32) -> Value {
        let (number, exceptions) = result.round(bits, self.rounding());
        self.status |= exceptions;
        Value::wide(number)
    }

    pub(super) fn compute_wide(&mut self, operator: Operator, first: Value, second: Value) -> Option<Value> {
        let [a, b] = self.reals([first, second])?;
        // Opposite numbers add up to a negative zero when rounding down.
        let sum = |a: Real, b: Real| if self.rounding() == Rounding::Down { -(-a - b) } else { a + b };
        let result = match operator {
            Operator::Add => sum(a, b),
            Operator::Subtract => sum(a, -b),
            Operator::Multiply => a * b,
            Operator::Divide if b.is_zero() => return None,
            Operator::Divide => a / b,
        };
        Some(self.keep_as_controlled(result))
    }

    pub(super) fn square_root_wide(&mut self, value: Value) -> Option<Value> {
        let [x] = self.reals([value]).filter(|[x]| !x.negative || x.is_zero())?;
        Some(self.keep_as_controlled(x.square_root()))
    }

    pub(super) fn scale_wide(&mut self, value: Value, power: Value) -> Option<Value> {
        const BEYOND_ANY_NUMBER: u64 = 1 << 16;
        let [x, _] = self.reals([value, power])?;
        let whole = power.extended().whole_magnitude(Rounding::TowardZero);
        let places = whole.map_or(BEYOND_ANY_NUMBER, |(places, _)| places.min(BEYOND_ANY_NUMBER)) as i32;
        Some(self.keep(x.scaled(if power.is_negative() { -places } else { places })))
    }

    /// The remainder, and the low bits of the quotient.
    pub(super) fn remainder_wide(&mut self, dividend: Value, divisor: Value, to_nearest: bool) -> Option<(Value, u16)> {
        if !dividend.is_just_a_double() && self.has_extended_precision && self.double_for(divisor).is_infinite() {
            return Real::of(dividend.extended()).map(|_| (dividend, 0));
        }
        let [x, y] = self.reals([dividend, divisor]).filter(|[_, y]| !y.is_zero())?;
        let (rest, quotient) = x.remainder(y);
        let twice = rest.scaled(1);
        let goes_up = to_nearest && (twice.exceeds(y) || !y.exceeds(twice) && quotient % 2 == 1);
        let rest = if goes_up { rest - y.abs() } else { rest };
        Some((self.keep(if x.negative { -rest } else { rest }), u16::from(quotient) + u16::from(goes_up)))
    }
}
