//! How programs end, and how control comes back to the one that started them.

use super::process::SHELL_PSP;
use super::{Dos, memory, psp};
use crate::FarAddress;
use crate::software::call::{CARRY_FLAG, Call, INTERRUPT_FLAG, Outcome, linear};

/// A resident program keeps at least the part of its PSP that DOS uses.
const SMALLEST_RESIDENT: u16 = 6;

pub(super) enum Exit {
    Normal(u8),
    Break,
    /// With a status, keeping so many paragraphs.
    Resident(u8, u16),
}

impl Dos {
    /// INT 20h and function 00h, which in DOS 1 end the program whose PSP is at the caller's CS.
    pub(super) fn exit_by_code_segment(&mut self, call: &mut Call) -> Outcome {
        let caller = call.peek_word(call.on_stack(2));
        if self.copied_psp != Some(caller) || caller == self.psp {
            return self.exit(call, Exit::Normal(0));
        }
        let resume = psp::restore_vectors(call, caller);
        return_to(call, resume);
        Outcome::Done
    }

    /// Ends the running program, and with the first one, the run.
    pub(super) fn exit(&mut self, call: &mut Call, exit: Exit) -> Outcome {
        let (kind, status) = match exit {
            Exit::Normal(status) => (0, status),
            Exit::Break => (1, 0),
            Exit::Resident(status, _) => (3, status),
        };
        let (ending, parent) = (self.psp, self.parent(call));
        let Some(&waiting) = self.processes.get(&parent).filter(|_| parent != SHELL_PSP) else {
            self.handles.close_everything(call.host);
            return Outcome::Exit(status);
        };

        // Damage to the chain of blocks is for the parent to meet, when it next asks for memory.
        if let Exit::Resident(_, size) = exit {
            if let Ok(size) = memory::resize(call, ending, size.max(SMALLEST_RESIDENT)) {
                call.set_word(linear(ending, 0) + psp::MEMORY_END, ending + size);
            }
        } else if parent != ending {
            _ = memory::free_all(call, ending);
            self.handles.close_all_of(ending, call.host);
            self.processes.remove(&ending);
        }
        let resume = psp::restore_vectors(call, ending);
        self.child_status = u16::from_be_bytes([kind, status]);
        self.switch_to(parent);
        (*call.registers, self.dta) = (waiting.last_call, waiting.dta);
        return_to(call, resume);
        call.return_flag(CARRY_FLAG, false);
        Outcome::Done
    }

    /// The parent that the PSP names: a shell makes itself its own, so as never to end. Small programs use their PSP
    /// as scratch memory, so a name that is no program's is not believed.
    fn parent(&self, call: &Call) -> u16 {
        let named = call.peek_word(linear(self.psp, 0) + psp::PARENT);
        let known = self.processes.get(&self.psp).map_or(SHELL_PSP, |process| process.parent);
        if self.processes.contains_key(&named) { named } else { known }
    }

    /// The program's handler for Ctrl-C has come back. If it did so by RETF with carry set, the program ends.
    pub(crate) fn after_break_handler(&mut self, call: &mut Call) -> Outcome {
        if call.registers.sp() == self.stack_at_break {
            return Outcome::Done;
        }
        call.registers.set_sp(call.registers.sp().wrapping_add(2));
        if call.registers.flags() & CARRY_FLAG != 0 { self.exit(call, Exit::Break) } else { Outcome::Done }
    }
}

/// Where the call's IRET leads.
pub(super) fn return_address(call: &Call) -> FarAddress {
    FarAddress::new(call.peek_word(call.on_stack(2)), call.peek_word(call.on_stack(0)))
}

/// A debugger chooses another place than the one after its call, whose frame may be long gone from the stack.
fn return_to(call: &mut Call, resume: FarAddress) {
    if return_address(call) != resume {
        for (depth, word) in [(0, resume.offset), (2, resume.segment), (4, INTERRUPT_FLAG)] {
            call.set_word(call.on_stack(depth), word);
        }
    }
}
