//! Moving the guest forwards and backwards.

use vgarun_cpu::Flow;
use vgarun_machine::{FarAddress, Machine, Stop};

use super::Debugger;
use crate::goal::{Goal, Stride};
use crate::points::{Filter, Point};
use crate::step::Code;
use crate::symbols::SourceLine;
use crate::{Runner, unwind};

/// The numbers of the debugger's own breakpoints, which are beyond the user's.
const AT_INT3: u32 = u32::MAX;
const AT_DESTINATION: u32 = u32::MAX - 1;

const NO_CALLER: &str = "Nothing has called this routine.";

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
    /// Undoes one of `StepsOver`.
    StepOverBack,
    /// Back to the call of this routine.
    FinishBack,
    /// Backward.
    ContinueBack,
}

/// Runs the guest forwards on a debugger's behalf, showing and recording its frames as in any other run.
pub trait Driver {
    /// The guest.
    fn runner(&mut self) -> &mut Runner;

    /// Runs until there is a stop that the user should know of. `None` if first `wants_turn`, which is asked at least
    /// once a frame, says that the front end has something else to do.
    fn resume(&mut self, wants_turn: &mut dyn FnMut() -> bool) -> Option<Stop>;

    /// Looks after the window for a moment while the guest stands still. False if the user has closed it.
    fn idle(&mut self) -> bool {
        true
    }
}

/// What is left of a motion that is under way.
pub(super) enum Plan {
    /// The runner has its goal.
    Forward,
    /// So many times to the start of any source line.
    Lines(u32),
    /// So many times to another line than this one, which began at that address.
    LinesOver(u32, Option<SourceLine>, u32),
    Back(u32, Stride),
    /// One step back, and if that undoes a return, on to its call.
    BackOver,
    /// So many times to the debugger's own breakpoint, if it has one.
    ContinueBack(u32),
}

fn steps(count: u32, stride: Stride) -> Goal {
    Goal::Steps { remaining: count.into(), stride, in_call: None }
}

fn line_and_address(runner: &Runner) -> (Option<SourceLine>, u32) {
    let here = runner.machine().registers().location().linear();
    (runner.symbols().line(here), here)
}

/// Stops on the way back at these places, but not within a call that has taken the stack below `lowest`.
fn stop_back_at(runner: &mut Runner, places: Vec<FarAddress>, lowest: u16) {
    let is_outside_calls = move |machine: &Machine| machine.registers().sp().wrapping_sub(lowest) as i16 >= 0;
    let filter = Filter { condition: Some(Box::new(is_outside_calls)), ..Filter::default() };
    runner.points.insert(AT_DESTINATION, Point::Break(places), filter);
}

