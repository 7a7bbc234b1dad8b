//! The memory beyond the first megabyte, kept so that snapshots stay small.

use std::{ops::Range, sync::Arc};

pub(super) const PAGE_SIZE: usize = 0x4000;

type Page = [u8; PAGE_SIZE];

/// Bytes that start as zeros. A page takes no room until it changes, and clones share it until it changes again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pages(Vec<Option<Arc<Page>>>);

impl Pages {
    pub(super) fn page(&self, number: usize) -> &Page {
        self.0.get(number).and_then(Option::as_deref).unwrap_or(&[0; PAGE_SIZE])
    }

    pub(super) fn read(&self, start: usize, length: usize) -> Vec<u8> {
        pieces(start, length).map(|(number, within)| &self.page(number)[within]).collect::<Vec<_>>().concat()
    }

    pub(super) fn write(&mut self, start: usize, mut bytes: &[u8]) {
        for (number, within) in pieces(start, bytes.len()) {
            let piece;
            (piece, bytes) = bytes.split_at(within.len());
            if self.page(number)[within.clone()] != *piece {
                self.0.resize(self.0.len().max(number + 1), None);
                let page = self.0[number].get_or_insert_with(|| Arc::new([0; PAGE_SIZE]));
                Arc::make_mut(page)[within].copy_from_slice(piece);
            }
        }
    }

    pub(super) fn truncate(&mut self, pages: usize) {
        self.0.truncate(pages);
    }

    /// The host's bytes that it takes, with each shared page divided among its owners.
    pub(super) fn footprint(&self) -> usize {
        self.0.iter().flatten().map(|page| PAGE_SIZE / Arc::strong_count(page)).sum()
    }
}

/// Each page that a run of bytes touches, and the part of it.
fn pieces(start: usize, length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let end = start + length;
    (start / PAGE_SIZE..end.div_ceil(PAGE_SIZE)).map(move |number| {
        let first = number * PAGE_SIZE;
        (number, start.saturating_sub(first)..(end - first).min(PAGE_SIZE))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_costs_only_the_pages_that_change() {
        let mut pages = Pages::default();
        pages.write(100 * PAGE_SIZE - 2, b"edge");
        pages.write(0, &[0; PAGE_SIZE]);
        assert_eq!(pages.footprint(), 2 * PAGE_SIZE);

        let snapshot = pages.clone();
        pages.write(100 * PAGE_SIZE - 2, b"edgy");
        assert_eq!(pages.footprint() + snapshot.footprint(), 3 * PAGE_SIZE);
        assert_eq!([&snapshot, &pages].map(|pages| pages.read(100 * PAGE_SIZE - 3, 5)), [b"\0edge", b"\0edgy"]);
    }
}
