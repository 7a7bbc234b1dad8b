//! Blocks: runs of operations that execute with no checks between them.

use std::ops::Range;

use iced_x86::{FlowControl, OpKind};

use super::{
    Sequence,
    leanings::Leanings,
    lower::lower_patched,
    op::{Handler, Op},
    optimise::optimise,
    path::{PathStep, PredictedPath, Route},
};
use crate::{
    FarAddress, Model,
    decode::{Decoded, is_plain_code},
    execute::patch,
    memory::{DIRECT_LIMIT, Ram},
};

/// Longer blocks spread the cost of finding one, but take longer to build and are left early more often.
/// A [`Route`] has room for no more branches.
const MOST_INSTRUCTIONS: usize = u64::BITS as usize;

pub(crate) struct Block {
    pub(crate) route: Route,
    pub(crate) instructions: u32,
    pub(crate) ops: Sequence,
    /// Linear addresses that include all of its code.
    pub(super) span: Range<u32>,
}

/// An instruction chosen for a block.
pub(super) struct Member {
    pub(super) step: PathStep,
    /// Its constants that the program keeps rewriting, which are read afresh each time it runs.
    pub(super) patched: Vec<Constant>,
}

/// An immediate or a displacement.
pub(super) struct Constant {
    addresses: Range<u32>,
    is_immediate: bool,
    /// What copies it into the instruction's operation, unless that reads it by itself.
    refresh: Option<Op>,
}

impl Block {
    /// Builds the block at `start` and marks its bytes as code. `None` if even the first instruction must run alone.
    pub(super) fn build(
        model: Model,
        start: FarAddress,
        ram: &mut Ram,
        leanings: &Leanings,
        is_volatile: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        let (mut route, mut branches) = (Route { start, contrary_branches: 0 }, 0);
        let is_contrary = |branch| {
            let is_contrary = leanings.is_contrary(branch);
            route.contrary_branches |= u64::from(is_contrary) << branches;
            branches += 1;
            is_contrary
        };
        let path = PredictedPath::new(model, start, ram.bytes, is_contrary).take(MOST_INSTRUCTIONS);
        let mut members: Vec<_> = path.map_while(|step| Member::admit(model, step, &is_volatile)).collect();
        end_at_loop_head(&mut members);
        let last = members.len().checked_sub(1)?;
        optimise(model, &mut members);

        let mut span = start.linear()..start.linear();
        let mut ops = Vec::new();
        for (position, Member { step, patched }) in members.into_iter().enumerate() {
            let addresses = addresses(&step.decoded);
            span = span.start.min(addresses.start)..span.end.max(addresses.end);
            for address in addresses.filter(|address| !patched.iter().any(|c| c.addresses.contains(address))) {
                ram.is_code[address as usize] = 1;
            }
            let refreshes: Vec<_> = patched.into_iter().filter_map(|constant| constant.refresh).collect();
            let between = (0..refreshes.len() as u16).rev();
            ops.extend(refreshes.into_iter().zip(between).map(|(refresh, second)| Op { second, ..refresh }));
            if position == last || !step.lowered.is_only_counted {
                let quick_limit = if step.lowered.op.address.wide { 0 } else { DIRECT_LIMIT };
                ops.push(Op { position: position as u8, quick_limit, ..step.lowered.op });
            }
        }
        Some(Self { route, instructions: last as u32 + 1, ops: Sequence::new(ops), span })
    }
}

impl Member {
    fn admit(model: Model, mut step: PathStep, is_volatile: impl Fn(u32) -> bool) -> Option<Self> {
        let decoded = &step.decoded;
        if !is_plain_code(decoded.at) || decoded.needs.is_some() || step.lowered.runs_alone {
            return None;
        }
        let mut patched = constants(decoded);
        patched.retain(|constant| constant.addresses.clone().any(&is_volatile));
        let is_refreshed = |address: u32| patched.iter().any(|constant| constant.addresses.contains(&address));
        if addresses(decoded).any(|address| is_volatile(address) && !is_refreshed(address)) {
            return None;
        }
        if let Some(immediate) = patched.iter_mut().find(|constant| constant.is_immediate)
            && let Some(lowered) = lower_patched(model, decoded)
        {
            (step.lowered, immediate.refresh) = (lowered, None);
        }
        Some(Self { step, patched })
    }
}

fn addresses(decoded: &Decoded) -> Range<u32> {
    decoded.at.linear()..decoded.at.linear() + u32::from(decoded.length())
}

/// The parts of an instruction that can change without changing its handler.
fn constants(decoded: &Decoded) -> Vec<Constant> {
    let (instruction, offsets) = (&decoded.instruction, &decoded.constants);
    let constant = |offset: usize, size: usize, is_immediate: bool, handlers: [Handler; 3]| {
        let address = decoded.at.linear() + offset as u32;
        let refresh = Op { handler: handlers[size / 2], immediate: address.into(), ..Op::blank(0) };
        Constant { addresses: address..address + size as u32, is_immediate, refresh: Some(refresh) }
    };
    let mut found = Vec::new();
    if offsets.has_displacement() {
        let size = offsets.displacement_size();
        found.push(constant(
            offsets.displacement_offset(),
            size,
            false,
            [patch::displacement::<u8>, patch::displacement::<u16>, patch::displacement::<u32>],
        ));
    }
    let is_immediate = |kind| {
        use OpKind::*;
        matches!(kind, Immediate8 | Immediate8to16 | Immediate8to32 | Immediate16 | Immediate32)
    };
    if offsets.has_immediate() && instruction.op_kinds().any(is_immediate) {
        let size = offsets.immediate_size();
        found.push(constant(
            offsets.immediate_offset(),
            size,
            true,
            [patch::immediate::<u8>, patch::immediate::<u16>, patch::immediate::<u32>],
        ));
    }
    found
}

/// Cuts a full block back to the last branch that closes a loop, so that the next block starts at the loop's head
/// rather than at ever-changing places within it.
fn end_at_loop_head(members: &mut Vec<Member>) {
    let closes_loop = |member: &Member| {
        let PathStep { decoded, lowered } = &member.step;
        let flow = decoded.instruction.flow_control();
        matches!(flow, FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch)
            && lowered.op.next() <= decoded.at
    };
    if members.len() == MOST_INSTRUCTIONS
        && let Some(last) = members.iter().rposition(closes_loop)
    {
        members.truncate(last + 1);
    }
}
