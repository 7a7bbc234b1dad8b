//! x87 instructions that move and compute numbers. The numerical work is in `x87`.

use iced_x86::ConditionCode;

use super::{Context, Outcome, access::Pointer};
use crate::x87::{Extended, Fpu, Operator, Value};

impl Context<'_, '_> {
    /// Notes the instruction, as all but the control group do.
    #[inline(always)]
    fn begin_float(&mut self) -> &mut Fpu {
        self.cpu.fpu.begin(self.op.immediate.get(), self.op.second);
        &mut self.cpu.fpu
    }

    #[inline(always)]
    fn float_operand(&mut self) -> Pointer {
        let pointer = self.pointer();
        self.cpu.fpu.last.operand = self.linear(pointer);
        pointer
    }

    /// The `quick` answer if there is one, and otherwise, with care, what `work` makes of it.
    #[inline(always)]
    fn or_carefully<T>(&mut self, quick: Option<T>, work: impl FnOnce(&mut Fpu) -> T) -> Outcome<T> {
        match quick {
            Some(answer) => Ok(answer),
            None => self.demand_care().map(|()| work(&mut self.cpu.fpu)),
        }
    }

    /// ST(`index`).
    #[inline(always)]
    fn st(&mut self, index: usize) -> Outcome<Value> {
        self.or_carefully(self.cpu.fpu.get_quickly(index), |fpu| fpu.get(index))
    }

    /// `reversed` swaps the operands.
    #[inline(always)]
    fn compute(&mut self, operator: Operator, reversed: bool, a: Value, b: Value) -> Outcome<Value> {
        let (a, b) = if reversed { (b, a) } else { (a, b) };
        self.or_carefully(self.cpu.fpu.compute_quickly(operator, a, b), |fpu| fpu.compute(operator, a, b))
    }

    #[inline(always)]
    fn integer(&mut self, value: Value, bits: u32) -> Outcome<i64> {
        self.or_carefully(self.cpu.fpu.store_integer_quickly(value, bits), |fpu| fpu.store_integer(value, bits))
    }

    /// The i of the instruction's ST(i).
    #[inline(always)]
    fn stack_index(&self) -> usize {
        self.op.operands[0].number() | self.op.operands[1].number()
    }

    #[inline(always)]
    pub(super) fn load_bytes<const N: usize>(&mut self, pointer: Pointer) -> Outcome<[u8; N]> {
        let mut bytes = [0; N];
        for (word, offset) in bytes.chunks_exact_mut(2).zip((0..).step_by(2)) {
            word.copy_from_slice(&(self.load::<u16>(self.beyond(pointer, offset))? as u16).to_le_bytes());
        }
        Ok(bytes)
    }

    #[inline(always)]
    pub(super) fn store_bytes(&mut self, pointer: Pointer, bytes: &[u8]) -> Outcome {
        for (word, offset) in bytes.chunks_exact(2).zip((0..).step_by(2)) {
            self.store::<u16>(self.beyond(pointer, offset), u16::from_le_bytes([word[0], word[1]]).into())?;
        }
        Ok(())
    }
}

/// Where a number is kept, and in what form.
pub(crate) trait Format {
    fn load(c: &mut Context) -> Outcome<Value>;
    fn store(c: &mut Context, value: Value) -> Outcome;
}

/// ST(i).
pub(crate) struct Stack;

/// Eighteen packed decimal digits and a sign.
pub(crate) struct Bcd;

impl Format for Stack {
    #[inline(always)]
    fn load(c: &mut Context) -> Outcome<Value> {
        c.st(c.stack_index())
    }

    #[inline(always)]
    fn store(c: &mut Context, value: Value) -> Outcome {
        c.cpu.fpu.set(c.stack_index(), value);
        Ok(())
    }
}

/// Each line gives how to fetch and put the bits, then how they become a value, then how a value becomes them.
macro_rules! memory_formats {
    ($($format:ty: $load:ident $store:ident $(<$width:ty>)?, |$c:ident, $bits:ident, $value:ident| $decode:expr, $encode:expr;)*) => {$(
        impl Format for $format {
            #[inline(always)]
            fn load($c: &mut Context) -> Outcome<Value> {
                let pointer = $c.float_operand();
                let $bits = $c.$load$(::<$width>)?(pointer)?;
                Ok($decode)
            }

            #[inline(always)]
            fn store($c: &mut Context, $value: Value) -> Outcome {
                let (pointer, bits) = ($c.float_operand(), $encode);
                $c.$store$(::<$width>)?(pointer, bits)
            }
        }
    )*};
}

memory_formats! {
    i16: load store<u16>, |c, bits, value| f64::from(bits as i16).into(), c.integer(value, 16)? as u16 as u32;
    i32: load store<u32>, |c, bits, value| f64::from(bits as i32).into(), c.integer(value, 32)? as u32;
    i64: load_bytes store_bytes, |c, bytes, value|
        Value::from_integer(i64::from_le_bytes(bytes)), &c.cpu.fpu.store_integer(value, 64).to_le_bytes();
    f32: load store<u32>, |c, bits, value| c.cpu.fpu.load_single(bits),
        c.or_carefully(c.cpu.fpu.store_single_quickly(value), |fpu| fpu.store_single(value))?;
    f64: load_bytes store_bytes, |c, bytes, value|
        c.cpu.fpu.load_double(u64::from_le_bytes(bytes)), &c.cpu.fpu.store_double(value).to_le_bytes();
    Extended: load_bytes store_bytes, |c, bytes, value|
        Extended::from_bytes(bytes).into(), &value.extended().to_bytes();
    Bcd: load_bytes store_bytes, |c, bytes, value| Value::from_bcd(bytes), &c.cpu.fpu.store_bcd(value);
}

