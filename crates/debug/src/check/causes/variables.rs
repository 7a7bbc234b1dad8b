//! Using a variable through the wrong segment, in the wrong size, or beyond its end.

use iced_x86::Mnemonic::*;
use iced_x86::Register;
use rustc_hash::FxHashMap;
use vgarun_cpu::Access;
use vgarun_machine::FarAddress;

use super::{Kind, Log, Mistake, Moment, Operand, Reference, Source};
use crate::check::instruction::halves;
use crate::step::VIDEO_MEMORY;
use crate::symbols::Item;

const DIRECTION_FLAG: u16 = 0x400;
const BACKWARDS: &str = "the direction flag is set, so string instructions go backwards; clear it with `cld`";
const TOO_FAR: &str = "check the count, and remember that the last of N items has the index N-1";

#[derive(Default)]
pub(super) struct Variables {
    /// The linear address that each instruction used last.
    walks: FxHashMap<(u32, bool), u32>,
    /// The instructions that have left their arrays, each with how far it must go on to show that it means to.
    overruns: FxHashMap<FarAddress, u32>,
}

impl Variables {
    pub(super) fn check(&mut self, moment: &Moment, log: &mut Log) {
        for operand in moment.operands() {
            let address = operand.at.linear();
            let previous = self.walks.insert((moment.step.at().linear(), operand.is_written), address);
            let Some(reference) = moment.aim(&operand) else {
                log.extend(
                    value_for_address(moment, operand.base, operand.at).filter(|_| operand.index == Register::None),
                );
                continue;
            };
            let (item, has_override) = (reference.item(moment.symbols), moment.instruction().has_segment_prefix());
            // An index may make up for the origin.
            if !reaches(reference, &item, operand.at.segment)
                && (reference.wrong_origin.is_none() || !item.bytes.contains(&address))
            {
                let is_meant = has_override
                    && reference.wrong_origin.is_none()
                    && moment.origin(operand.segment).source != Source::Start;
                log.extend(wrong_place(moment, reference, operand.segment).filter(|_| !is_meant));
            } else if moment.is_plain && item.shape.is_some() {
                log.extend(address_twice(moment, &operand).or_else(|| wrong_size(moment, &operand, &item, previous)));
                self.check_bounds(moment, &operand, &item, previous, log);
            }
        }
    }

    fn check_bounds(&mut self, moment: &Moment, operand: &Operand, item: &Item, previous: Option<u32>, log: &mut Log) {
        let (at, address) = (moment.step.at(), operand.at.linear());
        let goes_down =
            moment.instruction().is_string_instruction() && moment.step.before.flags() & DIRECTION_FLAG != 0;
        let rounds = (moment.machine.instructions() - moment.step.count) as u32;
        if self.overruns.get(&at).is_some_and(|&end| address + operand.size >= end) {
            log.retract(|mistake| mistake.at == at && mistake.kind == Kind::Overrun);
        }
        if !item.is_array() {
            return;
        }
        if moment.reading.is_repeated() {
            if goes_down && address == item.bytes.start && rounds > 1 {
                let what = format!("begins at the start of `{}`, and runs backwards out of it", item.name);
                log.add(Kind::Overrun.at(at, what, BACKWARDS));
            } else if !goes_down && operand.is_written {
                log.extend(block_overrun(moment, item, address..address + rounds * operand.size));
            }
        } else if let Some(mistake) = terminator_past_end(moment, operand, item) {
            log.add(mistake);
        } else if let Some(previous) = previous.filter(|previous| item.bytes.contains(previous)) {
            let verb = if operand.is_written { "writes" } else { "reads" };
            let next = moment.symbols.item_after(item);
            if goes_down
                && address < item.bytes.start
                && previous == item.bytes.start
                && !was_walked_down(moment, operand)
            {
                log.add(Kind::Overrun.at(at, format!("{verb} before the start of `{}`", item.name), BACKWARDS));
            } else if address >= item.bytes.end && address - previous <= 4 && (next.is_some() || !operand.is_written) {
                let finds_terminator = !operand.is_written
                    && moment.machine.peek(address) == 0
                    && next.as_ref().is_some_and(Item::is_array);
                // A loop that ends by loading the next item never uses the one after the last.
                let is_unused = moment.mnemonic() == Mov
                    && !operand.is_written
                    && moment.step.before.cx() == 1
                    && moment.next().instruction.mnemonic() == Loop;
                if finds_terminator || is_unused {
                    return;
                }
                let into = next.as_ref().map(|next| format!(", at `{}`", next.name)).unwrap_or_default();
                let what =
                    format!("{verb} past the end of `{}`, which has {} bytes{into}", item.name, item.bytes.len());
                log.add(Kind::Overrun.at(
                    at,
                    what,
                    if is_text(moment, item) {
                        "end the string with its terminator, or check the count"
                    } else {
                        TOO_FAR
                    },
                ));
                self.overruns.extend(
                    next.filter(|next| next.is_array() && !is_text(moment, next))
                        .map(|next| (at, end_of_doubt(item, &next))),
                );
            }
        }
    }
}

