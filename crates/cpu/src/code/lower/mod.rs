//! Lowering: the tables from each instruction to its definition.

mod computation;
mod float;
mod fusion;
pub(super) mod idioms;
mod integer;

use iced_x86::{Code, ConstantOffsets, Instruction, Mnemonic, OpKind, RflagsBits};

use super::{
    op::{Handler, Kind, Op, Repeat},
    specialise::handler,
};
use crate::{
    Feature, Model,
    decode::{Decoded, Form},
    execute::{interrupt, system},
};

/// An operation, and what the block builder needs to know about it.
pub(super) struct Lowered {
    pub(super) op: Op,
    /// Whether it can leave the block, which lays every flag open to view.
    pub(super) may_leave: bool,
    pub(super) ends_block: bool,
    pub(super) runs_alone: bool,
    /// Whether a block needs no operation for it: it does nothing, or the block or a neighbour does that for it.
    pub(super) is_only_counted: bool,
    pub(super) reads_flags: u32,
    /// `None` also once its flags have been found dead.
    pub(super) flags: Option<FlagEffect>,
    pub(super) always_sets_flags: u32,
    pub(super) is_shift: bool,
}

#[derive(Clone, Copy)]
pub(super) struct FlagEffect {
    /// The same operation without its effect on the flags.
    pub(super) quiet: Handler,
    pub(super) may_set: u32,
}

/// What selects a handler besides the mnemonic.
struct Shape<'a> {
    model: Model,
    instruction: &'a Instruction,
    constants: &'a ConstantOffsets,
    op: &'a Op,
    kinds: [Kind; 2],
    /// The sizes of the first two operands, in bytes.
    sizes: [usize; 2],
}

pub(super) fn lower(model: Model, decoded: &Decoded) -> Lowered {
    lower_with(model, decoded, Op::with_operands(decoded))
}

/// The instruction in a form that reads its immediate from the code each time, if it has such a form.
pub(super) fn lower_patched(model: Model, decoded: &Decoded) -> Option<Lowered> {
    use Mnemonic::*;
    let Decoded { instruction, constants, .. } = decoded;
    let has_form = matches!(instruction.mnemonic(), Mov | Add | Adc | Sub | Sbb | Cmp | And | Test | Or | Xor)
        && instruction.op0_kind() == OpKind::Register
        && constants.immediate_size() == operand_size(instruction, 0);
    has_form.then(|| {
        let mut op = Op::with_operands(decoded);
        op.operands[1].kind = Kind::Patched;
        op.immediate.set(decoded.at.linear() + constants.immediate_offset() as u32);
        lower_with(model, decoded, op)
    })
}

fn lower_with(model: Model, decoded: &Decoded, mut op: Op) -> Lowered {
    let instruction = &decoded.instruction;
    if instruction.is_call_near() || instruction.is_jmp_short_or_near() {
        op.follow_branch();
    }
    if let Some(opcode) = decoded.x87_opcode {
        // What the x87 remembers of an instruction goes in fields that its instructions have no other use for.
        (op.immediate, op.second) = (decoded.at.linear().into(), opcode);
    }
    op.address.wide |= counts_in_ecx(instruction.code());
    if instruction.is_jcc_short_or_near() {
        op.make_condition_positive();
    }
    let shape = Shape::new(model, decoded, &op);
    let kinds = shape.kinds;

    let ordinary = decoded.form == Form::Ordinary;
    let computation = ordinary.then(|| shape.computation()).flatten();
    let straight = computation.map(|(handler, _)| handler).or_else(|| ordinary.then(|| shape.data_move()).flatten());
    let handler = straight.or_else(|| match decoded.form {
        Form::Ordinary => shape.branch().or_else(|| shape.string()).or_else(|| shape.float()).or_else(|| shape.other()),
        Form::Escape => Some(handler!(system::escape)),
        Form::Invalid => None,
        Form::Overlong => Some(handler!(interrupt::overlong)),
        Form::Unsupported(Feature::Mmx) => Some(handler!(|c| system::unsupported(c, Feature::Mmx))),
        Form::Unsupported(_) => Some(handler!(|c| system::unsupported(c, Feature::Sse))),
    });

    // Any store may hit code, and any access on a 286 may fault.
    let only_reads = matches!(instruction.mnemonic(), Mnemonic::Cmp | Mnemonic::Test);
    let risks_memory = kinds[0] == Kind::Memory && !only_reads || model == Model::I286 && kinds.contains(&Kind::Memory);
    let is_shift = shape.is_shift();
    Lowered {
        may_leave: straight.is_none() || risks_memory,
        ends_block: instruction.is_string_instruction() && op.repeat != Repeat::Once,
        runs_alone: handler.is_none() || !ordinary,
        is_only_counted: instruction.is_jmp_short_or_near() || instruction.mnemonic() == Mnemonic::Nop,
        reads_flags: if shape.rotates_carry() { RflagsBits::CF } else { instruction.rflags_read() },
        flags: computation.map(|(_, effect)| effect),
        always_sets_flags: match computation {
            _ if shape.count_may_be_zero() => 0,
            Some((_, effect)) => effect.may_set,
            None => instruction.rflags_written(),
        },
        is_shift,
        op: Op { handler: handler.unwrap_or(handler!(interrupt::invalid)), ..op },
    }
}

impl<'a> Shape<'a> {
    fn new(model: Model, decoded: &'a Decoded, op: &'a Op) -> Self {
        let Decoded { instruction, constants, .. } = decoded;
        let (kinds, sizes) =
            (op.operands.map(|operand| operand.kind), [0, 1].map(|index| operand_size(instruction, index)));
        Self { model, instruction, constants, op, kinds, sizes }
    }
}

fn operand_size(instruction: &Instruction, index: u32) -> usize {
    match instruction.op_kind(index) {
        OpKind::Register => instruction.op_register(index).size(),
        _ => instruction.memory_size().size(),
    }
}

fn counts_in_ecx(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Loop_rel8_16_ECX
            | Loop_rel8_32_ECX
            | Loope_rel8_16_ECX
            | Loope_rel8_32_ECX
            | Loopne_rel8_16_ECX
            | Loopne_rel8_32_ECX
            | Jecxz_rel8_16
            | Jecxz_rel8_32
    )
}
