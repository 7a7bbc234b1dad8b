//! Tokens, and small helpers for rows of them.

use std::{fmt, ops::Deref, rc::Rc};

use iced_x86::Register;
use vgarun_symbols::SourceLine;

use crate::x86::Opcode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    /// A number with a decimal point.
    Real,
    /// Text in quotes.
    String,
    /// A quote that nothing closes, and the rest of the line.
    OpenString,
    /// Text in angle brackets.
    Literal,
    Punctuation,
}

/// Stands for a name, in whatever letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name(pub(crate) u32);

/// What follows from a token's spelling. It is worked out once for each spelling, and shared.
#[derive(Debug)]
pub(crate) struct Word {
    pub(crate) kind: Kind,
    pub(crate) text: Box<[u8]>,
    /// A name or a punctuation mark in lower case, to compare with keywords.
    pub(crate) key: Box<str>,
    pub(crate) name: Name,
    pub(crate) register: Option<Register>,
    pub(crate) opcode: Option<&'static Opcode>,
    /// A number's value, unless `.RADIX` has been changed.
    pub(crate) number: Option<i64>,
}

/// Some bytes of a line. The line's number is 0 for text that a macro made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) line: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(super) word: Rc<Word>,
    pub(crate) span: Span,
    pub(crate) follows_blank: bool,
}

impl Deref for Token {
    type Target = Word;

    fn deref(&self) -> &Word {
        &self.word
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Token) -> bool {
        Rc::ptr_eq(&self.word, &other.word)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        String::from_utf8_lossy(&self.text).fmt(formatter)
    }
}

impl Token {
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
    pub(crate) fn contents(&self) -> Vec<u8> {
        let is_literal = self.kind == Kind::Literal;
        let escape = if is_literal { b'!' } else { self.text[0] };
        let (mut contents, mut rest) = (Vec::new(), self.inner());
        while let Some(&byte) = rest.split_off_first() {
            contents.push(if byte == escape { rest.split_off_first().copied().unwrap_or(byte) } else { byte });
            if is_literal
                && matches!(byte, b'"' | b'\'')
                && let Some(end) = rest.iter().position(|&next| next == byte)
            {
                contents.extend(rest.split_off(..=end).expect("the closing quote was found"));
            }
        }
        contents
    }

    /// A string or a literal without its first and last character.
    pub(crate) fn inner(&self) -> &[u8] {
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

/// The value of a number such as `10`, `0Ah`, `0x0A`, `1010b` or `12o`.
pub(crate) fn parse_number(text: &[u8], default_radix: u32) -> Option<i64> {
    let text = text.to_ascii_lowercase();
    let (digits, radix) = match &text[..] {
        [b'0', b'x', digits @ .., b'h'] | [b'0', b'x', digits @ ..] | [digits @ .., b'h' | b'r'] => (digits, 16),
        [digits @ .., b'o' | b'q'] => (digits, 8),
        [digits @ .., b'y'] => (digits, 2),
        [digits @ .., b't'] => (digits, 10),
        [digits @ .., b'b'] if default_radix <= 11 => (digits, 2),
        [digits @ .., b'd'] if default_radix <= 13 => (digits, 10),
        digits => (digits, default_radix),
    };
    let add_digit =
        |sum: u64, &digit: &u8| sum.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into());
    let value = digits.iter().filter(|&&digit| digit != b'_').try_fold(0, add_digit)?;
    (!digits.is_empty()).then_some(value as i64)
}

/// The text that the tokens came from, with each run of blanks as one.
pub(crate) fn render(tokens: &[Token]) -> Vec<u8> {
    let mut text = Vec::new();
    for token in tokens {
        if token.follows_blank && !text.is_empty() {
            text.push(b' ');
        }
        text.extend_from_slice(&token.text);
    }
    text
}

/// The same, for a message.
pub(crate) fn show(tokens: &[Token]) -> String {
    String::from_utf8_lossy(&render(tokens)).into()
}

pub(crate) fn span_of(tokens: &[Token]) -> Span {
    match tokens {
        [first, .., last] if first.span.line == last.span.line => Span { end: last.span.end, ..first.span },
        [first, ..] => first.span,
        [] => Span::default(),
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
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" => depth -= 1,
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
