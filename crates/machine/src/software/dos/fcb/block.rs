//! A file control block in the guest's memory.

use crate::software::call::Call;
use crate::software::dos::{Result, names};

// Offsets in the block.
const NAME: u32 = 0x01;
const BLOCK: u32 = 0x0C;
pub(super) const RECORD_SIZE: u32 = 0x0E;
pub(super) const FILE_SIZE: u32 = 0x10;
pub(super) const DATE_AND_TIME: u32 = 0x14;
/// The first of the bytes that are for DOS's own use.
pub(super) const RESERVED: u32 = 0x18;
/// Another of them: whether the file has been written since it was opened.
pub(super) const IS_WRITTEN: u32 = 0x19;
const RECORD: u32 = 0x20;
const RANDOM_RECORD: u32 = 0x21;

pub(super) const DEFAULT_RECORD_SIZE: u16 = 128;
const RECORDS_IN_BLOCK: u32 = 128;
/// An extended FCB has seven more bytes in front: this one first, and the attributes last.
pub(super) const EXTENDED: u8 = 0xFF;

#[derive(Clone, Copy)]
pub(super) struct Fcb {
    pub(super) at: u32,
    /// Present if it is an extended one.
    pub(super) attributes: Option<u8>,
}

impl Fcb {
    pub(super) fn at_ds_dx(call: &mut Call) -> Fcb {
        let at = call.ds_dx();
        let attributes = (call.byte(at) == EXTENDED).then(|| call.byte(at + 6));
        Fcb { at: if attributes.is_some() { at + 7 } else { at }, attributes }
    }

    /// The eleven characters at an offset, in upper case and with a `*` spelt out as `?`s.
    pub(super) fn characters(self, call: &mut Call, offset: u32) -> [u8; 11] {
        let mut characters: [u8; 11] = std::array::from_fn(|index| call.byte(self.at + offset + index as u32));
        for field in characters.chunks_mut(8) {
            let star = field.iter().position(|&byte| byte == b'*').unwrap_or(field.len());
            field[star..].fill(b'?');
        }
        characters.map(|byte| byte.to_ascii_uppercase())
    }

    pub(super) fn name(self, call: &mut Call) -> Result<[u8; 11]> {
        names::check_drive(call.byte(self.at))?;
        Ok(self.characters(call, NAME))
    }

    pub(super) fn record_size(self, call: &mut Call) -> u32 {
        if call.word(self.at + RECORD_SIZE) == 0 {
            call.set_word(self.at + RECORD_SIZE, DEFAULT_RECORD_SIZE);
        }
        call.word(self.at + RECORD_SIZE).into()
    }

    /// Opening a file leaves the record within the block for the program to set.
    pub(super) fn rewind_block(self, call: &mut Call) {
        call.set_word(self.at + BLOCK, 0);
    }

    /// The record that sequential access has reached.
    pub(super) fn current(self, call: &mut Call) -> u32 {
        u32::from(call.word(self.at + BLOCK)) * RECORDS_IN_BLOCK + u32::from(call.byte(self.at + RECORD))
    }

    pub(super) fn set_current(self, call: &mut Call, record: u32) {
        call.set_word(self.at + BLOCK, (record / RECORDS_IN_BLOCK) as u16);
        call.set_byte(self.at + RECORD, (record % RECORDS_IN_BLOCK) as u8);
    }

    pub(super) fn random(self, call: &mut Call) -> u32 {
        call.dword(self.at + RANDOM_RECORD) & self.random_mask(call)
    }

    pub(super) fn set_random(self, call: &mut Call, record: u32) {
        let (mask, old) = (self.random_mask(call), call.dword(self.at + RANDOM_RECORD));
        call.set_dword(self.at + RANDOM_RECORD, old & !mask | record & mask);
    }

    /// The field's last byte counts only for small records. The FCB in a PSP has no room for it.
    fn random_mask(self, call: &mut Call) -> u32 {
        if self.record_size(call) < 64 { u32::MAX } else { 0x00FF_FFFF }
    }
}
