//! The way that execution will most likely go from an address, which is what a block holds.

use iced_x86::{FlowControl, Mnemonic};

use super::hints::BranchHints;
use crate::decode::{Decoded, Instruction, Kind, Repeat, Window, decode, plain_window};
use crate::ram::Ram;
use crate::{FarAddress, Model};

/// Follows jumps, calls, INTs and their returns, and the likely way of each conditional branch. So a short loop unrolls
/// by itself, and a small routine is inlined in its caller. A wrong guess just leaves the block.
pub(super) struct PredictedPath<'p, 'a> {
    model: Model,
    ram: &'p Ram<'a>,
    hints: &'p BranchHints,
    next: Option<FarAddress>,
    return_addresses: Vec<FarAddress>,
}

/// One instruction on a [`PredictedPath`].
pub(super) struct PathStep {
    pub(super) window: Window,
    pub(super) decoded: Decoded,
    pub(super) instruction: Instruction,
    /// Where it is expected to lead, or the following instruction if there is no telling.
    pub(super) next: FarAddress,
}

/// Whether a branch at `ip` would close a loop, which is the first guess at whether it is taken.
#[inline]
pub(super) fn leads_back(instruction: &Instruction, ip: u16) -> bool {
    instruction.successor(ip, true) <= ip
}

impl<'p, 'a> PredictedPath<'p, 'a> {
    pub(super) fn new(model: Model, start: FarAddress, ram: &'p Ram<'a>, hints: &'p BranchHints) -> Self {
        Self { model, ram, hints, next: Some(start), return_addresses: Vec::new() }
    }

    /// The likely successor, or `None` if the block must end.
    fn predict(&mut self, Decoded { at, iced, .. }: &Decoded, instruction: &Instruction) -> Option<FarAddress> {
        let successor = |is_taken| FarAddress::new(at.segment, instruction.successor(at.offset, is_taken));
        if matches!(instruction.mnemonic, Mnemonic::Call | Mnemonic::Int) {
            self.return_addresses.push(successor(false));
        }
        match iced.flow_control() {
            // There is no telling how long a REP takes, so nothing may follow it.
            FlowControl::Next if iced.is_string_instruction() && instruction.repeat != Repeat::Once => None,
            FlowControl::Next => Some(successor(false)),
            FlowControl::ConditionalBranch => {
                Some(successor(leads_back(instruction, at.offset) != self.hints.is_contrary(*at)))
            }
            FlowControl::UnconditionalBranch | FlowControl::Call => Some(match instruction.operands[0].kind {
                Kind::Relative => successor(true),
                _ => FarAddress::from_bits(instruction.immediate.get()),
            }),
            FlowControl::Interrupt if instruction.mnemonic == Mnemonic::Int => {
                Some(self.ram.handler_address(0, instruction.immediate.get() as u8))
            }
            FlowControl::Return if instruction.mnemonic == Mnemonic::Ret => {
                self.return_addresses.pop().map(|address| FarAddress::new(at.segment, address.offset))
            }
            FlowControl::Return => self.return_addresses.pop(),
            _ => None,
        }
    }
}

impl Iterator for PredictedPath<'_, '_> {
    type Item = PathStep;

    fn next(&mut self) -> Option<PathStep> {
        let at = self.next.take()?;
        let window = plain_window(at, self.ram.bytes())?;
        let decoded = decode(self.model, at, &window);
        let instruction = Instruction::new(&decoded);
        self.next = self.predict(&decoded, &instruction);
        let next = self.next.unwrap_or(at.advanced(decoded.length()));
        Some(PathStep { window, decoded, instruction, next })
    }
}
