//! Where characters and pixels lie in video memory.
//!
//! Every mode is treated as lines of groups, a group being the bytes that share an offset in the planes: a character
//! with its attribute, or four or eight pixels. Going straight to the planes is quick, and leaves the program's
//! settings of the graphics controller as they were.

use std::ops::Range;

use vgarun_cpu::Memory;
use vgarun_vga::{Vga, VideoMemory};

use super::data_area::{self as data, Position};
use super::modes::{self, Layout, Mode};
use super::super_modes::text_grid;
use super::surface::Surface;
use super::{Video, peek};

pub(super) type Group = [u8; 4];

pub(super) const TALLEST_GLYPH: u8 = 32;

/// In a colour, except in mode 13h: combine with what is there.
pub(super) const XOR: u8 = 0x80;

/// One page, as the BIOS data area describes it.
pub(super) struct Screen {
    pub(super) mode: Mode,
    pub(super) page: u8,
    /// The bottom right cell.
    pub(super) last: Position,
    /// The lines in memory for each row of characters.
    pub(super) cell_lines: u16,
    start: u16,
}

impl Screen {
    /// Programs leave all sorts in BH when the mode has one page, so a page that does not exist wraps round.
    pub(super) fn new(memory: &Memory, page: u8) -> Screen {
        let number = memory.read(data::MODE);
        let mode = Mode::find(number).or_else(|| text_grid(number)).unwrap_or(modes::POWER_ON);
        let page = page % mode.pages;
        let height = memory.read(data::CHARACTER_HEIGHT).clamp(1, TALLEST_GLYPH);
        Screen {
            mode,
            page,
            last: Position { row: memory.read(data::LAST_ROW), column: memory.read(data::COLUMNS).saturating_sub(1) },
            cell_lines: if mode.layout == Layout::Text { 1 } else { height.into() },
            start: memory.word(data::PAGE_SIZE).wrapping_mul(page.into()),
        }
    }

    /// How many addresses a group takes, which is also the distance between the offsets of neighbours.
    pub(super) fn group_size(&self) -> u16 {
        match self.mode.layout {
            Layout::Cga2 | Layout::Planar => 1,
            Layout::Text | Layout::Cga4 => 2,
            Layout::Chained => 4,
        }
    }

    pub(super) fn groups_per_cell(&self) -> u16 {
        if self.mode.layout == Layout::Chained { 2 } else { 1 }
    }

    pub(super) fn planes(&self) -> Range<usize> {
        0..if self.mode.layout == Layout::Planar { 4 } else { self.group_size().into() }
    }

    /// The offset of a column's first group on a line.
    pub(super) fn offset(&self, column: u16, line: u16) -> u16 {
        let (bank, line) = match self.mode.layout {
            Layout::Cga4 | Layout::Cga2 => (line % 2 * 0x2000, line / 2),
            _ => (0, line),
        };
        let cell = line.wrapping_mul(u16::from(self.last.column) + 1).wrapping_add(column);
        cell.wrapping_mul(self.groups_per_cell() * self.group_size()).wrapping_add(self.start).wrapping_add(bank)
    }

    pub(super) fn cell_offset(&self, at: Position, line: u16) -> u16 {
        self.offset(at.column.into(), u16::from(at.row) * self.cell_lines + line)
    }

    /// A group in which the `selected` pixels, leftmost in bit 7, have this colour and the others have colour 0.
    pub(super) fn paint(&self, selected: u8, colour: u8) -> Group {
        let colour_of = |pixel: usize| if selected << pixel & 0x80 != 0 { colour } else { 0 };
        std::array::from_fn(|plane| match self.mode.layout {
            Layout::Chained => colour_of(plane),
            Layout::Cga4 if plane < 2 => (0..4).fold(0, |byte, pixel| byte << 2 | colour_of(plane * 4 + pixel) & 3),
            _ => selected * (colour >> plane & 1),
        })
    }

    pub(super) fn pixel(&self, vga: &Vga, x: u16, y: u16) -> u8 {
        if let Some(surface) = Surface::of(vga) {
            return surface.pixel(vga, x.into(), y.into());
        }
        let (offset, pixel) = self.locate_pixel(x, y);
        let group = vga.memory()[usize::from(offset)];
        match self.mode.layout {
            Layout::Text => 0,
            Layout::Chained => group[pixel],
            Layout::Cga4 => group[pixel / 4] >> (6 - pixel % 4 * 2) & 3,
            Layout::Cga2 | Layout::Planar => {
                self.planes().map(|plane| (group[plane] >> (7 - pixel) & 1) << plane).sum()
            }
        }
    }

    /// The character and attribute in a cell. In graphics modes: the first glyph of that shape, or else 0, and no
    /// attribute.
    pub(super) fn read_cell(&self, memory: &Memory, vga: &Vga, at: Position) -> (u8, u8) {
        if self.mode.layout == Layout::Text {
            let [character, attribute, ..] = vga.memory()[usize::from(self.cell_offset(at, 0))];
            return (character, attribute);
        }
        let (left, top) = (u16::from(at.column) * 8, u16::from(at.row) * self.cell_lines);
        let is_lit = |x: u16, y: u16| match Surface::of(vga) {
            Some(surface) => surface.is_lit(vga, x.into(), y.into()),
            None => self.pixel(vga, x, y) != 0,
        };
        let dots = |y| (left..left + 8).fold(0, |dots, x| dots << 1 | u8::from(is_lit(x, y)));
        let shape: Vec<u8> = (top..top + self.cell_lines).map(dots).collect();
        let matches = |&character: &u8| self.glyph(memory, vga, character).eq(shape.iter().copied());
        ((0..=255).find(matches).unwrap_or(0), 0)
    }

