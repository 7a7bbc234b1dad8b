//! Recovering the chain of calls from the stack.
//!
//! Assembly programs keep no frame pointers, so each word on the stack is tried as a return address. It counts if a
//! call ends just before it, and if that call's target can lead to where the inner frame is. The room that a routine
//! has made for its variables is passed over, since it may still hold the return addresses of earlier calls. A
//! routine that vgarun has compiled says where its return address lies.

use std::collections::HashSet;
use std::ops::Range;

use vgarun_cpu::Flow;
use vgarun_machine::{FarAddress, Machine};

use crate::Symbols;
use crate::goal::Return;
use crate::step::{Code, is_in_rom};

const WORDS_SEARCHED: u16 = 2048;
const MOST_FRAMES: usize = 64;
/// A routine with more instructions than this is given the benefit of the doubt.
const LARGEST_ROUTINE: usize = 4096;

/// A call that has not yet returned.
pub(crate) struct Frame {
    /// The CALL or INT, or the instruction that a device's interrupt came before.
    pub(crate) call: FarAddress,
    pub(crate) returns: Return,
    /// What BP is in the routine that made the call.
    pub(crate) callers_bp: u16,
}

/// Innermost first.
pub(crate) fn frames(machine: &Machine, symbols: &Symbols) -> Vec<Frame> {
    let registers = machine.registers();
    let mut frames: Vec<Frame> = Vec::new();
    let locals: Vec<_> = local_variables(machine).collect();
    let (mut top, mut bp, mut inner) = (registers.sp(), registers.bp(), registers.location());
    while frames.len() < MOST_FRAMES {
        let declared = declared_slot(machine, symbols, inner, bp).filter(|&slot| slot >= top);
        let slots = (top..=0xFFFE).step_by(2).filter(|slot| !locals.iter().any(|room| room.contains(slot)));
        let mut candidates = declared.into_iter().chain(slots.take(WORDS_SEARCHED.into()));
        let Some(frame) = candidates.find_map(|slot| frame_at(machine, slot, inner)) else { break };
        // If BP points into the callee's part of the stack, that is where the callee has saved the caller's.
        if (top..frame.returns.slot).contains(&bp) {
            bp = word(machine, FarAddress::new(registers.ss(), bp));
        }
        (top, inner) = (frame.returns.slot.saturating_add(2), frame.call);
        frames.push(Frame { callers_bp: bp, ..frame });
    }
    frames
}

/// `at`, or if the guest is within one of the compiler's own units there, the call that the program has made.
pub fn outside_library(machine: &Machine, symbols: &Symbols, at: FarAddress) -> FarAddress {
    let calls = || frames(machine, symbols).into_iter().map(|frame| frame.call);
    let is_own = |call: &FarAddress| symbols.is_pascal_at(call.linear()) && !symbols.is_library(*call);
    if symbols.is_library(at) { calls().find(is_own).unwrap_or(at) } else { at }
}

/// Where a compiled routine has its return address, unless it has yet to set BP or has put it back.
fn declared_slot(machine: &Machine, symbols: &Symbols, at: FarAddress, bp: u16) -> Option<u16> {
    const SETTING_BP: u32 = 3;
    let (_, start) = symbols.procedure_at(at.linear())?;
    let is_set = at.linear() >= start + SETTING_BP && Code::at(at, machine).instruction.flow != Flow::Return;
    bp.checked_add(symbols.compiled_routine(at)?.1.return_address.filter(|_| is_set)?)
}

