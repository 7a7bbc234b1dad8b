//! Saving and restoring the video state: function 1Ch. Each BIOS has a layout of its own for the buffer.

use vgarun_cpu::{FarAddress, Registers};

use super::ports::{PEL_MASK, REGISTER_COUNT};
use super::{Unsupported, Video, data_area as data};

const BLOCK_SIZE: usize = 64;

/// In the order of the bits in CX that select them.
#[derive(Clone, Copy)]
enum Part {
    Registers,
    Variables,
    Dac,
}

impl Part {
    fn size(self) -> usize {
        match self {
            Part::Registers => REGISTER_COUNT,
            Part::Variables => variables().count(),
            Part::Dac => 1 + 256 * 3,
        }
    }
}

fn variables() -> impl Iterator<Item = u32> {
    let vectors = [data::UPPER_FONT_VECTOR, data::FONT_VECTOR].into_iter().flat_map(|vector| vector..vector + 4);
    vectors.chain(data::MODE..=data::CGA_COLOURS).chain(data::LAST_ROW..=data::OPTIONS)
}

impl Video<'_> {
    pub(super) fn state_service(&mut self, registers: &mut Registers) -> Result<(), Unsupported> {
        let (selection, mut buffer) = (registers.cx(), FarAddress::new(registers.es(), registers.bx()));
        let all_parts = [Part::Registers, Part::Variables, Part::Dac].into_iter();
        let parts = all_parts.filter(|&part| selection >> part as u8 & 1 != 0);
        match registers.al() {
            0 => registers.set_bx(parts.map(Part::size).sum::<usize>().div_ceil(BLOCK_SIZE) as u16),
            action @ (1 | 2) => {
                for part in parts {
                    match action {
                        1 => self.save(part, buffer),
                        _ => self.restore(part, buffer),
                    }
                    buffer = buffer.advanced(part.size() as u16);
                }
            }
            other => return Err(Unsupported::Subfunction(0x1C, other)),
        }
        registers.set_al(0x1C);
        Ok(())
    }

    fn save(&mut self, part: Part, buffer: FarAddress) {
        let bytes = match part {
            Part::Registers => self.all_registers(),
            Part::Variables => variables().map(|address| self.memory.read(address)).collect(),
            Part::Dac => [vec![self.input(PEL_MASK)], self.read_dac(0, 256)].concat(),
        };
        self.write_buffer(buffer, &bytes);
    }

    fn restore(&mut self, part: Part, buffer: FarAddress) {
        let bytes = self.read_buffer(buffer, part.size());
        match part {
            Part::Registers => self.set_all_registers(&bytes),
            Part::Variables => variables().zip(bytes).for_each(|(address, byte)| self.set_byte(address, byte)),
            Part::Dac => {
                self.output(PEL_MASK, bytes[0]);
                self.write_dac(0, &bytes[1..]);
            }
        }
    }
}
