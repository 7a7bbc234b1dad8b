//! Operand widths, so that an instruction is written once for 8, 16 and 32 bits.

/// Names a width at compile time. Values of every width travel in a `u32` whose unused bits are clear.
pub(crate) trait Width {
    const BYTES: u32;
    const BITS: u32 = Self::BYTES * 8;
    const MASK: u32 = u32::MAX >> (32 - Self::BITS);
    const SIGN: u32 = 1 << (Self::BITS - 1);

    /// `a + b`, its carry and its overflow, which the host's own addition gives all at once.
    fn add(a: u32, b: u32) -> (u32, bool, bool);

    /// `a - b`, its borrow and its overflow.
    fn subtract(a: u32, b: u32) -> (u32, bool, bool);

    #[inline]
    fn signed(value: u32) -> i32 {
        (value as i32) << (32 - Self::BITS) >> (32 - Self::BITS)
    }

    #[inline]
    fn is_negative(value: u32) -> bool {
        value & Self::SIGN != 0
    }

    /// The little-endian value at `bytes[at]`.
    #[inline]
    fn read(bytes: &[u8], at: u32) -> u32 {
        let mut value = [0; 4];
        value[..Self::BYTES as usize].copy_from_slice(&bytes[at as usize..][..Self::BYTES as usize]);
        u32::from_le_bytes(value)
    }

    #[inline]
    fn write(bytes: &mut [u8], at: u32, value: u32) {
        bytes[at as usize..][..Self::BYTES as usize].copy_from_slice(&value.to_le_bytes()[..Self::BYTES as usize]);
    }
}

macro_rules! widths {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Width for $unsigned {
            const BYTES: u32 = size_of::<$unsigned>() as u32;

            #[inline]
            fn add(a: u32, b: u32) -> (u32, bool, bool) {
                let (sum, carry) = (a as $unsigned).overflowing_add(b as $unsigned);
                (sum.into(), carry, (a as $signed).overflowing_add(b as $signed).1)
            }

            #[inline]
            fn subtract(a: u32, b: u32) -> (u32, bool, bool) {
                let (difference, overflow) = (a as $signed).overflowing_sub(b as $signed);
                ((difference as $unsigned).into(), (a as $unsigned) < b as $unsigned, overflow)
            }
        }
    )*};
}

widths! {
    u8, i8;
    u16, i16;
    u32, i32;
}
