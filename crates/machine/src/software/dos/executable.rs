//! The two formats of a DOS program: .COM, a plain image, and .EXE, which starts with "MZ".

use vgarun_object::mz::{Header, PAGE_SIZE, has_signature};

use crate::interface::{Fix, Placement};
use crate::software::call::{Call, linear};
use crate::{FarAddress, LoadError};

/// The size of the PSP, in paragraphs.
pub(super) const PSP_SIZE: u16 = 0x10;
/// One segment, less the PSP and a word of stack.
const COM_LIMIT: usize = 0x1_0000 - 0x100 - 2;
/// The paragraphs of stack that a .COM program has at least, and the most that it can reach.
const COM_STACK: u32 = 0x10;
const SEGMENT_SIZE: u32 = 0x1000;

pub(super) struct Executable<'a> {
    image: &'a [u8],
    /// The paragraphs that it needs and that it would like, with its PSP.
    pub(super) least_size: u32,
    pub(super) most_size: u32,
    header: Option<Header>,
    /// The offset and segment of each word that holds a segment.
    relocations: &'a [[u8; 4]],
}

impl Executable<'_> {
    pub(super) fn parse(file: &[u8]) -> Result<Executable<'_>, LoadError> {
        if has_signature(file) {
            return Executable::parse_exe(file);
        }
        if file.len() > COM_LIMIT {
            return Err(LoadError::LargeCom(file.len()));
        }
        let least_size = (u32::from(PSP_SIZE) + file.len().div_ceil(16) as u32 + COM_STACK).min(SEGMENT_SIZE);
        Ok(Executable { image: file, least_size, most_size: u32::MAX, header: None, relocations: &[] })
    }

    fn parse_exe(file: &[u8]) -> Result<Executable<'_>, LoadError> {
        let damaged = LoadError::DamagedExe;
        let header = Header::parse(file).ok_or(damaged("its header is cut short"))?;
        let Header { pages, relocation_count, min_allocation: least, max_allocation: most, .. } = header;

        // DOS sets aside whole pages, and loads as much of them as the file has.
        let (start, end) = (header.image().start, usize::from(pages & 0x7FF) * PAGE_SIZE);
        let image = file.get(start..end.min(file.len())).filter(|image| !image.is_empty());
        let image = image.ok_or(damaged("it holds nothing after its header"))?;
        if file.len() + PAGE_SIZE < (Header { pages: pages & 0x7FF, ..header }).image().end {
            return Err(damaged("it is shorter than its header says"));
        }
        let entries = file.get(usize::from(header.relocation_table)..).unwrap_or_default().as_chunks().0;
        let relocations = entries.get(..relocation_count.into()).ok_or(damaged("its relocation table is cut short"))?;

        let size = u32::from(PSP_SIZE) + ((end - start) / 16) as u32;
        Ok(Executable {
            image,
            least_size: size + u32::from(least),
            most_size: if most == 0 { u32::MAX } else { size + u32::from(most.max(least)) },
            header: Some(header),
            relocations,
        })
    }

    pub(super) fn fits_in(&self, paragraphs: u16, call: &Call) -> bool {
        let needs_segment = self.header.is_none() && call.lacks(Fix::SmallCom);
        u32::from(paragraphs) >= if needs_segment { SEGMENT_SIZE } else { self.least_size }
    }

    /// Copies the image to `segment`, and adds `relocation` to the segments in it.
    pub(super) fn load(&self, call: &mut Call, segment: u16, relocation: u16) {
        call.set_bytes(linear(segment, 0), self.image);
        for &entry in self.relocations {
            let place = u32::from_le_bytes(entry);
            let address = linear(segment.wrapping_add((place >> 16) as u16), place as u16);
            let value = call.word(address);
            call.set_word(address, value.wrapping_add(relocation));
            call.duration += 1;
        }
    }

    /// Loads it between its PSP and `memory_end`, and sets the registers as DOS leaves them. Small programs rely on every one.
    pub(super) fn start(&self, call: &mut Call, psp: u16, memory_end: u16) -> Placement {
        // Asking for no memory beyond the image is how a linker says that it belongs at the top of memory.
        let loads_high = self.header.is_some_and(|header| header.min_allocation == 0 && header.max_allocation == 0);
        let base = if loads_high { memory_end - self.least_size as u16 } else { psp } + PSP_SIZE;
        self.load(call, base, base);
        let relocated = |segment: u16, offset| FarAddress::new(segment.wrapping_add(base), offset);
        let (entry, stack) = match &self.header {
            Some(header) => (relocated(header.cs, header.ip), relocated(header.ss, header.sp)),
            None => {
                // A RET then leads to the INT 20h at the start of the PSP.
                let top = (u32::from(memory_end - psp).min(SEGMENT_SIZE) * 16 - 2) as u16;
                call.set_word(linear(psp, top), 0);
                (FarAddress::new(psp, 0x100), FarAddress::new(psp, top))
            }
        };
        call.answer([0, 0, 0x00FF, psp]);
        let r = &mut *call.registers;
        r.set_location(entry);
        r.set_ss(stack.segment);
        r.set_sp(stack.offset);
        r.set_ds(psp);
        r.set_es(psp);
        r.set_si(entry.offset);
        r.set_di(stack.offset);
        r.set_bp(0x091C);
        let image = linear(base, 0)..linear(base, 0) + self.image.len() as u32;
        Placement { image, entry, psp: Some(psp), is_exe: self.header.is_some() }
    }
}
