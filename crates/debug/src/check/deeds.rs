//! What the checks see of a program's work that its final state cannot show.

use std::collections::BTreeSet;

use vgarun_cpu::{Access, Flow};

use crate::step::{Step, VIDEO_MEMORY, is_in_rom};

const MOST_STORES: usize = 1024;

/// What a [`State`](crate::State) is the better for knowing. The default is nothing.
#[derive(Default)]
pub struct Deeds {
    /// The first linear addresses that the program was seen to write, other than by pushing.
    pub(crate) stores: BTreeSet<u32>,
    pub(crate) ax_before_exit: Option<u16>,
    /// What AX held before 4Ch was last put in AH.
    ax_before_4c: Option<u16>,
}

impl Deeds {
    pub(super) fn step(&mut self, step: &Step) {
        let Some(code) = step.code.as_ref().filter(|code| !is_in_rom(code.at)) else { return };
        match code.instruction.bytes[..] {
            [0xB4, 0x4C] | [0xB8, _, 0x4C] => self.ax_before_4c = Some(step.before.ax()),
            [0xCD, 0x21] if step.before.ah() == 0x4C => self.ax_before_exit = self.ax_before_4c,
            _ => {}
        }
        let is_store =
            |access: &Access| matches!(*access, Access::Write { address, .. } if address < VIDEO_MEMORY.start);
        let may_note = self.stores.len() < MOST_STORES && code.instruction.flow == Flow::Straight;
        if may_note
            && step.accesses.iter().any(is_store)
            && step.interrupt().is_none()
            && !code.mnemonic().starts_with("push")
        {
            let addresses = step.written_bytes().map(|(_, address, _)| address).take(MOST_STORES);
            self.stores.extend(addresses.filter(|&address| address < VIDEO_MEMORY.start));
        }
    }
}
