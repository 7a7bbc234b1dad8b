//! Finding a program's symbols.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use vgarun_debug::Symbols;
use vgarun_machine::FarAddress;

use super::attempt::LazyDebugInfo;
use super::project::Project;
use crate::options::Assembling;
use crate::system::messages;

/// Where a program's symbols can be had, if they are ever wanted.
pub(crate) struct SymbolSource {
    program: PathBuf,
    options: Assembling,
    binary: Vec<u8>,
    /// Present if the program was given as a source, until it is asked for.
    built: Cell<Option<LazyDebugInfo>>,
    start: FarAddress,
    symbols: OnceCell<Rc<Symbols>>,
}

impl SymbolSource {
    /// `binary` was read or built from `program`, and starts running at `start`.
    pub(crate) fn new(
        program: &Path,
        options: &Assembling,
        binary: &[u8],
        built: Option<LazyDebugInfo>,
        start: FarAddress,
    ) -> SymbolSource {
        SymbolSource {
            program: program.into(),
            options: options.clone(),
            binary: binary.into(),
            built: Cell::new(built),
            start,
            symbols: OnceCell::new(),
        }
    }

    pub(crate) fn symbols(&self) -> Rc<Symbols> {
        let find = || {
            let info = self.built.take().or_else(|| self.build_beside())?(self.start.offset)?;
            Some(Symbols::new(info, self.base(), self.start))
        };
        Rc::clone(self.symbols.get_or_init(|| Rc::new(find().unwrap_or_else(|| Symbols::none(self.start)))))
    }

    /// The linear address of the first byte that is loaded. An .EXE's header tells how far beyond that it starts.
    fn base(&self) -> u32 {
        let word = |low, high| u16::from_le_bytes([low, high]);
        match self.binary.strip_prefix(b"MZ").and_then(|_| self.binary.get(0x16..0x18)) {
            Some(&[low, high]) => u32::from(self.start.segment.wrapping_sub(word(low, high))) * 16,
            _ => self.start.linear(),
        }
    }

    /// The source of the same name, if it assembles to the very same bytes.
    fn build_beside(&self) -> Option<LazyDebugInfo> {
        let path = super::source_beside(&self.program)?;
        let attempt = super::build(Project { main: &path, options: &self.options });
        let assembly = attempt.inspect_err(|error| log::info!("no symbols: {error:#}")).ok()?.assembly;
        let assembly = assembly.filter(|assembly| assembly.binary == self.binary);
        if assembly.is_none() {
            let (source, program) = (path.display(), self.program.display());
            messages::note(format_args!(
                "{source} does not assemble to {program}, so its labels are not used. To have them, run {source} itself"
            ));
        }
        Some(assembly?.debug_info)
    }
}
