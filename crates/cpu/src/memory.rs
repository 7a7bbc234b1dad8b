//! The memory that a processor is handed, with what has been learnt about the code in it.

use crate::FarAddress;
use crate::decode::DecodeCache;
use crate::history::{Blocks, Executed, History};
use crate::ram::{Mirror, Ram, SIZE, Storage, is_among, mark, zeroed};

/// The bytes that a real-mode program can address.
///
/// It also holds the decoded form of the code among them, and drops that when the bytes change. That has no effect but
/// speed, so it takes no part in cloning or comparing.
#[derive(derive_more::Debug)]
#[debug("Memory {{ .. }}")]
pub struct Memory {
    storage: Box<Storage>,
    overwritten_code: Vec<u32>,
    mirrors: Vec<Mirror>,
    breakpoints: Vec<u32>,
    history: History,
    decoder: DecodeCache,
    blocks: Option<Box<dyn Blocks>>,
}

impl Memory {
    /// Memory full of zeros.
    pub fn new() -> Self {
        let (overwritten_code, mirrors, breakpoints, history, decoder, blocks) = Default::default();
        Self { storage: zeroed(), overwritten_code, mirrors, breakpoints, history, decoder, blocks }
    }

    /// Every byte, by linear address.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.storage[..SIZE]
    }

    /// The byte at a linear address. Beyond the end, the bus floats at FFh.
    #[inline]
    pub fn read(&self, address: u32) -> u8 {
        self.bytes().get(address as usize).copied().unwrap_or(0xFF)
    }

    /// The word there.
    pub fn word(&self, address: u32) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address + 1)])
    }

    /// The far pointer or interrupt vector there.
    pub fn pointer(&self, address: u32) -> FarAddress {
        FarAddress::new(self.word(address + 2), self.word(address))
    }

    /// Writes the byte at a linear address, if there is one.
    pub fn write(&mut self, address: u32, value: u8) {
        self.load(address, &[value]);
    }

    /// Writes consecutive bytes, as many as fit.
    pub fn load(&mut self, address: u32, bytes: &[u8]) {
        let (mut ram, ..) = self.split();
        let span = address as usize..(address as usize).saturating_add(bytes.len());
        let all_marks = ram.marks().get(span.clone()).map(|marks| marks.iter().fold(0, |all, mark| all | mark));
        if ram.mirrors.is_empty() && all_marks.is_some_and(|marks| marks & (mark::CODE | mark::EMPTY | mark::DATA) == 0)
        {
            return ram.unmarked_bytes()[span].copy_from_slice(bytes);
        }
        for (address, &byte) in (address..SIZE as u32).zip(bytes) {
            ram.write(address, byte);
        }
    }

    /// Makes parts of upper memory share what is written from now on, in place of any that did.
    pub fn set_mirrors(&mut self, mirrors: Vec<Mirror>) {
        self.mirrors = mirrors;
    }

    /// Has every run pause on arriving at a linear address. It must come before the first run.
    pub fn add_breakpoint(&mut self, address: u32) {
        self.breakpoints.push(address);
    }

    /// Whether it has one there.
    #[inline]
    pub fn has_breakpoint(&self, address: u32) -> bool {
        is_among(&self.breakpoints, address)
    }

    /// The last few instructions that ran from here, newest first.
    pub fn history(&self) -> impl Iterator<Item = Executed> {
        self.history.newest_first(self.blocks.as_deref())
    }

    /// Lends out its parts separately, so that cached code can run while it changes the bytes.
    #[inline]
    pub(crate) fn split(&mut self) -> (Ram<'_>, &mut DecodeCache, &mut History, &mut Option<Box<dyn Blocks>>) {
        let Self { storage, overwritten_code, mirrors, breakpoints, history, decoder, blocks } = self;
        (Ram { storage, overwritten_code, mirrors, breakpoints }, decoder, history, blocks)
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        let (mirrors, breakpoints) = (self.mirrors.clone(), self.breakpoints.clone());
        let mut copy = Self { mirrors, breakpoints, history: History::of(self.history()), ..Self::new() };
        copy.storage[..SIZE].copy_from_slice(self.bytes());
        copy
    }
}

impl PartialEq for Memory {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes() && self.mirrors == other.mirrors
    }
}

impl Eq for Memory {}
