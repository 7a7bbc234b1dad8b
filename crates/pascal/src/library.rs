//! The sources of the standard units, which are compiled with each program.

use vgarun_object::source::File;

macro_rules! sources {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../units/", $name)))),*] };
}

/// What the name of each begins with, in messages and in the debugger.
const FOLDER: &str = "<units>/";

#[rustfmt::skip]
const SOURCES: &[(&str, &[u8])] = sources![
    "system.pas", "system/start.inc", "system/memory.inc", "system/longint.inc", "system/strings.inc", "system/sets.inc",
    "system/real.inc", "system/functions.inc", "system/x87.inc", "system/decimal.inc", "system/heap.inc",
    "system/files.inc", "system/text.inc",
    "crt.pas", "strings.pas", "printer.pas",
    "dos.pas", "dos/interrupts.inc", "dos/settings.inc", "dos/disk.inc", "dos/paths.inc", "dos/programs.inc",
    "graph.pas", "graph/modes.inc", "graph/pixels.inc", "graph/lines.inc", "graph/curves.inc", "graph/fills.inc",
    "graph/text.inc", "graph/images.inc", "graphfonts.pas"
];

pub(crate) fn find(name: &str) -> Option<File> {
    let (name, bytes) = SOURCES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(File { name: format!("{FOLDER}{name}"), bytes: bytes.to_vec() })
}

pub(crate) fn has(file_name: &str) -> bool {
    file_name.starts_with(FOLDER)
}
