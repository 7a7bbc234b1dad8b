//! Writes past the visible screen, and colours too bright for the DAC.

use std::ops::Range;

use rustc_hash::FxHashMap;
use vgarun_cpu::{OutputWatch, Watchlist};
use vgarun_machine::tools::Access;
use vgarun_machine::{FarAddress, Machine};
use vgarun_vga::BANK_SIZE;

use super::{Kind, Log};
use crate::pixel::bios_mode;
use crate::step::{Step, VIDEO_MEMORY, is_in_rom};

const DAC_DATA: u16 = 0x3C9;
const GRAPHICS_DATA: u16 = 0x3CF;
const END_OF_SEGMENT: u32 = 0xB_0000;
const BRIGHTEST: u8 = 63;
const DAC_HINT: &str = "the DAC keeps 6 bits of each component; shift an 8-bit value right by 2";

#[derive(Default)]
pub(super) struct ScreenCheck {
    crtc_index: u8,
    /// The program flips pages, scrolls, or keeps images off the screen, so all video memory is fair game.
    uses_hidden_memory: bool,
    /// The instruction that has written each linear address beyond the picture.
    hidden_writes: FxHashMap<u32, FarAddress>,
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
        list.reads.extend((!self.hidden_writes.is_empty()).then_some(visible.end..END_OF_SEGMENT.max(visible.end)));
        // A bit mask of zero, or write mode 1, makes a write copy the latches.
        let matters = |value| value == 0 || value & 3 == 1;
        list.outputs.push(OutputWatch { ports: GRAPHICS_DATA..=GRAPHICS_DATA, matters });
        list.video_writes |= machine.vga().copies_latches();
    }

    pub(super) fn step(&mut self, step: &Step, machine: &Machine, log: &mut Log) {
        for (port, value) in step.output_bytes() {
            match port {
                DAC_DATA if value > BRIGHTEST && !machine.vga().has_wide_dac() => {
                    log.report(Kind::DacRange, DAC_HINT, || {
                        format!(
                            "writes {value} to the DAC, which is above {BRIGHTEST} and becomes {}",
                            value & BRIGHTEST
                        )
                    })
                }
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
        if !self.uses_hidden_memory && !is_in_rom(step.at()) && self.means_hidden_memory(step, machine) {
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
            let hint = match (machine.vga().is_text(), address & 0xF_8000) {
                (true, 0xA_0000 | 0xA_8000) => {
                    "A000h is the screen only in a graphics mode; set one with `mov ax, 13h` and `int 10h`"
                }
                (true, 0xB_0000) if mode != 7 => "the text screen is at segment B800h",
                (false, 0xB_0000..) if mode >= 0x0D => "in this mode the screen is at segment A000h",
                _ => "clip x and y before working out the address, and check the count of a REP",
            };
            log.report(Kind::OffScreen, hint, || {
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

    /// Whether the program keeps variables beyond the picture, or runs round the whole segment as intros do.
    fn means_hidden_memory(&mut self, step: &Step, machine: &Machine) -> bool {
        let is_video = |access: &Access| matches!(access, Access::Read { address, .. } | Access::Write { address, .. } if VIDEO_MEMORY.contains(address));
        if !step.accesses.iter().any(is_video) || machine.vga().is_text() || bios_mode(machine) >= 0x100 {
            return false;
        }
        let hidden = visible_memory(machine).end..END_OF_SEGMENT;
        let is_read_back = |access: &Access| matches!(access, Access::Read { address, .. } if self.hidden_writes.get(address).is_some_and(|&by| by != step.at()));
        let is_storage = step.accesses.iter().any(is_read_back);
        let writes = step.written_bytes().filter(|(_, address, _)| hidden.contains(address));
        self.hidden_writes.extend(writes.map(|(_, address, _)| (address, step.at())));
        // A count of FFFFh leaves out a byte or two.
        is_storage || !hidden.is_empty() && self.hidden_writes.len() + 2 >= hidden.len()
    }

    fn allow_hidden_memory(&mut self, log: &mut Log) {
        self.uses_hidden_memory = true;
        log.retract(|mistake| mistake.kind == Kind::OffScreen);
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
