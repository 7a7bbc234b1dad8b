//! The targets for the assembler, the Pascal compiler and the linker.

use std::io;
use std::path::Path;

use vgarun_assembler::{Dialect, Entry, File, Files, Finder, Options, build};
use vgarun_debug::Symbols;
use vgarun_machine::FarAddress;

/// Every include, and the only other module.
struct Other(File);

impl Files for Other {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(self.0.bytes.clone())
    }

    fn list(&self, _: &Path) -> Vec<Entry> {
        vec![Entry { name: self.0.name.clone().into(), is_folder: false }]
    }
}

/// A source or an object file, and after a form feed a second one. The dialect is chosen by the length.
pub fn assembler(input: &[u8]) {
    try_dialect(input, [None, Some(Dialect::Masm), Some(Dialect::Tasm), Some(Dialect::Emu8086)][input.len() % 4]);
}

/// The same for NASM. After a second form feed come some places, such as `main.asm:5`, to look up in what is built.
pub fn nasm(input: &[u8]) {
    try_dialect(input, Some(Dialect::Nasm));
}

/// A program, and after a form feed what it finds as any unit, include or object file.
pub fn pascal(input: &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == b'\x0C');
    let mut file = |name: &str| File { name: name.into(), bytes: parts.next().unwrap_or_default().into() };
    let (main, other) = (file("main.pas"), Other(file("other.pas")));
    let built = vgarun_pascal::build(&main, &Options::default(), &Finder::new(&other, "main.pas".as_ref(), &[]));
    assert_eq!(built.program.is_none(), built.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    assert!(
        built.diagnostics.iter().flat_map(|it| &it.place).all(|place| place.text.get(place.columns.clone()).is_some())
    );
}

fn try_dialect(input: &[u8], dialect: Option<Dialect>) {
    let mut parts = input.splitn(3, |&byte| byte == b'\x0C');
    let [main, other] = ["main.asm", "other.asm"]
        .map(|name| File { name: name.into(), bytes: parts.next().unwrap_or_default().into() });
    let mut options = Options::default();
    options.dialect = dialect;
    let build = build(&main, &options, &Finder::new(&Other(other), "main.asm".as_ref(), &[]));
    assert_eq!(build.program.is_none(), build.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    for place in build.diagnostics.iter().flat_map(|diagnostic| [&diagnostic.place, &diagnostic.in_macro]).flatten() {
        assert!(place.text.get(place.columns.clone()).is_some());
    }
    if build.program.is_some() {
        let start = FarAddress::new(0x1000, 0);
        let symbols = Symbols::new(build.debug_info, start.linear(), start);
        let places = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let found = places.lines().flat_map(|place| symbols.locate_all(place).unwrap_or_default());
        for at in found.chain((0..32).map(|distance| start.advanced(distance))) {
            assert!(symbols.describe(at).starts_with(&at.to_string()));
        }
    }
}
