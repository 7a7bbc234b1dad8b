//! What DOS asks of the host's drive, and the answers.

use super::dos_name;
use crate::DateTime;

/// An absolute path on drive C:, with no `.` or `..` in it.
///
/// Names keep their length and letter case; the host matches them in any case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("C:\\{}", names.join("\\"))]
pub struct DosPath {
    names: Vec<String>,
}

impl DosPath {
    /// `C:\`.
    pub fn root() -> DosPath {
        DosPath::default()
    }

    /// Resolves `path` as DOS would with `self` as the current folder.
    ///
    /// Fails on another drive, on `..` above the root, and on a character that DOS forbids in a name.
    pub fn join(&self, path: &str) -> Result<DosPath, DosError> {
        let path = match path.as_bytes() {
            [b'c' | b'C', b':', ..] => &path[2..],
            _ => path,
        };
        let mut names = if path.starts_with(['\\', '/']) { Vec::new() } else { self.names.clone() };
        for name in path.split(['\\', '/']).map(|name| name.trim_matches(' ')) {
            match (name, name.trim_end_matches(['.', ' '])) {
                ("" | ".", _) => {}
                ("..", _) => drop(names.pop().ok_or(DosError::PathNotFound)?),
                (_, "") => return Err(DosError::PathNotFound),
                (_, name) if name.contains(|c| c < ' ' || ":*?\"<>|".contains(c)) => {
                    return Err(DosError::PathNotFound);
                }
                (_, name) => names.push(name.to_owned()),
            }
        }
        Ok(DosPath { names })
    }

    /// The names from the root down. None is empty or holds a separator.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The folder that holds it. The root holds itself.
    pub(crate) fn parent(&self) -> DosPath {
        DosPath { names: self.names[..self.names.len().saturating_sub(1)].to_vec() }
    }

    /// With each name from the one at `depth` on cut to 8.3.
    pub(crate) fn cut_from(mut self, depth: usize) -> DosPath {
        self.names
            .iter_mut()
            .skip(depth)
            .for_each(|name| *name = dos_name::cut(name).trim_end_matches([' ', '.']).into());
        self
    }
}

impl From<DosPath> for String {
    fn from(path: DosPath) -> String {
        path.to_string()
    }
}

impl TryFrom<String> for DosPath {
    type Error = DosError;

    fn try_from(path: String) -> Result<DosPath, DosError> {
        DosPath::root().join(&path)
    }
}

/// The host's number for a file that it holds open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

/// One operation on drive C:. Those that name no reply answer [`FileReply::Done`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum FileRequest {
    /// Opens an existing file for reading, and with `write` for writing too. Answers [`FileReply::Opened`].
    Open { path: DosPath, write: bool },
    /// Creates a file, or empties an existing one, and opens it for both. Answers [`FileReply::Opened`].
    Create { path: DosPath },
    /// Closes a file.
    Close { file: FileId },
    /// Answers [`FileReply::Data`], which is shorter than `length` only at the end of the file.
    Read { file: FileId, offset: u32, length: u16 },
    /// Writes all of `bytes`.
    Write { file: FileId, offset: u32, bytes: Vec<u8> },
    /// Cuts or extends a file to `size` bytes.
    Resize { file: FileId, size: u32 },
    /// Answers [`FileReply::Entry`] for an open file. The name is not used.
    Describe { file: FileId },
    /// Answers [`FileReply::Entry`] for a file or folder.
    Find { path: DosPath },
    /// Answers [`FileReply::Entries`] for a folder, in any order, without `.` and `..`.
    /// Searches see only the names that fit DOS's 8.3 form.
    List { path: DosPath },
    /// Deletes a file.
    Delete { path: DosPath },
    /// Renames a file or folder, and refuses if `to` exists.
    Rename { from: DosPath, to: DosPath },
    /// Makes a folder.
    MakeFolder { path: DosPath },
    /// Removes an empty folder.
    RemoveFolder { path: DosPath },
}

/// The answer to a [`FileRequest`] that succeeded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileReply {
    /// The operation was carried out.
    Done,
    /// The file is open.
    Opened(FileId),
    /// The bytes read.
    Data(Vec<u8>),
    /// One file or folder.
    Entry(FileEntry),
    /// A folder's contents.
    Entries(Vec<FileEntry>),
}

/// What a folder records about a file, or about a folder within it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileEntry {
    /// The name, without its folder.
    pub name: String,
    /// The size in bytes.
    pub size: u32,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Whether the guest may not change it.
    pub read_only: bool,
    /// When it was last written. `None` shows as the guest's starting time, which keeps runs repeatable.
    pub modified: Option<DateTime>,
}

/// A DOS error. Its value is the code that the guest gets in AX, and recordings store the variant's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::EnumString, strum::IntoStaticStr)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum DosError {
    #[error("invalid function")]
    InvalidFunction = 0x01,
    #[error("file not found")]
    FileNotFound = 0x02,
    #[error("path not found")]
    PathNotFound = 0x03,
    #[error("too many open files")]
    TooManyOpenFiles = 0x04,
    #[error("access denied")]
    AccessDenied = 0x05,
    #[error("invalid handle")]
    InvalidHandle = 0x06,
    #[error("memory control blocks destroyed")]
    ArenaDestroyed = 0x07,
    #[error("not enough memory")]
    OutOfMemory = 0x08,
    #[error("invalid memory block")]
    InvalidBlock = 0x09,
    #[error("invalid program format")]
    InvalidFormat = 0x0B,
    #[error("invalid access mode")]
    InvalidAccessMode = 0x0C,
    #[error("invalid drive")]
    InvalidDrive = 0x0F,
    #[error("cannot remove the current folder")]
    CurrentFolder = 0x10,
    #[error("no more files")]
    NoMoreFiles = 0x12,
    #[error("disk full")]
    DiskFull = 0x27,
    #[error("file exists")]
    FileExists = 0x50,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_resolve_as_in_dos_and_stay_on_the_drive() {
        let folder = DosPath::root().join("games").unwrap();
        for (path, expected) in [
            ("a.txt", Some(r"C:\games\a.txt")),
            (r"c:\x/./y\..\README.", Some(r"C:\x\README")),
            ("C:..", Some(r"C:\")),
            (r"..\..\etc", None),
            ("...", None),
            (".. .", None),
            ("d:x", None),
            ("a*.txt", None),
        ] {
            assert_eq!(folder.join(path).ok().map(String::from).as_deref(), expected, "{path}");
        }
    }
}
