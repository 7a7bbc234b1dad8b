//! Labels and source lines, by address and by name.

mod items;
mod location;
mod pascal;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use items::Item;
pub use location::UnknownLocation;
use rustc_hash::FxHashMap;
use vgarun_machine::FarAddress;
pub use vgarun_object::SourceLine;
use vgarun_object::{Content, DebugInfo, Label, Procedure, Shape, StackVariable, Statement, Type, TypeKind};

use crate::step::is_in_rom;

/// A program's debug information, placed where the program lies. With none, everything is told in addresses.
#[derive(Default)]
pub struct Symbols {
    /// Its labels and statements are in the order of their positions.
    info: DebugInfo,
    /// The numbers of its labels, by [`own_name`].
    namesakes: FxHashMap<String, Vec<usize>>,
    /// Its types, which values share.
    pub(crate) types: Rc<[Type]>,
    /// The linear address of position 0.
    base: u32,
    /// The linear addresses of its segments, from first to last.
    extent: Range<u32>,
    /// The program's first instruction.
    pub(crate) start: FarAddress,
}

/// What every spelling of a label shares: its last part, in lower case.
fn own_name(name: &str) -> String {
    name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase()
}

impl Symbols {
    /// No symbols, for a program whose first instruction is at `start`.
    pub fn none(start: FarAddress) -> Symbols {
        Symbols { start, ..Symbols::default() }
    }

    /// The symbols of a program that is loaded from the linear address `base` on, and begins to run at `start`.
    pub fn new(mut info: DebugInfo, base: u32, start: FarAddress) -> Symbols {
        // Some of the characters that names may hold are commands to a terminal.
        let names = info.labels.iter_mut().map(|label| &mut label.name);
        for name in names.chain(info.files.iter_mut().map(|file| &mut file.name)) {
            *name = name.replace(char::is_control, "?");
        }
        info.statements.sort_by_key(|statement| statement.position);
        // Of the labels at one address the last is shown, and a routine's own name says more than a local label.
        info.labels.sort_by_key(|label| (label.position, !label.is_local));
        let size = info.segments.iter().map(|segment| segment.positions.end).max().unwrap_or(0);
        let types = std::mem::take(&mut info.types).into();
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        (0..)
            .zip(&info.labels)
            .for_each(|(index, label)| namesakes.entry(own_name(&label.name)).or_default().push(index));
        Symbols { info, namesakes, types, base, extent: base..base.saturating_add(size), start }
    }

    /// All that is known, by position.
    pub fn info(&self) -> &DebugInfo {
        &self.info
    }

    fn linear(&self, position: u32) -> u32 {
        self.base.saturating_add(position)
    }

    fn position(&self, address: u32) -> Option<u32> {
        self.extent.contains(&address).then(|| address - self.base)
    }

    /// The nearest label at or before a linear address, as `name` or `name+3`.
    pub(crate) fn label(&self, address: u32) -> Option<String> {
        let (name, distance) = self.nearest_label(address)?;
        Some(if distance == 0 { name.into() } else { format!("{name}+{distance}") })
    }

    /// The same, as the name and how far beyond it the address lies.
    pub(crate) fn nearest_label(&self, address: u32) -> Option<(&str, u32)> {
        let label = self.label_before(address)?;
        Some((&label.name, address - self.linear(label.position)))
    }

    fn label_before(&self, address: u32) -> Option<&Label> {
        let (labels, position) = (&self.info.labels, self.position(address)?);
        labels[..labels.partition_point(|label| label.position <= position)].last()
    }

    /// As `label`, for an instruction.
    pub(crate) fn code_label(&self, at: FarAddress) -> Option<String> {
        if is_in_rom(at) { Some("(BIOS)".into()) } else { self.label(at.linear()) }
    }

    /// From a label to the next one that is not local to it, in linear addresses.
    pub(crate) fn routine(&self, address: u32) -> Option<Range<u32>> {
        let position = self.label_before(address).filter(|label| self.linear(label.position) == address)?.position;
        if let Some(procedure) = self.info.procedures.iter().find(|procedure| procedure.positions.start == position) {
            return Some(address..self.linear(procedure.positions.end));
        }
        let next = self.info.labels.iter().find(|label| label.position > position && !label.is_local);
        Some(address..next.map_or(self.extent.end, |label| self.linear(label.position)))
    }

