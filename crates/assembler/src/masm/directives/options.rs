//! The directives that only change a setting.

use vgarun_object::Order;

use super::model;
use crate::masm::state::Context;
use crate::report::{Fault, Result};
use crate::text::{Token, split_list};

/// Tells whether `key` was one of these.
pub(super) fn setting(cx: &mut Context, key: &str, operands: &[Token]) -> Result<bool> {
    match key {
        "ideal" => (cx.settings.is_ideal, cx.names.has_locals) = (true, true),
        "masm" => cx.settings.is_ideal = false,
        "jumps" | "nojumps" => cx.settings.has_long_jumps = key == "jumps",
        "nolocals" => cx.names.has_locals = false,
        "locals" => {
            (cx.names.has_locals, cx.names.local_prefix) = (true, operands.first().map_or("@@", Token::key).into())
        }
        ".radix" | "radix" => set_radix(cx, operands)?,
        "option" => options(cx, operands)?,
        "dosseg" | ".dosseg" => cx.linkage.order = Order::Dos,
        ".alpha" => cx.linkage.order = Order::Alphabetical,
        _ => return Ok(cx.settings.processor(key)),
    }
    Ok(true)
}

fn set_radix(cx: &mut Context, operands: &[Token]) -> Result {
    // The new radix is always written in decimal.
    cx.settings.radix = 10;
    match cx.constant(operands)? {
        radix @ 2..=16 => cx.settings.radix = radix as u32,
        _ => return Err(Fault::new("a radix is from 2 to 16").over(operands)),
    }
    Ok(())
}

/// Most options only make MASM 6 stricter, or as lenient as this assembler always is.
fn options(cx: &mut Context, operands: &[Token]) -> Result {
    for option in split_list(operands) {
        match option {
            [name, _, value] if name.is("language") => model::set_language(cx, value)?,
            [name, _, value] if name.is("prologue") => cx.settings.omits_prologue = value.is("none"),
            [name, _, value] if name.is("epilogue") => cx.settings.omits_epilogue = value.is("none"),
            [name, _, value] if name.is("casemap") => cx.settings.minds_case |= value.is("none"),
            [name, _, value] if name.is("setif2") => cx.settings.has_both_passes = value.is("true"),
            _ => {}
        }
    }
    Ok(())
}
