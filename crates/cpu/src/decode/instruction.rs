//! The compact form in which an instruction is run. It is the same wherever the instruction lies.

use std::cell::Cell;

use iced_x86::{Code, ConditionCode, FlowControl, MemorySize, Mnemonic, OpKind, Register};

use super::{Decoded, Form};
use crate::{Gpr, Model, Registers, Seg};

/// An instruction with its operands resolved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub(crate) mnemonic: Mnemonic,
    pub(crate) form: Form,
    /// In bytes.
    pub(crate) length: u8,
    pub(crate) encoding: Encoding,
    /// How long it takes, or each round of it if it is repeated.
    pub(crate) ticks: u16,
    /// The first two. A third is the immediate or CL.
    pub(crate) operands: [Operand; 2],
    pub(crate) operand_count: u8,
    pub(crate) has_cl_as_third_operand: bool,
    /// The size in bytes of the values that it works on, or that it pushes or pops.
    pub(crate) width: u8,
    /// The same for the second operand, which MOVZX and MOVSX widen.
    pub(crate) source_width: u8,
    /// The kind of value that its memory operand holds, or `Unknown` if it has none.
    pub(crate) format: MemorySize,
    pub(crate) address: Address,
    /// Its constant: a number, a far pointer, or the distance to a branch's target from the following instruction.
    /// This and the displacement are cells, so that a program that rewrites them costs no decoding.
    pub(crate) immediate: Cell<u32>,
    /// ENTER's second constant.
    pub(crate) nesting_level: u8,
    pub(crate) condition: ConditionCode,
    pub(crate) repeat: Repeat,
    /// Whether a jump or call loads CS too.
    pub(crate) is_far: bool,
    pub(crate) uses_stack: bool,
    /// The eleven bits by which the x87 remembers one of its own.
    pub(crate) x87_opcode: u16,
    pub(crate) role: Option<Role>,
    /// The processor that these bytes were probably written for, if that is a later one.
    pub(crate) needs: Option<Model>,
}

/// How it was spelled in bytes, which changes only its timing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub(crate) has_segment_prefix: bool,
    pub(crate) has_displacement: bool,
    pub(crate) has_immediate: bool,
    /// Whether it is the form of MOV, XCHG, TEST, INC or DEC that has no ModRM byte, since its opcode names a register.
    pub(crate) is_short: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) kind: Kind,
    /// Control, debug and x87 registers keep their number here too.
    pub(crate) register: Gpr,
    pub(crate) segment: Seg,
}

/// Where an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A general register, or its low end.
    Register,
    /// AH, CH, DH or BH.
    HighByte,
    Segment,
    Memory,
    /// Also an operand that is absent.
    Immediate,
    /// The target of a branch.
    Relative,
    Control,
    Debug,
    X87,
}

/// The one memory operand that an instruction may name: `[segment:base + index * scale + displacement]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) displacement: Cell<u32>,
    pub(crate) segment: Seg,
    pub(crate) base: Option<Gpr>,
    pub(crate) index: Option<Gpr>,
    pub(crate) scale: u8,
    /// Whether offsets, and the registers that string instructions and loops count in, have 32 bits.
    pub(crate) is_wide: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repeat {
    #[default]
    Once,
    /// REP or REPE, which are one prefix.
    WhileEqual,
    WhileUnequal,
}

/// What an instruction means to a tool that follows calls and waits. An ordinary push has no role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// CALL, near or far.
    Call,
    /// INT or INTO.
    Interrupt,
    /// RET.
    NearReturn,
    /// RETF.
    FarReturn,
    /// IRET.
    InterruptReturn,
    /// PUSH of a constant word, which may be an address to return to.
    PushAddress,
    /// POP.
    Pop,
    /// MOV, XCHG or LSS into SP or SS.
    LoadStackPointer,
    /// Any other instruction that may raise SP.
    MoveStackPointer,
    /// IN from the port in DX.
    Input,
}

impl Instruction {
    pub(crate) fn new(decoded: &Decoded) -> Self {
        let iced = &decoded.iced;
        let mut instruction = Self {
            mnemonic: iced.mnemonic(),
            form: decoded.form,
            length: decoded.length() as u8,
            encoding: Encoding::of(decoded),
            ticks: 1,
            operand_count: iced.op_count() as u8,
            has_cl_as_third_operand: iced.op_count() == 3 && iced.op2_kind() == OpKind::Register,
            width: width(iced),
            source_width: operand_size(iced, 1) as u8,
            format: iced.memory_size(),
            address: Address::of(iced),
            condition: iced.condition_code(),
            repeat: Repeat::of(iced),
            is_far: is_far(iced),
            uses_stack: iced.is_stack_instruction() || iced.flow_control() == FlowControl::Interrupt,
            x87_opcode: decoded.x87_opcode.unwrap_or(0),
            role: Role::of(decoded),
            needs: decoded.needs,
            ..Self::default()
        };
        for index in 0..iced.op_count() {
            let operand = instruction.resolve(iced, index);
            if let Some(slot) = instruction.operands.get_mut(index as usize) {
                *slot = operand;
            }
        }
        match iced.mnemonic() {
            Mnemonic::Int1 => instruction.immediate.set(1),
            Mnemonic::Int3 => instruction.immediate.set(3),
            _ => {}
        }
        instruction
    }

