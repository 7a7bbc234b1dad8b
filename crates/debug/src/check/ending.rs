//! The cause of a crash or a hang, as far as the machine's last state shows it. This needs no watching, so a plain run
//! can tell it too.

use iced_x86::{Instruction, Mnemonic, OpKind};
use vgarun_cpu::Flow;
use vgarun_machine::tools::Access;
use vgarun_machine::{Crash, FarAddress, Machine, Registers};

use super::instruction::{decode, value_of};
use super::log::{Kind, Mistake};
use crate::step::{Step, is_in_rom};
use crate::unwind;

/// A loop is followed for this many steps, and a handler is given this many ticks to finish.
const LONGEST_LOOP: usize = 400;
const LONGEST_HANDLER: u64 = 1 << 20;
const BIOS_DATA: std::ops::Range<u32> = 0x400..0x500;

/// How a run has ended.
#[derive(Clone, Copy)]
pub enum End<'a> {
    /// The guest has exited.
    Exited,
    /// It was stopped as it ran past its last line.
    RanOff,
    /// It has crashed.
    Crashed(&'a Crash),
    /// It was given up on, since it ran too long or waited for ever.
    Stuck,
    /// It was stopped for some other reason.
    CutShort,
}

pub(super) fn cause(machine: &Machine, end: End) -> Option<Mistake> {
    match end {
        End::Crashed(crash) if crash.is_divide_error() => failed_division(machine, crash.registers()),
        End::Stuck => unacknowledged_interrupt(machine).or_else(|| endless_loop(machine)),
        _ => None,
    }
}

fn failed_division(machine: &Machine, registers: &Registers) -> Option<Mistake> {
    let at = registers.location();
    let instruction = decode(at, &machine.code(at));
    let is_signed = instruction.mnemonic() == Mnemonic::Idiv;
    (is_signed || instruction.mnemonic() == Mnemonic::Div).then_some(())?;
    let (divisor, size) = divisor(&instruction, machine, registers)?;
    let (dividend, high, value) = match size {
        1 => ("AX", "AH", u32::from(registers.ah())),
        2 => ("DX:AX", "DX", registers.dx().into()),
        _ => ("EDX:EAX", "EDX", value_of(iced_x86::Register::EDX, registers)),
    };
    let name = if is_signed { "IDIV" } else { "DIV" };
    let prepare = match (is_signed, size) {
        (true, 1) => "extend AL's sign with `cbw` first, or divide by a word".into(),
        (true, _) => "extend the sign with `cwd` first".into(),
        (false, 1) => "clear AH first; for a dividend above 255, divide by a word with DX cleared".into(),
        (false, _) => format!("clear {high} first, with `xor {0}, {0}`", high.to_lowercase()),
    };
    let is_own_high_half =
        instruction.op0_kind() == OpKind::Register && format!("{:?}", instruction.op0_register()) == high;
    let (what, hint) = match divisor {
        _ if is_own_high_half => (
            format!("{name} divides {dividend}, so {high} is both the divisor and the dividend's high half"),
            format!("keep the divisor in BX or CX, and {prepare}"),
        ),
        0 => (format!("{name} divides by zero"), "test the divisor first, and check what loads it".into()),
        _ => (
            format!(
                "{name} divides {dividend}, and {high} is not zero but {value}, so the quotient by {divisor} does not fit"
            ),
            prepare,
        ),
    };
    Some(Kind::Division.at(at, what, hint))
}

/// Its value and its size in bytes.
fn divisor(instruction: &Instruction, machine: &Machine, registers: &Registers) -> Option<(u32, usize)> {
    if instruction.op0_kind() == OpKind::Register {
        return Some((value_of(instruction.op0_register(), registers), instruction.op0_register().size()));
    }
    let address = instruction.virtual_address(0, 0, |register, _, _| {
        Some(u64::from(value_of(register, registers)) << if register.is_segment_register() { 4 } else { 0 })
    })?;
    let size = instruction.memory_size().size();
    let bytes = (0..size as u32).rev().map(|byte| machine.peek((address as u32).wrapping_add(byte)));
    Some((bytes.fold(0, |value, byte| value << 8 | u32::from(byte)), size))
}

