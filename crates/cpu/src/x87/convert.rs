//! Between registers and the formats in memory.

use super::{
    DENORMAL, Fpu, INEXACT, INVALID, Value,
    extended::{DOUBLE, Extended, Layout, Rounding, SINGLE},
};

const BCD_DIGITS: u32 = 18;
const BCD_INDEFINITE: [u8; 10] = [0, 0, 0, 0, 0, 0, 0, 0xC0, 0xFF, 0xFF];

impl Extended {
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
    pub(crate) fn load_single(&mut self, bits: u32) -> Value {
        let single = f32::from_bits(bits);
        if single.is_normal() || single == 0.0 {
            f64::from(single).into()
        } else {
            self.load_unusual(bits.into(), SINGLE, single.is_subnormal())
        }
    }

    #[inline]
    pub(crate) fn load_double(&mut self, bits: u64) -> Value {
        let double = f64::from_bits(bits);
        if double.is_normal() || double == 0.0 {
            double.into()
        } else {
            self.load_unusual(bits, DOUBLE, double.is_subnormal())
        }
    }

    #[cold]
    fn load_unusual(&mut self, bits: u64, layout: Layout, is_denormal: bool) -> Value {
        let number = Extended::unpack(bits, layout);
        self.status |= (DENORMAL * u16::from(is_denormal)) | (INVALID * u16::from(number.is_signalling()));
        number.quietened().into()
    }

    #[inline]
    pub(crate) fn store_single(&mut self, value: Value) -> u32 {
        let single = value.double() as f32;
        let is_ordinary = value.is_just_a_double() && (single.is_normal() || value.double() == 0.0);
        if is_ordinary && self.rounds_as_host_does() { single.to_bits() } else { self.store_single_fully(value) }
    }

    #[cold]
    fn store_single_fully(&mut self, value: Value) -> u32 {
        self.pack(value.extended(), SINGLE) as u32
    }

    #[inline]
    pub(crate) fn store_double(&mut self, value: Value) -> u64 {
        if value.is_just_a_double() { value.double().to_bits() } else { self.pack(value.extended(), DOUBLE) }
    }

    pub(super) fn pack(&mut self, number: Extended, layout: Layout) -> u64 {
        let (bits, exceptions) = number.pack(layout, self.rounding());
        self.status |= exceptions;
        bits
    }

    /// What does not fit in `bits` becomes the most negative integer that does.
    #[inline(always)]
    pub(crate) fn store_integer(&mut self, value: Value, bits: u32) -> i64 {
        /// Adding this leaves no room for a fraction, so the host rounds, and the low bits are the integer.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let fits = value.is_just_a_double() && value.double().abs() < f64::from(i32::MAX >> (32 - bits.min(32)));
        if fits && self.rounds_as_host_does() {
            ((value.double() + ROUNDER).to_bits() as i32).into()
        } else {
            self.store_integer_fully(value, bits)
        }
    }

    #[cold]
    fn store_integer_fully(&mut self, value: Value, bits: u32) -> i64 {
        let limit = 1u64 << (bits - 1);
        match self.whole_magnitude(value, limit - u64::from(!value.is_negative())) {
            Some(magnitude) if !value.is_negative() => magnitude as i64,
            magnitude => magnitude.unwrap_or(limit).wrapping_neg() as i64,
        }
    }

    pub(crate) fn store_bcd(&mut self, value: Value) -> [u8; 10] {
        let Some(magnitude) = self.whole_magnitude(value, 10u64.pow(BCD_DIGITS) - 1) else { return BCD_INDEFINITE };
        let digit = |place: usize| (magnitude / 10u64.pow(place as u32) % 10) as u8;
        let mut bytes = std::array::from_fn(|index| digit(2 * index + 1) << 4 | digit(2 * index));
        bytes[9] = u8::from(value.is_negative()) << 7;
        bytes
    }

    fn whole_magnitude(&mut self, value: Value, most: u64) -> Option<u64> {
        let whole = value.extended().whole_magnitude(self.rounding()).filter(|&(magnitude, _)| magnitude <= most);
        self.status |= whole.map_or(INVALID, |(_, is_inexact)| INEXACT * u16::from(is_inexact));
        whole.map(|(magnitude, _)| magnitude)
    }

    #[inline]
    fn rounds_as_host_does(&self) -> bool {
        self.rounding() == Rounding::Nearest && self.is_known_inexact()
    }

    /// Whether there is no need to learn if rounding lost anything: the flag for that is sticky, and in most programs
    /// set from the first few instructions on.
    #[inline]
    pub(super) fn is_known_inexact(&self) -> bool {
        self.status & INEXACT != 0
    }
}
