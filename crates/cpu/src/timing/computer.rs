//! The four PCs: their processors, and how fast their memory, video cards and ports are.

use std::str::FromStr;

use strum::{Display, IntoStaticStr};

use crate::Model;

/// A real PC, whose instructions take as long as they did on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Computer {
    /// An 8088 at 4.77 MHz, with IBM's 8-bit VGA.
    Xt,
    /// A 286 at 10 MHz with one wait state, and the same card.
    At,
    /// A 386DX at 40 MHz with a 387, a 64 KB cache and a 16-bit ISA card.
    #[strum(serialize = "386")]
    I386,
    /// A 486DX2 at 66 MHz with a local-bus card.
    #[strum(serialize = "486")]
    I486,
}

/// A processor, as Intel's tables know it. Its number is its column there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chip {
    I8088,
    I286,
    I386,
    I486,
}

/// Bus times are kept in 64ths of a cycle, since memory refresh makes them fractions.
pub(super) const CYCLE: u32 = 64;

/// What decides a PC's speed. A *transfer* is one use of the bus, which moves up to its width in bytes.
pub(crate) struct Hardware {
    pub(super) chip: Chip,
    pub(super) hertz: u64,
    /// In bytes.
    pub(super) bus_width: u32,

    // These are in 64ths of a cycle.
    /// What Intel's tables allow for a transfer.
    pub(super) nominal_transfer: u32,
    /// A transfer from RAM, with its wait states and its share of memory refresh.
    pub(super) read: u32,
    /// The same to RAM.
    pub(super) write: u32,
    /// A byte of code.
    pub(super) fetch: u32,
    /// How far the bus can work ahead of the processor: the time that fills the prefetch queue or the write buffers.
    pub(super) queue: u32,
    /// How much of that is in hand just after a jump.
    pub(super) queue_after_jump: u32,
    /// Whether writes go into buffers, so that the processor waits only when those are full.
    pub(super) buffers_writes: bool,

    // These are in cycles.
    /// The wait states of each byte to or from a port. All ports are taken to be on the 8-bit ISA bus.
    pub(super) port_wait: u32,
    /// What an operand loses by lying across two transfers.
    pub(super) misalignment: u32,
    /// Filling one line of the code cache.
    pub(super) cache_miss: u32,

    /// In bytes, or 0 for none.
    pub(super) cache_size: usize,
    pub(super) card: Card,
}

/// A video card. Each transfer takes these wait states, on top of the time of one to RAM.
pub(super) struct Card {
    /// In bytes.
    pub(super) width: u32,
    pub(super) read_wait: u32,
    pub(super) write_wait: u32,
}

/// Refresh takes the bus for five or six cycles in every 72, which lengthens a transfer of four by 8%.
const XT_TRANSFER: u32 = 4 * CYCLE * 108 / 100;

/// IBM's VGA keeps the processor waiting for 1.1 µs.
const XT: Hardware = Hardware {
    chip: Chip::I8088,
    hertz: 4_772_727,
    bus_width: 1,
    nominal_transfer: 4 * CYCLE,
    read: XT_TRANSFER,
    write: XT_TRANSFER,
    fetch: XT_TRANSFER,
    queue: 4 * XT_TRANSFER,
    // Intel's figure for a jump includes fetching the first byte of its target.
    queue_after_jump: XT_TRANSFER,
    buffers_writes: false,
    port_wait: 1,
    misalignment: 0,
    cache_miss: 0,
    cache_size: 0,
    card: Card { width: 1, read_wait: 5, write_wait: 5 },
};

/// Two cycles and a wait state, and a little over 5% for refresh.
const AT_TRANSFER: u32 = 3 * CYCLE * 106 / 100;

const AT: Hardware = Hardware {
    chip: Chip::I286,
    hertz: 10_000_000,
    bus_width: 2,
    nominal_transfer: 2 * CYCLE,
    read: AT_TRANSFER,
    write: AT_TRANSFER,
    fetch: AT_TRANSFER / 2,
    queue: 3 * AT_TRANSFER,
    queue_after_jump: 0,
    buffers_writes: false,
    port_wait: 4,
    misalignment: 3,
    cache_miss: 0,
    cache_size: 0,
    card: Card { width: 1, read_wait: 11, write_wait: 11 },
};

/// Reads come from the cache with no wait, and writes go through to memory that needs two wait states. A port takes six
/// cycles of the 8 MHz ISA bus and two to recover. The card takes 1.1 µs in all to read a word, and 0.5 µs to write one.
const I386: Hardware = Hardware {
    chip: Chip::I386,
    hertz: 40_000_000,
    bus_width: 4,
    nominal_transfer: 2 * CYCLE,
    read: 2 * CYCLE,
    write: 4 * CYCLE,
    fetch: 2 * CYCLE / 4,
    queue: 4 * 2 * CYCLE,
    queue_after_jump: 0,
    buffers_writes: false,
    port_wait: 38,
    misalignment: 3,
    // Four transfers, each with two wait states.
    cache_miss: 8,
    cache_size: 64 << 10,
    card: Card { width: 2, read_wait: 42, write_wait: 16 },
};

/// The bus runs at half the processor's speed. Reads and code come from the cache on the chip, and never use it. Each
/// write takes four of its cycles, and a line of code nine. The card adds twenty to a read and four to a write.
const I486: Hardware = Hardware {
    chip: Chip::I486,
    hertz: 66_666_667,
    bus_width: 4,
    nominal_transfer: 0,
    read: 0,
    write: 8 * CYCLE,
    fetch: 0,
    queue: 4 * 8 * CYCLE,
    queue_after_jump: 2 * 8 * CYCLE,
    buffers_writes: true,
    port_wait: 62,
    misalignment: 3,
    cache_miss: 18,
    cache_size: 8 << 10,
    card: Card { width: 4, read_wait: 40, write_wait: 8 },
};

impl Computer {
    /// Every one, slowest first.
    pub const ALL: &[Computer] = &[Computer::Xt, Computer::At, Computer::I386, Computer::I486];

    /// What `--machine` calls it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The instructions that it knows.
    pub fn model(self) -> Model {
        match self {
            Computer::Xt => Model::I8086,
            Computer::At => Model::I286,
            Computer::I386 | Computer::I486 => Model::I386,
        }
    }

    /// Its processor's cycles in a second.
    pub fn hertz(self) -> u64 {
        self.hardware().hertz
    }

    #[inline]
    pub(crate) fn hardware(self) -> &'static Hardware {
        &[XT, AT, I386, I486][self as usize]
    }
}

impl FromStr for Computer {
    type Err = UnknownComputer;

    fn from_str(name: &str) -> Result<Self, UnknownComputer> {
        Computer::ALL.iter().copied().find(|computer| computer.name().eq_ignore_ascii_case(name)).ok_or(UnknownComputer)
    }
}

/// A name that is no [`Computer`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the machines are xt, at, 386 and 486")]
#[non_exhaustive]
pub struct UnknownComputer;
