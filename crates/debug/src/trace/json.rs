//! The trace as JSON Lines.

use std::io::Write;

use serde_json::{Value, json};

use super::{
    effects::{Effects, MOST_LISTED},
    fold::Summary,
    numbers::push_number,
};
use crate::step::Code;

pub(super) fn instruction(line: &mut Vec<u8>, code: &Code, effects: &Effects) {
    let constant_fields = code.trace_text.get_or_init(|| {
        let (at, symbols) = (code.at, effects.symbols);
        let mut fields = format!(r#""cs":{},"ip":{},"bytes":"{}""#, at.segment, at.offset, code.hex());
        let source = symbols.statement(at.linear()).map(|statement| statement.line);
        let optional = [
            ("text", Some(code.instruction.text.as_str().into())),
            ("label", symbols.code_label(at).map(Value::from)),
            ("file", source.map(|line| symbols.file_name(line).into())),
            ("line", source.map(|line| line.number.into())),
        ];
        fields.extend(optional.into_iter().filter_map(|(name, value)| Some(format!(r#","{name}":{}"#, value?))));
        fields
    });
    line.extend(br#"{"count":"#);
    push_number(line, effects.step.count + 1);
    line.push(b',');
    line.extend(constant_fields.as_bytes());

    if effects.iterations() > 1 {
        let _ = write!(line, r#","iterations":{}"#, effects.iterations());
    }
    push_group(line, "registers", b"{}", effects.registers(), |line, change| {
        push_key(line, if change.is_wide { "e" } else { "" }, change.name);
        push_number(line, change.value.into());
    });
    push_group(line, "flags", b"{}", effects.flags(), |line, (name, is_set)| {
        push_key(line, "", name);
        line.push(b'0' + u8::from(is_set));
    });
    push_group(line, "writes", b"[]", effects.writes().take(MOST_LISTED), |line, write| {
        let _ = write!(line, r#"{{"address":{},"size":{},"value":{}}}"#, write.place, write.size, write.value);
    });
    push_group(line, "ports", b"[]", effects.ports().take(MOST_LISTED), |line, (is_output, port)| {
        let direction = if is_output { "out" } else { "in" };
        let _ = write!(line, r#"{{"{direction}":{},"size":{},"value":{}}}"#, port.place, port.size, port.value);
    });
    for (name, count) in [("write_count", effects.writes().count()), ("port_count", effects.ports().count())] {
        if count > MOST_LISTED {
            let _ = write!(line, r#","{name}":{count}"#);
        }
    }
    for (name, value) in [("st0", effects.x87_top().map(Value::from)), ("remark", effects.remark().map(Value::from))] {
        if let Some(value) = value {
            let _ = write!(line, r#","{name}":{value}"#);
        }
    }
    line.extend(b"}\n");
}

pub(super) fn fold(line: &mut Vec<u8>, summary: &Summary) {
    let Summary { at, count, rounds, instructions } = *summary;
    let text = format!("polling loop repeated {rounds} times");
    let fields = json!({
        "count": count, "cs": at.segment, "ip": at.offset, "text": text, "rounds": rounds, "instructions": instructions,
    });
    let _ = writeln!(line, "{fields}");
}

/// Writes a field that holds `items` between `brackets`, unless there are none.
fn push_group<T>(
    line: &mut Vec<u8>,
    name: &str,
    brackets: &[u8; 2],
    items: impl Iterator<Item = T>,
    push_item: impl Fn(&mut Vec<u8>, T),
) {
    let length_without = line.len();
    for item in items {
        let is_first = line.len() == length_without;
        line.push(b',');
        if is_first {
            push_key(line, "", name);
            line.push(brackets[0]);
        }
        push_item(line, item);
    }
    if line.len() > length_without {
        line.push(brackets[1]);
    }
}

fn push_key(line: &mut Vec<u8>, prefix: &str, name: &str) {
    line.push(b'"');
    line.extend(prefix.bytes().chain(name.bytes()).map(|letter| letter.to_ascii_lowercase()));
    line.extend(b"\":");
}
