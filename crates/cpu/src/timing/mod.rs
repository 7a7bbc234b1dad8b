//! How long instructions take on four real PCs. It is a model with a stated error, not a cycle-exact core:
//! docs/internals/timing-model.md has the measurements. Nothing here changes what an instruction does.
//!
//! An instruction's time has three parts:
//!
//! 1. Its [`Cost`], which its bytes decide: Intel's figure from `clocks` or `x87`, and the time that its `traffic`
//!    takes on the bus of the `computer`. The [`Pipeline`] adds any wait for the instruction itself to be fetched.
//! 2. Its `delay`, which the registers decide: video memory, an odd address, a long shift or a large multiplier.
//! 3. On the 386 and 486, any miss in the code `cache`.
//!
//! Not modelled: misses on data, stalls between neighbouring instructions on the 486, and the x87 working alongside
//! the processor.

mod cache;
mod clocks;
mod computer;
mod cost;
mod delay;
mod estimate;
mod pipeline;
mod traffic;
mod x87;

pub(crate) use cache::CodeCache;
pub(crate) use computer::Hardware;
pub use computer::{Computer, UnknownComputer};
pub(crate) use cost::Cost;
pub(crate) use delay::{Delay, Hazard};
pub use estimate::Estimate;
pub(crate) use pipeline::Pipeline;
pub(crate) use traffic::{Accesses, Place};

use crate::decode::Instruction;
use crate::{FarAddress, Gpr, Registers};

/// Why code may expect a processor to have its [`Timing`].
pub(crate) const IS_TIMED: &str = "only a processor with timing runs this";

/// All that a processor remembers for the sake of its timing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Timing {
    pub(crate) computer: Computer,
    pub(crate) pipeline: Pipeline,
    pub(crate) cache: CodeCache,
    /// The cycles spent waiting for video memory since power-on.
    pub(crate) video_wait: u64,
    /// Each round of the latest REP.
    pub(crate) last_round: Delay,
}

impl Timing {
    pub(crate) fn new(computer: Computer) -> Self {
        let (pipeline, cache) =
            (Pipeline::after_jump(computer.hardware()), CodeCache::new(computer.hardware().cache_size));
        Self { computer, pipeline, cache, video_wait: 0, last_round: Delay::default() }
    }

    /// The cycles of each round of a REP that is about to begin. They are settled by where its pointers start.
    pub(crate) fn round(&self, instruction: &Instruction, registers: &Registers, ram: &[u8]) -> Delay {
        let count = registers.get(Gpr::Cx) & if instruction.address.is_wide { u32::MAX } else { 0xFFFF };
        if count == 0 {
            return Delay { cycles: 1, for_video: 0 };
        }
        let delay = Delay::of(self.computer.hardware(), instruction, registers, ram);
        Delay { cycles: Cost::of_round(self.computer.hardware(), instruction) + delay.cycles, ..delay }
    }

    /// Takes note of the `instruction` at `at`, which has run and led to `next`. Returns its cycles, besides its
    /// [`Delay`] or its rounds.
    #[inline]
    pub(crate) fn complete(&mut self, instruction: &Instruction, at: FarAddress, next: FarAddress) -> u32 {
        let (hardware, length) = (self.computer.hardware(), instruction.length.into());
        let misses = self.cache.fetch(CodeCache::lines(at, length));
        let cost = Cost::of(hardware, instruction);
        self.pipeline.run(hardware, &cost, next != at.advanced(length)) + misses * hardware.cache_miss
    }

    /// Takes note of an interrupt between two instructions, and returns its cycles.
    pub(crate) fn interrupt(&mut self) -> u32 {
        self.pipeline.run(self.computer.hardware(), &Cost::of_interrupt(self.computer.hardware()), true)
    }
}
