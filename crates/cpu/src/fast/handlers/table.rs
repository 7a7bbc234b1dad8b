//! The instructions that have quick handlers. Any other is left to the plain interpreter, which costs only speed.
//!
//! A meaning belongs here only if it can be started again after any access of its own has been refused.

use iced_x86::Mnemonic::*;
use iced_x86::{ConditionCode, MemorySize};

use super::jumps::{JumpOn, with_condition};
use super::quick::Routine;
use super::select::{meaning, only};
use super::shapes::{Any, Imm, Mem, Reg, Taken};
use super::{floating_point, sine};
use crate::decode::{Instruction, Kind, Repeat};
use crate::fast::op::Handler;
use crate::fast::optimise::Member;
use crate::instructions::float::Comparison::Ordered;
use crate::instructions::float::Order::*;
use crate::instructions::float::{self};
use crate::instructions::{
    arithmetic, bits, control, decimal, float_control, interrupt, logic, multiply, ports, shift, stack, status, string,
    transfer,
};
use crate::x87::{Extended, Fpu};
use crate::{Gpr, Model, Seg};

pub(super) fn handler(model: Model, member: &Member) -> Option<Handler> {
    let instruction = &member.step.instruction;
    let &Instruction { mnemonic, operands: [first, second], operand_count, source_width, is_far, .. } = instruction;
    let loads_cs_or_ss = first.is_segment(Seg::Cs) || first.is_segment(Seg::Ss);
    Some(match mnemonic {
        Mov if loads_cs_or_ss || first.is_system_register() || second.is_system_register() => return None,
        Mov => member.mov(meaning!(DRAWS => transfer::mov::<W>)),
        Movzx if source_width == 1 => member.by_source(meaning!(transfer::movzx::<W, u8>)),
        Movzx => member.by_source(meaning!(transfer::movzx::<W, u16>)),
        Movsx if source_width == 1 => member.by_source(meaning!(transfer::movsx::<W, u8>)),
        Movsx => member.by_source(meaning!(transfer::movsx::<W, u16>)),
        Cbw => only::<Imm, Imm, _>(meaning!(transfer::cbw::<u16, u8>)),
        Cwde => only::<Imm, Imm, _>(meaning!(transfer::cbw::<u32, u16>)),
        Cwd => only::<Imm, Imm, _>(meaning!(transfer::cwd::<u16>)),
        Cdq => only::<Imm, Imm, _>(meaning!(transfer::cwd::<u32>)),
        Xchg => member.exchange(meaning!(DRAWS => transfer::xchg::<W>)),
        Lea => member.by_source(meaning!(transfer::lea::<W>)),
        Lds => member.words::<Reg, Any, _>(meaning!(transfer::load_far_pointer::<W>, Seg::Ds)),
        Les => member.words::<Reg, Any, _>(meaning!(transfer::load_far_pointer::<W>, Seg::Es)),
        Xlatb if !instruction.address.is_wide => only::<Mem, Imm, _>(meaning!(transfer::xlat)),
        Bswap => member.words::<Reg, Imm, _>(meaning!(transfer::bswap::<W>)),

        Add => member.binary(meaning!(arithmetic::add::<W>)),
        Adc => member.binary(meaning!(arithmetic::adc::<W>)),
        Sub => member.binary(meaning!(arithmetic::sub::<W>)),
        Sbb => member.binary(meaning!(arithmetic::sbb::<W>)),
        Cmp => member.binary(meaning!(arithmetic::cmp::<W>)),
        Inc => member.unary(meaning!(arithmetic::inc::<W>)),
        Dec => member.unary(meaning!(arithmetic::dec::<W>)),
        Neg => member.unary(meaning!(arithmetic::neg::<W>)),
        And => member.binary(meaning!(DRAWS => logic::and::<W>)),
        Test => member.binary(meaning!(logic::test::<W>)),
        Or => member.binary(meaning!(DRAWS => logic::or::<W>)),
        Xor => member.binary(meaning!(logic::xor::<W>)),
        Not => member.by_operand(meaning!(logic::not::<W>)),

        Mul => member.by_operand(meaning!(multiply::mul::<W>)),
        Imul if operand_count == 1 => member.by_operand(meaning!(multiply::imul::<W>)),
        Imul if operand_count == 2 => member.by_source(meaning!(multiply::imul_by_source::<W>)),
        Imul => member.by_source(meaning!(multiply::imul_by_immediate::<W>)),
        Div => member.by_operand(meaning!(multiply::div::<W>)),
        Idiv => member.by_operand(meaning!(multiply::idiv::<W>)),
        Aam if instruction.immediate.get() == 0 || member.is_patched() => return None,
        Aam => only::<Imm, Imm, _>(meaning!(decimal::aam)),
        Aad => only::<Imm, Imm, _>(meaning!(decimal::aad)),

        Sal if model == Model::I8086 => return None,
        Shl | Sal => member.shift(meaning!(shift::shl::<W>)),
        Shr => member.shift(meaning!(shift::shr::<W>)),
        Sar => member.shift(meaning!(shift::sar::<W>)),
        Rol => member.shift(meaning!(shift::rol::<W>)),
        Ror => member.shift(meaning!(shift::ror::<W>)),
        Rcl => member.shift(meaning!(shift::rcl::<W>)),
        Rcr => member.shift(meaning!(shift::rcr::<W>)),
        Shld if instruction.has_cl_as_third_operand => member.double_shift(meaning!(shift::shld::<W>, true)),
        Shrd if instruction.has_cl_as_third_operand => member.double_shift(meaning!(shift::shrd::<W>, true)),
        Shld => member.double_shift(meaning!(shift::shld::<W>, false)),
        Shrd => member.double_shift(meaning!(shift::shrd::<W>, false)),
        Bt if instruction.kinds() == [Kind::Register, Kind::Immediate] => {
            member.words::<Reg, Imm, _>(meaning!(bits::bt::<W>))
        }
        Bt => member.words::<Any, Any, _>(meaning!(bits::bt::<W>)),

        Push if model == Model::I8086 && first.is_register(Gpr::Sp) => return None,
        Push => member.by_word_operand(meaning!(stack::push::<W>)),
        Pop if loads_cs_or_ss || first.kind == Kind::Memory => return None,
        Pop => member.by_word_operand(meaning!(stack::pop::<W>)),
        Pusha | Pushad => member.words::<Imm, Imm, _>(meaning!(stack::pusha::<W>)),
        Popa | Popad => member.words::<Imm, Imm, _>(meaning!(stack::popa::<W>)),
        Enter if instruction.nesting_level == 0 => member.words::<Imm, Imm, _>(meaning!(stack::enter::<W>)),
        Leave => member.words::<Imm, Imm, _>(meaning!(stack::leave::<W>)),

        Jmp if is_far => member.words::<Any, Imm, _>(meaning!(control::jmp_far::<W>)),
        Jmp => member.words::<Any, Imm, _>(meaning!(control::jmp::<W>)),
        Jcxz | Jecxz => member.counted_branch(meaning!(control::jcxz)),
        Loop => member.counted_branch(meaning!(control::loop_while, ConditionCode::None)),
        Loope => member.counted_branch(meaning!(control::loop_while, ConditionCode::e)),
        Loopne => member.counted_branch(meaning!(control::loop_while, ConditionCode::ne)),
        Call if is_far => member.words::<Any, Imm, _>(meaning!(control::call_far::<W>)),
        Call if first.kind == Kind::Relative => member.words::<Taken, Imm, _>(meaning!(control::call::<W>)),
        Call => member.words::<Any, Imm, _>(meaning!(control::call::<W>)),
        Ret => member.words::<Imm, Imm, _>(meaning!(control::ret::<W>)),
        Retf => member.words::<Imm, Imm, _>(meaning!(control::retf::<W>)),
        Int => only::<Imm, Imm, _>(meaning!(interrupt::int)),
        Iret => only::<Imm, Imm, _>(meaning!(LOADS_FLAGS => interrupt::iret::<W>)),

        _ if member.step.decoded.iced.is_string_instruction() && instruction.repeat != Repeat::Once => return None,
        Movsb | Movsw | Movsd => member.by_address_size(meaning!(DRAWS => string::movs::<W>)),
        Stosb | Stosw | Stosd => member.by_address_size(meaning!(DRAWS => string::stos::<W>)),
        Lodsb | Lodsw | Lodsd => member.by_address_size(meaning!(DRAWS => string::lods::<W>)),
        Cmpsb | Cmpsw | Cmpsd => member.by_address_size(meaning!(string::cmps::<W>)),
        Scasb | Scasw | Scasd => member.by_address_size(meaning!(string::scas::<W>)),
        Outsb | Outsw | Outsd => member.by_address_size(meaning!(string::outs::<W>)),
        In => member.sized::<Reg, Any, _>(meaning!(ports::input::<W>)),
        Out => member.sized::<Any, Reg, _>(meaning!(ports::output::<W>)),

        Clc => only::<Imm, Imm, _>(meaning!(status::clc)),
        Stc => only::<Imm, Imm, _>(meaning!(status::stc)),
        Cmc => only::<Imm, Imm, _>(meaning!(status::cmc)),
        Cld => only::<Imm, Imm, _>(meaning!(status::cld)),
        Std => only::<Imm, Imm, _>(meaning!(status::std)),
        Cli => only::<Imm, Imm, _>(meaning!(status::cli)),
        Lahf => only::<Imm, Imm, _>(meaning!(status::lahf)),
        Sahf => only::<Imm, Imm, _>(meaning!(status::sahf)),
        Salc => only::<Imm, Imm, _>(meaning!(status::salc)),
        Pushf | Pushfd => member.words::<Imm, Imm, _>(meaning!(status::pushf::<W>)),
        Popf | Popfd => member.words::<Imm, Imm, _>(meaning!(LOADS_FLAGS => status::popf::<W>)),
        Wait | Fnop => only::<Imm, Imm, _>(meaning!(|_| Ok(()))),

        _ if member.step.decoded.x87_opcode.is_some() => return x87(instruction),
        _ if instruction.condition == ConditionCode::None => return None,
        _ if first.kind == Kind::Relative => with_condition!(
            instruction.condition,
            [o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g],
            JumpOn::<CONDITION>::run as Handler
        )?,
        _ if operand_count == 1 => only::<Any, Imm, _>(meaning!(transfer::setcc)),
        _ => member.by_source(meaning!(transfer::cmovcc::<W>)),
    })
}

