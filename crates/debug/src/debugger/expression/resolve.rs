//! What the names and numbers of an expression mean at one place in the program.
//!
//! In a *value*, a variable's name is what it holds. In an *address*, which is what brackets enclose, it is where it lies.

use vgarun_machine::{FarAddress, Gpr, Seg, cp437};
use vgarun_object::Shape;

use super::Expression::{self, Number, Register};
use super::syntax::{self, Operator, Prefix, Syntax};
use super::{Address, Value, convert};
use crate::debugger::{Radix, Scope, Target};
use crate::words;

type Resolved<T = Expression> = Result<T, String>;

/// An address, or a part of one, with what its words imply.
struct Pointer {
    offset: Expression,
    /// The segment that is written before a colon.
    written: Option<Expression>,
    /// That of its first label, or the one that the processor would use.
    implied: Option<Expression>,
    /// That of its first variable.
    shape: Option<Shape>,
}

/// Where in an address a part of it stands.
#[derive(Clone, Copy)]
struct Context {
    /// There, further brackets read memory. The outermost only mark the address.
    in_brackets: bool,
    /// It begins an offset, and not one that could be copied from a source, so it is hexadecimal as in DEBUG.
    is_debug_style: bool,
}

const OUTERMOST: Context = Context { in_brackets: false, is_debug_style: true };
const IN_BRACKETS: Context = Context { in_brackets: true, is_debug_style: false };

impl From<Expression> for Pointer {
    fn from(offset: Expression) -> Pointer {
        Pointer { offset, written: None, implied: None, shape: None }
    }
}

impl Pointer {
    fn combine(self, operator: Operator, other: Pointer) -> Resolved<Pointer> {
        Ok(Pointer {
            offset: binary(operator, self.offset, other.offset)?,
            written: self.written.or(other.written),
            implied: self.implied.or(other.implied),
            shape: self.shape.or(other.shape),
        })
    }

    fn address(self) -> Address {
        match (self.written.or(self.implied), self.offset) {
            (Some(segment), offset) => Address { segment, offset },
            // A number that is too large for an offset is a linear address.
            (None, Number(linear @ 0x1_0000..)) => {
                Address { segment: Number(linear >> 4 & 0xF000), offset: Number(linear) }
            }
            (None, offset) => Address { segment: Register(Target::Segment(Seg::Ds)), offset },
        }
    }
}

