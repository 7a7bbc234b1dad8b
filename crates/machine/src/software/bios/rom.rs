//! The contract with the ROM image: its directory and its traps. `roms/bios.asm` is the other side.

use std::ops::RangeInclusive;

use vgarun_cpu::{Memory, Registers};

use super::video;
use crate::hardware::board::memory_map::SYSTEM_ROM;
use crate::hardware::board::{StandIn, TRAP_PORTS};
use crate::interface::Fix;
use crate::software::call::{CARRY_FLAG, Call, INTERRUPT_FLAG, Outcome, place};
use crate::{FarAddress, LoadError};

const SEGMENT: u16 = 0xF000;
/// The signature, and the version of this contract.
const HEADER: &[u8] = b"VGARUN\x01\x00";
const STUB_SIZE: u16 = 3;
/// These start as null, and a driver takes the first such that it finds.
pub(crate) const FREE_VECTORS: [RangeInclusive<u8>; 2] = [0x60..=0x66, 0x78..=0xFF];
pub(crate) const NULL: FarAddress = FarAddress::new(0, 0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trap {
    Interrupt(u8),
    /// This and the next come only from the ROMs in recordings of versions 1 and 2, which serve INT 16h themselves.
    KeyPoll,
    KeyWait,
    MouseEvent,
    /// The handler of INT 23h has returned.
    BreakHandled,
    Xms,
}

/// Code that no vector leads to from the start. The directory lists it like a vector, with a number beyond theirs.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Cpm = 0x100,
    VesaWindow,
    VesaWait,
    Xms,
    Ems,
    KeyWait,
}

impl Trap {
    /// Whether the call is one that programs poll with, which changes nothing but registers and memory and gives the
    /// same answer until the next event.
    pub(crate) fn only_asks(self, registers: &Registers, pipe_is_dry: bool) -> bool {
        match (self, registers.ah()) {
            (Trap::KeyPoll, _) | (Trap::Interrupt(0x16), 0x01 | 0x11) | (Trap::Interrupt(0x21), 0x0B) => pipe_is_dry,
            (Trap::Interrupt(0x16), 0x02 | 0x12) => true,
            (Trap::Interrupt(0x21), 0x06) => pipe_is_dry && registers.dl() == 0xFF,
            (Trap::Interrupt(0x21), 0x2C) | (Trap::Interrupt(0x1A), 0x00) => true,
            (Trap::Interrupt(0x33), _) => registers.ax() == 0x0003,
            _ => false,
        }
    }
}

/// Offsets in the ROM's segment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rom {
    stubs: u16,
    dos_wait: u16,
    dos_break: u16,
    /// The vectors that do not point at their stub, and the entries.
    handlers: Vec<(u16, u16)>,
}

impl Rom {
    pub(crate) fn new(image: &[u8]) -> Result<Rom, LoadError> {
        let directory = image.strip_prefix(HEADER).filter(|_| image.len() <= 0x1_0000).ok_or(LoadError::Rom)?;
        let mut words = directory.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let mut next = || words.next().ok_or(LoadError::Rom);
        let mut rom = Rom { stubs: next()?, dos_wait: next()?, dos_break: next()?, handlers: Vec::new() };
        while let offset @ 1.. = next()? {
            rom.handlers.push((next()?, offset));
        }
        Ok(rom)
    }

    /// Lets a pixel be drawn through INT 10h without a pause.
    pub(crate) fn stand_in(&self) -> StandIn {
        StandIn { at: self.stub(0x10), serve: video::put_pixel_at_once }
    }

    /// `None` if the image is older than that entry.
    pub(crate) fn entry(&self, entry: Entry) -> Option<FarAddress> {
        self.handlers.iter().find(|row| row.0 == entry as u16).map(|row| FarAddress::new(SEGMENT, row.1))
    }

