//! Costs by line of the source.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vgarun_machine::{FarAddress, Machine};

use crate::step::{Step, is_in_rom};
use crate::{SourceLine, Symbols};

/// What an instruction or a line has taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) cost: u64,
    pub(super) video_wait: u64,
    /// For a line of several instructions, those of the one that ran most.
    pub(super) runs: u64,
}

#[derive(Default)]
pub(super) struct Lines {
    by_instruction: FxHashMap<FarAddress, Tally>,
    latest: FarAddress,
    /// The linear addresses of a compiler's own units. What they take counts towards the line that called them.
    library: Vec<Range<u32>>,
}

impl Lines {
    pub(super) fn of(symbols: &Symbols) -> Lines {
        Lines { library: symbols.library_ranges(), ..Lines::default() }
    }

    fn is_callee(&self, at: FarAddress) -> bool {
        !self.library.is_empty() && (is_in_rom(at) || self.library.iter().any(|unit| unit.contains(&at.linear())))
    }

    /// A wait counts towards the HLT or the service that began it, and entry to a handler towards its first line.
    #[inline]
    pub(super) fn step(&mut self, step: &Step, cost: u64, machine: &Machine) {
        let is_own = step.code.is_some() && !self.is_callee(step.at());
        if is_own {
            self.latest = step.at();
        } else if step.interrupt().is_some() && !self.is_callee(machine.registers().location()) {
            self.latest = machine.registers().location();
        }
        let tally = self.by_instruction.entry(self.latest).or_default();
        tally.cost += cost;
        tally.video_wait += step.video_wait(machine);
        tally.runs += u64::from(is_own && !machine.cpu().is_repeating());
    }

    /// Counts more `runs` of an instruction, each at this `cost`.
    pub(super) fn repeat(&mut self, at: FarAddress, runs: u64, cost: u64) {
        let is_own = !self.is_callee(at);
        let tally = self.by_instruction.entry(if is_own { at } else { self.latest }).or_default();
        tally.cost += runs * cost;
        tally.runs += runs * u64::from(is_own);
    }

    pub(super) fn costs(&self, symbols: &Symbols) -> BTreeMap<SourceLine, u64> {
        let mut costs = BTreeMap::new();
        for (at, tally) in &self.by_instruction {
            if let Some(statement) = symbols.statement(at.linear()) {
                *costs.entry(statement.line).or_default() += tally.cost;
            }
        }
        costs
    }

    /// The program's own lines with their text, or where it has no source its instructions; dearest first.
    pub(super) fn ranked(&self, symbols: &Symbols, machine: &Machine) -> Vec<(String, Tally)> {
        let mut lines = BTreeMap::<String, Tally>::new();
        for (&at, tally) in self.by_instruction.iter().filter(|(at, _)| !is_in_rom(**at)) {
            let line = lines.entry(name(at, symbols, machine)).or_default();
            line.cost += tally.cost;
            line.video_wait += tally.video_wait;
            line.runs = line.runs.max(tally.runs);
        }
        let mut lines = Vec::from_iter(lines);
        lines.sort_by_key(|(_, tally)| Reverse(tally.cost));
        lines
    }
}

fn name(at: FarAddress, symbols: &Symbols, machine: &Machine) -> String {
    let Some(line) = symbols.line(at.linear()) else {
        return format!("{at}  {}", vgarun_cpu::disassemble(machine.cpu().model(), at, &machine.code(at)).text);
    };
    let text = symbols.line_text(line).unwrap_or_default();
    let words: Vec<_> =
        text.split_whitespace().take_while(|word| !word.starts_with(';') || symbols.is_compiled(line)).collect();
    format!("{}:{}  {}", symbols.file_name(line), line.number, words.join(" ").replace(char::is_control, "?"))
}
