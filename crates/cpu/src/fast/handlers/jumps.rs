//! Conditional jumps, with a handler for each condition.

use iced_x86::ConditionCode;

use super::quick::{Direct, Meaning, Specialised};
use super::shapes::{Imm, NotTaken};
use crate::instructions::{Core, Outcome, control};
use crate::width::Width;

/// A conditional jump out of its block. The parameter is a [`ConditionCode`] as a number.
pub(super) type JumpOn<const CONDITION: u8> = Specialised<Jcc<CONDITION>, u16, NotTaken, Imm, Direct>;

pub(super) struct Jcc<const CONDITION: u8>;

impl<const CONDITION: u8> Meaning for Jcc<CONDITION> {
    #[inline(always)]
    fn run<W: Width>(cpu: &mut impl Core) -> Outcome {
        use ConditionCode::*;
        let in_order = const { [None, o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g] };
        control::jcc(cpu, in_order[CONDITION as usize])
    }
}

/// The value of `$handler` with `CONDITION` set to `$condition`, if that is one of those listed.
macro_rules! with_condition {
    ($condition:expr, [$($name:ident),*], $handler:expr) => {
        match $condition {
            $(ConditionCode::$name => {
                const CONDITION: u8 = ConditionCode::$name as u8;
                Some($handler)
            })*
            _ => None,
        }
    };
}
pub(super) use with_condition;
