//! What lies where in the first megabyte. Everything else is RAM.

use std::ops::Range;

use vgarun_cpu::Memory;
use vgarun_vga::Vga;

pub(crate) const VIDEO_MEMORY: Range<u32> = 0xA_0000..0xC_0000;
const VIDEO_ROM: Range<u32> = 0xC_0000..0xC_8000;
pub(crate) const SYSTEM_ROM: Range<u32> = 0xF_0000..0x10_0000;

/// Reads with no side effects.
pub(crate) fn peek(memory: &Memory, vga: &Vga, address: u32) -> u8 {
    if VIDEO_MEMORY.contains(&address) { vga.peek(address) } else { memory.read(address) }
}

pub(crate) fn poke(memory: &mut Memory, vga: &mut Vga, address: u32, byte: u8, now: u64) {
    if !write_outside_ram(vga, address, &[byte], now) {
        memory.write(address, byte);
    }
}

/// Gives a write to the card, or loses it in ROM. False if the address is RAM's.
#[inline]
pub(crate) fn write_outside_ram(vga: &mut Vga, address: u32, bytes: &[u8], now: u64) -> bool {
    if VIDEO_MEMORY.contains(&address) {
        vga.write(address, bytes, now);
        return true;
    }
    VIDEO_ROM.contains(&address) || SYSTEM_ROM.contains(&address)
}
