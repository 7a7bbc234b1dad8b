//! The 16550A UART of a serial port, which has eight registers.
//!
//! Bytes take their time on the line, at the rate and in the format that the registers set. One that finds the receiver
//! full waits a while before it overruns, since many programs were only ever tried on emulators that are so kind.
//!
//! Not emulated: breaks, parity and framing errors, and the ring indicator but in loopback.

use std::collections::VecDeque;
use std::mem;

use super::clock::{Clock, NEVER};

// The registers, by their distance from the first port.
pub(crate) const DATA: u16 = 0;
pub(crate) const INTERRUPT_ENABLE: u16 = 1;
/// It is read for the cause of an interrupt, and written to set up the FIFOs.
const INTERRUPT_CAUSE: u16 = 2;
pub(crate) const LINE_CONTROL: u16 = 3;
pub(crate) const MODEM_CONTROL: u16 = 4;
pub(crate) const LINE_STATUS: u16 = 5;
pub(crate) const MODEM_STATUS: u16 = 6;

// Bits of the interrupt enable register.
const ON_DATA: u8 = 0x01;
const ON_ROOM: u8 = 0x02;
const ON_ERROR: u8 = 0x04;
const ON_MODEM: u8 = 0x08;

// The causes of an interrupt, from the most urgent down.
const ERROR: u8 = 0x06;
const DATA_CAME: u8 = 0x04;
const DATA_IS_STALE: u8 = 0x0C;
const ROOM_CAME: u8 = 0x02;
const MODEM_CHANGED: u8 = 0x00;
const NO_CAUSE: u8 = 0x01;
/// Shown with any of them.
const FIFOS_ARE_ON: u8 = 0xC0;

/// While this bit of the line control is set, the first two ports hold the divisor.
pub(crate) const DIVISOR_LATCH: u8 = 0x80;
const EIGHT_BITS_NO_PARITY: u8 = 0x03;

// Bits of the modem control.
pub(crate) const TERMINAL_READY: u8 = 0x01;
pub(crate) const REQUEST_TO_SEND: u8 = 0x02;
const OUT_1: u8 = 0x04;
/// On a PC this joins the chip to its IRQ line.
const OUT_2: u8 = 0x08;
const LOOPBACK: u8 = 0x10;

// Bits of the line status.
pub(crate) const HAS_DATA: u8 = 0x01;
const OVERRUN: u8 = 0x02;
pub(crate) const HAS_ROOM: u8 = 0x20;
const ALL_SENT: u8 = 0x40;

// Bits of the modem status. The four below them say which have changed.
pub(crate) const CLEAR_TO_SEND: u8 = 0x10;
pub(crate) const SET_READY: u8 = 0x20;
const RING: u8 = 0x40;
const CARRIER: u8 = 0x80;

/// The bits per second with a divisor of 1.
pub(crate) const FASTEST_RATE: u64 = 115_200;
const FIFO_LENGTH: usize = 16;
/// How many milliseconds the receiver may stay full before it overruns.
const PATIENCE: u64 = 100;
/// If the other end is the faster, this many bytes may wait on the line.
const LONGEST_LINE: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Uart {
    divisor: [u8; 2],
    interrupt_enable: u8,
    line_control: u8,
    modem_control: u8,
    modem_status: u8,
    scratch: u8,
    /// While the FIFOs are on, how many bytes must have come for an interrupt.
    trigger: Option<usize>,
    is_connected: bool,

    /// Bytes that the guest has written, and that wait for the line.
    to_send: VecDeque<u8>,
    /// When the byte that is on the line will have left.
    sending_until: Option<u64>,
    room_is_news: bool,
    /// Bytes that have set off down the cable.
    pub(crate) sent: Vec<u8>,

    /// Bytes that are on their way in, and the earliest tick for the next.
    line: VecDeque<u8>,
    next_arrival: u64,
    received: VecDeque<u8>,
    last_read: u8,
    /// When a byte last came in or was read, not counting overruns.
    last_movement: u64,
    is_stale: bool,
    has_overrun: bool,
}

impl Uart {
    /// At 9600 bits per second.
    pub(crate) fn new() -> Uart {
        Uart { divisor: [12, 0], line_control: EIGHT_BITS_NO_PARITY, ..Uart::default() }
    }

