//! The .MAP file of TLINK, Turbo Pascal and Microsoft's LINK. Each of its tables is told by the shape of its rows:
//!
//! ```text
//!  00080H 000ADH 0002EH Gfx                CODE             a segment
//!  0008:0000 002E C=CODE S=_TEXT G=(none) M=GFX.C ACBP=28   one module's part of a segment
//!  0008:0000       Plot                                     a public name
//! Line numbers for Gfx(GFX.PAS) segment Gfx
//!      7 0008:0000     8 0008:000E                          lines
//! Program entry point at 0000:003A
//! ```

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::labels::label_segments;
use super::unusable::Unusable;
use crate::debug_info::{Content, DebugInfo, Label, Segment, Statement};
use crate::mz::Header;
use crate::source::{SourceFile, SourceLine};

/// Where a .COM's first byte lies in its map.
const COM_ORIGIN: u32 = 0x100;

/// A `SEGMENT:OFFSET`, as linear addresses from the map's own zero.
#[derive(Clone, Copy)]
struct Address {
    frame: u32,
    linear: u32,
}

#[derive(Default)]
struct Map<'a> {
    /// Each one's start, length and name.
    segments: Vec<(u32, u32, &'a str)>,
    /// Where the last segment of code begins, and where the stack ends.
    last_code: u32,
    stack_end: Option<u32>,
    /// Where one module's part of a segment ends.
    module_ends: BTreeSet<u32>,
    /// A map lists them twice, by name and by value.
    publics: BTreeSet<(u32, &'a str)>,
    /// What the offset of each address that it mentions counts from.
    frames: BTreeMap<u32, u32>,
    files: Vec<&'a str>,
    /// Each table of lines.
    blocks: Vec<Vec<(u32, SourceLine)>>,
    entry: Option<u32>,
}

pub(super) fn read(text: &str, file: &[u8]) -> Result<Option<DebugInfo>, Unusable> {
    let map = Map::parse(text);
    if map.publics.is_empty() && map.blocks.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    let header = Header::parse(file);
    let end = map.segments.iter().map(|&(start, length, _)| start + length).max().ok_or(Unusable::Damaged)?;
    let (origin, entry, size) = match header {
        Some(header) => (0, header.entry(), header.image().len() as u32),
        None => (COM_ORIGIN, COM_ORIGIN as i32, file.len() as u32 + COM_ORIGIN),
    };
    let fits = map.entry.is_none_or(|listed| listed as i32 == entry)
        && (map.last_code..=end.next_multiple_of(16)).contains(&size)
        && header.is_none_or(|header| map.fits_exe(header, end));
    if fits { Ok(Some(map.into_info(origin))) } else { Err(Unusable::Stale) }
}

impl<'a> Map<'a> {
    fn parse(text: &'a str) -> Map<'a> {
        let (mut map, mut file_numbers, mut file) = (Map::default(), HashMap::new(), None);
        for row in text.lines() {
            let words: Vec<&str> = row.split_whitespace().collect();
            match words[..] {
                ["Line", "numbers", "for", ..] => {
                    let name = row.split(['(', ')']).nth(1).unwrap_or_default();
                    file = Some(*file_numbers.entry(name).or_insert_with(|| {
                        map.files.push(name);
                        map.files.len() - 1
                    }));
                    map.blocks.push(Vec::new());
                }
                ["Program", "entry", "point", "at", at] => map.entry = address(at).map(|at| at.linear),
                [first, ..] if first.contains(':') => _ = map.add_name(&words),
                [start, _, length, name, ..] if start.ends_with('H') => {
                    let Some((start, length)) = size(start).zip(size(length)) else { continue };
                    map.add_segment(start, length, name, words.get(4).copied().unwrap_or_default());
                }
                _ => _ = file.and_then(|file| map.add_lines(&words, file)),
            }
        }
        map
    }

    /// Whether an .EXE asks for the memory that the segments take, and has its stack where the map does.
    fn fits_exe(&self, header: Header, end: u32) -> bool {
        let memory = header.image().len().next_multiple_of(16) as u32 + 16 * u32::from(header.min_allocation);
        let top = 16 * u32::from(header.ss) + u32::from(header.sp.wrapping_sub(1)) + 1;
        end <= memory && self.stack_end.is_none_or(|stack_end| stack_end.abs_diff(top) <= 1 || header.sp == 0)
    }

    fn add_segment(&mut self, start: u32, length: u32, name: &'a str, class: &str) {
        match class {
            _ if length == 0 => {}
            "CODE" => self.last_code = self.last_code.max(start),
            "STACK" => self.stack_end = Some(start + length),
            _ => {}
        }
        self.segments.push((start, length, name));
    }

    fn add_name(&mut self, words: &[&'a str]) -> Option<()> {
        let at = address(words[0])?;
        match words[1..] {
            [length, class, ..] if class.starts_with("C=") => _ = self.module_ends.insert(at.linear + size(length)?),
            // These are numbers, and names that no module defines.
            ["Abs" | "Unr" | "Imp", _, ..] => {}
            ["idle" | "Idle" | "Res", name, ..] | [name, ..] => {
                self.publics.insert((at.linear, name));
                self.frames.insert(at.linear, at.frame);
            }
            [] => {}
        }
        Some(())
    }

    fn add_lines(&mut self, words: &[&str], file: usize) -> Option<()> {
        for [number, at] in words.as_chunks().0 {
            let (number, at) = (number.parse().ok()?, address(at)?);
            self.blocks.last_mut()?.push((at.linear, SourceLine { file, number }));
            self.frames.insert(at.linear, at.frame);
        }
        Some(())
    }

    /// The segments, cut where a module ends, so that its last line does not reach into the library after it.
    fn pieces(&self, origin: u32) -> Vec<Segment> {
        let mut cuts = self.module_ends.clone();
        let last_lines = self.blocks.iter().filter_map(|block| block.iter().map(|line| line.0).max());
        cuts.extend(last_lines.filter_map(|last| Some(self.publics.range((last + 1, "")..).next()?.0)));
        let mut segments = self.segments.clone();
        segments.sort_unstable();
        let (mut pieces, mut covered) = (Vec::new(), origin);
        for (first, length, name) in segments {
            let (mut start, end) = (first.max(covered), first + length);
            if start >= end {
                continue;
            }
            let frame = self.frames.range(start..end).next().map_or(first & !15, |(_, &frame)| frame);
            for cut in cuts.range(start + 1..end).copied().chain([end]) {
                let positions = start - origin..cut - origin;
                pieces.push(Segment { name: name.into(), positions, origin: frame as i32 - origin as i32 });
                start = cut;
            }
            covered = end;
        }
        pieces
    }

    fn into_info(self, origin: u32) -> DebugInfo {
        let segments = self.pieces(origin);
        let statement = |&(at, line): &(u32, SourceLine)| {
            Some(Statement { position: at.checked_sub(origin)?, content: Content::Code, line, in_macro: None })
        };
        // Turbo Pascal calls the body of a program or unit `@`.
        let spell = |name| if name == "@" { "begin" } else { name };
        let label = |&(at, name): &(u32, &'a str)| Some(Label::plain(spell(name), at.checked_sub(origin)?));
        let mut labels = self.publics.iter().filter_map(label).collect();
        label_segments(&mut labels, segments.chunk_by(|a, b| a.name == b.name).map(|pieces| &pieces[0]));
        DebugInfo {
            files: self.files.iter().map(|&name| SourceFile::named(name)).collect(),
            statements: self.blocks.iter().flatten().filter_map(statement).collect(),
            segments,
            labels,
            ignores_case: true,
            ..DebugInfo::default()
        }
    }
}

fn address(word: &str) -> Option<Address> {
    let (segment, offset) = word.split_once(':')?;
    let frame = u32::from(u16::from_str_radix(segment, 16).ok()?) * 16;
    Some(Address { frame, linear: frame + size(offset)? })
}

/// A hexadecimal number that fits in real mode's memory.
fn size(word: &str) -> Option<u32> {
    u32::from_str_radix(word.trim_end_matches('H'), 16).ok().filter(|&size| size <= 1 << 20)
}
