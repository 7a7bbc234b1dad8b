//! The names of a numbered series of files.

use std::path::{Path, PathBuf};

use crate::system::paths::{folder_of, has_extension, resolved};

/// The name of a PNG with `%d` or `%04d` in it.
pub(crate) struct Pattern {
    pub(super) folder: PathBuf,
    before: String,
    pub(super) digits: usize,
    after: String,
}

impl Pattern {
    pub(crate) fn parse(path: &Path) -> Option<Pattern> {
        let (before, rest) = path.file_name().filter(|_| has_extension(path, "png"))?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Pattern { folder: folder_of(path).into(), before: before.into(), digits, after: after.into() })
    }

    pub(super) fn file(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits))
    }

    /// Whether `file` is one of the series.
    pub(crate) fn names(&self, file: &Path) -> bool {
        let number = || file.file_name()?.to_str()?.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok();
        number().is_some_and(|number| number > 0 && resolved(&self.file(number)) == resolved(file))
    }
}
