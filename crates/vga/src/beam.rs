//! Where the monitor's beam is at a tick, and the status bits that follow from it.

use std::ops::Range;

use crate::format::Timing;

const OUTSIDE_PICTURE: u8 = 0x01;
pub(crate) const VERTICAL_RETRACE: u8 = 0x08;

/// A frame is no whole number of ticks, so instants carry a binary fraction and the refresh rate does not drift.
const FRACTION_BITS: u32 = 48;

/// The beam's way through one frame, from the start of vertical retrace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Raster {
    /// When it begins and ends.
    pub ticks: Range<u64>,
    /// The dots in a line, and the lines.
    pub size: (u32, u32),
    /// How many dots at the start of a line lie in the picture.
    pub visible_dots: u32,
    /// The lines that do.
    pub visible_lines: Range<u32>,
    /// Whether the picture is text.
    pub is_text: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Beam {
    pub(crate) ticks_per_second: u64,
    timing: Timing,
    /// In fractional ticks, as is the next.
    frame_start: u128,
    dot_period: u128,
    pub(crate) frame_end: u64,
}

impl Beam {
    pub(crate) fn new(ticks_per_second: u64, timing: Timing) -> Beam {
        let ticks_per_second = ticks_per_second.max(1);
        let mut beam = Beam { ticks_per_second, timing, frame_start: 0, dot_period: 0, frame_end: 0 };
        beam.set_timing(timing);
        beam
    }

    pub(crate) fn set_timing(&mut self, timing: Timing) {
        self.timing = timing;
        self.dot_period = (u128::from(self.ticks_per_second) << FRACTION_BITS) / u128::from(timing.dots_per_second);
        self.frame_end = self.tick_at(timing.total_lines, 0);
    }

    pub(crate) fn set_speed(&mut self, ticks_per_second: u64) {
        self.ticks_per_second = ticks_per_second.max(1);
        self.set_timing(self.timing);
    }

    pub(crate) fn next_frame(&mut self, timing: Timing) {
        self.frame_start = self.instant_at(self.timing.total_lines, 0);
        self.set_timing(timing);
    }

    pub(crate) fn raster(&self, is_text: bool) -> Raster {
        let Timing { total_dots, total_lines, visible_dots, .. } = self.timing;
        let (ticks, visible_lines) = (self.tick_at(0, 0)..self.frame_end, self.picture_lines());
        Raster { ticks, size: (total_dots, total_lines), visible_dots, visible_lines, is_text }
    }

    /// The first tick at which the beam has reached a line of the picture.
    pub(crate) fn line_start(&self, line: u32) -> u64 {
        self.tick_at(self.timing.lines_above_picture() + line, 0)
    }

    /// How many lines of the picture the beam has reached.
    pub(crate) fn lines_reached(&self, now: u64) -> u32 {
        (self.locate(now).0 + 1).saturating_sub(self.timing.lines_above_picture()).min(self.timing.visible_lines)
    }

    /// The value of Input Status 1.
    pub(crate) fn status(&self, now: u64) -> u8 {
        let (lines, dot) = self.locate(now);
        if lines < self.timing.retrace_lines || lines == self.timing.total_lines {
            OUTSIDE_PICTURE | VERTICAL_RETRACE
        } else if self.picture_lines().contains(&lines) && dot < self.timing.visible_dots {
            0
        } else {
            OUTSIDE_PICTURE
        }
    }

    pub(crate) fn status_steady_until(&self, mask: u8, now: u64) -> u64 {
        let (lines, dot) = self.locate(now);
        let picture = self.picture_lines();
        let mut change = (self.timing.total_lines, 0);
        if mask & OUTSIDE_PICTURE != 0 {
            if lines < picture.start {
                change = (picture.start, 0);
            } else if lines < picture.end && dot < self.timing.visible_dots {
                change = (lines, self.timing.visible_dots);
            } else if lines + 1 < picture.end {
                change = (lines + 1, 0);
            }
        }
        if mask & VERTICAL_RETRACE != 0 && lines < self.timing.retrace_lines {
            change = (self.timing.retrace_lines, 0);
        }
        self.tick_at(change.0, change.1).max(now)
    }

    /// Counted from the frame's start.
    fn picture_lines(&self) -> Range<u32> {
        let top = self.timing.lines_above_picture();
        top..top + self.timing.visible_lines
    }

    /// The whole lines since the frame's start, and the dots left over. The beam waits at the frame's end.
    fn locate(&self, now: u64) -> (u32, u32) {
        let Timing { total_dots, total_lines, .. } = self.timing;
        let elapsed = (u128::from(now) << FRACTION_BITS).saturating_sub(self.frame_start);
        let dots = (elapsed / self.dot_period).min(u128::from(total_dots * total_lines)) as u32;
        (dots / total_dots, dots % total_dots)
    }

    fn instant_at(&self, lines: u32, dot: u32) -> u128 {
        self.frame_start + u128::from(lines * self.timing.total_dots + dot) * self.dot_period
    }

    fn tick_at(&self, lines: u32, dot: u32) -> u64 {
        u64::try_from(self.instant_at(lines, dot).div_ceil(1 << FRACTION_BITS)).unwrap_or(u64::MAX)
    }
}
