//! Where the value in each register came from. It is followed through moves, the stack and variables.

use std::ops::Range;

use iced_x86::Mnemonic::*;
use iced_x86::Register;
use rustc_hash::FxHashMap;
use vgarun_machine::tools::Access;
use vgarun_machine::{FarAddress, Machine, Registers};

use super::{Reading, Reference, arguments, value_of};
use crate::step::{Step, VIDEO_MEMORY};

/// Each half of the eight general registers, and the six segment registers.
const PARTS: usize = 22;
const LOOP_OPCODE: u8 = 0xE2;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Unknown,
    /// The program has never set it.
    Start,
    Constant,
    Address(Reference),
    /// The first item of a variable, as it was loaded with the program.
    Loaded(Reference),
    /// A word that was read at a variable of one byte.
    Widened(Reference),
    /// A sum, a difference or a product.
    Computed,
    /// The zero with which MUL has replaced a value in DX.
    EmptyHighProduct,
    Quotient,
    Remainder,
    /// The zero that a LOOP or REP has counted down to.
    Exhausted,
    /// The result of this vector's function.
    Service(u8, u8),
    ReturnAddress,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Origin {
    pub(super) source: Source,
    /// The instruction that set it afresh. Counting up or down from there does not change this.
    pub(super) at: FarAddress,
    /// How many instructions had run by then, with that one.
    pub(super) count: u64,
    /// The linear address of the instruction or the data that holds it, as the program was loaded.
    pub(super) spelt_at: u32,
    /// It was set for a call to the BIOS or DOS, which has been made.
    pub(super) is_spent: bool,
    /// It is the 0 that this register starts with, where DOS would have left something else.
    pub(super) unset: Option<Register>,
}

impl Origin {
    pub(super) fn is_key(self) -> bool {
        matches!(self.source, Source::Service(0x16, _) | Source::Service(0x21, 0x01 | 0x07 | 0x08))
    }
}

#[derive(Default)]
pub(super) struct Origins {
    parts: [Origin; PARTS],
    /// By linear address, with the byte that was stored, since stores between close looks are not seen.
    memory: FxHashMap<u32, (u8, Origin)>,
    /// The registers as they were last seen.
    seen: Registers,
    /// What the call to the ROM that is under way gives its results, and where it returns to.
    call: Option<(Origin, FarAddress)>,
}

fn parts_of(register: Register) -> Range<usize> {
    let number = register.number();
    match register {
        _ if register.is_segment_register() => 16 + number..17 + number,
        _ if register.is_gpr8() => number % 4 * 2 + number / 4..number % 4 * 2 + number / 4 + 1,
        _ if register.is_gpr() => 2 * number..2 * number + 2,
        _ => 0..0,
    }
}

fn value_of_part(part: usize, registers: &Registers) -> u32 {
    match part.checked_sub(16) {
        Some(segment) => value_of(Register::ES + segment as u32, registers),
        None => value_of(Register::AX + part as u32 / 2, registers) >> (part % 2 * 8) & 0xFF,
    }
}

impl Origins {
    pub(super) fn new(machine: &Machine) -> Origins {
        let registers = machine.registers();
        let start = Origin { source: Source::Start, ..Origin::default() };
        let mut origins = Origins { parts: [start; PARTS], seen: *registers, ..Origins::default() };
        // DOS leaves the PSP in DX, which is never 0.
        if machine.placement().psp.is_some() && registers.dx() == 0 {
            for register in [Register::DX, Register::SI, Register::DI, Register::BP] {
                let unset = (value_of(register, registers) == 0).then_some(register);
                origins.set(register, Origin { unset, ..start });
            }
        }
        origins
    }

    /// Of a word, that of its low half.
    pub(super) fn of(&self, register: Register) -> Origin {
        self.parts[parts_of(register)].first().copied().unwrap_or_default()
    }

    pub(super) fn of_byte(&self, address: u32, value: u8) -> Option<Origin> {
        self.memory.get(&address).filter(|stored| stored.0 == value).map(|stored| stored.1)
    }

    fn set(&mut self, register: Register, origin: Origin) {
        self.parts[parts_of(register)].fill(origin);
    }

