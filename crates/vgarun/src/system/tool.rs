//! Running another program, such as NASM, within limits.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::signals;

/// The largest of the examples takes a twentieth of this.
const LONGEST_RUN: Duration = Duration::from_secs(5);
const MOST_OUTPUT: u64 = 256 << 20;
const POLL_INTERVAL: Duration = Duration::from_micros(500);

/// A temporary folder for a tool's files.
pub(crate) struct Scratch(TempDir);

pub(crate) struct Finished {
    pub(crate) has_succeeded: bool,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A process that does not outlive its owner.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Scratch {
    pub(crate) fn new() -> io::Result<Scratch> {
        let folder = tempfile::tempdir();
        folder.map(Scratch).map_err(|error| io::Error::other(format!("cannot make a temporary folder: {error}")))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The text of a file here, which is empty if the tool has not made it.
    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    /// Runs a tool that writes only to this folder. Passing a limit is an error of the kind `TimedOut`.
    pub(crate) fn run(&self, command: &mut Command) -> io::Result<Finished> {
        log::debug!("running {command:?}");
        let (stdout, stderr) = (File::create(self.path("stdout"))?, File::create(self.path("stderr"))?);
        let mut process = Process(command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn()?);
        let (start, too_much) = (Instant::now(), |what: String| Err(io::Error::new(io::ErrorKind::TimedOut, what)));
        loop {
            let status = process.0.try_wait()?;
            signals::check()?;
            if self.size() > MOST_OUTPUT {
                return too_much(format!("it wrote more than {} MB", MOST_OUTPUT >> 20));
            } else if let Some(status) = status {
                let (stdout, stderr) = (self.text("stdout"), self.text("stderr"));
                return Ok(Finished { has_succeeded: status.success(), stdout, stderr });
            } else if start.elapsed() > LONGEST_RUN {
                return too_much(format!("it was still at work after {} seconds", LONGEST_RUN.as_secs()));
            }
            std::thread::sleep(POLL_INTERVAL.max(start.elapsed() / 100));
        }
    }

    fn size(&self) -> u64 {
        let files = fs::read_dir(self.0.path()).into_iter().flatten().flatten();
        files.flat_map(|file| file.metadata()).map(|metadata| metadata.len()).sum()
    }
}
