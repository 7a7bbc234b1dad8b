//! The directives that declare types, and types as they are written after a colon.

use std::rc::Rc;

use super::linkage;
use crate::masm::expression::records;
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{
    BitField, Context, Language, Lengths, Meaning, Record, Role, Scope, Signature, Type, TypeKind, Value,
};
use crate::report::{Fault, Result};
use crate::text::{Token, split_list, unwrapped};

/// `name[count]:type:count`.
pub(super) struct Declaration<'t> {
    pub(crate) name: Option<&'t Token>,
    pub(super) ty: Type,
    pub(super) count: u32,
}

impl Declaration<'_> {
    pub(super) fn stack_size(&self) -> u32 {
        (self.ty.size * self.count).next_multiple_of(2)
    }
}

pub(super) fn end_structure(cx: &mut Context) -> Result {
    let Some((name, structure)) = cx.types.close_structure()? else { return Ok(()) };
    if cx.types.open.is_empty() {
        let ty = cx.types.add_structure(&name, structure, cx.names.stamp());
        return cx.define_type(&name, ty);
    }
    // Within another, it is a field with a type of its own.
    let (type_name, defaults) = (cx.make_up_name(), structure.defaults.clone());
    let ty = Some(cx.types.add_structure(&type_name, structure, cx.names.stamp()));
    cx.types.add_member(Some(&name), Value { ty, lengths: Lengths::array(1), ..Value::default() }, &defaults)
}

pub(super) fn record(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    let mut fields = Vec::new();
    let mut shift = 0;
    // TASM may put the list in braces, here and in an ENUM.
    for item in split_list(unwrapped(operands, "{", "}")).collect::<Vec<_>>().into_iter().rev() {
        let (declaration, default) = records::split_at_equals(item);
        let mut cursor = Cursor::new(declaration);
        let field = cursor.name()?;
        cursor.expect(":")?;
        let width = cx.constant(cursor.rest())?;
        if !(1..=32 - i64::from(shift)).contains(&width) {
            return Err(Fault::new("a record has from 1 to 32 bits").over(item));
        }
        let default = default.map(|default| cx.constant(default)).transpose()?.unwrap_or(0);
        cx.define(field, Scope::Global, Role::Constant, Meaning::Value(Value::number(shift.into())))?;
        fields.insert(0, BitField { name: field.name, shift, width: width as u32, default });
        shift += width as u32;
    }
    cx.types.records.insert(name.name, Rc::new(Record(fields)));
    cx.define_type(name, Type { kind: TypeKind::Record(name.name), size: shift.div_ceil(8).next_power_of_two() })
}

pub(super) fn enumeration(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    let (mut next, mut largest) = (0, 0);
    for item in split_list(unwrapped(operands, "{", "}")) {
        let (member, value) = records::split_at_equals(item);
        let number = value.map(|value| cx.constant(value)).transpose()?.unwrap_or(next);
        let value = Value::number(number);
        cx.define(Cursor::new(member).name()?, Scope::Global, Role::Changeable, Meaning::Value(value))?;
        (next, largest) = (number.wrapping_add(1), largest.max(number));
    }
    let size = match largest {
        ..0x100 => 1,
        0x100..0x1_0000 => 2,
        _ => 4,
    };
    cx.define_type(name, Type::unsigned(size))
}

pub(super) fn type_definition(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    let ty = match operands {
        [proto, rest @ ..] if proto.is("proto") => note_prototype(cx, name, rest)?,
        _ => declared_type(cx, &mut Cursor::new(operands))?,
    };
    cx.define_type(name, ty)
}

