//! The FLAGS register, kept in the form that is cheapest to update.

use iced_x86::ConditionCode;

use crate::Model;
use crate::width::Width;

const CARRY: u16 = 1 << 0;
const ALWAYS_SET: u16 = 1 << 1;
const PARITY: u16 = 1 << 2;
const AUXILIARY: u16 = 1 << 4;
const ZERO: u16 = 1 << 6;
const SIGN: u16 = 1 << 7;
const TRAP: u16 = 1 << 8;
const INTERRUPT: u16 = 1 << 9;
const DIRECTION: u16 = 1 << 10;
const OVERFLOW: u16 = 1 << 11;

/// Arithmetic leaves its raw results here, and a flag is worked out only when something asks for it.
#[derive(Clone, Copy, Default, derive_more::Debug)]
#[debug("{:04X}", self.bits())]
pub(crate) struct Flags {
    /// The last result, sign-extended. Zero is read from the low half, sign from the top bit, and parity from bytes 0
    /// and 4 together. Byte 4 of a true result is 00h or FFh, so it is free to express what only POPF can ask for.
    result: i64,
    /// The result as it would be had nothing been carried. The auxiliary carry is how the two differ in bit 4.
    without_carries: u32,
    pub(crate) carry: bool,
    pub(crate) overflow: bool,
    pub(crate) trap: bool,
    pub(crate) interrupt: bool,
    pub(crate) direction: bool,
    /// Bits 12 to 15, by which programs tell the processors apart.
    top_bits: u16,
    writable_top_bits: u16,
}

impl Flags {
    pub(crate) fn new(model: Model) -> Self {
        let top_bits = if model == Model::I8086 { 0xF000 } else { 0 };
        let writable_top_bits = if model == Model::I386 { 0x7000 } else { 0 };
        Self { result: 1, top_bits, writable_top_bits, ..Self::default() }
    }

    /// Sets zero, sign and parity to describe `result`, and the auxiliary carry as given.
    #[inline]
    pub(crate) fn describe<W: Width>(&mut self, result: u32, auxiliary: bool) {
        self.result = W::signed(result).into();
        self.without_carries = result ^ u32::from(auxiliary) << 4;
    }

    /// The same for the sum or difference of `a` and `b`. The auxiliary carry is the carry out of the low four bits.
    #[inline]
    pub(crate) fn describe_sum<W: Width>(&mut self, a: u32, b: u32, result: u32) {
        self.result = W::signed(result).into();
        self.without_carries = a ^ b;
    }

    #[inline]
    pub(crate) fn set_zero_sign_parity(&mut self, zero: bool, sign: bool, parity: bool) {
        self.without_carries ^= self.result as u32;
        self.result = i64::from(sign) << 63 | i64::from(!parity) << 32 | i64::from(!zero) << 8;
    }

    /// Copies the six flags that describe a result.
    #[inline]
    pub(crate) fn take_results(&mut self, other: &Self) {
        (self.result, self.without_carries) = (other.result, other.without_carries);
        (self.carry, self.overflow) = (other.carry, other.overflow);
    }

    pub(crate) fn set_zero(&mut self, zero: bool) {
        self.set_zero_sign_parity(zero, self.sign(), self.parity());
    }

    #[inline]
    pub(crate) fn set_auxiliary(&mut self, auxiliary: bool) {
        self.without_carries = self.result as u32 ^ u32::from(auxiliary) << 4;
    }

    #[inline]
    pub(crate) fn zero(&self) -> bool {
        self.result as u32 == 0
    }

    #[inline]
    fn sign(&self) -> bool {
        self.result < 0
    }

    #[inline]
    fn parity(&self) -> bool {
        ((self.result ^ self.result >> 32) as u8).count_ones().is_multiple_of(2)
    }

    #[inline]
    pub(crate) fn auxiliary(&self) -> bool {
        (self.result as u32 ^ self.without_carries) & 0x10 != 0
    }

    /// Whether a condition of Jcc, SETcc, CMOVcc or LOOPcc holds. Below and above are unsigned; less and greater, signed.
    #[inline]
    pub(crate) fn satisfy(&self, condition: ConditionCode) -> bool {
        let less = || self.sign() != self.overflow;
        match condition {
            ConditionCode::None => true,
            ConditionCode::o => self.overflow,
            ConditionCode::no => !self.overflow,
            ConditionCode::b => self.carry,
            ConditionCode::ae => !self.carry,
            ConditionCode::e => self.zero(),
            ConditionCode::ne => !self.zero(),
            ConditionCode::be => self.carry | self.zero(),
            ConditionCode::a => !(self.carry | self.zero()),
            ConditionCode::s => self.sign(),
            ConditionCode::ns => !self.sign(),
            ConditionCode::p => self.parity(),
            ConditionCode::np => !self.parity(),
            ConditionCode::l => less(),
            ConditionCode::ge => !less(),
            ConditionCode::le => less() | self.zero(),
            ConditionCode::g => !(less() | self.zero()),
        }
    }

    #[inline]
    pub(crate) fn bits(&self) -> u16 {
        let bit = |mask: u16, set: bool| mask * u16::from(set);
        ALWAYS_SET
            | bit(CARRY, self.carry)
            | bit(PARITY, self.parity())
            | bit(AUXILIARY, self.auxiliary())
            | bit(ZERO, self.zero())
            | bit(SIGN, self.sign())
            | bit(TRAP, self.trap)
            | bit(INTERRUPT, self.interrupt)
            | bit(DIRECTION, self.direction)
            | bit(OVERFLOW, self.overflow)
            | self.top_bits
    }

    #[inline]
    pub(crate) fn set_low_byte(&mut self, byte: u8) {
        let has = |mask: u16| u16::from(byte) & mask != 0;
        self.set_zero_sign_parity(has(ZERO), has(SIGN), has(PARITY));
        self.set_auxiliary(has(AUXILIARY));
        self.carry = has(CARRY);
    }

    #[inline]
    pub(crate) fn set_bits(&mut self, bits: u16) {
        let has = |mask: u16| bits & mask != 0;
        self.set_low_byte(bits as u8);
        self.trap = has(TRAP);
        self.interrupt = has(INTERRUPT);
        self.direction = has(DIRECTION);
        self.overflow = has(OVERFLOW);
        self.top_bits = self.top_bits & !self.writable_top_bits | bits & self.writable_top_bits;
    }
}

impl PartialEq for Flags {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Flags {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_reads_back_as_its_processor_keeps_it() {
        for (model, kept, forced) in
            [(Model::I8086, 0x0FD5, 0xF002), (Model::I286, 0x0FD5, 0x0002), (Model::I386, 0x7FD5, 0x0002)]
        {
            let mut flags = Flags::new(model);
            for bits in 0..=u16::MAX {
                flags.set_bits(bits);
                assert_eq!(flags.bits(), bits & kept | forced);
            }
        }
    }
}
