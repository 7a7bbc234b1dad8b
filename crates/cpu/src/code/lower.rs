//! Lowering: the table from each instruction to its definition.

use iced_x86::{Code, ConditionCode, Instruction, Mnemonic, OpKind, RflagsBits};

use super::{
    op::{Handler, Kind, Op, Repeat},
    specialise::{by_operand, by_operands, by_width, by_word_width, handler},
};
use crate::{
    Feature, Model, Seg,
    decode::{Decoded, Form},
    execute::{
        arithmetic, bits, control, decimal, interrupt, multiply,
        operand::{Any, Dead, Imm, Live, Mem, Reg},
        ports, shift, stack, status, string, system, transfer,
    },
};

const CARRIES: u32 = RflagsBits::CF | RflagsBits::OF;
const ARITHMETIC: u32 = CARRIES | RflagsBits::ZF | RflagsBits::SF | RflagsBits::PF | RflagsBits::AF;

/// An operation, and what the block builder needs to know about it.
pub(super) struct Lowered {
    pub(super) op: Op,
    /// Whether it can leave the block, which lays every flag open to view.
    pub(super) may_leave: bool,
    pub(super) ends_block: bool,
    pub(super) runs_alone: bool,
    pub(super) reads_flags: u32,
    pub(super) flags: Option<FlagEffect>,
    pub(super) is_shift: bool,
}

#[derive(Clone, Copy)]
pub(super) struct FlagEffect {
    /// The same operation without its effect on the flags.
    pub(super) quiet: Handler,
    pub(super) may_set: u32,
    pub(super) always_sets: u32,
}

/// What selects a handler besides the mnemonic.
struct Shape<'a> {
    model: Model,
    instruction: &'a Instruction,
    op: &'a Op,
    kinds: [Kind; 2],
    /// The sizes of the first two operands, in bytes.
    sizes: [usize; 2],
}

pub(super) fn lower(model: Model, decoded: &Decoded) -> Lowered {
    let instruction = &decoded.instruction;
    let mut op = Op::with_operands(decoded);
    if instruction.is_call_near() || instruction.is_jmp_short_or_near() {
        op.follow_branch();
    }
    op.address.wide |= counts_in_ecx(instruction.code());
    let kinds = op.operands.map(|operand| operand.kind);
    let shape =
        Shape { model, instruction, op: &op, kinds, sizes: [0, 1].map(|index| operand_size(instruction, index)) };

    let ordinary = decoded.form == Form::Ordinary;
    let computation = ordinary.then(|| shape.computation()).flatten();
    let straight = computation.map(|(handler, _)| handler).or_else(|| ordinary.then(|| shape.data_move()).flatten());
    let handler = straight.or_else(|| match decoded.form {
        Form::Ordinary => shape.branch().or_else(|| shape.string()).or_else(|| shape.other()),
        Form::Escape => Some(handler!(system::escape)),
        Form::Invalid => None,
        Form::Overlong => Some(handler!(interrupt::overlong)),
        Form::Unsupported(Feature::Mmx) => Some(handler!(|c| system::unsupported(c, Feature::Mmx))),
        Form::Unsupported(_) => Some(handler!(|c| system::unsupported(c, Feature::Sse))),
    });

    // Any store may hit code, and any access on a 286 may fault.
    let only_reads = matches!(instruction.mnemonic(), Mnemonic::Cmp | Mnemonic::Test);
    let risks_memory = kinds[0] == Kind::Memory && !only_reads || model == Model::I286 && kinds.contains(&Kind::Memory);
    let is_shift = shape.is_shift();
    Lowered {
        may_leave: straight.is_none() || risks_memory,
        ends_block: instruction.is_string_instruction() && op.repeat != Repeat::Once,
        runs_alone: handler.is_none() || !ordinary,
        reads_flags: if shape.rotates_carry() { RflagsBits::CF } else { instruction.rflags_read() },
        flags: computation.map(|(_, effect)| effect),
        is_shift,
        op: Op { handler: handler.unwrap_or(handler!(interrupt::invalid)), ..op },
    }
}

