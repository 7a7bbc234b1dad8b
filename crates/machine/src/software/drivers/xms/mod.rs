//! Extended memory: the *eXtended Memory Specification* 3.0 as HIMEM.SYS gives it,
//! and the BIOS's older way in through INT 15h.
//!
//! Not emulated: upper memory blocks, and reaching a locked block by its address, which takes protected mode.

mod moves;

use std::collections::BTreeMap;

use super::Pages;
use crate::FarAddress;
use crate::interface::notice::Subject;
use crate::software::call::{CARRY_FLAG, Call};

// Sizes and addresses are in kilobytes.
const TOP: u32 = 16 * 1024;
const MEGABYTE: u32 = 1024;
/// Blocks lie above the high memory area, the 64 KB that segment FFFFh reaches.
const BOTTOM: u32 = MEGABYTE + 64;
const HANDLES: u16 = 128;
const VERSION: u16 = 0x0300;

/// The code that a failed call leaves in BL.
#[derive(Clone, Copy)]
enum Error {
    NoSuchFunction = 0x80,
    HighAreaInUse = 0x91,
    HighAreaNotInUse = 0x93,
    A20StillOn = 0x94,
    OutOfMemory = 0xA0,
    OutOfHandles = 0xA1,
    BadHandle = 0xA2,
    BadSourceHandle = 0xA3,
    BadSourceOffset = 0xA4,
    BadTargetHandle = 0xA5,
    BadTargetOffset = 0xA6,
    BadLength = 0xA7,
    NotLocked = 0xAA,
    Locked = 0xAB,
    TooManyLocks = 0xAC,
    NoUpperMemory = 0xB1,
    BadUpperBlock = 0xB2,
}

type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    start: u32,
    size: u32,
    locks: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Xms {
    /// The driver's entry point. A boot sector has the memory but no driver.
    entry: Option<FarAddress>,
    /// By address. Whatever the processor can reach is in its own memory instead.
    memory: Pages,
    /// By handle.
    blocks: BTreeMap<u16, Block>,
    high_area_is_taken: bool,
    /// Address line 20 is on while the one global request or any local one stands.
    global_a20: bool,
    local_a20: u16,
}

impl Xms {
    pub(crate) fn install(entry: Option<FarAddress>, call: &mut Call) -> Xms {
        call.board.cmos.set_extended_memory((TOP - MEGABYTE) as u16);
        Xms { entry, ..Xms::default() }
    }

    pub(crate) fn footprint(&self) -> usize {
        self.memory.footprint()
    }

    /// INT 2Fh, by which programs find the driver.
    pub(crate) fn introduce(&self, call: &mut Call) {
        match (call.registers.ax(), self.entry) {
            (0x4300, Some(_)) => call.registers.set_al(0x80),
            (0x4310, Some(entry)) => call.set_es_bx(entry),
            _ => {}
        }
    }

    /// INT 15h, functions 87h and 88h. The driver hides from the second what it has taken, which is everything.
    pub(crate) fn bios_service(&mut self, call: &mut Call) {
        if call.registers.ah() == 0x87 {
            self.move_by_descriptors(call);
            call.registers.set_ah(0);
        } else {
            call.registers.set_ax(if self.entry.is_some() { 0 } else { (TOP - MEGABYTE) as u16 });
        }
        call.return_flag(CARRY_FLAG, false);
    }

    /// A far call to the entry point. Most functions answer AX = 1 for success.
    pub(crate) fn service(&mut self, call: &mut Call) {
        let function = call.registers.ah();
        call.registers.set_ax(1);
        if let Err(error) = self.function(function, call) {
            call.registers.set_ax(0);
            call.registers.set_bl(error as u8);
        }
    }

