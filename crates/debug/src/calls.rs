//! The calls in progress, for tools that have been shown every [`Move`].

use vgarun_cpu::{Logged, Role};
use vgarun_machine::tools::Access;
use vgarun_machine::{FarAddress, Machine};

use crate::step::Step;

/// Deeper than any real stack, which a program that only ever calls would wrap around.
const DEEPEST: usize = 1 << 15;

/// An instruction with a [`Role`], entry into an interrupt handler, or a service that has switched stacks. It is the
/// same whether it was stepped or logged at full speed.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) role: Option<Role>,
    /// The handler that it entered.
    pub(crate) vector: Option<u8>,
    /// The port of a [`Role::Input`], and a digest of the registers after it.
    pub(crate) port: u16,
    pub(crate) digest: u16,
    pub(crate) at: FarAddress,
    pub(crate) next: FarAddress,
    pub(crate) stack_before: FarAddress,
    pub(crate) stack_after: FarAddress,
    /// How many instructions had run before and after it.
    pub(crate) counts: (u64, u64),
}

impl Move {
    /// Those that a step has made, in order. Unlike a chain, this has its consumer compiled into the loop.
    #[inline]
    pub(crate) fn all_of(step: &Step, machine: &Machine) -> impl Iterator<Item = Move> {
        let (mut logged, mut stepped) = (step.log.iter(), Move::stepped(step, machine));
        std::iter::from_fn(move || logged.next().map(Move::logged).or_else(|| stepped.take()))
    }

    #[inline]
    fn logged(&Logged { role, number, digest, at, next, stack_before, stack_after, count }: &Logged) -> Move {
        let (vector, counts) = ((role == Role::Interrupt).then_some(number as u8), (count - 1, count));
        Move { role: Some(role), vector, port: number, digest, at, next, stack_before, stack_after, counts }
    }

    fn stepped(step: &Step, machine: &Machine) -> Option<Move> {
        let (before, after) = (&step.before, machine.registers());
        let role = step.code.as_ref().and_then(|code| code.instruction.role);
        let vector = step.interrupt().map(|(vector, _)| vector);
        let has_switched_stacks =
            || before.stack_top() != after.stack_top() && matches!(step.accesses.first(), Some(Access::Output { .. }));
        (role.is_some() || vector.is_some() || has_switched_stacks()).then(|| Move {
            role,
            vector,
            port: before.dx(),
            digest: after.digest(),
            at: before.location(),
            next: after.location(),
            stack_before: before.stack_top(),
            stack_after: after.stack_top(),
            counts: (step.count, machine.instructions()),
        })
    }
}

/// A call or interrupt that has not returned, with whatever a tool keeps about it.
pub(crate) struct Call<T> {
    /// The address of the routine.
    pub(crate) entry: FarAddress,
    /// Where on the stack its return address lies.
    pub(crate) slot: FarAddress,
    pub(crate) note: T,
}

#[derive(Default)]
pub(crate) struct Calls<T>(Vec<Call<T>>);

impl<T> Calls<T> {
    pub(crate) fn innermost(&self) -> Option<&Call<T>> {
        self.0.last()
    }

    /// Records a call if the move was one. `note` is given the caller.
    #[inline]
    pub(crate) fn enter(&mut self, made: &Move, note: impl FnOnce(Option<&Call<T>>) -> T) {
        if (made.role == Some(Role::Call) || made.vector.is_some()) && self.0.len() < DEEPEST {
            let note = note(self.innermost());
            self.0.push(Call { entry: made.next, slot: made.stack_after, note });
        }
    }

    /// Forgets the calls whose return addresses are no longer on the stack.
    #[inline]
    pub(crate) fn unwind(&mut self, top: FarAddress) {
        let is_gone = |call: &mut Call<T>| {
            call.slot.segment == top.segment && (top.offset.wrapping_sub(call.slot.offset) as i16) > 0
        };
        while self.0.pop_if(is_gone).is_some() {}
    }
}
