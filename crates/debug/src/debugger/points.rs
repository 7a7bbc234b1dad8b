//! Setting, listing and deleting breakpoints and watchpoints.

use super::{
    Answer,
    commands::Line,
    scope,
    value::{Target, number},
};
use crate::{
    Runner,
    pixel::PixelWatch,
    points::{Point, Trigger},
    symbols::hexadecimal,
};

pub(super) fn add(runner: &mut Runner, point: Point) -> Answer {
    let number = runner.points.add(point);
    Ok(describe(runner, number) + "\n")
}

pub(super) fn watch(runner: &mut Runner, line: &Line, trigger: Trigger) -> Answer {
    let scope = scope(runner);
    let memory = |address, size: Option<&str>| -> Result<Point, String> {
        let start = scope.address(address)?.linear();
        let size = size.map_or(Ok(scope.size_at(address).into()), number)?;
        Ok(Point::Memory(start..start.saturating_add(size.max(1)), trigger))
    };
    let point = match line.words()[..] {
        ["port", port] => {
            let port = hexadecimal(port).and_then(|port| port.try_into().ok());
            Point::Port(port.ok_or("A port is hexadecimal, from 0 to FFFF.")?)
        }
        ["pixel", x, y] => Point::Pixel(PixelWatch::new(number(x)?, number(y)?)),
        ["port" | "pixel", ..] => return Err(line.usage()),
        ["memory", address] | [address] => memory(address, None)?,
        ["memory", address, size] | [address, size] => memory(address, Some(size))?,
        _ => return Err(line.usage()),
    };
    add(runner, point)
}

pub(super) fn delete(runner: &mut Runner, line: &Line) -> Answer {
    let points = &mut runner.points.by_number;
    if line.argument().is_none() {
        points.clear();
    }
    for text in line.words() {
        points.remove(&number(text)?).ok_or(format!("There is no breakpoint or watchpoint {text}."))?;
    }
    Ok(String::new())
}

pub(super) fn list(runner: &Runner) -> String {
    if runner.points.by_number.is_empty() {
        return "No breakpoints or watchpoints.\n".into();
    }
    runner.points.by_number.keys().map(|&number| describe(runner, number) + "\n").collect()
}

pub(super) fn describe(runner: &Runner, number: u32) -> String {
    let symbols = runner.symbols();
    match &runner.points.by_number[&number] {
        Point::Break(places) => {
            let others = if places.len() > 1 { format!(" (the first of {} places)", places.len()) } else { "".into() };
            format!("Breakpoint {number}: {}{others}", symbols.describe(places[0]))
        }
        Point::Memory(range, _) => {
            let place = symbols.describe_data(range.start);
            let contents = |size| Target::Memory(symbols.far(range.start), size).read(runner.machine());
            match range.len() {
                1 => format!("Watchpoint {number}: the byte at {place}, now {:02X}", contents(1)),
                2 => format!("Watchpoint {number}: the word at {place}, now {:04X}", contents(2)),
                4 => format!("Watchpoint {number}: the dword at {place}, now {:08X}", contents(4)),
                size => format!("Watchpoint {number}: {size} bytes at {place}"),
            }
        }
        Point::Port(port) => format!("Watchpoint {number}: port {port:X}"),
        Point::Pixel(watch) => format!("Watchpoint {number}: pixel {},{}", watch.x, watch.y),
    }
}
