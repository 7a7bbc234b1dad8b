//! The trace as columns of text. Lines are built byte by byte, because formatting would take most of the time.

use std::io::Write;

use super::{
    effects::{Effects, MOST_LISTED},
    fold::Summary,
};
use crate::{Symbols, step::Code, words};

const COUNT_WIDTH: usize = 9;

pub(super) fn instruction(line: &mut Vec<u8>, code: &Code, effects: &Effects) {
    push_count(line, effects.step.count + 1);
    let columns = code.trace_text.get_or_init(|| {
        let label = effects.symbols.code_label(code.at).unwrap_or_default();
        format!(" {} {label:<30} {:<12} {:<28}", code.at, code.hex(), code.text(effects.symbols))
    });
    line.extend(columns.as_bytes());

    if effects.iterations() > 1 {
        let _ = write!(line, " x{}", effects.iterations());
    }
    for change in effects.registers() {
        line.extend(if change.is_wide { &b" E"[..] } else { b" " });
        line.extend(change.name.as_bytes());
        push_value(line, change.value, if change.is_wide { 4 } else { 2 });
    }
    for (name, is_set) in effects.flags() {
        line.extend([b' ', name.as_bytes()[0], b'F', b'=', b'0' + u8::from(is_set)]);
    }
    if let Some(top) = effects.x87_top() {
        let _ = write!(line, " ST0={top:?}");
    }
    if !effects.step.accesses.is_empty() {
        push_writes(line, effects);
        push_ports(line, effects);
    }
    if let Some(remark) = effects.remark() {
        let _ = write!(line, " ; {remark}");
    }
    line.truncate(line.trim_ascii_end().len());
    line.push(b'\n');
}

pub(super) fn fold(line: &mut Vec<u8>, summary: &Summary, symbols: &Symbols) {
    let Summary { at, count, rounds, instructions } = *summary;
    push_count(line, count);
    let label = symbols.code_label(at).unwrap_or_default();
    let _ = writeln!(line, " {at} {label:<30} ... polling loop repeated {rounds} times ({instructions} instructions)");
}

fn push_writes(line: &mut Vec<u8>, effects: &Effects) {
    let writes = effects.writes();
    if let Some(first) = writes.clone().next().filter(|_| writes.clone().nth(MOST_LISTED).is_some()) {
        let bytes: usize = writes.map(|write| usize::from(write.size)).sum();
        let _ = write!(line, " wrote {bytes} bytes, first [{:05X}]", first.place);
        return push_value(line, first.value, first.size);
    }
    for write in writes {
        line.extend(b" [");
        push_hex(line, write.place, if write.place > 0xF_FFFF { 6 } else { 5 });
        line.push(b']');
        push_value(line, write.value, write.size);
        if let Some((x, y)) = effects.pixel(write.place) {
            let _ = write!(line, " (pixel {x},{y})");
        } else if let Some(label) = effects.symbols.label(write.place) {
            let _ = write!(line, " ({label})");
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
            true => words::port_written(port.place, port.size, port.value, effects.machine.vga()),
            false => words::port_read(port.place, port.value),
        };
        if let Some(meaning) = meaning {
            let _ = write!(line, " ({meaning})");
        }
    }
}

fn push_count(line: &mut Vec<u8>, count: u64) {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(count);
    line.resize(line.len() + COUNT_WIDTH.saturating_sub(digits.len()), b' ');
    line.extend(digits.as_bytes());
}

fn push_value(line: &mut Vec<u8>, value: u32, bytes: u8) {
    line.push(b'=');
    push_hex(line, value, 2 * bytes);
}

fn push_hex(line: &mut Vec<u8>, value: u32, digits: u8) {
    line.extend((0..digits).rev().map(|digit| b"0123456789ABCDEF"[(value >> (4 * digit) & 0xF) as usize]));
}
