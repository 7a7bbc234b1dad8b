//! Writes to video memory, gathered so that drawing a pixel costs no call through the bus.
//!
//! Until its write horizon nothing can tell when a write was made, so they may wait until then, or until anything else
//! is asked of the bus.

use super::World;
use crate::{Bus, width::Width};

const CAPACITY: usize = 128;

pub(crate) struct PostedWrites {
    /// Addresses and bytes, in order.
    writes: [(u32, u8); CAPACITY],
    count: usize,
    /// A tick before the horizon, at which to say that they were made.
    since: u64,
    /// Nothing can be posted from this tick on.
    horizon: u64,
}

impl Default for PostedWrites {
    fn default() -> Self {
        Self { writes: [(0, 0); CAPACITY], count: 0, since: 0, horizon: 0 }
    }
}

impl PostedWrites {
    /// False if the write must be made at once.
    #[inline(always)]
    pub(super) fn post<W: Width>(&mut self, address: u32, value: u32, now: u64) -> bool {
        let count = self.count;
        if now >= self.horizon || count > CAPACITY - W::BYTES as usize {
            return false;
        }
        for byte in 0..W::BYTES {
            self.writes[count + byte as usize] = (address + byte, (value >> (8 * byte)) as u8);
        }
        self.count = count + W::BYTES as usize;
        true
    }
}

impl World<'_> {
    /// The bus, once it has had all that was posted.
    #[inline(always)]
    pub(crate) fn bus(&mut self) -> &mut dyn Bus {
        let posted = &mut *self.posted;
        if posted.count != 0 {
            self.unsynced_bus.write_each(&posted.writes[..std::mem::take(&mut posted.count)], posted.since);
        }
        self.unsynced_bus
    }

    /// For when the horizon may have moved.
    #[inline(always)]
    pub(crate) fn end_posting(&mut self) -> &mut dyn Bus {
        self.posted.horizon = 0;
        self.bus()
    }

    /// Lets further writes be posted, after one has been made at `now`.
    pub(super) fn begin_posting(&mut self, now: u64) {
        (self.posted.horizon, self.posted.since) = (self.bus().write_horizon(now), now);
    }
}
