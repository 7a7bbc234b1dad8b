//! INT 14h: the serial port, a byte at a time and without interrupts.

use super::{data, rom};
use crate::hardware::board::SERIAL_PORT;
use crate::hardware::devices::uart::{
    CLEAR_TO_SEND, DATA, DIVISOR_LATCH, FASTEST_RATE, HAS_DATA, HAS_ROOM, INTERRUPT_ENABLE, LINE_CONTROL, LINE_STATUS,
    MODEM_CONTROL, MODEM_STATUS, REQUEST_TO_SEND, SET_READY, TERMINAL_READY,
};
use crate::software::call::Call;

/// Function 0 chooses among these by the top three bits of AL.
const RATES: [u64; 8] = [110, 150, 300, 600, 1200, 2400, 4800, 9600];
/// The rest of AL is the line control.
const FORMAT_BITS: u8 = 0x1F;
const ERROR_BITS: u8 = 0x1E;
const TIMED_OUT: u8 = 0x80;
/// A call that waits looks at the port this many times a second.
const LOOKS_PER_SECOND: u64 = 10_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SerialBios {
    /// The call that is waiting, known by its stack pointer, and the tick at which it gives up.
    wait: Option<(u16, u64)>,
}

pub(super) fn power_on(call: &mut Call) {
    call.set_word(data::SERIAL_PORTS, SERIAL_PORT);
    call.set_byte(data::SERIAL_TIMEOUTS, 1);
}

impl SerialBios {
    pub(crate) fn service(&mut self, call: &mut Call) {
        let number = u32::from(call.registers.dx());
        if number > 3 || call.word(data::SERIAL_PORTS + 2 * number) != SERIAL_PORT {
            return call.registers.set_ah(TIMED_OUT);
        }
        match call.registers.ah() {
            0 => {
                initialise(call);
                status(call);
            }
            1 => {
                raise_lines(call, TERMINAL_READY | REQUEST_TO_SEND);
                if let Some(status) = self.wait_for(call, SET_READY | CLEAR_TO_SEND, HAS_ROOM) {
                    call.board.write_serial(DATA, call.registers.al(), call.now);
                    call.registers.set_ah(status);
                }
            }
            2 => {
                raise_lines(call, TERMINAL_READY);
                if let Some(status) = self.wait_for(call, SET_READY, HAS_DATA) {
                    let byte = call.board.read_serial(DATA, call.now);
                    call.registers.set_ax(u16::from_le_bytes([byte, status & ERROR_BITS]));
                }
            }
            3 => status(call),
            // Programs ask with this one for a FOSSIL driver. Unchanged registers say that there is none.
            4 => {}
            _ => call.refuse(0x14),
        }
    }

    /// The line status, if it and the modem's have those bits. If not, the call is made again until its time is up.
    fn wait_for(&mut self, call: &mut Call, modem_bits: u8, line_bit: u8) -> Option<u8> {
        let stack = call.registers.sp();
        let earlier = self.wait.take_if(|wait| wait.0 == stack);
        let is_ready = call.board.read_serial(MODEM_STATUS, call.now) & modem_bits == modem_bits
            && call.board.serial_status().is_some_and(|status| status & line_bit != 0);
        if is_ready {
            return Some(call.board.read_serial(LINE_STATUS, call.now));
        }
        let seconds = call.byte(data::SERIAL_TIMEOUTS + u32::from(call.registers.dx()));
        let end = earlier.map_or(call.now + call.board.clock.span(seconds.into(), 1), |wait| wait.1);
        if call.now < end {
            self.wait = Some((stack, end));
            call.duration += call.board.clock.span(1, LOOKS_PER_SECOND);
            rom::repeat_trap(call.registers);
        } else {
            let status = call.board.read_serial(LINE_STATUS, call.now);
            call.registers.set_ah(status | TIMED_OUT);
        }
        None
    }
}

fn initialise(call: &mut Call) {
    let setting = call.registers.al();
    let [low, high, ..] = (FASTEST_RATE / RATES[usize::from(setting >> 5)]).to_le_bytes();
    let divisor = [(LINE_CONTROL, DIVISOR_LATCH), (DATA, low), (INTERRUPT_ENABLE, high)];
    for (register, value) in divisor.into_iter().chain([(LINE_CONTROL, setting & FORMAT_BITS), (INTERRUPT_ENABLE, 0)]) {
        call.board.write_serial(register, value, call.now);
    }
}

fn raise_lines(call: &mut Call, lines: u8) {
    let control = call.board.read_serial(MODEM_CONTROL, call.now);
    call.board.write_serial(MODEM_CONTROL, control | lines, call.now);
}

fn status(call: &mut Call) {
    let both = [MODEM_STATUS, LINE_STATUS].map(|register| call.board.read_serial(register, call.now));
    call.registers.set_ax(u16::from_le_bytes(both));
}
