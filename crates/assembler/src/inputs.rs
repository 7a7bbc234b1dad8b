//! What a build is given.

/// The assembler that a source was written for. Each takes nearly all that the others do, so the dialect matters only
/// where they give one line different meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Microsoft's Macro Assembler, versions 5 and 6.
    Masm,
    /// Borland's Turbo Assembler, in its MASM and IDEAL modes.
    Tasm,
    /// The assembler of the emu8086 teaching emulator.
    Emu8086,
}

/// A source, or an OMF object file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// What messages and debug information call it.
    pub name: String,
    /// Its contents as they were saved.
    pub bytes: Vec<u8>,
}

/// The files around a source.
pub trait Files {
    /// The file that the one called `from` means by `INCLUDE name`.
    fn include(&mut self, name: &str, from: &str) -> Option<File>;

    /// The project's other sources, object files and libraries. This is asked only while an `EXTRN` is undefined.
    fn modules(&mut self, reach: Reach) -> Vec<File>;
}

/// Where to look for modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// In the program's folder.
    Beside,
    /// In the folders within that.
    Below,
}

/// No files at all.
impl Files for () {
    fn include(&mut self, _: &str, _: &str) -> Option<File> {
        None
    }

    fn modules(&mut self, _: Reach) -> Vec<File> {
        Vec::new()
    }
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
