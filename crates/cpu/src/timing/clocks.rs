//! Intel's tables of clock counts.
//!
//! Each row has the figures for the 8088, 286, 386 and 486. They suppose that the instruction has been fetched already,
//! and that each operand takes one transfer with no wait state; `cost` adds the rest. Where Intel gives a range, the
//! row has its middle, or its least if `delay` adds what the operands decide. A chip that lacks an instruction has 0.

use iced_x86::Mnemonic::*;

use super::computer::Chip;
use super::x87;
use crate::Gpr;
use crate::decode::Kind::{Immediate, Memory, Relative, Segment};
use crate::decode::{Form, Instruction};

pub(super) type Row = [u16; 4];

/// Entering the handler of a device's interrupt.
pub(super) const INTERRUPT: Row = [61, 23, 37, 30];

/// An instruction with no REP. For a conditional one, these are the clocks when it does not jump.
#[inline]
pub(super) fn instruction(instruction: &Instruction) -> Row {
    let &Instruction { mnemonic, encoding, width, is_far, .. } = instruction;
    let [first, second] = instruction.kinds();
    let has_memory = first == Memory || second == Memory;
    let either = |register: Row, memory: Row| if has_memory { memory } else { register };
    let by_width = |byte: Row, word: Row, doubleword: Row| [byte, word, doubleword][usize::from(width / 2)];
    // Multiplying and dividing take the same time longer with an operand in memory.
    let reading = |row: Row| either(row, [row[0] + 6, row[1] + 3, row[2] + 3, row[3]]);
    match mnemonic {
        _ if instruction.form != Form::Ordinary => either([2, 9, 2, 2], [8, 9, 2, 2]),

        Mov => match (first, second) {
            (Segment, Memory) => [8, 5, 5, 3],
            (Memory, Segment) => [9, 3, 2, 3],
            (Segment, _) | (_, Segment) => [2, 2, 2, 3],
            (Memory, _) if encoding.is_short || second == Immediate => [10, 3, 2, 1],
            (Memory, _) => [9, 3, 2, 1],
            (_, Memory) if encoding.is_short => [10, 5, 4, 1],
            (_, Memory) => [8, 5, 4, 1],
            (_, Immediate) => [4, 2, 2, 1],
            _ => [2, 2, 2, 1],
        },
        Movzx | Movsx => either([0, 0, 3, 3], [0, 0, 6, 3]),
        Cbw | Cwde => [2, 2, 3, 3],
        Cwd | Cdq => [5, 2, 2, 3],
        Xchg if encoding.is_short => [3, 3, 3, 3],
        Xchg => either([4, 3, 3, 3], [17, 5, 5, 5]),
        Lea => [2, 3, 2, 1],
        Lds | Les | Lfs | Lgs | Lss => [16, 7, 7, 6],
        Xlatb => [11, 5, 5, 4],
        Bswap => [0, 0, 1, 1],

        Add | Adc | Sub | Sbb | And | Or | Xor => match (first, second) {
            (Memory, Immediate) => [17, 7, 7, 3],
            (Memory, _) => [16, 7, 7, 3],
            (_, Memory) => [9, 7, 6, 2],
            (_, Immediate) => [4, 3, 2, 1],
            _ => [3, 2, 2, 1],
        },
        Cmp => match (first, second) {
            (Memory, Immediate) => [10, 6, 5, 2],
            (Memory, _) => [9, 7, 5, 2],
            (_, Memory) => [9, 6, 6, 2],
            (_, Immediate) => [4, 3, 2, 1],
            _ => [3, 2, 2, 1],
        },
        Test if encoding.is_short => [4, 3, 2, 1],
        Test if second == Immediate => either([5, 3, 2, 1], [11, 6, 5, 2]),
        Test => either([3, 2, 2, 1], [9, 6, 5, 2]),
        Inc | Dec if encoding.is_short => [2, 2, 2, 1],
        Inc | Dec => either([3, 2, 2, 1], [15, 7, 6, 3]),
        Neg | Not => either([3, 2, 2, 1], [16, 7, 6, 3]),
        Xadd => either([0, 0, 3, 3], [0, 0, 4, 4]),
        Cmpxchg => either([0, 0, 6, 6], [0, 0, 10, 10]),

        Mul => reading(by_width([70, 13, 9, 13], [118, 21, 9, 13], [0, 0, 9, 13])),
        Imul => reading(by_width([80, 13, 9, 13], [128, 21, 9, 13], [0, 0, 9, 13])),
        Div => reading(by_width([85, 14, 14, 16], [153, 22, 22, 24], [0, 0, 38, 40])),
        Idiv => reading(by_width([106, 17, 19, 19], [174, 25, 27, 27], [0, 0, 43, 43])),

        Daa | Das => [4, 3, 4, 2],
        Aaa | Aas => [8, 3, 4, 3],
        Aam => [83, 16, 17, 15],
        Aad => [60, 14, 19, 14],

        Rcl | Rcr if is_shift_by_one(instruction) => either([2, 2, 9, 3], [15, 7, 10, 4]),
        Rcl | Rcr => either([8, 5, 9, 19], [20, 8, 10, 20]),
        Shl | Sal | Shr | Sar | Rol | Ror if is_shift_by_one(instruction) => either([2, 2, 3, 3], [15, 7, 7, 4]),
        Shl | Sal | Shr | Sar | Rol | Ror if second == Immediate => either([0, 5, 3, 2], [0, 8, 7, 4]),
        Shl | Sal | Shr | Sar | Rol | Ror => either([8, 5, 3, 3], [20, 8, 7, 4]),
        Shld | Shrd if instruction.has_cl_as_third_operand => either([0, 0, 3, 3], [0, 0, 7, 4]),
        Shld | Shrd => either([0, 0, 3, 2], [0, 0, 7, 3]),

        Bt if second == Immediate => either([0, 0, 3, 3], [0, 0, 6, 3]),
        Bt => either([0, 0, 3, 3], [0, 0, 12, 8]),
        Bts | Btr | Btc if second == Immediate => either([0, 0, 6, 6], [0, 0, 8, 8]),
        Bts | Btr | Btc => either([0, 0, 6, 6], [0, 0, 13, 13]),
        Bsf | Bsr => [0, 0, 34, 24],

        Push if first == Segment => [10, 3, 2, 3],
        Push => either([11, 3, 2, 1], [16, 5, 5, 4]),
        Pop if first == Segment => [8, 5, 7, 3],
        Pop => either([8, 5, 4, 1], [17, 5, 5, 6]),
        Pusha | Pushad => [0, 17, 18, 11],
        Popa | Popad => [0, 19, 24, 9],
        Pushf | Pushfd => [10, 3, 4, 4],
        Popf | Popfd => [8, 5, 5, 9],
        Enter => {
            let level = u16::from(instruction.nesting_level % 32);
            [0, 11 + 4 * level, 10 + 4 * level, 14 + 3 * level]
        }
        Leave => [0, 5, 4, 5],

        // The 286 and 386 add "m" to a jump, for fetching the next instruction. The pipeline supplies that.
        Jmp if is_far => either([15, 11, 12, 17], [24, 15, 17, 13]),
        Jmp if first == Relative => [15, 7, 7, 3],
        Jmp => either([11, 7, 7, 5], [18, 11, 10, 5]),
        Call if is_far => either([28, 13, 17, 18], [37, 16, 22, 17]),
        Call if first == Relative => [19, 7, 7, 3],
        Call => either([16, 7, 7, 5], [21, 11, 10, 5]),
        Ret if encoding.has_immediate => [20, 11, 10, 5],
        Ret => [16, 11, 10, 5],
        Retf => [26, 15, 18, 13],
        Int | Int1 | Int3 => [51, 23, 37, 30],
        Iret | Iretd => [32, 17, 22, 15],
        Into => [4, 3, 3, 3],
        Bound => [0, 13, 10, 7],
        Jcxz | Jecxz => [6, 4, 5, 5],
        Loop | Loopne => [5, 4, 11, 6],
        Loope => [6, 4, 11, 6],
        _ if first == Relative => [4, 3, 3, 1],

        Movsb | Movsw | Movsd => [18, 5, 7, 7],
        Stosb | Stosw | Stosd => [11, 3, 4, 5],
        Lodsb | Lodsw | Lodsd => [12, 5, 5, 5],
        Cmpsb | Cmpsw | Cmpsd => [22, 8, 10, 8],
        Scasb | Scasw | Scasd => [15, 7, 7, 6],
        Insb | Insw | Insd => [0, 5, 15, 17],
        Outsb | Outsw | Outsd => [0, 5, 14, 17],
        In if second == Immediate => [10, 5, 12, 14],
        In => [8, 5, 13, 14],
        Out if first == Immediate => [10, 3, 10, 16],
        Out => [8, 3, 11, 16],

        Clc | Stc | Cmc | Cld | Std | Hlt => [2, 2, 2, 2],
        Cli | Sti => [2, 3, 3, 5],
        Lahf => [4, 2, 2, 3],
        Sahf => [4, 2, 3, 2],
        Nop | Reservednop => [3, 3, 3, 1],
        Wait => [3, 3, 6, 1],
        Lgdt | Lidt | Sgdt | Sidt | Lmsw => [0, 11, 11, 11],

        // SETcc's figures also serve for the rare and the undocumented.
        _ => x87::instruction(instruction).unwrap_or(either([4, 3, 4, 4], [9, 3, 5, 3])),
    }
}

