//! Reports of things that the guest asked for and the machine lacks.

use std::fmt;

/// Something that the guest asked for and this machine lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    text: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
