//! What a register holds.

use super::extended::{DOUBLE, Extended, Rounding};

/// A double, or an 80-bit number that no double equals: programs copy memory with FILD and FISTP, or FLD and FSTP, and
/// expect every bit to arrive. Two plain integers, so that it stays in the host's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    /// The double's bits, or the wide number's significand.
    bits: u64,
    /// Zero for a double. Otherwise `WIDE`, and the wide number's sign and exponent.
    wide_top: u32,
}

/// A value and its tag, together so that one test tells a double from all else. An empty register keeps its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Register(Value);

const EMPTY: u32 = 1 << 17;
const WIDE: u32 = 1 << 16;
const WIDE_SIGN: u32 = 1 << 15;

impl Value {
    /// The NaN that an invalid operation gives.
    pub(crate) const INDEFINITE: Self = Self { bits: 0xFFF8 << 48, wide_top: 0 };

    /// The nearest double.
    #[inline]
    pub(crate) fn double(self) -> f64 {
        if self.is_just_a_double() { f64::from_bits(self.bits) } else { self.narrowed() }
    }

    #[cold]
    fn narrowed(self) -> f64 {
        f64::from_bits(self.extended().pack(DOUBLE, Rounding::Nearest).0)
    }

    #[inline]
    pub(super) fn is_just_a_double(self) -> bool {
        self.wide_top == 0
    }

    pub(crate) fn extended(self) -> Extended {
        if self.is_just_a_double() {
            return Extended::unpack(self.bits, DOUBLE);
        }
        Extended { negative: self.is_negative(), exponent: (self.wide_top % WIDE_SIGN) as u16, significand: self.bits }
    }

    #[inline]
    pub(crate) fn is_negative(self) -> bool {
        if self.is_just_a_double() { self.bits >> 63 != 0 } else { self.wide_top & WIDE_SIGN != 0 }
    }

    #[inline]
    pub(crate) fn with_sign(self, negative: bool) -> Self {
        if self.is_just_a_double() {
            Self { bits: self.bits & !(1 << 63) | u64::from(negative) << 63, ..self }
        } else {
            Self { wide_top: self.wide_top & !WIDE_SIGN | (WIDE_SIGN * u32::from(negative)), ..self }
        }
    }
}

impl Register {
    #[inline]
    pub(super) fn holding(value: Value) -> Self {
        Self(value)
    }

    #[inline]
    pub(super) fn emptied(self) -> Self {
        Self(Value { wide_top: self.0.wide_top | EMPTY, ..self.0 })
    }

    /// Its bits, even if it is empty.
    #[inline]
    pub(super) fn raw(self) -> Value {
        Value { wide_top: self.0.wide_top & !EMPTY, ..self.0 }
    }

    #[inline]
    pub(super) fn content(self) -> Option<Value> {
        (self.0.wide_top & EMPTY == 0).then_some(self.0)
    }

    /// Its content, if that is just a double.
    #[inline]
    pub(super) fn double(self) -> Option<f64> {
        self.0.is_just_a_double().then(|| f64::from_bits(self.0.bits))
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(double: f64) -> Self {
        Self { bits: double.to_bits(), wide_top: 0 }
    }
}

impl From<Extended> for Value {
    fn from(number: Extended) -> Self {
        let (bits, _) = number.pack(DOUBLE, Rounding::Nearest);
        if Extended::unpack(bits, DOUBLE) == number {
            return Self { bits, wide_top: 0 };
        }
        Self { bits: number.significand, wide_top: WIDE | u32::from(number.exponent) }.with_sign(number.negative)
    }
}
