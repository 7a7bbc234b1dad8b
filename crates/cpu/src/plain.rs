//! The plain interpreter: one instruction at a time, one byte at a time, with every special case.
//!
//! It is the whole definition of the processor. Stepping uses nothing else, and the fast path is tested against it.

use crate::{
    Access, Bus, Cpu, FarAddress, Feature, InterruptSource, Model,
    cpu::Shadow,
    decode::Instruction,
    flags::Flags,
    instructions::{self, Core, Fault, Outcome, Pointer, interrupt},
    ram::{Ram, UPPER_MEMORY},
    width::Width,
};

/// How long a processor without timing takes to enter a handler between two instructions.
const INTERRUPT_TICKS: u64 = 1;

/// Why [`Cpu::run`] or [`Cpu::step`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pause {
    /// The deadline came, the step is done, or the log is full.
    Deadline,
    /// The bus asked for attention, the processor took its interrupt, or the processor halted.
    Attention,
    /// What comes next may be on the [`Watchlist`](crate::Watchlist), and must be stepped.
    Watched,
    /// An instruction of a later processor ran, with the meaning that its bytes have on this one.
    LaterInstruction {
        /// Where it lies.
        at: FarAddress,
        /// The first processor that knows it.
        needs: Model,
    },
    /// The next instruction needs something that is not emulated. It has not run.
    Unsupported {
        /// Where it lies.
        at: FarAddress,
        /// What it needs.
        feature: Feature,
    },
}

/// Everything outside the processor, for the length of one run or step.
pub(crate) struct Environment<'a, B> {
    pub(crate) ram: Ram<'a>,
    pub(crate) bus: B,
    /// Where accesses are recorded, if they are.
    pub(crate) accesses: Option<&'a mut Vec<Access>>,
    pub(crate) deadline: u64,
    pub(crate) interrupt_requested: bool,
    pub(crate) pause: Option<Pause>,
}

impl<B: Bus> Environment<'_, B> {
    /// Runs the `instruction` at CS:IP. After a fault, [`deliver`](Self::deliver) must follow.
    #[inline]
    pub(crate) fn attempt(&mut self, cpu: &mut Cpu, instruction: &Instruction) -> Outcome {
        let (at, was_trapping) = (cpu.registers.location(), cpu.registers.flags.trap);
        cpu.registers.ip = instruction.successor(at.offset, false);
        cpu.shadow = Shadow::None;
        cpu.unfinished_repeat = None;
        let mut core = Plain { cpu, environment: self, instruction, at, has_entered_handler: false };
        instructions::execute(&mut core)?;
        let has_entered_handler = core.has_entered_handler;
        self.finish(cpu, instruction, at, was_trapping && is_trapped(cpu, has_entered_handler));
        Ok(())
    }

    /// Deals with a fault that the `instruction` at `at` has raised.
    #[cold]
    pub(crate) fn deliver(&mut self, cpu: &mut Cpu, instruction: &Instruction, at: FarAddress, fault: Fault) {
        let vector = match fault {
            Fault::DivideError => 0,
            Fault::OutOfBounds => 5,
            Fault::InvalidOpcode => 6,
            Fault::GeneralProtection => 13,
            Fault::Unsupported(feature) => {
                (cpu.registers.ip, self.pause) = (at.offset, Some(Pause::Unsupported { at, feature }));
                return self.finish(cpu, instruction, at, cpu.registers.flags.trap);
            }
        };
        self.finish(cpu, instruction, at, cpu.registers.flags.trap && is_trapped(cpu, true));
        cpu.last_fault = Some((vector, at));
        // Only from the 286 on does a fault's return address point at the instruction that raised it.
        if cpu.model != Model::I8086 {
            cpu.registers.ip = at.offset;
        }
        self.enter_handler(cpu, vector, InterruptSource::Fault);
    }

    /// Takes an interrupt between two instructions.
    #[cold]
    pub(crate) fn interrupt(&mut self, cpu: &mut Cpu, vector: u8, source: InterruptSource) {
        cpu.halted = false;
        self.enter_handler(cpu, vector, source);
        let ticks = cpu.timing.as_mut().map_or(INTERRUPT_TICKS, |timing| timing.interrupt().into());
        cpu.idle(ticks);
    }

    #[inline]
    fn finish(&mut self, cpu: &mut Cpu, instruction: &Instruction, at: FarAddress, is_trapped: bool) {
        cpu.count(1, instruction.ticks.into());
        cpu.single_step_pending = is_trapped;
        if cpu.halted {
            self.pause = Some(Pause::Attention);
        }
        if let Some(needs) = instruction.needs {
            self.pause.get_or_insert(Pause::LaterInstruction { at, needs });
        }
    }

    fn enter_handler(&mut self, cpu: &mut Cpu, vector: u8, source: InterruptSource) {
        cpu.unfinished_repeat = None;
        let (at, instruction) = (cpu.registers.location(), &Instruction::default());
        let mut core = Plain { cpu, environment: self, instruction, at, has_entered_handler: false };
        if interrupt::enter_handler(&mut core, vector, source).is_err() {
            // A 286 that cannot even push the return address shuts down.
            cpu.halted = true;
            cpu.registers.flags.interrupt = false;
            self.pause = Some(Pause::Attention);
        }
    }

    #[inline]
    fn read(&mut self, address: u32, now: u64) -> u8 {
        let from_device = if address >= UPPER_MEMORY { self.bus.read(address, now) } else { None };
        from_device.unwrap_or_else(|| self.ram.read(address))
    }

    fn peek(&self, address: u32) -> u8 {
        let from_device = if address >= UPPER_MEMORY { self.bus.peek(address) } else { None };
        from_device.unwrap_or_else(|| self.ram.read(address))
    }

    #[inline]
    fn write(&mut self, address: u32, byte: u8, now: u64) {
        if address < UPPER_MEMORY || !self.bus.write(address, &[byte], now) {
            self.ram.write(address, byte);
        }
    }

    #[inline]
    fn record(&mut self, access: Access) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push(access);
        }
    }

    /// Records an access to memory in one piece, or byte by byte if it wraps. `describe` is given the address, the
    /// size, and a function that cuts that part out of a value.
    #[inline]
    fn record_bytes(&mut self, addresses: &[u32], describe: impl Fn(u32, u8, &dyn Fn(u32) -> u32) -> Access) {
        if addresses.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
            let mask = u32::MAX >> (32 - 8 * addresses.len());
            self.record(describe(addresses[0], addresses.len() as u8, &|value| value & mask));
        } else {
            for (&address, index) in addresses.iter().zip(0..) {
                self.record(describe(address, 1, &|value| value >> (8 * index) & 0xFF));
            }
        }
    }

    #[inline]
    fn finish_port_access(&mut self, access: Access) {
        self.record(access);
        if self.bus.needs_attention() {
            self.pause = Some(Pause::Attention);
        }
    }
}

