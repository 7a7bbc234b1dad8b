//! What debuggers and other tools need of a machine, beyond running it and looking at its screen.

use std::ops::RangeInclusive;

use vgarun_cpu::{Access, Cpu, FarAddress, Logged, Memory, Watch, Watchlist, Window};
use vgarun_vga::Vga;

use super::{Machine, Pace, Skip, Stop};
use crate::hardware::board::TRAP_PORTS;
use crate::interface::{Placement, SoundLatches};
use crate::software::Usage;
use crate::software::bios::video;
use crate::{Host, Signal};

/// For tools: single steps, watched runs and the parts inside. These follow vgarun's own debugger from release to
/// release, and their types are in [`tools`](crate::tools).
impl Machine {
    /// The ports through which the ROM calls for a BIOS or DOS service.
    pub const SERVICE_PORTS: RangeInclusive<u16> = TRAP_PORTS;

    /// Runs at full speed, but no further than the next event, and appends to the `log`. It returns what
    /// [`Machine::run`] would stop for, and whether a step must come next: for something on the `list`, or to look for
    /// polling. A service is on the list if [`Machine::SERVICE_PORTS`] are.
    pub fn run_watched(
        &mut self,
        host: &mut dyn Host,
        deadline: u64,
        list: &Watchlist,
        log: &mut Vec<Logged>,
    ) -> (Option<Stop>, bool) {
        let Some(next_probe) = self.polling.free_until(self.cpu.now(), &mut self.board) else { return (None, true) };
        let mut must_step = false;
        let stop =
            self.advance(host, deadline, next_probe, Pace::Run(Some(Watch { list, log, must_step: &mut must_step })));
        (stop, must_step)
    }

    /// Runs one instruction with any BIOS or DOS service that it starts, or enters one interrupt, or waits for the
    /// next event. It appends the memory and port accesses made, and returns what [`Machine::run`] would stop for.
    ///
    /// A repeated string instruction pauses at events, so it may take several steps.
    pub fn step(&mut self, host: &mut dyn Host, deadline: u64, accesses: &mut Vec<Access>) -> Option<Stop> {
        self.observed_step(host, deadline, deadline, accesses)
    }

    /// If the latest steps were a round of a loop that only polls, counts its further rounds without running them, up
    /// to when something may change or the `deadline`. [`Machine::run`] does this by itself.
    ///
    /// The machine is exactly as it would have been once it has made one more round, which it has time for.
    #[inline]
    pub fn skip_polling(&mut self, deadline: u64) -> Option<Skip> {
        self.polling.skip(&mut self.cpu, &self.memory, &self.board, deadline)
    }

    /// How many ticks have passed at no cost to the host, in waits and in skipped polling. Unlike the machine's state,
    /// this depends on how it was run.
    pub fn free_ticks(&self) -> u64 {
        self.cpu.idle_ticks() + self.polling.skipped_ticks
    }

    /// The instructions that have really been run, without those of polling that was skipped.
    pub fn work(&self) -> u64 {
        self.instructions().min(self.now() - self.free_ticks())
    }

    /// Keeps the round in progress from being skipped, because a tool has found something in it.
    pub fn forget_polling(&mut self) {
        self.polling.forget();
    }

    /// The video ROM's font: sixteen rows of eight dots for each character of code page 437.
    pub const FONT: &[u8] = video::GLYPHS_8X16;

    /// Lets the program go on from an INT 3, whatever its [`Lab`](crate::Lab) said.
    pub fn pass_int3(&mut self) {
        self.finishes.at_int3 = false;
    }

    /// Where the program was loaded.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// The processor.
    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    /// RAM and ROM, without video memory.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// The video card.
    pub fn vga(&self) -> &Vga {
        &self.board.vga
    }

    /// The host's bytes that Super VGA, expanded and extended memory add to a snapshot. What several snapshots share is
    /// divided among them.
    pub fn extra_footprint(&self) -> usize {
        self.board.vga.super_footprint() + self.services.footprint()
    }

    /// The video modes and files that the guest has asked for.
    pub fn usage(&self) -> &Usage {
        &self.services.usage
    }

    /// Whether an interrupt request from 0 to 7 has been taken and not yet acknowledged.
    pub fn is_in_service(&self, irq: u8) -> bool {
        self.board.pic.is_in_service(irq)
    }

    /// Whether the mouse driver has a routine of the program's to call.
    pub fn has_mouse_handler(&self) -> bool {
        self.services.mouse.has_handler()
    }

    /// The bytes that the processor would fetch at `at`, which may lie in video memory.
    pub fn code(&self, at: FarAddress) -> Window {
        vgarun_cpu::fetch_as(self.cpu.model(), at, |address| self.peek(address))
    }

    /// What a listener who joins now has missed: the volumes and the OPL3's registers.
    pub fn sound_settings(&self) -> Vec<Signal> {
        self.board.sound_settings()
    }

    /// What the sound cards' data ports lead to.
    pub fn sound_latches(&self) -> SoundLatches {
        self.board.sound_latches()
    }

    /// What the guest has written for the serial cable since the last [`Host::serial`](crate::Host::serial). A PC
    /// would go on to send it after the program has ended.
    pub fn serial_backlog(&self) -> Vec<u8> {
        self.board.serial_backlog()
    }
}
