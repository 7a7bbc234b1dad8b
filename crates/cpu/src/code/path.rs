//! The way that execution will most likely go from an address, which is what a block holds.

use iced_x86::{FlowControl, Mnemonic};

use super::{
    lower::{Lowered, lower},
    op::Op,
};
use crate::{
    FarAddress, Model,
    decode::{Decoded, decode, fetch},
};

/// Follows jumps, calls and their returns, and guesses that a conditional branch is taken if it leads backwards. So a
/// short loop unrolls by itself, and a small routine is inlined in its caller. A wrong guess just leaves the block.
pub(crate) struct PredictedPath<'a> {
    model: Model,
    memory: &'a [u8],
    next: Option<FarAddress>,
    return_addresses: Vec<u16>,
}

/// One instruction on a [`PredictedPath`].
pub(crate) struct PathStep {
    pub(crate) decoded: Decoded,
    pub(super) lowered: Lowered,
}

impl<'a> PredictedPath<'a> {
    pub(crate) fn new(model: Model, start: FarAddress, memory: &'a [u8]) -> Self {
        Self { model, memory, next: Some(start), return_addresses: Vec::new() }
    }

    /// Points `op` at its likely successor. False if there is no telling.
    fn predict(&mut self, decoded: &Decoded, op: &mut Op) -> bool {
        let instruction = &decoded.instruction;
        match instruction.flow_control() {
            FlowControl::Next => true,
            FlowControl::UnconditionalBranch => !instruction.is_jmp_far(),
            FlowControl::ConditionalBranch => {
                if op.second <= op.ip {
                    op.follow_branch();
                }
                true
            }
            FlowControl::Call if instruction.is_call_near() => {
                self.return_addresses.push(op.second);
                true
            }
            FlowControl::Return if instruction.mnemonic() == Mnemonic::Ret => {
                self.return_addresses.pop().map(|address| op.next_ip = address).is_some()
            }
            _ => false,
        }
    }
}

impl Iterator for PredictedPath<'_> {
    type Item = PathStep;

    fn next(&mut self) -> Option<PathStep> {
        let at = self.next.take()?;
        let decoded = decode(self.model, at, &fetch(self.model.address_mask(), at, self.memory, |_| None));
        let mut lowered = lower(self.model, &decoded);
        if !lowered.ends_block && self.predict(&decoded, &mut lowered.op) {
            self.next = Some(FarAddress::new(at.segment, lowered.op.next_ip));
        }
        Some(PathStep { decoded, lowered })
    }
}
