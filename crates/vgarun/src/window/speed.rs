//! The guest's speed as the window shows and changes it, and whether the host keeps up.

use std::time::{Duration, Instant};

use vgarun_machine::{Computer, Machine};

use crate::system::messages;

/// The speeds that the keys step through, in thousands of instructions a second.
const STEPS: [u64; 18] = [
    50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000, 50_000, 100_000, 200_000, 300_000, 500_000,
    1_000_000,
];
/// The host's pace is judged over this long, and is too slow below this many percent of real time.
const PERIOD: Duration = Duration::from_secs(3);
const TOO_SLOW: u128 = 80;

pub(super) struct Speed {
    /// Instructions a second.
    now: u64,
    /// The period PC that is emulated, whose speed is fixed.
    computer: Option<Computer>,
    /// What the user has asked for with the keys, and whether the guest has been told.
    chosen: Option<(u64, bool)>,
    /// When the present period began, and the emulated time since.
    period: (Instant, Duration),
    /// How much of real time the host managed in the latest period, if that was too little.
    percent: Option<u128>,
    has_warned: bool,
}

impl Speed {
    pub(super) fn new() -> Speed {
        let period = (Instant::now(), Duration::ZERO);
        Speed { now: 0, computer: None, chosen: None, period, percent: None, has_warned: false }
    }

    pub(super) fn note(&mut self, machine: &Machine) {
        (self.now, self.computer) = (machine.ticks_per_second(), machine.cpu().computer());
    }

    pub(super) fn step(&mut self, is_up: bool) {
        let (from, mut steps) =
            (self.chosen.map_or(self.now, |chosen| chosen.0), STEPS.into_iter().map(|it| it * 1000));
        let next = if is_up { steps.find(|&step| step > from) } else { steps.rfind(|&step| step < from) };
        self.chosen = next.map(|speed| (speed, false)).or(self.chosen);
    }

    /// The speed that the guest has yet to be told of.
    pub(super) fn take_change(&mut self) -> Option<u64> {
        let (speed, is_told) = self.chosen.as_mut()?;
        (!std::mem::replace(is_told, true)).then_some(*speed)
    }

    /// A new guest keeps the speed that was chosen for the last.
    pub(super) fn begin_run(&mut self) {
        self.chosen.iter_mut().for_each(|(_, is_told)| *is_told = false);
        self.begin_period();
    }

    /// For when the guest has stood still.
    pub(super) fn begin_period(&mut self) {
        self.period = (Instant::now(), Duration::ZERO);
    }

    pub(super) fn count_frame(&mut self, duration: Duration) {
        self.period.1 += duration;
        let (real, emulated) = (self.period.0.elapsed(), self.period.1);
        if real >= PERIOD {
            self.percent = Some(100 * emulated.as_micros() / real.as_micros()).filter(|&percent| percent < TOO_SLOW);
            if let Some(percent) = self.percent.filter(|_| !std::mem::replace(&mut self.has_warned, true)) {
                messages::note(format_args!(
                    "this computer cannot keep up, so the guest runs at {percent}% of real time"
                ));
            }
            self.begin_period();
        }
    }

    /// For the title.
    pub(super) fn describe(&self) -> String {
        let lag = self.percent.map(|percent| format!(", too fast for this computer ({percent}%)"));
        let speed = self.computer.map_or(format!("{} MIPS", self.now as f64 / 1e6), |pc| format!("--machine {pc}"));
        speed + &lag.unwrap_or_default()
    }
}
