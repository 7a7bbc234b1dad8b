//! As much of an .EXE's header as it takes to place its symbols.

use std::ops::Range;

const PAGE_SIZE: usize = 512;

pub(super) struct ExeHeader {
    /// The bytes of the file that are loaded.
    pub(super) image: Range<usize>,
    /// The position of the first instruction.
    pub(super) entry: i32,
}

impl ExeHeader {
    pub(super) fn of(file: &[u8]) -> Option<ExeHeader> {
        let fields = file.first_chunk::<24>().filter(|_| file.starts_with(b"MZ") || file.starts_with(b"ZM"))?;
        let [_, last_page, pages, _, paragraphs, .., ip, cs]: [u16; 12] =
            std::array::from_fn(|index| u16::from_le_bytes([fields[2 * index], fields[2 * index + 1]]));
        let unused = (PAGE_SIZE - usize::from(last_page) % PAGE_SIZE) % PAGE_SIZE;
        let end = (usize::from(pages) * PAGE_SIZE).saturating_sub(unused);
        // A program that was made from a .COM has CS = -10h.
        let segment = if cs >= 0xF000 { i32::from(cs as i16) } else { i32::from(cs) };
        Some(ExeHeader { image: usize::from(paragraphs) * 16..end, entry: segment * 16 + i32::from(ip) })
    }
}
