//! Writes guest programs. Random bytes alone would seldom get as far as a device or a service.

use arbitrary::{Result, Unstructured};

/// Names for DOS calls, each at one of the `NAMES` in the PSP.
pub(crate) const ARGUMENTS: &str = "a.com\0*.*\0dir\0";
const NAMES: [u16; 3] = [0x82, 0x88, 0x8C];

const MOST_ACTIONS: usize = 200;
const VECTORS: [u8; 14] = [0x21, 0x21, 0x21, 0x21, 0x10, 0x10, 0x10, 0x13, 0x15, 0x16, 0x1A, 0x29, 0x2F, 0x33];
const PC_PORTS: [u16; 14] = [0x20, 0x21, 0x40, 0x41, 0x42, 0x43, 0x60, 0x61, 0x64, 0x70, 0x71, 0x92, 0xA0, 0xA1];
const SEGMENTS: [u16; 6] = [0xA000, 0xB800, 0xB000, 0x0040, 0x0000, 0xFFFF];

/// The opcodes that move a word into AX, BX, CX, DX, SI, DI and BP.
const MOVES: [u8; 7] = [0xB8, 0xBB, 0xB9, 0xBA, 0xBE, 0xBF, 0xBD];
const JUMP_TO_SELF: [u8; 2] = [0xEB, 0xFE];

/// A program that does what the `choices` say, and then spins.
pub(crate) fn code(choices: &mut Unstructured) -> Result<Vec<u8>> {
    let mut code = Vec::new();
    for _ in 0..MOST_ACTIONS {
        if !choices.is_empty() {
            code.extend(action(choices)?);
        }
    }
    code.extend(JUMP_TO_SELF);
    Ok(code)
}

/// A program that asks DOS for each kind of answer that a recording holds, over and over.
pub(crate) fn asking_code() -> Vec<u8> {
    const HANDLE: u16 = 5;
    let [file, pattern, folder] = NAMES;
    let calls = [
        [0x3D02, 0, 0, file],
        [0x3F00, HANDLE, 4, 0x8000],
        [0x4202, HANDLE, 0, 0],
        [0x4000, HANDLE, 4, 0x8000],
        [0x5700, HANDLE, 0, 0],
        [0x3E00, HANDLE, 0, 0],
        [0x4300, 0, 0, file],
        [0x3B00, 0, 0, folder],
        [0x1A00, 0, 0, 0x8000],
        [0x4E00, 0, 0x10, pattern],
        [0x4F00, 0, 0, 0],
        [0x0600, 0, 0, 0xFF],
    ];
    // mov ax, 100h; jmp ax
    let again = [0xB8, 0x00, 0x01, 0xFF, 0xE0];
    calls.iter().flat_map(|words| call(0x21, words)).chain(again).collect()
}

fn action(choices: &mut Unstructured) -> Result<Vec<u8>> {
    Ok(match choices.int_in_range(0..=9)? {
        0..=3 => {
            let vector = *choices.choose(&VECTORS)?;
            let mut words = vec![choices.arbitrary()?];
            for _ in 0..choices.int_in_range(0..=MOVES.len() - 1)? {
                words.push(word(choices)?);
            }
            call(vector, &words)
        }
        4..=6 => {
            let port =
                if choices.arbitrary()? { choices.int_in_range(0x3B4..=0x3DA)? } else { *choices.choose(&PC_PORTS)? };
            // out dx, ax; out dx, al; in al, dx
            let access = *choices.choose(&[0xEF, 0xEE, 0xEC])?;
            [load(&[choices.arbitrary()?, 0, 0, port]), vec![access]].concat()
        }
        7 => {
            let [segment, offset, count] = [*choices.choose(&SEGMENTS)?, word(choices)?, word(choices)? % 0x100];
            // mov es, bx; rep stosb; push cs; pop es
            [load(&[choices.arbitrary()?, segment, count, 0, 0, offset]), vec![0x8E, 0xC3, 0xF3, 0xAA, 0x0E, 0x07]]
                .concat()
        }
        _ => {
            let length = choices.int_in_range(1..=16)?.min(choices.len());
            choices.bytes(length)?.into()
        }
    })
}

fn word(choices: &mut Unstructured) -> Result<u16> {
    match choices.int_in_range(0..=3)? {
        0 => choices.int_in_range(0..=7),
        1 => choices.choose(&NAMES).copied(),
        2 => choices.choose(&[0x00FF, 0x7FFF, 0x8000, 0xFFFF]).copied(),
        _ => choices.arbitrary(),
    }
}

fn call(vector: u8, words: &[u16]) -> Vec<u8> {
    [load(words), vec![0xCD, vector]].concat()
}

/// Code that puts `words` in the registers, in the order of `MOVES`.
fn load(words: &[u16]) -> Vec<u8> {
    MOVES.iter().zip(words).flat_map(|(&opcode, word)| [opcode, *word as u8, (word >> 8) as u8]).collect()
}
