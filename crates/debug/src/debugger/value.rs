//! The numbers, registers and addresses that commands take.

use vgarun_machine::{FarAddress, Gpr, Machine, Registers, Seg};

use crate::{
    Symbols,
    describe::state::{GENERAL, SEGMENTS, flag_name},
    symbols::hexadecimal,
};

/// Something that `set` can change.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// Some bits of a general register: the lowest, and how many.
    General(Gpr, u32, u32),
    Segment(Seg),
    Ip,
    Flags(u32, u32),
    /// So many bytes.
    Memory(FarAddress, u16),
}

impl Target {
    fn register(name: &str) -> Option<Target> {
        let name = name.strip_prefix('$').unwrap_or(name).to_ascii_uppercase();
        let general = |name: &str| GENERAL.iter().find(|known| known.0 == name).map(|known| known.1);
        let half =
            |suffix, shift| Some(Target::General(general(&format!("{}X", name.strip_suffix(suffix)?))?, shift, 8));
        match name.as_str() {
            "IP" | "PC" | "EIP" => Some(Target::Ip),
            "FLAGS" | "EFLAGS" => Some(Target::Flags(0, 16)),
            _ => (general(&name).map(|register| Target::General(register, 0, 16)))
                .or_else(|| Some(Target::General(general(name.strip_prefix('E')?)?, 0, 32)))
                .or_else(|| half('L', 0).or(half('H', 8)))
                .or_else(|| SEGMENTS.iter().find(|known| known.0 == name).map(|known| Target::Segment(known.1)))
                .or_else(|| (0..16).find(|&bit| flag_name(bit) == Some(&name)).map(|bit| Target::Flags(bit as u32, 1))),
        }
    }

    pub(super) fn bits(self) -> u32 {
        match self {
            Target::General(_, _, bits) | Target::Flags(_, bits) => bits,
            Target::Segment(_) | Target::Ip => 16,
            Target::Memory(_, bytes) => 8 * u32::from(bytes),
        }
    }

    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// Whether `value` fits, as an unsigned or a signed number.
    pub(super) fn holds(self, value: u32) -> bool {
        value <= self.mask() || self.bits() > 1 && !value <= self.mask() / 2
    }

    pub(super) fn read(self, machine: &Machine) -> u32 {
        let registers = machine.registers();
        self.mask()
            & match self {
                Target::General(register, shift, _) => registers.get(register) >> shift,
                Target::Segment(register) => registers.segment(register).into(),
                Target::Ip => registers.ip().into(),
                Target::Flags(shift, _) => u32::from(registers.flags()) >> shift,
                Target::Memory(at, _) => {
                    u32::from_le_bytes([0, 1, 2, 3].map(|byte| machine.peek(at.advanced(byte).linear())))
                }
            }
    }

    pub(super) fn write(self, machine: &mut Machine, value: u32) {
        let merged = |old: u32, shift: u32| old & !(self.mask() << shift) | (value & self.mask()) << shift;
        let registers: &mut Registers = machine.registers_mut();
        match self {
            Target::General(register, shift, _) => registers.set(register, merged(registers.get(register), shift)),
            Target::Segment(register) => registers.set_segment(register, value as u16),
            Target::Ip => registers.set_ip(value as u16),
            Target::Flags(shift, _) => registers.set_flags(merged(registers.flags().into(), shift) as u16),
            Target::Memory(at, bytes) => (0..bytes)
                .zip(value.to_le_bytes())
                .for_each(|(index, byte)| machine.poke(at.advanced(index).linear(), byte)),
        }
    }
}

/// Decimal, or hexadecimal with `0x` or `h`.
pub(super) fn number(text: &str) -> Result<u32, String> {
    let is_hexadecimal = text.starts_with("0x") || text.ends_with(['h', 'H']);
    let value = if is_hexadecimal { hexadecimal(text) } else { text.parse().ok() };
    value.ok_or_else(|| format!("`{text}` is not a number. Write hexadecimal as 0x1F or 1Fh."))
}

/// Gives meaning to names.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) machine: &'a Machine,
    pub(super) symbols: &'a Symbols,
}

