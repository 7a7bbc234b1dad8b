//! INT 16h: the BIOS key buffer, and the piped input that feeds it. A key is a word, with its scancode above its character.

use vgarun_cpu::Memory;

use super::data;
use crate::Key;
use crate::interface::notice::Subject;
use crate::software::call::{Call, INTERRUPT_FLAG, Outcome, ZERO_FLAG, linear};

const DATA_SEGMENT: u16 = 0x40;
/// In AH, it asks for the 101-key keyboard's form of a function.
const ENHANCED: u8 = 0x10;

pub(super) fn power_on(call: &mut Call) {
    for pointer in [data::KEY_HEAD, data::KEY_TAIL, data::KEY_BUFFER_START] {
        call.set_word(pointer, 0x1E);
    }
    call.set_word(data::KEY_BUFFER_END, 0x3E);
    call.set_byte(data::KEYBOARD_KIND, 0x10); // 101 keys
}

pub(crate) fn service(call: &mut Call) -> Outcome {
    let registers = *call.registers;
    match (registers.ah(), registers.al()) {
        (0x00 | 0x10, _) => {
            let Some(key) = next_key(call, true) else { return Outcome::NeedsKey };
            remove(call);
            call.registers.set_ax(key);
        }
        (0x01 | 0x11, _) => {
            let key = next_key(call, false);
            call.registers.set_ax(key.unwrap_or(registers.ax()));
            call.return_flag(ZERO_FLAG, key.is_none());
            call.return_flag(INTERRUPT_FLAG, true); // as IBM's BIOS leaves it
        }
        (0x02, _) => {
            let shifts = call.byte(data::SHIFT_STATE);
            call.registers.set_al(shifts);
        }
        (0x12, _) => {
            const RIGHT_CTRL_AND_ALT: u8 = 0x0C;
            let held = call.byte(data::LEFT_KEYS) | call.byte(data::KEYBOARD_KIND) & RIGHT_CTRL_AND_ALT;
            let shifts = call.byte(data::SHIFT_STATE);
            call.registers.set_ax(u16::from_be_bytes([held, shifts]));
        }
        (0x03, 0x05) => call.board.keyboard.set_typematic((registers.bh() & 3) << 5 | registers.bl() & 0x1F),
        (0x05, _) => {
            let is_full = slot_after(call, data::KEY_TAIL) == call.word(data::KEY_HEAD);
            if !is_full {
                store(call, registers.cx());
            }
            call.registers.set_al(is_full.into());
        }
        (0x55, _) => {} // Microsoft's BASICs announce themselves to resident tools.
        (function, _) => call.report(Subject::Function(0x16, function)),
    }
    Outcome::Done
}

/// The key that the function in AH sees next. The older functions drop what the 84-key keyboard could not type.
fn next_key(call: &mut Call, wait: bool) -> Option<u16> {
    const GREY: u8 = 0xE0;
    // A program may have moved the buffer's tail to where the head never comes.
    for _ in 0..u8::MAX {
        let key = peek(call, wait)?;
        return Some(u16::from_be_bytes(match key.to_be_bytes() {
            same if call.registers.ah() & ENHANCED != 0 => same,
            [GREY, b'/'] => [Key::Slash as u8, b'/'],
            [GREY, character] => [Key::Enter as u8, character],
            [0x85..=0xFF, _] => {
                remove(call);
                continue;
            }
            [scancode @ 1..=0xFF, GREY] => [scancode, 0],
            same => same,
        }));
    }
    None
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
    store(call, key);
    Some(key)
}

/// The oldest key in the buffer, without asking the pipe.
pub(crate) fn typed(call: &Call) -> Option<u16> {
    let head = call.peek_word(data::KEY_HEAD);
    (head != call.peek_word(data::KEY_TAIL)).then(|| call.peek_word(linear(DATA_SEGMENT, head)))
}

/// Removes the key that [`peek`] has found.
pub(crate) fn remove(call: &mut Call) {
    let next = slot_after(call, data::KEY_HEAD);
    call.set_word(data::KEY_HEAD, next);
}

fn store(call: &mut Call, key: u16) {
    let (tail, next) = (call.word(data::KEY_TAIL), slot_after(call, data::KEY_TAIL));
    call.set_word(linear(DATA_SEGMENT, tail), key);
    call.set_word(data::KEY_TAIL, next);
}

pub(crate) fn flush(call: &mut Call) {
    let tail = call.word(data::KEY_TAIL);
    call.set_word(data::KEY_HEAD, tail);
}

fn slot_after(call: &mut Call, pointer: u32) -> u16 {
    let next = call.word(pointer).wrapping_add(2);
    if next < call.word(data::KEY_BUFFER_END) { next } else { call.word(data::KEY_BUFFER_START) }
}

/// Sets the two locks as the keyboard handler would have, had their keys been pressed.
pub(crate) fn set_locks(memory: &mut Memory, caps: bool, num: bool) {
    const CAPS_LOCK: u8 = 0x40;
    const NUM_LOCK: u8 = 0x20;
    let others = memory.read(data::SHIFT_STATE) & !(CAPS_LOCK | NUM_LOCK);
    memory.write(data::SHIFT_STATE, others | if caps { CAPS_LOCK } else { 0 } | if num { NUM_LOCK } else { 0 });
}
