//! Reading and writing records, between a file and the disk transfer area.

use super::block::{DATE_AND_TIME, FILE_SIZE, Fcb, IS_WRITTEN};
use crate::software::call::Call;
use crate::software::dos::files::{ask, ask_for_data, ask_to_open};
use crate::software::dos::handles::Stream;
use crate::software::dos::{Dos, Result, date, names};
use crate::{DosError, DosPath, FileId, FileRequest};

// What AL tells.
const DONE: u8 = 0;
const END_OF_FILE_OR_DISK: u8 = 1;
const SEGMENT_TOO_SMALL: u8 = 2;
const PART_OF_A_RECORD: u8 = 3;

impl Dos {
    /// Functions 14h and 15h take the next record, 21h and 22h the random one, and 27h and 28h CX records from there.
    pub(super) fn transfer_records(&mut self, call: &mut Call, fcb: Fcb, function: u8) {
        let (is_sequential, is_block) = (function <= 0x15, function >= 0x27);
        let first = if is_sequential { fcb.current(call) } else { fcb.random(call) };
        let (size, wanted) = (fcb.record_size(call), if is_block { call.registers.cx().into() } else { 1 });
        let count = wanted.min((0x1_0000 - u32::from(self.dta.offset)) / size);
        let (offset, length) = (first.wrapping_mul(size), count * size);

        let moved = self.path_of_open(call, fcb).and_then(|path| match function {
            _ if count == 0 && wanted > 0 => Ok(0),
            0x14 | 0x21 | 0x27 => self.read_records(call, path, offset, length, size),
            _ => self.write_records(call, fcb, path, offset, length),
        });
        self.last_error = moved.err().or(self.last_error);
        let records = moved.unwrap_or(0).div_ceil(size);
        call.registers.set_al(match moved {
            Ok(bytes) if bytes % size != 0 => PART_OF_A_RECORD,
            Ok(bytes) if bytes == length && count < wanted => SEGMENT_TOO_SMALL,
            Ok(bytes) if bytes == length => DONE,
            _ => END_OF_FILE_OR_DISK,
        });

        let next = first.wrapping_add(records);
        fcb.set_current(call, if is_sequential || is_block { next } else { first });
        if is_block {
            fcb.set_random(call, next);
            call.registers.set_cx(records as u16);
        }
    }

    /// Function 10h. A file that was written gets the size and time that its FCB has. That is how one ends within a
    /// record, and how a copy keeps its date.
    pub(super) fn close_fcb(&mut self, call: &mut Call, fcb: Fcb) -> Result {
        let (path, size) = (self.path_of_open(call, fcb)?, call.dword(fcb.at + FILE_SIZE));
        if call.byte(fcb.at + IS_WRITTEN) != 1 || names::device(&path).is_some() {
            return Ok(());
        }
        call.set_byte(fcb.at + IS_WRITTEN, 0);
        self.marks.set_stamp(&path, Some(call.dword(fcb.at + DATE_AND_TIME).rotate_left(16)));
        with_file(call, path, true, |call, file| ask(call, FileRequest::Resize { file, size }).map(drop))
    }

    /// Returns how many bytes came from the file. Zeros fill up the last record.
    fn read_records(&mut self, call: &mut Call, path: DosPath, offset: u32, length: u32, size: u32) -> Result<u32> {
        const HALF_SEGMENT: u32 = 0x8000;
        let mut bytes = Vec::new();
        if names::device(&path).is_none() {
            with_file(call, path, false, |call, file| {
                for done in (0..length).step_by(HALF_SEGMENT as usize) {
                    let part = (length - done).min(HALF_SEGMENT) as u16;
                    bytes.extend(ask_for_data(call, file, offset.saturating_add(done), part)?);
                }
                Ok(())
            })?;
        }
        let moved = bytes.len() as u32;
        bytes.resize(moved.next_multiple_of(size) as usize, 0);
        call.set_bytes(self.dta.linear(), &bytes);
        Ok(moved)
    }

    /// Writing nothing makes the file end at `offset`.
    fn write_records(&mut self, call: &mut Call, fcb: Fcb, path: DosPath, offset: u32, length: u32) -> Result<u32> {
        let bytes = call.bytes(self.dta.linear(), length as usize);
        let end = offset.checked_add(length).ok_or(DosError::DiskFull)?;
        self.marks.check_writable(&path)?;
        match names::device(&path) {
            Some(Stream::Console) => self.console.terminal.print(call, &bytes),
            Some(_) => {}
            None => with_file(call, path, true, |call, file| match length {
                0 => ask(call, FileRequest::Resize { file, size: end }).map(drop),
                _ => ask(call, FileRequest::Write { file, offset, bytes }).map(drop),
            })?,
        }
        let size = if length == 0 { end } else { end.max(call.dword(fcb.at + FILE_SIZE)) };
        call.set_dword(fcb.at + FILE_SIZE, size);
        let now = date::stamp(call.board.cmos.time(call.now));
        call.set_dword(fcb.at + DATE_AND_TIME, now.rotate_left(16));
        call.set_byte(fcb.at + IS_WRITTEN, 1);
        Ok(length)
    }
}

fn with_file(call: &mut Call, path: DosPath, write: bool, work: impl FnOnce(&mut Call, FileId) -> Result) -> Result {
    let file = ask_to_open(call, FileRequest::Open { path, write })?;
    let result = work(call, file);
    result.and(call.host.file(FileRequest::Close { file }).map(drop))
}
