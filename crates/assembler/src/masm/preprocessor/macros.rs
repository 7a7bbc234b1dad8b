//! Macros and repeat blocks, which are both a body of lines with names to replace in it.

use std::rc::Rc;

use super::arguments::substitute;
use super::{Flow, Preprocessor};
use crate::limits;
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{MacroText, Type};
use crate::report::{Fault, Result};
use crate::text::{Kind, Line, Token, render, split_at_top, split_list};

pub(crate) struct Macro {
    name: Token,
    /// The pass that last defined it.
    pub(crate) pass: u32,
    body: Body,
    /// Whether it returns text with `EXITM <...>`, and so is called with brackets from within a line.
    is_function: bool,
}

struct Body {
    parameters: Vec<Parameter>,
    /// The names that each expansion replaces with new ones.
    locals: Vec<Token>,
    lines: Vec<Line>,
}

struct Parameter {
    name: Token,
    default: String,
    is_required: bool,
    /// Whether it takes all the remaining arguments.
    is_rest: bool,
}

impl Preprocessor<'_> {
    pub(super) fn is_in_macro(&self) -> bool {
        self.bodies > 0
    }

    pub(super) fn define_macro(&mut self, name: &Token, operands: &[Token], following: &mut &[Line]) -> Result {
        let lines = take_body(following, name)?;
        self.cx.expansion.count_lines(lines.len() / 16)?;
        let returns_text = |line: &Line| line.key(0) == "exitm" && line.tokens.len() > 1;
        let is_function = lines.iter().any(returns_text);
        let body = Body::new(self.parameters(operands)?, lines);
        self.cx.names.macros.insert(name.name, name.clone());
        let (parameters, locals) = (body.parameters.iter().map(|it| it.name.clone()).collect(), body.locals.clone());
        let (scope, lines) = (self.cx.names.scope(), lines.into());
        self.cx.macros_read.push(MacroText { name: name.clone(), scope, parameters, locals, lines });
        self.macros
            .insert(name.name, Rc::new(Macro { name: name.clone(), pass: self.cx.names.stamp(), body, is_function }));
        Ok(())
    }

    fn parameters(&mut self, tokens: &[Token]) -> Result<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for item in split_list(tokens) {
            let mut cursor = Cursor::new(item);
            while cursor.peek().is_some() {
                let name = cursor.name()?.clone();
                let mut parameter = Parameter { name, default: String::new(), is_required: false, is_rest: false };
                if cursor.eat(":") {
                    match cursor.next().map_or("", Token::key) {
                        "req" => parameter.is_required = true,
                        "vararg" | "rest" => parameter.is_rest = true,
                        "=" => {
                            parameter.default =
                                self.text_item(std::mem::replace(&mut cursor, Cursor::new(&[])).rest())?
                        }
                        _ => {
                            return Err(
                                Fault::new("a macro's parameter can be `:REQ`, `:VARARG` or `:=<default>`").over(item)
                            );
                        }
                    }
                }
                parameters.push(parameter);
            }
        }
        Ok(parameters)
    }

    /// The macro that a statement calls. As in emu8086 it may be defined further down, unless it hides an instruction.
    pub(super) fn called_macro(&self, name: &Token, operands: &[Token]) -> Option<Rc<Macro>> {
        let found = self.macros.get(&name.name).filter(|_| name.is_name())?;
        let is_function_call = found.is_function && operands.first().is_some_and(|open| open.is("("));
        (!is_function_call && (found.pass >= self.cx.pass || name.opcode.is_none())).then(|| Rc::clone(found))
    }

    pub(super) fn call_macro(&mut self, called: &Macro, operands: &[Token]) -> Result<String> {
        let parameters = &called.body.parameters;
        let takes_rest = parameters.last().is_some_and(|last| last.is_rest);
        let mut arguments =
            self.nested(|this| this.macro_arguments(operands, parameters.len() - usize::from(takes_rest)))?;
        if arguments.len() > parameters.len() {
            if takes_rest {
                let rest = arguments.split_off(parameters.len() - 1).join(",");
                arguments.push(rest);
            } else if arguments[parameters.len()..].iter().any(|argument| !argument.is_empty()) {
                let message =
                    format!("`{}` takes {} arguments, so the others are ignored", called.name, parameters.len());
                self.cx.reports.warn(Fault::new(message).help("an argument with commas in it goes in `<` and `>`"));
            }
        }
        let call_site = self.cx.reports.call_site;
        self.cx.reports.call_site = call_site.or(self.cx.reports.line);
        let returned = self.expand_body(&called.body, arguments);
        self.cx.reports.call_site = call_site;
        Ok(returned?.unwrap_or_default())
    }

    pub(super) fn is_function_call(&self, tokens: &[Token]) -> bool {
        let [name, open, ..] = tokens else { return false };
        open.is("(")
            && (matches!(name.key(), "@catstr" | "@substr" | "@instr" | "@sizestr")
                || self.macros.get(&name.name).is_some_and(|found| found.is_function))
    }

    /// Takes a call of a macro function from the front of `tokens`, and gives the text that it returns.
    pub(super) fn call_function(&mut self, tokens: &mut &[Token]) -> Result<String> {
        let name = &tokens[0];
        let mut depth = 0;
        let close = tokens[1..].iter().position(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0
        });
        let close = 1 + close.ok_or_else(|| Fault::new(format!("the call of `{name}` has no `)`")).on(name))?;
        let operands = &tokens[2..close];
        *tokens = &tokens[close + 1..];
        match self.macros.get(&name.name).cloned() {
            Some(called) => self.call_macro(&called, operands),
            None => self.nested(|this| {
                this.macro_arguments(operands, 0).and_then(|items| this.string_function(&name.key()[1..], &items))
            }),
        }
    }

    /// Assembles a body once. Gives the text of its `EXITM`, if it ended by one.
    fn expand_body(&mut self, body: &Body, mut arguments: Vec<String>) -> Result<Option<String>> {
        arguments.resize(body.parameters.len(), String::new());
        let mut replacements = Vec::new();
        for (parameter, argument) in body.parameters.iter().zip(arguments) {
            if argument.is_empty() && parameter.is_required {
                return Err(Fault::new(format!("the macro needs an argument for `{}`", parameter.name)));
            }
            replacements
                .push((&parameter.name, if argument.is_empty() { parameter.default.clone() } else { argument }));
        }
        replacements.extend(body.locals.iter().map(|local| (local, self.cx.make_up_name().to_string())));
        self.cx.expansion.count_lines(body.lines.len().max(1) + body.locals.len())?;
        let mut lines = Vec::with_capacity(body.lines.len());
        for line in &body.lines {
            lines.extend(self.with_replacements(line, &replacements)?);
        }
        self.nested(|this| {
            this.bodies += 1;
            let returned = this.run_body(&lines);
            this.bodies -= 1;
            returned
        })
    }

    fn with_replacements(&mut self, line: &Line, replacements: &[(&Token, String)]) -> Result<Option<Line>> {
        let may_change = |token: &Token| match token.kind {
            Kind::Name => {
                replacements.iter().any(|(name, _)| name.name == token.name) || token.key().contains(['%', '&'])
            }
            Kind::String => token.text.contains('&'),
            kind => kind == Kind::Literal,
        };
        self.cx.expansion.count_bytes(line.tokens.len())?;
        if replacements.is_empty() || !line.tokens.iter().any(may_change) {
            return Ok(Some(line.clone()));
        }
        let minds_case = self.cx.settings.minds_case;
        let mut room = limits::EXPANDED_BYTES;
        // To MASM 5, and to TASM outside IDEAL mode, `.key` is one word. So it stays a field beside a parameter `key`.
        let keeps_fields = self.cx.settings.is_one_pass && !self.cx.settings.is_ideal;
        let text = substitute(&render(&line.tokens), |word, follows_dot| {
            let (name, text) = replacements.iter().find(|(name, _)| {
                if minds_case { &*name.text == word } else { name.text.eq_ignore_ascii_case(word) }
            })?;
            if follows_dot && keeps_fields && self.cx.types.has_field(name) {
                return None;
            }
            (room > 0).then(|| text.clone()).inspect(|text| room = room.saturating_sub(text.len()))
        });
        self.cx.expansion.count_bytes(text.len())?;
        let tokens = self.cx.lexer.tokens(&text);
        Ok((!tokens.is_empty()).then(|| Line { tokens: tokens.into(), at: line.at }))
    }

    fn run_body(&mut self, lines: &[Line]) -> Result<Option<String>> {
        let conditions = self.conditions.len();
        let mut rest = lines;
        loop {
            self.run(rest);
            match std::mem::take(&mut self.flow) {
                Flow::ExitMacro(text) => {
                    self.leave_conditions(conditions);
                    return Ok(Some(text));
                }
                Flow::Goto(tag) => {
                    self.leave_conditions(conditions);
                    let at = lines.iter().position(|line| line.key(0) == ":" && line.key(1) == tag.key());
                    rest = &lines[at.ok_or_else(|| Fault::new(format!("the macro has no line `:{tag}`")))?..];
                    self.cx.expansion.count_lines(lines.len())?;
                }
                flow => {
                    self.flow = flow;
                    return Ok(None);
                }
            }
        }
    }

    pub(super) fn exit_macro(&mut self, operands: &[Token]) -> Result {
        if !self.is_in_macro() {
            return Err(Fault::new("EXITM can stand only in a macro"));
        }
        self.flow = Flow::ExitMacro(self.text_item(operands)?);
        Ok(())
    }

    pub(super) fn go_to(&mut self, operands: &[Token]) -> Result {
        if !self.is_in_macro() {
            return Err(
                Fault::new("GOTO can stand only in a macro").help("the instruction that goes to a label is `jmp`")
            );
        }
        self.flow = Flow::Goto(Cursor::new(operands).name()?.clone());
        Ok(())
    }

    /// `REPT`, `WHILE`, `IRP` and `IRPC`, under any of their names.
    pub(crate) fn repeat(&mut self, directive: &Token, operands: &[Token], following: &mut &[Line]) -> Result {
        let lines = take_body(following, directive)?;
        let goes_on = |this: &mut Self, body: &Body, argument: String| {
            Result::Ok(this.expand_body(body, vec![argument])?.is_none() && this.goes_on())
        };
        if matches!(directive.key(), "rept" | "repeat" | "while") {
            let body = Body::new(Vec::new(), lines);
            let mut rounds = if directive.is("while") { 0..i64::MAX } else { 0..self.expanded_constant(operands)? };
            while rounds.next().is_some()
                && (!directive.is("while") || self.expanded_constant(operands)? != 0)
                && goes_on(self, &body, String::new())?
            {}
            return Ok(());
        }
        let (parameter, _, list) = split_at_top(operands, |token| token.is(",")).ok_or_else(|| {
            Fault::new("this needs a name and a list").help(format!("write `{directive} name, <a, b>`"))
        })?;
        let body = Body::new(self.parameters(parameter)?, lines);
        let items = if matches!(directive.key(), "irpc" | "forc") {
            let text = match list {
                [only] if only.kind == Kind::Literal => only.contents(),
                _ => render(list),
            };
            text.chars().map(String::from).collect()
        } else {
            let text = self.text_item(list)?;
            let tokens = self.cx.lexer.tokens(&text);
            self.macro_arguments(&tokens, 0)?
        };
        for item in items {
            if !goes_on(self, &body, item)? {
                break;
            }
        }
        Ok(())
    }
}

