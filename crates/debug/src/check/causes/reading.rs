//! Reading an instruction beside its source line, to learn what its author meant by each operand.

use std::rc::Rc;

use iced_x86::{Instruction, InstructionInfoFactory, OpAccess, OpKind, Register, UsedMemory};
use vgarun_machine::{FarAddress, Registers};

use super::{Kind, Mistake, Moment, value_of};
use crate::check::instruction::decode;
use crate::step::Code;
use crate::symbols::Item;
use crate::words::{self, is_string, is_word, tokens};
use crate::{SourceLine, Symbols};

/// What people write after `org`: nothing, a .COM's origin, the same without its `h`, and a boot sector's.
const ORIGINS: [u16; 4] = [0, 0x100, 100, 0x7C00];
/// How far outside a variable a sum such as `table-2` may lead.
const SLACK: i32 = 16;
/// With any of these, an operand that names a label is not its address.
const OTHER_OPERATORS: [&str; 12] =
    ["size", "sizeof", "length", "lengthof", "type", "seg", "high", "low", "shr", "and", "mod", "$"];

/// A label that an operand names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reference {
    /// Its linear address.
    pub(super) label: u32,
    /// What the assembler made of the operand.
    pub(super) offset: u16,
    /// The origin that the assembler took the program to have, if that is not where it lies.
    pub(super) wrong_origin: Option<u16>,
}

impl Reference {
    pub(super) fn item(self, symbols: &Symbols) -> Item<'_> {
        symbols.item_at(self.label).expect("a reference is to a label")
    }
}

/// A number, as the source spells it.
pub(super) struct Number {
    pub(super) text: String,
    /// What its digits would mean in the other of decimal and hexadecimal.
    pub(super) in_other_radix: u32,
    pub(super) is_decimal: bool,
}

/// One use of memory.
pub(super) struct Operand {
    pub(super) segment: Register,
    pub(super) base: Register,
    pub(super) index: Register,
    pub(super) at: FarAddress,
    pub(super) size: u32,
    pub(super) is_written: bool,
    pub(super) named: Option<Reference>,
}

pub(super) struct Reading {
    pub(super) code: Rc<Code>,
    pub(super) instruction: Instruction,
    pub(super) reads: Vec<Register>,
    pub(super) writes: Vec<Register>,
    memory: Vec<UsedMemory>,
    /// The label whose address its constant is.
    pub(super) constant: Option<Reference>,
    /// The label in its address.
    pub(super) displacement: Option<Reference>,
    /// Whether it takes more than the single variable there.
    pub(super) is_wider_than_variable: bool,
    /// Its constant, if that is a plain number that reads differently in the two radixes.
    pub(super) number: Option<Number>,
    /// Whether its constant is written in quotes.
    pub(super) has_character: bool,
    /// The first word of its source line, after any label, in lower case.
    pub(super) verb: String,
}

impl Reading {
    pub(super) fn new(code: &Rc<Code>, symbols: &Symbols) -> Reading {
        let (instruction, mut factory) = (decode(code.at, &code.instruction.bytes), InstructionInfoFactory::new());
        let info = factory.info(&instruction);
        let registers = |is_wanted: fn(OpAccess) -> bool| {
            let used = info.used_registers().iter().filter(|used| is_wanted(used.access()));
            used.map(|used| used.register()).filter(|it| it.is_gpr() || it.is_segment_register()).collect()
        };
        let is_stack_top = |memory: &&UsedMemory| matches!(memory.base(), Register::SP | Register::ESP);
        let mut reading = Reading {
            code: Rc::clone(code),
            instruction,
            reads: registers(|access| !matches!(access, OpAccess::Write | OpAccess::CondWrite)),
            writes: registers(is_write),
            memory: info.used_memory().iter().filter(|memory| !is_stack_top(memory)).copied().collect(),
            constant: None,
            displacement: None,
            is_wider_than_variable: false,
            number: None,
            has_character: false,
            verb: String::new(),
        };
        reading.read_source(symbols);
        let size = instruction.memory_size().size();
        let is_narrower = |item: Item| item.is_single() && (item.item_size() as usize).max(item.bytes.len()) < size;
        reading.is_wider_than_variable = reading.displacement.is_some_and(|named| is_narrower(named.item(symbols)));
        reading
    }

    fn read_source(&mut self, symbols: &Symbols) -> Option<()> {
        let statement = symbols.statement_at(self.code.at.linear()).filter(|it| !symbols.is_compiled(it.line))?;
        let own_line = code_of(statement.in_macro.unwrap_or(statement.line), symbols)?;
        let macro_call = statement.in_macro.and_then(|_| code_of(statement.line, symbols));
        let (verb, operands) = own_line.split_once(' ')?;
        (self.verb, self.has_character) = (verb.to_lowercase(), operands.contains('\''));
        // The operands of INVOKE and `.IF` are not those of the instructions that they stand for.
        (self.verb != "invoke" && !self.verb.starts_with('.')).then_some(())?;
        for (index, text) in (0..self.instruction.op_count()).zip(operands.split(',')) {
            let find = |value: u16| {
                // A macro's parameter stands for whichever of its arguments fits exactly.
                let arguments = macro_call.iter().filter(|_| !text.trim().starts_with(|c: char| c.is_ascii_digit()));
                let is_exact = |found: &Reference| found.offset == found.item(symbols).at.offset;
                reference(text, value, symbols).or_else(|| {
                    arguments
                        .flat_map(|call| words(call))
                        .filter_map(|word| reference(word, value, symbols))
                        .find(is_exact)
                })
            };
            match self.instruction.op_kind(index) {
                OpKind::Memory => self.displacement = find(self.instruction.memory_displacement32() as u16),
                OpKind::Immediate16 | OpKind::Immediate8to16 => {
                    (self.constant, self.number) = (find(self.instruction.immediate(index) as u16), number(text));
                }
                OpKind::Immediate8 => {
                    let item = symbols.address_of(text.trim()).and_then(|label| symbols.item_at(label));
                    (self.constant, self.number) =
                        (item.and_then(|item| reference(text, item.at.offset, symbols)), number(text));
                }
                _ => {}
            }
        }
        Some(())
    }

