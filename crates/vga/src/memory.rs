//! Video memory as the processor sees it: which planes, and which offset in them, an address reaches.
//!
//! Not emulated: the odd/even page bit. The 128 KB window shows the same 64 KB twice.

use crate::Vga;
use crate::graphics::{Planes, fill_planes, in_all_planes};
use crate::inspect::Cell;
use crate::ports::Registers;
use crate::super_vga::{BANK_SIZE, SUPER_ADDRESS};

/// The number of bytes in each of the four planes.
pub const PLANE_SIZE: usize = 0x1_0000;

/// All of video memory, indexed by offset and then by plane.
pub type VideoMemory = [[u8; 4]; PLANE_SIZE];

/// A [`VideoMemory`] that can be lent, which leaves it empty.
pub type Cells = Box<[[u8; 4]]>;

pub(crate) const GRAPHICS_BASE: u32 = 0xA0000;

/// Chain 4 takes the plane from an address's low two bits but does not shift the rest down, so mode 13h uses only
/// every fourth offset. Mode X is the discovery of the other three.
const CHAIN_4_OFFSET: u16 = !3;

/// The settings under which nearly all drawing is done, each as the size of the window to which it applies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shortcuts {
    /// How many bytes from A0000h are plain mode 13h pixels: all 64 KB, or none.
    chained_size: usize,
    /// The same for reading.
    readable_size: usize,
    /// The same for Mode X and the 16-colour modes, where a byte goes to all of `unchained_planes`.
    pub(crate) unchained_size: usize,
    pub(crate) unchained_planes: Planes,
    /// The same again where an address is an offset in all four planes, whatever the graphics controller does.
    pub(crate) planar_size: usize,
}

impl Registers {
    pub(crate) fn shortcuts(&self) -> Shortcuts {
        let Registers { sequencer, graphics, .. } = self;
        let starts_at_base = graphics.window().start == GRAPHICS_BASE && self.extension.is_none();
        let plain = graphics.passes_writes_through() && starts_at_base;
        let is_planar = !sequencer.is_chain_4() && !sequencer.writes_odd_even() && !graphics.reads_odd_even();
        let size = |applies| if plain && applies { PLANE_SIZE } else { 0 };
        Shortcuts {
            chained_size: size(sequencer.is_chain_4() && sequencer.map_mask() == 0x0F),
            readable_size: size(sequencer.is_chain_4() && !graphics.compares_colours()),
            unchained_size: size(!sequencer.is_chain_4() && !sequencer.writes_odd_even()),
            unchained_planes: fill_planes(sequencer.map_mask()),
            planar_size: if starts_at_base && is_planar { PLANE_SIZE } else { 0 },
        }
    }

    pub(crate) fn read_source(&self, address: u32) -> Option<Cell> {
        let plane = self.graphics.read_plane();
        if let Some(extension) = self.extension {
            let cell = Cell::in_super_vga(self.super_byte(extension.depth, address)?);
            return Some(if self.reaches_one_byte(address) { cell } else { Cell { plane, ..cell } });
        }
        let address = self.within_window(address)?;
        let (plane, offset) = if self.sequencer.is_chain_4() {
            (address as u8 & 3, address & CHAIN_4_OFFSET)
        } else if self.graphics.reads_odd_even() {
            (plane & 2 | address as u8 & 1, self.odd_even_offset(address))
        } else {
            (plane, address)
        };
        Some(Cell { plane, offset: offset.into() })
    }

    /// The offset that a write goes to, and FFh for each plane that takes it.
    #[inline]
    pub(crate) fn write_target(&self, address: u32) -> Option<(u32, Planes)> {
        if self.extension.is_some() {
            let cell = self.read_source(address)?;
            let planes = if self.reaches_one_byte(address) { 1 << cell.plane } else { self.sequencer.map_mask() };
            return Some((cell.offset, fill_planes(planes)));
        }
        let address = self.within_window(address)?;
        let (offset, planes) = if self.sequencer.is_chain_4() {
            (address & CHAIN_4_OFFSET, 1 << (address & 3))
        } else if self.sequencer.writes_odd_even() {
            (self.odd_even_offset(address), 0b0101 << (address & 1))
        } else {
            (address, 0b1111)
        };
        Some((offset.into(), fill_planes(planes & self.sequencer.map_mask())))
    }

