//! Cuts one line into tokens.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::token::{Kind, Name, Span, Token, Word, parse_number};
use crate::x86::{Opcode, register_named};

const PAIRS: [&[u8]; 9] = [b"==", b"!=", b"<=", b">=", b"&&", b"||", b"<<", b">>", b"::"];
/// Text pasted from a web page has these where it seems to have blanks.
const INVISIBLE: [&[u8]; 4] = ["\u{A0}".as_bytes(), "\u{200B}".as_bytes(), "\u{FEFF}".as_bytes(), b"\xA0"];

#[derive(Default)]
pub(crate) struct Lexer {
    words: FxHashMap<Box<[u8]>, Rc<Word>>,
    names: FxHashMap<Box<str>, Name>,
    /// TASM lets a name have `%` and `&` in it. For emu8086 those are operators.
    pub(crate) has_plain_names: bool,
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@' | b'$' | b'?' | 0x80..)
}

impl Lexer {
    /// The tokens of text that has no line of its own.
    pub(crate) fn tokens(&mut self, text: &[u8]) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.append(text, 0, &mut tokens);
        tokens
    }

    /// A token for a name that the assembler makes up.
    pub(crate) fn name(&mut self, text: &str) -> Token {
        self.name_from(text.as_bytes())
    }

    pub(super) fn name_from(&mut self, text: &[u8]) -> Token {
        Token { word: self.word(Kind::Name, text), span: Span::default(), follows_blank: true }
    }

    /// Adds the tokens of a line, up to its comment.
    pub(crate) fn append(&mut self, text: &[u8], line: u32, tokens: &mut Vec<Token>) {
        let mut at = 0;
        let mut follows_blank = true;
        let mut has_literals = true;
        while let Some(&byte) = text.get(at).filter(|&&byte| byte != b';') {
            let rest = &text[at..];
            if let Some(blank) = blank_length(rest) {
                (at, follows_blank) = (at + blank, true);
                continue;
            }
            let follows_operand = !follows_blank && (is_name_byte(text[at - 1]) || b"])".contains(&text[at - 1]));
            let (kind, length) = match byte {
                b'0'..=b'9' => number(rest),
                b'\'' | b'"' => string_length(rest).map_or((Kind::OpenString, rest.len()), |end| (Kind::String, end)),
                b'.' if !follows_operand && rest.get(1).is_some_and(|&next| is_name_byte(next)) => {
                    (Kind::Name, 1 + self.name_length(&rest[1..], !has_literals))
                }
                b'<' if has_literals => literal_length(rest).map_or_else(
                    || {
                        // Searching again from each later `<` would take quadratic time.
                        has_literals = false;
                        punctuation(rest)
                    },
                    |length| (Kind::Literal, length),
                ),
                // The blank in `dw ?` is often left out.
                b'd' | b'D'
                    if matches!(rest[1..], [b'b' | b'B' | b'w' | b'W', b'?', ..])
                        && self.name_length(rest, false) == 3 =>
                {
                    (Kind::Name, 2)
                }
                _ if is_name_byte(byte) => (Kind::Name, self.name_length(rest, !has_literals)),
                _ => punctuation(rest),
            };
            let word = self.word(kind, &rest[..length]);
            has_literals &=
                byte != b'.' || !matches!(&*word.key, ".if" | ".elseif" | ".while" | ".until" | ".untilcxz");
            tokens.push(Token {
                word,
                span: Span { line, start: at as u32, end: (at + length) as u32 },
                follows_blank,
            });
            (at, follows_blank) = (at + length, false);
        }
    }

    fn name_length(&self, text: &[u8], is_condition: bool) -> usize {
        let is_plain = self.has_plain_names || is_condition;
        let continues = |at: usize| match text[at] {
            b'%' | b'&' => !is_plain && text.get(at + 1).is_some_and(|&next| is_name_byte(next)),
            0xC2 => text.get(at + 1) != Some(&0xA0),
            byte => is_name_byte(byte),
        };
        (1..text.len()).find(|&at| !continues(at)).unwrap_or(text.len())
    }

    fn word(&mut self, kind: Kind, text: &[u8]) -> Rc<Word> {
        if let Some(word) = self.words.get(text).filter(|word| word.kind == kind) {
            return Rc::clone(word);
        }
        let key: Box<str> = match kind {
            Kind::Name | Kind::Punctuation => text.iter().map(|byte| char::from(byte.to_ascii_lowercase())).collect(),
            _ => "\"".into(),
        };
        let next_name = Name(self.names.len() as u32);
        let word = Rc::new(Word {
            kind,
            text: text.into(),
            name: *self.names.entry(key.clone()).or_insert(next_name),
            register: register_named(&key),
            opcode: Opcode::named(&key),
            number: (kind == Kind::Number).then(|| parse_number(text, 10)).flatten(),
            key,
        });
        self.words.insert(text.into(), Rc::clone(&word));
        word
    }
}

fn blank_length(text: &[u8]) -> Option<usize> {
    match text[0] {
        ..=b' ' => Some(1),
        0x80.. => INVISIBLE.iter().find(|blank| text.starts_with(blank)).map(|blank| blank.len()),
        _ => None,
    }
}

fn punctuation(text: &[u8]) -> (Kind, usize) {
    (Kind::Punctuation, if PAIRS.iter().any(|pair| text.starts_with(pair)) { 2 } else { 1 })
}

fn number(text: &[u8]) -> (Kind, usize) {
    let skip =
        |from: usize, wanted: fn(&u8) -> bool| from + text[from..].iter().take_while(|byte| wanted(byte)).count();
    let whole = skip(0, u8::is_ascii_digit);
    if text.get(whole) == Some(&b'.') {
        let fraction = skip(whole + 1, u8::is_ascii_digit);
        let end = match text[fraction..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] => {
                skip(fraction + 2, u8::is_ascii_digit)
            }
            _ => fraction,
        };
        if !text.get(end).is_some_and(|&next| is_name_byte(next)) {
            return (Kind::Real, end);
        }
    }
    let end = skip(whole, |&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // The blank in `10 dup` is often left out.
    (Kind::Number, if text[..end].to_ascii_lowercase().ends_with(b"dup") { end - 3 } else { end })
}

fn string_length(text: &[u8]) -> Option<usize> {
    let quote = text[0];
    let mut at = 1;
    while let Some(distance) = text[at..].iter().position(|&byte| byte == quote) {
        at += distance + 1;
        if text.get(at) != Some(&quote) {
            return Some(at);
        }
        at += 1;
    }
    // Three quotes can only mean the quote itself.
    text.starts_with(&[quote; 3]).then_some(3)
}

fn literal_length(text: &[u8]) -> Option<usize> {
    let scan = |heeds_quotes: bool| {
        let (mut at, mut depth) = (0, 0);
        while at < text.len() {
            match text[at] {
                b'<' => depth += 1,
                b'>' if depth == 1 => return Some(at + 1),
                b'>' => depth -= 1,
                b'!' if heeds_quotes => at += 1,
                b'\'' | b'"' if heeds_quotes => at += string_length(&text[at..])? - 1,
                _ => {}
            }
            at += 1;
        }
        None
    };
    scan(true).or_else(|| scan(false))
}
