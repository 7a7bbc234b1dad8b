//! What port accesses mean.

use std::borrow::Cow;

use vgarun_machine::Machine;

use super::sound;

fn name(port: u16) -> Option<&'static str> {
    Some(match port {
        0x20 | 0xA0 => "interrupt controller command",
        0x21 | 0xA1 => "interrupt mask",
        0x40 => "timer 0 count",
        0x42 => "speaker timer count",
        0x43 => "timer mode",
        0x60 => "keyboard data",
        0x61 => "speaker control",
        0x64 => "keyboard status",
        0x70 => "CMOS index",
        0x71 => "CMOS data",
        0x201 => "joystick timers",
        0x3C0 | 0x3C1 => "attribute controller",
        0x3C2 | 0x3CC => "miscellaneous output",
        0x3C4 => "sequencer index",
        0x3C5 => "sequencer data",
        0x3C6 => "DAC mask",
        0x3C7 => "DAC read index",
        0x3C8 => "DAC write index",
        0x3C9 => "DAC data",
        0x3CE => "graphics controller index",
        0x3CF => "graphics controller data",
        0x3B4 | 0x3D4 => "CRT controller index",
        0x3B5 | 0x3D5 => "CRT controller data",
        0x3F8 => "serial data, or divisor low",
        0x3F9 => "serial interrupt enable, or divisor high",
        0x3FA => "serial FIFO control",
        0x3FB => "serial line control",
        0x3FC => "serial modem control",
        0x3FE => "serial modem status",
        0x3FF => "serial scratch register",
        _ => return None,
    })
}

pub(crate) fn port_read(port: u16, value: u32) -> Option<Cow<'static, str>> {
    let words = match (port, value & 0x09) {
        (0x3BA | 0x3DA, 0) => "beam in the picture",
        (0x3BA | 0x3DA, 1) => "beam outside the picture",
        (0x3BA | 0x3DA, _) => "vertical retrace",
        (0x201, _) => "joystick timers and buttons",
        (0x3FA, _) => serial_interrupt(value),
        (0x3FD, _) => serial_status(value),
        _ => return name(port).map(Cow::from).or_else(|| sound::read(port, value as u8)),
    };
    Some(words.into())
}

fn serial_interrupt(cause: u32) -> &'static str {
    match cause & 0x07 {
        0x00 => "serial interrupt: a modem line changed",
        0x02 => "serial interrupt: room to send",
        0x04 => "serial interrupt: a byte has come",
        0x06 => "serial interrupt: a byte was lost",
        _ => "no serial interrupt",
    }
}

fn serial_status(status: u32) -> &'static str {
    match status & 0x21 {
        0x00 => "serial port: nothing has come, no room to send",
        0x01 => "serial port: a byte has come, no room to send",
        0x20 => "serial port: nothing has come, room to send",
        _ => "serial port: a byte has come, room to send",
    }
}

fn serial_format(control: u8) -> String {
    if control & 0x80 != 0 {
        return "serial divisor next".into();
    }
    let parity = ["no", "odd", "no", "even", "no", "mark", "no", "space"][usize::from(control >> 3 & 7)];
    format!("serial format: {} data bits, {parity} parity, {} stop", 5 + (control & 3), 1 + (control >> 2 & 1))
}

/// `machine` is as it stands after the write.
pub(crate) fn port_written(port: u16, size: u8, value: u32, machine: &Machine) -> Option<Cow<'static, str>> {
    let words = match (port, size, value as u8) {
        (0x3C9, 1, _) => {
            let (entry, next) = machine.vga().dac_write_position();
            let (entry, component) = if next == 0 { (entry.wrapping_sub(1), 2) } else { (entry, next - 1) };
            return Some(format!("DAC entry {entry} {}", ["red", "green", "blue"][usize::from(component)]).into());
        }
        (0x3FB, 1, control) => return Some(serial_format(control).into()),
        // A word sets a register's index and its value together.
        (0x3C4, 2, 0x02) => "map mask",
        (0x3C4, 2, 0x04) => "memory mode",
        (0x3C4, 2, _) => "sequencer register",
        (0x3CE, 2, 0x00) => "set/reset",
        (0x3CE, 2, 0x04) => "read map",
        (0x3CE, 2, 0x05) => "graphics mode",
        (0x3CE, 2, 0x08) => "bit mask",
        (0x3CE, 2, _) => "graphics controller register",
        (0x3D4, 2, 0x0C) => "start address high",
        (0x3D4, 2, 0x0D) => "start address low",
        (0x3D4, 2, _) => "CRT controller register",
        _ => {
            let of_sound = || sound::written(port, size, value as u8, machine.sound_latches());
            return name(port).map(Cow::from).or_else(of_sound);
        }
    };
    Some(words.into())
}
