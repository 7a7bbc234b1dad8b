//! Evaluates expressions, by precedence climbing.

pub(crate) mod blanks;
pub(crate) mod records;

use iced_x86::Register;
use vgarun_object::Target;
use vgarun_object::source::parse_number;

use super::reading::cursor::Cursor;
use super::state::{Context, Type, TypeKind, Value, ValueKind};
use crate::builder::Part;
use crate::limits;
use crate::report::{Fault, Result, check_depth, string_bytes};
use crate::text::{Kind, Token};

/// How tightly operators bind, the loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Lowest,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Prefix,
    Colon,
}

struct Parser<'p, 't> {
    cx: &'p mut Context,
    cursor: &'p mut Cursor<'t>,
    /// How many operators, and how many brackets, are waiting for the operand that is being read.
    depth: usize,
    brackets: usize,
}

impl Context {
    /// Reads one expression, and leaves what follows it.
    pub(crate) fn expression(&mut self, cursor: &mut Cursor) -> Result<Value> {
        Parser { cx: self, cursor, depth: 0, brackets: 0 }.above(Level::Lowest)
    }

    pub(crate) fn evaluate(&mut self, tokens: &[Token]) -> Result<Value> {
        let mut cursor = Cursor::new(tokens);
        let value = self.expression(&mut cursor).map_err(|fault| fault.over(tokens))?;
        cursor.finish().map(|()| value)
    }

    /// A number that is needed now. In the first pass, one that is not known yet counts as 0.
    pub(crate) fn constant(&mut self, tokens: &[Token]) -> Result<i64> {
        let value = self.evaluate(tokens)?;
        self.number_of(value).map_err(|fault| fault.over(tokens))
    }

    pub(crate) fn number_of(&self, value: Value) -> Result<i64> {
        // emu8086 begins each segment on a paragraph and has no linker, so its offsets are plain numbers.
        let is_known_offset = self.is_emu8086() && value.part == Part::Offset && value.target.is_some();
        match value.kind {
            ValueKind::Unknown => Ok(0),
            _ if value.is_constant() => Ok(value.number),
            ValueKind::Number if is_known_offset && !value.has_registers() => Ok(value.number),
            ValueKind::Place if is_known_offset && value.is_code() => Ok(value.number),
            _ => Err(Fault::new("this needs a constant, and not a register, a variable or an address").help(
                "the assembler works this out before the program runs; to compute with a variable, use instructions",
            )),
        }
    }
}

