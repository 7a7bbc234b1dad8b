//! Decoding once: instructions lowered to operations, strung into blocks, and cached.

mod block;
mod cache;
mod leanings;
mod lower;
mod op;
mod optimise;
mod path;
mod sequence;
mod specialise;

pub(crate) use cache::CodeCache;
pub(crate) use op::{Kind, Op, Repeat};
pub(crate) use path::Route;
pub(crate) use sequence::{Cursor, Sequence};
