//! Crashes: faults that reach the ROM, and instructions that this processor cannot run.

use std::fmt;

use vgarun_cpu::{Cpu, Executed, Feature, Gpr, Memory, Registers, Window, disassemble, fetch_as};

use crate::hardware::board::memory_map::VIDEO_MEMORY;
use crate::software::call::place;
use crate::{FarAddress, Model};

const HISTORY_LENGTH: usize = 12;
const LONGEST_INSTRUCTION: u16 = 15;

const DIVIDE_ERROR: u8 = 0x00;
const INVALID_OPCODE: u8 = 0x06;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Fault(u8),
    Unsupported(Feature),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Fault(DIVIDE_ERROR) => f.write_str("divide error (a divisor of zero, or a quotient too large)"),
            Cause::Fault(0x05) => f.write_str("an index is outside BOUND's range"),
            Cause::Fault(INVALID_OPCODE) => f.write_str("invalid opcode"),
            Cause::Fault(0x07) => f.write_str("no x87 is available"),
            Cause::Fault(0x0C) => f.write_str("stack fault (an access across the end of the stack segment)"),
            Cause::Fault(0x0D) => f.write_str("general protection fault (such as an access across a segment's end)"),
            Cause::Fault(vector) => write!(f, "processor fault {vector:02X}h"),
            Cause::Unsupported(feature) => write!(f, "{feature} is not emulated"),
        }
    }
}

/// The part of a crash that belongs to the machine's state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Failure {
    cause: Cause,
    /// As they were at the instruction that failed.
    pub(super) registers: Registers,
}

impl Failure {
    pub(crate) fn unsupported(feature: Feature, at: FarAddress, cpu: &Cpu) -> Failure {
        Failure::new(Cause::Unsupported(feature), at, cpu.registers)
    }

    /// The failure, if any, that has brought the processor to the ROM's stub for `vector`.
    pub(crate) fn at_stub(vector: u8, cpu: &Cpu, memory: &Memory) -> Option<Failure> {
        let frames = || place::possible_frames(&cpu.registers, memory);
        // A hook that chains to the ROM leaves the fault's frame further up the stack.
        let fault = cpu.last_fault().filter(|&(faulted, _)| faulted == vector).and_then(|(_, at)| {
            let is_near = |to: FarAddress| to.offset.wrapping_sub(at.offset) <= LONGEST_INSTRUCTION;
            frames().find(|frame| frame.resume.segment == at.segment && is_near(frame.resume)).map(|frame| (frame, at))
        });
        let (frame, at) = fault.or_else(|| {
            let frame = frames().next().filter(|_| matches!(vector, DIVIDE_ERROR | INVALID_OPCODE))?;
            Some((frame, frame.int_instruction(memory).unwrap_or(frame.resume)))
        })?;
        Some(Failure::new(Cause::Fault(vector), at, frame.undo(cpu.registers)))
    }

    fn new(cause: Cause, at: FarAddress, mut registers: Registers) -> Failure {
        registers.set_location(at);
        Failure { cause, registers }
    }

    pub(crate) fn location(&self) -> FarAddress {
        self.registers.location()
    }

    pub(crate) fn report(self, cpu: &Cpu, memory: &Memory) -> Crash {
        let (at, model) = (self.location(), cpu.model());
        let mut earlier: Vec<Executed> = memory.history().collect();
        let failed =
            earlier.iter().position(|executed| executed.at == at).and_then(|age| earlier.drain(..=age).next_back());
        let failed =
            failed.and_then(|failed| failed.bytes).unwrap_or_else(|| fetch_as(model, at, |at| memory.read(at)));
        // The list ends sooner than show an instruction that may not be what ran.
        let earlier = earlier.into_iter().filter(|executed| !place::is_in_rom(executed.at));
        let earlier = earlier.map_while(|Executed { at, bytes }| Some((at, bytes?)));
        let mut ran: Vec<_> = [(at, failed)].into_iter().chain(earlier).take(HISTORY_LENGTH).collect();
        ran.reverse();
        let list = |(at, bytes): &(FarAddress, Window)| {
            let instruction = disassemble(model, *at, bytes);
            let bytes: String = instruction.bytes.iter().map(|byte| format!("{byte:02X}")).collect();
            let remark = if VIDEO_MEMORY.contains(&at.linear()) { "  ; in video memory" } else { "" };
            format!("{at}  {bytes:<14} {}{remark}", instruction.text)
        };
        let history = ran.iter().map(|&(at, _)| at).collect();
        Crash { failure: self, model, listing: ran.iter().map(list).collect(), history }
    }
}

/// Why the guest cannot go on. It displays as a report of the cause, the place, the registers and the instructions
/// that led there.
#[derive(Clone, Debug, PartialEq, derive_more::Display)]
#[display("the guest crashed at {}: {}\n{}", self.registers().location(), failure.cause, self.details())]
pub struct Crash {
    failure: Failure,
    model: Model,
    history: Vec<FarAddress>,
    listing: Vec<String>,
}

impl Crash {
    /// What went wrong, in a few words.
    pub fn cause(&self) -> String {
        self.failure.cause.to_string()
    }

    /// The registers at the instruction that failed. If a hook chained to the ROM, it may have changed some.
    pub fn registers(&self) -> &Registers {
        &self.failure.registers
    }

    /// The program's last few instructions, ending with the one that failed.
    pub fn history(&self) -> &[FarAddress] {
        &self.history
    }
}

/// For a debugger that words the first line itself.
impl Crash {
    /// Whether a division failed.
    pub fn is_divide_error(&self) -> bool {
        self.failure.cause == Cause::Fault(DIVIDE_ERROR)
    }

    /// The registers, and the instructions that led here.
    pub fn details(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let r = self.registers();
            f.write_str(" ")?;
            let general = [Gpr::Ax, Gpr::Bx, Gpr::Cx, Gpr::Dx, Gpr::Si, Gpr::Di, Gpr::Bp, Gpr::Sp];
            let is_wide = general.iter().any(|&register| r.get(register) > 0xFFFF);
            for register in general {
                let (name, value) = (format!("{register:?}").to_uppercase(), r.get(register));
                if is_wide { write!(f, " E{name}={value:08X}")? } else { write!(f, " {name}={value:04X}")? }
            }
            writeln!(f, "\n  DS={:04X} ES={:04X} SS={:04X} FLAGS={:04X}", r.ds(), r.es(), r.ss(), r.flags())?;
            write!(f, "the {} ran these instructions last:", self.model)?;
            self.listing.iter().try_for_each(|line| write!(f, "\n  {line}"))
        })
    }
}