    /// Whether an address leads straight to a byte of Super VGA memory, past the graphics controller.
    pub(crate) fn reaches_one_byte(&self, address: u32) -> bool {
        self.packed_depth().is_some() || address >= SUPER_ADDRESS
    }

    fn within_window(&self, address: u32) -> Option<u16> {
        let window = self.graphics.window();
        window.contains(&address).then(|| (address - window.start) as u16)
    }

    fn odd_even_offset(&self, address: u16) -> u16 {
        address & !u16::from(self.graphics.chains_odd_to_even())
    }
}

impl Vga {
    /// Reads a linear address and loads the latches. Outside the card's present window the answer is FFh.
    #[inline]
    pub fn read(&mut self, address: u32) -> u8 {
        // A read may lead to a loan, which hides the writes that follow.
        self.steps.has_drawn = true;
        let offset = address.wrapping_sub(GRAPHICS_BASE) as usize;
        if offset < self.shortcuts.planar_size {
            self.latches = self.planes_at(offset as u16);
            return self.registers.graphics.read(self.latches, self.registers.graphics.read_plane());
        }
        if offset >= self.shortcuts.readable_size {
            return self.read_through_controller(address);
        }
        self.latches = self.planes_at(offset as u16 & CHAIN_4_OFFSET);
        (self.latches >> (offset % 4 * 8)) as u8
    }

    #[inline(never)] // So that the shortcut does not pay for its set-up.
    fn read_through_controller(&mut self, address: u32) -> u8 {
        let Some(cell) = self.registers.read_source(address) else { return 0xFF };
        if self.registers.reaches_one_byte(address) {
            return self.byte(cell);
        }
        self.latches = self.planes_of(cell.offset);
        self.registers.graphics.read(self.latches, cell.plane)
    }

    /// What [`Vga::read`] would answer, leaving the latches alone.
    pub fn peek(&self, address: u32) -> u8 {
        match self.registers.read_source(address) {
            None => 0xFF,
            Some(cell) if self.registers.reaches_one_byte(address) => self.byte(cell),
            Some(cell) => self.registers.graphics.read(self.planes_of(cell.offset), cell.plane),
        }
    }

    /// Writes bytes at rising linear addresses. Those outside the card's present window are dropped.
    #[inline]
    pub fn write(&mut self, address: u32, bytes: &[u8], now: u64) {
        self.catch_up(now);
        let start = address.wrapping_sub(GRAPHICS_BASE) as usize;
        match *bytes {
            [byte] if start < self.shortcuts.chained_size => self.store_chained(start, byte),
            [byte] if start < self.shortcuts.planar_size => {
                let passes_through = start < self.shortcuts.unchained_size;
                let offered = if passes_through {
                    in_all_planes(byte)
                } else {
                    self.registers.graphics.write(byte, self.latches)
                };
                merge(&mut self.memory[start], offered, self.shortcuts.unchained_planes);
            }
            _ => self.write_run(address, bytes),
        }
    }

    /// Gives away the planes and the latches, if reads and writes are now those of plain mode 13h. Nothing else may be
    /// asked of the card until [`Vga::take_back`], and nothing written from the [`Vga::write_horizon`] on.
    #[inline]
    pub fn lend(&mut self, now: u64) -> Option<(Cells, [u8; 4])> {
        (self.shortcuts.chained_size != 0 && self.shortcuts.readable_size != 0).then(|| {
            self.catch_up(now);
            (std::mem::take(&mut self.memory), self.latches.to_le_bytes())
        })
    }

    /// Ends what [`Vga::lend`] began.
    pub fn take_back(&mut self, memory: Cells, latches: [u8; 4]) {
        (self.memory, self.latches) = (memory, Planes::from_le_bytes(latches));
    }

