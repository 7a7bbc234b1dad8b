//! Looking at a machine between runs.

use std::time::Duration;

use vgarun_cpu::{FarAddress, Registers};
use vgarun_vga::Picture;

use super::{End, Machine};
use crate::hardware::board::memory_map;
use crate::software::bios::video;
use crate::software::call::place;
use crate::{Soundtrack, cp437};

/// Looking at the machine. Nothing here changes a run, but for what [`Machine::poke`] and
/// [`Machine::registers_mut`] are given.
impl Machine {
    /// The ticks since power-on.
    pub fn now(&self) -> u64 {
        self.cpu.now()
    }

    /// The ticks in an emulated second.
    pub fn ticks_per_second(&self) -> u64 {
        self.board.clock.ticks_per_second
    }

    /// The emulated time since power-on, through any changes of speed.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.board.clock.cycles(self.now(), 1_000_000_000))
    }

    /// The tick that such a time falls in, if the speed stays as it is.
    pub fn tick_at(&self, time: Duration) -> u64 {
        self.board.clock.tick_at(time)
    }

    /// The frames finished since power-on.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The instructions run since power-on.
    pub fn instructions(&self) -> u64 {
        self.cpu.instructions()
    }

    /// The processor's registers.
    pub fn registers(&self) -> &Registers {
        &self.cpu.registers
    }

    /// The processor's registers, for a debugger to change.
    pub fn registers_mut(&mut self) -> &mut Registers {
        self.polling.forget();
        &mut self.cpu.registers
    }

    /// Where the program is: CS:IP, or while the processor is in the ROM, the instruction that sent it there.
    pub fn caller(&self) -> FarAddress {
        let here = self.cpu.registers.location();
        let interrupted = || self.memory.history().map(|executed| executed.at).find(|&at| !place::is_in_rom(at));
        match self.end {
            Some(End::Crash(failure)) => failure.location(),
            Some(End::Finish(_)) => interrupted().unwrap_or(here),
            _ if !place::is_in_rom(here) => here,
            _ => place::caller(&self.cpu.registers, &self.memory).or_else(interrupted).unwrap_or(here),
        }
    }

    /// The registers as the program has left them: at the instruction that crashed, or with the INT undone by which it
    /// has exited or waits in the ROM.
    pub fn program_registers(&self) -> Registers {
        let registers = self.cpu.registers;
        match self.end {
            Some(End::Crash(failure)) => failure.registers,
            _ if !place::is_in_rom(registers.location()) => registers,
            _ => place::callers_frame(&registers, &self.memory).map_or(registers, |frame| frame.undo(registers)),
        }
    }

    /// The byte at a linear address, as the processor would read it.
    pub fn peek(&self, address: u32) -> u8 {
        memory_map::peek(&self.memory, &self.board.vga, address)
    }

    /// Writes a byte at a linear address, as the processor would.
    pub fn poke(&mut self, address: u32, byte: u8) {
        self.polling.forget();
        memory_map::poke(&mut self.memory, &mut self.board.vga, address, byte, self.cpu.now());
    }

    /// The same for several, which wrap round within the segment.
    pub fn poke_bytes(&mut self, at: FarAddress, bytes: &[u8]) {
        (0..=u16::MAX).zip(bytes).for_each(|(index, &byte)| self.poke(at.advanced(index).linear(), byte));
    }

    /// Chooses whether frames are drawn, as they are at first. Switching it off saves time and changes nothing else.
    pub fn set_drawing(&mut self, on: bool) {
        self.board.vga.set_drawing(on);
    }

    /// The last frame that was finished while drawing.
    pub fn picture(&self) -> &Picture {
        self.board.vga.picture()
    }

    /// The picture to remember a stopped guest by: one more scan-out of the screen as it is now, or its last
    /// graphics if it has exited within a second of leaving them, without waiting for a key.
    pub fn final_picture(&self) -> Picture {
        let has_exited = matches!(self.end, Some(End::Exit(_))) && self.board.vga.is_text();
        match &self.services.last_graphics {
            Some((left_at, picture)) if has_exited && self.now() - left_at <= self.ticks_per_second() => {
                picture.clone()
            }
            _ => self.board.vga.render(),
        }
    }

    /// emu8086's virtual devices as they are now, to be shown beside the screen, if the program has used any. Unlike
    /// the screen's, its pixels are square.
    pub fn devices_picture(&self) -> Option<Picture> {
        self.board.workbench.as_ref()?.picture(self.time().as_millis() as u64)
    }

    /// The text on the screen: a line for each row, without trailing spaces or trailing empty rows.
    pub fn screen_text(&self) -> String {
        let line = |row: Vec<u8>| row.into_iter().map(cp437::glyph).collect::<String>().trim_end().to_owned();
        let mut lines: Vec<String> = video::screen_rows(&self.memory, &self.board.vga).into_iter().map(line).collect();
        lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// All that the speaker and the sound cards were told to play during the last finished frame.
    pub fn soundtrack(&self) -> Soundtrack {
        self.board.soundtrack()
    }

    /// The same since that frame ended.
    pub fn unfinished_soundtrack(&self) -> Soundtrack {
        self.board.unfinished_soundtrack(self.now())
    }
}
