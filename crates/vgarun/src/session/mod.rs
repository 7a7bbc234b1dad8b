//! One run of the guest, from power-on to its captures.

mod driver;
mod finish;

use std::time::Duration;

use anyhow::{Context, Result};
use vgarun_debug::{Arrival, Event, Runner, View};
use vgarun_machine::{Machine, Stop};

use crate::assembler::Source;
use crate::capture::Captures;
use crate::debugging::{self, gdb, is_closed_pipe, prompt, tape::Tape};
use crate::desk::{Desk, IDLE_STEP};
use crate::ending::Ending;
use crate::host::Outside;
use crate::launch::Launch;
use crate::messages;
use crate::options::{Options, Until};

const NANOSECONDS: u128 = 1_000_000_000;
/// No frame lasts this long, so drawing from this long before `--timeout` catches the last whole one.
const LONGER_THAN_A_FRAME: Duration = Duration::from_millis(250);

/// The time on the machine's clock since power-on.
pub(crate) fn emulated_time(machine: &Machine) -> Duration {
    Duration::from_nanos((u128::from(machine.now()) * NANOSECONDS / u128::from(machine.ticks_per_second())) as u64)
}

pub(crate) struct Session<'a> {
    options: &'a Options,
    runner: Runner,
    source: Source,
    tape: Tape,
    outside: Outside,
    captures: Captures,
    desk: &'a mut Desk,
    /// The tick at which `--timeout` ends the run.
    timeout: u64,
    /// The tick at which the recording that is replayed ends it.
    end_of_replay: u64,
    /// The latest frame that has been finished for the first time, and when.
    recorded: (u64, Duration),
    frame_began: Duration,
    is_drawing: bool,
    last_frame_was_drawn: bool,
    /// The tick whose video memory a debugger has put in the window.
    shown_tick: Option<u64>,
    /// How the run ends if a debugger quits now.
    outcome: Result<Ending>,
}

