//! What a service written in Rust sees of the machine.

pub(crate) mod duration;
mod log;
mod memory;
mod pipe;
pub(crate) mod place;

use vgarun_cpu::{Memory, Registers};

use crate::hardware::board::Board;
use crate::interface::Fix;
use crate::interface::notice::Subject;
use crate::{FarAddress, Host};
pub(crate) use log::AccessLog;
pub(crate) use pipe::Pipe;

pub(crate) const CARRY_FLAG: u16 = 0x0001;
pub(crate) const ZERO_FLAG: u16 = 0x0040;
pub(crate) const INTERRUPT_FLAG: u16 = 0x0200;

/// The machine, for the length of one BIOS or DOS call.
pub(crate) struct Call<'a> {
    pub(crate) registers: &'a mut Registers,
    pub(crate) board: &'a mut Board,
    pub(crate) pipe: &'a mut Pipe,
    pub(crate) host: &'a mut dyn Host,
    pub(crate) now: u64,
    pub(crate) memory: &'a mut Memory,
    /// Where memory accesses are recorded, when someone is watching.
    pub(crate) accesses: Option<&'a mut AccessLog>,
    /// The ticks that the call takes. Long jobs take time, as on a PC, so no guest gets unbounded work in one frame.
    pub(crate) duration: u64,
}

/// How a call ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Done,
    /// It cannot go on without a key, and will be made again.
    NeedsKey,
    /// It has read Ctrl-C.
    Break,
    Exit(u8),
}

impl Call<'_> {
    pub(crate) fn lacks(&self, fix: Fix) -> bool {
        self.board.revision.lacks(fix)
    }

    pub(crate) fn ds_dx(&self) -> u32 {
        linear(self.registers.ds(), self.registers.dx())
    }

    pub(crate) fn ds_si(&self) -> u32 {
        linear(self.registers.ds(), self.registers.si())
    }

    pub(crate) fn es_bx(&self) -> u32 {
        linear(self.registers.es(), self.registers.bx())
    }

    pub(crate) fn es_di(&self) -> u32 {
        linear(self.registers.es(), self.registers.di())
    }

    pub(crate) fn set_es_bx(&mut self, pointer: FarAddress) {
        self.registers.set_es(pointer.segment);
        self.registers.set_bx(pointer.offset);
    }

    /// Sets AX, BX, CX and DX.
    pub(crate) fn answer(&mut self, [ax, bx, cx, dx]: [u16; 4]) {
        self.registers.set_ax(ax);
        self.registers.set_bx(bx);
        self.registers.set_cx(cx);
        self.registers.set_dx(dx);
    }

    /// The address so many bytes into the stack.
    pub(crate) fn on_stack(&self, depth: u16) -> u32 {
        self.registers.stack_top().advanced(depth).linear()
    }

    pub(crate) fn cx_dx(&self) -> u32 {
        u32::from(self.registers.cx()) << 16 | u32::from(self.registers.dx())
    }

    /// Sets a flag for the caller, in the copy that the stub's IRET will load.
    pub(crate) fn return_flag(&mut self, flag: u16, on: bool) {
        let address = self.on_stack(4);
        let flags = self.word(address);
        if (flags & flag != 0) != on {
            self.set_word(address, flags ^ flag);
        }
    }

    /// Tells the host, unless it has been told before.
    pub(crate) fn report(&mut self, subject: Subject) {
        if self.board.reported.is_news(subject) {
            let caller = place::caller(self.registers, self.memory).unwrap_or(self.registers.location());
            self.host.notice(&self.board.reported.add(subject, caller));
        }
    }

    /// Reports the function in AH, and fails it as a BIOS does.
    pub(crate) fn refuse(&mut self, vector: u8) {
        self.report(Subject::Function(vector, self.registers.ah()));
        self.return_flag(CARRY_FLAG, true);
    }
}

pub(crate) fn linear(segment: u16, offset: u16) -> u32 {
    FarAddress::new(segment, offset).linear()
}

/// Words as they lie in memory.
pub(crate) fn words(words: impl IntoIterator<Item = u16>) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}
