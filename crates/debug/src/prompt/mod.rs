//! The command line of `--debug`, which the panes and editors offer too.

mod commands;
mod news;
mod points;
mod print;
mod show;
mod time;

use std::collections::BTreeMap;

use commands::{Command, Line};
use vgarun_machine::Stop;
use vgarun_vga::View;

use crate::debugger::{Target, Variable};
use crate::describe::state;
use crate::points::Trigger;
use crate::{Debugger, Motion, Radix, Runner};

/// What the front end should do after a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Show these lines.
    Text(String),
    /// Say why the command has failed.
    Refusal(String),
    /// Move the guest, and then have [`Prompt::tell`] how that ended.
    Move(Motion),
    /// Save the picture, to this file if one is named.
    Screenshot(Option<String>),
    /// End the run, and begin a new one.
    Restart,
    /// End the run.
    Quit,
}

/// Carries out commands, and puts the debugger's answers into words.
#[derive(Default)]
pub struct Prompt {
    /// The debugger that it speaks for.
    pub debugger: Debugger,
    /// What an empty line stands for.
    repeatable: String,
    /// What to show at each stop, by number.
    displays: BTreeMap<u32, String>,
    /// The two places of each stopwatch, as typed.
    stopwatches: Vec<(String, String)>,
    /// Whether the latest motion was short enough for its changes to be worth telling.
    tells_changes: bool,
}

/// A command's text, or what is wrong with the command.
type Answer = Result<String, String>;

fn as_lines(text: &str) -> String {
    text.trim_end().to_owned() + "\n"
}

impl Prompt {
    /// Takes on a guest that is about to start, and tells where it stands.
    pub fn attach(&mut self, runner: &mut Runner) -> String {
        self.debugger.attach(runner);
        self.restore_stopwatches(runner);
        self.tells_changes = false;
        let lost = self.debugger.points().iter().filter(|(_, point)| point.problem.is_some());
        let lost: String = lost.map(|(&number, _)| points::describe(&self.debugger, runner, number) + "\n").collect();
        lost + &self.tell(&Stop::Reached, runner)
    }

    /// Carries out one line.
    pub fn execute(&mut self, line: &str, runner: &mut Runner) -> Reply {
        let previous = std::mem::take(&mut self.repeatable);
        let text = Some(line.trim()).filter(|line| !line.is_empty()).unwrap_or(&previous);
        if text.is_empty() || text.starts_with('#') {
            return Reply::Text(String::new());
        }
        let reply = Line::parse(text).and_then(|line| {
            if line.command.is_repeatable() {
                self.repeatable = text.into();
            }
            self.dispatch(&line, runner)
        });
        reply.unwrap_or_else(|problem| Reply::Refusal(as_lines(&problem)))
    }

    /// Whether `line` begins with the whole name of a command.
    pub fn is_command(line: &str) -> bool {
        commands::is_name(line.trim().split([' ', '/']).next().unwrap_or_default())
    }

    /// Whether `line` is a `set`.
    pub fn is_assignment(line: &str) -> bool {
        Line::parse(line.trim()).is_ok_and(|line| line.command == Command::Set)
    }

    /// Answers a line for gdb's `monitor`, which must not move or change the guest behind gdb's back.
    pub(crate) fn inspect(&self, text: &str, runner: &mut Runner) -> String {
        Line::parse(text.trim()).and_then(|line| self.look(&line, runner)).unwrap_or_else(|problem| as_lines(&problem))
    }

    fn dispatch(&mut self, line: &Line, runner: &mut Runner) -> Result<Reply, String> {
        let scope = self.debugger.scope(runner);
        let motion = match line.command {
            Command::Step => Motion::Steps(line.count()?),
            Command::StepInstruction => Motion::Instructions(line.count()?),
            Command::Next => Motion::StepsOver(line.count()?),
            Command::ReverseStep => Motion::StepsBack(line.count()?),
            Command::ReverseStepInstruction => Motion::InstructionsBack(line.count()?),
            Command::ReverseNext => Motion::StepOverBack,
            Command::ReverseFinish => Motion::FinishBack,
            Command::Continue => Motion::Continue,
            Command::ReverseContinue => Motion::ContinueBack,
            Command::Frame => Motion::Frames(line.count()?),
            Command::Finish => Motion::Finish,
            Command::Until => Motion::Until(match line.argument() {
                Some(location) => scope.places(location)?,
                None => scope.instructions(scope.here().at).take(1).map(|this| this.following).collect(),
            }),
            Command::Screenshot => return Ok(Reply::Screenshot(line.argument().map(String::from))),
            Command::Restart => return Ok(Reply::Restart),
            Command::Quit => return Ok(Reply::Quit),
            _ => return self.change(line, runner).map(Reply::Text),
        };
        self.tells_changes = line.command.is_step();
        Ok(Reply::Move(motion))
    }

