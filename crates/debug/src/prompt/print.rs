//! `print`, `display` and `x`.

use vgarun_machine::{FarAddress, cp437};

use super::Answer;
use super::commands::Command;
use super::show::{self, MOST_ITEMS};
use crate::debugger::Target;
use crate::{Scope, Value};

const LONGEST_STRING: u16 = 200;

/// Splits `/FORMAT REST`.
fn split_format(text: &str, command: Command) -> Result<(&str, &str), String> {
    let Some(rest) = text.strip_prefix('/') else { return Ok(("", text)) };
    let (format, rest) = rest.split_once([' ', '\t']).ok_or(format!("Usage: {}", command.help()))?;
    Ok((format, rest.trim()))
}

pub(super) fn print(scope: Scope, text: &str) -> Answer {
    let (format, text) = split_format(text, Command::Print)?;
    if let Some(typed) = scope.typed(text)?.filter(|_| format.is_empty()) {
        return Ok(typed.show(scope.machine) + "\n");
    }
    let (value, variable) = (scope.evaluate(text)?, scope.variable(text)?);
    let (number, at) = (value.number, variable.as_ref().and_then(|variable| variable.address()));
    let digits = if value.bits == 8 && at.is_some() { 2 } else { value.bits.max(16) as usize / 4 };
    let shown = match (format, variable) {
        ("", Some(array)) if array.count > 1 => array.show(scope.machine),
        ("" | "x", _) if (0x8000..=0xFFFF).contains(&number) && value.bits == 16 => {
            format!("0x{number:04X} ({number}, or {} as a signed word)", value.signed())
        }
        ("" | "x", _) => format!("0x{:0digits$X} ({number})", value.unsigned()),
        _ => formatted(format, value)?,
    };
    // In NASM a variable's name is its address, which may be what was wanted.
    let place = at.filter(|_| scope.symbols.shape_of(text).is_some()).map(|at| format!("It lies at {at}.\n"));
    Ok(format!("{shown}\n{}", place.unwrap_or_default()))
}

/// One line.
pub(super) fn display(scope: Scope, text: &str) -> Answer {
    let (format, text) = split_format(text, Command::Display)?;
    let shown = if format.is_empty() { scope.show(text)? } else { formatted(format, scope.evaluate(text)?)? };
    Ok(format!("{text} = {shown}"))
}

fn formatted(format: &str, value: Value) -> Answer {
    let (number, bits) = (value.unsigned(), value.bits as usize);
    Ok(match format {
        "x" => format!("0x{number:0digits$X}", digits = bits.div_ceil(4)),
        "u" => number.to_string(),
        "d" => value.signed().to_string(),
        "t" | "b" => format!("{number:0bits$b}b"),
        "c" => format!("'{}' ({})", cp437::glyph(number as u8), number as u8),
        _ => return Err(format!("`{format}` is not a format. Try `help print`.")),
    })
}

/// `x`, with any format between a slash and the address.
pub(super) fn examine(scope: Scope, text: &str) -> Answer {
    let (format, address) = split_format(text, Command::Examine)?;
    memory(scope, format, scope.address(address)?)
}

/// `format` is what follows the slash: a count, then letters for the notation and the size.
fn memory(scope: Scope, format: &str, at: FarAddress) -> Answer {
    let letters = format.trim_start_matches(|c: char| c.is_ascii_digit());
    let count = format[..format.len() - letters.len()].parse().ok().map(|count: u32| count.min(MOST_ITEMS));
    let (mut notation, mut size) = ('x', 1u16);
    for letter in letters.chars() {
        match letter {
            'x' | 'd' | 'u' | 'c' | 't' | 's' | 'i' => notation = letter,
            'b' => size = 1,
            'w' | 'h' => size = 2,
            'g' => size = 4,
            _ => return Err(format!("`{letter}` is not a format. Try `help x`.")),
        }
    }
    let read = |index: u32| Target::Memory(at.advanced((index as u16).wrapping_mul(size)), size).read(scope.machine);
    if notation == 'i' {
        return Ok(show::disassembly(scope, at, count.unwrap_or(1)));
    }
    if notation == 's' {
        let bytes = (0..LONGEST_STRING).map(|index| scope.machine.peek(at.advanced(index).linear()));
        let text: String = bytes.take_while(|byte| !matches!(byte, 0 | b'$')).map(cp437::glyph).collect();
        return Ok(format!("{at}  \"{text}\"\n"));
    }
    let (per_row, unused_bits) = (16 / u32::from(size), 32 - 8 * u32::from(size));
    let show = |value: u32| match notation {
        'd' => ((value << unused_bits) as i32 >> unused_bits).to_string(),
        't' => format!("{value:0digits$b}", digits = 8 * usize::from(size)),
        'u' => value.to_string(),
        'c' => format!("'{}'", cp437::glyph(value as u8)),
        _ => format!("{value:0digits$X}", digits = 2 * usize::from(size)),
    };
    let count = count.unwrap_or(per_row);
    let row = |first: u32| {
        let at = at.advanced((first as u16).wrapping_mul(size));
        let label = scope.symbols.label(at.linear()).map(|label| format!(" <{label}>")).unwrap_or_default();
        let items: Vec<_> = (first..count.min(first + per_row)).map(|index| show(read(index))).collect();
        format!("{at}{label}  {}\n", items.join(" "))
    };
    Ok((0..count).step_by(per_row as usize).map(row).collect())
}
