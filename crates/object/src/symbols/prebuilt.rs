//! Debug information for a program that was built elsewhere, from what its linker left behind.

use std::collections::BTreeSet;

use iced_x86::{Decoder, DecoderOptions};

use super::unusable::Unusable;
use super::{borland, map};
use crate::debug_info::DebugInfo;
use crate::mz::Header;

/// A .COM or .EXE file.
#[derive(Clone, Copy)]
pub struct Prebuilt<'a>(pub &'a [u8]);

impl Prebuilt<'_> {
    /// The position of the first instruction.
    pub fn entry(self) -> i32 {
        Header::parse(self.0).map_or(0, Header::entry)
    }

    /// What Borland's linkers put after an .EXE's image for Turbo Debugger, if it is there.
    pub fn borland_info(self) -> Result<Option<DebugInfo>, Unusable> {
        let appended = Header::parse(self.0).and_then(|header| self.0.get(header.image().end..));
        let tables = appended.filter(|bytes| bytes.starts_with(&borland::SIGNATURE));
        tables.map(|bytes| borland::read(bytes).and_then(within_segments)).transpose()
    }

    /// What the text of its .MAP file tells, unless that has neither names nor lines.
    pub fn map_info(self, text: &str) -> Result<Option<DebugInfo>, Unusable> {
        let Some(info) = map::read(text, self.0)?.map(within_segments).transpose()? else { return Ok(None) };
        let image = Header::parse(self.0).map_or(Some(self.0), |header| self.0.get(header.image().start..));
        if lines_fit(&info, image.unwrap_or_default()) { Ok(Some(info)) } else { Err(Unusable::Stale) }
    }
}

/// Refuses lines that lie beyond every segment, and drops names that do.
fn within_segments(mut info: DebugInfo) -> Result<DebugInfo, Unusable> {
    let end = info.segments.iter().map(|segment| segment.positions.end).max().unwrap_or(0);
    if info.statements.iter().any(|statement| statement.position > end) {
        return Err(Unusable::Damaged);
    }
    info.labels.retain(|label| label.position <= end);
    info.procedures.retain(|procedure| procedure.positions.end <= end);
    Ok(info)
}

/// Whether the instructions of a line end where the next line begins. Data between them spoils that now and then, and
/// code that has moved by even a byte spoils it often.
fn lines_fit(info: &DebugInfo, image: &[u8]) -> bool {
    const LONGEST_LINE: usize = 32;
    let starts: BTreeSet<_> = info.statements.iter().map(|statement| statement.position as usize).collect();
    let segment_starts: BTreeSet<_> = info.segments.iter().map(|segment| segment.positions.start as usize).collect();
    let lines = starts.iter().zip(starts.iter().skip(1));
    let lines = lines.filter(|&(start, end)| end - start <= LONGEST_LINE && !segment_starts.contains(end));
    let is_whole = |code| Decoder::new(16, code, DecoderOptions::NONE).into_iter().all(|it| !it.is_invalid());
    let (fits, misfits): (Vec<_>, Vec<_>) =
        lines.partition(|&(&start, &end)| image.get(start..end).is_some_and(is_whole));
    misfits.len() * 8 <= fits.len()
}
