//! A comparison that the jump after it does not act on as its author expects, and other slips over signs.

use iced_x86::Mnemonic::*;
use iced_x86::{ConditionCode, Register};
use vgarun_machine::FarAddress;
use vgarun_machine::tools::Access;

use super::{Kind, Mistake, Moment, reading};
use crate::check::instruction::halves;

#[derive(Default)]
pub(super) struct Comparisons {
    latest: Option<Comparison>,
    /// The register that was last used as an address, and how many instructions had run by then.
    pointer: (Register, u64),
    /// A MUL of a negative number, which counts if the high half of its product is used next, and that half.
    product: Option<(Mistake, Register)>,
}

struct Comparison {
    at: FarAddress,
    /// How many instructions had run after the latest that was seen.
    count: u64,
    /// The flags that have been changed since, and by which instruction.
    changed: (u32, FarAddress),
    /// An operand with its top bit set, as the source spells it, where the other's is clear.
    doubtful: Option<i64>,
    is_with_zero: bool,
}

impl Comparisons {
    pub(super) fn check(&mut self, moment: &Moment) -> Option<Mistake> {
        let (instruction, count) = (moment.instruction(), moment.machine.instructions());
        if let Some(operand) = moment.operands().find(|operand| operand.base != Register::None) {
            self.pointer = (operand.base, count);
        }
        if let Some(mistake) = self.check_arithmetic(moment) {
            return Some(mistake);
        }
        let mut latest = self.latest.take().filter(|latest| latest.count == moment.step.count);
        if moment.mnemonic() == Cmp && moment.reading.verb == "cmp" && moment.is_plain {
            let at = moment.step.at();
            self.latest = Some(Comparison {
                at,
                count,
                changed: (0, at),
                doubtful: doubtful_operand(moment).or_else(|| self.high_offset(moment)),
                is_with_zero: moment.reading.immediate() == Some(0),
            });
        } else if instruction.is_jcc_short_or_near() {
            return check_jump(moment, &latest?);
        } else if matches!(moment.mnemonic(), Mov | Lea | Inc | Dec | Add | Sub | Xor | Push | Pop) {
            let comparison = latest.as_mut()?;
            comparison.count = count;
            if instruction.rflags_modified() != 0 {
                comparison.changed = (comparison.changed.0 | instruction.rflags_modified(), moment.step.at());
            }
            // A label in between begins other code, which the comparison is not for.
            self.latest = latest.filter(|_| !moment.symbols.has_label_at(moment.step.at().linear()));
        }
        None
    }

    /// An offset that is compared with another on the other side of 8000h.
    fn high_offset(&self, moment: &Moment) -> Option<i64> {
        let pointer =
            moment.reading.register(0).filter(|&it| it == self.pointer.0 && moment.step.count < self.pointer.1 + 8)?;
        let limit = moment.reading.register(1).map(|it| moment.value(it)).or(moment.reading.immediate())? & 0xFFFF;
        let (low, high) = (limit.min(moment.value(pointer)), limit.max(moment.value(pointer)));
        // What is nearly 10000h may be a pointer that has stepped back past 0.
        (low < 0x8000 && (0x8000..=0xFA00).contains(&high)).then_some(high.into())
    }