    pub(crate) fn read(&mut self, register: u16, now: u64) -> u8 {
        match register {
            DATA | INTERRUPT_ENABLE if self.line_control & DIVISOR_LATCH != 0 => self.divisor[usize::from(register)],
            DATA => {
                if let Some(byte) = self.received.pop_front() {
                    (self.last_read, self.last_movement, self.is_stale) = (byte, now, false);
                    self.next_arrival = self.next_arrival.max(now + 1);
                }
                self.last_read
            }
            INTERRUPT_ENABLE => self.interrupt_enable,
            INTERRUPT_CAUSE => {
                let cause = self.cause();
                self.room_is_news &= cause != ROOM_CAME;
                cause | self.trigger.map_or(0, |_| FIFOS_ARE_ON)
            }
            LINE_CONTROL => self.line_control,
            MODEM_CONTROL => self.modem_control,
            LINE_STATUS => {
                let status = self.line_status();
                self.has_overrun = false;
                status
            }
            MODEM_STATUS => {
                let status = self.modem_status;
                self.modem_status &= 0xF0;
                status
            }
            _ => self.scratch,
        }
    }

    pub(crate) fn write(&mut self, register: u16, value: u8, now: u64) {
        match register {
            DATA | INTERRUPT_ENABLE if self.line_control & DIVISOR_LATCH != 0 => {
                self.divisor[usize::from(register)] = value;
            }
            DATA => {
                // With no room, it takes the place of the one before.
                self.to_send.truncate(self.capacity() - 1);
                self.to_send.push_back(value);
                self.room_is_news = false;
                self.sending_until.get_or_insert(now);
            }
            INTERRUPT_ENABLE => {
                self.room_is_news |= value & !self.interrupt_enable & ON_ROOM != 0 && self.to_send.is_empty();
                self.interrupt_enable = value & 0x0F;
            }
            INTERRUPT_CAUSE => self.control_fifos(value, now),
            LINE_CONTROL => self.line_control = value,
            MODEM_CONTROL => {
                self.modem_control = value & 0x1F;
                self.follow_modem_lines();
            }
            LINE_STATUS | MODEM_STATUS => {}
            _ => self.scratch = value,
        }
    }

    pub(crate) fn line_status(&self) -> u8 {
        let bit = |bit, is_set| if is_set { bit } else { 0 };
        bit(HAS_DATA, !self.received.is_empty())
            | bit(OVERRUN, self.has_overrun)
            | bit(HAS_ROOM, self.to_send.is_empty())
            | bit(ALL_SENT, self.sending_until.is_none())
    }

    /// All that has been written for the cable, and that the host has yet to take.
    pub(crate) fn backlog(&self) -> Vec<u8> {
        let waiting = self.to_send.iter().filter(|_| self.modem_control & LOOPBACK == 0);
        self.sent.iter().chain(waiting).copied().collect()
    }

    pub(crate) fn is_interrupting(&self) -> bool {
        self.modem_control & OUT_2 != 0 && self.cause() != NO_CAUSE
    }

    pub(crate) fn set_connected(&mut self, is_connected: bool) {
        self.is_connected = is_connected;
        self.follow_modem_lines();
    }

    /// Takes bytes from the cable, the first of which is in at the tick `arrival`.
    pub(crate) fn receive(&mut self, bytes: &[u8], arrival: u64) {
        if self.line.is_empty() && !bytes.is_empty() {
            self.next_arrival = self.next_arrival.max(arrival);
        }
        let room = LONGEST_LINE - self.line.len();
        self.has_overrun |= bytes.len() > room;
        self.line.extend(bytes.iter().take(room));
    }

    /// The next tick at which it acts by itself.
    pub(crate) fn next_event(&self, clock: Clock) -> u64 {
        self.sending_until.unwrap_or(NEVER).min(self.arrival(clock)).min(self.staleness(clock))
    }

    /// Does what is due by `now`.
    pub(crate) fn advance(&mut self, clock: Clock, now: u64) {
        while let Some(end) = self.sending_until.take_if(|end| *end <= now) {
            self.send_next(clock, end);
        }
        while let arrival = self.arrival(clock)
            && arrival <= now
            && let Some(byte) = self.line.pop_front()
        {
            self.next_arrival = arrival + self.byte_time(clock);
            if self.received.len() < self.capacity() {
                self.received.push_back(byte);
                self.last_movement = arrival;
            } else {
                self.overrun(byte);
            }
        }
        self.is_stale |= self.staleness(clock) <= now;
    }

