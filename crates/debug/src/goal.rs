//! Where a debugger command sends the guest.

use vgarun_cpu::{Flow, Watchlist};
use vgarun_machine::{FarAddress, Machine};

use crate::step::{Step, is_in_rom};

/// How far one step of the user's goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    /// One instruction, wherever it lies.
    Instruction,
    /// One instruction of the program's own, with any BIOS or DOS code that it leads to.
    Program,
    /// The same, with the whole of any routine that it calls.
    OverCalls,
}

impl Stride {
    /// Whether the user can be left where `step` has ended.
    pub(crate) fn can_end_after(self, step: &Step, machine: &Machine) -> bool {
        step.is_complete(machine) && (self == Stride::Instruction || !is_in_rom(machine.registers().location()))
    }
}

/// A return that has yet to happen.
#[derive(Clone, Copy)]
pub(crate) struct Return {
    pub(crate) to: FarAddress,
    /// Where the return address lies on the stack. A deeper call of the same routine has it lower.
    pub(crate) slot: u16,
}

impl Return {
    fn has_happened(self, machine: &Machine) -> bool {
        let registers = machine.registers();
        registers.location().linear() == self.to.linear() && registers.sp().wrapping_sub(self.slot) as i16 > 0
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Goal {
    /// Nowhere in particular.
    #[default]
    Onward,
    Steps {
        remaining: u64,
        stride: Stride,
        in_call: Option<Return>,
    },
    Finish(Return),
    /// The end of the frame with this number.
    Frame(u64),
}

impl Goal {
    pub(crate) fn needs_watching(&self) -> bool {
        matches!(self, Goal::Steps { .. } | Goal::Finish(_))
    }

    /// Adds what it must see. False if that is every step.
    pub(crate) fn watch(&self, list: &mut Watchlist) -> bool {
        if let Goal::Finish(expected) | Goal::Steps { in_call: Some(expected), .. } = self {
            list.places.push(expected.to.linear());
        }
        !self.counts_steps()
    }

    /// Whether the rounds of a polling loop would each count towards it.
    pub(crate) fn counts_steps(&self) -> bool {
        matches!(self, Goal::Steps { in_call: None, .. })
    }

    /// `at_landmark` says that the user has stood at this tick before, which makes it the end of a step.
    #[inline(always)]
    pub(crate) fn is_met_by(&mut self, step: &Step, machine: &Machine, at_landmark: bool) -> bool {
        match self {
            Goal::Onward | Goal::Frame(_) => false,
            Goal::Finish(expected) => expected.has_happened(machine),
            Goal::Steps { remaining, stride, in_call } => {
                if *stride == Stride::OverCalls && in_call.is_none() && !is_in_rom(step.at()) {
                    *in_call = entered_call(step, machine);
                }
                let has_returned = in_call.take_if(|call| call.has_happened(machine)).is_some();
                let ends_step =
                    in_call.is_none() && (has_returned || at_landmark || stride.can_end_after(step, machine));
                *remaining -= u64::from(ends_step);
                *remaining == 0
            }
        }
    }
}

fn entered_call(step: &Step, machine: &Machine) -> Option<Return> {
    let code = step.code.as_ref()?;
    // A call to the next instruction is a way to read IP, and never returns.
    let has_left = machine.registers().location() != code.following();
    let is_call = matches!(code.instruction.flow, Flow::Call | Flow::Interrupt) && has_left;
    is_call.then(|| Return { to: code.following(), slot: machine.registers().sp() })
}
