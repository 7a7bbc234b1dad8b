//! A superinstruction for any two of the commonest short instructions, which halves the jumps between handlers.
//!
//! Every pair is compiled, so the list is kept short.

use std::marker::PhantomData;

use iced_x86::ConditionCode;
use iced_x86::Mnemonic::*;

use super::jumps::{JumpOn, with_condition};
use super::quick::{Dead, Direct, Dispatch, FlagUse, Live, Meaning, Routine, Specialised};
use super::select::{is_by_half, meaning};
use super::shapes::{Based, Imm, Mem, Reg, Shape, Sixteen, Taken};
use crate::Gpr;
use crate::decode::Kind::{Immediate, Memory, Register, Relative};
use crate::decode::Repeat;
use crate::fast::op::Handler;
use crate::fast::optimise::Member;
use crate::instructions::{arithmetic, control, logic, shift, stack, string, transfer};
use crate::width::Width;

/// The handler for `first` and `second` together. A comparison brings along the jump that is `third`.
pub(super) fn handler(first: &Member, second: &Member, third: Option<&Member>) -> Option<Handler> {
    let instruction = &second.step.instruction;
    match (instruction.mnemonic, instruction.width, instruction.kinds()) {
        (Loop, _, [Relative, _]) if second.is_taken() && !instruction.address.is_wide => {
            Before(first).with::<u16, Taken, Imm, Direct, _>(meaning!(control::loop_while, ConditionCode::None))
        }
        (Cmp, 2, [Register, Immediate]) => {
            let jump = third.filter(|third| third.step.decoded.iced.is_jcc_short_or_near())?;
            before_comparison(meaning!(arithmetic::cmp::<W>), first, jump.step.instruction.condition)
        }
        _ => common_form(second, Before(first)),
    }
}

/// The conditions are those on which a counting loop ends.
fn before_comparison<M: Meaning>(_: M, first: &Member, condition: ConditionCode) -> Option<Handler> {
    with_condition!(
        condition,
        [e, ae, ge],
        common_form(first, Then::<Specialised<M, u16, Reg, Imm, Direct, JumpOn<CONDITION>>>(PhantomData))?
    )
}

/// What to do with the types that describe an instruction.
trait Visitor {
    fn with<W: Width, D: Shape, S: Shape, F: FlagUse, M: Meaning>(self, meaning: M) -> Option<Handler>;
}

/// Given the second instruction, goes on to look at this one, the first.
struct Before<'m>(&'m Member);

impl Visitor for Before<'_> {
    fn with<W: Width, D: Shape, S: Shape, F: FlagUse, M: Meaning>(self, _: M) -> Option<Handler> {
        common_form(self.0, Then::<Specialised<M, W, D, S, F, Dispatch>>(PhantomData))
    }
}

/// Given the first instruction, joins it to `Second`.
struct Then<Second>(PhantomData<Second>);

impl<Second: Routine> Visitor for Then<Second> {
    fn with<W: Width, D: Shape, S: Shape, F: FlagUse, M: Meaning>(self, _: M) -> Option<Handler> {
        Some(Specialised::<M, W, D, S, F, Second>::run)
    }
}

/// Shows the `visitor` the types of a `member`, if it is on the list.
fn common_form(member: &Member, visitor: impl Visitor) -> Option<Handler> {
    let instruction = &member.step.instruction;
    let (is_dead, is_based) = (!member.has_live_flags, instruction.address.index.is_none());
    let (mov, add) = (meaning!(DRAWS => transfer::mov::<W>), meaning!(arithmetic::add::<W>));
    match (instruction.mnemonic, instruction.width, instruction.kinds()) {
        _ if instruction.address.is_wide || instruction.repeat != Repeat::Once => None,
        (Mov, 2, [Register, Register]) => visitor.with::<u16, Reg, Reg, Direct, _>(mov),
        (Mov, 4, [Register, Register]) => visitor.with::<u32, Reg, Reg, Direct, _>(mov),
        (Mov, 2, [Register, Immediate]) => visitor.with::<u16, Reg, Imm, Direct, _>(mov),
        (Mov, 1, [Register, Memory]) if is_based => visitor.with::<u8, Reg, Based, Direct, _>(mov),
        (Mov, 2, [Register, Memory]) if is_based => visitor.with::<u16, Reg, Based, Direct, _>(mov),
        (Mov, 1, [Memory, Register]) if is_based => visitor.with::<u8, Based, Reg, Direct, _>(mov),
        (Stosb, ..) => visitor.with::<u8, Mem, Mem, Direct, _>(meaning!(DRAWS => string::stos::<W>)),
        (Push, 2, [Register, _]) if !instruction.operands[0].is_register(Gpr::Sp) => {
            visitor.with::<u16, Reg, Imm, Direct, _>(meaning!(stack::push::<W>))
        }
        (Add, 2, [Register, Register]) if is_dead => visitor.with::<u16, Reg, Reg, Dead, _>(add),
        (Add, 2, [Register, Immediate]) if is_dead => visitor.with::<u16, Reg, Imm, Dead, _>(add),
        (Inc, 2, [Register, _]) if is_dead => visitor.with::<u16, Reg, Imm, Dead, _>(meaning!(arithmetic::inc::<W>)),
        (Inc, 2, [Register, _]) => visitor.with::<u16, Reg, Imm, Live, _>(meaning!(arithmetic::inc::<W>)),
        (Xor, 2, [Register, Register]) if is_dead => visitor.with::<u16, Reg, Reg, Dead, _>(meaning!(logic::xor::<W>)),
        (Shl, 2, [Register, Immediate]) if is_dead => visitor.with::<u16, Reg, Imm, Dead, _>(meaning!(shift::shl::<W>)),
        (Sar, 4, [Register, Immediate]) if is_dead && is_by_half(member) => {
            visitor.with::<u32, Reg, Sixteen, Dead, _>(meaning!(shift::sar::<W>))
        }
        _ => None,
    }
}
