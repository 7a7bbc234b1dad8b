//! Pairs of instructions that stand for one which the 8086 lacks, and can run as that one.

use iced_x86::{Code, Mnemonic, OpKind};

use super::{Lowered, lower_with};
use crate::{
    Model,
    code::{
        op::{Kind, Op},
        path::PathStep,
        specialise::handler,
    },
    execute::{operand::Mem, transfer},
};

/// Turns `shl ax, 1` twice into `shl ax, 2`, and so on for longer runs.
pub(in crate::code) fn merge_shifts(model: Model, first: &mut PathStep, second: &mut PathStep) {
    let (a, b) = (&first.decoded.instruction, &second.decoded.instruction);
    let count = first.lowered.op.immediate.get();
    if matches!(a.code(), Code::Shl_rm16_1 | Code::Shr_rm16_1 | Code::Sar_rm16_1)
        && a.op0_kind() == OpKind::Register
        && (a.code(), a.op0_register()) == (b.code(), b.op0_register())
        && count < u16::BITS
    {
        let op = Op { immediate: (count + 1).into(), ..second.lowered.op.clone() };
        second.lowered = lower_with(model, &second.decoded, op);
        first.lowered.is_only_counted = true;
    }
}

/// Turns `mov al, [x]` and `xor ah, ah`, in either order, into `movzx ax, [x]`. Besides a dispatch, that saves waiting
/// for the register's old value.
pub(in crate::code) fn merge_widening(first: &mut PathStep, second: &mut PathStep) {
    let (clear, load) = if clears_high_byte(first) { (first, second) } else { (second, first) };
    let op = &mut load.lowered.op;
    let register = op.operands[0].register;
    if clears_high_byte(clear)
        && clear.lowered.op.operands[0].register == register
        && matches!(load.decoded.instruction.code(), Code::Mov_r8_rm8 | Code::Mov_AL_moffs8)
        && op.operands.map(|operand| operand.kind) == [Kind::Register, Kind::Memory]
        && ![op.address.base, op.address.index].contains(&Some(register))
    {
        op.handler = handler!(transfer::zero_extend::<u16, Mem, u8>);
        clear.lowered.is_only_counted = true;
    }
}

/// And does nothing else that can be seen.
fn clears_high_byte(step: &PathStep) -> bool {
    let Lowered { op, flags, is_only_counted, .. } = &step.lowered;
    let [target, source] = op.operands;
    let gives_zero = match step.decoded.instruction.mnemonic() {
        Mnemonic::Xor | Mnemonic::Sub => source == target,
        Mnemonic::Mov => source.kind == Kind::Immediate && op.immediate.get() == 0,
        _ => false,
    };
    gives_zero && target.kind == Kind::HighByte && flags.is_none() && !is_only_counted
}
