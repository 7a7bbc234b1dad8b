//! Reading or running memory that holds nothing the program put there, and running its data.

use std::{cell::OnceCell, ops::Range, sync::Arc};

use vgarun_cpu::{Unwritten, Watchlist};
use vgarun_machine::{Access, Machine};

use super::{Kind, Log};
use crate::{
    Symbols,
    step::{Code, Step, VIDEO_MEMORY, is_in_rom},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    NeverWritten,
    /// Declared as data, and not written since. Code that a program generates there is code.
    Data,
    Written,
}

pub(super) struct MemoryCheck {
    /// Conventional memory. What lies above it always has a meaning.
    bytes: Vec<Byte>,
    /// Where the program's file lies.
    loaded: Range<u32>,
    is_astray: bool,
    /// The `bytes` that were not written when this was last asked for. The processor crosses them off by itself.
    unwritten: OnceCell<Arc<Unwritten>>,
}

impl MemoryCheck {
    pub(super) fn new(machine: &Machine, loaded_size: u32, symbols: &Symbols) -> MemoryCheck {
        // DOS starts a program with DS at its PSP, and the file just after it; a boot sector starts at its first byte.
        let registers = machine.registers();
        let start = if registers.cs() == 0 { registers.ip().into() } else { u32::from(registers.ds()) * 16 + 0x100 };
        let loaded_end = (start + loaded_size).min(VIDEO_MEMORY.start);
        let mut bytes = vec![Byte::NeverWritten; VIDEO_MEMORY.start as usize];
        bytes[..loaded_end as usize].fill(Byte::Written);
        for address in symbols.data_ranges().flatten().filter(|&address| address < loaded_end) {
            bytes[address as usize] = Byte::Data;
        }
        let mut check = MemoryCheck { bytes, loaded: start..loaded_end, is_astray: false, unwritten: OnceCell::new() };
        // A .COM file finds a return address on its stack.
        check.mark_written(registers.stack_top().linear(), 2);
        check
    }

    /// Whether the latest instruction was not one of the program's.
    pub(super) fn is_astray(&self) -> bool {
        self.is_astray
    }

    pub(super) fn watch(&self, list: &mut Watchlist) {
        let unwritten =
            || Arc::new(Unwritten { empty: self.ranges(Byte::NeverWritten), data: self.ranges(Byte::Data) });
        list.unwritten = (!self.is_astray).then(|| Arc::clone(self.unwritten.get_or_init(unwritten)));
    }

    fn ranges(&self, wanted: Byte) -> Vec<Range<u32>> {
        let runs = self.bytes.chunk_by(Byte::eq).scan(0, |end, run| {
            *end += run.len() as u32;
            Some((run[0], *end - run.len() as u32..*end))
        });
        runs.filter(|&(byte, _)| byte == wanted).map(|(_, range)| range).collect()
    }

    fn byte(&self, address: u32) -> Byte {
        self.bytes.get(address as usize).copied().unwrap_or(Byte::Written)
    }

    fn mark_written(&mut self, address: u32, size: u8) {
        self.bytes.iter_mut().skip(address as usize).take(size.into()).for_each(|byte| *byte = Byte::Written);
    }

    pub(super) fn check_execution(&mut self, code: &Code, symbols: &Symbols, log: &mut Log) {
        let byte = self.byte(code.at.linear());
        let stays_astray = self.is_astray && !self.loaded.contains(&code.at.linear());
        if std::mem::replace(&mut self.is_astray, byte != Byte::Written || stays_astray) {
            // What it has written while astray does not count, though the processor has crossed it off.
            self.unwritten.take();
            return;
        }
        let came_from = if log.culprit == Default::default() { code.at } else { log.culprit };
        let place = || symbols.describe(code.at);
        match byte {
            Byte::Data => {
                log.report_at(Kind::RanIntoData, came_from, || format!("execution runs into data, {}", place()))
            }
            Byte::NeverWritten => {
                log.report_at(Kind::RanOffEnd, came_from, || {
                    format!("execution runs off the end of the program, to {}", place())
                });
            }
            Byte::Written => {}
        }
    }

    pub(super) fn check_accesses(&mut self, step: &Step, symbols: &Symbols, log: &mut Log) {
        for access in &step.accesses {
            match *access {
                Access::Write { address, size, .. } => self.mark_written(address, size),
                // Reading a word to get a byte is common, so one written byte is enough.
                Access::Read { address, size, .. }
                    if (0..size).all(|byte| self.byte(address.wrapping_add(byte.into())) == Byte::NeverWritten)
                        && !is_in_rom(step.at()) =>
                {
                    log.report(Kind::Uninitialised, || {
                        format!("reads memory that was never written, at {}", symbols.describe_data(address))
                    });
                }
                _ => {}
            }
        }
    }
}
