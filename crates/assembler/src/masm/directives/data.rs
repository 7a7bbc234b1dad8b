//! Declarations of data: numbers, strings, addresses, reals, structures and `DUP`.

use std::rc::Rc;
use std::str::FromStr;

use rustc_apfloat::{Float, ieee};
use vgarun_object::{Combine, Content, PROGRAM_SIZE, SEGMENT_SIZE};

use crate::builder::Part;
use crate::limits;
use crate::masm::expression::{is_initialiser, records};
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{
    Context, Data, Lengths, Role, Structure, Type, TypeKind, Value, ValueKind, fixup_for, size_name,
};
use crate::report::{Fault, Result, check_depth, string_bytes};
use crate::text::{Kind, Name, Token, split_at_top, split_list};
use crate::x86::{Field, Immediate};

pub(super) fn declare(cx: &mut Context, name: Option<&Token>, ty: Type, tokens: &[Token]) -> Result {
    let place = cx.here(ty)?;
    let mut data = Data::default();
    let lengths = items(cx, ty, tokens, &mut data, 0);
    cx.within_line = 0;
    // The name is defined even if an item is refused, so that its uses are not refused as well.
    let place = Value { lengths: *lengths.as_ref().unwrap_or(&Lengths::array(1)), ..place };
    if !cx.types.open.is_empty() {
        return cx.types.add_member(name, place, &data).and(lengths.map(drop));
    }
    if let Some(name) = name {
        cx.define_place(name, Role::Fixed, place)?;
    }
    doubt_data(cx, name, place.lengths)?;
    lengths?;
    cx.begin_statement(Content::Data(ty.size.min(0xFFFF) as u16))?;
    if data.is_initialised { cx.write(&data.bytes, &data.fixups) } else { cx.reserve(data.size()) }
}

/// Adds a list of items to `data`, which is empty, and counts them.
fn items(cx: &mut Context, ty: Type, tokens: &[Token], data: &mut Data, depth: usize) -> Result<Lengths> {
    check_depth(depth, "data")?;
    let mut first = None;
    let mut items = split_list(tokens).peekable();
    if tokens.is_empty() {
        one_item(cx, ty, tokens, data, depth)?;
    }
    while let Some(item) = items.next() {
        if depth == 0 {
            cx.within_line = data.size();
        }
        // emu8086 alone makes no item of a comma at the end.
        if item.is_empty() && items.peek().is_none() && cx.is_emu8086() {
            break;
        }
        let repeats = match split_at_top(item, |token| token.is("dup")) {
            Some((count, _, repeated)) if !count.is_empty() => duplicate(cx, ty, count, repeated, data, depth),
            // The real tools take `4 (?)` for one item, where four are meant.
            None if let Some((count @ [_], repeated @ [_, blank, _])) = item.split_at_checked(1)
                && blank.is("?")
                && repeated[0].is("(")
                && count[0].kind == Kind::Number =>
            {
                let fault = Fault::new("DUP is missing, and is taken as meant").over(item);
                cx.reports.warn(fault.help(format!("write `{} dup (?)`", count[0])));
                duplicate(cx, ty, count, repeated, data, depth)
            }
            _ => one_item(cx, ty, item, data, depth).map(|()| 1),
        };
        first.get_or_insert((repeats.map_err(|fault| fault.over(item))?, data.size()));
        if data.size() > PROGRAM_SIZE {
            return Err(Fault::new("this is more data than real mode can address").fatal());
        }
    }
    let (repeats, size) = first.unwrap_or((1, ty.size));
    let count = |size: u32| size / ty.size.max(1);
    Ok(Lengths { repeats, first: count(size) / repeats.max(1), all: count(data.size()) })
}

fn duplicate(
    cx: &mut Context,
    ty: Type,
    count: &[Token],
    repeated: &[Token],
    data: &mut Data,
    depth: usize,
) -> Result<u32> {
    let times = repeat_count(cx, count)?;
    let repeated = match repeated {
        [open, inner @ .., close] if open.is("(") && close.is(")") => inner,
        [open, ..] if open.is("(") => return Err(Fault::new("this DUP does not end in `)`")),
        _ => repeated,
    };
    let mut once = Data::default();
    items(cx, ty, repeated, &mut once, depth + 1)?;
    let size = i128::from(times) * i128::from(once.size());
    let limit = if cx.segments.bitness() == 32 { PROGRAM_SIZE } else { SEGMENT_SIZE };
    if times < 0 {
        return Err(Fault::new(format!("DUP cannot repeat something {times} times")).over(count));
    }
    if size > limit.into() {
        let fault = Fault::new(format!("this DUP makes {size} bytes, and a segment holds 65,536"));
        return Err(fault.help("split it between segments, or ask DOS for the memory with INT 21h function 48h"));
    }
    cx.expansion.count_bytes(size as usize)?;
    if once.fixups.is_empty() {
        data.bytes.extend(once.bytes.iter().cycle().take(size as usize));
        data.is_initialised |= once.is_initialised;
    } else {
        (0..times).for_each(|_| data.overlay(data.size(), &once));
    }
    Ok(times as u32)
}

