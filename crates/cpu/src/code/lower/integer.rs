//! The table of the other integer instructions.

use iced_x86::{Code, ConditionCode, Mnemonic, Register};

use super::Shape;
use crate::{
    Model, Seg,
    code::{
        op::{Handler, Kind, Repeat},
        specialise::{as_byte, by_operand, by_operands, by_width, by_word_width, handler},
    },
    execute::{
        arithmetic, bits, control, decimal, interrupt, multiply,
        operand::{self, Any, High, Imm, Mem, Patched, Reg, Segment},
        ports, stack, status, string, system, transfer,
    },
};

impl Shape<'_> {
    /// Other instructions that go straight on, and write memory only through their first operand.
    pub(super) fn data_move(&self) -> Option<Handler> {
        use Mnemonic::*;
        let (kinds, size, source_size) = (self.kinds, self.sizes[0], self.sizes[1]);
        let [first, second] = self.op.operands;
        macro_rules! extend {
            ($definition:ident) => {
                match source_size {
                    1 => by_operand!(kinds[1], by_word_width!(size, transfer::$definition, u8)),
                    _ => by_operand!(kinds[1], by_word_width!(size, transfer::$definition, u16)),
                }
            };
        }
        Some(match self.instruction.mnemonic() {
            Mov if self.names_system_register() || first.is_cs_or_ss() => return None,
            Mov if kinds == [Kind::Segment, Kind::Register] => handler!(transfer::copy::<u16, Segment, Reg>),
            Mov if kinds[0] == Kind::Segment => handler!(transfer::copy::<u16, Segment, Mem>),
            Mov if kinds[1] == Kind::Segment => by_operand!(kinds[0], by_word_width!(size, transfer::copy, Segment)),
            Mov if kinds.contains(&Kind::Memory) && self.op.address.index.is_none() => {
                // The selecting macros use whatever `Mem` means where they are used.
                type Mem = operand::Mem<false>;
                by_operands!(kinds, size, transfer::copy)
            }
            Mov => by_operands!(kinds, size, transfer::copy),
            Movzx => extend!(zero_extend),
            Movsx => extend!(sign_extend),
            Xchg => match kinds {
                [Kind::Register, Kind::HighByte] | [Kind::HighByte, Kind::Register]
                    if first.register == second.register =>
                {
                    handler!(transfer::exchange_halves)
                }
                [Kind::Register, Kind::Register] => by_width!(size, transfer::exchange, Reg, Reg),
                [Kind::Register, _] => as_byte!(transfer::exchange, Reg, High),
                [Kind::HighByte, Kind::Register] => as_byte!(transfer::exchange, High, Reg),
                [Kind::HighByte, _] => as_byte!(transfer::exchange, High, High),
                [_, Kind::Register] => by_width!(size, transfer::exchange, Mem, Reg),
                _ => as_byte!(transfer::exchange, Mem, High),
            },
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

    pub(super) fn branch(&self) -> Option<Handler> {
        use Mnemonic::*;
        let instruction = self.instruction;
        let stack_bytes = instruction.stack_pointer_increment().unsigned_abs();
        let popped = stack_bytes.wrapping_sub(self.op.immediate.get());
        macro_rules! by_condition {
            ($($condition:ident)*) => {
                match self.op.condition {
                    $(ConditionCode::$condition => handler!(|c| control::jump_if(c, ConditionCode::$condition)),)*
                    _ => return None,
                }
            };
        }
        Some(match instruction.mnemonic() {
            _ if instruction.is_jcc_short_or_near() => by_condition!(o b e be s p l le),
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

    pub(super) fn string(&self) -> Option<Handler> {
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

    pub(super) fn other(&self) -> Option<Handler> {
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
            Push if self.model == Model::I8086 && self.instruction.op0_register() == Register::SP => {
                handler!(stack::push_decremented_sp)
            }
            Push if kinds[0] == Kind::Segment => by_word_width!(stack_bytes, stack::push, Segment),
            Push if kinds[0] == Kind::Immediate => by_word_width!(stack_bytes, stack::push, Imm),
            Push => by_operand!(kinds[0], by_word_width!(stack_bytes, stack::push)),
            Pop if self.op.operands[0].is_cs_or_ss() => {
                by_word_width!(stack_bytes, stack::pop_cs_or_ss)
            }
            Pop if kinds[0] == Kind::Segment => by_word_width!(stack_bytes, stack::pop, Segment),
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
