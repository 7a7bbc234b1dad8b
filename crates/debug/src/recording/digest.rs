//! A run's state in 32 bits, by which a replay checks itself. What goes into it is part of the format.
//!
//! It covers what a user could notice. RAM is left out, since DOS keeps its own records there, and a later release may
//! keep them differently without changing the run.

use crc32fast::Hasher;
use vgarun_machine::{DosError, FileReply, Gpr, Input, Machine, Seg, Stdin, Stop};

/// Sums up all that the guest has been given and has printed.
#[derive(Default)]
pub(super) struct Digest(Hasher);

impl Digest {
    pub(super) fn add_input(&mut self, events: &[Input]) {
        for event in events.iter().map(super::answers::write_input) {
            self.0.update(&serde_json::to_vec(&event).expect("events are plain data"));
        }
    }

    pub(super) fn add_stdin(&mut self, answer: Stdin) {
        if let Stdin::Byte(byte) = answer {
            self.0.update(&[byte]);
        }
    }

    pub(super) fn add_reply(&mut self, reply: &Result<FileReply, DosError>) {
        match reply {
            Ok(FileReply::Data(bytes)) => self.0.update(bytes),
            Ok(_) => {}
            Err(error) => self.0.update(&[*error as u8]),
        }
    }

    pub(super) fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// That sum, with the time, the registers, video memory, the palette and any exit status.
    pub(super) fn of(&self, machine: &Machine, stop: &Stop) -> u32 {
        let (mut sum, registers) = (self.0.clone(), machine.registers());
        let general = Gpr::ALL.map(|register| u64::from(registers.get(register)));
        let segments = [Seg::Es, Seg::Cs, Seg::Ss, Seg::Ds].map(|register| u64::from(registers.segment(register)));
        let rest = [registers.ip().into(), registers.flags().into(), machine.now(), machine.instructions()];
        general.into_iter().chain(segments).chain(rest).for_each(|number| sum.update(&number.to_le_bytes()));
        sum.update(machine.vga().memory().as_flattened());
        for (number, bank) in machine.vga().used_banks() {
            sum.update(&[number as u8]);
            sum.update(bank);
        }
        sum.update(machine.vga().dac_entries().as_flattened());
        if let Stop::Exit(status) = stop {
            sum.update(&[*status]);
        }
        sum.finalize()
    }
}
