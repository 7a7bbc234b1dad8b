//! `--check`: likely bugs in the guest, each reported once, at the instruction to look at.

mod causes;
mod deeds;
mod ending;
mod instruction;
mod leaving;
mod log;
mod memory;
mod review;
mod screen;
mod stack;
mod tearing;

use std::rc::Rc;

pub use deeds::Deeds;
pub use ending::End;
pub use log::Finding;
use log::{Kind, Log};
use vgarun_cpu::{Executed, Watchlist};
use vgarun_machine::{FarAddress, Machine};

use crate::Symbols;
use crate::calls::Move;
use crate::step::{Step, VIDEO_MEMORY, is_in_rom};

/// Why a run that was not checked has crashed or hung, if the machine's last state shows that.
pub fn likely_cause(machine: &Machine, symbols: &Symbols, end: End) -> Option<Finding> {
    ending::cause(machine, end).map(|mistake| mistake.finding(symbols))
}

/// All the checks.
pub struct Checks {
    symbols: Rc<Symbols>,
    log: Log,
    causes: causes::Causes,
    memory: memory::MemoryCheck,
    screen: screen::ScreenCheck,
    stack: stack::StackCheck,
    tearing: tearing::TearingCheck,
    leaving: leaving::LeavingCheck,
    deeds: Deeds,
    has_missed_the_end: bool,
}

impl Checks {
    /// Checks for a machine that is about to start its program.
    pub fn new(machine: &Machine, symbols: Rc<Symbols>) -> Checks {
        // A disk's image may be larger than conventional memory.
        let image = &machine.placement().image;
        let loaded = image.start..image.end.min(VIDEO_MEMORY.start);
        Checks {
            log: Log::default(),
            causes: causes::Causes::new(machine, &symbols),
            memory: memory::MemoryCheck::new(machine, loaded.clone(), &symbols),
            screen: screen::ScreenCheck::default(),
            stack: stack::StackCheck::new(machine, loaded, &symbols),
            tearing: tearing::TearingCheck::default(),
            leaving: leaving::LeavingCheck::new(machine),
            deeds: Deeds::default(),
            has_missed_the_end: false,
            symbols,
        }
    }

    /// Adds what the checks must see next. False if that is every step.
    pub(crate) fn watch(&self, machine: &Machine, list: &mut Watchlist) -> bool {
        if self.memory.is_astray || !self.causes.watch(machine, list) {
            return false;
        }
        (list.logs, list.interrupts) = (true, true);
        list.add_outputs(Machine::SERVICE_PORTS);
        self.memory.watch(list);
        self.screen.watch(machine, list);
        self.stack.watch(list);
        self.leaving.watch(list);
        self.tearing.watch(machine, list);
        true
    }

    pub(crate) fn step(&mut self, step: &Step, machine: &Machine) {
        let log = &mut self.log;
        if step.is_stretch {
            let mut ran = machine.memory().history().take((machine.instructions() - step.count) as usize);
            let is_programs = |&Executed { at, bytes }: &Executed| {
                !is_in_rom(at) && !self.symbols.is_library(at) && !bytes.is_some_and(|bytes| is_exit_of_dos(at, &bytes))
            };
            log.culprit = ran.find(is_programs).map_or(log.culprit, |executed| executed.at);
        }
        if let Some(code) = step.code.as_ref().filter(|code| !is_in_rom(code.at)) {
            if self.memory.check_execution(code, &self.symbols, log) {
                self.causes.look_closely(step);
            }
            if !is_exit_of_dos(code.at, &code.instruction.bytes) && !self.symbols.is_library(code.at) {
                log.culprit = code.at;
            }
        }
        // What data does when it is run as code is no further news.
        if self.memory.is_astray {
            return;
        }
        if let Some(needs) = step.code.as_ref().and_then(|code| code.instruction.needs) {
            let model = machine.cpu().model();
            let hint = "choose a later --cpu, or write `cpu 8086` or `cpu 286` in the source so that NASM refuses it";
            log.report(Kind::LaterInstruction, hint, || {
                format!("this instruction needs a {needs}, and the processor is the {model}")
            });
        }
        self.deeds.step(step);
        let symbols = &*self.symbols;
        if !step.is_stretch {
            self.causes.step(step, machine, symbols, self.stack.is_in_routine(), log);
            self.stack.check_depth(step, machine, log);
        }
        Move::all_of(step, machine).for_each(|made| self.stack.follow(&made, symbols, log));
        self.tearing.step(step, machine, log);
        if !step.accesses.is_empty() {
            self.memory.check_accesses(step, &self.symbols, log);
            self.screen.step(step, machine, log);
            self.leaving.step(step, log);
        }
    }

    /// Whether they have seen only the beginning of the run.
    pub fn have_missed_the_end(&self) -> bool {
        self.has_missed_the_end
    }

    /// Everything found, in the order of finding, and what else they have seen.
    pub fn finish(mut self, machine: &Machine, end: End) -> (Vec<Finding>, Deeds) {
        if self.has_missed_the_end {
            // The program may have gone on to show that it keeps things off the screen on purpose.
            self.log.retract(|mistake| mistake.kind == Kind::OffScreen);
        }
        if !self.memory.is_astray {
            if !self.has_missed_the_end {
                self.causes.finish(machine, end, &mut self.log);
            }
            let is_news = |mistake: &log::Mistake| self.log.entries.iter().all(|found| found.kind != mistake.kind);
            self.log.extend(ending::cause(machine, end).filter(is_news));
            if matches!(end, End::Exited) && !self.has_missed_the_end {
                self.leaving.finish(machine, &self.symbols, &mut self.log);
            }
            if matches!(end, End::RanOff) {
                self.memory.report_straying(machine.registers().location(), &self.symbols, &mut self.log);
            }
        }
        (self.findings(), self.deeds)
    }

    /// What has been found so far.
    pub fn findings(&self) -> Vec<Finding> {
        let programs = self.log.entries.iter().filter(|mistake| !self.symbols.is_library(mistake.at));
        programs.map(|mistake| mistake.finding(&self.symbols)).collect()
    }
}

/// The RET that ends a .COM file leads to an INT 20h that DOS put there.
fn is_exit_of_dos(at: FarAddress, bytes: &[u8]) -> bool {
    at.offset == 0 && bytes.starts_with(&[0xCD, 0x20])
}
