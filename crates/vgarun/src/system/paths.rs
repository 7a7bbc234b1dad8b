//! Small questions about host paths.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use vgarun_session::folder_of;

pub(crate) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether it is a device or a pipe. Windows tells only by the full name, as `NUL` is short for `\\.\NUL`.
pub(crate) fn is_device(path: &Path) -> bool {
    let has_device_name = || std::path::absolute(path).is_ok_and(|path| path.to_string_lossy().starts_with(r"\\.\"));
    cfg!(windows) && has_device_name() || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// One spelling for all the paths that lead to a file, which need not exist yet.
pub(crate) fn resolved(file: &Path) -> PathBuf {
    let in_real_folder = |_| Ok(folder_of(file).canonicalize()?.join(file.file_name().unwrap_or_default()));
    file.canonicalize().or_else(in_real_folder).or_else(|_: io::Error| std::path::absolute(file)).unwrap_or_default()
}
