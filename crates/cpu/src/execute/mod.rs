//! What each instruction means, grouped by family.
//!
//! A definition is a function of a [`Context`], generic over width and operand kind. It changes registers only after
//! its last access to memory, so that an instruction which faults can be started again.

mod access;
pub(crate) mod arithmetic;
pub(crate) mod bits;
mod bulk;
mod context;
pub(crate) mod control;
pub(crate) mod decimal;
pub(crate) mod float;
pub(crate) mod float_control;
pub(crate) mod interrupt;
pub(crate) mod multiply;
pub(crate) mod operand;
pub(crate) mod patch;
pub(crate) mod ports;
pub(crate) mod shift;
pub(crate) mod stack;
pub(crate) mod status;
pub(crate) mod string;
pub(crate) mod system;
pub(crate) mod transfer;

pub(crate) use context::{Context, Exit, Outcome, World, end_block, thread};
pub(crate) use interrupt::enter_handler;
pub(crate) use system::SystemRegisters;
