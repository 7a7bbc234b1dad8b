//! Moving the guest forwards and backwards, and telling where it has got to.

use super::{Answer, Reply, points, scope};
use crate::{
    Arrival, Driver, Halt, Runner,
    goal::{Goal, Stride},
    points::Point,
    unwind,
};

#[derive(Clone, Copy)]
enum Direction {
    Forwards,
    Backwards,
}

pub(super) fn end_of_routine(runner: &Runner) -> Result<Goal, String> {
    let frames = unwind::frames(runner.machine());
    Ok(Goal::Finish(frames.first().ok_or("Nothing has called this routine.")?.returns))
}

pub(super) fn forward(driver: &mut dyn Driver, goal: Goal) -> Reply {
    driver.runner().aim(goal);
    let halt = driver.resume(&mut || false);
    let runner = driver.runner();
    let news = match halt {
        Halt::Arrived(arrival) => return Reply::Text(arrived(runner, arrival, Direction::Forwards)),
        Halt::Quit => return Reply::Quit,
        Halt::Exited(status) => {
            return Reply::Text(format!("The guest has exited with status {status}. You can still go backwards.\n"));
        }
        Halt::Crashed(report) => {
            runner.undo_crash();
            format!("Stopped: {}\nThis is the moment before the crash:", report.trim_end())
        }
        Halt::Interrupted => "Interrupted.".into(),
        Halt::Limit(reason) => format!("Stopped: {reason}."),
    };
    Reply::Text(format!("{news}\n{}", scope(runner).position()))
}

pub(super) fn back(runner: &mut Runner, count: u32, stride: Stride) -> Answer {
    let arrival = runner.step_back(count as usize, stride);
    Ok(arrived(runner, arrival, Direction::Backwards))
}

pub(super) fn continue_back(runner: &mut Runner) -> Answer {
    let arrival = runner.continue_back();
    Ok(arrived(runner, arrival, Direction::Backwards))
}

fn arrived(runner: &Runner, arrival: Arrival, direction: Direction) -> String {
    let news = match arrival {
        Arrival::Goal => String::new(),
        Arrival::StartOfHistory => "This is the start of history.\n".into(),
        Arrival::Cancelled => "Interrupted, and back where you were.\n".into(),
        Arrival::Point(number, _) if matches!(runner.points.by_number[&number], Point::Break(_)) => {
            format!("Breakpoint {number}, ")
        }
        Arrival::Point(number, by) => {
            let cause = match direction {
                Direction::Forwards => format!("Set off by {}", runner.symbols().describe(by)),
                Direction::Backwards => "This instruction is about to set it off:".into(),
            };
            format!("{}\n{cause}\n", points::describe(runner, number))
        }
    };
    news + &scope(runner).position()
}
