//! Jumps and calls.

use iced_x86::{Mnemonic, Register};
use vgarun_object::Target;

use super::operands::Argument;
use super::{encoding, instructions, operands};
use crate::builder::Destination;
use crate::inputs::Dialect;
use crate::masm::state::{Context, Type, TypeKind, Value, ValueKind};
use crate::report::{Fault, Result};
use crate::x86::{NOP, Opcode, Operand};

pub(crate) fn branch(cx: &mut Context, opcode: &'static Opcode, target: Value) -> Result {
    let outcome = fixed_branch(cx, opcode, target);
    if !matches!(outcome, Ok(false)) {
        // The first pass takes some far and indirect jumps for growing ones.
        cx.segments.builder.skip_branch();
        return outcome.map(drop);
    }
    let destination = destination(cx, opcode, &target)?;
    if cx.segments.builder.branch(opcode, destination)? {
        return pad_short_jump(cx, opcode, &target);
    }
    doubt_range(cx, opcode, &target);
    Ok(())
}

/// Points out a jump that has grown where TASM would refuse it, since an examiner may use that.
fn doubt_range(cx: &mut Context, opcode: &Opcode, target: &Value) {
    let has_near_form = opcode.mnemonic == Mnemonic::Jmp || cx.settings.has_386 && opcode.opposite().is_some();
    let may_grow = !target.is_short && (has_near_form || cx.settings.has_long_jumps);
    if cx.settings.dialect == Dialect::Tasm && !may_grow && !matches!(target.target, Some(Target::External(_))) {
        let help = if target.is_short {
            "leave out SHORT"
        } else {
            "write JUMPS at the top of the source, or go to a nearby `jmp`"
        };
        let fault = Fault::new("TASM would refuse this jump as out of range, since it reaches only 127 bytes");
        cx.reports.warn(fault.help(format!("it runs here; for TASM itself, {help}")));
    }
}

/// Assembles a jump or call whose size does not depend on its distance, and tells whether it was one.
fn fixed_branch(cx: &mut Context, opcode: &'static Opcode, target: Value) -> Result<bool> {
    let is_call = opcode.mnemonic == Mnemonic::Call;
    let is_unconditional = is_call || opcode.mnemonic == Mnemonic::Jmp;
    let is_indirect = matches!(target.kind, ValueKind::Register(_))
        || target.has_registers()
        || target.ty.map_or(target.is_bracketed || target.segment != Register::None, |ty| !ty.is_code());
    if is_indirect && !target.is_unknown() {
        if !is_unconditional {
            let fault = Fault::new("a conditional jump can go only to a label");
            return Err(fault.help("a label is a name with a colon, and has no `db` or `dw`"));
        }
        let argument = operands::argument(cx, target, true)?;
        return encoding::emit(cx, opcode, &[argument]).map(|()| true);
    }
    let section = cx.section()?;
    let is_near_by = match target.target {
        Some(Target::Section(other)) => cx.segments.builder.frame_of(other) == cx.segments.builder.frame_of(section),
        _ => false,
    };
    let is_far = target.ty.is_some_and(|ty| ty.kind == TypeKind::Far);
    match (target.target, target.frame) {
        (None, Some(Target::Absolute(segment))) => {
            encoding::emit(cx, opcode, &[Operand::Far(segment, target.number as u32).into()])
        }
        _ if is_far && is_unconditional && (!is_near_by || !is_call && target.is_cast && !cx.segments.is_com()) => {
            encoding::emit(cx, opcode, &[Argument { operand: Operand::Far(0, 0), value: target }])
        }
        (Some(Target::Section(_)), _) if !is_near_by && !cx.is_emu8086() => {
            let fault = Fault::new("this label is in another segment, which a near jump or call cannot reach");
            Err(fault.help("declare the procedure FAR, or write `far ptr` before the label"))
        }
        (None, _) if !target.is_unknown() && !cx.is_emu8086() => {
            Err(Fault::new("a jump or call goes to a label, not to a number"))
        }
        _ if is_call => {
            // Within one segment, this does what a far call does and needs no relocation.
            if is_far {
                instructions::generate(cx, "push cs")?;
            }
            let destination = destination(cx, opcode, &target)?;
            Ok(cx.segments.builder.near(opcode, destination)?)
        }
        _ if target.is_cast && target.ty == Some(Type::NEAR) => {
            let destination = destination(cx, opcode, &target)?;
            Ok(cx.segments.builder.long_branch(opcode, destination)?)
        }
        _ => return Ok(false),
    }
    .map(|()| true)
}

/// Begins a near jump or call.
fn destination(cx: &mut Context, opcode: &Opcode, target: &Value) -> Result<Destination> {
    encoding::begin_instruction(cx, opcode.mnemonic)?;
    Ok(match target.address() {
        Some(address) => cx.segments.builder.destination_at(address, target.is_forward),
        None if target.is_unknown() => Destination::Unknown,
        None => Destination::Offset { offset: target.number, is_forward: target.is_forward },
    })
}

/// TASM and MASM 5 leave room for the long form of a jump to a label further down.
fn pad_short_jump(cx: &mut Context, opcode: &Opcode, target: &Value) -> Result {
    let (settings, distance_size) = (&cx.settings, cx.segments.bitness() as usize / 8);
    let spare = match opcode.opposite() {
        _ if !cx.settings.is_one_pass || !target.is_forward || target.is_short => return Ok(()),
        _ if opcode.mnemonic == Mnemonic::Jmp => distance_size - 1,
        Some(_) if settings.has_386 => distance_size,
        _ if !settings.has_long_jumps => return Ok(()),
        Some(_) => distance_size + 1,
        None => distance_size + 3,
    };
    cx.write(&[NOP].repeat(spare), &[])
}
