//! The table from each mnemonic to its function.

use iced_x86::ConditionCode;
use iced_x86::Mnemonic::*;

use super::float::Comparison::*;
use super::float::Order::*;
use super::float::{self, Operation, Order};
use super::{
    Core, Fault, Outcome, arithmetic, bits, control, decimal, float_control, interrupt, logic, multiply, ports, shift,
    stack, status, string, system, transfer,
};
use crate::cpu::Table;
use crate::decode::{Form, Instruction};
use crate::width::Width;
use crate::x87::{Extended, Fpu};
use crate::{Gpr, Model, Seg};

/// Carries out the instruction that `cpu` has decoded. Its `form` says whether this processor has it at all.
#[inline]
pub(crate) fn execute(cpu: &mut impl Core) -> Outcome {
    match (cpu.instruction().form, cpu.instruction().width) {
        (Form::Ordinary, 1) => integer::<u8>(cpu),
        (Form::Ordinary, 2) => integer::<u16>(cpu),
        (Form::Ordinary, _) => integer::<u32>(cpu),
        (Form::Escape, _) => system::esc(cpu),
        (Form::Invalid, _) => Err(Fault::InvalidOpcode),
        (Form::Overlong, _) => Err(Fault::GeneralProtection),
        (Form::Unsupported(feature), _) => Err(Fault::Unsupported(feature)),
    }
}

