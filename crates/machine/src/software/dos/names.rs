//! File names as the guest writes them: paths, devices, and the eleven characters of a file control block (FCB).

use super::{DRIVE, Result, handles::Stream};
use crate::{DosError, DosPath, cp437, software::call::Call};

/// The size of DOS's buffer for a path.
pub(super) const PATH_LIMIT: usize = 128;
const NOT_IN_NAMES: &[u8] = b".\"/\\[]:|<>+=;,";

/// Reads a zero-ended name.
pub(super) fn read(call: &mut Call, address: u32) -> Result<String> {
    let name = call.string(address, 0, PATH_LIMIT);
    if name.len() == PATH_LIMIT { Err(DosError::PathNotFound) } else { Ok(cp437::decode(&name)) }
}

/// A path as DOS tells it to a program.
pub(super) fn encode(path: &DosPath) -> Vec<u8> {
    let encode = |character: char| cp437::encode(&character.to_string()).map_or(b'_', |bytes| bytes[0]);
    path.to_string().to_ascii_uppercase().chars().map(encode).collect()
}

/// Accepts drive C:, as numbered by the functions to which 0 is the current drive and 1 is A:.
pub(super) fn check_drive(drive: u8) -> Result {
    if drive == 0 || drive == DRIVE + 1 { Ok(()) } else { Err(DosError::InvalidDrive) }
}

/// The device that a path names. Devices are in every folder and take any extension.
pub(super) fn device(path: &DosPath) -> Option<Stream> {
    match path.names().last()?.split('.').next()?.to_ascii_uppercase().as_bytes() {
        b"CON" => Some(Stream::Console),
        b"NUL" | b"AUX" | b"PRN" | [b'C', b'O', b'M', b'1'..=b'4'] | [b'L', b'P', b'T', b'1'..=b'3'] => {
            Some(Stream::Null)
        }
        _ => None,
    }
}

/// A name as an FCB holds it.
pub(super) struct FcbName {
    /// 1 for A:, or 0 if none was given.
    pub(super) drive: u8,
    /// Eight characters and three, in upper case and padded with spaces. A `*` has become `?`s.
    pub(super) characters: [u8; 11],
    /// How many bytes of the text it took.
    pub(super) length: usize,
}

impl FcbName {
    pub(super) fn parse(text: &[u8]) -> FcbName {
        let mut rest = text.trim_ascii_start();
        let mut drive = 0;
        if let [letter, b':', tail @ ..] = rest {
            (drive, rest) = (letter & 0x1F, tail);
        }
        let mut characters = [b' '; 11];
        rest = fill(&mut characters[..8], rest);
        if let [b'.', tail @ ..] = rest {
            rest = fill(&mut characters[8..], tail);
        }
        FcbName { drive, characters, length: text.len() - rest.len() }
    }

    /// The first twelve bytes of an FCB.
    pub(super) fn bytes(&self) -> Vec<u8> {
        [&[self.drive], &self.characters[..]].concat()
    }
}

/// The name that an FCB's eleven characters stand for.
pub(super) fn from_fcb(characters: [u8; 11]) -> String {
    let [stem, extension] = [&characters[..8], &characters[8..]].map(|part| cp437::decode(part.trim_ascii_end()));
    if extension.is_empty() { stem } else { format!("{stem}.{extension}") }.to_ascii_uppercase()
}

/// Fills a field from the start of `text`, and returns the rest.
fn fill<'a>(field: &mut [u8], text: &'a [u8]) -> &'a [u8] {
    let length = text.iter().take_while(|&&byte| byte > b' ' && !NOT_IN_NAMES.contains(&byte)).count();
    for (index, &byte) in text[..length].iter().enumerate().take(field.len()) {
        if byte == b'*' {
            field[index..].fill(b'?');
            break;
        }
        field[index] = byte.to_ascii_uppercase();
    }
    &text[length..]
}

/// Function 29h.
pub(super) fn parse_into_fcb(call: &mut Call) {
    let options = call.registers.al();
    let text = call.string(call.ds_si(), 0, PATH_LIMIT);
    let skipped = text.iter().take_while(|byte| options & 1 != 0 && b" \t:;,=+".contains(byte)).count();
    let name = FcbName::parse(&text[skipped..]);
    let bytes = name.bytes();
    // Each of these options keeps a field of the FCB if the text gives nothing for it.
    for (option, field) in [(2, 0..1), (4, 1..9), (8, 9..12)] {
        if options & option == 0 || !matches!(bytes[field.start], 0 | b' ') {
            call.set_bytes(call.es_di() + field.start as u32, &bytes[field]);
        }
    }
    call.set_dword(call.es_di() + 12, 0); // the current block, and the size of a record
    call.registers.set_si(call.registers.si().wrapping_add((skipped + name.length) as u16));
    call.registers.set_al(check_drive(name.drive).map_or(0xFF, |()| name.characters.contains(&b'?').into()));
}
