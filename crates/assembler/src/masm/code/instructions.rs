//! Instructions: their prefixes, the short ways of writing them, and what stands in for those that an 8086 lacks.

use iced_x86::{Mnemonic, Register};
use vgarun_object::Target;

use super::operands::Argument;
use super::{encoding, jumps, operands};
use crate::builder::Part;
use crate::inputs::Dialect;
use crate::masm::expression::blanks;
use crate::masm::state::{Context, Type, Value, ValueKind, fixup_for, size_name};
use crate::report::{Fault, Result};
use crate::text::{Kind, Token, split_list};
use crate::x86::{
    ADDRESS_SIZE_PREFIX, Immediate, Memory, OPERAND_SIZE_PREFIX, Opcode, Operand, register_named, segment_prefix,
};

/// The prefix that a line begins with, and how many tokens it takes.
fn prefix(tokens: &[Token]) -> Option<(u8, usize)> {
    let first = tokens.first()?;
    Some(match first.key() {
        _ if tokens.get(1).is_some_and(|colon| colon.is(":")) => (segment_prefix(first.register?)?, 2),
        "lock" => (0xF0, 1),
        "repne" | "repnz" => (0xF2, 1),
        "rep" | "repe" | "repz" => (0xF3, 1),
        // TASM has `seges`, `segcs` and so on.
        key => (segment_prefix(register_named(key.strip_prefix("seg")?)?)?, 1),
    })
}

/// The name of a string instruction without its size, as `movs`.
fn string_stem(key: &str) -> Option<&str> {
    let is_stem = |stem: &&str| matches!(*stem, "movs" | "cmps" | "lods" | "stos" | "scas" | "ins" | "outs" | "xlat");
    Some(key).filter(is_stem).or_else(|| key.strip_suffix(['b', 'w', 'd']).filter(is_stem))
}

/// The instruction that one of TASM's names for working on bits stands for.
fn flag_instruction(key: &str) -> Option<&'static str> {
    Some(match key {
        "setflag" => "or",
        "maskflag" => "and",
        "testflag" => "test",
        "flipflag" => "xor",
        _ => return None,
    })
}

/// Whether a line is an instruction.
pub(crate) fn is_instruction(tokens: &[Token]) -> bool {
    let key = tokens[0].key();
    tokens[0].opcode.is_some()
        || prefix(tokens).is_some()
        || string_stem(key).or_else(|| flag_instruction(key)).is_some()
        || matches!(key, "pushw" | "pushd" | "loopw" | "loopd" | "retd" | "retfd" | "esc")
}

/// Writes the prefixes of such a line, and gives its mnemonic and operands unless it has only prefixes.
pub(crate) fn write_prefixes<'t>(
    cx: &mut Context,
    mut tokens: &'t [Token],
) -> Result<Option<(&'t Token, &'t [Token])>> {
    if cx.settings.has_8087 && tokens[0].opcode.is_some_and(Opcode::needs_wait) {
        generate(cx, "wait")?;
    }
    while let Some((byte, length)) = prefix(tokens) {
        encoding::write_code(cx, &[byte])?;
        tokens = &tokens[length..];
    }
    Ok(match tokens {
        // emu8086 takes a label with its colon, as in `jmp done:`.
        [name, operands @ .., colon] if colon.is(":") && cx.is_emu8086() => Some((name, operands)),
        _ => tokens.split_first(),
    })
}

