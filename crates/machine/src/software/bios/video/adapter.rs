//! The adapter's options, and questions about it: functions 12h, 1Ah and 1Bh.

use vgarun_cpu::{FarAddress, Registers};

use super::modes::Layout;
use super::screen::Screen;
use super::{Unsupported, Video, data_area as data, ports, rom};

const VGA_WITH_COLOUR_MONITOR: u8 = 0x08;
const MEMORY_256_KB: u8 = 3;

/// Function 1Ah. There is one display, whatever a program claims.
pub(super) fn display_combination(registers: &mut Registers) {
    if registers.al() == 0 {
        registers.set_bx(VGA_WITH_COLOUR_MONITOR.into());
    }
    registers.set_al(0x1A);
}

impl Video<'_> {
    /// Function 12h. In the switches, AL is 0 for on and 1 for off.
    pub(super) fn option_service(&mut self, registers: &mut Registers) -> Result<(), Unsupported> {
        const SCREEN_OFF: u8 = 0x20;
        let off = registers.al() != 0;
        match registers.bl() {
            0x10 => {
                let monochrome = self.crtc_port() != 0x3D4;
                registers.set_bx(u16::from_be_bytes([monochrome.into(), MEMORY_256_KB]));
                registers.set_cx((self.memory.read(data::SWITCHES) & 0x0F).into());
                return Ok(());
            }
            0x20 => return Ok(()), // Chooses a print-screen routine, and there is no printer.
            0x30 => {
                self.set_flag(data::OPTIONS, data::TEXT_200_LINES, registers.al() == 0);
                self.set_flag(data::OPTIONS, data::TEXT_400_LINES, registers.al() >= 2);
            }
            0x31 => self.set_flag(data::OPTIONS, data::KEEP_PALETTE, off),
            0x32 if !off => {} // The card is always switched on.
            0x33 => self.set_flag(data::OPTIONS, data::SUM_TO_GREY, !off),
            0x34 => self.set_flag(data::CONTROL, data::LITERAL_CURSOR, off),
            0x36 => self.set_bits(ports::CLOCKING_MODE, SCREEN_OFF, if off { SCREEN_OFF } else { 0 }),
            other => return Err(Unsupported::Subfunction(0x12, other)),
        }
        registers.set_al(0x12);
        Ok(())
    }

    /// Function 1Bh: fills 64 bytes at ES:DI.
    pub(super) fn report_state(&mut self, registers: &mut Registers) {
        let mode = Screen::new(self.memory, 0).mode;
        let (lines, repeats) = self.raster();
        let lines = if mode.layout == Layout::Text { lines / repeats } else { mode.lines };
        let lines_code = [200, 350, 400].into_iter().filter(|&fewer| fewer < lines).count() as u8;
        let maps = self.get(ports::CHARACTER_MAP_SELECT);
        let font_blocks = [maps & 3 | maps >> 2 & 4, maps >> 2 & 3 | maps >> 3 & 4];
        let options = self.memory.read(data::OPTIONS) & 0x0F
            | u8::from(!self.flag(data::CONTROL, data::LITERAL_CURSOR)) << 4
            | self.memory.read(data::CGA_MODE) & data::BLINKING;

        let mut state = Vec::new();
        state.extend([rom::CAPABILITIES.offset, rom::CAPABILITIES.segment].map(u16::to_le_bytes).as_flattened());
        state.extend((data::MODE..=data::CGA_COLOURS).map(|address| self.memory.read(address)));
        state.push(self.memory.read(data::LAST_ROW).wrapping_add(1));
        state.extend(self.memory.word(data::CHARACTER_HEIGHT).to_le_bytes());
        state.extend([VGA_WITH_COLOUR_MONITOR, 0]);
        state.extend(mode.colours.to_le_bytes());
        state.extend([mode.pages, lines_code, font_blocks[0], font_blocks[1], options, 0, 0, 0, MEMORY_256_KB]);
        state.resize(64, 0);
        self.write_buffer(FarAddress::new(registers.es(), registers.di()), &state);
        registers.set_al(0x1B);
    }
}
