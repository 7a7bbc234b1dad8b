//! What a register holds.

use std::f64::consts;

use super::extended::{DOUBLE, Extended, Rounding};

/// A double, or a wide number of 80 bits. Two plain fields, so that it stays in the host's registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    /// The double, or the bits of the wide number's significand. As an integer it would take a slow detour through the
    /// host's general registers in each instruction.
    body: f64,
    /// `WIDE`, and the wide number's sign and exponent. For a double it is zero, unless that is a constant.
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
    pub(crate) const INDEFINITE: Self = Self::of_bits(0xFFF8 << 48, 0);

    pub(crate) const PI: Self = Self::constant(consts::PI, 0xC90F_DAA2_2168_C235);
    pub(crate) const LOG2_10: Self = Self::constant(consts::LOG2_10, 0xD49A_784B_CD1B_8AFE);
    pub(crate) const LOG2_E: Self = Self::constant(consts::LOG2_E, 0xB8AA_3B29_5C17_F0BC);
    pub(crate) const LOG10_2: Self = Self::constant(consts::LOG10_2, 0x9A20_9A84_FBCF_F799);
    pub(crate) const LN_2: Self = Self::constant(consts::LN_2, 0xB172_17F7_D1CF_79AC);

    #[inline]
    const fn of_bits(bits: u64, wide_top: u32) -> Self {
        Self { body: f64::from_bits(bits), wide_top }
    }

    #[inline]
    fn bits(self) -> u64 {
        self.body.to_bits()
    }

    /// A double that remembers by how much the chip's `significand` differs from its own. So it is quick among doubles,
    /// and exact among wide numbers.
    const fn constant(double: f64, significand: u64) -> Self {
        Self { body: double, wide_top: significand.wrapping_sub(double.to_bits() << 11) as u16 as u32 }
    }

    /// It is wide even if a double equals it.
    pub(super) fn wide(number: Extended) -> Self {
        Self::of_bits(number.significand, WIDE | u32::from(number.exponent)).with_sign(number.negative)
    }

    /// A `number` that was computed exactly from this one, and so is wide if this is.
    pub(super) fn giving(self, number: Extended) -> Self {
        if self.is_just_a_double() { number.into() } else { Self::wide(number) }
    }

    /// The nearest double.
    #[inline]
    pub(crate) fn double(self) -> f64 {
        if self.is_just_a_double() { self.body } else { self.narrowed() }
    }

    #[cold]
    fn narrowed(self) -> f64 {
        f64::from_bits(self.extended().pack(DOUBLE, Rounding::Nearest).0)
    }

    #[inline]
    pub(super) fn is_just_a_double(self) -> bool {
        self.wide_top < WIDE
    }

    pub(crate) fn extended(self) -> Extended {
        if self.is_just_a_double() {
            let number = Extended::unpack(self.bits(), DOUBLE);
            let significand = number.significand.wrapping_add_signed((self.wide_top as i16).into());
            return Extended { significand, ..number };
        }
        Extended {
            negative: self.is_negative(),
            exponent: (self.wide_top % WIDE_SIGN) as u16,
            significand: self.bits(),
        }
    }

    #[inline]
    pub(crate) fn is_negative(self) -> bool {
        if self.is_just_a_double() { self.bits() >> 63 != 0 } else { self.wide_top & WIDE_SIGN != 0 }
    }

    #[inline]
    pub(crate) fn with_sign(self, negative: bool) -> Self {
        if self.is_just_a_double() {
            Self { body: self.body.copysign(if negative { -1.0 } else { 1.0 }), ..self }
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
    pub(super) fn double(self) -> Option<Value> {
        self.0.is_just_a_double().then_some(self.0)
    }
}

/// Bit for bit, so a NaN equals itself.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        (self.bits(), self.wide_top) == (other.bits(), other.wide_top)
    }
}

impl Eq for Value {}

impl From<f64> for Value {
    #[inline]
    fn from(double: f64) -> Self {
        Self { body: double, wide_top: 0 }
    }
}

/// It is wide only if no double equals it.
impl From<Extended> for Value {
    fn from(number: Extended) -> Self {
        let (bits, _) = number.pack(DOUBLE, Rounding::Nearest);
        if Extended::unpack(bits, DOUBLE) == number { Self::of_bits(bits, 0) } else { Self::wide(number) }
    }
}
