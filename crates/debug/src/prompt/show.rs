//! The commands that show the source, the stack and the palette.

use vgarun_machine::FarAddress;

use super::Answer;
use crate::symbols::SourceLine;
use crate::{Instruction, Scope, Variable};

const LINES_AROUND: u32 = 5;
pub(super) const MOST_ITEMS: u32 = 0x1_0000;

/// Where the guest stands, and what it will do next.
pub(super) fn position(scope: Scope) -> String {
    let Scope { machine, symbols, .. } = scope;
    let (at, frame, count) = (machine.registers().location(), machine.frames() + 1, machine.instructions());
    let source =
        symbols.line(at.linear()).and_then(|line| Some(format!("{:>5}  {}\n", line.number, symbols.line_text(line)?)));
    let (place, source) = (symbols.describe(at), source.unwrap_or_default());
    format!("{place} (frame {frame}, after {count} instructions)\n{source}{}", disassembly(scope, at, 1))
}

pub(super) fn disassembly(scope: Scope, at: FarAddress, count: u32) -> String {
    let line = |Instruction { place, bytes, text, .. }| {
        let label = place.label.map(|label| format!(" <{label}>")).unwrap_or_default();
        let marker = if place.at.linear() == scope.here().at.linear() { "=>" } else { "  " };
        format!("{marker} {}{label}  {bytes:<10} {text}\n", place.at)
    };
    scope.instructions(at).take(count.min(MOST_ITEMS) as usize).map(line).collect()
}

/// The source around a line or a place. Without one, the instructions are the next best thing.
pub(super) fn list(scope: Scope, text: Option<&str>) -> Answer {
    let current = scope.here().line;
    if let Some(line) = text.and_then(|text| scope.symbols.line_named(text, current)) {
        return Ok(source(scope, line, current));
    }
    let at = text.map_or(Ok(vec![scope.here().at]), |text| scope.places(text))?[0];
    Ok(match scope.place(at).line {
        Some(line) => source(scope, line, current),
        None => format!("No source is known for {at}.\n{}", disassembly(scope, at, 2 * LINES_AROUND)),
    })
}

fn source(scope: Scope, line: SourceLine, current: Option<SourceLine>) -> String {
    let numbers = line.number.saturating_sub(LINES_AROUND)..line.number.saturating_add(LINES_AROUND + 1);
    let lines = scope.symbols.text(line, numbers).map(|(number, text)| {
        let marker = if current == Some(line.with_number(number)) { "=>" } else { "  " };
        format!("{marker}{number:>4}  {text}\n")
    });
    format!("{}:\n{}", scope.symbols.file_name(line), lines.collect::<String>())
}

pub(super) fn addresses(scope: Scope, text: &str) -> Answer {
    let describe = |at: FarAddress| format!("{}, linear address 0x{:05X}\n", scope.symbols.describe(at), at.linear());
    Ok(scope.places(text)?.into_iter().map(describe).collect())
}

pub(super) fn backtrace(scope: Scope) -> String {
    let frames = scope.frames().into_iter().enumerate();
    let describe = |depth, at: FarAddress| match scope.in_frame(depth).call().zip(scope.symbols.source(at.linear())) {
        Some((call, source)) => format!("{call} at {source}"),
        None => scope.symbols.describe(at),
    };
    frames.map(|(depth, place)| format!("#{depth}  {}\n", describe(depth, place.at))).collect()
}

pub(super) fn stack(scope: Scope, count: u32) -> String {
    table(scope, &scope.stack(count as usize))
}

pub(super) fn variables(scope: Scope) -> String {
    let table = table(scope, &[scope.locals(), scope.variables()].concat());
    if table.is_empty() { "No variables are known.\n".into() } else { table }
}

fn table(scope: Scope, variables: &[Variable]) -> String {
    let widest = |width: fn(&Variable) -> usize| variables.iter().map(width).max().unwrap_or(0);
    let (names, kinds) = (widest(|variable| variable.name.len()), widest(|variable| variable.kind().len()));
    let row = |variable: &Variable| {
        let (at, kind, value) = (variable.address().unwrap_or_default(), variable.kind(), variable.show(scope.machine));
        format!("{at}  {:names$}  {kind:kinds$}  {value}\n", variable.name)
    };
    variables.iter().map(row).collect()
}

pub(super) fn palette(scope: Scope, first: u32, count: u32) -> Answer {
    let entries = scope.machine.vga().dac_entries().iter().enumerate().skip(first as usize).take(count as usize);
    let entries: Vec<_> =
        entries.map(|(entry, [red, green, blue])| format!("{entry:>3}: {red:>2} {green:>2} {blue:>2}")).collect();
    if entries.is_empty() {
        return Err("The palette's entries are 0 to 255.".into());
    }
    Ok(entries.chunks(8).map(|row| row.join("  ") + "\n").collect())
}
