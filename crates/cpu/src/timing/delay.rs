//! What the registers decide about an instruction's time. It is worked out before the instruction runs, and passes
//! before it too, so a write to video memory lands once the card has let it through.

use iced_x86::Mnemonic::*;

use super::{
    clocks::is_shift_by_one,
    pc::{CYCLE, Chip, Hardware},
    traffic::{self, Accesses, Place},
};
use crate::{
    Gpr, Registers,
    decode::{Instruction, Kind},
    ram::VIDEO_WINDOW,
};

/// Some time that passes whatever the state of the pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Delay {
    pub(crate) cycles: u32,
    /// How many of those are spent waiting for video memory.
    pub(crate) for_video: u32,
}

/// What can delay an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hazard {
    /// Only an operand of so many bytes there, if it is in video memory or its address is no multiple of its size.
    Address(Place, u32),
    Other,
}

impl Delay {
    #[inline]
    pub(crate) fn of(hardware: &Hardware, instruction: &Instruction, registers: &Registers, ram: &[u8]) -> Delay {
        let mut delay = Delay { cycles: arithmetic(hardware.chip, instruction, registers, ram), for_video: 0 };
        for accesses in accesses_at_risk(hardware, instruction) {
            delay.add(hardware, accesses, accesses.place.address(instruction, registers));
        }
        delay
    }

    /// What can delay an instruction, if anything, and by how many cycles at most.
    pub(crate) fn risk(hardware: &Hardware, instruction: &Instruction) -> Option<(Hazard, u32)> {
        let longest_arithmetic = match instruction.mnemonic {
            Mul | Imul if hardware.chip != Chip::I286 => u32::BITS,
            _ if is_shift_by_count(instruction) => u32::from(u8::MAX) * cycles_per_shift(hardware.chip),
            _ => 0,
        };
        let mut hazard = (longest_arithmetic != 0).then_some(Hazard::Other);
        let mut worst = Delay { cycles: longest_arithmetic, for_video: 0 };
        for accesses in accesses_at_risk(hardware, instruction) {
            hazard = Some(hazard.map_or(Hazard::Address(accesses.place, accesses.width), |_| Hazard::Other));
            worst.add(hardware, accesses, VIDEO_WINDOW.start + 3);
        }
        Some((hazard?, worst.cycles))
    }

    #[inline]
    fn add(&mut self, hardware: &Hardware, Accesses { width, reads, writes, .. }: Accesses, address: u32) {
        // Widths are powers of two.
        let transfers = |bus: u32| ((address & (bus - 1)) + width + bus - 1) >> bus.trailing_zeros();
        if VIDEO_WINDOW.contains(&address) {
            let (card, on_card) = (&hardware.card, transfers(hardware.card.width));
            // A card that is narrower than the bus needs more transfers than the instruction's cost allows for.
            let more = if hardware.bus_width == 1 { 0 } else { on_card - 1 };
            let wait = on_card * (reads * card.read_wait + writes * card.write_wait)
                + more * (reads * hardware.read + writes * hardware.write) / CYCLE;
            self.cycles += wait;
            self.for_video += wait;
        } else if transfers(hardware.bus_width) > 1 {
            self.cycles += (reads + writes) * hardware.misalignment;
        }
    }
}

/// An odd stack pointer is a well-known way to slow a 286, and matters little to the others. A port is reached at the
/// very cycle that its instruction begins, so only the rounds of a REP INS or OUTS can be delayed.
#[inline]
fn accesses_at_risk(hardware: &Hardware, instruction: &Instruction) -> impl Iterator<Item = Accesses> {
    let may_wait = traffic::port_bytes(instruction) == 0 || instruction.is_repeated();
    let minds_stack = hardware.chip == Chip::I286;
    let is_at_risk = move |accesses: &Accesses| may_wait && (accesses.place != Place::Stack || minds_stack);
    traffic::memory(instruction).into_iter().flatten().filter(is_at_risk)
}

/// The cycles beyond the least that a multiplication or a shift can take.
#[inline]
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