    fn function(&mut self, function: u8, call: &mut Call) -> Result {
        use crate::Gpr::{Ax, Bx, Cx, Dx};
        let r = *call.registers;
        // The functions from 80h up take and give sizes in 32 bits.
        let size_in = |register| r.get(register) & if function >= 0x80 { u32::MAX } else { 0xFFFF };
        match function {
            0x00 => {
                call.registers.set_ax(VERSION);
                call.registers.set_bx(VERSION); // the driver's own
                call.registers.set_dx(1); // The high memory area exists.
                return Ok(());
            }
            0x01 if self.high_area_is_taken => return Err(Error::HighAreaInUse),
            0x02 if !self.high_area_is_taken => return Err(Error::HighAreaNotInUse),
            0x01 | 0x02 => self.high_area_is_taken = function == 0x01,
            0x03..=0x06 => self.switch_a20(function, call)?,
            0x07 => call.registers.set_ax(call.board.keyboard.a20.into()),
            0x08 | 0x88 => {
                let sizes = || self.gaps().into_iter().map(|gap| gap.size);
                let (largest, total) = (sizes().max().unwrap_or(0), sizes().sum());
                call.registers.set_ax(largest as u16);
                call.registers.set_dx(total as u16);
                if function == 0x88 {
                    call.registers.set(Ax, largest);
                    call.registers.set(Dx, total);
                    call.registers.set(Cx, TOP * 1024 - 1);
                }
                if total == 0 {
                    return Err(Error::OutOfMemory);
                }
            }
            0x09 | 0x89 => {
                call.registers.set_dx(0);
                let handle = (1..=HANDLES).find(|handle| !self.blocks.contains_key(handle));
                let handle = handle.ok_or(Error::OutOfHandles)?;
                self.blocks.insert(handle, self.find_room(size_in(Dx))?);
                call.registers.set_dx(handle);
            }
            0x0A => {
                self.unlocked(r.dx())?;
                self.blocks.remove(&r.dx());
            }
            0x0B => self.move_block(call)?,
            0x0C => {
                let block = self.block(r.dx())?;
                block.locks = block.locks.checked_add(1).ok_or(Error::TooManyLocks)?;
                call.registers.set_dx(((block.start * 1024) >> 16) as u16);
                call.registers.set_bx((block.start * 1024) as u16);
                return Ok(());
            }
            0x0D => {
                let block = self.block(r.dx())?;
                block.locks = block.locks.checked_sub(1).ok_or(Error::NotLocked)?;
            }
            0x0E | 0x8E => {
                let (block, free_handles) = (*self.block(r.dx())?, HANDLES - self.blocks.len() as u16);
                call.registers.set_bx(u16::from_be_bytes([block.locks, free_handles as u8]));
                call.registers.set_dx(block.size as u16);
                if function == 0x8E {
                    call.registers.set_cx(free_handles);
                    call.registers.set(Dx, block.size);
                }
                return Ok(());
            }
            0x0F | 0x8F => self.resize(r.dx(), size_in(Bx), call)?,
            0x10 => {
                call.registers.set_dx(0); // the largest that is free
                return Err(Error::NoUpperMemory);
            }
            0x11 | 0x12 => return Err(Error::BadUpperBlock),
            _ => {
                call.report(Subject::XmsFunction(function));
                return Err(Error::NoSuchFunction);
            }
        }
        call.registers.set_bl(0);
        Ok(())
    }

    fn switch_a20(&mut self, function: u8, call: &mut Call) -> Result {
        match function {
            0x03 | 0x04 => self.global_a20 = function == 0x03,
            0x05 => self.local_a20 = self.local_a20.saturating_add(1),
            _ => self.local_a20 = self.local_a20.saturating_sub(1),
        }
        call.board.keyboard.a20 = self.global_a20 || self.local_a20 > 0;
        if function == 0x04 && call.board.keyboard.a20 { Err(Error::A20StillOn) } else { Ok(()) }
    }

    fn block(&mut self, handle: u16) -> Result<&mut Block> {
        self.blocks.get_mut(&handle).ok_or(Error::BadHandle)
    }

    fn unlocked(&mut self, handle: u16) -> Result<Block> {
        Some(*self.block(handle)?).filter(|block| block.locks == 0).ok_or(Error::Locked)
    }

    /// The free stretches, lowest first.
    fn gaps(&self) -> Vec<Block> {
        let taken = self.blocks.values().filter(|block| block.size > 0);
        let mut taken: Vec<_> = taken.map(|block| (block.start, block.start + block.size)).collect();
        taken.extend([(0, BOTTOM), (TOP, TOP)]);
        taken.sort_unstable();
        taken.windows(2).map(|pair| Block { start: pair[0].1, size: pair[1].0 - pair[0].1, locks: 0 }).collect()
    }

    fn find_room(&self, size: u32) -> Result<Block> {
        let gap = self.gaps().into_iter().find(|gap| gap.size >= size).ok_or(Error::OutOfMemory)?;
        Ok(Block { size, ..gap })
    }

    /// The block may move, with its contents.
    fn resize(&mut self, handle: u16, size: u32, call: &mut Call) -> Result {
        let old = self.unlocked(handle)?;
        self.blocks.remove(&handle);
        let new = self.find_room(size);
        self.blocks.insert(handle, new.unwrap_or(old));
        let new = new?;
        if new.start != old.start {
            self.copy(old.start * 1024, new.start * 1024, size.min(old.size) * 1024, call);
        }
        Ok(())
    }
}
