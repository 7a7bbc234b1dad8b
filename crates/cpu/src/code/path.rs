//! The way that execution will most likely go from an address, which is what a block holds.

use iced_x86::{FlowControl, Mnemonic};

use super::{
    lower::{Lowered, lower},
    op::Op,
};
use crate::{
    FarAddress, Model,
    decode::{Decoded, decode, fetch},
    execute::interrupt::handler_address,
};

/// Follows jumps, calls, INTs and their returns, and the likely way of each conditional branch. So a short loop unrolls
/// by itself, and a small routine is inlined in its caller. A wrong guess just leaves the block.
pub(super) struct PredictedPath<'a, F> {
    /// Asked of each conditional branch in turn: whether to go against the rule that only those that lead back are taken.
    is_contrary: F,
    model: Model,
    memory: &'a [u8],
    next: Option<FarAddress>,
    return_addresses: Vec<FarAddress>,
}

/// Enough to follow a block's path again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Route {
    pub(crate) start: FarAddress,
    /// A bit for each conditional branch, from the lowest, that is set if the path goes against the rule there.
    pub(crate) contrary_branches: u64,
}

impl Route {
    pub(crate) fn retrace(mut self, model: Model, memory: &[u8]) -> impl Iterator<Item = PathStep> {
        PredictedPath::new(model, self.start, memory, move |_| {
            let is_contrary = self.contrary_branches & 1 != 0;
            self.contrary_branches >>= 1;
            is_contrary
        })
    }
}

/// One instruction on a [`PredictedPath`].
pub(crate) struct PathStep {
    pub(crate) decoded: Decoded,
    pub(super) lowered: Lowered,
}

impl<'a, F: FnMut(FarAddress) -> bool> PredictedPath<'a, F> {
    pub(super) fn new(model: Model, start: FarAddress, memory: &'a [u8], is_contrary: F) -> Self {
        Self { is_contrary, model, memory, next: Some(start), return_addresses: Vec::new() }
    }

    /// Points `op` at its likely successor. False if there is no telling.
    fn predict(&mut self, decoded: &Decoded, op: &mut Op) -> bool {
        let (instruction, return_address) = (&decoded.instruction, FarAddress::new(decoded.at.segment, op.second));
        match instruction.flow_control() {
            FlowControl::Next => {}
            FlowControl::ConditionalBranch => {
                if op.leads_back() != (self.is_contrary)(decoded.at) {
                    op.follow_branch();
                }
            }
            FlowControl::UnconditionalBranch | FlowControl::Call => {
                if instruction.is_jmp_far() || instruction.is_call_far() {
                    op.expect(FarAddress::from_bits(op.immediate.get()));
                }
                if instruction.mnemonic() == Mnemonic::Call {
                    self.return_addresses.push(return_address);
                }
            }
            FlowControl::Interrupt if instruction.mnemonic() == Mnemonic::Int => {
                op.expect(handler_address(self.memory, 0, instruction.immediate8()));
                self.return_addresses.push(return_address);
            }
            FlowControl::Return => match self.return_addresses.pop() {
                Some(address) if instruction.mnemonic() == Mnemonic::Ret => op.next_ip = address.offset,
                Some(address) => op.expect(address),
                None => return false,
            },
            _ => return false,
        }
        true
    }
}

impl<F: FnMut(FarAddress) -> bool> Iterator for PredictedPath<'_, F> {
    type Item = PathStep;

    fn next(&mut self) -> Option<PathStep> {
        let at = self.next.take()?;
        let decoded = decode(self.model, at, &fetch(self.model.address_mask(), at, self.memory, |_| None));
        let mut lowered = lower(self.model, &decoded);
        if !lowered.ends_block && self.predict(&decoded, &mut lowered.op) {
            self.next = Some(lowered.op.next());
        }
        Some(PathStep { decoded, lowered })
    }
}
