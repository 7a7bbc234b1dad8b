//! Debug information for a program that was built elsewhere, from what its linker left behind.
//!
//! Neither kind holds the text of the sources, so each [`SourceFile`](crate::SourceFile) has only its DOS name.

mod borland;
mod header;
mod labels;
mod map;
mod unusable;

use crate::DebugInfo;
use header::ExeHeader;
pub use unusable::Unusable;

/// A .COM or .EXE file.
#[derive(Clone, Copy)]
pub struct Prebuilt<'a>(pub &'a [u8]);

impl Prebuilt<'_> {
    /// The position of the first instruction.
    pub fn entry(self) -> i32 {
        ExeHeader::of(self.0).map_or(0, |header| header.entry)
    }

    /// What Borland's linkers put after an .EXE's image for Turbo Debugger, if it is there.
    pub fn borland_info(self) -> Result<Option<DebugInfo>, Unusable> {
        let appended = ExeHeader::of(self.0).and_then(|header| self.0.get(header.image.end..));
        appended.filter(|bytes| bytes.starts_with(&borland::SIGNATURE)).map(borland::read).transpose()
    }

    /// What the text of its .MAP file tells, unless that has neither names nor lines.
    pub fn map_info(self, text: &str) -> Result<Option<DebugInfo>, Unusable> {
        map::read(text, ExeHeader::of(self.0), self.0.len())
    }
}
