//! The files that a run leaves behind.

mod animation;
mod expect;
mod image;
mod recording;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use vgarun_machine::{Machine, Picture};

use crate::destination::Destination;
use crate::options::Capturing;
use crate::report::Report;
use expect::Expectation;
pub(crate) use image::Image;
use recording::Recording;

/// A name in the current folder for a screenshot of `program`.
pub(crate) fn unused_name(program: &Path) -> PathBuf {
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:04}.png")));
    names.find(|path| !path.exists()).expect("a folder holds finitely many names")
}

pub(crate) struct Captures {
    aspect: bool,
    screenshot: Option<Destination>,
    recording: Option<Recording>,
    screen_text: Option<Destination>,
    report: Option<Destination>,
    expectation: Option<Expectation>,
}

impl Captures {
    /// Refuses now, before the run, whatever cannot be read or written.
    pub(crate) fn prepare(options: &Capturing) -> Result<Captures> {
        let checked = |path: &Option<PathBuf>| path.as_deref().map(Destination::checked).transpose();
        let first_frame = options.record_from.unwrap_or(1);
        let record = |path| Recording::prepare(path, first_frame, options.aspect);
        Ok(Captures {
            aspect: options.aspect,
            expectation: options.expect.as_deref().map(Expectation::read).transpose()?,
            screenshot: checked(&options.screenshot)?,
            screen_text: checked(&options.screen_text)?,
            report: checked(&options.report)?,
            recording: options.record.as_deref().map(record).transpose()?,
        })
    }

    pub(crate) fn records(&self, frame: u64) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.wants(frame))
    }

    pub(crate) fn wants_last_picture(&self) -> bool {
        self.screenshot.is_some() || self.expectation.is_some() || self.recording.is_some()
    }

    /// Takes the frame that the machine has just finished, which began at `time`.
    pub(crate) fn add_frame(&mut self, machine: &Machine, time: Duration) -> Result<()> {
        match &mut self.recording {
            Some(recording) if recording.wants(machine.frames()) => recording.add(machine.picture(), time),
            _ => Ok(()),
        }
    }

    /// How the last picture differs from the one given to `--expect`, if it does.
    pub(crate) fn mismatch(&self, last: &Picture) -> Option<String> {
        self.expectation.as_ref()?.mismatch(&Image::of(last, self.aspect))
    }

    /// Writes every capture, even if one of them fails. `last` is needed if `wants_last_picture`.
    pub(crate) fn finish(self, machine: &Machine, last: Option<&Picture>, report: &Report) -> Result<()> {
        let time = crate::session::emulated_time(machine);
        let image = |picture| Image::of(picture, self.aspect);
        let written = [
            self.screenshot.zip(last).map(|(file, last)| file.write(|sink| image(last).write_png(sink))),
            self.recording.zip(last).map(|(recording, last)| recording.finish(last, time)),
            self.screen_text.map(|file| file.write_bytes(machine.screen_text().as_bytes())),
        ];
        written.into_iter().flatten().collect::<Result<()>>()?;
        self.report.map_or(Ok(()), |file| file.write(|sink| report.write(sink)))
    }
}
