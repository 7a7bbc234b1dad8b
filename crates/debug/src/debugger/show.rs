//! The commands that only look.

use std::fmt::Write;

use vgarun_machine::{FarAddress, cp437};

use super::{
    Answer,
    commands::Command,
    value::{Scope, Target},
};
use crate::{step::Code, symbols::SourceLine, unwind};

const LINES_AROUND: u32 = 5;
const MOST_ITEMS: u32 = 0x1_0000;
const LONGEST_STRING: u16 = 200;

impl Scope<'_> {
    /// Where the guest stands, and what it will do next.
    pub(super) fn position(self) -> String {
        let at = self.machine.registers().location();
        let source =
            self.line_at(at).into_iter().flat_map(|line| self.symbols.text(line, line.number..line.number + 1));
        let source: String = source.map(|(number, text)| format!("{number:>5}  {text}\n")).collect();
        let (frame, count) = (self.machine.frames() + 1, self.machine.instructions());
        format!(
            "{} (frame {frame}, after {count} instructions)\n{source}{}",
            self.symbols.describe(at),
            self.disassembly(at, 1)
        )
    }

    pub(super) fn disassembly(self, mut at: FarAddress, count: u32) -> String {
        let mut text = String::new();
        for _ in 0..count.min(MOST_ITEMS) {
            let code = Code::at(at, self.machine);
            let label = self.symbols.code_label(at).map(|label| format!(" <{label}>")).unwrap_or_default();
            let marker = self.marker(at.linear());
            let _ = writeln!(text, "{marker} {at}{label}  {:<10} {}", code.hex(), code.text(self.symbols));
            at = code.following();
        }
        text
    }

    fn marker(self, address: u32) -> &'static str {
        if address == self.machine.registers().location().linear() { "=>" } else { "  " }
    }

    fn line_at(self, at: FarAddress) -> Option<SourceLine> {
        self.symbols.statement(at.linear()).map(|statement| statement.line)
    }

    /// The source around a line or a place. Without one, the instructions are the next best thing.
    pub(super) fn list(self, text: Option<&str>) -> Answer {
        let current = self.line_at(self.machine.registers().location());
        if let Some(line) = text.and_then(|text| self.symbols.line_named(text, current)) {
            return Ok(self.source(line, current));
        }
        let at = self.places(text)?[0];
        Ok(match self.line_at(at) {
            Some(line) => self.source(line, current),
            None => format!("No source is known for {at}.\n{}", self.disassembly(at, 2 * LINES_AROUND)),
        })
    }

    fn source(self, line: SourceLine, current: Option<SourceLine>) -> String {
        let numbers = line.number.saturating_sub(LINES_AROUND)..line.number.saturating_add(LINES_AROUND + 1);
        let lines = self.symbols.text(line, numbers).map(|(number, text)| {
            let marker = if current == Some(line.with_number(number)) { "=>" } else { "  " };
            format!("{marker}{number:>4}  {text}\n")
        });
        format!("{}:\n{}", self.symbols.file_name(line), lines.collect::<String>())
    }

    pub(super) fn addresses(self, text: &str) -> Answer {
        let describe =
            |at: FarAddress| format!("{}, linear address 0x{:05X}\n", self.symbols.describe(at), at.linear());
        Ok(self.places(Some(text))?.into_iter().map(describe).collect())
    }

    pub(super) fn print(self, text: &str) -> Answer {
        let value = self.value(text.trim_start_matches("/x").trim())?;
        Ok(match value {
            0x8000..=0xFFFF => format!("0x{value:04X} ({value}, or {} as a signed word)\n", value as i16),
            _ => format!("0x{value:04X} ({value})\n"),
        })
    }

    /// `x`, with any format between a slash and the address.
    pub(super) fn examine(self, text: &str) -> Answer {
        let (format, address) = match text.strip_prefix('/') {
            Some(rest) => rest.split_once([' ', '\t']).ok_or(format!("Usage: {}", Command::Examine.help()))?,
            None => ("", text),
        };
        self.memory(format, self.address(address)?)
    }

    pub(super) fn backtrace(self) -> String {
        let calls = unwind::frames(self.machine).into_iter().map(|frame| frame.call);
        let places = [self.machine.registers().location()].into_iter().chain(calls);
        places.enumerate().map(|(depth, at)| format!("#{depth}  {}\n", self.symbols.describe(at))).collect()
    }

    pub(super) fn palette(self, first: u32, count: u32) -> Answer {
        let entries = self.machine.vga().dac_entries().iter().enumerate().skip(first as usize).take(count as usize);
        let entries: Vec<_> =
            entries.map(|(entry, [red, green, blue])| format!("{entry:>3}: {red:>2} {green:>2} {blue:>2}")).collect();
        if entries.is_empty() {
            return Err("The palette's entries are 0 to 255.".into());
        }
        Ok(entries.chunks(8).map(|row| row.join("  ") + "\n").collect())
    }

    /// `format` is what follows the slash: a count, then letters for the notation and the size.
    fn memory(self, format: &str, at: FarAddress) -> Answer {
        let letters = format.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = format[..format.len() - letters.len()].parse().ok().map(|count: u32| count.min(MOST_ITEMS));
        let (mut notation, mut size) = ('x', 1u16);
        for letter in letters.chars() {
            match letter {
                'x' | 'd' | 'u' | 'c' | 's' | 'i' => notation = letter,
                'b' => size = 1,
                'w' | 'h' => size = 2,
                'g' => size = 4,
                _ => return Err(format!("`{letter}` is not a format. Try `help x`.")),
            }
        }
        let read = |index: u32| Target::Memory(at.advanced((index as u16).wrapping_mul(size)), size).read(self.machine);
        if notation == 'i' {
            return Ok(self.disassembly(at, count.unwrap_or(1)));
        }
        if notation == 's' {
            let bytes = (0..LONGEST_STRING).map(|index| self.machine.peek(at.advanced(index).linear()));
            let text: String = bytes.take_while(|byte| !matches!(byte, 0 | b'$')).map(cp437::glyph).collect();
            return Ok(format!("{at}  \"{text}\"\n"));
        }
        let (per_row, unused_bits) = (16 / u32::from(size), 32 - 8 * u32::from(size));
        let show = |value: u32| match notation {
            'd' => ((value << unused_bits) as i32 >> unused_bits).to_string(),
            'u' => value.to_string(),
            'c' => format!("'{}'", cp437::glyph(value as u8)),
            _ => format!("{value:0digits$X}", digits = 2 * usize::from(size)),
        };
        let count = count.unwrap_or(per_row);
        let row = |first: u32| {
            let at = at.advanced((first as u16).wrapping_mul(size));
            let label = self.symbols.label(at.linear()).map(|label| format!(" <{label}>")).unwrap_or_default();
            let items: Vec<_> = (first..count.min(first + per_row)).map(|index| show(read(index))).collect();
            format!("{at}{label}  {}\n", items.join(" "))
        };
        Ok((0..count).step_by(per_row as usize).map(row).collect())
    }
}