    /// All that has waited in vain is lost. Without a FIFO, the newest byte is the one that stays.
    fn overrun(&mut self, byte: u8) {
        let newest = mem::take(&mut self.line).pop_back().unwrap_or(byte);
        if self.trigger.is_none() {
            self.received = [newest].into();
        }
        self.has_overrun = true;
    }

    fn arrival(&self, clock: Clock) -> u64 {
        match (self.line.is_empty(), self.received.len() < self.capacity()) {
            (true, _) => NEVER,
            (false, true) => self.next_arrival,
            (false, false) => self.next_arrival.max(self.last_movement + clock.milliseconds(PATIENCE)),
        }
    }

    /// Bytes that are too few for the trigger interrupt all the same, once the time of four has passed.
    fn staleness(&self, clock: Clock) -> u64 {
        let is_waiting = self.trigger.is_some() && !self.received.is_empty() && !self.is_stale;
        if is_waiting { self.last_movement + 4 * self.byte_time(clock) } else { NEVER }
    }

    fn send_next(&mut self, clock: Clock, now: u64) {
        let Some(byte) = self.to_send.pop_front() else { return };
        let (byte, end) = (byte & 0xFF >> (8 - self.data_bits()), now + self.byte_time(clock));
        (self.sending_until, self.room_is_news) = (Some(end), self.to_send.is_empty());
        if self.modem_control & LOOPBACK != 0 {
            self.receive(&[byte], end);
        } else if self.is_connected {
            self.sent.push(byte);
        }
    }

    fn control_fifos(&mut self, value: u8, now: u64) {
        let [turns_on, clears_received, clears_to_send] = [0, 1, 2].map(|bit| value >> bit & 1 != 0);
        let switches = turns_on != self.trigger.is_some();
        self.trigger = turns_on.then_some([1, 4, 8, 14][usize::from(value >> 6)]);
        if switches || turns_on && clears_received {
            self.received.clear();
            (self.is_stale, self.next_arrival) = (false, self.next_arrival.max(now + 1));
        }
        if switches || turns_on && clears_to_send {
            self.room_is_news |= !mem::take(&mut self.to_send).is_empty();
        }
    }

    fn follow_modem_lines(&mut self) {
        const LOOPS: [(u8, u8); 4] =
            [(REQUEST_TO_SEND, CLEAR_TO_SEND), (TERMINAL_READY, SET_READY), (OUT_1, RING), (OUT_2, CARRIER)];
        let lines = match (self.modem_control & LOOPBACK != 0, self.is_connected) {
            (true, _) => LOOPS.iter().filter(|wire| self.modem_control & wire.0 != 0).map(|wire| wire.1).sum(),
            (false, true) => CLEAR_TO_SEND | SET_READY | CARRIER,
            (false, false) => 0,
        };
        // Only the end of a ring counts as a change.
        let changes = (lines ^ self.modem_status) & !(lines & RING);
        self.modem_status = lines | changes >> 4 | self.modem_status & 0x0F;
    }

    fn cause(&self) -> u8 {
        let causes = [
            (ERROR, ON_ERROR, self.has_overrun),
            (DATA_CAME, ON_DATA, self.received.len() >= self.trigger.unwrap_or(1)),
            (DATA_IS_STALE, ON_DATA, self.is_stale),
            (ROOM_CAME, ON_ROOM, self.room_is_news),
            (MODEM_CHANGED, ON_MODEM, self.modem_status & 0x0F != 0),
        ];
        let first = causes.into_iter().find(|&(_, switch, holds)| holds && self.interrupt_enable & switch != 0);
        first.map_or(NO_CAUSE, |(cause, ..)| cause)
    }

    fn capacity(&self) -> usize {
        self.trigger.map_or(1, |_| FIFO_LENGTH)
    }

    fn data_bits(&self) -> u8 {
        5 + (self.line_control & 3)
    }

    /// The ticks for a start bit, the data, any parity, and one or two stop bits.
    fn byte_time(&self, clock: Clock) -> u64 {
        let bits = 2 + self.data_bits() + (self.line_control >> 3 & 1) + (self.line_control >> 2 & 1);
        let divisor = u64::from(u16::from_le_bytes(self.divisor).wrapping_sub(1)) + 1;
        clock.span(u64::from(bits) * divisor, FASTEST_RATE)
    }
}
