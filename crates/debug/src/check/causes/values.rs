//! Registers that hold something else than their user takes them to.

use iced_x86::Mnemonic::*;
use iced_x86::Register;

use super::{Kind, Mistake, Moment, Source};
use crate::check::instruction::halves;

pub(super) fn check(moment: &Moment) -> Option<Mistake> {
    moment.is_plain.then_some(())?;
    let reads = || moment.reading.reads.iter().copied();
    let is_address = |register| moment.operands().any(|operand| operand.base == register || operand.index == register);
    let is_number = |register: Register| match moment.mnemonic() {
        _ if is_address(register) => false,
        Mul | Imul | Div | Idiv | Loop | Aam | Aaa => true,
        Add | Sub | Cmp => register.is_gpr8(),
        _ => moment.reading.is_repeated() && register == Register::CX,
    };
    let is_computed_with = |&register: &Register| {
        is_address(register)
            || is_number(register)
            || matches!(moment.mnemonic(), Add | Sub | Cmp)
            || is_stored_as_number(moment)
    };
    let numbers = || reads().filter(|&register| is_number(register));
    (stale_dividend(moment))
        .or_else(|| misplaced_remainder(moment))
        .or_else(|| numbers().find_map(|register| address_for_value(moment, register)))
        .or_else(|| numbers().find_map(|register| digit_for_number(moment, register)))
        .or_else(|| arithmetic_on_addresses(moment))
        .or_else(|| reads().find_map(|register| overwritten(moment, register)))
        .or_else(|| reads().filter(is_computed_with).find_map(|register| half_set(moment, register)))
}

fn is_stored_as_number(moment: &Moment) -> bool {
    let is_word =
        |operand: super::Operand| operand.named.is_some_and(|named| named.item(moment.symbols).item_size() == 2);
    moment.mnemonic() == Mov && moment.operands().any(is_word)
}

/// DIV takes a dividend of twice its operand's size.
fn stale_dividend(moment: &Moment) -> Option<Mistake> {
    matches!(moment.mnemonic(), Div | Idiv).then_some(())?;
    let size = moment.reading.register(0).map_or(moment.instruction().memory_size().size(), Register::size);
    let (dividend, high, low, extend) = match size {
        1 => ("AX", Register::AH, Register::AL, "cbw"),
        2 => ("DX:AX", Register::DX, Register::AX, "cwd"),
        _ => return None,
    };
    let (high_origin, low_origin, value) = (moment.origin(high), moment.origin(low), moment.value(high));
    let is_negative = moment.value(low) >> (8 * size - 1) != 0;
    if moment.mnemonic() == Idiv
        && value == 0
        && is_negative
        && high_origin.source == Source::Constant
        && high_origin.count != low_origin.count
    {
        let what = format!(
            "IDIV divides {dividend}, and with {high:?} cleared, the negative number in {low:?} counts as a large one"
        );
        return moment.mistake(Kind::Division, what, format!("extend the sign with `{extend}` instead"));
    }
    let reason = match high_origin.source {
        _ if value == 0 || moment.reading.register(0) == Some(high) => return None,
        Source::Start => "has never been set".into(),
        Source::Remainder if size == 1 || low_origin.count == high_origin.count => {
            format!("still holds the remainder from {}", moment.place(high_origin.at))
        }
        _ if high_origin.is_spent && high_origin.count != low_origin.count => {
            format!("still holds what {} put there for a call", moment.place(high_origin.at))
        }
        _ => return None,
    };
    let (name, lower) = (format!("{:?}", moment.mnemonic()).to_uppercase(), format!("{high:?}").to_lowercase());
    let hint = if moment.mnemonic() == Div {
        format!("clear it before each division, with `xor {lower}, {lower}`")
    } else {
        format!("extend the sign with `{extend}` before each division")
    };
    moment.mistake(Kind::Division, format!("{name} divides {dividend}, and {high:?} is not zero: it {reason}"), hint)
}

/// The remainder is in AH after dividing by a byte, and in DX after dividing by a word.
fn misplaced_remainder(moment: &Moment) -> Option<Mistake> {
    let (high, data, reads) = (moment.origin(Register::AH), moment.origin(Register::DL), &moment.reading.reads);
    let is_digit_or_test = match moment.mnemonic() {
        Add | Or => moment.reading.immediate() == Some(b'0'.into()),
        mnemonic => matches!(mnemonic, Cmp | Test),
    };
    let only_reads = |wanted: &[Register]| !reads.is_empty() && reads.iter().all(|read| wanted.contains(read));
    (moment.step.count.saturating_sub(high.count) <= 2).then_some(())?;
    let (by, place, wrong) = match (high.source, data.source) {
        (Source::Quotient, Source::Remainder)
            if only_reads(&[Register::AH])
                && moment.value(Register::AH) == 0
                && (is_digit_or_test || moment.reading.register(0) == Some(Register::DL)) =>
        {
            ("word", "DX", "AH")
        }
        (Source::Remainder, Source::Constant | Source::Start)
            if only_reads(&[Register::DX, Register::DL])
                && moment.value(Register::DL) == 0
                && data.count < high.count
                && (is_digit_or_test || moment.mnemonic() == Push) =>
        {
            ("byte", "AH", "DX")
        }
        _ => return None,
    };
    let what =
        format!("{} divides by a {by}, so the remainder is in {place}, and this takes {wrong}", moment.place(high.at));
    moment.mistake(Kind::WrongSize, what, "dividing by a byte leaves AL and the remainder in AH; by a word, AX and DX")
}

