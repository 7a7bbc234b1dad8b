//! One run of the guest, from power-on to its captures.

use std::io::ErrorKind;
use std::time::Duration;

use anyhow::{Context, Result};
use vgarun_machine::{Machine, Stop};

use crate::capture::Captures;
use crate::desk::Desk;
use crate::ending::Ending;
use crate::host::Outside;
use crate::launch::Launch;
use crate::messages;
use crate::options::{Options, Running, Until};
use crate::report::{Finding, Report};

const NANOSECONDS: u128 = 1_000_000_000;
/// No frame lasts this long, so drawing from this long before `--timeout` catches the last whole one.
const LONGER_THAN_A_FRAME: Duration = Duration::from_millis(250);

/// The time on the machine's clock since power-on.
pub(crate) fn emulated_time(machine: &Machine) -> Duration {
    Duration::from_nanos((u128::from(machine.now()) * NANOSECONDS / u128::from(machine.ticks_per_second())) as u64)
}

pub(crate) struct Session<'a> {
    options: &'a Running,
    machine: Machine,
    outside: Outside,
    captures: Captures,
    desk: &'a mut Desk,
    /// The tick at which `--timeout` ends the run.
    deadline: u64,
    frame_began: Duration,
    is_drawing: bool,
    last_frame_was_drawn: bool,
}

impl<'a> Session<'a> {
    pub(crate) fn new(options: &'a Options, launch: Launch, captures: Captures, desk: &'a mut Desk) -> Session<'a> {
        let (options, Launch { machine, drive, .. }) = (&options.running, launch);
        let ticks = |time: Duration| time.as_nanos().saturating_mul(machine.ticks_per_second().into()) / NANOSECONDS;
        Session {
            options,
            deadline: options.timeout.and_then(|time| ticks(time).try_into().ok()).unwrap_or(u64::MAX),
            machine,
            outside: Outside::new(drive, options),
            captures,
            desk,
            frame_began: Duration::ZERO,
            is_drawing: false,
            last_frame_was_drawn: false,
        }
    }

    /// Runs the guest to its end, and writes the captures. Returns how it ended, and vgarun's exit status.
    pub(crate) fn run(mut self) -> Result<(Ending, u8)> {
        self.begin_frame();
        let mut ending = (self.options.frames == Some(0)).then_some(Ending::Frames);
        loop {
            if let Some(ending) = ending {
                return self.finish(ending);
            }
            let stop = self.machine.run(&mut self.outside, self.deadline);
            ending = self.after(stop)?;
        }
    }

    /// Does what `stop` calls for, and says whether the run is over.
    fn after(&mut self, stop: Stop) -> Result<Option<Ending>> {
        self.outside.console.flush();
        let gives_up_on_stalls = self.options.headless && self.options.frames.is_none();
        let ending = match stop {
            Stop::Frame => self.after_frame()?,
            Stop::Deadline if self.machine.now() >= self.deadline => Some(Ending::Timeout),
            Stop::KeyWait { .. } if self.options.until == Some(Until::KeyWait) => Some(Ending::Until),
            Stop::KeyWait { hopeless: true } if gives_up_on_stalls => Some(Ending::KeyWait),
            Stop::Halted if gives_up_on_stalls => Some(Ending::Halted),
            Stop::Exit(status) => Some(Ending::Exit(status)),
            Stop::Crash(crash) => Some(Ending::Crash(crash)),
            _ => None,
        };
        if self.outside.allowance.is_used_up() {
            return Ok(Some(Ending::MaxOutput));
        }
        match self.outside.console.take_failure() {
            Some(error) if error.kind() == ErrorKind::BrokenPipe => Ok(ending.or(Some(Ending::StdoutClosed))),
            Some(error) => Err(error).context("cannot write to stdout"),
            // A signal may be what ended the guest's wait for stdin.
            None => Ok(crate::signals::received().map(Ending::Signal).or(ending)),
        }
    }

    /// Records, presents and paces the frame that has just been finished, and takes the user's input for the next.
    fn after_frame(&mut self) -> Result<Option<Ending>> {
        let now = emulated_time(&self.machine);
        let began = std::mem::replace(&mut self.frame_began, now);
        self.last_frame_was_drawn = self.is_drawing;
        self.captures.add_frame(&self.machine, began)?;
        self.outside.console.show_progress(self.machine.frames());
        if let Some(window) = &mut self.desk.window {
            if self.is_drawing {
                window.show(self.machine.picture())?;
            }
            window.play(self.machine.sound(), now.saturating_sub(began));
        }
        if self.options.frames.is_some_and(|last| self.machine.frames() >= last) {
            return Ok(Some(Ending::Frames));
        }
        self.desk.follow(&self.outside.drive);
        let ending = self.desk.wait_while_paused()?;
        self.begin_frame();
        Ok(ending)
    }

    /// Hands over the window's input, and has the coming frame drawn only if someone will see it.
    fn begin_frame(&mut self) {
        if let Some((window, input)) = self.desk.window.as_mut().zip(self.outside.window_input.as_mut()) {
            input.extend(window.take_input());
        }
        let frame = self.machine.frames() + 1;
        let may_be_last = self.options.frames == Some(frame)
            || self.options.timeout.is_some_and(|timeout| self.frame_began + LONGER_THAN_A_FRAME >= timeout);
        self.is_drawing = self.captures.records(frame)
            || may_be_last && self.captures.wants_last_picture()
            || self.desk.window.as_ref().is_some_and(|window| window.wants_picture());
        self.machine.set_drawing(self.is_drawing);
    }

    fn finish(self, ending: Ending) -> Result<(Ending, u8)> {
        let Session { machine, mut outside, captures, desk, .. } = self;
        outside.console.end_line();
        desk.follow(&outside.drive);

        let is_last_frame = ending.cuts_the_guest_short() && self.last_frame_was_drawn;
        let last_picture = (captures.wants_last_picture() || desk.window.is_some())
            .then(|| if is_last_frame { machine.picture().clone() } else { machine.final_picture() });
        let mismatch = last_picture.as_ref().and_then(|picture| captures.mismatch(picture));
        let findings = mismatch.map(|message| Finding { kind: "expect", message }).into_iter().collect();
        let report = Report::new(&machine, &ending, findings, outside.notices);
        report.message.iter().chain(report.findings.iter().map(|finding| &finding.message)).for_each(messages::note);
        captures.finish(&machine, last_picture.as_ref(), &report)?;

        if let Some((window, picture)) = desk.window.as_mut().zip(last_picture) {
            window.show(&picture)?;
        }
        Ok((ending, report.status))
    }
}