impl Scope<'_> {
    /// What an expression comes to, such as `al == 9` or `numbers[bx] + 1`.
    pub fn evaluate(self, text: &str) -> Result<Value, String> {
        self.expression(text)?.value(self.machine)
    }

    pub(crate) fn expression(self, text: &str) -> Resolved {
        self.value_of(&syntax::parse(text, self.symbols.is_pascal())?)
    }

    /// An expression that is kept for later, and is refused if it compares in a way that can never hold.
    pub(crate) fn condition(self, text: &str) -> Resolved {
        let condition = self.expression(text)?;
        never_holds(&condition).map_or(Ok(condition), |reason| Err(format!("That can never hold: {reason}.")))
    }

    /// The place that `text` names, such as `es:di`, `table+bx` or `[bp+4]`.
    pub fn address(self, text: &str) -> Result<FarAddress, String> {
        Ok(self.memory(text)?.0)
    }

    /// The same, with its size in bytes.
    pub(crate) fn memory(self, text: &str) -> Resolved<(FarAddress, u16)> {
        if text.rsplit_once(':').is_some_and(|(file, line)| file.contains('.') && line.parse::<u32>().is_ok()) {
            return Ok((self.symbols.locate(text).map_err(|error| error.to_string())?, 1));
        }
        let (size, syntax) = match syntax::parse(text, self.symbols.is_pascal())? {
            Syntax::Sized(bytes, _, place) => (Some(bytes), *place),
            syntax => (None, syntax),
        };
        let pointer = self.pointer(&syntax, OUTERMOST)?;
        let size = size.unwrap_or(self.size(&pointer, 1));
        Ok((pointer.address().place(self.machine)?, size))
    }

    pub(super) fn value_of(self, syntax: &Syntax) -> Resolved {
        match syntax {
            _ if let Some(variable) = self.designator(syntax)? => self.number_in(variable),
            Syntax::Fields(..) | Syntax::Target(_) => {
                Err("Only a Pascal variable has fields, or can be followed by `^`.".into())
            }
            Syntax::Word(word) => match self.name(word)? {
                // As in C, an array's name is its address.
                Some(named) if named.shape.is_some_and(is_single) => Ok(self.read(named, 1)),
                Some(named) => Ok(named.offset),
                None => words::number(word, 10).map(|number| Number(number.into())).ok_or_else(|| unknown(word)),
            },
            Syntax::Quoted(text) => match cp437::encode(text).as_deref() {
                Ok(&[code]) => Ok(Number(code.into())),
                _ => Err(format!("'{text}' is not one character of code page 437.")),
            },
            Syntax::Brackets(_) | Syntax::Indexed(..) | Syntax::Far(..) => self.contents(syntax, 1),
            Syntax::Sized(bytes, is_signed, place) => {
                let memory = Expression::Memory(self.pointer(place, OUTERMOST)?.address().into(), *bytes);
                Ok(if *is_signed { converted(memory, true) } else { memory })
            }
            Syntax::Prefixed(prefix, operand) => self.prefixed(*prefix, operand),
            Syntax::Binary(operator, left, right) if operator.compares() => match self.order(left, right)? {
                Some(order) => binary(*operator, order, Number(0)),
                None => compare(*operator, self.comparand(left)?, self.comparand(right)?),
            },
            Syntax::Binary(operator, left, right) => binary(*operator, self.value_of(left)?, self.value_of(right)?),
        }
    }

    fn prefixed(self, prefix: Prefix, operand: &Syntax) -> Resolved {
        let value = || self.value_of(operand);
        match prefix {
            Prefix::Minus => binary(Operator::Subtract, Number(0), value()?),
            Prefix::Not => binary(Operator::Equal, value()?, Number(0)),
            Prefix::Complement => {
                let value = value()?;
                let ones = value.bits().map_or(-1, |bits| convert(-1, bits, false));
                binary(Operator::Xor, value, Number(ones))
            }
            Prefix::Offset => Ok(self.pointer(operand, OUTERMOST)?.offset),
            Prefix::Segment => Ok(self.pointer(operand, OUTERMOST)?.address().segment),
            Prefix::Signed => Ok(converted(value()?, true)),
            Prefix::Unsigned => Ok(converted(value()?, false)),
        }
    }

    fn comparand(self, syntax: &Syntax) -> Resolved {
        if let Syntax::Word(name) = syntax
            && !self.symbols.is_pascal()
            && self.name(name)?.and_then(|named| named.shape).is_some_and(|shape| !is_single(shape))
        {
            return Err(format!("`{name}` has several items. Write `{name}[0]` or `offset {name}`."));
        }
        self.value_of(syntax)
    }

    /// The memory that brackets stand for, which has `usual_bytes` unless more is known.
    fn contents(self, syntax: &Syntax, usual_bytes: u16) -> Resolved {
        let pointer = self.pointer(syntax, OUTERMOST)?;
        if let Syntax::Indexed(array, index) = syntax
            && let (Syntax::Word(name), Ok(Number(index))) = (&**array, self.value_of(index))
            && let Some(size) = self.declared_size(&pointer).map(i64::from).filter(|size| index % size != 0)
        {
            return Err(format!(
                "An index counts bytes, as in the source, so item {index} is `{name}[{index}*{size}]`."
            ));
        }
        Ok(self.read(pointer, usual_bytes))
    }

    fn read(self, pointer: Pointer, usual_bytes: u16) -> Expression {
        let (bytes, is_signed) =
            (self.size(&pointer, usual_bytes), pointer.shape.is_some_and(|it| self.symbols.is_signed(it)));
        let memory = Expression::Memory(pointer.address().into(), bytes);
        if is_signed { converted(memory, true) } else { memory }
    }

    fn size(self, pointer: &Pointer, usual_bytes: u16) -> u16 {
        let is_on_stack = matches!(pointer.implied, Some(Register(Target::Segment(Seg::Ss))));
        self.declared_size(pointer).unwrap_or(if is_on_stack { 2 } else { usual_bytes })
    }

    /// What the source declares there, or else for the variable that is named. Only a fixed address is looked up, so
    /// that the size does not depend on when the expression was typed.
    fn declared_size(self, pointer: &Pointer) -> Option<u16> {
        let fixed = match (pointer.written.as_ref().or(pointer.implied.as_ref()), &pointer.offset) {
            (Some(&Number(segment)), &Number(offset)) => Some(FarAddress::new(segment as u16, offset as u16)),
            _ => None,
        };
        let declared = fixed.and_then(|at| self.symbols.item_size(at.linear()));
        declared
            .or(pointer.shape.and_then(|shape| shape.item_size.try_into().ok()))
            .filter(|size| [1, 2, 4].contains(size))
    }

    fn pointer(self, syntax: &Syntax, context: Context) -> Resolved<Pointer> {
        let as_in_source = Context { is_debug_style: false, ..context };
        match syntax {
            _ if !context.in_brackets
                && let Some(variable) = self.designator(syntax)? =>
            {
                let (shape, Address { segment, offset }) =
                    (Shape::of(self.type_of(&variable).size, 1), variable.address);
                Ok(Pointer { implied: Some(segment), shape: Some(shape), ..offset.into() })
            }
            Syntax::Word(word) => self.name(word)?.map_or_else(|| Ok(self.offset(word, context)?.into()), Ok),
            Syntax::Brackets(_) | Syntax::Indexed(..) if context.in_brackets => Ok(self.contents(syntax, 2)?.into()),
            Syntax::Brackets(inside) => {
                // gdb's `*100` and a source's `[100]` are both decimal, but `[0100]` and `[11B]` could be either.
                if let (Syntax::Word(word), Radix::Decimal) = (&**inside, self.radix)
                    && (word.len() == 4 && word.starts_with('0') || word.ends_with(['B', 'b', 'D', 'd']))
                {
                    self.refuse_doubtful(word)?;
                }
                self.pointer(inside, IN_BRACKETS)
            }
            Syntax::Indexed(base, index) => {
                self.pointer(base, as_in_source)?.combine(Operator::Add, self.pointer(index, IN_BRACKETS)?)
            }
            Syntax::Far(segment, offset) => {
                let is_digits = matches!(**segment, Syntax::Word(word) if word.chars().all(|c| c.is_ascii_hexdigit()));
                let segment = match **segment {
                    Syntax::Word(word) if self.name(word)?.is_none() => self.offset(word, OUTERMOST)?,
                    _ => self.value_of(segment)?,
                };
                let context = Context { is_debug_style: context.is_debug_style || is_digits, ..context };
                Ok(Pointer { written: Some(segment), ..self.pointer(offset, context)? })
            }
            Syntax::Binary(operator, left, right) => {
                let first = if let Syntax::Far(_, offset) = &**left { offset } else { left };
                if let (Syntax::Word(word), Operator::Multiply, Radix::Decimal) = (&**first, operator, self.radix)
                    && (context.is_debug_style || matches!(**left, Syntax::Far(..)) && !context.in_brackets)
                {
                    self.refuse_doubtful(word)?;
                }
                let left = self.pointer(left, context)?;
                // A distance from a label is decimal, as it is shown.
                let is_label = matches!((&left.implied, &left.offset), (Some(_), Number(_)));
                let scope = if is_label { Scope { radix: Radix::Decimal, ..self } } else { self };
                left.combine(*operator, scope.pointer(right, as_in_source)?)
            }
            Syntax::Prefixed(Prefix::Offset, place) => self.pointer(place, context),
            _ => Ok(self.value_of(syntax)?.into()),
        }
    }

    /// A number in an address. One that can only be hexadecimal is taken so.
    fn offset(self, word: &str, context: Context) -> Resolved {
        let radix = if context.is_debug_style || self.radix == Radix::Hexadecimal { 16 } else { 10 };
        let number = words::number(word, radix).or(words::number(word, 16));
        number.map(|number| Number(number.into())).ok_or_else(|| unknown(word))
    }

    fn refuse_doubtful(self, word: &str) -> Resolved<()> {
        match (words::number(word, 10), words::number(word, 16), self.name(word)?) {
            (Some(as_in_source), Some(hexadecimal), None) if as_in_source != hexadecimal => {
                Err(format!("`{word}` could be hexadecimal or not. Write {word}h, or {as_in_source}t."))
            }
            _ => Ok(()),
        }
    }

    /// A register, an argument or local variable, a label or a constant.
    fn name(self, word: &str) -> Resolved<Option<Pointer>> {
        let in_segment = |segment, offset: Expression| Pointer {
            implied: Some(Register(Target::Segment(segment))),
            ..offset.into()
        };
        let bp = Target::General(Gpr::Bp, 0, 16);
        let frame = self.frame_pointer.map_or(Register(bp), |bp| converted(Number(bp.into()), false));
        Ok(Some(match Target::register(word) {
            Some(register) if register == bp => in_segment(Seg::Ss, frame),
            Some(pointer @ Target::General(Gpr::Sp | Gpr::Bp, ..)) => in_segment(Seg::Ss, Register(pointer)),
            Some(Target::Ip) => in_segment(Seg::Cs, Register(Target::Ip)),
            Some(register) => Register(register).into(),
            None if let Some(local) = self.symbols.stack_variable(self.within, word) => {
                let offset = binary(Operator::Add, frame, Number(local.offset.into()))?;
                Pointer { shape: Some(local.shape), ..in_segment(Seg::Ss, offset) }
            }
            None if self.symbols.is_pascal() && word.eq_ignore_ascii_case("nil") => Number(0).into(),
            None if let Some(constant) = self.symbols.constant(word) => Number((constant as i32).into()).into(),
            None => {
                let Some(at) = self.symbols.named(word).map_err(|error| error.to_string())? else { return Ok(None) };
                let (implied, shape) = (Some(Number(at.segment.into())), self.symbols.shape_of(word));
                Pointer { implied, shape, ..Number(at.offset.into()).into() }
            }
        }))
    }
}

