//! From what the user types for a place to its address.

use std::path::Path;

use vgarun_machine::FarAddress;

use vgarun_object::{Definition, Label, NameKind, Shape, SourceLine, StackVariable, Statement};

use super::Symbols;
use crate::words;

/// A location that names no place in the program.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownLocation(String);

impl Symbols {
    /// The address of a label, `file.asm:LINE`, or hexadecimal `OFFSET` or `SEGMENT:OFFSET`.
    pub fn locate(&self, text: &str) -> Result<FarAddress, UnknownLocation> {
        Ok(self.locate_all(text)?[0])
    }

    /// As `locate`, but a line in a macro or `%rep` gives each place that it was expanded at. Never empty.
    pub fn locate_all(&self, text: &str) -> Result<Vec<FarAddress>, UnknownLocation> {
        let word = |text| words::number(text, 16).and_then(|number| u16::try_from(number).ok());
        let found = match text.rsplit_once(':') {
            Some((segment, offset)) => match word(segment).zip(word(offset)) {
                Some((segment, offset)) => Some(FarAddress::new(segment, offset)),
                None => return self.locate_line(segment, offset).map_err(UnknownLocation),
            },
            None if self.looks_like_line_number(text) => {
                let file = &self.info.files[0].name;
                return Err(UnknownLocation(format!("write {file}:{text} for that line, or 0x{text} for that offset")));
            }
            None => self.named(text)?.or(word(text).map(|offset| FarAddress::new(self.start.segment, offset))),
        };
        let is_routine = |it: &Definition| it.kind == NameKind::Procedure && it.name.eq_ignore_ascii_case(text);
        match found {
            Some(at) => Ok(vec![at]),
            None if self.is_pascal() && self.info.definitions.iter().any(is_routine) => {
                Err(UnknownLocation(format!("`{text}` has no code, since nothing in the program calls it")))
            }
            None => Err(UnknownLocation(self.explain_absence(&format!("label `{text}`")))),
        }
    }

    /// Whether it would be a line of the source, and as an offset would lie outside the program.
    fn looks_like_line_number(&self, text: &str) -> bool {
        let is_line = |number| self.info.files.first().is_some_and(|main| main.line(number).is_some());
        let is_outside = |offset| !self.extent.contains(&FarAddress::new(self.start.segment, offset).linear());
        text.parse().is_ok_and(is_line) && u16::from_str_radix(text, 16).is_ok_and(is_outside)
    }

    /// `file.asm:LINE`, or a line in the same file as `current`, whether or not there is code on it.
    pub(crate) fn line_named(&self, text: &str, current: Option<SourceLine>) -> Option<SourceLine> {
        let (file, number) = match text.rsplit_once(':') {
            Some((name, number)) => (self.file_named(name)?, number),
            None => (current.map_or(0, |line| line.file), text),
        };
        Some(SourceLine { file, number: number.parse().ok()? }).filter(|_| !self.info.files.is_empty())
    }

    fn file_named(&self, name: &str) -> Option<usize> {
        let find = |spell: fn(&str) -> String| {
            let is_named = |a: &Path, b: &Path| a.ends_with(b) || b.ends_with(a);
            self.info.files.iter().position(|file| is_named(spell(&file.name).as_ref(), spell(name).as_ref()))
        };
        // DOS tools name files in any letter case, and with backslashes.
        let exact = self.file_names().position(|known| known == name);
        exact
            .or_else(|| find(str::to_owned))
            .or_else(|| find(|name| name.to_lowercase().replace('\\', "/")))
            .filter(|_| !name.is_empty())
    }

    /// A label, perhaps with `+N` after it as it is shown. A local label may go by its own name if that is unique.
    pub(crate) fn named(&self, text: &str) -> Result<Option<FarAddress>, UnknownLocation> {
        let with_distance = text.split_once('+').and_then(|(name, distance)| Some((name, distance.parse().ok()?)));
        let (name, distance) = with_distance.unwrap_or((text, 0));
        Ok(match self.label_named(name)? {
            Some(label) => Some(self.far(self.linear(label.position)).advanced(distance)),
            None => self.constant(name).map(|value| FarAddress::new(self.start.segment, value as u16)),
        })
    }

