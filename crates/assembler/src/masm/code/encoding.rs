//! Writes one instruction, once its operands are known, and settles the size of one that has none.

use iced_x86::{CpuidFeature, Mnemonic, Register};
use vgarun_object::Content;

use super::mismatch::explain;
use super::operands::Argument;
use crate::builder;
use crate::builder::{Error, Part};
use crate::inputs::Dialect;
use crate::masm::state::{Context, size_name};
use crate::report::{Fault, Result};
use crate::x86::{Form, Immediate, Memory, Mismatch, NOP, Opcode, Operand};

pub(super) fn write_code(cx: &mut Context, bytes: &[u8]) -> Result {
    begin_instruction(cx, Mnemonic::Nop)?;
    cx.write(bytes, &[])
}

pub(super) fn begin_instruction(cx: &mut Context, mnemonic: Mnemonic) -> Result {
    use Mnemonic::*;
    cx.trail.instructions += 1;
    cx.trail.returns += u32::from(matches!(mnemonic, Ret | Retf | Iret | Iretd));
    let goes_on = !matches!(mnemonic, Jmp | Ret | Retf | Iret | Iretd | Int | Call)
        && (!matches!(mnemonic, Hlt | Int3) || !cx.is_emu8086());
    cx.trail.open_end = cx.reports.outer_line().filter(|_| goes_on);
    cx.begin_statement(Content::Code)
}

/// Encodes one instruction and writes it.
pub(super) fn emit(cx: &mut Context, opcode: &'static Opcode, arguments: &[Argument]) -> Result {
    begin_instruction(cx, opcode.mnemonic)?;
    let mut operands: Vec<_> = arguments.iter().map(|argument| argument.operand).collect();
    doubt_processor(cx, opcode, &operands);
    size_by_constant(&mut operands, arguments);
    wrap_product(cx, &mut operands, arguments);
    let linked = |operands: &[Operand]| {
        let link = |(&operand, it): (_, &Argument)| builder::Argument {
            operand,
            address: it.value.address(),
            part: it.value.part,
        };
        Vec::from_iter(operands.iter().zip(arguments).map(link))
    };
    let emitted = match cx.segments.builder.instruction(opcode, &linked(&operands)) {
        Err(Error::Mismatch(mismatch)) => {
            let has_cast = arguments.iter().any(|argument| argument.value.is_cast);
            settle_size(cx, opcode, &mut operands, &mismatch, has_cast)?;
            cx.segments.builder.instruction(opcode, &linked(&operands))?
        }
        emitted => emitted?,
    };
    let is_offset = |it: &Argument| {
        matches!(it.operand, Operand::Immediate(_)) && it.value.target.is_some() && it.value.part == Part::Offset
    };
    if emitted.immediate.size == 1 && arguments.iter().any(is_offset) {
        let fault = Fault::new("an offset is a word, and this keeps only its low byte");
        cx.reports.warn(fault.help("use a 16-bit register, or write `low offset` if that is meant"));
    }
    pad_instruction(cx, opcode, arguments, emitted.length)
}

/// Points out what emu8086 would refuse, since an examiner may use that.
fn doubt_processor(cx: &mut Context, opcode: &Opcode, operands: &[Operand]) {
    if !cx.is_emu8086() {
        return;
    }
    let mut registers = operands.iter().flat_map(|operand| match *operand {
        Operand::Register(register) => [register; 3],
        Operand::Memory(memory) => [memory.base, memory.index, memory.segment],
        _ => [Register::None; 3],
    });
    let is_early = |form: &Form| {
        matches!(form.code.cpuid_features(), [CpuidFeature::INTEL8086 | CpuidFeature::INTEL186 | CpuidFeature::FPU])
    };
    let lacked = match registers.find(|it| it.is_gpr32() || matches!(it, Register::FS | Register::GS)) {
        Some(register) => format!("{register:?}"),
        None if opcode.forms.iter().any(is_early) => return,
        None => format!("`{:?}`", opcode.mnemonic).to_lowercase(),
    };
    let fault = Fault::new(format!("emu8086 would refuse this, since the 8086 has no {lacked}"));
    cx.reports.warn(fault.help("it runs here; for emu8086 itself, keep to the 8086's registers and instructions"));
}

/// In `mov [si], byte ptr 5` and `mov [si], offset x`, the constant tells the size of the memory.
fn size_by_constant(operands: &mut [Operand], arguments: &[Argument]) {
    if let [Operand::Memory(Memory { size: size @ None, .. }), Operand::Immediate(constant)] = operands {
        let value = &arguments[1].value;
        let of_address = (constant.is_relocated && matches!(value.part, Part::Offset | Part::Paragraph)).then_some(2);
        *size = value.ty.filter(|_| value.is_cast).map(|ty| ty.size).or(of_address);
    }
}

