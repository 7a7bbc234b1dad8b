//! The IBM VGA with 256 KB, at register level as IBM's *PS/2 Hardware Interface Technical Reference* describes it, and
//! a Super VGA built on it.
//!
//! The card knows nothing of BIOS modes: the picture's size, timing and contents follow from the registers. It is
//! never ticked. Each call that depends on time is given the present tick, and scan-out catches up with the beam
//! before anything changes, so tearing and mid-frame palette changes look as they do on a monitor.
//!
//! A frame runs from the start of one vertical retrace to the start of the next. Its timing and picture size are
//! fixed as it begins, and it comes out blank if the mode changes before it ends.
//!
//! Not emulated: the border, the vertical interrupt, wait states, changes in the middle of a scanline, and the bits
//! that switch off the card or its memory.
//!
//! This crate is an internal part of `vgarun-machine`. Whatever that does not re-export may change in any release.

mod attribute;
mod beam;
mod crtc;
mod dac;
mod format;
mod graphics;
mod inspect;
mod memory;
mod pace;
mod pages;
mod picture;
mod ports;
mod scanline;
mod scanout;
mod sequencer;
mod super_row;
mod super_vga;

pub use beam::Raster;
pub use inspect::{Cell, CellBits, PixelSource, View};
pub use memory::{Cells, PLANE_SIZE, VideoMemory};
pub use pace::Pace;
pub use pages::Pages;
pub use picture::Picture;
pub use super_row::DirectColour;
pub use super_vga::{BANK_SIZE, Depth, Extension, SUPER_ADDRESS, SUPER_SIZE};

use beam::Beam;
use format::Format;
use graphics::Planes;
use memory::Shortcuts;
use pace::StepCounter;
use ports::Registers;
use scanout::{Frame, Scanout};
use super_vga::Banks;

/// A VGA card and the monitor's beam. Equality leaves out the pictures and the drawing switch.
#[derive(Clone, PartialEq, derive_more::Debug)]
#[debug("Vga {{ frame: {frame:?}, .. }}")]
pub struct Vga {
    registers: Registers,
    memory: Cells,
    banks: Banks,
    latches: Planes,
    shortcuts: Shortcuts,
    beam: Beam,
    frame: Frame,
    last_frame: Frame,
    scanout: Scanout,
    steps: StepCounter,
    /// The tick of the last write to each of the DAC's entries.
    dac_written_at: [u64; 256],
}

impl Vga {
    /// A card as power reaches it, with drawing on. Whatever is set up at tick 0 holds for the first frame.
    pub fn new(ticks_per_second: u64) -> Vga {
        let registers = Registers::default();
        let frame = Frame::begin(0, &registers);
        let mut vga = Vga {
            memory: vec![[0; 4]; PLANE_SIZE].into(),
            banks: Banks::default(),
            latches: 0,
            shortcuts: registers.shortcuts(),
            beam: Beam::new(ticks_per_second, frame.format.timing),
            frame,
            last_frame: frame,
            scanout: Scanout::new(&frame.format),
            steps: StepCounter::default(),
            dac_written_at: [0; 256],
            registers,
        };
        vga.schedule_scan();
        vga
    }

    fn follow_format(&mut self, now: u64) {
        if self.is_powering_on(now) {
            self.frame = Frame::begin(0, &self.registers);
            self.beam.set_timing(self.frame.format.timing);
            self.schedule_scan();
        } else if !Format::of(&self.registers).is_same_mode(&self.frame.format) {
            self.blank_frame(now);
        }
    }

    /// Marks the frame in progress as spanning a mode change, even if the new mode has the timing of the old.
    pub fn blank_frame(&mut self, now: u64) {
        if !self.is_powering_on(now) {
            self.frame.blank = true;
            self.schedule_scan();
        }
    }

    /// A tick before which the `mask` bits of the status port (3DAh) stay as they are at `now`: that of their next
    /// change, or the frame's end if that comes first.
    pub fn status_steady_until(&self, mask: u8, now: u64) -> u64 {
        self.beam.status_steady_until(mask, now)
    }

    /// The tick at which the frame in progress is complete. A frame lasts between 5 and 40 ms, whatever the
    /// registers hold.
    pub fn frame_end(&self) -> u64 {
        self.beam.frame_end
    }

    /// The beam's way through the frame in progress.
    pub fn raster(&self) -> Raster {
        self.beam.raster(self.frame.format.is_text)
    }

    /// Completes the picture and begins the next frame. To be called at [`Vga::frame_end`].
    pub fn finish_frame(&mut self) {
        let next = Frame::begin(self.frame.number + 1, &self.registers);
        self.finish_picture(&next.format);
        self.steps.frame_start += self.frame.format.timing.seconds();
        self.last_frame = std::mem::replace(&mut self.frame, next);
        self.beam.next_frame(next.format.timing);
        self.schedule_scan();
    }

    /// Changes the ticks in a second. To be called at the start of a frame.
    pub fn set_speed(&mut self, ticks_per_second: u64) {
        self.beam.set_speed(ticks_per_second);
        self.schedule_scan();
    }

    /// Whether the registers now select a text mode.
    pub fn is_text(&self) -> bool {
        !self.registers.attribute.is_graphics()
    }

    /// Something that the registers have asked for, and that is not emulated. A mode that is half set does not count.
    pub fn ignored_setting(&self) -> Option<&'static str> {
        self.registers.crtc.ignored_setting().filter(|_| !self.last_frame.blank)
    }

    fn is_powering_on(&self, now: u64) -> bool {
        now == 0 && self.frame.number == 0
    }
}

fn bit(value: u8, number: u8) -> bool {
    value >> number & 1 != 0
}
