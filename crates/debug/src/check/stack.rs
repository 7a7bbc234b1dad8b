//! Returns that do not find their own return address on top of the stack.

use vgarun_cpu::Role;
use vgarun_machine::{FarAddress, Machine};

use super::{Kind, Log};
use crate::{
    Symbols,
    calls::{Calls, Move},
    step::is_in_rom,
};

pub(super) struct StackCheck {
    calls: Calls<()>,
    /// Where the return address lies that DOS gave the program, until it moves to a stack of its own.
    outermost: Option<FarAddress>,
    previous: Previous,
    /// The count of instructions and the top of the stack after the latest move.
    latest: (u64, FarAddress),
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
        let top = machine.registers().stack_top();
        StackCheck { calls: Calls::default(), outermost: Some(top), previous: Previous::Other, latest: (0, top) }
    }

    #[inline]
    pub(super) fn follow(&mut self, made: &Move, symbols: &Symbols, log: &mut Log) {
        let ((count, top), (before, after)) = (self.latest, made.counts);
        self.latest = (after, made.stack_after);
        if before > count {
            self.begin_instruction(top);
        }
        if after > before {
            let previous = self.begin_instruction(made.stack_before);
            if let Some(mnemonic) = made.role.and_then(return_mnemonic) {
                if previous != Previous::PushedAddress && !is_in_rom(made.at) {
                    self.check_return(made, mnemonic, symbols, log);
                }
                self.calls.unwind(made.stack_after);
            } else if made.stack_before != made.stack_after {
                self.follow_stack_pointer(made);
            }
        }
        self.calls.enter(made, |_| ());
    }

    fn begin_instruction(&mut self, top: FarAddress) -> Previous {
        if self.previous == Previous::PoppedOnEntry {
            self.calls.unwind(top);
        }
        std::mem::replace(&mut self.previous, Previous::Other)
    }

    fn follow_stack_pointer(&mut self, made: &Move) {
        match made.role {
            Some(Role::PushAddress) => self.previous = Previous::PushedAddress,
            Some(Role::Pop) if self.calls.innermost().is_some_and(|call| call.entry == made.at) => {
                self.previous = Previous::PoppedOnEntry
            }
            // Loading SP abandons calls on purpose.
            Some(Role::LoadStackPointer) => {
                self.calls.unwind(made.stack_after);
                self.outermost.take_if(|_| self.calls.innermost().is_none());
            }
            _ if is_in_rom(made.at) => self.calls.unwind(made.stack_after),
            _ => {}
        }
    }

    fn check_return(&self, made: &Move, mnemonic: &str, symbols: &Symbols, log: &mut Log) {
        let (call, top) = (self.calls.innermost(), made.stack_before);
        // An .EXE may push its own far return address.
        let outermost = self.outermost.filter(|_| made.role == Some(Role::NearReturn));
        let Some(slot) = call.map(|call| call.slot).or(outermost).filter(|slot| slot.segment == top.segment) else {
            return;
        };
        let excess = slot.offset.wrapping_sub(top.offset) as i16;
        if excess != 0 {
            log.report_at(Kind::UnbalancedStack, made.at, || {
                let name = |entry: FarAddress| symbols.label(entry.linear()).unwrap_or_else(|| entry.to_string());
                let routine = call.map_or("the program".into(), |call| name(call.entry));
                let (more, less) = if excess > 0 { ("pushed", "popped") } else { ("popped", "pushed") };
                let bytes = excess.unsigned_abs();
                format!("the stack is unbalanced at {mnemonic}: {routine} has {more} {bytes} bytes more than it {less}")
            });
        }
    }
}

fn return_mnemonic(role: Role) -> Option<&'static str> {
    match role {
        Role::NearReturn => Some("RET"),
        Role::FarReturn => Some("RETF"),
        Role::InterruptReturn => Some("IRET"),
        _ => None,
    }
}
