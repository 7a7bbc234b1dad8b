//! The pane of source lines, or of instructions where there is no source.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use vgarun_debug::{Instruction, Scope};

const TAB_WIDTH: usize = 8;
/// How far the cursor goes among instructions, which have no first or last.
const FARTHEST_INSTRUCTION: i32 = 1000;

pub(super) fn title(scope: Scope) -> String {
    let here = scope.here();
    let file = here.line.and_then(|line| scope.symbols.file_name(line).rsplit(['/', '\\']).next());
    let label = here.label.map(|label| format!(" in {label}")).unwrap_or_default();
    format!("{}{label}", file.unwrap_or("Code"))
}

/// Keeps the cursor, which counts lines from the next instruction, within the file.
pub(super) fn clamp_cursor(scope: Scope, cursor: i32) -> i32 {
    let Some(line) = source_line(scope) else { return cursor.clamp(-FARTHEST_INSTRUCTION, FARTHEST_INSTRUCTION) };
    let last = scope.symbols.text(line, line.number..u32::MAX).last().map_or(line.number, |(number, _)| number);
    line.number.saturating_add_signed(cursor).clamp(1, last.max(1)) as i32 - line.number as i32
}

/// The cursor's place, as a command takes it.
pub(super) fn cursor_location(scope: Scope, cursor: i32) -> String {
    match source_line(scope) {
        Some(line) => format!("{}:{}", scope.symbols.file_name(line), line.number.saturating_add_signed(cursor)),
        None => instructions(scope, cursor, 1).first().map_or(scope.here().at, |first| first.place.at).to_string(),
    }
}

/// The line of the next instruction, if its text is known.
fn source_line(scope: Scope) -> Option<vgarun_debug::SourceLine> {
    scope.here().line.filter(|&line| scope.symbols.line_text(line).is_some())
}

/// `count` instructions, of which the first is so many from the next to run.
fn instructions(scope: Scope, first: i32, count: usize) -> Vec<Instruction> {
    let earlier = scope.instructions_before(scope.here().at, first.min(0).unsigned_abs() as usize);
    earlier.into_iter().chain(scope.instructions(scope.here().at).skip(first.max(0) as usize)).take(count).collect()
}

/// `breakpoints` are linear addresses.
pub(super) fn lines(scope: Scope, breakpoints: &[u32], cursor: i32, room: Rect) -> Vec<Line<'static>> {
    let (height, here) = (u32::from(room.height), scope.here());
    let Some(line) = source_line(scope) else {
        let at_cursor = cursor_location(scope, cursor);
        let row = |Instruction { place, bytes, text, .. }| {
            let label = place.label.filter(|label| !label.contains(['+', '('])).map(|label| label + ": ");
            let (has_breakpoint, is_cursor) =
                (breakpoints.contains(&place.at.linear()), place.at.to_string() == at_cursor);
            let text = format!("{bytes:<10} {}{text}", label.unwrap_or_default());
            row(place.at.to_string(), &text, has_breakpoint, place.at == here.at, is_cursor, room)
        };
        return instructions(scope, cursor - height as i32 / 3, height as usize).into_iter().map(row).collect();
    };
    let marked: Vec<_> = breakpoints.iter().flat_map(|&address| scope.place(scope.symbols.far(address)).line).collect();
    let at_cursor = line.number.saturating_add_signed(cursor);
    let first = at_cursor.saturating_sub(height / 2).max(1);
    let row = |(number, text)| {
        let has_breakpoint = marked.contains(&line.with_number(number));
        row(format!("{number:>4}"), text, has_breakpoint, number == line.number, number == at_cursor, room)
    };
    scope.symbols.text(line, first..first + height).map(row).collect()
}

fn row(margin: String, text: &str, has_breakpoint: bool, is_next: bool, is_cursor: bool, room: Rect) -> Line<'static> {
    let mut shown = String::new();
    for (index, piece) in text.split('\t').enumerate() {
        let padding = if index == 0 { 0 } else { TAB_WIDTH - shown.chars().count() % TAB_WIDTH };
        shown += &format!("{:padding$}{}", "", piece.replace(char::is_control, "?"));
    }
    let (code, comment) =
        shown.split_at(shown.find(';').filter(|&at| !shown[..at].contains(['\'', '"'])).unwrap_or(shown.len()));
    let spans = [
        if has_breakpoint { "●".red() } else { " ".into() },
        if is_cursor { margin.reversed() } else { margin.dim() },
        Span::raw(if is_next { "► " } else { "  " }),
        Span::raw(code.to_owned()),
        format!("{comment:width$}", width = room.width.into()).dim(),
    ];
    if is_next { Line::from_iter(spans).white().on_blue() } else { Line::from_iter(spans) }
}
