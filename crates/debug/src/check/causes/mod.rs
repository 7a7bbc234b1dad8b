//! The mistakes that beginners make, found where they are made rather than where they show.
//!
//! They need each instruction's source line and the origin of each register's value, which is too slow to keep up all
//! the time. But nearly all of them show the first time that the code runs. So each instruction that runs for the first
//! time begins a *close look*, which steps for a while, and the rest of the run goes at full speed.

mod arguments;
mod bios;
mod comparisons;
mod dos;
mod handlers;
mod loops;
mod origins;
mod radix;
mod reading;
mod routines;
mod unset;
mod values;
mod variables;
mod video;

use std::rc::Rc;

use iced_x86::{Instruction, Mnemonic, Register};
use rustc_hash::FxHashMap;
use vgarun_cpu::Watchlist;
use vgarun_machine::tools::InterruptSource;
use vgarun_machine::{FarAddress, Machine};

use super::ending::End;
use super::instruction::value_of;
use super::log::{self, Kind, Log, Mistake};
use crate::Symbols;
use crate::step::{Code, Step, is_in_rom};
use origins::{Origin, Origins, Source};
use reading::{Operand, Reading, Reference};

/// How many instructions a close look lasts: enough to see a loop over a small array to its end.
const CLOSE_LOOK: u64 = 2048;
/// Enough to see a call to DOS return, and whether its result is tested.
const GLANCE: u64 = 48;

/// An instruction of the program's that has just run, with all that is known of it.
struct Moment<'a> {
    step: &'a Step,
    /// As the instruction has left it.
    machine: &'a Machine,
    symbols: &'a Symbols,
    reading: &'a Reading,
    /// As they were before it. `None` outside a close look.
    origins: Option<&'a Origins>,
    readings: &'a FxHashMap<u32, Rc<Reading>>,
    /// Whether the program is written plainly in assembly, so that what looks like a slip is not a trick.
    is_plain: bool,
}

impl Moment<'_> {
    fn instruction(&self) -> &Instruction {
        &self.reading.instruction
    }

    fn mnemonic(&self) -> Mnemonic {
        self.instruction().mnemonic()
    }

    /// What a register held before the instruction.
    fn value(&self, register: Register) -> u32 {
        value_of(register, &self.step.before)
    }

    /// Where that came from, or of a word its low half.
    fn origin(&self, register: Register) -> Origin {
        self.origins.map(|origins| origins.of(register)).unwrap_or_default()
    }

    /// The label whose address a register holds, or has stepped on from.
    fn address_in(&self, register: Register) -> Option<Reference> {
        if let Source::Address(reference) = self.origin(register).source { Some(reference) } else { None }
    }

    /// The instruction that gave a register its value, if that is a constant.
    fn setter(&self, register: Register) -> Option<&Reading> {
        let origin = self.origin(register);
        self.readings.get(&origin.at.linear()).filter(|_| origin.source == Source::Constant).map(Rc::as_ref)
    }

    /// What it reads and writes in memory, but for the stack's top.
    fn operands(&self) -> impl Iterator<Item = Operand> {
        self.reading.operands(&self.step.before)
    }

    /// The label that an operand is meant to lie at.
    fn aim(&self, operand: &Operand) -> Option<Reference> {
        operand.named.or(self.address_in(operand.base)).or(self.address_in(operand.index))
    }

    /// The instruction that lies after this one.
    fn next(&self) -> Reading {
        Reading::new(&Rc::new(Code::at(self.reading.code.following(), self.machine)), self.symbols)
    }

    fn place(&self, at: FarAddress) -> String {
        log::place(at, self.symbols)
    }

    fn mistake(&self, kind: Kind, what: impl Into<String>, hint: impl Into<String>) -> Option<Mistake> {
        Some(kind.at(self.step.at(), what, hint))
    }
}

#[derive(Default)]
pub(super) struct Causes {
    /// The counts of instructions between which the latest close look lies.
    look: std::ops::Range<u64>,
    readings: FxHashMap<u32, Rc<Reading>>,
    origins: Origins,
    is_plain: bool,
    variables: variables::Variables,
    comparisons: comparisons::Comparisons,
    loops: loops::Loops,
    routines: routines::Routines,
    handlers: handlers::Handlers,
    dos: dos::Dos,
    bios: bios::Bios,
    video: video::Video,
    unset: unset::Unset,
}

