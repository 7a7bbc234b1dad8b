//! Returns that do not find their own return address on top of the stack, and a stack that outgrows its room.

use std::ops::Range;

use rustc_hash::FxHashSet;
use vgarun_cpu::{Flow, Role, Watchlist};
use vgarun_machine::{FarAddress, Machine};

use super::log::{Kind, Log};
use crate::Symbols;
use crate::calls::{Calls, Move};
use crate::step::{Step, is_in_rom};

/// The stack counts as full when it comes within this many bytes of its floor.
const LAST_BYTES: u32 = 2;
const LONGEST_CALL: u16 = 5;

#[derive(Default)]
pub(super) struct StackCheck {
    /// Where the program's file lies.
    loaded: Range<u32>,
    is_exe: bool,
    /// With the bytes that each has pushed, and where it was made.
    calls: Calls<(u16, FarAddress)>,
    /// The calls whose routines pop the return address, to put it back later.
    detached: FxHashSet<FarAddress>,
    /// The linear address below which the stack runs into something else, and what that is.
    floor: Option<(u32, &'static str)>,
    /// Where the return address lies that DOS gave the program, until it moves to a stack of its own.
    outermost: Option<FarAddress>,
    previous: Previous,
    /// The count of instructions and the top of the stack after the latest move.
    latest: (u64, FarAddress),
}

/// What the last instruction was, where that changes what a return means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Previous {
    #[default]
    Other,
    /// Returning to a pushed address is a way to jump.
    PushedAddress,
    /// A routine that begins by popping its return address is being told where some data is.
    PoppedOnEntry,
}

impl StackCheck {
    pub(super) fn new(machine: &Machine, loaded: Range<u32>, symbols: &Symbols) -> StackCheck {
        let (top, is_exe) = (machine.registers().stack_top(), machine.placement().is_exe);
        let check = StackCheck { loaded, is_exe, outermost: Some(top), latest: (0, top), ..StackCheck::default() };
        StackCheck { floor: check.floor_below(top, symbols), ..check }
    }

    pub(super) fn is_in_routine(&self) -> bool {
        self.calls.innermost().is_some()
    }

    pub(super) fn watch(&self, list: &mut Watchlist) {
        list.writes.extend(self.floor.map(|(floor, _)| floor..floor + LAST_BYTES));
    }

