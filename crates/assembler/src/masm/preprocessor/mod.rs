//! Reads line after line, follows what only rewrites text, and hands on the statements that are left.

mod arguments;
mod conditionals;
mod equates;
mod includes;
mod macros;
mod strings;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::directives::statement::Statements;
use super::directives::{model, statement};
use super::reading::cursor::Cursor;
use super::state::{Context, Scope, Type};
use crate::files::Finder;
use crate::report::{Fault, Result};
use crate::text::{Line, Name, Token};
use conditionals::Condition;
use macros::Macro;

/// Directives for the listing, for warnings or for choices that make no difference here.
const IGNORED: &str = "title subtitle subttl page name echo .list .nolist .xlist .listall .lall .sall .xall .listif \
    .nolistif .lfcond .sfcond .tfcond .listmacro .listmacroall .nolistmacro .cref .nocref .xcref .seq \
    .no87 .mmx pno87 emul noemul smart nosmart warn nowarn multerrs nomulterrs \
    masm51 nomasm51 quirks version display includelib pushcontext popcontext largestack smallstack";

pub(crate) struct Preprocessor<'a> {
    pub(crate) cx: Context,
    statements: Statements,
    finder: &'a Finder<'a>,
    /// The lines of each include, by the number of the file that asks for it and the name that it gives.
    includes: FxHashMap<(usize, String), Rc<[Line]>>,
    macros: FxHashMap<Name, Rc<Macro>>,
    conditions: Vec<Condition>,
    /// How many macros and repeats are being expanded.
    bodies: usize,
    flow: Flow,
}

