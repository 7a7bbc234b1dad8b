//! What Turbo Pascal's `/V` and TLINK's `/v` put after an .EXE's image.

mod tables;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::labels::label_segments;
use super::unusable::Unusable;
use crate::debug_info::{Content, DebugInfo, Label, Procedure, Segment, Shape, StackVariable, Statement};
use crate::source::{SourceFile, SourceLine};
use tables::{CodeSegment, Scope, Symbol, Tables, at};

pub(super) const SIGNATURE: [u8; 2] = [0xFB, 0x52];
/// Borland's tools cut names shorter than this.
const LONGEST_NAME: usize = 255;

// Classes of symbols.
const STATIC: u8 = 0;
const ON_STACK: u8 = 2;
/// A Pascal `var` parameter, which is a far pointer on the stack.
const BY_REFERENCE: u8 = 3;
const CONSTANT: u8 = 5;

// Kinds of types.
const PASCAL_STRING: u8 = 0x03;
const ARRAYS: [u8; 2] = [0x1A, 0x1C];
const FUNCTION: u8 = 0x23;
const CODE_LABEL: u8 = 0x24;

pub(super) fn read(bytes: &[u8]) -> Result<DebugInfo, Unusable> {
    let tables = Tables::read(bytes)?;
    let (mut segments, mut labels) = (tables.code_segments(), tables.labels());
    let procedures = tables.procedures(&labels).ok_or(Unusable::Damaged)?;
    label_segments(&mut labels, segments.iter());
    labels.extend(tables.module_bodies(&labels));
    segments.extend(tables.data_segments(&segments));
    let file = |&name: &u32| SourceFile::named(tables.name(name));
    let constants = tables.symbols.iter().filter(|symbol| symbol.class == CONSTANT);
    let value = |symbol: &Symbol| u32::from(symbol.segment) << 16 | u32::from(symbol.offset);
    Ok(DebugInfo {
        files: tables.files.iter().map(file).collect(),
        constants: constants.map(|symbol| (tables.name(symbol.name), value(symbol))).collect(),
        statements: tables.statements().ok_or(Unusable::Damaged)?,
        segments,
        labels,
        procedures,
        ignores_case: true,
        ..DebugInfo::default()
    })
}

fn position(segment: u16, offset: u16) -> u32 {
    u32::from(segment) * 16 + u32::from(offset)
}

fn extent(segment: u16, offset: u16, length: u16) -> Range<u32> {
    position(segment, offset)..position(segment, offset) + u32::from(length)
}

/// Hands out runs of a table's records. Sound information gives each to one owner, so it never runs out, and damaged
/// information cannot multiply its own size.
struct Runs<'a, T> {
    table: &'a [T],
    left: usize,
}

impl<'a, T> Runs<'a, T> {
    fn of(table: &'a [T]) -> Self {
        Runs { table, left: table.len() }
    }

    fn take(&mut self, run: &Range<usize>) -> Option<&'a [T]> {
        self.left = self.left.checked_sub(run.len())?;
        if run.is_empty() { Some(&[]) } else { self.table.get(run.clone()) }
    }
}

