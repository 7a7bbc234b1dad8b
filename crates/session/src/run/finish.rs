//! The end of a run: what to say of it, and its outcome.

use std::io;

use vgarun_debug::{Checks, End, State, View, describe_crash, likely_cause, outside_library, run_time_error};
use vgarun_machine::{FarAddress, Finish, Machine, Stop};

use super::Session;
use super::recording::Recording;
use crate::outcome::{Ending, Finding, Outcome, Progress, advice};

const HLT: u8 = 0xF4;

impl Session {
    /// Completes the trace and the recording, each whatever becomes of the other.
    pub fn close(&mut self, ending: &Ending) -> [io::Result<()>; 2] {
        let traced = self.runner.finish_trace();
        match std::mem::take(&mut self.recording) {
            Recording::Saving(recorder) => [traced, recorder.finish(self.runner.latest_tick(), ending.name())],
            other => {
                self.recording = other;
                [traced, Ok(())]
            }
        }
    }

    /// What a run's last picture shows: the last frame of a guest that was still going, or else one more scan-out.
    pub fn last_view(&self, ending: &Ending) -> View {
        use Ending::{Crash, End, Exit, Halted, KeyWait, Quit, Replayed, Until};
        match (ending, &self.recording) {
            (Exit(_) | End(_) | Quit | Until | KeyWait | Halted | Crash(_), _) => View::Present,
            (Replayed, Recording::Playing(player)) if player.ends_at_rest() => View::Present,
            _ => View::LastFrame,
        }
    }

    /// Sums up the run. The session can still be looked at, and asked for blame.
    pub fn finish(&mut self, ending: Ending) -> Outcome {
        let mut outcome = self.sum_up(ending);
        if let Some(trial) = self.world.trial.as_ref().filter(|_| !outcome.ending.is_from_outside()) {
            let (machine, symbols) = (&mut self.machine().clone(), self.symbols());
            *machine.registers_mut() = machine.program_registers();
            let failures =
                trial.failures(&outcome, machine, &symbols, &symbols.describe(self.place_of(&outcome.ending)));
            outcome.verdict = Some(failures.is_empty());
            outcome.findings.extend(failures.into_iter().map(|why| Finding { kind: "case", ..Finding::mismatch(why) }));
        }
        outcome
    }

    fn sum_up(&mut self, ending: Ending) -> Outcome {
        self.advises &= self.machine().instructions() > 0 && !matches!(ending, Ending::StdoutClosed | Ending::Error(_));
        let is_asked = self.runner.instruments.checks.is_some();
        let checks = self.runner.instruments.checks.take().or_else(|| self.review());
        let machine = self.runner.machine();
        let is_last_frame = self.last_view(&ending) == View::LastFrame && self.frames.latest.is_drawn;
        let picture = || if is_last_frame { machine.picture().clone() } else { machine.final_picture() };
        let mut remarks = advice::missing_files(&ending, machine, &self.program.project, self.drive());
        let has_gone_wrong =
            !self.has_debugger && matches!(ending, Ending::Crash(_) | Ending::Timeout | Ending::MaxOutput);
        let (is_checked, is_whole) = (checks.is_some(), checks.as_ref().is_some_and(|it| !it.have_missed_the_end()));
        // The message says that it ran off its end, which only `--check` makes a finding of.
        let end = if is_asked || !matches!(ending, Ending::End(_)) { ending.for_checks() } else { End::Exited };
        let (mut found, deeds) = checks.map(|checks| checks.finish(machine, end)).unwrap_or_default();
        if has_gone_wrong && !is_checked {
            found.extend(likely_cause(machine, &self.symbols(), ending.for_checks()));
        }
        if has_gone_wrong && !is_whole && found.is_empty() {
            remarks.push("vgarun: if that is a surprise, run it again with --check, which looks for the cause".into());
        }
        let (findings, warnings) = if is_asked { (found, Vec::new()) } else { (Vec::new(), found) };
        let is_silent = self.advises && self.start.as_deref().is_some_and(|start| self.has_shown_nothing(start));
        let start = self.start.as_deref().filter(|_| is_silent || self.wants_state);
        Outcome {
            message: self.message(&ending),
            picture: self.wants_last_picture.then(picture),
            state: start.map(|start| State::new(start, machine, &self.symbols(), deeds)),
            is_silent,
            findings,
            warnings,
            progress: Progress::of(machine, &ending, self.place_of(&ending), self.world.notices.clone()),
            remarks,
            ending,
            ..Outcome::default()
        }
    }

