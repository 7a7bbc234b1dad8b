//! vgarun's own words, on stderr.

use std::fmt::Display;
use std::io::{self, Write};

/// Says something in vgarun's name.
pub(crate) fn note(message: impl Display) {
    relay(&format!("vgarun: {message}"));
}

/// Passes on lines of text. They may quote file names and sources, so control characters are made visible.
pub(crate) fn relay(text: &str) {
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
    // With stderr gone there is nowhere left to complain.
    let _ = io::stderr().write_all(shown.as_bytes());
}
