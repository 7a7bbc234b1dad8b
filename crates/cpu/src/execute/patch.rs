//! Constants that a program keeps rewriting in its own code.
//!
//! Rather than decode such an instruction again after each patch, its block runs one of these just before it, to copy
//! the constant afresh from memory. `immediate` is the constant's linear address, and `second` the number of
//! operations between it and the one that uses it.

use std::cell::Cell;

use super::{Left, Rest, World, dispatch, thread::go_on};
use crate::{Cpu, code::Op, width::Width};

pub(crate) fn immediate<'o, W: Width>(cpu: &mut Cpu, world: &mut World, op: &'o Op, rest: Rest<'o>) -> Left<'o> {
    refresh::<W>(world, op, rest.as_slice(), |user| &user.immediate);
    go_on((cpu, world, op, rest), Ok(()), false, dispatch)
}

pub(crate) fn displacement<'o, W: Width>(cpu: &mut Cpu, world: &mut World, op: &'o Op, rest: Rest<'o>) -> Left<'o> {
    refresh::<W>(world, op, rest.as_slice(), |user| &user.address.displacement);
    go_on((cpu, world, op, rest), Ok(()), false, dispatch)
}

/// Definitions use only as many bits of a constant as they are due, so extending the sign is always right.
#[inline(always)]
fn refresh<W: Width>(world: &World, op: &Op, rest: &[Op], field: impl Fn(&Op) -> &Cell<u32>) {
    if let Some(user) = rest.get(usize::from(op.second)) {
        field(user).set(W::signed(W::read(world.ram.bytes, op.immediate.get() & 0xF_FFFF)) as u32);
    }
}
