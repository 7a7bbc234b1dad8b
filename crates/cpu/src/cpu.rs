//! The state of the processor.

use crate::decode::Instruction;
use crate::timing::Timing;
use crate::{Computer, Doubles, FarAddress, Fpu, Model, Registers};

/// A processor: a plain value that is handed its memory and bus whenever it runs.
///
/// It keeps two counts: the instructions that have run, where each round of a REP is one, and the ticks that have
/// passed. An instruction says how many ticks it takes, and nothing else may assume a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu {
    /// The integer registers.
    pub registers: Registers,
    pub(crate) fpu: Fpu,
    pub(crate) model: Model,
    /// The address lines that reach memory.
    pub(crate) address_mask: u32,
    pub(crate) clock: u64,
    pub(crate) instructions: u64,
    /// The ticks spent on anything but instructions.
    idle_ticks: u64,
    pub(crate) time_stamp_reads: u64,
    pub(crate) halted: bool,
    pub(crate) shadow: Shadow,
    pub(crate) single_step_pending: bool,
    /// A REP that a deadline cut short. Like the real chip, it carries on as fetched even if it overwrites itself.
    pub(crate) unfinished_repeat: Option<(FarAddress, Instruction)>,
    pub(crate) last_fault: Option<(u8, FarAddress)>,
    pub(crate) system: SystemRegisters,
    /// Present if ticks are the cycles of a real PC.
    pub(crate) timing: Option<Box<Timing>>,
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

/// These hold what is written to them. Only the interrupt table's base has any effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SystemRegisters {
    pub(crate) control: [u32; 8],
    pub(crate) debug: [u32; 8],
    /// The limit and base of each [`Table`].
    pub(crate) tables: [(u32, u32); 2],
}

/// A descriptor table.
#[derive(Clone, Copy)]
pub(crate) enum Table {
    Global,
    Interrupt,
}

impl SystemRegisters {
    fn new(model: Model) -> Self {
        const HAS_387: u32 = 1 << 4;
        let mut control = [0; 8];
        control[0] = if model == Model::I386 { HAS_387 } else { 0xFFF0 };
        Self { control, debug: [0; 8], tables: [(0xFFFF, 0), (0x3FF, 0)] }
    }

    /// The linear address of the interrupt vectors.
    #[inline]
    pub(crate) fn vector_table(&self) -> u32 {
        self.tables[Table::Interrupt as usize].1
    }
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
            instructions: 0,
            idle_ticks: 0,
            time_stamp_reads: 0,
            halted: false,
            shadow: Shadow::None,
            single_step_pending: false,
            unfinished_repeat: None,
            last_fault: None,
            system: SystemRegisters::new(model),
            timing: None,
        }
    }

    /// The processor of a real PC. Its ticks are that PC's cycles.
    pub fn of(computer: Computer) -> Self {
        Self { timing: Some(Box::new(Timing::new(computer))), ..Self::new(computer.model()) }
    }

    /// The PC whose timing it has, if any.
    #[inline]
    pub fn computer(&self) -> Option<Computer> {
        self.timing.as_ref().map(|timing| timing.computer)
    }

    /// How long each round of the latest REP took.
    pub fn ticks_per_round(&self) -> u64 {
        self.timing.as_ref().map_or(1, |timing| timing.last_round.cycles.into())
    }

    /// The cycles that it has spent waiting for video memory.
    #[inline]
    pub fn video_wait(&self) -> u64 {
        self.timing.as_ref().map_or(0, |timing| timing.video_wait)
    }

    /// Which processor this is.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Connects address line 20, as it is at first, or holds it low so that addresses wrap at 1 MB as on an 8086.
    pub fn set_a20(&mut self, on: bool) {
        self.address_mask = self.model.address_mask() & !(u32::from(!on) << 20);
    }

    /// Gives it the x87 of an earlier release.
    pub fn set_doubles(&mut self, doubles: Doubles) {
        self.fpu.doubles = doubles;
    }

    /// The x87, on the one model that has it.
    pub fn fpu(&self) -> Option<&Fpu> {
        (self.model == Model::I386).then_some(&self.fpu)
    }

    /// The present tick.
    #[inline]
    pub fn now(&self) -> u64 {
        self.clock
    }

    /// How many instructions have run, counting each iteration of a REP.
    #[inline]
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// How many ticks have been spent on anything but instructions.
    pub fn idle_ticks(&self) -> u64 {
        self.idle_ticks
    }

    /// Whether it is waiting in HLT.
    pub fn is_halted(&self) -> bool {
        self.halted
    }

    /// Whether it stopped part of the way through a REP.
    pub fn is_repeating(&self) -> bool {
        self.unfinished_repeat.is_some()
    }

    /// That REP, unless CS:IP has been moved since.
    #[inline]
    pub(crate) fn repeat_to_resume(&self) -> Option<Instruction> {
        let (at, instruction) = self.unfinished_repeat.as_ref()?;
        (*at == self.registers.location()).then(|| instruction.clone())
    }

    /// The vector of the latest fault, and the instruction that raised it.
    pub fn last_fault(&self) -> Option<(u8, FarAddress)> {
        self.last_fault
    }

    /// Whether this is `earlier` again in all but its counts, having neither waited nor looked at the clock since.
    pub fn is_back_at(&self, earlier: &Self) -> bool {
        let Self { clock, instructions, .. } = *earlier;
        self.registers == earlier.registers && Self { clock, instructions, ..self.clone() } == *earlier
    }

    /// Counts `instructions` as run in so many `ticks`.
    #[inline]
    pub fn count(&mut self, instructions: u64, ticks: u64) {
        self.instructions += instructions;
        self.clock += ticks;
    }

    /// Lets `ticks` pass with no instruction run.
    pub fn idle(&mut self, ticks: u64) {
        self.clock += ticks;
        self.idle_ticks += ticks;
    }
}
