//! One run, between the session and the host: frames go to the window and the captures, and text to the console.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use vgarun_debug::View;
use vgarun_machine::{Input, Stdin, Stop};
use vgarun_session::{Ending, Finding, FrontEnd, Launch, Outcome, Session, Sound};
use vgarun_sound::Mixer;

use crate::capture::Captures;
use crate::desk::Desk;
use crate::disk::Disk;
use crate::options::Options;
use crate::soundfont::Instruments;
use crate::streams::{Cable, Console, Pipe};
use crate::system::destination::Destination;
use crate::system::failures::{Failures, ending_of, is_closed_pipe};
use crate::system::{IDLE_STEP, messages, signals};

/// Ctrl-C is the usual way to end a run that has no end, so `--blame` gets this long after one.
const BLAME_AFTER_SIGNAL: Duration = Duration::from_secs(1);
/// Of the final state.
const MOST_ROWS_UNASKED: usize = 64;

pub(crate) struct Run<'a> {
    pub(crate) session: Session,
    pub(crate) host: Host<'a>,
    pub(crate) failures: Failures,
}

/// The command as the session's front end.
pub(crate) struct Host<'a> {
    pub(crate) options: &'a Options,
    pub(crate) desk: &'a mut Desk,
    pub(crate) console: Console,
    pub(crate) disk: Disk,
    stdin: Pipe,
    cable: Option<Cable>,
    captures: Captures,
    instruments: Instruments,
}

impl FrontEnd for Host<'_> {
    fn print(&mut self, text: &str) {
        self.console.print(text);
    }

    fn note(&mut self, message: &str) {
        self.console.make_way();
        messages::note(message);
    }

    fn input(&mut self) -> Vec<Input> {
        let plugged = self.cable.as_mut().and_then(Cable::change).map(|connected| Input::SerialCable { connected });
        self.desk.window.iter_mut().flat_map(|window| window.take_input()).chain(plugged).collect()
    }

    fn read_stdin(&mut self, wait: bool) -> Stdin {
        // Whoever feeds the pipe may be waiting for the guest's prompt.
        self.console.pass_on();
        if wait { self.stdin.wait() } else { self.stdin.poll() }
    }

    fn serial(&mut self, millisecond: u64, sent: &[u8]) -> Vec<u8> {
        self.cable.as_mut().map_or(Vec::new(), |cable| cable.exchange(millisecond, sent))
    }

    fn wants_picture(&self, frame: u64, time: Duration) -> bool {
        let is_shown =
            |window: &crate::window::Window| self.options.debugging.is_interactive() || window.wants_picture();
        self.captures.records(frame, time) || self.desk.window.as_ref().is_some_and(is_shown)
    }
}

impl<'a> Run<'a> {
    /// Whatever can refuse the run does so before any file is replaced.
    pub(crate) fn begin(launch: Launch, options: &'a Options, desk: &'a mut Desk, disk: Disk) -> Result<Run<'a>> {
        let (running, debugging) = (&options.running, &options.debugging);
        let captures = Captures::prepare(&options.capturing, disk.clone())?;
        desk.open_window(options)?;
        let emit = running.emit.as_deref().map(Destination::checked).transpose()?;
        let listing = running.listing.as_deref().map(Destination::checked).transpose()?;
        running.save_input.as_deref().map(Destination::checked_in_place).transpose()?;
        debugging.profile_picture.as_deref().map(Destination::checked).transpose()?;
        let has_port = running.serial.is_none() || !running.leaves_out(vgarun_machine::Device::Serial);
        ensure!(has_port, "--serial needs the port that --without leaves out");
        let (cable, instruments) =
            (running.serial.map(Cable::new).transpose()?, Instruments::prepare(running.soundfont.as_deref())?);
        let session = Session::with_tools(launch, options.tools(&disk))?;
        desk.announce(options.program(), session.program().bytes.len());
        desk.window.iter_mut().for_each(|window| window.begin_run(debugging.is_interactive(), session.machine()));

