//! Kinds of operand as types, so that a meaning compiles to straight code for each.

use crate::decode::Kind;

/// What a handler knows of one operand when it is compiled.
pub(super) trait Shape {
    /// `None` leaves everything to be looked up as it runs, and allows 32-bit addresses.
    const KIND: Option<Kind>;
    const MAY_HAVE_INDEX: bool = true;
    /// The value of the immediate.
    const CONSTANT: Option<u32> = None;
    const IS_PATCHED: bool = false;
    /// For a branch, the way that its block goes on.
    const IS_TAKEN: Option<bool> = None;
}

/// Whatever it turns out to be, for the rarer forms.
pub(super) struct Any;

impl Shape for Any {
    const KIND: Option<Kind> = None;
}

/// A general register, or its low end.
pub(super) struct Reg;

impl Shape for Reg {
    const KIND: Option<Kind> = Some(Kind::Register);
}

/// AH, CH, DH or BH.
pub(super) struct High;

impl Shape for High {
    const KIND: Option<Kind> = Some(Kind::HighByte);
}

/// A segment register.
pub(super) struct Sreg;

impl Shape for Sreg {
    const KIND: Option<Kind> = Some(Kind::Segment);
}

/// Memory, at a 16-bit address.
pub(super) struct Mem;

impl Shape for Mem {
    const KIND: Option<Kind> = Some(Kind::Memory);
}

/// The same, with at most one register in the address.
pub(super) struct Based;

impl Shape for Based {
    const KIND: Option<Kind> = Some(Kind::Memory);
    const MAY_HAVE_INDEX: bool = false;
}

/// An immediate, or an operand that the meaning does not ask about.
pub(super) struct Imm;

impl Shape for Imm {
    const KIND: Option<Kind> = Some(Kind::Immediate);
}

/// The count of a shift by one.
pub(super) struct One;

impl Shape for One {
    const KIND: Option<Kind> = Some(Kind::Immediate);
    const CONSTANT: Option<u32> = Some(1);
}

/// The count of a shift by 16. A register's halves are kept apart, so that only moves one to the other.
pub(super) struct Sixteen;

impl Shape for Sixteen {
    const KIND: Option<Kind> = Some(Kind::Immediate);
    const CONSTANT: Option<u32> = Some(16);
}

/// The source of a double shift by 16.
pub(super) struct RegBySixteen;

impl Shape for RegBySixteen {
    const KIND: Option<Kind> = Some(Kind::Register);
    const CONSTANT: Option<u32> = Some(16);
}

/// An immediate that the program keeps rewriting, read from where it lies in the code.
pub(super) struct Patched;

impl Shape for Patched {
    const KIND: Option<Kind> = Some(Kind::Immediate);
    const IS_PATCHED: bool = true;
}

/// The target of a branch, where the block goes on.
pub(super) struct Taken;

impl Shape for Taken {
    const KIND: Option<Kind> = Some(Kind::Relative);
    const IS_TAKEN: Option<bool> = Some(true);
}

/// The target of a branch, which leads out of the block.
pub(super) struct NotTaken;

impl Shape for NotTaken {
    const KIND: Option<Kind> = Some(Kind::Relative);
    const IS_TAKEN: Option<bool> = Some(false);
}
