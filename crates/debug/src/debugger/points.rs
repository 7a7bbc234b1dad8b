//! The user's breakpoints and watchpoints. They are kept in the user's words, and so follow their labels into a new build.

use std::collections::BTreeMap;
use std::rc::Rc;

use vgarun_machine::{Machine, Stop};

use super::{Debugger, Radix, Scope, Target};
use crate::Runner;
use crate::pixel::PixelWatch;
use crate::points::{Filter, HitCondition, Point, Probe, Trigger};

/// What stops the guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trap {
    /// Coming to a location.
    Break(String),
    /// An access at an address, to so many bytes or else to the variable there.
    Memory(String, Option<u32>, Trigger),
    /// A change of the register or flag with this name.
    Register(String),
    /// Any use of a port.
    Port(u16),
    /// A write to the pixel at X, Y.
    Pixel(u32, u32),
}

/// A breakpoint or watchpoint.
#[derive(Clone, Debug)]
pub struct UserPoint {
    /// What sets it off.
    pub trap: Trap,
    /// What must hold as well.
    pub condition: Option<String>,
    /// Which of its hits stop the guest, if not all.
    pub hit_condition: Option<HitCondition>,
    /// What it logs instead of stopping, with each `{expression}` worked out.
    pub log_message: Option<String>,
    /// Whether it goes once it has stopped the guest.
    pub is_temporary: bool,
    /// Why it cannot be set in this build, if it cannot.
    pub problem: Option<String>,
    radix: Radix,
}

impl From<Trap> for UserPoint {
    fn from(trap: Trap) -> UserPoint {
        let (condition, hit_condition, log_message, is_temporary, problem, radix) = Default::default();
        UserPoint { trap, condition, hit_condition, log_message, is_temporary, problem, radix }
    }
}

impl Debugger {
    /// The points that are set, by number.
    pub fn points(&self) -> &BTreeMap<u32, UserPoint> {
        &self.points
    }

    /// Sets a point, and returns its number.
    pub fn add(&mut self, runner: &mut Runner, point: UserPoint) -> Result<u32, String> {
        self.replace(runner, self.last_number + 1, point)?;
        self.last_number += 1;
        Ok(self.last_number)
    }

    /// Changes the point with this number, unless the new one cannot be set.
    pub fn replace(&mut self, runner: &mut Runner, number: u32, point: UserPoint) -> Result<(), String> {
        let point = UserPoint { radix: self.radix, problem: None, ..point };
        set(&point, number, runner)?;
        self.points.insert(number, point);
        Ok(())
    }

    /// Says whether there was a point with this number.
    pub fn remove(&mut self, runner: &mut Runner, number: u32) -> bool {
        runner.points.remove(number);
        self.points.remove(&number).is_some()
    }

    /// Removes every point.
    pub fn remove_all(&mut self, runner: &mut Runner) {
        std::mem::take(&mut self.points).into_keys().for_each(|number| runner.points.remove(number));
    }

    /// The stop for a breakpoint on the guest's first instruction, which a motion would set out from and so pass.
    pub fn stop_at_start(&self, runner: &mut Runner) -> Option<Stop> {
        runner.points.set_off_here(runner.timeline.machine())
    }

    /// What logpoints have logged since this was last called.
    pub fn take_log(&self, runner: &mut Runner) -> String {
        std::mem::take(&mut runner.points.log)
    }

    /// Each breakpoint's number, with each linear address that it is at.
    pub fn breakpoints(&self, runner: &Runner) -> Vec<(u32, u32)> {
        let places = |&number: &u32| match runner.points.get(number) {
            Some(Point::Break(places)) => places.iter().map(|place| (number, place.linear())).collect(),
            _ => Vec::new(),
        };
        self.points.keys().flat_map(places).collect()
    }
}

/// Finds what the point's words mean in this guest, and hands that to the runner.
pub(super) fn set(user: &UserPoint, number: u32, runner: &mut Runner) -> Result<(), String> {
    let mut scope = Scope::new(runner.machine(), runner.symbols(), user.radix);
    let point = match &user.trap {
        Trap::Break(location) => {
            let places = scope.places(location)?;
            scope.within = places[0];
            Point::Break(places)
        }
        Trap::Memory(address, size, trigger) => {
            let (start, declared) = scope.memory(address)?;
            let size = size.unwrap_or(declared.into());
            Point::Memory(start.linear()..start.linear().saturating_add(size.max(1)), *trigger)
        }
        Trap::Register(name) => {
            let register = Target::register(name).ok_or(format!("`{name}` is not a register or a flag."))?;
            Point::Register(Rc::new(move |registers| register.read_register(registers)))
        }
        Trap::Port(port) => Point::Port(*port),
        Trap::Pixel(x, y) => Point::Pixel(PixelWatch::new(*x, *y)),
    };
    let condition = user.condition.as_ref().map(|text| scope.condition(text)).transpose()?;
    let filter = Filter {
        // One that cannot be worked out, for a division by zero, stops the guest so that the user can look.
        condition: condition.map(|test| Box::new(move |machine: &Machine| test.number(machine) != Ok(0)) as _),
        hit_condition: user.hit_condition,
        message: user.log_message.as_ref().map(|text| log_line(text, scope)).transpose()?,
    };
    runner.points.insert(number, point, filter);
    Ok(())
}

fn log_line(text: &str, scope: Scope) -> Result<Probe<String>, String> {
    let piece = |piece: &str| -> Result<(String, Option<Probe<String>>), String> {
        let Some((words, inside)) = piece.strip_suffix('}').and_then(|piece| piece.split_once('{')) else {
            return Ok((piece.into(), None));
        };
        let (array, expression) = (scope.variable(inside)?.filter(|named| named.count > 1), scope.expression(inside)?);
        let show = move |machine: &Machine| match &array {
            Some(array) => array.show(machine),
            None => expression.value(machine).map_or_else(|problem| problem, |value| value.to_string()),
        };
        Ok((words.into(), Some(Box::new(show))))
    };
    let pieces = text.split_inclusive('}').map(piece).collect::<Result<Vec<_>, _>>()?;
    Ok(Box::new(move |machine| {
        let shown =
            pieces.iter().flat_map(|(words, show)| [Some(words.clone()), show.as_ref().map(|show| show(machine))]);
        shown.flatten().collect::<String>() + "\n"
    }))
}
