//! The registers, the stack and the program's variables, and what a motion has changed among them.

use std::ops::Range;

use vgarun_machine::{FarAddress, Gpr, Machine, Model, cp437};
use vgarun_object::{Shape, TypeKind};

use super::typed::Typed;
use super::{Scope, Target, Value};
use crate::describe::state::{GENERAL, SEGMENTS, flag_name};
use crate::unwind;

/// An array is summed up by this many of its items, and a string by this many characters.
const ITEMS_SHOWN: u32 = 8;
const CHARACTERS_SHOWN: u32 = 48;
/// The interrupt vectors, and the data of the BIOS and DOS, lie below this.
const PROGRAM_MEMORY: Range<usize> = 0x1920..0xA_0000;

/// A register, a flag, or one or more items in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// What the user calls it.
    pub name: String,
    /// The number of its items.
    pub count: u32,
    /// Anything more that is known, such as where a word on the stack returns to.
    pub note: Option<String>,
    /// Its first item.
    pub(crate) target: Target,
    is_signed: bool,
    /// Present for a Pascal variable, whose items are its fields or elements.
    pub(super) typed: Option<Typed>,
}

impl Variable {
    pub(crate) fn single(name: impl Into<String>, target: Target) -> Variable {
        Variable { name: name.into(), count: 1, note: None, target, is_signed: false, typed: None }
    }

    fn of_type(name: impl Into<String>, typed: Typed) -> Variable {
        let size = Some(typed.ty().size as u16).filter(|size| [1, 2, 4].contains(size)).unwrap_or(1);
        let (count, is_signed) = (typed.member_count().max(1), typed.ty().kind == TypeKind::Signed);
        let target = Target::Memory(typed.at, size);
        Variable { count, is_signed, typed: Some(typed), ..Variable::single(name, target) }
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.typed.is_some()
    }

    /// Whether it is one of Pascal's strings.
    pub fn is_string(&self) -> bool {
        self.typed.as_ref().is_some_and(|typed| typed.ty().kind == TypeKind::String)
    }

    /// Whether it is a whole number, or an array of them.
    pub(crate) fn has_only_numbers(&self) -> bool {
        self.typed.as_ref().is_none_or(|typed| match typed.ty().kind {
            TypeKind::Array { .. } => typed.member(0).is_some_and(|(_, first)| first.is_whole_number()),
            _ => typed.is_whole_number(),
        })
    }

    /// The bytes that it takes.
    pub(crate) fn size(&self) -> u32 {
        self.typed.as_ref().map_or(self.count * self.bits() / 8, |typed| typed.ty().size)
    }

    /// Items of other sizes than the processor's, such as structures, are taken as bytes.
    fn declared(name: &str, at: FarAddress, shape: Shape, Scope { machine, symbols, .. }: Scope) -> Variable {
        if let Some(id) = shape.item_type.filter(|_| symbols.is_pascal()) {
            return Variable::of_type(name, Typed { at, id, types: symbols.types.clone() }.followed(machine));
        }
        let (Shape { item_size, count, .. }, is_signed) = (shape, symbols.is_signed(shape));
        let (size, count) =
            if [1, 2, 4].contains(&item_size) { (item_size, count) } else { (1, count.saturating_mul(item_size)) };
        let count = count.clamp(1, 0x1_0000 / size);
        Variable { count, is_signed, ..Variable::single(name, Target::Memory(at, size as u16)) }
    }

    /// Where it lies, if that is in memory.
    pub fn address(&self) -> Option<FarAddress> {
        if let Target::Memory(at, _) = self.target { Some(at) } else { None }
    }

    /// The width of each item.
    pub fn bits(&self) -> u32 {
        self.target.bits()
    }

    /// Such as `word` or `byte[80]`.
    pub fn kind(&self) -> String {
        if let Some(typed) = &self.typed {
            return typed.ty().name.clone();
        }
        let item = [(1, "flag"), (8, "byte"), (16, "word")].into_iter().find(|kind| kind.0 == self.bits());
        let item = item.map_or("dword", |kind| kind.1);
        if self.count == 1 { item.into() } else { format!("{item}[{}]", self.count) }
    }

    /// One of its items.
    pub fn item(&self, index: u32) -> Variable {
        if let Some((name, member)) = self.typed.as_ref().and_then(|typed| typed.member(index)) {
            return Variable::of_type(name, member);
        }
        Variable { is_signed: self.is_signed, ..Variable::single(format!("[{index}]"), self.target.following(index)) }
    }

    /// The value of its first item.
    pub fn value(&self, machine: &Machine) -> u32 {
        self.target.read(machine)
    }

    /// Gives its first item a value. False if that does not fit.
    pub fn set(&self, machine: &mut Machine, number: i64) -> bool {
        self.target.holds(number).then(|| self.target.write(machine, number as u32)).is_some()
    }

