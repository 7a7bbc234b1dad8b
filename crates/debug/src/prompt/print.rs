//! `print`, `display` and `x`.

use vgarun_machine::{FarAddress, cp437};

use super::{
    Answer,
    commands::Command,
    show::{self, MOST_ITEMS},
};
use crate::{Radix, Scope, debugger::Target};

const LONGEST_STRING: u16 = 200;

/// Splits `/FORMAT REST`.
fn split_format(text: &str, command: Command) -> Result<(&str, &str), String> {
    let Some(rest) = text.strip_prefix('/') else { return Ok(("", text)) };
    let (format, rest) = rest.split_once([' ', '\t']).ok_or(format!("Usage: {}", command.help()))?;
    Ok((format, rest.trim()))
}

pub(super) fn print(scope: Scope, text: &str) -> Answer {
    let (format, text) = split_format(text, Command::Print)?;
    let (value, variable) = (scope.value(text)?, scope.variable(text)?);
    // A variable's name stands for its address, but what it holds is likely to be wanted too.
    let is_address =
        scope.symbols.shape_of(text).is_some() && variable.as_ref().is_some_and(|named| named.address().is_some());
    let (contents, variable) = if is_address { (variable, None) } else { (None, variable) };
    let contents = contents.map(|named| format!("That is its address. It holds {}\n", named.show(scope.machine)));
    let bits = variable.as_ref().map_or(if value > 0xFFFF { 32 } else { 16 }, |variable| variable.bits());
    let shown = match format {
        "" | "x" if bits == 8 && variable.as_ref().is_some_and(|variable| variable.address().is_some()) => {
            format!("0x{value:02X} ({value})")
        }
        "" | "x" if (0x8000..=0xFFFF).contains(&value) => {
            format!("0x{value:04X} ({value}, or {} as a signed word)", value as i16)
        }
        "" | "x" => format!("0x{value:04X} ({value})"),
        _ => formatted(format, value, bits)?,
    };
    Ok(format!("{shown}\n{}{}", contents.unwrap_or_default(), radix_note(scope, text)))
}

/// One line, in which a variable's name stands for what it holds.
pub(super) fn display(scope: Scope, text: &str) -> Answer {
    let (format, text) = split_format(text, Command::Display)?;
    let shown = match scope.variable(text)? {
        _ if format.is_empty() => scope.show(text)?,
        Some(variable) => formatted(format, variable.value(scope.machine), variable.bits())?,
        None => formatted(format, scope.value(text)?, 16)?,
    };
    Ok(format!("{text} = {shown}"))
}

fn formatted(format: &str, value: u32, bits: u32) -> Answer {
    Ok(match format {
        "x" => format!("0x{value:0digits$X}", digits = bits.div_ceil(4) as usize),
        "u" => value.to_string(),
        "d" => ((value << (32 - bits.max(8))) as i32 >> (32 - bits.max(8))).to_string(),
        "t" | "b" => format!("{value:0digits$b}b", digits = bits as usize),
        "c" => format!("'{}' ({})", cp437::glyph(value as u8), value as u8),
        _ => return Err(format!("`{format}` is not a format. Try `help print`.")),
    })
}

/// The source means ten by the 10 in `[bp+10]`, and the prompt means sixteen. This says so wherever it matters.
pub(super) fn radix_note(scope: Scope, text: &str) -> String {
    let as_in_source = Scope { radix: Radix::Decimal, ..scope };
    let address = text.split_once('[').and_then(|(_, rest)| rest.split(']').next()).unwrap_or(text);
    let is_ambiguous = |term: &&str| term.len() > 1 && term.bytes().all(|digit| digit.is_ascii_digit());
    let Some(digits) = address.split(['+', '-']).skip(1).map(str::trim).find(is_ambiguous) else {
        return String::new();
    };
    if scope.address(address) == as_in_source.address(address) {
        return String::new();
    }
    let decimal = format!("[{}]", address.replacen(digits, &format!("{digits}t"), 1));
    let value = scope.show(&decimal).unwrap_or_default();
    format!("The {digits} is hexadecimal here. In decimal it is {decimal}, which holds {value}. See `help radix`.\n")
}

/// `x`, with any format between a slash and the address.
pub(super) fn examine(scope: Scope, text: &str) -> Answer {
    let (format, address) = split_format(text, Command::Examine)?;
    let note = if address.contains('[') { radix_note(scope, address) } else { String::new() };
    Ok(memory(scope, format, scope.address(address)?)? + &note)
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