fn operand_size(instruction: &Instruction, index: u32) -> usize {
    match instruction.op_kind(index) {
        OpKind::Register => instruction.op_register(index).size(),
        _ => instruction.memory_size().size(),
    }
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

impl Shape<'_> {
    /// Instructions that are worth a second handler for when their flags are dead.
    fn computation(&self) -> Option<(Handler, FlagEffect)> {
        use Mnemonic::*;
        let (kinds, size) = (self.kinds, self.sizes[0]);
        macro_rules! both {
            ($sets:expr, $select:ident!($($argument:tt)*)) => {
                ($select!($($argument)*, Live), $select!($($argument)*, Dead), $sets)
            };
        }
        macro_rules! binary {
            ($operation:ident) => {
                both!(ARITHMETIC, by_operands!(kinds, size, arithmetic::binary, arithmetic::$operation))
            };
        }
        macro_rules! unary {
            ($operation:ident, $sets:expr, $flags:ty) => {
                by_operand!(kinds[0], by_width!(size, arithmetic::unary, arithmetic::$operation, $flags))
            };
            ($operation:ident, $sets:expr) => {
                (unary!($operation, $sets, Live), unary!($operation, $sets, Dead), $sets)
            };
        }
        macro_rules! shift {
            ($operation:ident, $sets:expr) => {
                match kinds {
                    [Kind::Register, Kind::Immediate] => {
                        both!($sets, by_width!(size, shift::shift, Reg, Imm, shift::$operation))
                    }
                    [Kind::Register, _] => both!($sets, by_width!(size, shift::shift, Reg, Reg, shift::$operation)),
                    _ => both!($sets, by_width!(size, shift::shift, Mem, Any, shift::$operation)),
                }
            };
        }
        macro_rules! double_shift {
            ($direction:ident) => {
                match (kinds[0], self.instruction.op2_kind()) {
                    (_, OpKind::Register) => {
                        both!(ARITHMETIC, by_word_width!(size, shift::double_by_cl, shift::$direction))
                    }
                    (Kind::Register, _) => {
                        both!(ARITHMETIC, by_word_width!(size, shift::double, Reg, shift::$direction))
                    }
                    _ => both!(ARITHMETIC, by_word_width!(size, shift::double, Mem, shift::$direction)),
                }
            };
        }
        let (handler, quiet, may_set) = match self.instruction.mnemonic() {
            Add => binary!(Add),
            Adc => binary!(Adc),
            Sub => binary!(Sub),
            Sbb => binary!(Sbb),
            Cmp => binary!(Cmp),
            And => binary!(And),
            Test => binary!(Test),
            Or => binary!(Or),
            Xor => binary!(Xor),
            Inc => unary!(Inc, ARITHMETIC & !RflagsBits::CF),
            Dec => unary!(Dec, ARITHMETIC & !RflagsBits::CF),
            Neg => unary!(Neg, ARITHMETIC),
            Rol => shift!(Rol, CARRIES),
            Ror => shift!(Ror, CARRIES),
            Rcl => shift!(Rcl, CARRIES),
            Rcr => shift!(Rcr, CARRIES),
            Sal if self.model == Model::I8086 => shift!(SetMinusOne, ARITHMETIC),
            Shl | Sal => shift!(Shl, ARITHMETIC),
            Shr => shift!(Shr, ARITHMETIC),
            Sar => shift!(Sar, ARITHMETIC),
            Shld => double_shift!(Left),
            Shrd => double_shift!(Right),
            _ => return None,
        };
        let is_constant = self.instruction.op_kinds().last() != Some(OpKind::Register);
        let count_may_be_zero =
            self.is_shift() && (!is_constant || self.op.immediate.get().is_multiple_of(32)) || self.rotates_carry();
        Some((handler, FlagEffect { quiet, may_set, always_sets: if count_may_be_zero { 0 } else { may_set } }))
    }

    fn is_shift(&self) -> bool {
        use Mnemonic::*;
        matches!(self.instruction.mnemonic(), Rol | Ror | Rcl | Rcr | Shl | Sal | Shr | Sar | Shld | Shrd)
    }

    fn rotates_carry(&self) -> bool {
        matches!(self.instruction.mnemonic(), Mnemonic::Rcl | Mnemonic::Rcr)
    }

    /// Other instructions that go straight on, and write memory only through their first operand.
    fn data_move(&self) -> Option<Handler> {
        use Mnemonic::*;
        let (kinds, [size, source_size]) = (self.kinds, self.sizes);
        let names_segment = kinds.iter().any(|kind| matches!(kind, Kind::Segment(_)));
        macro_rules! extend {
            ($definition:ident) => {
                match source_size {
                    1 => by_operand!(kinds[1], by_word_width!(size, transfer::$definition, u8)),
                    _ => by_operand!(kinds[1], by_word_width!(size, transfer::$definition, u16)),
                }
            };
        }
        Some(match self.instruction.mnemonic() {
            Mov if self.names_system_register() || matches!(kinds[0], Kind::Segment(Seg::Cs | Seg::Ss)) => return None,
            Mov if names_segment => by_word_width!(size, transfer::copy, Any, Any),
            Mov => by_operands!(kinds, size, transfer::copy),
            Movzx => extend!(zero_extend),
            Movsx => extend!(sign_extend),
            Xchg if kinds == [Kind::Register; 2] => by_width!(size, transfer::exchange, Reg, Reg),
            Xchg => by_width!(size, transfer::exchange, Mem, Reg),
            Lea => by_word_width!(size, transfer::load_address),
            Not => by_operand!(kinds[0], by_width!(size, arithmetic::not)),
            Cbw => handler!(transfer::widen_accumulator::<u16, u8>),
            Cwde => handler!(transfer::widen_accumulator::<u32, u16>),
            Cwd => handler!(transfer::widen_into_dx::<u16>),
            Cdq => handler!(transfer::widen_into_dx::<u32>),
            Xlatb => handler!(transfer::translate),
            Mul => by_operand!(kinds[0], by_width!(size, multiply::unsigned)),
            Imul => match self.instruction.op_count() {
                1 => by_operand!(kinds[0], by_width!(size, multiply::signed)),
                2 => by_operand!(kinds[1], by_word_width!(size, multiply::register_by_operand)),
                _ => by_operand!(kinds[1], by_word_width!(size, multiply::operand_by_immediate)),
            },
            Bt if kinds == [Kind::Register, Kind::Immediate] => by_word_width!(size, bits::test, Reg, Imm, bits::Keep),
            Nop | Reservednop | Wait | Invd | Wbinvd | Invlpg => handler!(|_| Ok(())),
            _ => return None,
        })
    }

    fn names_system_register(&self) -> bool {
        [self.instruction.op0_register(), self.instruction.op1_register()].iter().any(|r| r.is_cr() || r.is_dr())
    }

    fn branch(&self) -> Option<Handler> {
        use Mnemonic::*;
        let instruction = self.instruction;
        let stack_bytes = instruction.stack_pointer_increment().unsigned_abs();
        let popped = stack_bytes.wrapping_sub(self.op.immediate.get());
        macro_rules! by_condition {
            ($($condition:ident)*) => {
                match self.op.condition {
                    $(ConditionCode::$condition => handler!(|c| control::jump_if(c, ConditionCode::$condition)),)*
                    ConditionCode::None => return None,
                }
            };
        }
        Some(match instruction.mnemonic() {
            _ if instruction.is_jcc_short_or_near() => by_condition!(o no b ae e ne be a s ns p np l ge le g),
            Jcxz | Jecxz => handler!(control::jump_if_count_is_zero),
            Loop if !self.op.address.wide => handler!(control::count_down::<u16>),
            Loop | Loope | Loopne => {
                by_word_width!(if self.op.address.wide { 4 } else { 2 }, control::count_down_while)
            }
            Jmp if instruction.is_jmp_short_or_near() => handler!(|_| Ok(())),
            Jmp if instruction.is_jmp_near_indirect() => by_word_width!(self.sizes[0], control::jump_indirect),
            Jmp => by_word_width!(self.sizes[0].saturating_sub(2), control::jump_far),
            Call if instruction.is_call_near() => by_word_width!(stack_bytes, control::call),
            Call if instruction.is_call_near_indirect() => by_word_width!(stack_bytes, control::call_indirect),
            Call => by_word_width!(stack_bytes / 2, control::call_far),
            Ret => by_word_width!(popped, control::return_near),
            Retf => by_word_width!(popped / 2, control::return_far),
            Int => handler!(|c| interrupt::call(c, c.op.immediate.get() as u8)),
            Int1 => handler!(|c| interrupt::call(c, 1)),
            Int3 => handler!(|c| interrupt::call(c, 3)),
            Into => handler!(interrupt::call_on_overflow),
            Iret => handler!(interrupt::resume::<u16>),
            Iretd => handler!(interrupt::resume::<u32>),
            Bound => by_word_width!(self.sizes[0], interrupt::check_bounds),
            _ => return None,
        })
    }

    fn string(&self) -> Option<Handler> {
        use Mnemonic::*;
        let size = self.instruction.memory_size().size();
        macro_rules! string {
            ($element:ident) => {
                match self.op.repeat {
                    Repeat::Once => by_width!(size, string::once, string::$element),
                    _ => by_width!(size, string::repeated, string::$element),
                }
            };
        }
        Some(match self.instruction.mnemonic() {
            Movsb | Movsw | Movsd => string!(Move),
            Stosb | Stosw | Stosd => string!(Store),
            Lodsb | Lodsw | Lodsd => string!(Load),
            Cmpsb | Cmpsw | Cmpsd => string!(Compare),
            Scasb | Scasw | Scasd => string!(Scan),
            Insb | Insw | Insd => string!(Input),
            Outsb | Outsw | Outsd => string!(Output),
            _ => return None,
        })
    }

    fn other(&self) -> Option<Handler> {
        use Mnemonic::*;
        let (kinds, size) = (self.kinds, self.sizes[0]);
        let stack_bytes = self.instruction.stack_pointer_increment().unsigned_abs();
        let has_32_bit_frame = matches!(self.instruction.code(), Code::Enterd_imm16_imm8 | Code::Leaved);
        let frame_size = if has_32_bit_frame { 4 } else { 2 };
        macro_rules! bit_test {
            ($change:ident) => {
                match kinds {
                    [Kind::Memory, Kind::Register] => by_word_width!(size, bits::test_in_array, bits::$change),
                    _ => by_word_width!(size, bits::test, Any, Any, bits::$change),
                }
            };
        }
        macro_rules! far_pointer {
            ($segment:ident) => {
                match size {
                    4 => handler!(|c| transfer::load_far_pointer::<u32>(c, Seg::$segment)),
                    _ => handler!(|c| transfer::load_far_pointer::<u16>(c, Seg::$segment)),
                }
            };
        }
        Some(match self.instruction.mnemonic() {
            Push if self.model == Model::I8086 && self.instruction.op0_register() == iced_x86::Register::SP => {
                handler!(stack::push_decremented_sp)
            }
            Push => by_operand!(kinds[0], by_word_width!(stack_bytes, stack::push)),
            Pop if matches!(kinds[0], Kind::Segment(Seg::Cs | Seg::Ss)) => {
                by_word_width!(stack_bytes, stack::pop_cs_or_ss)
            }
            Pop => by_operand!(kinds[0], by_word_width!(stack_bytes, stack::pop)),
            Pusha | Pushad => by_word_width!(stack_bytes / 8, stack::push_all),
            Popa | Popad => by_word_width!(stack_bytes / 8, stack::pop_all),
            Enter => by_word_width!(frame_size, stack::enter),
            Leave => by_word_width!(frame_size, stack::leave),

            Mov if self.instruction.op0_register().is_cr() => handler!(system::write_control_register),
            Mov if self.instruction.op1_register().is_cr() => handler!(system::read_control_register),
            Mov if self.instruction.op0_register().is_dr() => handler!(system::write_debug_register),
            Mov if self.instruction.op1_register().is_dr() => handler!(system::read_debug_register),
            Mov => handler!(transfer::load_cs_or_ss),
            Lds => far_pointer!(Ds),
            Les => far_pointer!(Es),
            Lfs => far_pointer!(Fs),
            Lgs => far_pointer!(Gs),
            Lss => far_pointer!(Ss),
            Bswap => by_word_width!(size, transfer::swap_bytes),
            Xadd => by_width!(size, arithmetic::exchange_and_add),
            Cmpxchg => by_width!(size, arithmetic::compare_and_exchange),

            Div => by_operand!(kinds[0], by_width!(size, multiply::divide_unsigned)),
            Idiv => by_operand!(kinds[0], by_width!(size, multiply::divide_signed)),
            Daa => handler!(decimal::adjust_packed::<arithmetic::Add>),
            Das => handler!(decimal::adjust_packed::<arithmetic::Sub>),
            Aaa => handler!(decimal::adjust_unpacked::<arithmetic::Add>),
            Aas => handler!(decimal::adjust_unpacked::<arithmetic::Sub>),
            Aam => handler!(decimal::split_digits),
            Aad => handler!(decimal::join_digits),

            Bt => bit_test!(Keep),
            Bts => bit_test!(Set),
            Btr => bit_test!(Reset),
            Btc => bit_test!(Complement),
            Bsf => by_word_width!(size, bits::scan_forward),
            Bsr => by_word_width!(size, bits::scan_reverse),

            In => by_width!(size, ports::input),
            Out => by_width!(self.sizes[1], ports::output),

            Clc => handler!(|c| status::change(c, |flags| flags.carry = false)),
            Stc => handler!(|c| status::change(c, |flags| flags.carry = true)),
            Cmc => handler!(|c| status::change(c, |flags| flags.carry = !flags.carry)),
            Cld => handler!(|c| status::change(c, |flags| flags.direction = false)),
            Std => handler!(|c| status::change(c, |flags| flags.direction = true)),
            Cli => handler!(|c| status::change(c, |flags| flags.interrupt = false)),
            Sti => handler!(status::enable_interrupts),
            Lahf => handler!(status::copy_to_ah),
            Sahf => handler!(status::copy_from_ah),
            Salc => handler!(status::carry_to_al),
            Pushf | Pushfd => by_word_width!(stack_bytes, status::push),
            Popf | Popfd => by_word_width!(stack_bytes, status::pop),

            Hlt => handler!(system::halt),
            Cpuid => handler!(system::identify),
            Rdtsc => handler!(system::read_time_stamp),
            Smsw => by_word_width!(size, system::read_status_word),
            Lmsw => handler!(system::write_status_word),
            Clts => handler!(system::clear_task_switched),
            Lgdt => handler!(system::load_table::<{ system::GLOBAL_TABLE }>),
            Lidt => handler!(system::load_table::<{ system::INTERRUPT_TABLE }>),
            Sgdt => handler!(system::store_table::<{ system::GLOBAL_TABLE }>),
            Sidt => handler!(system::store_table::<{ system::INTERRUPT_TABLE }>),

            _ if self.op.condition == ConditionCode::None => return None,
            _ if self.instruction.op_count() == 1 => handler!(transfer::set_if),
            _ => by_word_width!(size, transfer::copy_if),
        })
    }
}
