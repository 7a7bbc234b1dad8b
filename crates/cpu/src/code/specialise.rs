//! Macros that pick, at decode time, the copy of a generic definition that was compiled for an instruction's operands.
//!
//! A definition's type parameters are always in the order: width, operand kinds, then whatever else it takes.

/// The handler that runs a definition and goes on to the next operation.
macro_rules! handler {
    (|$c:pat_param| $body:expr) => {
        (|cpu, world, cursor| {
            use $crate::execute::{Context, dispatch, thread};
            thread(
                (cpu, world, cursor),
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

macro_rules! as_byte {
    ($($name:ident)::+ $(, $parameter:ty)*) => {
        handler!($($name)::+::<u8 $(, $parameter)*>)
    };
}

macro_rules! by_width {
    ($bytes:expr, $($name:ident)::+ $(, $parameter:ty)*) => {
        match $bytes {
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
            [Kind::Register, Kind::Patched] => by_width!($bytes, $($name)::+, Reg, Patched $(, $parameter)*),
            [Kind::Register, Kind::HighByte] => as_byte!($($name)::+, Reg, High $(, $parameter)*),
            [Kind::Register, _] => by_width!($bytes, $($name)::+, Reg, Mem $(, $parameter)*),
            [Kind::HighByte, Kind::Register] => as_byte!($($name)::+, High, Reg $(, $parameter)*),
            [Kind::HighByte, Kind::Immediate] => as_byte!($($name)::+, High, Imm $(, $parameter)*),
            [Kind::HighByte, Kind::Patched] => as_byte!($($name)::+, High, Patched $(, $parameter)*),
            [Kind::HighByte, Kind::HighByte] => as_byte!($($name)::+, High, High $(, $parameter)*),
            [Kind::HighByte, _] => as_byte!($($name)::+, High, Mem $(, $parameter)*),
            [_, Kind::HighByte] => as_byte!($($name)::+, Mem, High $(, $parameter)*),
            [_, Kind::Register] => by_width!($bytes, $($name)::+, Mem, Reg $(, $parameter)*),
            _ => by_width!($bytes, $($name)::+, Mem, Imm $(, $parameter)*),
        }
    };
}

pub(super) use {as_byte, by_operand, by_operands, by_width, by_word_width, handler};
