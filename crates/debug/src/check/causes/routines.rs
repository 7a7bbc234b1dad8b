//! Entering a routine without a call, and taking the wrong things off the stack.

use iced_x86::Mnemonic::*;
use iced_x86::{FlowControl, Register};
use rustc_hash::{FxHashMap, FxHashSet};
use vgarun_machine::FarAddress;
use vgarun_machine::tools::Access;

use super::{Kind, Mistake, Moment, Source};

const NOP: u8 = 0x90;

#[derive(Default)]
pub(super) struct Routines {
    /// Where calls have led.
    called: FxHashSet<FarAddress>,
    /// The previous instruction, the place that it goes on to unless it jumps, and how many had run before it.
    previous: (FarAddress, Option<FarAddress>, u64),
    /// A jump whose author seems to expect it to come back, and SP at the time.
    hopeful_jump: Option<(FarAddress, u16)>,
    /// The POP that has taken a return address, which has not been used since.
    popped_return: Option<FarAddress>,
    /// The register that was pushed to each linear address, and how many instructions had run.
    pushed: FxHashMap<u32, (Register, u64)>,
    /// The POPs that have just run in a row: each one's place and register, and what had been pushed there.
    pops: Vec<(FarAddress, Register, (Register, u64))>,
}

impl Routines {
    /// `is_in_routine` says that some call has yet to return.
    pub(super) fn check(&mut self, moment: &Moment, is_in_routine: bool) -> Option<Mistake> {
        let (at, to) = (moment.step.at(), moment.machine.registers().location());
        let entered = self.check_entry(moment, is_in_routine);
        let goes_on = match moment.instruction().flow_control() {
            FlowControl::Next | FlowControl::Interrupt | FlowControl::ConditionalBranch => {
                Some(moment.reading.code.following())
            }
            FlowControl::Return => Some(to),
            _ => None,
        };
        self.previous = (at, goes_on, moment.step.count);
        if moment.mnemonic() == Call && to != moment.reading.code.following() {
            self.called.insert(to);
        }
        let (popped, returned) = (self.check_pops(moment), self.check_return(moment, is_in_routine));
        entered.or(popped).or(returned).or_else(|| return_address_as_argument(moment)).filter(|_| moment.is_plain)
    }

    fn check_entry(&self, moment: &Moment, is_in_routine: bool) -> Option<Mistake> {
        let ((previous, goes_on, _), at, symbols) = (self.previous, moment.step.at(), moment.symbols);
        (goes_on == Some(at)).then_some(())?;
        let before = at.advanced(u16::MAX).linear();
        let begins_procedure = symbols.procedure_at(at.linear()).is_some_and(|(_, start)| start == at.linear());
        let left = symbols.procedure_at(before).filter(|_| begins_procedure && symbols.is_code(before));
        (left.is_some() || !is_in_routine && self.called.contains(&at)).then_some(())?;
        let last = if previous.linear() < at.linear() && at.linear() - previous.linear() < 8 { previous } else { at };
        let (name, _) = symbols.nearest_label(at.linear())?;
        Some(match left {
            Some((ended, _)) if is_in_routine => Kind::WrongReturn.at(
                last,
                format!("`{ended}` has no RET, so it runs on into `{name}`"),
                "ENDP makes no instruction; end the routine with RET",
            ),
            _ => Kind::WrongReturn.at(
                last,
                format!("the main program runs on into the routine `{name}`"),
                "end it with `mov ax, 4C00h` and `int 21h` before the routines",
            ),
        })
    }