/// Assembles an instruction whose prefixes have been written.
pub(crate) fn instruction(cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
    match (name.key(), name.opcode) {
        (key, _) if let Some(stem) = string_stem(key) => string_instruction(cx, name, stem, operands)?,
        (key, _) if let Some(plain) = flag_instruction(key) => generate_with(cx, plain, operands)?,
        ("pushw", _) => generate_with(cx, "push word ptr", operands)?,
        ("pushd", _) => generate_with(cx, "push dword ptr", operands)?,
        ("loopw" | "loopd", _) => {
            if name.is("loopd") == (cx.segments.bitness() == 16) {
                encoding::write_code(cx, &[ADDRESS_SIZE_PREFIX])?;
            }
            generate_with(cx, "loop", operands)?;
        }
        ("retd" | "retfd", _) => {
            if cx.segments.bitness() == 16 {
                encoding::write_code(cx, &[OPERAND_SIZE_PREFIX])?;
            }
            generate_with(cx, if name.is("retd") { "retn" } else { "retf" }, operands)?;
        }
        ("esc", _) => escape(cx, operands)?,
        ("push" | "pop", Some(opcode)) if operands.len() > 1 => {
            // TASM takes several operands, with blanks between them.
            let is_whole =
                cx.evaluate(operands).is_ok() && operands.iter().all(|token| !token.is("[") || !token.follows_blank);
            let pieces =
                if is_whole || cx.is_emu8086() { vec![operands] } else { blanks::split_at_blanks(cx, operands) };
            pieces.into_iter().try_for_each(|operand| plain_instruction(cx, name, opcode, operand))?;
        }
        (_, Some(opcode)) => plain_instruction(cx, name, opcode, operands)?,
        (_, None) => return Err(Fault::unknown_statement(name)),
    }
    Ok(())
}

fn plain_instruction(cx: &mut Context, name: &Token, opcode: &'static Opcode, operands: &[Token]) -> Result {
    let mut values = Vec::with_capacity(3);
    for operand in split_list(operands) {
        let value = match operand {
            // TASM takes `mov x, ?` for any value, and stores 0.
            [any] if any.is("?") && cx.settings.dialect == Dialect::Tasm && !values.is_empty() => Value::number(0),
            _ => cx.evaluate(operand).map_err(|fault| fault.on(name))?,
        };
        values.push((value, operand));
    }
    if let [(target, operand)] = values[..]
        && opcode.is_branch()
    {
        return jumps::branch(cx, opcode, target).map_err(|fault| fault.over(operand));
    }
    let mut arguments = Vec::with_capacity(3);
    for (index, &(value, operand)) in values.iter().enumerate() {
        let argument = match (opcode.mnemonic, index) {
            (Mnemonic::Lea, 1) if cx.is_emu8086() || !matches!(value.kind, ValueKind::Register(_)) => {
                effective_address(cx, value.into_term())
            }
            (Mnemonic::Push | Mnemonic::Int | Mnemonic::Ret | Mnemonic::Retf | Mnemonic::Out | Mnemonic::Enter, _) => {
                operands::argument(cx, value, false)
            }
            // A byte register cannot want a label's offset, so it wants what lies there.
            _ => {
                let is_for_byte = matches!(values[0].0.kind, ValueKind::Register(register) if register.is_gpr8());
                operands::argument(cx, value, index == 0 || is_for_byte && value.kind == ValueKind::Place)
            }
        };
        arguments.push(argument.map_err(|fault| fault.over(operand))?);
    }
    let outcome = rewritten(cx, opcode, &mut arguments);
    if outcome.is_err() && values.iter().any(|(value, _)| value.is_unknown()) {
        return cx.reserve(3);
    }
    match (outcome, operands) {
        (Err(_), [.., text])
            if text.kind == Kind::String
                && text.contents().chars().count() > 1
                && arguments[0].operand.size() == Some(1) =>
        {
            let fault = Fault::new(format!("a byte holds one character, and {text} has more")).on(text);
            Err(fault.help("declare text with `db`. There are no escapes such as \\n: a new line is 13, 10"))
        }
        (outcome, _) => outcome.map_err(|fault| fault.over(operands).on(name)),
    }
}

fn effective_address(cx: &mut Context, value: Value) -> Result<Argument> {
    let mut argument = operands::memory(cx, Value { is_bracketed: true, ..value })?;
    if let Operand::Memory(memory) = &mut argument.operand {
        memory.segment = Register::None;
    }
    Ok(argument)
}

