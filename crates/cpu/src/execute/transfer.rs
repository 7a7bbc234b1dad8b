//! Moving data.

use super::{
    Context, Outcome,
    operand::{Any, Place, Reg},
};
use crate::{FarAddress, Gpr, Seg, code::Kind, cpu::Shadow, width::Width};

#[inline(always)]
pub(crate) fn copy<W: Width, D: Place, S: Place>(c: &mut Context) -> Outcome {
    let value = c.read::<W, S>(1)?;
    c.write::<W, D>(0, value)
}

/// MOV to SS, or on an 8086 to CS.
pub(crate) fn load_cs_or_ss(c: &mut Context) -> Outcome {
    copy::<u16, Any, Any>(c)?;
    after_loading_cs_or_ss(c);
    Ok(())
}

pub(super) fn after_loading_cs_or_ss(c: &mut Context) {
    if c.op.operands[0].segment == Seg::Ss {
        c.cpu.shadow = Shadow::DevicesAndSingleStep;
    }
    c.disturbed = true;
}

#[inline(always)]
pub(crate) fn zero_extend<W: Width, S: Place, Narrow: Width>(c: &mut Context) -> Outcome {
    let value = c.read::<Narrow, S>(1)?;
    c.write::<W, Reg>(0, value)
}

#[inline(always)]
pub(crate) fn sign_extend<W: Width, S: Place, Narrow: Width>(c: &mut Context) -> Outcome {
    let value = c.read::<Narrow, S>(1)?;
    c.write::<W, Reg>(0, Narrow::signed(value) as u32)
}

/// CBW and CWDE.
#[inline(always)]
pub(crate) fn widen_accumulator<W: Width, Narrow: Width>(c: &mut Context) -> Outcome {
    c.set::<W>(Gpr::Ax, Narrow::signed(c.get::<Narrow>(Gpr::Ax)) as u32);
    Ok(())
}

/// CWD and CDQ.
#[inline(always)]
pub(crate) fn widen_into_dx<W: Width>(c: &mut Context) -> Outcome {
    c.set::<W>(Gpr::Dx, (W::signed(c.get::<W>(Gpr::Ax)) >> 31) as u32);
    Ok(())
}

#[inline(always)]
pub(crate) fn exchange<W: Width, A: Place, B: Place>(c: &mut Context) -> Outcome {
    let (first, second) = (A::of(c, 0), B::of(c, 1));
    let (a, b) = (first.read::<W>(c)?, second.read::<W>(c)?);
    first.write::<W>(c, b)?;
    second.write::<W>(c, a)
}

/// XCHG of the two bytes of one register.
#[inline(always)]
pub(crate) fn exchange_halves(c: &mut Context) -> Outcome {
    let word = c.read::<u16, Reg>(0)? as u16;
    c.write::<u16, Reg>(0, word.swap_bytes().into())
}

/// LEA.
#[inline(always)]
pub(crate) fn load_address<W: Width>(c: &mut Context) -> Outcome {
    c.is_careful = true;
    c.write::<W, Reg>(0, c.pointer().offset)
}

/// The offset and segment that the memory operand holds.
#[inline(always)]
pub(super) fn far_pointer<W: Width>(c: &mut Context) -> Outcome<(u32, u16)> {
    let pointer = c.pointer();
    Ok((c.load::<W>(pointer)?, c.load::<u16>(c.beyond(pointer, W::BYTES))? as u16))
}

/// The target of a far jump or call, from the instruction or from memory.
#[inline(always)]
pub(super) fn far_target<W: Width>(c: &mut Context) -> Outcome<FarAddress> {
    if c.op.operands[0].kind != Kind::Memory {
        return Ok(FarAddress::from_bits(c.op.immediate.get()));
    }
    let (offset, segment) = far_pointer::<W>(c)?;
    Ok(FarAddress::new(segment, offset as u16))
}

/// LDS and its kin.
#[inline(always)]
pub(crate) fn load_far_pointer<W: Width>(c: &mut Context, register: Seg) -> Outcome {
    let (offset, segment) = far_pointer::<W>(c)?;
    c.cpu.registers.set_segment(register, segment);
    c.write::<W, Reg>(0, offset)
}

/// XLAT.
#[inline(always)]
pub(crate) fn translate(c: &mut Context) -> Outcome {
    let value = c.load::<u8>(c.beyond(c.pointer(), c.get::<u8>(Gpr::Ax)))?;
    c.set::<u8>(Gpr::Ax, value);
    Ok(())
}

/// BSWAP. On a word it gives zero, as real processors do.
#[inline(always)]
pub(crate) fn swap_bytes<W: Width>(c: &mut Context) -> Outcome {
    let value = c.read::<W, Reg>(0)?;
    c.write::<W, Reg>(0, value.swap_bytes())
}

/// SETcc.
#[inline(always)]
pub(crate) fn set_if(c: &mut Context) -> Outcome {
    c.write::<u8, Any>(0, c.cpu.registers.flags.satisfy(c.op.condition).into())
}

/// CMOVcc. It reads its source either way.
#[inline(always)]
pub(crate) fn copy_if<W: Width>(c: &mut Context) -> Outcome {
    let value = c.read::<W, Any>(1)?;
    if c.cpu.registers.flags.satisfy(c.op.condition) { c.write::<W, Reg>(0, value) } else { Ok(()) }
}
