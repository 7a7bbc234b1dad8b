//! Tools inside the speed layer.
//!
//! A [`Watchlist`] becomes marks on bytes. Blocks end before marked instructions, and a handler gives up at a marked
//! byte as it does at any other. Before the plain interpreter runs anything, all that it might touch is compared with
//! the list, and the run pauses if they meet.

use iced_x86::Mnemonic::*;

use super::Context;
use crate::decode::{Instruction, Kind, Repeat};
use crate::instructions::Pointer;
use crate::ram::{UPPER_MEMORY, VIDEO_WINDOW, mark};
use crate::{Cpu, FarAddress, Gpr, Logged, Model, Role, Seg, Watch, Watchlist};

/// A run pauses when its log is this long, which keeps that in the host's cache.
const LONGEST_LOG: usize = 1024;

/// The part of a watchlist that shapes blocks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Policy {
    pub(super) watches_reads: bool,
    pub(super) pauses_at_interrupts: bool,
    pub(super) logs: bool,
}

/// Whether the operand in memory is, for all that is known, written.
pub(super) fn writes_operand(instruction: &Instruction) -> bool {
    instruction.operands[0].kind == Kind::Memory && !matches!(instruction.mnemonic, Cmp | Test | Xlatb)
}

impl Context<'_> {
    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    pub(super) fn is_marked(&self, at: FarAddress) -> bool {
        self.environment.ram.marks()[at.linear() as usize] & mark::ANY_EXECUTE != 0
    }

    /// Ends the run before something that may be watched.
    pub(super) fn pause_for_step(&mut self) {
        self.environment.is_paused = true;
        self.watch.iter_mut().for_each(|watch| *watch.must_step = true);
    }

    /// See [`Context::interpret`].
    #[inline(never)]
    pub(super) fn interpret_unless_watched(&mut self, instruction: &Instruction, cpu: &mut Cpu) -> bool {
        let (registers, shadow) = (cpu.registers, cpu.shadow);
        // A fault is stepped too, since it pushes and enters a handler. It has changed no more than this.
        let has_run = !self.may_be_watched(instruction, cpu) && self.attempt(instruction, cpu).is_ok();
        if !has_run {
            (cpu.registers, cpu.shadow) = (registers, shadow);
            self.pause_for_step();
        }
        has_run
    }

    /// Logs an instruction that has just run, if it has a role. False once the log is full and the run must pause.
    #[inline]
    pub(super) fn log(
        &mut self,
        instruction: &Instruction,
        at: FarAddress,
        stack_before: FarAddress,
        cpu: &Cpu,
        count: u64,
    ) -> bool {
        let (Some(Watch { list: Watchlist { logs: true, .. }, log, .. }), Some(role)) =
            (&mut self.watch, instruction.role)
        else {
            return true;
        };
        let registers = &cpu.registers;
        let (number, digest) = match role {
            Role::Input => (registers.dx(), registers.digest()),
            _ => (instruction.immediate.get() as u16 & 0xFF, 0),
        };
        let (next, stack_after) = (registers.location(), registers.stack_top());
        log.push(Logged { role, number, digest, at, next, stack_before, stack_after, count });
        if log.len() >= LONGEST_LOG {
            self.environment.is_paused = true;
        }
        log.len() < LONGEST_LOG
    }

    fn may_be_watched(&self, instruction: &Instruction, cpu: &Cpu) -> bool {
        let Some(Watch { list, .. }) = &self.watch else { return false };
        let (registers, width) = (&cpu.registers, u32::from(instruction.width));
        let port = |operand: usize| match instruction.operands[operand].kind {
            Kind::Immediate => instruction.immediate.get() as u16 & 0xFF,
            _ => registers.dx(),
        };
        let touches = |segment, offset, length, is_written| {
            self.touches_mark(list, cpu, instruction, Pointer { segment, offset }, length, is_written)
        };
        let string = |segment, pointer, is_written| {
            let count = if instruction.repeat == Repeat::Once { 1 } else { registers.cx().into() };
            let (offset, length) = (registers.read::<u16>(pointer), count * width);
            let lowest =
                if registers.flags.direction { (offset + width).wrapping_sub(length) & 0xFFFF } else { offset };
            instruction.address.is_wide && (is_written || list.has_reads())
                || touches(segment, lowest, length, is_written)
        };
        let source = || string(instruction.address.segment, Gpr::Si, false);
        let destination = |is_written| string(Seg::Es, Gpr::Di, is_written);
        let operand = |length| {
            let address = &instruction.address;
            touches(address.segment, address.offset(registers), length, writes_operand(instruction))
        };
        let has_memory = || list.has_reads() || list.has_writes();
        match instruction.mnemonic {
            _ if instruction.needs.is_some() => true,
            In => list.has_input(port(1), width),
            Out => list.has_output(port(0), width, Some(registers.get(Gpr::Ax))),
            Movsb | Movsw | Movsd => source() || destination(true),
            Stosb | Stosw | Stosd => destination(true),
            Lodsb | Lodsw | Lodsd => source(),
            Cmpsb | Cmpsw | Cmpsd => source() || destination(false),
            Scasb | Scasw | Scasd => destination(false),
            Insb | Insw | Insd => list.has_input(registers.dx(), width) || destination(true),
            Outsb | Outsw | Outsd => list.has_output(registers.dx(), width, None) || source(),
            Into => registers.flags.overflow || list.logs,
            Int | Int1 | Int3 if list.interrupts => true,
            Pop if instruction.operands[0].kind == Kind::Register => {
                touches(Seg::Ss, registers.sp().into(), width, false)
            }
            _ if instruction.uses_stack => has_memory(),
            Bt | Bts | Btr | Btc if instruction.operands[0].kind == Kind::Memory => has_memory(),
            Xlatb => operand(256),
            Lea => false,
            _ => instruction.kinds().contains(&Kind::Memory) && operand(instruction.format.size() as u32),
        }
    }

    /// Whether the `list` may have any of `length` bytes, which are read and perhaps written.
    fn touches_mark(
        &self,
        list: &Watchlist,
        cpu: &Cpu,
        instruction: &Instruction,
        Pointer { segment, offset }: Pointer,
        length: u32,
        is_written: bool,
    ) -> bool {
        let wraps = u64::from(offset) + u64::from(length) > 0x1_0000;
        // A REP that faults halfway could not be taken back.
        if wraps && cpu.model == Model::I286 {
            return true;
        }
        if !(list.has_reads() || is_written && list.has_writes()) {
            return false;
        }
        let base = u32::from(cpu.registers.segment(segment)) * 16;
        let bytes = if wraps { base..base + 0x1_0000 } else { base + offset..base + offset + length };
        // Beyond the segment or the first megabyte, it takes the plain interpreter to say which bytes are meant.
        let is_unusual = wraps && instruction.address.is_wide || bytes.end > 0x10_0000;
        let is_video = bytes.start < VIDEO_WINDOW.end && bytes.end > UPPER_MEMORY;
        let wanted = if is_written { mark::ANY_READ | mark::ANY_WRITE } else { mark::ANY_READ };
        let has_wanted = |marks: &[u8]| marks.iter().fold(0, |any, marks| any | marks) & wanted != 0;
        is_unusual
            || is_written && list.video_writes && is_video
            || self.environment.ram.marks()[bytes.start as usize..bytes.end as usize].chunks(256).any(has_wanted)
    }
}
