//! `--debug`: what each command at the prompt does.

mod commands;
mod motion;
mod points;
mod show;
mod value;

use commands::{Command, Line};
use value::Scope;
use vgarun_vga::View;

use crate::{
    Driver, Runner,
    describe::state,
    goal::{Goal, Stride},
    points::{Point, Trigger},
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
        let text = Some(line.trim()).filter(|line| !line.is_empty()).unwrap_or(&previous);
        if text.is_empty() || text.starts_with('#') {
            return Reply::Text(String::new());
        }
        let reply = Line::parse(text).and_then(|line| {
            if line.command.is_repeatable() {
                self.repeatable = text.into();
            }
            obey(&line, driver)
        });
        reply.unwrap_or_else(|problem| Reply::Text(as_lines(&problem)))
    }
}

/// Answers a line for gdb's `monitor`, which must not move or change the guest behind gdb's back.
pub(crate) fn inspect(text: &str, runner: &mut Runner) -> String {
    Line::parse(text.trim()).and_then(|line| look(&line, runner)).unwrap_or_else(|problem| as_lines(&problem))
}

fn as_lines(text: &str) -> String {
    text.trim_end().to_owned() + "\n"
}

fn obey(line: &Line, driver: &mut dyn Driver) -> Result<Reply, String> {
    let runner = driver.runner();
    let steps = |stride| line.count().map(|count| Goal::Steps { remaining: count.into(), stride, in_call: None });
    let goal = match line.command {
        Command::Step => steps(Stride::Program)?,
        Command::StepInstruction => steps(Stride::Instruction)?,
        Command::Next => steps(Stride::OverCalls)?,
        Command::Continue => Goal::Onward,
        Command::Frame => Goal::Frame(runner.machine().frames() + u64::from(line.count()?)),
        Command::Finish => motion::end_of_routine(runner)?,
        Command::Screenshot => return Ok(Reply::Screenshot(line.argument().map(String::from))),
        Command::Quit => return Ok(Reply::Quit),
        _ => return change(line, runner).map(Reply::Text),
    };
    Ok(motion::forward(driver, goal))
}

/// The commands that need nothing from outside the runner.
fn change(line: &Line, runner: &mut Runner) -> Answer {
    match line.command {
        Command::ReverseStep => motion::back(runner, line.count()?, Stride::Program),
        Command::ReverseStepInstruction => motion::back(runner, line.count()?, Stride::Instruction),
        Command::ReverseContinue => motion::continue_back(runner),
        Command::Break => points::add(runner, Point::Break(scope(runner).places(line.argument())?)),
        Command::Watch => points::watch(runner, line, Trigger::Change),
        Command::ReadWatch => points::watch(runner, line, Trigger::Read),
        Command::AccessWatch => points::watch(runner, line, Trigger::ReadOrWrite),
        Command::Delete => points::delete(runner, line),
        Command::Set => set(runner, line),
        _ => look(line, runner),
    }
}

/// The commands that leave everything as it is.
fn look(line: &Line, runner: &mut Runner) -> Answer {
    let (scope, words) = (scope(runner), line.words());
    let registers = || Ok(state::registers(scope.machine) + &state::x87(scope.machine));
    let argument = || line.argument().ok_or_else(|| line.usage());
    match (line.command, &words[..]) {
        (Command::Registers, _) => registers(),
        (Command::Info, [topic]) if "registers".starts_with(topic) || "float".starts_with(topic) => registers(),
        (Command::Info, [topic]) if "breakpoints".starts_with(topic) || "watchpoints".starts_with(topic) => {
            Ok(points::list(runner))
        }
        (Command::Info, ["address", place]) => scope.addresses(place),
        (Command::Examine, _) => scope.examine(argument()?),
        (Command::Print, _) => scope.print(argument()?),
        (Command::List, _) => scope.list(line.argument()),
        (Command::Disassemble, _) => {
            Ok(scope.disassembly(scope.places(words.first().copied())?[0], line.number(1, 10)?))
        }
        (Command::Backtrace, _) => Ok(scope.backtrace()),
        (Command::Palette, []) => scope.palette(0, 256),
        (Command::Palette, _) => scope.palette(line.number(0, 0)?, line.number(1, 1)?),
        (Command::Pixel, [_, _]) => runner
            .blame(View::Present, line.number(0, 0)?, line.number(1, 0)?)
            .map(|blame| blame.describe(runner.symbols())),
        (Command::Help, []) => Ok(commands::overview()),
        (Command::Help, [name, ..]) => Ok(Command::named(name)?.help()),
        (Command::Info | Command::Pixel, _) => Err(line.usage()),
        _ => Err("Only commands that look at the guest work through `monitor`. Use gdb's own for this.".into()),
    }
}

fn set(runner: &mut Runner, line: &Line) -> Answer {
    let text = line.argument().unwrap_or("").trim_start_matches("var ");
    let (name, value) = text.split_once('=').or(text.rsplit_once(' ')).ok_or_else(|| line.usage())?;
    let (name, value) = (name.trim(), value.trim());
    let (target, number) = (scope(runner).target(name)?, scope(runner).value(value)?);
    if !target.holds(number) {
        return Err(format!("{value} does not fit in the {} bits of {name}.", target.bits()));
    }
    runner.edit(|machine| target.write(machine, number))?;
    Ok(String::new())
}
