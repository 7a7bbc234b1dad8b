//! What one instruction did, in the terms that both formats show.

use std::num::NonZero;

use vgarun_machine::Machine;
use vgarun_machine::tools::Access;

use crate::Symbols;
use crate::describe::state::{GENERAL, SEGMENTS, flag_name};
use crate::describe::{self};
use crate::step::{Step, VIDEO_MEMORY, is_in_rom};

/// More accesses of one kind than this, as a REP or a BIOS call makes, are summed up.
pub(super) const MOST_LISTED: usize = 4;

pub(super) struct Effects<'a> {
    pub(super) step: &'a Step,
    pub(super) machine: &'a Machine,
    pub(super) symbols: &'a Symbols,
    /// The interrupt that led to this instruction.
    pub(super) cause: Option<String>,
}

/// A register's new value. `is_wide` if its upper half has changed.
pub(super) struct Change {
    pub(super) name: &'static str,
    pub(super) value: u32,
    pub(super) is_wide: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Transfer<Place> {
    pub(super) place: Place,
    pub(super) size: u8,
    pub(super) value: u32,
}

impl Effects<'_> {
    pub(super) fn iterations(&self) -> u64 {
        self.machine.instructions() - self.step.count
    }

    /// The cycles that it took, and how many of those it waited for video memory, on a machine that has cycles.
    #[inline(always)]
    pub(super) fn cycles(&self) -> Option<(u64, u64)> {
        self.machine.cpu().computer().map(|_| (self.machine.now() - self.step.tick, self.step.video_wait(self.machine)))
    }

    #[inline(always)]
    pub(super) fn registers(&self) -> impl Iterator<Item = Change> {
        let (before, after) = (&self.step.before, self.machine.registers());
        let entry = move |index: usize| match GENERAL.get(index) {
            Some(&(name, register)) => (name, before.get(register), after.get(register)),
            None => {
                let (name, register) = SEGMENTS[index - GENERAL.len()];
                (name, before.segment(register).into(), after.segment(register).into())
            }
        };
        // Gathered without a branch, since the host cannot guess which will differ.
        let mut changed = 0;
        for (index, (_, register)) in GENERAL.into_iter().enumerate() {
            changed |= u16::from(before.get(register) != after.get(register)) << index;
        }
        for (index, (_, register)) in SEGMENTS.into_iter().enumerate() {
            changed |= u16::from(before.segment(register) != after.segment(register)) << (GENERAL.len() + index);
        }
        set_bits(changed).map(entry).map(|(name, old, new)| {
            let is_wide = (old ^ new) > 0xFFFF;
            Change { name, value: if is_wide { new } else { new & 0xFFFF }, is_wide }
        })
    }

    #[inline(always)]
    pub(super) fn flags(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let (before, after) = (self.step.before.flags(), self.machine.registers().flags());
        set_bits(before ^ after).filter_map(move |bit| Some((flag_name(bit)?, after >> bit & 1 != 0)))
    }

    /// The top of the x87's stack, after an instruction of its own.
    pub(super) fn x87_top(&self) -> Option<f64> {
        let is_x87 = self.step.code.as_ref()?.instruction.text.starts_with('f');
        self.machine.cpu().fpu().filter(|_| is_x87)?.stack(0)
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = Transfer<u32>> + Clone {
        self.step.accesses.iter().filter_map(|access| match *access {
            Access::Write { address, size, value, .. } => Some(Transfer { place: address, size, value }),
            _ => None,
        })
    }

    /// How many writes it made, and of how many bytes in all, with those that were too many to keep.
    pub(super) fn amount_written(&self) -> (usize, usize) {
        self.step.accesses.iter().fold((0, 0), |(writes, bytes), access| match *access {
            Access::Write { size, .. } => (writes + 1, bytes + usize::from(size)),
            Access::Writes { count, size, .. } => (writes + count as usize, bytes + count as usize * usize::from(size)),
            _ => (writes, bytes),
        })
    }

    /// Each with whether it is an output. The ports that the ROM calls the emulator through are left out.
    pub(super) fn ports(&self) -> impl Iterator<Item = (bool, Transfer<u16>)> + Clone {
        let ports = self.step.accesses.iter().filter_map(|access| match *access {
            Access::Input { port, size, value } => Some((false, Transfer { place: port, size, value })),
            Access::Output { port, size, value } => Some((true, Transfer { place: port, size, value })),
            _ => None,
        });
        ports.filter(|(_, transfer)| !(is_in_rom(self.step.at()) && Machine::SERVICE_PORTS.contains(&transfer.place)))
    }

    /// The pixel at an address, in the modes where each has its own. Rows count from the start of video memory.
    pub(super) fn pixel(&self, address: u32) -> Option<(u32, u32)> {
        let vga = self.machine.vga();
        if let Some(extension) = vga.extension() {
            let (byte, pitch) = (vga.read_source(address)?.super_byte()?, vga.super_pitch());
            return (extension.depth.is_packed() && pitch > 0)
                .then(|| (byte % pitch * 8 / extension.depth.stride(), byte / pitch));
        }
        let offset = address.checked_sub(VIDEO_MEMORY.start).filter(|&offset| offset < 64000)?;
        crate::pixel::has_packed_pixels(self.machine).then_some((offset % 320, offset / 320))
    }

    /// The interrupts that led to the instruction or that it caused, in words.
    #[inline(always)]
    pub(super) fn remark(&self) -> Option<String> {
        if self.cause.is_none() && self.step.interrupt().is_none() {
            return None;
        }
        let caused =
            self.step.interrupt().and_then(|(vector, source)| describe::interrupt(vector, source, &self.step.before));
        match (&self.cause, caused) {
            (Some(cause), Some(caused)) => Some(format!("{cause}; {caused}")),
            (cause, caused) => caused.or(cause.clone()),
        }
    }
}

/// The number of each bit that is set, from the lowest.
fn set_bits(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
