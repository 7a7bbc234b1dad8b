//! One observed step of the machine, which is what every tool is fed.
//!
//! A tool also says on a [`Watchlist`] which steps it must see. Between those the machine runs at full speed, and the
//! tool is shown each such stretch as one step with no instruction and no accesses. It must come to the same results
//! however much more than that is stepped.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use vgarun_cpu::{Disassembly, Logged, Watchlist, disassemble};
use vgarun_machine::tools::{Access, InterruptSource};
use vgarun_machine::{FarAddress, Host, Machine, Registers, Stop};

pub(crate) const VIDEO_MEMORY: Range<u32> = 0xA_0000..0xC_0000;

/// A REP is cut into steps of at most this many ticks, which bounds the record of its accesses.
pub(crate) const LONGEST_STEP: u64 = 1 << 16;
const CODE_SLOTS: usize = 1 << 16;

pub(crate) fn is_in_rom(at: FarAddress) -> bool {
    at.linear() >= 0xF_0000
}

/// An instruction, decoded once for all the times that it runs.
pub(crate) struct Code {
    pub(crate) at: FarAddress,
    pub(crate) instruction: Disassembly,
    /// The part of its line in the text trace that never changes.
    pub(crate) trace_text: OnceCell<String>,
    /// The same for the JSON trace.
    pub(crate) listing: OnceCell<Listing>,
}

/// What a listing shows of an instruction, besides its address and its text.
pub(crate) struct Listing {
    pub(crate) hex: String,
    pub(crate) label: Option<String>,
    /// Its file and line.
    pub(crate) source: Option<(String, u32)>,
}

impl Code {
    #[cold]
    pub(crate) fn at(at: FarAddress, machine: &Machine) -> Code {
        let instruction = disassemble(machine.cpu().model(), at, &machine.code(at));
        Code { at, instruction, trace_text: OnceCell::new(), listing: OnceCell::new() }
    }

    #[inline]
    fn is_unchanged(&self, machine: &Machine) -> bool {
        let (start, bytes) = (self.at.linear(), &self.instruction.bytes);
        if start < VIDEO_MEMORY.end && start + bytes.len() as u32 > VIDEO_MEMORY.start {
            return bytes.iter().zip(start..).all(|(&byte, address)| machine.peek(address) == byte);
        }
        machine.memory().bytes()[start as usize..].starts_with(bytes)
    }

    pub(crate) fn following(&self) -> FarAddress {
        self.at.advanced(self.instruction.bytes.len() as u16)
    }

    /// The name of the instruction, without prefixes.
    pub(crate) fn mnemonic(&self) -> &str {
        let is_prefix = |word: &&str| {
            word.starts_with("rep") || matches!(*word, "lock" | "o32" | "a32" | "cs" | "ds" | "es" | "ss" | "fs" | "gs")
        };
        self.instruction.text.split(' ').find(|word| !is_prefix(word)).unwrap_or("")
    }
}

/// What happened between two ticks: an instruction, entry into an interrupt handler, a wait, or a stretch.
#[derive(Default)]
pub(crate) struct Step {
    pub(crate) tick: u64,
    /// How many instructions had run before it.
    pub(crate) count: u64,
    /// The same for the cycles spent waiting for video memory.
    video_wait_before: u64,
    pub(crate) before: Registers,
    /// `None` unless it was an instruction.
    pub(crate) code: Option<Rc<Code>>,
    pub(crate) accesses: Vec<Access>,
    /// The instructions with a role in a stretch, if the watchlist asked for them.
    pub(crate) log: Vec<Logged>,
    pub(crate) is_stretch: bool,
    /// The stretch has ended before something that must be stepped, so the next is a single step whatever is watched.
    pub(crate) is_followed_by_step: bool,
    known_code: Vec<Option<Rc<Code>>>,
}

impl Step {
    /// Makes the machine's next step, and becomes the record of it.
    #[inline(always)]
    pub(crate) fn take(&mut self, machine: &mut Machine, host: &mut dyn Host, deadline: u64) -> Option<Stop> {
        self.begin(machine, false);
        let code = self.code_at(machine);
        let stop = machine.step(host, deadline.min(self.tick + LONGEST_STEP), &mut self.accesses);
        self.code = (machine.instructions() != self.count).then_some(code);
        stop
    }

