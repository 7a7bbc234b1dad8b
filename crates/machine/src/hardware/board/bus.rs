//! The board as the processor sees it: which device answers at each address and each port.

use crate::interface::Fix;
use std::ops::RangeInclusive;

use vgarun_cpu::{Bus, FarAddress, Pixels, Registers};
use vgarun_vga::Vga;

use super::memory_map::{self, VIDEO_MEMORY};
use super::serial::{LAST_SERIAL_PORT, SERIAL_PORT};
use super::{Attention, Board};
use crate::hardware::devices::keyboard::A20_ON;
use crate::interface::notice::Subject;

/// A write to one of these ports pauses the processor, so that a service written in Rust can do the work.
pub(crate) const TRAP_PORTS: RangeInclusive<u16> = 0xE0..=0xE5;
/// As in Bochs and QEMU, what is written here reaches the host's console and not the screen.
const CONSOLE_PORT: u16 = 0xE9;
const GAME_PORT: u16 = 0x201;

/// A quicker way to serve one trap that programs make very often, without pausing the processor.
#[derive(Clone, Copy, Debug, derive_more::PartialEq)]
pub(crate) struct StandIn {
    /// The instruction that traps.
    pub(crate) at: FarAddress,
    /// Given the registers, RAM, the card and the tick, does the work and returns true, or does nothing.
    #[partial_eq(skip)]
    pub(crate) serve: fn(&Registers, &[u8], &mut Vga, u64) -> bool,
}

impl Bus for Board {
    fn read(&mut self, address: u32, _now: u64) -> Option<u8> {
        VIDEO_MEMORY.contains(&address).then(|| self.vga.read(address))
    }

    fn peek(&self, address: u32) -> Option<u8> {
        VIDEO_MEMORY.contains(&address).then(|| self.vga.peek(address))
    }

    fn write(&mut self, address: u32, bytes: &[u8], now: u64) -> bool {
        memory_map::write_outside_ram(&mut self.vga, address, bytes, now)
    }

    fn write_horizon(&self, now: u64) -> u64 {
        self.vga.write_horizon(now)
    }

    fn lend(&mut self, now: u64) -> Option<Pixels> {
        let pixels = match self.vga.lend(now) {
            Some((cells, latches)) => Pixels { cells, latches, ..Pixels::default() },
            None => Pixels { bank: self.vga.lend_bank(now)?, ..Pixels::default() },
        };
        Some(Pixels { write_horizon: self.vga.write_horizon(now), ..pixels })
    }

    fn take_back(&mut self, pixels: Pixels) {
        if pixels.bank.is_empty() {
            self.vga.take_back(pixels.cells, pixels.latches);
        } else {
            self.vga.take_back_bank(pixels.bank);
        }
    }

    fn input(&mut self, port: u16, now: u64) -> u8 {
        match port {
            0x3B0..=0x3DF => {
                if self.status_reads.count() {
                    self.attention.get_or_insert(Attention::Schedule);
                }
                self.vga.read_port(port, now)
            }
            0x20 | 0x21 | 0xA0 | 0xA1 => self.pic.read(port),
            0x40..=0x43 => self.pit.read(port, self.timer_time(now)),
            0x60 => self.rescheduling(|board| board.read_keyboard(now)),
            0x61 => self.read_port_61(now),
            0x64 => self.keyboard.read_status(),
            0x70 => 0xFF,
            0x92 => u8::from(self.keyboard.a20) * A20_ON,
            0x71 => self.rescheduling(|board| board.cmos.read(now)),
            GAME_PORT if let Some(port) = self.game_port.as_ref().filter(|port| port.is_in_use()) => {
                let value = port.read(now);
                self.hold_bus(now);
                value
            }
            SERIAL_PORT..=LAST_SERIAL_PORT if self.has_serial_port() => {
                self.rescheduling(|board| board.read_serial(port - SERIAL_PORT, now))
            }
            _ if let Some(bench) = &mut self.workbench
                && let Some(value) = bench.read(port, self.clock.cycles(now, 1000)) =>
            {
                value
            }
            _ => self.read_sound_port(port, now).unwrap_or_else(|| self.read_absent_port(port, now)),
        }
    }

