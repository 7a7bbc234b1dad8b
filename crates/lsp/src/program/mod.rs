//! One program as it was last built, with indexes that are made when they are first asked for.

mod code;
mod names;
mod positions;
mod scopes;
mod values;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use vgarun_object::source::{Diagnostic, Lexeme, Span};
use vgarun_object::{DebugInfo, Definition, SourceFile, SourceLine};
use vgarun_session::{Dialect, Language, Translation};

pub(crate) use code::{Code, Placed};
pub(crate) use names::Occurrence;
pub(crate) use positions::{byte_at, range_in};

const LINES_OF_LONG_SOURCE: usize = 2000;

pub(crate) struct Program {
    pub(crate) main: PathBuf,
    pub(crate) info: DebugInfo,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) binary: Option<Vec<u8>>,
    /// The canonical path of each file. The compiler's own units have none.
    pub(crate) paths: Vec<Option<PathBuf>>,
    language: Language,
    dialect: Option<Dialect>,
    lexemes: Vec<OnceCell<Vec<Lexeme>>>,
    by_name: OnceCell<scopes::ByName>,
    occurrences: OnceCell<Vec<Occurrence>>,
    code: OnceCell<Code>,
}

impl Program {
    pub(crate) fn new(main: &Path, translation: Translation, canonical: impl Fn(&Path) -> PathBuf) -> Program {
        let Translation { language, dialect, debug_info: info, diagnostics, binary, draft, .. } = translation;
        let paths = info.files.iter().map(|file| (!file.is_library).then(|| canonical(file.name.as_ref()))).collect();
        let lexemes = vec![OnceCell::new(); info.files.len()];
        let (by_name, occurrences, code) = Default::default();
        Program {
            main: main.into(),
            info,
            diagnostics,
            binary: binary.or(draft),
            paths,
            language,
            dialect,
            lexemes,
            by_name,
            occurrences,
            code,
        }
    }

    pub(crate) fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    /// That of a source so long that an edit will not change it, and that trying the others at each error takes too long.
    pub(crate) fn settled_dialect(&self) -> Option<Dialect> {
        self.dialect
            .filter(|_| self.info.files.iter().map(|file| file.lines().count()).sum::<usize>() > LINES_OF_LONG_SOURCE)
    }

    /// The number of a file. One that several modules include has several, and goes by the first.
    pub(crate) fn file_at(&self, path: &Path) -> Option<usize> {
        self.paths.iter().position(|known| known.as_deref() == Some(path))
    }

    pub(crate) fn language_of(&self, file: usize) -> Language {
        match (self.info.files[file].is_pascal, self.language) {
            (true, _) => Language::Pascal,
            (false, Language::Pascal) => Language::Masm,
            (false, language) => language,
        }
    }

    pub(crate) fn source(&self, span: Span) -> &SourceFile {
        &self.info.files[span.file as usize]
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        self.source(span).text(span)
    }

    pub(crate) fn range(&self, span: Span) -> lsp_types::Range {
        range_in(self.source(span).line(span.line).unwrap_or_default(), span.line, span.start..span.end)
    }

    pub(crate) fn definition(&self, occurrence: Occurrence) -> &Definition {
        &self.info.definitions[occurrence.definition]
    }

    pub(crate) fn lexemes(&self, file: usize) -> &[Lexeme] {
        self.lexemes[file].get_or_init(|| {
            let mut lexemes = self.language_of(file).lexemes(&self.info.files[file]);
            lexemes.iter_mut().for_each(|lexeme| lexeme.span.file = file as u32);
            lexemes
        })
    }

    pub(crate) fn lexemes_on(&self, line: SourceLine) -> &[Lexeme] {
        on_line(self.lexemes(line.file), line, |lexeme| lexeme.span)
    }

    /// Every name that stands for a definition, in order.
    pub(crate) fn occurrences(&self) -> &[Occurrence] {
        self.occurrences.get_or_init(|| names::occurrences(self))
    }

    pub(crate) fn occurrences_on(&self, line: SourceLine) -> &[Occurrence] {
        on_line(self.occurrences(), line, |occurrence| occurrence.span)
    }

    pub(crate) fn code(&self) -> &Code {
        self.code.get_or_init(|| Code::of(&self.info, self.binary.as_deref()))
    }
}

fn on_line<T>(sorted: &[T], line: SourceLine, span: impl Fn(&T) -> Span) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| span(item).source_line() < line)..];
    &rest[..rest.partition_point(|item| span(item).source_line() == line)]
}
