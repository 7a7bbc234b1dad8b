//! The Yamaha YMF262, or OPL3, which can do all that the AdLib's OPL2 could. It has two banks of registers, each with
//! an index port and a data port. Only the status can be read, and it shows two timers, by which programs find the chip.
//!
//! Not emulated: the timers' interrupt, which few cards wired up.

use super::MICROSECOND;
use crate::Signal;

const FIRST_TIMER: usize = 0x02;
const TIMER_CONTROL: u16 = 0x04;
/// Bit 0 turns on what the OPL2 lacked.
const OPL3_MODE: u16 = 0x105;
const SECOND_BANK: u16 = 0x100;

/// In the status, this says that either timer has run out. Written to the control register, it clears them both.
const ANY_TIMER: u8 = 0x80;
/// Each timer's bit in the status, which is also its mask in the control register.
const TIMER_BITS: [u8; 2] = [0x40, 0x20];
/// How long each timer takes to count one, on its way from its register's value to 256.
const TIMER_STEPS: [u64; 2] = [80 * MICROSECOND, 320 * MICROSECOND];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Opl {
    pub(crate) selected: u16,
    registers: Box<[u8; 0x200]>,
    /// When each timer that is running will next run out.
    timers: [Option<u64>; 2],
    expired: u8,
}

impl Opl {
    pub(crate) fn new() -> Opl {
        Opl { selected: 0, registers: Box::new([0; _]), timers: [None; 2], expired: 0 }
    }

    pub(crate) fn read(&mut self, port: u16, time: u64) -> u8 {
        self.catch_up(time);
        match port & 3 {
            0 if self.expired == 0 => 0,
            0 => self.expired | ANY_TIMER,
            _ => 0xFF,
        }
    }

    pub(crate) fn write(&mut self, port: u16, value: u8, time: u64) -> Option<Signal> {
        self.catch_up(time);
        match (port & 3, self.selected) {
            (0, _) => self.selected = value.into(),
            (2, _) => {
                // As an OPL2, the chip takes the second bank's ports for the first's, but for the way out of that.
                let register = SECOND_BANK | u16::from(value);
                let has_second_bank = self.registers[usize::from(OPL3_MODE)] & 1 != 0 || register == OPL3_MODE;
                self.selected = if has_second_bank { register } else { value.into() };
            }
            (_, TIMER_CONTROL) => self.control_timers(value, time),
            (_, register) => {
                self.registers[usize::from(register)] = value;
                return Some(Signal::Fm { register, value });
            }
        }
        None
    }

    /// Whether a timer is running and has not yet run out, as during a probe.
    pub(crate) fn is_being_timed(&mut self, time: u64) -> bool {
        self.catch_up(time);
        self.expired == 0 && self.timers != [None; 2]
    }

    /// The writes that bring a new chip to this one's state.
    pub(crate) fn settings(&self) -> impl Iterator<Item = Signal> {
        // The mode decides what the others mean, and a note must not begin before its instrument is there.
        let (modes, notes) = ([OPL3_MODE, OPL3_MODE - 1], (0xB0..=0xBD).chain(0x1B0..=0x1B8));
        let rest = (0..0x200).filter(|register| register & 0xF0 != 0xB0);
        let write = |register| Signal::Fm { register, value: self.registers[usize::from(register)] };
        modes.into_iter().chain(rest).chain(notes).map(write)
    }

    fn control_timers(&mut self, value: u8, time: u64) {
        if value & ANY_TIMER != 0 {
            self.expired = 0;
            return;
        }
        self.registers[usize::from(TIMER_CONTROL)] = value;
        self.expired &= !value;
        for timer in 0..2 {
            let runs = value & 1 << timer != 0;
            self.timers[timer] = runs.then(|| self.timers[timer].unwrap_or(time + self.period(timer)));
        }
    }

    fn catch_up(&mut self, time: u64) {
        for (timer, bit) in TIMER_BITS.into_iter().enumerate() {
            if let Some(end) = self.timers[timer].filter(|&end| end <= time) {
                self.expired |= bit & !self.registers[usize::from(TIMER_CONTROL)];
                self.timers[timer] = Some(end + (time - end + 1).next_multiple_of(self.period(timer)));
            }
        }
    }

    fn period(&self, timer: usize) -> u64 {
        (256 - u64::from(self.registers[FIRST_TIMER + timer])) * TIMER_STEPS[timer]
    }
}
