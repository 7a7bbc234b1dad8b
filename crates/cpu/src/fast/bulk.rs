//! REP STOS and REP MOVS at a stroke, over the stretches where no one could tell the difference.

use std::ops::Range;

use iced_x86::Mnemonic::{self, Movsb, Movsd, Movsw, Stosb, Stosd, Stosw};

use super::Context;
use crate::cpu::Shadow;
use crate::decode::{Form, Instruction};
use crate::instructions::Outcome;
use crate::ram::{UPPER_MEMORY, VIDEO_WINDOW};
use crate::width::Width;
use crate::{Cpu, FarAddress, Gpr};

/// How much is examined at a time, which bounds the work wasted on a stretch that turns out to be marked.
const MOST_BYTES: u32 = 2048;
/// A write handed to the bus stays within one page of this size.
const DEVICE_PAGE: u32 = 0x8000;
/// How many rounds the plain interpreter does at an obstacle, before bulk is tried again.
const PLAIN_ROUNDS: u64 = 32;

/// Whether an instruction with a REP prefix can be given to [`repeat`].
#[inline]
pub(super) fn suits(instruction: &Instruction, cpu: &Cpu, context: &Context) -> bool {
    matches!(instruction.mnemonic, Movsb | Movsw | Movsd | Stosb | Stosw | Stosd)
        && instruction.form == Form::Ordinary
        && !instruction.address.is_wide
        && !cpu.registers.flags.direction
        && !context.is_awaited(cpu)
}

/// Does what the interpreter would.
pub(super) fn repeat(instruction: &Instruction, cpu: &mut Cpu, context: &mut Context) -> Outcome {
    let (deadline, ticks) = (context.environment.deadline, u64::from(instruction.ticks));
    loop {
        // Giving way at the deadline is left to the plain interpreter, and so is the round before it.
        let (count, time) = (u64::from(cpu.registers.cx()), deadline - cpu.clock);
        let most = if count * ticks <= time { count } else { (time - 1) / ticks } as u32;
        let done = match instruction.width {
            1 => stretch::<u8>(instruction, cpu, context, most),
            2 => stretch::<u16>(instruction, cpu, context, most),
            _ => stretch::<u32>(instruction, cpu, context, most),
        };
        if done == 0 {
            context.environment.deadline = deadline.min(cpu.clock + PLAIN_ROUNDS * ticks);
            let outcome = context.environment.execute(cpu, &mut context.bus, instruction);
            context.environment.deadline = deadline;
            if outcome.is_err() || !cpu.is_repeating() || cpu.clock >= deadline {
                return outcome;
            }
            continue;
        }
        cpu.count(done.into(), u64::from(done) * ticks);
        cpu.registers.set_cx(cpu.registers.cx() - done as u16);
        if cpu.registers.cx() == 0 {
            cpu.registers.ip = instruction.successor(cpu.registers.ip, false);
            (cpu.shadow, cpu.unfinished_repeat) = (Shadow::None, None);
            return Ok(());
        }
    }
}

fn is_move(mnemonic: Mnemonic) -> bool {
    matches!(mnemonic, Movsb | Movsw | Movsd)
}

/// Does up to `most` rounds together, but for counting them. Returns how many.
fn stretch<W: Width>(instruction: &Instruction, cpu: &mut Cpu, context: &mut Context, most: u32) -> u32 {
    let registers = &mut cpu.registers;
    let from = FarAddress::new(registers.segment(instruction.address.segment), registers.si());
    let to = FarAddress::new(registers.es(), registers.di());
    let mut length = (most * W::BYTES).min(MOST_BYTES).min(room(to));
    if is_move(instruction.mnemonic) {
        // Stopping short of the destination keeps an overlapping copy smearing forwards, as programs intend it to.
        let gap = to.linear().wrapping_sub(from.linear());
        length = length.min(room(from)).min(UPPER_MEMORY.saturating_sub(from.linear())).min(gap);
    }
    let is_video = VIDEO_WINDOW.contains(&to.linear());
    length = if is_video {
        let time = context.bus.whole().write_horizon(cpu.clock).saturating_sub(cpu.clock);
        let rounds = (time.min(u32::MAX.into()) as u32).div_ceil(instruction.ticks.into());
        length.min(rounds.saturating_mul(W::BYTES)).min(DEVICE_PAGE - to.linear() % DEVICE_PAGE)
    } else {
        unmarked(&context.environment.ram.marks()[span(to, length)])
    };
    length -= length % W::BYTES;
    if length == 0 {
        return 0;
    }

    let value = registers.read::<W>(Gpr::Ax);
    let fill = |bytes: &mut [u8]| bytes.chunks_exact_mut(W::BYTES as usize).for_each(|slot| W::write(slot, 0, value));
    let mut is_taken = true;
    match (is_move(instruction.mnemonic), is_video) {
        (true, false) => context.environment.ram.unmarked_bytes().copy_within(span(from, length), to.linear() as usize),
        (false, false) => fill(&mut context.environment.ram.unmarked_bytes()[span(to, length)]),
        (true, true) => {
            is_taken =
                context.bus.whole().write(to.linear(), &context.environment.ram.bytes()[span(from, length)], cpu.clock);
        }
        (false, true) => {
            let bytes = &mut [0; MOST_BYTES as usize][..length as usize];
            fill(bytes);
            is_taken = context.bus.whole().write(to.linear(), bytes, cpu.clock);
        }
    }
    if !is_taken {
        return 0;
    }
    registers.set_di(to.advanced(length as u16).offset);
    if is_move(instruction.mnemonic) {
        registers.set_si(from.advanced(length as u16).offset);
    }
    length / W::BYTES
}

/// How many bytes at the start bear no mark.
fn unmarked(marks: &[u8]) -> u32 {
    // Looking at all of them without a branch is quickest when none does.
    let is_clear = marks.first() == Some(&0) && marks.iter().fold(0, |any, mark| any | mark) == 0;
    (if is_clear { marks.len() } else { marks.iter().take_while(|&&mark| mark == 0).count() }) as u32
}

/// The bytes from `at` to the end of its segment.
fn room(at: FarAddress) -> u32 {
    0x1_0000 - u32::from(at.offset)
}

fn span(at: FarAddress, length: u32) -> Range<usize> {
    at.linear() as usize..(at.linear() + length) as usize
}
