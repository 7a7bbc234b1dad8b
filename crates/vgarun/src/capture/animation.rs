//! A GIF, which another thread encodes and stores as the frames come.

use std::fs::File;
use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use vgarun_machine::Picture;
use vgarun_session::Gif;

use crate::disk::Disk;
use crate::system::destination::Destination;

/// Bounds the memory used when the encoder is the slower.
const MOST_WAITING: usize = 8;

/// A picture, and when it appears.
type Shot = (Picture, Duration);

pub(super) struct Animation {
    destination: Destination,
    latest: Option<Shot>,
    /// Until it has ended or failed.
    encoder: Option<(SyncSender<Shot>, JoinHandle<Result<File>>)>,
}

impl Animation {
    pub(super) fn new(destination: Destination, aspect: bool) -> Animation {
        let ((sender, shots), spool_for) = (sync_channel(MOST_WAITING), destination.clone());
        let thread = thread::spawn(move || encode(shots, spool_for, aspect));
        Animation { destination, latest: None, encoder: Some((sender, thread)) }
    }

    /// Whether a picture that appears at `time` would be left out.
    pub(super) fn is_too_soon(&self, time: Duration) -> bool {
        self.latest.as_ref().is_some_and(|(_, since)| time < *since + Gif::<File>::SHORTEST_DELAY)
    }

    /// Adds a picture that appears at `time`.
    pub(super) fn add(&mut self, picture: &Picture, time: Duration) -> Result<()> {
        let is_new = self.latest.as_ref().is_none_or(|(latest, _)| latest != picture);
        if is_new && !self.send(picture, time) { self.join().map(drop) } else { Ok(()) }
    }

    /// Ends at `time`, with `last` as the last picture.
    pub(super) fn finish(mut self, last: &Picture, time: Duration, disk: &Disk) -> Result<()> {
        self.send(last, time);
        let mut spool = self.join()?;
        disk.spare(self.destination)?.write(|sink| io::copy(&mut spool, sink).map(drop))
    }

    /// False if the encoder has failed.
    fn send(&mut self, picture: &Picture, time: Duration) -> bool {
        let shot = self.latest.insert((picture.clone(), time));
        self.encoder.as_ref().is_some_and(|(sender, _)| sender.send(shot.clone()).is_ok())
    }

    fn join(&mut self) -> Result<File> {
        let (_, thread) = self.encoder.take().expect("a failed animation is dropped");
        self.destination.explain(thread.join().expect("the encoder does not panic"))
    }
}

fn encode(shots: Receiver<Shot>, destination: Destination, aspect: bool) -> Result<File> {
    let mut gif = Gif::new(move || destination.spool(), aspect);
    shots.into_iter().try_for_each(|(picture, time)| gif.add(&picture, time))?;
    gif.finish()
}
