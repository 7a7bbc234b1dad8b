//! Moving the guest forwards and backwards.

use std::rc::Rc;

use vgarun_machine::{FarAddress, Machine};

use super::{Debugger, Target, Trap};
use crate::{
    Arrival, Driver, Halt, Runner,
    goal::{Goal, Stride},
    points::Point,
    symbols::SourceLine,
    unwind,
};

/// The numbers of the debugger's own breakpoints, which are beyond the user's.
const AT_INT3: u32 = u32::MAX;
const AT_DESTINATION: u32 = u32::MAX - 1;

/// Where the user sends the guest. A breakpoint or a watchpoint may stop it on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Motion {
    /// So many instructions, into the BIOS too.
    Instructions(u32),
    /// So many instructions, passing over calls.
    InstructionsOver(u32),
    /// So many of the program's own instructions, or lines if it was compiled.
    Steps(u32),
    /// The same, passing over calls.
    StepsOver(u32),
    /// To the next source line, passing over calls and the rest of a macro.
    NextLine,
    /// Out of this routine.
    Finish,
    /// To any of these places.
    Until(Vec<FarAddress>),
    /// To the end of so many frames.
    Frames(u32),
    /// Onward.
    Continue,
    /// Undoes `Instructions`.
    InstructionsBack(u32),
    /// Undoes `Steps`.
    StepsBack(u32),
    /// Backward.
    ContinueBack,
}

/// Why a motion has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The guest got where it was sent.
    Done,
    /// It is at the breakpoint with this number.
    Breakpoint(u32),
    /// The instruction at this address has set off the watchpoint with this number.
    Watchpoint(u32, FarAddress),
    /// On the way back: the next instruction will set off the watchpoint with this number.
    BeforeWatchpoint(u32),
    /// It has just run an INT 3 that it does not handle itself.
    Int3,
    /// It is as far back as history goes.
    StartOfHistory,
    /// The user has ended a search of the past, and it is back where it was.
    Cancelled,
    /// The user broke in.
    Interrupted,
    /// It has exited with this status.
    Exited(u8),
    /// It has crashed, and been put back to the moment before.
    Crashed {
        /// The cause, the registers and the last instructions.
        report: String,
        /// Whether a division failed.
        is_divide_error: bool,
    },
    /// It has met a limit or stalled, which would have ended a run without a debugger.
    Limit(String),
    /// The run is over.
    Quit,
}

/// A motion that is under way.
pub(super) enum Journey {
    /// The runner has its goal.
    Forward,
    /// So many times to the start of any source line.
    Lines(u32),
    /// So many times to another line than this one, which began at that address.
    LinesOver(u32, Option<SourceLine>, u32),
    Back(u32, Stride),
    /// So many times to the debugger's own breakpoint, if it has one.
    ContinueBack(u32),
}

fn steps(count: u32, stride: Stride) -> Goal {
    Goal::Steps { remaining: count.into(), stride, in_call: None }
}

fn line_and_address(runner: &Runner) -> (Option<SourceLine>, u32) {
    let here = runner.machine().registers().location().linear();
    (runner.symbols().statement(here).map(|statement| statement.line), here)
}

impl Debugger {
    /// Makes a whole motion. If `wants_break` says so, it ends as interrupted.
    pub fn go(
        &mut self,
        driver: &mut dyn Driver,
        motion: Motion,
        wants_break: &mut dyn FnMut() -> bool,
    ) -> Result<Stop, String> {
        self.begin(driver.runner(), motion)?;
        Ok(self.proceed(driver, wants_break).unwrap_or_else(|| self.interrupt(driver.runner())))
    }

    /// Sets out, for a front that has other things to do on the way.
    pub fn begin(&mut self, runner: &mut Runner, motion: Motion) -> Result<(), String> {
        let (line, here) = line_and_address(runner);
        let by_lines = line.is_some_and(|line| runner.symbols().is_compiled(line));
        let to_lines = || Some(runner.symbols().starts_of_lines());
        let over_lines = |count| (steps(1, Stride::OverCalls), None, Journey::LinesOver(count, line, here));
        let heeds_int3 = !matches!(motion, Motion::Instructions(_));
        let (goal, destination, journey) = match motion {
            Motion::Instructions(count) => (steps(count, Stride::Instruction), None, Journey::Forward),
            Motion::Steps(count) if by_lines => (Goal::Onward, to_lines(), Journey::Lines(count)),
            Motion::Steps(count) => (steps(count, Stride::Program), None, Journey::Forward),
            Motion::StepsOver(count) if by_lines => over_lines(count),
            Motion::StepsOver(count) | Motion::InstructionsOver(count) => {
                (steps(count, Stride::OverCalls), None, Journey::Forward)
            }
            Motion::NextLine => over_lines(1),
            Motion::Finish => {
                let frame = unwind::frames(runner.machine()).into_iter().next();
                (Goal::Finish(frame.ok_or("Nothing has called this routine.")?.returns), None, Journey::Forward)
            }
            Motion::Until(places) => (Goal::Onward, Some(places), Journey::Forward),
            Motion::Frames(count) => {
                (Goal::Frame(runner.machine().frames() + u64::from(count)), None, Journey::Forward)
            }
            Motion::Continue => (Goal::Onward, None, Journey::Forward),
            Motion::InstructionsBack(count) => (Goal::Onward, None, Journey::Back(count, Stride::Instruction)),
            Motion::StepsBack(count) if by_lines => (Goal::Onward, to_lines(), Journey::ContinueBack(count)),
            Motion::StepsBack(count) => (Goal::Onward, None, Journey::Back(count, Stride::Program)),
            Motion::ContinueBack => (Goal::Onward, None, Journey::ContinueBack(1)),
        };
        self.interrupt(runner);
        if let Some(places) = destination {
            runner.points.insert(AT_DESTINATION, Point::Break(places), None);
        }
        if heeds_int3 && !matches!(journey, Journey::Back(..) | Journey::ContinueBack(_)) {
            runner.points.insert(AT_INT3, Point::Break(vec![self.int3_handler]), Some(Rc::new(comes_from_int3)));
        }
        runner.aim(goal);
        (self.journey, self.before) = (Some(journey), Some(runner.machine().clone().into()));
        Ok(())
    }