    /// The commands that need nothing from the front end.
    fn change(&mut self, line: &Line, runner: &mut Runner) -> Answer {
        let debugger = &mut self.debugger;
        match (line.command, &line.words()[..]) {
            (Command::Break | Command::TemporaryBreak, _) => points::add_break(debugger, runner, line),
            (Command::Watch, _) => points::watch(debugger, runner, line, Trigger::Change),
            (Command::ReadWatch, _) => points::watch(debugger, runner, line, Trigger::Read),
            (Command::AccessWatch, _) => points::watch(debugger, runner, line, Trigger::ReadOrWrite),
            (Command::Condition, _) => points::condition(debugger, runner, line),
            (Command::Delete, _) => points::delete(debugger, runner, line),
            (Command::Stopwatch, _) => self.stopwatch(line, runner),
            (Command::Set, _) => self.set(line, runner),
            (Command::Display, [_, ..]) => {
                let (text, scope) = (line.argument().unwrap_or_default(), debugger.scope(runner));
                let (value, number) = (print::display(scope, text)?, self.displays.keys().last().unwrap_or(&0) + 1);
                self.displays.insert(number, text.into());
                Ok(format!("{number}: {value}\n"))
            }
            (Command::Undisplay, []) => {
                self.displays.clear();
                Ok(String::new())
            }
            (Command::Undisplay, [text]) => {
                let removed = self.displays.remove(&line.number(0, 0)?);
                removed.map(|_| String::new()).ok_or(format!("There is no display {text}."))
            }
            (Command::Radix, [base @ ("10" | "16")]) => {
                debugger.radix = if *base == "10" { Radix::Decimal } else { Radix::Hexadecimal };
                Ok(String::new())
            }
            (Command::Radix | Command::Undisplay, _) => Err(line.usage()),
            _ => self.look(line, runner),
        }
    }

    /// The commands that leave everything as it is.
    fn look(&self, line: &Line, runner: &mut Runner) -> Answer {
        let (scope, words) = (self.debugger.scope(runner), line.words());
        let cpu = scope.machine.cpu();
        let registers = || Ok(state::registers(&cpu.registers, cpu.model()) + &state::x87(scope.machine));
        let argument = || line.argument().ok_or_else(|| line.usage());
        let is_any = |topics: &[&str], word: &str| topics.iter().any(|topic| topic.starts_with(word));
        match (line.command, &words[..]) {
            (Command::Registers, _) => registers(),
            (Command::Info, [topic]) if is_any(&["registers", "float"], topic) => registers(),
            (Command::Info, [topic]) if is_any(&["breakpoints", "watchpoints"], topic) => {
                Ok(points::list(&self.debugger, runner))
            }
            (Command::Info, [topic]) if is_any(&["variables", "locals", "args"], topic) => Ok(show::variables(scope)),
            (Command::Info, ["stack"]) => Ok(show::stack(scope, 8)),
            (Command::Info, ["address", place]) => show::addresses(scope, place),
            (Command::Variables, _) => Ok(show::variables(scope)),
            (Command::Stack, _) => Ok(show::stack(scope, line.number(0, 8)?)),
            (Command::Display, []) => Ok(self.displays(runner).into_iter().map(|line| line + "\n").collect()),
            (Command::Examine, _) => print::examine(scope, argument()?),
            (Command::Print, _) => print::print(scope, argument()?),
            (Command::List, _) => show::list(scope, line.argument()),
            (Command::Disassemble, _) => {
                let start = words.first().map_or(Ok(vec![scope.here().at]), |place| scope.places(place))?[0];
                Ok(show::disassembly(scope, start, line.number(1, 10)?))
            }
            (Command::Backtrace, _) => Ok(show::backtrace(scope)),
            (Command::Palette, []) => show::palette(scope, 0, 256),
            (Command::Palette, _) => show::palette(scope, line.number(0, 0)?, line.number(1, 1)?),
            (Command::Pixel, [_, _]) => {
                let blame = runner.blame(View::Present, line.number(0, 0)?, line.number(1, 0)?)?;
                Ok(blame.describe(runner.symbols()))
            }
            (Command::Help, []) => Ok(commands::overview()),
            (Command::Help, [name, ..]) => Ok(Command::named(name)?.help()),
            (Command::Info | Command::Pixel, _) => Err(line.usage()),
            _ => Err("Only commands that look at the guest work through `monitor`. Use gdb's own for this.".into()),
        }
    }

    /// A line for each `display`.
    pub fn displays(&self, runner: &Runner) -> Vec<String> {
        let show =
            |text| print::display(self.debugger.scope(runner), text).unwrap_or(format!("{text} is unknown here"));
        self.displays.iter().map(|(number, text)| format!("{number}: {}", show(text))).collect()
    }

    fn set(&self, line: &Line, runner: &mut Runner) -> Answer {
        let text = line.argument().unwrap_or("").trim_start_matches("var ");
        let (name, value) = text.split_once('=').or(text.rsplit_once(' ')).ok_or_else(|| line.usage())?;
        let (name, value, scope) = (name.trim_end_matches(':').trim(), value.trim(), self.debugger.scope(runner));
        if let Some(variable) = scope.variable(name).ok().flatten().filter(Variable::is_typed) {
            return self.debugger.assign(runner, &variable, value).map(|()| String::new());
        }
        let target = match Target::register(name) {
            Some(register) => register,
            None => scope.memory(name).map(|(at, bytes)| Target::Memory(at, bytes))?,
        };
        self.debugger.assign(runner, &Variable::single(name, target), value).map(|()| String::new())
    }
}
