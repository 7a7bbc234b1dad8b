//! Reading or running memory that holds nothing the program put there, and running its data.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use vgarun_cpu::{Unwritten, Watchlist};
use vgarun_machine::tools::Access;
use vgarun_machine::{FarAddress, Machine};

use super::{Kind, Log};
use crate::Symbols;
use crate::step::{Code, Step, VIDEO_MEMORY, is_in_rom};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    NeverWritten,
    /// Declared as data, and not written since. Code that a program generates there is code.
    Data,
    /// An instruction from an assembly source that has not run yet.
    Unrun,
    /// Zeros after the last instruction of a segment, which align the next one.
    Padding,
    Written,
}

pub(super) struct MemoryCheck {
    /// Conventional memory. What lies above it always has a meaning.
    bytes: Vec<Byte>,
    /// Where the program's file lies.
    loaded: Range<u32>,
    /// Whether the latest instruction was not one of the program's.
    pub(super) is_astray: bool,
    /// The `bytes` that were not written when this was last asked for. The processor crosses them off by itself.
    unwritten: OnceCell<Arc<Unwritten>>,
}

/// Whether a line of data spells an instruction that the assembler would not, as `db 0EAh` does before a far address.
fn is_opcode(range: &Range<u32>, machine: &Machine, symbols: &Symbols) -> bool {
    let is_far_jump_or_call = matches!(machine.memory().read(range.start), 0xEA | 0x9A);
    range.len() <= 2
        && symbols.item_size(range.start) == Some(1)
        && (is_far_jump_or_call || !symbols.has_label_at(range.start))
}

impl MemoryCheck {
    pub(super) fn new(machine: &Machine, loaded: Range<u32>, symbols: &Symbols) -> MemoryCheck {
        let mut bytes = vec![Byte::NeverWritten; VIDEO_MEMORY.start as usize];
        bytes[..loaded.end as usize].fill(Byte::Written);
        let in_file = |range: Range<u32>| range.start.min(loaded.end) as usize..range.end.min(loaded.end) as usize;
        let data = symbols.data_ranges().filter(|range| !is_opcode(range, machine, symbols));
        data.for_each(|range| bytes[in_file(range)].fill(Byte::Data));
        for range in symbols.assembly_ranges().map(in_file) {
            bytes[range.clone()].fill(Byte::Unrun);
            // A line's range lasts until the next line's. Zeros that are an operand do no harm, as nothing starts there.
            let zeros = range.skip(1).rev().take_while(|&address| machine.memory().read(address as u32) == 0);
            zeros.for_each(|address| bytes[address] = Byte::Padding);
        }
        let mut check = MemoryCheck { bytes, loaded, is_astray: false, unwritten: OnceCell::new() };
        // A .COM file finds a return address on its stack.
        check.mark_written(machine.registers().stack_top().linear(), 2);
        check
    }

    pub(super) fn watch(&self, list: &mut Watchlist) {
        list.unwritten = Some(Arc::clone(self.unwritten.get_or_init(|| Arc::new(self.ranges()))));
    }

    fn ranges(&self) -> Unwritten {
        let (mut unwritten, mut start) = (Unwritten::default(), 0);
        for run in self.bytes.chunk_by(Byte::eq) {
            let range = start..start + run.len() as u32;
            start = range.end;
            match run[0] {
                Byte::NeverWritten => unwritten.empty.push(range),
                Byte::Data | Byte::Unrun | Byte::Padding => unwritten.data.push(range),
                Byte::Written => {}
            }
        }
        unwritten
    }

    fn byte(&self, address: u32) -> Byte {
        self.bytes.get(address as usize).copied().unwrap_or(Byte::Written)
    }

    fn mark_written(&mut self, address: u32, size: u8) {
        self.bytes.iter_mut().skip(address as usize).take(size.into()).for_each(|byte| *byte = Byte::Written);
    }

    /// True if the instruction comes from an assembly source, and runs for the first time.
    pub(super) fn check_execution(&mut self, code: &Code, symbols: &Symbols, log: &mut Log) -> bool {
        let byte = self.byte(code.at.linear());
        if byte == Byte::Unrun {
            self.mark_written(code.at.linear(), code.instruction.bytes.len() as u8);
        }
        let is_code = matches!(byte, Byte::Written | Byte::Unrun);
        let stays_astray = self.is_astray && !self.loaded.contains(&code.at.linear());
        let was_astray = std::mem::replace(&mut self.is_astray, !is_code || stays_astray);
        // What it has written while astray does not count, though the processor has crossed it off.
        if was_astray || byte == Byte::Unrun {
            self.unwritten.take();
        } else if !is_code {
            self.report_straying(code.at, symbols, log);
        }
        byte == Byte::Unrun
    }

    /// Execution has come to `at`, where there is no code.
    pub(super) fn report_straying(&self, at: FarAddress, symbols: &Symbols, log: &mut Log) {
        let (kind, whither, hint) = match self.byte(at.linear()) {
            Byte::Data => (
                Kind::RanIntoData,
                "into data,",
                "put a RET, a JMP or an exit before the data, or move the data after the code",
            ),
            _ => (
                Kind::RanOffEnd,
                "off the end of the program, to",
                "end the program with `mov ax, 4C00h` and `int 21h`, and check what was jumped to",
            ),
        };
        let came_from = if log.culprit == Default::default() { at } else { log.culprit };
        log.report_at(kind, came_from, hint, || format!("execution runs {whither} {}", symbols.describe(at)));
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
                    let hint = "DOS does not clear memory; store a value first, and check the pointer and DS";
                    log.report(Kind::Uninitialised, hint, || {
                        format!("reads memory that was never written, at {}", symbols.describe_data(address))
                    });
                }
                _ => {}
            }
        }
    }
}