    pub(crate) fn values(&self, machine: &Machine) -> impl Iterator<Item = i64> {
        let Variable { target, is_signed, .. } = self.item(0);
        let value = move |index| Value { number: target.following(index).read(machine).into(), bits: target.bits() };
        (0..self.count).map(value).map(move |value| if is_signed { value.signed() } else { value.number })
    }

    /// Its value in hexadecimal and decimal, or the beginning of an array or string.
    pub fn show(&self, machine: &Machine) -> String {
        if let Some(typed) = &self.typed {
            return typed.show(machine);
        }
        if self.count == 1 {
            let note = self.note.as_ref().map(|note| format!(", {note}")).unwrap_or_default();
            return format!("{}{note}", Value { number: self.values(machine).next().unwrap_or(0), bits: self.bits() });
        }
        let first = |count: u32| self.values(machine).take(count as usize);
        let etcetera = |shown: u32| if self.count > shown { "…" } else { "" };
        let letters = first(CHARACTERS_SHOWN).filter(|code| (0x20..0x7F).contains(code)).count() as u32;
        if self.bits() == 8 && 2 * letters > self.count.min(CHARACTERS_SHOWN) {
            let text: String = first(CHARACTERS_SHOWN).map(|code| cp437::glyph(code as u8)).collect();
            return format!("\"{text}\"{}", etcetera(CHARACTERS_SHOWN));
        }
        first(ITEMS_SHOWN).map(|value| value.to_string()).collect::<Vec<_>>().join(", ") + etcetera(ITEMS_SHOWN)
    }
}

impl Scope<'_> {
    /// The general registers, with all 32 bits where they use them, then the segment registers and IP.
    pub fn registers(self) -> Vec<Variable> {
        let general = GENERAL.map(|(name, register)| match self.machine.registers().get(register) {
            ..=0xFFFF => Variable::single(name, Target::General(register, 0, 16)),
            _ => Variable::single(format!("E{name}"), Target::General(register, 0, 32)),
        });
        let segments = SEGMENTS.map(|(name, register)| Variable::single(name, Target::Segment(register)));
        let count = if self.machine.cpu().model() == Model::I386 { 6 } else { 4 };
        [&general, &segments[..count], &[Variable::single("IP", Target::Ip)]].concat()
    }

    /// Each flag.
    pub fn flags(self) -> Vec<Variable> {
        (0..16).filter_map(|bit| Some(Variable::single(flag_name(bit)?, Target::Flags(bit as u32, 1)))).collect()
    }

    /// The variables that the source declares, in the order of their addresses.
    pub fn variables(self) -> Vec<Variable> {
        self.symbols.variables().map(|(name, at, shape)| Variable::declared(name, at, shape, self)).collect()
    }

    /// The arguments and local variables of the routine that is looked at.
    pub fn locals(self) -> Vec<Variable> {
        let registers = self.machine.registers();
        let frame = FarAddress::new(registers.ss(), self.frame_pointer.unwrap_or(registers.bp()));
        let variables = self.symbols.stack_variables(self.within).iter();
        variables
            .map(|local| Variable::declared(&local.name, frame.advanced(local.offset as u16), local.shape, self))
            .collect()
    }

    /// The compiled routine that is looked at, with its arguments, such as `Plot(X = 3, Y = 4)`.
    pub fn call(self) -> Option<String> {
        let (routine, frame) = self.symbols.compiled_routine(self.within)?;
        let is_shown = |variable: &Variable| variable.name != "Self" && !self.symbols.is_library(self.within);
        let arguments = self.locals().into_iter().take(frame.argument_count).filter(is_shown);
        let arguments = Vec::from_iter(arguments.map(|it| format!("{} = {}", it.name, it.show(self.machine))));
        let list = if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        Some(routine.name.clone() + &list)
    }

    /// The register, flag, variable or memory that `text` is. `None` if it is any other expression.
    pub fn variable(self, text: &str) -> Result<Option<Variable>, String> {
        let text = text.trim();
        if let Some(typed) = self.typed(text)? {
            return Ok(Some(Variable::of_type(text, typed)));
        }
        match self.declared_variable(text).filter(|_| Target::register(text).is_none()) {
            None => {
                let expression = self.expression(text)?;
                let variable =
                    |target| Variable { is_signed: expression.is_signed(), ..Variable::single(text, target) };
                Ok(expression.target(self.machine).map(variable))
            }
            declared => Ok(declared),
        }
    }

    /// What `text` comes to, in words. An array's name stands for its items.
    pub fn show(self, text: &str) -> Result<String, String> {
        match self.variable(text)? {
            Some(variable) => Ok(variable.show(self.machine)),
            None => Ok(self.evaluate(text)?.to_string()),
        }
    }

    fn declared_variable(self, name: &str) -> Option<Variable> {
        let local = self.symbols.stack_variable(self.within, name);
        match local {
            Some(local) => self.locals().into_iter().find(|variable| variable.name == local.name),
            None => Some(Variable::declared(name, self.symbols.named(name).ok()??, self.symbols.shape_of(name)?, self)),
        }
    }

    /// Up to `count` words from the top of the stack. Each goes by its distance from BP if that points among them.
    pub fn stack(self, count: usize) -> Vec<Variable> {
        let (registers, frames, locals) =
            (self.machine.registers(), unwind::frames(self.machine, self.symbols), self.locals());
        let (sp, bp) = (registers.sp(), registers.get(Gpr::Bp) as u16);
        let (base_name, base) =
            if bp.checked_sub(sp).is_some_and(|above| above < 256) { ("BP", bp) } else { ("SP", sp) };
        let word = |slot: u16| {
            let at = FarAddress::new(registers.ss(), slot);
            let returns = frames.iter().find(|frame| frame.returns.slot == slot).map(|frame| frame.returns.to);
            let returns =
                returns.map(|to| format!("returns to {}", self.symbols.code_label(to).unwrap_or(to.to_string())));
            let local = locals.iter().find(|local| local.address() == Some(at)).map(|local| local.name.clone());
            let name = format!("{base_name}{:+}", slot.wrapping_sub(base) as i16);
            Variable { note: returns.or(local), ..Variable::single(name, Target::Memory(at, 2)) }
        };
        (sp..=0xFFFE).step_by(2).take(count).map(word).collect()
    }
}

