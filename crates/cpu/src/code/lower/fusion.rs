//! One handler for a comparison and the conditional jump after it, which saves a dispatch and a trip through memory.

use iced_x86::{ConditionCode, Mnemonic};

use super::Shape;
use crate::{
    code::{
        op::{Handler, Kind},
        specialise::{as_byte, by_operands, by_width},
    },
    execute::{
        Context, arithmetic, control, dispatch,
        operand::{High, Imm, Live, Mem, Patched, Reg},
        thread,
    },
};

impl Shape<'_> {
    /// The handler for this instruction when a jump on `condition` follows it in its block.
    pub(super) fn fused_with_jump(&self, condition: ConditionCode) -> Option<Handler> {
        let (kinds, size) = (self.kinds, self.sizes[0]);
        // The selecting macros build whatever `handler!` means where they are used.
        macro_rules! fused {
            ($condition:ident, $selection:expr) => {{
                const CONDITION: ConditionCode = ConditionCode::$condition;
                $selection
            }};
        }
        macro_rules! handler {
            ($definition:expr) => {
                (|cpu, world, cursor| {
                    thread(
                        (cpu, world, cursor),
                        #[inline(always)]
                        |c: &mut Context| $definition(c),
                        #[inline(always)]
                        |jump| {
                            thread(
                                jump,
                                #[inline(always)]
                                |c: &mut Context| control::jump_if(c, CONDITION),
                                dispatch,
                            )
                        },
                    )
                }) as Handler
            };
        }
        macro_rules! binary {
            ($operation:ident, $condition:ident) => {
                fused!($condition, by_operands!(kinds, size, arithmetic::binary, arithmetic::$operation, Live))
            };
        }
        Some(match (self.instruction.mnemonic(), condition) {
            (Mnemonic::Cmp, ConditionCode::e) => binary!(Cmp, e),
            (Mnemonic::Cmp, ConditionCode::b) => binary!(Cmp, b),
            (Mnemonic::Cmp, ConditionCode::be) => binary!(Cmp, be),
            (Mnemonic::Cmp, ConditionCode::l) => binary!(Cmp, l),
            (Mnemonic::Cmp, ConditionCode::le) => binary!(Cmp, le),
            (Mnemonic::Test, ConditionCode::e) => binary!(Test, e),
            (Mnemonic::Dec, ConditionCode::e) if kinds[0] == Kind::Register => {
                fused!(e, by_width!(size, arithmetic::unary, Reg, arithmetic::Dec, Live))
            }
            _ => return None,
        })
    }
}
