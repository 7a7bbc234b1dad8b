//! Every form of every instruction goes from random bytes to MASM's syntax, through the assembler, and back.

use iced_x86::{
    Code, CpuidFeature, Decoder, DecoderOptions, EncodingKind, Formatter, Instruction, MasmFormatter,
    MemorySizeOptions, Mnemonic, OpCodeTableKind, OpKind,
};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use vgarun_assembler::Dialect;

use crate::support::{bytes_as, hex};

const SAMPLES_PER_FORM: usize = 12;

fn is_up_to_386(code: Code) -> bool {
    use CpuidFeature::*;
    let is_old = |feature: &_| matches!(feature, INTEL8086 | INTEL186 | INTEL286 | INTEL386 | FPU | FPU287 | FPU387);
    code.encoding() == EncodingKind::Legacy
        && code.op_code().is_instruction()
        && code.op_code().mode16()
        && code.cpuid_features().iter().all(is_old)
}

/// Encodings that no line of MASM asks for in a 16-bit segment.
fn has_no_spelling(code: Code) -> bool {
    use Code::*;
    let name = format!("{code:?}");
    let is_wide_branch = name.contains("rel8_32") || name.contains("rel32") || name.ends_with("1632");
    let is_wide_frame = ["Pushd_", "Popd_", "Retnd", "Retfd", "Enterd", "Leaved"].iter().any(|it| name.starts_with(it));
    let is_wide_state = name.ends_with("m28byte") || name.ends_with("m108byte");
    is_wide_branch && !name.starts_with('L')
        || name.starts_with("Loop") && !name.ends_with("16_CX")
        || is_wide_frame && !name.contains("imm")
        || is_wide_frame && !name.starts_with("Pushd")
        || is_wide_state
        || matches!(
            code,
            Lgdt_m1632 | Lidt_m1632 | Nopd | Movzx_r16_rm16 | Movsx_r16_rm16 | Fstpnce_sti | Call_rm32 | Jmp_rm32
        )
        || matches!(code.mnemonic(), Mnemonic::Ud0 | Mnemonic::Ud1 | Mnemonic::Ud2)
}

fn decode(bytes: &[u8]) -> Instruction {
    Decoder::with_ip(16, bytes, 0x100, DecoderOptions::NONE).decode()
}

/// A random instruction of one form. The decoder takes a WAIT by itself, so those forms are drawn without it.
fn sample(code: Code, random: &mut TestRng) -> Instruction {
    let info = code.op_code();
    for _ in 0..10_000 {
        let mut bytes = Vec::new();
        bytes.extend([0x26, 0x2E, 0x64].get(random.random_range(0..12)));
        bytes.extend((info.operand_size() == 32).then_some(0x66));
        bytes.extend(
            (info.address_size() == 32 || info.address_size() == 0 && random.random_ratio(1, 4)).then_some(0x67),
        );
        bytes.extend((info.table() == OpCodeTableKind::T0F).then_some(0x0F));
        bytes.extend(&info.op_code().to_be_bytes()[4 - info.op_code_len() as usize..]);
        *bytes.last_mut().unwrap() |= if random.random() { random.random_range(0..8) } else { 0 };
        bytes.extend(random.random::<[u8; 12]>());
        let mut instruction = decode(&bytes);
        let has_memory = instruction.op_kinds().any(|kind| matches!(kind, OpKind::Memory | OpKind::MemorySegSI));
        let has_idle_prefix = instruction.has_segment_prefix() && (!has_memory || code.mnemonic() == Mnemonic::Lea)
            || instruction.op_kinds().all(|kind| kind != OpKind::Memory)
                && bytes[..3].contains(&0x67)
                && info.address_size() == 0;
        if info.fwait() && format!("{:?}", instruction.code()).replacen("Fn", "F", 1) == format!("{code:?}") {
            instruction.set_code(code);
        }
        let loads_cs = code.mnemonic() == Mnemonic::Mov && instruction.op0_register() == iced_x86::Register::CS;
        if instruction.code() == code && !has_idle_prefix && !loads_cs {
            return instruction;
        }
    }
    panic!("no bytes decode to {code:?}")
}

fn text(instruction: &Instruction) -> String {
    let mut formatter = MasmFormatter::new();
    formatter.options_mut().set_memory_size_options(MemorySizeOptions::Always);
    formatter.options_mut().set_show_branch_size(false);
    let mut text = String::new();
    formatter.format(instruction, &mut text);
    text
}

/// The instruction as a source would have it: a jump goes to a place, and the x87's state has no named size.
fn source(instruction: &Instruction) -> String {
    match instruction.op0_kind() {
        OpKind::NearBranch16 => {
            format!("{:?} start + {}", instruction.mnemonic(), i32::from(instruction.near_branch16()) - 0x100)
        }
        OpKind::Immediate32 | OpKind::Immediate8to32 => text(instruction).replace("push ", "pushd "),
        _ => text(instruction).replace("fpuenv14 ptr", "").replace("fpustate94 ptr", ""),
    }
}

/// What it does, whichever of several equal encodings it has.
fn meaning(instruction: &Instruction) -> (Vec<String>, usize, i32) {
    let mut plain = *instruction;
    let has_memory = plain.op_kinds().any(|kind| kind == OpKind::Memory);
    if has_memory {
        plain.set_segment_prefix(plain.memory_segment());
    }
    let text =
        text(&plain).replace("sal ", "shl ").replace("int 3", "int3").replace("ds:", "").replace("pushd", "push");
    let text = text.replace("st(0)", "st");
    let mut words: Vec<_> = text.split([' ', ',']).map(String::from).collect();
    if plain.mnemonic() == Mnemonic::Xchg {
        words.sort();
    }
    (words, if has_memory { plain.memory_size().size() } else { 0 }, plain.stack_pointer_increment())
}

#[test]
fn every_form_comes_back_as_it_went_in() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let forms: Vec<_> = Code::values().filter(|&code| is_up_to_386(code) && !has_no_spelling(code)).collect();
    assert!(forms.len() > 600, "only {} forms", forms.len());
    let mut faults = Vec::new();
    for &code in &forms {
        for _ in 0..SAMPLES_PER_FORM {
            let original = sample(code, &mut random);
            let line = source(&original);
            let bytes = bytes_as(Dialect::Masm, &format!(".386 | {line}"));
            let waits = code.op_code().fwait();
            let mut again = decode(&bytes[usize::from(waits)..]);
            let is_whole = again.len() + usize::from(waits) == bytes.len() && (!waits || bytes[0] == 0x9B);
            if waits && format!("{:?}", again.code()).replacen("Fn", "F", 1) == format!("{code:?}") {
                again.set_code(code);
            }
            if !is_whole || meaning(&again) != meaning(&original) {
                faults.push(format!("{code:?}: `{line}` gave {}, which is `{}`", hex(&bytes), text(&again)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