    fn check_return(&mut self, moment: &Moment, is_in_routine: bool) -> Option<Mistake> {
        let (at, top, following) =
            (moment.step.at(), moment.step.before.stack_top(), moment.reading.code.following().linear());
        let top_is_return_address = || holds_return_address(moment, top.linear());
        match moment.mnemonic() {
            Jmp if moment.reading.verb == "jmp" && !is_in_routine => {
                // TASM and MASM 5 put a NOP after a short jump forwards.
                let following = following + u32::from(moment.machine.peek(following) == NOP);
                let is_unreachable = moment.symbols.statement_at(following).is_some()
                    && moment.symbols.is_code(following)
                    && !moment.symbols.has_label_at(following);
                self.hopeful_jump = self.hopeful_jump.or(is_unreachable.then_some((at, top.offset)));
            }
            Jmp | Push | Call => self.popped_return = None,
            Pop if top_is_return_address() => self.popped_return = Some(at),
            Ret if !is_in_routine
                && let Some((jump, _)) = self.hopeful_jump.take().filter(|jump| jump.1 == top.offset) =>
            {
                let what =
                    format!("this jumps to a routine, so the RET at {} has nowhere to come back to", moment.place(at));
                return Some(Kind::WrongReturn.at(jump, what, "use CALL for a routine that ends with RET"));
            }
            Ret if let Some(pop) = self
                .popped_return
                .take()
                .filter(|_| !top_is_return_address() && moment.machine.registers().ip() != 0) =>
            {
                let what = format!(
                    "this pops the return address that CALL pushed, so the RET at {} jumps to an argument",
                    moment.place(at)
                );
                let hint = "read the arguments with `push bp`, `mov bp, sp` and `[bp+4]`";
                return Some(Kind::UnbalancedStack.at(pop, what, hint));
            }
            _ => {}
        }
        None
    }

    /// Registers that are saved for a while, and then restored in any but the reverse order.
    fn check_pops(&mut self, moment: &Moment) -> Option<Mistake> {
        let register = moment.reading.register(0).filter(|register| register.is_gpr16());
        if moment.mnemonic() == Push {
            let top = moment.machine.registers().stack_top().linear();
            self.pushed.insert(top, (register.unwrap_or_default(), moment.step.count));
        }
        let pushed =
            (moment.mnemonic() == Pop).then(|| self.pushed.remove(&moment.step.before.stack_top().linear())).flatten();
        let Some((register, pushed)) = register.zip(pushed) else {
            self.pops.clear();
            return None;
        };
        self.pops.push((moment.step.at(), register, pushed));
        let (_, _, (_, last_push)) = self.pops[0];
        let was_busy_between = moment.step.count > last_push + self.pops.len() as u64;
        let were_pushed_in_a_row = pushed.1 + self.pops.len() as u64 == last_push + 1;
        let are_the_same = self.pops.iter().all(|saved| self.pops.iter().any(|pop| pop.1 == saved.2.0));
        let &(at, popped, (saved, _)) = self.pops.iter().find(|pop| pop.1 != pop.2.0)?;
        (are_the_same && was_busy_between && were_pushed_in_a_row).then_some(())?;
        let what = format!(
            "the registers are not popped in the reverse order of their pushes, so {popped:?} gets what {saved:?} held"
        );
        Some(Kind::UnbalancedStack.at(at, what, "pop them in the reverse order"))
    }
}

fn holds_return_address(moment: &Moment, address: u32) -> bool {
    let origin = moment.origins.and_then(|origins| origins.of_byte(address, moment.machine.peek(address)));
    origin.is_some_and(|origin| origin.source == Source::ReturnAddress)
}

fn return_address_as_argument(moment: &Moment) -> Option<Mistake> {
    let operand = moment.operands().find(|operand| operand.base == Register::BP && !operand.is_written)?;
    let is_read = matches!(moment.step.accesses.first(), Some(Access::Read { .. }));
    // A routine that is followed by its data fetches the return address into a pointer.
    let is_pointer = moment.reading.register(0).is_some_and(|it| matches!(it, Register::SI | Register::DI))
        || matches!(moment.mnemonic(), Lds | Les);
    (is_read && !is_pointer && holds_return_address(moment, operand.at.linear())).then_some(())?;
    let what =
        format!("[bp+{}] is the return address, and not an argument", moment.instruction().memory_displacement32());
    let hint = "after `push bp` and `mov bp, sp`, the last argument is at [bp+4], or [bp+6] in a far routine";
    moment.mistake(Kind::UnbalancedStack, what, hint)
}
