//! The layout of Turbo Debugger's 16-bit information: a header of counts, flat tables in a fixed order, and the names.
//!
//! Records refer to each other by *index*, counted from 1 with 0 for none. Versions 2 and 3 keep most indices in two
//! bytes, and version 4 in four.

use std::ops::Range;

use crate::fields::Fields;
use crate::symbols::unusable::Unusable;

pub(super) struct Symbol {
    pub(super) name: u32,
    pub(super) type_index: u32,
    pub(super) offset: u16,
    pub(super) segment: u16,
    pub(super) class: u8,
}

/// A routine, or a block within one.
pub(super) struct Scope {
    pub(super) symbols: Range<usize>,
    pub(super) offset: u16,
    pub(super) length: u16,
}

/// One module's part of a code segment.
pub(super) struct CodeSegment {
    pub(super) module: u32,
    pub(super) segment: u16,
    pub(super) offset: u16,
    pub(super) length: u16,
    pub(super) scopes: Range<usize>,
}

/// Says that a run of lines comes from one file and lies in one code segment.
pub(super) struct Correlation {
    pub(super) segment: u32,
    pub(super) file: u32,
    pub(super) lines: Range<usize>,
}

pub(super) struct Type {
    pub(super) kind: u8,
    pub(super) size: u16,
    /// The type of an array's items.
    pub(super) element: u32,
}

pub(super) struct Tables<'a> {
    pub(super) symbols: Vec<Symbol>,
    /// The name of each module, and of each file.
    pub(super) modules: Vec<u32>,
    pub(super) files: Vec<u32>,
    /// Each line's number and offset.
    pub(super) lines: Vec<(u16, u16)>,
    pub(super) scopes: Vec<Scope>,
    pub(super) segments: Vec<CodeSegment>,
    pub(super) correlations: Vec<Correlation>,
    /// Some types run on into the next record, which keeps its index all the same.
    pub(super) types: Vec<Type>,
    pub(super) names: Vec<&'a [u8]>,
}

impl Tables<'_> {
    pub(super) fn read(bytes: &[u8]) -> Result<Tables<'_>, Unusable> {
        match *bytes {
            [_, _, _, major @ 2..=4, ..] => Fields { bytes: &bytes[4..], is_wide: major == 4 }.tables(),
            [_, _, minor, major, ..] => return Err(Unusable::Version(major, minor)),
            _ => None,
        }
        .ok_or(Unusable::Damaged)
    }
}

/// The record with that index.
pub(super) fn at<T>(table: &[T], index: u32) -> Option<&T> {
    table.get((index as usize).checked_sub(1)?)
}

impl<'a> Fields<'a> {
    fn tables(mut self) -> Option<Tables<'a>> {
        let names_size = self.number(4)?;
        let mut counts = [0; 12];
        for count in &mut counts {
            *count = self.scalar()?;
        }
        let [_, types, _, symbols, _, modules, _, scopes, lines, files, segments, correlations] = counts;
        self.take(14)?;
        let extension = self.word()?;
        self.take(extension.into())?;
        let names = self.bytes.split_off(self.bytes.len().checked_sub(names_size as usize)?..)?;
        // The fields are in the order of the tables in the file.
        Some(Tables {
            symbols: self.table(symbols, Fields::symbol)?,
            modules: self.table(modules, Fields::module)?,
            files: self.table(files, |reader| reader.scalar().filter(|_| reader.take(4).is_some()))?,
            lines: self.table(lines, |reader| reader.word().zip(reader.word()))?,
            scopes: self.table(scopes, Fields::scope)?,
            segments: self.table(segments, Fields::segment)?,
            correlations: self.table(correlations, Fields::correlation)?,
            types: self.table(types, Fields::type_record)?,
            names: names.split(|&byte| byte == 0).collect(),
        })
    }

    fn table<T>(&mut self, count: u32, record: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..count).map(|_| record(self)).collect()
    }

    fn symbol(&mut self) -> Option<Symbol> {
        let (name, type_index, offset, segment) = (self.scalar()?, self.scalar()?, self.word()?, self.word()?);
        let flags = if self.is_wide { self.word()? as u8 } else { self.byte()? };
        Some(Symbol { name, type_index, offset, segment, class: flags & 7 })
    }

    fn module(&mut self) -> Option<u32> {
        let name = self.scalar()?;
        let _language_and_flags = self.word()?;
        let _symbols = self.scalar()?;
        self.take(10).map(|_| name)
    }

    fn scope(&mut self) -> Option<Scope> {
        let symbols = span(self.scalar()?, self.word()?);
        let _parent_and_routine = (self.word()?, self.scalar()?);
        Some(Scope { symbols, offset: self.word()?, length: self.word()? })
    }

    fn segment(&mut self) -> Option<CodeSegment> {
        let (module, segment, offset, length) = (self.word()?.into(), self.word()?, self.word()?, self.word()?);
        let scopes = span(self.word()?.into(), self.word()?);
        self.take(4).map(|_correlations| CodeSegment { module, segment, offset, length, scopes })
    }

    fn correlation(&mut self) -> Option<Correlation> {
        let (segment, file) = (self.word()?.into(), self.word()?.into());
        Some(Correlation { segment, file, lines: span(self.scalar()?, self.word()?) })
    }

    fn type_record(&mut self) -> Option<Type> {
        let (kind, _name, size, _class) = (self.byte()?, self.scalar()?, self.word()?, self.byte()?);
        Some(Type { kind, size, element: self.scalar()? })
    }
}

/// So many records from an index on, as places in their table.
fn span(first: u32, count: u16) -> Range<usize> {
    (first as usize).checked_sub(1).map_or(0..0, |first| first..first.saturating_add(count.into()))
}
