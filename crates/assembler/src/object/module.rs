//! The parts of a module.

use std::ops::Range;

use vgarun_symbols::{Label, Procedure, SourceLine, Statement};

use crate::diagnostic::Place;
use crate::text::Source;

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) name: String,
    pub(crate) sections: Vec<Section>,
    pub(crate) groups: Vec<Group>,
    /// The names that it expects other modules to define.
    pub(crate) externals: Vec<String>,
    pub(crate) publics: Vec<Public>,
    /// Where the program starts, if this module says.
    pub(crate) entry: Option<Address>,
    /// Where the program starts if no module says.
    pub(crate) first_instruction: Option<Address>,
    pub(crate) order: Order,
    /// Whether it asks to be a .COM, as the tiny model does.
    pub(crate) is_tiny: bool,
    pub(crate) sources: Vec<Source>,
    pub(crate) constants: Vec<(String, u32)>,
}

/// How the segments lie in the program.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Order {
    /// Those of one class together, and otherwise as they appear.
    #[default]
    Classes,
    /// As they appear, which is emu8086's way.
    Source,
    /// `DOSSEG`: code, far data, and then DGROUP with the stack last.
    Dos,
    /// `.ALPHA`: by name.
    Alphabetical,
}

/// One module's part of a segment.
#[derive(Default)]
pub(crate) struct Section {
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) alignment: u32,
    pub(crate) combine: Combine,
    pub(crate) is_32_bit: bool,
    pub(crate) size: u32,
    /// The contents, up to the last byte that has a value.
    pub(crate) bytes: Vec<u8>,
    /// The offset of the first byte that has a value.
    pub(crate) first_written: Option<u32>,
    pub(crate) fixups: Vec<Fixup>,
    pub(crate) info: SectionInfo,
}

/// Debug information whose positions count from the start of a section.
#[derive(Default)]
pub(crate) struct SectionInfo {
    pub(crate) labels: Vec<Label>,
    pub(crate) statements: Vec<Statement>,
    pub(crate) procedures: Vec<Procedure>,
}

/// What becomes of sections with the same name in several modules.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Combine {
    /// Each is a segment of its own.
    #[default]
    Private,
    /// They follow each other in one segment.
    Public,
    /// The same, and SS:SP starts at its end.
    Stack,
    /// They lie on top of each other.
    Common,
    /// It only names memory at this paragraph, and takes no room in the program.
    At(u16),
}

/// Segments that one segment register reaches together.
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) sections: Vec<usize>,
}

/// Something whose place only the linker knows. The numbers are indexes into the module's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Section(usize),
    Group(usize),
    External(usize),
    /// A fixed paragraph of memory.
    Absolute(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) target: Target,
    pub(crate) offset: i64,
    /// What the segment register is taken to hold. By default this is the target's group, or else its segment.
    pub(crate) frame: Option<Target>,
}

pub(crate) struct Public {
    pub(crate) name: String,
    pub(crate) address: Address,
    /// A procedure that no `PUBLIC` names. MASM 6 exports these and the others do not, so it yields to any other.
    pub(crate) is_implicit: bool,
}

/// A number in a section that the linker has to add an address to.
#[derive(Clone, Copy)]
pub(crate) struct Fixup {
    pub(crate) at: u32,
    pub(crate) kind: FixupKind,
    pub(crate) address: Address,
    pub(crate) line: Option<SourceLine>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FixupKind {
    /// So many bytes of the offset.
    Offset(u32),
    /// The offset's second byte.
    HighByte,
    /// The segment, which DOS adjusts when it loads the program.
    Paragraph,
    /// The distance from the end of these so many bytes.
    Distance(u32),
}

impl FixupKind {
    pub(crate) fn size(self) -> u32 {
        match self {
            FixupKind::Offset(size) | FixupKind::Distance(size) => size,
            FixupKind::HighByte => 1,
            FixupKind::Paragraph => 2,
        }
    }
}

impl Section {
    /// Gives bytes their values, and grows to hold them.
    pub(crate) fn write(&mut self, at: u32, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let range: Range<usize> = at as usize..at as usize + bytes.len();
        if self.bytes.len() < range.end {
            self.bytes.resize(range.end, 0);
        }
        self.size = self.size.max(range.end as u32);
        self.first_written = Some(self.first_written.map_or(at, |first| first.min(at)));
        self.bytes[range].copy_from_slice(bytes);
    }
}

impl Module {
    /// The externals that it really uses, each with a line that does.
    pub(crate) fn needs(&self) -> impl Iterator<Item = (&str, Option<SourceLine>)> {
        let fixups = self.sections.iter().flat_map(|section| &section.fixups);
        let addresses = fixups.map(|fixup| (fixup.address, fixup.line)).chain(self.entry.map(|entry| (entry, None)));
        addresses.filter_map(|(address, line)| match address.target {
            Target::External(index) => Some((self.externals[index].as_str(), line)),
            _ => None,
        })
    }

    /// Adds a variable that any number of modules may declare, and that they then share.
    pub(crate) fn add_communal(&mut self, name: &str, size: u32, is_far: bool) {
        let section = self.sections.len();
        let class = if is_far { "FAR_BSS" } else { "BSS" }.into();
        let combine = Combine::Common;
        self.sections.push(Section { name: name.into(), class, alignment: 2, combine, size, ..Section::default() });
        if !is_far {
            match self.groups.iter_mut().find(|group| group.name.eq_ignore_ascii_case("DGROUP")) {
                Some(group) => group.sections.push(section),
                None => self.groups.push(Group { name: "DGROUP".into(), sections: vec![section] }),
            }
        }
        let address = Address { target: Target::Section(section), offset: 0, frame: None };
        self.publics.push(Public { name: name.into(), address, is_implicit: true });
    }

    pub(crate) fn place(&self, line: Option<SourceLine>) -> Option<Place> {
        self.sources[line?.file].place(line?.number, None)
    }
}
