//! A file that another thread writes, since the host can take as long to store a trace as we take to make it.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

/// Bounds the memory used when the disk is the slower.
const MOST_WAITING: usize = 4;

enum Request {
    Write(Vec<u8>),
    Report,
}

/// A failure to write is reported by a later `write`, or by `flush`, which waits for all that came before.
pub(crate) struct BackgroundFile {
    requests: SyncSender<Request>,
    reports: Receiver<io::Result<()>>,
}

impl BackgroundFile {
    pub(crate) fn new(mut file: File) -> BackgroundFile {
        let ((requests, inbox), (outbox, reports)) = (sync_channel(MOST_WAITING), sync_channel(1));
        thread::spawn(move || {
            let outcome = inbox.iter().try_for_each(|request| match request {
                Request::Write(bytes) => file.write_all(&bytes),
                Request::Report => outbox.send(Ok(())).map_err(io::Error::other),
            });
            let _ = outbox.send(outcome);
        });
        BackgroundFile { requests, reports }
    }

    /// What was asked for, or else why the thread has ended.
    fn next_report(&self) -> io::Result<()> {
        self.reports.recv().map_err(io::Error::other)?
    }
}

impl Write for BackgroundFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.requests.send(Request::Write(bytes.to_vec())).or_else(|_| self.next_report())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let _ = self.requests.send(Request::Report);
        self.next_report()
    }
}

impl Drop for BackgroundFile {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_was_written_is_there_in_order_after_a_flush() {
        let stored = tempfile::NamedTempFile::new().unwrap();
        let mut file = BackgroundFile::new(stored.reopen().unwrap());
        (0..=255).for_each(|byte| file.write_all(&[byte]).unwrap());
        file.flush().unwrap();
        assert_eq!(std::fs::read(&stored).unwrap(), Vec::from_iter(0..=255));
    }

    #[test]
    fn the_cause_of_a_failure_reaches_a_later_write_or_the_flush() {
        let stored = tempfile::NamedTempFile::new().unwrap();
        let read_only = || File::open(&stored).unwrap();
        let cause = read_only().write_all(b"x").unwrap_err().to_string();
        for writes in [1, 100] {
            let mut file = BackgroundFile::new(read_only());
            let outcome = (0..writes).try_for_each(|_| file.write_all(b"x")).and_then(|()| file.flush());
            assert_eq!(outcome.unwrap_err().to_string(), cause);
        }
    }
}
