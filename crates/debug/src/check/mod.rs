//! `--check`: likely bugs in the guest, each reported once, at the instruction to look at.

mod leaving;
mod memory;
mod screen;
mod stack;
mod tearing;

use std::{collections::HashSet, rc::Rc};

use vgarun_cpu::{Executed, Watchlist};
use vgarun_machine::{FarAddress, Machine};

use crate::{
    Symbols,
    calls::Move,
    step::{Step, is_in_rom},
};

/// A program that has gone astray can find fault with every instruction.
const MOST_OF_A_KIND: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    OffScreen,
    DacRange,
    Uninitialised,
    RanIntoData,
    RanOffEnd,
    UnbalancedStack,
    Tearing,
    ModeNotRestored,
    VectorNotRestored,
    LaterInstruction,
}

impl Kind {
    fn name_and_hint(self) -> (&'static str, &'static str) {
        match self {
            Kind::OffScreen => {
                ("off-screen", "clip x and y before working out the address, and check the count of a REP")
            }
            Kind::DacRange => ("dac-range", "the DAC keeps 6 bits of each component; shift an 8-bit value right by 2"),
            Kind::Uninitialised => {
                ("uninitialised", "DOS does not clear memory; store a value first, and check the pointer and DS")
            }
            Kind::RanIntoData => {
                ("ran-into-data", "put a RET, a JMP or an exit before the data, or move the data after the code")
            }
            Kind::RanOffEnd => {
                ("ran-off-end", "end the program with `mov ax, 4C00h` and `int 21h`, and check what was jumped to")
            }
            Kind::UnbalancedStack => {
                ("unbalanced-stack", "every PUSH needs its POP, on every path through the routine")
            }
            Kind::Tearing => (
                "tearing",
                "wait for vertical retrace (bit 3 of port 3DAh) before drawing, or draw to a buffer or a hidden page",
            ),
            Kind::ModeNotRestored => {
                ("mode-not-restored", "return to text mode with `mov ax, 3` and `int 10h` before exiting")
            }
            Kind::VectorNotRestored => (
                "vector-not-restored",
                "save the old handler with INT 21h function 35h, and put it back with 25h before exiting",
            ),
            Kind::LaterInstruction => (
                "later-instruction",
                "choose a later --cpu, or write `cpu 8086` or `cpu 286` in the source so that NASM refuses it",
            ),
        }
    }
}

/// A likely bug.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A short name for its kind, such as `off-screen`.
    pub kind: &'static str,
    /// Where it is, what is wrong, and a hint.
    pub message: String,
    /// The instruction's address.
    pub at: FarAddress,
    /// The instruction's source file and line, if known.
    pub source: Option<(String, u32)>,
}

/// What the checks have found so far.
#[derive(Default)]
struct Log {
    entries: Vec<(Kind, FarAddress, String)>,
    seen: HashSet<(Kind, FarAddress)>,
    /// The program's latest instruction, which answers for what the BIOS and DOS do on its behalf.
    culprit: FarAddress,
}

impl Log {
    fn report(&mut self, kind: Kind, what: impl FnOnce() -> String) {
        self.report_at(kind, self.culprit, what);
    }

    fn report_at(&mut self, kind: Kind, at: FarAddress, what: impl FnOnce() -> String) {
        if self.seen.insert((kind, at)) && self.entries.iter().filter(|entry| entry.0 == kind).count() < MOST_OF_A_KIND
        {
            self.entries.push((kind, at, what()));
        }
    }

    /// For when later events show that the program meant it.
    fn retract(&mut self, kind: Kind) {
        self.entries.retain(|entry| entry.0 != kind);
    }
}

/// All the checks.
pub struct Checks {
    symbols: Rc<Symbols>,
    log: Log,
    memory: memory::MemoryCheck,
    screen: screen::ScreenCheck,
    stack: stack::StackCheck,
    tearing: tearing::TearingCheck,
    leaving: leaving::LeavingCheck,
}

impl Checks {
    /// Checks for a machine that is about to start a program, of which `loaded_size` bytes were loaded from its file.
    pub fn new(machine: &Machine, loaded_size: u32, symbols: Rc<Symbols>) -> Checks {
        Checks {
            log: Log::default(),
            memory: memory::MemoryCheck::new(machine, loaded_size, &symbols),
            screen: screen::ScreenCheck::default(),
            stack: stack::StackCheck::new(machine),
            tearing: tearing::TearingCheck::default(),
            leaving: leaving::LeavingCheck::new(machine),
            symbols,
        }
    }

    /// Adds what the checks must see next. False if that is every step.
    pub(crate) fn watch(&self, machine: &Machine, list: &mut Watchlist) -> bool {
        (list.logs, list.interrupts) = (true, true);
        list.add_outputs(Machine::SERVICE_PORTS);
        self.memory.watch(list);
        self.screen.watch(machine, list);
        self.tearing.watch(list);
        self.leaving.watch(list);
        !self.memory.is_astray()
    }

    pub(crate) fn step(&mut self, step: &Step, machine: &Machine) {
        let log = &mut self.log;
        if step.is_stretch {
            let mut ran = machine.memory().history().take((machine.instructions() - step.count) as usize);
            let is_programs = |&Executed { at, bytes }: &Executed| {
                !is_in_rom(at) && !bytes.is_some_and(|bytes| is_exit_of_dos(at, &bytes))
            };
            log.culprit = ran.find(is_programs).map_or(log.culprit, |executed| executed.at);
        }
        if let Some(code) = step.code.as_ref().filter(|code| !is_in_rom(code.at)) {
            self.memory.check_execution(code, &self.symbols, log);
            if !is_exit_of_dos(code.at, &code.instruction.bytes) {
                log.culprit = code.at;
            }
        }
        // What data does when it is run as code is no further news.
        if self.memory.is_astray() {
            return;
        }
        if let Some(needs) = step.code.as_ref().and_then(|code| code.instruction.needs) {
            let model = machine.cpu().model();
            log.report(Kind::LaterInstruction, || {
                format!("this instruction needs a {needs}, and the processor is the {model}")
            });
        }
        Move::all_of(step, machine).for_each(|made| self.stack.follow(&made, &self.symbols, log));
        self.tearing.step(step, machine, log);
        if !step.accesses.is_empty() {
            self.memory.check_accesses(step, &self.symbols, log);
            self.screen.step(step, machine, log);
            self.leaving.step(step, log);
        }
    }

    /// Everything found, in the order of finding. `has_exited` says that the guest has ended by itself.
    pub fn finish(mut self, machine: &Machine, has_exited: bool) -> Vec<Finding> {
        if has_exited && !self.memory.is_astray() {
            self.leaving.finish(machine, &self.symbols, &mut self.log);
        }
        let symbols = &self.symbols;
        let finding = |(kind, at, what): (Kind, FarAddress, String)| {
            let (kind, hint) = kind.name_and_hint();
            let line = symbols.statement(at.linear()).map(|statement| statement.line);
            let place = symbols.source(at.linear()).unwrap_or_else(|| at.to_string());
            let label = symbols.label(at.linear()).map(|label| format!(" (in {label}, at {at})")).unwrap_or_default();
            let message = format!("{place}: {kind}: {what}{label}\n  hint: {hint}");
            Finding { kind, message, at, source: line.map(|line| (symbols.file_name(line).into(), line.number)) }
        };
        self.log.entries.into_iter().map(finding).collect()
    }
}

/// The RET that ends a .COM file leads to an INT 20h that DOS put there.
fn is_exit_of_dos(at: FarAddress, bytes: &[u8]) -> bool {
    at.offset == 0 && bytes.starts_with(&[0xCD, 0x20])
}