/// A '$' that is put after a buffer with no room for it.
fn terminator_past_end(moment: &Moment, operand: &Operand, item: &Item) -> Option<Mistake> {
    let is_dollar =
        matches!(moment.step.accesses[..], [Access::Write { size: 1, value: 0x24, old, .. }] if old != 0x24);
    (is_dollar && operand.at.linear() == item.bytes.end && item.bytes.len() > 2).then_some(())?;
    let next = moment.symbols.item_after(item)?;
    let what = format!(
        "the '$' lands past the end of `{}`, which has {} bytes, on the first byte of `{}`",
        item.name,
        item.bytes.len(),
        next.name
    );
    moment.mistake(Kind::Overrun, what, "declare one more byte, for the '$'")
}

/// To go on through the whole of the next array, or well into its twin, is to treat the two as one.
fn end_of_doubt(item: &Item, next: &Item) -> u32 {
    if next.shape == item.shape { next.bytes.start + 2 * next.item_size() } else { next.bytes.end }
}

/// Whether the pointer was set to somewhere further on than the array's start, as it is to go backwards on purpose.
fn was_walked_down(moment: &Moment, operand: &Operand) -> bool {
    moment.address_in(operand.base).is_some_and(|set| set.offset != set.item(moment.symbols).at.offset)
}

pub(super) fn is_text(moment: &Moment, item: &Item) -> bool {
    let letters = item.bytes.clone().take(64).filter(|&address| moment.machine.peek(address).is_ascii_alphabetic());
    item.item_size() == 1 && letters.count() >= 3
}

/// Many bytes written at once, which may be meant to cover several whole variables.
pub(super) fn block_overrun(moment: &Moment, item: &Item, written: std::ops::Range<u32>) -> Option<Mistake> {
    let next = moment.symbols.item_after(item)?;
    let ends_with_array = moment
        .symbols
        .item_at(written.end.checked_sub(1)?)
        .is_some_and(|last| last.bytes.end == written.end && last.is_array());
    (item.is_array() && item.bytes.contains(&written.start) && written.end > item.bytes.end && !ends_with_array)
        .then_some(())?;
    let what = format!(
        "writes {} bytes to `{}`, which has {}, and so overwrites `{}`",
        written.len(),
        item.name,
        item.bytes.len(),
        next.name
    );
    let hint = "check the count, which is of words for STOSW and MOVSW, or make the buffer larger";
    moment.mistake(Kind::Overrun, what, hint)
}

/// Whether a label's offset leads to it in this segment.
pub(super) fn reaches(reference: Reference, item: &Item, segment: u16) -> bool {
    FarAddress::new(segment, reference.offset).linear() == reference.label
        || reference.wrong_origin.is_none() && segment == item.at.segment
}

/// Says why a label is not reached through a segment register.
pub(super) fn wrong_place(moment: &Moment, reference: Reference, segment: Register) -> Option<Mistake> {
    let (item, value, placement) = (reference.item(moment.symbols), moment.value(segment), moment.machine.placement());
    let (name, lower) = (item.name, format!("{segment:?}").to_lowercase());
    if let Some(origin) = reference.wrong_origin {
        let (right, kind) =
            (moment.symbols.start.offset, if placement.psp.is_some() { "a .COM file" } else { "a boot sector" });
        let what = format!(
            "the origin is wrong: `{name}` was assembled for a program at {origin:X}h, and {kind} is loaded at {right:X}h"
        );
        let hint = match origin {
            0x7C00 if placement.psp.is_some() => "to boot, it must be 512 bytes that end with `dw 0AA55h`".into(),
            _ => format!("begin the source with `org {right:X}h`"),
        };
        return moment.mistake(Kind::WrongOrigin, what, hint);
    }
    let origin = moment.origin(segment);
    let (state, hint) = match segment {
        Register::SS => (
            "is the stack's, which BP always uses".into(),
            "use BX, SI or DI, or write `ds:` before the address".into(),
        ),
        _ if origin.source == Source::Start && placement.is_exe => (
            "still points at the PSP, as DOS leaves it".into(),
            format!("begin with `mov ax, @data`, or the data segment's name, and `mov {lower}, ax`"),
        ),
        _ if origin.source == Source::Unknown && origin.at == moment.step.at()
            || value == 0x40 && !moment.symbols.is_code(origin.at.linear()) =>
        {
            (
                format!("is {value:04X}h"),
                "an interrupt handler must load DS itself, or write `cs:` before its variables".into(),
            )
        }
        _ => {
            let screen = if VIDEO_MEMORY.contains(&(value << 4)) { ", the screen's," } else { "" };
            (
                format!("is {value:04X}h{screen} since {}", moment.place(origin.at)),
                format!(
                    "point {segment:?} back at the data first, or use another segment register for the other purpose"
                ),
            )
        }
    };
    moment.mistake(
        Kind::WrongSegment,
        format!("`{name}` lies in segment {:04X}h, but {segment:?} {state}", item.at.segment),
        hint,
    )
}

