//! Operations in a row, and the cursor that their handlers pass along.

use std::{iter, marker::PhantomData, ptr::NonNull};

use super::op::Op;
use crate::{
    Cpu,
    execute::{Exit, Left, World},
};

/// No handler may move a cursor further than this from its own operation.
const LONGEST_STRIDE: usize = 3;

/// Operations to run in order. After them come [`LONGEST_STRIDE`] more, which leave.
#[derive(Clone)]
pub(crate) struct Sequence(Box<[Op]>);

/// An operation, and those that follow it.
///
/// It always points into the [`Sequence`] that it borrows: only the handler of an operation moves it, that of the last
/// [`LONGEST_STRIDE`] does not, and no other moves it further than that. It is not a slice, because checking one in every
/// handler is slower: docs/performance.md has the figure.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'o>(NonNull<Op>, PhantomData<&'o [Op]>);

impl Sequence {
    pub(super) fn new(mut ops: Vec<Op>) -> Self {
        let last = ops.last().expect("a sequence has an instruction");
        ops.extend(iter::repeat_n(Op { handler: leave, ..last.clone() }, LONGEST_STRIDE));
        Self(ops.into())
    }

    pub(super) fn has_instruction_at(&self, ip: u16) -> bool {
        self.0.iter().any(|op| op.ip == ip)
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> Cursor<'_> {
        Cursor(NonNull::from_ref(&*self.0).cast(), PhantomData)
    }
}

#[expect(unsafe_code, reason = "see the type's invariant")]
impl<'o> Cursor<'o> {
    /// Runs the operations from here on, until one leaves.
    #[inline(always)]
    pub(crate) fn run(self, cpu: &mut Cpu, world: &mut World) -> Left<'o> {
        (self.op().handler)(cpu, world, self)
    }

    #[inline(always)]
    pub(crate) fn op(self) -> &'o Op {
        // SAFETY: it points into a sequence that is borrowed for `'o`.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Self {
        // SAFETY: the operations that leave lie beyond any that a handler can start from.
        Self(unsafe { self.0.add(1) }, PhantomData)
    }
}

fn leave<'o>(cpu: &mut Cpu, _: &mut World, cursor: Cursor<'o>) -> Left<'o> {
    cpu.registers.ip = cursor.op().next_ip;
    (Exit::Jumped, cursor.op())
}
