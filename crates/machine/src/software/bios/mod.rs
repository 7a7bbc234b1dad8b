//! The half of the BIOS that is written in Rust. The other half is the 8086 code in `roms/`. Both follow IBM's
//! *PS/2 and PC BIOS Interface Technical Reference*.

pub(crate) mod disk;
pub(crate) mod keys;
pub(crate) mod rom;
pub(crate) mod serial;
pub(crate) mod system;
pub(crate) mod time;
pub(crate) mod video;

use vgarun_cpu::Registers;

use crate::hardware::board::PRINTER_PORT;
use crate::hardware::devices::cmos::EQUIPMENT;
use crate::interface::Fix;
use crate::software::call::Call;
use crate::{Config, Device, Model};

// Bits of the equipment word.
const X87: u16 = 0x0002;
const ONE_SERIAL_PORT: u16 = 0x0200;
const GAME_PORT: u16 = 0x1000;
const ONE_PRINTER_PORT: u16 = 0x4000;

/// Addresses in the BIOS data area.
pub(crate) mod data {
    pub(crate) const SERIAL_PORTS: u32 = 0x400;
    pub(crate) const PRINTER_PORTS: u32 = 0x408;
    pub(crate) const EQUIPMENT: u32 = 0x410;
    pub(crate) const MEMORY_KILOBYTES: u32 = 0x413;
    pub(crate) const SHIFT_STATE: u32 = 0x417;
    pub(crate) const LEFT_KEYS: u32 = 0x418;
    pub(crate) const KEY_HEAD: u32 = 0x41A;
    pub(crate) const KEY_TAIL: u32 = 0x41C;
    pub(crate) const DISK_STATUS: u32 = 0x441;
    pub(crate) const TICKS: u32 = 0x46C;
    pub(crate) const PAST_MIDNIGHT: u32 = 0x470;
    pub(crate) const SERIAL_TIMEOUTS: u32 = 0x47C;
    pub(crate) const KEY_BUFFER_START: u32 = 0x480;
    pub(crate) const KEY_BUFFER_END: u32 = 0x482;
    pub(crate) const KEYBOARD_KIND: u32 = 0x496;
    pub(crate) const WAIT_FLAG_POINTER: u32 = 0x498;
    pub(crate) const WAIT_MICROSECONDS: u32 = 0x49C;
    pub(crate) const WAIT_STATE: u32 = 0x4A0;
}

pub(crate) fn power_on(call: &mut Call, config: &Config) {
    let has = |device| config.devices.contains(&device);
    let options = [
        (config.model == Model::I386, X87),
        (has(Device::Serial), ONE_SERIAL_PORT),
        (has(Device::Joystick), GAME_PORT),
        (has(Device::Covox), ONE_PRINTER_PORT),
    ];
    let options: u16 = options.iter().filter(|option| option.0).map(|option| option.1).sum();
    call.set_word(data::EQUIPMENT, u16::from(EQUIPMENT) | options);
    if has(Device::Serial) {
        serial::power_on(call);
    }
    if has(Device::Covox) {
        call.set_word(data::PRINTER_PORTS, PRINTER_PORT);
    }
    call.set_word(data::MEMORY_KILOBYTES, 640);
    keys::power_on(call);
    time::set_time_of_day(call, config.clock.time());
    video::power_on(call.memory, &mut call.board.vga);
    if !call.lacks(Fix::VideoTables) {
        video::tables::install(call.memory);
    }
}

/// The ticks that setting a video mode takes.
pub(crate) const MODE_SET_DURATION: u64 = 16_000;

/// The ticks that printing a character takes, counting a line feed as a scroll.
pub(crate) fn character_duration(character: u8) -> u64 {
    if character == b'\n' { 1_000 } else { 20 }
}

/// The ticks that any other INT 10h call takes, roughly in step with the memory that it fills.
pub(crate) fn video_duration(registers: &Registers) -> u64 {
    match registers.ah() {
        0x06 | 0x07 | 0x11 => character_duration(b'\n'),
        0x09 | 0x0A | 0x13 => u64::from(registers.cx()) * character_duration(b' '),
        0x0E => character_duration(registers.al()),
        0x10 if matches!(registers.al(), 0x12 | 0x17 | 0x1B) => registers.cx().into(),
        _ => 0,
    }
}
