//! What an assembler or the compiler makes of a source.

use vgarun_assembler::{Diagnostic, Dialect};
use vgarun_machine::Preset;
use vgarun_object::source::Lexeme;
use vgarun_object::{DebugInfo, Linked, SourceFile};

/// All that could be made out of a program's sources, whether or not they have errors.
#[derive(Default)]
pub struct Translation {
    /// That of the main source.
    pub language: Language,
    /// The same more exactly, if it is assembly.
    pub dialect: Option<Dialect>,
    /// The program's file, if there are no errors.
    pub binary: Option<Vec<u8>>,
    /// With errors, what the other lines have made.
    pub draft: Option<Vec<u8>>,
    /// Its files, names and lines.
    pub debug_info: DebugInfo,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// What the `#…#` lines of a source for emu8086 ask for.
    pub presets: Vec<Preset>,
}

impl Translation {
    /// One that has failed with this error.
    pub fn failure(error: Diagnostic) -> Translation {
        Translation { diagnostics: vec![error], ..Translation::default() }
    }

    pub(super) fn of_pascal(Linked { program, debug_info, diagnostics }: Linked) -> Translation {
        let binary = program.map(|program| program.bytes);
        Translation { language: Language::Pascal, binary, debug_info, diagnostics, ..Translation::default() }
    }
}

/// What a source was read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// MASM, TASM or emu8086.
    Masm,
    /// NASM, or FASM as far as it is like that.
    #[default]
    Nasm,
    /// Turbo Pascal.
    Pascal,
}

impl Language {
    /// The tokens of a file.
    pub fn lexemes(self, file: &SourceFile) -> Vec<Lexeme> {
        match self {
            Language::Masm => vgarun_assembler::lexemes(file, Dialect::Masm),
            Language::Nasm => vgarun_assembler::lexemes(file, Dialect::Nasm),
            Language::Pascal => vgarun_pascal::lexemes(file),
        }
    }
}
