//! Decoded instructions for code that runs outside blocks.
//!
//! They are found by their bytes and not by their address. So they never go stale, and a program that strays through
//! a megabyte of zeros has one instruction decoded.

use super::video::BorrowingBus;
use crate::{
    Cpu, FarAddress, Model,
    decode::{self, Form, Instruction, Window, decode, plain_window},
    plain::Environment,
    ram::{VIDEO_WINDOW, zeroed},
};

const SLOT_BITS: u32 = 13;
/// How many bytes choose a slot. With fewer, instructions that differ only in a constant would compete.
const HASHED_BYTES: u32 = 6;

pub(super) struct DecodeCache(Box<[Option<Box<Entry>>; 1 << SLOT_BITS]>);

#[derive(Clone)]
struct Entry {
    instruction: Instruction,
    window: Window,
    /// How many of those bytes decide what it is.
    deciding_bytes: u16,
    /// See [`overhang`].
    overhang: u16,
}

impl DecodeCache {
    pub(super) fn new() -> Self {
        Self(zeroed())
    }

    /// The instruction at CS:IP, and its bytes.
    #[inline]
    pub(super) fn fetch(&mut self, cpu: &Cpu, outside: &mut Environment<BorrowingBus>) -> (&Instruction, &Window) {
        let at = cpu.registers.location();
        let entry = match plain_window(at, outside.ram.bytes()) {
            Some(window) => {
                let bytes = u128::from_le_bytes(window);
                let is_same = |entry: &Entry| {
                    (bytes ^ u128::from_le_bytes(entry.window)).trailing_zeros() >= 8 * u32::from(entry.deciding_bytes)
                };
                self.find((bytes as u64) << (64 - 8 * HASHED_BYTES), cpu.model, at, is_same, || window)
            }
            None => self.fetch_bytewise(cpu, outside),
        };
        (&entry.instruction, &entry.window)
    }

    /// For code that wraps or lies in a device, where each byte is dear.
    #[inline(never)]
    fn fetch_bytewise(&mut self, cpu: &Cpu, outside: &mut Environment<BorrowingBus>) -> &Entry {
        let at = cpu.registers.location();
        let mut read = |address| {
            let from_device =
                if VIDEO_WINDOW.contains(&address) { outside.bus.fetch(address, cpu.clock) } else { None };
            from_device.unwrap_or_else(|| outside.ram.read(address))
        };
        let mut byte = |index| read(at.advanced(index).linear() & cpu.address_mask);
        let start = [byte(0), byte(1)];
        let key = u64::from(u16::from_le_bytes(start));
        let is_known = self.0[slot(key)].as_ref().is_some_and(|entry| {
            entry.window[..2] == start
                && (2..entry.deciding_bytes).all(|index| byte(index) == entry.window[usize::from(index)])
        });
        self.find(key, cpu.model, at, |_| is_known, || decode::fetch(cpu.address_mask, at, read))
    }

    #[inline]
    fn find(
        &mut self,
        key: u64,
        model: Model,
        at: FarAddress,
        is_same: impl FnOnce(&Entry) -> bool,
        window: impl FnOnce() -> Window,
    ) -> &Entry {
        let slot = &mut self.0[slot(key)];
        slot.take_if(|entry| !is_same(entry) || entry.overhang != overhang(at));
        slot.get_or_insert_with(|| Entry::new(model, at, window()))
    }
}

impl Entry {
    #[cold]
    fn new(model: Model, at: FarAddress, window: Window) -> Box<Self> {
        let decoded = decode(model, at, &window);
        let is_clear_cut = decoded.form == Form::Ordinary && decoded.needs.is_none();
        let deciding_bytes = if is_clear_cut { decoded.length() } else { window.len() as u16 };
        Box::new(Self { instruction: Instruction::new(&decoded), window, deciding_bytes, overhang: overhang(at) })
    }
}

/// How far a window reaches past the end of its segment, which can change what a 286 makes of it.
#[inline]
fn overhang(at: FarAddress) -> u16 {
    at.offset.saturating_sub(0xFFF0)
}

#[inline]
fn slot(key: u64) -> usize {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    (key.wrapping_mul(GOLDEN_RATIO) >> (64 - SLOT_BITS)) as usize
}
