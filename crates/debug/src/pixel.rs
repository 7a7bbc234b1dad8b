//! Telling which steps write a given pixel, in any video mode.

use vgarun_cpu::Watchlist;
use vgarun_machine::Machine;
use vgarun_machine::tools::Access;
use vgarun_vga::{BANK_SIZE, Cell, CellBits, PixelSource, SUPER_ADDRESS, Vga, View};

use crate::step::{Step, VIDEO_MEMORY, is_in_rom};

/// The ports through which the picture is moved.
const CRTC_DATA: [u16; 2] = [0x3B5, 0x3D5];

/// The bits of video memory that make up one pixel.
#[derive(Clone)]
pub(crate) struct PixelBits {
    bits: Vec<CellBits>,
    /// Their values after the step that ended at that tick.
    last_seen: Option<(u64, u32)>,
}

/// One byte of a step's writes.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    /// Its number among the step's accesses.
    pub(crate) access: usize,
    pub(crate) address: u32,
}

impl PixelBits {
    fn new(bits: Vec<CellBits>) -> PixelBits {
        PixelBits { bits, last_seen: None }
    }

    pub(crate) fn whole(cell: Cell) -> PixelBits {
        PixelBits::new(vec![CellBits { cell, mask: 0xFF }])
    }

    /// In text modes, the character and its attribute.
    pub(crate) fn of(vga: &Vga, PixelSource { mut bits, .. }: PixelSource) -> PixelBits {
        bits.truncate(if vga.is_text() { 2 } else { 4 });
        PixelBits::new(bits)
    }

    /// The same bits of the bytes at another offset.
    pub(crate) fn moved_to(&self, offset: u32) -> PixelBits {
        PixelBits::new(self.bits.iter().map(|bits| CellBits { cell: Cell { offset, ..bits.cell }, ..*bits }).collect())
    }

    /// Adds every address that can reach the bits, however the card is set up.
    pub(crate) fn watch(&self, list: &mut Watchlist) {
        let Some(bits) = self.bits.first() else { return };
        if bits.cell.super_byte().is_some() {
            // In whichever bank, as a packed byte or as a plane.
            let bytes = self.bits.iter().filter_map(|bits| bits.cell.super_byte());
            let addresses = bytes.flat_map(|byte| [byte, byte / 4]).map(|at| VIDEO_MEMORY.start + at % BANK_SIZE);
            return list.writes.extend(addresses.map(|address| address..address + 1));
        }
        // The card's window begins at one of three places, and an address's low two bits may choose a plane.
        let starts = [0xA_0000, 0xB_0000, 0xB_8000].map(|window| window + (bits.cell.offset & !3));
        list.writes
            .extend(starts.into_iter().filter(|start| VIDEO_MEMORY.contains(start)).map(|start| start..start + 4));
    }

    /// Whether a write sets any of the bits, as the card is set up now.
    pub(crate) fn is_set_by(&self, vga: &Vga, address: u32, value: u8) -> bool {
        let overlaps =
            |target: CellBits| self.bits.iter().any(|bits| bits.cell == target.cell && bits.mask & target.mask != 0);
        vga.write_targets(address, value).any(overlaps)
    }

