//! The date and time. The date is the CMOS clock's, and the time is the BIOS's tick count.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

use crate::interface::Fix;
use crate::software::bios::time;
use crate::software::call::Call;
use crate::{Config, DateTime};

pub(super) fn get_date(call: &mut Call) {
    let date = call.board.cmos.time(call.now);
    call.registers.set_cx(date.year() as u16);
    call.registers.set_dh(date.month() as u8);
    call.registers.set_dl(date.day() as u8);
    call.registers.set_al(date.weekday().num_days_from_sunday() as u8);
}

pub(super) fn set_date(call: &mut Call) {
    let r = *call.registers;
    let date = NaiveDate::from_ymd_opt(r.cx().into(), r.dh().into(), r.dl().into());
    let date = date.filter(|date| Config::YEARS.contains(&date.year()));
    if let Some(date) = date {
        call.board.cmos.set_time(date.and_time(call.board.cmos.time(call.now).time()), call.now);
    }
    call.registers.set_al(if date.is_some() { 0 } else { 0xFF });
}

pub(super) fn get_time(call: &mut Call) {
    let hundredths = time::time_of_day(call);
    let seconds = hundredths / 100;
    call.registers.set_ch((seconds / 3600) as u8);
    call.registers.set_cl((seconds / 60 % 60) as u8);
    call.registers.set_dh((seconds % 60) as u8);
    call.registers.set_dl((hundredths % 100) as u8);
    if !call.lacks(Fix::TimeClearsAl) {
        call.registers.set_al(0);
    }
}

pub(super) fn set_time(call: &mut Call) {
    let r = *call.registers;
    let time = NaiveTime::from_hms_milli_opt(r.ch().into(), r.cl().into(), r.dh().into(), u32::from(r.dl()) * 10);
    let time = time.filter(|_| r.dl() < 100);
    if let Some(time) = time {
        time::set_time_of_day(call, time);
        call.board.cmos.set_time(call.board.cmos.time(call.now).date().and_time(time), call.now);
    }
    call.registers.set_al(if time.is_some() { 0 } else { 0xFF });
}

/// A file's date above its time, as a folder records them.
pub(super) fn stamp(moment: DateTime) -> u32 {
    let years = (moment.year() - 1980).clamp(0, 127) as u32;
    let date = years << 9 | moment.month() << 5 | moment.day();
    date << 16 | moment.hour() << 11 | moment.minute() << 5 | (moment.second() / 2)
}
