//! Finding a program's symbols.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use vgarun_debug::Symbols;
use vgarun_machine::FarAddress;
use vgarun_symbols::NasmOutput;

use super::includes;
use super::nasm::{self, Build};
use crate::prebuilt;
use crate::system::messages;

/// Where a program's symbols can be had, if they are ever wanted.
pub(crate) struct SymbolSource {
    program: PathBuf,
    binary: Vec<u8>,
    /// Present if the program was given as a source.
    build: Option<Build>,
    start: FarAddress,
    symbols: OnceCell<Rc<Symbols>>,
}

impl SymbolSource {
    /// `binary` was read or built from `program`, and starts running at `start`.
    pub(crate) fn new(program: &Path, binary: &[u8], build: Option<Build>, start: FarAddress) -> SymbolSource {
        SymbolSource { program: program.into(), binary: binary.into(), build, start, symbols: OnceCell::new() }
    }

    pub(crate) fn symbols(&self) -> Rc<Symbols> {
        let read = |path: &Path, build: &Build| {
            let (source, Build { listing, map, .. }) = (&path.to_string_lossy(), build);
            let mut info =
                NasmOutput { source, binary: &self.binary, listing, map }.read(-i32::from(self.start.offset));
            info.files
                .iter_mut()
                .for_each(|file| file.name = includes::locate(&file.name, path).to_string_lossy().into());
            Symbols::new(info, self.start.linear(), self.start)
        };
        let find = || match &self.build {
            // An .EXE's first byte is its header, which is not loaded.
            _ if self.binary.starts_with(b"MZ") => None,
            Some(build) => Some(read(&self.program, build)),
            None => self.build_beside().map(|(path, build)| read(&path, &build)),
        };
        let linked = || self.build.is_none().then(|| prebuilt::symbols(&self.program, &self.binary, self.start))?;
        Rc::clone(
            self.symbols.get_or_init(|| Rc::new(find().or_else(linked).unwrap_or_else(|| Symbols::none(self.start)))),
        )
    }

    /// The source of the same name, if it assembles to the very same bytes.
    fn build_beside(&self) -> Option<(PathBuf, Build)> {
        let path = super::source_beside(&self.program)?;
        let build = nasm::build(&path).inspect_err(|error| log::info!("no symbols: {error:#}")).ok()?;
        if build.binary.as_ref() != Some(&self.binary) {
            messages::note(format_args!(
                "{} does not assemble to {}, so its labels are not used",
                path.display(),
                self.program.display()
            ));
            return None;
        }
        Some((path, build))
    }
}
