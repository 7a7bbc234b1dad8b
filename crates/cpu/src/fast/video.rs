//! The memory of mode 13h or of a Super VGA bank, on loan from the bus so that a pixel costs no call through it.

use crate::ram::VIDEO_WINDOW;
use crate::width::Width;
use crate::{Bus, Pixels};

/// A bus that borrows video memory after each access to it, since more are likely to follow, and gives it back before
/// anything else is asked.
pub(super) struct BorrowingBus<'a> {
    owner: &'a mut dyn Bus,
    pub(super) pixels: Pixels,
    may_borrow: bool,
}

impl<'a> BorrowingBus<'a> {
    #[inline]
    pub(super) fn new(owner: &'a mut dyn Bus, may_borrow: bool) -> Self {
        Self { owner, pixels: Pixels::default(), may_borrow }
    }

    /// The real bus, once it has all its memory back.
    #[inline]
    pub(super) fn whole(&mut self) -> &mut dyn Bus {
        if self.pixels.cells.len() | self.pixels.bank.len() != 0 {
            self.give_back();
        }
        self.owner
    }

    #[inline(never)]
    fn give_back(&mut self) {
        self.owner.take_back(std::mem::take(&mut self.pixels));
    }

    /// For after an access to `address` through the real bus.
    #[inline]
    fn borrow(&mut self, address: u32, now: u64) {
        if self.may_borrow && VIDEO_WINDOW.contains(&address) {
            match self.owner.lend(now) {
                Some(pixels) => self.pixels = pixels,
                // Planar drawing would ask in vain for every pixel. It costs only speed until the next run.
                None => self.may_borrow = false,
            }
        }
    }
}

impl Bus for BorrowingBus<'_> {
    #[inline]
    fn read(&mut self, address: u32, now: u64) -> Option<u8> {
        self.pixels.read(address).or_else(|| Some(self.pixels.read_bank::<u8>(address)? as u8)).or_else(|| {
            let byte = self.whole().read(address, now);
            self.borrow(address, now);
            byte
        })
    }

    /// Only a fetch asks, and the memory is given back before one.
    fn peek(&self, address: u32) -> Option<u8> {
        self.owner.peek(address)
    }

    #[inline]
    fn write(&mut self, address: u32, bytes: &[u8], now: u64) -> bool {
        matches!(*bytes, [byte] if self.pixels.write::<u8>(address, byte.into(), now) || self.pixels.write_bank::<u8>(address, byte.into(), now))
            || {
                let is_taken = self.whole().write(address, bytes, now);
                self.borrow(address, now);
                is_taken
            }
    }

    #[inline]
    fn input(&mut self, port: u16, now: u64) -> u8 {
        self.whole().input(port, now)
    }

    #[inline]
    fn output(&mut self, port: u16, value: u8, now: u64) {
        self.whole().output(port, value, now);
    }

    #[inline]
    fn needs_attention(&self) -> bool {
        self.owner.needs_attention()
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        self.whole().acknowledge_interrupt()
    }
}

impl Pixels {
    /// `None` if the bus must be asked.
    #[inline(always)]
    pub(super) fn read(&mut self, address: u32) -> Option<u8> {
        let (offset, plane) = locate(address);
        let cell = self.cells.get(offset)?;
        let pixel = cell[plane];
        self.latches = *cell;
        Some(pixel)
    }

    /// False if the bus must be asked, and then nothing is written.
    #[inline(always)]
    pub(super) fn write<W: Width>(&mut self, address: u32, value: u32, now: u64) -> bool {
        let is_lent = |address| locate(address).0 < self.cells.len();
        let may_write = is_lent(address) && is_lent(address + W::BYTES - 1) && now < self.write_horizon;
        if may_write {
            for byte in 0..W::BYTES {
                let (offset, plane) = locate(address + byte);
                if let Some(cell) = self.cells.get_mut(offset) {
                    cell[plane] = (value >> (8 * byte)) as u8;
                }
            }
        }
        may_write
    }

    /// As `read`, for a bank.
    #[inline(always)]
    pub(super) fn read_bank<W: Width>(&self, address: u32) -> Option<u32> {
        let start = address.wrapping_sub(VIDEO_WINDOW.start) as usize;
        self.bank.get(start..start.saturating_add(W::BYTES as usize)).map(|bytes| W::read(bytes, 0))
    }

    /// As `write`, for a bank.
    #[inline(always)]
    pub(super) fn write_bank<W: Width>(&mut self, address: u32, value: u32, now: u64) -> bool {
        let start = address.wrapping_sub(VIDEO_WINDOW.start) as usize;
        let bytes = self.bank.get_mut(start..start.saturating_add(W::BYTES as usize));
        bytes.filter(|_| now < self.write_horizon).map(|bytes| W::write(bytes, 0, value)).is_some()
    }
}

/// The offset and plane of a linear address.
#[inline]
fn locate(address: u32) -> (usize, usize) {
    ((address.wrapping_sub(VIDEO_WINDOW.start) & !3) as usize, address as usize & 3)
}
