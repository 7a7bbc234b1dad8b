//! Copying to and from extended memory. Addresses and lengths here are in bytes.

use super::{BOTTOM, Error, Result, TOP, Xms};
use crate::software::call::{Call, linear};

/// What real mode reaches.
const REACH: u32 = BOTTOM * 1024;

impl Xms {
    /// Function 0Bh. DS:SI points at a length, and at a handle and offset for the source and for the target.
    pub(super) fn move_block(&mut self, call: &mut Call) -> Result {
        let request = call.ds_si();
        let length = call.dword(request);
        let from = self.locate(call, request + 4, length, [Error::BadSourceHandle, Error::BadSourceOffset])?;
        let to = self.locate(call, request + 10, length, [Error::BadTargetHandle, Error::BadTargetOffset])?;
        // The standard asks for an even length. DOSBox does not, and programs written there count on that.
        self.copy(from, to, length, call);
        Ok(())
    }

    /// With handle 0, the offset is a far pointer.
    fn locate(&self, call: &mut Call, field: u32, length: u32, [bad_handle, bad_offset]: [Error; 2]) -> Result<u32> {
        let (start, offset, size) = match (call.word(field), call.dword(field + 2)) {
            (0, pointer) => (0, linear((pointer >> 16) as u16, pointer as u16), REACH),
            (handle, offset) => {
                let block = self.blocks.get(&handle).ok_or(bad_handle)?;
                (block.start * 1024, offset, block.size * 1024)
            }
        };
        let room = size.checked_sub(offset).ok_or(bad_offset)?;
        if length <= room { Ok(start + offset) } else { Err(Error::BadLength) }
    }

    /// INT 15h, function 87h: CX words, between the bases of the third and fourth descriptors at ES:SI.
    pub(super) fn move_by_descriptors(&mut self, call: &mut Call) {
        let table = linear(call.registers.es(), call.registers.si());
        let [from, to] = [0x12, 0x1A].map(|base| call.dword(table + base) % (TOP * 1024));
        self.copy(from, to, u32::from(call.registers.cx()) * 2, call);
    }

    pub(super) fn copy(&mut self, from: u32, to: u32, length: u32, call: &mut Call) {
        let within_reach = |address: u32| REACH.saturating_sub(address).min(length) as usize;
        let mut bytes = call.block(from, within_reach(from));
        bytes.resize(length as usize, 0);
        self.memory.read(from as usize + within_reach(from), &mut bytes[within_reach(from)..]);
        let (near, far) = bytes.split_at(within_reach(to));
        call.set_block(to, near);
        self.memory.write(to as usize + near.len(), far);
        call.spend_on_bytes(bytes.len());
    }
}
