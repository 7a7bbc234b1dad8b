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

/// A failure to write is reported by the next `flush`, which waits for all that came before.
pub(crate) struct BackgroundFile {
    requests: SyncSender<Request>,
    reports: Receiver<io::Result<()>>,
}

impl BackgroundFile {
    pub(crate) fn new(mut file: File) -> BackgroundFile {
        let ((requests, inbox), (outbox, reports)) = (sync_channel(MOST_WAITING), sync_channel(1));
        thread::spawn(move || {
            let mut outcome = Ok(());
            for request in inbox {
                match request {
                    Request::Write(bytes) => outcome = outcome.and_then(|()| file.write_all(&bytes)),
                    Request::Report => _ = outbox.send(std::mem::replace(&mut outcome, Ok(()))),
                }
            }
        });
        BackgroundFile { requests, reports }
    }
}

impl Write for BackgroundFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.requests.send(Request::Write(bytes.to_vec())).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.requests.send(Request::Report).map_err(io::Error::other)?;
        self.reports.recv().map_err(io::Error::other)?
    }
}

impl Drop for BackgroundFile {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
