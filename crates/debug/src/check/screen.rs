//! Writes past the visible screen, and colours too bright for the DAC.

use std::ops::Range;

use vgarun_cpu::{OutputWatch, Watchlist};
use vgarun_machine::Machine;
use vgarun_vga::BANK_SIZE;

use super::{Kind, Log};
use crate::{
    pixel::bios_mode,
    step::{Step, VIDEO_MEMORY, is_in_rom},
};

const DAC_DATA: u16 = 0x3C9;
const GRAPHICS_DATA: u16 = 0x3CF;
const BRIGHTEST: u8 = 63;

#[derive(Default)]
pub(super) struct ScreenCheck {
    crtc_index: u8,
    /// The program flips pages, scrolls, or keeps images off the screen, so all video memory is fair game.
    uses_hidden_memory: bool,
}

impl ScreenCheck {
    pub(super) fn watch(&self, machine: &Machine, list: &mut Watchlist) {
        if !machine.vga().has_wide_dac() {
            list.outputs.push(OutputWatch { ports: DAC_DATA..=DAC_DATA, matters: |value| value > BRIGHTEST });
        }
        if self.uses_hidden_memory {
            return;
        }
        // These ports and bytes say what is visible.
        [0x3B4..=0x3B5, 0x3D4..=0x3D5, 0x3C0..=0x3C2].into_iter().for_each(|ports| list.add_outputs(ports));
        let visible = visible_memory(machine);
        list.writes.extend([
            0x449..0x44B,
            0x484..0x485,
            VIDEO_MEMORY.start..visible.start,
            visible.end..VIDEO_MEMORY.end,
        ]);
        // A bit mask of zero, or write mode 1, makes a write copy the latches.
        let matters = |value| value == 0 || value & 3 == 1;
        list.outputs.push(OutputWatch { ports: GRAPHICS_DATA..=GRAPHICS_DATA, matters });
        list.video_writes |= machine.vga().copies_latches();
    }

    pub(super) fn step(&mut self, step: &Step, machine: &Machine, log: &mut Log) {
        for (port, value) in step.output_bytes() {
            match port {
                DAC_DATA if value > BRIGHTEST && !machine.vga().has_wide_dac() => log.report(Kind::DacRange, || {
                    format!("writes {value} to the DAC, which is above {BRIGHTEST} and becomes {}", value & BRIGHTEST)
                }),
                0x3B4 | 0x3D4 => self.crtc_index = value,
                0x3B5 | 0x3D5 if !is_in_rom(step.at()) && !is_cursor_register(self.crtc_index) => {
                    self.allow_hidden_memory(log)
                }
                _ => {}
            }
        }
        let moves_picture = matches!(step.before.ax(), 0x0500..=0x05FF | 0x4F06 | 0x4F07);
        if step.interrupt().is_some_and(|(vector, _)| vector == 0x10) && moves_picture {
            self.allow_hidden_memory(log);
        }
        let mut video_writes =
            step.written_bytes().map(|write| write.1).filter(|address| VIDEO_MEMORY.contains(address)).peekable();
        if self.uses_hidden_memory || is_in_rom(step.at()) || video_writes.peek().is_none() {
            return;
        }
        if machine.vga().copies_latches() {
            return self.allow_hidden_memory(log);
        }
        let (mode, visible) = (bios_mode(machine), visible_memory(machine));
        if let Some(address) = video_writes.find(|address| !visible.contains(address)) {
            log.report(Kind::OffScreen, || {
                if mode >= 0x100 {
                    let bank = machine.vga().bank();
                    return format!(
                        "writes to {address:05X} in bank {bank}, past the visible screen of mode {mode:X}h"
                    );
                }
                let side = if address < visible.start { "before" } else { "past" };
                let Range { start, end } = visible;
                let extent = format!("{start:05X} to {:05X}", end - 1);
                format!("writes to {address:05X}, {side} the visible screen, which in mode {mode:02X}h is {extent}")
            });
        }
    }

    fn allow_hidden_memory(&mut self, log: &mut Log) {
        self.uses_hidden_memory = true;
        log.retract(Kind::OffScreen);
    }
}

fn is_cursor_register(index: u8) -> bool {
    matches!(index, 0x0A | 0x0B | 0x0E | 0x0F)
}

/// The first page of the BIOS's mode, or what the window shows of it.
fn visible_memory(machine: &Machine) -> Range<u32> {
    let (columns, last_row) = (u32::from(machine.peek(0x44A)), u32::from(machine.peek(0x484)));
    let (width, height) = machine.vga().size();
    if let Some(extension) = machine.vga().extension() {
        let page = machine.vga().super_pitch() * height / (extension.depth.bytes_per_bank() / BANK_SIZE);
        return 0xA_0000..0xA_0000 + page.saturating_sub(u32::from(machine.vga().bank()) * BANK_SIZE).min(BANK_SIZE);
    }
    let (start, size) = match bios_mode(machine) {
        0x00..=0x03 => (0xB_8000, 2 * columns * (last_row + 1)),
        0x04..=0x06 => (0xB_8000, 0x4000),
        0x07 => (0xB_0000, 2 * columns * (last_row + 1)),
        0x13 => (0xA_0000, width * height),
        _ => (0xA_0000, width * height / 8),
    };
    start..start + size
}
