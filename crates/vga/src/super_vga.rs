//! The Super VGA half of the card: 8 MB more memory, seen through a 64 KB window that slides over it in banks.
//!
//! The CRTC still times the picture and counts through memory, with a few more bits. Every real chip kept those in
//! registers of its own, which is why VESA's BIOS exists. Here they have no ports, and only that BIOS sets them.
//!
//! Not emulated: a linear frame buffer, acceleration, and the graphics controller's logic on packed pixels.

use crate::Vga;
use crate::inspect::Cell;
use crate::memory::{GRAPHICS_BASE, PLANE_SIZE};
use crate::pages::Pages;
use crate::ports::Registers;

/// The bytes of Super VGA memory.
pub const SUPER_SIZE: u32 = 8 << 20;
/// The bytes in the window.
pub const BANK_SIZE: u32 = 0x1_0000;
/// The address at which tools are told of Super VGA memory as a whole. The BIOS draws there, whatever bank is selected.
pub const SUPER_ADDRESS: u32 = 0xE000_0000;

pub(crate) type Banks = Pages<{ BANK_SIZE as usize }, { (SUPER_SIZE / BANK_SIZE) as usize }>;

impl Banks {
    /// The four planes that a byte lies among.
    pub(crate) fn planes(&self, byte: u32) -> [u8; 4] {
        self.page((byte / BANK_SIZE) as usize).as_chunks().0[(byte % BANK_SIZE / 4) as usize]
    }
}

/// How a Super VGA mode keeps its pixels. From 15 bits up they are colours, with blue lowest, and need no palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its bits")]
pub enum Depth {
    /// In four planes, as in mode 12h.
    Bits4 = 4,
    Bits8 = 8,
    Bits15 = 15,
    Bits16 = 16,
    Bits24 = 24,
    Bits32 = 32,
}

impl Depth {
    /// Whether pixels are whole bytes, one after the other.
    pub fn is_packed(self) -> bool {
        self != Depth::Bits4
    }

    /// The bits of memory that a pixel takes.
    pub fn stride(self) -> u32 {
        (self as u32).next_multiple_of(4)
    }

    /// How many bits blue, green and red have. `None` if pixels are palette entries.
    pub fn fields(self) -> Option<[u32; 3]> {
        match self {
            Depth::Bits4 | Depth::Bits8 => None,
            Depth::Bits15 => Some([5, 5, 5]),
            Depth::Bits16 => Some([5, 6, 5]),
            Depth::Bits24 | Depth::Bits32 => Some([8, 8, 8]),
        }
    }

    /// The bytes of memory that one position of the window covers. With planes, each address reaches four.
    pub fn bytes_per_bank(self) -> u32 {
        if self.is_packed() { BANK_SIZE } else { 4 * BANK_SIZE }
    }
}

/// The registers that make a mode a Super VGA one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension {
    /// The mode's number, which the card only keeps for the BIOS.
    pub mode: u16,
    /// How pixels are kept.
    pub depth: Depth,
    /// In hertz.
    pub dot_clock: u32,
    /// The bits above the CRTC's offset register, which counts the distance between rows in eights of bytes.
    pub offset_high: u8,
    /// The bits above its start address, which counts in fours of bytes.
    pub start_high: u8,
    /// How far into those four bytes the picture starts: in bytes, or with planes in pixels.
    pub fine_start: u8,
}

impl Cell {
    /// A byte of Super VGA memory, whose offsets follow those of the VGA's own.
    pub fn in_super_vga(byte: u32) -> Cell {
        Cell { plane: byte as u8 & 3, offset: PLANE_SIZE as u32 + byte % SUPER_SIZE / 4 }
    }

    /// Its number in Super VGA memory, if it lies there.
    pub fn super_byte(self) -> Option<u32> {
        Some(self.offset.checked_sub(PLANE_SIZE as u32)? * 4 + u32::from(self.plane))
    }
}

impl Registers {
    /// The byte that an address reaches in a Super VGA mode. With planes, that is the one in the first.
    pub(crate) fn super_byte(&self, depth: Depth, address: u32) -> Option<u32> {
        match address.wrapping_sub(GRAPHICS_BASE) {
            offset @ ..BANK_SIZE => {
                let reached = u32::from(self.bank) * BANK_SIZE + offset;
                Some(reached * (depth.bytes_per_bank() / BANK_SIZE) % SUPER_SIZE)
            }
            _ => address.checked_sub(SUPER_ADDRESS).filter(|&byte| byte < SUPER_SIZE),
        }
    }

    #[inline]
    pub(crate) fn packed_depth(&self) -> Option<Depth> {
        self.extension.map(|extension| extension.depth).filter(|depth| depth.is_packed())
    }
}

impl Vga {
    /// `None` in the VGA's own modes.
    pub fn extension(&self) -> Option<Extension> {
        self.registers.extension
    }

    /// Enters, adjusts or leaves a Super VGA mode.
    pub fn set_extension(&mut self, extension: Option<Extension>, now: u64) {
        self.catch_up(now);
        self.registers.extension = extension;
        self.shortcuts = self.registers.shortcuts();
        self.follow_format(now);
    }

    /// Where the window is.
    pub fn bank(&self) -> u8 {
        self.registers.bank
    }

    /// Moves the window.
    pub fn set_bank(&mut self, bank: u8) {
        self.registers.bank = bank;
    }

    /// Whether the DAC takes eight bits of red, green and blue, and not six.
    pub fn has_wide_dac(&self) -> bool {
        self.registers.dac.is_wide()
    }

    /// Chooses that. The colours stay as they are.
    pub fn set_wide_dac(&mut self, is_wide: bool, now: u64) {
        self.catch_up(now);
        self.registers.dac.set_wide(is_wide);
        self.scanout.forget_palette();
    }

    /// The bytes of Super VGA memory from one row of the picture to the next.
    pub fn super_pitch(&self) -> u32 {
        self.registers.crtc.pitch(self.extension().map_or(0, |extension| extension.offset_high)) * 4
    }

    /// Fills Super VGA memory with zeros.
    pub fn clear_super_memory(&mut self, now: u64) {
        self.catch_up(now);
        self.banks = Banks::default();
    }

    /// Changes Super VGA memory from the byte `start` on.
    pub fn store_super(&mut self, start: u32, bytes: &[u8], now: u64) {
        self.catch_up(now);
        self.banks.write(start as usize, bytes);
    }

    /// Fills `bytes` from Super VGA memory.
    pub fn load_super(&self, start: u32, bytes: &mut [u8]) {
        self.banks.read(start as usize, bytes);
    }

    /// Each 64 KB of Super VGA memory that is not all zeros, with its number.
    pub fn used_banks(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.banks.used()
    }

    /// The host's bytes that Super VGA adds to a clone of the card, with shared ones divided among their owners.
    pub fn super_footprint(&self) -> usize {
        self.banks.footprint() + if self.extension().is_some() { self.scanout.footprint() } else { 0 }
    }

    /// Gives away what the window shows, if that is packed pixels. The terms are those of [`Vga::lend`].
    pub fn lend_bank(&mut self, now: u64) -> Option<Box<[u8]>> {
        self.registers.packed_depth()?;
        self.catch_up(now);
        Some(std::mem::take(self.banks.page_mut(self.registers.bank.into())))
    }

    /// Ends what [`Vga::lend_bank`] began.
    pub fn take_back_bank(&mut self, bank: Box<[u8]>) {
        *self.banks.page_mut(self.registers.bank.into()) = bank;
    }
}
