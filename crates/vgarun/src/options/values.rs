//! Parsers for the options' values.

use std::path::PathBuf;
use std::time::Duration;

use chrono::Datelike;
use vgarun_machine::{Config, DateTime, DosPath};

use super::SerialEnd;

const MILLION: f64 = 1e6;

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
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|_| "expected a number of bytes, such as 4096, 64KB, 256MB or 1GB")
}

pub(super) fn mount(text: &str) -> Result<(DosPath, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(path, folder)| !path.is_empty() && !folder.is_empty());
    let (path, folder) = parts.ok_or(r"expected a DOS path, = and a folder, such as 'C:\TASM\GAME=.'")?;
    if matches!(path.as_bytes(), [b'c' | b'C', b':', next, ..] if !br"\/".contains(next)) {
        return Err("the DOS path has no backslash after C:; put it in single quotes, so that the shell keeps them");
    }
    let path =
        DosPath::root().join(path).map_err(|_| "the DOS path must be a valid one on drive C:, the only drive")?;
    Ok((path, folder.into()))
}

pub(super) fn serial_end(text: &str) -> Result<SerialEnd, &'static str> {
    match text.split_once(':').map(|(end, port)| (end, port.parse())) {
        Some(("listen", Ok(port))) => Ok(SerialEnd::Listen(port)),
        Some(("connect", Ok(port @ 1..))) => Ok(SerialEnd::Connect(port)),
        _ => Err("expected listen:PORT or connect:PORT, with a port up to 65535, such as listen:5000"),
    }
}

pub(super) fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}
