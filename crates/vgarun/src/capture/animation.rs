//! A GIF, streamed to disk as the frames come.
//!
//! Each image's delay is the emulated time until the next. Browsers slow down delays under 20 ms, so a picture that
//! follows its predecessor sooner is left out: at 70 Hz, a moving picture keeps every second frame.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek};
use std::time::Duration;

use anyhow::Result;

use super::image::{Area, Image};
use crate::destination::Destination;

/// The shortest delay that browsers honour, in the GIF's hundredths of a second.
const SHORTEST_DELAY: u64 = 2;
/// How coarsely colours are sampled, from 1 to 30, in the rare frame that has more than 256.
const QUANTISER_SPEED: i32 = 10;

pub(super) struct Animation {
    destination: Destination,
    reel: Option<Reel>,
    /// The reel has the size of a graphics mode, and keeps it.
    size_is_final: bool,
}

impl Animation {
    pub(super) fn new(destination: Destination) -> Animation {
        Animation { destination, reel: None, size_is_final: false }
    }

    /// Adds a picture that appears at `time`.
    pub(super) fn add(&mut self, image: Image, is_text: bool, time: Duration) -> Result<()> {
        let added = self.reel_for(&image, is_text, time).and_then(|reel| {
            let is_too_soon = time < reel.since + Duration::from_millis(SHORTEST_DELAY * 10);
            if is_too_soon { Ok(()) } else { reel.show(image, time) }
        });
        self.destination.explain(added)
    }

    /// Ends at `time`, with `image` as the last picture.
    pub(super) fn finish(mut self, image: Image, is_text: bool, time: Duration) -> Result<()> {
        let shown = self.reel_for(&image, is_text, time).and_then(|reel| reel.show(image, time));
        let reel = self.reel.take();
        let mut spool = self.destination.explain(shown.and_then(|()| reel.expect("just made").finish(time)))?;
        self.destination.write(|sink| Ok(io::copy(&mut spool, sink).map(drop)?))
    }

    /// Starts the reel, or gives it the size of the first graphics mode when that appears.
    fn reel_for(&mut self, image: &Image, is_text: bool, time: Duration) -> Result<&mut Reel> {
        let size = (image.width, image.height);
        let has_size = self.reel.as_ref().is_some_and(|reel| reel.size() == size);
        let reel = match self.reel.take() {
            None => Reel::new(self.destination.spool()?, image.clone(), time)?,
            Some(reel) if is_text || has_size || self.size_is_final => reel,
            Some(reel) => reel.resized(self.destination.spool()?, size)?,
        };
        // The blank frame of a mode change may have the size of a mode that was only passed through.
        self.size_is_final = self.size_is_final || !is_text && (has_size || image.pixels.iter().any(|&p| p != [0; 3]));
        Ok(self.reel.insert(reel))
    }
}

/// A GIF of one size. The latest image is held back until its delay is known.
struct Reel {
    encoder: gif::Encoder<BufWriter<File>>,
    latest: Image,
    /// The part of `latest` that differs from what has been written.
    changed: Area,
    /// When `latest` appeared.
    since: Duration,
    /// When the first image appeared.
    start: Duration,
    /// The sum of the delays written.
    hundredths: u64,
}

impl Reel {
    fn new(file: File, image: Image, start: Duration) -> Result<Reel> {
        let mut encoder = gif::Encoder::new(BufWriter::new(file), image.width as u16, image.height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let changed = Area { left: 0, top: 0, right: image.width - 1, bottom: image.height - 1 };
        Ok(Reel { encoder, latest: image, changed, since: start, start, hundredths: 0 })
    }

    fn size(&self) -> (usize, usize) {
        (self.latest.width, self.latest.height)
    }

    fn show(&mut self, image: Image, time: Duration) -> Result<()> {
        let image = image.resized(self.latest.width, self.latest.height);
        if let Some(changed) = image.difference(&self.latest) {
            self.write_latest(time)?;
            (self.latest, self.changed, self.since) = (image, changed, time);
        }
        Ok(())
    }

    fn write_latest(&mut self, until: Duration) -> Result<()> {
        let Area { left, top, right, bottom } = self.changed;
        let rows: Vec<_> = (top..=bottom).map(|y| self.latest.row(y)[left..=right].as_flattened()).collect();
        let (width, height) = ((right - left + 1) as u16, rows.len() as u16);
        let mut frame = gif::Frame::from_rgb_speed(width, height, &rows.concat(), QUANTISER_SPEED);
        (frame.left, frame.top, frame.dispose) = (left as u16, top as u16, gif::DisposalMethod::Keep);

        // Rounding the total, not each delay, keeps errors from adding up.
        let due = ((until - self.start).as_millis() as u64 + 5) / 10;
        loop {
            frame.delay = due.saturating_sub(self.hundredths).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
            self.encoder.write_frame(&frame)?;
            self.hundredths += u64::from(frame.delay);
            if self.hundredths >= due {
                return Ok(());
            }
        }
    }

    /// The complete file, ready to be read.
    fn finish(mut self, time: Duration) -> Result<File> {
        self.write_latest(time)?;
        let mut file = self.encoder.into_inner()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.rewind()?;
        Ok(file)
    }

    /// The same animation at another size, read back one image at a time.
    fn resized(self, file: File, (width, height): (usize, usize)) -> Result<Reel> {
        let (mut canvas, mut time, end) = (self.latest.clone(), self.start, self.since);
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(BufReader::new(self.finish(end)?))?;
        let mut reel = Reel::new(file, canvas.clone().resized(width, height), time)?;
        while let Some(frame) = decoder.read_next_frame()? {
            for (index, &[red, green, blue, _]) in frame.buffer.as_chunks().0.iter().enumerate() {
                let (x, y) = (index % usize::from(frame.width), index / usize::from(frame.width));
                let offset = (usize::from(frame.top) + y) * canvas.width + usize::from(frame.left) + x;
                canvas.pixels[offset] = [red, green, blue];
            }
            if time == reel.start {
                reel.latest = canvas.clone().resized(width, height);
            } else {
                reel.show(canvas.clone(), time.min(end))?;
            }
            time += Duration::from_millis(u64::from(frame.delay) * 10);
        }
        Ok(reel)
    }
}