/// A type as it is written after a colon: `word`, a structure's name, or a pointer such as `far ptr byte`.
pub(super) fn declared_type(cx: &mut Context, cursor: &mut Cursor) -> Result<Type> {
    let first = cursor.name().map_err(|_| cursor.lacks("a type"))?;
    let is_pointer = first.is("ptr") || matches!(first.key(), "near" | "far") && cursor.eat("ptr");
    if is_pointer {
        if let [name] = cursor.rest()
            && let Some(signature) = cx.types.signatures.get(&name.name).filter(|_| cx.type_named(name).is_some())
        {
            let is_far = first.is("far") || first.is("ptr") && signature.is_far;
            cursor.next();
            return Ok(Type { kind: TypeKind::CodePointer(name.name), ..Type::code(is_far) });
        }
        while cursor.peek().is_some_and(Token::is_name) {
            cursor.next();
        }
        let is_far = first.is("far") || first.is("ptr") && cx.segments.model.unwrap_or_default().has_far_data;
        return Ok(Type::unsigned(if is_far { 4 } else { 2 }));
    }
    match cx.type_named(first) {
        Some(ty) => Ok(ty),
        None if cx.pass == 1 => Ok(Type::WORD),
        None => Err(Fault::new(format!("`{first}` is not a type"))
            .on(first)
            .help("the usual ones are byte, word and dword")),
    }
}

/// The distance and language at the start of a `PROC` or `PROTO`.
pub(super) fn signature(cx: &mut Context, name: &Token, cursor: &mut Cursor) -> Signature {
    let is_far = cx.segments.model.is_some_and(|model| model.has_far_code) && !cx.is_emu8086();
    let mut signature = Signature { is_far, language: cx.settings.language, ..Signature::default() };
    loop {
        match cursor.key() {
            // A parameter may be called `c`.
            _ if cursor.rest().get(1).is_some_and(|colon| colon.is(":") && !colon.follows_blank) => {
                return signature;
            }
            "near" | "near16" | "far" | "far16" => signature.is_far = cursor.key().starts_with("far"),
            "public" | "export" => cx.linkage.export(name),
            "nolanguage" => signature.language = None,
            "private" | "normal" | "," => {}
            key if Language::named(key).is_some() => signature.language = Language::named(key),
            _ => return signature,
        }
        cursor.next();
    }
}

pub(super) fn prototype(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    let ty = note_prototype(cx, name, operands)?;
    linkage::declare_external(cx, name, Some(ty), true);
    Ok(())
}

/// Remembers what follows `PROTO`, which may be the name of a `TYPEDEF PROTO`, and gives the procedure's type.
fn note_prototype(cx: &mut Context, name: &Token, operands: &[Token]) -> Result<Type> {
    let signature = match operands {
        [ty] if let Some(signature) = cx.types.signatures.get(&ty.name) => Signature::clone(signature),
        _ => {
            let mut cursor = Cursor::new(operands);
            let mut signature = signature(cx, name, &mut cursor);
            let parameters = declarations(cx, cursor.rest(), &mut signature.is_open_ended)?;
            Signature { parameters: parameters.iter().map(Declaration::stack_size).collect(), ..signature }
        }
    };
    let ty = Type::code(signature.is_far);
    cx.types.signatures.insert(name.name, Rc::new(signature));
    Ok(ty)
}

pub(super) fn declarations<'t>(
    cx: &mut Context,
    tokens: &'t [Token],
    is_open_ended: &mut bool,
) -> Result<Vec<Declaration<'t>>> {
    let mut declarations = Vec::new();
    for item in split_list(tokens).filter(|item| !item.is_empty()) {
        let mut cursor = Cursor::new(item);
        let name = if cursor.key() == ":" { None } else { Some(cursor.name()?) };
        let mut count = 1;
        if cursor.eat("[") {
            count = cx.expression(&mut cursor).and_then(|count| cx.number_of(count))?;
            cursor.expect("]")?;
        }
        let mut ty = Type::WORD;
        if cursor.eat(":") {
            if cursor.eat("vararg") || cursor.eat("?") {
                (*is_open_ended, count) = (true, 0);
            } else {
                ty =
                    declared_type(cx, &mut cursor).map(|ty| if ty.is_code() { Type::unsigned(ty.size) } else { ty })?;
            }
        }
        if cursor.eat(":") {
            count = count.saturating_mul(cx.expression(&mut cursor).and_then(|count| cx.number_of(count))?);
        }
        cursor.finish()?;
        if !(0..0x8000).contains(&count.saturating_mul(ty.size.max(1).into())) {
            return Err(Fault::new("a variable on the stack can have at most 32 KB").over(item));
        }
        declarations.push(Declaration { name, ty, count: count as u32 });
    }
    Ok(declarations)
}