    pub(crate) fn stub(&self, vector: u8) -> FarAddress {
        FarAddress::new(SEGMENT, self.stubs.wrapping_add(u16::from(vector) * STUB_SIZE))
    }

    /// Loads the image and points every vector into it, but the free ones.
    pub(crate) fn install(&self, image: &[u8], call: &mut Call) {
        call.memory.load(SYSTEM_ROM.end - image.len() as u32, image);
        let stubs = (0..=255).map(|vector| (vector, self.stub(vector).offset));
        let handlers = self.handlers.iter().filter_map(|&(vector, offset)| Some((vector.try_into().ok()?, offset)));
        for (vector, offset) in stubs.chain(handlers) {
            call.set_pointer(vector_address(vector), FarAddress::new(SEGMENT, offset));
        }
        if !call.lacks(Fix::FreeVectors) {
            FREE_VECTORS.into_iter().flatten().for_each(|vector| call.set_pointer(vector_address(vector), NULL));
            call.memory.add_breakpoint(NULL.linear());
        }
    }

    /// Sends an INT that has followed a free vector to its stub, where it gets a notice and not a crash.
    pub(crate) fn catch_null_vector(&self, registers: &mut Registers, memory: &Memory) {
        if registers.location() != NULL || !memory.has_breakpoint(NULL.linear()) {
            return;
        }
        let int = place::possible_frames(registers, memory).next().and_then(|frame| frame.int_instruction(memory));
        let vector = int.map(|int| memory.read(int.advanced(1).linear()));
        if let Some(vector) = vector.filter(|vector| FREE_VECTORS.iter().any(|free| free.contains(vector))) {
            registers.set_location(self.stub(vector));
        }
    }

    /// What an OUT to one of the [`TRAP_PORTS`] asks for, given the address after it. Only the ROM may ask.
    pub(crate) fn trap(&self, port: u16, after: FarAddress) -> Option<Trap> {
        let stub = (after.linear() as u16).wrapping_sub(self.stubs) / STUB_SIZE;
        match port - TRAP_PORTS.start() {
            _ if !place::is_in_rom(after) => None,
            0 => stub.try_into().ok().map(Trap::Interrupt),
            1 => Some(Trap::KeyPoll),
            2 => Some(Trap::KeyWait),
            3 => Some(Trap::MouseEvent),
            4 => Some(Trap::BreakHandled),
            _ => Some(Trap::Xms),
        }
    }

    /// Sends a call of INT 16h that has found no key to the code that will make it again.
    pub(crate) fn resume_keyboard(&self, outcome: Outcome, registers: &mut Registers) {
        if let Some(wait) = self.entry(Entry::KeyWait).filter(|_| outcome == Outcome::NeedsKey) {
            registers.set_flags(registers.flags() & !INTERRUPT_FLAG);
            registers.set_location(wait);
        }
    }

    /// Sends a DOS call that is not done to the code that will make it again.
    pub(crate) fn resume_dos(&self, outcome: Outcome, registers: &mut Registers) {
        // With interrupts on, a key that came before the HLT would not end it.
        let (offset, cleared) = match outcome {
            Outcome::NeedsKey => (self.dos_wait, INTERRUPT_FLAG),
            Outcome::Break => (self.dos_break, INTERRUPT_FLAG | CARRY_FLAG),
            Outcome::Done | Outcome::Exit(_) => return,
        };
        registers.set_flags(registers.flags() & !cleared);
        registers.set_location(FarAddress::new(SEGMENT, offset));
    }
}

/// Makes a stub's trap again, after any interrupts that are waiting. The stub's IRET gives the caller its own flags.
pub(super) fn repeat_trap(registers: &mut Registers) {
    const OUT_LENGTH: u16 = 2;
    registers.set_flags(registers.flags() | INTERRUPT_FLAG);
    registers.set_ip(registers.ip().wrapping_sub(OUT_LENGTH));
}

pub(crate) fn vector_address(vector: u8) -> u32 {
    u32::from(vector) * 4
}
