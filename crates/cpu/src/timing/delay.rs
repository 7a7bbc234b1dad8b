//! What the registers decide about an instruction's time. It is worked out before the instruction runs, and passes
//! before it too, so a write to video memory lands once the card has let it through.

use iced_x86::Mnemonic::{Imul, Mul, Rcl, Rcr, Rol, Ror, Sal, Sar, Shl, Shr};

use super::clocks::is_shift_by_one;
use super::computer::{CYCLE, Chip, Hardware};
use super::traffic::{self, Accesses, Place};
use crate::decode::{Instruction, Kind};
use crate::ram::VIDEO_WINDOW;
use crate::{Gpr, Registers};

/// Some time that passes whatever the state of the pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Add)]
pub(crate) struct Delay {
    pub(crate) cycles: u32,
    /// How many of those are spent waiting for video memory.
    pub(crate) for_video: u32,
}

/// What can delay an instruction. Knowing that saves looking for the rest each time that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hazard {
    /// Only the address of these accesses: see [`Delay::of_accesses`].
    Address(Accesses),
    /// Only a multiplier or a count that is not in memory: see [`Delay::of_arithmetic`].
    Arithmetic,
    /// A multiplier that is in memory, and so its address too.
    Both,
    Several,
}

impl Delay {
    #[inline]
    pub(crate) fn of(hardware: &Hardware, instruction: &Instruction, registers: &Registers, ram: &[u8]) -> Delay {
        let of = |accesses: Option<Accesses>| match accesses {
            Some(accesses) => Delay::of_accesses(hardware, accesses, accesses.place.address(instruction, registers)),
            None => Delay::default(),
        };
        let [first, second] = accesses_at_risk(hardware, instruction);
        Delay::of_arithmetic(hardware, instruction, registers, ram) + of(first) + of(second)
    }

    /// The wait for video memory, or else the time lost to an operand that lies across two transfers.
    #[inline(always)]
    pub(crate) fn of_accesses(hardware: &Hardware, accesses: Accesses, address: u32) -> Delay {
        let ([width, reads, writes], card) = (accesses.numbers(), &hardware.card);
        // Widths are powers of two.
        let transfers = |bus: u32| ((address & (bus - 1)) + width + bus - 1) >> bus.trailing_zeros();
        if !VIDEO_WINDOW.contains(&address) {
            let is_split = transfers(hardware.bus_width) > 1;
            return Delay { cycles: u32::from(is_split) * (reads + writes) * hardware.misalignment, for_video: 0 };
        }
        // A narrow card may need more transfers than the instruction's cost allows for.
        let more = if hardware.bus_width == 1 { 0 } else { transfers(card.width) - 1 };
        let wait = transfers(card.width) * (reads * card.read_wait + writes * card.write_wait)
            + more * (reads * hardware.read + writes * hardware.write) / CYCLE;
        Delay { cycles: wait, for_video: wait }
    }

    #[inline(always)]
    pub(crate) fn of_arithmetic(
        hardware: &Hardware,
        instruction: &Instruction,
        registers: &Registers,
        ram: &[u8],
    ) -> Delay {
        Delay { cycles: arithmetic(hardware.chip, instruction, registers, ram), for_video: 0 }
    }

    /// What can delay an instruction, if anything, and by how many cycles at most.
    pub(crate) fn risk(hardware: &Hardware, instruction: &Instruction) -> Option<(Hazard, u32)> {
        let is_product = matches!(instruction.mnemonic, Mul | Imul) && hardware.chip != Chip::I286;
        let longest_shift = u32::from(is_shift_by_count(instruction)) * 255 * cycles_per_shift(hardware.chip);
        let longest_arithmetic = if is_product { u32::BITS } else { longest_shift };
        let accesses = accesses_at_risk(hardware, instruction);
        let hazard = match (longest_arithmetic, accesses) {
            (0, [None, None]) => return None,
            (0, [Some(accesses), None] | [None, Some(accesses)]) => Hazard::Address(accesses),
            (_, [None, None]) => Hazard::Arithmetic,
            _ if is_product => Hazard::Both,
            _ => Hazard::Several,
        };
        let at_worst = |accesses| Delay::of_accesses(hardware, accesses, VIDEO_WINDOW.start + 3).cycles;
        Some((hazard, longest_arithmetic + accesses.into_iter().flatten().map(at_worst).sum::<u32>()))
    }
}

/// An odd stack pointer is a well-known way to slow a 286, and matters little to the others. A port is reached at the
/// very cycle that its instruction begins, so of INS and OUTS only the rounds of a REP can be delayed.
#[inline(always)]
fn accesses_at_risk(hardware: &Hardware, instruction: &Instruction) -> [Option<Accesses>; 2] {
    if traffic::port_bytes(instruction) != 0 && !instruction.is_repeated() {
        return [None, None];
    }
    let is_at_risk = |accesses: &Accesses| accesses.place != Place::Stack || hardware.chip == Chip::I286;
    let [first, second] = traffic::memory(instruction);
    [first.filter(is_at_risk), second.filter(is_at_risk)]
}

/// The cycles beyond the least that a multiplication or a shift can take.
#[inline(always)]
fn arithmetic(chip: Chip, instruction: &Instruction, registers: &Registers, ram: &[u8]) -> u32 {
    let spare_bits = u32::BITS - 8 * u32::from(instruction.width);
    let magnitude = |value: u32| match instruction.mnemonic {
        Imul => ((value << spare_bits) as i32 >> spare_bits).unsigned_abs(),
        _ => value << spare_bits >> spare_bits,
    };
    match (instruction.mnemonic, chip) {
        // The 8088 adds once for each set bit of the accumulator.
        (Mul | Imul, Chip::I8088) => magnitude(registers.get(Gpr::Ax)).count_ones(),
        // The 386 and 486 stop at the multiplier's highest set bit, but not before its third.
        (Mul | Imul, Chip::I386 | Chip::I486) => {
            let multiplier =
                magnitude(operand(instruction, usize::from(instruction.operand_count) - 1, registers, ram));
            (u32::BITS - multiplier.leading_zeros()).saturating_sub(3)
        }
        (_, Chip::I8088 | Chip::I286) if is_shift_by_count(instruction) => {
            let count = operand(instruction, 1, registers, ram) & if chip == Chip::I8088 { 0xFF } else { 0x1F };
            count * cycles_per_shift(chip)
        }
        _ => 0,
    }
}

#[inline]
fn is_shift_by_count(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic, Shl | Sal | Shr | Sar | Rol | Ror | Rcl | Rcr) && !is_shift_by_one(instruction)
}

/// From the 386 on, a barrel shifter moves any number of bits at once.
fn cycles_per_shift(chip: Chip) -> u32 {
    [4, 1, 0, 0][chip as usize]
}

/// The value of an operand, and any bits above it. One in a device's memory is taken to be that of the RAM beneath.
#[inline]
fn operand(instruction: &Instruction, index: usize, registers: &Registers, ram: &[u8]) -> u32 {
    match instruction.operands.get(index).map(|operand| (operand.kind, operand.register)) {
        Some((Kind::Register, register)) => registers.get(register),
        Some((Kind::HighByte, register)) => registers.read_high_byte(register),
        Some((Kind::Memory, _)) => {
            let bytes = ram.get(Place::Operand.address(instruction, registers) as usize..);
            bytes.and_then(<[u8]>::first_chunk).map_or(0, |&bytes| u32::from_le_bytes(bytes))
        }
        _ => instruction.immediate.get(),
    }
}
