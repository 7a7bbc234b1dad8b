//! Finding the instruction that last wrote a value, and where it got the value from.

use std::ops::RangeInclusive;

use vgarun_cpu::Watchlist;
use vgarun_machine::Machine;
use vgarun_machine::tools::Access;

use crate::pixel::{PixelBits, Write};
use crate::step::{Step, VIDEO_MEMORY, is_in_rom};
use crate::timeline::{Search, Timeline};

/// A load and a store at most this many instructions apart are one copy.
const LONGEST_COPY: usize = 4;

/// Where the pixel's value is kept at some point on its way to the screen.
pub(super) enum Holder {
    Video(PixelBits),
    Memory(u32),
}

/// An instruction that wrote the value.
pub(super) struct Writer {
    /// Just before it, or before that iteration of its REP.
    pub(super) tick: u64,
    /// Where it copied the value from.
    pub(super) source: Option<Holder>,
}

/// The write itself.
struct Store {
    tick: u64,
    value: u32,
    size: u8,
    /// Which of its bytes holds the pixel.
    byte: u32,
    /// What a MOVS read.
    moved_from: Option<u32>,
    is_repeated: bool,
}

/// The last writer before the tick `until`.
pub(super) fn find(timeline: &mut Timeline, holder: &mut Holder, until: u64) -> Option<Writer> {
    let store = timeline.latest(until, Some(&holder.watchlist()), |step, machine| holder.store_in(step, machine))?;
    timeline.seek(store.tick);
    let machine = timeline.machine();
    let source = match holder {
        _ if is_in_rom(machine.registers().location()) => None,
        Holder::Video(bits) if machine.vga().copies_latches() => match store.moved_from {
            Some(address) => machine.vga().read_source(address + store.byte).map(|cell| cell.offset),
            None => timeline.latest(store.tick, None, latched_offset),
        }
        .map(|offset| Holder::Video(bits.moved_to(offset))),
        _ => match store.moved_from {
            Some(address) => Holder::at(address + store.byte, machine),
            None => loaded_for(&store, timeline),
        },
    };
    Some(Writer { tick: store.tick, source })
}

impl Holder {
    fn at(address: u32, machine: &Machine) -> Option<Holder> {
        if !VIDEO_MEMORY.contains(&address) {
            return Some(Holder::Memory(address));
        }
        machine.vga().read_source(address).map(|cell| Holder::Video(PixelBits::whole(cell)))
    }

    /// Whether the user has written it at any of these ticks.
    pub(super) fn is_edited(&self, timeline: &mut Timeline, ticks: RangeInclusive<u64>) -> bool {
        let mut edits = timeline.edits.clone().into_iter().filter(|(tick, _)| ticks.contains(tick));
        edits.any(|(tick, mut written)| match self {
            Holder::Memory(address) => written.contains(address),
            Holder::Video(bits) => written.any(|address| {
                timeline.seek(tick);
                bits.is_set_by(timeline.machine().vga(), address, 0xFF)
            }),
        })
    }

    fn watchlist(&self) -> Watchlist {
        let mut list = Watchlist::default();
        list.add_outputs(Machine::SERVICE_PORTS);
        match self {
            Holder::Video(bits) => bits.watch(&mut list),
            Holder::Memory(address) => list.writes.push(*address..address.saturating_add(1)),
        }
        list
    }

    fn store_in(&mut self, step: &Step, machine: &Machine) -> Option<Store> {
        let write = match self {
            Holder::Video(bits) => bits.write_in(step, machine)?,
            Holder::Memory(wanted) => {
                let (access, address, _) = step.written_bytes().rfind(|write| write.1 == *wanted)?;
                Write { access, address }
            }
        };
        let (address, size, value) = match step.accesses[write.access] {
            Access::Write { address, size, value, .. } => (address, size, value),
            _ => (write.address, 1, 0),
        };
        let mnemonic = step.code.as_ref().map_or("", |code| code.mnemonic());
        let (round, moved_from) = match (mnemonic, step.accesses[..write.access].last()) {
            ("movsb" | "movsw" | "movsd", Some(&Access::Read { address, .. })) => (write.access / 2, Some(address)),
            ("stosb" | "stosw" | "stosd", _) => (write.access, None),
            _ => (0, None),
        };
        let (tick, byte) = (step.tick_of(round, machine), write.address - address);
        Some(Store { tick, value, size, byte, moved_from, is_repeated: step.accesses.len() > 1 })
    }
}

/// The offset in video memory that the step left in the latches, if it read any.
fn latched_offset(step: &Step, machine: &Machine) -> Option<u32> {
    step.accesses.iter().rev().find_map(|access| match *access {
        Access::Read { address, size, .. } => Some(machine.vga().read_source(address + u32::from(size) - 1)?.offset),
        _ => None,
    })
}

/// Where the stored value came from, if it was loaded through a pointer just before. A load from a variable or from
/// the stack is not followed, since that is how a colour is chosen and not how a picture is copied.
fn loaded_for(store: &Store, timeline: &mut Timeline) -> Option<Holder> {
    let source_in = |step: &Step, machine: &Machine| {
        let [Access::Read { address, size, value, .. }] = step.accesses[..] else { return None };
        let code = step.code.as_ref()?;
        let operand = code.instruction.text.split_once('[').map_or("", |(_, operand)| operand);
        let uses_pointer = code.mnemonic().starts_with("lods")
            || code.mnemonic() == "mov" && ["si", "di", "bx"].iter().any(|pointer| operand.contains(pointer));
        let is_source = uses_pointer && (size, value) == (store.size, store.value) && !store.is_repeated;
        is_source.then(|| Holder::at(address + store.byte, machine))?
    };
    let search = Search { until: store.tick, count: LONGEST_COPY, skips_polling: false, watchlist: None };
    timeline.search(search, |step, machine| Some(source_in(step, machine))).into_iter().flatten().next()
}
