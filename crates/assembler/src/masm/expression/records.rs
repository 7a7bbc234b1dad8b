//! Records in expressions: the masks and widths of their runs of bits, and their values.

use std::rc::Rc;

use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{BitField, Context, Type, TypeKind, Value};
use crate::report::{Fault, Result};
use crate::text::{Kind, Name, Token, split_at_top, split_list};

/// `MASK` or `WIDTH`, of a record or of one field.
pub(super) fn record_measure(cx: &mut Context, operator: &Token, cursor: &mut Cursor) -> Result<Value> {
    let is_bracketed = cursor.eat("(");
    let name = cursor.name()?;
    if is_bracketed {
        cursor.expect(")")?;
    }
    let records = cx.types.records.iter();
    let fields = records.flat_map(|(&record, fields)| fields.0.iter().map(move |field| (record, field)));
    let named = fields.filter(|(record, field)| *record == name.name || field.name == name.name);
    let measure = |(_, field): (Name, &BitField)| if operator.is("mask") { field.mask() } else { field.width.into() };
    match named.map(measure).reduce(|sum, more| sum + more) {
        Some(number) => Ok(Value::number(number)),
        None if cx.pass == 1 => Ok(Value::unknown()),
        None => Err(Fault::new(format!("`{name}` is not a record, or a field of one")).on(name)),
    }
}

/// The number that `<...>` or `{...}` makes of a record.
pub(crate) fn record_value(cx: &mut Context, ty: Type, cursor: &mut Cursor) -> Result<i64> {
    let TypeKind::Record(name) = ty.kind else { unreachable!("the callers have seen that it is a record") };
    let record = Rc::clone(&cx.types.records[&name]);
    let rest = cursor.rest();
    let length =
        if cursor.key() == "{" { rest.iter().position(|token| token.is("}")).map_or(1, |at| at + 1) } else { 1 };
    (0..length).for_each(|_| _ = cursor.next());
    let mut values: Vec<_> = record.0.iter().map(|field| field.default).collect();
    let tokens = initialiser(cx, &rest[..length])?;
    for (index, item) in split_list(&tokens).enumerate().filter(|(_, item)| !item.is_empty() && !item[0].is("?")) {
        let (index, item) = match split_at_equals(item) {
            ([name], Some(value)) => (record.0.iter().position(|field| field.name == name.name), value),
            _ => (Some(index).filter(|&index| index < values.len()), item),
        };
        let index = index.ok_or_else(|| Fault::new("the record has no field for this value"))?;
        values[index] = cx.expansion.enter().and_then(|()| {
            let value = cx.constant(item);
            cx.expansion.leave();
            value
        })?;
        let width = record.0[index].width;
        if !(-(1 << width)..1 << width).contains(&values[index]) {
            return Err(Fault::new(format!("{} does not fit in a field of {width} bits", values[index])));
        }
    }
    Ok(record.0.iter().zip(values).map(|(field, value)| value << field.shift & field.mask()).sum())
}

/// The tokens within `<...>` or `{...}`.
pub(crate) fn initialiser(cx: &mut Context, tokens: &[Token]) -> Result<Vec<Token>> {
    match tokens {
        [literal] if literal.kind == Kind::Literal => Ok(cx.lexer.tokens(literal.inner())),
        [open, inner @ .., close] if open.is("{") && close.is("}") => Ok(inner.into()),
        _ => {
            Err(Fault::new("the fields' values go between `<` and `>`")
                .help("write `<1, 2>`, or `<>` for the defaults"))
        }
    }
}

/// What stands before and after the `=`, if there is one.
pub(crate) fn split_at_equals(item: &[Token]) -> (&[Token], Option<&[Token]>) {
    split_at_top(item, |token| token.is("=")).map_or((item, None), |(before, _, after)| (before, Some(after)))
}