    /// The planes themselves, whatever the registers hold.
    pub fn memory(&self) -> &VideoMemory {
        self.memory.as_array().expect("it is not lent")
    }

    /// The planes themselves, for changes that count as made at `now`.
    #[inline]
    pub fn memory_mut(&mut self, now: u64) -> &mut VideoMemory {
        self.catch_up(now);
        self.memory.as_mut_array().expect("it is not lent")
    }

    /// One byte of the VGA's memory or of the Super VGA's.
    pub fn byte(&self, cell: Cell) -> u8 {
        self.planes_of(cell.offset).to_le_bytes()[usize::from(cell.plane)]
    }

    /// The same, for a change that counts as made at `now`.
    pub fn byte_mut(&mut self, cell: Cell, now: u64) -> &mut u8 {
        self.catch_up(now);
        &mut self.planes_mut(cell.offset)[usize::from(cell.plane)]
    }

    pub(crate) fn planes_of(&self, offset: u32) -> Planes {
        match (Cell { plane: 0, offset }).super_byte() {
            Some(byte) => Planes::from_le_bytes(self.banks.planes(byte)),
            None => self.planes_at(offset as u16),
        }
    }

    fn planes_mut(&mut self, offset: u32) -> &mut [u8; 4] {
        match (Cell { plane: 0, offset }).super_byte() {
            Some(byte) => {
                &mut self.banks.page_mut((byte / BANK_SIZE) as usize).as_chunks_mut().0[(byte % BANK_SIZE / 4) as usize]
            }
            None => &mut self.memory[offset as usize],
        }
    }

    #[inline]
    fn planes_at(&self, offset: u16) -> Planes {
        Planes::from_le_bytes(self.memory[usize::from(offset)])
    }

    #[inline]
    fn store_chained(&mut self, address: usize, byte: u8) {
        self.memory[usize::from(address as u16 & CHAIN_4_OFFSET)][address & 3] = byte;
    }

    #[inline(never)]
    fn write_run(&mut self, address: u32, bytes: &[u8]) {
        let start = address.wrapping_sub(GRAPHICS_BASE) as usize;
        let end = start.saturating_add(bytes.len());
        if end <= self.shortcuts.chained_size {
            self.store_chained_run(start, bytes);
        } else if end <= self.shortcuts.unchained_size {
            for (stored, &byte) in self.memory[start..end].iter_mut().zip(bytes) {
                merge(stored, in_all_planes(byte), self.shortcuts.unchained_planes);
            }
        } else if let Some(depth) = self.registers.packed_depth() {
            if let Some(byte) = self.registers.super_byte(depth, address) {
                self.banks.write(byte as usize, &bytes[..bytes.len().min((BANK_SIZE - byte % BANK_SIZE) as usize)]);
            }
        } else {
            self.write_through_controller(address, bytes);
        }
    }

    #[inline(never)] // So that the shortcuts do not pay for its set-up.
    fn write_through_controller(&mut self, address: u32, bytes: &[u8]) {
        for (step, &byte) in (0..).zip(bytes) {
            if let Some((offset, enabled)) = self.registers.write_target(address.wrapping_add(step)) {
                let offered = self.registers.graphics.write(byte, self.latches);
                merge(self.planes_mut(offset), offered, enabled);
            }
        }
    }

    /// Stores four pixels at a time between the run's ragged ends.
    fn store_chained_run(&mut self, start: usize, bytes: &[u8]) {
        let (head, rest) = bytes.split_at((start.wrapping_neg() & 3).min(bytes.len()));
        let (groups, tail) = rest.as_chunks::<4>();
        let mut address = start;
        for &byte in head {
            self.store_chained(address, byte);
            address += 1;
        }
        for &group in groups {
            self.memory[address % PLANE_SIZE] = group;
            address += 4;
        }
        for &byte in tail {
            self.store_chained(address, byte);
            address += 1;
        }
    }
}

#[inline]
fn merge(stored: &mut [u8; 4], offered: Planes, enabled: Planes) {
    *stored = (offered & enabled | Planes::from_le_bytes(*stored) & !enabled).to_le_bytes();
}
