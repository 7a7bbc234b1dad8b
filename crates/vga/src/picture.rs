//! A finished frame.

use std::sync::Arc;

use crate::format::Format;

/// A frame, with one pixel for each of the guest's: 320×200 in mode 13h, 720×400 in mode 3. Clones share the pixels.
#[derive(Clone, PartialEq, Eq, derive_more::Debug)]
#[debug("a {width}x{height} {} picture", if *is_text { "text" } else { "graphics" })]
pub struct Picture {
    width: u32,
    height: u32,
    is_text: bool,
    rgb: Arc<Vec<u8>>,
}

impl Picture {
    /// Whatever `rgb` lacks of the format's size is black.
    pub(crate) fn new(format: &Format, mut rgb: Vec<u8>) -> Picture {
        let (width, height) = (format.width(), format.height());
        rgb.resize((width * height * 3) as usize, 0);
        Picture { width, height, is_text: format.is_text, rgb: Arc::new(rgb) }
    }

    /// A picture that no card has made, from each pixel's colour.
    ///
    /// # Panics
    /// If those are not one or more whole rows.
    pub fn of_pixels(width: u32, pixels: Vec<[u8; 3]>) -> Picture {
        let height = pixels.len() as u32 / width;
        assert!(height > 0 && pixels.len() == (width * height) as usize, "the pixels are not whole rows");
        Picture { width, height, is_text: false, rgb: Arc::new(pixels.into_flattened()) }
    }

    /// An empty buffer for another picture: this one's own, unless a clone still shows it.
    pub(crate) fn recycle(self) -> Vec<u8> {
        let mut rgb = Arc::into_inner(self.rgb).unwrap_or_default();
        rgb.clear();
        rgb
    }

    /// The width in pixels, at least 1.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels, at least 1.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green and blue bytes for each pixel, row by row from the top left.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// One pixel's red, green and blue.
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside {self:?}");
        self.rgb.as_chunks().0[(y * self.width + x) as usize]
    }

    /// Whether the card was in a text mode.
    pub fn is_text(&self) -> bool {
        self.is_text
    }
}
