//! What the statements of a module read and change. Each part keeps its own state, and a [`Context`] holds them all.

mod bytes;
mod context;
mod expansion;
mod linkage;
mod names;
mod references;
mod segments;
mod settings;
mod symbols;
mod types;
mod value;

pub(crate) use bytes::Data;
pub(crate) use context::{Context, Trail};
pub(crate) use names::MADE_UP;
pub(crate) use references::{MacroText, definitions};
pub(crate) use segments::Model;
pub(crate) use settings::{Language, Settings};
pub(crate) use symbols::{Meaning, Role, Scope, Text};
pub(crate) use types::{BitField, Record, Signature, Structure};
pub(crate) use value::{Lengths, Type, TypeKind, Value, ValueKind, fixup_for, size_name};
