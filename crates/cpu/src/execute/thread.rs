//! How a definition is run, and how one operation leads to the next.

use super::{Context, Exit, Outcome, World};
use crate::{
    Cpu,
    code::{Cursor, Op},
};

/// Why a block was left, and its last operation that ran.
pub(crate) type Left<'o> = (Exit, &'o Op);

/// What a handler is given.
type Arguments<'a, 'w, 'o> = (&'a mut Cpu, &'a mut World<'w>, Cursor<'o>);

/// Runs the operation at `cursor` as `definition` says, and then has `then` run the next.
///
/// The definition is compiled twice. This copy gives up at the first access that is not to plain RAM, so it calls
/// nothing and needs no stack frame. The optimiser makes the call to the next handler a jump; where it does not, the
/// depth is bounded by the length of a block.
#[inline(always)]
pub(crate) fn thread<'o>(
    (cpu, world, cursor): Arguments<'_, '_, 'o>,
    definition: impl Fn(&mut Context) -> Outcome,
    then: impl FnOnce(Arguments<'_, '_, 'o>) -> Left<'o>,
) -> Left<'o> {
    let op = cursor.op();
    let mut context = Context { is_careful: false, ..Context::careful(cpu, world, op) };
    let outcome = definition(&mut context);
    match context.conclude(outcome) {
        Ok(()) => then((cpu, world, cursor.next())),
        Err(Exit::NeedsCare) => thread_carefully(cpu, world, cursor, definition),
        Err(exit) => (exit, op),
    }
}

/// Runs an operation through its own handler.
#[inline(always)]
pub(crate) fn dispatch<'o>((cpu, world, cursor): Arguments<'_, '_, 'o>) -> Left<'o> {
    cursor.run(cpu, world)
}

#[cold]
#[inline(never)]
fn thread_carefully<'o>(
    cpu: &mut Cpu,
    world: &mut World,
    cursor: Cursor<'o>,
    definition: impl Fn(&mut Context) -> Outcome,
) -> Left<'o> {
    let op = cursor.op();
    let mut context = Context::careful(cpu, world, op);
    let outcome = definition(&mut context);
    match context.conclude(outcome) {
        Ok(()) => cursor.next().run(cpu, world),
        Err(exit) => (exit, op),
    }
}

impl Context<'_, '_> {
    /// Leaves the block after an instruction that went straight on, but disturbed something.
    #[inline(always)]
    fn conclude(mut self, outcome: Outcome) -> Outcome {
        outcome?;
        if self.disturbed { self.jump(self.op.next_ip) } else { Ok(()) }
    }
}
