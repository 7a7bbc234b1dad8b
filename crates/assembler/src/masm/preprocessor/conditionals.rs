//! `IF` and its kin, which choose the lines to assemble, and `.ERR` and its kin, which test the same things.

use vgarun_object::SourceLine;

use super::Preprocessor;
use crate::masm::state::Type;
use crate::report::{Fault, Result};
use crate::text::{Token, render, split_list};

pub(super) struct Condition {
    state: State,
    /// Whether it, or one that it lies within, tests which pass this is.
    depends_on_pass: bool,
    line: Option<SourceLine>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// This branch is being assembled.
    Taking,
    /// No branch has been taken yet.
    Seeking,
    /// One has been, or the whole `IF` lies in a skipped branch.
    Done,
}

/// What may follow `IF`, `ELSEIF` or `.ERR` in the same word.
fn is_test(suffix: &str) -> bool {
    matches!(suffix, "" | "e" | "def" | "ndef" | "b" | "nb" | "idn" | "idni" | "dif" | "difi" | "1" | "2")
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|condition| condition.state != State::Taking)
    }

    /// Follows a conditional directive. Tells whether the line was one.
    pub(super) fn conditional(&mut self, tokens: &[Token]) -> Result<bool> {
        let (key, operands) = (tokens[0].key(), &tokens[1..]);
        let opening = key.strip_prefix("if").filter(|suffix| is_test(suffix));
        let further = key.strip_prefix("elseif").filter(|suffix| is_test(suffix));
        if opening.is_none() && further.is_none() && !matches!(key, "else" | "endif") {
            return Ok(false);
        }
        // These words are also popular as labels.
        let follows_name = |key| matches!(key, ":" | "proc" | "endp") || Type::declared_by(key).is_some();
        if operands.first().map(Token::key).is_some_and(follows_name) {
            return Ok(false);
        }
        if opening.is_some() {
            let state = if self.is_skipping() { State::Done } else { State::Seeking };
            let depends_on_pass = self.cx.names.is_in_first_pass_only;
            self.conditions.push(Condition { state, depends_on_pass, line: self.cx.reports.line });
        }
        let stray = || Fault::new(format!("this {} has no IF", key.to_uppercase())).help("a label ends in a colon");
        let mut condition = self.conditions.pop().ok_or_else(stray)?;
        if key == "endif" {
            self.note_conditions();
            return Ok(true);
        }
        condition.depends_on_pass |= matches!(opening.or(further), Some("1" | "2"));
        let outcome = match opening.or(further) {
            Some(test) if condition.state == State::Seeking => self.test(test, operands),
            _ => Ok(true),
        };
        condition.state = match (condition.state, &outcome) {
            (State::Seeking, Ok(true)) => State::Taking,
            (State::Seeking, Ok(false)) => State::Seeking,
            _ => State::Done,
        };
        self.conditions.push(condition);
        self.note_conditions();
        outcome.map(|_| true)
    }

    fn test(&mut self, test: &str, operands: &[Token]) -> Result<bool> {
        Ok(match test {
            "" | "nz" | "e" => (self.expanded_constant(operands)? == 0) == (test == "e"),
            "def" | "ndef" => operands.first().is_some_and(|name| self.is_defined(name)) == (test == "def"),
            "b" | "nb" => self.text_item(operands)?.trim_ascii().is_empty() == (test == "b"),
            // Every pass after the first repeats what is the second to MASM.
            "1" | "2" => (self.cx.pass == 1) == (test == "1") || self.cx.settings.has_both_passes,
            _ => {
                let [left, right] = split_list(operands).collect::<Vec<_>>()[..] else {
                    return Err(Fault::new("this compares two texts").help("write them as `<one>, <other>`"));
                };
                let (left, right) = (self.text_item(left)?, self.text_item(right)?);
                let is_same =
                    if matches!(test, "idni" | "difi") { left.eq_ignore_ascii_case(&right) } else { left == right };
                is_same == test.starts_with("idn")
            }
        })
    }

    /// `.ERR`, `.ERRNZ` and so on, and TASM's `ERR` and `ERRIF`.
    pub(super) fn forced_error(&mut self, directive: &Token, operands: &[Token]) -> Result {
        let key = directive.key();
        let test = key.trim_start_matches('.').trim_start_matches("err");
        let is_met = test.is_empty() || {
            let test = test.trim_start_matches("if");
            if !is_test(test) && test != "nz" {
                return Err(Fault::unknown_statement(directive));
            }
            let count = if test.starts_with("idn") || test.starts_with("dif") { 2 } else { 1 };
            let length: usize = split_list(operands).take(count).map(|item| item.len() + 1).sum();
            self.test(test, &operands[..length.saturating_sub(1)])?
        };
        if is_met {
            let fault = Fault::new(format!("the source stops itself here: {directive} {}", render(operands)));
            Err(if test.ends_with('1') { fault.fatal() } else { fault })
        } else {
            Ok(())
        }
    }

    /// Whether an earlier line defines the name, which is what `IFDEF` asks.
    fn is_defined(&self, name: &Token) -> bool {
        self.cx.names.symbol(name).is_some_and(|symbol| symbol.pass >= self.cx.pass)
            || self.macros.get(&name.name).is_some_and(|found| found.pass >= self.cx.pass)
            || self.cx.linkage.is_declared(name, self.cx.pass)
            || self.cx.names.symbol(name).is_none() && self.cx.names.text_of(name).is_some()
            || name.register.is_some()
            || self.cx.predefined_number(name.key()).is_some()
    }

    fn note_conditions(&mut self) {
        let is_first_pass = self.cx.pass == 1 && !self.cx.settings.has_both_passes;
        self.cx.names.is_in_first_pass_only =
            is_first_pass && self.conditions.last().is_some_and(|it| it.depends_on_pass);
    }

    /// Leaves the conditions that a macro has open as it ends early, so that `count` remain.
    pub(super) fn leave_conditions(&mut self, count: usize) {
        self.conditions.truncate(count);
        self.note_conditions();
    }

    pub(super) fn check_conditions_closed(&mut self) {
        if self.is_skipping() {
            self.cx.reports.excuse_every_name();
        }
        if let Some(open) = self.conditions.last() {
            self.cx.reports.line = open.line;
            self.cx.reports.error(Fault::new("this IF has no ENDIF"));
        }
    }
}
