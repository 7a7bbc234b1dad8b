//! Plain memory as running code sees it: the bytes, and for each a set of marks that say whether it needs care.

use std::ops::Range;

use crate::FarAddress;
use crate::width::Width;

/// One megabyte, the 64 KB that a 286 reaches beyond it, and a little slack for the last operand.
pub(crate) const SIZE: usize = 0x11_0010;

/// Where devices may begin.
pub(crate) const UPPER_MEMORY: u32 = 0xA_0000;

/// Where code may lie in a device.
pub(crate) const VIDEO_WINDOW: Range<u32> = UPPER_MEMORY..0xC_0000;

/// The marks lie after the bytes, so that one pointer reaches both. Half a page lies between, since a host can take
/// two addresses for one if they are a whole number of pages apart.
const MARKS: usize = SIZE.next_multiple_of(0x1000) + 0x800;

/// The bytes, and then their marks.
pub(crate) type Storage = [u8; MARKS + SIZE];

/// The marks that a byte can bear. They steer the speed layer, and never change what an instruction does.
pub(crate) mod mark {
    /// A cached block may depend on it. Marking single bytes keeps stores to a variable cheap even when it lies in the
    /// middle of a routine.
    pub(crate) const CODE: u8 = 1 << 0;
    /// The bus must be asked about it.
    pub(crate) const DEVICE: u8 = 1 << 1;
    /// A tool wants to see it read.
    pub(crate) const READ: u8 = 1 << 2;
    /// A tool wants to see it written.
    pub(crate) const WRITE: u8 = 1 << 3;
    /// A tool wants to see the instruction that starts here.
    pub(crate) const EXECUTE: u8 = 1 << 4;
    /// A tool wants to see it read, written or executed, until it has been written.
    pub(crate) const EMPTY: u8 = 1 << 5;
    /// A tool wants to see it written or executed, until it has been written.
    pub(crate) const DATA: u8 = 1 << 6;

    pub(crate) const ANY_READ: u8 = READ | EMPTY;
    pub(crate) const ANY_WRITE: u8 = WRITE | EMPTY | DATA;
    pub(crate) const ANY_EXECUTE: u8 = EXECUTE | EMPTY | DATA;
}

/// A large table that costs nothing until it is touched, because the host supplies zeroed pages on demand.
pub(crate) fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("the length is N")
}

/// A second place at which some bytes of upper memory appear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mirror {
    /// What is written to these bytes...
    pub of: Range<u32>,
    /// ...is also written from here on.
    pub at: u32,
}

pub(crate) struct Ram<'a> {
    pub(crate) storage: &'a mut Storage,
    /// Changed bytes whose blocks must go before any more code runs.
    pub(crate) overwritten_code: &'a mut Vec<u32>,
    pub(crate) mirrors: &'a [Mirror],
    pub(crate) breakpoints: &'a [u32],
}

impl Ram<'_> {
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.storage[..SIZE]
    }

    /// For writes to bytes that are known to bear no mark.
    #[inline]
    pub(crate) fn unmarked_bytes(&mut self) -> &mut [u8] {
        &mut self.storage[..SIZE]
    }

    #[inline]
    pub(crate) fn marks(&self) -> &[u8] {
        &self.storage[MARKS..]
    }

    #[inline]
    pub(crate) fn marks_mut(&mut self) -> &mut [u8] {
        &mut self.storage[MARKS..]
    }

    /// Beyond the end, the bus floats at FFh.
    #[inline]
    pub(crate) fn read(&self, address: u32) -> u8 {
        self.bytes().get(address as usize).copied().unwrap_or(0xFF)
    }

    #[inline]
    pub(crate) fn write(&mut self, address: u32, value: u8) {
        self.write_once(address, value);
        for mirror in self.mirrors.iter().filter(|mirror| mirror.of.contains(&address)) {
            self.write_once(mirror.at + (address - mirror.of.start), value);
        }
    }

    #[inline]
    fn write_once(&mut self, address: u32, value: u8) {
        let (bytes, marks) = self.storage.split_at_mut(MARKS);
        let Some(marks) = marks.get_mut(address as usize) else { return };
        let has_changed = std::mem::replace(&mut bytes[address as usize], value) != value;
        *marks &= !(mark::EMPTY | mark::DATA);
        if has_changed && *marks & mark::CODE != 0 {
            *marks &= !mark::CODE;
            self.overwritten_code.push(address);
        }
    }

    /// Where a vector of the `table` leads.
    #[inline]
    pub(crate) fn handler_address(&self, table: u32, vector: u8) -> FarAddress {
        let entry = table.wrapping_add(4 * u32::from(vector));
        let is_inside = entry as usize <= SIZE - 4;
        FarAddress::from_bits(if is_inside { u32::read(self.bytes(), entry) } else { u32::MAX })
    }
}

#[inline]
#[expect(clippy::manual_contains, reason = "`contains` prepares for a long list, which doubles its cost on one or two")]
pub(crate) fn is_among(breakpoints: &[u32], address: u32) -> bool {
    breakpoints.iter().any(|&breakpoint| breakpoint == address)
}
