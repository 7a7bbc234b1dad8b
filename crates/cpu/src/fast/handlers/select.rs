//! Picking, as a block is built, the copy of a meaning that was compiled for an instruction's width and operands.
//!
//! Each function here makes the compiler produce one copy for every case that it tells apart.

use iced_x86::Mnemonic::*;

use super::quick::{Dead, Direct, Dispatch, FlagUse, Live, Meaning, Routine, Specialised};
use super::shapes::{
    Any, Based, High, Imm, Mem, NotTaken, One, Patched, Reg, RegBySixteen, Shape, Sixteen, Sreg, Taken,
};
use crate::decode::Kind::{self, HighByte, Immediate, Memory, Register, Segment};
use crate::fast::op::Handler;
use crate::fast::optimise::Member;

/// Makes a [`Meaning`] of a function from `instructions`, and any arguments that it takes after the core. The function
/// may name the width `W`. One of the trait's properties may come first, before `=>`.
macro_rules! meaning {
    ($($property:ident)? => $function:expr $(, $argument:expr)*) => {{
        struct This;
        impl $crate::fast::handlers::quick::Meaning for This {
            $(const $property: bool = true;)?

            #[inline(always)]
            fn run<W: $crate::width::Width>(cpu: &mut impl $crate::instructions::Core) -> $crate::instructions::Outcome {
                $function(cpu $(, $argument)*)
            }
        }
        This
    }};
    ($function:expr $(, $argument:expr)*) => {
        meaning!(=> $function $(, $argument)*)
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
    Specialised::<M, u16, D, S, Direct>::run
}

fn byte<M: Meaning, D: Shape, S: Shape, F: FlagUse, Then: Routine>() -> Handler {
    Specialised::<M, u8, D, S, F, Then>::run
}

fn word_or_dword<M: Meaning, D: Shape, S: Shape, F: FlagUse, Then: Routine>(member: &Member) -> Handler {
    match member.step.instruction.width {
        4 => Specialised::<M, u32, D, S, F, Then>::run,
        _ => Specialised::<M, u16, D, S, F, Then>::run,
    }
}

pub(super) fn any_width<M: Meaning, D: Shape, S: Shape, F: FlagUse, Then: Routine>(member: &Member) -> Handler {
    match member.step.instruction.width {
        1 => byte::<M, D, S, F, Then>(),
        _ => word_or_dword::<M, D, S, F, Then>(member),
    }
}

/// The kinds of its operands, where a 32-bit address counts as none that has a shape of its own.
fn kinds(member: &Member) -> Option<[Kind; 2]> {
    let instruction = &member.step.instruction;
    (!instruction.address.is_wide).then(|| instruction.kinds())
}

/// For the forms of ADD and MOV. `Address` is the shape of an operand in memory.
pub(super) fn two_operands<M: Meaning, Address: Shape, F: FlagUse, Then: Routine>(member: &Member) -> Handler {
    let is_patched = reads_own_immediate(member);
    match kinds(member) {
        Some([Register, Register]) => any_width::<M, Reg, Reg, F, Then>(member),
        Some([Register, Immediate]) if is_patched => any_width::<M, Reg, Patched, F, Then>(member),
        Some([Register, Immediate]) => any_width::<M, Reg, Imm, F, Then>(member),
        Some([Register, Memory]) => any_width::<M, Reg, Address, F, Then>(member),
        Some([Register, HighByte]) => byte::<M, Reg, High, F, Then>(),
        Some([HighByte, Register]) => byte::<M, High, Reg, F, Then>(),
        Some([HighByte, Immediate]) if is_patched => byte::<M, High, Patched, F, Then>(),
        Some([HighByte, Immediate]) => byte::<M, High, Imm, F, Then>(),
        Some([HighByte, Memory]) => byte::<M, High, Address, F, Then>(),
        Some([HighByte, HighByte]) => byte::<M, High, High, F, Then>(),
        Some([Memory, Register]) => any_width::<M, Address, Reg, F, Then>(member),
        Some([Memory, Immediate]) => any_width::<M, Address, Imm, F, Then>(member),
        Some([Memory, HighByte]) => byte::<M, Address, High, F, Then>(),
        _ => any_width::<M, Any, Any, F, Dispatch>(member),
    }
}

fn one_operand<M: Meaning, F: FlagUse>(member: &Member) -> Handler {
    match kinds(member) {
        Some([Register, _]) => any_width::<M, Reg, Imm, F, Dispatch>(member),
        Some([HighByte, _]) => byte::<M, High, Imm, F, Dispatch>(),
        Some([Memory, _]) => any_width::<M, Mem, Imm, F, Dispatch>(member),
        _ => any_width::<M, Any, Any, F, Dispatch>(member),
    }
}

/// Whether it shifts a doubleword by 16, as fixed-point code does to get at the whole part of a number.
pub(super) fn is_by_half(member: &Member) -> bool {
    let instruction = &member.step.instruction;
    let is_constant = !member.is_patched() && !instruction.has_cl_as_third_operand;
    is_constant && (instruction.width, instruction.immediate.get()) == (4, 16)
}

fn shifted<M: Meaning, F: FlagUse>(member: &Member) -> Handler {
    let is_by_one = member.step.instruction.immediate.get() == 1 && !member.is_patched();
    match kinds(member) {
        Some([Register, Immediate]) if is_by_one => any_width::<M, Reg, One, F, Dispatch>(member),
        Some([Register, Immediate]) if is_by_half(member) => Specialised::<M, u32, Reg, Sixteen, F>::run,
        Some([Register, Immediate]) => any_width::<M, Reg, Imm, F, Dispatch>(member),
        Some([Register, _]) => any_width::<M, Reg, Reg, F, Dispatch>(member),
        Some([HighByte, Immediate]) if is_by_one => byte::<M, High, One, F, Dispatch>(),
        Some([HighByte, Register]) => byte::<M, High, Reg, F, Dispatch>(),
        _ => any_width::<M, Any, Any, F, Dispatch>(member),
    }
}

/// The ways to pick a handler, by the forms that an instruction has.
impl Member {
    /// ADD and its kin.
    pub(super) fn binary<M: Meaning>(&self, _: M) -> Handler {
        match self.has_live_flags {
            true => two_operands::<M, Mem, Live, Dispatch>(self),
            false => two_operands::<M, Mem, Dead, Dispatch>(self),
        }
    }

    /// INC and its kin.
    pub(super) fn unary<M: Meaning>(&self, _: M) -> Handler {
        if self.has_live_flags { one_operand::<M, Live>(self) } else { one_operand::<M, Dead>(self) }
    }

    pub(super) fn shift<M: Meaning>(&self, _: M) -> Handler {
        if self.has_live_flags { shifted::<M, Live>(self) } else { shifted::<M, Dead>(self) }
    }

    pub(super) fn double_shift<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Register, _]) if self.has_live_flags => self.words::<Reg, Reg, M>(meaning),
            Some([Register, _]) if is_by_half(self) => Specialised::<M, u32, Reg, RegBySixteen, Dead>::run,
            Some([Register, _]) => word_or_dword::<M, Reg, Reg, Dead, Dispatch>(self),
            _ => word_or_dword::<M, Any, Reg, Live, Dispatch>(self),
        }
    }

    pub(super) fn mov<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Segment, Register]) => only::<Sreg, Reg, M>(meaning),
            Some([Segment, Memory]) => only::<Sreg, Mem, M>(meaning),
            Some([Register, Segment]) => self.words::<Reg, Sreg, M>(meaning),
            _ if self.step.instruction.address.index.is_none() => two_operands::<M, Based, Direct, Dispatch>(self),
            _ => two_operands::<M, Mem, Direct, Dispatch>(self),
        }
    }

    pub(super) fn exchange<M: Meaning>(&self, meaning: M) -> Handler {
        match kinds(self) {
            Some([Register, Register]) => self.sized::<Reg, Reg, M>(meaning),
            Some([Register, HighByte]) => byte::<M, Reg, High, Direct, Dispatch>(),
            Some([HighByte, Register]) => byte::<M, High, Reg, Direct, Dispatch>(),
            Some([Memory, Register]) => self.sized::<Mem, Reg, M>(meaning),
            _ => self.sized::<Any, Any, M>(meaning),
        }
    }

    /// MUL and the others whose one operand has any width, and whose flags are not worth a second copy.
    pub(super) fn by_operand<M: Meaning>(&self, _: M) -> Handler {
        one_operand::<M, Direct>(self)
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
        any_width::<M, D, S, Direct, Dispatch>(self)
    }

    /// The same for an instruction that has no byte form.
    pub(super) fn words<D: Shape, S: Shape, M: Meaning>(&self, _: M) -> Handler {
        word_or_dword::<M, D, S, Direct, Dispatch>(self)
    }
}
