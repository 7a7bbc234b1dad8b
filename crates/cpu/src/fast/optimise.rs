//! What a block can save by knowing each instruction's neighbours.

use std::ops::Range;

use iced_x86::{Code, ConditionCode, Mnemonic, RflagsBits};

use super::op::Handler;
use super::path::PathStep;
use super::watch::{Policy, writes_operand};
use crate::decode::{Instruction, Kind, Repeat};
use crate::{FarAddress, Model, Seg};

const CARRIES: u32 = RflagsBits::CF | RflagsBits::OF;
const ARITHMETIC: u32 = CARRIES | RflagsBits::ZF | RflagsBits::SF | RflagsBits::PF | RflagsBits::AF;

/// An instruction chosen for a block. Its `step.instruction` may be rewritten into another that does as well there.
pub(super) struct Member {
    pub(super) step: PathStep,
    /// Its constants that the program keeps rewriting, which are read afresh each time it runs.
    pub(super) patched_displacement: Option<Constant>,
    pub(super) patched_immediate: Option<Constant>,
    pub(super) is_logged: bool,
    /// Whether it needs no op: it does nothing, or the block or a neighbour does that for it.
    pub(super) is_only_counted: bool,
    /// Whether anything may look at the flags that it sets.
    pub(super) has_live_flags: bool,
    /// With timing, the handler and the unoptimised instruction for an op that must go before its own.
    pub(super) meter: Option<(Handler, Instruction)>,
}

/// Some bytes of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Constant {
    pub(super) offset: u8,
    pub(super) size: u8,
}

impl Constant {
    pub(super) fn addresses(self, instruction: FarAddress) -> Range<u32> {
        let start = instruction.linear() + u32::from(self.offset);
        start..start + u32::from(self.size)
    }
}

impl Member {
    pub(super) fn is_patched(&self) -> bool {
        self.patched_displacement.is_some() || self.patched_immediate.is_some()
    }

    pub(super) fn reads_afresh(&self, address: u32) -> bool {
        let constants = self.patched_displacement.iter().chain(&self.patched_immediate);
        constants.map(|constant| constant.addresses(self.step.decoded.at)).any(|bytes| bytes.contains(&address))
    }

    /// Whether the block expects a branch to be taken.
    pub(super) fn is_taken(&self) -> bool {
        self.step.next.offset != self.step.instruction.successor(self.step.decoded.at.offset, false)
    }

    /// Whether the block may be left just before or after it, which lays every flag open to view.
    fn may_leave(&self, model: Model, policy: Policy) -> bool {
        use Mnemonic::*;
        let instruction = &self.step.instruction;
        let [first, second] = instruction.operands;
        let goes_straight_on = match instruction.mnemonic {
            Mov => !first.is_segment(Seg::Cs) && !first.is_segment(Seg::Ss) && !first.is_system_register(),
            Movzx | Movsx | Xchg | Lea | Not | Cbw | Cwde | Cwd | Cdq | Xlatb | Mul | Imul | Bt | Nop => true,
            Clc | Stc | Cmc | Salc => true,
            Lodsb | Lodsw | Lodsd => instruction.repeat == Repeat::Once,
            Pop => first.kind == Kind::Register,
            _ => self.is_only_counted || flags_computed(instruction.mnemonic) != 0,
        };
        // Any store may hit code. A load can only fault on a 286, or be watched.
        let loads = first.kind == Kind::Memory || second.kind == Kind::Memory || instruction.uses_stack;
        !goes_straight_on
            || self.is_logged
            || writes_operand(instruction)
            || loads && (model == Model::I286 || policy.watches_reads)
    }

    /// The flags that it sets whatever its operands are.
    fn flags_always_set(&self) -> u32 {
        use Mnemonic::*;
        let (iced, instruction) = (&self.step.decoded.iced, &self.step.instruction);
        let count_is_in_cl = match instruction.mnemonic {
            // A whole turn through the carry sets nothing either.
            Rcl | Rcr => return 0,
            Rol | Ror | Shl | Sal | Shr | Sar => instruction.operands[1].kind == Kind::Register,
            Shld | Shrd => instruction.has_cl_as_third_operand,
            mnemonic => {
                return flags_computed(mnemonic) | iced.rflags_written() | iced.rflags_cleared() | iced.rflags_set();
            }
        };
        let may_be_zero = count_is_in_cl || self.is_patched() || instruction.immediate.get().is_multiple_of(32);
        if may_be_zero { 0 } else { flags_computed(instruction.mnemonic) }
    }

    fn flags_read(&self) -> u32 {
        let rotates_carry = matches!(self.step.instruction.mnemonic, Mnemonic::Rcl | Mnemonic::Rcr);
        if rotates_carry { RflagsBits::CF } else { self.step.decoded.iced.rflags_read() }
    }
}

