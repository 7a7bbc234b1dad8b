//! Conversions between the machine's ticks and the rates of its devices.

/// The machine's speed, in ticks per second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock(pub(crate) u64);

/// The tick of an event that is not coming.
pub(crate) const NEVER: u64 = u64::MAX;

impl Clock {
    /// How many whole cycles at `hertz` have passed by tick `now`.
    pub(crate) fn cycles(self, now: u64, hertz: u64) -> u64 {
        (u128::from(now) * u128::from(hertz) / u128::from(self.0)) as u64
    }

    /// The first tick by which that many `cycles` at `hertz` have passed.
    pub(crate) fn tick(self, cycles: u64, hertz: u64) -> u64 {
        (u128::from(cycles) * u128::from(self.0)).div_ceil(hertz.into()) as u64
    }

    /// How many ticks that many `cycles` at `hertz` take.
    pub(crate) fn span(self, cycles: u64, hertz: u64) -> u64 {
        self.tick(cycles, hertz)
    }

    pub(crate) fn milliseconds(self, count: u64) -> u64 {
        self.tick(count, 1000)
    }
}