    /// What it uses in memory with these registers. For a repeated string instruction, that is its first round.
    pub(super) fn operands(&self, registers: &Registers) -> impl Iterator<Item = Operand> {
        let value = |register| value_of(register, registers);
        self.memory.iter().map(move |memory| {
            let offset = value(memory.base()).wrapping_add(value(memory.index()).wrapping_mul(memory.scale()));
            Operand {
                segment: memory.segment(),
                base: memory.base(),
                index: memory.index(),
                at: FarAddress::new(
                    value(memory.segment()) as u16,
                    offset.wrapping_add(memory.displacement() as u32) as u16,
                ),
                size: self.instruction.memory_size().size() as u32,
                is_written: is_write(memory.access()),
                named: self.displacement,
            }
        })
    }

    /// The operand with this index, if it is a register.
    pub(super) fn register(&self, index: u32) -> Option<Register> {
        let is_register = index < self.instruction.op_count() && self.instruction.op_kind(index) == OpKind::Register;
        is_register.then(|| self.instruction.op_register(index))
    }

    /// Its last operand, if that is a constant.
    pub(super) fn immediate(&self) -> Option<u32> {
        Some(self.instruction.try_immediate(self.instruction.op_count().checked_sub(1)?).ok()? as u32)
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.instruction.is_string_instruction()
            && (self.instruction.has_rep_prefix() || self.instruction.has_repne_prefix())
    }
}

fn is_write(access: OpAccess) -> bool {
    matches!(access, OpAccess::Write | OpAccess::CondWrite | OpAccess::ReadWrite | OpAccess::ReadCondWrite)
}

/// A line without its label, its strings' text and its comment, with a space between its tokens.
pub(super) fn code_of(line: SourceLine, symbols: &Symbols) -> Option<String> {
    let text = symbols.line_text(line)?;
    let tokens: Vec<_> = tokens(text).into_iter().map(|token| if is_string(token) { "''" } else { token }).collect();
    Some(match &tokens[..] {
        [_, ":", code @ ..] => code.join(" "),
        [label, code @ ..] if symbols.address_of(label).is_some() => code.join(" "),
        code => code.join(" "),
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).into_iter().filter(|token| is_word(token))
}

/// The one label in an operand, if the `offset` that was assembled is about its address.
fn reference(text: &str, offset: u16, symbols: &Symbols) -> Option<Reference> {
    let is_other_operator = |word: &str| OTHER_OPERATORS.iter().any(|operator| operator.eq_ignore_ascii_case(word));
    if words(text).any(is_other_operator) || text.contains(['&', '>', '/']) {
        return None;
    }
    let names = words(text).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    let [label] = names.filter_map(|name| symbols.address_of(name)).collect::<Vec<_>>()[..] else { return None };
    let item = symbols.item_at(label)?;
    let origin = offset.wrapping_sub(item.at.offset).wrapping_add(symbols.start.offset);
    let is_flat = item.at.segment == symbols.start.segment && ORIGINS.contains(&symbols.start.offset);
    let is_bare = !text.contains('-') && !words(text).any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let distance = i32::from(offset.wrapping_sub(item.at.offset) as i16);
    let is_near = (-SLACK..item.bytes.len() as i32 + SLACK).contains(&distance);
    let wrong_origin = Some(origin).filter(|origin| distance != 0 && is_flat && is_bare && ORIGINS.contains(origin));
    let wrong_origin = wrong_origin.filter(|_| !is_near || !text.contains('+'));
    (is_near || wrong_origin.is_some()).then_some(Reference { label, offset, wrong_origin })
}

fn number(text: &str) -> Option<Number> {
    let text = text.trim();
    let (value, digits) = (words::number(text, 10)?, text.trim_start_matches("0x").trim_end_matches(['h', 'H']));
    let (as_decimal, as_hexadecimal) = (digits.parse().ok()?, words::number(digits, 16)?);
    let is_decimal = value == as_decimal;
    let in_other_radix = if is_decimal { as_hexadecimal } else { as_decimal };
    (as_decimal != as_hexadecimal).then(|| Number { text: text.into(), in_other_radix, is_decimal })
}

/// Looks above the first instruction for `bits 32` and its like.
pub(super) fn check_width(moment: &Moment) -> Option<Mistake> {
    (moment.step.count == 0).then_some(())?;
    let line = moment.symbols.statement_at(moment.step.at().linear())?.line;
    let widths = (1..line.number).rev().filter_map(|number| code_of(line.with_number(number), moment.symbols));
    let width = widths
        .map(|text| words(&text).collect::<String>().to_lowercase())
        .find_map(|text| text.strip_prefix("bits").or(text.strip_prefix("use"))?.parse::<u32>().ok());
    let what = format!(
        "the source is assembled as {}-bit code, and a PC starts programs in 16 bits",
        width.filter(|&it| it > 16)?
    );
    moment.mistake(Kind::NotDos, what, "remove that directive; 16-bit code can still use EAX and the others")
}
