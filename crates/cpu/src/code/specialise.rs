//! Macros that pick, at decode time, the copy of a generic definition that was compiled for an instruction's operands.
//!
//! A definition's type parameters are always in the order: width, operand kinds, then whatever else it takes.

/// A size for [`by_width`], besides 1, 2 and 4: a byte, in an instruction that names no high byte register.
pub(super) const LOW_BYTE: usize = 0;

/// The handler that runs a definition and goes on to the next operation.
macro_rules! handler {
    (|$c:pat_param| $body:expr) => {
        (|cpu, world, op, rest| {
            use $crate::execute::{Context, dispatch, thread};
            thread(
                (cpu, world, op, rest),
                #[inline(always)]
                |$c: &mut Context| $body,
                dispatch,
            )
        }) as $crate::code::op::Handler
    };
    ($definition:expr) => {
        handler!(|c| $definition(c))
    };
}

macro_rules! by_width {
    ($bytes:expr, $($name:ident)::+ $(, $parameter:ty)*) => {
        match $bytes {
            $crate::code::specialise::LOW_BYTE => handler!($($name)::+::<$crate::width::LowByte $(, $parameter)*>),
            1 => handler!($($name)::+::<u8 $(, $parameter)*>),
            2 => handler!($($name)::+::<u16 $(, $parameter)*>),
            _ => handler!($($name)::+::<u32 $(, $parameter)*>),
        }
    };
}

/// For the instructions that have no byte form.
macro_rules! by_word_width {
    ($bytes:expr, $($name:ident)::+ $(, $parameter:ty)*) => {
        match $bytes {
            4 => handler!($($name)::+::<u32 $(, $parameter)*>),
            _ => handler!($($name)::+::<u16 $(, $parameter)*>),
        }
    };
}

/// Specialises on one operand's kind, and then on width through `$by_width`.
macro_rules! by_operand {
    ($kind:expr, $by_width:ident!($bytes:expr, $($name:ident)::+ $(, $parameter:ty)*)) => {
        match $kind {
            Kind::Register => $by_width!($bytes, $($name)::+, Reg $(, $parameter)*),
            Kind::Memory => $by_width!($bytes, $($name)::+, Mem $(, $parameter)*),
            _ => $by_width!($bytes, $($name)::+, Any $(, $parameter)*),
        }
    };
}

/// Specialises on both operands' kinds and on width.
macro_rules! by_operands {
    ($kinds:expr, $bytes:expr, $($name:ident)::+ $(, $parameter:ty)*) => {
        match $kinds {
            [Kind::Register, Kind::Register] => by_width!($bytes, $($name)::+, Reg, Reg $(, $parameter)*),
            [Kind::Register, Kind::Immediate] => by_width!($bytes, $($name)::+, Reg, Imm $(, $parameter)*),
            [Kind::Register, _] => by_width!($bytes, $($name)::+, Reg, Mem $(, $parameter)*),
            [_, Kind::Register] => by_width!($bytes, $($name)::+, Mem, Reg $(, $parameter)*),
            _ => by_width!($bytes, $($name)::+, Mem, Imm $(, $parameter)*),
        }
    };
}

pub(super) use {by_operand, by_operands, by_width, by_word_width, handler};
