//! Where the program is, when the processor is in the ROM on its behalf.

use vgarun_cpu::{Memory, Registers};

use super::linear;
use crate::FarAddress;
use crate::hardware::board::memory_map::SYSTEM_ROM;

const INT_OPCODE: u8 = 0xCD;
/// More words than the ROM's handlers, or a hook that chains to them, put on the stack.
const SEARCH_DEPTH: u16 = 48;

/// What an interrupt pushed.
#[derive(Clone, Copy)]
pub(crate) struct InterruptFrame {
    pub(crate) resume: FarAddress,
    pub(crate) flags: u16,
    /// SP before the interrupt.
    pub(crate) stack_pointer: u16,
}

impl InterruptFrame {
    /// The `registers` as an IRET through it would leave them.
    pub(crate) fn undo(&self, mut registers: Registers) -> Registers {
        registers.set_location(self.resume);
        registers.set_flags(self.flags);
        registers.set_sp(self.stack_pointer);
        registers
    }

    /// The INT instruction before the place to resume, if there is one.
    pub(crate) fn int_instruction(&self, memory: &Memory) -> Option<FarAddress> {
        let at = FarAddress::new(self.resume.segment, self.resume.offset.wrapping_sub(2));
        (memory.read(at.linear()) == INT_OPCODE).then_some(at)
    }
}

pub(crate) fn is_in_rom(address: FarAddress) -> bool {
    SYSTEM_ROM.contains(&address.linear())
}

/// Every three words near the top of the stack, innermost first, read as if an interrupt had pushed them.
pub(crate) fn possible_frames(registers: &Registers, memory: &Memory) -> impl Iterator<Item = InterruptFrame> {
    let offset = |index: u16| registers.sp().wrapping_add(2 * index);
    let byte = |offset: u16| memory.read(linear(registers.ss(), offset));
    let word = move |index| u16::from_le_bytes([byte(offset(index)), byte(offset(index).wrapping_add(1))]);
    (0..SEARCH_DEPTH).map(move |index| InterruptFrame {
        resume: FarAddress::new(word(index + 1), word(index)),
        flags: word(index + 2),
        stack_pointer: offset(index + 3),
    })
}

/// The program's innermost INT instruction that has not yet returned.
pub(crate) fn caller(registers: &Registers, memory: &Memory) -> Option<FarAddress> {
    callers_frame(registers, memory)?.int_instruction(memory)
}

/// What that instruction pushed.
pub(crate) fn callers_frame(registers: &Registers, memory: &Memory) -> Option<InterruptFrame> {
    // Bits 1, 3 and 5 of the flags never change, which tells most other words from them.
    let mut frames = possible_frames(registers, memory).filter(|frame| frame.flags & 0x2A == 0x02);
    frames.find(|frame| frame.int_instruction(memory).is_some_and(|at| !is_in_rom(at)))
}
