//! From the options to the outcome, through as many runs as restarts and `--watch` call for.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use vgarun_debug::Player;
use vgarun_machine::KeyScript;
use vgarun_session::{Build, Case, Ending, Launch, Outcome};

use crate::capture::Captures;
use crate::clashes::Clashes;
use crate::debugging::{self, DebuggerFrontEnd};
use crate::desk::Desk;
use crate::disk::Disk;
use crate::grading;
use crate::kept::Store;
use crate::options::Options;
use crate::run::Run;
use crate::system::destination::Destination;
use crate::system::failures::{Failures, ending_of};
use crate::system::{input, messages, signals};

const LARGEST_KEY_FILE_IN_MB: usize = 16;

/// What lasts from one run to the next.
struct Runs<'a> {
    options: Options,
    desk: Desk,
    debugger: Option<&'a mut (dyn DebuggerFrontEnd + 'static)>,
}

/// The input that is laid down before the run. It is read only once, since it may come from a pipe.
struct Script {
    keys: KeyScript,
    replay: Option<Player>,
}

/// Runs the program, under a debugger if there is one, until the user has had enough.
pub(crate) fn run(mut options: Options, debugger: Option<&mut (dyn DebuggerFrontEnd + 'static)>) -> Result<Outcome> {
    let script = Script::read(&mut options);
    let mut runs = Runs { options, desk: Desk::default(), debugger };
    let mut script = script.and_then(|script| runs.get_ready_to_watch().map(|()| script));
    loop {
        let keys = script.as_ref().ok().map(|script| script.keys.clone());
        let outcome = runs.once(script);
        let Some(keys) = keys else { return Ok(outcome) };
        if let Some(outcome) = runs.wait_for_restart(outcome)? {
            return Ok(outcome);
        }
        let is_replay = runs.options.running.replay.is_some();
        script = if is_replay { Script::read(&mut runs.options) } else { Ok(Script { keys, replay: None }) };
    }
}

impl Runs<'_> {
    /// However the run goes, and even if it never starts, the user has been told and the report is written.
    fn once(&mut self, script: Result<Script>) -> Outcome {
        let testing = &self.options.testing;
        let cases = testing.test.as_deref().map(|path| grading::read_cases(path, testing.case.as_deref())).transpose();
        let case = cases.map(|cases| cases.map(|(cases, _)| Arc::clone(&cases[0])));
        // A case of text and values needs no window.
        self.options.running.headless |= matches!(&case, Ok(Some(case)) if !case.is_visual());
        let program = self.options.named_program().unwrap_or(Path::new(""));
        let disk = Disk::new(Store::of_user(), program);
        let build = self.options.project(program, &disk).build();
        if self.options.running.watch && script.is_ok() {
            self.desk.watch(build.inputs.iter().chain(&self.options.testing.test).cloned().collect());
        }
        let (clashes, report) =
            (Clashes::find(&self.options, &build.sources), self.options.capturing.report.as_deref());
        let (ready, report) =
            match report.map(|path| clashes.check(path).and_then(|()| Destination::checked(path))).transpose() {
                Ok(report) => (clashes.check_all().and(script), report),
                Err(error) => (Err(error), None),
            };
        let outcome = ready.and_then(|script| self.attempt(build, script, case?, disk.clone()));
        let mut outcome = conclude(outcome.unwrap_or_else(|error| Outcome::of(ending_of(error))));
        // The report comes last, so that only its own failure is not in it.
        if let Some(Err(error)) = report.map(|report| disk.spare(report)?.write_text(&outcome.report())) {
            let mut failures = Failures(outcome.errors);
            failures.note(Err(error));
            outcome = heed_signal(Outcome { errors: failures.0, ..outcome });
        }
        outcome
    }

    /// An error means that the guest never started.
    fn attempt(&mut self, build: Build, script: Script, case: Option<Arc<Case>>, disk: Disk) -> Result<Outcome> {
        let Runs { options, desk, debugger } = self;
        messages::relay(&build.messages());
        let (program, name) = (build.program?, options.program().display());
        if !program.project.is_source() {
            ensure!(options.running.emit.is_none(), "--emit keeps what is built from a source, and {name} is not one");
            ensure!(options.running.listing.is_none(), "--listing needs a source, and {name} is not one");
        }
        if let Some((player, file)) = script.replay.as_ref().zip(options.running.replay.as_deref()) {
            player.check_program(&program.bytes).with_context(|| format!("cannot replay {}", file.display()))?;
            let others = "another --cpu, --speed, --machine, --clock or --without";
            let agrees = options.running.agrees_with(&player.setting().config);
            ensure!(agrees, "{} was made with {others}; leave those out", file.display());
        }
        let program = Rc::new(program);
        let of_run = vgarun_session::Options { keys: script.keys, replay: script.replay, ..options.for_session(case) };
        let run = Run::begin(Launch::prepare(Rc::clone(&program), of_run)?, options, desk, disk);
        program.take_notes().iter().for_each(messages::note);
        let mut run = run?;
        let ending = debugger.as_deref_mut().and_then(|debugger| debugging::take_over(debugger, &mut run));
        let ending = ending.unwrap_or_else(|| run.run_to_end());
        Ok(run.finish(ending))
    }

    /// Refuses what no save can mend.
    fn get_ready_to_watch(&mut self) -> Result<()> {
        let Runs { options, desk, .. } = self;
        if options.running.watch {
            fs::metadata(options.program()).with_context(|| format!("cannot read {}", options.program().display()))?;
            Clashes::find(options, &vgarun_session::Sources::new(Box::new(Vec::new))).check_all()?;
            Captures::prepare(&options.capturing, Disk::new(Store::of_user(), options.program()))?;
            if options.testing.case.is_none() {
                desk.open_window(options)?;
            }
        }
        Ok(())
    }

    /// Gives the last outcome instead, if no restart is to come.
    fn wait_for_restart(&mut self, outcome: Outcome) -> Result<Option<Outcome>> {
        let has_left_debugger = self.debugger.is_some() && outcome.progress.location.is_some();
        match outcome.ending {
            Ending::Restart => return Ok(None),
            Ending::WindowClosed | Ending::StdoutClosed | Ending::Signal(_) => return Ok(Some(outcome)),
            _ if !self.options.running.watch || has_left_debugger => {
                self.desk.linger()?;
                return Ok(Some(heed_signal(outcome)));
            }
            _ if outcome.verdict.is_some() => {}
            Ending::Exit(status) => messages::note(format_args!("the guest exited with status {status}")),
            Ending::End(_) => messages::note("the program has ended"),
            Ending::Error(ref error) => self.desk.show_error(error)?,
            _ => {}
        }
        messages::note("waiting for a change");
        Ok(match self.desk.wait()? {
            Ending::Restart => None,
            ending => Some(conclude(Outcome::of(ending))),
        })
    }
}

