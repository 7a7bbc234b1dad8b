//! An output that another thread writes. The guest runs on meanwhile, and a stalled reader cannot hold up a signal.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use super::{IDLE_STEP, signals};

/// Bounds the memory used when the reader or the disk is the slower.
const MOST_WAITING: usize = 4;
const USUAL_PATIENCE: Duration = Duration::from_millis(300);

/// A failure is reported by a later `write`, or by `flush`, which waits for all that came before.
pub(super) struct Stream {
    pieces: Sender<Vec<u8>>,
    /// One for each piece, until one fails.
    receipts: Receiver<io::Result<()>>,
    waiting: usize,
    /// How long the reader is waited for in all, once a signal has come.
    pub(super) patience: Duration,
    /// How long it has been waited for since a signal came.
    overtime: Duration,
    failure: Option<io::Error>,
}

impl Stream {
    /// `open` runs on the other thread too, since a named pipe does not open until it has a reader.
    pub(super) fn new<Sink: Write>(open: impl FnOnce() -> io::Result<Sink> + Send + 'static) -> Stream {
        let ((pieces, inbox), (outbox, receipts)) = (channel::<Vec<u8>>(), channel());
        thread::spawn(move || {
            let outcome = open().and_then(|mut sink| {
                inbox.iter().try_for_each(|piece| {
                    sink.write_all(&piece).and_then(|()| sink.flush())?;
                    outbox.send(Ok(())).map_err(io::Error::other)
                })
            });
            let _ = outbox.send(outcome);
        });
        Stream { pieces, receipts, waiting: 0, patience: USUAL_PATIENCE, overtime: Duration::ZERO, failure: None }
    }

    /// Waits until no more than `most` pieces are unwritten, and reports any failure so far.
    fn settle(&mut self, most: usize) -> io::Result<()> {
        while self.failure.is_none() && self.waiting > 0 {
            let must_wait = self.waiting > most;
            match self.receipts.recv_timeout(if must_wait { IDLE_STEP } else { Duration::ZERO }) {
                Ok(receipt) => (self.waiting, self.failure) = (self.waiting - 1, receipt.err()),
                Err(RecvTimeoutError::Timeout) if !must_wait => break,
                Err(RecvTimeoutError::Timeout) => {
                    self.overtime = signals::received().map_or(Duration::ZERO, |_| self.overtime + IDLE_STEP);
                    self.failure = (self.overtime > self.patience).then(|| io::Error::other("its reader has stalled"));
                }
                Err(lost) => self.failure = Some(io::Error::other(lost)),
            }
        }
        self.failure.as_ref().map_or(Ok(()), |failure| Err(io::Error::new(failure.kind(), failure.to_string())))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.failure.is_none() && !bytes.is_empty() {
            // If the thread has ended, its last receipt says why.
            let _ = self.pieces.send(bytes.to_vec());
            self.waiting += 1;
        }
        self.settle(MOST_WAITING).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.settle(0)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn all_that_was_written_is_there_in_order_after_a_flush() {
        let stored = tempfile::NamedTempFile::new().unwrap();
        let file = stored.reopen();
        let mut stream = Stream::new(|| file);
        (0..=255).for_each(|byte| stream.write_all(&[byte]).unwrap());
        stream.flush().unwrap();
        assert_eq!(std::fs::read(&stored).unwrap(), Vec::from_iter(0..=255));
    }

    #[test]
    fn the_cause_of_a_failure_reaches_a_later_write_or_the_flush() {
        let stored = tempfile::NamedTempFile::new().unwrap();
        let cause = File::open(&stored).unwrap().write_all(b"x").unwrap_err().to_string();
        for writes in [1, 100] {
            let read_only = File::open(&stored);
            let mut stream = Stream::new(|| read_only);
            let outcome = (0..writes).try_for_each(|_| stream.write_all(b"x")).and_then(|()| stream.flush());
            assert_eq!(outcome.unwrap_err().to_string(), cause);
        }
    }
}
