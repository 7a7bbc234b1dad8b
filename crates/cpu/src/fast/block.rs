//! Blocks: runs of instructions that execute with no checks between them.

use std::cell::Cell;
use std::ops::Range;

use iced_x86::{FlowControl, Mnemonic, OpKind};

use super::handlers;
use super::hints::BranchHints;
use super::op::Op;
use super::optimise::{Constant, Member, optimise};
use super::path::{PathStep, PredictedPath};
use super::sequence::{Sequence, leave};
use super::timed::Schedule;
use super::watch::Policy;
use crate::decode::{Decoded, Form, Window};
use crate::ram::{Ram, mark};
use crate::{Cpu, Executed, FarAddress, Model, Role};

/// Longer blocks spread the cost of finding one, but take longer to build and are left early more often.
const MOST_INSTRUCTIONS: usize = 64;

pub(super) struct Block {
    pub(super) start: FarAddress,
    /// How long after its start its last instruction begins.
    pub(super) ticks_to_last: u32,
    pub(super) sequence: Sequence,
    /// Linear addresses that include all of its code.
    pub(super) span: Range<u32>,
    sources: Box<[Source]>,
    /// Present if it was built for a processor with timing.
    pub(super) schedule: Option<Box<Schedule>>,
}

/// An instruction as it lay in memory when the block was built.
struct Source {
    at: FarAddress,
    window: Window,
    patched_displacement: Option<Constant>,
    patched_immediate: Option<Constant>,
}

impl Block {
    /// Builds the block at CS:IP and marks its bytes as code. `None` if even the first instruction must run alone.
    /// A volatile byte is one that the program keeps rewriting.
    pub(super) fn build(
        cpu: &Cpu,
        ram: &mut Ram,
        hints: &BranchHints,
        policy: Policy,
        is_volatile: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        let (model, start) = (cpu.model, cpu.registers.location());
        let path = PredictedPath::new(model, start, ram, hints).take(MOST_INSTRUCTIONS);
        let path = path.take_while(|step| cpu.timing.is_none() || !step.instruction.is_repeated());
        let is_watched = |step: &PathStep| {
            ram.marks()[step.decoded.at.linear() as usize] & mark::ANY_EXECUTE != 0
                || ram.breakpoints.contains(&step.decoded.at.linear())
                || policy.pauses_at_interrupts && step.instruction.role == Some(Role::Interrupt)
        };
        let mut members: Vec<_> =
            path.take_while(|step| !is_watched(step)).map_while(|step| admit(step, policy, &is_volatile)).collect();
        end_at_loop_head(&mut members);
        members.first()?;
        let schedule = cpu.timing.as_ref().map(|timing| Box::new(Schedule::new(timing, &mut members)));
        optimise(model, policy, &mut members);

        let mut span = start.linear()..start.linear();
        for member in &members {
            let addresses = addresses(&member.step.decoded);
            span = span.start.min(addresses.start)..span.end.max(addresses.end);
            for address in addresses.filter(|&address| !member.reads_afresh(address)) {
                ram.marks_mut()[address as usize] |= mark::CODE;
            }
        }
        let sequence = Sequence::new(ops(model, &members));
        let ticks_to_last = sequence.ops().last()?.ticks_before.into();
        let source = |member: &Member| Source {
            at: member.step.decoded.at,
            window: member.step.window,
            patched_displacement: member.patched_displacement,
            patched_immediate: member.patched_immediate,
        };
        Some(Self { start, ticks_to_last, sequence, span, sources: members.iter().map(source).collect(), schedule })
    }

    pub(super) fn length(&self) -> usize {
        self.sources.len()
    }

    pub(super) fn has_instruction_at(&self, address: u32) -> bool {
        self.span.contains(&address) && self.sources.iter().any(|source| source.at.linear() == address)
    }

