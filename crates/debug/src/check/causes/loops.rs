//! Loops that lose their count.

use iced_x86::Mnemonic::*;
use iced_x86::Register;
use rustc_hash::FxHashMap;
use vgarun_cpu::Flow;
use vgarun_machine::FarAddress;

use super::{Kind, Log, Mistake, Moment, Origin, Source};
use crate::check::instruction::halves;
use crate::step::Code;

#[derive(Default)]
pub(super) struct Loops {
    /// How many instructions had run when each was last seen, by its linear address.
    visits: FxHashMap<u32, u64>,
    /// The register that the previous instruction counted down, with the origin of its value.
    counted: Option<(Register, Origin)>,
    /// The loops that were taken to be endless, by the place that follows each.
    suspects: FxHashMap<FarAddress, FarAddress>,
}

impl Loops {
    /// The present close look began when `look_start` instructions had run.
    pub(super) fn check(&mut self, moment: &Moment, look_start: u64, log: &mut Log) {
        let (at, following) = (moment.step.at(), moment.reading.code.following());
        self.visits.insert(at.linear(), moment.step.count);
        if let Some(ended) = self.suspects.remove(&at) {
            log.retract(|mistake| mistake.at == ended && mistake.kind == Kind::EndlessLoop);
        }
        let decrement = moment.reading.register(0).filter(|_| moment.mnemonic() == Dec);
        let counted =
            std::mem::replace(&mut self.counted, decrement.map(|register| (register, newest(moment, register))));
        let target = moment.machine.registers().location();
        let counter = match moment.mnemonic() {
            _ if !moment.is_plain => None,
            _ if moment.reading.is_repeated() => return log.extend(never_loaded(moment)),
            _ if target.linear() > at.linear() => None,
            Loop => Some((Register::CX, newest(moment, Register::CX))),
            Jne => counted,
            _ => None,
        };
        let Some((register, origin)) = counter else { return };
        let began = self
            .visits
            .get(&target.linear())
            .filter(|&&count| count >= look_start || origin.source == Source::Exhausted);
        let is_set_inside = (target.linear()..at.linear()).contains(&origin.at.linear())
            || began.is_some_and(|&count| origin.count > count);
        let deed = match origin.source {
            _ if !is_set_inside => {
                return log
                    .extend(never_loaded(moment).filter(|_| moment.mnemonic() == Loop && !has_other_exit(moment)));
            }
            Source::Exhausted if moment.mnemonic() == Loop && loops_to(origin.at, moment) == Some(target.offset) => {
                let what = format!(
                    "the LOOP at {} has ended with CX at 0 and run on to this one, which begins 65,536 more rounds",
                    moment.place(origin.at)
                );
                let hint = "end the loop with one LOOP that every path leads to";
                return log.add(Kind::StaleRegister.at(at, what, hint));
            }
            Source::Exhausted => "counts it down to 0",
            Source::Constant => "sets it afresh",
            Source::Service(..) => "returns a result in it",
            _ => return,
        };
        let what = format!("this loop counts in {register:?}, but in every round {} {deed}", moment.place(origin.at));
        let hint = format!("keep {register:?} with PUSH and POP around that, or count in another register");
        log.add(Kind::EndlessLoop.at(at, what, hint));
        self.suspects.insert(following, at);
    }
}

fn loops_to(at: FarAddress, moment: &Moment) -> Option<u16> {
    Code::at(at, moment.machine).instruction.target.filter(|_| at != moment.step.at())
}

/// The origin of whichever half was set last.
fn newest(moment: &Moment, register: Register) -> Origin {
    let high = halves(register).map(|(_, high)| moment.origin(high));
    high.into_iter().chain([moment.origin(register)]).max_by_key(|origin| origin.count).unwrap_or_default()
}

/// A loop that is left by a jump may be using LOOP only as a way to go round.
fn has_other_exit(moment: &Moment) -> bool {
    let (start, end) = (moment.machine.registers().location(), moment.step.at());
    let body = std::iter::successors(Some(Code::at(start, moment.machine)), |code| {
        Some(Code::at(code.following(), moment.machine))
    });
    let mut jumps = body
        .take_while(|code| (start..end).contains(&code.at))
        .filter(|code| matches!(code.instruction.flow, Flow::Branch | Flow::Jump));
    jumps.any(|jump| jump.instruction.target.is_some_and(|target| !(start.offset..=end.offset).contains(&target)))
}

/// A LOOP or REP whose count was not loaded for it.
fn never_loaded(moment: &Moment) -> Option<Mistake> {
    let origin = newest(moment, Register::CX);
    let effect = if moment.mnemonic() == Loop { "so this loop runs 65,536 times" } else { "so this does nothing" };
    let what = match origin.source {
        Source::Start if moment.machine.placement().psp.is_some() => {
            "this counts in CX, which has never been set".into()
        }
        Source::Exhausted if origin.at != moment.step.at() || moment.reading.is_repeated() => {
            format!("CX has been 0 since {} counted it down, {effect}", moment.place(origin.at))
        }
        Source::Constant | Source::Exhausted => return None,
        _ if moment.mnemonic() == Loop && moment.step.before.cx() == 0 => {
            let what = format!("CX is 0 since {}, {effect}", moment.place(origin.at));
            let hint = "LOOP counts down before it tests; skip an empty loop with JCXZ";
            return moment.mistake(Kind::StaleRegister, what, hint);
        }
        _ => return None,
    };
    // A loop with no body is a delay, for which the longest count is wanted.
    let is_delay =
        moment.mnemonic() == Loop && moment.step.at().offset.wrapping_sub(moment.machine.registers().ip()) <= 2;
    (!is_delay).then_some(())?;
    moment.mistake(Kind::StaleRegister, what, "load CX with the count first")
}