    fn output(&mut self, port: u16, value: u8, now: u64) {
        match port {
            0x3B0..=0x3DF => self.vga.write_port(port, value, now),
            0x20 | 0x21 | 0xA0 | 0xA1 => self.rescheduling(|board| board.pic.write(port, value)),
            0x40..=0x43 => self.rescheduling(|board| board.write_timer(port, value, now)),
            0x60 => self.rescheduling(|board| board.keyboard.write_data(value)),
            0x61 => self.write_port_61(value, now),
            0x64 => {
                if !self.rescheduling(|board| board.keyboard.write_command(value)) {
                    self.report(Subject::KeyboardCommand(value));
                }
            }
            0x70 => self.cmos.select(value),
            0x71 => self.rescheduling(|board| board.cmos.write(value, now)),
            0x92 => self.rescheduling(|board| board.keyboard.a20 = value & A20_ON != 0),
            GAME_PORT if let Some(port) = &mut self.game_port => port.start_timers(self.clock, now),
            SERIAL_PORT..=LAST_SERIAL_PORT if self.has_serial_port() => {
                self.rescheduling(|board| board.write_serial(port - SERIAL_PORT, value, now));
            }
            CONSOLE_PORT if !self.revision.lacks(Fix::ConsolePort) => self.attention = Some(Attention::Print(value)),
            _ if TRAP_PORTS.contains(&port) => self.attention = Some(Attention::Trap(port)),
            _ if self.workbench.as_mut().is_some_and(|bench| bench.write(port, value)) => {
                self.attention.get_or_insert(Attention::Schedule);
            }
            _ if self.write_sound_port(port, value, now) => {}
            _ => self.touch_absent_port(port, now),
        }
    }

    fn needs_attention(&self) -> bool {
        self.attention.is_some()
    }

    fn stand_in(&mut self, registers: &Registers, ram: &[u8], now: u64) -> bool {
        // A service acts at the tick after its trap.
        self.stand_in.is_some_and(|StandIn { at, serve }| {
            registers.location() == at && serve(registers, ram, &mut self.vga, now + 1)
        })
    }

    fn interrupt_requested(&self) -> bool {
        self.pic.is_requesting()
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        self.pic.acknowledge()
    }
}

impl Board {
    /// Carries out an access, and calls on the run loop if it changed what that waits for.
    fn rescheduling<T>(&mut self, access: impl FnOnce(&mut Board) -> T) -> T {
        let before = (self.next_event(), self.pic.is_requesting(), self.keyboard.a20);
        let result = access(self);
        if before != (self.next_event(), self.pic.is_requesting(), self.keyboard.a20) {
            self.attention.get_or_insert(Attention::Schedule);
        }
        result
    }

    pub(super) fn report(&mut self, subject: Subject) {
        if self.reported.is_news(subject) && !matches!(self.attention, Some(Attention::Unsupported(_))) {
            self.attention = Some(Attention::Unsupported(subject));
        }
    }

    fn read_absent_port(&mut self, port: u16, now: u64) -> u8 {
        self.touch_absent_port(port, now);
        // A missing Sound Blaster or MIDI port fails every probe but is never busy, so a program that plays without
        // probing runs in silence and does not hang.
        match port {
            0x22C | 0x24C => 0x7F,
            0x331 => 0xBF,
            _ => 0xFF,
        }
    }

    fn touch_absent_port(&mut self, port: u16, now: u64) {
        match port {
            0x00..=0x0F | 0x81..=0x8F | 0xC0..=0xDF => {} // DMA, which sound drivers set up
            0x80 | 0xEB | 0xED => self.touch_delay_port(now), // used only to pass time
            0xF0 | 0xF1 | 0x3F2 => {}                     // x87 reset, floppy motor
            0x200..=0x207 => {}                           // a game port with no joystick
            0x210..=0x26F | 0x280..=0x28F | 0x300..=0x36F | 0x388..=0x38B => {} // sound cards
            _ => self.report(Subject::Port(port)),
        }
    }
}
