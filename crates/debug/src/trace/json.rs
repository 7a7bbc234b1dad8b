//! The trace as JSON Lines.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::effects::{Change, Effects, MOST_LISTED, Transfer};
use super::fold::Summary;
use crate::Symbols;
use crate::step::{Code, Listing};

pub(super) fn instruction(line: &mut Vec<u8>, code: &Code, effects: &Effects) {
    write(line, &Line { code, effects });
}

pub(super) fn fold(line: &mut Vec<u8>, summary: &Summary) {
    let Summary { at, count, rounds, instructions } = *summary;
    let text = format!("polling loop repeated {rounds} times");
    let fields = json!({
        "count": count, "cs": at.segment, "ip": at.offset, "text": text, "rounds": rounds, "instructions": instructions,
    });
    write(line, &fields);
}

fn write(line: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *line, value).expect("every key is text, and a Vec takes any length");
    line.push(b'\n');
}

struct Line<'a> {
    code: &'a Code,
    effects: &'a Effects<'a>,
}

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Line { code, effects } = self;
        let listing = code.listing.get_or_init(|| listing(code, effects.symbols));
        let mut line = serializer.serialize_map(None)?;
        line.serialize_entry("count", &(effects.step.count + 1))?;
        line.serialize_entry("cs", &code.at.segment)?;
        line.serialize_entry("ip", &code.at.offset)?;
        line.serialize_entry("bytes", &listing.hex)?;
        line.serialize_entry("text", &code.instruction.text)?;
        optional(&mut line, "label", listing.label.as_ref())?;
        optional(&mut line, "file", listing.source.as_ref().map(|(file, _)| file))?;
        optional(&mut line, "line", listing.source.as_ref().map(|(_, number)| number))?;
        optional(&mut line, "iterations", Some(effects.iterations()).filter(|&iterations| iterations > 1))?;
        if let Some((cycles, video_wait)) = effects.cycles() {
            line.serialize_entry("tick", &effects.step.tick)?;
            line.serialize_entry("cycles", &cycles)?;
            optional(&mut line, "video_wait", Some(video_wait).filter(|&cycles| cycles > 0))?;
        }

        let registers = || effects.registers().map(|Change { name, value, is_wide }| (Name { name, is_wide }, value));
        optional(&mut line, "registers", registers().next().map(|_| Object(registers)))?;
        let flags = || effects.flags().map(|(name, is_set)| (Name { name, is_wide: false }, u8::from(is_set)));
        optional(&mut line, "flags", flags().next().map(|_| Object(flags)))?;
        let writes = || effects.writes().take(MOST_LISTED).map(|write| transfer("address", write));
        optional(&mut line, "writes", writes().next().map(|_| Array(writes)))?;
        let port = |(is_output, port)| transfer(if is_output { "out" } else { "in" }, port);
        let ports = || effects.ports().take(MOST_LISTED).map(port);
        optional(&mut line, "ports", ports().next().map(|_| Array(ports)))?;
        for (name, count) in [("write_count", effects.amount_written().0), ("port_count", effects.ports().count())] {
            optional(&mut line, name, Some(count).filter(|&count| count > MOST_LISTED))?;
        }
        optional(&mut line, "st0", effects.x87_top())?;
        optional(&mut line, "remark", effects.remark())?;
        line.end()
    }
}

#[cold]
fn listing(code: &Code, symbols: &Symbols) -> Listing {
    let line = symbols.line(code.at.linear());
    let source = line.map(|line| (symbols.file_name(line).into(), line.number));
    Listing { hex: code.hex(), label: symbols.code_label(code.at), source }
}

fn optional<M: SerializeMap>(map: &mut M, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(name, &value))
}

fn transfer(key: &'static str, Transfer { place, size, value }: Transfer<impl Into<u32>>) -> impl Serialize {
    let fields = [(key, place.into()), ("size", size.into()), ("value", value)];
    Object(move || fields.into_iter())
}

/// The name of a register or flag, in lower case.
struct Name {
    name: &'static str,
    is_wide: bool,
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let letter = |index: usize| self.name.as_bytes()[index].to_ascii_lowercase();
        let letters = [b'e', letter(0), letter(1)];
        serializer.serialize_str(str::from_utf8(&letters[usize::from(!self.is_wide)..]).unwrap_or(self.name))
    }
}

/// The pairs that a function gives, without collecting them first.
struct Object<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Object<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

/// The same for items.
struct Array<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Array<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
