//! Operations in a row, and the cursor that their handlers pass along.

use super::op::Op;
use crate::{
    Cpu,
    execute::{Exit, Left, World},
};

/// Operations to run in order. After them comes one more, which leaves.
#[derive(Clone)]
pub(crate) struct Sequence(Box<[Op]>);

/// An operation, and those that follow it.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'o>(&'o [Op]);

impl Sequence {
    pub(super) fn new(mut ops: Vec<Op>) -> Self {
        let last = ops.last().expect("a sequence has an instruction");
        ops.push(Op { handler: leave, ..last.clone() });
        Self(ops.into())
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> Cursor<'_> {
        Cursor(&self.0)
    }
}

impl<'o> Cursor<'o> {
    /// Runs the operations from here on, until one leaves.
    #[inline(always)]
    pub(crate) fn run(self, cpu: &mut Cpu, world: &mut World) -> Left<'o> {
        (self.op().handler)(cpu, world, self)
    }

    #[inline(always)]
    pub(crate) fn op(self) -> &'o Op {
        &self.0[0]
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Self {
        let [_, _, ..] = self.0 else { unreachable!("the last operation leaves") };
        Self(&self.0[1..])
    }
}

fn leave<'o>(cpu: &mut Cpu, _: &mut World, cursor: Cursor<'o>) -> Left<'o> {
    cpu.registers.ip = cursor.op().next_ip;
    (Exit::Jumped, cursor.op())
}
