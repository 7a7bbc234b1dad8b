//! The operands that an instruction moves over the bus.

use iced_x86::Mnemonic::*;

use crate::decode::{Instruction, Kind};
use crate::{Gpr, Registers, Seg};

/// Where in memory an instruction reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The operand that it names.
    Operand,
    /// A string at DS:SI.
    Source,
    /// A string at ES:DI.
    Destination,
    Stack,
}

impl Place {
    /// The linear address, before the instruction runs.
    #[inline(always)]
    pub(crate) fn address(self, instruction: &Instruction, registers: &Registers) -> u32 {
        let (segment, offset) = match self {
            Place::Operand => (instruction.address.segment, instruction.address.offset(registers)),
            Place::Source => (instruction.address.segment, registers.read::<u16>(Gpr::Si)),
            Place::Destination => (Seg::Es, registers.read::<u16>(Gpr::Di)),
            Place::Stack => (Seg::Ss, registers.read::<u16>(Gpr::Sp)),
        };
        (u32::from(registers.segment(segment)) * 16).wrapping_add(offset)
    }
}

/// So many reads and writes at one place, each of `width` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Accesses {
    pub(crate) place: Place,
    pub(crate) width: u8,
    pub(crate) reads: u8,
    pub(crate) writes: u8,
}

impl Accesses {
    /// The width, the reads and the writes, to reckon with.
    #[inline]
    pub(super) fn numbers(self) -> [u32; 3] {
        [self.width.into(), self.reads.into(), self.writes.into()]
    }
}

/// What an instruction reads and writes in memory, or one round of it if it is repeated.
#[inline(always)]
pub(super) fn memory(instruction: &Instruction) -> [Option<Accesses>; 2] {
    let width = instruction.width;
    let read = |place, reads| Some(Accesses { place, width, reads, writes: 0 });
    let write = |place, writes| Some(Accesses { place, width, reads: 0, writes });
    let addresses = 1 + u8::from(instruction.is_far);
    match instruction.mnemonic {
        Movsb | Movsw | Movsd => [read(Place::Source, 1), write(Place::Destination, 1)],
        Cmpsb | Cmpsw | Cmpsd => [read(Place::Source, 1), read(Place::Destination, 1)],
        Lodsb | Lodsw | Lodsd | Outsb | Outsw | Outsd => [read(Place::Source, 1), None],
        Stosb | Stosw | Stosd | Insb | Insw | Insd => [write(Place::Destination, 1), None],
        Scasb | Scasw | Scasd => [read(Place::Destination, 1), None],
        Push | Pushf | Pushfd | Enter => [operand(instruction), write(Place::Stack, 1)],
        Call => [operand(instruction), write(Place::Stack, addresses)],
        Pusha | Pushad => [write(Place::Stack, 8), None],
        Pop | Popf | Popfd | Leave | Ret => [operand(instruction), read(Place::Stack, 1)],
        Popa | Popad => [read(Place::Stack, 8), None],
        Retf => [read(Place::Stack, 2), None],
        Iret | Iretd => [read(Place::Stack, 3), None],
        Int | Int1 | Int3 => [Some(INTERRUPT), None],
        _ => [operand(instruction), None],
    }
}

/// Entering a handler pushes three words. Its vector is two more to read.
pub(super) const INTERRUPT: Accesses = Accesses { place: Place::Stack, width: 2, reads: 2, writes: 3 };

#[inline]
fn operand(instruction: &Instruction) -> Option<Accesses> {
    let [first, second] = instruction.kinds();
    if first != Kind::Memory && second != Kind::Memory {
        return None;
    }
    let (reads, writes) = match instruction.mnemonic {
        Lea | Reservednop | Nop => return None,
        Xchg => (1, 1),
        _ if second == Kind::Memory => (1, 0),
        Add | Adc | Sub | Sbb | And | Or | Xor | Inc | Dec | Neg | Not | Xadd | Cmpxchg | Bts | Btr | Btc => (1, 1),
        Shl | Sal | Shr | Sar | Rol | Ror | Rcl | Rcr | Shld | Shrd => (1, 1),
        Mov | Pop | Sgdt | Sidt | Smsw => (0, 1),
        Fst | Fstp | Fist | Fistp | Fbstp | Fnstcw | Fnstsw | Fnstenv | Fnsave => (0, 1),
        // SETcc is the one instruction with a condition whose first operand can be in memory.
        _ if instruction.condition != iced_x86::ConditionCode::None => (0, 1),
        _ => (1, 0),
    };
    // Far pointers and the x87's long numbers go in pieces.
    let size = instruction.format.size().max(1) as u8;
    let is_pair = instruction.is_far || matches!(instruction.mnemonic, Lds | Les | Lfs | Lgs | Lss | Bound);
    let width = if is_pair { instruction.width } else { size.min(4) };
    let pieces = if size == width { 1 } else { size.div_ceil(width) };
    Some(Accesses { place: Place::Operand, width, reads: reads * pieces, writes: writes * pieces })
}

/// How many bytes it sends to or takes from a port.
#[inline]
pub(super) fn port_bytes(instruction: &Instruction) -> u32 {
    match instruction.mnemonic {
        In | Out | Insb | Insw | Insd | Outsb | Outsw | Outsd => instruction.width.into(),
        _ => 0,
    }
}
