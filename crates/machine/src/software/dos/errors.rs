//! Function 59h, which tells more of the last error.

use crate::DosError;
use crate::software::call::Call;

// What kind of error it was.
const OUT_OF_SOMETHING: u8 = 0x01;
const FORBIDDEN: u8 = 0x03;
const PROGRAMS_FAULT: u8 = 0x07;
const NOT_FOUND: u8 = 0x08;
const BAD_FORMAT: u8 = 0x09;
const ALREADY_THERE: u8 = 0x0C;

// What the program should do.
const ASK_AGAIN: u8 = 3;
const TIDY_AND_STOP: u8 = 4;
const STOP_AT_ONCE: u8 = 5;

// Where it happened.
const UNKNOWN: u8 = 1;
const DISK: u8 = 2;
const MEMORY: u8 = 5;

pub(super) fn explain(call: &mut Call, error: Option<DosError>) {
    use DosError::*;
    let (class, action, place) = match error {
        None => (0, 0, 0),
        Some(InvalidFunction | InvalidHandle | InvalidAccessMode) => (PROGRAMS_FAULT, TIDY_AND_STOP, UNKNOWN),
        Some(FileNotFound | PathNotFound | InvalidDrive | NoMoreFiles) => (NOT_FOUND, ASK_AGAIN, DISK),
        Some(TooManyOpenFiles | DiskFull) => (OUT_OF_SOMETHING, TIDY_AND_STOP, UNKNOWN),
        Some(AccessDenied | CurrentFolder) => (FORBIDDEN, ASK_AGAIN, DISK),
        Some(ArenaDestroyed) => (PROGRAMS_FAULT, STOP_AT_ONCE, MEMORY),
        Some(OutOfMemory) => (OUT_OF_SOMETHING, TIDY_AND_STOP, MEMORY),
        Some(InvalidBlock) => (PROGRAMS_FAULT, TIDY_AND_STOP, MEMORY),
        Some(InvalidFormat) => (BAD_FORMAT, ASK_AGAIN, UNKNOWN),
        Some(FileExists) => (ALREADY_THERE, ASK_AGAIN, DISK),
    };
    call.registers.set_ax(error.map_or(0, |error| error as u16));
    call.registers.set_bx(u16::from_be_bytes([class, action]));
    call.registers.set_ch(place);
}
