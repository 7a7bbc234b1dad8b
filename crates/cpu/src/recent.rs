//! Where the processor has just been, for crash reports.

use crate::{FarAddress, Memory, Model, code::Route};

const BLOCKS: usize = 32;

/// A ring of the latest blocks, each with the number of its instructions that ran.
#[derive(Clone, Debug, Default)]
pub(crate) struct RecentBlocks {
    ring: [(Route, u32); BLOCKS],
    next: usize,
}

impl RecentBlocks {
    #[inline(always)]
    pub(crate) fn record(&mut self, route: Route, instructions: u32) {
        self.ring[self.next % BLOCKS] = (route, instructions);
        self.next = (self.next + 1) % BLOCKS;
    }

    /// Every block holds at least one instruction, so the last `BLOCKS` of them are known however the run was cut up.
    pub(crate) fn instructions(&self, model: Model, memory: &Memory) -> Vec<FarAddress> {
        let (newer, older) = self.ring.split_at(self.next);
        let mut addresses: Vec<_> = (older.iter().chain(newer))
            .flat_map(|&(route, count)| route.retrace(model, memory.bytes()).take(count as usize))
            .map(|step| step.decoded.at)
            .collect();
        addresses.split_off(addresses.len().saturating_sub(BLOCKS))
    }
}

/// How a run was cut into blocks is no part of the processor's state.
impl PartialEq for RecentBlocks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for RecentBlocks {}
