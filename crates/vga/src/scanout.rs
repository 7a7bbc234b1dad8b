//! Draws the picture row by row, as late as it can: just before something that the beam has passed is changed.

use crate::Vga;
use crate::crtc::{Counters, Crtc};
use crate::format::Format;
use crate::memory::VideoMemory;
use crate::picture::Picture;
use crate::ports::Registers;
use crate::scanline::{EMPTY_LINE, Scanline};
use crate::super_row::Row;
use crate::super_vga::{Banks, Extension};

/// What holds for a whole frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) number: u64,
    pub(crate) format: Format,
    start_address: u16,
    pub(crate) extension: Option<Extension>,
    /// The mode changed during it.
    pub(crate) blank: bool,
}

impl Frame {
    pub(crate) fn begin(number: u64, registers: &Registers) -> Frame {
        let (start_address, extension) = (registers.crtc.start_address(), registers.extension);
        Frame { number, format: Format::of(registers), start_address, extension, blank: false }
    }

    pub(crate) fn counters_at_top(&self, crtc: &Crtc) -> Counters {
        let (start_high, offset_high) = self.extension.map_or((0, 0), |more| (more.start_high, more.offset_high));
        crtc.counters_at_top(u32::from(start_high) << 16 | u32::from(self.start_address), offset_high)
    }
}

/// The colour of each pixel value, red in the low byte, with the attribute controller and the DAC folded in.
type Palette = [u32; 256];

/// A picture in the making.
#[derive(Clone, Default)]
struct Canvas {
    rgb: Vec<u8>,
    rows: u32,
    counters: Counters,
    /// Kept until a register changes it.
    palette: Option<Palette>,
}

impl Canvas {
    /// Draws on until the picture has `rows` rows.
    fn draw(&mut self, rows: u32, registers: &Registers, memory: &VideoMemory, banks: &Banks, frame: &Frame) {
        let row_size = frame.format.width() as usize * 3;
        if self.rows == 0 {
            self.counters = frame.counters_at_top(&registers.crtc);
            self.rgb.reserve_exact(row_size * frame.format.height() as usize);
        }
        let palette = self.palette.get_or_insert_with(|| palette(registers));
        let (mut buffer, mut super_buffer) = (EMPTY_LINE, Vec::new());
        while self.rows < rows {
            registers.crtc.count_to(self.rows * frame.format.lines_per_pixel, &mut self.counters);
            let start = self.rgb.len();
            self.rgb.resize(start + row_size, 0);
            if !registers.sequencer.is_screen_off() {
                let rgb = &mut self.rgb[start..];
                match frame.extension.map(|extension| Row::new(extension, registers, &self.counters)) {
                    None => {
                        paint(Scanline::new(registers, memory, frame, &self.counters).pixels(&mut buffer), palette, rgb)
                    }
                    Some(row) => match row.values(banks, row_size / 3, &mut super_buffer) {
                        Some(pixels) => paint(pixels, palette, rgb),
                        None => row.paint(banks, rgb.as_chunks_mut().0, &mut super_buffer),
                    },
                }
                let blanked = registers.crtc.blanked_characters();
                let [first, end] = [blanked.start, blanked.end]
                    .map(|column| start + (column as usize * frame.format.pixels_per_column() * 3).min(row_size));
                self.rgb[first..end].fill(0);
            }
            self.rows += 1;
        }
    }
}

fn palette(registers: &Registers) -> Palette {
    std::array::from_fn(|pixel| {
        let [red, green, blue] = registers.dac.rgb(registers.dac_entry(pixel as u8));
        u32::from_le_bytes([red, green, blue, 0])
    })
}

/// Four pixels make three whole words, which is much quicker than storing bytes.
fn paint(pixels: &[u8], palette: &Palette, rgb: &mut [u8]) {
    let (groups, rest) = pixels.as_chunks::<4>();
    let (rgb_groups, rgb_rest) = rgb.as_chunks_mut::<12>();
    for (group, rgb) in groups.iter().zip(rgb_groups) {
        let [a, b, c, d] = group.map(|pixel| palette[usize::from(pixel)]);
        let words = [a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8];
        rgb.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }
    for (&pixel, rgb) in rest.iter().zip(rgb_rest.chunks_exact_mut(3)) {
        rgb.copy_from_slice(&palette[usize::from(pixel)].to_le_bytes()[..3]);
    }
}

