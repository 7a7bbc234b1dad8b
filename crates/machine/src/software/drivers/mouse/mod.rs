//! The mouse driver, INT 33h, as in the *Microsoft Mouse Programmer's Reference*.
//!
//! The host says which pixel the pointer is over, so the guest's position follows the real pointer and has no
//! acceleration. Events reach a program's handler through IRQ 12 and the ROM.
//!
//! Not emulated: the hardware text cursor.

mod cursor;
mod handlers;
mod state;

use std::collections::VecDeque;
use std::mem;

use vgarun_vga::Vga;

use crate::MouseButton;
use crate::hardware::board::Board;
use crate::hardware::devices::pic::MOUSE_IRQ;
use crate::interface::notice::Subject;
use crate::software::bios::rom::vector_address;
use crate::software::call::{Call, linear};
use cursor::Cursor;
use handlers::Handler;

const MOVED: u16 = 0x01;
const EVENT_LIMIT: usize = 64;
const BIOS_LAST_ROW: u32 = 0x484;
/// The ticks that drawing the cursor takes.
const DRAWING_DURATION: u64 = 5_000;

/// One direction of movement, in the driver's coordinates: 640 across, and 8 to a character in text modes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Axis {
    position: i16,
    min: i16,
    max: i16,
    /// The size of the screen.
    extent: i16,
    /// Where the host's pointer was, on the scale of `extent`.
    pointer: Option<i32>,
    mickeys: i16,
    mickeys_per_8: i16,
}

impl Axis {
    fn reset(&mut self, extent: i16, mickeys_per_8: i16) {
        *self = Axis { position: extent / 2, min: 0, max: extent - 1, extent, mickeys_per_8, ..Axis::default() };
    }

    fn set_position(&mut self, position: i32) {
        self.position = position.clamp(self.min.into(), self.max.into()) as i16;
    }

    fn set_range(&mut self, one_end: u16, other_end: u16) {
        (self.min, self.max) = ((one_end as i16).min(other_end as i16), (one_end as i16).max(other_end as i16));
        self.set_position(self.position.into());
    }

    fn follow(&mut self, pixel: u16, pixels: u32) {
        let (pixels, extent, max) = (pixels as i32, i32::from(self.extent), i32::from(self.max));
        let pixel = i32::from(pixel).min(pixels - 1);
        // A range beyond the screen is a finer scale for it, and one within half its width counts in pixels.
        let span = match max {
            _ if max >= extent => max + 1,
            _ if max <= pixels && pixels < extent => pixels,
            _ => extent,
        };
        self.set_position(pixel * span / pixels);
        let pointer = pixel * extent / pixels;
        let moved = pointer - self.pointer.replace(pointer).unwrap_or(pointer);
        self.mickeys = self.mickeys.wrapping_add((moved * i32::from(self.mickeys_per_8) / 8) as i16);
    }

    fn pixel(self, pixels: u32) -> i32 {
        i32::from(self.position) * pixels as i32 / i32::from(self.extent)
    }
}

/// How often a button has gone down, or up, since the program asked, and where it last did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    count: u16,
    position: [u16; 2],
}

/// The values of AX, BX, CX, DX, SI and DI for a call to the program's handler.
type Event = [u16; 6];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mouse {
    axes: [Axis; 2],
    /// Positions are multiples of these: the size of a pixel, or of a character.
    steps: [u16; 2],
    is_enabled: bool,
    /// What functions 1Ah, 1Dh and 22h were last given. None bears on a pointer that the host moves.
    sensitivity: [u16; 3],
    page: u16,
    language: u16,
    buttons: u16,
    /// For each button, its presses and its releases.
    tallies: [[Tally; 2]; 3],
    /// How many times the cursor must be shown before it appears.
    hidden: u16,
    /// The left, top, right and bottom of an area in which it is not shown.
    excluded: Option<[i16; 4]>,
    cursor: Cursor,
    handler: Handler,
    /// Those that are called while Shift, Ctrl or Alt is held.
    shifted_handlers: Vec<Handler>,
    events: VecDeque<Event>,
}

