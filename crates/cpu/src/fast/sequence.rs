//! Ops in a row, and the cursor that their handlers pass along. This is the only `unsafe` code.

use std::iter;
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::Context;
use super::op::{Left, Op};
use crate::Cpu;

/// No handler moves a cursor further than three ops from its own, and this leaves one to spare.
const PADDING: usize = 4;

/// Ops to run in order. After them come [`PADDING`] more, which [`leave`].
pub(super) struct Sequence(Box<[Op]>);

/// An op, and those that follow it.
///
/// It always points into the [`Sequence`] that it borrows: only the handler of an op moves it, that of the padding does
/// not, and no other moves it further than the padding is long. Builds with debug assertions check that at each move,
/// and so do the tests and the fuzz targets. It is not a slice, because checking one in every handler is slower:
/// docs/internals/performance.md has the figure.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'o> {
    op: NonNull<Op>,
    #[cfg(debug_assertions)]
    ops_after: usize,
    sequence: PhantomData<&'o [Op]>,
}

impl Sequence {
    pub(super) fn new(mut ops: Vec<Op>) -> Self {
        let last = ops.last().expect("a sequence has an instruction");
        ops.extend(iter::repeat_n(Op { handler: leave, ..last.clone() }, PADDING));
        Self(ops.into())
    }

    pub(super) fn ops(&self) -> &[Op] {
        &self.0[..self.0.len() - PADDING]
    }

    #[inline]
    pub(super) fn start(&self) -> Cursor<'_> {
        Cursor {
            op: NonNull::from_ref(&*self.0).cast(),
            #[cfg(debug_assertions)]
            ops_after: self.0.len() - 1,
            sequence: PhantomData,
        }
    }
}

#[expect(unsafe_code, reason = "see the type's invariant")]
impl<'o> Cursor<'o> {
    /// Runs the ops from here on, until one leaves. The optimiser makes this call a jump; where it does not, the depth
    /// is bounded by the length of a block.
    #[inline(always)]
    pub(super) fn run(self, cpu: &mut Cpu, context: &mut Context) -> Left<'o> {
        (self.op().handler)(cpu, context, self)
    }

    #[inline(always)]
    pub(super) fn op(self) -> &'o Op {
        // SAFETY: it points into a sequence that is borrowed for `'o`.
        unsafe { self.op.as_ref() }
    }

    #[inline(always)]
    pub(super) fn next(mut self) -> Self {
        #[cfg(debug_assertions)]
        {
            self.ops_after = self.ops_after.checked_sub(1).expect("a cursor stays in its sequence");
        }
        // SAFETY: the padding lies beyond any op that a handler can start from.
        self.op = unsafe { self.op.add(1) };
        self
    }
}

/// The handler that ends a sequence.
pub(super) fn leave<'o>(cpu: &mut Cpu, _: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    cpu.registers.ip = cursor.op().next.offset;
    cursor.op()
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "a cursor stays in its sequence")]
    fn a_move_past_the_padding_is_caught() {
        let (instruction, next, link) = Default::default();
        let op = Op { handler: leave, instruction, ip: 0, next, position: 0, ticks_before: 0, link, patched_at: 0 };
        let sequence = Sequence::new(vec![op]);
        (0..=PADDING).fold(sequence.start(), |cursor, _| cursor.next());
    }
}
