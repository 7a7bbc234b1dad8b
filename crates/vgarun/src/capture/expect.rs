//! `--expect`: compares the last picture with a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::image::{Area, Image};
use crate::system::input;

pub(super) struct Expectation {
    path: PathBuf,
    image: Image,
}

impl Expectation {
    pub(super) fn read(path: &Path) -> Result<Expectation> {
        let image = input::with_file(path, Image::read_png);
        let image = image.with_context(|| format!("cannot read the PNG {}", path.display()))?;
        Ok(Expectation { path: path.into(), image })
    }

    /// Says how `actual` differs, if it does.
    pub(super) fn mismatch(&self, actual: &Image) -> Option<String> {
        let (path, expected) = (self.path.display(), &self.image);
        let size = |image: &Image| format!("{}x{}", image.width, image.height);
        if size(actual) != size(expected) {
            return Some(format!("the picture is {}, but {path} is {}", size(actual), size(expected)));
        }
        let Area { left, top, right, bottom } = actual.difference(expected)?;
        let mut differing = (0..actual.pixels.len()).filter(|&index| actual.pixels[index] != expected.pixels[index]);
        let first = differing.next()?;
        let count = match differing.count() {
            0 => "1 pixel differs".to_owned(),
            others => format!("{} pixels differ", others + 1),
        };
        let colour = |[red, green, blue]: [u8; 3]| format!("#{red:02X}{green:02X}{blue:02X}");
        Some(format!(
            "{count} from {path}, between {left},{top} and {right},{bottom}; \
             the first, at {},{top}, is {} and should be {}",
            first % actual.width,
            colour(actual.pixels[first]),
            colour(expected.pixels[first]),
        ))
    }
}