    /// Accounts for what the ROM, or code that ran at full speed, has done to the registers before this step.
    pub(super) fn catch_up(&mut self, step: &Step, machine: &Machine) {
        let (at, seen) = (step.at(), self.seen);
        let result = self.call.take_if(|call| call.1 == at).map(|call| call.0);
        let unknown = Origin { at, count: step.count, ..Origin::default() };
        for part in (0..PARTS).filter(|&part| value_of_part(part, &seen) != value_of_part(part, &step.before)) {
            self.parts[part] = result.unwrap_or(unknown);
            // Code that was not seen may have set the whole word, though only its low half differs.
            if result.is_none() && part < 16 && part % 2 == 0 {
                self.parts[part + 1] = unknown;
            }
        }
        // A result may happen to equal what was there.
        if let Some(result) = result {
            arguments::results(result.source).for_each(|register| self.set(register, result));
            if let Source::Service(0x1A | 0x33, _) | Source::Service(0x10, 0x03) | Source::Service(0x21, 0x2C | 0x42) =
                result.source
            {
                self.parts[parts_of(Register::DX)].iter_mut().for_each(|part| part.unset = None);
            }
        }
        let previous = at.advanced(2u16.wrapping_neg());
        if step.before.cx() == 0 && seen.cx() != 0 && machine.peek(previous.linear()) == LOOP_OPCODE {
            self.set(Register::CX, Origin { source: Source::Exhausted, at: previous, ..unknown });
        }
    }

    /// For when another call is made between close looks, which may return to the same place.
    pub(super) fn forget_call(&mut self) {
        self.call = None;
    }

    /// Takes in an instruction that has just run, which may have called the ROM's `service`.
    pub(super) fn follow(&mut self, reading: &Reading, step: &Step, machine: &Machine, service: Option<u8>) {
        let fresh = |source| Origin {
            source,
            at: step.at(),
            count: step.count + 1,
            spelt_at: step.at().linear(),
            ..Origin::default()
        };
        let (old, after) = (self.parts, machine.registers());
        self.seen = *after;
        if let Some(vector) = service {
            let used = arguments::of(vector, &step.before).map(|argument| argument.0).chain([Register::AH]);
            let used = used.chain(((vector, step.before.ah()) == (0x10, 0x00)).then_some(Register::AL));
            used.flat_map(parts_of).for_each(|part| self.parts[part].is_spent = true);
            self.call = Some((fresh(Source::Service(vector, step.before.ah())), reading.code.following()));
            return;
        }
        let (target, from) = (reading.register(0), reading.register(1));
        let address_in = |register| Some(self.of(register)).filter(|it| matches!(it.source, Source::Address(_)));
        let named = |reference: Option<Reference>| reference.map(|reference| fresh(Source::Address(reference)));
        match (reading.instruction.mnemonic(), target) {
            (Mov | Xchg, Some(target)) if let Some(from) = from => {
                self.copy(target, &old[parts_of(from)], fresh(Source::Unknown));
                if reading.instruction.mnemonic() == Xchg {
                    self.copy(from, &old[parts_of(target)], fresh(Source::Unknown));
                }
            }
            (Mov, Some(target)) if reading.immediate().is_some() => {
                self.set(target, named(reading.constant).unwrap_or(fresh(Source::Constant)));
            }
            (Mov | Pop | Lodsb | Lodsw, Some(target)) => self.load(target, reading, step, fresh(Source::Unknown)),
            (Lea, Some(target)) => {
                let origin = named(reading.displacement).or(address_in(reading.instruction.memory_base()));
                self.set(target, origin.unwrap_or(fresh(Source::Computed)));
            }
            (Xor | Sub, Some(target)) if from == Some(target) => self.set(target, fresh(Source::Constant)),
            (Add | Sub, Some(target)) => {
                let added = from.and_then(address_in).or(named(reading.constant));
                // Only a pointer register can go on to use the sum as an address.
                let added = added.filter(|_| !matches!(target, Register::AX | Register::CX));
                let is_stepped = address_in(target).is_some() || self.of(target).source == Source::ReturnAddress;
                match (added, reading.instruction.mnemonic()) {
                    (Some(address), Add) if !is_stepped => {
                        self.set(target, Origin { count: step.count + 1, ..address })
                    }
                    (None, _) if is_stepped => {}
                    _ => self.set(target, fresh(Source::Computed)),
                }
            }
            (Inc | Dec, Some(target)) => {
                // What has been counted on from is no longer any of those things, but an address is still in its array.
                for origin in &mut self.parts[parts_of(target)] {
                    let is_kept = matches!(origin.source, Source::Address(_) | Source::ReturnAddress | Source::Start);
                    *origin = Origin {
                        source: if is_kept { origin.source } else { Source::Unknown },
                        is_spent: false,
                        ..*origin
                    };
                }
            }
            (Mul | Imul, _) if reading.instruction.op_count() == 1 => {
                let was_set =
                    !matches!(self.of(Register::DX).source, Source::Start | Source::Remainder) && step.before.dx() != 0;
                let is_lost = after.dx() == 0 && (was_set || self.of(Register::DX).source == Source::EmptyHighProduct);
                reading.writes.iter().for_each(|&register| self.set(register, fresh(Source::Computed)));
                if is_lost && reading.writes.contains(&Register::DX) {
                    self.set(Register::DX, fresh(Source::EmptyHighProduct));
                }
            }
            (Div | Idiv, _) => {
                let is_byte = reading.writes.iter().all(|written| written.full_register32() == Register::EAX);
                let (low, high) = if is_byte { (Register::AL, Register::AH) } else { (Register::AX, Register::DX) };
                self.set(low, fresh(Source::Quotient));
                self.set(high, fresh(Source::Remainder));
            }
            (Loop | Loope | Loopne, _) => {}
            _ if reading.instruction.is_string_instruction() => {}
            _ => reading.writes.iter().for_each(|&register| self.set(register, fresh(Source::Unknown))),
        }
        let counts = reading.instruction.mnemonic() == Loop
            || reading.is_repeated() && reading.instruction.rflags_modified() == 0;
        if counts && after.cx() == 0 {
            self.set(Register::CX, fresh(Source::Exhausted));
        }
        self.store(reading, step, &old, fresh(Source::Unknown));
    }

