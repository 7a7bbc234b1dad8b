//! The sound cards, as far as a guest can see them: registers, timers and transfers. What they play leaves the machine
//! as [`Signal`]s. Times are nanoseconds since power-on.

pub(crate) mod blaster;
pub(crate) mod mixer;
pub(crate) mod mpu;
pub(crate) mod opl;
mod transfer;

use crate::Signal;

pub(crate) const MICROSECOND: u64 = 1_000;
pub(crate) const SECOND: u64 = 1_000_000_000;

pub(crate) type Signals = Vec<(u64, Signal)>;

/// The level of an unsigned 8-bit sample, in which 80h is silence.
pub(crate) fn level_of(byte: u8) -> i16 {
    (i16::from(byte) - 0x80) << 8
}
