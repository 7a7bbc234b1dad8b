//! A bare processor that runs a few lines of NASM.

use std::fs;
use std::process::Command;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use vgarun_cpu::{Cpu, FarAddress, Memory, Model, Seg, Unemulated, disassemble};

use crate::devices::Devices;

pub(crate) const START: FarAddress = FarAddress::new(0x1000, 0);

pub(crate) fn assemble(source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("test.asm"), source).unwrap();
    let nasm = Command::new("nasm").args(["test.asm", "-o", "test.bin"]).current_dir(&folder).output().unwrap();
    assert!(nasm.status.success(), "{}", String::from_utf8_lossy(&nasm.stderr));
    fs::read(folder.path().join("test.bin")).unwrap()
}

pub(crate) fn seeded(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rig {
    pub(crate) cpu: Cpu,
    pub(crate) memory: Memory,
    pub(crate) devices: Devices,
}

impl Rig {
    /// `code` at 1000:0000, with every segment register there. Each vector leads to a HLT at 0050:vector.
    pub(crate) fn with_code(model: Model, code: &[u8]) -> Self {
        Self::around(Cpu::new(model), code)
    }

    /// The same for any processor.
    pub(crate) fn around(cpu: Cpu, code: &[u8]) -> Self {
        let mut rig = Self { cpu, memory: Memory::new(), devices: Devices::new() };
        rig.memory.load(START.linear(), code);
        rig.memory.load(0x500, &[0xF4; 256]);
        (0..=255).for_each(|vector| rig.set_vector(vector, FarAddress::new(0x50, vector.into())));
        Seg::ALL.into_iter().for_each(|segment| rig.cpu.registers.set_segment(segment, START.segment));
        rig
    }

    /// Lines are separated by `|`, and a HLT follows them.
    pub(crate) fn new(model: Model, lines: &str) -> Self {
        Self::with_code(model, &assemble(&(lines.replace('|', "\n") + "\nhlt")))
    }

    pub(crate) fn finished(model: Model, lines: &str) -> Self {
        let mut rig = Self::new(model, lines);
        rig.finish();
        rig
    }

    pub(crate) fn set_vector(&mut self, vector: u8, handler: FarAddress) {
        self.memory.load(4 * u32::from(vector), [handler.offset, handler.segment].map(u16::to_le_bytes).as_flattened());
    }

    pub(crate) fn run(&mut self, deadline: u64) -> Option<Unemulated> {
        self.cpu.run(&mut self.memory, &mut self.devices, deadline, None)
    }

    /// Runs to a HLT.
    pub(crate) fn finish(&mut self) {
        while !self.cpu.is_halted() {
            self.run(10_000_000);
            assert!(self.cpu.now() < 10_000_000, "it never halted");
        }
    }

    pub(crate) fn first_instruction(&self) -> String {
        disassemble(self.cpu.model(), START, self.bytes(0, 16).try_into().unwrap()).text
    }

    /// The addresses of the last few instructions, oldest first.
    pub(crate) fn history(&self) -> Vec<FarAddress> {
        let newest_first: Vec<_> = self.memory.history().map(|executed| executed.at).collect();
        newest_first.into_iter().rev().collect()
    }

    pub(crate) fn bytes(&self, offset: u16, length: usize) -> &[u8] {
        &self.memory.bytes()[START.advanced(offset).linear() as usize..][..length]
    }

    pub(crate) fn word(&self, offset: u16) -> u16 {
        u16::from_le_bytes(self.bytes(offset, 2).try_into().unwrap())
    }

    /// The vector whose handler it halted in, and the offset that the handler would return to.
    pub(crate) fn interrupted(&self) -> Option<(u8, u16)> {
        let registers = &self.cpu.registers;
        (registers.cs() == 0x50).then(|| (registers.ip() as u8 - 1, self.word(registers.sp())))
    }
}
