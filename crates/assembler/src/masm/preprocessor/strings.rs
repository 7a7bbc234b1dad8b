//! The directives and functions that work on text: `TEXTEQU`, `CATSTR`, `SUBSTR`, `INSTR` and `SIZESTR`.

use super::Preprocessor;
use super::arguments::substitute;
use crate::masm::state::{Meaning, Role, Value};
use crate::report::{Fault, Result, counted};
use crate::text::{Kind, Token, render, split_list};

impl Preprocessor<'_> {
    /// `<text>`, `%number`, or the name of a text equate.
    pub(super) fn text_item(&mut self, tokens: &[Token]) -> Result<String> {
        Ok(match tokens {
            [literal] if literal.kind == Kind::Literal => literal.contents(),
            [name] if let Some(text) = self.cx.names.text_of(name) => text.text.clone(),
            [percent, expression @ ..] if percent.is("%") => self.text_of_expression(expression)?,
            _ => render(self.expand(tokens)?.as_deref().unwrap_or(tokens)),
        })
    }

    /// What `%` makes of an expression: the text of a text equate, or else a number's digits.
    pub(super) fn text_of_expression(&mut self, tokens: &[Token]) -> Result<String> {
        match (self.expanded_constant(tokens), tokens) {
            (Ok(number), _) if self.cx.settings.radix == 16 => Ok(format!("0{number:X}")),
            (Ok(number), _) if self.cx.settings.radix != 10 => Ok(format!("{number}t")),
            (Ok(number), _) => Ok(number.to_string()),
            (Err(_), [name]) if let Some(text) = self.cx.names.text_of(name) => Ok(text.text.clone()),
            (Err(fault), _) => Err(fault),
        }
    }

    pub(super) fn string_directive(&mut self, name: &Token, directive: &str, operands: &[Token]) -> Result {
        let items: Vec<_> = split_list(operands).map(|item| self.text_item(item)).collect::<Result<_>>()?;
        let text = self.string_function(directive, &items)?;
        if matches!(directive, "instr" | "sizestr") {
            let number = Value::number(text.parse().expect("these two give a number"));
            return self.cx.define(name, self.cx.names.scope_for(name), Role::Changeable, Meaning::Value(number));
        }
        self.cx.define_text(name, &text)
    }

    pub(super) fn string_function(&mut self, function: &str, items: &[String]) -> Result<String> {
        Ok(match (function, items) {
            ("textequ" | "catstr", _) => items.concat(),
            ("sizestr", []) => "0".into(),
            ("sizestr", [text]) => text.chars().count().to_string(),
            ("substr", [text, start, length @ ..]) if length.len() <= 1 => {
                let rest = self.text_from(text, start)?;
                let count = length.first().map(|length| self.number_in(length)).transpose()?;
                let length = count.map_or(Some(rest.len()), |count| byte_offset(rest, count));
                rest[..length.ok_or_else(|| Fault::new("SUBSTR reaches past the end of its text"))?].into()
            }
            ("instr", [start @ .., text, wanted]) if start.len() <= 1 => {
                let rest = start.iter().find(|start| !start.is_empty()).map(|start| self.text_from(text, start));
                let rest = rest.transpose()?.unwrap_or(text);
                let found = rest.find(wanted).filter(|_| !wanted.is_empty());
                found.map_or(0, |at| text[..text.len() - rest.len() + at].chars().count() + 1).to_string()
            }
            _ => {
                return Err(Fault::new(format!(
                    "{} cannot take {}",
                    function.to_uppercase(),
                    counted(items.len(), "operand")
                )));
            }
        })
    }

    /// The text from a position on, counted from 1.
    fn text_from<'t>(&mut self, text: &'t str, position: &str) -> Result<&'t str> {
        let rest = self.number_in(position)?.checked_sub(1).and_then(|start| text.get(byte_offset(text, start)?..));
        rest.ok_or_else(|| Fault::new("this position lies outside the text").help("the first character is number 1"))
    }

    fn number_in(&mut self, text: &str) -> Result<usize> {
        let tokens = self.cx.lexer.tokens(text);
        Ok(usize::try_from(self.expanded_constant(&tokens)?).unwrap_or(usize::MAX))
    }

    /// Replaces text equates even within literals, and within strings where `&` marks them.
    pub(super) fn expand_everywhere(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let text = substitute(&render(tokens), |name, _| {
            let name = self.cx.lexer.tokens(name).pop()?;
            self.cx.names.text_of(&name).map(|text| text.text.clone())
        });
        self.cx.expansion.count_bytes(text.len())?;
        Ok(self.cx.lexer.tokens(&text))
    }
}

/// Where the text goes on after so many characters.
fn byte_offset(text: &str, characters: usize) -> Option<usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(characters)
}