pub(super) fn missing_acknowledgement(irq: u8, at: FarAddress) -> Mistake {
    let what = format!("IRQ {irq} is still in service, since its handler never acknowledges it, so no more will come");
    Kind::Handler.at(at, what, "send `mov al, 20h` and `out 20h, al` before the IRET, or jump to the old handler")
}

fn unacknowledged_interrupt(machine: &Machine) -> Option<Mistake> {
    let irq = (0..8).find(|&irq| machine.is_in_service(irq))?;
    let mut later = machine.clone();
    for _ in 0..16 {
        later.run(&mut (), later.now() + LONGEST_HANDLER / 16);
        later.is_in_service(irq).then_some(())?;
    }
    let handler = unwind::handler(machine, 8 + irq);
    (!is_in_rom(handler)).then(|| missing_acknowledgement(irq, handler))
}

/// A loop that has a way out, but comes round to the very same state without having taken it.
fn endless_loop(machine: &Machine) -> Option<Mistake> {
    let (mut machine, mut step) = (machine.clone(), Step::default());
    let (mut start, mut branches, mut reads) = (None, Vec::new(), Vec::new());
    for _ in 0..LONGEST_LOOP {
        step.take(&mut machine, &mut (), u64::MAX);
        let Some(code) = step.code.as_ref().filter(|code| !is_in_rom(code.at)) else { continue };
        let is_branch = code.instruction.flow == Flow::Branch;
        if start == Some(step.before) {
            return describe_loop(&machine, branches.last().map(|&(at, _)| at)?, &reads);
        }
        start = start.or(is_branch.then_some(step.before));
        let led_to = machine.registers().location();
        if branches.iter().any(|&(at, to)| at == code.at && to != led_to) {
            return None;
        }
        branches.extend(is_branch.then_some((code.at, led_to)));
        for access in &step.accesses {
            match *access {
                Access::Read { address, .. } if code.instruction.role.is_none() => reads.push(address),
                Access::Write { value, old, .. } if value != old && code.instruction.flow == Flow::Straight => {
                    return None;
                }
                Access::Input { .. } => return None,
                Access::Interrupt { vector, .. } if !only_shows(vector, step.before.ah()) => return None,
                _ => {}
            }
        }
    }
    None
}

/// Whether a service gives the program nothing back that could end a loop.
fn only_shows(vector: u8, function: u8) -> bool {
    matches!((vector, function), (0x21, 0x02 | 0x09) | (0x10, 0x02 | 0x09 | 0x0A | 0x0C | 0x0E))
}

fn describe_loop(machine: &Machine, branch: FarAddress, reads: &[u32]) -> Option<Mistake> {
    const INTERRUPT_FLAG: u16 = 0x200;
    let has_handlers =
        (0x08..=0x0F).chain([0x1B, 0x1C, 0x70]).any(|vector| !is_in_rom(unwind::handler(machine, vector)));
    let awaits_interrupt =
        reads.iter().any(|address| has_handlers || machine.has_mouse_handler() || BIOS_DATA.contains(address));
    let (what, hint) = match (awaits_interrupt, machine.registers().flags() & INTERRUPT_FLAG != 0) {
        (true, true) => return None,
        (true, false) => (
            "this loop waits for an interrupt to change memory, and interrupts are off",
            "every CLI needs its STI, and a handler runs with interrupts off",
        ),
        (false, _) => (
            "this loop can never end: each round leaves every register and variable as it found them",
            "step the counter or pointer inside the loop, and set its first value before the loop's label",
        ),
    };
    Some(Kind::EndlessLoop.at(branch, what, hint))
}
