//! A case in progress: it types the input, gathers the text, and at the end says what was not as expected.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use vgarun_debug::{Scope, Symbols};
use vgarun_machine::{FarAddress, Machine, Stdin, cp437};

use super::Case;
use super::setup::{Call, scope};
use super::transcript::as_read;
use crate::outcome::{Ending, Outcome};
use crate::picture::Image;

/// Of a long text, a failure quotes so many of the last characters.
const MOST_QUOTED: usize = 300;

/// A thousand full lines, which take longer to scroll than a whole case should.
const MOST_PRINTED: usize = 80_000;

pub(crate) struct Trial {
    pub(crate) case: Arc<Case>,
    call: Option<Call>,
    input: VecDeque<u8>,
    /// The instructions that a case with no limit of its own may spend on more than waiting.
    usual_budget: Option<u64>,
    /// Those that it took to set the case up, which do not count.
    first_instruction: u64,
    pub(crate) printed: String,
}

impl Trial {
    /// Sets up a machine that has not yet run. It fails if the program lacks a name that the case uses.
    pub(crate) fn begin(
        case: Arc<Case>,
        usual_budget: Option<u64>,
        machine: &mut Machine,
        symbols: &Symbols,
    ) -> Result<Trial> {
        let input = cp437::encode(&case.input).expect("the input has been checked").into();
        let call = case.set_up(machine, symbols)?;
        Ok(Trial { call, case, input, usual_budget, first_instruction: machine.instructions(), printed: String::new() })
    }

    /// The places at which the procedure has returned.
    pub(crate) fn returns(&self) -> impl Iterator<Item = FarAddress> {
        self.call.iter().flat_map(|call| call.returns).map(|(place, _)| place)
    }

    pub(crate) fn next_key(&mut self) -> Stdin {
        self.input.pop_front().map_or(Stdin::Never, Stdin::Byte)
    }

    pub(crate) fn wants_picture(&self) -> bool {
        self.case.image.is_some()
    }

    /// The ending, if it has run or printed too much.
    pub(crate) fn overrun(&self, machine: &Machine) -> Option<Ending> {
        (self.printed.len() > MOST_PRINTED)
            .then_some(Ending::MaxOutput)
            .or(self.is_over_budget(machine).then_some(Ending::Timeout))
    }

    fn instructions(&self, machine: &Machine) -> u64 {
        machine.instructions() - self.first_instruction
    }

    fn is_over_budget(&self, machine: &Machine) -> bool {
        self.case.max_instructions.is_some_and(|most| self.instructions(machine) > most)
            || self.usual_budget.is_some_and(|most| machine.work() > most)
    }

    /// Each way in which the run has failed the case. `machine` has the registers as the program left them.
    pub(crate) fn failures(&self, outcome: &Outcome, machine: &Machine, symbols: &Symbols, place: &str) -> Vec<String> {
        let (case, mut failures) = (&self.case, Vec::from_iter(self.wrong_ending(outcome, machine, place)));
        if !failures.is_empty() {
            return failures;
        }
        if let Some(expected) = case.status.filter(|&status| outcome.progress.guest_status != Some(status)) {
            failures.push(match outcome.progress.guest_status {
                Some(status) => format!("expected the exit status {expected}, but it is {status}"),
                None => format!("expected the exit status {expected}, but the program did not exit; it was at {place}"),
            });
        }
        failures.extend(case.output.all().iter().filter_map(|expected| self.missing_text(expected, machine)));
        failures.extend(case.expect.all().iter().filter_map(|condition| unmet(condition, scope(machine, symbols))));
        if let (Some(expected), Some(name), Some(picture)) = (&case.image, &case.picture, &outcome.picture) {
            let plain = Image::of(picture, false);
            let is_scaled = || Image::of(picture, true) == *expected;
            failures.extend(plain.mismatch(expected, name).filter(|_| !is_scaled()));
        }
        if let Some(most) = case.max_instructions.filter(|_| self.is_over_budget(machine)) {
            failures.push(format!("expected at most {most} instructions, but it took {}", self.instructions(machine)));
        }
        if !failures.is_empty() && matches!(outcome.ending, Ending::KeyWait) {
            failures.push(format!("it was still waiting for a key at {place}"));
        }
        failures
    }

