//! Reading NASM's listing, which is the only record of source lines that a flat binary has.
//!
//! A row is a line number, an offset in the current section, some bytes, a nesting depth such as `<2>`, and the text.
//! It never names the file. That follows from what opened each depth: an `%include`, a macro call or a `%rep`.

use std::collections::{BTreeMap, HashMap};

use super::SourceLine;

const NUMBER: std::ops::Range<usize> = 0..6;
const OFFSET: std::ops::Range<usize> = 7..15;
const DEPTH: std::ops::Range<usize> = 35..39;
const TEXT_COLUMN: usize = 40;

/// What a source line puts in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Code,
    /// Of items with so many bytes each.
    Data(u16),
}

/// A line that takes up memory.
pub(super) struct Item {
    pub(super) section: String,
    pub(super) offset: u32,
    pub(super) content: Content,
    pub(super) line: SourceLine,
    /// The line of the macro's body, if `line` calls one.
    pub(super) in_macro: Option<SourceLine>,
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: Vec<File>,
    pub(super) items: Vec<Item>,
}

pub(super) struct File {
    pub(super) name: String,
    pub(super) lines: BTreeMap<u32, String>,
}

/// One depth of nesting, and the line that it has reached.
#[derive(Clone, Copy)]
struct Level {
    line: SourceLine,
    is_macro: bool,
}

struct Row<'a> {
    number: u32,
    offset: Option<u32>,
    depth: usize,
    text: &'a str,
}

impl Row<'_> {
    fn parse(row: &str) -> Option<Row<'_>> {
        let depth = row.get(DEPTH).and_then(|depth| depth.trim().strip_prefix('<')?.strip_suffix('>')?.parse().ok());
        Some(Row {
            number: row.get(NUMBER)?.trim().parse().ok()?,
            offset: row.get(OFFSET).and_then(|offset| u32::from_str_radix(offset, 16).ok()),
            depth: depth.unwrap_or(0),
            text: row.get(TEXT_COLUMN..).unwrap_or(""),
        })
    }
}

struct Reader<'a> {
    listing: Listing,
    levels: Vec<Level>,
    file_of_macro: HashMap<String, usize>,
    previous_text: &'a str,
    section: String,
    /// Inside `struc` or `absolute`, offsets belong to no section.
    is_absolute: bool,
    open_definitions: u32,
}

pub(super) fn read(main_file: &str, text: &str) -> Listing {
    let mut listing = Listing::default();
    let main = Level { line: SourceLine { file: listing.file(main_file), number: 0 }, is_macro: false };
    let mut reader = Reader {
        listing,
        levels: vec![main],
        file_of_macro: HashMap::new(),
        previous_text: "",
        section: ".text".into(),
        is_absolute: false,
        open_definitions: 0,
    };
    // A row with no text only continues the bytes of the one before, and one with stars is a warning.
    let rows = text.lines().filter(|row| row.get(16..17) != Some("*")).filter_map(Row::parse);
    rows.filter(|row| row.offset.is_none() || !row.text.is_empty()).for_each(|row| reader.take(&row));
    reader.listing
}

impl<'a> Reader<'a> {
    fn take(&mut self, row: &Row<'a>) {
        if row.depth >= self.levels.len() {
            let opened = self.opened_level();
            self.levels.resize(row.depth + 1, opened);
        }
        self.levels.truncate(row.depth + 1);
        self.levels[row.depth].line.number = row.number;
        let level = self.levels[row.depth];
        if !level.is_macro {
            self.listing.files[level.line.file].lines.entry(row.number).or_insert_with(|| row.text.into());
        }
        self.previous_text = row.text;
        self.follow_directive(row.text, level.line.file);

        if let Some(offset) = row.offset.filter(|_| !self.is_absolute) {
            let line = self.levels.iter().rfind(|level| !level.is_macro).unwrap_or(&level).line;
            let (content, in_macro) = (content(row.text), level.is_macro.then_some(level.line));
            self.listing.items.push(Item { section: self.section.clone(), offset, content, line, in_macro });
        }
    }

    fn opened_level(&mut self) -> Level {
        let outer = self.levels[self.levels.len() - 1];
        let words = words(self.previous_text);
        let in_file = |file, is_macro| Level { line: SourceLine { file, number: 0 }, is_macro };
        if words.iter().take(2).any(|word| word == "%include") {
            in_file(self.listing.file(self.previous_text.split(['"', '\'', '`']).nth(1).unwrap_or("?")), false)
        } else if words.first().is_some_and(|word| word == "%endrep") {
            outer
        } else {
            let file = words.iter().take(2).find_map(|word| self.file_of_macro.get(word));
            in_file(file.copied().unwrap_or(outer.line.file), true)
        }
    }

    fn follow_directive(&mut self, text: &str, file: usize) {
        let words = words(text);
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["%macro" | "%imacro", name, ..] => {
                self.file_of_macro.insert(name.into(), file);
                self.open_definitions += 1;
            }
            ["%endmacro" | "%endm", ..] => self.open_definitions = self.open_definitions.saturating_sub(1),
            _ if self.open_definitions > 0 => {}
            ["section" | "segment", name, ..] => (self.section, self.is_absolute) = (name.into(), false),
            ["struc" | "absolute", ..] => self.is_absolute = true,
            ["endstruc", ..] => self.is_absolute = false,
            _ => {}
        }
    }
}

impl Listing {
    fn file(&mut self, name: &str) -> usize {
        self.files.iter().position(|file| file.name == name).unwrap_or_else(|| {
            self.files.push(File { name: name.into(), lines: BTreeMap::new() });
            self.files.len() - 1
        })
    }
}

/// The first few words before any comment, in lower case.
fn words(text: &str) -> Vec<String> {
    let code = text.split(';').next().unwrap_or("");
    let words = code.split(|c: char| c.is_whitespace() || "[]:,\"'`".contains(c)).filter(|word| !word.is_empty());
    words.take(8).map(str::to_ascii_lowercase).collect()
}

fn content(text: &str) -> Content {
    let code = text.split(';').next().unwrap_or("");
    let words = words(code);
    // Size-coders write an opcode or prefix that NASM will not give them as a bare `db` of a byte or two.
    let is_opcode =
        words.len() <= 3 && words.first().is_some_and(|word| word == "db") && !code.contains(['"', '\'', '`']);
    let item_size = |word: &String| match word.as_str() {
        "db" | "resb" | "incbin" | "alignb" => Some(1),
        "dw" | "resw" => Some(2),
        "dd" | "resd" | "dq" | "resq" | "dt" | "rest" => Some(4),
        _ => None,
    };
    words.iter().find_map(item_size).filter(|_| !is_opcode).map_or(Content::Code, Content::Data)
}