impl Body {
    fn new(parameters: Vec<Parameter>, lines: &[Line]) -> Body {
        let is_local = |line: &&Line| line.key(0) == "local" && !line.tokens.iter().any(|token| token.is(":"));
        let declarations = lines.iter().take_while(is_local);
        let locals = declarations.clone().flat_map(|line| &line.tokens[1..]).filter(|token| token.is_name());
        Body { parameters, locals: locals.cloned().collect(), lines: lines[declarations.count()..].into() }
    }
}

/// Takes the lines up to the `ENDM` of the block that `opener` begins.
fn take_body<'l>(following: &mut &'l [Line], opener: &Token) -> Result<&'l [Line]> {
    let mut depth = 1;
    let end = following.iter().position(|line| {
        let skipped = match (line.key(0), line.key(1)) {
            ("%", _) => 1,
            (_, ":") => 2,
            _ => 0,
        };
        match (line.key(skipped), line.key(skipped + 1)) {
            (_, "equ" | "=" | "proc" | "endp") => {}
            (_, second) if Type::declared_by(second).is_some() => {}
            (_, "macro") | ("macro" | "rept" | "repeat" | "while" | "irp" | "irpc" | "for" | "forc", _) => depth += 1,
            ("endm", _) | (_, "endm") => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    let end = end.ok_or_else(|| {
        let fault = Fault::new(format!("`{opener}` has no ENDM")).on(opener).fatal();
        fault.help("end a macro or a repeat block with ENDM, and a label with a colon")
    })?;
    let body = &following[..end];
    *following = &following[end + 1..];
    Ok(body)
}
