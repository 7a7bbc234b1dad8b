//! The conditions of breakpoints, such as `cx == 5 && [count] > 0`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use vgarun_machine::Machine;

use super::expression::{Parser, Sum, outermost};

/// The longer ones come first, so that `<=` is not taken for `<`.
const OPERATORS: [(&str, &[Ordering]); 8] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<>", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// It holds if all the comparisons of any one alternative do.
pub(super) struct Test(Vec<Vec<Comparison>>);

struct Comparison {
    sides: [Sum; 2],
    holds_for: &'static [Ordering],
    /// The bits of 32 that lie above its registers and memory.
    unused_bits: u32,
    /// Only a negative number in it makes it so.
    is_signed: bool,
}

fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (index, _) in outermost(text) {
        if index >= start && text[index..].starts_with(separator) {
            pieces.push(&text[start..index]);
            start = index + separator.len();
        }
    }
    pieces.push(&text[start..]);
    pieces
}

impl Test {
    pub(super) fn parse(text: &str, parser: Parser) -> Result<Test, String> {
        let all = |text| split(text, "&&").into_iter().map(|text| Comparison::parse(text, parser)).collect();
        split(text, "||").into_iter().map(all).collect::<Result<_, _>>().map(Test)
    }

    pub(super) fn holds(&self, machine: &Machine) -> bool {
        self.0.iter().any(|all| all.iter().all(|comparison| comparison.holds(machine)))
    }
}

impl Comparison {
    fn parse(text: &str, parser: Parser) -> Result<Comparison, String> {
        let with_operator = |(operator, holds_for)| Some((<[_; 2]>::try_from(split(text, operator)).ok()?, holds_for));
        let (texts, holds_for) =
            OPERATORS.into_iter().find_map(with_operator).unwrap_or(([text, "0"], &[Less, Greater]));
        let sides = [parser.value(texts[0])?, parser.value(texts[1])?];
        let bits = sides.iter().filter_map(|side| side.bits(parser.scope.machine)).max().unwrap_or(32);
        let is_signed = texts.iter().any(|text| text.trim().starts_with('-'));
        let is_too_wide = |side: &Sum| side.constant as i32 > 0 && u64::from(side.constant) >> bits != 0;
        let unused_bits = if sides.iter().any(is_too_wide) { 0 } else { 32 - bits };
        Ok(Comparison { sides, holds_for, unused_bits, is_signed })
    }

    fn holds(&self, machine: &Machine) -> bool {
        let [left, right] = self.sides.each_ref().map(|side| side.value(machine) << self.unused_bits);
        self.holds_for.contains(&if self.is_signed { (left as i32).cmp(&(right as i32)) } else { left.cmp(&right) })
    }
}
