//! The program segment prefix (PSP): the 256 bytes before a program, which tell it how it was started.

use std::ops::Range;

use super::executable::PSP_SIZE;
use super::handles::{DEFAULT_LIMIT, HIGHEST_LIMIT};
use super::names::FcbName;
use super::process::SHELL_PSP;
use crate::FarAddress;
use crate::hardware::board::memory_map::VIDEO_MEMORY;
use crate::software::bios::rom::vector_address;
use crate::software::call::{Call, linear};

pub(super) const MEMORY_END: u32 = 0x02;
const CPM_CALL: u32 = 0x05;
/// The vectors 22h, 23h and 24h, which are restored when the program ends. The first is where its parent goes on.
pub(super) const VECTORS: u32 = 0x0A;
pub(super) const PARENT: u32 = 0x16;
const HANDLES: u16 = 0x18;
pub(super) const ENVIRONMENT: u32 = 0x2C;
pub(super) const HANDLE_COUNT: u32 = 0x32;
pub(super) const HANDLE_POINTER: u32 = 0x34;
const PREVIOUS: u32 = 0x38;
const VERSION: u32 = 0x40;
const DOS_CALL: u32 = 0x50;
pub(super) const FCBS: [u32; 2] = [0x5C, 0x6C];
pub(super) const TAIL: u16 = 0x80;

/// `int 20h`, with which every PSP begins.
const SIGNATURE: [u8; 2] = [0xCD, 0x20];
const SIZE: usize = PSP_SIZE as usize * 16;
const SAVED_VECTORS_SIZE: usize = 12;

pub(super) fn write(call: &mut Call, segment: u16, parent: u16, environment: u16, memory_end: u16, tail: &[u8]) {
    let at = linear(segment, 0);
    call.set_bytes(at, &[0; SIZE]);
    call.set_bytes(at, &SIGNATURE);
    call.set_word(at + PARENT, parent);
    call.set_bytes(linear(segment, HANDLES), &[&[1, 1, 1, 0, 2][..], &[0xFF; 15]].concat());
    call.set_word(at + ENVIRONMENT, environment);
    call.set_bytes(at + DOS_CALL, &[0xCD, 0x21, 0xCB]); // int 21h, retf
    write_own_fields(call, segment, memory_end);

    let mut arguments = tail.split(|byte| byte.is_ascii_whitespace() || b",;=".contains(byte));
    for fcb in FCBS {
        let argument = arguments.find(|argument| !argument.is_empty());
        call.set_bytes(at + fcb, &FcbName::parse(argument.unwrap_or_default()).bytes());
    }
    call.set_bytes(linear(segment, TAIL), &[&[tail.len() as u8], tail, b"\r"].concat());
}

pub(super) fn copy(call: &mut Call, from: u16, to: u16, memory_end: u16) {
    let bytes = call.bytes(linear(from, 0), SIZE);
    call.set_bytes(linear(to, 0), &bytes);
    write_own_fields(call, to, memory_end);
}

/// The fields that a copy does not take from its original.
fn write_own_fields(call: &mut Call, segment: u16, memory_end: u16) {
    let at = linear(segment, 0);
    call.set_word(at + MEMORY_END, memory_end);
    let vectors = call.bytes(vector_address(0x22), SAVED_VECTORS_SIZE);
    call.set_bytes(at + VECTORS, &vectors);
    call.set_word(at + HANDLE_COUNT, DEFAULT_LIMIT as u16);
    call.set_pointer(at + HANDLE_POINTER, FarAddress::new(segment, HANDLES));
    call.set_dword(at + PREVIOUS, u32::MAX);
    call.set_word(at + VERSION, super::VERSION);
}

/// The addresses of a PSP's table of handles. Small programs use their PSP as scratch memory, and then it has none.
pub(super) fn handle_table(call: &Call, segment: u16) -> Range<u32> {
    let word = |field| call.peek_word(linear(segment, 0) + field);
    let (start, count) = (linear(word(HANDLE_POINTER + 2), word(HANDLE_POINTER)), word(HANDLE_COUNT));
    let is_intact = word(0).to_le_bytes() == SIGNATURE
        && (DEFAULT_LIMIT..=HIGHEST_LIMIT).contains(&count.into())
        && (linear(SHELL_PSP, 0)..VIDEO_MEMORY.start).contains(&start);
    if is_intact { start..start + u32::from(count) } else { 0..0 }
}

/// CP/M programs reach the system by `call 5`, and take the offset of the far call there for the size of their memory.
pub(super) fn write_cpm_call(call: &mut Call, segment: u16, entry: FarAddress) {
    const FAR_CALL: u8 = 0x9A;
    let at = linear(segment, 0);
    let paragraphs = call.word(at + MEMORY_END).wrapping_sub(segment).min(0x0FFF).saturating_sub(PSP_SIZE);
    let target = FarAddress::new((entry.linear() / 16) as u16 - paragraphs, paragraphs * 16);
    call.set_byte(at + CPM_CALL, FAR_CALL);
    call.set_pointer(at + CPM_CALL + 1, target);
}

/// Puts back the vectors that a program began with, and returns where its parent goes on.
pub(super) fn restore_vectors(call: &mut Call, segment: u16) -> FarAddress {
    let vectors = call.bytes(linear(segment, 0) + VECTORS, SAVED_VECTORS_SIZE);
    call.set_bytes(vector_address(0x22), &vectors);
    call.pointer(vector_address(0x22))
}
