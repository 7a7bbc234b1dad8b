//! Full segments, groups, `ASSUME`, and moving within a segment.

use vgarun_object::{Combine, Section, Target};

use super::types;
use crate::builder::Part;
use crate::masm::code::jumps;
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{Context, Meaning, Role, Scope, Type, Value};
use crate::report::{Fault, Result};
use crate::text::{Kind, Token};
use crate::x86::Opcode;

pub(super) fn begin_segment(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    let mut section = Section { name: name.to_string(), alignment: 16, ..Section::default() };
    // The segment opens even if an attribute is wrong, so that its lines are not all refused as well.
    let attributes = segment_attributes(cx, &mut section, operands);
    if cx.is_emu8086() {
        section.alignment = 16;
        if name.is("stack") || section.class.eq_ignore_ascii_case("stack") {
            section.combine = Combine::Stack;
        }
    }
    let is_stack = section.combine == Combine::Stack;
    let number = if cx.segments.is_flat() { 0 } else { cx.segments.builder.add_section(section) };
    if cx.segments.is_flat() && (is_stack || name.key().contains("dat")) {
        jump_over_data(cx)?;
    }
    cx.segments.open.push(number);
    define_segment_name(cx, name, Target::Section(number)).and(attributes)
}

fn define_segment_name(cx: &mut Context, name: &Token, target: Target) -> Result {
    // A segment's name stands for the segment itself, even if it belongs to a group.
    let value = Value { frame: Some(target), ..Value::paragraph(target) };
    cx.define(name, Scope::Global, Role::Constant, Meaning::Value(value))
}

fn segment_attributes(cx: &mut Context, section: &mut Section, operands: &[Token]) -> Result {
    let mut cursor = Cursor::new(operands);
    while let Some(token) = cursor.next() {
        match token.key() {
            _ if token.kind == Kind::String => section.class = token.inner().into(),
            "byte" => section.alignment = 1,
            "word" => section.alignment = 2,
            "dword" => section.alignment = 4,
            "para" => section.alignment = 16,
            "page" | "mempage" => section.alignment = 256,
            "public" | "memory" => section.combine = Combine::Public,
            "stack" => section.combine = Combine::Stack,
            "common" => section.combine = Combine::Common,
            "private" => section.combine = Combine::Private,
            "at" => {
                let paragraph = cx.expression(&mut cursor)?;
                section.combine = Combine::At(cx.number_of(paragraph)? as u16);
            }
            "use16" | "use32" => section.is_32_bit = token.is("use32"),
            "readonly" | "uninit" | "," => {}
            _ => {
                let fault = Fault::new(format!("`{token}` is not an attribute of a segment")).on(token);
                return Err(fault.help("a segment begins like `code SEGMENT PARA PUBLIC 'CODE'`"));
            }
        }
    }
    Ok(())
}

pub(super) fn end_segment_or_structure(cx: &mut Context, name: Option<&Token>) -> Result {
    if !cx.types.open.is_empty() {
        return types::end_structure(cx);
    }
    let closed = if cx.segments.is_flat() && cx.segments.open.len() == 1 { None } else { cx.segments.open.pop() };
    match (closed, name) {
        _ if cx.is_emu8086() => Ok(()),
        (None, _) => Err(Fault::new("this ENDS ends no segment or structure")),
        (Some(closed), Some(name)) if cx.segments.builder.section_named(&name.to_string()) != Some(closed) => {
            let open = &cx.segments.builder.module.sections[closed].name;
            Err(Fault::new(format!("the open segment is `{open}`, not `{name}`")).on(name))
        }
        _ => Ok(()),
    }
}

pub(super) fn group(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    let group = cx.segments.builder.add_group(&name.to_string());
    define_segment_name(cx, name, Target::Group(group))?;
    for member in operands.iter().filter(|token| !token.is(",")) {
        match segment_named(cx, std::slice::from_ref(member))? {
            Some(Target::Section(section)) => cx.segments.builder.join(group, section),
            Some(_) => return Err(Fault::new("a group can hold only segments").on(member)),
            None => {}
        }
    }
    Ok(())
}

