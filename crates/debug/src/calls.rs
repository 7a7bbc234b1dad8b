//! The calls in progress, for tools that have seen every instruction.

use vgarun_cpu::Flow;
use vgarun_machine::{FarAddress, Machine};

use crate::step::Step;

/// Deeper than any real stack, which a program that only ever calls would wrap around.
const DEEPEST: usize = 1 << 15;

/// A call or interrupt that has not returned, with whatever a tool keeps about it.
pub(crate) struct Call<T> {
    /// The address of the routine.
    pub(crate) entry: FarAddress,
    /// Where on the stack its return address lies.
    pub(crate) slot: FarAddress,
    pub(crate) note: T,
}

pub(crate) struct Calls<T>(Vec<Call<T>>);

impl<T> Default for Calls<T> {
    fn default() -> Self {
        Calls(Vec::new())
    }
}

pub(crate) fn stack_top(machine: &Machine) -> FarAddress {
    FarAddress::new(machine.registers().ss(), machine.registers().sp())
}

impl<T> Calls<T> {
    pub(crate) fn innermost(&self) -> Option<&Call<T>> {
        self.0.last()
    }

    /// Records a call if the step made one. `note` is given the caller and the routine's address.
    pub(crate) fn enter(
        &mut self,
        step: &Step,
        machine: &Machine,
        note: impl FnOnce(Option<&Call<T>>, FarAddress) -> T,
    ) {
        if (step.flow() == Some(Flow::Call) || step.interrupt().is_some()) && self.0.len() < DEEPEST {
            let entry = machine.registers().location();
            let note = note(self.innermost(), entry);
            self.0.push(Call { entry, slot: stack_top(machine), note });
        }
    }

    /// Forgets the calls whose return addresses are no longer on the stack.
    pub(crate) fn unwind(&mut self, top: FarAddress) {
        let is_gone = |call: &mut Call<T>| {
            call.slot.segment == top.segment && (top.offset.wrapping_sub(call.slot.offset) as i16) > 0
        };
        while self.0.pop_if(is_gone).is_some() {}
    }
}
