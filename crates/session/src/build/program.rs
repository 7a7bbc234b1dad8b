//! A program that is ready to be loaded, and where its symbols can be had if they are ever wanted.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use anyhow::{Result, ensure};
use vgarun_assembler::Dialect;
use vgarun_debug::Symbols;
use vgarun_machine::{FarAddress, Lab, Program as MachineProgram};
use vgarun_object::{DebugInfo, Prebuilt};

use super::lab::code_ends;
use super::{Project, Refusal, Translation};
use crate::drive::Sources;
use crate::files::Kind;

/// A program, as read or built.
pub struct Program {
    /// What it has come from.
    pub project: Project,
    /// Its file's contents.
    pub bytes: Vec<u8>,
    /// Whether those are a disk to boot.
    pub boots: bool,
    /// The files that it was built from.
    pub sources: Rc<Sources>,
    /// Present if it was given as a source.
    pub(crate) lab: Option<Lab>,
    /// The same, until it is asked for.
    debug_info: Cell<Option<DebugInfo>>,
    symbols: OnceCell<Rc<Symbols>>,
    notes: RefCell<Vec<String>>,
}

impl Program {
    pub(super) fn new(project: &Project, bytes: Vec<u8>, boots: bool, sources: &Rc<Sources>) -> Program {
        let (project, sources) = (project.clone(), Rc::clone(sources));
        let (lab, debug_info, symbols, notes) = Default::default();
        Program { project, bytes, boots, sources, lab, debug_info, symbols, notes }
    }

    pub(super) fn of_source(project: &Project, translation: Translation, sources: &Rc<Sources>) -> Result<Program> {
        let Translation { dialect, binary, debug_info: info, diagnostics, presets, .. } = translation;
        let binary = binary.ok_or(Refusal { source: project.main.clone(), diagnostics })?;
        ensure!(binary.len() <= MachineProgram::MAX_SIZE, "{} assembles to more than 2.88 MB", project.main.display());
        let (boots, mut lab) = (binary.len() == 512 && Kind::has_boot_signature(&binary), Lab::default());
        (lab.ends_at_int3, lab.is_emu8086, lab.presets) = (true, dialect == Some(Dialect::Emu8086), presets);
        if lab.is_emu8086 || !boots {
            lab.code_ends = code_ends(&info, &binary, lab.is_emu8086);
        }
        let (lab, debug_info) = (Some(lab), Cell::new(Some(info)));
        Ok(Program { lab, debug_info, ..Program::new(project, binary, boots, sources) })
    }

    /// What the user has yet to be told, such as why there are no symbols.
    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }

    pub(crate) fn note(&self, note: String) {
        self.notes.borrow_mut().push(note);
    }

    /// `start` is where it starts to run. Only the first call's counts.
    pub(crate) fn symbols(&self, start: FarAddress) -> Rc<Symbols> {
        let find = || {
            let info = self.debug_info.take().or_else(|| self.info_of_binary())?;
            let base = start.linear().checked_add_signed(-Prebuilt(&self.bytes).entry())?;
            Some(Symbols::new(info, base, start))
        };
        Rc::clone(self.symbols.get_or_init(|| Rc::new(find().unwrap_or_else(|| Symbols::none(start)))))
    }

    /// That of the source of the same name, if that assembles to the very same bytes, or else what a linker left.
    fn info_of_binary(&self) -> Option<DebugInfo> {
        let Some(source) = self.project.source_beside() else { return self.linkers_info() };
        match source.translate().0 {
            Ok(translation) if translation.binary.as_ref() == Some(&self.bytes) => Some(translation.debug_info),
            Ok(_) => self.linkers_info().or_else(|| {
                let (source, program) = (source.main.display(), self.project.main.display());
                let advice = format!("To have them, run {source} itself");
                self.note(format!("{source} does not assemble to {program}, so its labels are not used. {advice}"));
                None
            }),
            Err(error) => {
                log::info!("no symbols from the source: {error:#}");
                self.linkers_info()
            }
        }
    }
}