impl Scope<'_> {
    /// A register, a flag, or memory in brackets with perhaps a size before it.
    pub(super) fn target(self, text: &str) -> Result<Target, String> {
        let (size, rest) = text.split_once(['[', ' ']).unwrap_or(("", text));
        let bytes = match size {
            "byte" => 1,
            "word" => 2,
            "dword" => 4,
            "" => {
                return Target::register(text)
                    .map_or_else(|| Ok(Target::Memory(self.address(text)?, self.size_at(text))), Ok);
            }
            _ => return Err(format!("`{size}` is not a size: write byte, word or dword.")),
        };
        Ok(Target::Memory(self.address(rest)?, bytes))
    }

    /// The instructions at a location or an address, or else the next one to run.
    pub(super) fn places(self, text: Option<&str>) -> Result<Vec<FarAddress>, String> {
        let Some(text) = text else { return Ok(vec![self.machine.registers().location()]) };
        self.symbols.locate_all(text.trim_start_matches('*')).or_else(|error| {
            let address = self.address(text).ok().filter(|_| text.parse::<u32>().is_err());
            address.map(|at| vec![at]).ok_or(format!("Cannot find that: {error}."))
        })
    }

    /// The size of the variable at an address, as the source declares it, or else one byte.
    pub(super) fn size_at(self, text: &str) -> u16 {
        self.address(text)
            .ok()
            .and_then(|at| self.symbols.item_size(at.linear()))
            .filter(|&size| size <= 4)
            .unwrap_or(1)
    }

    /// A sum of registers, labels and numbers, or what is in memory.
    pub(super) fn value(self, text: &str) -> Result<u32, String> {
        if text.ends_with(']') {
            return Ok(self.target(text)?.read(self.machine));
        }
        let unknown = |term: &str| {
            format!("`{term}` is not a register, a label or a number. Use + and -, and 0x1F or 1Fh for hexadecimal.")
        };
        self.sum(text, |term| number(term).map_err(|_| unknown(term))).map(|(sum, _)| sum)
    }

    /// `[SEGMENT:]OFFSET`, in which numbers are hexadecimal. The segment is by default that of a label in the offset,
    /// or the one that the processor would use.
    pub(super) fn address(self, text: &str) -> Result<FarAddress, String> {
        let text = text.trim().trim_start_matches(['[', '*', '&']).trim_end_matches(']');
        let digits = |text: &str| {
            hexadecimal(text).ok_or_else(|| format!("`{text}` is not a register, a label or a hexadecimal number."))
        };
        let (segment, offset) = match text.split_once(':') {
            Some((file, _)) if file.contains('.') => {
                return self.symbols.locate(text).map_err(|error| error.to_string());
            }
            Some((segment, offset)) => (Some(self.sum(segment, digits)?.0 as u16), offset),
            None => (None, text),
        };
        // A distance from a label is decimal, as it is shown.
        let (offset, implied) = match self.symbols.named(offset) {
            Ok(Some(at)) => (at.offset.into(), Some(at.segment)),
            _ => self.sum(offset, digits)?,
        };
        Ok(match segment.or(implied) {
            None if offset > 0xFFFF => FarAddress::new((offset >> 4 & 0xF000) as u16, offset as u16),
            segment => FarAddress::new(segment.unwrap_or(self.machine.registers().ds()), offset as u16),
        })
    }

    /// The value, and the segment that its terms imply.
    fn sum(self, text: &str, literal: impl Fn(&str) -> Result<u32, String>) -> Result<(u32, Option<u16>), String> {
        let registers = self.machine.registers();
        let (mut sum, mut segment) = (0u32, None);
        for term in text.replace('-', "+-").trim().trim_start_matches('+').split('+') {
            let name = term.trim().trim_start_matches('-').trim();
            let (value, implied) =
                match (Target::register(name), self.symbols.named(name).map_err(|error| error.to_string())?) {
                    (Some(register @ Target::General(Gpr::Sp | Gpr::Bp, ..)), _) => {
                        (register.read(self.machine), Some(registers.ss()))
                    }
                    (Some(Target::Ip), _) => (registers.ip().into(), Some(registers.cs())),
                    (Some(register), _) => (register.read(self.machine), None),
                    (None, Some(label)) => (label.offset.into(), Some(label.segment)),
                    (None, None) => (literal(name)?, None),
                };
            sum = if term.trim().starts_with('-') { sum.wrapping_sub(value) } else { sum.wrapping_add(value) };
            segment = segment.or(implied);
        }
        Ok((sum, segment))
    }
}
