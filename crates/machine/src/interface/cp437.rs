//! Code page 437, the character set of DOS and the VGA.

use codepage_437::{CP437_CONTROL, CP437_WINGDINGS};

/// Text as a stream holds it: the bytes below 20h and 7Fh are control characters.
pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| CP437_CONTROL.decode(byte)).collect()
}

/// The symbol that the screen shows for a byte. It is never a control character.
pub fn glyph(byte: u8) -> char {
    if byte == 0 { ' ' } else { CP437_WINGDINGS.decode(byte) }
}

/// The byte for a character, if the code page has it.
pub fn code(character: char) -> Option<u8> {
    CP437_CONTROL.encode(character)
}

/// The bytes for `text`, or its first character that the code page lacks.
pub fn encode(text: &str) -> Result<Vec<u8>, char> {
    text.chars().map(|character| code(character).ok_or(character)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip_and_has_a_printable_glyph() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(encode(&decode(&bytes)), Ok(bytes.clone()));
        assert!(!bytes.into_iter().map(glyph).any(char::is_control));
    }
}