    fn resolve(&mut self, iced: &iced_x86::Instruction, index: u32) -> Operand {
        match iced.op_kind(index) {
            OpKind::Register => return Operand::of_register(iced.op_register(index)),
            OpKind::Memory | OpKind::MemorySegSI | OpKind::MemoryESDI => return Operand::of_kind(Kind::Memory),
            OpKind::MemorySegESI | OpKind::MemoryESEDI => {
                self.address.is_wide = true;
                return Operand::of_kind(Kind::Memory);
            }
            OpKind::NearBranch16 | OpKind::NearBranch32 => {
                self.immediate.set((iced.near_branch_target() as u16).wrapping_sub(iced.next_ip16()).into());
                return Operand::of_kind(Kind::Relative);
            }
            OpKind::FarBranch16 | OpKind::FarBranch32 => {
                self.immediate.set(u32::from(iced.far_branch_selector()) << 16 | u32::from(iced.far_branch16()));
            }
            OpKind::Immediate8_2nd => self.nesting_level = iced.immediate8_2nd(),
            _ => self.immediate.set(iced.try_immediate(index).unwrap_or(0) as u32),
        }
        Operand::of_kind(Kind::Immediate)
    }

    #[inline]
    pub(crate) fn kinds(&self) -> [Kind; 2] {
        [self.operands[0].kind, self.operands[1].kind]
    }

    /// Where a branch that lies at `ip` goes on.
    #[inline]
    pub(crate) fn successor(&self, ip: u16, is_taken: bool) -> u16 {
        let following = ip.wrapping_add(self.length.into());
        if is_taken { following.wrapping_add(self.immediate.get() as u16) } else { following }
    }

    /// Whether it is a string instruction with a REP prefix. On any other, the prefix does nothing.
    #[inline]
    pub(crate) fn is_repeated(&self) -> bool {
        use Mnemonic::*;
        self.repeat != Repeat::Once
            && self.form == Form::Ordinary
            && (matches!(self.mnemonic, Movsb | Movsw | Movsd | Stosb | Stosw | Stosd | Lodsb | Lodsw | Lodsd)
                || matches!(self.mnemonic, Cmpsb | Cmpsw | Cmpsd | Scasb | Scasw | Scasd)
                || matches!(self.mnemonic, Insb | Insw | Insd | Outsb | Outsw | Outsd))
    }

    /// Whether it is a conditional jump or a loop.
    #[inline]
    pub(crate) fn is_conditional_branch(&self) -> bool {
        self.operands[0].kind == Kind::Relative && !matches!(self.mnemonic, Mnemonic::Jmp | Mnemonic::Call)
    }
}

impl Encoding {
    fn of(Decoded { iced, constants, .. }: &Decoded) -> Self {
        use Code::*;
        Self {
            has_segment_prefix: iced.has_segment_prefix(),
            has_displacement: constants.has_displacement(),
            has_immediate: constants.has_immediate(),
            is_short: matches!(iced.code(), Mov_AL_moffs8 | Mov_AX_moffs16 | Mov_moffs8_AL | Mov_moffs16_AX)
                || matches!(iced.code(), Xchg_r16_AX | Test_AL_imm8 | Test_AX_imm16 | Inc_r16 | Dec_r16),
        }
    }
}

impl Operand {
    /// The number of a control, debug or x87 register.
    #[inline]
    pub(crate) fn number(self) -> usize {
        self.register as usize
    }

    #[inline]
    pub(crate) fn is_register(self, register: Gpr) -> bool {
        self.kind == Kind::Register && self.register == register
    }

    #[inline]
    pub(crate) fn is_segment(self, segment: Seg) -> bool {
        self.kind == Kind::Segment && self.segment == segment
    }

    #[inline]
    pub(crate) fn is_system_register(self) -> bool {
        matches!(self.kind, Kind::Control | Kind::Debug)
    }

    fn of_kind(kind: Kind) -> Self {
        Self { kind, register: Gpr::Ax, segment: Seg::Ds }
    }

    fn of_register(register: Register) -> Self {
        let number = register.number() % 8;
        let numbered = |kind, number: usize| Self { register: Gpr::ALL[number], ..Self::of_kind(kind) };
        match register {
            _ if register.is_segment_register() => Self { segment: Seg::ALL[number], ..Self::of_kind(Kind::Segment) },
            _ if register.is_gpr8() && number >= 4 => numbered(Kind::HighByte, number - 4),
            _ if register.is_cr() => numbered(Kind::Control, number),
            _ if register.is_dr() => numbered(Kind::Debug, number),
            _ if register.is_st() => numbered(Kind::X87, number),
            _ => numbered(Kind::Register, number),
        }
    }
}

impl Default for Operand {
    fn default() -> Self {
        Self::of_kind(Kind::Immediate)
    }
}

