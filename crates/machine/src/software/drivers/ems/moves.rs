//! Function 57h, which moves or exchanges up to a megabyte without disturbing the map.

use std::ops::Range;

use super::frame::SLOTS;
use super::{Ems, Error, Result};
use crate::software::call::{Call, linear};
use crate::software::drivers::PAGE_SIZE;

const MEGABYTE: usize = 1 << 20;

struct Region {
    /// `None` for conventional memory.
    handle: Option<u16>,
    bytes: Range<usize>,
}

impl Region {
    fn overlaps(&self, handle: Option<u16>, bytes: &Range<usize>) -> bool {
        self.handle == handle && self.bytes.start < bytes.end && bytes.start < self.bytes.end
    }
}

impl Ems {
    /// DS:SI points at a length, the source and the target.
    pub(super) fn move_or_exchange(&mut self, call: &mut Call) -> Result {
        let (request, exchanges) = (call.ds_si(), call.registers.al() == 1);
        let length = Some(call.dword(request) as usize).filter(|&length| length <= MEGABYTE).ok_or(Error::TooLong)?;
        let (source, target) = (self.region(request + 4, length, call)?, self.region(request + 11, length, call)?);
        let overlaps = source.handle.is_some() && source.overlaps(target.handle, &target.bytes);
        if overlaps && exchanges {
            return Err(Error::Overlap);
        }
        self.map.into_iter().flatten().for_each(|page| self.write_back(page, call));
        let bytes = self.read(&source, call);
        if exchanges {
            let others = self.read(&target, call);
            self.write(&source, &others, call)?;
        }
        self.write(&target, &bytes, call)?;
        call.spend_on_bytes(length);
        if overlaps { Err(Error::SourceOverwritten) } else { Ok(()) }
    }

    /// Reads a kind of memory, a handle, an offset, and a segment or page.
    fn region(&mut self, at: u32, length: usize, call: &mut Call) -> Result<Region> {
        let [handle, offset, place] = [1, 3, 5].map(|field| call.word(at + field));
        let (handle, start, size, error) = match call.byte(at) {
            0 => (None, linear(place, offset) as usize, MEGABYTE, Error::PastOneMegabyte),
            1 => {
                let pages = self.allocation(handle)?.size;
                if usize::from(offset) >= PAGE_SIZE {
                    return Err(Error::BadOffset);
                }
                let error = if place < pages { Error::PastLastPage } else { Error::BadPage };
                let start = usize::from(place) * PAGE_SIZE + usize::from(offset);
                (Some(handle), start, usize::from(pages) * PAGE_SIZE, error)
            }
            _ => return Err(Error::BadKindOfMemory),
        };
        if start + length <= size { Ok(Region { handle, bytes: start..start + length }) } else { Err(error) }
    }

    fn read(&self, Region { handle, bytes }: &Region, call: &mut Call) -> Vec<u8> {
        let Some(handle) = handle else { return call.block(bytes.start as u32, bytes.len()) };
        let mut contents = vec![0; bytes.len()];
        self.allocations[handle].contents.read(bytes.start, &mut contents);
        contents
    }

    fn write(&mut self, region: &Region, bytes: &[u8], call: &mut Call) -> Result {
        let Some(handle) = region.handle else {
            call.set_block(region.bytes.start as u32, bytes);
            return Ok(());
        };
        self.allocation(handle)?.contents.write(region.bytes.start, bytes);
        for (slot, page) in (0..SLOTS).filter_map(|slot| Some((slot, self.map[slot]?))) {
            let start = usize::from(page.number) * PAGE_SIZE;
            if region.overlaps(Some(page.handle), &(start..start + PAGE_SIZE)) {
                self.load(slot, call);
            }
        }
        Ok(())
    }
}
