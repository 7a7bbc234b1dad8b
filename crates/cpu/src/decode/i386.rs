//! The default processor: a 386 and 387, with the later instructions that real-mode programs use.

use iced_x86::{CpuidFeature as Set, Instruction, Mnemonic, Register};

use super::{Decoded, ESCAPES, Form, Window, is_8086_prefix};
use crate::{FarAddress, Feature};

pub(super) fn decode(at: FarAddress, window: &Window) -> Decoded {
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

fn form(instruction: &Instruction) -> Form {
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
