//! INT 11h, 12h and 15h: what the PC has, timed waits and the joysticks.

use super::data;
use crate::FarAddress;
use crate::hardware::devices::game_port::{FULL_LEAN, GamePort};
use crate::hardware::devices::pic::RTC_IRQ;
use crate::software::call::{CARRY_FLAG, Call};

const UNSUPPORTED: u8 = 0x86;
const WAIT_RUNNING: u8 = 0x01;
const WAIT_OVER: u8 = 0x80;

pub(crate) fn equipment(call: &mut Call) {
    let equipment = call.word(data::EQUIPMENT);
    call.registers.set_ax(equipment);
}

pub(crate) fn memory_size(call: &mut Call) {
    let kilobytes = call.word(data::MEMORY_KILOBYTES);
    call.registers.set_ax(kilobytes);
}

/// INT 15h. The ROM builds function 86h on 83h.
pub(crate) fn service(call: &mut Call) {
    let mut succeeded = true;
    match call.registers.ah() {
        // The keyboard intercept: carry stays set, which keeps the key.
        0x4F => return,
        0x83 if call.registers.al() == 1 => {
            call.set_byte(data::WAIT_STATE, 0);
            call.board.cmos.set_periodic(false, call.now);
        }
        0x83 => succeeded = start_wait(call),
        0x24 => address_line_20(call),
        0x90 | 0x91 => call.registers.set_ah(0), // the hooks for multitaskers
        0x88 => call.registers.set_ax(0),        // extended memory, of which there is none
        0x84 if let Some(port) = &call.board.game_port => succeeded = joystick(&port.clone(), call),
        // Probes for power management, a joystick, a configuration table, a BIOS data extension and a memory map.
        0x53 | 0x84 | 0xC0 | 0xC1 | 0xE8 => {
            call.registers.set_ah(UNSUPPORTED);
            succeeded = false;
        }
        _ => {
            call.refuse(0x15);
            return call.registers.set_ah(UNSUPPORTED);
        }
    }
    call.return_flag(CARRY_FLAG, !succeeded);
}

/// Gives the buttons if DX is 0, and else the axes: from 1 to 255, or 0 with no stick. It fails if there is none at all.
fn joystick(port: &GamePort, call: &mut Call) -> bool {
    if call.registers.dx() == 0 {
        call.registers.set_ax((port.read(call.now) & 0xF0).into());
    } else {
        let scale = |lean: i8| (128 + i16::from(lean) * 127 / i16::from(FULL_LEAN)) as u16;
        call.answer(port.axes.map(|lean| lean.map_or(0, scale)));
    }
    port.is_in_use()
}

fn address_line_20(call: &mut Call) {
    match call.registers.al() {
        on @ (0 | 1) => call.board.keyboard.a20 = on == 1,
        2 => call.registers.set_al(call.board.keyboard.a20.into()),
        _ => call.registers.set_bx(0b11), // both the keyboard controller and port 92h can switch it
    }
    call.registers.set_ah(0);
}

/// Has the ROM's IRQ 8 handler set the top bit of the byte at ES:BX after CX:DX microseconds.
fn start_wait(call: &mut Call) -> bool {
    if call.byte(data::WAIT_STATE) & WAIT_RUNNING != 0 {
        return false;
    }
    if call.cx_dx() == 0 {
        let flag = call.byte(call.es_bx());
        call.set_byte(call.es_bx(), flag | WAIT_OVER);
        return true;
    }
    call.set_pointer(data::WAIT_FLAG_POINTER, FarAddress::new(call.registers.es(), call.registers.bx()));
    call.set_dword(data::WAIT_MICROSECONDS, call.cx_dx());
    call.set_byte(data::WAIT_STATE, WAIT_RUNNING);
    call.board.cmos.set_periodic(true, call.now);
    call.board.pic.unmask(RTC_IRQ);
    true
}
