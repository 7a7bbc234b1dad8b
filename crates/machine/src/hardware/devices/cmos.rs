//! The MC146818 clock and its memory, at ports 70h and 71h. It can raise IRQ 8 at a steady rate.
//!
//! Not emulated: the alarm and update interrupts, the 12-hour format, and stopping the clock to set it.

use chrono::{Datelike, TimeDelta, Timelike};

use super::clock::{Clock, NEVER};
use super::{from_bcd, to_bcd};
use crate::DateTime;

const SECOND: usize = 0x00;
const MINUTE: usize = 0x02;
const HOUR: usize = 0x04;
const WEEKDAY: usize = 0x06;
const DAY: usize = 0x07;
const MONTH: usize = 0x08;
const YEAR: usize = 0x09;
const RATE: usize = 0x0A;
const CONTROL: usize = 0x0B;
const STATUS: usize = 0x0C;
const CENTURY: usize = 0x32;

/// The equipment byte: one floppy drive, a mouse, and 80 columns in colour.
pub(crate) const EQUIPMENT: u8 = 0x25;

const UPDATING: u8 = 0x80;
const BINARY: u8 = 0x04;
const PERIODIC: u8 = 0x40;
const INTERRUPTING: u8 = 0x80;
const RATE_1024_HERTZ: u8 = 0x26;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cmos {
    clock: Clock,
    /// The date and time at tick 0.
    origin: DateTime,
    index: usize,
    memory: [u8; 128],
    next_interrupt: u64,
}

impl Cmos {
    pub(crate) fn new(clock: Clock, origin: DateTime) -> Cmos {
        let mut memory = [0; 128];
        memory[RATE] = RATE_1024_HERTZ;
        memory[CONTROL] = 0x02; // 24-hour time
        memory[0x0D] = 0x80; // a good battery
        memory[0x14] = EQUIPMENT;
        memory[0x15..0x17].copy_from_slice(&640u16.to_le_bytes());
        Cmos { clock, origin, index: 0, memory, next_interrupt: NEVER }
    }

    /// It is noted twice: as set up, and as found at power-on.
    pub(crate) fn set_extended_memory(&mut self, kilobytes: u16) {
        [0x17, 0x30].into_iter().for_each(|at| self.memory[at..at + 2].copy_from_slice(&kilobytes.to_le_bytes()));
    }

    pub(crate) fn time(&self, now: u64) -> DateTime {
        self.origin.checked_add_signed(self.uptime(now)).unwrap_or(self.origin)
    }

    pub(crate) fn set_time(&mut self, time: DateTime, now: u64) {
        self.origin = time.checked_sub_signed(self.uptime(now)).unwrap_or(time);
    }

    fn uptime(&self, now: u64) -> TimeDelta {
        TimeDelta::try_seconds(self.clock.cycles(now, 1) as i64).unwrap_or_default()
    }

    pub(crate) fn next_event(&self) -> u64 {
        self.next_interrupt
    }

    /// Does what is due by `now`, and says whether to raise IRQ 8. Until the status is read, it is not raised again.
    pub(crate) fn advance(&mut self, now: u64) -> bool {
        let due = self.next_interrupt <= now;
        if due {
            self.memory[STATUS] = INTERRUPTING | PERIODIC;
            self.schedule(now);
        }
        due
    }

    /// Switches the periodic interrupt on or off, at the rate by which the BIOS times its waits.
    pub(crate) fn set_periodic(&mut self, on: bool, now: u64) {
        self.memory[RATE] = RATE_1024_HERTZ;
        self.memory[CONTROL] = self.memory[CONTROL] & !PERIODIC | if on { PERIODIC } else { 0 };
        self.memory[STATUS] = 0;
        self.schedule(now);
    }

    pub(crate) fn set_clock(&mut self, clock: Clock, now: u64) {
        self.clock = clock;
        self.schedule(now);
    }

    fn schedule(&mut self, now: u64) {
        let rate = self.memory[RATE] & 0x0F;
        let hertz = if rate < 3 { 512 >> rate } else { 65536 >> rate };
        let runs = rate != 0 && self.memory[CONTROL] & PERIODIC != 0 && self.memory[STATUS] == 0;
        self.next_interrupt = if runs { self.clock.tick(self.clock.cycles(now, hertz) + 1, hertz) } else { NEVER };
    }

    pub(crate) fn select(&mut self, index: u8) {
        self.index = usize::from(index & 0x7F);
    }

    pub(crate) fn read(&mut self, now: u64) -> u8 {
        let time = self.time(now);
        let field = match self.index {
            SECOND => time.second(),
            MINUTE => time.minute(),
            HOUR => time.hour(),
            WEEKDAY => time.weekday().number_from_sunday(),
            DAY => time.day(),
            MONTH => time.month(),
            YEAR => time.year() as u32 % 100,
            CENTURY => time.year() as u32 / 100,
            // The chip warns for the last 2 ms of each second.
            RATE if self.clock.cycles(now, 500) % 500 == 499 => return self.memory[RATE] | UPDATING,
            STATUS => {
                let status = std::mem::take(&mut self.memory[STATUS]);
                self.schedule(now);
                return status;
            }
            index => return self.memory[index],
        };
        if self.memory[CONTROL] & BINARY != 0 { field as u8 } else { to_bcd(field) as u8 }
    }

    pub(crate) fn write(&mut self, value: u8, now: u64) {
        let time = self.time(now);
        let field = if self.memory[CONTROL] & BINARY != 0 { value.into() } else { from_bcd(value.into()) };
        let changed = match self.index {
            SECOND => time.with_second(field),
            MINUTE => time.with_minute(field),
            HOUR => time.with_hour(field),
            DAY => time.with_day(field),
            MONTH => time.with_month(field),
            YEAR => time.with_year(time.year() / 100 * 100 + field as i32 % 100),
            CENTURY => time.with_year(field as i32 * 100 + time.year() % 100),
            STATUS => None,
            index => {
                self.memory[index] = if index == RATE { value & !UPDATING } else { value };
                return self.schedule(now);
            }
        };
        self.set_time(changed.unwrap_or(time), now);
    }
}
