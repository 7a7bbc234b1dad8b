//! The motherboard: the port map, and the wires between the chips.

use vgarun_cpu::{Bus, Pixels, Registers};
use vgarun_vga::Vga;

use crate::{
    Config, FarAddress,
    bios::{
        EQUIPMENT,
        rom::{Rom, TRAP_PORTS},
        video,
    },
    clock::{Clock, NEVER},
    devices::{
        cmos::Cmos,
        keyboard::{A20_ON, Keyboard},
        pic::{KEYBOARD_IRQ, Pic, RTC_IRQ, TIMER_IRQ},
        pit::{self, Pit},
        speaker::Speaker,
    },
    memory_map::{self, VIDEO_MEMORY},
    notice::{Reported, Subject},
    polling::Countdown,
};

// Bits of port 61h.
const TIMER_2_GATE: u8 = 0x01;
const SPEAKER_ON: u8 = 0x02;
const REFRESH: u8 = 0x10;
const TIMER_2_OUTPUT: u8 = 0x20;
/// The timer cycles between memory refreshes, each of which flips [`REFRESH`].
const REFRESH_CYCLES: u64 = 18;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Board {
    pub(crate) clock: Clock,
    pub(crate) vga: Vga,
    pub(crate) pic: Pic,
    pub(crate) keyboard: Keyboard,
    pub(crate) cmos: Cmos,
    pit: Pit,
    speaker: Speaker,
    port_61: u8,
    next_timer_interrupt: u64,
    /// Where the ROM traps for INT 10h.
    video_stub: FarAddress,
    pub(crate) reported: Reported,
    pub(crate) status_reads: Countdown,
    /// Set when a port access needs the run loop, which clears it.
    pub(crate) attention: Option<Attention>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Attention {
    /// An event has moved, or an interrupt or address line has changed.
    Schedule,
    Trap(u16),
    Unsupported(Subject),
}

impl Board {
    pub(crate) fn new(config: &Config, rom: &Rom) -> Board {
        let clock = Clock(config.speed);
        let mut board = Board {
            clock,
            vga: Vga::new(config.speed),
            pic: Pic::new(),
            keyboard: Keyboard::new(clock),
            cmos: Cmos::new(clock, config.clock, EQUIPMENT as u8),
            pit: Pit::new(),
            speaker: Speaker::default(),
            port_61: 0,
            next_timer_interrupt: NEVER,
            video_stub: rom.stub(0x10),
            reported: Reported::default(),
            status_reads: Countdown::default(),
            attention: None,
        };
        board.schedule_timer(0);
        board
    }

    /// The next tick at which a device acts by itself.
    pub(crate) fn next_event(&self) -> u64 {
        self.vga.frame_end().min(self.next_timer_interrupt).min(self.keyboard.next_event()).min(self.cmos.next_event())
    }

    /// Does what is due by `now`, and says whether that finished a frame.
    pub(crate) fn advance(&mut self, now: u64) -> bool {
        if self.next_timer_interrupt <= now {
            self.pic.raise(TIMER_IRQ);
            self.schedule_timer(now);
        }
        if self.keyboard.advance(now) {
            self.pic.raise(KEYBOARD_IRQ);
        }
        if self.cmos.advance(now) {
            self.pic.raise(RTC_IRQ);
        }
        let finishes_frame = self.vga.frame_end() <= now;
        if finishes_frame {
            self.vga.finish_frame();
            self.speaker.finish_frame(&self.pit.counters[2], self.timer_time(now));
        }
        finishes_frame
    }

    /// Whether a key is on its way to the BIOS.
    pub(crate) fn has_keys_coming(&self) -> bool {
        self.keyboard.is_sending() || self.pic.is_pending(KEYBOARD_IRQ)
    }

    pub(crate) fn sound(&self) -> &[i16] {
        self.speaker.sound()
    }

    pub(crate) fn ring_bell(&mut self, now: u64) {
        self.speaker.ring_bell(&self.pit.counters[2], self.timer_time(now));
    }

    fn timer_time(&self, now: u64) -> u64 {
        self.clock.cycles(now, pit::HERTZ)
    }

    fn schedule_timer(&mut self, now: u64) {
        let rise = self.pit.counters[0].next_rise(self.timer_time(now));
        self.next_timer_interrupt = rise.map_or(NEVER, |time| self.clock.tick(time, pit::HERTZ));
    }

    fn write_timer(&mut self, port: u16, value: u8, now: u64) {
        let time = self.timer_time(now);
        let was_high = self.pit.counters[0].output(time);
        self.speaker.catch_up(&self.pit.counters[2], time);
        self.pit.write(port, value, time);
        if !was_high && self.pit.counters[0].output(time) {
            self.pic.raise(TIMER_IRQ);
        }
        self.schedule_timer(now);
    }

    fn read_port_61(&self, now: u64) -> u8 {
        let time = self.timer_time(now);
        let refresh = if time / REFRESH_CYCLES % 2 == 1 { REFRESH } else { 0 };
        self.port_61 | refresh | if self.pit.counters[2].output(time) { TIMER_2_OUTPUT } else { 0 }
    }

    fn write_port_61(&mut self, value: u8, now: u64) {
        let time = self.timer_time(now);
        self.speaker.catch_up(&self.pit.counters[2], time);
        self.speaker.connected = value & SPEAKER_ON != 0;
        self.pit.counters[2].set_gate(value & TIMER_2_GATE != 0, time);
        self.port_61 = value & 0x0F;
    }

    fn read_keyboard(&mut self, now: u64) -> u8 {
        // Taking the byte drops the request line, so a poller that got there first leaves nothing for IRQ 1.
        self.pic.lower(KEYBOARD_IRQ);
        self.keyboard.read_data(self.pic.is_in_service(KEYBOARD_IRQ), now)
    }

    /// Carries out an access, and calls on the run loop if it changed what that waits for.
    fn rescheduling<T>(&mut self, access: impl FnOnce(&mut Board) -> T) -> T {
        let before = (self.next_event(), self.pic.is_requesting(), self.keyboard.a20);
        let result = access(self);
        if before != (self.next_event(), self.pic.is_requesting(), self.keyboard.a20) {
            self.attention.get_or_insert(Attention::Schedule);
        }
        result
    }

    fn report(&mut self, subject: Subject) {
        if self.reported.is_news(subject) && !matches!(self.attention, Some(Attention::Unsupported(_))) {
            self.attention = Some(Attention::Unsupported(subject));
        }
    }

    fn touch_absent_port(&mut self, port: u16) {
        match port {
            0x00..=0x0F | 0x81..=0x8F | 0xC0..=0xDF => {} // DMA, which sound drivers set up
            0x80 | 0xEB | 0xED => {}                      // written only to pass time
            0xF0 | 0xF1 | 0x3F2 => {}                     // x87 reset, floppy motor
            0x200..=0x207 => {}                           // joystick
            0x210..=0x26F | 0x280..=0x28F | 0x300..=0x36F | 0x388..=0x38B => {} // sound cards
            _ => self.report(Subject::Port(port)),
        }
    }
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
        let (cells, latches) = self.vga.lend(now)?;
        Some(Pixels { cells, latches, write_horizon: self.vga.write_horizon(now) })
    }

    fn take_back(&mut self, pixels: Pixels) {
        self.vga.take_back(pixels.cells, pixels.latches);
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
            // A Sound Blaster and a MIDI port fail every probe but are never busy, so a program that plays without
            // probing runs in silence and does not hang.
            0x22C | 0x24C => 0x7F,
            0x331 => 0xBF,
            0x71 => self.rescheduling(|board| board.cmos.read(now)),
            _ => {
                self.touch_absent_port(port);
                0xFF
            }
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
            _ if TRAP_PORTS.contains(&port) => self.attention = Some(Attention::Trap(port)),
            _ => self.touch_absent_port(port),
        }
    }

    fn needs_attention(&self) -> bool {
        self.attention.is_some()
    }

    fn stand_in(&mut self, registers: &Registers, ram: &[u8], now: u64) -> bool {
        // A service acts at the tick after its trap.
        registers.location() == self.video_stub && video::put_pixel_at_once(registers, ram, &mut self.vga, now + 1)
    }

    fn interrupt_requested(&self) -> bool {
        self.pic.is_requesting()
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        self.pic.acknowledge()
    }
}