    /// The size of the variable with this name, if there is one.
    pub(crate) fn shape_of(&self, name: &str) -> Option<Shape> {
        self.label_named(name).ok()??.shape
    }

    pub(crate) fn stack_variable(&self, within: FarAddress, name: &str) -> Option<&StackVariable> {
        self.stack_variables(within).iter().find(|variable| self.is_same_name(&variable.name, name))
    }

    pub(super) fn label_named(&self, name: &str) -> Result<Option<&Label>, UnknownLocation> {
        let namesakes = self.namesakes.get(&super::own_name(name));
        let labels = || namesakes.into_iter().flatten().map(|&index| &self.info.labels[index]);
        let mut found: Vec<_> = labels().filter(|label| self.is_same_name(&label.name, name)).collect();
        if found.is_empty() || name.starts_with('.') {
            let own_name = format!(".{}", name.strip_prefix('.').unwrap_or(name));
            let may_be_local = name.starts_with('.') || self.info.ignores_case;
            let has_own_name = |label: &&Label| {
                let ending = label.name.get(label.name.len().saturating_sub(own_name.len())..);
                may_be_local && label.is_local && ending.is_some_and(|ending| self.is_same_name(ending, &own_name))
            };
            found = labels().filter(has_own_name).collect();
        }
        match found[..] {
            [first, second, ..] if first.position != second.position => {
                Err(UnknownLocation(format!("`{name}` could be `{}` or `{}`", first.name, second.name)))
            }
            _ => Ok(found.first().copied()),
        }
    }

    fn is_same_name(&self, a: &str, b: &str) -> bool {
        if self.info.ignores_case { a.eq_ignore_ascii_case(b) } else { a == b }
    }

    pub(crate) fn constant(&self, name: &str) -> Option<u32> {
        self.info.constants.iter().find(|constant| self.is_same_name(&constant.0, name)).map(|constant| constant.1)
    }

    /// A line with nothing to run stands for the next one that has.
    fn locate_line(&self, file_name: &str, number: &str) -> Result<Vec<FarAddress>, String> {
        let number: u32 = number.parse().map_err(|_| format!("`{number}` is not a line number or an offset"))?;
        let file = self.file_named(file_name).ok_or_else(|| self.explain_absence(&format!("file `{file_name}`")))?;
        let lines = |statement: &Statement| [Some(statement.line), statement.in_macro].into_iter().flatten();
        let later =
            self.info.statements.iter().flat_map(lines).filter(|line| line.file == file && line.number >= number);
        let line: SourceLine =
            later.min_by_key(|line| line.number).ok_or(format!("{file_name} has no code at or after line {number}"))?;

        let mut places = Vec::new();
        let mut previous: Option<&Statement> = None;
        for statement in &self.info.statements {
            // A macro call makes several statements in a row, of which only the first begins its line.
            let continues_call = statement.in_macro.is_some() && previous.is_some_and(|other| other.line == line);
            // Of the Pascal statements on a line, the first stands for them all.
            let is_later_part = self.info.files[file].is_pascal && !places.is_empty();
            if statement.in_macro == Some(line) || statement.line == line && !continues_call && !is_later_part {
                places.push(self.far(self.linear(statement.position)));
            }
            previous = Some(statement);
        }
        Ok(places)
    }

    /// A linear address, in the segment that the source puts it in, or else in the first instruction's if that reaches.
    pub fn far(&self, address: u32) -> FarAddress {
        let position = self.position(address).unwrap_or(u32::MAX);
        let declared = self.info.segments.iter().find(|segment| segment.positions.contains(&position));
        let declared =
            declared.and_then(|segment| u16::try_from(self.base.checked_add_signed(segment.origin)? / 16).ok());
        let reaching = |segment| FarAddress::within(segment, address);
        let segment = (address / 16).min(0xFFFF);
        let nearest = FarAddress::new(segment as u16, (address - segment * 16) as u16);
        declared.and_then(reaching).or(reaching(self.start.segment)).unwrap_or(nearest)
    }

    fn explain_absence(&self, what: &str) -> String {
        match self.info.files.first() {
            Some(main) => format!("there is no {what} in {} or what it includes", main.name),
            None => {
                format!("there is no {what}: without the source, give a hexadecimal OFFSET or SEGMENT:OFFSET")
            }
        }
    }
}
