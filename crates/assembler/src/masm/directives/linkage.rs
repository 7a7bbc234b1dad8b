//! The directives for the linker: publics, externals, and where the program starts.

use vgarun_object::SEGMENT_SIZE;

use super::types;
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{Context, Language, Type, ValueKind};
use crate::report::{Fault, Result};
use crate::text::{Token, render, split_list};

pub(super) fn publics(cx: &mut Context, operands: &[Token]) -> Result {
    for item in split_list(operands).filter(|item| !item.is_empty()) {
        let mut cursor = without_language(item);
        while cursor.peek().is_some() {
            cx.linkage.publics.push((cursor.name()?.clone(), cx.reports.line));
        }
    }
    Ok(())
}

/// `EXTRN`; `GLOBAL` and `EXTERNDEF`, which export the name instead if this module defines it; and `COMM`.
pub(super) fn externals(cx: &mut Context, directive: &Token, operands: &[Token]) -> Result {
    for item in split_list(operands).filter(|item| !item.is_empty()) {
        let mut cursor = without_language(item);
        let is_far = directive.is("comm") && !cursor.eat("near") && cursor.eat("far");
        let name = cursor.name()?;
        let has_colon = cursor.eat(":");
        if !has_colon && directive.is("global") {
            declare_external(cx, name, Some(Type::code(cx.segments.model.unwrap_or_default().has_far_code)), true);
            continue;
        }
        let advice = format!("say what it is, as in `{directive} {name}:proc` or `{directive} {name}:word`");
        let ty = if cursor.eat("abs") {
            None
        } else if !has_colon && cursor.peek().is_none() {
            Some(Type::WORD)
        } else {
            Some(types::declared_type(cx, &mut cursor).map_err(|fault| fault.help(advice))?)
        };
        let count = if cursor.eat(":") { cx.constant(cursor.rest())? } else { cursor.finish().map(|()| 1)? };
        if directive.is("comm") {
            let size = count.saturating_mul(ty.map_or(1, |ty| ty.size.into()));
            let size = u32::try_from(size).ok().filter(|&size| size <= SEGMENT_SIZE);
            let size = size.ok_or_else(|| Fault::new("a variable can have at most 64 KB").over(item))?;
            cx.linkage.communals.push((name.to_string(), size, is_far));
        }
        declare_external(cx, name, ty, matches!(directive.key(), "global" | "externdef"));
    }
    Ok(())
}

pub(super) fn declare_external(cx: &mut Context, name: &Token, ty: Option<Type>, is_exported_if_defined: bool) {
    // A declaration that every module shares, or one of code, says nothing of where the name lies.
    let is_placed = !is_exported_if_defined && ty.is_some_and(|ty| !ty.is_code());
    let home = cx.segments.open.last().copied().filter(|_| is_placed);
    cx.linkage.declare(name, ty, home, cx.names.stamp());

    if is_exported_if_defined {
        cx.linkage.export(name);
    }
}

pub(super) fn end(cx: &mut Context, operands: &[Token]) -> Result {
    cx.has_ended = true;
    if operands.is_empty() || cx.segments.builder.module.entry.is_some() {
        return Ok(());
    }
    match cx.evaluate(operands) {
        Ok(start) if start.kind == ValueKind::Place => cx.segments.builder.module.entry = start.address(),
        Ok(start) if start.is_unknown() => {}
        _ if cx.is_emu8086() => {
            let fault =
                Fault::new(format!("`{}` is not a label, so the first instruction is the start", render(operands)));
            cx.reports.warn(fault.over(operands).help("END takes the label at which the program starts"));
        }
        Ok(_) => return Err(Fault::new("END takes the label at which the program starts").over(operands)),
        Err(fault) => return Err(fault),
    }
    Ok(())
}

/// Warns of the names that are to be exported, and that the source has not defined.
pub(super) fn check_publics(cx: &mut Context) {
    for (name, line) in &cx.linkage.publics {
        if line.is_some() && cx.names.symbol(name).is_none() && cx.linkage.value(name).is_none() {
            cx.reports.line = *line;
            cx.reports.warn(Fault::new(format!("`{name}` is PUBLIC, but this module does not define it")).on(name));
        }
    }
}

/// A cursor past the `C` or `PASCAL` that may stand before a name.
fn without_language(item: &[Token]) -> Cursor<'_> {
    match item {
        [language, name, ..] if Language::named(language.key()).is_some() && name.is_name() => Cursor::new(&item[1..]),
        _ => Cursor::new(item),
    }
}
