//! Debug information from other assemblers and linkers. Each [`SourceFile`](crate::SourceFile) has only its name.

mod borland;
mod fasm;
mod map;
mod prebuilt;

use std::collections::HashSet;

use crate::debug_info::{Label, Segment};
pub use fasm::{FasmOutput, FileRequest};
pub use prebuilt::Prebuilt;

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

/// Gives its own name to each segment that begins with no label, so that a library's code does not seem to be part of
/// the routine before it.
fn label_segments<'a>(labels: &mut Vec<Label>, segments: impl Iterator<Item = &'a Segment>) {
    let taken: HashSet<u32> = labels.iter().map(|label| label.position).collect();
    let unlabelled = segments.filter(|segment| !taken.contains(&segment.positions.start));
    labels.extend(unlabelled.map(|segment| Label::plain(&segment.name, segment.positions.start)));
}