        // A pipe cannot be read again for each restart, nor shared with the prompt.
        let stdin = if running.watch || debugging.owns_stdin() { Pipe::closed() } else { Pipe::default() };
        let host = Host { options, desk, console: Console::new(options), disk, stdin, cable, captures, instruments };
        let mut run = Run { session, host, failures: Failures::default() };
        if let Some((file, path)) = emit.zip(running.emit.as_deref()) {
            let bytes = &run.session.program().bytes;
            let written = run.host.disk.make_way_for_output(path).and_then(|()| file.write_bytes(bytes));
            run.failures.note(
                written.map(|()| messages::note(format_args!("wrote {}: {} bytes", path.display(), bytes.len()))),
            );
        }
        if let Some((file, path)) = listing.zip(running.listing.as_deref()) {
            let text = run.session.symbols().info().listing(&run.session.program().bytes);
            run.failures.note(run.host.disk.make_way_for_output(path).and_then(|()| file.write_text(&text)));
        }
        Ok(run)
    }

    /// Runs the guest with no debugger.
    pub(crate) fn run_to_end(&mut self) -> Ending {
        loop {
            if let Err(ending) = self.run_on(&mut || false) {
                return ending;
            }
        }
    }

    /// Runs to a debugger's stop, or to the end of the run. `None` if first `wants_break`, which is asked at least once
    /// a frame, says so.
    pub(crate) fn run_on(&mut self, wants_break: &mut dyn FnMut() -> bool) -> Result<Option<Stop>, Ending> {
        self.host.desk.window.iter_mut().for_each(|window| window.hold(false));
        let stop = loop {
            match self.advance().unwrap_or_else(|error| Err(ending_of(error))) {
                Ok(stop @ Some(Stop::Breakpoint(_) | Stop::Watchpoint { .. } | Stop::Reached)) => break Ok(stop),
                Ok(_) if wants_break() => break Ok(None),
                Ok(_) => {}
                Err(ending) => break Err(ending),
            }
        };
        self.host.desk.window.iter_mut().for_each(|window| window.hold(true));
        stop
    }

    /// Runs to the next stop, and deals with it.
    fn advance(&mut self) -> Result<Result<Option<Stop>, Ending>> {
        let horizon =
            self.host.cable.as_mut().map_or(Ok(u64::MAX), |cable| cable.horizon_for(self.session.machine()))?;
        let stop = if self.session.machine().now() < horizon {
            self.session.advance(&mut self.host, horizon)
        } else {
            Ok(None)
        };
        let ending = match stop {
            Ok(Some(Stop::Frame)) => self.after_frame()?,
            Ok(None) => self.host.desk.attend()?,
            _ => None,
        };
        let [traced, recorded] = self.session.flush();
        self.host.console.pass_on();
        for result in self.explain(traced, recorded).into_iter().chain([self.host.console.check()]) {
            self.note_output(result);
        }
        // A signal may be what ended the guest's wait for stdin, so it comes before whatever the guest made of that.
        Ok(signals::received().map(Ending::Signal).or(ending).map_or(stop, Err))
    }

    /// Captures, presents and paces the frame that has just been finished.
    fn after_frame(&mut self) -> Result<Option<Ending>> {
        let (frame, sound) = (self.session.frame(), self.hear(Session::sound));
        if frame.is_new {
            for captured in self.host.captures.add_frame(self.session.machine(), &sound, frame.began) {
                self.note_output(captured);
            }
        }
        let machine = self.session.machine();
        self.host.console.show_progress(machine.frames());
        if let Some(window) = &mut self.host.desk.window {
            if frame.is_drawn {
                window.show(machine.picture(), machine.devices_picture())?;
            }
            window.play(&sound.samples, frame.duration);
            window.show_speed(machine);
            if self.host.options.running.replay.is_some() {
                window.take_input();
            }
        }
        self.host.desk.follow(self.session.drive());
        loop {
            let ending =
                self.session.take_ending().map_or_else(|| self.attend(View::LastFrame), |ending| Ok(Some(ending)))?;
            if ending.is_some() || self.host.desk.window.as_mut().is_none_or(|window| window.lets_a_frame_pass()) {
                self.host.desk.note_keys(self.session.machine());
                return Ok(ending);
            }
            std::thread::sleep(IDLE_STEP);
        }
    }

    /// A run that nobody hears synthesises nothing.
    fn hear(&mut self, sound: fn(&mut Session, Option<&dyn Fn() -> Mixer>) -> Sound) -> Sound {
        let Host { desk, captures, instruments, .. } = &self.host;
        match (desk.window.is_some() || captures.wants_samples(), captures.listens()) {
            (true, _) => sound(&mut self.session, Some(&|| instruments.mixer())),
            (false, true) => sound(&mut self.session, None),
            (false, false) => Sound::default(),
        }
    }

    /// Answers the window's events, among them a click on a pixel of `view`.
    pub(crate) fn attend(&mut self, view: View) -> Result<Option<Ending>> {
        let ending = self.host.desk.attend()?;
        if let Some((x, y)) = self.host.desk.window.as_mut().and_then(|window| window.take_clicked_pixel()) {
            let answer = self.session.blame(view, x.into(), y.into());
            self.session.program().take_notes().iter().for_each(messages::note);
            messages::relay(&answer.unwrap_or_else(|problem| problem));
        }
        Ok(ending)
    }

    fn explain(&self, traced: std::io::Result<()>, recorded: std::io::Result<()>) -> [Result<()>; 2] {
        let recording = || Destination::new(self.host.options.running.save_input.as_deref().unwrap_or(Path::new("")));
        [traced.context("cannot write the trace"), recorded.or_else(|error| recording().explain(Err(error)))]
    }

    /// An output that is lost ends the run at once only if its reader has left, and nothing else wants the rest.
    fn note_output(&mut self, result: Result<()>) {
        let Err(error) = &result else { return };
        let (debugging, is_closed) = (&self.host.options.debugging, is_closed_pipe(error));
        let is_wanted = !is_closed
            || self.host.options.capturing.wants_the_end()
            || self.session.is_recording()
            || self.session.runner.has_trace() && !debugging.traces_to_stdout()
            || debugging.reports_at_the_end();
        self.session.note_lost_output(is_closed, is_wanted);
        self.failures.note(result);
    }

    /// Completes each output, whatever becomes of the others.
    pub(crate) fn finish(mut self, ending: Ending) -> Outcome {
        let [traced, recorded] = self.session.close(&ending);
        let closed = [self.host.console.finish(), self.host.disk.check_outputs()];
        self.explain(traced, recorded).into_iter().chain(closed).for_each(|result| self.failures.note(result));
        self.host.cable.take().into_iter().for_each(|cable| cable.finish(&self.session.machine().serial_backlog()));
        self.host.desk.follow(self.session.drive());
        let (sound, view) = (self.hear(Session::last_sound), self.session.last_view(&ending));
        let mut outcome = self.session.finish(ending);

        let Run { mut session, host: Host { options, desk, disk, captures, .. }, mut failures } = self;
        let (debugging, picture) = (&options.debugging, outcome.picture.as_ref());
        outcome.findings.extend(picture.and_then(|picture| captures.mismatch(picture)).map(Finding::mismatch));
        captures.finish(session.machine(), picture, &sound).into_iter().for_each(|written| failures.note(written));
        if let Some((window, picture)) = desk.window.as_mut().zip(picture) {
            window.play(&sound.samples, Duration::ZERO);
            failures.note(window.show(picture, session.machine().devices_picture()));
        }
        let is_own_ending = matches!(outcome.ending, Ending::Exit(_) | Ending::End(_) | Ending::Crash(_))
            && !debugging.is_interactive();
        if let Some(picture) = picture.filter(|_| is_own_ending) {
            desk.note_last_screen(session.machine(), picture);
        }
        signals::give_grace(BLAME_AFTER_SIGNAL);
        for &(x, y) in &debugging.blame {
            let answer = session.blame(view, x, y).map_err(|problem| anyhow!("--blame: {problem}"));
            failures.note(answer.map(|answer| outcome.remarks.push(answer)));
        }
        if let Some(profile) = session.runner.instruments.profile.take() {
            if let Some(path) = &debugging.profile_picture {
                failures.note(crate::capture::write_beam_picture(path, profile.picture(&session.symbols()), &disk));
            }
            outcome.remarks.extend(debugging.profile.then(|| profile.report(&session.symbols(), session.machine())));
        }
        if !debugging.stopwatch.is_empty() {
            outcome.remarks.extend(session.runner.stopwatches.iter().map(|stopwatch| format!("{stopwatch}\n")));
        }
        outcome.remarks.extend(outcome.state.as_ref().and_then(|state| match (debugging.state, outcome.is_silent) {
            (true, _) => Some(format!("vgarun: the program has left:\n{}", state.describe(usize::MAX))),
            (_, true) => Some(format!(
                "vgarun: the program printed and drew nothing. It has left:\n{}",
                state.describe(MOST_ROWS_UNASKED)
            )),
            _ => None,
        }));
        session.program().take_notes().iter().for_each(messages::note);
        // A prompt has told of the guest's own endings.
        let is_told = (debugging.debug || debugging.dap) && !matches!(outcome.ending, Ending::Error(_));
        Outcome { errors: failures.0, is_told, ..outcome }
    }
}