/// Whether the trap flag, if it was set as an instruction began, interrupts after it. From the 286 on, entering a
/// handler cancels the trap; the 8086 steps into the handler.
fn is_trapped(cpu: &Cpu, has_entered_handler: bool) -> bool {
    cpu.shadow != Shadow::DevicesAndSingleStep && (!has_entered_handler || cpu.model == Model::I8086)
}

/// The processor in the middle of one instruction. IP already points at the following one.
struct Plain<'p, 'a, B> {
    cpu: &'p mut Cpu,
    environment: &'p mut Environment<'a, B>,
    instruction: &'p Instruction,
    at: FarAddress,
    has_entered_handler: bool,
}

impl<B: Bus> Plain<'_, '_, B> {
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
}

impl<B: Bus> Core for Plain<'_, '_, B> {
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
        let value = little_endian(addresses, |address| self.environment.read(address, self.cpu.clock));
        if self.environment.accesses.is_some() {
            self.environment.record_bytes(addresses, |address, size, part| Access::Read {
                address,
                size,
                value: part(value),
            });
        }
        Ok(value)
    }

    fn store<W: Width>(&mut self, pointer: Pointer, value: u32) -> Outcome {
        let addresses = &self.byte_addresses::<W>(pointer)?[..W::BYTES as usize];
        if self.environment.accesses.is_some() {
            let old = little_endian(addresses, |address| self.environment.peek(address));
            self.environment.record_bytes(addresses, |address, size, part| Access::Write {
                address,
                size,
                value: part(value),
                old: part(old),
            });
        }
        for (&address, byte) in addresses.iter().zip(value.to_le_bytes()) {
            self.environment.write(address, byte, self.cpu.clock);
        }
        Ok(())
    }

    fn input<W: Width>(&mut self, port: u16) -> Outcome<u32> {
        let offsets = &[0, 1, 2, 3][..W::BYTES as usize];
        let bus = &mut self.environment.bus;
        let value = little_endian(offsets, |offset| bus.input(port.wrapping_add(offset as u16), self.cpu.clock));
        self.environment.finish_port_access(Access::Input { port, size: W::BYTES as u8, value });
        Ok(value)
    }

    fn output<W: Width>(&mut self, port: u16, value: u32) -> Outcome {
        for (offset, byte) in (0..W::BYTES as u16).zip(value.to_le_bytes()) {
            self.environment.bus.output(port.wrapping_add(offset), byte, self.cpu.clock);
        }
        self.environment.finish_port_access(Access::Output { port, size: W::BYTES as u8, value });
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
        let gives_way = is_awaited || environment.pause.is_some() || self.cpu.clock + ticks >= environment.deadline;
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