/// emu8086 also takes a variable for the count, and then uses its offset.
fn repeat_count(cx: &mut Context, count: &[Token]) -> Result<i64> {
    let value = cx.evaluate(count)?;
    let is_known_variable = value.kind == ValueKind::Place && !value.is_forward && !value.has_registers();
    if !cx.is_emu8086() || !is_known_variable || value.number == 0 {
        return cx.number_of(value).map_err(|fault| fault.over(count));
    }
    let fault = Fault::new(format!("DUP cannot read a variable, so it counts by this one's offset, {}", value.number));
    cx.reports.warn(fault.over(count).help("write the largest count that the program needs, as a number or with EQU"));
    Ok(value.number)
}

fn one_item(cx: &mut Context, ty: Type, tokens: &[Token], data: &mut Data, depth: usize) -> Result {
    let size = ty.size as usize;
    let (sign, unsigned) = match tokens {
        [sign, rest @ ..] if matches!(sign.key(), "-" | "+") => (sign.key(), rest),
        _ => ("", tokens),
    };
    match (ty.kind, unsigned) {
        (_, [] | [_]) if tokens.first().is_none_or(|only| only.is("?")) => data.grow_to(data.size() + ty.size),
        (TypeKind::Structure(name), _) => structure_item(cx, name, tokens, data, depth)?,
        (TypeKind::Record(_), [first, ..]) if first.kind == Kind::Literal || first.is("{") => {
            let mut cursor = Cursor::new(tokens);
            data.push(&records::record_value(cx, ty, &mut cursor)?.to_le_bytes()[..size]);
            cursor.finish()?;
        }
        (_, [open, text, close])
            if open.is("(") && (text.kind == Kind::String || text.is("?")) && close.is(")") && sign.is_empty() =>
        {
            one_item(cx, ty, std::slice::from_ref(text), data, depth)?;
        }
        (_, [text]) if text.kind == Kind::String && sign.is_empty() && is_text(cx, ty, text) => {
            data.push(&string_bytes(text)?);
            data.grow_to(data.size().next_multiple_of(ty.size));
        }
        (_, [number]) if is_real(ty, number) => data.push(&real(&format!("{sign}{number}"), size)?[..size]),
        (_, [number]) if size == 10 && number.kind == Kind::Number => data.push(&ten_bytes(sign, number)?),
        _ => {
            let value = cx.evaluate(tokens)?;
            value_item(cx, ty.size, value, data)?;
        }
    }
    Ok(())
}

/// Whether a string is laid down in reading order, and not as one number. emu8086 takes `dw 'Hello$'`.
fn is_text(cx: &Context, ty: Type, string: &Token) -> bool {
    ty.size == 1 || cx.is_emu8086() && string.contents().chars().count() > ty.size as usize
}

fn value_item(cx: &mut Context, size: u32, value: Value, data: &mut Data) -> Result {
    if matches!(value.kind, ValueKind::Register(_)) || value.has_registers() {
        return Err(Fault::new("data cannot hold a register").help("declare it with `?`, and store to it with `mov`"));
    }
    let at = data.size();
    let offset_size = if size == 6 { 4 } else { 2 };
    let mut number = value.number;
    match value.address() {
        Some(address)
            if value.kind == ValueKind::Place && matches!((size, cx.segments.bitness()), (4, 16) | (6, _)) =>
        {
            data.fixups.push(Part::Offset.fixup(address, Field { at, size: offset_size })?);
            data.fixups.push(Part::Paragraph.fixup(address, Field { at: at + offset_size, size: 2 })?);
            number = 0;
        }
        Some(_) if size == 1 && value.part == Part::Offset && value.kind == ValueKind::Place && !cx.is_emu8086() => {
            return Err(Fault::new("a variable's name stands for its address, which does not fit in a byte")
                .help("use `dw` for the address, or make the value a constant with EQU"));
        }
        Some(_) => {
            data.fixups.extend(fixup_for(&value, at, size)?);
            number = 0;
        }
        None if !(Immediate { value: number, is_relocated: false }).fits(size) => {
            let larger = match size {
                1 => "dw",
                2 => "dd",
                _ => "dq",
            };
            return Err(Fault::new(format!("{number} does not fit in a {}", size_name(size)))
                .help(format!("declare it with `{larger}`, or with `db` if it is text")));
        }
        None => {}
    }
    data.push(&i128::from(number).to_le_bytes()[..size as usize]);
    Ok(())
}

/// Looks at where data is about to be put. Among instructions, data with no name is itself one, as `db 0EAh` is.
fn doubt_data(cx: &mut Context, name: Option<&Token>, lengths: Lengths) -> Result {
    let number = cx.section()?;
    let section = &cx.segments.builder.module.sections[number];
    let last_code = section.info.statements.last().filter(|last| last.content == Content::Code).map(|last| last.line);
    let is_in_stack = section.combine == Combine::Stack && section.size > 0 && cx.segments.model.is_some();
    let begins_com = cx.segments.is_flat() && section.info.statements.is_empty() && cx.segments.start.is_some();
    let follows_code = cx.trail.open_end == last_code && cx.take_open_end().is_some();
    let Some(name) = name else { return Ok(()) };
    if begins_com || follows_code {
        let fault = Fault::new(format!("the processor runs on into `{name}`, and takes it for instructions"));
        cx.reports.warn(fault.on(name).help("jump over it, end the program before it, or move it to the data segment"));
    } else if is_in_stack && lengths.repeats == 1 {
        let fault = Fault::new(format!("`{name}` lies in the stack, which will overwrite it"));
        cx.reports.warn(fault.on(name).help("write `.DATA` before the variables, or `DATASEG` in IDEAL mode"));
    }
    Ok(())
}

