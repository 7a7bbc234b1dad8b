//! The sums and addresses that the user types. Each is parsed once, since a condition is tried millions of times.

use vgarun_machine::{FarAddress, Gpr, Machine, Seg, cp437};

use super::{Radix, Scope, Target};
use crate::symbols::hexadecimal;

/// Registers, memory and a constant, added and subtracted.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub(super) constant: u32,
    /// Each with whether it is subtracted.
    terms: Vec<(Term, bool)>,
}

#[derive(Clone)]
enum Term {
    Register(Target),
    /// So many bytes.
    Memory(Address, u16),
}

#[derive(Clone)]
pub(super) struct Address {
    /// Without one it is DS, or none for an offset that is too large to be one.
    segment: Option<Sum>,
    offset: Sum,
}

impl Sum {
    fn of(constant: impl Into<u32>) -> Sum {
        Sum { constant: constant.into(), terms: Vec::new() }
    }

    fn only(term: Term) -> Sum {
        Sum { constant: 0, terms: vec![(term, false)] }
    }

    fn add(&mut self, other: Sum, subtracts: bool) {
        self.constant =
            self.constant.wrapping_add(if subtracts { other.constant.wrapping_neg() } else { other.constant });
        self.terms.extend(other.terms.into_iter().map(|(term, is_subtracted)| (term, is_subtracted != subtracts)));
    }

    pub(super) fn value(&self, machine: &Machine) -> u32 {
        self.terms.iter().fold(self.constant, |sum, (term, is_subtracted)| {
            let value = term.target(machine).read(machine);
            if *is_subtracted { sum.wrapping_sub(value) } else { sum.wrapping_add(value) }
        })
    }

    /// The register or memory that it is, if it is nothing more.
    pub(super) fn target(&self, machine: &Machine) -> Option<Target> {
        match &self.terms[..] {
            [(term, false)] if self.constant == 0 => Some(term.target(machine)),
            _ => None,
        }
    }

    /// The width of its widest register or memory, if it has any.
    pub(super) fn bits(&self, machine: &Machine) -> Option<u32> {
        self.terms.iter().map(|(term, _)| term.target(machine).bits()).max()
    }
}

impl Term {
    fn target(&self, machine: &Machine) -> Target {
        match self {
            Term::Register(register) => *register,
            Term::Memory(address, size) => Target::Memory(address.place(machine), *size),
        }
    }
}

impl Address {
    fn fixed(at: FarAddress) -> Address {
        Address { segment: Some(Sum::of(at.segment)), offset: Sum::of(at.offset) }
    }

    pub(super) fn place(&self, machine: &Machine) -> FarAddress {
        let offset = self.offset.value(machine);
        match self.segment.as_ref().map(|segment| segment.value(machine) as u16) {
            None if offset > 0xFFFF => FarAddress::new((offset >> 4 & 0xF000) as u16, offset as u16),
            segment => FarAddress::new(segment.unwrap_or(machine.registers().ds()), offset as u16),
        }
    }

    pub(super) fn is_on_stack(&self) -> bool {
        let is_pointer = |term: &(Term, bool)| matches!(term.0, Term::Register(Target::General(Gpr::Sp | Gpr::Bp, ..)));
        self.offset.terms.iter().any(is_pointer)
    }
}

/// Decimal, or as an assembler would write hexadecimal, binary and characters.
pub(crate) fn number(text: &str) -> Result<u32, String> {
    let binary = || u32::from_str_radix(text.strip_prefix("0b").or(text.strip_suffix(['b', 'B']))?, 2).ok();
    let is_hexadecimal = text.starts_with("0x") || text.ends_with(['h', 'H']);
    let value = if is_hexadecimal { hexadecimal(text) } else { text.parse().ok().or_else(binary) };
    value
        .or_else(|| marked_number(text))
        .ok_or_else(|| format!("`{text}` is not a number. Write hexadecimal as 0x1F or 1Fh."))
}

/// The forms that cannot be taken for hexadecimal: `10t`, which is decimal, and `'A'`.
fn marked_number(text: &str) -> Option<u32> {
    let quoted = ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    match quoted.map(cp437::encode) {
        Some(bytes) => <[u8; 1]>::try_from(bytes.ok()?).ok().map(|[code]| code.into()),
        None => text.strip_suffix(['t', 'T'])?.parse().ok(),
    }
}

/// The positions of those characters that are outside brackets and quotes.
pub(super) fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote) = (0, None);
    text.char_indices().filter(move |&(_, character)| {
        let was_outside = depth == 0 && quote.is_none();
        match (quote, character) {
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '\'' | '"') => quote = Some(character),
            (None, '[') => depth += 1,
            (None, ']') => depth -= 1,
            _ => {}
        }
        was_outside
    })
}

/// Each term of a sum, with whether it is subtracted.
fn terms(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let signs = outermost(text).filter(|&(index, character)| index > 0 && "+-".contains(character));
    let mut start = 0;
    signs.map(|(index, _)| index).chain([text.len()]).filter_map(move |end| {
        let term = &text[std::mem::replace(&mut start, end)..end];
        let body = term.trim_start_matches(['+', '-']).trim();
        // The plus of `a + -b` has no term of its own.
        (term.trim() != "+" || end == text.len()).then_some((body, term.starts_with('-')))
    })
}

/// Parses expressions as they are meant at one place in the program.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub(super) scope: Scope<'a>,
    /// The place whose routine's arguments and local variables can be named.
    pub(super) within: FarAddress,
    /// Whether a variable's name stands for what it holds, rather than for its address.
    pub(super) reads_variables: bool,
}

