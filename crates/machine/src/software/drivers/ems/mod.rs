//! Expanded memory, through INT 67h: the *Lotus/Intel/Microsoft Expanded Memory Specification* 4.0.
//! Programs map its 16 KB pages into four slots of a frame at E000h.
//!
//! Not emulated: VCPI, and the functions for operating systems, which are refused as if one had claimed them.

mod frame;
mod moves;

use std::collections::BTreeMap;

use super::Pages;
use crate::FarAddress;
use crate::interface::notice::Subject;
use crate::software::bios::rom::vector_address;
use crate::software::call::{Call, words};
use frame::{Map, SLOTS};

/// 16 MB.
const TOTAL_PAGES: u16 = 1024;
const HANDLES: u16 = 255;
/// It belongs to the operating system, and is always open.
const SYSTEM_HANDLE: u16 = 0;
const VERSION: u8 = 0x40;
const NO_NAME: Name = [0; 8];

/// The status that a failed call leaves in AH.
#[derive(Clone, Copy)]
enum Error {
    BadHandle = 0x83,
    NoSuchFunction = 0x84,
    OutOfHandles = 0x85,
    MapStillSaved = 0x86,
    MoreThanExist = 0x87,
    MoreThanFree = 0x88,
    NoPagesAsked = 0x89,
    BadPage = 0x8A,
    BadSlot = 0x8B,
    MapAlreadySaved = 0x8D,
    NoMapSaved = 0x8E,
    NoSuchSubfunction = 0x8F,
    Unsupported = 0x91,
    SourceOverwritten = 0x92,
    PastLastPage = 0x93,
    BadOffset = 0x95,
    TooLong = 0x96,
    Overlap = 0x97,
    BadKindOfMemory = 0x98,
    NameNotFound = 0xA0,
    BadName = 0xA1,
    PastOneMegabyte = 0xA2,
    DamagedMap = 0xA3,
    AccessDenied = 0xA4,
}

type Result<T = ()> = std::result::Result<T, Error>;
type Name = [u8; 8];

/// What a handle stands for.
#[derive(Clone, Debug, Default, PartialEq)]
struct Allocation {
    /// In pages.
    size: u16,
    contents: Pages,
    name: Name,
    saved_map: Option<Map>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ems {
    /// By handle.
    allocations: BTreeMap<u16, Allocation>,
    map: Map,
}

impl Ems {
    /// `header` is the ROM's, at the start of a paragraph: programs look for a name in the segment of the vector.
    pub(crate) fn install(header: FarAddress, call: &mut Call) -> Ems {
        const HEADER_SIZE: u16 = 18;
        call.set_pointer(vector_address(0x67), FarAddress::new((header.linear() / 16) as u16, HEADER_SIZE));
        Ems { allocations: [(SYSTEM_HANDLE, Allocation::default())].into(), map: Map::default() }
    }

    pub(crate) fn footprint(&self) -> usize {
        self.allocations.values().map(|allocation| allocation.contents.footprint()).sum()
    }

    pub(crate) fn service(&mut self, call: &mut Call) {
        let status = self.function(call).err().map_or(0, |error| error as u8);
        call.registers.set_ah(status);
    }

    fn function(&mut self, call: &mut Call) -> Result {
        let r = *call.registers;
        let handle = r.dx();
        match (r.ah(), r.al()) {
            (0x40 | 0x5C, _) => {} // Is it working? Prepare for a restart.
            (0x41, _) => call.registers.set_bx(frame::segment(0)),
            (0x42, _) | (0x59, 1) => {
                call.registers.set_bx(self.free_pages());
                call.registers.set_dx(TOTAL_PAGES);
            }
            (0x43, _) if r.bx() == 0 => return Err(Error::NoPagesAsked),
            (0x43, _) | (0x5A, 0 | 1) => call.registers.set_dx(self.allocate(r.bx())?),
            (0x44, slot) => self.map_page(slot.into(), handle, r.bx(), call)?,
            (0x45, _) => self.release(handle, call)?,
            (0x46, _) => call.registers.set_al(VERSION),
            (0x47 | 0x48 | 0x4E | 0x4F, _) => self.save_or_restore(call)?,
            (0x4B, _) => call.registers.set_bx(self.allocations.len() as u16),
            (0x4C, _) => call.registers.set_bx(self.allocation(handle)?.size),
            (0x4D, _) => {
                call.set_bytes(
                    call.es_di(),
                    &words(self.allocations.iter().flat_map(|(&handle, its)| [handle, its.size])),
                );
                call.registers.set_bx(self.allocations.len() as u16);
            }
            (0x50, 0 | 1) => self.map_pages(call.ds_si(), r.cx(), call)?,
            (0x51, _) => {
                let result = self.resize(handle, r.bx(), call);
                call.registers.set_bx(self.allocation(handle)?.size);
                result?;
            }
            // No handle can outlive a restart.
            (0x52, 0) => self.allocation(handle).map(|_| call.registers.set_al(0))?,
            (0x52, 1) if r.bl() != 0 => return Err(Error::Unsupported),
            (0x52, 1) => _ = self.allocation(handle)?,
            (0x52, 2) => call.registers.set_al(0),
            (0x53 | 0x54, _) => self.name_service(call)?,
            (0x55, 0 | 1) => self.map_and_jump(call)?,
            // The ROM maps and calls, and this is the stack that it takes.
            (0x56, 2) => call.registers.set_bx(12),
            (0x57, 0 | 1) => self.move_or_exchange(call)?,
            (0x58, 0 | 1) => {
                if r.al() == 0 {
                    let slots = (0..SLOTS).flat_map(|slot| [frame::segment(slot), slot as u16]);
                    call.set_bytes(call.es_di(), &words(slots));
                }
                call.registers.set_cx(SLOTS as u16);
            }
            (0x59, 0) | (0x5B | 0x5D, _) => return Err(Error::AccessDenied),
            (0x50..=0x5A, _) => return Err(Error::NoSuchSubfunction),
            (0xDE | 0xFF, _) => return Err(Error::NoSuchFunction), // probes for VCPI and EMM386
            (function, _) => {
                call.report(Subject::Function(0x67, function));
                return Err(Error::NoSuchFunction);
            }
        }
        Ok(())
    }

