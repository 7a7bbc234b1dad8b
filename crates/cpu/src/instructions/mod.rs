//! What each instruction means. This folder can be read by itself.
//!
//! An instruction is one function, named after its mnemonic. The comment above it gives its forms and what it does to
//! the flags, in these abbreviations:
//!
//! | | |
//! |---|---|
//! | `r`, `m`, `r/m` | A general register, memory, either |
//! | `sreg`, `imm`, `rel` | A segment register, a constant in the instruction, a distance from the next instruction |
//! | `acc` | AL, AX or EAX |
//! | `O S Z A P C` | The overflow, sign, zero, auxiliary carry, parity and carry flags |
//! | `D I T` | The direction, interrupt and trap flags |
//!
//! A flag that is listed follows the result, `C=0` says that it is cleared, and the others keep their values.
//!
//! Each function is given the processor as a [`Core`], which `core.rs` describes. Most also take a [`Width`] `W`, so
//! that they are written once for bytes, words and doublewords. An access to memory may fault, which `?` passes on.
//! The faulting instruction is then started again, so it changes registers only after its last access.
//!
//! To add an instruction, write its function in the file of its family, and give it a line in `table.rs`. If it came
//! after the 486, also admit it in `decode/i386.rs`.
//!
//! [`Width`]: crate::width::Width

pub(crate) mod arithmetic;
pub(crate) mod bits;
pub(crate) mod control;
mod core;
pub(crate) mod decimal;
pub(crate) mod float;
pub(crate) mod float_control;
pub(crate) mod interrupt;
pub(crate) mod logic;
pub(crate) mod multiply;
pub(crate) mod ports;
pub(crate) mod shift;
pub(crate) mod stack;
pub(crate) mod status;
pub(crate) mod string;
mod system;
mod table;
pub(crate) mod transfer;

pub(crate) use self::core::{Core, DESTINATION, Fault, Outcome, Pointer, SOURCE};
pub(crate) use table::execute;
