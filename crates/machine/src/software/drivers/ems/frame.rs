//! The page frame.
//!
//! It is plain RAM: a page is copied in when it is mapped, and back when it leaves. So the processor pays nothing for
//! expanded memory. A page that is in two slots has two copies, and memory mirrors each write to the other.

use vgarun_cpu::Mirror;

use super::{Ems, Error, Result};
use crate::interface::Fix;
use crate::software::call::{Call, linear, words};
use crate::software::drivers::PAGE_SIZE;

pub(super) const SLOTS: usize = 4;
const FIRST_SEGMENT: u16 = 0xE000;
/// In place of a page's number: none.
const UNMAPPED: u16 = 0xFFFF;
/// The ticks that changing a slot takes.
const MAPPING_DURATION: u64 = 100;
/// A saved map is a count, and then three words for each slot: its segment, a handle and a page.
const ENTRY_SIZE: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Page {
    pub(super) handle: u16,
    pub(super) number: u16,
}

/// What each slot holds.
pub(super) type Map = [Option<Page>; SLOTS];

pub(super) fn segment(slot: usize) -> u16 {
    FIRST_SEGMENT + (slot * PAGE_SIZE / 16) as u16
}

fn slot_at(wanted: u16) -> Result<usize> {
    (0..SLOTS).find(|&slot| segment(slot) == wanted).ok_or(Error::BadSlot)
}

impl Ems {
    pub(super) fn exists(&self, page: Page) -> bool {
        self.allocations.get(&page.handle).is_some_and(|allocation| page.number < allocation.size)
    }

    pub(super) fn map_page(&mut self, slot: usize, handle: u16, number: u16, call: &mut Call) -> Result {
        let size = self.allocation(handle)?.size;
        if slot >= SLOTS {
            return Err(Error::BadSlot);
        }
        if number >= size && number != UNMAPPED {
            return Err(Error::BadPage);
        }
        self.put(slot, Some(Page { handle, number }), call);
        Ok(())
    }

    /// Maps pages of the handle in DX. Each entry of the list is a page and a slot, or with AL = 1 a segment.
    pub(super) fn map_pages(&mut self, list: u32, count: u16, call: &mut Call) -> Result {
        for entry in (list..).step_by(4).take(count.into()) {
            let (number, place) = (call.word(entry), call.word(entry + 2));
            let slot = if call.registers.al() == 1 { slot_at(place)? } else { place.into() };
            self.map_page(slot, call.registers.dx(), number, call)?;
            call.spend_on_bytes(4);
        }
        Ok(())
    }

    /// A page that does not exist leaves the slot empty.
    fn put(&mut self, slot: usize, page: Option<Page>, call: &mut Call) {
        let page = page.filter(|&page| self.exists(page));
        if self.map[slot] != page {
            [self.map[slot], page].into_iter().flatten().for_each(|page| self.write_back(page, call));
            self.map[slot] = page;
            self.mirror_shared_pages(call);
            self.load(slot, call);
            call.duration += MAPPING_DURATION;
        }
    }

    /// To be called whenever the map has changed.
    pub(super) fn mirror_shared_pages(&self, call: &mut Call) {
        if call.lacks(Fix::EmsMirrors) {
            return;
        }
        let start = |slot| linear(segment(slot), 0);
        let pairs = (0..SLOTS).flat_map(|one| (0..SLOTS).map(move |other| (one, other)));
        let shared =
            pairs.filter(|&(one, other)| one != other && self.map[one].is_some() && self.map[one] == self.map[other]);
        let mirror = |(one, other)| Mirror { of: start(one)..start(one) + PAGE_SIZE as u32, at: start(other) };
        call.memory.set_mirrors(shared.map(mirror).collect());
    }

    pub(super) fn load(&self, slot: usize, call: &mut Call) {
        if let Some(Page { handle, number }) = self.map[slot] {
            call.set_block(linear(segment(slot), 0), self.allocations[&handle].contents.page(number.into()));
        }
    }

