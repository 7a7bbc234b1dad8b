//! Constants that a program keeps rewriting in its own code.
//!
//! Such an instruction is not decoded again after each patch. The commonest have a form that reads the constant from
//! memory. Before any other, its block runs one of these handlers, to copy the constant afresh: `immediate` is the
//! constant's linear address, and `second` the number of operations between it and the one that uses it.

use std::cell::Cell;

use super::{Left, World};
use crate::{
    Cpu,
    code::{Cursor, Op},
    width::Width,
};

pub(crate) fn immediate<'o, W: Width>(cpu: &mut Cpu, world: &mut World, cursor: Cursor<'o>) -> Left<'o> {
    refresh::<W>(world, cursor, |user| &user.immediate).run(cpu, world)
}

pub(crate) fn displacement<'o, W: Width>(cpu: &mut Cpu, world: &mut World, cursor: Cursor<'o>) -> Left<'o> {
    refresh::<W>(world, cursor, |user| &user.address.displacement).run(cpu, world)
}

/// Definitions use only as many bits of a constant as they are due, so extending the sign is always right.
#[inline(always)]
fn refresh<'o, W: Width>(world: &World, cursor: Cursor<'o>, field: impl Fn(&Op) -> &Cell<u32>) -> Cursor<'o> {
    let (op, next) = (cursor.op(), cursor.next());
    let user = if op.second == 0 { next } else { next.next() };
    field(user.op()).set(W::signed(constant::<W>(world, op)) as u32);
    next
}

/// The value at the linear address in `op.immediate`.
#[inline(always)]
pub(super) fn constant<W: Width>(world: &World, op: &Op) -> u32 {
    W::read(world.ram.bytes, op.immediate.get() & 0xF_FFFF)
}
