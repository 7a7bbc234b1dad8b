//! What an instruction's bytes decide about its time: Intel's figure, corrected for the PC's bus.

use iced_x86::Mnemonic;

use super::clocks::{self, Row};
use super::computer::{CYCLE, Hardware};
use super::traffic::{self, Accesses, Place};
use crate::decode::Instruction;

/// The work of one instruction. Times are in 64ths of a cycle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// What the bus must have done before the instruction can start: fetch its bytes, or make room for its writes.
    pub(super) preparation: u32,
    /// How long it then takes.
    pub(super) execution: u32,
    /// How much of that it holds the bus for, so that nothing can be prepared.
    pub(super) bus: u32,
    /// How much longer it takes if it jumps. `None` if it always does.
    pub(super) jump: Option<u32>,
}

impl Cost {
    /// For a REP this is the cost of starting it.
    #[inline]
    pub(crate) fn of(hardware: &Hardware, instruction: &Instruction) -> Cost {
        let chip = hardware.chip;
        let mut cost = if instruction.is_repeated() {
            Cost::from_table(hardware, clocks::repeated(instruction)[0])
        } else {
            let mut cost = Cost::from_table(hardware, clocks::instruction(instruction));
            let accesses = cost.add_traffic(hardware, instruction);
            let names_address = accesses[0].is_some_and(|accesses| accesses.place == Place::Operand);
            if names_address && instruction.mnemonic != Mnemonic::Xlatb || instruction.mnemonic == Mnemonic::Lea {
                cost.execution += clocks::address(chip, instruction) * CYCLE;
            }
            cost
        };
        cost.preparation += u32::from(instruction.length) * hardware.fetch;
        cost.execution += clocks::prefixes(chip, instruction) * CYCLE;
        cost.jump = clocks::jump(instruction).map(|row| u32::from(row[chip as usize]) * CYCLE);
        cost
    }

    /// The whole cycles of one round of a REP, which has nothing to fetch.
    pub(super) fn of_round(hardware: &Hardware, instruction: &Instruction) -> u32 {
        let mut cost = Cost::from_table(hardware, clocks::repeated(instruction)[1]);
        cost.add_traffic(hardware, instruction);
        (cost.execution.max(cost.preparation) + CYCLE / 2) / CYCLE
    }

    /// A device's interrupt. Asking the interrupt controller for the vector takes two reads of it.
    pub(super) fn of_interrupt(hardware: &Hardware) -> Cost {
        let mut cost = Cost::from_table(hardware, clocks::INTERRUPT);
        cost.add_accesses(hardware, traffic::INTERRUPT);
        cost.execution += 2 * hardware.port_wait * CYCLE;
        cost
    }

    #[inline]
    fn from_table(hardware: &Hardware, row: Row) -> Cost {
        Cost { execution: u32::from(row[hardware.chip as usize].max(1)) * CYCLE, ..Cost::default() }
    }

    #[inline]
    fn add_traffic(&mut self, hardware: &Hardware, instruction: &Instruction) -> [Option<Accesses>; 2] {
        let memory = traffic::memory(instruction);
        memory.iter().flatten().for_each(|&accesses| self.add_accesses(hardware, accesses));
        let bytes = traffic::port_bytes(instruction);
        if bytes != 0 {
            self.add_transfers(hardware, 1, bytes * (hardware.nominal_transfer + hardware.port_wait * CYCLE));
        }
        memory
    }

    #[inline]
    fn add_accesses(&mut self, hardware: &Hardware, accesses: Accesses) {
        let [width, reads, writes] = accesses.numbers();
        // Only the 8088's bus is narrower than an operand, which then takes a transfer for each byte.
        let transfers = if hardware.bus_width == 1 { width } else { 1 };
        self.add_transfers(hardware, reads, reads * transfers * hardware.read);
        if hardware.buffers_writes {
            self.preparation += writes * hardware.write;
        } else {
            self.add_transfers(hardware, writes, writes * transfers * hardware.write);
        }
    }

    /// Adds operands that hold the bus for `time` in all. Intel's figure has allowed for some of that.
    #[inline]
    fn add_transfers(&mut self, hardware: &Hardware, operands: u32, time: u32) {
        self.execution += time - operands * hardware.nominal_transfer;
        self.bus += time;
    }
}
