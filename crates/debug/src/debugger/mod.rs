//! `--debug`: what each command at the prompt does.

mod commands;
mod show;
mod value;

use std::rc::Rc;

use commands::Command;
use value::{Scope, Target, number};
use vgarun_machine::FarAddress;
use vgarun_vga::View;

use crate::{
    Arrival, Driver, Halt, Runner,
    goal::{Goal, Stride},
    pixel::PixelWatch,
    points::{Point, Trigger},
    symbols::hexadecimal,
    unwind,
    words::state,
};

/// What the program around the debugger should do after a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Show these lines.
    Text(String),
    /// Save the picture, to this file if one is named.
    Screenshot(Option<String>),
    /// End the run.
    Quit,
}

/// Carries out commands.
#[derive(Default)]
pub struct Debugger {
    /// What an empty line stands for.
    repeatable: String,
}

/// A command's text, or what is wrong with the command.
type Answer = Result<String, String>;

fn scope(runner: &Runner) -> Scope<'_> {
    Scope { machine: runner.machine(), symbols: runner.symbols() }
}

impl Debugger {
    /// Where the guest stands.
    pub fn position(runner: &Runner) -> String {
        scope(runner).position()
    }

    /// Carries out one line.
    pub fn execute(&mut self, line: &str, driver: &mut dyn Driver) -> Reply {
        let previous = std::mem::take(&mut self.repeatable);
        let line = Some(line.trim()).filter(|line| !line.is_empty()).unwrap_or(&previous);
        if line.is_empty() || line.starts_with('#') {
            return Reply::Text(String::new());
        }
        let (word, arguments) = line.split_at(line.find([' ', '\t', '/']).unwrap_or(line.len()));
        let reply = Command::named(word).and_then(|command| {
            if command.is_repeatable() {
                self.repeatable = line.into();
            }
            obey(command, arguments.trim(), driver)
        });
        reply.unwrap_or_else(|problem| Reply::Text(problem.trim_end().to_owned() + "\n"))
    }
}

fn obey(command: Command, text: &str, driver: &mut dyn Driver) -> Result<Reply, String> {
    let words: Vec<&str> = text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let count = |index: usize, default| words.get(index).map_or(Ok(default), |word| number(word));
    let steps = || {
        count(0, 1)
            .and_then(|count| Some(count).filter(|&count| count > 0).ok_or("The count must be at least 1.".into()))
    };
    let forward = |stride| steps().map(|count| Goal::Steps { remaining: count.into(), stride, in_call: None });
    let usage = || format!("Usage: {}", command.help());

    let runner = driver.runner();
    let here = runner.machine().registers().location();
    let place = |text: &str| if text.is_empty() { Ok(vec![here]) } else { locate(runner, text) };
    Ok(Reply::Text(match command {
        Command::Step => return Ok(go(driver, forward(Stride::Program)?)),
        Command::StepInstruction => return Ok(go(driver, forward(Stride::Instruction)?)),
        Command::Next => return Ok(go(driver, forward(Stride::OverCalls)?)),
        Command::Continue => return Ok(go(driver, Goal::Onward)),
        Command::Frame => {
            let frame = runner.machine().frames() + u64::from(steps()?);
            return Ok(go(driver, Goal::Frame(frame)));
        }
        Command::Finish => {
            let frame =
                unwind::frames(runner.machine()).into_iter().next().ok_or("Nothing has called this routine.")?;
            return Ok(go(driver, Goal::Finish(frame.returns)));
        }
        Command::ReverseStep | Command::ReverseStepInstruction => {
            let stride = if command == Command::ReverseStep { Stride::Program } else { Stride::Instruction };
            let arrival = runner.step_back(steps()? as usize, stride);
            arrived(runner, arrival)
        }
        Command::ReverseContinue => {
            let arrival = runner.continue_back();
            arrived(runner, arrival)
        }

        Command::Break => {
            let point = Point::Break(place(text)?);
            add_point(runner, point)
        }
        Command::Watch | Command::ReadWatch | Command::AccessWatch => {
            let point = watchpoint(scope(runner), command, &words)?.ok_or_else(usage)?;
            add_point(runner, point)
        }
        Command::Delete => delete(runner, &words)?,
        Command::Set => set(runner, text)?.ok_or_else(usage)?,

        Command::Info if text.starts_with(['b', 'w']) => match runner.points.by_number.is_empty() {
            true => "No breakpoints or watchpoints.\n".into(),
            false => runner.points.by_number.keys().map(|&number| describe_point(runner, number) + "\n").collect(),
        },
        Command::Info if !text.starts_with(['r', 'f']) => return Err(usage()),
        Command::Info | Command::Registers => state::registers(runner.machine()) + &state::x87(runner.machine()),
        Command::Examine => {
            let (format, address) =
                text.strip_prefix('/').map_or(("", text), |rest| rest.split_once(' ').unwrap_or((rest, "")));
            let address = Some(address).filter(|address| !address.is_empty()).ok_or_else(usage)?;
            scope(runner).memory(format, scope(runner).address(address)?)?
        }
        Command::Print => {
            let value = scope(runner)
                .value(Some(text.trim_start_matches("/x").trim()).filter(|text| !text.is_empty()).ok_or_else(usage)?)?;
            format!("0x{value:04X} ({value})\n")
        }
        Command::List => scope(runner).source(place(text)?[0]),
        Command::Disassemble => scope(runner).disassembly(place(words.first().unwrap_or(&""))?[0], count(1, 10)?),
        Command::Backtrace => scope(runner).backtrace(),
        Command::Palette => scope(runner).palette(count(0, 0)?, count(1, if words.is_empty() { 256 } else { 1 })?)?,
        Command::Pixel if words.len() == 2 => {
            runner.blame(&Rc::clone(&runner.symbols), View::Present, count(0, 0)?, count(1, 0)?)?
        }
        Command::Pixel => return Err(usage()),
        Command::Screenshot => return Ok(Reply::Screenshot(Some(text.to_owned()).filter(|name| !name.is_empty()))),
        Command::Help if text.is_empty() => commands::overview(),
        Command::Help => Command::named(text)?.help(),
        Command::Quit => return Ok(Reply::Quit),
    }))
}

