//! What is known of a program that vgarun has compiled from Pascal: its statements, frames and types.

use std::ops::Range;

use vgarun_machine::FarAddress;
use vgarun_object::{Content, FrameLayout, Procedure, Shape, SourceFile};

use super::Symbols;

impl Symbols {
    /// Whether vgarun has compiled the program from Pascal.
    pub fn is_pascal(&self) -> bool {
        self.info.files.first().is_some_and(|main| main.is_pascal)
    }

    fn file_at(&self, address: u32) -> Option<&SourceFile> {
        Some(&self.info.files[self.statement(address)?.line.file])
    }

    pub(crate) fn is_pascal_at(&self, address: u32) -> bool {
        self.file_at(address).is_some_and(|file| file.is_pascal)
    }

    /// Whether an instruction belongs to one of the compiler's own units.
    pub(crate) fn is_library(&self, at: FarAddress) -> bool {
        self.is_pascal() && self.file_at(at.linear()).is_some_and(|file| file.is_library)
    }

    /// The linear addresses of those units.
    pub(crate) fn library_ranges(&self) -> Vec<Range<u32>> {
        let segments =
            self.info.segments.iter().map(|it| self.linear(it.positions.start)..self.linear(it.positions.end));
        segments.filter(|segment| self.is_library(self.far(segment.start))).collect()
    }

    /// Whether a step may end here: at a statement of the program's own, once its routine's variables are ready.
    pub(crate) fn begins_statement(&self, address: u32) -> bool {
        let (at, is_code) =
            (self.far(address), self.statement_at(address).is_some_and(|it| it.content == Content::Code));
        is_code && !self.is_library(at) && self.past_prologue(at) == at
    }

    /// A routine's first statement, if `at` is its very beginning.
    pub fn past_prologue(&self, at: FarAddress) -> FarAddress {
        match self.compiled_routine(at) {
            Some((routine, frame)) if self.linear(routine.positions.start) == at.linear() => {
                at.advanced(frame.prologue_size as u16)
            }
            _ => at,
        }
    }

    pub(crate) fn compiled_routine(&self, at: FarAddress) -> Option<(&Procedure, &FrameLayout)> {
        let routine = self.innermost_procedure(at.linear())?;
        Some((routine, routine.frame.as_ref()?))
    }

    /// The routine that one is nested in, and how far above its own BP it keeps that one's.
    pub(crate) fn outer_routine(&self, routine: &Procedure) -> Option<(&Procedure, u16)> {
        let (name, link) = routine.frame.as_ref()?.outer.as_ref()?;
        Some((self.info.procedures.iter().find(|outer| outer.name == *name)?, *link))
    }

    /// A variable outside any frame, as `routine` sees it: its own typed constant, the program's, or a unit's.
    pub(crate) fn static_variable(&self, name: &str, routine: Option<&Procedure>) -> Option<(FarAddress, Shape)> {
        let own = routine.and_then(|routine| self.label_named(&format!("{}.{name}", routine.name)).ok()?);
        let absolute = self.info.absolutes.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name));
        match absolute.filter(|_| own.is_none()) {
            Some(&(_, address, shape)) => Some((FarAddress::new((address >> 16) as u16, address as u16), shape)),
            None => {
                let label = own.or_else(|| self.label_named(name).ok()?)?;
                Some((self.far(self.linear(label.position)), label.shape?))
            }
        }
    }
}
