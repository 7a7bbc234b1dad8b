//! What a build is given.

use vgarun_object::source::File;

/// The assembler that a source was written for. The first three take nearly all that each other does, and differ only
/// where they give one line different meanings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Dialect {
    /// Microsoft's Macro Assembler, versions 5 and 6.
    #[default]
    Masm,
    /// Borland's Turbo Assembler, in its MASM and IDEAL modes.
    Tasm,
    /// The assembler of the emu8086 teaching emulator.
    Emu8086,
    /// The Netwide Assembler, version 2.16.
    Nasm,
    /// The flat assembler, which is a program of its own. A build here takes this as naming no dialect.
    Fasm,
}

/// What a command line would say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Without one, it is worked out from each source.
    pub dialect: Option<Dialect>,
    /// Text equates that every source begins with, as name and text.
    pub defines: Vec<(String, String)>,
    /// Modules that are linked after the main one, whether or not it refers to them. A library gives
    /// only those of its members that are needed.
    pub modules: Vec<File>,
}