/// MASM 5 and TASM keep the low word of `320*215`, where they would refuse the same number written out.
fn wrap_product(cx: &mut Context, operands: &mut [Operand], arguments: &[Argument]) {
    if let [destination, Operand::Immediate(constant)] = operands
        && arguments[1].value.is_product
        && destination.size() == Some(2)
        && !constant.fits(2)
    {
        let (whole, kept) = (constant.value, constant.value & 0xFFFF);
        let fault = Fault::new(format!("{whole} does not fit in a word, so it wraps around to {kept}"));
        cx.reports.warn(fault.help("a word holds at most 65,535"));
        constant.value = kept;
    }
}

/// Gives a memory operand the size that the dialect's assembler would, where the source's is missing or wrong.
fn settle_size(
    cx: &mut Context,
    opcode: &Opcode,
    operands: &mut [Operand],
    mismatch: &Mismatch,
    has_cast: bool,
) -> Result {
    let with_size = |size: u32| {
        let sized = |operand: &Operand| match *operand {
            Operand::Memory(memory) => Operand::Memory(Memory { size: Some(size), ..memory }),
            other => other,
        };
        Some((size, operands.iter().map(sized).collect::<Vec<_>>())).filter(|(_, sized)| opcode.takes(sized))
    };
    let name = format!("{:?}", opcode.mnemonic).to_lowercase();
    let has_dword = operands.iter().any(|operand| matches!(operand, Operand::Memory(Memory { size: Some(4), .. })));
    let sized = match mismatch {
        Mismatch::Unsized if opcode.is_branch() || matches!(opcode.mnemonic, Mnemonic::Push | Mnemonic::Pop) => {
            with_size(cx.segments.bitness() / 8)
        }
        Mismatch::Unsized if !name.starts_with('f') => {
            let preference = if cx.is_emu8086() { [1, 2, 4] } else { [2, 1, 4] };
            preference.into_iter().find_map(with_size).inspect(|(size, _)| {
                let assembler = if cx.is_emu8086() { "emu8086" } else { "TASM" };
                let message = format!("nothing gives this a size, so it is a {}, as in {assembler}", size_name(*size));
                cx.reports.warn(Fault::new(message).help("write `byte ptr` or `word ptr` before the brackets"));
            })
        }
        // MASM 5 only warns when a register and a variable differ in size. emu8086 checks neither a cast nor a dword.
        Mismatch::Operands if cx.settings.dialect == Dialect::Masm || cx.is_emu8086() && (has_cast || has_dword) => {
            let register = operands.iter().find(|operand| matches!(operand, Operand::Register(_)));
            let size = register.and_then(Operand::size).filter(|_| operands.len() == 2);
            size.and_then(with_size).inspect(|_| cx.reports.warn(explain(opcode, operands, mismatch)))
        }
        _ => None,
    };
    let (_, sized) = sized.ok_or_else(|| explain(opcode, operands, mismatch))?;
    operands.copy_from_slice(&sized);
    Ok(())
}

/// TASM and MASM 5 fix each address as they first meet it, so an instruction with a name from further down gets room for
/// its widest form, and NOPs in what its `length` leaves over. Programs rely on those addresses: a boot sector's fields
/// follow its first jump, and many a game draws random numbers from its own code.
fn pad_instruction(cx: &mut Context, opcode: &Opcode, arguments: &[Argument], length: u32) -> Result {
    if !cx.settings.is_one_pass || opcode.is_branch() || !arguments.iter().any(|argument| argument.value.is_forward) {
        return Ok(());
    }
    let operands: Vec<_> = arguments.iter().map(widest).collect();
    let room = cx.segments.builder.length_of(opcode, &operands).unwrap_or(0);
    cx.write(&[NOP].repeat(room.saturating_sub(length) as usize), &[])
}

/// An operand as it looks while its name is unknown: a number needs its full width, and a variable may be a word.
fn widest(&Argument { operand, value }: &Argument) -> Operand {
    match operand {
        _ if !value.is_forward => operand,
        Operand::Immediate(number) => Operand::Immediate(Immediate { is_relocated: true, ..number }),
        Operand::Memory(memory) => {
            let size = memory.size.map(|size| if value.is_cast { size } else { size.max(2) });
            Operand::Memory(Memory { is_relocated: true, size, ..memory })
        }
        _ => operand,
    }
}