fn integer<W: Width>(cpu: &mut impl Core) -> Outcome {
    let &Instruction { mnemonic, condition, operand_count, source_width, is_far, .. } = cpu.instruction();
    let operands = &cpu.instruction().operands;
    let (first, is_8086) = (&operands[0], || cpu.model() == Model::I8086);
    match mnemonic {
        Mov if first.is_segment(Seg::Ss) => transfer::mov_ss(cpu),
        Mov if operands.iter().any(|operand| operand.is_system_register()) => system::mov(cpu),
        Mov => transfer::mov::<W>(cpu),
        Movzx if source_width == 1 => transfer::movzx::<W, u8>(cpu),
        Movzx => transfer::movzx::<W, u16>(cpu),
        Movsx if source_width == 1 => transfer::movsx::<W, u8>(cpu),
        Movsx => transfer::movsx::<W, u16>(cpu),
        Cbw => transfer::cbw::<u16, u8>(cpu),
        Cwde => transfer::cbw::<u32, u16>(cpu),
        Cwd => transfer::cwd::<u16>(cpu),
        Cdq => transfer::cwd::<u32>(cpu),
        Xchg => transfer::xchg::<W>(cpu),
        Lea => transfer::lea::<W>(cpu),
        Lds => transfer::load_far_pointer::<W>(cpu, Seg::Ds),
        Les => transfer::load_far_pointer::<W>(cpu, Seg::Es),
        Lfs => transfer::load_far_pointer::<W>(cpu, Seg::Fs),
        Lgs => transfer::load_far_pointer::<W>(cpu, Seg::Gs),
        Lss => transfer::load_far_pointer::<W>(cpu, Seg::Ss),
        Xlatb => transfer::xlat(cpu),
        Bswap => transfer::bswap::<W>(cpu),
        Seto | Setno | Setb | Setae | Sete | Setne | Setbe | Seta => transfer::setcc(cpu),
        Sets | Setns | Setp | Setnp | Setl | Setge | Setle | Setg => transfer::setcc(cpu),
        Cmovo | Cmovno | Cmovb | Cmovae | Cmove | Cmovne | Cmovbe | Cmova => transfer::cmovcc::<W>(cpu),
        Cmovs | Cmovns | Cmovp | Cmovnp | Cmovl | Cmovge | Cmovle | Cmovg => transfer::cmovcc::<W>(cpu),

        Add => arithmetic::add::<W>(cpu),
        Adc => arithmetic::adc::<W>(cpu),
        Sub => arithmetic::sub::<W>(cpu),
        Sbb => arithmetic::sbb::<W>(cpu),
        Cmp => arithmetic::cmp::<W>(cpu),
        Inc => arithmetic::inc::<W>(cpu),
        Dec => arithmetic::dec::<W>(cpu),
        Neg => arithmetic::neg::<W>(cpu),
        Xadd => arithmetic::xadd::<W>(cpu),
        Cmpxchg => arithmetic::cmpxchg::<W>(cpu),

        Mul => multiply::mul::<W>(cpu),
        Imul if operand_count == 1 => multiply::imul::<W>(cpu),
        Imul if operand_count == 2 => multiply::imul_by_source::<W>(cpu),
        Imul => multiply::imul_by_immediate::<W>(cpu),
        Div => multiply::div::<W>(cpu),
        Idiv => multiply::idiv::<W>(cpu),

        Daa => decimal::daa(cpu),
        Das => decimal::das(cpu),
        Aaa => decimal::aaa(cpu),
        Aas => decimal::aas(cpu),
        Aam => decimal::aam(cpu),
        Aad => decimal::aad(cpu),

        And => logic::and::<W>(cpu),
        Test => logic::test::<W>(cpu),
        Or => logic::or::<W>(cpu),
        Xor => logic::xor::<W>(cpu),
        Not => logic::not::<W>(cpu),

        Sal if is_8086() => shift::setmo::<W>(cpu),
        Shl | Sal => shift::shl::<W>(cpu),
        Shr => shift::shr::<W>(cpu),
        Sar => shift::sar::<W>(cpu),
        Rol => shift::rol::<W>(cpu),
        Ror => shift::ror::<W>(cpu),
        Rcl => shift::rcl::<W>(cpu),
        Rcr => shift::rcr::<W>(cpu),
        Shld => shift::shld::<W>(cpu, cpu.instruction().has_cl_as_third_operand),
        Shrd => shift::shrd::<W>(cpu, cpu.instruction().has_cl_as_third_operand),

        Bt => bits::bt::<W>(cpu),
        Bts => bits::bts::<W>(cpu),
        Btr => bits::btr::<W>(cpu),
        Btc => bits::btc::<W>(cpu),
        Bsf => bits::bsf::<W>(cpu),
        Bsr => bits::bsr::<W>(cpu),

        Push if is_8086() && first.is_register(Gpr::Sp) => stack::push_moved_sp(cpu),
        Push => stack::push::<W>(cpu),
        Pop if first.is_segment(Seg::Ss) => stack::pop_ss::<W>(cpu),
        Pop => stack::pop::<W>(cpu),
        Pusha | Pushad => stack::pusha::<W>(cpu),
        Popa | Popad => stack::popa::<W>(cpu),
        Enter => stack::enter::<W>(cpu),
        Leave => stack::leave::<W>(cpu),

        Jmp if is_far => control::jmp_far::<W>(cpu),
        Jmp => control::jmp::<W>(cpu),
        Jo | Jno | Jb | Jae | Je | Jne | Jbe | Ja => control::jcc(cpu, condition),
        Js | Jns | Jp | Jnp | Jl | Jge | Jle | Jg => control::jcc(cpu, condition),
        Jcxz | Jecxz => control::jcxz(cpu),
        Loop | Loope | Loopne => control::loop_while(cpu, condition),
        Call if is_far => control::call_far::<W>(cpu),
        Call => control::call::<W>(cpu),
        Ret => control::ret::<W>(cpu),
        Retf => control::retf::<W>(cpu),

        Int | Int1 | Int3 => interrupt::int(cpu),
        Into => interrupt::into(cpu),
        Iret | Iretd => interrupt::iret::<W>(cpu),
        Bound => interrupt::bound::<W>(cpu),

        // `rep` does an instruction just once unless it has the prefix.
        Movsb | Movsw | Movsd => string::rep(cpu, string::movs::<W>),
        Stosb | Stosw | Stosd => string::rep(cpu, string::stos::<W>),
        Lodsb | Lodsw | Lodsd => string::rep(cpu, string::lods::<W>),
        Insb | Insw | Insd => string::rep(cpu, string::ins::<W>),
        Outsb | Outsw | Outsd => string::rep(cpu, string::outs::<W>),
        Cmpsb | Cmpsw | Cmpsd => string::rep_while(cpu, string::cmps::<W>),
        Scasb | Scasw | Scasd => string::rep_while(cpu, string::scas::<W>),

        In => ports::input::<W>(cpu),
        Out => ports::output::<W>(cpu),

        Clc => status::clc(cpu),
        Stc => status::stc(cpu),
        Cmc => status::cmc(cpu),
        Cld => status::cld(cpu),
        Std => status::std(cpu),
        Cli => status::cli(cpu),
        Sti => status::sti(cpu),
        Lahf => status::lahf(cpu),
        Sahf => status::sahf(cpu),
        Salc => status::salc(cpu),
        Pushf | Pushfd => status::pushf::<W>(cpu),
        Popf | Popfd => status::popf::<W>(cpu),

        // There is no cache to flush, and the x87 is never busy.
        Nop | Reservednop | Wait | Invd | Wbinvd | Invlpg => Ok(()),
        Hlt => system::hlt(cpu),
        Cpuid => system::cpuid(cpu),
        Rdtsc => system::rdtsc(cpu),
        Smsw => system::smsw::<W>(cpu),
        Lmsw => system::lmsw(cpu),
        Clts => system::clts(cpu),
        Lgdt => system::load_table(cpu, Table::Global),
        Lidt => system::load_table(cpu, Table::Interrupt),
        Sgdt => system::store_table(cpu, Table::Global),
        Sidt => system::store_table(cpu, Table::Interrupt),

        Fnstenv => float_control::fnstenv::<W>(cpu),
        Fldenv => float_control::fldenv::<W>(cpu),
        Fnsave => float_control::fnsave::<W>(cpu),
        Frstor => float_control::frstor::<W>(cpu),
        _ => x87(cpu),
    }
}

