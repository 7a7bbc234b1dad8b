//! `--record`: a GIF, a video, or a numbered PNG for each frame.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use vgarun_machine::Picture;
use vgarun_session::Image;
use vgarun_sound::{RATE, Sample};

use super::Pattern;
use super::animation::Animation;
use super::video::{self, Video};
use crate::disk::Disk;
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
    Video(Video),
    Series(Pattern),
}

impl FrameCapture {
    pub(super) fn prepare(path: &Path, first_frame: u64, aspect: bool) -> Result<FrameCapture> {
        let format = if has_extension(path, "gif") {
            Format::Gif(Animation::new(Destination::checked(path)?, aspect))
        } else if let Some(encoding) = video::encoding_for(path) {
            Format::Video(Video::new(Destination::checked(path)?, encoding)?)
        } else {
            let kinds = "FILE.gif, FILE.mp4, FILE.webm, or a numbered name such as 'frames/%04d.png'";
            let pattern = Pattern::parse(path).with_context(|| format!("--record takes {kinds}"))?;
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

    pub(super) fn wants_samples(&self) -> bool {
        matches!(self.format, Format::Video(_))
    }

    /// Adds the frame that began at `time`.
    pub(super) fn add(&mut self, picture: &Picture, samples: &[Sample], time: Duration, disk: &Disk) -> Result<()> {
        self.frames_recorded += 1;
        match &mut self.format {
            Format::Gif(animation) => animation.add(picture, time),
            Format::Video(video) => video.add(picture, samples, time),
            Format::Series(pattern) => {
                let path = pattern.file(self.frames_recorded);
                disk.make_way_for_output(&path)?;
                Destination::new(&path).write_bytes(&Image::of(picture, self.aspect).png())
            }
        }
    }

    /// Ends the recording at `time`. A GIF, and any recording that would be empty, end with the run's last picture. So
    /// does a video, if the run ends within a frame, which has the `samples` so far.
    pub(super) fn finish(mut self, last: &Picture, samples: &[Sample], time: Duration, disk: &Disk) -> Result<()> {
        if self.frames_recorded == 0 {
            let first = self.first_frame;
            messages::note(format_args!("the run ended before frame {first}, so only its last picture is recorded"));
            self.add(last, if samples.is_empty() { &[[0; 2]] } else { samples }, time, disk)?;
        } else if self.wants_samples() && !samples.is_empty() {
            self.add(last, samples, time.saturating_sub(Duration::from_secs(samples.len() as u64) / RATE), disk)?;
        }
        match self.format {
            Format::Gif(animation) => animation.finish(last, time, disk),
            Format::Video(video) => video.finish(disk),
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
