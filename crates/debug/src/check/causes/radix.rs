//! Numbers that were copied from a manual without their `h`, or given one that they should not have.

use iced_x86::Mnemonic::*;
use iced_x86::Register;

use super::{Kind, Mistake, Moment, Reading, Source};
use crate::describe::Service;

/// The ports that tutorials use.
const PORTS: [u32; 12] = [0x20, 0x21, 0x40, 0x42, 0x43, 0x60, 0x61, 0x64, 0x201, 0x330, 0x378, 0x388];
const END_OF_INTERRUPT: u32 = 0x20;

/// Blames the line that spells the number, if its digits give a value that `is_meant` in the other radix.
fn misspelt(reading: Option<&Reading>, is_meant: impl Fn(u32) -> bool, effect: &str) -> Option<Mistake> {
    let number = reading?.number.as_ref().filter(|number| is_meant(number.in_other_radix))?;
    let (radix, right) = match number.is_decimal {
        true => ("decimal", format!("{}h", number.text)),
        false => ("hexadecimal", number.in_other_radix.to_string()),
    };
    let what = format!("`{}` is {radix} and may mean `{right}`: {effect}", number.text);
    Some(Kind::WrongRadix.at(reading?.code.at, what, format!("write `{right}`")))
}

pub(super) fn in_call(moment: &Moment, vector: u8) -> Option<Mistake> {
    let (function, al) = (moment.step.before.ah(), moment.step.before.al());
    let is_set = |register| {
        !matches!(moment.origin(register).source, Source::Start | Source::Service(..))
            && !moment.origin(register).is_spent
    };
    // `int 16` and `int 33` are real services, which a few people write that way on purpose.
    let is_sensible = match (vector, function) {
        (0x10, 0x00) => is_set(Register::AL),
        (0x10, 0x01) => is_set(Register::CL),
        _ => Service::is_common(vector, function),
    };
    let is_decimal = moment.reading.number.as_ref().is_some_and(|number| number.is_decimal);
    let is_service = |meant| matches!(meant, 0x10 | 0x13 | 0x15 | 0x16 | 0x20 | 0x21 | 0x33);
    let effect = format!("this calls interrupt {vector:02X}h");
    if let Some(mistake) = misspelt(Some(moment.reading), is_service, &effect).filter(|_| !is_sensible && is_decimal) {
        return Some(mistake);
    }
    // INT 20h takes no function.
    let setter = moment.setter(Register::AH).filter(|_| vector != 0x20);
    let is_whole = setter.is_some_and(|setter| setter.register(0) == Some(Register::AX));
    let as_function = |meant: u32| u8::try_from(if is_whole { meant >> 8 } else { meant }).unwrap_or(0);
    let is_function = |meant| as_function(meant) != 0 && Service::is_common(vector, as_function(meant));
    // Nobody works out a function and its argument as one decimal number.
    let is_odd =
        !Service::is_common(vector, function) || is_whole && function != 0 && setter?.number.as_ref()?.is_decimal;
    let effect = format!("it asks INT {vector:02X}h for function {function:02X}h");
    misspelt(setter, is_function, &effect).filter(|_| is_odd).or_else(|| {
        let effect = format!("it sets video mode {al:02X}h");
        let is_mode = |meant| (vector, function) == (0x10, 0) && (0x10..=0x13).contains(&meant) && al < 0x10;
        misspelt(moment.setter(Register::AL), is_mode, &effect).filter(|_| !uses_planes(moment))
    })
}

/// Mode 0Dh may really be wanted by a program that knows the ports of its planes.
fn uses_planes(moment: &Moment) -> bool {
    let memory = moment.machine.memory().bytes();
    let code = moment.symbols.assembly_ranges().map(|range| &memory[range.start as usize..range.end as usize]);
    code.flat_map(|bytes| bytes.windows(2)).any(|word| matches!(word, [0xC4 | 0xCE, 0x03]))
}

/// For a digit that has come out above 9.
pub(super) fn divisor(moment: &Moment) -> Option<Mistake> {
    let readings = || moment.readings.values().map(AsRef::as_ref);
    let divides_by =
        |register| readings().any(|it: &Reading| it.instruction.mnemonic() == Div && it.register(0) == register);
    let setters = readings()
        .filter(|it| it.instruction.mnemonic() == Mov && it.immediate() == Some(0x10) && divides_by(it.register(0)));
    misspelt(setters.min_by_key(|it| it.code.at), |meant| meant == 10, "dividing by it gives digits up to 15")
}

pub(super) fn in_instruction(moment: &Moment) -> Option<Mistake> {
    match moment.mnemonic() {
        In | Out => port(moment),
        Cmp | Sub | Add => key_or_digit(moment),
        _ => None,
    }
}

fn port(moment: &Moment) -> Option<Mistake> {
    let index = u32::from(moment.mnemonic() == In);
    let (port, reading) = match moment.reading.register(index) {
        Some(register) => (moment.value(register), moment.setter(register)),
        None => (moment.instruction().immediate(index) as u32, Some(moment.reading)),
    };
    let effect = format!("this is port {port:X}h");
    misspelt(reading, |meant| PORTS.contains(&meant) && !PORTS.contains(&port), &effect).or_else(|| {
        let is_meant = |meant| moment.mnemonic() == Out && port == 0x20 && meant == END_OF_INTERRUPT;
        misspelt(moment.setter(Register::AL), is_meant, "it does not acknowledge the interrupt")
    })
}

fn key_or_digit(moment: &Moment) -> Option<Mistake> {
    const ENTER: u32 = 13;
    const ESCAPE: u32 = 27;
    const UP: u32 = 0x48;
    const DOWN: u32 = 0x50;
    const ARROWS: [u32; 4] = [UP, DOWN, 0x4B, 0x4D];
    let (register, operand) = (moment.reading.register(0)?, moment.reading.immediate()?);
    let (origin, value) = (moment.origin(register), moment.value(register));
    let (reading, is_digit) = (Some(moment.reading), (0x30..=0x39).contains(&value));
    match moment.mnemonic() {
        Add => misspelt(
            reading,
            |meant| meant == 0x30 && value <= 9 && origin.source == Source::Remainder,
            "it does not make a digit of the number",
        ),
        _ if !origin.is_key() => None,
        Sub => misspelt(reading, |meant| meant == 0x30 && is_digit, "it does not turn the digit into a number"),
        _ if is_digit && register != Register::AH && operand + 0x30 == value && !matches!(operand, 0 | 3 | 8 | 9) => {
            let what = format!(
                "the key gives the character '{operand}', which is {value}, and this compares it with the number {operand}"
            );
            moment.mistake(Kind::WrongRadix, what, format!("write '{operand}' in quotes, or subtract '0' first"))
        }
        _ if register == Register::AL
            && value == 0
            && operand == moment.value(Register::AH)
            && ARROWS.contains(&operand)
            && !moment.reading.has_character =>
        {
            let what = "an arrow key has no character, so AL is 0, and its scancode is in AH";
            moment.mistake(Kind::BadArgument, what, "compare AH")
        }
        _ => {
            let is_known =
                if register == Register::AH { matches!(value, UP | DOWN) } else { matches!(value, ENTER | ESCAPE) };
            misspelt(reading, |meant| meant == value && is_known, "it does not match the key that was pressed")
        }
    }
}
