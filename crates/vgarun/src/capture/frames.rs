//! `--record`: a GIF, or a numbered PNG for each frame.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use vgarun_machine::Picture;

use super::animation::Animation;
use super::{Image, Pattern};
use crate::system::destination::Destination;
use crate::system::messages;
use crate::system::paths::has_extension;

pub(super) struct FrameCapture {
    format: Format,
    first_frame: u64,
    aspect: bool,
    frames_recorded: u64,
}

enum Format {
    Gif(Animation),
    Series(Pattern),
}

impl FrameCapture {
    pub(super) fn prepare(path: &Path, first_frame: u64, aspect: bool) -> Result<FrameCapture> {
        let format = if has_extension(path, "gif") {
            Format::Gif(Animation::new(Destination::checked(path)?, aspect))
        } else {
            let pattern = Pattern::parse(path);
            let pattern = pattern.context("--record takes FILE.gif, or a numbered name such as 'frames/%04d.png'")?;
            let folder = &pattern.folder;
            fs::create_dir_all(folder).with_context(|| format!("cannot write to the folder {}", folder.display()))?;
            ensure!(pattern.digits <= 20, "--record numbers files with at most 20 digits");
            Destination::checked(&pattern.file(1))?;
            Format::Series(pattern)
        };
        Ok(FrameCapture { format, first_frame, aspect, frames_recorded: 0 })
    }

    /// Whether it has a use for the frame with this number, which begins at `time`.
    pub(super) fn wants(&self, frame: u64, time: Duration) -> bool {
        frame >= self.first_frame && !matches!(&self.format, Format::Gif(animation) if animation.is_too_soon(time))
    }

    /// Adds the frame that began at `time`.
    pub(super) fn add(&mut self, picture: &Picture, time: Duration) -> Result<()> {
        self.frames_recorded += 1;
        match &mut self.format {
            Format::Gif(animation) => animation.add(picture, time),
            Format::Series(pattern) => Destination::new(&pattern.file(self.frames_recorded))
                .write_bytes(&Image::of(picture, self.aspect).png()),
        }
    }

    /// Ends the recording at `time`. A GIF, and a series that would be empty, end with the run's last picture.
    pub(super) fn finish(mut self, last: &Picture, time: Duration, spared: &BTreeSet<PathBuf>) -> Result<()> {
        if self.frames_recorded == 0 {
            let first = self.first_frame;
            messages::note(format_args!("the run ended before frame {first}, so only its last picture is recorded"));
            self.add(last, time)?;
        }
        match self.format {
            Format::Gif(animation) => animation.finish(last, time, spared),
            Format::Series(pattern) => {
                let next = pattern.file(self.frames_recorded + 1);
                if next.exists() {
                    messages::note(format_args!("{} and any after it are from an earlier run", next.display()));
                }
                Ok(())
            }
        }
    }
}
