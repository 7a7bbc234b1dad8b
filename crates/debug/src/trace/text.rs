//! The trace as columns of text.

use std::io::Write;

use vgarun_machine::tools::Access;

use super::effects::{Effects, MOST_LISTED};
use super::fold::Summary;
use super::numbers::{Counter, push_hex, push_number};
use crate::step::Code;
use crate::{Symbols, describe};

pub(super) fn instruction(line: &mut Vec<u8>, counter: &mut Counter, code: &Code, effects: &Effects) {
    counter.push(line, effects.step.count + 1);
    line.extend(code.trace_text.get_or_init(|| fixed_columns(code, effects.symbols)).as_bytes());

    match effects.cycles() {
        None => {}
        Some((cycles, 0)) => _ = write!(line, " {cycles:>4}c"),
        Some((cycles, video_wait)) => _ = write!(line, " {cycles:>4}c ({video_wait} for video)"),
    }
    if effects.iterations() > 1 {
        let _ = write!(line, " x{}", effects.iterations());
    }
    for change in effects.registers() {
        let name = change.name.as_bytes();
        match change.is_wide {
            true => line.extend([b' ', b'E', name[0], name[1]]),
            false => line.extend([b' ', name[0], name[1]]),
        }
        push_value(line, change.value, if change.is_wide { 4 } else { 2 });
    }
    for (name, is_set) in effects.flags() {
        line.extend([b' ', name.as_bytes()[0], b'F', b'=', b'0' + u8::from(is_set)]);
    }
    if let Some(top) = effects.x87_top() {
        let _ = write!(line, " ST0={top:?}");
    }
    if effects.step.accesses.iter().any(|access| !matches!(access, Access::Read { .. })) {
        push_writes(line, effects);
        push_ports(line, effects);
    }
    if let Some(remark) = effects.remark() {
        let _ = write!(line, " ; {remark}");
    }
    line.truncate(line.trim_ascii_end().len());
    line.push(b'\n');
}

#[cold]
fn fixed_columns(code: &Code, symbols: &Symbols) -> String {
    let line = symbols.source(code.at.linear()).filter(|_| symbols.is_pascal() && !symbols.is_library(code.at));
    let label = line.or_else(|| symbols.code_label(code.at)).unwrap_or_default();
    format!(" {} {label:<30} {:<12} {:<28}", code.at, code.hex(), code.text(symbols))
}

pub(super) fn fold(line: &mut Vec<u8>, counter: &mut Counter, summary: &Summary, symbols: &Symbols) {
    let Summary { at, count, rounds, instructions } = *summary;
    counter.push(line, count);
    let label = symbols.code_label(at).unwrap_or_default();
    let _ = writeln!(line, " {at} {label:<30} ... polling loop repeated {rounds} times ({instructions} instructions)");
}

fn push_writes(line: &mut Vec<u8>, effects: &Effects) {
    let writes = effects.writes();
    if let Some(first) = writes.clone().next().filter(|_| writes.clone().nth(MOST_LISTED).is_some()) {
        let (_, bytes) = effects.amount_written();
        let _ = write!(line, " wrote {bytes} bytes, first [{:05X}]", first.place);
        return push_value(line, first.value, first.size);
    }
    for write in writes {
        line.extend(b" [");
        push_hex(line, write.place, if write.place > 0xF_FFFF { 6 } else { 5 });
        line.push(b']');
        push_value(line, write.value, write.size);
        if let Some((x, y)) = effects.pixel(write.place) {
            line.extend(b" (pixel ");
            push_number(line, x.into());
            line.push(b',');
            push_number(line, y.into());
            line.push(b')');
        } else if let Some((name, distance)) = effects.symbols.nearest_label(write.place) {
            line.extend(b" (");
            line.extend(name.as_bytes());
            if distance != 0 {
                line.push(b'+');
                push_number(line, distance.into());
            }
            line.push(b')');
        }
    }
}

fn push_ports(line: &mut Vec<u8>, effects: &Effects) {
    let ports = effects.ports();
    let count = ports.clone().count();
    for (is_output, port) in ports.take(if count > MOST_LISTED { 1 } else { count }) {
        if count > MOST_LISTED {
            let _ = write!(line, " {count} port accesses, first");
        }
        line.extend(if is_output { &b" out "[..] } else { b" in " });
        push_hex(line, port.place.into(), (port.place.max(0x10).ilog2() / 4 + 1) as u8);
        push_value(line, port.value, port.size);
        let meaning = match is_output {
            _ if count > 1 => None,
            true => describe::port_written(port.place, port.size, port.value, effects.machine),
            false => describe::port_read(port.place, port.value),
        };
        if let Some(meaning) = meaning {
            let _ = write!(line, " ({meaning})");
        }
    }
}

#[inline(always)]
fn push_value(line: &mut Vec<u8>, value: u32, bytes: u8) {
    line.push(b'=');
    push_hex(line, value, 2 * bytes);
}
