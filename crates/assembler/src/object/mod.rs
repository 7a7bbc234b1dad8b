//! One assembled module: what an object file holds.

mod module;
mod omf;

pub(crate) use module::{Address, Combine, Fixup, FixupKind, Group, Module, Order, Public, Section, Target};
pub use omf::is_object_file;
pub(crate) use omf::{library_members, read_object_file};