/// A pointer that holds the first item of an array, where the array's address was wanted.
pub(super) fn value_for_address(moment: &Moment, pointer: Register, at: FarAddress) -> Option<Mistake> {
    let origin = moment.origin(pointer);
    let Source::Loaded(reference) = origin.source else { return None };
    let item = reference.item(moment.symbols);
    (item.is_array()
        && !VIDEO_MEMORY.contains(&at.linear())
        && at.segment == item.at.segment
        && !moment.symbols.has_label_at(at.linear()))
    .then_some(())?;
    let what = format!(
        "{pointer:?} gets what `{}` holds, and {} uses it as an address",
        item.name,
        moment.place(moment.step.at())
    );
    let hint = format!("load the address, with `lea {}, [{}]`", format!("{pointer:?}").to_lowercase(), item.name);
    Some(Kind::AddressOrValue.at(origin.at, what, hint))
}

fn address_twice(moment: &Moment, operand: &Operand) -> Option<Mistake> {
    let (named, held) = (operand.named?, moment.address_in(operand.base)?);
    let is_harmless = moment.value(operand.base) < held.item(moment.symbols).bytes.len() as u32
        || named.item(moment.symbols).at.offset == 0;
    (named.label == held.label && !is_harmless).then_some(())?;
    let what = format!(
        "{:?} holds the address of `{}` already, which is now added twice",
        operand.base,
        named.item(moment.symbols).name
    );
    moment.mistake(Kind::AddressOrValue, what, "use the register alone, or start it at 0 as an index")
}

fn wrong_size(moment: &Moment, operand: &Operand, item: &Item, previous: Option<u32>) -> Option<Mistake> {
    let (address, declared, name) = (operand.at.linear(), item.item_size(), item.name);
    let is_arithmetic = matches!(moment.mnemonic(), Add | Sub | Cmp | Inc | Dec | Mul | Imul | Div | Idiv | Neg);
    let size = |bytes: u32| ["a byte", "a word", "", "a double word"].get(bytes as usize - 1).copied();
    item.bytes.contains(&address).then_some(())?;
    if item.is_single() && operand.size > declared && address + operand.size > item.bytes.end {
        let is_store = moment.mnemonic() == Mov && operand.is_written && !stores_a_pair(moment);
        (is_store || is_arithmetic && (operand.is_written || moment.machine.peek(item.bytes.end) != 0)).then_some(())?;
        let next = moment.symbols.item_after(item)?;
        let (verb, effect) = if operand.is_written { ("stores", "overwrites") } else { ("reads", "takes in") };
        let what = format!(
            "{verb} {} at `{name}`, which is {}, and so {effect} `{}` too",
            size(operand.size)?,
            size(declared)?,
            next.name
        );
        let hint = format!("use an operand of the variable's size, or declare `{name}` as {}", size(operand.size)?);
        return moment.mistake(Kind::WrongSize, what, hint);
    }
    let is_indexed = item.is_array() && operand.base != Register::None;
    let (unit, depth) = (u32::from(moment.symbols.item_size(address)?), moment.symbols.depth_in_statement(address)?);
    if is_indexed && unit > 1 && operand.size == unit && depth % unit != 0 {
        let what = format!(
            "uses `{name}+{}`, which is in the middle of one of its {unit}-byte items",
            address - item.bytes.start
        );
        let hint = format!("an index counts bytes, so step it by {unit}, or multiply it by {unit}");
        return moment.mistake(Kind::WrongSize, what, hint);
    }
    if is_indexed && unit == 1 && operand.size == 2 && moment.mnemonic() == Xchg {
        let what = format!("exchanges a whole word, and the items of `{name}` are bytes");
        return moment.mistake(Kind::WrongSize, what, "use a byte register such as AL");
    }
    let overlaps = is_indexed && unit == 1 && operand.size == 2 && previous == Some(address - 1);
    (overlaps && (matches!(moment.mnemonic(), Add | Sub) || moment.mnemonic() == Mov && !is_text(moment, item)))
        .then_some(())?;
    let what = format!("steps through the bytes of `{name}`, but uses a whole word at each");
    moment.mistake(Kind::WrongSize, what, "use a byte register such as AL, and clear AH if the word is needed")
}

/// Whether the register that is stored holds two bytes that were put together on purpose, such as a row and a column.
fn stores_a_pair(moment: &Moment) -> bool {
    let Some((low, high)) = moment.reading.register(1).and_then(halves) else {
        return moment.reading.immediate().is_some_and(|value| value & 0xFFFF > 0xFF);
    };
    let (low_origin, high_origin) = (moment.origin(low), moment.origin(high));
    match high_origin.source {
        Source::Service(0x10 | 0x16, _)
        | Source::Service(0x21, 0x2A | 0x2C)
        | Source::Widened(_)
        | Source::Remainder => true,
        _ => low_origin.count != high_origin.count && !high_origin.is_spent && moment.value(high) != 0,
    }
}
