//! INT 1Ah, and the tick count that is the time of day to the BIOS and DOS.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

use super::data;
use crate::hardware::devices::{from_bcd, to_bcd};
use crate::software::call::{CARRY_FLAG, Call};

const TICKS_PER_DAY: u64 = 0x18_00B0;
const HUNDREDTHS_PER_DAY: u64 = 24 * 60 * 60 * 100;

pub(crate) fn service(call: &mut Call) {
    let clock = call.board.cmos.time(call.now);
    let (cx, dx) = (from_bcd(call.registers.cx()), from_bcd(call.registers.dx()));
    match call.registers.ah() {
        0x00 => {
            let (ticks, past_midnight) = (call.dword(data::TICKS), call.byte(data::PAST_MIDNIGHT));
            call.registers.set_cx((ticks >> 16) as u16);
            call.registers.set_dx(ticks as u16);
            call.registers.set_al(past_midnight);
            if past_midnight != 0 {
                call.set_byte(data::PAST_MIDNIGHT, 0);
            }
            return;
        }
        0x01 => {
            call.set_dword(data::TICKS, call.cx_dx());
            call.set_byte(data::PAST_MIDNIGHT, 0);
        }
        0x02 => {
            call.registers.set_cx(to_bcd(clock.hour() * 100 + clock.minute()));
            call.registers.set_dx(to_bcd(clock.second() * 100));
        }
        0x03 => {
            let time = NaiveTime::from_hms_opt(cx / 100, cx % 100, dx / 100).unwrap_or(clock.time());
            call.board.cmos.set_time(clock.date().and_time(time), call.now);
        }
        0x04 => {
            call.registers.set_cx(to_bcd(clock.year() as u32));
            call.registers.set_dx(to_bcd(clock.month() * 100 + clock.day()));
        }
        0x05 => {
            let date = NaiveDate::from_ymd_opt(cx as i32, dx / 100, dx % 100).unwrap_or(clock.date());
            call.board.cmos.set_time(date.and_time(clock.time()), call.now);
        }
        0xB1 => return call.return_flag(CARRY_FLAG, true), // Is there a PCI bus?
        _ => return call.refuse(0x1A),
    }
    call.return_flag(CARRY_FLAG, false);
}

/// The hundredths of a second since midnight.
pub(crate) fn time_of_day(call: &mut Call) -> u32 {
    (u64::from(call.dword(data::TICKS)) % TICKS_PER_DAY * HUNDREDTHS_PER_DAY / TICKS_PER_DAY) as u32
}

pub(crate) fn set_time_of_day(call: &mut Call, time: NaiveTime) {
    let hundredths = u64::from(time.num_seconds_from_midnight() * 100 + time.nanosecond() / 10_000_000);
    // Rounding up makes the same second read back.
    let ticks = (hundredths * TICKS_PER_DAY).div_ceil(HUNDREDTHS_PER_DAY).min(TICKS_PER_DAY - 1);
    call.set_dword(data::TICKS, ticks as u32);
}
