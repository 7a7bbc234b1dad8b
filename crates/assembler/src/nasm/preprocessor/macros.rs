//! Multi-line macros, and `%rep`.

use std::rc::Rc;

use super::parameters::{after_percent, is_context_local};
use super::{Block, Flow, Preprocessor};
use crate::nasm::assembler::expression::take;
use crate::nasm::literals::integer;
use crate::report::{Fault, Result, counted};
use crate::text::{Kind, Token};

const OPENING: [&str; 4] = ["%macro", "%imacro", "%rmacro", "%irmacro"];
const CLOSING: [&str; 2] = ["%endmacro", "%endm"];

pub(super) struct Macro {
    pub(super) name: Token,
    ignores_case: bool,
    is_recursive: bool,
    arity: Arity,
    defaults: Vec<Vec<Token>>,
    /// Whether its body has `%00`, and so places the label of the line that calls it.
    takes_label: bool,
    body: Block,
}

/// How many arguments a macro takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Arity {
    least: usize,
    most: usize,
    /// Whether the last one takes the rest of the line, commas and all.
    is_greedy: bool,
}

/// A macro that is being expanded.
pub(super) struct Call {
    pub(super) definition: Rc<Macro>,
    pub(super) name: Token,
    pub(super) label: Option<Token>,
    pub(super) arguments: Vec<Vec<Token>>,
    pub(super) rotation: usize,
    pub(super) number: u32,
}

impl Arity {
    pub(super) const ANY: Arity = Arity { least: 0, most: usize::MAX, is_greedy: false };

    /// `number ["-" (number | "*")] ["+"] [".nolist"]`
    pub(super) fn read(tokens: &mut &[Token]) -> Result<Arity> {
        let count = |tokens: &mut &[Token]| {
            let number = tokens.split_off_first().filter(|token| token.kind == Kind::Number);
            number.and_then(|token| usize::try_from(integer(&token.text)?).ok()).ok_or_else(|| {
                Fault::new("the number of parameters is missing").help("write it after the name, as in `%macro beep 0`")
            })
        };
        let least = count(tokens)?;
        let most = match take(tokens, "-") {
            true if take(tokens, "*") => usize::MAX,
            true => count(tokens)?.max(least),
            false => least,
        };
        let is_greedy = take(tokens, "+");
        take(tokens, ".nolist");
        Ok(Arity { least, most, is_greedy })
    }

    fn overlaps(self, other: Arity) -> bool {
        (self.least <= other.most || other.is_greedy) && (other.least <= self.most || self.is_greedy)
    }

    fn takes(self, count: usize) -> bool {
        self.overlaps(Arity { least: count, most: count, is_greedy: false })
    }

    /// How many arguments commas may set apart.
    fn limit(self) -> usize {
        if self.is_greedy { self.most } else { usize::MAX }
    }
}

impl Macro {
    fn is_named(&self, name: &Token) -> bool {
        self.ignores_case || self.name == *name
    }
}

impl Preprocessor<'_, '_> {
    /// `"%macro" name arity [default {"," default}]`
    pub(super) fn define_macro(&mut self, directive: &Token, mut operands: &[Token], rest: &mut Block) -> Result {
        let body = rest.take_body(&OPENING, &CLOSING);
        let body = body.ok_or_else(|| Fault::new("no `%endmacro` closes this").on(directive).fatal())?;
        let name = self.macro_name(&mut operands)?;
        let mut operands = &self.expand(operands)?[..];
        let arity = Arity::read(&mut operands).map_err(|fault| fault.on(&name))?;
        let defaults = split(operands, arity.limit().saturating_sub(arity.least));
        let mut tokens = body.lines().iter().flat_map(|line| &line.tokens[..]);
        let parameters = (1..=arity.most.min(arity.least.max(9))).map(|number| format!("%{number}"));
        let last_line = body.lines().last().map_or(0, |last| last.at.number);
        self.assembler.outline.define_macro(&name, parameters, Some(last_line));
        self.macros.entry(name.name).or_default().push(Rc::new(Macro {
            name,
            ignores_case: directive.key().starts_with("%i"),
            is_recursive: directive.key().ends_with("rmacro"),
            arity,
            defaults,
            takes_label: tokens.any(|token| after_percent(token) == Some("00")),
            body,
        }));
        Ok(())
    }

    pub(super) fn undefine_macro(&mut self, mut operands: &[Token], ignores_case: bool) -> Result {
        let name = self.macro_name(&mut operands)?;
        let arity = Arity::read(&mut &self.expand(operands)?[..])?;
        let is_meant = |old: &Macro| old.is_named(&name) && old.ignores_case == ignores_case && old.arity == arity;
        self.macros.entry(name.name).or_default().retain(|old| !is_meant(old));
        Ok(())
    }

    pub(super) fn has_macro(&self, name: &Token, arity: Arity) -> bool {
        self.named(name).any(|definition| definition.arity.overlaps(arity))
    }

    /// The macros of this name, the newest first.
    fn named(&self, name: &Token) -> impl Iterator<Item = &Rc<Macro>> {
        self.macros.get(&name.name).into_iter().flatten().rev().filter(|definition| definition.is_named(name))
    }

