//! The table of integer instructions that exist to compute, and whose flags are mostly never read.

use iced_x86::{Mnemonic, OpKind, RflagsBits};

use super::{FlagEffect, Shape};
use crate::{
    Model,
    code::{
        op::{Handler, Kind},
        specialise::{as_byte, by_operand, by_operands, by_width, by_word_width, handler},
    },
    execute::{
        arithmetic,
        operand::{Any, Dead, High, Imm, Live, Mem, One, Patched, Reg},
        shift,
    },
};

const CARRIES: u32 = RflagsBits::CF | RflagsBits::OF;
const ARITHMETIC: u32 = CARRIES | RflagsBits::ZF | RflagsBits::SF | RflagsBits::PF | RflagsBits::AF;

impl Shape<'_> {
    /// Instructions that are worth a second handler for when their flags are dead.
    pub(super) fn computation(&self) -> Option<(Handler, FlagEffect)> {
        use Mnemonic::*;
        let (kinds, size) = (self.kinds, self.sizes[0]);
        macro_rules! both {
            ($sets:expr, $select:ident!($($argument:tt)*)) => {
                ($select!($($argument)*, Live), $select!($($argument)*, Dead), $sets)
            };
        }
        macro_rules! binary {
            ($operation:ident) => {
                both!(ARITHMETIC, by_operands!(kinds, size, arithmetic::binary, arithmetic::$operation))
            };
        }
        macro_rules! unary {
            ($operation:ident, $sets:expr, $flags:ty) => {
                by_operand!(kinds[0], by_width!(size, arithmetic::unary, arithmetic::$operation, $flags))
            };
            ($operation:ident, $sets:expr) => {
                (unary!($operation, $sets, Live), unary!($operation, $sets, Dead), $sets)
            };
        }
        macro_rules! shift {
            ($operation:ident, $sets:expr) => {
                match kinds {
                    [Kind::Register, Kind::Immediate]
                        if !self.constants.has_immediate() && self.op.immediate.get() == 1 =>
                    {
                        both!($sets, by_width!(size, shift::shift, Reg, One, shift::$operation))
                    }
                    [Kind::Register, Kind::Immediate] => {
                        both!($sets, by_width!(size, shift::shift, Reg, Imm, shift::$operation))
                    }
                    [Kind::Register, _] => both!($sets, by_width!(size, shift::shift, Reg, Reg, shift::$operation)),
                    [Kind::HighByte, _] => both!($sets, as_byte!(shift::shift, High, Any, shift::$operation)),
                    _ => both!($sets, by_width!(size, shift::shift, Mem, Any, shift::$operation)),
                }
            };
        }
        macro_rules! double_shift {
            ($direction:ident) => {
                match (kinds[0], self.instruction.op2_kind()) {
                    (_, OpKind::Register) => {
                        both!(ARITHMETIC, by_word_width!(size, shift::double_by_cl, shift::$direction))
                    }
                    (Kind::Register, _) => {
                        both!(ARITHMETIC, by_word_width!(size, shift::double, Reg, shift::$direction))
                    }
                    _ => both!(ARITHMETIC, by_word_width!(size, shift::double, Mem, shift::$direction)),
                }
            };
        }
        let (handler, quiet, may_set) = match self.instruction.mnemonic() {
            Add => binary!(Add),
            Adc => binary!(Adc),
            Sub => binary!(Sub),
            Sbb => binary!(Sbb),
            Cmp => binary!(Cmp),
            And => binary!(And),
            Test => binary!(Test),
            Or => binary!(Or),
            Xor => binary!(Xor),
            Inc => unary!(Inc, ARITHMETIC & !RflagsBits::CF),
            Dec => unary!(Dec, ARITHMETIC & !RflagsBits::CF),
            Neg => unary!(Neg, ARITHMETIC),
            Rol => shift!(Rol, CARRIES),
            Ror => shift!(Ror, CARRIES),
            Rcl => shift!(Rcl, CARRIES),
            Rcr => shift!(Rcr, CARRIES),
            Sal if self.model == Model::I8086 => shift!(SetMinusOne, ARITHMETIC),
            Shl | Sal => shift!(Shl, ARITHMETIC),
            Shr => shift!(Shr, ARITHMETIC),
            Sar => shift!(Sar, ARITHMETIC),
            Shld => double_shift!(Left),
            Shrd => double_shift!(Right),
            _ => return None,
        };
        Some((handler, FlagEffect { quiet, may_set }))
    }

    /// Whether it is a shift that may leave the flags alone.
    pub(super) fn count_may_be_zero(&self) -> bool {
        let is_constant = self.instruction.op_kinds().last() != Some(OpKind::Register);
        self.is_shift() && (!is_constant || self.op.immediate.get().is_multiple_of(32)) || self.rotates_carry()
    }

    pub(super) fn is_shift(&self) -> bool {
        use Mnemonic::*;
        matches!(self.instruction.mnemonic(), Rol | Ror | Rcl | Rcr | Shl | Sal | Shr | Sar | Shld | Shrd)
    }

    pub(super) fn rotates_carry(&self) -> bool {
        matches!(self.instruction.mnemonic(), Mnemonic::Rcl | Mnemonic::Rcr)
    }
}
