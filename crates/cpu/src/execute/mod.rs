//! What each instruction means, grouped by family.
//!
//! A definition is a function of a [`Context`], generic over width and operand kind. It changes registers only after
//! its last access to memory, so that it can be started again: after a fault, or when it needs the careful path.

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
mod pixels;
pub(crate) mod ports;
pub(crate) mod shift;
pub(crate) mod stack;
pub(crate) mod status;
pub(crate) mod string;
pub(crate) mod system;
mod thread;
pub(crate) mod transfer;

pub(crate) use context::{Context, Exit, Fault, Outcome, World};
pub(crate) use interrupt::enter_handler;
pub use pixels::Pixels;
pub(crate) use system::SystemRegisters;
pub(crate) use thread::{Left, dispatch, thread};