/// The segment or group that an expression names, unless that is not known yet.
fn segment_named(cx: &mut Context, tokens: &[Token]) -> Result<Option<Target>> {
    let value = cx.evaluate(tokens)?;
    if value.part != Part::Paragraph && !value.is_unknown() {
        return Err(Fault::new("this is not the name of a segment or group").over(tokens));
    }
    Ok(value.target)
}

pub(super) fn assume(cx: &mut Context, operands: &[Token]) -> Result {
    // Commas are optional, so each item ends where the next register and colon begin.
    let begins_item = |pair: &[Token]| pair[0].register.is_some() && pair[1].is(":");
    let mut rest = operands;
    while !rest.is_empty() {
        let length = rest.windows(2).skip(1).position(begins_item).map_or(rest.len(), |at| at + 1);
        let item = rest.split_off(..length).expect("it is no longer than the rest");
        let outcome = assume_one(cx, if item[length - 1].is(",") { &item[..length - 1] } else { item });
        // emu8086 ignores ASSUME, so its sources often name segments that they do not have.
        if !cx.is_emu8086() {
            outcome?;
        }
    }
    Ok(())
}

fn assume_one(cx: &mut Context, item: &[Token]) -> Result {
    let (register, what) = match item {
        [nothing] if nothing.is("nothing") => {
            cx.segments.assume_nothing();
            return Ok(());
        }
        [first, colon, what @ ..]
            if let Some(register) = first.register
                && colon.is(":") =>
        {
            (register, what)
        }
        _ => return Err(Fault::new("ASSUME is written like `ASSUME cs:code, ds:data`").over(item)),
    };
    let is_nothing = matches!(what, [word] if matches!(word.key(), "nothing" | "error" | "flat"));
    if register.is_segment_register() {
        let target = if is_nothing { None } else { segment_named(cx, what)? };
        cx.segments.assume(register, target);
    } else {
        let ty = what.last().and_then(|name| cx.type_named(name));
        cx.segments.assume_type(register, ty);
    }
    Ok(())
}

pub(super) fn origin(cx: &mut Context, operands: &[Token]) -> Result {
    let value = cx.evaluate(operands)?;
    let offset = match value.target {
        _ if value.is_unknown() => return Ok(()),
        Some(_) if value.target == cx.here(Type::NEAR)?.target => value.number,
        _ => cx.number_of(value)?,
    };
    let offset = u32::try_from(offset).map_err(|_| Fault::new("an offset cannot be negative").over(operands))?;
    // One segment has one beginning, however late the source mentions it.
    if cx.segments.flat_origin.is_some_and(|origin| offset <= origin) { Ok(()) } else { cx.move_to(offset) }
}

pub(super) fn align(cx: &mut Context, boundary: i64) -> Result {
    let boundary = u32::try_from(boundary).ok().filter(|boundary| boundary.is_power_of_two() && *boundary <= 0x8000);
    let boundary = boundary.ok_or_else(|| Fault::new("ALIGN takes a power of two, such as 2, 4 or 16"))?;
    let offset = cx.here(Type::BYTE)?.number as u32;
    let aligned = offset.next_multiple_of(boundary);
    if !cx.types.open.is_empty() {
        return cx.move_to(aligned);
    }
    Ok(cx.output()?.align(boundary)?)
}

/// A .COM starts at its first byte, so where data comes first, emu8086 puts a jump before it.
pub(super) fn jump_over_data(cx: &mut Context) -> Result {
    let Some(origin) = cx.segments.flat_origin.filter(|&origin| cx.segments.builder.offset_in(0) == origin) else {
        return Ok(());
    };
    let start = cx.segments.start.filter(|start| start.offset != origin.into());
    let start = start.map_or(Value::unknown(), |start| Value::place(start.target, start.offset, Type::NEAR));
    jumps::branch(cx, Opcode::of("jmp"), Value { is_forward: true, ..start })?;
    cx.segments.builder.module.first_instruction = None;
    Ok(())
}
