//! The debug information of one program.
//!
//! A *position* counts bytes from the first one that is loaded: the start of a .COM or boot sector, or what follows
//! an .EXE's header. So nothing here depends on where in memory the program lies.

use std::{collections::BTreeMap, ops::Range};

/// A program's segments, names and source lines. The lists may be in any order, and any may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DebugInfo {
    /// The sources, with the main one first.
    pub files: Vec<SourceFile>,
    /// The stretches of memory that the program takes up.
    pub segments: Vec<Segment>,
    /// The names of places in the code, and of variables.
    pub labels: Vec<Label>,
    /// The names of numbers, such as those of `equ`.
    pub constants: Vec<(String, u32)>,
    /// The source lines that take up memory.
    pub statements: Vec<Statement>,
    /// The routines whose extent the source declares.
    pub procedures: Vec<Procedure>,
    /// Whether the language takes a name in any letter case.
    pub ignores_case: bool,
}

/// One file of source text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path on the host.
    pub name: String,
    /// Those of its lines that are known, by number from 1.
    pub lines: BTreeMap<u32, String>,
}

/// A line of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceLine {
    /// An index into [`DebugInfo::files`].
    pub file: usize,
    /// Counted from 1.
    pub number: u32,
}

impl SourceLine {
    /// Another line of the same file.
    pub fn with_number(self, number: u32) -> SourceLine {
        SourceLine { number, ..self }
    }
}

/// A segment or section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Its name in the source.
    pub name: String,
    /// The positions that it covers.
    pub positions: Range<u32>,
    /// The position that its offsets count from, which is its group's if it has one. In a .COM this is -100h.
    pub origin: i32,
}

/// The name of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// A local label's name begins with that of its routine and a dot, as in `plot.next` or `plot.@@next`.
    pub name: String,
    /// Where it lies.
    pub position: u32,
    /// Whether it lies within a routine, rather than beginning one.
    pub is_local: bool,
    /// What is declared there, if it names a variable.
    pub shape: Option<Shape>,
}

/// The declared size of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The bytes in each item.
    pub item_size: u32,
    /// The number of items, which is 1 unless it is an array or a string.
    pub count: u32,
}

/// The memory that one source line produced. It reaches to the next statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Where it begins.
    pub position: u32,
    /// What it holds.
    pub content: Content,
    /// The line, outside any macro.
    pub line: SourceLine,
    /// The line of the macro's body, if `line` calls one.
    pub in_macro: Option<SourceLine>,
}

/// What a source line puts in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Instructions.
    Code,
    /// Data, in items of so many bytes each.
    Data(u16),
}

/// A routine with a declared beginning and end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Procedure {
    /// The same as its label's.
    pub name: String,
    /// The positions that it covers.
    pub positions: Range<u32>,
    /// Its arguments and local variables.
    pub variables: Vec<StackVariable>,
}

/// An argument or local variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackVariable {
    /// Its name in the source.
    pub name: String,
    /// How far above SS:BP it lies.
    pub offset: i16,
    /// Its declared size.
    pub shape: Shape,
}