#[inline(never)]
fn x87(cpu: &mut impl Core) -> Outcome {
    let &Instruction { mnemonic, format, .. } = cpu.instruction();
    match mnemonic {
        Fld | Fild | Fbld => float::fld(cpu, format),
        Fst | Fist => float::fst(cpu, format, 0),
        Fstp | Fistp | Fbstp | Fstpnce => float::fst(cpu, format, 1),
        Fisttp => float::fisttp(cpu, format),
        Fxch => float::fxch(cpu),
        Fcmovb => float::fcmov(cpu, ConditionCode::b),
        Fcmovnb => float::fcmov(cpu, ConditionCode::ae),
        Fcmove => float::fcmov(cpu, ConditionCode::e),
        Fcmovne => float::fcmov(cpu, ConditionCode::ne),
        Fcmovbe => float::fcmov(cpu, ConditionCode::be),
        Fcmovnbe => float::fcmov(cpu, ConditionCode::a),
        Fcmovu => float::fcmov(cpu, ConditionCode::p),
        Fcmovnu => float::fcmov(cpu, ConditionCode::np),
        Fldz => constant(cpu, Extended::ZERO),
        Fld1 => constant(cpu, Extended::ONE),
        Fldpi => constant(cpu, Extended::PI),
        Fldl2t => constant(cpu, Extended::LOG2_10),
        Fldl2e => constant(cpu, Extended::LOG2_E),
        Fldlg2 => constant(cpu, Extended::LOG10_2),
        Fldln2 => constant(cpu, Extended::LN_2),

        Fadd | Fiadd | Faddp => combine(cpu, Fpu::add, DestinationFirst),
        Fsub | Fisub | Fsubp => combine(cpu, Fpu::subtract, DestinationFirst),
        Fsubr | Fisubr | Fsubrp => combine(cpu, Fpu::subtract, Reversed),
        Fmul | Fimul | Fmulp => combine(cpu, Fpu::multiply, DestinationFirst),
        Fdiv | Fidiv | Fdivp => combine(cpu, Fpu::divide, DestinationFirst),
        Fdivr | Fidivr | Fdivrp => combine(cpu, Fpu::divide, Reversed),
        Fchs => float::fchs(cpu),
        Fabs => float::fabs(cpu),
        Fsqrt => float::fsqrt(cpu),
        Frndint => float::on_stack(cpu, Fpu::round_to_integer),
        Fscale => float::on_stack(cpu, Fpu::scale),
        Fxtract => float::on_stack(cpu, Fpu::extract),
        Fprem => float::on_stack(cpu, |fpu| fpu.remainder(false)),
        Fprem1 => float::on_stack(cpu, |fpu| fpu.remainder(true)),
        Fsin => float::on_stack(cpu, Fpu::sine),
        Fcos => float::on_stack(cpu, Fpu::cosine),
        Fsincos => float::on_stack(cpu, Fpu::sine_and_cosine),
        Fptan => float::on_stack(cpu, Fpu::tangent),
        Fpatan => float::on_stack(cpu, Fpu::arctangent),
        F2xm1 => float::on_stack(cpu, Fpu::power_of_two_less_one),
        Fyl2x => float::on_stack(cpu, Fpu::scaled_logarithm),
        Fyl2xp1 => float::on_stack(cpu, Fpu::scaled_logarithm_of_one_more),

        Fcom | Ficom => float::fcom(cpu, format, Ordered, 0),
        Fcomp | Ficomp => float::fcom(cpu, format, Ordered, 1),
        Fcompp => float::fcompp(cpu, Ordered),
        Fucom => float::fcom(cpu, format, Unordered, 0),
        Fucomp => float::fcom(cpu, format, Unordered, 1),
        Fucompp => float::fcompp(cpu, Unordered),
        Fcomi => float::fcomi(cpu, Ordered, 0),
        Fcomip => float::fcomi(cpu, Ordered, 1),
        Fucomi => float::fcomi(cpu, Unordered, 0),
        Fucomip => float::fcomi(cpu, Unordered, 1),
        Ftst => float::ftst(cpu),
        Fxam => float::on_stack(cpu, Fpu::examine),

        Ffree => float::ffree(cpu, 0),
        Ffreep => float::ffree(cpu, 1),
        Fincstp => float::on_stack(cpu, |fpu| fpu.rotate(1)),
        Fdecstp => float::on_stack(cpu, |fpu| fpu.rotate(7)),
        Fnop | Fneni | Fndisi | Fnsetpm => Ok(()),
        Fninit => float_control::fninit(cpu),
        Fnclex => float_control::fnclex(cpu),
        Fldcw => float_control::fldcw(cpu),
        Fnstcw => float_control::fnstcw(cpu),
        Fnstsw => float_control::fnstsw(cpu),
        _ => Err(Fault::InvalidOpcode),
    }
}

fn constant(cpu: &mut impl Core, number: Extended) -> Outcome {
    float::on_stack(cpu, |fpu| fpu.push(fpu.doubles.constant(number)))
}

/// The x87's four operations each have a form into ST(0), one into ST(i), and one into ST(i) that pops.
fn combine(cpu: &mut impl Core, operation: impl Operation, order: Order) -> Outcome {
    let instruction = cpu.instruction();
    match instruction.mnemonic {
        Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp => float::combine_from_top(cpu, operation, order, 1),
        _ if instruction.operands[0].number() != 0 => float::combine_from_top(cpu, operation, order, 0),
        _ => float::combine_into_top(cpu, instruction.format, operation, order),
    }
}
