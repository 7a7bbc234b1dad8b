//! Parsers for the options' values.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use chrono::Datelike;
use vgarun_machine::{Config, DateTime, KeyScript};

const MILLION: f64 = 1e6;
const LARGEST_KEY_FILE: u64 = 16 << 20;

pub(super) fn ticks_per_second(mips: &str) -> Result<u64, String> {
    let ticks = mips.parse().map(|mips: f64| (mips * MILLION).round() as u64);
    ticks.ok().filter(|ticks| Config::SPEEDS.contains(ticks)).ok_or_else(|| {
        let (least, most) = Config::SPEEDS.into_inner();
        format!("expected a number from {} to {}", least as f64 / MILLION, most as f64 / MILLION)
    })
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0, such as 10 or 0.5")
}

pub(super) fn clock(text: &str) -> Result<DateTime, String> {
    text.parse().ok().filter(|time: &DateTime| Config::YEARS.contains(&time.year())).ok_or_else(|| {
        let (first, last) = Config::YEARS.into_inner();
        format!("expected a date and time such as 1998-01-01T12:00:00, in the years {first} to {last}")
    })
}

pub(super) fn bytes(text: &str) -> Result<u64, &'static str> {
    let number = text.trim_end_matches(|character: char| !character.is_ascii_digit());
    let unit = match text[number.len()..].trim().to_ascii_uppercase().trim_end_matches('B') {
        "" => Some(1),
        "K" | "KI" => Some(1 << 10),
        "M" | "MI" => Some(1 << 20),
        "G" | "GI" => Some(1 << 30),
        _ => None,
    };
    let count = unit.zip(number.parse().ok()).and_then(|(unit, number)| u64::checked_mul(number, unit));
    count.ok_or("expected a whole number of bytes, such as 4096, 64KB, 256MB or 1GB")
}

pub(super) fn key_script(script: &str) -> Result<KeyScript, String> {
    let parse = |text: &str| text.parse::<KeyScript>().map_err(|error| error.to_string());
    let Some(path) = script.strip_prefix('@') else { return parse(script) };
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_KEY_FILE + 1).read_to_string(&mut text));
    if read.map_err(|error| format!("cannot read {path}: {error}"))? as u64 > LARGEST_KEY_FILE {
        return Err(format!("{path} is larger than {} MB", LARGEST_KEY_FILE >> 20));
    }
    parse(text.trim_start_matches('\u{FEFF}'))
}
