//! What a program has left in the registers and in memory, which is where a first lab program has its answer.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use serde::{Serialize, Serializer};
use vgarun_machine::{FarAddress, Machine, Registers};

use crate::check::Deeds;
use crate::describe::state::{GENERAL, SEGMENTS, flag_name};
use crate::step::VIDEO_MEMORY;
use crate::{Radix, Scope, Symbols, Value, Variable};

/// What the stack has held is taken to end at this many unchanged bytes.
const GAP_BELOW_STACK: u32 = 64;

/// A program's registers, variables and changes to memory. It serialises as the report's `registers`, `flags` and
/// `variables`.
#[derive(Clone, Debug)]
pub struct State {
    /// As the program left them, and not as DOS did.
    pub registers: Registers,
    /// What AX held before it was loaded for DOS's function 4Ch, if that is known.
    pub ax_before_exit: Option<u16>,
    /// Each one that the source declares, in the order of their addresses.
    pub variables: Vec<Contents>,
    /// The runs of bytes outside those that the program has written. Each is named by its address.
    pub memory: Vec<Contents>,
    /// Whether the program is in Pascal, where registers and other memory are the compiler's business.
    is_compiled: bool,
}

/// What a variable or a run of bytes holds.
#[derive(Clone, Debug)]
pub struct Contents {
    /// Such as `total` or `[0192:2000]`.
    pub name: String,
    /// The width of each item.
    pub bits: u32,
    /// The items, if they are whole numbers.
    pub values: Vec<i64>,
    /// Whether the program has written any of them.
    pub is_written: bool,
    /// Its value as Pascal writes it, if it is one of Pascal's.
    in_pascal: Option<String>,
}

impl State {
    /// Compares a machine with itself at the `start`. With the `deeds` that the checks have seen, it also knows of a
    /// result that happens to equal what was there.
    pub fn new(start: &Machine, end: &Machine, symbols: &Symbols, deeds: Deeds) -> State {
        let registers = end.program_registers();
        let (old, new) = (start.memory().bytes(), end.memory().bytes());
        let is_changed = |address: &u32| old[*address as usize] != new[*address as usize];
        // All below the program belongs to the BIOS and DOS.
        let own = start.registers().location().linear().min(symbols.base())..VIDEO_MEMORY.start;
        let scratch = below_stack(registers.stack_top(), is_changed);
        let mut written: BTreeSet<u32> = own.filter(is_changed).chain(deeds.stores).collect();

        let declared = |variable: Variable| {
            let first = variable.address().unwrap_or_default().linear();
            let bytes = first..first + variable.size();
            // A variable that holds the stack has nothing to tell.
            let is_stack = bytes.contains(&(scratch.end - 1)) && variable.count > 1;
            let is_written = written.extract_if(bytes, |_| true).count() > 0 && !is_stack;
            let values = if variable.has_only_numbers() { variable.values(end).collect() } else { Vec::new() };
            let in_pascal = variable.is_typed().then(|| variable.show(end));
            Contents { bits: variable.bits(), values, is_written, in_pascal, name: variable.name }
        };
        let variables = Scope::new(end, symbols, Radix::default()).variables().into_iter().map(declared).collect();
        let is_compiled = symbols.is_pascal();
        let rest: Vec<u32> = written.into_iter().filter(|address| !is_compiled && !scratch.contains(address)).collect();
        let run = |addresses: &[u32]| Contents {
            name: format!("[{}]", far(addresses[0], &registers)),
            bits: 8,
            values: addresses.iter().map(|&address| end.peek(address).into()).collect(),
            is_written: true,
            in_pascal: None,
        };
        let memory = rest.chunk_by(|a, b| a + 1 == *b).map(run).collect();
        State { registers, ax_before_exit: deeds.ax_before_exit, variables, memory, is_compiled }
    }

    /// The registers, the flags, and up to `most_rows` of what the program has written.
    pub fn describe(&self, most_rows: usize) -> String {
        let mut text = if self.is_compiled { String::new() } else { self.describe_registers() };
        let written = self.variables.iter().chain(&self.memory).filter(|contents| contents.is_written);
        let mut rows = written.flat_map(Contents::rows);
        text.extend(rows.by_ref().take(most_rows));
        text.extend(rows.next().map(|_| "  and more, which --state shows\n"));
        if text.is_empty() { "  nothing in any variable\n".into() } else { text }
    }

