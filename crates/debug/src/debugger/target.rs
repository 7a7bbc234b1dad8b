//! The registers, flags and memory that the user can look at and change.

use vgarun_machine::{FarAddress, Gpr, Machine, Registers, Seg};

use crate::describe::state::{GENERAL, SEGMENTS, flag_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Some bits of a general register: the lowest, and how many.
    General(Gpr, u32, u32),
    Segment(Seg),
    Ip,
    Flags(u32, u32),
    /// So many bytes.
    Memory(FarAddress, u16),
}

impl Target {
    pub(crate) fn register(name: &str) -> Option<Target> {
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

    pub(crate) fn bits(self) -> u32 {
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
    pub(crate) fn holds(self, number: i64) -> bool {
        (-i64::from(self.mask() / 2) - i64::from(self.bits() > 1)..=self.mask().into()).contains(&number)
    }

    /// The item that lies so many places on in memory.
    pub(crate) fn following(self, count: u32) -> Target {
        let Target::Memory(at, bytes) = self else { return self };
        Target::Memory(at.advanced((count as u16).wrapping_mul(bytes)), bytes)
    }

    pub(crate) fn read(self, machine: &Machine) -> u32 {
        let Target::Memory(at, bytes) = self else { return self.read_register(machine.registers()) };
        (0..bytes).rev().fold(0, |value, byte| value << 8 | u32::from(machine.peek(at.advanced(byte).linear())))
    }

    /// Memory reads as 0.
    pub(crate) fn read_register(self, registers: &Registers) -> u32 {
        self.mask()
            & match self {
                Target::General(register, shift, _) => registers.get(register) >> shift,
                Target::Segment(register) => registers.segment(register).into(),
                Target::Ip => registers.ip().into(),
                Target::Flags(shift, _) => u32::from(registers.flags()) >> shift,
                Target::Memory(..) => 0,
            }
    }

    pub(crate) fn write(self, machine: &mut Machine, value: u32) {
        let merged = |old: u32, shift: u32| old & !(self.mask() << shift) | (value & self.mask()) << shift;
        let registers: &mut Registers = machine.registers_mut();
        match self {
            Target::General(register, shift, _) => registers.set(register, merged(registers.get(register), shift)),
            Target::Segment(register) => registers.set_segment(register, value as u16),
            Target::Ip => registers.set_ip(value as u16),
            Target::Flags(shift, _) => registers.set_flags(merged(registers.flags().into(), shift) as u16),
            Target::Memory(at, bytes) => machine.poke_bytes(at, &value.to_le_bytes()[..bytes.into()]),
        }
    }
}
