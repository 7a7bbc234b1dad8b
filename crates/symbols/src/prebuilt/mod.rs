//! Debug information for a program that was built elsewhere, from what its linker left behind.
//!
//! Neither kind holds the text of the sources, so each [`SourceFile`](crate::SourceFile) has only its DOS name.

mod borland;
mod header;
mod map;

use crate::{DebugInfo, Label, Segment};
use header::ExeHeader;

/// A .COM or .EXE file.
#[derive(Clone, Copy)]
pub struct Prebuilt<'a>(pub &'a [u8]);

/// Why a linker's information is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Unusable {
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("it has the unknown version {0}.{1:02}")]
    Version(u8, u8),
    #[error("it was made for another build of the program")]
    Stale,
}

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

/// Gives its own name to each segment that begins with no label, so that a library's code does not seem to be part of
/// the routine before it.
fn label_segments<'a>(labels: &mut Vec<Label>, segments: impl Iterator<Item = &'a Segment>) {
    let taken: std::collections::HashSet<u32> = labels.iter().map(|label| label.position).collect();
    let unlabelled = segments.filter(|segment| !taken.contains(&segment.positions.start));
    labels.extend(unlabelled.map(|segment| plain_label(&segment.name, segment.positions.start)));
}

fn plain_label(name: &str, position: u32) -> Label {
    Label { name: name.into(), position, is_local: false, shape: None }
}
