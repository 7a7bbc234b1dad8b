//! One assembled module: what an object file holds.

mod module;
mod omf;

pub(crate) use module::{
    Address, Combine, Fixup, FixupKind, Group, Module, Order, Public, Section, Target,
};
pub(crate) use omf::{is_object_file, read_object_file};
