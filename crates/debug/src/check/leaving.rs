//! What a program should put back before it exits.

use std::collections::BTreeMap;

use vgarun_cpu::Watchlist;
use vgarun_machine::{FarAddress, Machine};

use super::{Kind, Log};
use crate::Symbols;
use crate::pixel::bios_mode;
use crate::step::Step;

const VECTOR_TABLE_SIZE: usize = 1024;
/// DOS restores the first three itself, and the video BIOS moves the others with the mode.
const LOOKED_AFTER: [u8; 5] = [0x22, 0x23, 0x24, 0x1F, 0x43];

pub(super) struct LeavingCheck {
    vectors_at_start: Vec<u8>,
    /// The instruction that last set each vector.
    hooked_by: BTreeMap<u8, FarAddress>,
    mode_set_by: Option<FarAddress>,
    stays_resident: bool,
}

impl LeavingCheck {
    pub(super) fn new(machine: &Machine) -> LeavingCheck {
        let vectors_at_start = machine.memory().bytes()[..VECTOR_TABLE_SIZE].to_vec();
        LeavingCheck { vectors_at_start, hooked_by: BTreeMap::new(), mode_set_by: None, stays_resident: false }
    }

    pub(super) fn watch(&self, list: &mut Watchlist) {
        list.writes.push(0..VECTOR_TABLE_SIZE as u32);
    }

    pub(super) fn step(&mut self, step: &Step, log: &Log) {
        let vectors = step.written_bytes().filter_map(|(_, address, _)| u8::try_from(address / 4).ok());
        self.hooked_by.extend(vectors.map(|vector| (vector, log.culprit)));
        match (step.interrupt().map(|(vector, _)| vector), step.before.ah()) {
            (Some(0x10), 0x00) => self.mode_set_by = Some(log.culprit),
            (Some(0x10), 0x4F) if step.before.al() == 0x02 => self.mode_set_by = Some(log.culprit),
            (Some(0x21), 0x31) | (Some(0x27), _) => self.stays_resident = true,
            _ => {}
        }
    }

    pub(super) fn finish(&self, machine: &Machine, symbols: &Symbols, log: &mut Log) {
        let exit = super::log::place(log.culprit, symbols);
        if !machine.vga().is_text() {
            let hint = "return to text mode with `mov ax, 3` and `int 10h` before exiting";
            log.report_at(Kind::ModeNotRestored, self.mode_set_by.unwrap_or(log.culprit), hint, || {
                let mode = bios_mode(machine);
                format!("sets video mode {mode:02X}h, and the program exits at {exit} without restoring text mode")
            });
        }
        for (&vector, &at) in self.hooked_by.iter().filter(|(vector, _)| !LOOKED_AFTER.contains(vector)) {
            let entry = usize::from(vector) * 4..usize::from(vector) * 4 + 4;
            if !self.stays_resident && machine.memory().bytes()[entry.clone()] != self.vectors_at_start[entry] {
                let hint = "save the old handler with INT 21h function 35h, and put it back with 25h before exiting";
                log.report_at(Kind::VectorNotRestored, at, hint, || {
                    format!(
                        "hooks interrupt vector {vector:02X}h, and the program exits at {exit} without restoring it"
                    )
                });
            }
        }
    }
}
