//! Tokens, and small helpers for rows of them.

use std::rc::Rc;

use derive_more::{Deref, Display};
use iced_x86::Register;
use vgarun_object::source::{Kind, SourceLine, Span};

use crate::x86::Opcode;

/// Stands for a name, in whatever letter case unless the module minds that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name(pub(crate) u32);

/// What follows from a token's spelling. It is worked out once for each spelling, and shared.
#[derive(Debug)]
pub(crate) struct Word {
    pub(crate) kind: Kind,
    pub(crate) text: Box<str>,
    /// A name or a punctuation mark in lower case, to compare with keywords.
    pub(crate) key: Box<str>,
    pub(crate) name: Name,
    pub(crate) register: Option<Register>,
    pub(crate) opcode: Option<&'static Opcode>,
    /// A number's value, unless `.RADIX` has been changed.
    pub(crate) number: Option<i64>,
}

#[derive(Clone, Debug, Deref, Display)]
#[display("{}", word.text)]
pub(crate) struct Token {
    #[deref(forward)]
    pub(super) word: Rc<Word>,
    pub(crate) span: Span,
    pub(crate) follows_blank: bool,
}

impl PartialEq for Token {
    fn eq(&self, other: &Token) -> bool {
        Rc::ptr_eq(&self.word, &other.word)
    }
}

impl Token {
    /// The same token, as if it stood there.
    pub(crate) fn at(self, span: Span) -> Token {
        Token { span, ..self }
    }

    pub(crate) fn key(&self) -> &str {
        &self.word.key
    }

    pub(crate) fn is(&self, key: &str) -> bool {
        self.key() == key
    }

    pub(crate) fn is_name(&self) -> bool {
        self.kind == Kind::Name
    }

    /// What lies between the quotes of a string, where two quotes stand for one, or between the brackets of a literal,
    /// where `!` takes the next character as it is, unless it stands in a string.
    pub(crate) fn contents(&self) -> String {
        let is_literal = self.kind == Kind::Literal;
        let escape = if is_literal { '!' } else { char::from(self.text.as_bytes()[0]) };
        let (mut contents, mut rest) = (String::new(), self.inner().chars());
        while let Some(character) = rest.next() {
            contents.push(if character == escape { rest.next().unwrap_or(character) } else { character });
            if is_literal
                && matches!(character, '"' | '\'')
                && let Some((quoted, after)) = rest.as_str().split_once(character)
            {
                contents.extend(quoted.chars().chain([character]));
                rest = after.chars();
            }
        }
        contents
    }

    /// A string or a literal without its first and last character.
    pub(crate) fn inner(&self) -> &str {
        &self.text[1..self.text.len() - 1]
    }
}

/// One statement.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Never empty.
    pub(crate) tokens: Rc<[Token]>,
    pub(crate) at: SourceLine,
}

impl Line {
    /// The key of a token, or nothing past the end.
    pub(crate) fn key(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", Token::key)
    }
}

/// The text that the tokens came from, with each run of blanks as one.
pub(crate) fn render(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_blank && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

pub(crate) fn span_of(tokens: &[Token]) -> Span {
    match tokens {
        [first, .., last] if (first.span.file, first.span.line) == (last.span.file, last.span.line) => {
            Span { end: last.span.end, ..first.span }
        }
        [first, ..] => first.span,
        [] => Span::default(),
    }
}

/// The tokens without the pair of brackets around them, if they have that.
pub(crate) fn unwrapped<'t>(tokens: &'t [Token], opening: &str, closing: &str) -> &'t [Token] {
    match tokens {
        [first, inner @ .., last] if first.is(opening) && last.is(closing) => inner,
        _ => tokens,
    }
}

/// Splits at the first wanted token that lies outside all brackets.
pub(crate) fn split_at_top(
    tokens: &[Token],
    is_wanted: impl Fn(&Token) -> bool,
) -> Option<(&[Token], &Token, &[Token])> {
    let mut depth = 0;
    let at = tokens.iter().position(|token| {
        match &*token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => return depth <= 0 && is_wanted(token),
        }
        false
    })?;
    Some((&tokens[..at], &tokens[at], &tokens[at + 1..]))
}

/// The items of a list with commas. An empty row has none.
pub(crate) fn split_list(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut rest = Some(tokens).filter(|tokens| !tokens.is_empty());
    std::iter::from_fn(move || {
        let tokens = rest.take()?;
        let Some((item, _, after)) = split_at_top(tokens, |token| token.is(",")) else { return Some(tokens) };
        rest = Some(after);
        Some(item)
    })
}