/// What a conditional instruction adds when it jumps. `None` if the instruction always does.
#[inline]
pub(super) fn jump(instruction: &Instruction) -> Option<Row> {
    Some(match instruction.mnemonic {
        Jmp | Call | Ret | Retf | Int | Int1 | Int3 | Iret | Iretd => return None,
        Jcxz | Jecxz => [12, 4, 4, 3],
        Loop => [12, 4, 0, 1],
        Loope => [12, 4, 0, 3],
        Loopne => [14, 4, 0, 3],
        _ if instruction.operands[0].kind == Relative => [12, 4, 4, 2],
        // INTO, or a fault.
        _ => [49, 21, 32, 25],
    })
}

/// A string instruction with a REP: the clocks to start it, and those of each round.
pub(super) fn repeated(instruction: &Instruction) -> [Row; 2] {
    match instruction.mnemonic {
        Movsb | Movsw | Movsd => [[9, 5, 7, 12], [17, 4, 4, 3]],
        Stosb | Stosw | Stosd => [[9, 4, 5, 7], [10, 3, 5, 4]],
        Lodsb | Lodsw | Lodsd => [[9, 5, 5, 7], [13, 4, 6, 4]],
        Cmpsb | Cmpsw | Cmpsd => [[9, 5, 5, 7], [22, 9, 9, 7]],
        Scasb | Scasw | Scasd => [[9, 5, 5, 7], [15, 8, 8, 5]],
        Insb | Insw | Insd => [[0, 5, 13, 16], [0, 4, 6, 8]],
        _ => [[0, 5, 12, 17], [0, 4, 5, 5]],
    }
}