    pub(crate) fn statement(&self, address: u32) -> Option<&Statement> {
        let (statements, position) = (&self.info.statements, self.position(address)?);
        let statement = statements[..statements.partition_point(|statement| statement.position <= position)].last()?;
        // A library that was linked without lines must not seem to be the last line before it.
        let begins_between = |start| statement.position < start && start <= position;
        (!self.info.segments.iter().any(|segment| begins_between(segment.positions.start))).then_some(statement)
    }

    pub(crate) fn line(&self, address: u32) -> Option<SourceLine> {
        Some(self.statement(address)?.line)
    }

    /// The size of each item that the source declares at a linear address, if it declares data there.
    pub(crate) fn item_size(&self, address: u32) -> Option<u16> {
        if let Content::Data(size) = self.statement(address)?.content { Some(size) } else { None }
    }

    pub(crate) fn is_signed(&self, shape: Shape) -> bool {
        shape.item_type.and_then(|id| self.types.get(id.0)).is_some_and(|it| it.kind == TypeKind::Signed)
    }

    /// The linear addresses that the source declares as data.
    pub(crate) fn data_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.ranges(|statement| statement.content != Content::Code)
    }

    fn ranges(&self, is_wanted: impl Fn(&Statement) -> bool) -> impl Iterator<Item = Range<u32>> {
        let statements = &self.info.statements;
        let ends = statements.iter().skip(1).map(|next| self.linear(next.position)).chain([self.extent.end]);
        let wanted = statements.iter().zip(ends).filter(move |(statement, _)| is_wanted(statement));
        wanted.map(|(statement, end)| self.linear(statement.position)..end)
    }

    /// Each variable's name, place and size, in the order of their addresses.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, FarAddress, Shape)> {
        // The variables of Pascal's own units are not the program's.
        let labels = self.info.labels.iter().filter(|label| !(self.is_pascal() && label.is_local));
        labels.filter_map(|label| Some((label.name.as_str(), self.far(self.linear(label.position)), label.shape?)))
    }

    /// The arguments and local variables of the routine that holds an instruction.
    pub(crate) fn stack_variables(&self, at: FarAddress) -> &[StackVariable] {
        self.innermost_procedure(at.linear()).map_or(&[], |procedure| &procedure.variables)
    }

    fn innermost_procedure(&self, address: u32) -> Option<&Procedure> {
        let position = self.position(address)?;
        let around = self.info.procedures.iter().filter(|procedure| procedure.positions.contains(&position));
        around.min_by_key(|procedure| procedure.positions.len())
    }

    /// Whether a line is a compiler's, and so is stepped as a whole.
    pub(crate) fn is_compiled(&self, line: SourceLine) -> bool {
        let extension = self.file_name(line).rsplit('.').next().unwrap_or_default();
        let is_foreign = ["pas", "c", "cpp", "h", "bas"].iter().any(|known| known.eq_ignore_ascii_case(extension));
        is_foreign || self.info.files[line.file].is_pascal
    }

    pub(crate) fn has_compiled_lines(&self) -> bool {
        self.info.statements.iter().any(|statement| self.is_compiled(statement.line))
    }

    /// Where the code of each source line begins, or in Pascal that of each statement.
    pub(crate) fn starts_of_lines(&self) -> Vec<FarAddress> {
        if self.is_pascal() {
            let starts = self.info.statements.iter().map(|statement| self.linear(statement.position));
            return starts.filter(|&start| self.begins_statement(start)).map(|start| self.far(start)).collect();
        }
        let lines = self.info.statements.chunk_by(|a, b| a.line == b.line).map(|statements| &statements[0]);
        let code = lines.filter(|first| first.content == Content::Code);
        code.map(|first| self.far(self.linear(first.position))).collect()
    }

    /// The path of each source file.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.info.files.iter().map(|file| file.name.as_str())
    }

    /// The path of a line's file.
    pub fn file_name(&self, line: SourceLine) -> &str {
        &self.info.files[line.file].name
    }

    /// A line's text, if that is known.
    pub fn line_text(&self, line: SourceLine) -> Option<&str> {
        self.info.files[line.file].line(line.number)
    }

    /// The lines of `line`'s file that have these numbers.
    pub fn text(&self, line: SourceLine, numbers: Range<u32>) -> impl Iterator<Item = (u32, &str)> {
        let file = &self.info.files[line.file];
        (numbers.start.max(1)..numbers.end).map_while(|number| Some((number, file.line(number)?)))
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
