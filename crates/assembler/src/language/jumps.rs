//! Jumps and calls. A jump begins short, and grows for good once a pass finds its label out of reach.

use iced_x86::Mnemonic;

use super::Assembler;
use super::fault::{Fault, Result};
use super::operands::Argument;
use super::value::{Type, TypeKind, Value, ValueKind};
use crate::object::Target;
use crate::x86::{Opcode, Operand};

/// Each growing jump can push another out of reach. After this many passes the doubtful ones all grow at once.
const PATIENT_PASSES: u32 = 8;

/// What the last pass knew of a jump.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Jump {
    offset: u32,
    is_long: bool,
}

impl Assembler<'_> {
    pub(super) fn jump_to(&mut self, name: &str, target: Value) -> Result {
        self.branch(Opcode::of(name), target)
    }

    pub(super) fn branch(&mut self, opcode: &'static Opcode, target: Value) -> Result {
        // Every kind is counted, since the first pass takes some far and indirect jumps for growing ones.
        self.pass.jumps_seen += 1;
        let is_call = opcode.mnemonic == Mnemonic::Call;
        let is_unconditional = is_call || opcode.mnemonic == Mnemonic::Jmp;
        let is_indirect = matches!(target.kind, ValueKind::Register(_))
            || target.has_registers()
            || target.ty.map_or(target.is_bracketed || target.segment != iced_x86::Register::None, |ty| !ty.is_code());
        if is_indirect && !target.is_unknown() {
            if !is_unconditional {
                let fault = Fault::new("a conditional jump can go only to a label");
                return Err(fault.help("a label is a name with a colon, and has no `db` or `dw`"));
            }
            let argument = self.argument(target, true)?;
            return self.emit(opcode, &[argument]);
        }
        let section = self.section()?;
        let is_near_by = match target.target {
            Some(Target::Section(other)) => self.segments.frame_of(other) == self.segments.frame_of(section),
            _ => false,
        };
        let is_far = target.ty.is_some_and(|ty| ty.kind == TypeKind::Far);
        match (target.target, target.frame) {
            (None, Some(Target::Absolute(segment))) => {
                self.emit(opcode, &[Operand::Far(segment, target.number as u32).into()])
            }
            _ if is_far && is_unconditional && (!is_near_by || !is_call && target.is_cast && !self.is_com()) => {
                self.emit(opcode, &[Argument { operand: Operand::Far(0, 0), value: target }])
            }
            (Some(Target::Section(_)), _) if !is_near_by && !self.is_emu8086() => {
                let fault = Fault::new("this label is in another segment, which a near jump or call cannot reach");
                Err(fault.help("declare the procedure FAR, or write `far ptr` before the label"))
            }
            (None, _) if !target.is_unknown() && !self.is_emu8086() => {
                Err(Fault::new("a jump or call goes to a label, not to a number"))
            }
            _ if is_call => {
                // Within one segment, this does what a far call does and needs no relocation.
                if is_far {
                    self.generate("push cs")?;
                }
                self.near(opcode, target)
            }
            _ => self.growing(opcode, target),
        }
    }

    /// Whether the distance to a target is known without the linker.
    fn is_in_this_section(&mut self, target: &Value) -> Result<bool> {
        Ok(target.target.is_none() || target.target == Some(Target::Section(self.section()?)))
    }

    fn near(&mut self, opcode: &'static Opcode, target: Value) -> Result {
        let argument = match self.is_in_this_section(&target)? {
            true => Operand::Near(target.number as u32).into(),
            false => Argument { operand: Operand::Near(0), value: target },
        };
        self.emit(opcode, &[argument])
    }

    fn growing(&mut self, opcode: &'static Opcode, target: Value) -> Result {
        let offset = self.offset()?;
        let length = self.short_length(opcode);
        let number = self.pass.jumps_seen;
        self.jumps.resize(self.jumps.len().max(number + 1), Jump { offset, is_long: false });
        let before = self.jumps[number];
        // A label further down still has the last pass's offset, so it is measured from where the jump was then.
        let from = if target.is_forward { before.offset } else { offset };
        let distance = if target.is_unknown() { 0 } else { target.number.wrapping_sub((from + length).into()) };
        let is_doubtful = self.pass.number == PATIENT_PASSES && distance.unsigned_abs() > 64;
        let is_long = before.is_long
            || i8::try_from(distance).is_err()
            || is_doubtful
            || !self.is_in_this_section(&target)?
            || target.is_cast && target.ty == Some(Type::NEAR);
        self.jumps[number] = Jump { offset, is_long };
        self.pass.needs_another |= self.jumps[number] != before;
        let past = |bytes: u32| Argument::from(Operand::Short(offset + bytes));
        if !is_long {
            let label = (offset + length).wrapping_add(distance as u32) & self.offset_mask();
            self.emit(opcode, &[Operand::Short(label).into()])?;
            return self.pad_short_jump(opcode, &target);
        }
        let jump = Opcode::of("jmp");
        let near_length = 1 + self.bitness() / 8;
        match opcode.opposite() {
            _ if opcode.mnemonic == Mnemonic::Jmp => {}
            Some(_) if self.pass.settings.has_386 => return self.near(opcode, target),
            Some(opposite) => self.emit(opposite, &[past(length + near_length)])?,
            // LOOP and JCXZ have no opposite, so they go to a near jump that is otherwise skipped.
            None => {
                self.emit(opcode, &[past(length + 2)])?;
                self.emit(jump, &[past(length + 2 + near_length)])?;
            }
        }
        self.near(jump, target)
    }

    fn offset_mask(&self) -> u32 {
        u32::MAX >> (32 - self.bitness())
    }

    /// JCXZ and JECXZ need a prefix in a segment of the other width.
    fn short_length(&self, opcode: &Opcode) -> u32 {
        2 + u32::from(matches!((opcode.mnemonic, self.bitness()), (Mnemonic::Jecxz, 16) | (Mnemonic::Jcxz, 32)))
    }
}
