//! Puts bytes into the open segment.

use vgarun_symbols::{Content, Statement};

use super::Assembler;
use super::fault::{Fault, Result};
use super::value::{Lengths, Part, Type, Value};
use crate::limits;
use crate::object::{Address, Fixup, FixupKind, Target};

const NOP: u8 = 0x90;

impl Assembler<'_> {
    pub(super) fn section(&mut self) -> Result<usize> {
        if self.pass.position.open.is_empty() {
            // The code segment opens either way, so that only the first such line is refused.
            self.open_code(None)?;
            if !self.is_emu8086() {
                let fault = Fault::new("this lies outside any segment");
                return Err(fault.help("write `.CODE` before instructions, and `.DATA` before variables"));
            }
        }
        Ok(*self.pass.position.open.last().expect("one is open"))
    }

    pub(super) fn bitness(&self) -> u32 {
        let is_32_bit = self.pass.position.open.last().is_some_and(|&open| self.segments.sections[open].is_32_bit);
        if is_32_bit { 32 } else { 16 }
    }

    pub(super) fn offset(&mut self) -> Result<u32> {
        self.section().map(|section| self.segments.offsets[section])
    }

    /// `$`, as a place of some type. Within a structure it is a plain offset.
    pub(super) fn here(&mut self, ty: Type) -> Result<Value> {
        let within_line = self.pass.position.within_line;
        if let Some(structure) = self.pass.structures.last() {
            let ty = Some(ty).filter(|ty| !ty.is_code());
            return Ok(Value {
                ty,
                lengths: Lengths::array(1),
                ..Value::number((structure.offset + within_line).into())
            });
        }
        let section = self.section()?;
        Ok(Value::place(Target::Section(section), (self.segments.offsets[section] + within_line).into(), ty))
    }

    pub(super) fn move_to(&mut self, offset: u32) -> Result {
        if let Some(structure) = self.pass.structures.last_mut() {
            structure.offset = offset.min(limits::SEGMENT_SIZE);
            return Ok(());
        }
        let number = self.section()?;
        let section = &mut self.segments.sections[number];
        if offset > if section.is_32_bit { limits::PROGRAM_SIZE } else { limits::SEGMENT_SIZE } {
            let fault = Fault::new(format!("the segment {} grows past 64 KB here", section.name)).fatal();
            return Err(fault.help("make it smaller, or move some of it to another segment, such as `.FARDATA`"));
        }
        section.size = section.size.max(offset);
        self.segments.offsets[number] = offset;
        Ok(())
    }

    /// Leaves room whose contents are undefined.
    pub(super) fn reserve(&mut self, size: u32) -> Result {
        let offset = self.offset()?;
        self.move_to(offset.saturating_add(size))
    }

    /// Writes bytes. The fixups' places count from the first of them.
    pub(super) fn write(&mut self, bytes: &[u8], fixups: &[Fixup]) -> Result {
        let (number, offset) = (self.section()?, self.offset()?);
        self.reserve(bytes.len() as u32)?;
        let section = &mut self.segments.sections[number];
        section.write(offset, bytes);
        let line = self.pass.call_site.or(self.pass.line);
        section.fixups.extend(fixups.iter().map(|fixup| Fixup { at: offset + fixup.at, line, ..*fixup }));
        Ok(())
    }

    /// Tells the debugger that what comes next is from the current line.
    pub(super) fn begin_statement(&mut self, content: Content) -> Result {
        let (section, position) = (self.section()?, self.offset()?);
        let Some(line) = self.pass.call_site.or(self.pass.line) else { return Ok(()) };
        let in_macro = self.pass.call_site.and(self.pass.line);
        let statements = &mut self.segments.sections[section].info.statements;
        statements.pop_if(|last| last.position == position);
        if statements.last().is_none_or(|last| (last.line, last.in_macro, last.content) != (line, in_macro, content)) {
            statements.push(Statement { position, content, line, in_macro });
        }
        Ok(())
    }

    pub(super) fn align(&mut self, boundary: i64) -> Result {
        let boundary =
            u32::try_from(boundary).ok().filter(|boundary| boundary.is_power_of_two() && *boundary <= 0x8000);
        let boundary = boundary.ok_or_else(|| Fault::new("ALIGN takes a power of two, such as 2, 4 or 16"))?;
        let offset = self.here(Type::BYTE)?.number as u32;
        let aligned = offset.next_multiple_of(boundary);
        if !self.pass.structures.is_empty() {
            return self.move_to(aligned);
        }
        let number = self.section()?;
        let section = &mut self.segments.sections[number];
        section.alignment = section.alignment.max(boundary);
        // Code may run through the gap.
        if section.info.statements.last().is_some_and(|last| last.content == Content::Code) {
            return self.write(&vec![NOP; (aligned - offset) as usize], &[]);
        }
        self.move_to(aligned)
    }
}

/// What the linker has to do to `size` bytes that hold this value, if anything. It then supplies the whole number.
pub(super) fn fixup_for(value: &Value, at: u32, size: u32) -> Result<Option<Fixup>> {
    let Some(address) = value.address() else { return Ok(None) };
    let kind = match value.part {
        Part::Paragraph if size < 2 => return Err(Fault::new("a segment is a word, and does not fit in a byte")),
        Part::Paragraph => FixupKind::Paragraph,
        Part::LowByte => FixupKind::Offset(1),
        Part::HighByte => FixupKind::HighByte,
        Part::Offset => FixupKind::Offset(size.min(4)),
    };
    Ok(Some(fixup(at, kind, address)))
}

pub(super) fn fixup(at: u32, kind: FixupKind, address: Address) -> Fixup {
    Fixup { at, kind, address, line: None }
}