/// Working out the address of an operand in memory.
#[inline]
pub(super) fn address(chip: Chip, instruction: &Instruction) -> u32 {
    let Instruction { address, encoding, .. } = instruction;
    let has_both = address.base.is_some() && address.index.is_some();
    match chip {
        Chip::I8088 if encoding.is_short => 0,
        Chip::I8088 => {
            let displacement = 4 * u32::from(encoding.has_displacement);
            match (address.base, address.index) {
                (None, None) => 6,
                (Some(Gpr::Bp), Some(Gpr::Di)) | (Some(Gpr::Bx), Some(Gpr::Si)) => 7 + displacement,
                (Some(_), Some(_)) => 8 + displacement,
                _ => 5 + displacement,
            }
        }
        Chip::I286 => u32::from(has_both && encoding.has_displacement),
        Chip::I386 => u32::from(has_both),
        Chip::I486 => u32::from(has_both) + u32::from(encoding.has_displacement && encoding.has_immediate),
    }
}

/// Prefixes other than REP.
#[inline]
pub(super) fn prefixes(chip: Chip, instruction: &Instruction) -> u32 {
    let segment = u32::from(instruction.encoding.has_segment_prefix);
    match chip {
        Chip::I8088 => 2 * segment,
        Chip::I286 | Chip::I386 => 0,
        Chip::I486 => segment + u32::from(instruction.width == 4) + u32::from(instruction.address.is_wide),
    }
}

/// The form that has no count among its operands.
#[inline]
pub(super) fn is_shift_by_one(instruction: &Instruction) -> bool {
    instruction.operands[1].kind == Immediate && !instruction.encoding.has_immediate
}