/// The flags that an instruction may set, if it is one of those that have a handler which sets none.
fn flags_computed(mnemonic: Mnemonic) -> u32 {
    use Mnemonic::*;
    match mnemonic {
        Add | Adc | Sub | Sbb | Cmp | Neg | And | Test | Or | Xor | Shl | Sal | Shr | Sar | Shld | Shrd => ARITHMETIC,
        Inc | Dec => ARITHMETIC & !RflagsBits::CF,
        Rol | Ror | Rcl | Rcr => CARRIES,
        _ => 0,
    }
}

pub(super) fn optimise(model: Model, policy: Policy, members: &mut [Member]) {
    for_each_pair(members, merge_shifts);
    find_dead_flags(model, policy, members);
    if !policy.watches_reads {
        for_each_pair(members, merge_widening);
    }
    members.iter_mut().for_each(straighten_jump);
}

/// Neighbours that nothing comes between.
fn for_each_pair(members: &mut [Member], visit: impl Fn(&mut Member, &mut Member)) {
    for index in 0..members.len() {
        if let [first, second, ..] = &mut members[index..]
            && [&first, &second].iter().all(|member| !member.is_patched() && !member.is_logged)
        {
            visit(first, second);
        }
    }
}

/// An instruction's flags are dead if all of them are set again before anything can see them.
fn find_dead_flags(model: Model, policy: Policy, members: &mut [Member]) {
    const EVERY_FLAG: u32 = !RflagsBits::NONE;
    let mut live = EVERY_FLAG;
    for member in members.iter_mut().rev() {
        if member.may_leave(model, policy) {
            live = EVERY_FLAG;
        } else {
            member.has_live_flags = live & flags_computed(member.step.instruction.mnemonic) != 0;
            live = live & !member.flags_always_set() | member.flags_read();
        }
    }
}

/// Turns `shl ax, 1` twice into `shl ax, 2`, which the 8086 lacks, and so on for longer runs.
fn merge_shifts(first: &mut Member, second: &mut Member) {
    let (a, b) = (&first.step.decoded.iced, &second.step.decoded.iced);
    let count = first.step.instruction.immediate.get();
    if matches!(a.code(), Code::Shl_rm16_1 | Code::Shr_rm16_1 | Code::Sar_rm16_1)
        && first.step.instruction.operands[0].kind == Kind::Register
        && (a.code(), a.op0_register()) == (b.code(), b.op0_register())
        && count < u16::BITS
    {
        second.step.instruction.immediate.set(count + 1);
        first.is_only_counted = true;
    }
}

/// Turns `mov al, [x]` and `xor ah, ah`, in either order, into `movzx ax, [x]`. Besides an op, that saves waiting for
/// the register's old value.
fn merge_widening(first: &mut Member, second: &mut Member) {
    let (clear, load) = if clears_high_byte(first) { (first, second) } else { (second, first) };
    let instruction = &mut load.step.instruction;
    let register = instruction.operands[0].register;
    if clears_high_byte(clear)
        && clear.step.instruction.operands[0].register == register
        && (instruction.mnemonic, instruction.width) == (Mnemonic::Mov, 1)
        && instruction.kinds() == [Kind::Register, Kind::Memory]
        && ![instruction.address.base, instruction.address.index].contains(&Some(register))
    {
        (instruction.mnemonic, instruction.width) = (Mnemonic::Movzx, 2);
        clear.is_only_counted = true;
    }
}

/// And does nothing else that can be seen.
fn clears_high_byte(member: &Member) -> bool {
    let Instruction { mnemonic, operands: [destination, source], immediate, .. } = &member.step.instruction;
    let gives_zero = match mnemonic {
        Mnemonic::Xor | Mnemonic::Sub => source == destination && !member.has_live_flags,
        Mnemonic::Mov => source.kind == Kind::Immediate && immediate.get() == 0,
        _ => false,
    };
    gives_zero && destination.kind == Kind::HighByte && !member.is_only_counted
}

/// Turns a conditional jump that the block follows into the opposite jump, to the instruction after it in memory. Then
/// every conditional jump leaves its block just when its condition holds.
fn straighten_jump(member: &mut Member) {
    use ConditionCode::*;
    if member.step.decoded.iced.is_jcc_short_or_near() && member.is_taken() {
        let instruction = &mut member.step.instruction;
        let opposites = [(o, no), (b, ae), (e, ne), (be, a), (s, ns), (p, np), (l, ge), (le, g)];
        let mut both_ways = opposites.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        instruction.condition = both_ways.find(|pair| pair.0 == instruction.condition).map_or(None, |pair| pair.1);
        instruction.immediate.set(0);
    }
}