    /// Runs a stretch, up to something on the `list` or the tick `end_of_stretch`, or else steps that something.
    #[inline]
    pub(crate) fn take_or_run(
        &mut self,
        machine: &mut Machine,
        host: &mut dyn Host,
        deadline: u64,
        (list, end_of_stretch): (&Watchlist, u64),
    ) -> Option<Stop> {
        if !self.is_followed_by_step {
            self.begin(machine, true);
            let end_of_stretch = end_of_stretch.min(list.expires_at.unwrap_or(u64::MAX).max(self.tick + 1));
            let stop;
            (stop, self.is_followed_by_step) =
                machine.run_watched(host, deadline.min(end_of_stretch), list, &mut self.log);
            if stop.is_some() || machine.now() != self.tick {
                self.code = None;
                return stop;
            }
        }
        self.take(machine, host, deadline)
    }

    #[inline(always)]
    fn begin(&mut self, machine: &Machine, is_stretch: bool) {
        (self.tick, self.count, self.before) = (machine.now(), machine.instructions(), *machine.registers());
        self.video_wait_before = machine.cpu().video_wait();
        (self.is_stretch, self.is_followed_by_step) = (is_stretch, false);
        self.accesses.clear();
        self.log.clear();
    }

    #[inline(always)]
    fn code_at(&mut self, machine: &Machine) -> Rc<Code> {
        let at = machine.registers().location();
        if self.known_code.is_empty() {
            self.known_code.resize(CODE_SLOTS, None);
        }
        let slot = &mut self.known_code[at.linear() as usize % CODE_SLOTS];
        slot.take_if(|code| code.at != at || !code.is_unchanged(machine));
        Rc::clone(slot.get_or_insert_with(|| Rc::new(Code::at(at, machine))))
    }

    pub(crate) fn at(&self) -> FarAddress {
        self.before.location()
    }

    /// The tick of one `round` of a REP, or of the last that there was. Any other instruction has one round.
    pub(crate) fn tick_of(&self, round: usize, machine: &Machine) -> u64 {
        let rounds = (machine.instructions() - self.count).max(1);
        self.tick + (round as u64).min(rounds - 1) * machine.cpu().ticks_per_round()
    }

    /// The cycles that it spent waiting for video memory.
    pub(crate) fn video_wait(&self, machine: &Machine) -> u64 {
        machine.cpu().video_wait() - self.video_wait_before
    }

    /// Where its last instruction lay, or where it was interrupted.
    pub(crate) fn last_at(&self, machine: &Machine) -> FarAddress {
        let last = self.is_stretch.then(|| machine.memory().history().next()).flatten();
        last.map_or(self.at(), |last| last.at)
    }

    /// The interrupt handler that it entered, if any.
    pub(crate) fn interrupt(&self) -> Option<(u8, InterruptSource)> {
        self.accesses.iter().find_map(|access| match *access {
            Access::Interrupt { vector, source } => Some((vector, source)),
            _ => None,
        })
    }

    /// Whether it left the machine between two instructions, rather than waiting or within a REP.
    pub(crate) fn is_complete(&self, machine: &Machine) -> bool {
        (machine.instructions() != self.count || self.interrupt().is_some()) && !machine.cpu().is_repeating()
    }

    /// Each byte that it wrote: the number of the access, the address, and the value, which is 0 if it was not kept.
    pub(crate) fn written_bytes(&self) -> impl DoubleEndedIterator<Item = (usize, u32, u8)> {
        self.accesses.iter().enumerate().flat_map(|(number, access)| {
            let (address, size, value) = match *access {
                Access::Write { address, size, value, .. } => (address, size.into(), value),
                Access::Writes { start, end, .. } => (start, end - start, 0),
                _ => (0, 0, 0),
            };
            (0..size).map(move |byte| (number, address.wrapping_add(byte), (value >> (8 * (byte % 4))) as u8))
        })
    }

    /// Each byte that it sent to a port, as the devices saw them: the port and the value.
    pub(crate) fn output_bytes(&self) -> impl DoubleEndedIterator<Item = (u16, u8)> {
        self.accesses.iter().flat_map(|access| {
            let (port, size, value) = match *access {
                Access::Output { port, size, value } => (port, size, value),
                _ => (0, 0, 0),
            };
            (0..size).map(move |byte| (port.wrapping_add(byte.into()), (value >> (8 * byte)) as u8))
        })
    }
}