    /// `[label [":"]] macro [argument {"," argument}]`. Returns whether the line is that.
    /// `written` is the line before anything in it was expanded.
    pub(super) fn call_macro(&mut self, tokens: &[Token], written: &[Token]) -> Result<bool> {
        let Some(first) = tokens.first().filter(|first| first.is_name() || is_context_local(first)) else {
            return Ok(false);
        };
        let after_label = if tokens.get(1).is_some_and(|second| second.is(":")) { 2 } else { 1 };
        for (label, start) in [(None, 0), (Some(first), after_label)] {
            if let [name, operands @ ..] = &tokens[start..]
                && self.macros.contains_key(&name.name)
                && let Some((definition, arguments)) = self.match_call(name, operands, written.last() != Some(name))
            {
                self.scopes += 1;
                let (name, label) = (name.clone(), label.cloned());
                self.expand_call(Call { definition, name, label, arguments, rotation: 0, number: self.scopes })?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The macro that takes these operands, and its arguments.
    fn match_call(&mut self, name: &Token, operands: &[Token], had_more: bool) -> Option<(Rc<Macro>, Vec<Vec<Token>>)> {
        let is_free = |definition: &&Rc<Macro>| {
            definition.is_recursive || !self.calls.iter().any(|call| Rc::ptr_eq(&call.definition, definition))
        };
        let taking = |count: usize| self.named(name).filter(is_free).find(|it| it.arity.takes(count)).cloned();
        let count = split(operands, usize::MAX).len();
        // A last argument that is empty may count or not, whichever finds a macro. It is never passed.
        let shortened = operands.split_last().filter(|(last, _)| last.is(",") && !self.keeps_empty_arguments);
        let other_count = match shortened {
            Some(_) => Some(count - 1),
            None => (count == 0 && had_more && !self.keeps_empty_arguments).then_some(1),
        };
        let Some(definition) = taking(count).or_else(|| taking(other_count?)) else {
            // A macro may share its name with an instruction or a label.
            let is_label = operands.first().is_some_and(|next| next.is(":"));
            if self.named(name).all(|it| is_free(&it)) && self.named(name).any(|it| it.name.span.line != 0) && !is_label
            {
                let fault =
                    Fault::new(format!("the macro `{name}` does not take {}", counted(count, "argument"))).on(name);
                self.assembler.miscall = Some((name.clone(), fault));
            }
            return None;
        };
        let arity = definition.arity;
        let mut arguments = split(shortened.map_or(operands, |(_, rest)| rest), arity.limit());
        if shortened.is_some() && arguments.is_empty() {
            arguments.push(Vec::new());
        }
        if !definition.defaults.is_empty() {
            arguments.resize(arguments.len().max(arity.least), Vec::new());
            arguments.extend(definition.defaults.iter().skip(arguments.len() - arity.least).cloned());
        }
        Some((definition, arguments))
    }

    fn expand_call(&mut self, call: Call) -> Result {
        let definition = Rc::clone(&call.definition);
        if let Some(label) = call.label.as_ref().filter(|_| !definition.takes_label) {
            let label = self.finish(std::slice::from_ref(label))?;
            self.assembler.define_label(&label[0])?;
        }
        self.assembler.outline.use_macro(&call.name, &definition.name);
        let call_site = self.assembler.reports.call_site;
        // The lines of a standard macro are in no file, so they count as the line that calls it.
        if definition.body.lines().first().is_some_and(|line| line.at.number != 0) {
            self.assembler.reports.call_site = call_site.or(self.assembler.reports.line);
        }
        self.calls.push(call);
        let result = self.run_within(definition.body.clone());
        self.calls.pop();
        self.assembler.reports.call_site = call_site;
        self.flow = Flow::Next;
        result
    }

    pub(super) fn rotate(&mut self, operands: &[Token]) -> Result {
        let steps = self.number(operands)?;
        let Some(call) = self.calls.last_mut().filter(|call| !call.arguments.is_empty()) else {
            return Err(Fault::new("`%rotate` belongs in a macro that was given arguments"));
        };
        call.rotation += steps.rem_euclid(call.arguments.len() as i64) as usize;
        Ok(())
    }

    pub(super) fn repeat(&mut self, directive: &Token, mut operands: &[Token], rest: &mut Block) -> Result {
        take(&mut operands, ".nolist");
        let body = rest.take_body(&["%rep"], &["%endrep"]);
        let body = body.ok_or_else(|| Fault::new("no `%endrep` closes this").on(directive).fatal())?;
        for _ in 0..self.number(operands)? {
            self.repeats += 1;
            let result = self.run_within(body.clone());
            self.repeats -= 1;
            result?;
            if self.flow != Flow::Next || self.assembler.reports.is_aborted {
                break;
            }
        }
        if self.flow == Flow::ExitRep {
            self.flow = Flow::Next;
        }
        Ok(())
    }
}

/// Splits at commas, into at most `limit` arguments. Braces around an argument hide its commas, and are dropped.
fn split(mut tokens: &[Token], limit: usize) -> Vec<Vec<Token>> {
    let mut arguments = Vec::new();
    let mut has_more = !tokens.is_empty();
    while has_more && arguments.len() < limit {
        let mut depth = 0;
        let closing = tokens.iter().position(|token| {
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
            depth <= 0
        });
        let closing = closing.filter(|_| tokens[0].is("{"));
        let from = closing.unwrap_or(0);
        let comma = tokens[from..].iter().position(|token| token.is(",")).map(|distance| from + distance);
        let end = comma.filter(|_| arguments.len() + 1 < limit).unwrap_or(tokens.len());
        arguments.push(tokens[closing.map_or(0..end, |closing| 1..closing)].to_vec());
        has_more = end < tokens.len();
        tokens = &tokens[tokens.len().min(end + 1)..];
    }
    arguments
}