/// A register that is used as a number, and holds the address of a single variable.
pub(super) fn address_for_value(moment: &Moment, register: Register) -> Option<Mistake> {
    let item = moment.address_in(register)?.item(moment.symbols);
    let at = moment.origin(register).at;
    let what = format!(
        "this loads the address of `{}`, and {} uses {register:?} as a number",
        item.name,
        moment.place(moment.step.at())
    );
    item.is_single().then(|| Kind::AddressOrValue.at(at, what, brackets(item.name)))
}

/// A typed digit that is counted or multiplied with as it came.
fn digit_for_number(moment: &Moment, register: Register) -> Option<Mistake> {
    let digit = char::from_u32(moment.value(register)).filter(char::is_ascii_digit)?;
    (moment.origin(register).is_key() && !matches!(moment.mnemonic(), Add | Sub | Cmp | Aaa | Div | Aam))
        .then_some(())?;
    let what = format!(
        "{register:?} holds the typed character '{digit}', which is {} and not the number {digit}",
        digit as u32
    );
    moment.mistake(Kind::WrongRadix, what, "subtract '0' first")
}

fn brackets(name: &str) -> String {
    format!("write `[{name}]` for what it holds; in NASM a bare name is the address")
}

/// Such as `add ax, total`, or `mov dl, letter`.
fn arithmetic_on_addresses(moment: &Moment) -> Option<Mistake> {
    let target = moment.reading.register(0)?;
    let is_single = |reference: &super::Reference| reference.item(moment.symbols).is_single();
    let own = moment.address_in(target);
    let added = moment.reading.register(1).and_then(|added| moment.address_in(added)).or(moment.reading.constant);
    if moment.mnemonic() == Add && own.as_ref().is_some_and(is_single) && added.as_ref().is_some_and(is_single) {
        return address_for_value(moment, target);
    }
    let item = moment.reading.constant.filter(is_single)?.item(moment.symbols);
    let cannot_point = matches!(target, Register::AX | Register::CX | Register::DX) && own.is_none();
    (target.is_gpr8() || cannot_point && matches!(moment.mnemonic(), Add | Sub | Cmp)).then_some(())?;
    moment.mistake(
        Kind::AddressOrValue,
        format!("this uses the address of `{}` as a number", item.name),
        brackets(item.name),
    )
}

/// A value that was lost to a side effect, and is used as if it were still there.
pub(super) fn overwritten(moment: &Moment, register: Register) -> Option<Mistake> {
    let origin = moment.origin(register);
    let since = moment.place(origin.at);
    let (what, hint) = match (origin.source, moment.mnemonic()) {
        (Source::EmptyHighProduct, mnemonic @ (Int | In | Out | Mul | Imul | Inc | Dec | Mov))
            if register.full_register32() == Register::EDX && (mnemonic != Mov || register.is_gpr8()) =>
        {
            (
                format!("uses {register:?}, which the MUL at {since} has set to 0, the high half of its product"),
                "keep DX with PUSH and POP around the MUL, or keep the value in another register",
            )
        }
        // A chain of comparisons goes on harmlessly after the one that matched has printed its answer.
        (Source::Service(..), Cmp) if moment.symbols.has_label_at(moment.step.at().linear()) => return None,
        (
            Source::Service(0x21, function @ (0x02 | 0x09)),
            Int | Add | Sub | Cmp | Mul | Div | Inc | Dec | Test | Stosb,
        ) => (
            format!(
                "uses {register:?}, but the call at {since} has replaced it: function {function:02X}h returns a character in AL"
            ),
            "keep the value in another register, or PUSH it before the call and POP it after",
        ),
        _ => return None,
    };
    moment.mistake(Kind::StaleRegister, what, hint)
}

/// A word of which only the low half was meant.
pub(super) fn half_set(moment: &Moment, register: Register) -> Option<Mistake> {
    let (low, high) = halves(register).filter(|&(_, high)| moment.value(high) != 0)?;
    let (low_origin, high_origin) = (moment.origin(low), moment.origin(high));
    let since = moment.place(high_origin.at);
    let left_over = match high_origin.source {
        Source::Widened(variable) if low_origin == high_origin => {
            let name = variable.item(moment.symbols).name;
            let what = format!(
                "loads a word at `{name}`, which is a byte, and {} uses all of {register:?}",
                moment.place(moment.step.at())
            );
            let hint = format!("load {low:?} and clear {high:?}, or declare `{name}` as a word");
            return Some(Kind::WrongSize.at(high_origin.at, what, hint));
        }
        _ if low_origin.count <= high_origin.count => return None,
        Source::Start => "has never been set".into(),
        Source::Service(..) => format!("still holds a result of the call at {since}"),
        _ if high_origin.is_spent => format!("still holds what {since} put there for a call"),
        _ => return None,
    };
    // The high half does no harm to a sum of which only the low half is taken.
    let takes_low_half = |sum| halves(sum).is_some_and(|(low, _)| moment.next().reads.contains(&low));
    if matches!(moment.mnemonic(), Add | Sub) && moment.reading.register(0).is_some_and(takes_low_half) {
        return None;
    }
    let what = format!("uses all of {register:?}, but only {low:?} was set for that: {high:?} {left_over}");
    moment.mistake(Kind::StaleRegister, what, format!("clear {high:?} too"))
}
