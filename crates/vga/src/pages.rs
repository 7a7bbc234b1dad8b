//! Large memory, kept so that it costs nothing until it is used, and so that snapshots stay small.

use std::ops::Range;
use std::sync::Arc;

/// `COUNT` pages of `SIZE` bytes, which start as zeros. A page takes no room until it changes, and clones share it until
/// it changes again. Addresses wrap.
#[derive(Clone, Debug, Default)]
pub struct Pages<const SIZE: usize, const COUNT: usize>(Vec<Option<Arc<Box<[u8]>>>>);

impl<const SIZE: usize, const COUNT: usize> Pages<SIZE, COUNT> {
    /// The bytes of one page.
    pub fn page(&self, number: usize) -> &[u8] {
        self.0.get(number % COUNT).and_then(Option::as_deref).map_or(&[0; SIZE], |page| page)
    }

    /// The box itself, so that it can be lent.
    pub(crate) fn page_mut(&mut self, number: usize) -> &mut Box<[u8]> {
        self.0.resize(self.0.len().max(number % COUNT + 1), None);
        Arc::make_mut(self.0[number % COUNT].get_or_insert_with(|| Arc::new(vec![0; SIZE].into())))
    }

    /// Fills `bytes` from an address on.
    pub fn read(&self, start: usize, bytes: &mut [u8]) {
        for (number, offset, part) in Self::pieces(start, bytes.len()) {
            bytes[part.clone()].copy_from_slice(&self.page(number)[offset..][..part.len()]);
        }
    }

    /// Stores `bytes` from an address on.
    pub fn write(&mut self, start: usize, bytes: &[u8]) {
        for (number, offset, part) in Self::pieces(start, bytes.len()) {
            if !self.page(number)[offset..].starts_with(&bytes[part.clone()]) {
                self.page_mut(number)[offset..][..part.len()].copy_from_slice(&bytes[part]);
            }
        }
    }

    /// Returns all but the first `count` pages to zeros.
    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }

    /// Each page that is not all zeros, with its number.
    pub(crate) fn used(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let touched = self.0.iter().enumerate().filter_map(|(number, page)| Some((number, &page.as_ref()?[..])));
        touched.filter(|&(_, page)| page != [0; SIZE])
    }

    /// The host's bytes that it takes, with each shared page divided among its owners.
    pub fn footprint(&self) -> usize {
        self.0.iter().flatten().map(|page| SIZE / Arc::strong_count(page)).sum()
    }

    /// Cuts a run of bytes where pages end: each piece's page, its offset there, and its place in the run.
    fn pieces(start: usize, length: usize) -> impl Iterator<Item = (usize, usize, Range<usize>)> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let at = start + done;
            let part = done..length.min(done + SIZE - at % SIZE);
            done = part.end;
            (!part.is_empty()).then_some((at / SIZE, at % SIZE, part))
        })
    }
}

/// A page of zeros is the same, touched or not.
impl<const SIZE: usize, const COUNT: usize> PartialEq for Pages<SIZE, COUNT> {
    fn eq(&self, other: &Self) -> bool {
        self.used().eq(other.used())
    }
}

#[cfg(test)]
mod tests {
    const SIZE: usize = 0x4000;

    #[test]
    fn a_clone_costs_only_the_pages_that_change() {
        let mut pages = super::Pages::<SIZE, 128>::default();
        pages.write(100 * SIZE - 2, b"edge");
        pages.write(0, &[0; SIZE]);
        assert_eq!(pages.footprint(), 2 * SIZE);

        let snapshot = pages.clone();
        pages.write(100 * SIZE - 2, b"edgy");
        assert_eq!(pages.footprint() + snapshot.footprint(), 3 * SIZE);
        for (pages, expected) in [(snapshot, b"\0edge"), (pages, b"\0edgy")] {
            let mut bytes = [1; 5];
            pages.read(100 * SIZE - 3, &mut bytes);
            assert_eq!(&bytes, expected);
        }
    }
}
