//! Testing and finding single bits, which came with the 386.

use super::{Core, DESTINATION, Outcome, SOURCE};
use crate::decode::Kind;
use crate::width::Width;

/// BT r/m, r | r/m, imm
///
/// Copies the destination's bit with the source's number to the carry. Flags: C.
#[inline]
pub(crate) fn bt<W: Width>(cpu: &mut impl Core) -> Outcome {
    test_and_change::<W>(cpu, |_, _| None)
}

/// BTS r/m, r | r/m, imm
///
/// As BT, and then sets the bit. Flags: C.
pub(crate) fn bts<W: Width>(cpu: &mut impl Core) -> Outcome {
    test_and_change::<W>(cpu, |value, bit| Some(value | bit))
}

/// BTR r/m, r | r/m, imm
///
/// As BT, and then clears the bit. Flags: C.
pub(crate) fn btr<W: Width>(cpu: &mut impl Core) -> Outcome {
    test_and_change::<W>(cpu, |value, bit| Some(value & !bit))
}

/// BTC r/m, r | r/m, imm
///
/// As BT, and then flips the bit. Flags: C.
pub(crate) fn btc<W: Width>(cpu: &mut impl Core) -> Outcome {
    test_and_change::<W>(cpu, |value, bit| Some(value ^ bit))
}

/// BSF r, r/m
///
/// Gives the number of the source's lowest set bit, unless it has none. Flags: Z, if it has none.
pub(crate) fn bsf<W: Width>(cpu: &mut impl Core) -> Outcome {
    scan::<W>(cpu, u32::trailing_zeros)
}

/// BSR r, r/m
///
/// Gives the number of the source's highest set bit, unless it has none. Flags: Z, if it has none.
pub(crate) fn bsr<W: Width>(cpu: &mut impl Core) -> Outcome {
    scan::<W>(cpu, u32::ilog2)
}

#[inline]
fn test_and_change<W: Width>(cpu: &mut impl Core, change: impl Fn(u32, u32) -> Option<u32>) -> Outcome {
    let number = cpu.read::<W>(SOURCE)?;
    let bit = 1 << (number % W::BITS);
    if cpu.kind(DESTINATION) == Kind::Memory && cpu.kind(SOURCE) == Kind::Register {
        // A number in a register reaches beyond the operand, in either direction, as if into an array of bits.
        let pointer = cpu.beyond(cpu.pointer(), (W::signed(number) >> 3) as u32 & !(W::BYTES - 1));
        let value = cpu.load::<W>(pointer)?;
        cpu.flags().carry = value & bit != 0;
        change(value, bit).map_or(Ok(()), |changed| cpu.store::<W>(pointer, changed))
    } else {
        let value = cpu.read::<W>(DESTINATION)?;
        cpu.flags().carry = value & bit != 0;
        change(value, bit).map_or(Ok(()), |changed| cpu.write::<W>(DESTINATION, changed))
    }
}

fn scan<W: Width>(cpu: &mut impl Core, find: fn(u32) -> u32) -> Outcome {
    let value = cpu.read::<W>(SOURCE)?;
    cpu.flags().set_zero(value == 0);
    if value == 0 { Ok(()) } else { cpu.write::<W>(DESTINATION, find(value)) }
}