    /// The instruction at a `position`. Its op remembers patched constants only from the block's latest run.
    pub(super) fn executed(&self, position: usize, is_latest_run: bool) -> Executed {
        let Source { at, mut window, patched_displacement, patched_immediate } = self.sources[position];
        if patched_displacement.or(patched_immediate).is_none() {
            return Executed { at, bytes: Some(window) };
        }
        let op = self.sequence.ops().iter().rfind(|op| usize::from(op.position) == position).filter(|_| is_latest_run);
        let bytes = op.map(|Op { instruction, .. }| {
            for (constant, value) in
                [(patched_displacement, &instruction.address.displacement), (patched_immediate, &instruction.immediate)]
            {
                if let Some(Constant { offset, size }) = constant {
                    window[offset.into()..][..size.into()].copy_from_slice(&value.get().to_le_bytes()[..size.into()]);
                }
            }
            window
        });
        Executed { at, bytes }
    }
}

/// The instruction as a member of a block, unless it must run alone.
fn admit(step: PathStep, policy: Policy, is_volatile: impl Fn(u32) -> bool) -> Option<Member> {
    let Decoded { at, iced, constants, form, needs, .. } = &step.decoded;
    if *form != Form::Ordinary || needs.is_some() {
        return None;
    }
    let if_volatile = |offset: usize, size: usize| {
        let constant = Constant { offset: offset as u8, size: size as u8 };
        constant.addresses(*at).any(&is_volatile).then_some(constant)
    };
    let is_number = |kind| {
        use OpKind::*;
        matches!(kind, Immediate8 | Immediate8to16 | Immediate8to32 | Immediate16 | Immediate32)
    };
    let patched_displacement = if_volatile(constants.displacement_offset(), constants.displacement_size());
    let patched_immediate = if_volatile(constants.immediate_offset(), constants.immediate_size())
        .filter(|_| iced.op_kinds().any(is_number));
    let is_logged = policy.logs && step.instruction.role.is_some();
    let does_nothing = iced.is_jmp_short_or_near() || iced.mnemonic() == Mnemonic::Nop;
    let (is_only_counted, has_live_flags) = (does_nothing && patched_displacement.is_none(), true);
    let meter = None;
    let member =
        Member { step, patched_displacement, patched_immediate, is_logged, is_only_counted, has_live_flags, meter };
    let is_steady =
        addresses(&member.step.decoded).all(|address| !is_volatile(address) || member.reads_afresh(address));
    (is_steady && !(is_logged && member.is_patched())).then_some(member)
}

fn addresses(decoded: &Decoded) -> Range<u32> {
    decoded.at.linear()..decoded.at.linear() + u32::from(decoded.length())
}

/// Cuts a full block back to the last branch that closes a loop, so that the next block starts at the loop's head
/// rather than at ever-changing places within it.
fn end_at_loop_head(members: &mut Vec<Member>) {
    let closes_loop = |Member { step, .. }: &Member| {
        let flow = step.decoded.iced.flow_control();
        matches!(flow, FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch)
            && step.next <= step.decoded.at
    };
    if members.len() == MOST_INSTRUCTIONS
        && let Some(last) = members.iter().rposition(closes_loop)
    {
        members.truncate(last + 1);
    }
}

fn ops(model: Model, members: &[Member]) -> Vec<Op> {
    let (mut ops, mut ticks_before) = (Vec::new(), 0);
    for (position, member) in members.iter().enumerate() {
        let PathStep { decoded, instruction, next, .. } = &member.step;
        // No handler can take on an instruction that a meter must come before.
        let following = members[position + 1..].split(|member| member.meter.is_some()).next().unwrap_or_default();
        let constant = member.patched_displacement.or(member.patched_immediate);
        let op = |handler| Op {
            handler,
            instruction: instruction.clone(),
            ip: decoded.at.offset,
            next: *next,
            position: position as u16,
            ticks_before,
            link: Cell::new(0),
            patched_at: constant.map_or(0, |constant| constant.addresses(decoded.at).start),
        };
        if let Some((handler, instruction)) = &member.meter {
            ops.extend(handlers::refresher(member).map(op));
            ops.push(Op { instruction: instruction.clone(), ..op(*handler) });
        }
        if member.is_logged {
            ops.extend([op(handlers::log), op(handlers::choose(model, member, &[])), op(leave)]);
        } else if !member.is_only_counted {
            ops.extend(handlers::refresher(member).map(op));
            ops.push(op(handlers::choose(model, member, following)));
        } else if position + 1 == members.len() {
            ops.push(op(leave));
        }
        ticks_before += instruction.ticks;
    }
    ops
}
