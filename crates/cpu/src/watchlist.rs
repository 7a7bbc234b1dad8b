//! How a tool says what it wants to see, so that all else can run at full speed.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::ram::VIDEO_WINDOW;
use crate::{FarAddress, Role};

/// A tool's part in one [run](crate::Cpu::run).
pub struct Watch<'a> {
    /// What it must see.
    pub list: &'a Watchlist,
    /// Where instructions are [`Logged`].
    pub log: &'a mut Vec<Logged>,
    /// Set if the run has paused before something that may be on the list.
    pub must_step: &'a mut bool,
}

/// The instructions that a watched run pauses before, so that they can be stepped. It
/// may pause before others too, and always does before a fault or a device's interrupt. Addresses are linear.
#[derive(Clone, Default)]
pub struct Watchlist {
    /// Those that start at these addresses.
    pub places: Vec<u32>,
    /// Those that read any of these bytes.
    pub reads: Vec<Range<u32>>,
    /// Those that write any of these bytes.
    pub writes: Vec<Range<u32>>,
    /// Those that write to video memory. Unlike a range, this costs nothing to switch on and off.
    pub video_writes: bool,
    /// Those that touch bytes which nothing has written since this value was first watched.
    pub unwritten: Option<Arc<Unwritten>>,
    /// Those that read any of these ports.
    pub inputs: Vec<u16>,
    /// Those that write to any of these ports.
    pub outputs: Vec<OutputWatch>,
    /// Even the traps that the bus could [stand in](crate::Bus::stand_in) for, if their ports are among the `outputs`.
    pub every_trap: bool,
    /// INT.
    pub interrupts: bool,
    /// Whether each instruction with a [`Role`] is [`Logged`] as it runs, which takes no pause.
    pub logs: bool,
    /// The tick at which the list must be made afresh. The caller sees to that, by its deadline.
    pub expires_at: Option<u64>,
}

/// Memory that is watched until it is written.
#[derive(Default)]
pub struct Unwritten {
    /// Watched for reading, writing and executing.
    pub empty: Vec<Range<u32>>,
    /// Watched for writing and executing.
    pub data: Vec<Range<u32>>,
}

/// Writes to some ports.
#[derive(Clone)]
pub struct OutputWatch {
    /// The ports.
    pub ports: RangeInclusive<u16>,
    /// Whether a byte is of interest.
    pub matters: fn(u8) -> bool,
}

/// An instruction that has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Logged {
    /// Why it is logged.
    pub role: Role,
    /// The vector of an INT, or the port of an IN.
    pub number: u16,
    /// For a [`Role::Input`], the [`Registers::digest`](crate::Registers::digest) after it.
    pub digest: u16,
    /// Where it lies.
    pub at: FarAddress,
    /// Where it led.
    pub next: FarAddress,
    /// SS:SP before it.
    pub stack_before: FarAddress,
    /// SS:SP after it.
    pub stack_after: FarAddress,
    /// How many instructions have run, with this one.
    pub count: u64,
}

impl Watchlist {
    /// Empties it, and keeps its room.
    pub fn clear(&mut self) {
        self.places.clear();
        self.reads.clear();
        self.writes.clear();
        self.inputs.clear();
        self.outputs.clear();
        (self.every_trap, self.expires_at) = (false, None);
        (self.video_writes, self.unwritten, self.interrupts, self.logs) = (false, None, false, false);
    }

    /// Adds every write to some ports.
    pub fn add_outputs(&mut self, ports: RangeInclusive<u16>) {
        self.outputs.push(OutputWatch { ports, matters: |_| true });
    }

    pub(crate) fn has_reads(&self) -> bool {
        !self.reads.is_empty() || self.unwritten.is_some()
    }

    pub(crate) fn has_writes(&self) -> bool {
        !self.writes.is_empty() || self.unwritten.is_some() || self.video_writes
    }

    /// Whether it may have something that the bus does when it [stands in](crate::Bus::stand_in) for a trap.
    pub(crate) fn minds_stand_ins(&self) -> bool {
        let is_video = |range: &Range<u32>| range.start < VIDEO_WINDOW.end && range.end > VIDEO_WINDOW.start;
        self.video_writes || self.every_trap || self.has_reads() || self.writes.iter().any(is_video)
    }

    /// Whether it has any of the `bytes` ports from `port` on.
    pub(crate) fn has_input(&self, port: u16, bytes: u32) -> bool {
        self.inputs.iter().any(|watched| u32::from(watched.wrapping_sub(port)) < bytes)
    }

    /// The same for a write, of any value if none is given.
    pub(crate) fn has_output(&self, port: u16, bytes: u32, value: Option<u32>) -> bool {
        (0..bytes).any(|index| {
            let (port, byte) = (port.wrapping_add(index as u16), value.map(|value| (value >> (8 * index)) as u8));
            self.outputs.iter().any(|watch| watch.ports.contains(&port) && byte.is_none_or(watch.matters))
        })
    }
}
