//! Parts operands that have only blanks between them, as MASM 5 and TASM allow.

use super::is_plain_operand;
use crate::masm::state::Context;
use crate::text::Token;

/// Cuts a row of operands where a blank lies between the end of one and the start of another.
pub(crate) fn split_at_blanks<'t>(cx: &Context, tokens: &'t [Token]) -> Vec<&'t [Token]> {
    let mut pieces = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let is_signed = token.is("-") && tokens.get(at + 1).is_some_and(|next| !next.follows_blank);
        let begins = is_plain_operand(token) || is_signed || matches!(token.key(), "[" | "(" | "%");
        if at > 0 && depth == 0 && token.follows_blank && begins && ends_operand(cx, &tokens[at - 1]) {
            pieces.push(&tokens[start..at]);
            start = at;
        }
        depth += i32::from(matches!(token.key(), "[" | "(")) - i32::from(matches!(token.key(), "]" | ")"));
    }
    pieces.push(&tokens[start..]);
    pieces
}

fn ends_operand(cx: &Context, token: &Token) -> bool {
    let is_prefix = || {
        matches!(token.key(), "offset" | "seg" | "not" | "low" | "high" | "size" | "sizeof" | "length" | "lengthof")
            || matches!(token.key(), "type" | "mask" | "width" | "short" | "small" | "large" | "addr")
            || cx.type_named(token).is_some()
    };
    matches!(token.key(), "]" | ")") || is_plain_operand(token) && (cx.names.symbol(token).is_some() || !is_prefix())
}
