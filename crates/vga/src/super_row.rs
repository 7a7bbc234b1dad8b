//! Turns one row of Super VGA memory into pixels.

use crate::crtc::Counters;
use crate::inspect::{Cell, CellBits};
use crate::ports::Registers;
use crate::scanline::planar;
use crate::super_vga::{Banks, Depth, Extension};

/// A pixel that is its own colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirectColour {
    /// The bits that count.
    pub value: u32,
    /// Red, green and blue from 0 to 255.
    pub rgb: [u8; 3],
}

pub(crate) struct Row {
    depth: Depth,
    /// Its first byte.
    start: u32,
    /// With planes, the pixels that fall off the left edge.
    panning: usize,
}

impl Row {
    pub(crate) fn new(extension: Extension, registers: &Registers, at: &Counters) -> Row {
        let (depth, fine_start) = (extension.depth, if at.below_split { 0 } else { extension.fine_start.into() });
        let panning = (registers.attribute.panning(8, at.below_split) >> u8::from(depth.is_packed())).max(fine_start);
        match depth.is_packed() {
            true => Row { depth, start: at.row_address * 4 + panning as u32, panning: 0 },
            false => Row { depth, start: at.row_address * 4, panning },
        }
    }

    /// The memory that feeds a pixel.
    pub(crate) fn bits(&self, x: u32) -> Vec<CellBits> {
        let x = x + self.panning as u32;
        let (first, count, mask) = match self.depth {
            Depth::Bits4 => (x / 8 * 4, 4, 0x80 >> (x % 8)),
            depth => (x * depth.stride() / 8, (depth.stride() / 8).min(3), 0xFF),
        };
        (first..first + count).map(|byte| CellBits { cell: Cell::in_super_vga(self.start + byte), mask }).collect()
    }

    /// Each pixel's value as it enters the attribute controller, if the mode has a palette.
    pub(crate) fn values<'b>(&self, banks: &Banks, width: usize, buffer: &'b mut Vec<u8>) -> Option<&'b [u8]> {
        match self.depth {
            Depth::Bits8 => self.fetch(banks, width, buffer),
            Depth::Bits4 => {
                buffer.clear();
                let offsets = (self.start..).step_by(4).take((self.panning + width).div_ceil(8));
                offsets.for_each(|byte| buffer.extend(planar(banks.planes(byte))));
            }
            _ => return None,
        }
        Some(&buffer[self.panning..][..width])
    }

    /// Paints the row of a mode that has no palette.
    pub(crate) fn paint(&self, banks: &Banks, rgb: &mut [[u8; 3]], buffer: &mut Vec<u8>) {
        self.fetch(banks, rgb.len() * self.depth.stride() as usize / 8, buffer);
        convert(self.depth, buffer, rgb);
    }

    /// `None` if the mode has a palette.
    pub(crate) fn direct_colour(&self, banks: &Banks, x: u32) -> Option<DirectColour> {
        let (bits, mut bytes, mut rgb) = (self.depth.fields()?.iter().sum::<u32>(), [0; 4], [[0; 3]]);
        banks.read((self.start + x * self.depth.stride() / 8) as usize, &mut bytes);
        convert(self.depth, &bytes, &mut rgb);
        Some(DirectColour { value: u32::from_le_bytes(bytes) % (1 << bits), rgb: rgb[0] })
    }

    fn fetch(&self, banks: &Banks, length: usize, buffer: &mut Vec<u8>) {
        buffer.resize(length, 0);
        banks.read(self.start as usize, buffer);
    }
}

fn convert(depth: Depth, bytes: &[u8], rgb: &mut [[u8; 3]]) {
    match depth {
        Depth::Bits15 => each_pixel(bytes, rgb, high_colour::<5>),
        Depth::Bits16 => each_pixel(bytes, rgb, high_colour::<6>),
        Depth::Bits24 => each_pixel(bytes, rgb, |[blue, green, red]| [red, green, blue]),
        _ => each_pixel(bytes, rgb, |[blue, green, red, _]| [red, green, blue]),
    }
}

fn each_pixel<const SIZE: usize>(bytes: &[u8], rgb: &mut [[u8; 3]], colour: impl Fn([u8; SIZE]) -> [u8; 3]) {
    rgb.iter_mut().zip(bytes.as_chunks().0).for_each(|(rgb, &pixel)| *rgb = colour(pixel));
}

/// Each field is scaled so that its highest value becomes 255.
fn high_colour<const GREEN_BITS: u32>(pixel: [u8; 2]) -> [u8; 3] {
    let level = |position: u32, bits: u32| {
        let top_bits = ((u16::from_le_bytes(pixel) >> position) as u8) << (8 - bits);
        top_bits | top_bits >> bits
    };
    [level(5 + GREEN_BITS, 5), level(5, GREEN_BITS), level(0, 5)]
}
