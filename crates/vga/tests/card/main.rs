//! Drives the card through its ports and memory window, as a program would.

mod memory;
mod properties;
mod timing;

use vgarun_vga::{Picture, Vga};

const SEQUENCER: u16 = 0x3C4;
const GRAPHICS: u16 = 0x3CE;
const CRTC: u16 = 0x3D4;
const STATUS: u16 = 0x3DA;
const SCREEN: u32 = 0xA0000;

/// One tick for each dot of mode 13h.
const DOT_CLOCK: u64 = 25_175_000;
const LINE: u64 = 800;
const FRAME: u64 = 449 * LINE;
/// From the start of retrace to the picture's first line.
const TOP: u64 = 37 * LINE;

/// A card, and the tick that it has reached.
#[derive(Clone)]
struct Card {
    vga: Vga,
    now: u64,
}

impl Card {
    /// DAC entry `n` has the low bits of `n` as its red, and the rest as its green.
    fn mode_13h(ticks_per_second: u64) -> Card {
        let mut card = Card { vga: Vga::new(ticks_per_second), now: 0 };
        card.out(0x3C2, 0x63);
        card.set_all(SEQUENCER, &[0x03, 0x01, 0x0F, 0x00, 0x0E]);
        card.set_all(GRAPHICS, &[0, 0, 0, 0, 0, 0x40, 0x05, 0x0F, 0xFF]);
        card.set_all(CRTC, b"\x5F\x4F\x50\x82\x54\x80\xBF\x1F\0\x41\0\0\0\0\0\0\x9C\x0E\x8F\x28\x40\x96\xB9\xA3\xFF");
        for (index, value) in (0..16).map(|index| (index, index)).chain([(0x10, 0x41), (0x32, 0x0F)]) {
            card.set_attribute(index, value);
        }
        for entry in 0..=255 {
            card.set_colour(entry, [entry & 63, entry >> 6, 0]);
        }
        card
    }

    fn mode_x() -> Card {
        let mut card = Card::mode_13h(DOT_CLOCK);
        card.unchain();
        card
    }

    fn unchain(&mut self) {
        self.set(SEQUENCER, 4, 0x06);
        self.set(CRTC, 0x14, 0x00);
        self.set(CRTC, 0x17, 0xE3);
    }

    fn out(&mut self, port: u16, value: u8) {
        self.vga.write_port(port, value, self.now);
    }

    fn set(&mut self, port: u16, index: u8, value: u8) {
        self.out(port, index);
        self.out(port + 1, value);
    }

    fn set_all(&mut self, port: u16, values: &[u8]) {
        (0..).zip(values).for_each(|(index, &value)| self.set(port, index, value));
    }

    fn set_attribute(&mut self, index: u8, value: u8) {
        self.vga.read_port(STATUS, self.now);
        self.out(0x3C0, index);
        self.out(0x3C0, value);
    }

    fn set_colour(&mut self, entry: u8, colour: [u8; 3]) {
        self.out(0x3C8, entry);
        colour.into_iter().for_each(|component| self.out(0x3C9, component));
    }

    fn store(&mut self, offset: u32, bytes: &[u8]) {
        self.vga.write(SCREEN + offset, bytes, self.now);
    }

    fn finish_frame(&mut self) -> Picture {
        self.now = self.vga.frame_end();
        self.vga.finish_frame();
        self.vga.picture().clone()
    }
}

/// The DAC entry that a pixel shows, in the palette of [`Card::mode_13h`].
fn entry(picture: &Picture, x: u32, y: u32) -> u8 {
    let [red, green, _] = picture.pixel(x, y);
    red >> 2 | green << 4
}
