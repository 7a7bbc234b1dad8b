//! `--record`: a GIF, or a numbered PNG for each frame.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use vgarun_machine::Picture;

use super::animation::Animation;
use super::image::Image;
use crate::destination::Destination;
use crate::messages;
use crate::paths::{folder_of, has_extension};

pub(super) struct Recording {
    format: Format,
    first_frame: u64,
    aspect: bool,
    frames_recorded: u64,
}

enum Format {
    Gif(Box<Animation>),
    Series(Pattern),
}

impl Recording {
    pub(super) fn prepare(path: &Path, first_frame: u64, aspect: bool) -> Result<Recording> {
        let format = if has_extension(path, "gif") {
            Format::Gif(Box::new(Animation::new(Destination::checked(path)?)))
        } else {
            let pattern = Pattern::parse(path).filter(|_| has_extension(path, "png"));
            let pattern = pattern.context("--record takes FILE.gif, or a numbered name such as 'frames/%04d.png'")?;
            let folder = &pattern.folder;
            fs::create_dir_all(folder).with_context(|| format!("cannot write to the folder {}", folder.display()))?;
            ensure!(pattern.digits <= 20, "--record numbers files with at most 20 digits");
            Destination::checked(&pattern.file(1))?;
            Format::Series(pattern)
        };
        Ok(Recording { format, first_frame, aspect, frames_recorded: 0 })
    }

    pub(super) fn wants(&self, frame: u64) -> bool {
        frame >= self.first_frame
    }

    /// Adds the frame that began at `time`.
    pub(super) fn add(&mut self, picture: &Picture, time: Duration) -> Result<()> {
        self.frames_recorded += 1;
        let image = Image::of(picture, self.aspect);
        match &mut self.format {
            Format::Gif(animation) => animation.add(image, picture.is_text(), time),
            Format::Series(pattern) => {
                Destination::new(&pattern.file(self.frames_recorded)).write(|sink| image.write_png(sink))
            }
        }
    }

    /// Ends the recording at `time`. A GIF, and a series that would be empty, end with the run's last picture.
    pub(super) fn finish(mut self, last: &Picture, time: Duration) -> Result<()> {
        if self.frames_recorded == 0 {
            let first = self.first_frame;
            messages::note(format_args!("the run ended before frame {first}, so only its last picture is recorded"));
            self.add(last, time)?;
        }
        match self.format {
            Format::Gif(animation) => animation.finish(Image::of(last, self.aspect), last.is_text(), time),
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

/// A file name with `%d` or `%04d` in it.
struct Pattern {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    fn parse(path: &Path) -> Option<Pattern> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse().ok()? };
        Some(Pattern { folder: folder_of(path).into(), before: before.into(), digits, after: after.into() })
    }

    fn file(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits))
    }
}
