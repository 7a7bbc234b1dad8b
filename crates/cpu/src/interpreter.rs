//! The interpreter: take an interrupt, or fetch, decode and execute one instruction, a byte at a time.
//!
//! With `decode` and `instructions`, this is the whole definition of the processor. A single step uses nothing else,
//! and the speed layer is tested against it.

use crate::cpu::Shadow;
use crate::decode::{self, DecodeCache, Instruction, Window};
use crate::flags::Flags;
use crate::history::History;
use crate::instructions::{self, Core, Fault, Outcome, Pointer, interrupt};
use crate::ram::{Ram, UPPER_MEMORY, is_among};
use crate::width::Width;
use crate::{Access, Bus, Cpu, FarAddress, Feature, InterruptSource, Memory, Model, cycles};

const SINGLE_STEP_VECTOR: u8 = 1;
/// How long a processor without timing takes to enter a handler between two instructions.
const INTERRUPT_TICKS: u64 = 1;

/// An instruction that this processor lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Unemulated {
    /// The one `at` this address `needs` a later processor. It has run, with the meaning that its bytes have on this one.
    LaterInstruction { at: FarAddress, needs: Model },
    /// It needs a `feature` that none has here, and has not run.
    Feature { at: FarAddress, feature: Feature },
}

impl Cpu {
    /// Does one thing, and appends what it touched to `accesses`: an instruction, entry into an interrupt handler, or
    /// waiting in HLT. A REP or a wait goes on until it ends or the `deadline` comes.
    pub fn step(
        &mut self,
        memory: &mut Memory,
        bus: &mut dyn Bus,
        deadline: u64,
        accesses: &mut Vec<Access>,
    ) -> Option<Unemulated> {
        let (ram, decoder, history, _) = memory.split();
        let mut environment = Environment::new(ram, bus, deadline, Some(accesses));
        if environment.goes_on(self) {
            environment.advance(self, bus, decoder, history);
        }
        environment.unemulated
    }

    /// Goes on until the clock reaches `deadline`. It returns sooner if the bus needs attention, and after taking a
    /// device's interrupt, halting, coming to a breakpoint or meeting something that is not emulated.
    pub fn interpret(&mut self, memory: &mut Memory, bus: &mut dyn Bus, deadline: u64) -> Option<Unemulated> {
        let (ram, decoder, history, _) = memory.split();
        let mut environment = Environment::new(ram, bus, deadline, None);
        while environment.goes_on(self) {
            environment.advance(self, bus, decoder, history);
        }
        environment.unemulated
    }
}

/// What the processor works in, besides its bus, for the length of one run or step.
pub(crate) struct Environment<'a> {
    pub(crate) ram: Ram<'a>,
    /// Where accesses are recorded, if they are.
    accesses: Option<&'a mut Vec<Access>>,
    pub(crate) deadline: u64,
    pub(crate) interrupt_requested: bool,
    /// Whether the run ends after this instruction.
    pub(crate) is_paused: bool,
    pub(crate) unemulated: Option<Unemulated>,
}

impl<'a> Environment<'a> {
    #[inline]
    pub(crate) fn new(ram: Ram<'a>, bus: &dyn Bus, deadline: u64, accesses: Option<&'a mut Vec<Access>>) -> Self {
        let interrupt_requested = bus.interrupt_requested();
        Self { ram, accesses, deadline, interrupt_requested, is_paused: false, unemulated: None }
    }

    #[inline]
    pub(crate) fn goes_on(&self, cpu: &Cpu) -> bool {
        cpu.clock < self.deadline && !self.is_paused
    }

    /// One turn of the loop.
    #[inline]
    fn advance(&mut self, cpu: &mut Cpu, bus: &mut dyn Bus, decoder: &mut DecodeCache, history: &mut History) {
        if self.is_interrupted(cpu) {
            self.take_interrupt(cpu, bus);
        } else if cpu.halted {
            cpu.idle(self.deadline - cpu.clock);
        } else if let Some(instruction) = cpu.repeat_to_resume() {
            self.execute_in_time(cpu, bus, &instruction);
        } else {
            let at = cpu.registers.location();
            let bytes = self.fetch(cpu, bus);
            let instruction = decoder.decode(cpu.model, at, &bytes);
            self.execute_in_time(cpu, bus, instruction);
            history.add_instruction(at, &bytes);
        }
        self.pause_at_breakpoint(cpu);
    }

