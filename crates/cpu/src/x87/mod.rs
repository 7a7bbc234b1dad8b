//! The 387 coprocessor: its register stack, status and arithmetic.
//!
//! Ordinary code computes in doubles, so its results have 53 significant bits and a double's range. A value that was
//! loaded as an 80-bit number, a 64-bit integer or packed decimal is `wide`, and so is whatever is computed from it: it
//! has the chip's 64 bits and range, which run-time libraries need to print the right digits. Either way, the results
//! are the same on every host.
//!
//! The commonest operations take the host's answer for ordinary numbers, and leave the rest to a `_fully` twin.
//!
//! Not emulated: the interrupt for an unmasked exception (the status word shows it, and the masked result is given),
//! and C1's report of which way a result was rounded.

mod arithmetic;
mod convert;
mod extended;
mod functions;
mod real;
mod series;
mod value;
mod wide;

pub(crate) use arithmetic::Operator;
pub(crate) use extended::Extended;
pub(crate) use value::Value;

use extended::Rounding;
use value::Register;

// Bits of the status word. The first six are also the masks in the control word.
const INVALID: u16 = 1 << 0;
const DENORMAL: u16 = 1 << 1;
const ZERO_DIVIDE: u16 = 1 << 2;
const OVERFLOW: u16 = 1 << 3;
const UNDERFLOW: u16 = 1 << 4;
const INEXACT: u16 = 1 << 5;
const EXCEPTIONS: u16 = 0x3F;
const STACK_FAULT: u16 = 1 << 6;
const ERROR_SUMMARY_AND_BUSY: u16 = 1 << 7 | 1 << 15;
const C0: u16 = 1 << 8;
const C1: u16 = 1 << 9;
const C2: u16 = 1 << 10;
const C3: u16 = 1 << 14;
const CONDITION: u16 = C0 | C1 | C2 | C3;
const TOP_SHIFT: u16 = 11;

/// The bits of the control word that say how to round. With both set, it is towards zero.
pub(crate) const TRUNCATE: u16 = 0x0C00;
const INITIAL_CONTROL: u16 = 0x037F;
const EMPTY_TAG: u16 = 3;

/// The state of the x87.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fpu {
    registers: [Register; 8],
    top: usize,
    control: u16,
    /// Without the top of the stack and the error summary, which are worked out when asked for.
    status: u16,
    pub(crate) last: LastInstruction,
    /// Without it, a wide value keeps its bits only until it is computed with.
    pub(crate) has_extended_precision: bool,
}

/// What an exception handler is told of the latest instruction that was not one of the control group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LastInstruction {
    pub(crate) address: u32,
    pub(crate) operand: u32,
    pub(crate) opcode: u16,
}

impl Fpu {
    pub(crate) fn new() -> Self {
        let (registers, last) = ([Register::holding(0.0.into()).emptied(); 8], LastInstruction::default());
        Self { registers, top: 0, control: INITIAL_CONTROL, status: 0, last, has_extended_precision: true }
    }

    /// ST(`index`), or `None` if it is empty.
    pub fn stack(&self, index: usize) -> Option<f64> {
        self.register(index).content().map(Value::double)
    }

    /// The control word.
    pub fn control(&self) -> u16 {
        self.control
    }

    /// The status word.
    pub fn status(&self) -> u16 {
        let summary = if self.status & !self.control & EXCEPTIONS != 0 { ERROR_SUMMARY_AND_BUSY } else { 0 };
        self.status | (self.top as u16) << TOP_SHIFT | summary
    }

    /// FNINIT. The registers are marked empty, but keep their bits.
    pub(crate) fn initialise(&mut self) {
        let (registers, has_extended_precision) = (self.registers.map(Register::emptied), self.has_extended_precision);
        *self = Self { registers, has_extended_precision, ..Self::new() };
    }

    pub(crate) fn set_control(&mut self, word: u16) {
        self.control = word & 0x1F3F | 0x0040;
    }

    pub(crate) fn set_status(&mut self, word: u16) {
        self.top = usize::from(word >> TOP_SHIFT & 7);
        self.status = word & (EXCEPTIONS | STACK_FAULT | CONDITION);
    }

    pub(crate) fn clear_exceptions(&mut self) {
        self.status &= CONDITION;
    }

    pub(crate) fn mask_exceptions(&mut self) {
        self.control |= EXCEPTIONS;
    }

    pub(crate) fn tags(&self) -> u16 {
        let tag =
            |slot: usize| self.registers[slot].content().map_or(EMPTY_TAG, |value| value.extended().class().tag());
        (0..8).map(|slot| tag(slot) << (2 * slot)).sum()
    }

    pub(crate) fn set_tags(&mut self, word: u16) {
        for (slot, register) in self.registers.iter_mut().enumerate() {
            let is_empty = word >> (2 * slot) & 3 == EMPTY_TAG;
            *register = if is_empty { register.emptied() } else { Register::holding(register.raw()) };
        }
    }

    #[inline]
    fn physical(&self, index: usize) -> usize {
        (self.top + index) % 8
    }

    #[inline]
    fn register(&self, index: usize) -> Register {
        self.registers[self.physical(index)]
    }

    /// ST(`index`), whatever its tag.
    #[inline]
    pub(crate) fn raw(&self, index: usize) -> Value {
        self.register(index).raw()
    }

    pub(crate) fn set_raw(&mut self, index: usize, value: Value) {
        let was_empty = self.register(index).content().is_none();
        self.set(index, value);
        if was_empty {
            self.free(index);
        }
    }

    /// ST(`index`). Reading an empty register is a stack fault.
    #[inline(always)]
    pub(crate) fn get(&mut self, index: usize) -> Value {
        if let Some(double) = self.register(index).double() {
            return double;
        }
        std::hint::cold_path();
        self.register(index).content().unwrap_or_else(|| self.stack_fault(0))
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: Value) {
        self.registers[self.physical(index)] = Register::holding(value);
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Value) {
        self.rotate(7);
        let value = if self.register(0).content().is_some() { self.stack_fault(C1) } else { value };
        self.set(0, value);
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.free(0);
        self.rotate(1);
    }

    #[inline]
    pub(crate) fn free(&mut self, index: usize) {
        self.registers[self.physical(index)] = self.register(index).emptied();
    }

    /// Makes ST(`index`) the top of the stack.
    #[inline]
    pub(crate) fn rotate(&mut self, index: usize) {
        self.top = self.physical(index);
    }

    /// Every instruction but the control group starts so.
    #[inline]
    pub(crate) fn begin(&mut self, address: u32, opcode: u16) {
        // Tested first, so that instructions do not wait for each other's stores.
        if self.status & C1 != 0 {
            std::hint::cold_path();
            self.status &= !C1;
        }
        self.last.address = address;
        self.last.opcode = opcode;
    }

    /// `direction` is C1 for an overflow and clear for an underflow.
    #[inline]
    fn stack_fault(&mut self, direction: u16) -> Value {
        std::hint::cold_path();
        self.status |= STACK_FAULT | direction;
        self.invalid()
    }

    #[inline]
    fn invalid(&mut self) -> Value {
        self.status |= INVALID;
        Value::INDEFINITE
    }

    fn set_condition(&mut self, bits: u16) {
        self.status = self.status & !CONDITION | bits;
    }

    #[inline]
    fn rounding(&self) -> Rounding {
        match self.control >> 10 & 3 {
            0 => Rounding::Nearest,
            1 => Rounding::Down,
            2 => Rounding::Up,
            _ => Rounding::TowardZero,
        }
    }

    #[inline]
    fn is_single_precision(&self) -> bool {
        self.control >> 8 & 3 == 0
    }
}