impl Tables<'_> {
    fn name(&self, index: u32) -> String {
        let bytes = at(&self.names, index).copied().unwrap_or(b"?");
        String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_NAME)]).into()
    }

    fn module_name(&self, segment: &CodeSegment) -> String {
        self.name(at(&self.modules, segment.module).copied().unwrap_or(0))
    }

    fn kind(&self, symbol: &Symbol) -> u8 {
        at(&self.types, symbol.type_index).map_or(0, |declared| declared.kind)
    }

    /// `None` for code, and for a name that has no type.
    fn shape(&self, symbol: &Symbol) -> Option<Shape> {
        let declared = at(&self.types, symbol.type_index).filter(|declared| declared.size > 0)?;
        let item_size = match declared.kind {
            FUNCTION | CODE_LABEL => return None,
            PASCAL_STRING => 1,
            kind if ARRAYS.contains(&kind) => at(&self.types, declared.element)?.size.clamp(1, declared.size),
            _ => declared.size,
        };
        Some(Shape::of(item_size.into(), (declared.size / item_size).into()))
    }

    fn statics(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.class == STATIC && symbol.name != 0)
    }

    fn labels(&self) -> Vec<Label> {
        let mut symbols: Vec<&Symbol> = self.statics().collect();
        symbols.sort_by_key(|symbol| (position(symbol.segment, symbol.offset), self.kind(symbol) != FUNCTION));
        let mut routine: Option<&Symbol> = None;
        let label = |symbol| {
            if self.kind(symbol) == FUNCTION {
                routine = Some(symbol);
            }
            let name = self.name(symbol.name);
            // TASM gives out a routine's name at its ENDP, and so after the names of the labels within it.
            let is_within = |routine: &&Symbol| symbol.name < routine.name || name.starts_with("@@");
            let parent = routine.filter(|_| self.kind(symbol) == CODE_LABEL).filter(is_within);
            Label {
                name: parent.map_or(name.clone(), |parent| format!("{}.{name}", self.name(parent.name))),
                position: position(symbol.segment, symbol.offset),
                is_local: parent.is_some(),
                shape: self.shape(symbol),
            }
        };
        symbols.into_iter().map(label).collect()
    }

    /// The body of a Pascal program or unit has no symbol. Its scope has the same index as its module.
    fn module_bodies(&self, labels: &[Label]) -> Vec<Label> {
        let taken: std::collections::HashSet<u32> = labels.iter().map(|label| label.position).collect();
        let body = |segment: &CodeSegment| {
            let scope = at(&self.scopes, segment.module).filter(|scope| scope.length > 0)?;
            let body = extent(segment.segment, scope.offset, scope.length);
            let ends_segment = body.end == extent(segment.segment, segment.offset, segment.length).end;
            (ends_segment && !taken.contains(&body.start)).then(|| Label::plain(&self.module_name(segment), body.start))
        };
        self.segments.iter().filter_map(body).collect()
    }

    fn code_segments(&self) -> Vec<Segment> {
        let segment = |code: &CodeSegment| Segment {
            name: self.module_name(code),
            positions: extent(code.segment, code.offset, code.length),
            origin: position(code.segment, 0) as i32,
        };
        self.segments.iter().filter(|code| code.length > 0).map(segment).collect()
    }

    /// Only code segments are listed, so the others are made from the names that lie in them.
    fn data_segments(&self, code: &[Segment]) -> Vec<Segment> {
        let code: BTreeMap<u32, u32> = code.iter().map(|code| (code.positions.start, code.positions.end)).collect();
        let mut frames: BTreeMap<u16, Range<u32>> = BTreeMap::new();
        for symbol in self.statics() {
            let start = position(symbol.segment, symbol.offset);
            if code.range(..=start).next_back().is_none_or(|(_, &end)| end <= start) {
                let end = start + self.shape(symbol).map_or(1, |shape| shape.item_size * shape.count);
                let known = frames.entry(symbol.segment).or_insert(start..end);
                *known = known.start.min(start)..known.end.max(end);
            }
        }
        let segment =
            |(frame, positions)| Segment { name: "data".into(), positions, origin: position(frame, 0) as i32 };
        frames.into_iter().map(segment).collect()
    }

    fn statements(&self) -> Option<Vec<Statement>> {
        let (mut statements, mut lines) = (Vec::new(), Runs::of(&self.lines));
        for correlation in &self.correlations {
            let segment = at(&self.segments, correlation.segment)?.segment;
            let file = at(&self.files, correlation.file).map(|_| correlation.file as usize - 1)?;
            statements.extend(lines.take(&correlation.lines)?.iter().map(|&(number, offset)| Statement {
                position: position(segment, offset),
                content: Content::Code,
                line: SourceLine { file, number: number.into() },
                in_macro: None,
            }));
        }
        Some(statements)
    }

    fn procedures(&self, labels: &[Label]) -> Option<Vec<Procedure>> {
        let routines = labels.iter().rev().filter(|label| !label.is_local);
        let routines: HashMap<u32, &str> = routines.map(|label| (label.position, &*label.name)).collect();
        let (mut scopes, mut symbols) = (Runs::of(&self.scopes), Runs::of(&self.symbols));
        let mut procedures: Vec<Procedure> = Vec::new();
        for segment in &self.segments {
            for Scope { symbols: own, offset, length } in scopes.take(&segment.scopes)? {
                let positions = extent(segment.segment, *offset, *length);
                if positions.is_empty() {
                    continue;
                }
                let variables = symbols.take(own)?.iter().filter_map(|symbol| self.stack_variable(symbol));
                match (routines.get(&positions.start), procedures.last_mut()) {
                    // A C function has one scope for its arguments, and more for its blocks.
                    (_, Some(outer)) if outer.positions.contains(&positions.start) => outer.variables.extend(variables),
                    (Some(&name), _) => {
                        let variables = variables.collect();
                        procedures.push(Procedure { name: name.into(), positions, variables, frame: None });
                    }
                    _ => {}
                }
            }
        }
        Some(procedures)
    }

    fn stack_variable(&self, symbol: &Symbol) -> Option<StackVariable> {
        let shape = match symbol.class {
            ON_STACK => self.shape(symbol)?,
            BY_REFERENCE => Shape::of(4, 1),
            _ => return None,
        };
        Some(StackVariable { name: self.name(symbol.name), offset: symbol.offset as i16, shape })
    }
}