    /// A segment register goes by where it was loaded, and not by where its value came from.
    fn copy(&mut self, target: Register, origins: &[Origin], unknown: Origin) {
        match &mut self.parts[parts_of(target)] {
            parts if parts.len() == origins.len() && !target.is_segment_register() => parts.copy_from_slice(origins),
            parts => parts.fill(unknown),
        }
    }

    fn load(&mut self, target: Register, reading: &Reading, step: &Step, unknown: Origin) {
        let Some(&Access::Read { address, value, .. }) = step.accesses.first() else {
            return self.set(target, unknown);
        };
        let direct = reading
            .displacement
            .filter(|it| it.label == address && reading.instruction.memory_base() == Register::None);
        let byte = |index: u32| self.of_byte(address.wrapping_add(index), (value >> (8 * index)) as u8);
        let origins = match direct {
            Some(variable) if reading.is_wider_than_variable && value > 0xFF => {
                [Origin { source: Source::Widened(variable), ..unknown }; 2]
            }
            _ => [0, 1].map(|index| {
                byte(index).unwrap_or(Origin {
                    source: direct.map_or(Source::Unknown, Source::Loaded),
                    spelt_at: address,
                    ..unknown
                })
            }),
        };
        self.copy(target, &origins[..target.size().min(2)], unknown);
    }

    fn store(&mut self, reading: &Reading, step: &Step, old: &[Origin; PARTS], unknown: Origin) {
        let stored = match reading.instruction.mnemonic() {
            _ if reading.is_repeated() => return,
            Push => reading.register(0),
            Mov | Stosb | Stosw => reading.register(1),
            _ => None,
        };
        let other = match reading.instruction.mnemonic() {
            Call => Source::ReturnAddress,
            Push | Mov => reading.constant.map_or(Source::Unknown, Source::Address),
            _ => Source::Unknown,
        };
        let parts = stored.filter(|register| register.is_gpr()).map_or(&[][..], |register| &old[parts_of(register)]);
        for (index, (_, address, value)) in step.written_bytes().enumerate().filter(|(_, it)| it.1 < VIDEO_MEMORY.start)
        {
            self.memory
                .insert(address, (value, parts.get(index).copied().unwrap_or(Origin { source: other, ..unknown })));
        }
    }
}
