//! Telling how a motion has ended, and what it has changed.

use vgarun_machine::{Finish, Stop};

use super::{Prompt, points, show};
use crate::{Changes, Runner, Variable, describe};

/// Beyond this many changed items of memory, the rest are only counted.
const MOST_ITEMS: usize = 6;

impl Prompt {
    /// Why the guest has stopped, what has changed if it made a step, where it stands, and each `display`.
    pub fn tell(&self, stop: &Stop, runner: &Runner) -> String {
        let (news, scope) = (self.news(stop, runner), self.debugger.scope(runner));
        let changes = self.changes(runner) + &self.times(runner);
        let displays: String = self.displays(runner).into_iter().map(|line| line + "\n").collect();
        match stop {
            Stop::Exit(_) => self.times(runner) + &news,
            Stop::End(_) => changes + &news + &displays,
            Stop::Quit => news,
            Stop::Breakpoint(_) => format!("{changes}{}, {}{displays}", news.trim_end(), show::position(scope)),
            _ => format!("{changes}{news}{}{displays}", show::position(scope)),
        }
    }

    /// Why it has stopped and what has changed, for a front end that shows the rest by itself.
    pub fn summary(&self, stop: &Stop, runner: &Runner) -> String {
        self.news(stop, runner) + &self.changes(runner) + &self.times(runner)
    }

    fn changes(&self, runner: &Runner) -> String {
        if self.tells_changes { in_words(self.debugger.changes(runner), runner) } else { String::new() }
    }

    /// Only why it has stopped, which is nothing if it got where it was sent.
    pub fn news(&self, stop: &Stop, runner: &Runner) -> String {
        let watchpoint = |number: &u32| points::describe(&self.debugger, runner, *number);
        let news = match stop {
            Stop::Breakpoint(number) => format!("Breakpoint {number}"),
            Stop::Watchpoint { number, by: Some(by) } => {
                format!("{}\nSet off by {}", watchpoint(number), runner.symbols().describe(*by))
            }
            Stop::Watchpoint { number, by: None } => {
                format!("{}\nThis instruction is about to set it off:", watchpoint(number))
            }
            Stop::Int3 => "Stopped after an INT 3.".into(),
            Stop::StartOfHistory => "This is the start of history.".into(),
            Stop::Interrupted => "Interrupted.".into(),
            Stop::Exit(status) => {
                let error = describe::run_time_error(runner.machine(), runner.symbols());
                let error = error.map(|error| format!("Stopped: {error}\n")).unwrap_or_default();
                format!("{error}The guest has exited with status {status}. You can still go backwards.")
            }
            Stop::End(Finish::OffTheEnd) => {
                "The program has run past its last line, where DOS would crash. You can still go backwards.".into()
            }
            Stop::End(_) => "The program has ended. You can still go backwards.".into(),
            Stop::Crash(crash) => {
                format!("Stopped: {}\nThis is the moment before the crash:", describe::crash(crash, runner.symbols()))
            }
            Stop::Limit(reason) => format!("Stopped: {reason}."),
            _ => return String::new(),
        };
        news + "\n"
    }
}

/// One line, or none if nothing has changed.
fn in_words(changes: Changes, runner: &Runner) -> String {
    let here = runner.machine().registers().location().linear();
    if runner.symbols().is_pascal() && runner.symbols().begins_statement(here) {
        let word = |variable: Variable| format!("Changed: {} = {}\n", variable.name, variable.show(runner.machine()));
        return changes.variables().into_iter().take(MOST_ITEMS).map(word).collect();
    }
    let word = |variable: Variable| {
        let (name, digits) = (&variable.name, variable.bits() as usize / 4);
        let (old, new) = (variable.value(changes.before), variable.value(runner.machine()));
        if digits == 0 { format!("{name}={new}") } else { format!("{name}={new:0digits$X} (was {old:0digits$X})") }
    };
    let mut memory = changes.memory();
    let mut words: Vec<_> = changes.registers().into_iter().chain(memory.by_ref().take(MOST_ITEMS)).map(word).collect();
    let bytes = |count: usize, what: &str| match count {
        0 => None,
        1 => Some(format!("1 byte {what}")),
        _ => Some(format!("{count} bytes {what}")),
    };
    words.extend(bytes(memory.map(|item| item.bits() as usize / 8).sum(), "more"));
    words.extend(bytes(changes.video_bytes(), "of video memory"));
    if words.is_empty() { String::new() } else { format!("Changed: {}\n", words.join(", ")) }
}