impl Script {
    /// A recording also names the program, if the options do not.
    fn read(options: &mut Options) -> Result<Script> {
        let read = |path: &Path| {
            let player = input::with_file(path, |file| Ok(Player::read(BufReader::new(file))?));
            player.with_context(|| format!("cannot replay {}", path.display()))
        };
        let replay = options.running.replay.as_deref().map(read).transpose()?;
        replay.iter().for_each(|player| options.name_program_by_default(&player.setting().program));
        let keys = match options.key_file() {
            Some(path) => input::read_text(path, LARGEST_KEY_FILE_IN_MB)?,
            None => options.running.keys.clone().unwrap_or_default(),
        };
        Ok(Script { keys: keys.parse().context("--keys")?, replay })
    }
}

/// Tells the user how a run has ended.
pub(crate) fn conclude(outcome: Outcome) -> Outcome {
    outcome.message.iter().filter(|_| !outcome.is_told).for_each(messages::note);
    outcome.remarks.iter().for_each(|remark| messages::relay(remark));
    outcome.warnings.iter().chain(&outcome.findings).for_each(|finding| messages::note(&finding.message));
    if let Some(has_passed) = outcome.verdict {
        messages::note(if has_passed { "the case passes" } else { "the case fails" });
    }
    heed_signal(outcome)
}

/// Whether the user has been told anything of it.
pub(crate) fn has_news(outcome: &Outcome) -> bool {
    let Outcome { message, remarks, warnings, findings, errors, .. } = outcome;
    message.is_some() || !(remarks.is_empty() && warnings.is_empty() && findings.is_empty() && errors.is_empty())
}

/// A signal that comes while the run is being wound up is obeyed too.
fn heed_signal(outcome: Outcome) -> Outcome {
    Outcome { ending: signals::received().map_or(outcome.ending, Ending::Signal), ..outcome }
}
