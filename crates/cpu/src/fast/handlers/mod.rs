//! Handlers: the functions that ops are run by.
//!
//! Most are a meaning from `instructions`, compiled for the `quick` core and for one of the operand `shapes`. `table`
//! says which instructions have those, `select` picks the copy for an instruction, and `superinstructions` and `pairs`
//! join several in one. This file has the rest.

mod floating_point;
mod jumps;
mod meters;
mod pairs;
mod quick;
mod select;
mod shapes;
mod sine;
mod superinstructions;
mod table;
mod wide;

use std::ptr;

pub(super) use meters::meter;

use super::Context;
use super::op::{Exit, Handler, Left};
use super::optimise::{Constant, Member};
use super::sequence::Cursor;
use crate::width::Width;
use crate::{Cpu, FarAddress, Model};

/// The handler for a `member` of a block, which may take on the work of some of those `following` it.
pub(super) fn choose(model: Model, member: &Member, following: &[Member]) -> Handler {
    superinstructions::handler(member, following).or_else(|| table::handler(model, member)).unwrap_or(fall_back)
}

/// Has the plain interpreter run the instruction.
#[inline(never)]
fn fall_back<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    let op = cursor.op();
    let before = (op.position.into(), op.ticks_before.into());
    cpu.registers.ip = op.ip;
    cpu.count(before.0, before.1);
    let has_run = context.interpret(&op.instruction, cpu);
    // The block is counted as a whole when it is left.
    let (instructions, ticks) = if has_run { op.counts() } else { before };
    cpu.instructions -= instructions;
    cpu.clock -= ticks;

    let environment = &context.environment;
    if !has_run {
        context.leave(Exit::Watched, op)
    } else if environment.is_paused || !environment.ram.overwritten_code.is_empty() || context.needs_care(cpu) {
        context.leave(Exit::Disturbed, op)
    } else if cpu.registers.location() != op.next {
        context.leave(Exit::Jumped, op)
    } else {
        cursor.next().run(cpu, context)
    }
}

/// Runs the next op and logs it. The op after that must leave, which brings control back here.
pub(super) fn log<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    let (op, way_back) = (cursor.op(), cursor.next().next());
    let (at, stack_before) = (FarAddress::new(cpu.registers.cs(), op.ip), cpu.registers.stack_top());
    let (last, exit) = (cursor.next().run(cpu, context), context.take_exit());
    if exit == Exit::Watched {
        context.leave(exit, last)
    } else if !context.log(&op.instruction, at, stack_before, cpu, cpu.instructions + op.counts().0) {
        context.leave(Exit::Disturbed, last)
    } else if ptr::eq(last, way_back.op()) {
        way_back.next().run(cpu, context)
    } else {
        context.leave(exit, last)
    }
}

/// The handler of an op to put before a `member`, which copies its patched constants afresh from the code. So such an
/// instruction is not decoded again after each patch. The commonest need none, as they read the code themselves.
pub(super) fn refresher(member: &Member) -> Option<Handler> {
    fn with_displacement<const DISPLACEMENT: u32>(immediate: u8) -> Handler {
        match immediate {
            0 => refresh::<DISPLACEMENT, 0>,
            1 => refresh::<DISPLACEMENT, 1>,
            2 => refresh::<DISPLACEMENT, 2>,
            _ => refresh::<DISPLACEMENT, 4>,
        }
    }
    let size = |constant: Option<Constant>| constant.map_or(0, |constant| constant.size);
    let immediate = size(member.patched_immediate);
    (member.is_patched() && !select::reads_own_immediate(member)).then(|| match size(member.patched_displacement) {
        0 => with_displacement::<0>(immediate),
        1 => with_displacement::<1>(immediate),
        2 => with_displacement::<2>(immediate),
        _ => with_displacement::<4>(immediate),
    })
}

/// The parameters are the constants' sizes in bytes, or zero for one that is not patched. An immediate always lies
/// just after a displacement.
fn refresh<'o, const DISPLACEMENT: u32, const IMMEDIATE: u32>(
    cpu: &mut Cpu,
    context: &mut Context,
    cursor: Cursor<'o>,
) -> Left<'o> {
    let (code, instruction) = (context.environment.ram.bytes(), &cursor.next().op().instruction);
    // A meaning uses only as many bits of a constant as it is due, so extending the sign is always right.
    let read = |address, size| match size {
        1 => u8::signed(u8::read(code, address)) as u32,
        2 => u16::signed(u16::read(code, address)) as u32,
        _ => u32::read(code, address),
    };
    let address = cursor.op().patched_address();
    if DISPLACEMENT != 0 {
        instruction.address.displacement.set(read(address, DISPLACEMENT));
    }
    if IMMEDIATE != 0 {
        instruction.immediate.set(read(address + DISPLACEMENT, IMMEDIATE));
    }
    cursor.next().run(cpu, context)
}
