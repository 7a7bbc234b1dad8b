//! Instructions as text.

use iced_x86::{FlowControl, Formatter, MemorySizeOptions, Mnemonic, NasmFormatter, OpKind};

use super::{Decoded, Form, Role, Window, decode};
use crate::{FarAddress, Model};

/// One instruction, as a person reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disassembly {
    /// Its machine code.
    pub bytes: Vec<u8>,
    /// Its text, in NASM's syntax.
    pub text: String,
    /// Where it leads, if it is a direct jump or call within the segment. The text then ends with that offset.
    pub target: Option<u16>,
    /// What it does to the flow of control.
    pub flow: Flow,
    /// What it means to a tool that follows calls.
    pub role: Option<Role>,
    /// The processor that these bytes were probably written for, if that is a later one.
    pub needs: Option<Model>,
}

/// What an instruction does to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// It goes on to the next instruction.
    Straight,
    /// It may jump, or go on.
    Branch,
    /// It always jumps.
    Jump,
    /// CALL, near or far.
    Call,
    /// INT or INTO.
    Interrupt,
    /// RET, RETF or IRET.
    Return,
}

/// The instruction at the start of `window`, as `model` understands it at the address `at`.
pub fn disassemble(model: Model, at: FarAddress, window: &Window) -> Disassembly {
    let decoded = decode(model, at, window);
    let bytes = window[..decoded.length().into()].to_vec();
    let mut instruction = decoded.iced;
    if decoded.form == Form::Escape {
        instruction = Decoded::from_iced(at, window).iced;
    }
    let text = if instruction.is_invalid() {
        format!("db 0x{:02X}", bytes[0])
    } else {
        let mut text = String::new();
        formatter().format(&instruction, &mut text);
        let is_set_minus_one = model == Model::I8086 && instruction.mnemonic() == Mnemonic::Sal;
        if is_set_minus_one { text.replace("sal", "setmo") } else { text }
    };
    let is_near_branch = instruction.flow_control() != FlowControl::Next
        && matches!(instruction.op0_kind(), OpKind::NearBranch16 | OpKind::NearBranch32);
    let target = is_near_branch.then(|| instruction.near_branch_target() as u16);
    let flow = match instruction.flow_control() {
        FlowControl::ConditionalBranch => Flow::Branch,
        FlowControl::UnconditionalBranch | FlowControl::IndirectBranch => Flow::Jump,
        FlowControl::Call | FlowControl::IndirectCall => Flow::Call,
        FlowControl::Interrupt => Flow::Interrupt,
        FlowControl::Return => Flow::Return,
        _ => Flow::Straight,
    };
    Disassembly { bytes, text, target, flow, role: Role::of(&decoded), needs: decoded.needs }
}

fn formatter() -> NasmFormatter {
    let mut formatter = NasmFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_space_after_operand_separator(true);
    options.set_show_branch_size(false);
    options.set_memory_size_options(MemorySizeOptions::Default);
    formatter
}