    /// The bytes at CS:IP.
    #[inline]
    pub(crate) fn fetch(&self, cpu: &Cpu, bus: &(impl Bus + ?Sized)) -> Window {
        let at = cpu.registers.location();
        decode::plain_window(at, self.ram.bytes())
            .unwrap_or_else(|| decode::fetch(cpu.address_mask, at, |address| self.peek(bus, address)))
    }

    #[inline]
    fn execute_in_time(&mut self, cpu: &mut Cpu, bus: &mut dyn Bus, instruction: &Instruction) {
        let delay = cycles::delay_of(cpu, instruction, self.ram.bytes());
        cycles::spend(cpu, instruction, delay, |cpu, instruction| {
            let at = cpu.registers.location();
            if let Err(fault) = self.execute(cpu, bus, instruction) {
                self.deliver(cpu, bus, instruction, at, fault);
            }
            true
        });
    }

    /// Runs the `instruction` at CS:IP. After a fault, [`deliver`](Self::deliver) must follow.
    #[inline]
    pub(crate) fn execute(
        &mut self,
        cpu: &mut Cpu,
        bus: &mut (impl Bus + ?Sized),
        instruction: &Instruction,
    ) -> Outcome {
        let (at, was_trapping) = (cpu.registers.location(), cpu.registers.flags.trap);
        cpu.registers.ip = instruction.successor(at.offset, false);
        cpu.shadow = Shadow::None;
        cpu.unfinished_repeat = None;
        let mut core = Plain { cpu, bus, environment: self, instruction, at, has_entered_handler: false };
        instructions::execute(&mut core)?;
        let has_entered_handler = core.has_entered_handler;
        self.finish(cpu, instruction, at, was_trapping && is_trapped(cpu, has_entered_handler));
        Ok(())
    }

    #[inline]
    fn finish(&mut self, cpu: &mut Cpu, instruction: &Instruction, at: FarAddress, is_trapped: bool) {
        cpu.count(1, instruction.ticks.into());
        cpu.single_step_pending = is_trapped;
        self.is_paused |= cpu.halted;
        if let Some(needs) = instruction.needs {
            self.is_paused = true;
            self.unemulated.get_or_insert(Unemulated::LaterInstruction { at, needs });
        }
    }

    #[inline]
    pub(crate) fn pause_at_breakpoint(&mut self, cpu: &Cpu) {
        self.is_paused |= is_among(self.ram.breakpoints, cpu.registers.location().linear());
    }

    /// Deals with a fault that the `instruction` at `at` has raised.
    #[cold]
    pub(crate) fn deliver(
        &mut self,
        cpu: &mut Cpu,
        bus: &mut (impl Bus + ?Sized),
        instruction: &Instruction,
        at: FarAddress,
        fault: Fault,
    ) {
        let vector = match fault {
            Fault::DivideError => 0,
            Fault::OutOfBounds => 5,
            Fault::InvalidOpcode => 6,
            Fault::GeneralProtection => 13,
            Fault::Unsupported(feature) => {
                (cpu.registers.ip, self.is_paused) = (at.offset, true);
                self.unemulated = Some(Unemulated::Feature { at, feature });
                return self.finish(cpu, instruction, at, cpu.registers.flags.trap);
            }
        };
        self.finish(cpu, instruction, at, cpu.registers.flags.trap && is_trapped(cpu, true));
        cpu.last_fault = Some((vector, at));
        // Only from the 286 on does a fault's return address point at the instruction that raised it.
        if cpu.model != Model::I8086 {
            cpu.registers.ip = at.offset;
        }
        self.enter_handler(cpu, bus, vector, InterruptSource::Fault);
    }

    /// Whether the trap flag or a device interrupts before the next instruction.
    #[inline]
    pub(crate) fn is_interrupted(&self, cpu: &Cpu) -> bool {
        cpu.single_step_pending
            || self.interrupt_requested && cpu.registers.flags.interrupt && cpu.shadow == Shadow::None
    }

