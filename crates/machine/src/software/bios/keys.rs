//! The BIOS key buffer as DOS reads it, and the piped input that feeds it.

use vgarun_cpu::Memory;

use super::data;
use crate::{
    Key,
    interface::notice::Subject,
    software::call::{Call, linear},
};

const DATA_SEGMENT: u16 = 0x40;

pub(super) fn power_on(call: &mut Call) {
    for pointer in [data::KEY_HEAD, data::KEY_TAIL, data::KEY_BUFFER_START] {
        call.set_word(pointer, 0x1E);
    }
    call.set_word(data::KEY_BUFFER_END, 0x3E);
    call.set_byte(data::KEYBOARD_KIND, 0x10); // 101 keys
}

/// The functions of INT 16h that the ROM passes on.
pub(crate) fn service(call: &mut Call) {
    let registers = &mut *call.registers;
    match registers.ax() {
        0x0305 => call.board.keyboard.set_typematic((registers.bh() & 3) << 5 | registers.bl() & 0x1F),
        0x5500..=0x55FF => {} // Microsoft's BASICs announce themselves to resident tools.
        _ => call.report(Subject::Function(0x16, call.registers.ah())),
    }
}

/// The oldest key in the buffer. If there is none, the pipe is asked for one.
pub(crate) fn peek(call: &mut Call, wait: bool) -> Option<u16> {
    let head = call.word(data::KEY_HEAD);
    if head != call.word(data::KEY_TAIL) {
        return Some(call.word(linear(DATA_SEGMENT, head)));
    }
    let character = call.pipe.read(call.host, wait)?;
    // A control character is a letter with Ctrl, unless it has a key of its own.
    let typing = Key::typing(character.into()).or(Key::typing((character | 0x40).into()).filter(|_| character < b' '));
    let key = u16::from_be_bytes([typing.map_or(0, |(key, _)| key as u8), character]);
    call.set_word(linear(DATA_SEGMENT, head), key);
    advance(call, data::KEY_TAIL);
    Some(key)
}

/// The oldest key in the buffer, without asking the pipe.
pub(crate) fn typed(call: &Call) -> Option<u16> {
    let head = call.peek_word(data::KEY_HEAD);
    (head != call.peek_word(data::KEY_TAIL)).then(|| call.peek_word(linear(DATA_SEGMENT, head)))
}

/// Removes the key that [`peek`] has found.
pub(crate) fn remove(call: &mut Call) {
    advance(call, data::KEY_HEAD);
}

pub(crate) fn flush(call: &mut Call) {
    let tail = call.word(data::KEY_TAIL);
    call.set_word(data::KEY_HEAD, tail);
}

fn advance(call: &mut Call, pointer: u32) {
    let next = call.word(pointer).wrapping_add(2);
    let next = if next < call.word(data::KEY_BUFFER_END) { next } else { call.word(data::KEY_BUFFER_START) };
    call.set_word(pointer, next);
}

/// Sets the two locks as the keyboard handler would have, had their keys been pressed.
pub(crate) fn set_locks(memory: &mut Memory, caps: bool, num: bool) {
    const CAPS_LOCK: u8 = 0x40;
    const NUM_LOCK: u8 = 0x20;
    let others = memory.read(data::SHIFT_STATE) & !(CAPS_LOCK | NUM_LOCK);
    memory.write(data::SHIFT_STATE, others | if caps { CAPS_LOCK } else { 0 } | if num { NUM_LOCK } else { 0 });
}
