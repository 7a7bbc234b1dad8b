//! Labels that a linker's information lacks.

use std::collections::HashSet;

use crate::debug_info::{Label, Segment};

/// Gives its own name to each segment that begins with no label, so that a library's code does not seem to be part of
/// the routine before it.
pub(super) fn label_segments<'a>(labels: &mut Vec<Label>, segments: impl Iterator<Item = &'a Segment>) {
    let taken: HashSet<u32> = labels.iter().map(|label| label.position).collect();
    let unlabelled = segments.filter(|segment| !taken.contains(&segment.positions.start));
    labels.extend(unlabelled.map(|segment| Label::plain(&segment.name, segment.positions.start)));
}
