//! `EQU` and `=`, and the replacing of text equates and macro functions in a line.

use std::rc::Rc;

use iced_x86::Register;

use super::Preprocessor;
use crate::limits;
use crate::masm::state::{Meaning, Role, Text, Value, ValueKind};
use crate::report::{Fault, Result};
use crate::text::{Kind, Name, Token, render};

impl Preprocessor<'_> {
    /// `name EQU something`: a number or an address if it can be one, and otherwise text.
    pub(super) fn equate(&mut self, name: &Token, operands: &[Token]) -> Result {
        if let [literal] = operands
            && literal.kind == Kind::Literal
        {
            return self.cx.define_text(name, &literal.contents());
        }
        // In IDEAL mode every EQU is text, unless that would lose the place that it speaks of.
        let is_text = match operands {
            [only] => only.kind == Kind::String || only.opcode.is_some() && self.cx.names.symbol(only).is_none(),
            _ => false,
        } || self.cx.settings.is_ideal && !operands.iter().any(|token| token.is("$") || token.is("this"));
        let value = if is_text { None } else { self.equated_value(operands)? };
        let Some(value) = value else { return self.cx.define_text(name, &render(operands)) };
        if value.is_unknown() && self.cx.pass > 1 {
            // If it is only waiting for a later name, another pass follows and this is forgotten.
            let fault = Fault::new(format!("`{name}` depends on a name that is defined in terms of itself"));
            self.cx.reports.error(fault.on(name));
        }
        let scope = self.cx.names.scope_for(name);
        let earlier = self.cx.names.symbols.get(scope, name.name).filter(|earlier| earlier.pass == self.cx.pass);
        let was_text = earlier.is_some_and(|earlier| matches!(earlier.meaning, Meaning::Text(_)));
        let role = if was_text || !value.is_constant() { Role::Changeable } else { Role::Constant };
        self.cx.define(name, scope, role, Meaning::Value(Value { is_forward: false, ..value }))
    }

    fn equated_value(&mut self, operands: &[Token]) -> Result<Option<Value>> {
        let expanded = self.expand(operands)?;
        let value = self.cx.evaluate(expanded.as_deref().unwrap_or(operands)).ok();
        Ok(value.filter(|value| {
            let is_register = matches!(value.kind, ValueKind::Register(_));
            !is_register && !value.has_registers() && value.segment == Register::None
        }))
    }

    /// `name = number`.
    pub(super) fn assign(&mut self, name: &Token, operands: &[Token]) -> Result {
        let value = Value { is_forward: false, ..self.expanded_value(operands)? };
        let name = self.assigned_name(name);
        self.cx.define(&name, self.cx.names.scope_for(&name), Role::Changeable, Meaning::Value(value))
    }

    /// A text equate that is one name stands for that name on the left of `=`.
    fn assigned_name(&self, name: &Token) -> Token {
        match self.cx.names.text_of(name).as_ref().map(|text| &text.tokens[..]) {
            Some([only]) if only.is_name() => only.clone(),
            _ => name.clone(),
        }
    }

    pub(crate) fn expanded_value(&mut self, tokens: &[Token]) -> Result<Value> {
        let expanded = self.expand(tokens)?;
        self.cx.evaluate(expanded.as_deref().unwrap_or(tokens))
    }

    pub(super) fn expanded_constant(&mut self, tokens: &[Token]) -> Result<i64> {
        let expanded = self.expand(tokens)?;
        self.cx.constant(expanded.as_deref().unwrap_or(tokens))
    }

    /// The tokens with their text equates and macro functions replaced, or `None` if they have none.
    pub(super) fn expand(&mut self, tokens: &[Token]) -> Result<Option<Vec<Token>>> {
        let is_replaced = |(at, token): (usize, &Token)| {
            token.is_name() && (self.cx.names.text_of(token).is_some() || self.is_function_call(&tokens[at..]))
        };
        if !tokens.iter().enumerate().any(is_replaced) {
            return Ok(None);
        }
        let mut expanded = Vec::with_capacity(2 * tokens.len());
        self.expand_into(tokens, &mut expanded, &mut Vec::new())?;
        Ok(Some(expanded))
    }

    /// `chain` has the names whose text this is within.
    fn expand_into(&mut self, mut tokens: &[Token], expanded: &mut Vec<Token>, chain: &mut Vec<Name>) -> Result {
        while let [token, rest @ ..] = tokens {
            let start = expanded.len();
            let text = if let Some(text) = token.is_name().then(|| self.cx.names.text_of(token)).flatten() {
                tokens = rest;
                text
            } else if self.is_function_call(tokens) {
                let text = self.call_function(&mut tokens)?;
                Rc::new(Text { tokens: self.cx.lexer.tokens(&text), text })
            } else {
                expanded.push(token.clone());
                tokens = rest;
                continue;
            };
            if chain.len() == limits::EXPRESSION_DEPTH {
                return Err(Fault::new(match chain.contains(&token.name) {
                    true => format!("`{token}` is defined in terms of itself"),
                    false => format!("text equates may be nested only {} deep", chain.len()),
                })
                .fatal());
            }
            self.cx.expansion.count_bytes(text.text.len() + size_of::<Token>())?;
            chain.push(token.name);
            self.expand_into(&text.tokens, expanded, chain).map_err(|fault| fault.on(token))?;
            chain.pop();
            if let Some(first) = expanded.get_mut(start) {
                first.follows_blank = token.follows_blank;
            }
            if chain.is_empty() {
                expanded[start..].iter_mut().for_each(|replacement| replacement.span = token.span);
            }
        }
        Ok(())
    }

    /// The tokens with the same done within each literal, or `None` if that changes none.
    pub(super) fn expand_literals(&mut self, tokens: &[Token], depth: usize) -> Result<Option<Vec<Token>>> {
        let mut changed = None;
        for (at, literal) in
            tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Literal && depth <= limits::EXPRESSION_DEPTH)
        {
            let inner = self.cx.lexer.tokens(literal.inner());
            let expanded = self.expand(&inner)?;
            if let Some(inner) = self.expand_literals(expanded.as_deref().unwrap_or(&inner), depth + 1)?.or(expanded) {
                let text = format!("<{}>", render(&inner));
                changed.get_or_insert_with(|| tokens.to_vec())[at] =
                    self.cx.lexer.words.token(Kind::Literal, &text).at(literal.span);
            }
        }
        Ok(changed)
    }
}
