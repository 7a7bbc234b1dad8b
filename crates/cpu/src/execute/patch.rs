//! Constants that a program keeps rewriting in its own code.
//!
//! Rather than decode such an instruction again after each patch, its block runs one of these just before it, to copy
//! the constant afresh from memory. `immediate` is the constant's linear address, and `second` the distance to the
//! operation that uses it.

use std::cell::Cell;

use super::{Exit, World};
use crate::{Cpu, code::Op, width::Width};

pub(crate) fn immediate<W: Width>(cpu: &mut Cpu, world: &mut World, ops: &[Op]) -> Exit {
    refresh::<W>(cpu, world, ops, |op| &op.immediate)
}

pub(crate) fn displacement<W: Width>(cpu: &mut Cpu, world: &mut World, ops: &[Op]) -> Exit {
    refresh::<W>(cpu, world, ops, |op| &op.address.displacement)
}

/// Definitions use only as many bits of a constant as they are due, so extending the sign is always right.
#[inline(always)]
fn refresh<W: Width>(cpu: &mut Cpu, world: &mut World, ops: &[Op], field: impl Fn(&Op) -> &Cell<u32>) -> Exit {
    let value = W::read(world.ram.bytes, ops[0].immediate.get());
    field(&ops[usize::from(ops[0].second)]).set(W::signed(value) as u32);
    Op::run_all(&ops[1..], cpu, world)
}
