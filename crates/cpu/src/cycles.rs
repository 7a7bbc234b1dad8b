//! Letting one instruction take as long as on a real PC, by the figures in `timing`. Without timing, nothing happens.

use crate::Cpu;
use crate::decode::Instruction;
use crate::timing::{Delay, IS_TIMED};

/// The [`Delay`] of the `instruction` at CS:IP, or all the cycles of each round of a REP. `None` without timing.
#[inline(always)]
pub(crate) fn delay_of(cpu: &Cpu, instruction: &Instruction, ram: &[u8]) -> Option<Delay> {
    let timing = cpu.timing.as_deref()?;
    Some(match instruction.is_repeated() {
        true if cpu.repeat_to_resume().is_some() => timing.last_round,
        true => timing.round(instruction, &cpu.registers, ram),
        false => Delay::of(timing.computer.hardware(), instruction, &cpu.registers, ram),
    })
}

/// Has `execute` run the `instruction`, which lets its `ticks` pass, and adds the rest of its time on a real PC.
/// Both say whether it has run.
#[inline(always)]
pub(crate) fn spend(
    cpu: &mut Cpu,
    instruction: &Instruction,
    delay: Option<Delay>,
    mut execute: impl FnMut(&mut Cpu, &Instruction) -> bool,
) -> bool {
    match delay {
        None => execute(cpu, instruction),
        Some(round) if instruction.is_repeated() => spend_on_rounds(cpu, instruction, round, &mut execute),
        Some(delay) => spend_once(cpu, instruction, delay, &mut execute),
    }
}

type Execute<'a> = &'a mut dyn FnMut(&mut Cpu, &Instruction) -> bool;

fn spend_once(cpu: &mut Cpu, instruction: &Instruction, delay: Delay, execute: Execute) -> bool {
    let at = cpu.registers.location();
    cpu.clock += u64::from(delay.cycles);
    if !execute(cpu, instruction) {
        cpu.clock -= u64::from(delay.cycles);
        return false;
    }
    let timing = cpu.timing.as_deref_mut().expect(IS_TIMED);
    timing.video_wait += u64::from(delay.for_video);
    cpu.clock += u64::from(timing.complete(instruction, at, cpu.registers.location()) - 1);
    true
}

/// The start of a REP is paid for at its end, so that its time is the same however often a deadline cuts it.
fn spend_on_rounds(cpu: &mut Cpu, instruction: &Instruction, round: Delay, execute: Execute) -> bool {
    let (at, rounds_before) = (cpu.registers.location(), cpu.instructions);
    let instruction = &Instruction { ticks: round.cycles as u16, ..instruction.clone() };
    if !execute(cpu, instruction) {
        return false;
    }
    let (is_finished, timing) = (!cpu.is_repeating(), cpu.timing.as_deref_mut().expect(IS_TIMED));
    timing.last_round = round;
    timing.video_wait += (cpu.instructions - rounds_before) * u64::from(round.for_video);
    if is_finished {
        cpu.clock += u64::from(timing.complete(instruction, at, cpu.registers.location()));
    }
    true
}