    #[cold]
    pub(crate) fn take_interrupt(&mut self, cpu: &mut Cpu, bus: &mut (impl Bus + ?Sized)) {
        let (vector, source) = if std::mem::take(&mut cpu.single_step_pending) {
            (SINGLE_STEP_VECTOR, InterruptSource::SingleStep)
        } else {
            self.is_paused = true;
            (bus.acknowledge_interrupt(), InterruptSource::Hardware)
        };
        cpu.halted = false;
        self.enter_handler(cpu, bus, vector, source);
        let ticks = cpu.timing.as_mut().map_or(INTERRUPT_TICKS, |timing| timing.interrupt().into());
        cpu.idle(ticks);
    }

    fn enter_handler(&mut self, cpu: &mut Cpu, bus: &mut (impl Bus + ?Sized), vector: u8, source: InterruptSource) {
        cpu.unfinished_repeat = None;
        let (at, instruction) = (cpu.registers.location(), &Instruction::default());
        let mut core = Plain { cpu, bus, environment: self, instruction, at, has_entered_handler: false };
        if interrupt::enter_handler(&mut core, vector, source).is_err() {
            // A 286 that cannot even push the return address shuts down.
            (cpu.halted, cpu.registers.flags.interrupt, self.is_paused) = (true, false, true);
        }
    }

    #[inline]
    fn read(&self, bus: &mut (impl Bus + ?Sized), address: u32, now: u64) -> u8 {
        let from_device = if address >= UPPER_MEMORY { bus.read(address, now) } else { None };
        from_device.unwrap_or_else(|| self.ram.read(address))
    }

    fn peek(&self, bus: &(impl Bus + ?Sized), address: u32) -> u8 {
        let from_device = if address >= UPPER_MEMORY { bus.peek(address) } else { None };
        from_device.unwrap_or_else(|| self.ram.read(address))
    }

    #[inline]
    fn write(&mut self, bus: &mut (impl Bus + ?Sized), address: u32, byte: u8, now: u64) {
        if address < UPPER_MEMORY || !bus.write(address, &[byte], now) {
            self.ram.write(address, byte);
        }
    }

    #[inline]
    fn record(&mut self, access: Access) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push(access);
        }
    }

    /// Records an access to memory in one piece, or byte by byte if it wraps. A write has the `old` value.
    #[inline]
    fn record_bytes(&mut self, addresses: &[u32], value: u32, old: Option<u32>) {
        let is_whole = addresses.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let size = if is_whole { addresses.len() as u8 } else { 1 };
        for (&address, index) in addresses.iter().step_by(size.into()).zip(0..) {
            let part = |whole: u32| whole >> (8 * index) & u32::MAX >> (32 - 8 * size);
            self.record(match old {
                Some(old) => Access::Write { address, size, value: part(value), old: part(old) },
                None => Access::Read { address, size, value: part(value) },
            });
        }
    }
}

/// Whether the trap flag, if it was set as an instruction began, interrupts after it. From the 286 on, entering a
/// handler cancels the trap; the 8086 steps into the handler.
fn is_trapped(cpu: &Cpu, has_entered_handler: bool) -> bool {
    cpu.shadow != Shadow::DevicesAndSingleStep && (!has_entered_handler || cpu.model == Model::I8086)
}

/// The processor in the middle of one instruction. IP already points at the following one.
struct Plain<'p, 'a, B: ?Sized> {
    cpu: &'p mut Cpu,
    bus: &'p mut B,
    environment: &'p mut Environment<'a>,
    instruction: &'p Instruction,
    at: FarAddress,
    has_entered_handler: bool,
}

impl<B: Bus + ?Sized> Plain<'_, '_, B> {
    /// The linear address of each byte of an operand, and of some after it.
    #[inline]
    fn byte_addresses<W: Width>(&self, pointer: Pointer) -> Outcome<[u32; 4]> {
        // At the end of a segment the 8086 wraps and the 286 faults. A real 386 faults too, but programs written for
        // DOSBox rely on the wrap.
        if self.cpu.model == Model::I286 && pointer.offset > 0x1_0000 - W::BYTES {
            return Err(Fault::GeneralProtection);
        }
        Ok(std::array::from_fn(|byte| self.linear(self.beyond(pointer, byte as u32)) & self.cpu.address_mask))
    }

