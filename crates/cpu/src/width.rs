//! Operand widths, so that an instruction is written once for 8, 16 and 32 bits.

/// Names a width at compile time. Values of every width travel in a `u32` whose unused bits are clear.
pub(crate) trait Width {
    const BYTES: u32;
    const BITS: u32 = Self::BYTES * 8;
    const MASK: u32 = u32::MAX >> (32 - Self::BITS);
    const SIGN: u32 = 1 << (Self::BITS - 1);

    #[inline(always)]
    fn signed(value: u32) -> i32 {
        (value as i32) << (32 - Self::BITS) >> (32 - Self::BITS)
    }

    #[inline(always)]
    fn is_negative(value: u32) -> bool {
        value & Self::SIGN != 0
    }

    /// The little-endian value at `bytes[at]`.
    #[inline(always)]
    fn read(bytes: &[u8], at: u32) -> u32 {
        let mut value = [0; 4];
        value[..Self::BYTES as usize].copy_from_slice(&bytes[at as usize..][..Self::BYTES as usize]);
        u32::from_le_bytes(value)
    }

    #[inline(always)]
    fn write(bytes: &mut [u8], at: u32, value: u32) {
        bytes[at as usize..][..Self::BYTES as usize].copy_from_slice(&value.to_le_bytes()[..Self::BYTES as usize]);
    }
}

impl Width for u8 {
    const BYTES: u32 = 1;
}

impl Width for u16 {
    const BYTES: u32 = 2;
}

impl Width for u32 {
    const BYTES: u32 = 4;
}
