//! Telling a wait for the beam from work.

use vgarun_machine::FarAddress;

/// Two reads of the video status by one instruction, at most this many instructions apart, are a wait.
const LONGEST_WAITING_ROUND: u64 = 16;
/// So are two this far apart, if the registers are the same at both.
const LONGEST_IDLE_ROUND: u64 = 128;

/// A read of the video status.
#[derive(Clone, Copy)]
pub(super) struct StatusRead {
    pub(super) at: FarAddress,
    /// Of the registers.
    pub(super) digest: u16,
    /// The instructions, cost and ticks before it.
    pub(super) count: u64,
    pub(super) cost: u64,
    pub(super) tick: u64,
}

#[derive(Default)]
pub(super) struct Waiting {
    /// What has been spent on waiting.
    pub(super) cost: u64,
    last: Option<StatusRead>,
}

impl Waiting {
    /// If the program has been waiting since its last read, returns the tick of that.
    pub(super) fn note(&mut self, read: StatusRead) -> Option<u64> {
        let last = self.last.replace(read).filter(|last| last.at == read.at)?;
        let longest = if last.digest == read.digest { LONGEST_IDLE_ROUND } else { LONGEST_WAITING_ROUND };
        (read.count.saturating_sub(last.count) <= longest).then(|| {
            self.cost += read.cost.saturating_sub(last.cost);
            last.tick
        })
    }

    /// The machine has skipped rounds of a loop that reads the status.
    pub(super) fn skip(&mut self, instructions: u64, cost: u64) {
        if let Some(last) = &mut self.last {
            self.cost += cost;
            last.count += instructions;
            last.cost += cost;
        }
    }
}