fn is_single(shape: Shape) -> bool {
    shape.count == 1 && [1, 2, 4].contains(&shape.item_size)
}

fn unknown(word: &str) -> String {
    format!("`{word}` is not a register, a label or a number. Write hexadecimal as 0x1F or 1Fh.")
}

fn converted(of: Expression, is_signed: bool) -> Expression {
    Expression::Convert { bits: of.bits().unwrap_or(16), of: of.into(), is_signed }
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Resolved {
    let is_test = |side: &Expression| matches!(side, Expression::Binary(operator, ..) if operator.compares());
    let is_bitwise = matches!(operator, Operator::And | Operator::Or | Operator::Xor);
    match (&left, &right) {
        (&Number(left), &Number(right)) if !operator.is_test() => Ok(Number(operator.apply(left, right)?)),
        _ if is_bitwise && (is_test(&left) || is_test(&right)) && left.bits() != right.bits() => {
            Err("That mixes a number and a comparison. Use parentheses, && or ||.".into())
        }
        _ => Ok(Expression::Binary(operator, left.into(), right.into())),
    }
}

/// A register or memory is read as signed or unsigned where only that makes sense of the constant on the other side.
fn compare(operator: Operator, left: Expression, right: Expression) -> Resolved {
    use Operator::*;
    // `cx < 0` asks about the sign, and `cx > 0` need not.
    let adapt = |side: Expression, other: &Expression, on_sign: [Operator; 3]| match (&side, other) {
        (Register(_) | Expression::Memory(..), &Number(constant))
            if side.bits() > Some(1) && (constant < 0 || constant == 0 && on_sign.contains(&operator)) =>
        {
            converted(side, true)
        }
        (&Expression::Convert { bits, is_signed: true, .. }, &Number(constant))
            if matches!(operator, Equal | NotEqual) && constant >> (bits - 1) == 1 =>
        {
            converted(side, false)
        }
        _ => side,
    };
    let left = adapt(left, &right, [Less, AtMost, AtLeast]);
    let right = adapt(right, &left, [Greater, AtLeast, AtMost]);
    binary(operator, left, right)
}

/// Why a comparison with a constant is false whatever the other side holds, if it is.
fn never_holds(condition: &Expression) -> Option<String> {
    let Expression::Binary(operator, left, right) = condition else { return None };
    let (bits, is_signed) = match (operator, &**left) {
        (Operator::Both | Operator::Either, _) => return never_holds(left).or_else(|| never_holds(right)),
        (_, &Expression::Convert { bits, is_signed, .. }) => (bits, is_signed),
        (_, Register(_) | Expression::Memory(..)) => (left.bits()?, false),
        _ => return None,
    };
    let Number(constant) = **right else { return None };
    let lowest = if is_signed { -1 << (bits - 1) } else { 0 };
    let highest = lowest + convert(-1, bits, false);
    let can_hold = [lowest, constant.clamp(lowest, highest), highest].map(|it| operator.apply(it, constant) != Ok(0));
    (operator.compares() && can_hold == [false; 3])
        .then(|| format!("what is compared with {constant} has {bits} bits, and goes from {lowest} to {highest}"))
}