impl Parser<'_, '_> {
    /// An expression whose operators all bind tighter than `floor`.
    fn above(&mut self, floor: Level) -> Result<Value> {
        self.depth += 1;
        // Within each bracket, an operator of every level may be waiting.
        if self.depth > (Level::Colon as usize + 2) * limits::EXPRESSION_DEPTH {
            return Err(Fault::new("too many operators stand in a row here"));
        }
        let mut left = self.prefixed()?;
        loop {
            let (operator, level) = match self.cursor.peek().and_then(binary_level) {
                Some(level) if level > floor => (self.cursor.next().expect("it was just seen").key(), level),
                // An index is added to the whole of the constant before it, as in `-2[bp]` and `80*2[di]`.
                None if self.cursor.key() == "[" && Level::Sum > floor => ("+", Level::Sum),
                _ => break,
            };
            // All of `9*4` is the offset in `es:9*4`.
            let right = self.above(if level == Level::Colon { Level::Sum } else { level })?;
            left = self.binary(operator, left, right)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn binary(&mut self, operator: &str, left: Value, right: Value) -> Result<Value> {
        if left.is_unknown() || right.is_unknown() {
            return Ok(Value::unknown());
        }
        match (operator, left.kind, right.kind) {
            ("+", ..) => return self.add(left, right),
            ("-", ..) => return left.minus(right),
            (":", ..) => return with_segment(left, right),
            ("*", ValueKind::Register(register), _) => return Value::scaled(register, right),
            ("*", _, ValueKind::Register(register)) => return Value::scaled(register, left),
            _ => {}
        }
        let is_comparable = left.target.is_some() && left.target == right.target && is_comparison(operator);
        let (a, b) = match is_comparable {
            true => (left.number, right.number),
            false => (self.cx.number_of(left)?, self.cx.number_of(right)?),
        };
        // The 8086's assemblers have one 16-bit TRUE, whether it is written as 0FFFFh or as `NOT 0`.
        let is_equal = a == b || !self.cx.settings.has_386 && a.min(b) < 0 && a.abs_diff(b) == 0x1_0000;
        let shift = u32::try_from(b).unwrap_or(u32::MAX);
        let number = match operator {
            "/" | "mod" | "%" if b == 0 => return Err(Fault::new("this divides by zero")),
            "*" => a.wrapping_mul(b),
            "/" => a.wrapping_div(b),
            "mod" | "%" => a.wrapping_rem(b),
            "shl" | "<<" => a.unbounded_shl(shift),
            "shr" | ">>" => a.unbounded_shr(shift),
            "and" | "&" => a & b,
            "or" | "|" => a | b,
            "xor" | "^" => a ^ b,
            "eq" => -i64::from(is_equal),
            "ne" => -i64::from(!is_equal),
            "lt" => -i64::from(a < b),
            "le" => -i64::from(a <= b),
            "gt" => -i64::from(a > b),
            _ => -i64::from(a >= b),
        };
        let is_forward = left.is_forward || right.is_forward;
        Ok(Value { is_forward, is_product: operator == "*", ..Value::number(number) })
    }

    fn add(&mut self, left: Value, mut right: Value) -> Result<Value> {
        if left.is_unknown() || right.is_unknown() {
            return Ok(Value::unknown());
        }
        if self.cx.is_emu8086() && left.target.is_some() && right.target.is_some() {
            let fault = Fault::new("this adds two addresses, and reads no variable to do so");
            self.cx.reports.warn(fault.help("to index by a variable, load it first: `mov si, i` and then `table[si]`"));
            right.target = None;
        }
        left.plus(right)
    }

    /// An operand with the operators that stand before it.
    fn prefixed(&mut self) -> Result<Value> {
        let token = self.cursor.next().ok_or_else(|| self.cursor.lacks("an operand"))?;
        // The words that are operators can also be names, as they were before MASM 6 reserved them.
        let next = self.cursor.peek();
        let has_operand = next.is_some_and(|next| next.kind != Kind::Punctuation || next.is("(") || next.is("["));
        let is_operator = match token.kind {
            Kind::Punctuation => true,
            Kind::Name if token.register.is_some() => false,
            Kind::Name if self.cx.names.symbol(token).is_some() => next.is_some_and(is_plain_operand),
            _ => has_operand || matches!(self.cursor.key(), "-" | "+") && matches!(token.key(), "not" | "low" | "high"),
        };
        let (operator, floor) = match token.key() {
            _ if !is_operator => return self.postfixed(token),
            "-" | "+" | "~" | "high" | "low" | "highword" | "lowword" => (token.key(), Level::Prefix),
            "offset" | "lroffset" | "seg" | "type" | "this" | "small" | "large" => (token.key(), Level::Prefix),
            "length" | "lengthof" | "size" | "sizeof" => (token.key(), Level::Prefix),
            "not" => ("not", Level::Not),
            "short" => ("short", Level::Lowest),
            "mask" | "width" => return records::record_measure(self.cx, token, self.cursor),
            "opattr" | ".type" | "symtype" => return self.attributes(token),
            _ => return self.postfixed(token),
        };
        let operand = self.above(floor)?;
        if operand.is_unknown() && operator != "short" { Ok(operand) } else { self.unary(operator, operand) }
    }

    fn unary(&mut self, operator: &str, operand: Value) -> Result<Value> {
        let number = |number: i64| Value { is_forward: operand.is_forward, ..Value::number(number) };
        let as_number = Value { kind: ValueKind::Number, ty: None, is_cast: false, is_bracketed: false, ..operand };
        let is_address = operand.target.is_some() && !operand.has_registers();
        let size = match operand.kind {
            ValueKind::Register(register) => register.size() as i64,
            _ => operand.ty.map_or(0, |ty| ty.size.into()),
        };
        Ok(match operator {
            "small" | "large" if operand.kind == ValueKind::Number && !operand.is_bracketed => {
                let ty = Type::unsigned(if operator == "small" { 2 } else { 4 });
                Value { ty: Some(ty), is_cast: true, ..operand }
            }
            "+" | "small" | "large" => operand,
            "short" => Value { is_short: true, ..operand },
            "offset" | "lroffset" if matches!(operand.kind, ValueKind::Register(_)) => {
                return Err(Fault::new("a register has no offset"));
            }
            "offset" | "lroffset" if operand.has_registers() => {
                Value { kind: ValueKind::Place, is_bracketed: true, ..as_number }
            }
            "offset" | "lroffset" => {
                let frame = self.cx.segments.offset_frame(&operand);
                Value { segment: Register::None, part: Part::Offset, frame, ..as_number }
            }
            "seg" if is_address => Value {
                frame: self.cx.segments.offset_frame(&operand),
                ..Value::paragraph(operand.target.expect("it has one"))
            },
            "seg" => return Err(Fault::new("SEG needs the name of a variable or a label")),
            "low" if is_address => Value { part: Part::LowByte, ..as_number },
            "high" if is_address => Value { part: Part::HighByte, ..as_number },
            "lowword" if is_address => as_number,
            "this" => self.cx.here(operand.ty.ok_or_else(|| Fault::new("THIS needs a type, such as `byte`"))?)?,
            // In IDEAL mode it is no measure, so `[byte type si]` is `[byte si]`.
            "type" if self.cx.settings.is_ideal && matches!(operand.kind, ValueKind::Register(_)) => operand,
            "type" => match operand.ty {
                Some(ty) => Value { is_forward: operand.is_forward, ..Value::of_type(ty) },
                None => number(size),
            },
            "length" => number(operand.lengths.repeats.max(1).into()),
            "lengthof" => number(operand.lengths.all.into()),
            "size" if self.cx.settings.is_ideal => number(size * i64::from(operand.lengths.first.max(1))),
            "size" => number(size * i64::from(operand.lengths.repeats.max(1))),
            "sizeof" => number(size * i64::from(operand.lengths.all.max(1))),
            _ => {
                let value = self.cx.number_of(operand)?;
                number(match operator {
                    "-" => value.wrapping_neg(),
                    "low" => value & 0xFF,
                    "high" => value >> 8 & 0xFF,
                    "lowword" => value & 0xFFFF,
                    "highword" => value >> 16 & 0xFFFF,
                    _ => !value,
                })
            }
        })
    }

    /// `OPATTR` and `.TYPE`, with which a macro asks what kind of argument it has.
    fn attributes(&mut self, operator: &Token) -> Result<Value> {
        let (depth, brackets, operand) = (self.depth, self.brackets, self.cursor.rest());
        let Some(value) = self.above(Level::Prefix).ok().filter(|value| !value.is_unknown()) else {
            // What is no valid expression ends where its brackets do.
            (self.depth, self.brackets, *self.cursor) = (depth, brackets, Cursor::new(operand));
            self.cursor.skip_operand();
            return Ok(Value::number(0));
        };
        let is_memory = value.kind == ValueKind::Place || value.has_registers();
        let bits = [
            value.is_code(),
            is_memory && !value.is_code(),
            !is_memory && !matches!(value.kind, ValueKind::Register(_)),
            is_memory && !value.is_code() && !value.has_registers(),
            matches!(value.kind, ValueKind::Register(_)),
            true,
            value.base == Register::BP && operator.is("opattr"),
            matches!(value.target, Some(Target::External(_))),
        ];
        Ok(Value::number((0..).zip(bits).map(|(bit, is_set)| i64::from(is_set) << bit).sum()))
    }

    /// An operand with the indexes and fields that follow it, or a cast.
    fn postfixed(&mut self, token: &Token) -> Result<Value> {
        let mut value = self.primary(token)?;
        loop {
            value = match self.cursor.key() {
                "ptr" if value.kind == ValueKind::Type || value.is_unknown() => {
                    self.cursor.next();
                    return self.cast(value, true);
                }
                _ if value.kind == ValueKind::Type && self.begins_cast(token, value) => return self.cast(value, false),
                "[" | "(" if !value.is_constant() || self.cursor.key() == "[" && value.ty.is_some() => {
                    let open = self.cursor.next().expect("it was just seen");
                    let index = self.primary(open)?;
                    self.add(value, Value { is_bracketed: true, ..index })?
                }
                "." => {
                    self.cursor.next();
                    self.member(value)?
                }
                _ => return Ok(value),
            };
        }
    }

    /// Whether a type is applied without `PTR`, as in IDEAL mode's `[byte si]`.
    fn begins_cast(&mut self, token: &Token, ty: Value) -> bool {
        let Some(next) = self.cursor.peek() else { return false };
        let cx = &mut self.cx;
        if next.is("[") && !cx.settings.is_ideal && !cx.is_emu8086() && !ty.is_code() {
            let size = ty.number;
            let fault = Fault::new(format!("without PTR, `{token}` is the number {size}, and is added to the address"));
            cx.reports.warn(fault.on(token).help(format!("write `{token} ptr`")));
            return false;
        }
        is_plain_operand(next) || next.is("[") || next.is("(")
    }

    fn cast(&mut self, ty: Value, has_ptr: bool) -> Result<Value> {
        // IDEAL mode's `[word high pointer]` is the top word of that variable.
        let names_part = !has_ptr && self.cursor.rest().get(1).is_some_and(is_plain_operand);
        let is_high = names_part && !self.cursor.eat("low") && self.cursor.eat("high");
        let mut operand = self.above(Level::Prefix)?;
        if is_high && let Some(whole) = operand.ty {
            operand.number += i64::from(whole.size) - ty.number;
        }
        let (Some(mut ty), false) = (ty.ty, operand.is_unknown()) else { return Ok(Value::unknown()) };
        // `call far [bx]` and `call far pointer` read an address from memory.
        if ty.is_code() && (operand.has_registers() || !has_ptr && operand.ty.is_some() && !operand.is_code()) {
            ty.kind = TypeKind::Unsigned;
        }
        Ok(Value { ty: Some(ty), is_cast: true, ..operand })
    }

    /// What follows a dot.
    fn member(&mut self, left: Value) -> Result<Value> {
        let token = self.cursor.next().ok_or_else(|| self.cursor.lacks("the name of a field"))?;
        let structure = match left.kind {
            ValueKind::Unknown => return Ok(left),
            _ => left.ty.or_else(|| self.cx.segments.assumed_type(left.base)),
        };
        let pass = self.cx.pass;
        let field = match structure.and_then(|ty| self.cx.types.field(ty, token, pass)) {
            Some(field) => field,
            None => match self.cx.types.only_field(token, pass) {
                Some(field) => field,
                None => self.primary(token)?,
            },
        };
        let keeps_cast = left.is_cast && !matches!(left.ty, Some(Type { kind: TypeKind::Structure(_), .. }));
        let offset = if field.kind == ValueKind::Type { Value::number(0) } else { field };
        let start = if left.kind == ValueKind::Type { Value::number(0) } else { left };
        let ty = if keeps_cast { left.ty } else { field.ty.or(left.ty) };
        Ok(Value { ty, lengths: field.lengths, ..self.add(start, offset)? })
    }

    fn primary(&mut self, token: &Token) -> Result<Value> {
        match token.kind {
            Kind::Number => self.number(token),
            Kind::Name => self.name(token),
            Kind::String => match string_bytes(token)? {
                text if text.len() <= 8 => {
                    Ok(Value::number(text.iter().fold(0, |sum, &byte| sum << 8 | i64::from(byte))))
                }
                _ => Err(Fault::new("this string is too long to be a number")
                    .on(token)
                    .help("declare it with `db`, and use its `offset`")),
            },
            Kind::Real => Err(Fault::new("a number with a point can stand only in `dd`, `dq` or `dt`").on(token)),
            Kind::OpenString => Err(open_string(token)),
            _ if token.is("(") => self.bracketed(")"),
            _ if token.is("[") => Ok(Value { is_bracketed: true, ..self.bracketed("]")?.into_term() }),
            _ => Err(stray_mark(token)),
        }
    }

    fn bracketed(&mut self, close: &str) -> Result<Value> {
        check_depth(self.brackets + 1, "brackets")?;
        self.brackets += 1;
        let value = self.above(Level::Lowest)?;
        self.brackets -= 1;
        self.cursor.expect(close).map(|()| value)
    }

    fn number(&self, token: &Token) -> Result<Value> {
        let radix = self.cx.settings.radix;
        let number = if radix == 10 { token.number } else { parse_number(&token.text, radix).map(u64::cast_signed) };
        number.map(Value::number).ok_or_else(|| {
            let fault = Fault::new(format!("`{token}` is not a number")).on(token);
            match parse_number(&token.text, 16) {
                Some(_) => fault.help(format!("a hexadecimal number ends in h: write `{token}h`")),
                None => fault.help("write numbers as 255, 0FFh or 11111111b; a name cannot begin with a digit"),
            }
        })
    }

    fn name(&mut self, token: &Token) -> Result<Value> {
        match self.cx.names.register(token) {
            Some(Register::ST0) if self.cursor.eat("(") => {
                let number = self.above(Level::Lowest)?;
                self.cursor.expect(")")?;
                return match self.cx.number_of(number)? {
                    number @ 0..=7 => Ok(Value::register(Register::ST0 + number as u32)),
                    _ => Err(Fault::new("the coprocessor's registers are st(0) to st(7)")),
                };
            }
            Some(register) => return Ok(Value::register(register)),
            None => {}
        }
        let keyword = || self.cx.type_named(token).map(Value::of_type);
        let is_cast = self.cursor.key() == "ptr";
        if let Some(value) = is_cast.then(keyword).flatten().or_else(|| self.cx.defined_value(token)).or_else(keyword) {
            return match value.ty {
                Some(ty @ Type { kind: TypeKind::Record(_), .. }) if self.cursor.peek().is_some_and(is_initialiser) => {
                    records::record_value(self.cx, ty, self.cursor).map(Value::number)
                }
                _ => Ok(value),
            };
        }
        // emu8086 shortens `byte ptr` and `word ptr` to `b.` and `w.`.
        if matches!(token.key(), "b" | "w") && self.cursor.eat(".") {
            return self.cast(Value::of_type(if token.is("b") { Type::BYTE } else { Type::WORD }), true);
        }
        if let [b's' | b'S', b't' | b'T', digit @ b'0'..=b'7'] = *token.text.as_bytes() {
            return Ok(Value::register(Register::ST0 + u32::from(digit - b'0')));
        }
        self.cx.predefined_value(token)
    }
}

pub(crate) fn is_initialiser(token: &Token) -> bool {
    token.kind == Kind::Literal || token.is("{")
}

/// Whether a token can only begin an operand, and not continue an expression.
pub(super) fn is_plain_operand(token: &Token) -> bool {
    match token.kind {
        Kind::Name => binary_level(token).is_none() && !matches!(token.key(), "dup" | "ptr"),
        kind => kind != Kind::Punctuation,
    }
}

fn is_comparison(key: &str) -> bool {
    matches!(key, "eq" | "ne" | "lt" | "le" | "gt" | "ge")
}

fn binary_level(token: &Token) -> Option<Level> {
    Some(match token.key() {
        "or" | "xor" | "|" | "^" => Level::Or,
        "and" | "&" => Level::And,
        key if is_comparison(key) => Level::Comparison,
        "+" | "-" => Level::Sum,
        "*" | "/" | "mod" | "%" | "shl" | "shr" | "<<" | ">>" => Level::Product,
        ":" => Level::Colon,
        _ => return None,
    })
}

/// `segment:address`.
fn with_segment(segment: Value, address: Value) -> Result<Value> {
    let address = address.into_term();
    let ty = if segment.is_cast { segment.ty } else { address.ty };
    let place = Value { kind: ValueKind::Place, ty, is_cast: segment.is_cast || address.is_cast, ..address };
    match (segment.kind, segment.part) {
        (ValueKind::Register(register), _) if register.is_segment_register() => {
            Ok(Value { segment: register, ..place })
        }
        (_, Part::Paragraph) => Ok(Value { frame: segment.frame.or(segment.target), ..place }),
        _ if segment.is_constant() => Ok(Value { frame: Some(Target::Absolute(segment.number as u16)), ..place }),
        _ => Err(Fault::new("only a segment register, or the name of a segment or group, can stand before a colon")),
    }
}
pub(crate) fn open_string(string: &Token) -> Fault {
    let quote = char::from(string.text.as_bytes()[0]);
    Fault::new("this string has no closing quote").on(string).help(format!("end it with {quote} on the same line"))
}

/// A punctuation mark where an operand should be, which is often another language's.
fn stray_mark(mark: &Token) -> Fault {
    let fault = Fault::new(format!("expected an operand, not `{mark}`")).on(mark);
    match mark.key() {
        "/" => fault.help("a comment begins with `;`"),
        "#" => fault.help("a number has no `#`, and a comment begins with `;`"),
        ")" => fault.help("a call has no brackets: pass values in registers, or push them"),
        "{" => fault.help("list the items with only commas between them"),
        _ => fault,
    }
}