fn x87(instruction: &Instruction) -> Option<Handler> {
    macro_rules! handler {
        ($($meaning:tt)*) => { only::<Mem, Imm, _>(meaning!($($meaning)*)) };
    }
    /// A copy for each of the common formats.
    macro_rules! by_format {
        ($function:expr $(, $argument:expr)*) => {
            match instruction.format {
                MemorySize::Unknown => handler!($function, MemorySize::Unknown $(, $argument)*),
                MemorySize::Int16 => handler!($function, MemorySize::Int16 $(, $argument)*),
                MemorySize::Int32 => handler!($function, MemorySize::Int32 $(, $argument)*),
                MemorySize::Float32 => handler!($function, MemorySize::Float32 $(, $argument)*),
                MemorySize::Float64 => handler!($function, MemorySize::Float64 $(, $argument)*),
                _ => return None,
            }
        };
    }
    /// A function that is passed as a value would be called, whatever its attributes.
    macro_rules! inlined {
        ($operation:expr) => {
            #[inline(always)]
            |fpu: &mut Fpu, a, b| $operation(fpu, a, b)
        };
    }
    macro_rules! combine {
        ($operation:expr, $order:expr) => {
            match instruction.mnemonic {
                Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp => {
                    handler!(float::combine_from_top, inlined!($operation), $order, 1)
                }
                _ if instruction.operands[0].number() != 0 => {
                    handler!(float::combine_from_top, inlined!($operation), $order, 0)
                }
                _ => by_format!(float::combine_into_top, inlined!($operation), $order),
            }
        };
    }
    Some(match instruction.mnemonic {
        _ if instruction.address.is_wide => return None,
        Fld | Fild => by_format!(float::fld),
        Fst | Fist => by_format!(float::fst, 0),
        Fstp | Fistp => by_format!(float::fst, 1),
        Fisttp => by_format!(float::fisttp),
        Fxch => handler!(float::fxch),
        Fldz => handler!(float::on_stack, |fpu| fpu.push(Extended::ZERO)),
        Fld1 => handler!(float::on_stack, |fpu| fpu.push(Extended::ONE)),
        Fadd | Fiadd | Faddp => combine!(floating_point::add, DestinationFirst),
        Fsub | Fisub | Fsubp => combine!(floating_point::subtract, DestinationFirst),
        Fsubr | Fisubr | Fsubrp => combine!(floating_point::subtract, Reversed),
        Fmul | Fimul | Fmulp => combine!(floating_point::multiply, DestinationFirst),
        Fdiv | Fidiv | Fdivp => combine!(floating_point::divide, DestinationFirst),
        Fdivr | Fidivr | Fdivrp => combine!(floating_point::divide, Reversed),
        Fchs => handler!(float::fchs),
        Fabs => handler!(float::fabs),
        Fsqrt => handler!(float::on_stack, |fpu| fpu.replace_top(floating_point::square_root)),
        Frndint => handler!(float::on_stack, Fpu::round_to_integer),
        Fsin => handler!(float::on_stack, sine::fsin),
        Fcos => handler!(float::on_stack, sine::fcos),
        Fsincos => handler!(float::on_stack, sine::fsincos),
        Fpatan => handler!(float::on_stack, Fpu::arctangent),
        Fcom | Ficom => by_format!(float::fcom, Ordered, 0),
        Fcomp | Ficomp => by_format!(float::fcom, Ordered, 1),
        Fcomi => handler!(float::fcomi, Ordered, 0),
        Fcomip => handler!(float::fcomi, Ordered, 1),
        Fldcw => handler!(float_control::fldcw),
        Fnstcw => handler!(float_control::fnstcw),
        Fnstsw => only::<Any, Imm, _>(meaning!(float_control::fnstsw)),
        _ => return None,
    })
}
