//! How a definition is run, and how one operation leads to the next.

use super::{Context, Exit, Outcome, World};
use crate::{Cpu, code::Op};

/// The operations of a block that are still to run.
pub(crate) type Rest<'o> = std::slice::Iter<'o, Op>;

/// Why a block was left, and its last operation that ran.
pub(crate) type Left<'o> = (Exit, &'o Op);

/// What a handler is given.
type Arguments<'a, 'w, 'o> = (&'a mut Cpu, &'a mut World<'w>, &'o Op, Rest<'o>);

/// Runs `op` as `definition` says, and then has `then` run the next operation.
///
/// The definition is compiled twice. This copy gives up at the first access that is not to plain RAM, so it calls
/// nothing and needs no stack frame. The optimiser makes the call to the next handler a jump; where it does not, the
/// depth is bounded by the length of a block.
#[inline(always)]
pub(crate) fn thread<'o>(
    (cpu, world, op, rest): Arguments<'_, '_, 'o>,
    definition: impl Fn(&mut Context) -> Outcome,
    then: impl FnOnce(Arguments<'_, '_, 'o>) -> Left<'o>,
) -> Left<'o> {
    let mut context = Context { is_careful: false, ..Context::careful(cpu, world, op) };
    match (definition(&mut context), context.disturbed) {
        (Err(Exit::NeedsCare), _) => thread_carefully(cpu, world, op, rest, definition),
        (outcome, disturbed) => go_on((cpu, world, op, rest), outcome, disturbed, then),
    }
}

/// Runs an operation through its own handler.
#[inline(always)]
pub(crate) fn dispatch<'o>((cpu, world, op, rest): Arguments<'_, '_, 'o>) -> Left<'o> {
    (op.handler)(cpu, world, op, rest)
}

#[cold]
#[inline(never)]
fn thread_carefully<'o>(
    cpu: &mut Cpu,
    world: &mut World,
    op: &'o Op,
    rest: Rest<'o>,
    definition: impl Fn(&mut Context) -> Outcome,
) -> Left<'o> {
    let mut context = Context::careful(cpu, world, op);
    let (outcome, disturbed) = (definition(&mut context), context.disturbed);
    go_on((cpu, world, op, rest), outcome, disturbed, dispatch)
}

#[inline(always)]
pub(super) fn go_on<'o>(
    (cpu, world, op, mut rest): Arguments<'_, '_, 'o>,
    outcome: Outcome,
    disturbed: bool,
    then: impl FnOnce(Arguments<'_, '_, 'o>) -> Left<'o>,
) -> Left<'o> {
    match (outcome, rest.next()) {
        (Ok(()), Some(next)) if !disturbed => then((cpu, world, next, rest)),
        (Ok(()), _) => {
            std::hint::cold_path();
            cpu.registers.ip = op.next_ip;
            (if disturbed { Exit::Disturbed } else { Exit::Jumped }, op)
        }
        (Err(exit), _) => (exit, op),
    }
}
