//! Adjustments for decimal arithmetic. A packed number has a digit in each half of a byte, and an unpacked one has a
//! digit in each byte.

use super::arithmetic::{difference, sum};
use super::logic::set_logic_flags;
use super::{Core, Fault, Outcome};
use crate::flags::Flags;
use crate::{Gpr, Model};

/// [`sum`] or [`difference`].
type Operation = fn(&mut Flags, u32, u32) -> u32;

/// DAA
///
/// After an addition of two packed numbers, makes AL a packed number again: a digit that is above 9, or that has
/// carried, has 6 added to it. So 19h + 28h, which is 41h, becomes 47h.
/// Flags: S Z P, A if the low digit was adjusted, C if the high one was. O is undefined.
pub(crate) fn daa(cpu: &mut impl Core) -> Outcome {
    adjust_packed(cpu, sum::<u8>)
}

/// DAS
///
/// As DAA after a subtraction, so that 6 is subtracted. Flags: S Z A P C. O is undefined.
pub(crate) fn das(cpu: &mut impl Core) -> Outcome {
    adjust_packed(cpu, difference::<u8>)
}

/// AAA
///
/// After an addition of two unpacked digits, leaves one digit in AL and carries into AH.
/// Flags: A and C, if it carried. O S Z P are undefined.
pub(crate) fn aaa(cpu: &mut impl Core) -> Outcome {
    adjust_unpacked(cpu, sum::<u8>, sum::<u16>)
}

/// AAS
///
/// As AAA after a subtraction, so that it borrows from AH. Flags: A and C, if it borrowed. O S Z P are undefined.
pub(crate) fn aas(cpu: &mut impl Core) -> Outcome {
    adjust_unpacked(cpu, difference::<u8>, difference::<u16>)
}

/// AAM | AAM imm
///
/// Divides AL by `imm`, which is 10 unless it is given, into a quotient in AH and a remainder in AL.
/// Flags: S Z P, O=0 A=0 C=0.
#[inline]
pub(crate) fn aam(cpu: &mut impl Core) -> Outcome {
    let (al, base) = (cpu.get::<u8>(Gpr::Ax), cpu.immediate::<u8>());
    if base == 0 {
        // The flags are left from the first step of the division.
        let leftover = if cpu.model() == Model::I8086 { 0 } else { al >> 1 };
        set_logic_flags::<u8>(cpu.flags(), leftover);
        return Err(Fault::DivideError);
    }
    set_logic_flags::<u8>(cpu.flags(), al % base);
    cpu.set::<u16>(Gpr::Ax, ((al / base) << 8) | (al % base));
    Ok(())
}

/// AAD | AAD imm
///
/// Adds AH times `imm`, which is 10 unless it is given, to AL, and clears AH. Flags: O S Z A P C.
#[inline]
pub(crate) fn aad(cpu: &mut impl Core) -> Outcome {
    let ax = cpu.get::<u16>(Gpr::Ax);
    let tens = ((ax >> 8) * cpu.immediate::<u8>()) & 0xFF;
    let result = sum::<u8>(cpu.flags(), ax & 0xFF, tens);
    cpu.set::<u16>(Gpr::Ax, result);
    Ok(())
}

fn adjust_packed(cpu: &mut impl Core, apply: Operation) -> Outcome {
    let (al, is_8086) = (cpu.get::<u8>(Gpr::Ax), cpu.model() == Model::I8086);
    let flags = cpu.flags();
    // The 8086 alone lets 9Ah to 9Fh pass when the low digit has carried.
    let highest_valid = if is_8086 && flags.auxiliary() { 0x9F } else { 0x99 };
    let fix_low = al & 0x0F > 9 || flags.auxiliary();
    let fix_high = al > highest_valid || flags.carry;
    let result = apply(flags, al, 0x06 * u32::from(fix_low) + 0x60 * u32::from(fix_high));
    // The carry is now the adjustment's own. The 286 and 386 pass that on too, which shows when DAS takes AL below zero.
    flags.carry = fix_high || !is_8086 && flags.carry;
    flags.set_auxiliary(fix_low);
    cpu.set::<u8>(Gpr::Ax, result);
    Ok(())
}

fn adjust_unpacked(cpu: &mut impl Core, on_bytes: Operation, on_words: Operation) -> Outcome {
    let (ax, is_8086) = (cpu.get::<u16>(Gpr::Ax), cpu.model() == Model::I8086);
    let flags = cpu.flags();
    let fix = ax & 0x0F > 9 || flags.auxiliary();
    let step = u32::from(fix);
    let result = if is_8086 {
        // AL and AH are adjusted separately, so nothing carries between them.
        on_bytes(flags, ax >> 8, step) << 8 | on_bytes(flags, ax & 0xFF, 6 * step)
    } else {
        on_words(flags, ax, 0x106 * step)
    };
    flags.carry = fix;
    flags.set_auxiliary(fix);
    cpu.set::<u16>(Gpr::Ax, result & 0xFF0F);
    Ok(())
}
