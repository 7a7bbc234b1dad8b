//! Picking, as a block is built, the copy of a meaning that was compiled for an instruction's width and operands.
//!
//! Each function here makes the compiler produce one copy for every case that it tells apart.

use iced_x86::Mnemonic::*;

use super::{
    quick::{Dispatch, Meaning, Routine, Specialised},
    shapes::{Any, Based, High, Imm, Mem, NotTaken, One, Patched, Reg, Shape, Sreg, Taken},
};
use crate::{
    decode::Kind::{self, HighByte, Immediate, Memory, Register, Segment},
    fast::{op::Handler, optimise::Member},
};

/// Makes a [`Meaning`] of a function from `instructions`, and any arguments that it takes after the core. The function
/// may name the width `W`.
macro_rules! meaning {
    (draws: $draws:literal, $function:expr $(, $argument:expr)*) => {{
        struct This;
        impl $crate::fast::handlers::quick::Meaning for This {
            const DRAWS: bool = $draws;

            #[inline(always)]
            fn run<W: $crate::width::Width>(cpu: &mut impl $crate::instructions::Core) -> $crate::instructions::Outcome {
                $function(cpu $(, $argument)*)
            }
        }
        This
    }};
    ($function:expr $(, $argument:expr)*) => {
        meaning!(draws: false, $function $(, $argument)*)
    };
}
pub(super) use meaning;

/// Whether [`two_operands`] gives it the shape [`Patched`].
pub(super) fn reads_own_immediate(member: &Member) -> bool {
    let instruction = &member.step.instruction;
    matches!(instruction.mnemonic, Mov | Add | Adc | Sub | Sbb | Cmp | And | Test | Or | Xor)
        && matches!(instruction.operands[0].kind, Register | HighByte)
        && member.patched_immediate.is_some_and(|constant| constant.size == instruction.width)
}

/// One copy, for a meaning that has no use for a width.
pub(super) fn only<D: Shape, S: Shape, M: Meaning>(_: M) -> Handler {
    Specialised::<M, u16, D, S, true>::run
}

fn byte<M: Meaning, D: Shape, S: Shape, const LIVE: bool, Then: Routine>() -> Handler {
    Specialised::<M, u8, D, S, LIVE, Then>::run
}

fn word_or_dword<M: Meaning, D: Shape, S: Shape, const LIVE: bool, Then: Routine>(member: &Member) -> Handler {
    match member.step.instruction.width {
        4 => Specialised::<M, u32, D, S, LIVE, Then>::run,
        _ => Specialised::<M, u16, D, S, LIVE, Then>::run,
    }
}

pub(super) fn any_width<M: Meaning, D: Shape, S: Shape, const LIVE: bool, Then: Routine>(member: &Member) -> Handler {
    match member.step.instruction.width {
        1 => byte::<M, D, S, LIVE, Then>(),
        _ => word_or_dword::<M, D, S, LIVE, Then>(member),
    }
}

/// The kinds of its operands, where a 32-bit address counts as none that has a shape of its own.
fn kinds(member: &Member) -> Option<[Kind; 2]> {
    let instruction = &member.step.instruction;
    (!instruction.address.is_wide).then(|| instruction.kinds())
}

/// For the forms of ADD and MOV. `Address` is the shape of an operand in memory.
pub(super) fn two_operands<M: Meaning, Address: Shape, const LIVE: bool, Then: Routine>(member: &Member) -> Handler {
    let is_patched = reads_own_immediate(member);
    match kinds(member) {
        Some([Register, Register]) => any_width::<M, Reg, Reg, LIVE, Then>(member),
        Some([Register, Immediate]) if is_patched => any_width::<M, Reg, Patched, LIVE, Then>(member),
        Some([Register, Immediate]) => any_width::<M, Reg, Imm, LIVE, Then>(member),
        Some([Register, Memory]) => any_width::<M, Reg, Address, LIVE, Then>(member),
        Some([Register, HighByte]) => byte::<M, Reg, High, LIVE, Then>(),
        Some([HighByte, Register]) => byte::<M, High, Reg, LIVE, Then>(),
        Some([HighByte, Immediate]) if is_patched => byte::<M, High, Patched, LIVE, Then>(),
        Some([HighByte, Immediate]) => byte::<M, High, Imm, LIVE, Then>(),
        Some([HighByte, Memory]) => byte::<M, High, Address, LIVE, Then>(),
        Some([HighByte, HighByte]) => byte::<M, High, High, LIVE, Then>(),
        Some([Memory, Register]) => any_width::<M, Address, Reg, LIVE, Then>(member),
        Some([Memory, Immediate]) => any_width::<M, Address, Imm, LIVE, Then>(member),
        Some([Memory, HighByte]) => byte::<M, Address, High, LIVE, Then>(),
        _ => any_width::<M, Any, Any, true, Dispatch>(member),
    }
}

fn one_operand<M: Meaning, const LIVE: bool>(member: &Member) -> Handler {
    match kinds(member) {
        Some([Register, _]) => any_width::<M, Reg, Imm, LIVE, Dispatch>(member),
        Some([HighByte, _]) => byte::<M, High, Imm, LIVE, Dispatch>(),
        Some([Memory, _]) => any_width::<M, Mem, Imm, true, Dispatch>(member),
        _ => any_width::<M, Any, Any, true, Dispatch>(member),
    }
}

