//! The record of what a service does, for the tools.

use std::collections::BTreeMap;
use std::ops::Range;

use vgarun_cpu::Access;

/// Enough for any one scroll or mode set of the VGA's. One call can print thousands of lines, and scroll for each.
const MOST_LISTED: usize = 1 << 17;

/// Once it is full, it keeps only where video memory is written.
#[derive(Default)]
pub(crate) struct AccessLog {
    accesses: Vec<Access>,
    /// The end of each run of bytes, by its start. No two touch.
    runs: BTreeMap<u32, u32>,
    unlisted: u32,
    size: u8,
}

impl AccessLog {
    /// One that goes on from the `accesses` of the instruction that called.
    pub(crate) fn after(accesses: Vec<Access>) -> AccessLog {
        AccessLog { accesses, ..AccessLog::default() }
    }

    pub(crate) fn push(&mut self, access: Access) {
        self.accesses.push(access);
    }

    pub(crate) fn push_video_write(&mut self, address: u32, size: u8, value: u32, old: u32) {
        if !self.sums_up(address..address + u32::from(size), size) {
            self.push(Access::Write { address, size, value, old });
        }
    }

    /// Takes a run of writes to video memory as one, if it is full. Otherwise each must be pushed.
    pub(crate) fn sums_up(&mut self, Range { mut start, mut end }: Range<u32>, size: u8) -> bool {
        if self.accesses.len() < MOST_LISTED {
            return false;
        }
        (self.unlisted, self.size) = (self.unlisted.saturating_add((end - start) / u32::from(size)), size);
        while let Some((&first, &last)) = self.runs.range(..=end).next_back().filter(|&(_, &last)| last >= start) {
            self.runs.remove(&first);
            (start, end) = (start.min(first), end.max(last));
        }
        self.runs.insert(start, end);
        true
    }

    pub(crate) fn finish(self) -> Vec<Access> {
        let AccessLog { mut accesses, runs, mut unlisted, size } = self;
        let run = |(start, end)| Access::Writes { start, end, count: std::mem::take(&mut unlisted), size };
        accesses.extend(runs.into_iter().map(run));
        accesses
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, Machine, Program};

    #[test]
    fn a_call_that_scrolls_a_thousand_times_has_a_short_record_of_the_whole_screen() {
        for (mode, bytes) in [(0x13, 64_000), (0x12, 38_400)] {
            // mov ax, mode; int 10h; mov ah, 9; mov dx, text; int 21h; ret
            let code = [0xB8, mode, 0, 0xCD, 0x10, 0xB4, 9, 0xBA, 0x0D, 1, 0xCD, 0x21, 0xC3];
            let program = [&code[..], &b"x\r\n".repeat(1000), b"$"].concat();
            let (mut machine, mut accesses) =
                (Machine::new(&Config::default(), &Program::dos(&program)).unwrap(), vec![]);
            while machine.registers().ah() != 9 || accesses.len() < MOST_LISTED {
                accesses.clear();
                machine.step(&mut (), u64::MAX, &mut accesses);
            }
            assert!(accesses.len() < 2 * MOST_LISTED);
            let whole = |access: &Access| matches!(*access, Access::Writes { start: 0xA_0000, end, .. } if end == 0xA_0000 + bytes);
            assert!(accesses.last().is_some_and(whole), "{:?}", accesses.last());
        }
    }
}
