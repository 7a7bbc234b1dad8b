//! The compact form in which an instruction is cached.

use std::cell::Cell;

use iced_x86::{ConditionCode, Instruction, OpKind, Register};

use super::{Cursor, specialise::handler};
use crate::{
    Cpu, FarAddress, Gpr, Seg,
    decode::Decoded,
    execute::{Left, World},
};

/// Runs an operation, and then hands the rest of its block to the next one's handler.
pub(crate) type Handler = for<'o> fn(&mut Cpu, &mut World, Cursor<'o>) -> Left<'o>;

/// An instruction with its operands resolved.
#[derive(Clone)]
pub(crate) struct Op {
    pub(crate) handler: Handler,
    /// The immediate and the displacement are cells because self-modifying code refreshes them in place.
    pub(crate) immediate: Cell<u32>,
    pub(crate) address: Address,
    /// The quick copy of its definition reaches RAM below this address. Zero leaves every access to the careful copy,
    /// which is the one to heed observers and 32-bit addresses.
    pub(crate) quick_limit: u32,
    /// The cache's number for the block that came next when this operation last left its own. Only a guess.
    pub(crate) link: Cell<u16>,
    pub(crate) ip: u16,
    /// Where the block goes on.
    pub(crate) next_ip: u16,
    /// The segment that it goes on in.
    pub(crate) next_cs: u16,
    /// A branch's other way, the return address of a call or INT, ENTER's level, or an x87 opcode.
    pub(crate) second: u16,
    pub(crate) operands: [Operand; 2],
    /// How many of the block's instructions come before it.
    pub(crate) position: u8,
    /// Whether a branch leads to `next_ip` when its condition holds. That of a far one always does.
    pub(crate) expects_condition: bool,
    pub(crate) condition: ConditionCode,
    pub(crate) repeat: Repeat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) kind: Kind,
    pub(crate) register: Gpr,
    pub(crate) segment: Seg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Register,
    /// AH, CH, DH or BH.
    HighByte,
    Segment,
    Immediate,
    /// An immediate that the program keeps rewriting. The operation holds its linear address.
    Patched,
    Memory,
}

/// The one memory operand that an instruction may have.
#[derive(Clone)]
pub(crate) struct Address {
    pub(crate) displacement: Cell<u32>,
    pub(crate) segment: Seg,
    pub(crate) base: Option<Gpr>,
    pub(crate) index: Option<Gpr>,
    pub(crate) scale: u8,
    /// Whether offsets, and the registers that string instructions and loops count in, have 32 bits.
    pub(crate) wide: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeat {
    Once,
    WhileEqual,
    WhileUnequal,
}

impl Op {
    /// An operation that does nothing, and goes on at `ip`.
    pub(crate) fn blank(ip: u16) -> Self {
        Self {
            handler: handler!(|_| Ok(())),
            link: Cell::new(0),
            immediate: Cell::new(0),
            address: Address {
                displacement: Cell::new(0),
                segment: Seg::Ds,
                base: None,
                index: None,
                scale: 1,
                wide: false,
            },
            quick_limit: 0,
            ip,
            next_ip: ip,
            next_cs: 0,
            second: ip,
            operands: [Operand::of_kind(Kind::Immediate); 2],
            position: 0,
            expects_condition: false,
            condition: ConditionCode::None,
            repeat: Repeat::Once,
        }
    }

    /// The operands of `decoded`, with no handler yet.
    pub(super) fn with_operands(decoded: &Decoded) -> Self {
        let instruction = &decoded.instruction;
        let mut op = Self::blank(decoded.at.offset);
        op.next_ip = decoded.at.advanced(decoded.length()).offset;
        (op.next_cs, op.second) = (decoded.at.segment, op.next_ip);
        op.condition = instruction.condition_code();
        op.address = Address::of(instruction);
        if instruction.has_repe_prefix() {
            op.repeat = Repeat::WhileEqual;
        } else if instruction.has_repne_prefix() {
            op.repeat = Repeat::WhileUnequal;
        }
        for index in 0..instruction.op_count() {
            let operand = op.resolve(instruction, index);
            if let Some(slot) = op.operands.get_mut(index as usize) {
                *slot = operand;
            }
        }
        op
    }

