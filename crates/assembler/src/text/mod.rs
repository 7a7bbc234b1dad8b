//! Source text, as lines of tokens.
//!
//! Text stays bytes throughout, so a string comes out in whatever encoding it was saved in, as with the real tools.

mod labels;
mod lexer;
mod lines;
mod source;
mod token;

pub(crate) use lexer::{Lexer, is_name_byte};
pub(crate) use lines::lines_of;
pub(crate) use source::Source;
pub(crate) use token::{Kind, Line, Name, Span, Token, parse_number, render, show, span_of, split_at_top, split_list};
