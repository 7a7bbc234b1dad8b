//! The bus working ahead of the processor.
//!
//! Whenever an instruction leaves the bus free, the 8088, 286 and 386 use it to fetch the next ones into a queue, and
//! the 486 to empty its write buffers. Either way the bus gains a lead, which later instructions use up. One that finds
//! too little must wait. So `shl ax, 1` takes the 8088 two cycles after a MUL, and nearly nine after another shift.

use super::Cost;
use super::computer::{CYCLE, Hardware};

/// Times are in 64ths of a cycle. A jump starts both afresh, so the state depends only on the code since then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pipeline {
    lead: u16,
    /// What has passed beyond the whole cycles that were counted.
    fraction: u16,
}

impl Pipeline {
    #[inline]
    pub(crate) fn after_jump(hardware: &Hardware) -> Pipeline {
        // Starting from a half rounds the time between two jumps to the nearest cycle.
        Pipeline { lead: hardware.queue_after_jump as u16, fraction: CYCLE as u16 / 2 }
    }

    /// Passes an instruction through, and returns its whole cycles. `has_left` says that it led elsewhere than to the
    /// instruction after it.
    #[inline]
    pub(crate) fn run(&mut self, hardware: &Hardware, cost: &Cost, has_left: bool) -> u32 {
        let lead = u32::from(self.lead);
        let time = u32::from(self.fraction) + cost.preparation.saturating_sub(lead) + cost.execution;
        if has_left || cost.jump.is_none() {
            *self = Pipeline::after_jump(hardware);
            return (time + cost.jump.unwrap_or(0)) / CYCLE;
        }
        let lead = lead.saturating_sub(cost.preparation) + cost.execution.saturating_sub(cost.bus);
        *self = Pipeline { lead: lead.min(hardware.queue) as u16, fraction: (time % CYCLE) as u16 };
        time / CYCLE
    }

    /// A number that tells most states apart.
    #[inline]
    pub(crate) fn digest(self) -> usize {
        usize::from(self.lead) * (CYCLE as usize + 3) + usize::from(self.fraction)
    }
}
