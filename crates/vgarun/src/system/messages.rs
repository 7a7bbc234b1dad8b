//! vgarun's own words, on stderr.

use std::fmt::Display;
use std::io::Write;

use super::standard::Standard;

/// Says something in vgarun's name.
pub(crate) fn note(message: impl Display) {
    relay(&format!("vgarun: {message}"));
}

/// Passes on lines of text.
pub(crate) fn relay(text: &str) {
    if !text.is_empty() {
        Standard::Error.begin_line();
        // With stderr gone there is nowhere left to complain.
        let _ = Standard::Error.write_all(harmless(text).as_bytes()).and_then(|()| Standard::Error.flush());
    }
}

/// Whole lines, with control characters made visible, since the text may quote file names and sources.
pub(crate) fn harmless(text: &str) -> String {
    let mut shown = String::new();
    for line in text.lines() {
        for character in line.chars() {
            if character.is_control() && character != '\t' {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        shown.push('\n');
    }
    shown
}
