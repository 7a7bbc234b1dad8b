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

/// Declares each shape, with its kind and whichever of the trait's other constants it sets.
macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident: $kind:ident $(, $constant:ident: $type:ty = $value:expr)*;)*) => {$(
        $(#[$doc])*
        pub(super) struct $name;

        impl Shape for $name {
            const KIND: Option<Kind> = Some(Kind::$kind);
            $(const $constant: $type = $value;)*
        }
    )*};
}

shapes! {
    /// A general register, or its low end.
    Reg: Register;
    /// AH, CH, DH or BH.
    High: HighByte;
    /// A segment register.
    Sreg: Segment;
    /// Memory, at a 16-bit address.
    Mem: Memory;
    /// The same, with at most one register in the address.
    Based: Memory, MAY_HAVE_INDEX: bool = false;
    /// An immediate, or an operand that the meaning does not ask about.
    Imm: Immediate;
    /// The count of a shift by one.
    One: Immediate, CONSTANT: Option<u32> = Some(1);
    /// The count of a shift by 16. A register's halves are kept apart, so that only moves one to the other.
    Sixteen: Immediate, CONSTANT: Option<u32> = Some(16);
    /// The source of a double shift by 16.
    RegBySixteen: Register, CONSTANT: Option<u32> = Some(16);
    /// An immediate that the program keeps rewriting, read from where it lies in the code.
    Patched: Immediate, IS_PATCHED: bool = true;
    /// The target of a branch, where the block goes on.
    Taken: Relative, IS_TAKEN: Option<bool> = Some(true);
    /// The target of a branch, which leads out of the block.
    NotTaken: Relative, IS_TAKEN: Option<bool> = Some(false);
}