/// The offsets of each routine's variables, for those along the chain of saved BPs that begin in the usual way.
fn local_variables(machine: &Machine) -> impl Iterator<Item = Range<u16>> {
    let (registers, stack) = (machine.registers(), |offset| FarAddress::new(machine.registers().ss(), offset));
    let saved = move |&bp: &u16| Some(word(machine, stack(bp))).filter(|&outer| outer > bp);
    let chain = std::iter::successors(Some(registers.bp()).filter(|&bp| bp >= registers.sp()), saved);
    chain.take(MOST_FRAMES).filter_map(move |bp| {
        let [offset, segment] = [2, 4].map(|distance| word(machine, stack(bp).advanced(distance)));
        let (near, far) = (FarAddress::new(registers.cs(), offset), FarAddress::new(segment, offset));
        let before = |at: FarAddress, bytes: u16| at.advanced(bytes.wrapping_neg());
        let entry = match (machine.code(before(near, 3))[0], machine.code(before(far, 5))[0]) {
            (0xE8, _) => near.advanced(word(machine, before(near, 2))),
            (_, 0x9A) => FarAddress::new(word(machine, before(far, 2)), word(machine, before(far, 4))),
            _ => return None,
        };
        // ENTER, or PUSH BP and MOV BP,SP and then SUB SP or ADD SP.
        let size = match machine.code(entry)[..] {
            [0xC8, low, high, ..] | [0x55, 0x8B | 0x89, 0xEC | 0xE5, 0x81, 0xEC, low, high, ..] => {
                u16::from_le_bytes([low, high])
            }
            [0x55, 0x8B | 0x89, 0xEC | 0xE5, 0x83, 0xEC | 0xC4, size, ..] => (size as i8).unsigned_abs().into(),
            _ => return None,
        };
        Some(bp.checked_sub(size)?..bp)
    })
}

fn frame_at(machine: &Machine, slot: u16, inner: FarAddress) -> Option<Frame> {
    let on_stack = |index: u16| FarAddress::new(machine.registers().ss(), slot).advanced(2 * index);
    let [offset, segment, flags] = [0, 1, 2].map(|index| word(machine, on_stack(index)));
    let (near, far) = (FarAddress::new(inner.segment, offset), FarAddress::new(segment, offset));
    let frame = |call, to| Frame { call, returns: Return { to, slot }, callers_bp: 0 };

    let calls_before = |to: FarAddress| {
        (1..=7u16)
            .map(move |length| Code::at(to.advanced(length.wrapping_neg()), machine))
            .filter(move |code| code.following() == to)
    };
    let is_far = |code: &Code| code.instruction.text.contains("far") || code.instruction.bytes[0] == 0x9A;
    let leads_here = |code: &Code| match code.instruction.target {
        Some(target) => can_reach(machine, FarAddress::new(code.at.segment, target), inner),
        None => true,
    };
    if let Some(code) =
        calls_before(near).find(|code| code.instruction.flow == Flow::Call && !is_far(code) && leads_here(code))
    {
        return Some(frame(code.at, near));
    }
    // Bits 1, 3 and 5 of the flags never change, which tells most other words from them.
    let has_flags = flags & 0x2A == 0x02;
    let is_far_call = |code: &Code| match code.instruction.flow {
        Flow::Call => is_far(code),
        flow => flow == Flow::Interrupt && has_flags && code.instruction.bytes.len() == 2,
    };
    if let Some(code) = calls_before(far).find(is_far_call) {
        return Some(frame(code.at, far));
    }
    const INTERRUPTS_ON: u16 = 0x200;
    let in_handler = || [0x08, 0x09].into_iter().any(|vector| can_reach(machine, handler(machine, vector), inner));
    (has_flags && flags & INTERRUPTS_ON != 0 && segment >= 0x50 && in_handler()).then(|| frame(far, far))
}

pub(crate) fn word(machine: &Machine, at: FarAddress) -> u16 {
    u16::from_le_bytes([0, 1].map(|byte| machine.peek(at.advanced(byte).linear())))
}

/// Where an interrupt leads.
pub(crate) fn handler(machine: &Machine, vector: u8) -> FarAddress {
    machine.memory().pointer(4 * u32::from(vector))
}

/// Whether jumps and branches can lead from `entry` to `goal` without returning.
fn can_reach(machine: &Machine, entry: FarAddress, goal: FarAddress) -> bool {
    let (mut seen, mut to_visit) = (HashSet::new(), vec![entry]);
    while let Some(at) = to_visit.pop() {
        if at.linear() == goal.linear() || seen.len() > LARGEST_ROUTINE {
            return true;
        }
        if !seen.insert(at) {
            continue;
        }
        let code = Code::at(at, machine);
        let target = code.instruction.target.map(|target| FarAddress::new(at.segment, target));
        match code.instruction.flow {
            Flow::Return => {}
            // There is no telling where a jump through a table leads, except that the ROM's stay in the ROM.
            Flow::Jump if target.is_none() && is_in_rom(at) == is_in_rom(goal) => return true,
            Flow::Jump => to_visit.extend(target),
            Flow::Branch => to_visit.extend(target.into_iter().chain([code.following()])),
            _ => to_visit.push(code.following()),
        }
    }
    false
}
