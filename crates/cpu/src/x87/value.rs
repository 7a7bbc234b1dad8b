//! What a register holds.

use super::extended::{DOUBLE, Extended, Rounding};

/// A double, and the 80-bit number that it stands for where that has more to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    bits: u64,
    /// Programs copy memory with FILD and FISTP, or FLD and FSTP, and expect every bit to arrive.
    exact: Option<Extended>,
}

impl Value {
    /// The NaN that an invalid operation gives.
    pub(crate) const INDEFINITE: Self = Self { bits: 0xFFF8 << 48, exact: None };

    #[inline(always)]
    pub(crate) fn double(self) -> f64 {
        f64::from_bits(self.bits)
    }

    #[inline(always)]
    pub(super) fn is_just_a_double(self) -> bool {
        self.exact.is_none()
    }

    pub(crate) fn extended(self) -> Extended {
        self.exact.unwrap_or_else(|| Extended::unpack(self.bits, DOUBLE))
    }

    #[inline(always)]
    pub(crate) fn is_negative(self) -> bool {
        self.double().is_sign_negative()
    }

    #[inline(always)]
    pub(crate) fn with_sign(self, negative: bool) -> Self {
        let exact = self.exact.map(|exact| Extended { negative, ..exact });
        Self { bits: self.bits & !(1 << 63) | u64::from(negative) << 63, exact }
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(double: f64) -> Self {
        Self { bits: double.to_bits(), exact: None }
    }
}

impl From<Extended> for Value {
    fn from(exact: Extended) -> Self {
        let (bits, _) = exact.pack(DOUBLE, Rounding::Nearest);
        Self { bits, exact: (Extended::unpack(bits, DOUBLE) != exact).then_some(exact) }
    }
}
