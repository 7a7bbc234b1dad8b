//! An output file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::background::BackgroundFile;
use crate::paths::folder_of;

pub(crate) struct Destination {
    /// The path as the user gave it.
    name: PathBuf,
    kind: Kind,
}

enum Kind {
    Stdout,
    /// A device, pipe or inherited descriptor, which must be written to and not replaced.
    Stream,
    /// A file, with links followed.
    File(PathBuf),
}

impl Destination {
    /// `-` is stdout.
    pub(crate) fn new(path: &Path) -> Destination {
        let is_descriptor = path == "/dev/stderr" || path.starts_with("/dev/fd");
        let kind = if path == "-" || path == "/dev/stdout" {
            Kind::Stdout
        } else if is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            Kind::Stream
        } else {
            Kind::File(path.canonicalize().unwrap_or_else(|_| path.into()))
        };
        Destination { name: path.into(), kind }
    }

    /// Like `new`, but fails now if writing is bound to fail later. Nothing is changed.
    pub(crate) fn checked(path: &Path) -> Result<Destination> {
        let destination = Destination::new(path);
        if let Kind::File(file) = &destination.kind {
            destination.explain(draft_for(file))?;
        }
        Ok(destination)
    }

    pub(crate) fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write_to = |sink: &mut dyn Write| {
            let mut buffered = BufWriter::new(sink);
            fill(&mut buffered)?;
            Ok(buffered.flush()?)
        };
        self.explain(match &self.kind {
            Kind::Stdout => write_to(&mut io::stdout().lock()),
            Kind::Stream => File::options()
                .append(true)
                .open(&self.name)
                .map_err(Into::into)
                .and_then(|mut file| write_to(&mut file)),
            Kind::File(file) => draft_for(file).and_then(|mut draft| {
                write_to(draft.as_file_mut())?;
                draft.persist(file).map_err(|failure| failure.error)?;
                Ok(())
            }),
        })
    }

    pub(crate) fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.write(|sink| Ok(sink.write_all(bytes)?))
    }

    /// Opens it for output that others may read while it grows, and that is worth having even if cut short.
    pub(crate) fn stream(&self) -> Result<Box<dyn Write>> {
        match self.kind {
            Kind::Stdout => Ok(Box::new(io::stdout())),
            _ => Ok(Box::new(self.create()?)),
        }
    }

    /// The same, for so much output that a file is worth a thread.
    pub(crate) fn heavy_stream(&self) -> Result<Box<dyn Write>> {
        match self.kind {
            Kind::File(_) => Ok(Box::new(BackgroundFile::new(self.create()?))),
            _ => self.stream(),
        }
    }

    fn create(&self) -> Result<File> {
        self.explain(File::create(&self.name).map_err(Into::into))
    }

    /// A nameless file on the same disk, for output that is gathered during the run.
    pub(crate) fn spool(&self) -> io::Result<File> {
        match &self.kind {
            Kind::File(file) => tempfile::tempfile_in(folder_of(file)),
            Kind::Stdout | Kind::Stream => tempfile::tempfile(),
        }
    }

    /// Names this file in an error.
    pub(crate) fn explain<T>(&self, result: Result<T>) -> Result<T> {
        result.with_context(|| format!("cannot write {}", self.name.display()))
    }
}

/// A new file beside `target`, with the permissions that `target` has or would get.
fn draft_for(target: &Path) -> Result<NamedTempFile> {
    let earlier = fs::metadata(target).ok();
    let names_folder = target.to_string_lossy().ends_with(std::path::is_separator) || target.is_dir();
    ensure!(!names_folder, "it is a folder");
    ensure!(earlier.as_ref().is_none_or(|metadata| !metadata.permissions().readonly()), "it is read-only");
    let draft = tempfile::Builder::new().prefix(".vgarun").make_in(folder_of(target), |path| File::create_new(path))?;
    if let Some(metadata) = earlier {
        // Some file systems keep no permissions.
        let _ = draft.as_file().set_permissions(metadata.permissions());
    }
    Ok(draft)
}
