//! Plain memory, and the record of which of its bytes are cached as code.

use std::{fmt, ops::Range};

use crate::{code::CodeCache, width::Width};

/// One megabyte, the 64 KB that a 286 reaches beyond it, and a little slack for the last operand.
pub(crate) const SIZE: usize = 0x11_0010;

/// Where devices may begin.
pub(crate) const UPPER_MEMORY: u32 = 0xA_0000;

/// An operand that starts below this address lies whole in plain RAM.
pub(crate) const DIRECT_LIMIT: u32 = UPPER_MEMORY - 3;

/// Where code may lie in a device.
pub(crate) const VIDEO_WINDOW: Range<u32> = UPPER_MEMORY..0xC_0000;

/// The bytes that a real-mode program can address.
///
/// It also holds the decoded form of the code among them, and drops that when the bytes change. The cache has no
/// effect but speed, so it takes no part in cloning or comparing.
pub struct Memory {
    bytes: Box<[u8; SIZE]>,
    is_code: Box<[u8; SIZE]>,
    overwritten_code: Vec<u32>,
    cache: Option<CodeCache>,
}

/// A large table that costs nothing until it is touched, because the host supplies zeroed pages on demand.
pub(crate) fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("the length is N")
}

impl Memory {
    /// Memory full of zeros.
    pub fn new() -> Self {
        Self::holding(zeroed())
    }

    fn holding(bytes: Box<[u8; SIZE]>) -> Self {
        Self { bytes, is_code: zeroed(), overwritten_code: Vec::new(), cache: None }
    }

    /// Every byte, by linear address.
    pub fn bytes(&self) -> &[u8] {
        &*self.bytes
    }

    /// The byte at a linear address. Beyond the end, the bus floats at FFh.
    pub fn read(&self, address: u32) -> u8 {
        self.bytes.get(address as usize).copied().unwrap_or(0xFF)
    }

    /// Writes the byte at a linear address, if there is one.
    pub fn write(&mut self, address: u32, value: u8) {
        self.load(address, &[value]);
    }

    /// Writes consecutive bytes, as many as fit.
    pub fn load(&mut self, address: u32, bytes: &[u8]) {
        let mut ram =
            Ram { bytes: &mut self.bytes, is_code: &mut self.is_code, overwritten_code: &mut self.overwritten_code };
        for (address, &byte) in (address..SIZE as u32).zip(bytes) {
            ram.write(address, byte);
        }
    }

    /// Lends out the bytes and the cache separately, so that cached code can run while it changes the bytes.
    pub(crate) fn split(&mut self) -> (Ram<'_>, &mut Option<CodeCache>) {
        let Self { bytes, is_code, overwritten_code, cache } = self;
        (Ram { bytes, is_code, overwritten_code }, cache)
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::holding(self.bytes.to_vec().try_into().expect("the length is SIZE"))
    }
}

impl PartialEq for Memory {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Memory {}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}

/// Memory as running code sees it.
pub(crate) struct Ram<'a> {
    pub(crate) bytes: &'a mut [u8; SIZE],
    /// Nonzero for each byte that a cached block may depend on. Tracking single bytes keeps stores to a variable cheap
    /// even when it lies in the middle of a routine.
    pub(crate) is_code: &'a mut [u8; SIZE],
    /// Changed bytes whose blocks must go before any more code runs.
    pub(crate) overwritten_code: &'a mut Vec<u32>,
}

impl Ram<'_> {
    pub(crate) fn read(&self, address: u32) -> u8 {
        self.bytes.get(address as usize).copied().unwrap_or(0xFF)
    }

    /// Says whether it wrote.
    #[inline(always)]
    pub(crate) fn write_unless_code<W: Width>(&mut self, address: u32, value: u32) -> bool {
        let is_data = W::read(self.is_code, address) == 0;
        if is_data {
            W::write(self.bytes, address, value);
        }
        is_data
    }

    pub(crate) fn write(&mut self, address: u32, value: u8) {
        let Some(byte) = self.bytes.get_mut(address as usize).filter(|byte| **byte != value) else { return };
        *byte = value;
        if self.is_code[address as usize] != 0 {
            self.is_code[address as usize] = 0;
            self.overwritten_code.push(address);
        }
    }
}