impl Mouse {
    pub(crate) fn new() -> Mouse {
        let mut mouse = Mouse { steps: [8, 8], is_enabled: true, sensitivity: [50; 3], hidden: 1, ..Mouse::default() };
        mouse.set_screen(640, 200);
        mouse
    }

    pub(crate) fn has_handler(&self) -> bool {
        self.handler.mask != 0 || !self.shifted_handlers.is_empty()
    }

    fn set_screen(&mut self, width: u32, height: u32) {
        self.axes[0].reset(width as i16, 8);
        self.axes[1].reset(height as i16, 16);
    }

    /// Fits the ranges to the video mode. The cursor is gone with the old screen.
    pub(crate) fn follow_mode(&mut self, call: &mut Call) {
        let (width, height) = call.board.vga.size();
        let is_text = call.board.vga.is_text();
        self.steps = [if width < 640 { 2 } else { 1 }, 1].map(|step| if is_text { step * 8 } else { step });
        match is_text {
            true => self.set_screen(640, (u32::from(call.memory.read(BIOS_LAST_ROW)) + 1) * 8),
            false => self.set_screen(if width < 640 { width * 2 } else { width }, height),
        }
        self.hidden = 1;
        self.cursor.forget();
    }

    pub(crate) fn move_to(&mut self, x: u16, y: u16, board: &mut Board, now: u64) {
        let (before, (width, height)) = (self.axes, board.vga.size());
        self.axes[0].follow(x, width);
        self.axes[1].follow(y, height);
        if self.axes != before {
            self.draw_cursor(&mut board.vga, now);
            self.announce(MOVED, board);
        }
    }

    pub(crate) fn set_button(&mut self, button: MouseButton, down: bool, board: &mut Board) {
        let (index, position) = (button as usize, self.position());
        if (self.buttons & 1 << index != 0) != down {
            self.buttons ^= 1 << index;
            let tally = &mut self.tallies[index][usize::from(!down)];
            *tally = Tally { count: tally.count.wrapping_add(1), position };
            self.announce(if down { 2 } else { 4 } << (2 * index), board);
        }
    }

    fn position(&self) -> [u16; 2] {
        // A range within half the screen's width counts in pixels, and so needs every number.
        let counts_pixels = self.steps[0] == 2 && self.axes[0].max <= self.axes[0].extent / 2;
        let steps = if counts_pixels { [1, 1] } else { self.steps };
        [0, 1].map(|axis| self.axes[axis].position as u16 & !(steps[axis] - 1))
    }

    fn announce(&mut self, condition: u16, board: &mut Board) {
        if self.is_enabled && self.shifted_handlers.iter().chain([&self.handler]).any(|h| h.mask & condition != 0) {
            let ([x, y], [across, down]) = (self.position(), self.axes.map(|axis| axis.mickeys as u16));
            self.events.pop_back_if(|last| last[0] == MOVED && condition == MOVED);
            if self.events.len() < EVENT_LIMIT {
                self.events.push_back([condition, self.buttons, x, y, across, down]);
            }
            board.pic.raise(MOUSE_IRQ);
        }
    }

    fn is_shown(&self) -> bool {
        // The whole cursor must be clear of the area, wherever its hot spot is.
        let touches = |axis: usize, area: [i16; 4]| {
            let reach = if self.steps[1] == 1 { 16 * i32::from(self.steps[axis]) } else { self.steps[axis].into() };
            let (first, last) = (area[axis].min(area[axis + 2]), area[axis].max(area[axis + 2]));
            (i32::from(first) - reach..=i32::from(last) + reach).contains(&self.axes[axis].position.into())
        };
        self.hidden == 0 && self.is_enabled && !self.excluded.is_some_and(|area| touches(0, area) && touches(1, area))
    }

    fn draw_cursor(&mut self, vga: &mut Vga, now: u64) {
        self.cursor.erase(vga, now);
        if self.is_shown() {
            let (width, height) = vga.size();
            self.cursor.draw(self.axes[0].pixel(width), self.axes[1].pixel(height), vga, now);
        }
    }

