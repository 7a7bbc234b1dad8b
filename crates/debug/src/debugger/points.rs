//! The user's breakpoints and watchpoints. They are kept in the user's words, and so follow their labels into a new build.

use std::{cell::Cell, collections::BTreeMap, rc::Rc};

use vgarun_machine::Machine;

use super::{Debugger, Radix, Scope, Target};
use crate::{
    Runner,
    pixel::PixelWatch,
    points::{Condition, Point, Trigger},
};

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
    /// How often it is passed before it stops the guest.
    pub passes: u32,
    /// Whether it goes once it has stopped the guest.
    pub is_temporary: bool,
    /// Why it cannot be set in this build, if it cannot.
    pub problem: Option<String>,
    radix: Radix,
}

impl From<Trap> for UserPoint {
    fn from(trap: Trap) -> UserPoint {
        UserPoint { trap, condition: None, passes: 0, is_temporary: false, problem: None, radix: Radix::default() }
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

    /// Each breakpoint's number, with each linear address that it is at.
    pub fn breakpoints(&self, runner: &Runner) -> Vec<(u32, u32)> {
        let places = |&number: &u32| match runner.points.by_number.get(&number) {
            Some(Point::Break(places)) => places.iter().map(|place| (number, place.linear())).collect(),
            _ => Vec::new(),
        };
        self.points.keys().flat_map(places).collect()
    }
}

/// Finds what the point's words mean in this guest, and hands that to the runner.
pub(super) fn set(user: &UserPoint, number: u32, runner: &mut Runner) -> Result<(), String> {
    let scope = Scope { machine: runner.machine(), symbols: runner.symbols(), radix: user.radix };
    let mut names_from = scope.machine.registers().location();
    let point = match &user.trap {
        Trap::Break(location) => {
            let places = scope.places(location)?;
            names_from = places[0];
            Point::Break(places)
        }
        Trap::Memory(address, size, trigger) => {
            let start = scope.address(address)?;
            let size = size.unwrap_or(scope.declared_size(address).unwrap_or(1).into());
            Point::Memory(start.linear()..start.linear().saturating_add(size.max(1)), *trigger)
        }
        Trap::Register(name) => {
            let register = Target::register(name).ok_or(format!("`{name}` is not a register or a flag."))?;
            Point::Register(Rc::new(move |registers| register.read_register(registers)))
        }
        Trap::Port(port) => Point::Port(*port),
        Trap::Pixel(x, y) => Point::Pixel(PixelWatch::new(*x, *y)),
    };
    let test = user.condition.as_ref().map(|text| scope.condition(text, names_from)).transpose()?;
    let (is_plain, passes_left) = (test.is_none() && user.passes == 0, Cell::new(user.passes));
    let condition: Condition = Rc::new(move |machine: &Machine| {
        test.as_ref().is_none_or(|test| test.holds(machine))
            && passes_left.replace(passes_left.get().saturating_sub(1)) == 0
    });
    runner.points.insert(number, point, Some(condition).filter(|_| !is_plain));
    Ok(())
}
