//! What programs are told of the card and its modes: functions 00h and 01h.

use vgarun_cpu::{FarAddress, Memory};
use vgarun_vga::{BANK_SIZE, Depth, SUPER_SIZE};

use super::Video;
use super::rom::{VESA_MODES, VESA_NAMES};
use super::super_modes::SuperMode;
use super::vesa::{FAILED, Status};
use crate::software::call::words;

const VERSION: u16 = 0x0200;
/// The card, its maker, the product and its revision.
const NAMES: [&str; 4] = ["vgarun Super VGA", "vgarun", "Super VGA", "1"];

pub(super) fn install(memory: &mut Memory) {
    let mut numbers: Vec<u16> = SuperMode::all().map(|mode| mode.number).chain([0xFFFF]).collect();
    numbers.sort_unstable();
    memory.load(VESA_MODES.linear(), &words(numbers));
    VESA_NAMES.into_iter().zip(NAMES).for_each(|(address, name)| memory.load(address.linear(), name.as_bytes()));
}

fn pointer(address: FarAddress) -> Vec<u8> {
    words([address.offset, address.segment])
}

impl Video<'_> {
    /// A program that knows version 2.0 says so in the buffer, and gets a longer answer.
    pub(super) fn describe_card(&mut self, buffer: FarAddress) -> Status {
        const DAC_CAN_BE_WIDE: u16 = 0x0001;
        let [card, maker, product, revision] = VESA_NAMES.map(pointer);
        let (capabilities, banks) = (words([DAC_CAN_BE_WIDE, 0]), words([(SUPER_SIZE / BANK_SIZE) as u16]));
        let mut block = [b"VESA".to_vec(), words([VERSION]), card, capabilities, pointer(VESA_MODES), banks].concat();
        let knows_version_2 = self.read_buffer(buffer, 4) == b"VBE2";
        if knows_version_2 {
            block.extend([words([0x0100]), maker, product, revision].concat());
        }
        block.resize(if knows_version_2 { 512 } else { 256 }, 0);
        self.write_buffer(buffer, &block);
        Ok(())
    }

    pub(super) fn describe_super_mode(&mut self, number: u16, buffer: FarAddress, switch_bank: FarAddress) -> Status {
        /// It exists, is fully described, takes the BIOS's text, and is colour graphics.
        const ATTRIBUTES: u16 = 0x001F;
        /// Window A exists and can be read and written. There is no window B.
        const WINDOWS: u16 = 0x0007;
        let mode = SuperMode::find(number).ok_or(FAILED)?;
        let (planes, memory_model) = match mode.depth {
            Depth::Bits4 => (4, 3),
            Depth::Bits8 => (1, 4),
            _ => (1, 6),
        };
        let page_size = (mode.pitch() * mode.height).next_multiple_of(mode.depth.bytes_per_bank());
        let more_pages = (SUPER_SIZE / page_size - 1) as u8;
        let [blue, green, red] = mode.depth.fields().unwrap_or_default();
        let used = red + green + blue;
        let spare = if used > 0 && used < mode.depth.stride() { [mode.depth.stride() - used, used] } else { [0; 2] };
        let kilobytes = (BANK_SIZE / 1024) as u16;

        let mut block = words([ATTRIBUTES, WINDOWS, kilobytes, kilobytes, 0xA000, 0]);
        block.extend(pointer(switch_bank));
        block.extend(words([mode.pitch() / planes, mode.width, mode.height].map(|size| size as u16)));
        block.extend([8, mode.base().font().height, planes as u8, mode.depth as u8]);
        block.extend([1, memory_model, 0, more_pages, 1]); // Rows are not interleaved, and the last byte is reserved.
        // Each field's size and position.
        block.extend(
            [[red, green + blue], [green, blue], [blue, 0], spare].as_flattened().iter().map(|&bits| bits as u8),
        );
        block.resize(256, 0);
        self.write_buffer(buffer, &block);
        Ok(())
    }
}
