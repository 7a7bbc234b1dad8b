//! File names as the guest writes them: paths, devices, and the eleven characters of a file control block (FCB).

use super::handles::Stream;
use super::{DRIVE, Result};
use crate::software::call::Call;
use crate::{DosError, DosPath, cp437, dos_name};

/// The size of DOS's buffer for a path.
pub(super) const PATH_LIMIT: usize = 128;

/// Reads a zero-ended name.
pub(super) fn read(call: &mut Call, address: u32) -> Result<String> {
    let name = call.string(address, 0, PATH_LIMIT);
    if name.len() == PATH_LIMIT { Err(DosError::PathNotFound) } else { Ok(cp437::decode(&name)) }
}

/// A path as DOS tells it to a program.
pub(super) fn encode(path: &DosPath) -> Vec<u8> {
    path.to_string().to_ascii_uppercase().chars().map(|character| cp437::code(character).unwrap_or(b'_')).collect()
}

/// Accepts drive C:, as numbered by the functions to which 0 is the current drive and 1 is A:.
pub(super) fn check_drive(drive: u8) -> Result {
    if drive == 0 || drive == DRIVE + 1 { Ok(()) } else { Err(DosError::InvalidDrive) }
}

/// The device that a path names. Devices are in every folder and take any extension.
pub(super) fn device(path: &DosPath) -> Option<Stream> {
    let name = path.names().last().filter(|name| dos_name::is_device(name))?;
    Some(if dos_name::stem(name).eq_ignore_ascii_case("CON") { Stream::Console } else { Stream::Null })
}

/// A name as an FCB holds it.
pub(super) struct FcbName {
    /// 1 for A:, or 0 if none was given.
    pub(super) drive: u8,
    /// Eight characters and three, in upper case and padded with spaces. A `*` has become `?`s.
    pub(super) characters: [u8; 11],
    /// An extension was given, if only an empty one.
    has_dot: bool,
    /// How many bytes of the text it took.
    pub(super) length: usize,
}

impl FcbName {
    pub(super) fn parse(text: &[u8]) -> FcbName {
        let mut rest = after_blanks(text);
        let mut drive = 0;
        if let [letter, b':', tail @ ..] = rest
            && is_in_names(*letter)
        {
            (drive, rest) = (letter.to_ascii_uppercase().wrapping_sub(b'A').saturating_add(1), tail);
        }
        let mut characters = [b' '; 11];
        rest = fill(&mut characters[..8], rest);
        let has_dot = rest.starts_with(b".");
        if let [b'.', tail @ ..] = rest {
            rest = fill(&mut characters[8..], tail);
        }
        FcbName { drive, characters, has_dot, length: text.len() - rest.len() }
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

/// Whether it may be part of a name or a pattern. The upper half of the code page may.
fn is_in_names(byte: u8) -> bool {
    byte >= 0x7F || b"*?".contains(&byte) || dos_name::is_name_character(byte.into())
}

/// A carriage return is no blank: it ends a command line, and what follows it is not the user's.
fn after_blanks(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| b" \t".contains(byte)).count()..]
}

/// Splits a path before its last name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['\\', '/', ':']).map_or(0, |separator| separator + 1))
}

pub(super) fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?'])
}

/// Fills a field from the start of `text`, and returns the rest.
fn fill<'a>(field: &mut [u8], text: &'a [u8]) -> &'a [u8] {
    let length = text.iter().take_while(|&&byte| is_in_names(byte)).count();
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
    // Only one separator is skipped, so that `a,,b` has an empty name in the middle.
    let skipped = match after_blanks(&text) {
        [separator, rest @ ..] if options & 1 != 0 && b":;,=+<>|".contains(separator) => text.len() - rest.len(),
        _ => 0,
    };
    let name = FcbName::parse(&text[skipped..]);
    let bytes = name.bytes();
    // Each of these options keeps a field of the FCB if the text gives nothing for it.
    for (option, field, is_given) in [(2, 0..1, name.drive != 0), (4, 1..9, bytes[1] != b' '), (8, 9..12, name.has_dot)]
    {
        if options & option == 0 || is_given {
            call.set_bytes(call.es_di() + field.start as u32, &bytes[field]);
        }
    }
    call.set_dword(call.es_di() + 12, 0); // the current block, and the size of a record
    call.registers.set_si(call.registers.si().wrapping_add((skipped + name.length) as u16));
    call.registers.set_al(check_drive(name.drive).map_or(0xFF, |()| name.characters.contains(&b'?').into()));
}
