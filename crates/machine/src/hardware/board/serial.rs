//! COM1: its UART's wires to the interrupt controller, and its cable to the host.

use std::mem;

use super::Board;
use crate::Host;
use crate::hardware::devices::clock::{Clock, NEVER};
use crate::hardware::devices::pic::SERIAL_IRQ;
use crate::hardware::devices::uart::Uart;

pub(crate) const SERIAL_PORT: u16 = 0x3F8;
pub(super) const LAST_SERIAL_PORT: u16 = SERIAL_PORT + 7;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Serial {
    uart: Option<Uart>,
    /// The tick at which bytes next pass through the cable.
    next_exchange: u64,
    /// That, or an earlier one at which the UART acts by itself.
    pub(super) next_event: u64,
}

impl Serial {
    pub(super) fn new(is_present: bool) -> Serial {
        Serial { uart: is_present.then(Uart::new), next_exchange: NEVER, next_event: NEVER }
    }
}

impl Board {
    pub(crate) fn has_serial_port(&self) -> bool {
        self.serial.uart.is_some()
    }

    /// The line status, without the effects of reading it.
    pub(crate) fn serial_status(&self) -> Option<u8> {
        self.serial.uart.as_ref().map(Uart::line_status)
    }

    /// `register` counts from the first port.
    pub(crate) fn read_serial(&mut self, register: u16, now: u64) -> u8 {
        self.use_uart(|uart, _| uart.read(register, now)).unwrap_or(0xFF)
    }

    pub(crate) fn write_serial(&mut self, register: u16, value: u8, now: u64) {
        self.use_uart(|uart, _| uart.write(register, value, now));
        // A byte may pass straight on to the line. The request for the next is then a new one.
        self.advance_serial(now);
    }

    pub(crate) fn serial_backlog(&self) -> Vec<u8> {
        self.serial.uart.as_ref().map_or(Vec::new(), Uart::backlog)
    }

    pub(crate) fn plug_serial_cable(&mut self, is_connected: bool, now: u64) {
        let is_live = is_connected && self.has_serial_port();
        self.serial.next_exchange = if is_live { self.next_millisecond(now) } else { NEVER };
        self.use_uart(|uart, _| uart.set_connected(is_connected));
    }

    /// Follows a change of speed.
    pub(super) fn reschedule_exchange(&mut self, now: u64) {
        if (now + 1..NEVER).contains(&self.serial.next_exchange) {
            self.serial.next_exchange = self.next_millisecond(now);
            self.advance_serial(now);
        }
    }

    pub(crate) fn is_serial_exchange_due(&self, now: u64) -> bool {
        self.serial.next_exchange <= now
    }

    /// Gives the host what has been sent, and takes what has come.
    #[cold]
    pub(crate) fn exchange_serial(&mut self, host: &mut dyn Host, now: u64) {
        let millisecond = self.clock.cycles(now, 1000);
        self.serial.next_exchange = self.next_millisecond(now);
        self.use_uart(|uart, clock| {
            let received = host.serial(millisecond, &mem::take(&mut uart.sent));
            uart.receive(&received, now);
            uart.advance(clock, now);
        });
    }

    pub(super) fn advance_serial(&mut self, now: u64) {
        self.use_uart(|uart, clock| uart.advance(clock, now));
    }

    fn next_millisecond(&self, now: u64) -> u64 {
        self.clock.tick(self.clock.cycles(now, 1000) + 1, 1000)
    }

    fn use_uart<T>(&mut self, action: impl FnOnce(&mut Uart, Clock) -> T) -> Option<T> {
        let uart = self.serial.uart.as_mut()?;
        let was_interrupting = uart.is_interrupting();
        let result = action(uart, self.clock);
        self.serial.next_event = uart.next_event(self.clock).min(self.serial.next_exchange);
        self.pic.follow(SERIAL_IRQ, was_interrupting, uart.is_interrupting());
        Some(result)
    }
}
