//! Gives a machine that has not yet run a case's values, and sets it to call the case's procedure.

use anyhow::{Context, Result, anyhow, bail, ensure};
use vgarun_debug::{Radix, Scope, Symbols, Variable};
use vgarun_machine::{FarAddress, Gpr, Machine, Seg, Stop, cp437};

use super::{Case, Item, Setting};

/// Where no program has code: the last byte of its segment, or for a far return of DOS's memory.
const RETURN_OFFSET: u16 = 0xFFFF;
const FAR_RETURN_SEGMENT: u16 = 0x9000;

/// A Pascal program and its units have so many instructions to start in.
const MOST_TO_START: u32 = 5_000_000;

/// How a procedure that has been called is to come back.
pub(crate) struct Call {
    /// Where a near and a far return lead, each with the SP that it leaves if it takes no arguments off the stack.
    pub(crate) returns: [(FarAddress, u16); 2],
    pub(super) argument_bytes: u16,
}

impl Case {
    pub(super) fn set_up(&self, machine: &mut Machine, symbols: &Symbols) -> Result<Option<Call>> {
        if symbols.is_pascal() && !self.starts_as_usual() {
            start_units(machine, symbols)?;
        }
        let procedure =
            self.call.as_ref().map(|name| symbols.locate(name).with_context(|| format!("cannot call {name}")));
        let Some(procedure) = procedure.transpose()? else { return self.set_values(machine, symbols).map(|()| None) };
        machine.registers_mut().set_location(procedure);
        if !symbols.is_pascal() {
            let data = self.data_segment(scope(machine, symbols)).unwrap_or(procedure.segment);
            [Seg::Ds, Seg::Es].into_iter().for_each(|register| machine.registers_mut().set_segment(register, data));
        }
        self.set_values(machine, symbols)?;
        for item in &self.push {
            push(machine, item.number(scope(machine, symbols)).context("cannot push")? as u16);
        }
        // Without arguments, one frame serves both kinds of RET, which lead to different places.
        let (top, is_far) = (machine.registers().sp(), self.push.is_empty() || returns_far(scope(machine, symbols)));
        if is_far {
            push(machine, FAR_RETURN_SEGMENT);
        }
        let near_return = (FarAddress::new(procedure.segment, RETURN_OFFSET), machine.registers().sp());
        push(machine, RETURN_OFFSET);
        let returns = [near_return, (FarAddress::new(FAR_RETURN_SEGMENT, RETURN_OFFSET), top)];
        Ok(Some(Call { returns, argument_bytes: 2 * self.push.len() as u16 }))
    }

    /// That of a variable which the case sets, or else of the first that lies with neither the code nor the stack.
    fn data_segment(&self, scope: Scope) -> Option<u16> {
        let segment = |variable: &Variable| Some(variable.address()?.segment);
        let (variables, registers) = (scope.variables(), scope.machine.registers());
        let is_set = |variable: &&Variable| self.set.keys().any(|name| name.eq_ignore_ascii_case(&variable.name));
        let is_apart = |segment: &u16| ![registers.cs(), registers.ss()].contains(segment);
        (variables.iter().filter(is_set).find_map(segment))
            .or_else(|| variables.iter().filter_map(segment).find(is_apart))
            .or_else(|| variables.iter().find_map(segment))
    }

    fn set_values(&self, machine: &mut Machine, symbols: &Symbols) -> Result<()> {
        for (name, setting) in &self.set {
            set(machine, symbols, name, setting).with_context(|| format!("cannot set {name}"))?;
        }
        Ok(())
    }
}

/// Runs a Pascal program up to its first statement. Its start clears the variables, and opens the heap and `Output`.
fn start_units(machine: &mut Machine, symbols: &Symbols) -> Result<()> {
    let first_statement = symbols.past_prologue(machine.registers().location());
    for _ in 0..MOST_TO_START {
        if machine.registers().location() == first_statement {
            return Ok(());
        }
        if machine.step(&mut (), u64::MAX, &mut Vec::new()).is_some_and(|stop| stop != Stop::Frame) {
            break;
        }
    }
    bail!("the program does not reach its first statement without files or keys, as `set` and `call` need")
}

pub(super) fn scope<'a>(machine: &'a Machine, symbols: &'a Symbols) -> Scope<'a> {
    Scope::new(machine, symbols, Radix::default())
}

/// Whether the first RET from the next instruction on is a far one.
fn returns_far(scope: Scope) -> bool {
    let mut instructions = scope.instructions(scope.machine.registers().location()).take(10_000);
    instructions.find(|instruction| instruction.text.starts_with("ret")).is_some_and(|ret| ret.text.starts_with("retf"))
}

fn set(machine: &mut Machine, symbols: &Symbols, name: &str, setting: &Setting) -> Result<()> {
    let variable = scope(machine, symbols).variable(name).map_err(|problem| anyhow!(problem))?;
    let variable = variable.context("it is no register or variable")?;
    let items = match setting {
        Setting::One(Item::Text(text)) if variable.count > 1 => {
            &Vec::from_iter(encode(text)?.into_iter().map(|code| Item::Number(code.into())))
        }
        Setting::One(item) => std::slice::from_ref(item),
        Setting::List(items) => items,
    };
    // Memory that is named by its address has no end.
    let room = if name.ends_with(']') && !symbols.is_pascal() { u32::MAX } else { variable.count };
    ensure!(items.len() <= room as usize, "it has room for {room}, and the case gives {} items", items.len());
    let part = |index| if room == 1 { variable.clone() } else { variable.item(index) };
    (0..).zip(items).try_for_each(|(index, item)| item.store(&part(index), machine, symbols))
}

impl Item {
    fn store(&self, variable: &Variable, machine: &mut Machine, symbols: &Symbols) -> Result<()> {
        let scope = scope(machine, symbols);
        let in_pascal = match self {
            Item::Text(text) if variable.is_string() => format!("'{}'", text.replace('\'', "''")),
            Item::Text(text) => text.clone(),
            Item::Number(number) => number.to_string(),
            Item::Real(number) => format!("{number:e}"),
            Item::Flag(is_set) => is_set.to_string(),
        };
        if let Some((at, bytes)) = variable.address().zip(scope.bytes_for(variable, &in_pascal)) {
            machine.poke_bytes(at, &bytes.map_err(|problem| anyhow!(problem))?);
            return Ok(());
        }
        let number = self.number(scope)?;
        ensure!(variable.set(machine, number), "{number} does not fit in its {} bits", variable.bits());
        Ok(())
    }

    /// One character stands for its code, and longer text is an expression such as `offset numbers`.
    fn number(&self, scope: Scope) -> Result<i64> {
        Ok(match self {
            Item::Number(number) => *number,
            Item::Real(number) => bail!("{number} is no whole number"),
            Item::Flag(is_set) => (*is_set).into(),
            Item::Text(text) if text.chars().count() == 1 => encode(text)?[0].into(),
            Item::Text(text) => scope.evaluate(text).map_err(|problem| anyhow!(problem))?.number,
        })
    }
}

fn encode(text: &str) -> Result<Vec<u8>> {
    cp437::encode(text).map_err(|character| anyhow!("code page 437 lacks {character:?}"))
}

fn push(machine: &mut Machine, word: u16) {
    let registers = machine.registers_mut();
    registers.set(Gpr::Sp, registers.sp().wrapping_sub(2).into());
    let top = registers.stack_top();
    machine.poke_bytes(top, &word.to_le_bytes());
}