impl Parser<'_> {
    /// A sum of registers, labels, numbers and memory.
    pub(super) fn value(self, text: &str) -> Result<Sum, String> {
        let mut sum = Sum::default();
        for (term, is_subtracted) in terms(text.trim()) {
            sum.add(self.term(term)?, is_subtracted);
        }
        Ok(sum)
    }

    fn term(self, text: &str) -> Result<Sum, String> {
        let (size, rest) = split_size(text);
        let is_variable = self.reads_variables && self.scope.symbols.shape_of(text).is_some();
        if let Some(register) = Target::register(text) {
            return Ok(Sum::only(Term::Register(register)));
        } else if size.is_some() || text.ends_with(']') || is_variable || self.stack_variable(text).is_some() {
            let address = self.address(rest)?;
            let size = size.or(self.declared_size(rest)).unwrap_or(if address.is_on_stack() { 2 } else { 1 });
            return Ok(Sum::only(Term::Memory(address, size)));
        }
        let name = text.strip_prefix("offset ").or(text.strip_prefix('&')).unwrap_or(text).trim();
        match self.scope.symbols.named(name).map_err(|error| error.to_string())? {
            Some(label) => Ok(Sum::of(label.offset)),
            None => number(text).map(Sum::of).map_err(|_| {
                format!(
                    "`{text}` is not a register, a label or a number. Use + and -, and 0x1F or 1Fh for hexadecimal."
                )
            }),
        }
    }

    /// `[SEGMENT:]OFFSET`. The segment is by default that of a label in the offset, or the one that the processor would
    /// use. Brackets count as a plus, as in `table[bx]`.
    pub(super) fn address(self, text: &str) -> Result<Address, String> {
        let text =
            text.trim().trim_start_matches(['[', '*', '&']).replace(":[", ":").replace('[', "+").replace(']', "");
        let (segment, offset) = match text.split_once(':') {
            Some((file, _)) if file.contains('.') => {
                return self.scope.symbols.locate(&text).map(Address::fixed).map_err(|error| error.to_string());
            }
            Some((segment, offset)) => (Some(self.offset(segment)?.offset), offset),
            None => (None, text.as_str()),
        };
        // A distance from a label is decimal, as it is shown.
        let address = match self.scope.symbols.named(offset) {
            Ok(Some(at)) if self.stack_variable(offset).is_none() => Address::fixed(at),
            _ => self.offset(offset)?,
        };
        Ok(Address { segment: segment.or(address.segment), ..address })
    }

    /// A sum within an address, with the segment that its terms imply.
    fn offset(self, text: &str) -> Result<Address, String> {
        let register = |register| Sum::only(Term::Register(register));
        let mut address = Address { segment: None, offset: Sum::default() };
        for (name, is_subtracted) in terms(text.trim()) {
            let (value, implied) = match (Target::register(name), self.stack_variable(name)) {
                (Some(pointer @ Target::General(Gpr::Sp | Gpr::Bp, ..)), _) => {
                    (register(pointer), Some(register(Target::Segment(Seg::Ss))))
                }
                (Some(Target::Ip), _) => (register(Target::Ip), Some(register(Target::Segment(Seg::Cs)))),
                (Some(other), _) => (register(other), None),
                (None, Some(variable)) => {
                    let frame = register(Target::General(Gpr::Bp, 0, 16));
                    (Sum { constant: variable.offset as u32, ..frame }, Some(register(Target::Segment(Seg::Ss))))
                }
                (None, None) => match self.scope.symbols.named(name).map_err(|error| error.to_string())? {
                    Some(label) => (Sum::of(label.offset), Some(Sum::of(label.segment))),
                    None => (Sum::of(self.literal(name)?), None),
                },
            };
            address.offset.add(value, is_subtracted);
            address.segment = address.segment.or(implied);
        }
        Ok(address)
    }

    fn literal(self, text: &str) -> Result<u32, String> {
        let value = match self.scope.radix {
            Radix::Hexadecimal => hexadecimal(text).or_else(|| marked_number(text)),
            // The debugger shows addresses as `0192:0100`, which no source would write.
            Radix::Decimal if text.len() == 4 && text.starts_with('0') && !text.contains(['x', 'b']) => {
                hexadecimal(text)
            }
            Radix::Decimal => number(text).ok().or_else(|| hexadecimal(text)),
        };
        value.ok_or_else(|| format!("`{text}` is not a register, a label or a hexadecimal number."))
    }

    fn stack_variable(&self, name: &str) -> Option<&vgarun_symbols::StackVariable> {
        self.scope.symbols.stack_variable(self.within, name.trim())
    }

    /// The size of the variable at an address, if the source declares one there.
    pub(super) fn declared_size(self, text: &str) -> Option<u16> {
        let (symbols, first_name) =
            (self.scope.symbols, text.split(['[', ']', '+', '-']).find(|word| !word.is_empty())?);
        let named = self.stack_variable(first_name).map(|variable| variable.shape).or(symbols.shape_of(first_name));
        let at_address = symbols.item_size(self.address(text).ok()?.place(self.scope.machine).linear());
        at_address.or(named.and_then(|shape| shape.item_size.try_into().ok())).filter(|size| [1, 2, 4].contains(size))
    }
}

/// Takes `byte`, `word` or `dword`, and any `ptr`, from the front.
pub(super) fn split_size(text: &str) -> (Option<u16>, &str) {
    let (word, rest) = text.split_at(text.find(['[', ' ']).unwrap_or(0));
    let size = [("byte", 1), ("word", 2), ("dword", 4)].into_iter().find(|size| size.0.eq_ignore_ascii_case(word));
    let rest = rest.trim_start();
    let rest = ["ptr ", "PTR "].into_iter().find_map(|ptr| rest.strip_prefix(ptr)).unwrap_or(rest);
    size.map_or((None, text), |(_, size)| (Some(size), rest))
}