/// The guest before and after a motion.
#[derive(Clone, Copy)]
pub struct Changes<'a> {
    /// The guest as it was.
    pub before: &'a Machine,
    pub(super) scope: Scope<'a>,
}

impl Changes<'_> {
    /// Whether any item of the variable is different now.
    pub fn affect(self, variable: &Variable) -> bool {
        match &variable.typed {
            Some(typed) => typed.bytes(self.before).ne(typed.bytes(self.scope.machine)),
            None => variable.values(self.before).ne(variable.values(self.scope.machine)),
        }
    }

    /// The Pascal variables that are different now. The routine's own count only if it is still the same call.
    pub(crate) fn variables(self) -> Vec<Variable> {
        let is_same_call = self.before.registers().bp() == self.scope.machine.registers().bp();
        let locals = self.scope.locals().into_iter().filter(|_| is_same_call);
        locals.chain(self.scope.variables()).filter(|variable| self.affect(variable)).collect()
    }

    /// The registers and flags that are different now, but for CS and IP.
    pub fn registers(self) -> Vec<Variable> {
        let earlier = Scope { machine: self.before, ..self.scope }.registers();
        let wider = |(old, new): (Variable, Variable)| if old.bits() > new.bits() { old } else { new };
        let all = earlier.into_iter().zip(self.scope.registers()).map(wider).chain(self.scope.flags());
        all.filter(|register| !["CS", "IP"].contains(&register.name.as_str()) && self.affect(register)).collect()
    }

    /// Each item of the program's memory that is different now, but for what lies just below the stack, where every
    /// interrupt leaves its traces.
    pub fn memory(self) -> impl Iterator<Item = Variable> {
        let Scope { machine, symbols, .. } = self.scope;
        let top = FarAddress::new(machine.registers().ss(), machine.registers().sp()).linear();
        let (old, new) = (self.before.memory().bytes(), machine.memory().bytes());
        let changed = PROGRAM_MEMORY.filter(|&address| old[address] != new[address]).map(|address| address as u32);
        let mut end = 0;
        changed.filter_map(move |address| {
            let distance = address.wrapping_sub(top) as i32;
            let named = symbols.nearest_label(address).filter(|&(name, _)| symbols.shape_of(name).is_some());
            let (name, start, size) = match (named, distance) {
                _ if address < end => return None,
                (None, -256..0) => return None,
                (None, 0..256) => (format!("SP+{}", distance & !1), address - (distance as u32 & 1), 2),
                (Some((_, within)), _) => {
                    let size = symbols.item_size(address).filter(|size| [2, 4].contains(size)).unwrap_or(1);
                    let start = address - within % u32::from(size);
                    (symbols.label(start)?, start, size)
                }
                (None, _) => (symbols.label(address).unwrap_or_else(|| symbols.far(address).to_string()), address, 1),
            };
            end = start + u32::from(size);
            Some(Variable::single(format!("[{name}]"), Target::Memory(symbols.far(start), size)))
        })
    }

    /// How many bytes of video memory are different now.
    pub fn video_bytes(self) -> usize {
        let [old, new] = [self.before, self.scope.machine].map(|machine| machine.vga().memory().as_flattened());
        if old == new { 0 } else { old.iter().zip(new).filter(|(old, new)| old != new).count() }
    }
}
