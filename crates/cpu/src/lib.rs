//! A real-mode x86 interpreter: the 8086, and the 286 and 386 as differences from it.
//!
//! An instruction passes through three stages. `decode` reads it with iced-x86 as the chosen processor would. `code`
//! lowers it to an operation and caches runs of those as blocks. `execute` holds the one definition of what each
//! operation means. Everything that is not plain memory lies behind the [`Bus`].
//!
//! This crate is an internal part of `vgarun-machine`. Whatever that does not re-export may change in any release.

mod address;
mod bus;
mod code;
mod cpu;
mod decode;
mod execute;
mod flags;
mod memory;
mod model;
mod recent;
mod registers;
mod run;
mod width;
mod x87;

pub use address::FarAddress;
pub use bus::{Access, Bus, InterruptSource};
pub use cpu::Cpu;
pub use decode::{Disassembly, Flow, disassemble};
pub use execute::Pixels;
pub use memory::Memory;
pub use model::{Feature, Model, UnknownModel};
pub use registers::{Gpr, Registers, Seg};
pub use run::Pause;
pub use x87::Fpu;