impl Address {
    fn of(iced: &iced_x86::Instruction) -> Self {
        let (base, index) = (iced.memory_base(), iced.memory_index());
        let term =
            |register: Register| (register.is_gpr16() || register.is_gpr32()).then(|| Gpr::ALL[register.number() % 8]);
        Self {
            displacement: Cell::new(iced.memory_displacement32()),
            segment: Seg::ALL[iced.memory_segment().number()],
            base: term(base),
            index: term(index),
            scale: iced.memory_index_scale() as u8,
            is_wide: base.is_gpr32() || index.is_gpr32() || iced.memory_displ_size() == 4 || counts_in_ecx(iced.code()),
        }
    }

    /// The offset within the segment.
    #[inline]
    pub(crate) fn offset(&self, registers: &Registers) -> u32 {
        if self.is_wide {
            let index = registers.term::<u32>(self.index).wrapping_mul(self.scale.into());
            registers.term::<u32>(self.base).wrapping_add(index).wrapping_add(self.displacement.get())
        } else {
            let terms = registers.term::<u16>(self.base) + registers.term::<u16>(self.index);
            terms.wrapping_add(self.displacement.get()) & 0xFFFF
        }
    }
}

impl Default for Address {
    fn default() -> Self {
        Self { displacement: Cell::new(0), segment: Seg::Ds, base: None, index: None, scale: 1, is_wide: false }
    }
}

impl Repeat {
    fn of(iced: &iced_x86::Instruction) -> Self {
        match (iced.has_repe_prefix(), iced.has_repne_prefix()) {
            (true, _) => Self::WhileEqual,
            (_, true) => Self::WhileUnequal,
            _ => Self::Once,
        }
    }
}

impl Role {
    pub(super) fn of(Decoded { iced, form, .. }: &Decoded) -> Option<Self> {
        use Mnemonic::*;
        let names_stack = |register| matches!(register, Register::SP | Register::ESP | Register::SS);
        let (first, second) = (names_stack(iced.op0_register()), names_stack(iced.op1_register()));
        Some(match iced.mnemonic() {
            _ if *form != Form::Ordinary => return None,
            Call => Self::Call,
            Int | Int1 | Int3 | Into => Self::Interrupt,
            Ret => Self::NearReturn,
            Retf => Self::FarReturn,
            Iret | Iretd => Self::InterruptReturn,
            Push if iced.code() == Code::Push_imm16 => Self::PushAddress,
            Push | Pusha | Pushad | Pushf | Pushfd => return None,
            Pop => Self::Pop,
            Lss => Self::LoadStackPointer,
            Mov if first => Self::LoadStackPointer,
            Xchg if first || second => Self::LoadStackPointer,
            Xadd if second => Self::MoveStackPointer,
            In if iced.op1_register() == Register::DX => Self::Input,
            _ if first || iced.is_stack_instruction() => Self::MoveStackPointer,
            _ => return None,
        })
    }
}

fn operand_size(iced: &iced_x86::Instruction, index: u32) -> usize {
    match iced.op_kind(index) {
        OpKind::Register => iced.op_register(index).size(),
        _ => iced.memory_size().size(),
    }
}

fn is_far(iced: &iced_x86::Instruction) -> bool {
    iced.is_jmp_far() || iced.is_jmp_far_indirect() || iced.is_call_far() || iced.is_call_far_indirect()
}

/// 1, 2 or 4. It is 2 for an instruction that has no use for a width.
fn width(iced: &iced_x86::Instruction) -> u8 {
    use Mnemonic::*;
    let stack_bytes = iced.stack_pointer_increment().unsigned_abs() as usize;
    let arguments = if iced.op_count() == 1 { iced.try_immediate(0).unwrap_or(0) as usize } else { 0 };
    let bytes = match iced.mnemonic() {
        _ if iced.is_string_instruction() => iced.memory_size().size(),
        Out => operand_size(iced, 1),
        Call if is_far(iced) => stack_bytes / 2,
        Jmp if is_far(iced) => operand_size(iced, 0).saturating_sub(2),
        Push | Pop | Pushf | Pushfd | Popf | Popfd | Call => stack_bytes,
        Pusha | Pushad | Popa | Popad => stack_bytes / 8,
        Ret => stack_bytes.wrapping_sub(arguments),
        Retf => stack_bytes.wrapping_sub(arguments) / 2,
        Iretd => 4,
        Enter | Leave if matches!(iced.code(), Code::Enterd_imm16_imm8 | Code::Leaved) => 4,
        _ if matches!(iced.memory_size(), MemorySize::FpuEnv28 | MemorySize::FpuState108) => 4,
        _ => operand_size(iced, 0),
    };
    if matches!(bytes, 1 | 4) { bytes as u8 } else { 2 }
}

fn counts_in_ecx(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Loop_rel8_16_ECX
            | Loop_rel8_32_ECX
            | Loope_rel8_16_ECX
            | Loope_rel8_32_ECX
            | Loopne_rel8_16_ECX
            | Loopne_rel8_32_ECX
            | Jecxz_rel8_16
            | Jecxz_rel8_32
    )
}