fn structure_item(cx: &mut Context, name: Name, tokens: &[Token], data: &mut Data, depth: usize) -> Result {
    let structure = Rc::clone(&cx.types.structures[&name]);
    cx.expansion.count_bytes(structure.defaults.bytes.len())?;
    let mut instance = structure.defaults.clone();
    fill_fields(cx, &structure, tokens, &mut instance, 0, depth)?;
    instance.bytes.truncate(structure.defaults.bytes.len());
    data.overlay(data.size(), &instance);
    Ok(())
}

/// Puts an initialiser's values over the defaults of the structure that lies `at` an offset in `instance`.
fn fill_fields(
    cx: &mut Context,
    structure: &Structure,
    tokens: &[Token],
    instance: &mut Data,
    at: u32,
    depth: usize,
) -> Result {
    let tokens = records::initialiser(cx, tokens)?;
    for (index, item) in split_list(&tokens).enumerate().filter(|(_, item)| !item.is_empty()) {
        let (member, item) = match item {
            [field, equals, value @ ..] if equals.is("=") => (structure.fields.get(&field.name), value),
            _ => (structure.members.get(index), item),
        };
        let member = member.ok_or_else(|| Fault::new("the structure has no field for this value").over(item))?;
        let at = at + member.number as u32;
        match member.ty.map(|ty| ty.kind) {
            Some(TypeKind::Structure(inner))
                if member.lengths.all == 1
                    && item.first().is_some_and(is_initialiser)
                    && depth < limits::EXPRESSION_DEPTH =>
            {
                let inner = Rc::clone(&cx.types.structures[&inner]);
                fill_fields(cx, &inner, item, instance, at, depth + 1)?;
            }
            _ => instance.overlay(at, &member_value(cx, member, item, depth)?),
        }
    }
    Ok(())
}

fn member_value(cx: &mut Context, member: &Value, item: &[Token], depth: usize) -> Result<Data> {
    let ty = member.ty.unwrap_or(Type::BYTE);
    let room = ty.size * member.lengths.all;
    let is_compound = matches!(ty.kind, TypeKind::Structure(_) | TypeKind::Record(_));
    let list = (member.lengths.all > 1 || !is_compound).then(|| records::initialiser(cx, item).ok()).flatten();
    let mut data = Data::default();
    items(cx, ty, list.as_deref().unwrap_or(item), &mut data, depth + 1)?;
    if data.size() > room {
        return Err(Fault::new(format!("this value has {} bytes, and its field only {room}", data.size())));
    }
    if matches!(item, [text] if text.kind == Kind::String) {
        data.bytes.resize(room as usize, b' ');
    }
    Ok(data)
}

fn is_real(ty: Type, number: &Token) -> bool {
    // The lexer takes `1e3` for a whole number, and `.5` for a name.
    let is_spelled_so =
        || matches!(number.text.as_bytes()[0], b'0'..=b'9' | b'.') && number.to_string().parse::<f64>().is_ok();
    let may_be_real =
        ty.kind == TypeKind::Real || ty.size >= 4 && !number.text.bytes().all(|byte| byte.is_ascii_digit());
    number.kind == Kind::Real || may_be_real && is_spelled_so()
}

fn real(text: &str, size: usize) -> Result<[u8; 16]> {
    fn bits<F: Float + FromStr>(text: &str) -> Option<u128> {
        text.parse::<F>().ok().filter(|number| number.is_finite()).map(F::to_bits)
    }
    let bits = match size {
        4 => bits::<ieee::Single>(text),
        8 => bits::<ieee::Double>(text),
        10 => bits::<ieee::X87DoubleExtended>(text),
        _ => return Err(Fault::new("a number with a point needs `dd`, `dq` or `dt`")),
    };
    bits.map(u128::to_le_bytes)
        .ok_or_else(|| Fault::new(format!("{text} is too large for a {}", size_name(size as u32))))
}

/// `dt` packs a decimal number two digits to the byte, which is to read its digits as hexadecimal ones.
fn ten_bytes(sign: &str, number: &Token) -> Result<[u8; 10]> {
    let text = number.to_string();
    let digits =
        u128::from_str_radix(text.trim_end_matches(['h', 'H', 'r', 'R']), 16).ok().filter(|bits| bits >> 80 == 0);
    let bits = digits.ok_or_else(|| Fault::new("`dt` holds a real, or up to 20 decimal or hexadecimal digits"))?;
    Ok(*(bits | u128::from(sign == "-") << 79).to_le_bytes().first_chunk().expect("there are sixteen"))
}