    /// The last of the step's writes that set any of the bits. It must be shown every step and stretch, in order.
    pub(crate) fn write_in(&mut self, step: &Step, machine: &Machine) -> Option<Write> {
        let is_video_write = |access: &Access| matches!(access, Access::Write { address, .. } | Access::Writes { start: address, .. } if *address >= VIDEO_MEMORY.start);
        if !step.accesses.iter().any(is_video_write) && self.last_seen.is_some_and(|(tick, _)| tick == step.tick) {
            self.last_seen.iter_mut().for_each(|(tick, _)| *tick = machine.now());
            return None;
        }
        let vga = machine.vga();
        let byte = |bits: &CellBits| vga.byte(bits.cell) & bits.mask;
        let value = self.bits.iter().fold(0, |value, bits| value << 8 | u32::from(byte(bits)));
        let has_changed =
            self.last_seen.replace((machine.now(), value)).is_some_and(|(tick, old)| tick == step.tick && old != value);

        // The BIOS has put the VGA's registers back by now, so they no longer tell which bits of a byte it wrote.
        let masks_are_known = !is_in_rom(step.at()) || self.bits.iter().all(|bits| bits.mask == 0xFF);
        let is_hit = |&(_, address, value): &(usize, u32, u8)| masks_are_known && self.is_set_by(vga, address, value);
        let is_same_offset = |&(_, address, _): &(usize, u32, u8)| {
            has_changed && vga.read_source(address).is_some_and(|cell| cell.offset == self.bits[0].cell.offset)
        };
        let video_writes = || step.written_bytes().rev().filter(|write| is_video_memory(write.1));
        let found = video_writes().find(is_hit).or_else(|| video_writes().find(is_same_offset));
        let found = found.or_else(|| video_writes().find(|_| has_changed));
        found.map(|(access, address, _)| Write { access, address })
    }
}

/// Watches a place on the screen, following it through mode changes and page flips.
#[derive(Clone)]
pub(crate) struct PixelWatch {
    pub(crate) x: u32,
    pub(crate) y: u32,
    bits: Option<PixelBits>,
    /// The frame and the tick for which `bits` holds.
    valid_at: Option<(u64, u64)>,
}

impl PixelWatch {
    pub(crate) fn new(x: u32, y: u32) -> PixelWatch {
        PixelWatch { x, y, bits: None, valid_at: None }
    }

    /// Adds what it must see from the `present` on, or without that, at any time.
    pub(crate) fn watch(&self, present: Option<&Machine>, list: &mut Watchlist) {
        CRTC_DATA.into_iter().for_each(|port| list.add_outputs(port..=port));
        if present.is_some_and(|machine| self.valid_at == Some((machine.frames(), machine.now()))) {
            self.bits.iter().for_each(|bits| bits.watch(list));
        } else {
            list.video_writes = true;
        }
    }

    pub(crate) fn is_written_by(&mut self, step: &Step, machine: &Machine) -> bool {
        let moves_picture = |(port, _)| CRTC_DATA.contains(&port);
        if self.valid_at != Some((machine.frames(), step.tick)) || step.output_bytes().any(moves_picture) {
            let vga = machine.vga();
            let found = vga.pixel_source(View::Present, self.x, self.y).map(|source| PixelBits::of(vga, source));
            // If they are the same bits, as they are when only the cursor moves, what they held before still counts.
            let is_same = |old: &PixelBits| found.as_ref().is_some_and(|new| new.bits == old.bits);
            self.bits = self.bits.take().filter(is_same).or(found);
        }
        self.valid_at = Some((machine.frames(), machine.now()));
        self.bits.as_mut().is_some_and(|bits| bits.write_in(step, machine).is_some())
    }
}

/// Whether an address is in the card's window, or is one at which the BIOS draws in Super VGA memory.
pub(crate) fn is_video_memory(address: u32) -> bool {
    VIDEO_MEMORY.contains(&address) || address >= SUPER_ADDRESS
}

/// The video mode that the BIOS last set.
pub(crate) fn bios_mode(machine: &Machine) -> u16 {
    machine.vga().extension().map_or(machine.peek(0x449).into(), |extension| extension.mode)
}

/// Whether pixels are whole bytes at consecutive addresses, as they are in mode 13h and stop being in Mode X.
pub(crate) fn has_packed_pixels(machine: &Machine) -> bool {
    let plane = |offset| machine.vga().read_source(VIDEO_MEMORY.start + offset).map(|cell| cell.plane);
    matches!(bios_mode(machine), 0x13 | 0x100..) && plane(0) != plane(1)
}