impl Causes {
    pub(super) fn new(machine: &Machine, symbols: &Symbols) -> Causes {
        let (origins, is_plain) = (Origins::new(machine), symbols.assembly_ranges().next().is_some());
        Causes { look: 0..CLOSE_LOOK, origins, is_plain, ..Causes::default() }
    }

    /// Adds what they must see next. False if that is every step.
    pub(super) fn watch(&self, machine: &Machine, list: &mut Watchlist) -> bool {
        list.video_writes |= self.video.awaits_drawing();
        machine.instructions() >= self.look.end
    }

    /// Begins a close look with this step, or makes the present one last.
    pub(super) fn look_closely(&mut self, step: &Step) {
        self.look_for(CLOSE_LOOK, step);
    }

    pub(super) fn looks_closely(&self, step: &Step) -> bool {
        self.look.contains(&step.count) && !is_in_rom(step.at())
    }

    fn look_for(&mut self, instructions: u64, step: &Step) {
        let start = if step.count < self.look.end { self.look.start } else { step.count };
        self.look = start..self.look.end.max(step.count + instructions);
    }

    /// `is_in_routine` says that some call has yet to return.
    pub(super) fn step(
        &mut self,
        step: &Step,
        machine: &Machine,
        symbols: &Symbols,
        is_in_routine: bool,
        log: &mut Log,
    ) {
        self.video.note_drawing(step);
        if self.handlers.note_step(step, machine, log) {
            self.look_closely(step);
        }
        let Some(code) = step.code.as_ref().filter(|code| !is_in_rom(code.at)) else { return };
        let interrupt = step.interrupt().filter(|&(_, source)| source == InterruptSource::Instruction);
        let service = interrupt.map(|(vector, _)| vector).filter(|_| is_in_rom(machine.registers().location()));
        let is_looking = self.look.contains(&step.count);
        if !is_looking && service.is_none() {
            return;
        }
        let reading = self.read(code, symbols);
        if is_looking {
            self.origins.catch_up(step, machine);
        } else {
            self.origins.forget_call();
        }
        let sets_mode = service == Some(0x10) && step.before.ah() == 0;
        // Only a size-coder counts on AH being zero at the start.
        self.is_plain &= !(sets_mode && self.origins.of(Register::AH).source == Source::Start);
        let (origins, readings, is_plain) = (is_looking.then_some(&self.origins), &self.readings, self.is_plain);
        let moment = &Moment { step, machine, symbols, reading: &reading, origins, readings, is_plain };

        self.dos.follow_result(moment, log);
        if let Some(vector) = service {
            let first = radix::in_call(moment, vector).or_else(|| arguments::check(moment, vector));
            let (dos, bios) = (self.dos.check(moment, vector), self.bios.check(moment, vector));
            log.extend(first.or(dos).or(bios));
            self.video.note_call(moment, vector);
        }
        if is_looking {
            log.extend(self.unset.check(moment, service));
            log.extend(reading::check_width(moment));
            log.extend(radix::in_instruction(moment));
            self.variables.check(moment, log);
            log.extend(self.video.check(moment));
            log.extend(values::check(moment));
            log.extend(self.comparisons.check(moment));
            self.loops.check(moment, self.look.start, log);
            log.extend(self.routines.check(moment, is_in_routine));
            log.extend(self.handlers.check(moment, self.look.start));
            self.origins.follow(&reading, step, machine, service);
        }
        if sets_mode {
            self.look_closely(step);
        } else if service.is_some() && self.dos.awaits_result() {
            self.look_for(GLANCE, step);
        }
    }

    fn read(&mut self, code: &Rc<Code>, symbols: &Symbols) -> Rc<Reading> {
        let read = || Rc::new(Reading::new(code, symbols));
        let known = self.readings.entry(code.at.linear()).or_insert_with(read);
        if known.code.at != code.at || known.code.instruction.bytes != code.instruction.bytes {
            *known = read();
        }
        Rc::clone(known)
    }

    pub(super) fn finish(&mut self, machine: &Machine, end: End, log: &mut Log) {
        log.extend(self.video.finish(machine, end));
    }
}
