//! Super VGA memory, kept so that it costs nothing until it is used, and so that snapshots stay small.

use std::ops::Range;
use std::sync::Arc;

use crate::super_vga::{BANK_SIZE, SUPER_SIZE};

const SIZE: usize = BANK_SIZE as usize;
const COUNT: usize = (SUPER_SIZE / BANK_SIZE) as usize;
static BLANK: [u8; SIZE] = [0; SIZE];

/// A bank takes no room until it is touched, and clones share it until it is touched again. Addresses wrap.
#[derive(Clone, Default)]
pub(crate) struct Banks(Vec<Option<Arc<Box<[u8]>>>>);

impl Banks {
    fn bank(&self, number: usize) -> &[u8] {
        self.0.get(number % COUNT).and_then(Option::as_deref).map_or(&BLANK, |bank| bank)
    }

    /// The box itself, so that it can be lent.
    pub(crate) fn bank_mut(&mut self, number: usize) -> &mut Box<[u8]> {
        self.0.resize(COUNT, None);
        Arc::make_mut(self.0[number % COUNT].get_or_insert_with(|| Arc::new(BLANK[..].into())))
    }

    /// The four planes that a byte lies among.
    pub(crate) fn planes(&self, byte: u32) -> [u8; 4] {
        self.bank(byte as usize / SIZE).as_chunks().0[byte as usize % SIZE / 4]
    }

    pub(crate) fn planes_mut(&mut self, byte: u32) -> &mut [u8; 4] {
        &mut self.bank_mut(byte as usize / SIZE).as_chunks_mut().0[byte as usize % SIZE / 4]
    }

    pub(crate) fn read(&self, start: u32, bytes: &mut [u8]) {
        for (bank, offset, part) in pieces(start, bytes.len()) {
            bytes[part.clone()].copy_from_slice(&self.bank(bank)[offset..][..part.len()]);
        }
    }

    pub(crate) fn write(&mut self, start: u32, bytes: &[u8]) {
        for (bank, offset, part) in pieces(start, bytes.len()) {
            self.bank_mut(bank)[offset..][..part.len()].copy_from_slice(&bytes[part]);
        }
    }

    pub(crate) fn used(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let touched = self.0.iter().enumerate().filter_map(|(number, bank)| Some((number, &bank.as_ref()?[..])));
        touched.filter(|&(_, bank)| bank != BLANK)
    }

    pub(crate) fn footprint(&self) -> usize {
        self.0.iter().flatten().map(|bank| SIZE / Arc::strong_count(bank)).sum()
    }
}

/// A bank of zeros is the same, touched or not.
impl PartialEq for Banks {
    fn eq(&self, other: &Banks) -> bool {
        self.used().eq(other.used())
    }
}

/// Cuts a run of bytes where banks end: each piece's bank, its offset there, and its place in the run.
fn pieces(start: u32, length: usize) -> impl Iterator<Item = (usize, usize, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = start as usize + done;
        let part = done..length.min(done + SIZE - at % SIZE);
        done = part.end;
        (!part.is_empty()).then_some((at / SIZE, at % SIZE, part))
    })
}
