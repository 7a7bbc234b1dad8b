//! Instructions of the 8086 to the 486 and the x87, encoded from iced-x86's opcode tables.

mod encode;
mod forms;
mod operand;

pub(crate) use encode::{Encoder, Mismatch};
pub(crate) use forms::{Opcode, register_named};
pub(crate) use operand::{Immediate, Memory, Operand};