    /// MUL or DIV of a number that the source spells with a minus.
    fn check_arithmetic(&mut self, moment: &Moment) -> Option<Mistake> {
        let is_used = |(_, high): &(Mistake, Register)| {
            let overlaps = |&read: &Register| read == *high || halves(read).is_some_and(|halves| halves.1 == *high);
            moment.instruction().rflags_read() != 0 || moment.reading.reads.iter().any(overlaps)
        };
        if !matches!(moment.mnemonic(), Mul | Div) {
            return self.product.take().filter(is_used).map(|(mistake, _)| mistake);
        }
        let (low, high) =
            if size_of_operands(moment) == 1 { (Register::AL, Register::AH) } else { (Register::AX, Register::DX) };
        let operands = [
            operand(moment, 0),
            Some((moment.value(low), moment.origin(low).spelt_at)).filter(|_| moment.mnemonic() == Mul),
        ];
        let number = operands.into_iter().flatten().find_map(|it| spelling(moment, it).filter(|&number| number < 0))?;
        let name = format!("{:?}", moment.mnemonic()).to_uppercase();
        let what = format!("{name} is for unsigned numbers, and so takes {number} for a large one");
        let mistake = moment.mistake(Kind::WrongSize, what, format!("use I{name}")).filter(|_| moment.is_plain);
        if moment.mnemonic() == Div {
            return mistake;
        }
        self.product = mistake.zip(Some(high));
        None
    }
}

fn check_jump(moment: &Moment, comparison: &Comparison) -> Option<Mistake> {
    use ConditionCode::*;
    let (changed, by) = comparison.changed;
    if moment.instruction().rflags_read() & !changed == 0 {
        let what = format!(
            "this changes the flags between the CMP at {} and the jump that tests them",
            moment.place(comparison.at)
        );
        let hint = "compare just before the jump; MOV and LEA leave the flags alone";
        return Some(Kind::StaleRegister.at(by, what, hint));
    }
    if comparison.is_with_zero && changed == 0 && matches!(moment.instruction().condition_code(), ae | b) {
        let what = "this jump is for unsigned numbers, which are never below 0, so it always goes the same way";
        return moment.mistake(Kind::WrongSize, what, "use JGE or JL");
    }
    let (what, hint) = match (moment.instruction().condition_code(), comparison.doubtful?) {
        (g | ge | l | le, number @ 0..) => (
            format!("this jump is for signed numbers, and so takes {number} for a negative one"),
            "use JA, JAE, JB or JBE",
        ),
        (a | ae | b | be, number @ ..0) => (
            format!("this jump is for unsigned numbers, and so takes {number} for a large one"),
            "use JG, JGE, JL or JLE",
        ),
        _ => return Option::None,
    };
    moment.mistake(Kind::WrongSize, what, hint)
}

fn doubtful_operand(moment: &Moment) -> Option<i64> {
    let is_high = |(value, _): &(u32, u32)| value >> (8 * size_of_operands(moment) - 1) & 1 != 0;
    let operands = [operand(moment, 0)?, operand(moment, 1)?];
    let [high] = operands.into_iter().filter(is_high).collect::<Vec<_>>()[..] else { return None };
    // An unsigned jump after a negative constant is a known way to test a range.
    spelling(moment, high).filter(|&number| number >= 0 || !moment.symbols.is_code(high.1))
}

fn size_of_operands(moment: &Moment) -> usize {
    let register = moment.reading.register(0).or(moment.reading.register(1));
    register.map_or(moment.instruction().memory_size().size(), Register::size)
}

/// An operand's value, and the linear address of the line that spells it.
fn operand(moment: &Moment, index: u32) -> Option<(u32, u32)> {
    match (moment.reading.register(index), moment.reading.immediate().filter(|_| index == 1)) {
        (Some(register), _) => Some((moment.value(register), moment.origin(register).spelt_at)),
        (_, Some(constant)) => Some((constant, moment.step.at().linear())),
        _ => moment.step.accesses.iter().find_map(|access| match *access {
            Access::Read { address, value, .. } => Some((value, address)),
            _ => None,
        }),
    }
}

/// The decimal number, with or without a minus, that an operand's line has for its value.
fn spelling(moment: &Moment, (value, address): (u32, u32)) -> Option<i64> {
    let range = 1i64 << (8 * size_of_operands(moment));
    let value = Some(i64::from(value) % range).filter(|&value| value >= range / 2)?;
    let line = reading::code_of(moment.symbols.line(address)?, moment.symbols)?.replace("- ", "-");
    [value, value - range].into_iter().find(|number| line.split(' ').any(|word| word == number.to_string()))
}
