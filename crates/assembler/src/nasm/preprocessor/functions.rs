//! The preprocessor's functions, such as `%eval()`, and the directives that do the same to strings.

use super::Preprocessor;
use super::conditions::Test;
use crate::nasm::literals::quote;
use crate::report::{Fault, Result, counted};
use crate::text::{Kind, Token, unwrapped};

const DIGITS: &[u8; 64] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_";
const MOST_DIGITS: u64 = 253;

pub(super) fn is_function(token: &Token) -> bool {
    matches!(token.key(), "%abs" | "%cond" | "%count" | "%eval" | "%num" | "%sel" | "%tok")
        || matches!(token.key(), "%str" | "%strcat" | "%strlen" | "%substr")
        || token.key().strip_prefix("%is").and_then(Test::named).is_some()
}

impl Preprocessor<'_, '_> {
    pub(super) fn function(&mut self, name: &Token, arguments: &[Vec<Token>]) -> Result<Vec<Token>> {
        let arguments: Vec<_> = arguments.iter().map(|argument| unwrapped(argument, "{", "}")).collect();
        let all = arguments.join(&self.assembler.sources.comma());
        let text = match (name.key(), &arguments[..]) {
            ("%abs", [number]) => self.number(number)?.unsigned_abs().to_string(),
            ("%cond", [test, yes, no @ ..]) if no.len() < 2 => {
                return Ok(if self.number(test)? != 0 { yes.to_vec() } else { no.concat() });
            }
            ("%sel", [index, choices @ ..]) => {
                let index = usize::try_from(self.number(index)?.wrapping_sub(1)).ok();
                return Ok(index.and_then(|index| choices.get(index)).map_or(Vec::new(), |choice| choice.to_vec()));
            }
            ("%count", _) => arguments.len().to_string(),
            ("%eval", _) => {
                let numbers = arguments.iter().map(|argument| Ok(self.number(argument)?.to_string()));
                numbers.collect::<Result<Vec<_>>>()?.join(",")
            }
            ("%num", [number, options @ ..]) if options.len() < 3 => {
                let mut option = |index: usize, usual| {
                    options.get(index).filter(|given| !given.is_empty()).map_or(Ok(usual), |given| self.number(given))
                };
                let (width, base) = (option(0, -1)?, option(1, 10)?);
                quote(&digits(self.number(number)? as u64, width, base)?)
            }
            ("%substr", [_, _]) => {
                let to_the_end = [all, self.assembler.sources.tokens(",-1")].concat();
                return self.string_function("substr", &to_the_end);
            }
            ("%str" | "%strcat" | "%strlen" | "%substr" | "%tok", _) => {
                return self.string_function(&name.key()[1..], &all);
            }
            (key, _) if let Some(test) = key.strip_prefix("%is").and_then(Test::named) => {
                u8::from(self.holds(test, &all)?).to_string()
            }
            _ => return Err(Fault::new(format!("`{name}` does not take {}", counted(arguments.len(), "argument")))),
        };
        Ok(self.assembler.sources.tokens(&text))
    }

    /// What `str`, `tok`, `strcat`, `strlen` or `substr` makes of operands whose macros are not yet expanded.
    pub(super) fn string_function(&mut self, name: &str, operands: &[Token]) -> Result<Vec<Token>> {
        let operands = self.expand(operands)?;
        let text = match name {
            "str" => return self.stringify(&operands),
            "tok" => String::from_utf8_lossy(&self.string(operands.first())?).into(),
            "strlen" => self.string(operands.first())?.len().to_string(),
            "strcat" => {
                let parts = operands.iter().filter(|token| !token.is(",")).map(|token| self.string(Some(token)));
                quote(&parts.collect::<Result<Vec<_>>>()?.concat())
            }
            _ => quote(&self.substring(&operands)?),
        };
        let tokens = self.assembler.sources.tokens(&text);
        self.charge(&tokens)?;
        Ok(tokens)
    }

    /// `string [","] first ["," length]`, where `first` counts from 1 and a negative length from the end.
    fn substring(&mut self, operands: &[Token]) -> Result<Vec<u8>> {
        let string = self.string(operands.first())?;
        let mut rest = &self.finish(&operands[1..])?[..];
        let mut numbers = [1; 2];
        for (index, number) in numbers.iter_mut().enumerate() {
            if crate::nasm::assembler::expression::take(&mut rest, ",") || index == 0 {
                *number = self.evaluate(&mut rest)?;
            }
        }
        let ([first, length], size) = (numbers, string.len() as i64);
        let start = first.clamp(1, size + 1) - 1;
        let end = if length < 0 { size + length + 1 } else { start.saturating_add(length) };
        Ok(string[start as usize..end.clamp(start, size) as usize].to_vec())
    }

    fn string(&self, token: Option<&Token>) -> Result<Vec<u8>> {
        match token {
            Some(token) if token.kind == Kind::String => Ok(self.assembler.sources.string(token)),
            Some(token) => Err(Fault::new(format!("a string in quotes belongs here, not `{token}`")).on(token)),
            None => Err(Fault::new("a string in quotes is missing")),
        }
    }

    /// The tokens' text, as one string.
    pub(super) fn stringify(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let mut text = Vec::new();
        for token in &*self.finish(tokens)? {
            text.extend((token.follows_blank && !text.is_empty()).then_some(b' '));
            text.extend(self.assembler.sources.as_saved(token));
        }
        Ok(self.assembler.sources.tokens(&quote(&text)))
    }
}

/// Exactly `width` digits, or if that is not positive, at least so many.
fn digits(mut number: u64, width: i64, base: i64) -> Result<Vec<u8>> {
    if !(2..=64).contains(&base) {
        return Err(Fault::new("the base of `%num` is from 2 to 64"));
    }
    let mut digits = Vec::new();
    while (digits.len() as u64) < width.unsigned_abs().min(MOST_DIGITS) || width <= 0 && number != 0 {
        digits.insert(0, DIGITS[(number % base as u64) as usize]);
        number /= base as u64;
    }
    Ok(digits)
}