    /// The warnings that the outcome would have so far, for a guest that may never end. It needs [`Tools::advise`](super::Tools).
    pub fn warnings(&mut self) -> Vec<Finding> {
        self.review().iter().flat_map(|checks| checks.findings()).collect()
    }

    fn review(&mut self) -> Option<Checks> {
        let start = self.start.as_deref().filter(|_| self.advises)?;
        self.runner.review(Checks::new(start, self.symbols()))
    }

    fn has_shown_nothing(&self, start: &Machine) -> bool {
        let machine = self.machine();
        let is_text = |mode: &u16| matches!(mode & !0x80, 0..=3 | 7);
        !self.world.has_printed
            && machine.usage().video_modes().iter().all(is_text)
            && machine.vga().memory() == start.vga().memory()
    }

    /// What the user should be told of an ending, if anything, with the source line where that is known.
    pub fn message(&self, ending: &Ending) -> Option<String> {
        let machine = self.machine();
        let place = || self.symbols().describe(outside_library(machine, &self.symbols(), self.place_of(ending)));
        Some(match ending {
            Ending::KeyWait => format!(
                "the guest waits at {} for a key that can never come; give it one with --keys or on stdin",
                place()
            ),
            Ending::End(Finish::OffTheEnd) => format!(
                "the program has run past its last line, at {}. DOS would go on into whatever comes next, and crash; \
                 end it with `mov ax, 4C00h` and `int 21h`",
                place()
            ),
            Ending::End(Finish::Int3) => format!("the program has stopped at the INT 3 at {}", place()),
            Ending::Halted => format!("the guest has halted at {} with interrupts off", place()),
            Ending::Crash(crash) => describe_crash(crash, &self.symbols()),
            Ending::Timeout => {
                let (seconds, frames, place) = (machine.time().as_secs_f64(), machine.frames(), place());
                format!("timed out after {seconds} s of emulated time and {frames} frames; the guest was at {place}")
            }
            Ending::MaxOutput => {
                format!("the guest has written as much as --max-output allows; it was at {}", place())
            }
            Ending::MaxRecording => {
                format!("--save-input has written as much as --max-output allows; the guest was at {}", place())
            }
            Ending::Error(error) => format!("{error:#}"),
            Ending::Exit(1..) if self.program.project.is_source() => run_time_error(machine, &self.symbols())?,
            _ => return None,
        })
    }

    /// Under a debugger, what would end a run only stops it.
    pub fn stop_instead_of(&mut self, ending: &Ending) -> Stop {
        if matches!(ending, Ending::Until) {
            self.runner.instruments.until.clear();
        }
        match ending {
            Ending::Until if self.world.trial.is_some() => Stop::Limit("the case's procedure has returned".into()),
            Ending::Exit(status) => Stop::Exit(*status),
            Ending::End(finish) => Stop::End(*finish),
            Ending::Crash(crash) => Stop::Crash(crash.clone()),
            _ if ending.is_from_outside() => Stop::Quit,
            _ => Stop::Limit(self.message(ending).unwrap_or_else(|| format!("--{} is reached", ending.name()))),
        }
    }

    /// Where the guest was. One that is stuck in a HLT has its IP beyond it, on a line that may never run.
    fn place_of(&self, ending: &Ending) -> FarAddress {
        let machine = self.machine();
        let (here, before) = (machine.caller(), machine.registers().location().advanced(1u16.wrapping_neg()));
        let is_stuck = matches!(ending, Ending::Halted | Ending::Timeout) && machine.cpu().is_halted();
        if is_stuck && here == machine.registers().location() && machine.peek(before.linear()) == HLT {
            before
        } else {
            here
        }
    }
}