/// What to do after a line.
#[derive(Default, PartialEq)]
enum Flow {
    #[default]
    Next,
    /// `EXITM`, with the text that a macro function returns.
    ExitMacro(String),
    /// `GOTO` a tag in the macro.
    Goto(Token),
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(cx: Context, finder: &'a Finder<'a>) -> Preprocessor<'a> {
        let (statements, includes, macros, conditions) = Default::default();
        Preprocessor { cx, statements, finder, includes, macros, conditions, bodies: 0, flow: Flow::Next }
    }

    pub(crate) fn run_pass(&mut self, lines: &[Line], defines: &[(String, String)]) {
        self.cx.begin_pass();
        (self.statements, self.conditions, self.flow) = Default::default();
        for (name, text) in defines {
            let name = self.cx.lexer.name(name);
            self.cx.define_text(&name, text).unwrap_or_else(|fault| self.cx.reports.error(fault));
        }
        self.run(lines);
        if !self.cx.reports.is_aborted {
            self.check_conditions_closed();
            self.statements.finish(&mut self.cx);
        }
        self.cx.end_pass();
    }

    fn goes_on(&self) -> bool {
        self.flow == Flow::Next && !self.cx.reports.is_aborted && !self.cx.has_ended
    }

    /// Does something one level deeper in macros and includes.
    fn nested<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let line = self.cx.reports.line;
        self.cx.expansion.enter()?;
        let result = action(self);
        self.cx.expansion.leave();
        self.cx.reports.line = line;
        result
    }

    pub(super) fn run(&mut self, lines: &[Line]) {
        let mut rest = lines;
        while self.goes_on()
            && let Some(line) = rest.split_off_first()
        {
            self.cx.reports.line = Some(line.at);
            let (scope, was_skipping) = (self.cx.names.scope(), self.is_skipping());
            if let Err(fault) = self.line(&line.tokens, &mut rest) {
                self.excuse_names_defined_by(&line.tokens);
                // No later pass would find this again.
                self.cx.reports.error(if self.cx.names.is_in_first_pass_only { fault.fatal() } else { fault });
            }
            if !was_skipping {
                // A procedure's first line belongs to it, and so does its last.
                let scope = Some(self.cx.names.scope()).filter(|&now| now != Scope::Global).unwrap_or(scope);
                self.cx.lines_read.push((scope, Rc::clone(&line.tokens)));
            }
        }
        if self.cx.has_ended {
            let named = rest.iter().filter_map(|line| line.tokens.get(usize::from(line.key(0) == "proc")));
            self.cx.names.past_the_end.extend(named.map(|token| token.name));
        }
    }

    /// `following` is for the statements that take the next lines as their body.
    fn line(&mut self, mut tokens: &[Token], following: &mut &[Line]) -> Result {
        if self.conditional(tokens)? || self.is_skipping() {
            return Ok(());
        }
        while let [name, colon, rest @ ..] = tokens
            && matches!(colon.key(), ":" | "::")
            && !matches!(name.key(), "cs" | "ds" | "es" | "ss")
        {
            let name = self.label_name(name)?;
            self.statements.label(&mut self.cx, &name, colon.is("::"));
            tokens = rest;
            if !tokens.is_empty() && self.conditional(tokens)? {
                return Ok(());
            }
        }
        if tokens.is_empty() || self.textual_statement(tokens, following)? {
            return Ok(());
        }
        match self.expand(tokens)? {
            Some(expanded) if expanded.is_empty() => Ok(()),
            Some(expanded)
                if expanded[0] != tokens[0]
                    && expanded.get(1).is_some_and(|colon| matches!(colon.key(), ":" | "::")) =>
            {
                self.nested(|this| this.line(&expanded, following))
            }
            Some(expanded) if expanded[0] != tokens[0] && self.textual_statement(&expanded, following)? => Ok(()),
            Some(expanded) => self.hand_on(&expanded),
            None => self.hand_on(tokens),
        }
    }

    /// A text equate can supply a label's name.
    fn label_name(&mut self, name: &Token) -> Result<Token> {
        Ok(match self.expand(std::slice::from_ref(name))?.as_deref() {
            Some([only]) if only.is_name() && only.register.is_none() => only.clone(),
            _ => name.clone(),
        })
    }

    /// The statements that need their text as it was written, before text equates are replaced.
    fn textual_statement(&mut self, tokens: &[Token], following: &mut &[Line]) -> Result<bool> {
        let (first, operands) = (&tokens[0], &tokens[1..]);
        let (second, rest) = operands.split_first().map_or(("", operands), |(second, rest)| (second.key(), rest));
        match (first.key(), second) {
            ("%", _) => self.expanded_line(operands, following)?,
            // What follows these is not source, even if it begins with a keyword, as `macro.lib` does.
            ("include", _) if rest.first().is_some_and(|next| !next.follows_blank && next.is(".")) => {
                self.include(operands)?
            }
            ("title" | "subttl", "macro") if !self.cx.is_emu8086() => {}
            (_, "equ") => self.equate(first, rest)?,
            (_, "=") if first.is_name() => self.assign(first, rest)?,
            (_, "textequ" | "catstr" | "substr" | "instr" | "sizestr")
                if first.opcode.is_none() && self.cx.names.symbol(&operands[0]).is_none() =>
            {
                self.string_directive(first, second, rest)?
            }
            (_, "macro") if !first.opcode.is_some_and(|opcode| opcode.is_branch()) => {
                self.define_macro(first, rest, following)?;
            }
            _ if statement::names_something(&self.cx, tokens) => return Ok(false),
            _ if let Some(called) = self.called_macro(first, operands) => _ = self.call_macro(&called, operands)?,
            ("macro", _) => self.define_macro(Cursor::new(operands).name()?, rest, following)?,
            ("rept" | "repeat" | "while" | "irp" | "for" | "irpc" | "forc", _) => {
                self.repeat(first, operands, following)?
            }
            ("exitm", _) => self.exit_macro(operands)?,
            ("goto", _) => self.go_to(operands)?,
            (":", _) if self.is_in_macro() => {}
            ("purge", _) => operands
                .iter()
                .for_each(|name| drop((self.macros.remove(&name.name), self.cx.names.macros.remove(&name.name)))),
            ("include", _) => self.include(operands)?,
            (key, _) if key.starts_with(".err") || key.starts_with("errif") || key == "err" => {
                self.forced_error(first, operands)?;
            }
            // emu8086's own directives choose a kind of file, or start one of its devices.
            ("#", _) => model::emu8086_directive(&mut self.cx, operands)?,
            _ => return Ok(first.opcode.is_none() && Type::declared_by(first.key()).is_none() && is_ignored(first)),
        }
        Ok(true)
    }

    /// A line that begins with `%`: either a listing directive of TASM's, or a line whose text equates are replaced
    /// even within brackets and strings.
    fn expanded_line(&mut self, tokens: &[Token], following: &mut &[Line]) -> Result {
        const LISTING: &str = "out title subttl pagesize newpage list nolist incl noincl macs nomacs conds noconds \
            ctls noctls syms nosyms cref nocref crefall crefref crefuref trunc notrunc bin depth linum pcnt tabsize \
            text pushlctl poplctl";
        let Some(first) = tokens.first() else { return Ok(()) };
        if LISTING.split(' ').any(|word| first.is(word)) {
            return Ok(());
        }
        if !first.follows_blank && matches!(first.key(), "define" | "include" | "macro" | "if" | "assign" | "rep") {
            return Err(
                Fault::new(format!("`%{first}` is NASM's")).help("if the source is for NASM, say --dialect nasm")
            );
        }
        let tokens = self.expand_everywhere(tokens)?;
        self.nested(|this| if tokens.is_empty() { Ok(()) } else { this.line(&tokens, following) })
    }

    fn excuse_names_defined_by(&mut self, tokens: &[Token]) {
        let count = match tokens[0].key() {
            "extrn" | "extern" | "externdef" | "global" | "arg" | "local" | "enum" => tokens.len(),
            "proc" | "label" | "struc" | "segment" => 2,
            _ if tokens.get(1).is_some_and(|second| matches!(second.key(), "proc" | "record" | "enum")) => tokens.len(),
            _ => usize::from(tokens[0].opcode.is_none()),
        };
        tokens.iter().take(count).filter(|token| token.is_name()).for_each(|name| self.cx.reports.excuse(name));
    }

    /// Replaces the text equates within the `<` and `>` of initialisers too, and has the statement assembled.
    fn hand_on(&mut self, tokens: &[Token]) -> Result {
        let expanded = self.expand_literals(tokens, 0)?;
        self.statements.statement(&mut self.cx, expanded.as_deref().unwrap_or(tokens))
    }
}

fn is_ignored(directive: &Token) -> bool {
    directive.is_name() && IGNORED.split(' ').any(|word| directive.is(word))
}