    fn describe_registers(&self) -> String {
        let cell = |name: &str, value: u32, bits: u32| {
            let value = value.into();
            let name = if bits == 32 { format!("E{name}") } else { name.into() };
            format!("{name}={}h ({})", hexadecimal(value, bits), decimal(value, bits))
        };
        let general = GENERAL.map(|(name, register)| {
            let value = self.registers.get(register);
            (name, value, cell(name, value, if value > 0xFFFF { 32 } else { 16 }))
        });
        let mut text = String::new();
        for (name, value, whole) in &general[..4] {
            let half = |letter, shift: u32| cell(&name.replace('X', letter), value >> shift & 0xFF, 8);
            let _ = writeln!(text, "  {whole:<25} {:<19} {}", half("H", 8), half("L", 0));
        }
        let pointers: Vec<_> = general[4..].iter().map(|(.., whole)| whole.as_str()).collect();
        let segments = SEGMENTS[..4].iter().map(|&(name, it)| format!("{name}={:04X}h  ", self.registers.segment(it)));
        let flags: Vec<_> = self.flags().map(|(name, is_set)| format!("{name}={}", u8::from(is_set))).collect();
        let (segments, ip): (String, _) = (segments.collect(), self.registers.ip());
        let _ = writeln!(text, "  {}\n  {segments}IP={ip:04X}h\n  {}", pointers.join("  "), flags.join("  "));
        if let Some(ax) = self.ax_before_exit {
            let _ = writeln!(text, "  Before it was set for the exit, {}", cell("AX", ax.into(), 16));
        }
        text
    }

    fn flags(&self) -> impl Iterator<Item = (&'static str, bool)> {
        (0..16).filter_map(|bit| Some((flag_name(bit)?, self.registers.flags() >> bit & 1 != 0)))
    }
}

impl Contents {
    fn rows(&self) -> impl Iterator<Item = String> {
        let per_row = if self.bits == 32 { 4 } else { 8 };
        let in_pascal = self.in_pascal.iter().map(|value| format!("  {} = {value}\n", self.name));
        let values = if self.in_pascal.is_some() { &[] } else { &self.values[..] };
        in_pascal.chain(values.chunks(per_row).enumerate().map(move |(row, values)| {
            let name = match row * per_row * self.bits as usize / 8 {
                0 => self.name.clone(),
                distance => format!("{}+{distance}", self.name),
            };
            let in_hexadecimal: Vec<_> = values.iter().map(|&value| hexadecimal(value, self.bits) + "h").collect();
            let in_decimal = match values {
                &[value] => decimal(value, self.bits),
                _ => values.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
            };
            format!("  {name} = {} ({in_decimal})\n", in_hexadecimal.join(" "))
        }))
    }
}

fn hexadecimal(number: i64, bits: u32) -> String {
    format!("{:0digits$X}", Value { number, bits }.unsigned(), digits = bits as usize / 4)
}

/// With its signed reading too, if that differs.
fn decimal(number: i64, bits: u32) -> String {
    let signed = Value { number, bits }.signed();
    if signed == number { number.to_string() } else { format!("{number} or {signed}") }
}

/// The linear addresses where calls, interrupts and pushes have left their traces.
fn below_stack(top: FarAddress, is_changed: impl Fn(&u32) -> bool) -> Range<u32> {
    let end = (top.advanced(u16::MAX).linear() + 1).min(VIDEO_MEMORY.start);
    let lower = |&lowest: &u32| (lowest.saturating_sub(GAP_BELOW_STACK)..lowest).find(&is_changed);
    std::iter::successors(Some(end), lower).last().unwrap_or(end).saturating_sub(GAP_BELOW_STACK)..end
}

/// In a segment that the program is likely to have used.
fn far(address: u32, registers: &Registers) -> FarAddress {
    let within = |segment| FarAddress::within(segment, address);
    let nearest = [registers.ds(), registers.es(), registers.ss()].into_iter().find_map(within);
    nearest.unwrap_or(FarAddress::new((address >> 4 & 0xF000) as u16, address as u16))
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde_json::Value as Json;
        let general = GENERAL.map(|(name, register)| (name, self.registers.get(register) as u16));
        let segments = SEGMENTS[..4].iter().map(|&(name, register)| (name, self.registers.segment(register)));
        let registers = general.into_iter().chain(segments).chain([("IP", self.registers.ip())]);
        let variable = |Contents { name, values, in_pascal, .. }: &Contents| {
            let value = match values[..] {
                [] => Json::from(in_pascal.clone()),
                [value] => value.into(),
                _ => values.clone().into(),
            };
            (name.clone(), value)
        };
        serializer.collect_map([
            ("registers", Json::from_iter(registers.map(|(name, value)| (name.to_lowercase(), value)))),
            ("flags", Json::from_iter(self.flags().map(|(name, is_set)| (name.to_lowercase(), is_set)))),
            ("variables", Json::from_iter(self.variables.iter().map(variable))),
        ])
    }
}
