//! Real-mode addresses.

/// A `segment:offset` pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{segment:04X}:{offset:04X}")]
pub struct FarAddress {
    /// The paragraph that the offset counts from.
    pub segment: u16,
    /// The distance from there, in bytes.
    pub offset: u16,
}

impl FarAddress {
    /// The address `segment:offset`.
    #[inline]
    pub const fn new(segment: u16, offset: u16) -> Self {
        Self { segment, offset }
    }

    /// The address that a far pointer or a vector holds.
    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self::new((bits >> 16) as u16, bits as u16)
    }

    /// A position in memory as an address in `segment`, if that reaches it.
    pub fn within(segment: u16, linear: u32) -> Option<Self> {
        Some(Self::new(segment, linear.checked_sub(u32::from(segment) * 16)?.try_into().ok()?))
    }

    /// The position in memory, at most 10FFEFh.
    #[inline]
    pub const fn linear(self) -> u32 {
        self.segment as u32 * 16 + self.offset as u32
    }

    /// The address `bytes` further on, wrapping within the segment.
    #[must_use]
    #[inline]
    pub const fn advanced(self, bytes: u16) -> Self {
        Self::new(self.segment, self.offset.wrapping_add(bytes))
    }
}