    /// Whether a motion has begun and not ended.
    pub fn is_moving(&self) -> bool {
        self.journey.is_some()
    }

    /// Carries the motion on to its end, or gives `None` as soon as `wants_turn` says so.
    pub fn proceed(&mut self, driver: &mut dyn Driver, wants_turn: &mut dyn FnMut() -> bool) -> Option<Stop> {
        let stop = loop {
            let runner = driver.runner();
            let (halt, is_backward) = match *self.journey.as_ref()? {
                Journey::Back(count, stride) => (Halt::Arrived(runner.step_back(count as usize, stride)), true),
                Journey::ContinueBack(_) => (Halt::Arrived(runner.continue_back()), true),
                _ => (driver.resume(wants_turn)?, false),
            };
            match self.stop_for(halt, is_backward, driver) {
                Stop::Done if self.begin_next_leg(driver.runner()) => {}
                stop => break stop,
            }
            if wants_turn() {
                return None;
            }
        };
        self.interrupt(driver.runner());
        Some(stop)
    }

    /// Gives up the motion that is under way.
    pub fn interrupt(&mut self, runner: &mut Runner) -> Stop {
        self.journey = None;
        runner.aim(Goal::Onward);
        [AT_INT3, AT_DESTINATION].into_iter().for_each(|number| runner.points.remove(number));
        Stop::Interrupted
    }

    /// False if the journey is over.
    fn begin_next_leg(&mut self, runner: &mut Runner) -> bool {
        let remaining = match &mut self.journey {
            Some(Journey::Lines(count) | Journey::ContinueBack(count)) => {
                *count -= 1;
                *count
            }
            Some(Journey::LinesOver(count, line, start)) => {
                let (new_line, here) = line_and_address(runner);
                // A line that jumps back to its own start has been run once.
                if line.is_none() || new_line != *line || here == *start {
                    (*count, *line, *start) = (*count - 1, new_line, here);
                }
                runner.aim(steps(1, Stride::OverCalls));
                *count
            }
            _ => 0,
        };
        remaining > 0
    }

    fn stop_for(&mut self, halt: Halt, is_backward: bool, driver: &mut dyn Driver) -> Stop {
        match halt {
            Halt::Arrived(Arrival::Goal | Arrival::Point(AT_DESTINATION, _)) => Stop::Done,
            Halt::Arrived(Arrival::Point(AT_INT3, _)) => {
                driver.runner().aim(steps(1, Stride::Program));
                match driver.resume(&mut || false) {
                    Some(Halt::Arrived(_)) | None => Stop::Int3,
                    Some(halt) => self.stop_for(halt, false, driver),
                }
            }
            Halt::Arrived(Arrival::Point(number, by)) => {
                let point = &self.points[&number];
                let stop = match point.trap {
                    Trap::Break(_) => Stop::Breakpoint(number),
                    _ if is_backward => Stop::BeforeWatchpoint(number),
                    _ => Stop::Watchpoint(number, by),
                };
                if point.is_temporary {
                    self.remove(driver.runner(), number);
                }
                stop
            }
            Halt::Arrived(Arrival::StartOfHistory) => Stop::StartOfHistory,
            Halt::Arrived(Arrival::Cancelled) => Stop::Cancelled,
            Halt::Interrupted => Stop::Interrupted,
            Halt::Exited(status) => Stop::Exited(status),
            Halt::Crashed { report, is_divide_error } => {
                driver.runner().undo_crash();
                Stop::Crashed { report, is_divide_error }
            }
            Halt::Limit(reason) => Stop::Limit(reason),
            Halt::Quit => Stop::Quit,
        }
    }
}

/// Other vectors may share the handler, so this looks at the instruction that it will return to the end of.
fn comes_from_int3(machine: &Machine) -> bool {
    let word = |at: FarAddress| Target::Memory(at, 2).read(machine) as u16;
    let top = FarAddress::new(machine.registers().ss(), machine.registers().sp());
    let before_return = FarAddress::new(word(top.advanced(2)), word(top).wrapping_sub(2));
    matches!(word(before_return).to_le_bytes(), [_, 0xCC] | [0xCD, 3])
}
