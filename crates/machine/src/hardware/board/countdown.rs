//! A counter with which the run loop asks to hear of a burst of port reads.

/// It only tells when to look for a polling loop, which saves time, so it is no part of a machine's state.
#[derive(Clone, Debug, Default, derive_more::PartialEq)]
#[partial_eq(skip)]
pub(crate) struct Countdown(Option<u32>);

impl Countdown {
    /// Starts from `count`, unless it is already running.
    pub(crate) fn start(&mut self, count: u32) {
        self.0.get_or_insert(count);
    }

    /// Counts one, and says whether that was the last.
    pub(crate) fn count(&mut self) -> bool {
        self.0 = self.0.map(|left| left.saturating_sub(1));
        self.is_due()
    }

    pub(crate) fn is_due(&self) -> bool {
        self.0 == Some(0)
    }
}
