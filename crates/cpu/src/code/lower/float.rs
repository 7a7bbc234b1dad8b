//! The table of x87 instructions.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use iced_x86::{ConditionCode, MemorySize, Mnemonic};

use super::Shape;
use crate::{
    code::{
        op::{Handler, Kind},
        specialise::{by_word_width, handler},
    },
    execute::{
        float::{self, Bcd, Stack},
        float_control as control,
    },
    x87::{Extended, Fpu, Operator},
};

impl Shape<'_> {
    pub(super) fn float(&self) -> Option<Handler> {
        use Mnemonic::*;
        let format = if self.kinds[0] == Kind::Memory { self.instruction.memory_size() } else { MemorySize::Unknown };
        let is_32_bit_image = matches!(format, MemorySize::FpuEnv28 | MemorySize::FpuState108);
        let field_size = if is_32_bit_image { 4 } else { 2 };

        /// For the formats that arithmetic takes.
        macro_rules! by_format {
            ($definition:ident($($argument:expr),*)) => {
                match format {
                    MemorySize::Float32 => handler!(|c| float::$definition::<f32>(c $(, $argument)*)),
                    MemorySize::Float64 => handler!(|c| float::$definition::<f64>(c $(, $argument)*)),
                    MemorySize::Int16 => handler!(|c| float::$definition::<i16>(c $(, $argument)*)),
                    MemorySize::Int32 => handler!(|c| float::$definition::<i32>(c $(, $argument)*)),
                    _ => handler!(|c| float::$definition::<Stack>(c $(, $argument)*)),
                }
            };
        }
        macro_rules! by_any_format {
            ($definition:ident($($argument:expr),*)) => {
                match format {
                    MemorySize::Int64 => handler!(|c| float::$definition::<i64>(c $(, $argument)*)),
                    MemorySize::Float80 => handler!(|c| float::$definition::<Extended>(c $(, $argument)*)),
                    MemorySize::Bcd => handler!(|c| float::$definition::<Bcd>(c $(, $argument)*)),
                    _ => by_format!($definition($($argument),*)),
                }
            };
        }
        macro_rules! combine {
            ($operator:ident, reversed: $reversed:literal) => {
                if matches!(self.instruction.mnemonic(), Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp) {
                    handler!(|c| float::combine_from_top(c, Operator::$operator, $reversed, 1))
                } else if self.op.operands[0].number() != 0 {
                    handler!(|c| float::combine_from_top(c, Operator::$operator, $reversed, 0))
                } else {
                    by_format!(combine_into_top(Operator::$operator, $reversed))
                }
            };
        }
        macro_rules! inside {
            ($work:expr) => {
                handler!(|c| float::inside(c, $work))
            };
        }
        macro_rules! constant {
            ($number:expr) => {
                inside!(|fpu| fpu.push($number.into()))
            };
        }
        macro_rules! copy_if {
            ($condition:ident) => {
                handler!(|c| float::copy_if(c, ConditionCode::$condition))
            };
        }
        const QUIETLY: bool = true;
        const STRICTLY: bool = false;

        Some(match self.instruction.mnemonic() {
            Fld | Fild | Fbld => by_any_format!(load()),
            Fst | Fist => by_format!(store(0)),
            Fstp | Fistp | Fbstp | Fstpnce => by_any_format!(store(1)),
            Fxch => handler!(float::exchange),
            Fcmovb => copy_if!(b),
            Fcmovnb => copy_if!(ae),
            Fcmove => copy_if!(e),
            Fcmovne => copy_if!(ne),
            Fcmovbe => copy_if!(be),
            Fcmovnbe => copy_if!(a),
            Fcmovu => copy_if!(p),
            Fcmovnu => copy_if!(np),
            Fldz => constant!(0.0),
            Fld1 => constant!(1.0),
            Fldpi => constant!(PI),
            Fldl2t => constant!(LOG2_10),
            Fldl2e => constant!(LOG2_E),
            Fldlg2 => constant!(LOG10_2),
            Fldln2 => constant!(LN_2),

            Fadd | Fiadd | Faddp => combine!(Add, reversed: false),
            Fsub | Fisub | Fsubp => combine!(Subtract, reversed: false),
            Fsubr | Fisubr | Fsubrp => combine!(Subtract, reversed: true),
            Fmul | Fimul | Fmulp => combine!(Multiply, reversed: false),
            Fdiv | Fidiv | Fdivp => combine!(Divide, reversed: false),
            Fdivr | Fidivr | Fdivrp => combine!(Divide, reversed: true),
            Fchs => handler!(|c| float::change_sign(c, |is_negative| !is_negative)),
            Fabs => handler!(|c| float::change_sign(c, |_| false)),
            Fsqrt => handler!(float::square_root),
            Frndint => inside!(Fpu::round_to_integer),
            Fscale => inside!(Fpu::scale),
            Fxtract => inside!(Fpu::extract),
            Fprem => inside!(|fpu| fpu.remainder(false)),
            Fprem1 => inside!(|fpu| fpu.remainder(true)),
            Fsin => inside!(Fpu::sine),
            Fcos => inside!(Fpu::cosine),
            Fsincos => inside!(Fpu::sine_and_cosine),
            Fptan => inside!(Fpu::tangent),
            Fpatan => inside!(Fpu::arctangent),
            F2xm1 => inside!(Fpu::power_of_two_less_one),
            Fyl2x => inside!(Fpu::scaled_logarithm),
            Fyl2xp1 => inside!(Fpu::scaled_logarithm_of_one_more),

            Fcom | Ficom => by_format!(compare(STRICTLY, 0)),
            Fcomp | Ficomp => by_format!(compare(STRICTLY, 1)),
            Fcompp => handler!(|c| float::compare_and_pop_both(c, STRICTLY)),
            Fucom => handler!(|c| float::compare::<Stack>(c, QUIETLY, 0)),
            Fucomp => handler!(|c| float::compare::<Stack>(c, QUIETLY, 1)),
            Fucompp => handler!(|c| float::compare_and_pop_both(c, QUIETLY)),
            Fcomi => handler!(|c| float::compare_into_flags(c, STRICTLY, 0)),
            Fcomip => handler!(|c| float::compare_into_flags(c, STRICTLY, 1)),
            Fucomi => handler!(|c| float::compare_into_flags(c, QUIETLY, 0)),
            Fucomip => handler!(|c| float::compare_into_flags(c, QUIETLY, 1)),
            Ftst => inside!(|fpu| {
                let top = fpu.get(0);
                fpu.compare(top, 0.0.into(), STRICTLY);
            }),
            Fxam => inside!(Fpu::examine),

            Ffree => handler!(|c| float::free(c, 0)),
            Ffreep => handler!(|c| float::free(c, 1)),
            Fincstp => inside!(|fpu| fpu.rotate(1)),
            Fdecstp => inside!(|fpu| fpu.rotate(7)),
            Fnop | Fneni | Fndisi | Fnsetpm => handler!(|_| Ok(())),
            Fninit => handler!(|c| control::change(c, Fpu::initialise)),
            Fnclex => handler!(|c| control::change(c, Fpu::clear_exceptions)),
            Fldcw => handler!(control::load_control),
            Fnstcw => handler!(|c| control::store_word(c, Fpu::control)),
            Fnstsw => handler!(|c| control::store_word(c, Fpu::status)),
            Fnstenv => by_word_width!(field_size, control::store_environment),
            Fldenv => by_word_width!(field_size, control::load_environment),
            Fnsave => by_word_width!(field_size, control::save),
            Frstor => by_word_width!(field_size, control::restore),
            _ => return None,
        })
    }
}