fn stop_back_at_call(runner: &mut Runner) -> Result<(), String> {
    let frame = unwind::frames(runner.machine(), runner.symbols()).into_iter().next().ok_or(NO_CALLER)?;
    stop_back_at(runner, vec![frame.call], frame.returns.slot.wrapping_add(2));
    Ok(())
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

    /// Sets out, for a front end that has other things to do on the way.
    pub fn begin(&mut self, runner: &mut Runner, motion: Motion) -> Result<(), String> {
        self.interrupt(runner);
        let (line, here) = line_and_address(runner);
        // A Pascal program that has exited stands in the ROM, from where a step back leads to its last statement.
        let by_lines = line.map_or(runner.symbols().is_pascal(), |line| runner.symbols().is_compiled(line));
        let to_lines = || Some(runner.symbols().starts_of_lines());
        let over_lines = |count| (steps(1, Stride::OverCalls), None, Plan::LinesOver(count, line, here));
        let heeds_int3 = !matches!(motion, Motion::Instructions(_));
        let (goal, destination, plan) = match motion {
            Motion::Instructions(count) => (steps(count, Stride::Instruction), None, Plan::Forward),
            Motion::Steps(count) if by_lines => (Goal::Onward, to_lines(), Plan::Lines(count)),
            Motion::Steps(count) => (steps(count, Stride::Program), None, Plan::Forward),
            Motion::StepsOver(count) if by_lines => over_lines(count),
            Motion::StepsOver(count) | Motion::InstructionsOver(count) => {
                (steps(count, Stride::OverCalls), None, Plan::Forward)
            }
            Motion::NextLine => over_lines(1),
            Motion::Finish => {
                let frame = unwind::frames(runner.machine(), runner.symbols()).into_iter().next();
                (Goal::Finish(frame.ok_or(NO_CALLER)?.returns), None, Plan::Forward)
            }
            Motion::Until(places) => (Goal::Onward, Some(places), Plan::Forward),
            Motion::Frames(count) => (Goal::Frame(runner.machine().frames() + u64::from(count)), None, Plan::Forward),
            Motion::Continue => (Goal::Onward, None, Plan::Forward),
            Motion::InstructionsBack(count) => (Goal::Onward, None, Plan::Back(count, Stride::Instruction)),
            Motion::StepsBack(count) if by_lines => (Goal::Onward, to_lines(), Plan::ContinueBack(count)),
            Motion::StepsBack(count) => (Goal::Onward, None, Plan::Back(count, Stride::Program)),
            Motion::StepOverBack if by_lines => {
                stop_back_at(runner, runner.symbols().starts_of_lines(), runner.machine().registers().sp());
                (Goal::Onward, None, Plan::ContinueBack(1))
            }
            Motion::StepOverBack => (Goal::Onward, None, Plan::BackOver),
            Motion::FinishBack => stop_back_at_call(runner).map(|()| (Goal::Onward, None, Plan::ContinueBack(1)))?,
            Motion::ContinueBack => (Goal::Onward, None, Plan::ContinueBack(1)),
        };
        if let Some(places) = destination {
            runner.points.insert(AT_DESTINATION, Point::Break(places), Filter::default());
        }
        if heeds_int3 && !matches!(plan, Plan::Back(..) | Plan::BackOver | Plan::ContinueBack(_)) {
            let filter = Filter { condition: Some(Box::new(comes_from_int3)), ..Filter::default() };
            runner.points.insert(AT_INT3, Point::Break(vec![self.int3_handler]), filter);
        }
        runner.aim(goal);
        (self.plan, self.before) = (Some(plan), Some(runner.machine().clone().into()));
        Ok(())
    }

    /// Whether a motion has begun and not ended.
    pub fn is_moving(&self) -> bool {
        self.plan.is_some()
    }

    /// Carries the motion on to its end, or gives `None` as soon as `wants_turn` says so.
    pub fn proceed(&mut self, driver: &mut dyn Driver, wants_turn: &mut dyn FnMut() -> bool) -> Option<Stop> {
        let stop = loop {
            let runner = driver.runner();
            let stop = match *self.plan.as_ref()? {
                Plan::Back(count, stride) => runner.step_back(count as usize, stride),
                Plan::BackOver => runner.step_back(1, Stride::Program),
                Plan::ContinueBack(_) => runner.continue_back(),
                _ => driver.resume(wants_turn)?,
            };
            match self.settle(stop, driver) {
                Stop::Reached if self.aim_again(driver.runner()) => {}
                stop => break stop,
            }
            if wants_turn() {
                return None;
            }
        };
        self.interrupt(driver.runner());
        Some(stop)
    }

    /// Gives up any motion, and lets `jump` put the guest at another moment of its past.
    pub fn travel(&mut self, runner: &mut Runner, jump: impl FnOnce(&mut Runner)) {
        self.interrupt(runner);
        self.before = Some(runner.machine().clone().into());
        jump(runner);
    }

    /// Gives up the motion that is under way.
    pub fn interrupt(&mut self, runner: &mut Runner) -> Stop {
        self.plan = None;
        runner.aim(Goal::Onward);
        [AT_INT3, AT_DESTINATION].into_iter().for_each(|number| runner.points.remove(number));
        Stop::Interrupted
    }

    /// Sets the next goal of the plan. False if there is none.
    fn aim_again(&mut self, runner: &mut Runner) -> bool {
        let remaining = match &mut self.plan {
            Some(Plan::Lines(count) | Plan::ContinueBack(count)) => {
                *count -= 1;
                *count
            }
            Some(Plan::LinesOver(count, line, start)) => {
                let (new_line, here) = line_and_address(runner);
                // A line that jumps back to its own start has been run once.
                let has_arrived = match runner.symbols().is_pascal_at(here) {
                    true => runner.symbols().begins_statement(here),
                    false => line.is_none() || new_line != *line || here == *start,
                };
                if has_arrived {
                    (*count, *line, *start) = (*count - 1, new_line, here);
                }
                runner.aim(steps(1, Stride::OverCalls));
                *count
            }
            Some(plan @ Plan::BackOver) => {
                *plan = Plan::ContinueBack(1);
                let next = Code::at(runner.machine().registers().location(), runner.machine());
                u32::from(next.instruction.flow == Flow::Return && stop_back_at_call(runner).is_ok())
            }
            _ => 0,
        };
        remaining > 0
    }

    /// Deals with the debugger's own breakpoints, and leaves the guest where the user should see it.
    fn settle(&mut self, stop: Stop, driver: &mut dyn Driver) -> Stop {
        match stop {
            Stop::Breakpoint(AT_DESTINATION) => return Stop::Reached,
            Stop::Breakpoint(AT_INT3) => {
                driver.runner().aim(steps(1, Stride::Program));
                return match driver.resume(&mut || false) {
                    Some(Stop::Reached | Stop::Breakpoint(_) | Stop::Watchpoint { .. }) | None => Stop::Int3,
                    Some(stop) => self.settle(stop, driver),
                };
            }
            Stop::Breakpoint(number) | Stop::Watchpoint { number, .. } if self.points[&number].is_temporary => {
                self.remove(driver.runner(), number);
            }
            Stop::Crash(_) => driver.runner().undo_crash(),
            _ => {}
        }
        stop
    }
}

/// Other vectors may share the handler, so this looks at the instruction that it will return to the end of.
fn comes_from_int3(machine: &Machine) -> bool {
    let word = |at: FarAddress| unwind::word(machine, at);
    let top = machine.registers().stack_top();
    let before_return = FarAddress::new(word(top.advanced(2)), word(top).wrapping_sub(2));
    matches!(word(before_return).to_le_bytes(), [_, 0xCC] | [0xCD, 3])
}
