//! The frame loop: one run of the guest, from power-on to its ending.

mod console;
mod controls;
mod dosbox;
mod finish;
mod frames;
mod host;
mod launch;
mod limits;
mod recording;
mod speed;
mod tools;

use std::io::{self, BufWriter};
use std::rc::Rc;

use anyhow::Result;
use vgarun_debug::{Depth, Recorder, Runner, Symbols, View};
use vgarun_machine::{Machine, Stop};

use crate::build::Program;
use crate::drive::Drive;
use crate::outcome::{Ending, Finding};
pub use controls::{Controls, Switch};
use frames::Frames;
pub use frames::{Frame, Sound};
pub use host::FrontEnd;
use host::{SessionHost, World};
pub use launch::{Launch, Options, Until};
use limits::Limits;
use recording::Recording;
use speed::SpeedAdvice;
pub use tools::{Sink, Tools, Tracing};

/// A program that is running.
pub struct Session {
    /// The machine with its past and its tools, which a debugger steers.
    pub runner: Runner,
    program: Rc<Program>,
    world: World,
    recording: Recording,
    limits: Limits,
    frames: Frames,
    /// The ending that has come with a frame, and is reported once the front end has had that.
    pending: Option<Ending>,
    speed_advice: Option<SpeedAdvice>,
    has_debugger: bool,
    /// The machine before its first instruction, if the outcome may need to compare with that.
    start: Option<Box<Machine>>,
    advises: bool,
    wants_state: bool,
    wants_last_picture: bool,
}

impl Session {
    /// Starts a program with no tools.
    pub fn start(program: impl Into<Rc<Program>>, options: Options) -> Result<Session> {
        Session::with_tools(Launch::prepare(program, options)?, Tools::default())
    }

    /// Fails if a tool names a place that the program lacks, or its output cannot be opened.
    pub fn with_tools(mut launch: Launch, mut tools: Tools) -> Result<Session> {
        let has_debugger = tools.history == Some(Depth::Full);
        if has_debugger {
            launch.pass_int3();
        }
        let Launch { program, options, machine, drive, setting, trial } = launch;
        let (limits, save_to) = (Limits::new(&options), tools.recording.take());
        tools.advise &= program.project.is_source();
        tools.advise &= trial.as_ref().is_none_or(|trial| trial.case.starts_as_usual());
        let (advises, wants_state) = (tools.advise, tools.state);
        let start = (advises || wants_state).then(|| Box::new(machine.clone()));
        let mut runner = tools.equip(machine, &program, options.until.as_ref())?;
        runner.instruments.until.extend(trial.iter().flat_map(|trial| trial.returns()));
        let recording = match (options.replay, save_to) {
            (Some(player), _) => Recording::Playing(player.into()),
            (_, Some(sink)) => {
                Recording::Saving(Recorder::new(Box::new(BufWriter::new(sink()?)), &setting, &program.bytes).into())
            }
            _ => Recording::None,
        };
        runner.is_bound_to_recording = !matches!(recording, Recording::None);
        Ok(Session {
            wants_last_picture: !options.skips_last_picture
                || trial.as_ref().is_some_and(|trial| trial.wants_picture()),
            speed_advice: (!options.is_speed_chosen && trial.is_none()).then(SpeedAdvice::new),
            world: World::new(drive, options.keys, trial, options.is_live),
            frames: Frames::default(),
            pending: (options.frames == Some(0) && !has_debugger).then_some(Ending::Frames),
            runner,
            program,
            recording,
            limits,
            has_debugger,
            start,
            advises,
            wants_state,
        })
    }

    /// Runs to the next stop, but not past the tick `deadline`, and gives that or the run's ending. However long a frame
    /// is, it returns now and then with `None`, so that the front end can answer the user.
    pub fn advance(&mut self, front_end: &mut dyn FrontEnd, deadline: u64) -> Result<Option<Stop>, Ending> {
        self.pending.take().map_or(Ok(()), Err)?;
        self.begin_frame(front_end);
        let deadline = deadline.min(self.limits.deadline(self.machine()));
        let mut host = SessionHost { world: &mut self.world, front_end };
        let stop = self.recording.run(&mut self.runner, &mut host, deadline);
        let ending = (self.recording.check_course().err().map(|divergence| Ending::Error(divergence.into())))
            .or(self.world.drive.allowance.is_used_up.then_some(Ending::MaxOutput))
            .or(self.recording.is_larger_than(self.world.drive.allowance.total).then_some(Ending::MaxRecording))
            .or_else(|| self.limits.ending_for(stop.as_ref()?, self.machine()))
            .or_else(|| self.world.trial.as_ref()?.overrun(self.machine()));
        if stop == Some(Stop::Frame) {
            self.frames.finish_frame(self.runner.machine());
            let advice = self.speed_advice.as_mut().and_then(|advice| advice.after_frame(self.runner.machine()));
            advice.iter().for_each(|advice| front_end.note(advice));
            self.pending = ending;
            return Ok(stop);
        }
        ending.map_or(Ok(stop), Err)
    }

    /// Runs with no debugger, and no look at the frames on the way.
    pub fn run_to_end(&mut self, front_end: &mut dyn FrontEnd) -> Ending {
        loop {
            if let Err(ending) = self.advance(front_end, u64::MAX) {
                return ending;
            }
        }
    }

    /// The ending, if the frame that has just been finished is the last.
    pub fn take_ending(&mut self) -> Option<Ending> {
        self.pending.take()
    }

    /// The machine as it is now.
    pub fn machine(&self) -> &Machine {
        self.runner.machine()
    }

    /// What is running.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Drive C:.
    pub fn drive(&self) -> &Drive {
        &self.world.drive
    }

    /// The program's labels and lines. For a binary, the first call may mean building the source beside it.
    pub fn symbols(&self) -> Rc<Symbols> {
        self.program.symbols(self.machine().placement().entry)
    }

    /// Tells what last wrote a pixel and its palette entry. It needs [`Tools::history`].
    pub fn blame(&mut self, view: View, x: u32, y: u32) -> Result<String, String> {
        self.runner.blame(view, x, y).map(|blame| blame.describe(&self.symbols()))
    }

    /// What the checks have found so far.
    pub fn findings(&self) -> Vec<Finding> {
        self.runner.instruments.checks.iter().flat_map(|checks| checks.findings()).collect()
    }

    /// Says that a debugger passes keys on, so that a guest which waits for one is not given up on.
    pub fn expect_typing(&mut self) {
        self.world.typed = Some(Default::default()).filter(|_| !matches!(self.recording, Recording::Playing(_)));
    }

    /// After that, gives the guest an action of a key script, such as `Enter` or `+Left`.
    pub fn type_in(&mut self, action: &str) -> Result<(), String> {
        self.world.type_in(action)
    }

    /// Passes on what the trace and the recording have gathered. Each fails once, if it cannot be written.
    pub fn flush(&mut self) -> [io::Result<()>; 2] {
        let trace = &mut self.runner.instruments.trace;
        [
            trace.as_mut().map_or(Ok(()), |trace| trace.flush()).inspect_err(|_| *trace = None),
            self.recording.check_sink(),
        ]
    }

    /// Whether a recording is being made.
    pub fn is_recording(&self) -> bool {
        matches!(self.recording, Recording::Saving(_))
    }

    /// Says that an output is lost, perhaps only because its reader `is_closed`. If the rest of the run is not wanted it
    /// ends now, and if it might never end, within a minute of emulated time.
    pub fn note_lost_output(&mut self, is_closed: bool, is_rest_wanted: bool) {
        self.limits.note_lost_output(is_closed, is_rest_wanted, self.runner.machine());
    }
}
