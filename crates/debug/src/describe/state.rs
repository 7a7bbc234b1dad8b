//! The processor's state as text.

use std::fmt::Write;

use vgarun_machine::{Crash, FarAddress, Gpr, Machine, Model, Registers, Seg};

use crate::Symbols;
use crate::step::Code;

/// In the order in which people list them.
pub(crate) const GENERAL: [(&str, Gpr); 8] = [
    ("AX", Gpr::Ax),
    ("BX", Gpr::Bx),
    ("CX", Gpr::Cx),
    ("DX", Gpr::Dx),
    ("SI", Gpr::Si),
    ("DI", Gpr::Di),
    ("BP", Gpr::Bp),
    ("SP", Gpr::Sp),
];
pub(crate) const SEGMENTS: [(&str, Seg); 6] =
    [("CS", Seg::Cs), ("DS", Seg::Ds), ("ES", Seg::Es), ("SS", Seg::Ss), ("FS", Seg::Fs), ("GS", Seg::Gs)];

/// The flag that is this bit of FLAGS, if there is one.
pub(crate) fn flag_name(bit: usize) -> Option<&'static str> {
    const NAMES: [&str; 12] = ["CF", "", "PF", "", "AF", "", "ZF", "SF", "TF", "IF", "DF", "OF"];
    NAMES.get(bit).copied().filter(|name| !name.is_empty())
}

/// Two lines. A register is shown with all 32 bits if it uses them.
pub(crate) fn registers(registers: &Registers, model: Model) -> String {
    let general = GENERAL.map(|(name, register)| match registers.get(register) {
        value @ ..=0xFFFF => format!("{name}={value:04X}"),
        value => format!("E{name}={value:08X}"),
    });
    let segment_count = if model == Model::I386 { 6 } else { 4 };
    let segments = SEGMENTS.map(|(name, register)| format!("{name}={:04X}", registers.segment(register)));
    let (ip, flags) = (registers.ip(), registers.flags());
    let set: Vec<_> = (0..16).filter(|bit| flags >> bit & 1 != 0).filter_map(flag_name).collect();
    let [general, segments, set] = [general.join(" "), segments[..segment_count].join(" "), set.join(" ")];
    format!("{general}\n{segments} IP={ip:04X} FLAGS={flags:04X} [{set}]\n")
}

/// One line, or nothing on a processor without an x87.
pub(crate) fn x87(machine: &Machine) -> String {
    let Some(fpu) = machine.cpu().fpu() else { return String::new() };
    let mut text = format!("x87: control={:04X} status={:04X}", fpu.control(), fpu.status());
    for (index, value) in (0..8).filter_map(|index| Some((index, fpu.stack(index)?))) {
        let _ = write!(text, " ST{index}={value:?}");
    }
    text + "\n"
}

/// The place and cause of a crash, the registers, and the instructions that led there.
pub fn crash(crash: &Crash, symbols: &Symbols) -> String {
    let place = symbols.describe(crash.registers().location());
    format!("the guest crashed at {place}: {}\n{}", crash.cause(), crash.details())
}

impl Code {
    /// The disassembly, with a label for its target.
    pub(crate) fn text(&self, symbols: &Symbols) -> String {
        let label = self.instruction.target.and_then(|offset| symbols.label(FarAddress { offset, ..self.at }.linear()));
        match label.zip(self.instruction.text.rsplit_once(' ')) {
            Some((label, (mnemonic, _))) => format!("{mnemonic} {label}"),
            None => self.instruction.text.clone(),
        }
    }

    pub(crate) fn hex(&self) -> String {
        self.instruction.bytes.iter().map(|byte| format!("{byte:02X}")).collect()
    }
}
