//! Adjustments for decimal arithmetic.

use super::{
    Context, Exit, Fault, Outcome,
    arithmetic::{Add, Operation, logic},
};
use crate::{Gpr, Model};

/// DAA and DAS: `O` is the addition or subtraction that came before.
pub(crate) fn adjust_packed<O: Operation>(c: &mut Context) -> Outcome {
    let al = c.get::<u8>(Gpr::Ax);
    let before = *c.flags();
    let highest_valid = if c.model() == Model::I8086 && before.auxiliary() { 0x9F } else { 0x99 };
    let fix_low = al & 0x0F > 9 || before.auxiliary();
    let fix_high = al > highest_valid || before.carry;
    let result = O::apply::<u8>(c.flags(), al, 0x06 * u32::from(fix_low) + 0x60 * u32::from(fix_high));
    c.set::<u8>(Gpr::Ax, result);
    let passes_on_borrow = c.model() != Model::I8086 && c.flags().carry;
    c.flags().carry = fix_high || passes_on_borrow;
    c.flags().set_auxiliary(fix_low);
    Ok(())
}

/// AAA and AAS.
pub(crate) fn adjust_unpacked<O: Operation>(c: &mut Context) -> Outcome {
    let fix = c.get::<u8>(Gpr::Ax) & 0x0F > 9 || c.flags().auxiliary();
    let ax = c.get::<u16>(Gpr::Ax);
    let step = u32::from(fix);
    let ax = if c.model() == Model::I8086 {
        // AL and AH are adjusted separately, so nothing carries between them.
        O::apply::<u8>(c.flags(), ax >> 8, step) << 8 | O::apply::<u8>(c.flags(), ax & 0xFF, 6 * step)
    } else {
        O::apply::<u16>(c.flags(), ax, 0x106 * step)
    };
    c.set::<u16>(Gpr::Ax, ax & 0xFF0F);
    c.flags().carry = fix;
    c.flags().set_auxiliary(fix);
    Ok(())
}

/// AAM.
#[inline(always)]
pub(crate) fn split_digits(c: &mut Context) -> Outcome {
    let (al, base) = (c.get::<u8>(Gpr::Ax), c.op.immediate.get() & 0xFF);
    if base == 0 {
        // The flags are left from the first step of the division.
        let leftover = if c.model() == Model::I8086 { 0 } else { al >> 1 };
        logic::<u8>(c.flags(), leftover);
        return Err(Exit::Fault(Fault::DivideError));
    }
    let units = logic::<u8>(c.flags(), al % base);
    c.set::<u16>(Gpr::Ax, (al / base) << 8 | units);
    Ok(())
}

/// AAD.
#[inline(always)]
pub(crate) fn join_digits(c: &mut Context) -> Outcome {
    let (al, tens) = (c.cpu.registers.al(), c.cpu.registers.ah().wrapping_mul(c.op.immediate.get() as u8));
    let sum = Add::apply::<u8>(c.flags(), al.into(), tens.into());
    c.set::<u16>(Gpr::Ax, sum);
    Ok(())
}
