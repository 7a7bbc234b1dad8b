//! Builds a whole program: assembles the main source, finds the modules that it needs, and links them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::detect;
use crate::diagnostic::Diagnostic;
use crate::inputs::{Dialect, File, Files, Options, Reach};
use crate::language;
use crate::link::{Program, Publics, link};
use crate::object::{Module, is_object_file, library_members, read_object_file};
use crate::text::Source;

/// What came of a build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Build {
    /// `None` if there are errors.
    pub program: Option<Program>,
    /// The errors in the order of the source, and then the warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// What the main source was read as.
    pub dialect: Dialect,
    /// The names of the modules that were linked, the main one first.
    pub modules: Vec<String>,
}

/// A module, as far as it could be assembled.
struct Unit {
    module: Module,
    diagnostics: Vec<Diagnostic>,
    dialect: Dialect,
}

/// Builds the program whose main source, or object file, is `main`.
pub fn build(main: &File, options: &Options, files: &mut dyn Files) -> Build {
    let Unit { module, mut diagnostics, dialect } = Unit::of(main, options, None, files);
    let mut modules = vec![module];
    let mut members = Vec::new();
    for file in &options.modules {
        if let Some(more) = library_members(file) {
            members.extend(more);
            continue;
        }
        let unit = Unit::of(file, options, Some(dialect), files);
        modules.push(unit.module);
        diagnostics.extend(unit.diagnostics);
    }
    if !diagnostics.iter().any(Diagnostic::is_error) {
        let mut search = Search { modules: &mut modules, diagnostics: &mut diagnostics, options, dialect };
        search.run(members, files);
    }
    let program = if diagnostics.iter().any(Diagnostic::is_error) { None } else { link(&modules, &mut diagnostics) };
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    Build { program, diagnostics, dialect, modules: modules.into_iter().map(|module| module.name).collect() }
}

impl Unit {
    /// `of_main` is the dialect of the main source, if this is another.
    fn of(file: &File, options: &Options, of_main: Option<Dialect>, files: &mut dyn Files) -> Unit {
        if is_object_file(&file.bytes) {
            let (module, diagnostics) = match read_object_file(file) {
                Ok(module) => (module, Vec::new()),
                Err(error) => (Module { name: file.name.clone(), ..Module::default() }, vec![*error]),
            };
            return Unit { module, diagnostics, dialect: Dialect::Masm };
        }
        let dialects = options.dialect.map_or_else(|| detect::dialects(file, of_main), |dialect| vec![dialect]);
        let mut attempts = dialects.into_iter().map(|dialect| {
            let (module, diagnostics) = language::assemble(file, dialect, &options.defines, files);
            Unit { module, diagnostics, dialect }
        });
        let likeliest = attempts.next().expect("there is always a dialect to try");
        if likeliest.has_errors() { attempts.find(|unit| !unit.has_errors()).unwrap_or(likeliest) } else { likeliest }
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// How well it would complete a program that lacks the `missing` names, if at all. A folder often holds several
    /// programs and old copies, so the best module is one that clashes with nothing and is not a program itself.
    /// Of equals, it is the one whose name is most like that of `main`.
    fn merit(&self, main: &Module, missing: &[String], linked: &Publics) -> Option<impl Ord + use<>> {
        let offered = Publics::of(std::slice::from_ref(&self.module));
        let found: Vec<_> = missing.iter().filter_map(|name| offered.find(name)).collect();
        let declared = found.iter().filter(|(_, public)| !public.is_implicit).count();
        let is_taken = |name: &str| linked.find(name).is_some_and(|(_, public)| !public.is_implicit);
        let clashes = self.module.publics.iter().any(|public| !public.is_implicit && is_taken(&public.name));
        let is_source = !self.module.sources.is_empty();
        let is_library = self.module.entry.is_none();
        let distance = Reverse(strsim::levenshtein(&main.name, &self.module.name));
        let merit = (declared > 0, !clashes, is_source, found.len(), is_library, !self.has_errors(), distance);
        (!found.is_empty()).then_some(merit)
    }
}

/// The search for the modules that define what the program uses.
struct Search<'a> {
    modules: &'a mut Vec<Module>,
    diagnostics: &'a mut Vec<Diagnostic>,
    options: &'a Options,
    dialect: Dialect,
}

impl Search<'_> {
    /// Looks among the `unread` files first, and then ever further from the program.
    fn run(&mut self, mut unread: Vec<File>, files: &mut dyn Files) {
        let mut reaches = [Reach::Beside, Reach::Below].into_iter();
        let mut candidates: Vec<Unit> = Vec::new();
        loop {
            let linked = Publics::of(self.modules);
            let needs = self.modules.iter().flat_map(Module::needs).map(|(name, _)| name.to_ascii_lowercase());
            let missing: FxHashSet<_> = needs.filter(|name| linked.find(name).is_none()).collect();
            let missing = Vec::from_iter(missing);
            if missing.is_empty() {
                return;
            }
            for file in unread.extract_if(.., |file| may_define(file, &missing)) {
                candidates.push(Unit::of(&file, self.options, Some(self.dialect), files));
            }
            let merit = |(index, unit): (usize, &Unit)| {
                Some((unit.merit(&self.modules[0], &missing, &linked)?, Reverse(index)))
            };
            if let Some((_, Reverse(best))) = candidates.iter().enumerate().filter_map(merit).max() {
                let unit = candidates.remove(best);
                self.modules.push(unit.module);
                self.diagnostics.extend(unit.diagnostics);
            } else if let Some(reach) = reaches.next() {
                let is_new = |file: &File| self.modules.iter().all(|module| module.name != file.name);
                let found = files.modules(reach).into_iter().filter(is_new);
                unread.extend(found.flat_map(|file| library_members(&file).unwrap_or_else(|| vec![file])));
            } else {
                return;
            }
        }
    }
}

/// Whether a file is worth assembling in the search for these names.
fn may_define(file: &File, names: &[String]) -> bool {
    let mentions = |text: &[u8]| {
        let text = String::from_utf8_lossy(text).to_ascii_lowercase();
        names.iter().any(|name| text.contains(name.trim_start_matches('_')))
    };
    is_object_file(&file.bytes) && mentions(&file.bytes) || Source::new(file).lines().any(|(_, line)| mentions(line))
}