    /// A program may well end by waiting for a last key, or by halting.
    fn wrong_ending(&self, outcome: &Outcome, machine: &Machine, place: &str) -> Option<String> {
        let budget = self.case.max_instructions.or(self.usual_budget).filter(|_| self.is_over_budget(machine));
        let cause = match (&outcome.ending, budget) {
            (Ending::Timeout, Some(most)) => {
                Some(format!("it was still running after {most} instructions, at {place}"))
            }
            (Ending::Timeout, None) => {
                Some(format!("it was still running after {:.1} s, at {place}", machine.time().as_secs_f64()))
            }
            (Ending::MaxOutput, _) => Some(format!("it wrote without end, at {place}")),
            (Ending::Crash(_), _) => outcome.message.as_ref()?.lines().next().map(String::from),
            // An exit has a message only after a run-time error of Pascal's.
            (Ending::Exit(_), _) if self.case.status.is_none() => {
                outcome.message.as_ref().and_then(|message| message.lines().next()).map(String::from)
            }
            _ => None,
        };
        let (Some(call), Some(name)) = (&self.call, &self.case.call) else { return cause };
        let registers = machine.registers();
        let Some(&(_, balanced)) = call.returns.iter().find(|(place, _)| *place == registers.location()) else {
            let cause = cause.unwrap_or_else(|| format!("the run ended at {place}"));
            return Some(format!("{name} did not return, or its stack was unbalanced: {cause}"));
        };
        let sp = registers.sp();
        let popped = sp.wrapping_sub(balanced);
        (popped != 0 && popped != call.argument_bytes).then(|| {
            format!("{name} returned with the stack unbalanced: SP is {sp:04X}h, and should be {balanced:04X}h")
        })
    }

    /// Text that was put straight into video memory counts too.
    fn missing_text(&self, expected: &str, machine: &Machine) -> Option<String> {
        let (wanted, printed) = (as_read(expected), as_read(&self.printed));
        if printed.contains(&wanted) {
            return None;
        }
        let screen = as_read(&machine.screen_text());
        let came = if printed.trim().is_empty() { screen.trim() } else { printed.trim() };
        let start = came.char_indices().nth_back(MOST_QUOTED).map_or(0, |(at, _)| at);
        (!screen.contains(&wanted)).then(|| match came {
            "" => format!("expected the text {expected:?}, but none came"),
            _ if start > 0 => format!("expected the text {expected:?}, but it shows …{:?}", &came[start..]),
            _ => format!("expected the text {expected:?}, but it shows {came:?}"),
        })
    }
}

/// Says why a condition does not hold, with the value of each thing that it compares.
fn unmet(condition: &str, scope: Scope) -> Option<String> {
    let came = match scope.evaluate(condition) {
        Ok(value) if value.is_true() => return None,
        Ok(_) => {
            let operands = condition
                .split(['=', '!', '<', '>'])
                .flat_map(|side| side.split("&&"))
                .flat_map(|side| side.split("||"));
            let named = operands
                .map(str::trim)
                .filter(|side| !side.starts_with(|first: char| "-'\"".contains(first) || first.is_ascii_digit()));
            let shown = |side: &str| match scope.symbols.is_pascal() {
                true => scope.show(side).ok(),
                false => scope.evaluate(side).ok().map(|value| value.to_string()),
            };
            let values: Vec<_> = named.filter_map(|side| Some(format!("{side} is {}", shown(side)?))).collect();
            if values.is_empty() { "it is false".into() } else { values.join(" and ") }
        }
        Err(problem) => format!("that cannot be told: {problem}"),
    };
    Some(format!("expected {condition}, but {came}"))
}
