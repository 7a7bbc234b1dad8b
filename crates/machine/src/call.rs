//! What a service written in Rust sees of the machine.

use vgarun_cpu::{Access, Bus, Memory, Registers};

use crate::{
    FarAddress, Host,
    bios::{
        keys::Pipe,
        video::{self, Video},
    },
    board::Board,
    memory_map::{peek, poke},
    notice::Subject,
    place,
};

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
    pub(crate) accesses: Option<&'a mut Vec<Access>>,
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

/// Guest memory, by linear address and through the memory map.
impl Call<'_> {
    pub(crate) fn byte(&mut self, address: u32) -> u8 {
        self.read(address, 1) as u8
    }

    pub(crate) fn word(&mut self, address: u32) -> u16 {
        self.read(address, 2) as u16
    }

    pub(crate) fn dword(&mut self, address: u32) -> u32 {
        self.read(address, 4)
    }

    pub(crate) fn pointer(&mut self, address: u32) -> FarAddress {
        let pointer = self.dword(address);
        FarAddress::new((pointer >> 16) as u16, pointer as u16)
    }

    pub(crate) fn bytes(&mut self, address: u32, length: usize) -> Vec<u8> {
        self.spend_on_bytes(length);
        (address..).take(length).map(|address| self.byte(address)).collect()
    }

    /// The bytes before the first `end`, or all of the first `limit` if it is not among them.
    pub(crate) fn string(&mut self, address: u32, end: u8, limit: usize) -> Vec<u8> {
        let bytes = (address..).take(limit).map(|address| self.byte(address));
        let string: Vec<u8> = bytes.take_while(|&byte| byte != end).collect();
        self.spend_on_bytes(string.len());
        string
    }

    pub(crate) fn set_byte(&mut self, address: u32, value: u8) {
        self.write(address, 1, value.into());
    }

    pub(crate) fn set_word(&mut self, address: u32, value: u16) {
        self.write(address, 2, value.into());
    }

    pub(crate) fn set_dword(&mut self, address: u32, value: u32) {
        self.write(address, 4, value);
    }

    pub(crate) fn set_pointer(&mut self, address: u32, pointer: FarAddress) {
        self.set_dword(address, u32::from(pointer.segment) << 16 | u32::from(pointer.offset));
    }

    pub(crate) fn set_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.spend_on_bytes(bytes.len());
        (address..).zip(bytes).for_each(|(address, &byte)| self.set_byte(address, byte));
    }

    fn spend_on_bytes(&mut self, count: usize) {
        self.duration += count as u64 / 4;
    }

    fn on_the_bus(&self, address: u32) -> u32 {
        if self.board.keyboard.a20 { address } else { address & !(1 << 20) }
    }

    fn read(&mut self, address: u32, size: u8) -> u32 {
        let mut bytes = [0; 4];
        let address = self.on_the_bus(address);
        for (address, byte) in (address..).zip(&mut bytes[..size.into()]) {
            *byte = self.board.read(address, self.now).unwrap_or_else(|| self.memory.read(address));
        }
        let value = u32::from_le_bytes(bytes);
        if let Some(accesses) = &mut self.accesses {
            accesses.push(Access::Read { address, size, value });
        }
        value
    }

    fn write(&mut self, address: u32, size: u8, value: u32) {
        let address = self.on_the_bus(address);
        let addresses = address..address + u32::from(size);
        if let Some(accesses) = &mut self.accesses {
            let old =
                addresses.clone().rfold(0, |old, at| old << 8 | u32::from(peek(self.memory, &self.board.vga, at)));
            accesses.push(Access::Write { address, size, value, old });
        }
        for (address, byte) in addresses.zip(value.to_le_bytes()) {
            poke(self.memory, &mut self.board.vga, address, byte, self.now);
        }
    }
}

impl Call<'_> {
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

    pub(crate) fn cx_dx(&self) -> u32 {
        u32::from(self.registers.cx()) << 16 | u32::from(self.registers.dx())
    }

    /// Sets a flag for the caller, in the copy that the stub's IRET will load.
    pub(crate) fn return_flag(&mut self, flag: u16, on: bool) {
        let address = linear(self.registers.ss(), self.registers.sp().wrapping_add(4));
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

    pub(crate) fn video_service(&mut self) -> Result<(), video::Unsupported> {
        let (mut video, registers) = self.video_and_registers();
        video.service(registers)
    }

    pub(crate) fn video(&mut self) -> Video<'_> {
        self.video_and_registers().0
    }

    fn video_and_registers(&mut self) -> (Video<'_>, &mut Registers) {
        let accesses = self.accesses.as_deref_mut();
        (Video { memory: self.memory, vga: &mut self.board.vga, now: self.now, accesses }, self.registers)
    }
}

pub(crate) fn linear(segment: u16, offset: u16) -> u32 {
    FarAddress::new(segment, offset).linear()
}