    #[inline]
    fn finish_port_access(&mut self, access: Access) {
        self.environment.record(access);
        self.environment.is_paused |= self.bus.needs_attention();
    }
}

impl<B: Bus + ?Sized> Core for Plain<'_, '_, B> {
    fn instruction(&self) -> &Instruction {
        self.instruction
    }

    fn location(&self) -> FarAddress {
        self.at
    }

    fn following_ip(&self) -> u16 {
        self.cpu.registers.ip
    }

    fn now(&self) -> u64 {
        self.cpu.clock
    }

    fn state(&self) -> &Cpu {
        self.cpu
    }

    fn state_mut(&mut self) -> &mut Cpu {
        self.cpu
    }

    fn flags(&mut self) -> &mut Flags {
        &mut self.cpu.registers.flags
    }

    fn load<W: Width>(&mut self, pointer: Pointer) -> Outcome<u32> {
        let addresses = &self.byte_addresses::<W>(pointer)?[..W::BYTES as usize];
        let value = little_endian(addresses, |address| self.environment.read(self.bus, address, self.cpu.clock));
        if self.environment.accesses.is_some() {
            self.environment.record_bytes(addresses, value, None);
        }
        Ok(value)
    }

    fn store<W: Width>(&mut self, pointer: Pointer, value: u32) -> Outcome {
        let addresses = &self.byte_addresses::<W>(pointer)?[..W::BYTES as usize];
        if self.environment.accesses.is_some() {
            let old = little_endian(addresses, |address| self.environment.peek(self.bus, address));
            self.environment.record_bytes(addresses, value, Some(old));
        }
        for (&address, byte) in addresses.iter().zip(value.to_le_bytes()) {
            self.environment.write(self.bus, address, byte, self.cpu.clock);
        }
        Ok(())
    }

    fn input<W: Width>(&mut self, port: u16) -> Outcome<u32> {
        let offsets = &[0, 1, 2, 3][..W::BYTES as usize];
        let value = little_endian(offsets, |offset| self.bus.input(port.wrapping_add(offset as u16), self.cpu.clock));
        self.finish_port_access(Access::Input { port, size: W::BYTES as u8, value });
        Ok(value)
    }

    fn output<W: Width>(&mut self, port: u16, value: u32) -> Outcome {
        for (offset, byte) in (0..W::BYTES as u16).zip(value.to_le_bytes()) {
            self.bus.output(port.wrapping_add(offset), byte, self.cpu.clock);
        }
        self.finish_port_access(Access::Output { port, size: W::BYTES as u8, value });
        Ok(())
    }

    fn branch(&mut self, is_taken: bool) {
        self.jump(self.instruction.successor(self.at.offset, is_taken));
    }

    fn jump(&mut self, ip: u16) {
        self.cpu.registers.ip = ip;
    }

    fn jump_far(&mut self, target: FarAddress) {
        self.cpu.registers.set_location(target);
    }

    fn begin_interrupt(&mut self, vector: u8, source: InterruptSource) -> FarAddress {
        self.has_entered_handler = true;
        self.environment.record(Access::Interrupt { vector, source });
        self.environment.ram.handler_address(self.cpu.system.vector_table(), vector)
    }

    fn next_round(&mut self) -> bool {
        let (flags, environment, ticks) = (&self.cpu.registers.flags, &self.environment, self.instruction.ticks.into());
        // STI or a load of SS holds an interrupt off for the first round only.
        let is_awaited = flags.trap || flags.interrupt && environment.interrupt_requested;
        let gives_way = is_awaited || environment.is_paused || self.cpu.clock + ticks >= environment.deadline;
        // The last round is counted as the instruction itself.
        if gives_way {
            self.cpu.unfinished_repeat = Some((self.at, self.instruction.clone()));
            self.jump(self.at.offset);
        } else {
            self.cpu.count(1, ticks);
        }
        !gives_way
    }
}

/// The value whose bytes, lowest first, `read` finds at `places`.
#[inline]
fn little_endian(places: &[u32], mut read: impl FnMut(u32) -> u8) -> u32 {
    places.iter().zip(0..).fold(0, |value, (&place, index)| value | u32::from(read(place)) << (8 * index))
}
