//! Moving data. None of these instructions changes a flag.

use super::{Core, DESTINATION, Outcome, SOURCE};
use crate::cpu::Shadow;
use crate::width::Width;
use crate::{Gpr, Seg};

/// MOV r/m, r | r, r/m | r/m, imm | sreg, r/m | r/m, sreg
///
/// Copies the source to the destination.
#[inline(always)]
pub(crate) fn mov<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<W>(SOURCE)?;
    cpu.write::<W>(DESTINATION, value)
}

/// MOV SS, r/m
///
/// As MOV, and holds off interrupts until after the next instruction, so that SP can follow.
pub(crate) fn mov_ss(cpu: &mut impl Core) -> Outcome {
    mov::<u16>(cpu)?;
    guard_stack_switch(cpu)
}

pub(super) fn guard_stack_switch(cpu: &mut impl Core) -> Outcome {
    cpu.state_mut().shadow = Shadow::DevicesAndSingleStep;
    Ok(())
}

/// MOVZX r, r/m (386)
///
/// Copies a narrower source, and fills the rest of the destination with zeros.
#[inline]
pub(crate) fn movzx<W: Width, Narrow: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<Narrow>(SOURCE)?;
    cpu.write::<W>(DESTINATION, value)
}

/// MOVSX r, r/m (386)
///
/// Copies a narrower source, and fills the rest of the destination with its sign.
#[inline]
pub(crate) fn movsx<W: Width, Narrow: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<Narrow>(SOURCE)?;
    cpu.write::<W>(DESTINATION, Narrow::signed(value) as u32)
}

/// CBW, CWDE
///
/// Extends the sign of AL through AX, or of AX through EAX.
#[inline]
pub(crate) fn cbw<W: Width, Narrow: Width>(cpu: &mut impl Core) -> Outcome {
    cpu.set::<W>(Gpr::Ax, Narrow::signed(cpu.get::<Narrow>(Gpr::Ax)) as u32);
    Ok(())
}

/// CWD, CDQ
///
/// Extends the sign of AX through DX, or of EAX through EDX, as IDIV needs.
#[inline]
pub(crate) fn cwd<W: Width>(cpu: &mut impl Core) -> Outcome {
    cpu.set::<W>(Gpr::Dx, (W::signed(cpu.get::<W>(Gpr::Ax)) >> 31) as u32);
    Ok(())
}

/// XCHG r/m, r
///
/// Swaps its operands.
#[inline]
pub(crate) fn xchg<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (a, b) = cpu.operands::<W>()?;
    cpu.write::<W>(DESTINATION, b)?;
    cpu.write::<W>(SOURCE, a)
}

/// LEA r, m
///
/// Gives the destination the offset of the source, without reading memory.
#[inline]
pub(crate) fn lea<W: Width>(cpu: &mut impl Core) -> Outcome {
    cpu.write::<W>(DESTINATION, cpu.pointer().offset)
}

/// LDS, LES, and from the 386 on LFS, LGS and LSS, each with r, m
///
/// Loads a far pointer: its offset into the destination, and its segment into the `register` of the mnemonic.
#[inline]
pub(crate) fn load_far_pointer<W: Width>(cpu: &mut impl Core, register: Seg) -> Outcome {
    let (offset, segment) = far_pointer::<W>(cpu)?;
    cpu.registers().set_segment(register, segment);
    cpu.write::<W>(DESTINATION, offset)
}

/// The offset and the segment that the memory operand holds.
#[inline]
pub(super) fn far_pointer<W: Width>(cpu: &mut impl Core) -> Outcome<(u32, u16)> {
    let pointer = cpu.pointer();
    Ok((cpu.load::<W>(pointer)?, cpu.load::<u16>(cpu.beyond(pointer, W::BYTES))? as u16))
}

/// XLAT
///
/// Replaces AL by entry number AL of the table of bytes at DS:BX.
#[inline]
pub(crate) fn xlat(cpu: &mut impl Core) -> Outcome {
    let value = cpu.load::<u8>(cpu.beyond(cpu.pointer(), cpu.get::<u8>(Gpr::Ax)))?;
    cpu.set::<u8>(Gpr::Ax, value);
    Ok(())
}

/// BSWAP r (486)
///
/// Reverses the four bytes of a register. On a word it gives zero, as real processors do.
#[inline]
pub(crate) fn bswap<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.read::<W>(DESTINATION)?;
    cpu.write::<W>(DESTINATION, value.swap_bytes())
}

/// SETcc r/m (386)
///
/// Gives a byte 1 if the flags satisfy the condition, and otherwise 0.
#[inline]
pub(crate) fn setcc(cpu: &mut impl Core) -> Outcome {
    let condition = cpu.instruction().condition;
    let holds = cpu.flags().satisfy(condition);
    cpu.write::<u8>(DESTINATION, holds.into())
}

/// CMOVcc r, r/m (Pentium Pro)
///
/// Copies as MOV does, if the flags satisfy the condition. It reads its source either way.
#[inline]
pub(crate) fn cmovcc<W: Width>(cpu: &mut impl Core) -> Outcome {
    let (value, condition) = (cpu.read::<W>(SOURCE)?, cpu.instruction().condition);
    if cpu.flags().satisfy(condition) { cpu.write::<W>(DESTINATION, value) } else { Ok(()) }
}
