//! The motherboard of an AT: its devices, and the wires between them.

mod bus;
mod countdown;
pub(crate) mod memory_map;
mod serial;
mod sound;

use vgarun_vga::Vga;

use super::devices::clock::{Clock, NEVER};
use super::devices::cmos::Cmos;
use super::devices::game_port::GamePort;
use super::devices::keyboard::Keyboard;
use super::devices::pic::{KEYBOARD_IRQ, Pic, RTC_IRQ, TIMER_IRQ};
use super::devices::pit::{self, Pit};
use super::devices::speaker::Speaker;
use super::workbench::Workbench;
use crate::interface::notice::{Reported, Subject};
use crate::{Config, Device, Host, Revision};
pub(crate) use bus::{StandIn, TRAP_PORTS};
pub(crate) use countdown::Countdown;
pub(crate) use serial::SERIAL_PORT;
use serial::Serial;
pub(crate) use sound::PRINTER_PORT;
use sound::SoundCards;

// Bits of port 61h.
const TIMER_2_GATE: u8 = 0x01;
const SPEAKER_ON: u8 = 0x02;
const REFRESH: u8 = 0x10;
const TIMER_2_OUTPUT: u8 = 0x20;
/// The timer cycles between memory refreshes, each of which flips [`REFRESH`].
const REFRESH_CYCLES: u64 = 18;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Board {
    pub(crate) revision: Revision,
    pub(crate) clock: Clock,
    pub(crate) vga: Vga,
    pub(crate) pic: Pic,
    pub(crate) keyboard: Keyboard,
    pub(crate) cmos: Cmos,
    pit: Pit,
    speaker: Speaker,
    sound: SoundCards,
    serial: Serial,
    pub(crate) game_port: Option<GamePort>,
    /// Only a program for emu8086 has one.
    pub(crate) workbench: Option<Box<Workbench>>,
    port_61: u8,
    next_timer_interrupt: u64,
    /// A real PC has none, since its services take time.
    stand_in: Option<StandIn>,
    pub(crate) reported: Reported,
    pub(crate) status_reads: Countdown,
    /// Until this tick a card or a service is at work, and the processor waits.
    pub(crate) busy_until: u64,
    /// Set when a port access needs the run loop, which clears it.
    pub(crate) attention: Option<Attention>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Attention {
    /// An event has moved, or an interrupt or address line has changed.
    Schedule,
    Trap(u16),
    /// A byte for the host's console.
    Print(u8),
    Unsupported(Subject),
}

impl Board {
    pub(crate) fn new(revision: Revision, config: &Config, stand_in: Option<StandIn>) -> Board {
        let clock = Clock::new(config.speed);
        let mut board = Board {
            revision,
            clock,
            vga: Vga::new(config.speed),
            pic: Pic::new(),
            keyboard: Keyboard::new(clock),
            cmos: Cmos::new(clock, config.clock),
            pit: Pit::new(),
            speaker: Speaker::default(),
            sound: SoundCards::new(config),
            serial: Serial::new(config.devices.contains(&Device::Serial)),
            game_port: config.devices.contains(&Device::Joystick).then(GamePort::default),
            workbench: None,
            port_61: 0,
            next_timer_interrupt: NEVER,
            stand_in,
            reported: Reported::default(),
            status_reads: Countdown::default(),
            busy_until: 0,
            attention: None,
        };
        board.schedule_timer(0);
        board
    }

    /// Changes the ticks in a second, at the start of a frame. The devices keep their own pace.
    pub(crate) fn set_speed(&mut self, speed: u64, now: u64) {
        self.clock = self.clock.with_speed(speed, now);
        self.keyboard.clock = self.clock;
        self.cmos.set_clock(self.clock, now);
        self.vga.set_speed(speed);
        self.schedule_timer(now);
        self.schedule_fetch();
        self.reschedule_exchange(now);
    }

    /// The next tick at which a device acts by itself.
    pub(crate) fn next_event(&self) -> u64 {
        self.vga
            .frame_end()
            .min(self.next_timer_interrupt)
            .min(self.keyboard.next_event())
            .min(self.cmos.next_event())
            .min(self.sound.next_fetch)
            .min(self.serial.next_event)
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
        if self.serial.next_event <= now {
            self.advance_serial(now);
        }
        let finishes_frame = self.vga.frame_end() <= now;
        if finishes_frame {
            self.vga.finish_frame();
            self.finish_sound_of_frame(now);
        }
        finishes_frame
    }

    /// Whether a key is on its way to the processor.
    pub(crate) fn has_keys_coming(&self) -> bool {
        self.keyboard.is_sending() || self.pic.is_pending(KEYBOARD_IRQ)
    }

    pub(crate) fn ring_bell(&mut self, now: u64) {
        self.speaker.ring_bell(&self.pit.counters[2], self.timer_time(now));
    }

    /// After an instruction: logs what it has made a virtual device do, and waits until that is done.
    pub(crate) fn tend_workbench(&mut self, host: &mut dyn Host, now: u64) {
        let Some(workbench) = &mut self.workbench else { return };
        if let Some(deed) = workbench.act(self.clock.cycles(now, 1000)) {
            host.print(&deed.log);
            self.busy_until = self.busy_until.max(now + self.clock.milliseconds(deed.milliseconds));
        }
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
}