/// Fills in the operands that may be left out, and simulates what the chosen processor lacks.
pub(crate) fn rewritten(cx: &mut Context, mut opcode: &'static Opcode, arguments: &mut Vec<Argument>) -> Result {
    use Mnemonic::*;
    let register = |register| Argument::from(Operand::Register(register));
    let is_8086 = !cx.settings.has_186;
    let [first, second] = [0, 1].map(|index| arguments.get(index).map(|argument| argument.operand));
    match (opcode.mnemonic, first, second) {
        (Int, Some(number), None) if number == Operand::number(3) => {
            return encoding::emit(cx, Opcode::of("int3"), &[]);
        }
        (Aam | Aad, None, _) => arguments.push(Operand::number(10).into()),
        (Imul, _, Some(Operand::Immediate(_))) => arguments.insert(0, arguments[0]),
        (Xchg, Some(Operand::Register(Register::AX | Register::EAX)), _)
        | (Xchg | Test, _, Some(Operand::Memory(_))) => {
            arguments.reverse();
        }
        // TASM loads a constant address with the shorter MOV.
        (Lea, Some(target), Some(Operand::Memory(Memory { displacement: value, is_relocated, .. })))
            if cx.settings.dialect == Dialect::Tasm
                && target.size() == Some(2)
                && !arguments[1].value.has_registers() =>
        {
            opcode = Opcode::of("mov");
            arguments[1].operand = Operand::Immediate(Immediate { value, is_relocated });
        }
        (Mov | Pop, Some(Operand::Register(Register::CS)), _) => {
            return Err(Fault::new("CS cannot be loaded").help("a far `jmp`, `call` or `ret` changes it"));
        }
        // A .COM has no relocations, but its only segment is in CS.
        (Mov | Push, ..) if is_own_segment(cx, arguments.last()) => {
            *arguments.last_mut().expect("it is there") = register(Register::CS)
        }
        (Rol | Ror | Rcl | Rcr | Shl | Shr | Sar, _, Some(Operand::Immediate(count)))
            if is_8086 && first.and_then(|shifted| shifted.size()) != Some(4) && (2..=255).contains(&count.value) =>
        {
            arguments[1] = Operand::number(1).into();
            return (0..count.value).try_for_each(|_| encoding::emit(cx, opcode, arguments));
        }
        (Push, Some(Operand::Immediate(_)), None) => return push_constant(cx, arguments[0]),
        // Before the 386, TASM moves a dword as two words.
        (Push | Pop, Some(Operand::Memory(Memory { size: Some(4), .. })), None) if !cx.settings.has_386 => {
            let place = arguments[0].value;
            return (if opcode.mnemonic == Push { [2, 0] } else { [0, 2] }).into_iter().try_for_each(|half| {
                let word = operands::memory(cx, Value { number: place.number + half, ty: Some(Type::WORD), ..place })?;
                encoding::emit(cx, opcode, &[word])
            });
        }
        (Fadd | Fsub | Fsubr | Fmul | Fdiv | Fdivr, None, _) => {
            opcode = Opcode::of(&format!("{:?}p", opcode.mnemonic).to_lowercase());
            arguments.extend([Register::ST1, Register::ST0].map(register));
        }
        (Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp, _, None) => {
            arguments.resize(1, register(Register::ST1));
            arguments.push(register(Register::ST0));
        }
        (Fxch | Fcom | Fcomp | Fucom | Fucomp, None, _) => {
            arguments.extend([Register::ST0, Register::ST1].map(register))
        }
        (_, Some(Operand::Register(only)), None) if only.is_st() && !opcode.takes(&[Operand::Register(only)]) => {
            arguments.insert(0, register(Register::ST0));
        }
        _ => {}
    }
    encoding::emit(cx, opcode, arguments)
}

fn is_own_segment(cx: &Context, argument: Option<&Argument>) -> bool {
    let Some(Value { part: Part::Paragraph, target: Some(target), .. }) = argument.map(|it| it.value) else {
        return false;
    };
    let frame = if let Target::Section(section) = target { cx.segments.builder.frame_of(section) } else { target };
    cx.segments.is_com() && cx.segments.open.last().is_some_and(|&open| cx.segments.builder.frame_of(open) == frame)
}