fn locate(runner: &Runner, text: &str) -> Result<Vec<FarAddress>, String> {
    let places = runner.symbols().locate_all(text.trim_start_matches('*'));
    places.or_else(|error| {
        scope(runner).address(text).map(|at| vec![at]).map_err(|_| format!("Cannot find that: {error}."))
    })
}

fn go(driver: &mut dyn Driver, goal: Goal) -> Reply {
    driver.runner().aim(goal);
    let halt = driver.resume(&mut || false);
    let runner = driver.runner();
    let news = match halt {
        Halt::Arrived(arrival) => return Reply::Text(arrived(runner, arrival)),
        Halt::Quit => return Reply::Quit,
        Halt::Exited(status) => {
            return Reply::Text(format!("The guest has exited with status {status}. You can still go backwards.\n"));
        }
        Halt::Crashed(report) => {
            // The ROM has taken over by now, so go back to the instruction that faulted.
            runner.step_back(1, Stride::Program);
            format!("{}\nThis is the moment before the crash:", report.trim_end())
        }
        Halt::Interrupted => "Interrupted.".into(),
        Halt::Limit(reason) => format!("Stopped: {reason}."),
    };
    Reply::Text(format!("{news}\n{}", scope(runner).position()))
}

fn arrived(runner: &Runner, arrival: Arrival) -> String {
    let news = match arrival {
        Arrival::Goal => String::new(),
        Arrival::StartOfHistory => "This is the start of history.\n".into(),
        Arrival::Point(number, by) => match &runner.points.by_number[&number] {
            Point::Break(_) => format!("Breakpoint {number}, "),
            point => {
                let contents = match point {
                    Point::Memory(range, _) => {
                        let size = range.len().min(4) as u16;
                        let value = Target::Memory(runner.symbols().far(range.start), size).read(runner.machine());
                        format!(", now {value:0digits$X}", digits = 2 * usize::from(size))
                    }
                    _ => String::new(),
                };
                format!("{}{contents}\nSet off by {}\n", describe_point(runner, number), runner.symbols().describe(by))
            }
        },
    };
    news + &scope(runner).position()
}

fn watchpoint(scope: Scope, command: Command, words: &[&str]) -> Result<Option<Point>, String> {
    let trigger = match command {
        Command::ReadWatch => Trigger::Read,
        Command::AccessWatch => Trigger::ReadOrWrite,
        _ => Trigger::Change,
    };
    let memory = |address, size: Option<&str>| {
        let start = scope.address(address)?.linear();
        let size = size.map_or(Ok(scope.size_at(address).into()), number)?;
        Ok(Some(Point::Memory(start..start.saturating_add(size.max(1)), trigger)))
    };
    match *words {
        ["port", port] => {
            let port = hexadecimal(port).and_then(|port| port.try_into().ok());
            Ok(Some(Point::Port(port.ok_or("A port is hexadecimal, from 0 to FFFF.")?)))
        }
        ["pixel", x, y] => Ok(Some(Point::Pixel(PixelWatch::new(number(x)?, number(y)?)))),
        ["port" | "pixel", ..] => Ok(None),
        ["memory", address] | [address] => memory(address, None),
        ["memory", address, size] | [address, size] => memory(address, Some(size)),
        _ => Ok(None),
    }
}

fn add_point(runner: &mut Runner, point: Point) -> String {
    let number = runner.points.add(point);
    describe_point(runner, number) + "\n"
}

fn describe_point(runner: &Runner, number: u32) -> String {
    let symbols = runner.symbols();
    match &runner.points.by_number[&number] {
        Point::Break(places) if places.len() > 1 => {
            format!("Breakpoint {number}: {}, and {} more places", symbols.describe(places[0]), places.len() - 1)
        }
        Point::Break(places) => format!("Breakpoint {number}: {}", symbols.describe(places[0])),
        Point::Memory(range, _) => {
            let label = symbols.label(range.start).map(|label| format!(" ({label})")).unwrap_or_default();
            format!(
                "Watchpoint {number}: {} byte{} at {:05X}{label}",
                range.len(),
                if range.len() == 1 { "" } else { "s" },
                range.start
            )
        }
        Point::Port(port) => format!("Watchpoint {number}: port {port:X}"),
        Point::Pixel(watch) => format!("Watchpoint {number}: pixel {},{}", watch.x, watch.y),
    }
}

fn delete(runner: &mut Runner, numbers: &[&str]) -> Answer {
    if numbers.is_empty() {
        runner.points.by_number.clear();
    }
    for text in numbers {
        runner
            .points
            .by_number
            .remove(&number(text)?)
            .ok_or(format!("There is no breakpoint or watchpoint {text}."))?;
    }
    Ok(String::new())
}

fn set(runner: &mut Runner, text: &str) -> Result<Option<String>, String> {
    let text = text.trim_start_matches("var ");
    let Some((name, value)) = text.split_once('=').or(text.rsplit_once(' ')) else { return Ok(None) };
    let (target, number) = (scope(runner).target(name.trim())?, scope(runner).value(value.trim())?);
    if !target.holds(number) {
        return Err(format!("{} does not fit in the {} bits of {}.", value.trim(), target.bits(), name.trim()));
    }
    runner.edit(|machine| target.write(machine, number));
    Ok(Some(String::new()))
}
