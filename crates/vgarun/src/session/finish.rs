//! The end of a run: what the tools have to say, the captures, and the status.

use anyhow::{Context, Result, anyhow};
use vgarun_debug::View;

use super::Session;
use crate::debugging::is_closed_pipe;
use crate::ending::Ending;
use crate::report::{Finding, Report};
use crate::{messages, signals};

impl Session<'_> {
    /// What the user should be told of an ending, with the source line if that is known.
    pub(super) fn message(&self, ending: &Ending) -> Option<String> {
        let machine = self.runner.machine();
        let (message, place) = (ending.message(machine)?, machine.caller());
        let described = self.source.symbols().describe(place);
        Some(message.replacen(&place.to_string(), &described, 1))
    }

    pub(super) fn finish(mut self, ending: Ending) -> Result<(Ending, u8)> {
        let traced = self.runner.instruments.trace.take().map_or(Ok(()), |mut trace| trace.finish());
        self.outside.console.end_line();
        self.desk.follow(&self.outside.drive);
        let message = self.message(&ending);
        // A prompt has told of the ending already.
        message.iter().filter(|_| !self.options.debugging.debug).for_each(messages::note);

        let is_last_frame = ending.cuts_the_guest_short() && self.last_frame_was_drawn;
        let blamed = self.blame(if ending.cuts_the_guest_short() { View::LastFrame } else { View::Present });
        if let Some(profile) = self.runner.instruments.profile.take() {
            messages::relay(&profile.report(&self.source.symbols()));
        }
        let checks = self.runner.instruments.checks.take();

        let Session { runner, tape, outside, captures, desk, .. } = self;
        let machine = runner.machine();
        let last_picture = (captures.wants_last_picture() || desk.window.is_some())
            .then(|| if is_last_frame { machine.picture().clone() } else { machine.final_picture() });
        let mismatch = last_picture.as_ref().and_then(|picture| captures.mismatch(picture)).map(Finding::mismatch);
        let bugs = checks.into_iter().flat_map(|checks| checks.finish(machine, matches!(ending, Ending::Exit(_))));
        let findings: Vec<_> = bugs.map(Finding::from).chain(mismatch).collect();
        findings.iter().for_each(|finding| messages::note(&finding.message));
        let report = Report::new(machine, &ending, message, findings, outside.notices);
        let saved = tape.finish(runner.latest_tick());
        captures.finish(machine, last_picture.as_ref(), &report)?;
        traced
            .or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
            .context("cannot write the trace")?;
        saved.and(blamed)?;

        if let Some((window, picture)) = desk.window.as_mut().zip(last_picture) {
            window.show(&picture)?;
        }
        Ok((ending, report.status))
    }

    fn blame(&mut self, view: View) -> Result<()> {
        for &(x, y) in &self.options.debugging.blame {
            // The Ctrl-C that ended the run should not end the search too.
            signals::forget_interrupt();
            let answer = self.runner.blame(&self.source.symbols(), view, x, y);
            messages::relay(&answer.map_err(|problem| anyhow!("--blame: {problem}"))?);
        }
        Ok(())
    }
}