    /// A character's dots in the graphics font, top line first.
    fn glyph(&self, memory: &Memory, vga: &Vga, character: u8) -> impl Iterator<Item = u8> {
        let (vector, index) = match self.mode.layout {
            Layout::Cga4 | Layout::Cga2 if character >= 0x80 => (data::UPPER_FONT_VECTOR, character - 0x80),
            _ => (data::FONT_VECTOR, character),
        };
        let top = memory.pointer(vector).advanced(u16::from(index) * self.cell_lines);
        (0..self.cell_lines).map(move |line| peek(memory, vga, top.advanced(line).linear()))
    }

    /// The offset of a pixel's group, and its place in the group.
    fn locate_pixel(&self, x: u16, y: u16) -> (u16, usize) {
        let per_group = 8 / self.groups_per_cell();
        let offset = self.offset(x / 8, y).wrapping_add(x % 8 / per_group * self.group_size());
        (offset, usize::from(x % per_group))
    }
}

impl Video<'_> {
    pub(super) fn put_pixel(&mut self, screen: &Screen, x: u16, y: u16, colour: u8) {
        if let Some(surface) = Surface::of(self.vga) {
            return self.put_super_pixel(surface, x.into(), y.into(), colour);
        }
        let (offset, pixel) = screen.locate_pixel(x, y);
        match screen.mode.layout {
            Layout::Text => {}
            Layout::Chained => self.store(screen, offset, pixel..pixel + 1, [colour; 4]),
            _ => self.draw(screen, offset, 0x80 >> pixel, 0x80 >> pixel, colour),
        }
    }

    pub(super) fn draw_glyph(&mut self, screen: &Screen, at: Position, character: u8, colour: u8) {
        // Mode 6 has one ink, which its characters get whatever the colour.
        let colour = colour | u8::from(screen.mode.layout == Layout::Cga2);
        let glyph: Vec<u8> = screen.glyph(self.memory, self.vga, character).collect();
        for (line, dots) in (0..).zip(glyph) {
            let offset = screen.cell_offset(at, line);
            if let Some(surface) = Surface::of(self.vga) {
                let (left, y) = (u32::from(at.column) * 8, u16::from(at.row) * screen.cell_lines + line);
                // The background is colour 0, which with planes and XOR leaves what is there.
                let background =
                    if self.vga.extension().is_some_and(|more| more.depth.is_packed()) { 0 } else { colour & XOR };
                for dot in 0..8 {
                    let ink = if dots << dot & 0x80 != 0 { colour } else { background };
                    self.put_super_pixel(surface, left + dot, y.into(), ink);
                }
            } else if screen.mode.layout == Layout::Chained {
                self.store(screen, offset, 0..4, screen.paint(dots, colour));
                self.store(screen, offset.wrapping_add(4), 0..4, screen.paint(dots << 4, colour));
            } else {
                self.draw(screen, offset, 0xFF, dots, colour);
            }
        }
    }

    pub(super) fn fill_groups(&mut self, screen: &Screen, start: u16, count: usize, group: Group) {
        self.store_groups(screen, start, count, |_, _| group);
    }

    pub(super) fn copy_groups(&mut self, screen: &Screen, from: u16, to: u16, count: usize) {
        self.store_groups(screen, to, count, |memory, step| memory[usize::from(from.wrapping_add(step))]);
    }

    /// Stores some planes of a group, and records that as the write that a program would have made.
    pub(super) fn store(&mut self, screen: &Screen, offset: u16, planes: Range<usize>, group: Group) {
        let stored = &mut self.vga.memory_mut(self.now)[usize::from(offset)];
        let old = *stored;
        planes.clone().for_each(|plane| stored[plane] = group[plane]);

        let size = planes.len().min(screen.group_size().into());
        let value = |group: Group| u32::from_le_bytes(group) >> (planes.start * 8) & u32::MAX >> (32 - size * 8);
        let address = screen.mode.base() + u32::from(offset) + planes.start as u32;
        self.accesses.iter_mut().for_each(|log| log.push_video_write(address, size as u8, value(group), value(old)));
    }

    /// Gives the `lit` pixels a colour, and clears the rest of the `covered` ones unless the colour asks for XOR.
    fn draw(&mut self, screen: &Screen, offset: u16, covered: u8, lit: u8, colour: u8) {
        let old = self.vga.memory()[usize::from(offset)];
        let cleared = screen.paint(if colour & XOR != 0 { 0 } else { covered }, 0xFF);
        let ink = screen.paint(lit, colour);
        self.store(screen, offset, screen.planes(), std::array::from_fn(|i| old[i] & !cleared[i] ^ ink[i]));
    }

    /// `source` is given video memory and each group's distance from `start`.
    fn store_groups(&mut self, screen: &Screen, start: u16, count: usize, source: impl Fn(&VideoMemory, u16) -> Group) {
        let (size, planes) = (screen.group_size(), screen.planes());
        let steps = (0..count).map(|index| (index as u16).wrapping_mul(size));
        let first = screen.mode.base() + u32::from(start);
        let written = first..first + count as u32 * u32::from(size);
        if self.accesses.as_mut().is_some_and(|log| !log.sums_up(written, size as u8)) {
            for step in steps {
                self.store(screen, start.wrapping_add(step), planes.clone(), source(self.vga.memory(), step));
            }
            return;
        }
        let (memory, mask) = (self.vga.memory_mut(self.now), u32::MAX >> (32 - planes.len() * 8));
        for step in steps {
            let new = u32::from_le_bytes(source(memory, step));
            let stored = &mut memory[usize::from(start.wrapping_add(step))];
            *stored = (u32::from_le_bytes(*stored) & !mask | new & mask).to_le_bytes();
        }
    }
}
