//! Reading instructions. iced-x86 decodes as a modern processor does. The 386 is taken as the base, and the 286 and
//! the 8086 are described by how they differ from it.

mod disassembly;
mod i286;
mod i8086;
mod instruction;

use iced_x86::{ConstantOffsets, CpuidFeature as Set, Decoder, DecoderOptions, Mnemonic, Register};

pub use disassembly::{Disassembly, Flow, disassemble};
pub use instruction::Role;
pub(crate) use instruction::{Instruction, Kind, Repeat};

use crate::ram::{VIDEO_WINDOW, zeroed};
use crate::{FarAddress, Feature, Model};

/// Enough bytes for any instruction.
pub type Window = [u8; 16];

const ESCAPES: std::ops::RangeInclusive<u8> = 0xD8..=0xDF;
const MOV_REGISTER_FROM_MODRM: u8 = 0x8B;

const SLOT_BITS: u32 = 13;

/// Decoding is slow, so this remembers its results. They are found by their bytes and not by their address, so they
/// never go stale, and a program that strays through a megabyte of zeros has one instruction decoded.
#[derive(Default)]
pub(crate) struct DecodeCache(Option<Box<[Slot; 1 << SLOT_BITS]>>);

type Slot = Option<Box<Known>>;

#[derive(Clone)]
struct Known {
    instruction: Instruction,
    bytes: u128,
    /// How many bits of those decide what it is.
    deciding_bits: u32,
    /// So do the processor and, on a 286, how far the bytes reach past the end of their segment.
    setting: (Model, u16),
}

impl DecodeCache {
    /// The instruction at the start of `window`, which lies at `at`.
    #[inline(always)]
    pub(crate) fn decode(&mut self, model: Model, at: FarAddress, window: &Window) -> &Instruction {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let (bytes, setting) = (u128::from_le_bytes(*window), (model, at.offset.saturating_sub(0xFFF0)));
        // Six bytes choose a slot. With fewer, instructions that differ only in a constant would compete.
        let hash = ((bytes as u64) << 16).wrapping_mul(GOLDEN_RATIO) >> (64 - SLOT_BITS);
        let slot = &mut self.0.get_or_insert_with(zeroed)[hash as usize];
        slot.take_if(|known| (bytes ^ known.bytes).trailing_zeros() < known.deciding_bits || known.setting != setting);
        &slot.get_or_insert_with(|| Known::new(&decode(model, at, window), bytes, setting)).instruction
    }
}

impl Known {
    #[cold]
    fn new(decoded: &Decoded, bytes: u128, setting: (Model, u16)) -> Box<Self> {
        let is_clear_cut = decoded.form == Form::Ordinary && decoded.needs.is_none();
        let deciding_bits = if is_clear_cut { 8 * u32::from(decoded.length()) } else { u128::BITS };
        Box::new(Self { instruction: Instruction::new(decoded), bytes, deciding_bits, setting })
    }
}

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
        Model::I386 => decode_386(at, window),
    }
}

/// A 386 and 387, with the later instructions that real-mode programs use.
fn decode_386(at: FarAddress, window: &Window) -> Decoded {
    // MOV with an immediate has a reserved field, which the 286 checks. DOSBox ignores it, so programs may have too.
    let mut window = *window;
    let is_prefix = |byte: &&u8| is_8086_prefix(**byte) || matches!(byte, 0x64..=0x67);
    let opcode = window.iter().take_while(is_prefix).count();
    if let [0xC6 | 0xC7, modrm, ..] = &mut window[opcode..] {
        *modrm &= !0x38;
    }
    let decoded = Decoded::from_iced(at, &window);
    let x87_opcode = match window[opcode..] {
        [escape, modrm, ..] if ESCAPES.contains(&escape) => Some(u16::from_be_bytes([escape & 7, modrm])),
        _ => None,
    };
    Decoded { form: form(&decoded.iced), x87_opcode, ..decoded }
}

fn form(instruction: &iced_x86::Instruction) -> Form {
    let loads_cs = instruction.mnemonic() == Mnemonic::Mov && instruction.op0_register() == Register::CS;
    if instruction.is_invalid() || loads_cs {
        return Form::Invalid;
    }
    let form_of = |set: &Set| match set {
        Set::INTEL8086 | Set::INTEL186 | Set::INTEL286 | Set::INTEL386 | Set::INTEL486 => Form::Ordinary,
        Set::FPU | Set::FPU287 | Set::FPU387 => Form::Ordinary,
        Set::CMOV | Set::CPUID | Set::TSC | Set::MULTIBYTENOP => Form::Ordinary,
        Set::SSE3 if instruction.mnemonic() == Mnemonic::Fisttp => Form::Ordinary,
        Set::MMX => Form::Unsupported(Feature::Mmx),
        Set::SSE | Set::SSE2 | Set::SSE3 | Set::SSSE3 | Set::SSE4_1 | Set::SSE4_2 | Set::SSE4A | Set::FXSR => {
            Form::Unsupported(Feature::Sse)
        }
        _ => Form::Invalid,
    };
    instruction.cpuid_features().iter().map(form_of).find(|&form| form != Form::Ordinary).unwrap_or(Form::Ordinary)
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
