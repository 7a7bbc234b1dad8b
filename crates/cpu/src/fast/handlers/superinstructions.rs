//! Superinstructions: one handler for several instructions, which saves a dispatch and a trip through memory.

use iced_x86::{Code, ConditionCode, Mnemonic};

use super::jumps::{JumpOn, with_condition};
use super::quick::{Direct, Meaning, attempt};
use super::select::{any_width, meaning, two_operands};
use super::shapes::{Imm, Mem, Reg};
use super::{fall_back, pairs};
use crate::Cpu;
use crate::decode::Kind;
use crate::fast::Context;
use crate::fast::op::{Exit, Handler, Left};
use crate::fast::optimise::Member;
use crate::fast::sequence::Cursor;
use crate::instructions::{Outcome, arithmetic, interrupt, logic};

/// The handler for a `member` together with some of those `following` it, if there is one.
pub(super) fn handler(member: &Member, following: &[Member]) -> Option<Handler> {
    let code = |member: &Member| member.step.decoded.iced.code();
    let has_own_op = |member: &&Member| !member.is_patched() && !member.is_logged && !member.is_only_counted;
    if code(member) == Code::Out_imm8_AL && following.first().map(code) == Some(Code::Iretw) {
        return Some(trap);
    }
    let mut following = following.iter().take_while(has_own_op);
    match (code(member), following.next()) {
        (Code::Int_imm8, Some(next)) if code(next) == Code::Out_imm8_AL && code(following.next()?) == Code::Iretw => {
            Some(call_stub)
        }
        (_, Some(next)) if next.step.decoded.iced.is_jcc_short_or_near() => {
            with_jump(member, next.step.instruction.condition)
        }
        (_, Some(next)) if !member.is_patched() => pairs::handler(member, next, following.next()),
        _ => None,
    }
}

/// A comparison and the jump that follows it.
fn with_jump(member: &Member, condition: ConditionCode) -> Option<Handler> {
    fn compare<M: Meaning>(_: M, member: &Member, condition: ConditionCode) -> Option<Handler> {
        with_condition!(
            condition,
            [b, ae, e, ne, be, a, l, ge, le, g],
            two_operands::<M, Mem, Direct, JumpOn<CONDITION>>(member)
        )
    }
    fn test<M: Meaning>(_: M, member: &Member, condition: ConditionCode) -> Option<Handler> {
        with_condition!(condition, [e, ne], two_operands::<M, Mem, Direct, JumpOn<CONDITION>>(member))
    }
    fn in_registers<M: Meaning>(_: M, member: &Member, condition: ConditionCode) -> Option<Handler> {
        with_condition!(condition, [e, ne], any_width::<M, Reg, Reg, Direct, JumpOn<CONDITION>>(member))
    }
    match (member.step.instruction.mnemonic, member.step.instruction.kinds()) {
        (Mnemonic::Cmp, _) => compare(meaning!(arithmetic::cmp::<W>), member, condition),
        (Mnemonic::Test, _) => test(meaning!(logic::test::<W>), member, condition),
        (Mnemonic::Dec, [Kind::Register, _]) => in_registers(meaning!(arithmetic::dec::<W>), member, condition),
        (Mnemonic::Or, [Kind::Register, Kind::Register]) => in_registers(meaning!(logic::or::<W>), member, condition),
        _ => None,
    }
}

/// An OUT before an IRET, which the bus may stand in for.
fn trap<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    if stands_in(cpu, context, cursor) { cursor.next().run(cpu, context) } else { fall_back(cpu, context, cursor) }
}

/// An INT whose block goes on with a ROM's stub: an OUT that traps, and an IRET. If the bus stands in for the OUT, the
/// IRET would only undo the INT.
fn call_stub<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    #[inline(always)]
    fn enter<M: Meaning>(_: M, cpu: &mut Cpu, context: &mut Context, cursor: Cursor) -> Outcome<Option<Exit>> {
        attempt::<M, u16, Imm, Imm, Direct, false>(cpu, context, cursor.op())
    }
    let (cs, sp, interrupt) = (cpu.registers.cs(), cpu.registers.sp(), cpu.registers.flags.interrupt);
    let stub = cursor.next();
    match enter(meaning!(interrupt::int), cpu, context, cursor) {
        Err(_) => fall_back(cpu, context, cursor),
        Ok(Some(exit)) => context.leave(exit, cursor.op()),
        Ok(None) if !stands_in(cpu, context, stub) => fall_back(cpu, context, stub),
        Ok(None) => {
            cpu.registers.set_cs(cs);
            cpu.registers.set_sp(sp);
            cpu.registers.flags.interrupt = interrupt;
            stub.next().next().run(cpu, context)
        }
    }
}

/// Offers the bus the OUT at `cursor`.
#[inline(always)]
fn stands_in(cpu: &mut Cpu, context: &mut Context, cursor: Cursor) -> bool {
    let Context { environment, bus, watch, .. } = context;
    cpu.registers.ip = cursor.op().ip;
    !watch.as_ref().is_some_and(|watch| watch.list.minds_stand_ins())
        && bus.whole().stand_in(&cpu.registers, environment.ram.bytes(), cursor.op().now(cpu))
}
