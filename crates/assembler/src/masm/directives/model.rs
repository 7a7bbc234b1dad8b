//! Memory models and the simplified directives, and emu8086's way of doing without them.

use super::segments;
use crate::masm::code::instructions;
use crate::masm::state::{Context, Language, Model, Role, Type};
use crate::report::{Fault, Result};
use crate::text::{Line, Token};

const COM_ORIGIN: u32 = 0x100;
const BOOT_ORIGIN: u32 = 0x7C00;

/// The offset of the first byte, if emu8086 would put all of this source in one segment.
pub(crate) fn flat_origin(lines: &[Line]) -> Option<u32> {
    let any = |test: fn(&Line) -> bool| lines.iter().any(test);
    let has_origin = any(|line| {
        let origin = line.tokens.get(1).and_then(|number| number.number);
        line.key(0) == "org" && [COM_ORIGIN, BOOT_ORIGIN].iter().any(|&known| origin == Some(known.into()))
    });
    let has_segments = any(|line| matches!(line.key(0), ".code" | ".data" | ".stack") || line.key(1) == "segment");
    let is_flat = !any(|line| line.key(1) == "make_exe")
        && (has_origin || !has_segments || any(|line| matches!(line.key(1), "make_com" | "make_boot")));
    is_flat.then_some(COM_ORIGIN)
}

/// Tells whether `key` was one of these directives.
pub(super) fn simplified_directive(cx: &mut Context, key: &str, operands: &[Token]) -> Result<bool> {
    let name = |default: &str| operands.first().map_or(default.into(), Token::to_string);
    match key {
        ".model" | "model" => model(cx, operands)?,
        ".code" | "codeseg" => cx.segments.open_code(operands.first()),
        ".data" | "dataseg" => open_data(cx, "_DATA", "DATA")?,
        ".data?" | "udataseg" => open_data(cx, "_BSS", "BSS")?,
        ".const" | "const" => open_data(cx, "CONST", "CONST")?,
        ".fardata" | "fardata" => open_data(cx, &name("FAR_DATA"), "FAR_DATA")?,
        ".fardata?" | "ufardata" => open_data(cx, &name("FAR_BSS"), "FAR_BSS")?,
        ".stack" | "stack" => stack(cx, operands)?,
        ".startup" | "startupcode" => startup(cx)?,
        ".exit" | "exitcode" => exit(cx, operands)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn model(cx: &mut Context, operands: &[Token]) -> Result {
    let mut model = operands.iter().find_map(|word| Model::named(word.key()));
    for word in operands {
        match word.key() {
            "flat" => {
                let fault = Fault::new("the flat model is for 32-bit Windows programs, and this runs DOS ones");
                return Err(fault.on(word).help("a DOS program begins with `.MODEL small`").fatal());
            }
            "farstack" => model.iter_mut().for_each(|model| model.has_far_stack = true),
            "tpascal" => cx.settings.language = Some(Language::Pascal),
            key if Language::named(key).is_some() => set_language(cx, word)?,
            _ => {}
        }
    }
    cx.segments.set_model(model.unwrap_or(Model::SMALL));
    match model {
        None if !cx.is_emu8086() => Err(Fault::new("this names no memory model")
            .over(operands)
            .help("the models are tiny, small, compact, medium, large and huge")),
        _ => Ok(()),
    }
}

fn open_data(cx: &mut Context, name: &str, class: &str) -> Result {
    cx.segments.open = vec![cx.segments.standard_section(name, class)];
    segments::jump_over_data(cx)
}

fn stack(cx: &mut Context, operands: &[Token]) -> Result {
    let default = if cx.is_emu8086() { 256 } else { 1024 };
    let size = if operands.is_empty() { default } else { cx.constant(operands)? };
    let section = cx.segments.standard_section("STACK", "STACK");
    if cx.segments.is_flat() {
        return Ok(());
    }
    let open = std::mem::replace(&mut cx.segments.open, vec![section]);
    let reserved = match u16::try_from(size) {
        // This is what a program finds there if it pops more than it has pushed.
        Ok(size) if cx.is_emu8086() => cx.write(&b"T".repeat(size.into()), &[]),
        _ => cx.reserve(u32::try_from(size).unwrap_or(u32::MAX)),
    };
    // What follows goes on the stack too, as in `dw 64 dup (?)`, unless another segment was open.
    if !open.is_empty() || cx.is_emu8086() {
        cx.segments.open = open;
    }
    reserved
}

fn startup(cx: &mut Context) -> Result {
    let model = cx.segments.model_in_use();
    if model.is_tiny() && !cx.segments.is_flat() {
        cx.move_to(COM_ORIGIN)?;
    }
    let start = cx.here(Type::NEAR)?;
    let name = cx.lexer.name("@Startup");
    cx.define_place(&name, Role::Fixed, start)?;
    cx.segments.builder.module.entry = start.address();
    if model.is_tiny() || cx.segments.is_flat() {
        return Ok(());
    }
    cx.segments.standard_section("_DATA", "DATA");
    instructions::generate(cx, "mov dx, @data\nmov ds, dx")?;
    if model.has_far_stack || cx.is_emu8086() || cx.segments.builder.section_named("STACK").is_none() {
        return Ok(());
    }
    // Makes SS the same as DS, and moves SP so that the stack stays where it is.
    instructions::generate(cx, "mov bx, ss\nsub bx, dx\nshl bx, 4\ncli\nmov ss, dx\nadd sp, bx\nsti")
}

fn exit(cx: &mut Context, status: &[Token]) -> Result {
    match status {
        [] if cx.is_emu8086() => instructions::generate(cx, "mov ax, 4C00h")?,
        [] => instructions::generate(cx, "mov ah, 4Ch")?,
        [only] if let Some(number @ 0..=0xFF) = only.number.filter(|_| cx.settings.radix == 10) => {
            instructions::generate(cx, &format!("mov ax, 4C{number:02X}h"))?
        }
        _ => instructions::generate_with(cx, "mov al,", status)
            .and_then(|()| instructions::generate(cx, "mov ah, 4Ch"))?,
    }
    instructions::generate(cx, "int 21h")
}

pub(crate) fn emu8086_directive(cx: &mut Context, operands: &[Token]) -> Result {
    match operands.first() {
        Some(word) if word.is("make_boot") => cx.move_to(BOOT_ORIGIN),
        _ if cx.is_emu8086() => Ok(()),
        _ => Err(Fault::new("a statement cannot begin with `#`").help("a comment begins with `;`")),
    }
}

pub(super) fn set_language(cx: &mut Context, name: &Token) -> Result {
    let language =
        Language::named(name.key()).ok_or_else(|| Fault::new(format!("`{name}` is not a language")).on(name))?;
    cx.settings.language = Some(language);
    Ok(())
}
