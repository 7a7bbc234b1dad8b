//! Looking at the guest as it stands: places, instructions, calls and the meaning of what the user types.

use vgarun_machine::{FarAddress, Machine};

use crate::step::Code;
use crate::symbols::SourceLine;
use crate::{Symbols, unwind};

/// How a number in an address is read if it has no `0x`, `h` or `t` to say so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Radix {
    /// As in DOS's debuggers.
    Hexadecimal,
    /// As in the source, but for an address such as `11B` or `0192:011B`, which no source would write.
    #[default]
    Decimal,
}

/// The guest, with the names that its source gives to things.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The guest.
    pub machine: &'a Machine,
    /// Its names.
    pub symbols: &'a Symbols,
    /// How numbers in addresses are read.
    pub radix: Radix,
    /// The place whose routine's arguments and local variables can be named.
    pub(super) within: FarAddress,
    /// What BP is in that routine, if it is one of the callers.
    pub(super) frame_pointer: Option<u16>,
}

/// All that is known of where an instruction lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its address.
    pub at: FarAddress,
    /// Such as `plot+3`.
    pub label: Option<String>,
    /// Its source line.
    pub line: Option<SourceLine>,
}

/// One instruction in memory.
pub struct Instruction {
    /// Where it lies.
    pub place: Place,
    /// Its bytes, in hexadecimal.
    pub bytes: String,
    /// Its disassembly, with labels.
    pub text: String,
    /// Where the next one lies.
    pub following: FarAddress,
}

impl<'a> Scope<'a> {
    /// The end of the linear addresses that real mode reaches.
    pub const ADDRESS_SPACE: u32 = 0x11_0000;

    /// Looks at the routine that is running.
    pub fn new(machine: &'a Machine, symbols: &'a Symbols, radix: Radix) -> Scope<'a> {
        Scope { machine, symbols, radix, within: machine.registers().location(), frame_pointer: None }
    }

    /// Looks at the routine that is so far down in [`Scope::frames`].
    pub fn in_frame(mut self, depth: usize) -> Scope<'a> {
        if let Some(frame) = unwind::frames(self.machine, self.symbols).into_iter().take(depth).next_back() {
            (self.within, self.frame_pointer) = (frame.call, Some(frame.callers_bp));
        }
        self
    }

    /// The next instruction to run.
    pub fn here(self) -> Place {
        self.place(self.machine.registers().location())
    }

    /// What is known of an address in the code.
    pub fn place(self, at: FarAddress) -> Place {
        let line = self.symbols.line(at.linear());
        Place { at, label: self.symbols.code_label(at), line }
    }

    /// The next instruction to run, and then each call that has led there.
    pub fn frames(self) -> Vec<Place> {
        let calls = unwind::frames(self.machine, self.symbols).into_iter().map(|frame| self.place(frame.call));
        [self.here()].into_iter().chain(calls).collect()
    }

    /// The instructions from `start` on.
    pub fn instructions(self, start: FarAddress) -> impl Iterator<Item = Instruction> + use<'a> {
        let codes = std::iter::successors(Some(Code::at(start, self.machine)), move |code| {
            Some(Code::at(code.following(), self.machine))
        });
        codes.map(move |code| Instruction {
            place: self.place(code.at),
            bytes: code.hex(),
            text: code.text(self.symbols),
            following: code.following(),
        })
    }

    /// Up to `count` instructions that end where `end` begins. Decoding backwards is a guess, so this takes the longest
    /// run that fits.
    pub fn instructions_before(self, end: FarAddress, count: usize) -> Vec<Instruction> {
        const USUAL_LENGTH: usize = 4;
        let farthest = (count * USUAL_LENGTH + 8).min(end.offset.into()) as u16;
        let fitting = |distance: u16| {
            let start = FarAddress::new(end.segment, end.offset - distance);
            let is_before =
                |instruction: &Instruction| (start.offset..end.offset).contains(&instruction.place.at.offset);
            let run: Vec<_> = self.instructions(start).take_while(is_before).take(distance.into()).collect();
            Some(run).filter(|run| run.last().is_some_and(|last| last.following == end))
        };
        let mut run = (1..=farthest).rev().take(16).find_map(fitting).unwrap_or_default();
        run.split_off(run.len().saturating_sub(count))
    }

    /// The instructions at a location or an address. Never empty.
    pub fn places(self, text: &str) -> Result<Vec<FarAddress>, String> {
        let when_ready = |at| if text.starts_with('*') { at } else { self.symbols.past_prologue(at) };
        let places = self.symbols.locate_all(text.trim_start_matches('*'));
        places.map(|places| places.into_iter().map(when_ready).collect()).or_else(|error| {
            let address = self.address(text).ok().filter(|_| text.parse::<u32>().is_err());
            address.map(|at| vec![at]).ok_or(format!("Cannot find that: {error}."))
        })
    }

    /// The line that a breakpoint at this location is shown on. For a line in a macro it is that line, and not a caller's.
    pub fn line_at(self, location: &str) -> Option<SourceLine> {
        let statement = self.symbols.statement(self.places(location).ok()?[0].linear())?;
        let asked = self.symbols.line_named(location, None).filter(|_| location.contains(':'));
        let distance =
            |line: &SourceLine| line.number.checked_sub(asked.filter(|asked| asked.file == line.file)?.number);
        let lines = [Some(statement.line), statement.in_macro].into_iter().flatten();
        lines.filter(|line| distance(line).is_some()).min_by_key(distance).or(Some(statement.line))
    }

    /// Words for a place in the code that will still find it after a small change to the source.
    pub fn name_of(self, at: FarAddress) -> String {
        let Place { label, line, .. } = self.place(at);
        let line = line.map(|line| format!("{}:{}", self.symbols.file_name(line), line.number));
        let is_exact = |name: &String| self.places(name).is_ok_and(|places| places == [at]);
        line.into_iter().chain(label).find(is_exact).unwrap_or_else(|| at.to_string())
    }
}