fn shifted<M: Meaning, const LIVE: bool>(member: &Member) -> Handler {
    let is_by_one = member.step.instruction.immediate.get() == 1 && !member.is_patched();
    match kinds(member) {
        Some([Register, Immediate]) if is_by_one => any_width::<M, Reg, One, LIVE, Dispatch>(member),
        Some([Register, Immediate]) => any_width::<M, Reg, Imm, LIVE, Dispatch>(member),
        Some([Register, _]) => any_width::<M, Reg, Reg, LIVE, Dispatch>(member),
        Some([HighByte, Immediate]) if is_by_one => byte::<M, High, One, LIVE, Dispatch>(),
        Some([HighByte, Register]) => byte::<M, High, Reg, LIVE, Dispatch>(),
        _ => any_width::<M, Any, Any, true, Dispatch>(member),
    }
}

/// The ways to pick a handler, by the forms that an instruction has.
impl Member {
    /// ADD and its kin.
    pub(super) fn binary<M: Meaning>(&self, _: M) -> Handler {
        match self.has_live_flags {
            true => two_operands::<M, Mem, true, Dispatch>(self),
            false => two_operands::<M, Mem, false, Dispatch>(self),
        }
    }

    /// INC and its kin.
    pub(super) fn unary<M: Meaning>(&self, _: M) -> Handler {
        if self.has_live_flags { one_operand::<M, true>(self) } else { one_operand::<M, false>(self) }
    }

    pub(super) fn shift<M: Meaning>(&self, _: M) -> Handler {
        if self.has_live_flags { shifted::<M, true>(self) } else { shifted::<M, false>(self) }
    }

    pub(super) fn double_shift<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Register, _]) if self.has_live_flags => self.words::<Reg, Reg, M>(meaning),
            Some([Register, _]) => word_or_dword::<M, Reg, Reg, false, Dispatch>(self),
            _ => self.words::<Any, Reg, M>(meaning),
        }
    }

    pub(super) fn mov<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Segment, Register]) => only::<Sreg, Reg, M>(meaning),
            Some([Segment, Memory]) => only::<Sreg, Mem, M>(meaning),
            Some([Register, Segment]) => self.words::<Reg, Sreg, M>(meaning),
            _ if self.step.instruction.address.index.is_none() => two_operands::<M, Based, true, Dispatch>(self),
            _ => two_operands::<M, Mem, true, Dispatch>(self),
        }
    }

    pub(super) fn exchange<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Register, Register]) => self.sized::<Reg, Reg, M>(meaning),
            Some([Register, HighByte]) => byte::<M, Reg, High, true, Dispatch>(),
            Some([HighByte, Register]) => byte::<M, High, Reg, true, Dispatch>(),
            Some([Memory, Register]) => self.sized::<Mem, Reg, M>(meaning),
            _ => self.sized::<Any, Any, M>(meaning),
        }
    }

    /// MUL and the others whose one operand has any width, and whose flags are not worth a second copy.
    pub(super) fn by_operand<M: Meaning>(&self, _: M) -> Handler {
        one_operand::<M, true>(self)
    }

    /// PUSH and the others whose one operand is a word or a doubleword.
    pub(super) fn by_word_operand<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Register, _]) => self.words::<Reg, Imm, M>(meaning),
            Some([Segment, _]) => self.words::<Sreg, Imm, M>(meaning),
            Some([Memory, _]) => self.words::<Mem, Imm, M>(meaning),
            Some([Immediate, _]) => self.words::<Imm, Imm, M>(meaning),
            _ => self.words::<Any, Imm, M>(meaning),
        }
    }

    /// LEA and the others whose destination is a word or doubleword register.
    pub(super) fn by_source<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([_, Register]) => self.words::<Reg, Reg, M>(meaning),
            Some([_, Memory]) => self.words::<Reg, Mem, M>(meaning),
            _ => self.words::<Reg, Any, M>(meaning),
        }
    }

    /// String instructions, and XLAT.
    pub(super) fn by_address_size<M: Meaning>(&self, meaning: M) -> Handler {
        if kinds(self).is_some() { self.sized::<Mem, Mem, M>(meaning) } else { self.sized::<Any, Any, M>(meaning) }
    }

    /// LOOP and JCXZ.
    pub(super) fn counted_branch<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some(_) if self.is_taken() => only::<Taken, Imm, M>(meaning),
            Some(_) => only::<NotTaken, Imm, M>(meaning),
            None => only::<Any, Any, M>(meaning),
        }
    }

    /// A copy for each of the three widths.
    pub(super) fn sized<D: Shape, S: Shape, M: Meaning>(&self, _: M) -> Handler {
        any_width::<M, D, S, true, Dispatch>(self)
    }

    /// The same for an instruction that has no byte form.
    pub(super) fn words<D: Shape, S: Shape, M: Meaning>(&self, _: M) -> Handler {
        word_or_dword::<M, D, S, true, Dispatch>(self)
    }
}