/// Nothing here can be seen by the guest, so it makes no two cards differ.
#[derive(Clone, derive_more::PartialEq)]
#[partial_eq(skip)]
pub(crate) struct Scanout {
    drawing: bool,
    /// The tick at which the beam reaches the next row to be drawn; never, if there is none.
    next_row_at: u64,
    canvas: Canvas,
    finished: Picture,
}

impl Scanout {
    pub(crate) fn new(format: &Format) -> Scanout {
        let finished = Picture::new(format, Vec::new());
        Scanout { drawing: true, next_row_at: u64::MAX, canvas: Canvas::default(), finished }
    }

    pub(crate) fn footprint(&self) -> usize {
        self.canvas.rgb.len() + self.finished.rgb().len()
    }

    pub(crate) fn forget_palette(&mut self) {
        self.canvas.palette = None;
    }
}

impl Vga {
    /// Chooses whether frames are drawn. A frame is true to the beam if drawing is on from its start.
    pub fn set_drawing(&mut self, on: bool) {
        self.scanout.drawing = on;
        self.schedule_scan();
    }

    /// The last frame that finished while drawing was on. Before the first it is black.
    pub fn picture(&self) -> &Picture {
        &self.scanout.finished
    }

    /// What a whole frame would show if nothing changed from now on.
    pub fn render(&self) -> Picture {
        let frame = Frame::begin(self.frame.number, &self.registers);
        let mut canvas = Canvas::default();
        canvas.draw(frame.format.height(), &self.registers, self.memory(), &self.banks, &frame);
        Picture::new(&frame.format, canvas.rgb)
    }

    /// The next tick after `now` at which the beam reads video memory, or the frame's end. The order and timing of
    /// writes before then cannot be seen.
    pub fn write_horizon(&self, now: u64) -> u64 {
        let next_row_at = self.scanout.next_row_at;
        let next = if now < next_row_at { next_row_at } else { self.row_start(self.rows_scanned(now)) };
        next.min(self.frame_end())
    }

    /// Comes before every change to memory or a register.
    #[inline]
    pub(crate) fn catch_up(&mut self, now: u64) {
        self.steps.has_drawn = true;
        if now >= self.scanout.next_row_at {
            self.draw_until(now);
        }
    }

    #[cold]
    fn draw_until(&mut self, now: u64) {
        self.draw_rows(self.rows_scanned(now));
        self.schedule_scan();
    }

    fn draw_rows(&mut self, rows: u32) {
        let memory = self.memory.as_array().expect("it is not lent");
        self.scanout.canvas.draw(rows, &self.registers, memory, &self.banks, &self.frame);
    }

    pub(crate) fn schedule_scan(&mut self) {
        self.scanout.next_row_at = self.row_start(self.scanout.canvas.rows);
    }

    /// A blank frame takes the size of the mode that follows it.
    pub(crate) fn finish_picture(&mut self, next_format: &Format) {
        if self.scanout.drawing && !self.frame.blank {
            self.draw_rows(self.frame.format.height());
        }
        let Scanout { drawing, canvas, finished, .. } = &mut self.scanout;
        if *drawing {
            let format = if self.frame.blank {
                canvas.rgb.clear();
                next_format
            } else {
                &self.frame.format
            };
            let picture = Picture::new(format, std::mem::take(&mut canvas.rgb));
            canvas.rgb = std::mem::replace(finished, picture).recycle();
        }
        canvas.rgb.clear();
        canvas.rows = 0;
    }

    fn row_start(&self, row: u32) -> u64 {
        let format = &self.frame.format;
        let wanted = self.scanout.drawing && !self.frame.blank && row < format.height();
        if wanted { self.tick_of_row(row) } else { u64::MAX }
    }
}