    /// Stores what the program has written to a page, through whichever slots hold it.
    pub(super) fn write_back(&mut self, page: Page, call: &mut Call) {
        let slots: Vec<usize> = (0..SLOTS).filter(|&slot| self.map[slot] == Some(page)).collect();
        let copy_in = |slot: usize| &call.memory.bytes()[linear(segment(slot), 0) as usize..][..PAGE_SIZE];
        let Some(allocation) = self.allocations.get_mut(&page.handle) else { return };
        let (contents, start) = (&mut allocation.contents, usize::from(page.number) * PAGE_SIZE);
        let stored = contents.page(page.number.into());
        let mut changed = slots.iter().map(|&slot| copy_in(slot)).filter(|&copy| copy != stored);
        let Some(mut merged) = changed.next().map(<[u8]>::to_vec) else { return };
        // Copies differ only before `Fix::EmsMirrors`.
        for copy in changed {
            (0..PAGE_SIZE).filter(|&at| copy[at] != stored[at]).for_each(|at| merged[at] = copy[at]);
        }
        contents.write(start, &merged);
        if slots.len() > 1 {
            slots.into_iter().for_each(|slot| self.load(slot, call));
        }
    }

    /// Functions 47h and 48h keep the map with a handle, 4Eh in the program's memory, and 4Fh only some slots of it.
    pub(super) fn save_or_restore(&mut self, call: &mut Call) -> Result {
        let (r, map) = (*call.registers, self.map);
        let size_for = |slots: usize| 2 + slots as u8 * ENTRY_SIZE as u8;
        match (r.ah(), r.al()) {
            (0x47, _) => match &mut self.allocation(r.dx())?.saved_map {
                Some(_) => return Err(Error::MapAlreadySaved),
                saved => *saved = Some(map),
            },
            (0x48, _) => {
                let saved = self.allocation(r.dx())?.saved_map.take().ok_or(Error::NoMapSaved)?;
                saved.into_iter().enumerate().for_each(|(slot, page)| self.put(slot, page, call));
            }
            (0x4E, 0) => self.save(&[0, 1, 2, 3], call),
            (_, 1) => self.restore(call)?,
            (0x4E, 2) => {
                self.save(&[0, 1, 2, 3], call);
                self.restore(call)?;
            }
            (0x4E, 3) => call.registers.set_al(size_for(SLOTS)),
            (0x4F, 0) => {
                let count = listed_count(call)?;
                let slots = (1..=count).map(|index| slot_at(call.word(call.ds_si() + 2 * index)));
                self.save(&slots.collect::<Result<Vec<_>>>()?, call);
            }
            (0x4F, 2) if usize::from(r.bx()) > SLOTS => return Err(Error::BadSlot),
            (0x4F, 2) => call.registers.set_al(size_for(r.bx().into())),
            _ => return Err(Error::NoSuchSubfunction),
        }
        Ok(())
    }

    /// To ES:DI.
    fn save(&self, slots: &[usize], call: &mut Call) {
        let entries = slots.iter().flat_map(|&slot| {
            let Page { handle, number } = self.map[slot].unwrap_or(Page { handle: 0, number: UNMAPPED });
            [segment(slot), handle, number]
        });
        call.set_bytes(call.es_di(), &words([slots.len() as u16].into_iter().chain(entries)));
    }

    /// From DS:SI, which may itself lie in the frame.
    fn restore(&mut self, call: &mut Call) -> Result {
        let entries = (0..listed_count(call)?)
            .map(|index| [2, 4, 6].map(|field| call.word(call.ds_si() + index * ENTRY_SIZE + field)));
        for [segment, handle, number] in entries.collect::<Vec<_>>() {
            self.put(slot_at(segment).map_err(|_| Error::DamagedMap)?, Some(Page { handle, number }), call);
        }
        Ok(())
    }
}

/// The count of slots that heads the list at DS:SI.
fn listed_count(call: &mut Call) -> Result<u32> {
    Some(call.word(call.ds_si()).into()).filter(|&count| count <= SLOTS as u32).ok_or(Error::DamagedMap)
}
