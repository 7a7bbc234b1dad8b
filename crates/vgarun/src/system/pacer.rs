//! Keeps emulated time level with the host's.

use std::time::{Duration, Instant};

/// A host that falls further behind than this does not race to catch up.
const MOST_LAG: Duration = Duration::from_millis(100);

pub(crate) struct Pacer {
    /// When the last frame was due. Counting from here, not from waking up, keeps late wake-ups from adding up.
    due: Instant,
}

impl Pacer {
    pub(crate) fn new() -> Pacer {
        Pacer { due: Instant::now() }
    }

    /// Sleeps until `duration` after the last frame was due.
    pub(crate) fn wait(&mut self, duration: Duration) {
        let now = Instant::now();
        self.due += duration;
        if now > self.due + MOST_LAG {
            self.due = now;
        }
        std::thread::sleep(self.due.saturating_duration_since(now));
    }
}
