//! Labels and source lines, by address and by name.

mod listing;
mod location;
mod map;

use std::ops::Range;

use listing::Content;
pub use location::UnknownLocation;
pub(crate) use location::hexadecimal;
use vgarun_machine::FarAddress;

use crate::step::is_in_rom;

/// What is known of a program's source. With none, everything is told in addresses.
#[derive(Default)]
pub struct Symbols {
    /// Where the program's first byte lies.
    start: FarAddress,
    /// The linear addresses of its sections, from first to last.
    extent: Range<u32>,
    /// By linear address.
    labels: Vec<(u32, String)>,
    constants: Vec<(String, u32)>,
    /// By linear address.
    statements: Vec<Statement>,
    files: Vec<listing::File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceLine {
    file: usize,
    pub(crate) number: u32,
}

impl SourceLine {
    /// Another line of the same file.
    pub(crate) fn with_number(self, number: u32) -> SourceLine {
        SourceLine { number, ..self }
    }
}

/// The memory that one source line produced.
pub(crate) struct Statement {
    address: u32,
    content: Content,
    pub(crate) line: SourceLine,
    in_macro: Option<SourceLine>,
}

impl Statement {
    /// The size of each item that it declares, or one byte if it is code.
    pub(crate) fn unit(&self) -> u16 {
        if let Content::Data(size) = self.content { size } else { 1 }
    }
}

impl Symbols {
    /// No symbols, for a program whose first instruction is at `start`.
    pub fn none(start: FarAddress) -> Symbols {
        Symbols { start, ..Symbols::default() }
    }

    /// The symbols in NASM's `listing` and full `map` of the file named `source`, for a program loaded at `start`.
    pub fn from_nasm(source: &str, listing: &str, map: &str, start: FarAddress) -> Symbols {
        let (listing, map) = (listing::read(source, listing), map::read(map));
        let linear = |position: u32| start.linear().saturating_add(position);
        let place = |item: listing::Item| {
            let (_, section) = map.sections.iter().find(|(name, _)| name.eq_ignore_ascii_case(&item.section))?;
            let address = linear(section.start.checked_add(item.offset).filter(|position| section.contains(position))?);
            Some(Statement { address, content: item.content, line: item.line, in_macro: item.in_macro })
        };
        let mut statements: Vec<_> = listing.items.into_iter().filter_map(place).collect();
        statements.sort_by_key(|statement| statement.address);
        let mut labels: Vec<_> = map.labels.into_iter().map(|(name, position)| (linear(position), name)).collect();
        // Of the labels at one address the last is shown, and a routine's own name says more than a local label.
        labels.sort_by_key(|(address, name)| (*address, !is_local(name)));
        let extent = linear(0)..linear(map.sections.iter().map(|(_, section)| section.end).max().unwrap_or(0));
        Symbols { start, extent, labels, constants: map.constants, statements, files: listing.files }
    }

    /// Renames each file, which goes at first by the name that included it.
    pub fn with_file_names(mut self, rename: impl Fn(&str) -> String) -> Symbols {
        self.files.iter_mut().for_each(|file| file.name = rename(&file.name).replace(char::is_control, "?"));
        self
    }

    /// The nearest label at or before a linear address, as `name` or `name+3`.
    pub(crate) fn label(&self, address: u32) -> Option<String> {
        let (name, distance) = self.nearest_label(address)?;
        Some(if distance == 0 { name.into() } else { format!("{name}+{distance}") })
    }

    /// The same, as the name and how far beyond it the address lies.
    pub(crate) fn nearest_label(&self, address: u32) -> Option<(&str, u32)> {
        if !self.extent.contains(&address) {
            return None;
        }
        let (start, name) = self.labels[..self.labels.partition_point(|label| label.0 <= address)].last()?;
        Some((name, address - start))
    }

    /// As `label`, for an instruction.
    pub(crate) fn code_label(&self, at: FarAddress) -> Option<String> {
        if is_in_rom(at) { Some("(BIOS)".into()) } else { self.label(at.linear()) }
    }

    /// From a label to the next one that is not local to it, in linear addresses.
    pub(crate) fn routine(&self, address: u32) -> Option<Range<u32>> {
        self.labels.iter().find(|label| label.0 == address)?;
        let next = self.labels.iter().find(|(start, name)| *start > address && !is_local(name));
        Some(address..next.map_or(self.extent.end, |label| label.0))
    }

    pub(crate) fn statement(&self, address: u32) -> Option<&Statement> {
        let before = &self.statements[..self.statements.partition_point(|statement| statement.address <= address)];
        before.last().filter(|_| self.extent.contains(&address))
    }

    /// The linear addresses that the source declares as data.
    pub(crate) fn data_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        let ends = self.statements.iter().skip(1).map(|next| next.address).chain([self.extent.end]);
        let data = self.statements.iter().zip(ends).filter(|(statement, _)| statement.content != Content::Code);
        data.map(|(statement, end)| statement.address..end)
    }

    pub(crate) fn file_name(&self, line: SourceLine) -> &str {
        &self.files[line.file].name
    }

    /// The lines of `line`'s file that have these numbers.
    pub(crate) fn text(&self, line: SourceLine, numbers: Range<u32>) -> impl Iterator<Item = (u32, &str)> {
        self.files[line.file].lines.range(numbers).map(|(&number, text)| (number, text.as_str()))
    }

    /// `file.asm:12`, and the line within a macro if there is one.
    pub(crate) fn source(&self, address: u32) -> Option<String> {
        let statement = self.statement(address)?;
        let name = |line: SourceLine| format!("{}:{}", self.file_name(line), line.number);
        let inner = statement.in_macro.map(|line| format!(", macro line {}", name(line)));
        Some(name(statement.line) + &inner.unwrap_or_default())
    }

    /// A linear address with its label, such as `01A5C (count)`.
    pub(crate) fn describe_data(&self, address: u32) -> String {
        self.label(address).map_or_else(|| format!("{address:05X}"), |label| format!("{address:05X} ({label})"))
    }

    /// All that is known of an instruction's place, such as `0192:0113 in plot+3 at line.asm:20`.
    pub fn describe(&self, at: FarAddress) -> String {
        let label = self.code_label(at).map(|label| format!(" in {label}"));
        let source = self.source(at.linear()).map(|source| format!(" at {source}"));
        format!("{at}{}{}", label.unwrap_or_default(), source.unwrap_or_default())
    }
}

/// NASM gives a local label the name of the label before it, a dot, and its own.
fn is_local(name: &str) -> bool {
    name.contains('.')
}
