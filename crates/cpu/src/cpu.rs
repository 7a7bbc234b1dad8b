//! The state of the processor.

use crate::{
    FarAddress, Fpu, Memory, Model, Registers, decode::Window, execute::SystemRegisters, recent::RecentBlocks,
};

/// A processor: a plain value that is handed its memory and bus whenever it runs.
///
/// Its clock counts ticks. An instruction, one iteration of a REP, and entry into the handler of a device's interrupt
/// each take one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu {
    /// The integer registers.
    pub registers: Registers,
    pub(crate) fpu: Fpu,
    pub(crate) model: Model,
    /// The address lines that reach memory.
    pub(crate) address_mask: u32,
    /// While a block runs, this is the tick at which it began.
    pub(crate) clock: u64,
    pub(crate) ticks_without_instruction: u64,
    pub(crate) time_stamp_reads: u64,
    pub(crate) halted: bool,
    pub(crate) shadow: Shadow,
    pub(crate) single_step_pending: bool,
    /// A REP that a deadline cut short. Like the real chip, it carries on as fetched even if it overwrites itself.
    pub(crate) unfinished_repeat: Option<(FarAddress, Window)>,
    pub(crate) last_fault: Option<(u8, FarAddress)>,
    pub(crate) system: SystemRegisters,
    pub(crate) recent: RecentBlocks,
}

/// What the last instruction holds off until after the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shadow {
    None,
    /// After STI, so that `sti; hlt` cannot miss an interrupt.
    Devices,
    /// After a load of SS, so that SP can follow it.
    DevicesAndSingleStep,
}

impl Cpu {
    /// A processor at tick 0 with every register clear.
    pub fn new(model: Model) -> Self {
        Self {
            registers: Registers::new(model),
            fpu: Fpu::new(),
            model,
            address_mask: model.address_mask(),
            clock: 0,
            ticks_without_instruction: 0,
            time_stamp_reads: 0,
            halted: false,
            shadow: Shadow::None,
            single_step_pending: false,
            unfinished_repeat: None,
            last_fault: None,
            system: SystemRegisters::new(model),
            recent: RecentBlocks::default(),
        }
    }

    /// Which processor this is.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Connects address line 20, as it is at first, or holds it low so that addresses wrap at 1 MB as on an 8086.
    pub fn set_a20(&mut self, on: bool) {
        self.address_mask = self.model.address_mask() & !(u32::from(!on) << 20);
    }

    /// The x87, on the one model that has it.
    pub fn fpu(&self) -> Option<&Fpu> {
        (self.model == Model::I386).then_some(&self.fpu)
    }

    /// The present tick.
    pub fn now(&self) -> u64 {
        self.clock
    }

    /// How many instructions have run, counting each iteration of a REP.
    pub fn instructions(&self) -> u64 {
        self.clock - self.ticks_without_instruction
    }

    /// Whether it is waiting in HLT.
    pub fn is_halted(&self) -> bool {
        self.halted
    }

    /// Whether it stopped part of the way through a REP.
    pub fn is_repeating(&self) -> bool {
        self.unfinished_repeat.is_some()
    }

    /// The vector of the latest fault, and the instruction that raised it.
    pub fn last_fault(&self) -> Option<(u8, FarAddress)> {
        self.last_fault
    }

    /// The addresses of the last few instructions, oldest first.
    pub fn recent_instructions(&self, memory: &Memory) -> Vec<FarAddress> {
        self.recent.instructions(self.model, memory)
    }

    /// Whether this is `earlier` again in all but the time, having neither waited nor looked at the clock since.
    pub fn is_back_at(&self, earlier: &Self) -> bool {
        self.registers == earlier.registers && Self { clock: earlier.clock, ..self.clone() } == *earlier
    }

    /// Counts `instructions` as run, for a caller who knows that they would change nothing.
    pub fn skip(&mut self, instructions: u64) {
        self.clock += instructions;
    }
}
