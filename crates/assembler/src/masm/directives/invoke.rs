//! Calls that push their own arguments: MASM's `INVOKE`, and TASM's `CALL name language, arguments`.

use iced_x86::Register;

use crate::masm::code::{instructions, operands};
use crate::masm::expression::blanks;
use crate::masm::state::{Context, Language, Signature, Type, TypeKind, Value, ValueKind};
use crate::report::{Fault, Result};
use crate::text::{Token, render, split_at_top, split_list};
use crate::x86::{Opcode, Operand};

pub(super) fn invoke(cx: &mut Context, operands: &[Token]) -> Result {
    let mut items = split_list(operands);
    let callee = items.next().ok_or_else(|| Fault::new("INVOKE needs the name of a procedure"))?;
    let arguments: Vec<_> = items.collect();
    let signature = signature_of(cx, callee).unwrap_or_else(|| open_signature(cx, None));
    let wanted = signature.parameters.len();
    if arguments.len() < wanted || arguments.len() > wanted && !signature.is_open_ended {
        return Err(Fault::new(format!("`{}` takes {wanted} arguments, not {}", render(callee), arguments.len())));
    }
    call_with(cx, callee, &signature, &arguments)
}

/// Assembles a `call` that has arguments, and tells whether it had.
pub(super) fn call_with_arguments(cx: &mut Context, operands: &[Token]) -> Result<bool> {
    let (head, arguments) =
        split_at_top(operands, |token| token.is(",")).map_or((operands, &[][..]), |it| (it.0, it.2));
    let (callee, language) = match head {
        [callee @ .., before, last]
            if last.follows_blank && !before.is("ptr") && Language::named(last.key()).is_some() =>
        {
            (&head[..=callee.len()], Language::named(last.key()))
        }
        _ if arguments.is_empty() => return Ok(false),
        _ => (head, None),
    };
    let declared = signature_of(cx, callee).and_then(|signature| signature.language);
    let signature = open_signature(cx, language.or(declared));
    if signature.language.is_none() {
        return Err(Fault::new("`call` takes arguments only with a language").help("write `call name pascal, 1, 2`"));
    }
    let arguments: Vec<_> = split_list(arguments).flat_map(|item| blanks::split_at_blanks(cx, item)).collect();
    call_with(cx, callee, &Signature { is_open_ended: false, ..signature }, &arguments).map(|()| true)
}

fn signature_of(cx: &mut Context, callee: &[Token]) -> Option<Signature> {
    let name = match (cx.evaluate(callee).ok().and_then(|value| value.ty), callee) {
        (Some(Type { kind: TypeKind::CodePointer(prototype), .. }), _) => prototype,
        (_, [name]) => name.name,
        _ => return None,
    };
    cx.types.signatures.get(&name).map(|signature| Signature::clone(signature))
}

fn open_signature(cx: &Context, language: Option<Language>) -> Signature {
    Signature { language: language.or(cx.settings.language), is_open_ended: true, ..Signature::default() }
}

fn call_with(cx: &mut Context, callee: &[Token], signature: &Signature, arguments: &[&[Token]]) -> Result {
    let mut order: Vec<_> = arguments.iter().enumerate().collect();
    if signature.language != Some(Language::Pascal) {
        order.reverse();
    }
    let (mut pushed, mut is_ax_lost) = (0, false);
    for (index, argument) in order {
        let wanted = signature.parameters.get(index).copied();
        pushed += push_argument(cx, argument, wanted, &mut is_ax_lost).map_err(|fault| fault.over(argument))?;
    }
    instructions::generate_with(cx, "call", callee)?;
    if pushed > 0 && !signature.callee_removes() {
        instructions::generate(cx, &format!("add sp, 0{pushed:X}h"))?;
    }
    Ok(())
}

/// Pushes one argument as `wanted` bytes, or else at its own size, and gives that size.
fn push_argument(cx: &mut Context, tokens: &[Token], wanted: Option<u32>, is_ax_lost: &mut bool) -> Result<u32> {
    match tokens {
        [addr, place @ ..] if addr.is("addr") && !place.is_empty() => {
            return push_address(cx, place, wanted, is_ax_lost);
        }
        [high, colons, low] if colons.is("::") => {
            instructions::generate(cx, &format!("push {high}\npush {low}"))?;
            return Ok(4);
        }
        _ => {}
    }
    let value = cx.evaluate(tokens)?;
    let argument = operands::argument(cx, value, false)?;
    let own_size = argument.operand.size().unwrap_or(if value.is_constant() { wanted.unwrap_or(2) } else { 2 });
    let size = wanted.unwrap_or(own_size.next_multiple_of(2));
    if own_size > size {
        return Err(Fault::new(format!("this argument has {own_size} bytes, and its parameter {size}")));
    }
    let is_signed = value.ty.is_some_and(|ty| ty.kind == TypeKind::Signed);
    match argument.operand {
        Operand::Register(register) if *is_ax_lost && register.full_register() == Register::RAX => {
            return Err(
                Fault::new("AX has already been used to push another argument").help("pass this in another register")
            );
        }
        Operand::Immediate(_) if value.target.is_none() => {
            for word in (0..size / 2).rev() {
                push_value(cx, Value::number(value.number.unbounded_shr(16 * word) & 0xFFFF))?;
            }
        }
        Operand::Immediate(_) if size == 4 => return push_address(cx, tokens, wanted, is_ax_lost),
        _ if own_size < size => {
            *is_ax_lost = true;
            instructions::generate_with(cx, if own_size == 1 { "mov al," } else { "mov ax," }, tokens)?;
            if own_size == 1 {
                instructions::generate(cx, if is_signed { "cbw" } else { "mov ah, 0" })?;
            }
            (1..size / 2)
                .try_for_each(|_| instructions::generate(cx, if is_signed { "cwd\npush dx" } else { "push 0" }))?;
            instructions::generate(cx, "push ax")?;
        }
        Operand::Memory(_) => {
            for word in (0..size / 2).rev() {
                push_value(cx, Value { number: value.number + i64::from(2 * word), ty: Some(Type::WORD), ..value })?;
            }
        }
        _ => push_value(cx, value)?,
    }
    Ok(size)
}

fn push_value(cx: &mut Context, value: Value) -> Result {
    let argument = operands::argument(cx, value, false)?;
    instructions::rewritten(cx, Opcode::of("push"), &mut vec![argument])
}

/// `ADDR place`, as a near or a far pointer.
fn push_address(cx: &mut Context, tokens: &[Token], wanted: Option<u32>, is_ax_lost: &mut bool) -> Result<u32> {
    let place = cx.evaluate(tokens)?;
    let size = wanted.unwrap_or(if cx.segments.model.unwrap_or_default().has_far_data { 4 } else { 2 });
    if size == 4 {
        let segment = match place.target {
            Some(target) => Value::paragraph(target),
            None if place.segment != Register::None => Value::register(place.segment),
            None => Value::register(if place.base == Register::BP { Register::SS } else { Register::DS }),
        };
        push_value(cx, segment)?;
    }
    if place.has_registers() {
        *is_ax_lost = true;
        instructions::generate_with(cx, "lea ax,", tokens)?;
        instructions::generate(cx, "push ax")?;
    } else {
        let offset = Value { kind: ValueKind::Number, segment: Register::None, is_bracketed: false, ty: None, ..place };
        push_value(cx, offset)?;
    }
    Ok(size)
}
