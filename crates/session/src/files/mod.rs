//! The one door through which a project's files are reached.

mod kind;
mod memory;
mod overlay;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use vgarun_object::SourceFile;

pub use kind::Kind;
pub use memory::MemoryFiles;
pub use overlay::Overlay;

/// A tree of files, of which the drive decides what a guest may reach. If a change is refused as
/// [`PermissionDenied`](io::ErrorKind::PermissionDenied) with a message, the user is told that.
pub trait Files {
    /// The one absolute spelling of a path that exists, with its links followed.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;
    /// What `path` leads to.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;
    /// Whether `path` is a link, even one that leads nowhere.
    fn is_link(&self, _path: &Path) -> bool {
        false
    }
    /// Whether both paths lead to one file.
    fn is_same(&self, a: &Path, b: &Path) -> bool {
        self.canonicalize(a).is_ok_and(|a| self.canonicalize(b).is_ok_and(|b| a == b))
    }
    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;
    /// Opens an ordinary file.
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>>;
    /// The contents of a file, or of one larger than `limit` just enough to tell so.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.open(path, Access::Read)?.read_at(0, limit.saturating_add(1))
    }
    /// Deletes a file, a link or an empty folder.
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// Moves a file or folder to a path that is free.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Makes a folder within one that exists.
    fn create_folder(&self, path: &Path) -> io::Result<()>;
}

/// What a file is opened for.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Reading only.
    Read,
    /// Reading and writing a file that exists.
    Write,
    /// The same, of a file that is made or emptied first.
    Create,
}

/// An open file. It has no position of its own, since DOS keeps that.
pub trait File {
    /// In bytes.
    fn size(&self) -> io::Result<u64>;
    /// Up to `length` bytes from `offset` on.
    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>>;
    /// Writes all of `bytes`. Any gap before them is filled with zeros.
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    /// Cuts the file, or extends it with zeros.
    fn resize(&mut self, size: u64) -> io::Result<()>;
}

/// What is known of a file or folder. A device or a pipe is neither.
#[derive(Clone, Copy, Default)]
pub struct Metadata {
    /// Whether it is an ordinary file.
    pub is_file: bool,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Whether its owner has protected it from writing.
    pub is_read_only: bool,
    /// In bytes.
    pub size: u64,
    /// When it last changed, if that is known.
    pub modified: Option<SystemTime>,
}

/// The folder that holds `file`, never empty.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Names that begin with a dot hold the user's history, settings and secrets, and DOS had none.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// A text file, saved in any way that a source may be, as lines that end in LF.
pub fn decode_text(bytes: &[u8]) -> io::Result<String> {
    const CTRL_Z: char = '\x1A';
    let file = SourceFile::decode(&vgarun_object::source::File { name: String::new(), bytes: bytes.into() });
    let mut text: String = file.lines().flat_map(|(_, line)| [line, "\n"]).collect();
    text.truncate(text.find(CTRL_Z).unwrap_or(text.len()));
    if text.contains('\0') {
        return Err(io::Error::other("it is binary, or UTF-16 without a byte-order mark; save it as UTF-8"));
    }
    Ok(text)
}