    fn allocation(&mut self, handle: u16) -> Result<&mut Allocation> {
        self.allocations.get_mut(&handle).ok_or(Error::BadHandle)
    }

    fn free_pages(&self) -> u16 {
        TOTAL_PAGES - self.allocations.values().map(|allocation| allocation.size).sum::<u16>()
    }

    fn check_room(&self, size: u16, held: u16) -> Result {
        match size {
            _ if size > TOTAL_PAGES => Err(Error::MoreThanExist),
            _ if size > self.free_pages() + held => Err(Error::MoreThanFree),
            _ => Ok(()),
        }
    }

    fn allocate(&mut self, size: u16) -> Result<u16> {
        self.check_room(size, 0)?;
        let handle = (0..HANDLES).find(|handle| !self.allocations.contains_key(handle)).ok_or(Error::OutOfHandles)?;
        self.allocations.insert(handle, Allocation { size, ..Allocation::default() });
        Ok(handle)
    }

    fn resize(&mut self, handle: u16, size: u16, call: &mut Call) -> Result {
        let held = self.allocation(handle)?.size;
        self.check_room(size, held)?;
        let allocation = self.allocation(handle)?;
        allocation.size = size;
        allocation.contents.truncate(size.into());
        self.map = self.map.map(|page| page.filter(|&page| self.exists(page)));
        self.mirror_shared_pages(call);
        Ok(())
    }

    fn release(&mut self, handle: u16, call: &mut Call) -> Result {
        if self.allocation(handle)?.saved_map.is_some() {
            return Err(Error::MapStillSaved);
        }
        self.resize(handle, 0, call)?;
        self.allocations.retain(|&other, _| other != handle || other == SYSTEM_HANDLE);
        Ok(())
    }

    /// Functions 53h and 54h.
    fn name_service(&mut self, call: &mut Call) -> Result {
        let r = *call.registers;
        let given = |call: &mut Call| -> Name { std::array::from_fn(|index| call.byte(call.ds_si() + index as u32)) };
        match r.ax() {
            0x5300 => call.set_bytes(call.es_di(), &self.allocation(r.dx())?.name),
            0x5301 => {
                let name = given(call);
                if name != NO_NAME && self.named(name).is_some_and(|other| other != r.dx()) {
                    return Err(Error::BadName);
                }
                self.allocation(r.dx())?.name = name;
            }
            0x5400 => {
                let entries =
                    self.allocations.iter().map(|(handle, its)| [&handle.to_le_bytes()[..], &its.name].concat());
                call.set_bytes(call.es_di(), &entries.flatten().collect::<Vec<_>>());
                call.registers.set_al(self.allocations.len() as u8);
            }
            0x5401 => {
                let name = Some(given(call)).filter(|&name| name != NO_NAME).ok_or(Error::BadName)?;
                call.registers.set_dx(self.named(name).ok_or(Error::NameNotFound)?);
            }
            0x5402 => call.registers.set_bx(HANDLES),
            _ => return Err(Error::NoSuchSubfunction),
        }
        Ok(())
    }

    fn named(&self, name: Name) -> Option<u16> {
        self.allocations.iter().find(|(_, allocation)| allocation.name == name).map(|(&handle, _)| handle)
    }

    /// Function 55h. DS:SI points at where to go, a count, and a pointer to that many pages to map.
    fn map_and_jump(&mut self, call: &mut Call) -> Result {
        let request = call.ds_si();
        let (target, count, pages) = (call.pointer(request), call.byte(request + 4), call.pointer(request + 5));
        self.map_pages(pages.linear(), count.into(), call)?;
        call.set_pointer(call.on_stack(0), target);
        Ok(())
    }
}
