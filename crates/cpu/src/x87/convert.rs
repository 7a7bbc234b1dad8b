//! Between registers and the formats in memory.

use super::extended::{DOUBLE, Extended, SINGLE};
use super::{DENORMAL, Fpu, INEXACT, INVALID};

const BCD_DIGITS: u32 = 18;
const BCD_INDEFINITE: [u8; 10] = [0, 0, 0, 0, 0, 0, 0, 0xC0, 0xFF, 0xFF];

impl Extended {
    #[inline]
    pub(crate) fn from_integer(integer: i64) -> Self {
        Self::scaled(integer < 0, integer.unsigned_abs(), 0)
    }

    pub(crate) fn from_bcd(bytes: [u8; 10]) -> Self {
        let [digits @ .., sign] = bytes;
        let magnitude =
            digits.iter().rev().fold(0, |sum, pair| sum * 100 + u64::from((pair >> 4) * 10 + (pair & 0x0F)));
        Self::scaled(sign >= 0x80, magnitude, 0)
    }
}

impl Fpu {
    #[inline]
    pub(crate) fn load_single(&mut self, bits: u32) -> Extended {
        self.loaded(Extended::unpack(bits.into(), SINGLE), f32::from_bits(bits).is_subnormal())
    }

    #[inline]
    pub(crate) fn load_double(&mut self, bits: u64) -> Extended {
        self.loaded(Extended::unpack(bits, DOUBLE), f64::from_bits(bits).is_subnormal())
    }

    #[inline(always)]
    fn loaded(&mut self, number: Extended, was_denormal: bool) -> Extended {
        self.status |= (DENORMAL * u16::from(was_denormal)) | (INVALID * u16::from(number.is_signalling()));
        number.quietened()
    }

    pub(crate) fn store_single(&mut self, value: Extended) -> u32 {
        let (bits, exceptions) = value.pack(SINGLE, self.rounding());
        self.status |= exceptions;
        bits as u32
    }

    pub(crate) fn store_double(&mut self, value: Extended) -> u64 {
        let (bits, exceptions) = self.doubles.stored(value).pack(DOUBLE, self.rounding());
        self.status |= exceptions;
        bits
    }

    /// What does not fit in `bits` becomes the most negative integer that does.
    #[inline(always)]
    pub(crate) fn store_integer(&mut self, value: Extended, bits: u32) -> i64 {
        let limit = 1u64 << (bits - 1);
        let Some(magnitude) = self.whole_magnitude(value, limit - u64::from(!value.is_negative())) else {
            return limit.wrapping_neg() as i64;
        };
        (if value.is_negative() { magnitude.wrapping_neg() } else { magnitude }) as i64
    }

    pub(crate) fn store_bcd(&mut self, value: Extended) -> [u8; 10] {
        let Some(magnitude) = self.whole_magnitude(value, 10u64.pow(BCD_DIGITS) - 1) else { return BCD_INDEFINITE };
        let digit = |place: usize| (magnitude / 10u64.pow(place as u32) % 10) as u8;
        let mut bytes = std::array::from_fn(|index| digit(2 * index + 1) << 4 | digit(2 * index));
        bytes[9] = u8::from(value.is_negative()) << 7;
        bytes
    }

    #[inline(always)]
    fn whole_magnitude(&mut self, value: Extended, most: u64) -> Option<u64> {
        let whole = value.whole_magnitude(self.rounding()).filter(|&(magnitude, _)| magnitude <= most);
        self.status |= whole.map_or(INVALID, |(_, is_inexact)| INEXACT * u16::from(is_inexact));
        whole.map(|(magnitude, _)| magnitude)
    }
}