    pub(crate) fn service(&mut self, call: &mut Call) {
        let looks = |mouse: &Mouse| mouse.is_shown().then(|| (mouse.position(), mouse.cursor.shape));
        let before = looks(self);
        self.dispatch(call);
        if looks(self) != before {
            self.draw_cursor(&mut call.board.vga, call.now);
            call.duration += DRAWING_DURATION;
        }
    }

    fn dispatch(&mut self, call: &mut Call) {
        let r = *call.registers;
        let (ax, bx, cx, dx) = (r.ax(), r.bx(), r.cx(), r.dx());
        match ax {
            0x00 | 0x21 => {
                self.cursor.erase(&mut call.board.vga, call.now);
                let Mouse { buttons, sensitivity, language, .. } = *self;
                *self = Mouse { buttons, sensitivity, language, ..Mouse::new() };
                self.follow_mode(call);
                call.answer([0xFFFF, self.tallies.len() as u16, cx, dx]);
            }
            0x01 => (self.hidden, self.excluded) = (self.hidden.saturating_sub(1), None),
            0x02 => self.hidden = self.hidden.saturating_add(1),
            0x03 => call.answer([ax, self.buttons, self.position()[0], self.position()[1]]),
            0x04 => {
                self.axes[0].set_position((cx as i16).into());
                self.axes[1].set_position((dx as i16).into());
            }
            0x05 | 0x06 => {
                let tally = &mut self.tallies[usize::from(bx.min(2))][usize::from(ax - 5)];
                call.answer([self.buttons, mem::take(&mut tally.count), tally.position[0], tally.position[1]]);
            }
            0x07 | 0x08 => self.axes[usize::from(ax - 7)].set_range(cx, dx),
            0x09 => {
                self.cursor.shape.hot_spot = [bx as i16, cx as i16];
                for (offset, row) in (0..).step_by(2).zip(self.cursor.shape.masks.as_flattened_mut()) {
                    *row = call.word(linear(r.es(), dx.wrapping_add(offset)));
                }
            }
            0x0A if bx == 0 => self.cursor.shape.text_masks = [cx, dx],
            0x0B => {
                let [across, down] = self.axes.each_mut().map(|axis| mem::take(&mut axis.mickeys) as u16);
                call.answer([ax, bx, across, down]);
            }
            0x0C | 0x14 | 0x18 | 0x19 => self.handler_service(call),
            0x0F => (self.axes[0].mickeys_per_8, self.axes[1].mickeys_per_8) = (cx as i16, dx as i16),
            0x10 => self.excluded = Some([cx, dx, r.si(), r.di()].map(|edge| edge as i16)),
            // Light pen emulation, acceleration and the rate of interrupts.
            0x0D | 0x0E | 0x13 | 0x1C => {}
            0x15..=0x17 => self.state_service(call),
            0x1A => self.sensitivity = [bx, cx, dx].map(|percent| percent.min(100)),
            0x1B => call.answer([ax, self.sensitivity[0], self.sensitivity[1], self.sensitivity[2]]),
            0x1D => self.page = bx,
            0x1E => call.answer([ax, self.page, cx, dx]),
            0x1F => {
                self.is_enabled = false;
                // The program may put this back as the vector, and must still be able to enable the driver.
                let vector = call.pointer(vector_address(0x33));
                call.set_es_bx(vector);
            }
            0x20 => {
                self.is_enabled = true;
                call.registers.set_ax(0xFFFF);
            }
            0x22 => self.language = bx,
            0x23 => call.registers.set_bx(self.language),
            0x24 => call.answer([ax, 0x0626, 0x0400, dx]), // version 6.26, a PS/2 mouse
            // One driver, from a .COM file, with a cursor for text or for graphics.
            0x25 => call.answer([if call.board.vga.is_text() { 0x0001 } else { 0x2001 }, 0, 0, 0]),
            0x26 => {
                // These are the video mode's limits, whatever range the program has set.
                let [right, bottom] = self.axes.map(|axis| (axis.extent - 1) as u16);
                call.answer([ax, (!self.is_enabled).into(), right, bottom]);
            }
            _ => call.report(Subject::Subfunction(0x33, ax)),
        }
    }
}