/// Why the guest has stopped running.
enum Pause {
    Ending(Ending),
    Arrived(Arrival),
    /// A debugger has broken in.
    Break,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        options: &'a Options,
        launch: Launch,
        captures: Captures,
        desk: &'a mut Desk,
    ) -> Result<Session<'a>> {
        let (running, Launch { machine, drive, bytes, source, setting, player }) = (&options.running, launch);
        let ticks = |time: Duration| time.as_nanos().saturating_mul(machine.ticks_per_second().into()) / NANOSECONDS;
        Ok(Session {
            options,
            timeout: running.timeout.and_then(|time| ticks(time).try_into().ok()).unwrap_or(u64::MAX),
            end_of_replay: player
                .as_ref()
                .and_then(|player| player.end())
                .filter(|_| running.frames.is_none())
                .unwrap_or(u64::MAX),
            runner: debugging::equip(options, machine, &bytes, &source)?,
            source,
            tape: Tape::new(player, running.save_input.as_deref(), &setting, &bytes)?,
            outside: Outside::new(drive, options),
            captures,
            desk,
            recorded: (0, Duration::ZERO),
            frame_began: Duration::ZERO,
            is_drawing: false,
            last_frame_was_drawn: false,
            shown_tick: None,
            outcome: Ok(Ending::Quit),
        })
    }

    /// Runs the guest to its end, and writes the captures. Returns how it ended, and vgarun's exit status.
    pub(crate) fn run(mut self) -> Result<(Ending, u8)> {
        self.begin_frame();
        self.desk.window.iter_mut().for_each(|window| window.hold(self.options.debugging.is_interactive()));
        let runs_freely = match (self.options.debugging.debug, self.options.debugging.gdb) {
            (true, _) => prompt::run(&mut self).map(|()| false),
            (_, Some(port)) => gdb::run(port, &mut self),
            _ => Ok(true),
        };
        let ending = runs_freely.and_then(|runs_freely| match runs_freely {
            true if self.options.running.frames == Some(0) => Ok(Ending::Frames),
            true => self
                .run_on(&mut || false)
                .map(|pause| if let Pause::Ending(ending) = pause { ending } else { Ending::Quit }),
            false => std::mem::replace(&mut self.outcome, Ok(Ending::Quit)),
        });
        self.finish(ending?)
    }

    /// `wants_break` is asked once a frame.
    fn run_on(&mut self, wants_break: &mut dyn FnMut() -> bool) -> Result<Pause> {
        self.desk.window.iter_mut().for_each(|window| window.hold(false));
        let pause = loop {
            let event = self.tape.run(&mut self.runner, &mut self.outside, self.timeout.min(self.end_of_replay));
            let pause = match event {
                Event::Stop(Stop::Frame) => self.after_frame()?.map(Pause::Ending),
                Event::Stop(stop) => self.ending_for(stop).map(Pause::Ending),
                Event::Interval => None,
                Event::Until => Some(Pause::Ending(Ending::Until)),
                Event::Arrived(arrival) => Some(Pause::Arrived(arrival)),
            };
            let has_ended = matches!(pause, Some(Pause::Ending(Ending::Exit(_) | Ending::Crash(_))));
            let pause = match self.flush_streams()? {
                Some(Ending::StdoutClosed) if has_ended => pause,
                ending => ending.map(Pause::Ending).or(pause),
            };
            if let Some(pause) = pause.or_else(|| wants_break().then_some(Pause::Break)) {
                break pause;
            }
        };
        self.desk.window.iter_mut().for_each(|window| window.hold(true));
        Ok(pause)
    }

    fn ending_for(&self, stop: Stop) -> Option<Ending> {
        let running = &self.options.running;
        let gives_up_on_stalls = running.headless && running.frames.is_none() && self.end_of_replay == u64::MAX;
        match stop {
            Stop::Deadline if self.runner.machine().now() >= self.timeout => Some(Ending::Timeout),
            Stop::Deadline => Some(Ending::Replayed),
            Stop::KeyWait { .. } if running.until == Some(Until::KeyWait) => Some(Ending::Until),
            Stop::KeyWait { hopeless: true } if gives_up_on_stalls => Some(Ending::KeyWait),
            Stop::Halted if gives_up_on_stalls => Some(Ending::Halted),
            Stop::Exit(status) => Some(Ending::Exit(status)),
            Stop::Crash(crash) => Some(Ending::Crash(crash)),
            _ => None,
        }
    }

    /// Passes on the trace and the guest's text, and says whether that or a signal ends the run.
    fn flush_streams(&mut self) -> Result<Option<Ending>> {
        let traced = self.runner.instruments.trace.as_mut().map_or(Ok(()), |trace| trace.flush());
        self.outside.console.flush();
        if self.outside.allowance.is_used_up() {
            return Ok(Some(Ending::MaxOutput));
        }
        let failure = traced.err().map(|error| (error, "the trace")).or(self
            .outside
            .console
            .take_failure()
            .map(|error| (error, "to stdout")));
        match failure {
            Some((error, _)) if is_closed_pipe(&error) => Ok(Some(Ending::StdoutClosed)),
            Some((error, what)) => Err(error).with_context(|| format!("cannot write {what}")),
            // A signal may be what ended the guest's wait for stdin.
            None => Ok(crate::signals::received().map(Ending::Signal)),
        }
    }

    /// Records, presents and paces the frame that has just been finished, and takes the user's input for the next.
    fn after_frame(&mut self) -> Result<Option<Ending>> {
        let machine = self.runner.machine();
        let now = emulated_time(machine);
        let began = std::mem::replace(&mut self.frame_began, now);
        self.last_frame_was_drawn = self.is_drawing;
        // A debugger can go back and pass through a frame again.
        if machine.frames() > self.recorded.0 {
            self.captures.add_frame(machine, std::mem::replace(&mut self.recorded, (machine.frames(), now)).1)?;
        }
        self.outside.console.show_progress(machine.frames());
        if let Some(window) = &mut self.desk.window {
            if self.is_drawing {
                window.show(machine.picture())?;
            }
            window.play(machine.sound(), now.saturating_sub(began).min(LONGER_THAN_A_FRAME));
        }
        if self.options.running.frames.is_some_and(|last| machine.frames() >= last) {
            return Ok(Some(Ending::Frames));
        }
        self.desk.follow(&self.outside.drive);
        let ending = self.wait_while_paused()?;
        self.begin_frame();
        Ok(ending)
    }

    fn wait_while_paused(&mut self) -> Result<Option<Ending>> {
        loop {
            let ending = self.attend(View::LastFrame)?;
            if ending.is_some() || self.desk.window.as_mut().is_none_or(|window| window.lets_a_frame_pass()) {
                return Ok(ending);
            }
            std::thread::sleep(IDLE_STEP);
        }
    }

    /// Answers the window's events, among them a click on a pixel of `view`.
    fn attend(&mut self, view: View) -> Result<Option<Ending>> {
        let ending = self.desk.attend()?;
        if let Some((x, y)) = self.desk.window.as_mut().and_then(|window| window.take_clicked_pixel()) {
            let answer = self.runner.blame(&self.source.symbols(), view, x.into(), y.into());
            messages::relay(&answer.unwrap_or_else(|problem| problem));
        }
        Ok(ending)
    }

    /// Hands over the window's input, and has the coming frame drawn only if someone will see it.
    fn begin_frame(&mut self) {
        if let Some((window, input)) = self.desk.window.as_mut().zip(self.outside.window_input.as_mut()) {
            let events = window.take_input();
            input.extend(events.into_iter().filter(|_| self.tape.player.is_none()));
        }
        let machine = self.runner.machine();
        let frame = machine.frames() + 1;
        let margin = machine.ticks_per_second() / (1000 / LONGER_THAN_A_FRAME.as_millis() as u64);
        let may_be_last = self.options.running.frames == Some(frame)
            || machine.now() + margin >= self.timeout.min(self.end_of_replay);
        self.is_drawing = self.captures.records(frame)
            || may_be_last && self.captures.wants_last_picture()
            || self.options.debugging.is_interactive()
            || self.desk.window.as_ref().is_some_and(|window| window.wants_picture());
        self.runner.set_drawing(self.is_drawing);
    }
}