    fn resolve(&mut self, instruction: &Instruction, index: u32) -> Operand {
        match instruction.op_kind(index) {
            OpKind::Register => return Operand::of_register(instruction.op_register(index)),
            OpKind::Memory | OpKind::MemorySegSI | OpKind::MemoryESDI => return Operand::of_kind(Kind::Memory),
            OpKind::MemorySegESI | OpKind::MemoryESEDI => {
                self.address.wide = true;
                return Operand::of_kind(Kind::Memory);
            }
            OpKind::NearBranch16 | OpKind::NearBranch32 => self.second = instruction.near_branch_target() as u16,
            OpKind::FarBranch16 | OpKind::FarBranch32 => {
                self.immediate
                    .set(u32::from(instruction.far_branch_selector()) << 16 | u32::from(instruction.far_branch16()));
            }
            OpKind::Immediate8_2nd => self.second = instruction.immediate8_2nd().into(),
            _ => self.immediate.set(instruction.try_immediate(index).unwrap_or(0) as u32),
        }
        Operand::of_kind(Kind::Immediate)
    }

    /// Whether a direct branch that has not been followed would close a loop.
    pub(super) fn leads_back(&self) -> bool {
        self.second <= self.ip
    }

    /// Makes the block go on at a direct branch's target.
    pub(super) fn follow_branch(&mut self) {
        std::mem::swap(&mut self.next_ip, &mut self.second);
        self.expects_condition = !self.expects_condition;
    }

    /// Makes the block go on at `target`, if that is where a far transfer leads.
    pub(super) fn expect(&mut self, target: FarAddress) {
        (self.next_cs, self.next_ip, self.expects_condition) = (target.segment, target.offset, true);
    }

    /// Whether the block goes on at the `target` of a far transfer.
    #[inline(always)]
    pub(crate) fn is_expecting(&self, target: FarAddress) -> bool {
        self.expects_condition && target == self.next()
    }

    #[inline(always)]
    pub(super) fn next(&self) -> FarAddress {
        FarAddress::new(self.next_cs, self.next_ip)
    }

    /// Turns a jump on a negated condition into one on the condition itself, which halves the handlers needed.
    pub(super) fn make_condition_positive(&mut self) {
        use ConditionCode::*;
        let pairs = [(no, o), (ae, b), (ne, e), (a, be), (ns, s), (np, p), (ge, l), (g, le)];
        if let Some((_, positive)) = pairs.into_iter().find(|&(negated, _)| negated == self.condition) {
            (self.condition, self.expects_condition) = (positive, !self.expects_condition);
        }
    }
}

impl Operand {
    /// The number of a control, debug or x87 register.
    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        self.register as usize
    }

    pub(super) fn is_cs_or_ss(self) -> bool {
        matches!(self.segment, Seg::Cs | Seg::Ss)
    }

    fn of_kind(kind: Kind) -> Self {
        Self { kind, register: Gpr::Ax, segment: Seg::Ds }
    }

    /// Control, debug and x87 registers keep their number where a general register's would be.
    fn of_register(register: Register) -> Self {
        let number = register.number() % 8;
        if register.is_segment_register() {
            Self { segment: Seg::ALL[number], ..Self::of_kind(Kind::Segment) }
        } else if register.is_gpr8() && number >= 4 {
            Self { register: Gpr::ALL[number - 4], ..Self::of_kind(Kind::HighByte) }
        } else {
            Self { register: Gpr::ALL[number], ..Self::of_kind(Kind::Register) }
        }
    }
}

impl Address {
    fn of(instruction: &Instruction) -> Self {
        let (base, index) = (instruction.memory_base(), instruction.memory_index());
        let term =
            |register: Register| (register.is_gpr16() || register.is_gpr32()).then(|| Gpr::ALL[register.number() % 8]);
        Self {
            displacement: Cell::new(instruction.memory_displacement32()),
            segment: Seg::ALL[instruction.memory_segment().number()],
            base: term(base),
            index: term(index),
            scale: instruction.memory_index_scale() as u8,
            wide: base.is_gpr32() || index.is_gpr32() || instruction.memory_displ_size() == 4,
        }
    }
}
