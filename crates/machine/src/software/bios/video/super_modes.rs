//! The Super VGA modes, and the register values that make each.

use vgarun_vga::Depth::{self, *};
use vgarun_vga::Extension;

use super::modes::{DOUBLE_SCAN, Layout, Mode};
use super::ports::{CLOCKING_MODE, Register, VERTICAL_RETRACE_END};

const DEPTHS: [Depth; 6] = [Bits4, Bits8, Bits15, Bits16, Bits32, Bits24];

/// Width, height, and the number of the mode at each of the [`DEPTHS`], or 0.
///
/// VESA's own numbers end at 11Bh, and leave it to the card whether true colour takes three bytes or four. Programs
/// written under DOSBox count on four, and on its numbers for the small sizes. The modes with three come after those.
#[rustfmt::skip]
const MODES: [(u32, u32, [u16; 6]); 9] = [
    ( 320,  200, [    0, 0x150, 0x10D, 0x10E, 0x10F, 0x1A0]),
    ( 320,  240, [    0, 0x151, 0x160, 0x170, 0x190, 0x1A1]),
    ( 320,  400, [    0, 0x152, 0x161, 0x171, 0x191, 0x1A2]),
    ( 320,  480, [    0, 0x153, 0x162, 0x172, 0x192, 0x1A3]),
    ( 640,  400, [0x1B0, 0x100, 0x165, 0x175, 0x195, 0x1A4]),
    ( 640,  480, [0x1B1, 0x101, 0x110, 0x111, 0x112, 0x1A5]),
    ( 800,  600, [0x102, 0x103, 0x113, 0x114, 0x115, 0x1A6]),
    (1024,  768, [0x104, 0x105, 0x116, 0x117, 0x118, 0x1A7]),
    (1280, 1024, [0x106, 0x107, 0x119, 0x11A, 0x11B, 0x1A8]),
];

/// The BIOS data area has seven bits for a mode. These stand for 100h and up, as on S3's cards, and the last for the rest.
const SHORT_NUMBERS: std::ops::RangeInclusive<u16> = 0x68..=0x7F;

#[derive(Clone, Copy)]
pub(super) struct SuperMode {
    pub(super) number: u16,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) depth: Depth,
}

/// A monitor's timing: the VGA's own up to 480 lines, and then VESA's for 60 Hz.
struct Raster {
    dot_clock: u32,
    total_dots: u32,
    total_lines: u32,
    retrace_start: u32,
    retrace_lines: u32,
}

/// What the text functions need to know of a Super VGA mode, given its number in the BIOS data area.
pub(super) fn text_grid(number: u8) -> Option<Mode> {
    let any = SuperMode::find(0x101).filter(|_| SHORT_NUMBERS.contains(&number.into()))?;
    Some(Mode { number, ..any.base() })
}

impl SuperMode {
    pub(super) fn all() -> impl Iterator<Item = SuperMode> {
        let at_size = |(width, height, numbers): (u32, u32, [u16; 6])| {
            numbers.into_iter().zip(DEPTHS).map(move |(number, depth)| SuperMode { number, width, height, depth })
        };
        MODES.into_iter().flat_map(at_size).filter(|mode| mode.number != 0)
    }

    pub(super) fn find(number: u16) -> Option<SuperMode> {
        SuperMode::all().find(|mode| mode.number == number)
    }

    /// The bytes in a row, counting all planes.
    pub(super) fn pitch(self) -> u32 {
        self.width * self.depth.stride() / 8
    }

    /// The VGA mode of this size from which it is made.
    pub(super) fn base(self) -> Mode {
        let (layout, colours) = if self.depth.is_packed() { (Layout::Chained, 256) } else { (Layout::Planar, 16) };
        let number = (self.number - 0x100 + SHORT_NUMBERS.start()).min(*SHORT_NUMBERS.end()) as u8;
        let (columns, lines) = ((self.width / 8) as u8, self.height as u16);
        Mode { number, layout, columns, lines, colours, pages: 1, page_size: 0, cga_mode: 0x29 }
    }

    pub(super) fn extension(self) -> Extension {
        let (mode, depth, dot_clock) = (self.number, self.depth, self.raster().dot_clock);
        Extension { mode, depth, dot_clock, offset_high: 0, start_high: 0, fine_start: 0 }
    }

    fn raster(self) -> Raster {
        let (dot_clock, total_dots, total_lines, retrace_start, retrace_lines) = match self.height {
            200 | 400 => (25_175_000, 800, 449, 412, 2),
            240 | 480 => (25_175_000, 800, 525, 490, 2),
            600 => (40_000_000, 1056, 628, 601, 4),
            768 => (65_000_000, 1344, 806, 771, 6),
            _ => (108_000_000, 1688, 1066, 1026, 4),
        };
        Raster { dot_clock, total_dots, total_lines, retrace_start, retrace_lines }
    }

    /// The registers in which it differs from its base.
    pub(super) fn registers(self) -> Vec<(Register, u8)> {
        let (raster, halves_clock, doubles_lines) = (self.raster(), self.width < 640, self.height < 400);
        let (columns, all_columns) = (self.width / 8, (raster.total_dots / 8) >> u8::from(halves_clock));
        let (blank_end, sync_start, sync_end) = (all_columns - 2, columns + 2, all_columns - 4);
        // Ten bits are too few for 1,024 lines, so those are counted in twos.
        let counts_in_twos = u32::from(raster.total_lines > 1024);
        let [total_lines, lines, retrace_start, retrace_lines] =
            [raster.total_lines, self.height << u8::from(doubles_lines), raster.retrace_start, raster.retrace_lines]
                .map(|lines| lines >> counts_in_twos);
        let (total, display_end, blank_start, line_compare) = (total_lines - 2, lines - 1, lines, 0x3FF);
        let high_bits = [
            (total, 8),
            (display_end, 8),
            (retrace_start, 8),
            (blank_start, 8),
            (line_compare, 8),
            (total, 9),
            (display_end, 9),
            (retrace_start, 9),
        ];
        let overflow = high_bits.into_iter().rfold(0, |bits, (count, bit)| bits << 1 | count >> bit & 1);
        let double_scan = if doubles_lines { DOUBLE_SCAN.into() } else { 0 };
        let crtc = [
            (0x00, all_columns - 5),
            (0x01, columns - 1),
            (0x02, columns),
            (0x03, 0x80 | blank_end & 0x1F),
            (0x04, sync_start),
            (0x05, (blank_end & 0x20) << 2 | sync_end & 0x1F),
            (0x06, total),
            (0x07, overflow),
            (0x09, double_scan | (line_compare >> 9) << 6 | (blank_start >> 9) << 5),
            (0x10, retrace_start),
            (0x12, display_end),
            (0x15, blank_start),
            (0x16, total),
            (0x17, 0xE3 | counts_in_twos << 2),
            (0x11, 0x80 | (retrace_start + retrace_lines) & 0x0F), // Its top bit locks the first eight.
        ];
        let first = [(CLOCKING_MODE, u8::from(halves_clock) << 3 | 1), (VERTICAL_RETRACE_END, 0)];
        first.into_iter().chain(crtc.map(|(index, value)| (Register::Crtc(index), value as u8))).collect()
    }
}