    pub(super) fn check_depth(&self, step: &Step, machine: &Machine, log: &mut Log) {
        let (Some((floor, beyond)), Some(code)) = (self.floor, &step.code) else { return };
        let top = machine.registers().stack_top().linear();
        let has_filled = top < floor + LAST_BYTES && step.before.stack_top().linear() >= floor + LAST_BYTES;
        let is_push = || code.instruction.flow == Flow::Call || code.mnemonic().starts_with("push");
        if has_filled && is_push() && !is_in_rom(code.at) {
            let (deed, hint) = match code.instruction.flow {
                Flow::Call => {
                    ("call", "every CALL needs its RET: use JMP to go round a loop, and give a recursion a way to end")
                }
                _ => (
                    "push",
                    "every PUSH needs its POP and every CALL its RET; if the depth is meant, make the stack larger",
                ),
            };
            log.report(Kind::StackOverflow, hint, || format!("the stack has grown {beyond}, through this {deed}"));
        }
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
                self.follow_stack_pointer(made, symbols);
            }
        }
        self.calls.enter(made, |_| (made.stack_before.offset.wrapping_sub(made.stack_after.offset), made.at));
    }

    fn begin_instruction(&mut self, top: FarAddress) -> Previous {
        if self.previous == Previous::PoppedOnEntry {
            self.calls.unwind(top);
        }
        std::mem::replace(&mut self.previous, Previous::Other)
    }

    fn follow_stack_pointer(&mut self, made: &Move, symbols: &Symbols) {
        let popped =
            self.calls.innermost().filter(|call| made.role == Some(Role::Pop) && call.slot == made.stack_before);
        self.detached.extend(popped.map(|call| call.note.1));
        match made.role {
            Some(Role::PushAddress) => self.previous = Previous::PushedAddress,
            Some(Role::Pop) if self.calls.innermost().is_some_and(|call| call.entry == made.at) => {
                self.previous = Previous::PoppedOnEntry
            }
            // Unless it only drops a routine's own variables, loading SP abandons the calls or switches to another task's.
            Some(Role::LoadStackPointer) => {
                let own = |slot: FarAddress| made.stack_before.linear()..=slot.linear();
                let is_within = |slot: FarAddress| {
                    slot.segment == made.stack_after.segment && own(slot).contains(&made.stack_after.linear())
                };
                if !self.calls.innermost().is_some_and(|call| is_within(call.slot)) {
                    (self.calls, self.outermost) = (Calls::default(), None);
                    self.floor = self.floor_below(made.stack_after, symbols);
                }
            }
            _ if is_in_rom(made.at) => self.calls.unwind(made.stack_after),
            _ => {}
        }
    }

    fn check_return(&self, made: &Move, mnemonic: &str, symbols: &Symbols, log: &mut Log) {
        let (call, top) = (self.calls.innermost(), made.stack_before);
        let Some(slot) = call.map(|call| call.slot).or(self.outermost).filter(|slot| slot.segment == top.segment)
        else {
            return;
        };
        let (excess, is_near) = (slot.offset.wrapping_sub(top.offset) as i16, made.role == Some(Role::NearReturn));
        let leaves_segment = made.next.segment != made.at.segment;
        let (what, hint) = match (call.map(|call| call.note.0), excess) {
            (None, 0) if self.is_exe => (
                "nothing has called this, since an .EXE starts with an empty stack",
                "end an .EXE with `mov ax, 4C00h` and `int 21h`",
            ),
            (None, 4) if self.is_exe && is_near => (
                "this near RET cannot take the far address of the PSP that was pushed",
                "declare the main routine FAR, or write RETF",
            ),
            // An .EXE may push its own far return address.
            (None, _) if !is_near => return,
            (Some(6), 0) if is_near => {
                ("an interrupt handler ends with RET, which leaves CS and the flags on the stack", "end it with IRET")
            }
            (Some(4), 0) if is_near && made.stack_before.offset.wrapping_add(2) == made.stack_after.offset => {
                ("this near RET ends a routine that was called far", "write RETF, or declare the routine FAR")
            }
            (Some(2), 0)
                if !is_near
                    && leaves_segment
                    && !is_in_rom(made.next)
                    && !symbols.is_code(made.next.linear())
                    && symbols.is_code(made.at.linear()) =>
            {
                (
                    "this ends a routine that was called near, so it takes a segment that nobody pushed",
                    "end it with RET, or call it far",
                )
            }
            (_, 0) => return,
            _ if (2..=LONGEST_CALL)
                .any(|length| self.detached.contains(&made.next.advanced(length.wrapping_neg()))) =>
            {
                return;
            }
            // A main program may push the address of its own loop, for its parts to return to.
            (None, 1..)
                if symbols.is_code(made.next.linear()) && symbols.has_label_at(made.next.linear())
                    || symbols.end() == 0 && self.loaded.contains(&made.next.linear()) =>
            {
                return;
            }
            _ => {
                let hint = "every PUSH needs its POP, on every path through the routine";
                return log.report_at(Kind::UnbalancedStack, made.at, hint, || {
                    let name = |entry: FarAddress| symbols.label(entry.linear()).unwrap_or_else(|| entry.to_string());
                    let routine = call.map_or("the program".into(), |call| name(call.entry));
                    let (more, less) = if excess > 0 { ("pushed", "popped") } else { ("popped", "pushed") };
                    let bytes = excess.unsigned_abs();
                    format!(
                        "the stack is unbalanced at {mnemonic}: {routine} has {more} {bytes} bytes more than it {less}"
                    )
                });
            }
        };
        log.report_at(Kind::WrongReturn, made.at, hint, || what.into());
    }

    /// How far down a stack that begins at `top` may grow, if that can be told.
    fn floor_below(&self, top: FarAddress, symbols: &Symbols) -> Option<(u32, &'static str)> {
        let (base, first) = (u32::from(top.segment) * 16, top.advanced(u16::MAX).linear());
        let end = self.loaded.end.max(symbols.end());
        if self.is_exe {
            let segment = symbols.start_of_segment(first).filter(|&start| start > base && !symbols.is_code(start));
            Some((segment.unwrap_or(base), "beyond its segment"))
                .filter(|&(floor, _)| first >= floor + 16 && (floor >= end || first < end))
        } else {
            let is_code = symbols.is_code(end.wrapping_sub(1)) || symbols.end() == 0;
            let beyond = if is_code { "into the code" } else { "into the data and code" };
            (base < end && end < first).then_some((end, beyond))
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
