//! The choices that make one machine differ from another.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

use crate::{Computer, DateTime, Device, LoadError, Model};

/// How to build a [`Machine`](crate::Machine). Start from the default and change fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// The processor. Default: the 386.
    pub model: Model,
    /// Instructions per emulated second, within [`Config::SPEEDS`]. Default: 20 million.
    pub speed: u64,
    /// A real PC, whose instructions take as long as they did on it. It replaces `model` and `speed`, and a tick is then
    /// one of its cycles. Default: none.
    pub computer: Option<Computer>,
    /// The date and time at power-on, within [`Config::YEARS`]. Default: noon on 1 January 1998.
    pub clock: DateTime,
    /// The BIOS image. Default: this release's. A recording names the one that it was made with.
    pub rom: Cow<'static, [u8]>,
    /// The optional cards and drivers. Default: all of them.
    pub devices: BTreeSet<Device>,
}

impl Config {
    /// The speeds that a machine accepts.
    pub const SPEEDS: RangeInclusive<u64> = 1_000..=100_000_000_000;
    /// The years that DOS can count.
    pub const YEARS: RangeInclusive<i32> = 1980..=2099;

    /// The same, with the processor and speed of its PC if it names one, unless a value is out of range.
    pub(crate) fn resolved(&self) -> Result<Config, LoadError> {
        let (model, speed) =
            self.computer.map_or((self.model, self.speed), |computer| (computer.model(), computer.hertz()));
        Config::SPEEDS.contains(&speed).then_some(()).ok_or(LoadError::Speed)?;
        Config::YEARS.contains(&self.clock.year()).then_some(()).ok_or(LoadError::Year)?;
        Ok(Config { model, speed, ..self.clone() })
    }
}

impl Default for Config {
    fn default() -> Config {
        let clock = NaiveDate::from_ymd_opt(1998, 1, 1).and_then(|date| date.and_hms_opt(12, 0, 0));
        Config {
            model: Model::I386,
            speed: 20_000_000,
            computer: None,
            clock: clock.expect("the date exists"),
            rom: Cow::Borrowed(vgarun_roms::BIOS),
            devices: Device::ALL.iter().copied().collect(),
        }
    }
}
