//! The pictures, sound and text that a run leaves behind.

mod animation;
mod frames;
mod matroska;
mod pattern;
mod sound;
mod video;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use vgarun_debug::BeamPicture;
use vgarun_machine::{Machine, Picture};
use vgarun_session::{Image, Sound};

use crate::disk::Disk;
use crate::options::Capturing;
use crate::system::destination::Destination;
use crate::system::input;
use frames::FrameCapture;
pub(crate) use pattern::Pattern;
use sound::SoundCapture;

/// A name in the current folder for a screenshot of `program`.
pub(crate) fn unused_name(program: &Path) -> PathBuf {
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:04}.png")));
    names.find(|path| !path.exists()).expect("a folder holds finitely many names")
}

/// Writes `--profile-picture`.
pub(crate) fn write_beam_picture(path: &Path, picture: Option<BeamPicture>, disk: &Disk) -> Result<()> {
    let BeamPicture { width, pixels } =
        picture.context("--profile-picture: the run ended before its first frame did")?;
    disk.spare(Destination::new(path))?.write_bytes(&Image::new(width, pixels).png())
}

pub(crate) struct Captures {
    disk: Disk,
    aspect: bool,
    screenshot: Option<Destination>,
    frames: Option<FrameCapture>,
    sound: Option<SoundCapture>,
    screen_text: Option<Destination>,
    expectation: Option<(Image, PathBuf)>,
}

impl Captures {
    /// Refuses now, before the run, whatever cannot be read or written.
    pub(crate) fn prepare(options: &Capturing, disk: Disk) -> Result<Captures> {
        let checked = |path: &Option<PathBuf>| path.as_deref().map(Destination::checked).transpose();
        let first_frame = options.record_from.unwrap_or(1);
        let record = |path| FrameCapture::prepare(path, first_frame, options.aspect);
        let expect = |path: &Path| {
            let image = input::with_file(path, Image::read_png).map(|image| (image, path.into()));
            image.with_context(|| format!("cannot read the PNG {}", path.display()))
        };
        Ok(Captures {
            disk,
            aspect: options.aspect,
            expectation: options.expect.as_deref().map(expect).transpose()?,
            screenshot: checked(&options.screenshot)?,
            screen_text: checked(&options.screen_text)?,
            sound: options.record_sound.as_deref().map(|path| SoundCapture::prepare(path, first_frame)).transpose()?,
            frames: options.record.as_deref().map(record).transpose()?,
        })
    }

    /// Whether the frame with this number, which begins at `time`, must be drawn.
    pub(crate) fn records(&self, frame: u64, time: Duration) -> bool {
        self.frames.as_ref().is_some_and(|frames| frames.wants(frame, time))
    }

    /// Whether sound must be synthesised.
    pub(crate) fn wants_samples(&self) -> bool {
        self.frames.as_ref().is_some_and(FrameCapture::wants_samples)
            || self.sound.as_ref().is_some_and(SoundCapture::wants_samples)
    }

    pub(crate) fn listens(&self) -> bool {
        self.sound.is_some() || self.wants_samples()
    }

    /// Takes the frame that the machine has just finished, which began at `time`. A capture that fails takes no more.
    pub(crate) fn add_frame(&mut self, machine: &Machine, sound: &Sound, time: Duration) -> [Result<()>; 2] {
        let frames = self.frames.as_mut().filter(|frames| frames.wants(machine.frames(), time));
        let shown = frames.map_or(Ok(()), |frames| frames.add(machine.picture(), &sound.samples, time, &self.disk));
        let heard = self.sound.as_mut().map_or(Ok(()), |capture| capture.add(machine.frames(), sound));
        [shown.inspect_err(|_| self.frames = None), heard.inspect_err(|_| self.sound = None)]
    }

    /// How the last picture differs from the one given to `--expect`, if it does.
    pub(crate) fn mismatch(&self, last: &Picture) -> Option<String> {
        let (expected, path) = self.expectation.as_ref()?;
        Image::of(last, self.aspect).mismatch(expected, &path.to_string_lossy())
    }

    /// Writes each capture, but over nothing that the run has read. The pictures need the `last`.
    /// `sound` is what came after the last whole frame.
    pub(crate) fn finish(self, machine: &Machine, last: Option<&Picture>, sound: &Sound) -> Vec<Result<()>> {
        let (disk, png) = (&self.disk, |picture| Image::of(picture, self.aspect).png());
        let written = [
            self.screenshot.zip(last).map(|(file, last)| disk.spare(file)?.write_bytes(&png(last))),
            self.sound.map(|mut capture| capture.add(machine.frames() + 1, sound).and_then(|()| capture.finish(disk))),
            self.frames.zip(last).map(|(frames, last)| frames.finish(last, &sound.samples, machine.time(), disk)),
            self.screen_text.map(|file| disk.spare(file)?.write_text(&machine.screen_text())),
        ];
        written.into_iter().flatten().collect()
    }
}
