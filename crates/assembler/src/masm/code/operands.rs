//! Turns the value of an expression into an operand of an instruction.

use iced_x86::Register;
use vgarun_object::Target;

use crate::builder::Part;
use crate::masm::state::{Context, Value, ValueKind, size_name};
use crate::report::{Fault, Result};
use crate::x86::{Immediate, Memory, Operand};

/// An operand, with the value that it came from, which tells the linker what to add.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    pub(crate) operand: Operand,
    pub(crate) value: Value,
}

impl From<Operand> for Argument {
    fn from(operand: Operand) -> Argument {
        Argument { operand, value: Value::default() }
    }
}

/// `needs_memory` says that a constant would make no sense here, as in the destination of `mov`.
pub(crate) fn argument(cx: &mut Context, value: Value, needs_memory: bool) -> Result<Argument> {
    if let ValueKind::Register(register) = value.kind {
        return match value.ty {
            Some(ty) if ty.size != register.size() as u32 => {
                Err(Fault::new(format!("PTR cannot make a register a {}", size_name(ty.size))))
            }
            _ => Ok(Operand::Register(register).into()),
        };
    }
    if is_memory(cx, &value, needs_memory) {
        return memory(cx, value);
    }
    let is_relocated = value.target.is_some();
    let immediate = Immediate { value: if is_relocated { 0 } else { value.number }, is_relocated };
    Ok(Argument { operand: Operand::Immediate(immediate), value })
}

fn is_memory(cx: &mut Context, value: &Value, needs_memory: bool) -> bool {
    if value.has_registers() || value.segment != Register::None {
        return true;
    }
    match value.kind {
        // A label of code stands for its offset.
        ValueKind::Place => !value.is_code() || value.is_bracketed || needs_memory,
        ValueKind::Unknown => needs_memory,
        // TASM reads memory for `byte ptr offset x` and `word ptr [offset x]`.
        _ if value.is_cast && value.target.is_some() && value.part == Part::Offset => {
            value.is_bracketed || value.ty.is_some_and(|ty| ty.size == 1) && !cx.is_emu8086()
        }
        _ if !value.is_bracketed => false,
        _ if needs_memory || cx.settings.is_ideal || cx.is_emu8086() => true,
        _ => {
            let fault = Fault::new("MASM and TASM ignore brackets around a constant, so this reads no memory");
            cx.reports.warn(fault.help("to read memory write `ds:[...]`, and for the number leave the brackets out"));
            false
        }
    }
}

pub(super) fn memory(cx: &mut Context, mut value: Value) -> Result<Argument> {
    let (base, index) = address_registers(&value)?;
    if value.has_registers() && !value.is_bracketed && value.kind != ValueKind::Place {
        return Err(Fault::new("the assembler cannot compute with the contents of a register")
            .help("for memory at that address put it in brackets, and for the sum itself use `lea` or `add`"));
    }
    if value.part != Part::Offset {
        return Err(Fault::new("a segment is not an offset in memory"));
    }
    let default =
        if matches!(base, Register::BP | Register::EBP | Register::ESP) { Register::SS } else { Register::DS };
    let segment = segment_register(cx, &mut value, default)?;
    let is_relocated = value.target.is_some();
    let memory = Memory {
        segment: if segment == default { Register::None } else { segment },
        base,
        index,
        scale: value.scale.max(1),
        displacement: if is_relocated { 0 } else { value.number },
        is_relocated,
        size: value.ty.or_else(|| cx.segments.assumed_type(base)).filter(|ty| !ty.is_code()).map(|ty| ty.size),
    };
    Ok(Argument { operand: Operand::Memory(memory), value })
}

/// The segment register that reaches a place, by what `ASSUME` says. This also settles the place's frame.
fn segment_register(cx: &mut Context, value: &mut Value, default: Register) -> Result<Register> {
    let home = match (value.frame, value.target) {
        (Some(Target::Absolute(paragraph)), _) => {
            return Err(Fault::new("an address needs a segment register, not a number, before its colon")
                .help(format!("load it first: `mov ax, 0{paragraph:X}h` and `mov es, ax`; then write `es:[...]`")));
        }
        (Some(frame), _) => Some(frame),
        (None, Some(Target::External(number))) => cx.linkage.home(number).map(Target::Section),
        (None, target) => target,
    };
    let written = Some(value.segment).filter(|&register| register != Register::None);
    let Some(home) = home.filter(|_| !cx.segments.is_flat()) else { return Ok(written.unwrap_or(default)) };
    let candidates = [default, Register::DS, Register::SS, Register::ES, Register::CS, Register::FS, Register::GS];
    let reaching = |register: Register| {
        let frame = cx.segments.assumed(register).filter(|&frame| cx.segments.reaches(frame, home))?;
        Some((register, frame))
    };
    let found = match written {
        Some(written) => reaching(written),
        // emu8086 never adds a prefix.
        None if cx.is_emu8086() => None,
        None => candidates.into_iter().find_map(reaching),
    };
    if let Some((_, frame)) = found {
        value.frame = Some(frame);
    }
    Ok(written.or(found.map(|found| found.0)).unwrap_or(default))
}

/// The base and index as the processor has them, whichever order they were written in.
fn address_registers(value: &Value) -> Result<(Register, Register)> {
    use Register::{BP, BX, DI, ESP, None, SI};
    let is_wide = |register: Register| register == None || register.is_gpr32();
    match (value.base, value.index) {
        (base @ (BX | BP), index @ (SI | DI | None)) | (index @ (SI | DI), base @ (BX | BP)) => Ok((base, index)),
        (base @ (SI | DI | None), None) => Ok((base, None)),
        (base, ESP) if value.scale == 0 && is_wide(base) && base != ESP => Ok((ESP, base)),
        (base, index) if is_wide(base) && is_wide(index) && index != ESP => Ok((base, index)),
        (base, index) => {
            let registers = [base, index].into_iter().filter(|&register| register != None);
            let names: Vec<_> = registers.map(|register| format!("{register:?}")).collect();
            Err(Fault::new(format!("{} cannot make an address", names.join(" and ")))
                .help("an address can have BX or BP, and SI or DI: copy the value to one of those first"))
        }
    }
}