fn push_constant(cx: &mut Context, constant: Argument) -> Result {
    let is_wide = constant.value.ty.is_some_and(|ty| ty.size == 4 && constant.value.is_cast);
    if is_wide
        && cx.segments.bitness() == 16
        && matches!(constant.operand, Operand::Immediate(number) if number.fits(2))
    {
        // The encoder would choose the word, so the dword is spelled out.
        let mut bytes = vec![OPERAND_SIZE_PREFIX, 0x68];
        bytes.extend(if constant.value.target.is_some() { 0 } else { constant.value.number as u32 }.to_le_bytes());
        encoding::begin_instruction(cx, Mnemonic::Push)?;
        return cx.write(&bytes, fixup_for(&constant.value, 2, 4)?.as_slice());
    }
    if cx.settings.has_186 || is_wide {
        return encoding::emit(cx, Opcode::of("push"), &[constant]);
    }
    // The 8086 cannot push a constant. This does so, and keeps every register and flag.
    generate(cx, "push ax\npush bp\nmov bp, sp")?;
    let slot = Value { base: Register::BP, ty: Some(Type::WORD), is_bracketed: true, ..Value::number(2) };
    let slot = operands::memory(cx, slot)?;
    encoding::emit(cx, Opcode::of("mov"), &[slot, constant])?;
    generate(cx, "pop bp")
}

/// A string instruction's operands only give its size and the segment of its source.
fn string_instruction(cx: &mut Context, name: &Token, stem: &str, operands: &[Token]) -> Result {
    let values: Vec<_> = split_list(operands).map(|operand| cx.evaluate(operand)).collect::<Result<_>>()?;
    let places: Vec<_> = values.iter().filter(|value| !matches!(value.kind, ValueKind::Register(_))).collect();
    let source = match stem {
        "cmps" => places.first(),
        "movs" => places.get(1),
        "lods" | "outs" | "xlat" => places.last(),
        _ => None,
    };
    if let Some(&&source) = source
        && let Operand::Memory(Memory { segment, .. }) = operands::memory(cx, source)?.operand
        && let Some(prefix) = segment_prefix(segment)
    {
        encoding::write_code(cx, &[prefix])?;
    }
    if places.iter().any(|place| place.has_registers() && place.base.size() as u32 * 8 != cx.segments.bitness()) {
        encoding::write_code(cx, &[ADDRESS_SIZE_PREFIX])?;
    }
    let size = values.iter().find_map(|value| match value.kind {
        ValueKind::Register(register) => (register != Register::DX).then(|| register.size() as u32),
        ValueKind::Unknown => Some(1),
        _ => value.ty.map(|ty| ty.size),
    });
    let opcode = match (name.opcode, size) {
        (Some(opcode), _) => opcode,
        (None, Some(size @ (1 | 2 | 4)))
            if let Some(opcode) = Opcode::named(&format!("{stem}{}", &size_name(size)[..1])) =>
        {
            opcode
        }
        _ => return Err(Fault::new(format!("`{name}` needs a size")).help(format!("write `{stem}b` or `{stem}w`"))),
    };
    encoding::emit(cx, opcode, &[])
}

/// `ESC number, operand`, which is how the 8086 names a coprocessor's instruction.
fn escape(cx: &mut Context, operands: &[Token]) -> Result {
    let [number, operand] = split_list(operands).collect::<Vec<_>>()[..] else {
        return Err(Fault::new("`esc` takes a number and an operand"));
    };
    let number = cx.constant(number)? as u32 & 63;
    let value = cx.evaluate(operand)?;
    let operand = match value.kind {
        ValueKind::Register(register) => Operand::Register(Register::AL + register.number() as u32 % 8).into(),
        _ => operands::memory(cx, Value { ty: Some(Type::BYTE), ..value })?,
    };
    // It has the shape of `add r8, r/m8`, whose opcode is 02.
    let start = cx.output()?.offset() as usize;
    encoding::emit(cx, Opcode::of("add"), &[Operand::Register(Register::AL + (number & 7)).into(), operand])?;
    let opcode = cx.segments.builder.section().bytes[start..].iter_mut().find(|byte| **byte == 0x02);
    *opcode.expect("only prefixes come before it") = 0xD8 | (number >> 3) as u8;
    Ok(())
}

/// Assembles text that the assembler itself supplies.
pub(crate) fn generate(cx: &mut Context, text: &str) -> Result {
    text.lines().try_for_each(|line| generate_with(cx, line, &[]))
}

/// The same for one line, which ends in tokens from the source.
pub(crate) fn generate_with(cx: &mut Context, text: &str, operand: &[Token]) -> Result {
    let mut tokens = cx.lexer.tokens(text);
    tokens.extend_from_slice(operand);
    let opcode = tokens[0].opcode.expect("only instructions are generated");
    plain_instruction(cx, &tokens[0], opcode, &tokens[1..])
}