/// An instruction that touches nothing but the x87.
#[inline(always)]
pub(crate) fn inside(c: &mut Context, work: impl FnOnce(&mut Fpu)) -> Outcome {
    work(c.begin_float());
    Ok(())
}

#[inline(always)]
fn pop_times(fpu: &mut Fpu, times: usize) -> Outcome {
    (0..times).for_each(|_| fpu.pop());
    Ok(())
}

#[inline(always)]
pub(crate) fn load<F: Format>(c: &mut Context) -> Outcome {
    c.begin_float();
    let value = F::load(c)?;
    c.cpu.fpu.push(value);
    Ok(())
}

#[inline(always)]
pub(crate) fn store<F: Format>(c: &mut Context, pops: usize) -> Outcome {
    c.begin_float();
    let value = c.st(0)?;
    F::store(c, value)?;
    pop_times(&mut c.cpu.fpu, pops)
}

/// ST(0) with another number, into ST(0). `reversed` puts the other number first.
#[inline(always)]
pub(crate) fn combine_into_top<F: Format>(c: &mut Context, operator: Operator, reversed: bool) -> Outcome {
    c.begin_float();
    let (other, top) = (F::load(c)?, c.st(0)?);
    let result = c.compute(operator, reversed, top, other)?;
    c.cpu.fpu.set(0, result);
    Ok(())
}

/// ST(i) with ST(0), into ST(i).
#[inline(always)]
pub(crate) fn combine_from_top(c: &mut Context, operator: Operator, reversed: bool, pops: usize) -> Outcome {
    c.begin_float();
    let (target, top) = (c.st(c.stack_index())?, c.st(0)?);
    let result = c.compute(operator, reversed, target, top)?;
    c.cpu.fpu.set(c.stack_index(), result);
    pop_times(&mut c.cpu.fpu, pops)
}

/// FSQRT.
#[inline(always)]
pub(crate) fn square_root(c: &mut Context) -> Outcome {
    c.begin_float();
    let top = c.st(0)?;
    let root = c.or_carefully(c.cpu.fpu.square_root_quickly(top), |fpu| fpu.square_root(top))?;
    c.cpu.fpu.set(0, root);
    Ok(())
}

#[inline(always)]
pub(crate) fn compare<F: Format>(c: &mut Context, quietly: bool, pops: usize) -> Outcome {
    let top = c.begin_float().get(0);
    let other = F::load(c)?;
    c.cpu.fpu.compare(top, other, quietly);
    pop_times(&mut c.cpu.fpu, pops)
}

/// FCOMPP and FUCOMPP.
#[inline(always)]
pub(crate) fn compare_and_pop_both(c: &mut Context, quietly: bool) -> Outcome {
    let fpu = c.begin_float();
    let (top, next) = (fpu.get(0), fpu.get(1));
    fpu.compare(top, next, quietly);
    pop_times(fpu, 2)
}

/// FCOMI and its kin.
#[inline(always)]
pub(crate) fn compare_into_flags(c: &mut Context, quietly: bool, pops: usize) -> Outcome {
    let (index, fpu) = (c.stack_index(), c.begin_float());
    let (top, other) = (fpu.get(0), fpu.get(index));
    let [zero, parity, carry] = fpu.order(top, other, quietly);
    let flags = c.flags();
    flags.set_zero_sign_parity(zero, false, parity);
    flags.set_auxiliary(false);
    (flags.carry, flags.overflow) = (carry, false);
    pop_times(&mut c.cpu.fpu, pops)
}

/// FCMOVcc.
#[inline(always)]
pub(crate) fn copy_if(c: &mut Context, condition: ConditionCode) -> Outcome {
    let (holds, index, fpu) = (c.flags().satisfy(condition), c.stack_index(), c.begin_float());
    let is_underflow = fpu.stack(0).and(fpu.stack(index)).is_none();
    let (top, other) = (fpu.get(0), fpu.get(index));
    fpu.set(
        0,
        if is_underflow {
            Value::INDEFINITE
        } else if holds {
            other
        } else {
            top
        },
    );
    Ok(())
}

/// FXCH.
#[inline(always)]
pub(crate) fn exchange(c: &mut Context) -> Outcome {
    let (index, fpu) = (c.stack_index(), c.begin_float());
    let (top, other) = (fpu.get(0), fpu.get(index));
    fpu.set(0, other);
    fpu.set(index, top);
    Ok(())
}

/// FCHS and FABS: `is_negative` gives the new sign from the old.
#[inline(always)]
pub(crate) fn change_sign(c: &mut Context, is_negative: impl FnOnce(bool) -> bool) -> Outcome {
    let fpu = c.begin_float();
    let is_underflow = fpu.stack(0).is_none();
    fpu.replace_top(|_, top| if is_underflow { top } else { top.with_sign(is_negative(top.is_negative())) });
    Ok(())
}

/// FFREE and FFREEP.
#[inline(always)]
pub(crate) fn free(c: &mut Context, pops: usize) -> Outcome {
    let (index, fpu) = (c.stack_index(), c.begin_float());
    fpu.free(index);
    pop_times(fpu, pops)
}
