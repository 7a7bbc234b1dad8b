//! One handler for several instructions, which saves a dispatch and a trip through memory.

use iced_x86::{Code, ConditionCode, Instruction, Mnemonic};

use super::{Lowered, Shape};
use crate::{
    Model,
    code::{
        op::{Handler, Kind, Op},
        specialise::{as_byte, by_operands, by_width},
    },
    decode::Decoded,
    execute::{
        Context, arithmetic, control, dispatch, interrupt,
        operand::{High, Imm, Live, Mem, Patched, Reg},
        thread,
    },
};

impl Lowered {
    /// Takes on the work of the instructions `following` it in its block, if it can be fused with them.
    pub(in crate::code) fn fuse<'a>(
        &mut self,
        model: Model,
        decoded: &Decoded,
        mut following: impl Iterator<Item = (&'a Instruction, &'a Op)>,
    ) {
        let Some((next, next_op)) = following.next() else { return };
        let codes = (decoded.instruction.code(), next.code(), following.next().map(|(third, _)| third.code()));
        if codes == (Code::Int_imm8, Code::Out_imm8_AL, Some(Code::Iretw)) {
            self.op.handler = interrupt::call_stub;
        } else if next.is_jcc_short_or_near() {
            let fused = Shape::new(model, decoded, &self.op).fused_with_jump(next_op.condition);
            self.op.handler = fused.unwrap_or(self.op.handler);
        }
    }
}

impl Shape<'_> {
    /// The handler for this instruction when a jump on `condition` follows it in its block.
    fn fused_with_jump(&self, condition: ConditionCode) -> Option<Handler> {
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
            (Mnemonic::Or, ConditionCode::e) if kinds == [Kind::Register; 2] => {
                fused!(e, by_width!(size, arithmetic::binary, Reg, Reg, arithmetic::Or, Live))
            }
            _ => return None,
        })
    }
}
