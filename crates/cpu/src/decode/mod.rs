//! Reading instructions. iced-x86 decodes as a modern processor does, so the earlier ones are described by how they
//! differ from it.

mod disassembly;
mod i286;
mod i386;
mod i8086;
mod instruction;

use iced_x86::{ConstantOffsets, Decoder, DecoderOptions};

pub use disassembly::{Disassembly, Flow, disassemble};
pub use instruction::Role;
pub(crate) use instruction::{Instruction, Kind, Repeat};

use crate::{FarAddress, Feature, Model, ram::VIDEO_WINDOW};

/// Enough bytes for any instruction.
pub type Window = [u8; 16];

const ESCAPES: std::ops::RangeInclusive<u8> = 0xD8..=0xDF;
const MOV_REGISTER_FROM_MODRM: u8 = 0x8B;

/// All that iced-x86 knows of an instruction, corrected for one processor.
pub(crate) struct Decoded {
    pub(crate) at: FarAddress,
    pub(crate) iced: iced_x86::Instruction,
    /// Where its displacement and immediate lie among its bytes.
    pub(crate) constants: ConstantOffsets,
    pub(crate) form: Form,
    /// The eleven bits by which the x87 remembers the instruction, if it is one of its own.
    pub(crate) x87_opcode: Option<u16>,
    /// The processor that these bytes were probably written for, if that is a later one.
    pub(crate) needs: Option<Model>,
}

/// What to make of a [`Decoded::iced`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// It means what iced-x86 says.
    #[default]
    Ordinary,
    /// It is for a coprocessor, and there is none. Only its length and address count.
    Escape,
    Invalid,
    /// It is longer than the processor allows, or runs past the end of the code segment.
    Overlong,
    Unsupported(Feature),
}

impl Decoded {
    /// iced-x86's length for an invalid instruction means nothing, so those count as one byte.
    pub(crate) fn length(&self) -> u16 {
        if self.iced.is_invalid() { 1 } else { self.iced.len() as u16 }
    }

    fn from_iced(at: FarAddress, window: &Window) -> Self {
        // LOCK and REP are harmless on instructions that have no use for them.
        const LENIENT: u32 = DecoderOptions::NO_INVALID_CHECK
            | DecoderOptions::NO_PAUSE
            | DecoderOptions::NO_MPFX_0FBC
            | DecoderOptions::NO_MPFX_0FBD;
        let mut decoder = Decoder::with_ip(16, window, at.offset.into(), LENIENT);
        let iced = decoder.decode();
        let form = if iced.is_invalid() { Form::Invalid } else { Form::Ordinary };
        Self { at, iced, constants: decoder.get_constant_offsets(&iced), form, x87_opcode: None, needs: None }
    }

    /// Without a coprocessor, every escape is an opcode and a ModRM operand, just as a MOV is.
    fn escape(at: FarAddress, mut window: Window, opcode: usize) -> Self {
        window[opcode] = MOV_REGISTER_FROM_MODRM;
        Self { form: Form::Escape, ..Self::from_iced(at, &window) }
    }
}

#[cfg(test)]
thread_local! {
    /// How often this thread has decoded, which is what makes a run slow.
    pub(crate) static DECODINGS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

pub(crate) fn decode(model: Model, at: FarAddress, window: &Window) -> Decoded {
    #[cfg(test)]
    DECODINGS.set(DECODINGS.get() + 1);
    match model {
        Model::I8086 => i8086::decode(at, window),
        Model::I286 => i286::decode(at, window),
        Model::I386 => i386::decode(at, window),
    }
}

/// The bytes at `at`, wrapping within the segment. `byte` reads a linear address.
pub(crate) fn fetch(address_mask: u32, at: FarAddress, mut byte: impl FnMut(u32) -> u8) -> Window {
    std::array::from_fn(|index| byte(at.advanced(index as u16).linear() & address_mask))
}

/// The bytes that `model` fetches at `at`, given how to read a linear address.
pub fn fetch_as(model: Model, at: FarAddress, byte: impl FnMut(u32) -> u8) -> Window {
    fetch(model.address_mask(), at, byte)
}

/// The bytes at `at`, if they neither wrap nor lie in a device.
#[inline]
pub(crate) fn plain_window(at: FarAddress, memory: &[u8]) -> Option<Window> {
    memory[at.linear() as usize..].first_chunk().filter(|_| is_plain_code(at)).copied()
}

/// Whether the window at `at` is consecutive bytes of plain memory.
#[inline]
pub(crate) fn is_plain_code(at: FarAddress) -> bool {
    const LENGTH: u32 = size_of::<Window>() as u32;
    let (start, end) = (at.linear(), at.linear() + LENGTH);
    u32::from(at.offset) + LENGTH <= 0x1_0000
        && (end <= VIDEO_WINDOW.start || start >= VIDEO_WINDOW.end && end <= 0x10_0000)
}

/// The position of the opcode: the first byte that is not one of the 8086's prefixes. A byte always follows it.
fn opcode_position(window: &Window) -> usize {
    window[..window.len() - 2].iter().take_while(|&&byte| is_8086_prefix(byte)).count()
}

fn is_8086_prefix(byte: u8) -> bool {
    matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0xF0 | 0xF2 | 0xF3)
}

/// The middle field of a ModRM byte.
fn reg_field(modrm: u8) -> u8 {
    modrm >> 3 & 7
}
