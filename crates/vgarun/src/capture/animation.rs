//! A GIF, which another thread encodes and stores as the frames come.
//!
//! Each image's delay is the emulated time until the next. Browsers slow down delays under 20 ms, so a picture that
//! follows its predecessor sooner is left out: at 70 Hz, a moving picture keeps every second frame.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use vgarun_machine::Picture;

use super::Image;
use super::reel::{Reel, SHORTEST_DELAY};
use crate::system::destination::Destination;

/// Bounds the memory used when the encoder is the slower.
const MOST_WAITING: usize = 8;

/// A picture, and when it appears.
type Shot = (Arc<Picture>, Duration);

pub(super) struct Animation {
    destination: Destination,
    latest: Option<Shot>,
    /// Until it has ended or failed.
    encoder: Option<(SyncSender<Shot>, JoinHandle<Result<File>>)>,
}

impl Animation {
    pub(super) fn new(destination: Destination, aspect: bool) -> Animation {
        let ((sender, shots), spool_for) = (sync_channel(MOST_WAITING), destination.clone());
        let thread = thread::spawn(move || encode(&shots, &spool_for, aspect));
        Animation { destination, latest: None, encoder: Some((sender, thread)) }
    }

    /// Whether a picture that appears at `time` would be left out.
    pub(super) fn is_too_soon(&self, time: Duration) -> bool {
        self.latest.as_ref().is_some_and(|(_, since)| time < *since + Duration::from_millis(SHORTEST_DELAY * 10))
    }

    /// Adds a picture that appears at `time`.
    pub(super) fn add(&mut self, picture: &Picture, time: Duration) -> Result<()> {
        let is_new = self.latest.as_ref().is_none_or(|(latest, _)| **latest != *picture);
        if is_new && !self.send(picture, time) { self.join().map(drop) } else { Ok(()) }
    }

    /// Ends at `time`, with `last` as the last picture.
    pub(super) fn finish(mut self, last: &Picture, time: Duration, spared: &BTreeSet<PathBuf>) -> Result<()> {
        self.send(last, time);
        let mut spool = self.join()?;
        self.destination.sparing(spared)?.write(|sink| io::copy(&mut spool, sink).map(drop))
    }

    /// False if the encoder has failed.
    fn send(&mut self, picture: &Picture, time: Duration) -> bool {
        let shot = self.latest.insert((Arc::new(picture.clone()), time));
        self.encoder.as_ref().is_some_and(|(sender, _)| sender.send(shot.clone()).is_ok())
    }

    fn join(&mut self) -> Result<File> {
        let (_, thread) = self.encoder.take().expect("a failed animation is dropped");
        self.destination.explain(thread.join().expect("the encoder does not panic"))
    }
}

/// Returns the complete file, which ends when the last of the `shots` appears.
fn encode(shots: &Receiver<Shot>, destination: &Destination, aspect: bool) -> Result<File> {
    let (first, mut end) = shots.recv().context("there is no picture")?;
    let mut reel = Reel::new(destination.spool()?, Image::of(&first, aspect), end)?;
    // The reel takes the size of the first graphics mode that appears, and keeps it.
    let is_settled_by = |picture: &Picture| !picture.is_text() && picture.rgb().iter().any(|&level| level != 0);
    let mut size_is_final = is_settled_by(&first);
    for (picture, time) in shots {
        let image = Image::of(&picture, aspect);
        if !size_is_final && !picture.is_text() && reel.size() != (image.width, image.height) {
            reel = reel.resized(destination.spool()?, (image.width, image.height))?;
        }
        // The blank frame of a mode change may have the size of a mode that was only passed through.
        size_is_final = size_is_final || is_settled_by(&picture);
        reel.show(image, time)?;
        end = time;
    }
    reel.finish(end)
}
