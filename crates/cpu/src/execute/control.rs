//! Jumps, loops, calls and returns. A block has already followed the likely way, so only the other one leaves it.

use iced_x86::ConditionCode;

use super::{Context, Outcome, operand::Any, transfer::far_target};
use crate::{FarAddress, Gpr, width::Width};

#[inline(always)]
fn branch(c: &mut Context, holds: bool) -> Outcome {
    if holds == c.op.expects_condition { Ok(()) } else { c.jump(c.op.second) }
}

#[inline(always)]
pub(crate) fn jump_if(c: &mut Context, condition: ConditionCode) -> Outcome {
    branch(c, c.cpu.registers.flags.satisfy(condition))
}

/// JCXZ.
#[inline(always)]
pub(crate) fn jump_if_count_is_zero(c: &mut Context) -> Outcome {
    c.is_careful = true;
    branch(c, c.counter(Gpr::Cx) == 0)
}

/// LOOP.
#[inline(always)]
pub(crate) fn count_down<W: Width>(c: &mut Context) -> Outcome {
    let more = decrement_count::<W>(c);
    branch(c, more)
}

/// LOOPE and LOOPNE.
#[inline(always)]
pub(crate) fn count_down_while<W: Width>(c: &mut Context) -> Outcome {
    let more = decrement_count::<W>(c);
    branch(c, more && c.cpu.registers.flags.satisfy(c.op.condition))
}

#[inline(always)]
fn decrement_count<W: Width>(c: &mut Context) -> bool {
    let count = c.get::<W>(Gpr::Cx).wrapping_sub(1);
    c.set::<W>(Gpr::Cx, count);
    count != 0
}

#[inline(always)]
pub(crate) fn jump_indirect<W: Width>(c: &mut Context) -> Outcome {
    let target = c.read::<W, Any>(0)?;
    c.jump(target as u16)
}

#[inline(always)]
pub(crate) fn jump_far<W: Width>(c: &mut Context) -> Outcome {
    let target = far_target::<W>(c)?;
    c.jump_far(target)
}

#[inline(always)]
pub(crate) fn call<W: Width>(c: &mut Context) -> Outcome {
    c.push::<W, 1>([c.op.second.into()])
}

#[inline(always)]
pub(crate) fn call_indirect<W: Width>(c: &mut Context) -> Outcome {
    let target = c.read::<W, Any>(0)?;
    c.push::<W, 1>([c.op.second.into()])?;
    c.jump(target as u16)
}

#[inline(always)]
pub(crate) fn call_far<W: Width>(c: &mut Context) -> Outcome {
    let target = far_target::<W>(c)?;
    c.push::<W, 2>([c.cpu.registers.cs().into(), c.op.second.into()])?;
    c.jump_far(target)
}

#[inline(always)]
pub(crate) fn return_near<W: Width>(c: &mut Context) -> Outcome {
    let [target] = c.pop::<W, 1>()?;
    drop_arguments(c);
    if target as u16 == c.op.next_ip { Ok(()) } else { c.jump(target as u16) }
}

#[inline(always)]
pub(crate) fn return_far<W: Width>(c: &mut Context) -> Outcome {
    let [offset, segment] = c.pop::<W, 2>()?;
    drop_arguments(c);
    c.jump_far(FarAddress::new(segment as u16, offset as u16))
}

#[inline(always)]
fn drop_arguments(c: &mut Context) {
    c.set::<u16>(Gpr::Sp, c.get::<u16>(Gpr::Sp).wrapping_add(c.op.immediate.get()));
}
