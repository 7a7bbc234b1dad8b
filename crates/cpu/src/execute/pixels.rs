//! The memory of mode 13h, on loan from the bus so that a pixel costs no call through it.

use super::World;
use crate::{Bus, memory::VIDEO_WINDOW, width::Width};

/// Video memory while the card does no more with it than RAM would. The default reaches nothing.
#[derive(Default)]
pub struct Pixels {
    /// Four planes at each offset. Pixel `n`, at A0000h + `n`, is plane `n % 4` of offset `n & !3`.
    pub cells: Box<[[u8; 4]]>,
    /// The cell that was read last.
    pub latches: [u8; 4],
    /// See [`Bus::write_horizon`]. Nothing is written from this tick on.
    pub write_horizon: u64,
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
}

/// The offset and plane of a linear address.
#[inline(always)]
fn locate(address: u32) -> (usize, usize) {
    ((address.wrapping_sub(VIDEO_WINDOW.start) & !3) as usize, address as usize & 3)
}

impl World<'_> {
    /// The bus, once it has all its memory back.
    #[inline(always)]
    pub(crate) fn bus(&mut self) -> &mut dyn Bus {
        if !self.pixels.cells.is_empty() {
            self.return_pixels();
        }
        self.lender
    }

    #[inline(never)]
    fn return_pixels(&mut self) {
        self.lender.take_back(std::mem::take(&mut self.pixels));
    }

    /// For after an access to video memory, since more are likely to follow.
    #[inline(always)]
    pub(super) fn borrow_pixels(&mut self, now: u64) {
        if self.pixels.cells.is_empty()
            && let Some(pixels) = self.lender.lend(now)
        {
            self.pixels = pixels;
        }
    }
}
