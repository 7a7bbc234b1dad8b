//! Setting, listing and deleting breakpoints and watchpoints.

use vgarun_machine::Gpr;

use super::Answer;
use super::commands::{Line, whole_number};
use crate::debugger::Target;
use crate::points::{Point, Trigger};
use crate::{Debugger, Runner, Trap, UserPoint, words};

fn add(debugger: &mut Debugger, runner: &mut Runner, point: UserPoint) -> Answer {
    let number = debugger.add(runner, point)?;
    Ok(describe(debugger, runner, number) + "\n")
}

pub(super) fn add_break(debugger: &mut Debugger, runner: &mut Runner, line: &Line) -> Answer {
    let ((line, condition), scope) = (line.split_condition(), debugger.scope(runner));
    let location = line.argument().map_or_else(|| scope.name_of(scope.here().at), String::from);
    let mut point = UserPoint::from(Trap::Break(location));
    (point.condition, point.is_temporary) = (condition, line.command == super::Command::TemporaryBreak);
    add(debugger, runner, point)
}

pub(super) fn watch(debugger: &mut Debugger, runner: &mut Runner, line: &Line, trigger: Trigger) -> Answer {
    let ((line, condition), mut note) = (line.split_condition(), String::new());
    let is_pointer =
        |register| matches!(register, Target::General(Gpr::Bx | Gpr::Si | Gpr::Di | Gpr::Bp | Gpr::Sp, _, 16..));
    let trap = match line.words()[..] {
        ["port", port] => {
            let port = words::number(port, 16).and_then(|port| port.try_into().ok());
            Trap::Port(port.ok_or("A port is hexadecimal, from 0 to FFFF.")?)
        }
        ["pixel", x, y] => Trap::Pixel(whole_number(x)?, whole_number(y)?),
        ["port" | "pixel", ..] => return Err(line.usage()),
        ["register", name] => Trap::Register(name.into()),
        [name]
            if trigger == Trigger::Change && Target::register(name).is_some_and(|register| !is_pointer(register)) =>
        {
            Trap::Register(name.into())
        }
        [_, ..] => {
            let text = line.argument().unwrap_or_default();
            let text = text.strip_prefix("memory ").unwrap_or(text);
            // The last word is a count of bytes, unless it is a part of the address.
            match text.rsplit_once([' ', ',']).filter(|_| debugger.scope(runner).address(text).is_err()) {
                Some((address, size)) => {
                    Trap::Memory(address.trim_end_matches(',').into(), Some(whole_number(size)?), trigger)
                }
                None => Trap::Memory(text.into(), None, trigger),
            }
        }
        _ => return Err(line.usage()),
    };
    if let (Trap::Memory(..), [name]) = (&trap, &line.words()[..])
        && Target::register(name).is_some()
    {
        note = format!("That is where {name} points. `watch register {name}` watches the register.\n");
    }
    let mut point = UserPoint::from(trap);
    point.condition = condition;
    Ok(add(debugger, runner, point)? + &note)
}

pub(super) fn condition(debugger: &mut Debugger, runner: &mut Runner, line: &Line) -> Answer {
    let text = line.argument().ok_or_else(|| line.usage())?;
    let (which, condition) = text.split_once(' ').unwrap_or((text, ""));
    let number = whole_number(which)?;
    let mut point = debugger.points().get(&number).ok_or_else(|| unknown(which))?.clone();
    point.condition = Some(condition.trim().trim_start_matches("if ").into()).filter(|text: &String| !text.is_empty());
    debugger.replace(runner, number, point)?;
    Ok(describe(debugger, runner, number) + "\n")
}

fn unknown(number: &str) -> String {
    format!("There is no breakpoint or watchpoint {number}.")
}

pub(super) fn delete(debugger: &mut Debugger, runner: &mut Runner, line: &Line) -> Answer {
    if line.argument().is_none() {
        debugger.remove_all(runner);
    }
    for text in line.words() {
        debugger.remove(runner, whole_number(text)?).then_some(()).ok_or_else(|| unknown(text))?;
    }
    Ok(String::new())
}

pub(super) fn list(debugger: &Debugger, runner: &Runner) -> String {
    if debugger.points().is_empty() {
        return "No breakpoints or watchpoints.\n".into();
    }
    debugger.points().keys().map(|&number| describe(debugger, runner, number) + "\n").collect()
}

pub(super) fn describe(debugger: &Debugger, runner: &Runner, number: u32) -> String {
    let Some(user) = debugger.points().get(&number) else { return format!("Watchpoint {number}") };
    let (symbols, machine) = (runner.symbols(), runner.machine());
    let what = match (runner.points.get(number), &user.trap) {
        (Some(Point::Break(places)), _) => {
            let others = if places.len() > 1 { format!(" (the first of {} places)", places.len()) } else { "".into() };
            format!("{}{others}", symbols.describe(places[0]))
        }
        (Some(Point::Memory(range, _)), _) => {
            let place = symbols.describe_data(range.start);
            let contents = |size| Target::Memory(symbols.far(range.start), size).read(machine);
            match range.len() {
                1 => format!("the byte at {place}, now {:02X}", contents(1)),
                2 => format!("the word at {place}, now {:04X}", contents(2)),
                4 => format!("the dword at {place}, now {:08X}", contents(4)),
                size => format!("{size} bytes at {place}"),
            }
        }
        (_, Trap::Break(words) | Trap::Memory(words, ..)) => words.clone(),
        (_, Trap::Register(name)) => {
            let value = debugger.scope(runner).show(name).unwrap_or_default();
            format!("register {}, now {value}", name.to_ascii_uppercase())
        }
        (_, Trap::Port(port)) => format!("port {port:X}"),
        (_, Trap::Pixel(x, y)) => format!("pixel {x},{y}"),
    };
    let kind = if matches!(user.trap, Trap::Break(_)) { "Breakpoint" } else { "Watchpoint" };
    let remarks = [
        user.condition.as_ref().map(|condition| format!(", if {condition}")),
        user.is_temporary.then(|| ", once".into()),
        user.problem.as_ref().map(|problem| format!(", is not set in this build. {problem}")),
    ];
    format!("{kind} {number}: {what}{}", remarks.into_iter().flatten().collect::<String>())
}
