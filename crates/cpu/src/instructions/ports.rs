//! Input and output. A port is named by an immediate byte or by DX.

use super::{Core, DESTINATION, Outcome, SOURCE};
use crate::Gpr;
use crate::decode::Kind;
use crate::width::Width;

/// IN acc, imm | acc, DX
///
/// Reads a port. Flags: none.
#[inline]
pub(crate) fn input<W: Width>(cpu: &mut impl Core) -> Outcome {
    let value = cpu.input::<W>(port(cpu, SOURCE))?;
    cpu.set::<W>(Gpr::Ax, value);
    Ok(())
}

/// OUT imm, acc | DX, acc
///
/// Writes a port. Flags: none.
#[inline]
pub(crate) fn output<W: Width>(cpu: &mut impl Core) -> Outcome {
    cpu.output::<W>(port(cpu, DESTINATION), cpu.get::<W>(Gpr::Ax))
}

#[inline]
fn port(cpu: &impl Core, operand: usize) -> u16 {
    (if cpu.kind(operand) == Kind::Immediate { cpu.immediate::<u8>() } else { cpu.get::<u16>(Gpr::Dx) }) as u16
}
