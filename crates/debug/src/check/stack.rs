//! Returns that do not find their own return address on top of the stack.

use vgarun_cpu::Flow;
use vgarun_machine::{FarAddress, Machine};

use super::{Kind, Log};
use crate::{
    Symbols,
    calls::{Calls, stack_top},
    step::{Code, Step, is_in_rom},
};

const PUSH_IMMEDIATE: u8 = 0x68;

pub(super) struct StackCheck {
    calls: Calls<()>,
    /// Where the return address lies that DOS gave the program, until it moves to a stack of its own.
    outermost: Option<FarAddress>,
    previous: Previous,
}

/// What the last instruction was, where that changes what a return means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    Other,
    /// Returning to a pushed address is a way to jump.
    PushedAddress,
    /// A routine that begins by popping its return address is being told where some data is.
    PoppedOnEntry,
}

impl StackCheck {
    pub(super) fn new(machine: &Machine) -> StackCheck {
        StackCheck { calls: Calls::default(), outermost: Some(stack_top(machine)), previous: Previous::Other }
    }

    pub(super) fn step(&mut self, step: &Step, machine: &Machine, symbols: &Symbols, log: &mut Log) {
        if let Some(code) = &step.code {
            let top = FarAddress::new(step.before.ss(), step.before.sp());
            let previous = std::mem::replace(&mut self.previous, Previous::Other);
            if previous == Previous::PoppedOnEntry {
                self.calls.unwind(top);
            }
            if code.instruction.flow == Flow::Return {
                if previous != Previous::PushedAddress && !is_in_rom(code.at) {
                    self.check_return(code, top, symbols, log);
                }
                self.calls.unwind(stack_top(machine));
            } else {
                self.follow(code, top, machine);
            }
        }
        self.calls.enter(step, machine, |_, _| ());
    }

    fn follow(&mut self, code: &Code, top_before: FarAddress, machine: &Machine) {
        if top_before == stack_top(machine) {
            return;
        }
        match code.mnemonic() {
            "push" if code.instruction.bytes[0] == PUSH_IMMEDIATE => self.previous = Previous::PushedAddress,
            "pop" if self.calls.innermost().is_some_and(|call| call.entry == code.at) => {
                self.previous = Previous::PoppedOnEntry
            }
            // Loading SP abandons calls on purpose.
            "mov" | "lss" | "xchg" => {
                self.calls.unwind(stack_top(machine));
                self.outermost.take_if(|_| self.calls.innermost().is_none());
            }
            _ if is_in_rom(code.at) => self.calls.unwind(stack_top(machine)),
            _ => {}
        }
    }

    fn check_return(&self, code: &Code, top: FarAddress, symbols: &Symbols, log: &mut Log) {
        let call = self.calls.innermost();
        // An .EXE may push its own far return address.
        let outermost = self.outermost.filter(|_| code.mnemonic() == "ret");
        let Some(slot) = call.map(|call| call.slot).or(outermost).filter(|slot| slot.segment == top.segment) else {
            return;
        };
        let excess = slot.offset.wrapping_sub(top.offset) as i16;
        if excess != 0 {
            log.report(Kind::UnbalancedStack, || {
                let name = |entry: FarAddress| symbols.label(entry.linear()).unwrap_or_else(|| entry.to_string());
                let routine = call.map_or("the program".into(), |call| name(call.entry));
                let (more, less) = if excess > 0 { ("pushed", "popped") } else { ("popped", "pushed") };
                format!(
                    "the stack is unbalanced at {}: {routine} has {more} {} bytes more than it {less}",
                    code.mnemonic().to_uppercase(),
                    excess.unsigned_abs()
                )
            });
        }
    }
}
