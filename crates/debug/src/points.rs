//! Breakpoints and watchpoints.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::str::FromStr;

use vgarun_cpu::Watchlist;
use vgarun_machine::tools::Access;
use vgarun_machine::{FarAddress, Machine, Registers, Stop};

use crate::pixel::PixelWatch;
use crate::step::Step;
use crate::words;

/// Which accesses to memory a watchpoint stops for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    /// A write of a different value.
    Change,
    /// A read.
    Read,
    /// Any access.
    ReadOrWrite,
}

#[derive(Clone)]
pub(crate) enum Point {
    /// Stops before the instruction at any of these addresses.
    Break(Vec<FarAddress>),
    /// The rest stop after the instruction that sets them off.
    Memory(Range<u32>, Trigger),
    Port(u16),
    Pixel(PixelWatch),
    /// Stops when what this reads from the registers changes.
    Register(Rc<dyn Fn(&Registers) -> u32>),
}

/// Which of a point's hits, counted from 1, stop the guest. It is read from text such as `5`, `== 5`, `> 5` or `% 5`, where
/// a bare number means that hit and all later ones.
#[derive(Clone, Copy, Debug)]
pub struct HitCondition(fn(u64, u64) -> bool, u64);

impl FromStr for HitCondition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<HitCondition, Self::Err> {
        const USAGE: &str = "A hit count is a number from 1, perhaps after ==, >, >=, <, <= or %.";
        let (operator, count) = text.split_at(text.find(|c: char| c.is_ascii_digit()).ok_or(USAGE)?);
        let count = words::number(count.trim(), 10).ok_or(USAGE)?;
        let test: fn(u64, u64) -> bool = match operator.trim() {
            "" | ">=" => |hits, count| hits >= count,
            "=" | "==" if count > 0 => |hits, count| hits == count,
            ">" => |hits, count| hits > count,
            "<" => |hits, count| hits < count,
            "<=" => |hits, count| hits <= count,
            "%" if count > 0 => |hits, count| hits % count == 0,
            _ => return Err(USAGE),
        };
        Ok(HitCondition(test, count.into()))
    }
}

/// What is worked out from the guest whenever a point is set off.
pub(crate) type Probe<T> = Box<dyn Fn(&Machine) -> T>;

/// Whether a point that is set off stops the guest. By default it does.
#[derive(Default)]
pub(crate) struct Filter {
    /// Unless this holds, it is no hit.
    pub(crate) condition: Option<Probe<bool>>,
    pub(crate) hit_condition: Option<HitCondition>,
    /// A logpoint logs this instead of stopping.
    pub(crate) message: Option<Probe<String>>,
}

impl Point {
    fn watch(&self, present: Option<&Machine>, list: &mut Watchlist) -> bool {
        match self {
            Point::Break(places) => list.places.extend(places.iter().map(|place| place.linear())),
            Point::Memory(watched, trigger) => {
                list.reads.extend((*trigger != Trigger::Change).then(|| watched.clone()));
                list.writes.extend((*trigger != Trigger::Read).then(|| watched.clone()));
            }
            Point::Port(port) => {
                list.inputs.push(*port);
                list.add_outputs(*port..=*port);
                list.every_trap |= Machine::SERVICE_PORTS.contains(port);
            }
            Point::Pixel(watch) => watch.watch(present, list),
            Point::Register(_) => return false,
        }
        if !matches!(self, Point::Break(_)) {
            list.add_outputs(Machine::SERVICE_PORTS);
        }
        true
    }

    fn is_set_off_by(&mut self, step: &Step, machine: &Machine) -> bool {
        match self {
            Point::Break(places) => is_at_any(places, machine) && step.is_complete(machine),
            Point::Memory(watched, trigger) => step.accesses.iter().any(|access| {
                let (address, size, changed_bits) = match (*access, *trigger) {
                    (Access::Write { address, size, value, old }, Trigger::Change) => (address, size, value ^ old),
                    (Access::Write { address, size, .. }, Trigger::ReadOrWrite)
                    | (Access::Read { address, size, .. }, Trigger::Read | Trigger::ReadOrWrite) => (address, size, !0),
                    (Access::Writes { start, end, .. }, Trigger::Change | Trigger::ReadOrWrite) => {
                        return start < watched.end && watched.start < end;
                    }
                    _ => return false,
                };
                let bytes = changed_bits.to_le_bytes().into_iter().take(size.into());
                bytes.zip(0..).any(|(changed, index)| changed != 0 && watched.contains(&address.wrapping_add(index)))
            }),
            Point::Port(watched) => step.accesses.iter().any(|access| match *access {
                Access::Input { port, size, .. } | Access::Output { port, size, .. } => {
                    watched.wrapping_sub(port) < size.into()
                }
                _ => false,
            }),
            Point::Pixel(watch) => watch.is_written_by(step, machine),
            Point::Register(read) => read(&step.before) != read(machine.registers()),
        }
    }
}

pub(crate) fn is_at_any(places: &[FarAddress], machine: &Machine) -> bool {
    let here = machine.registers().location().linear();
    places.iter().any(|place| place.linear() == here)
}

struct Entry {
    point: Point,
    filter: Filter,
    hits: u64,
}

/// The points that are set, by number.
#[derive(Default)]
pub(crate) struct Points {
    by_number: BTreeMap<u32, Entry>,
    /// The hits of all of them, whether or not those stopped the guest.
    pub(crate) hits: u64,
    /// What logpoints have logged.
    pub(crate) log: String,
}

impl Points {
    /// Sets a point under a number of the caller's choosing, in place of any that has it.
    pub(crate) fn insert(&mut self, number: u32, point: Point, filter: Filter) {
        self.by_number.insert(number, Entry { point, filter, hits: 0 });
    }

    pub(crate) fn remove(&mut self, number: u32) {
        self.by_number.remove(&number);
    }

    pub(crate) fn get(&self, number: u32) -> Option<&Point> {
        self.by_number.get(&number).map(|entry| &entry.point)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    /// Adds what they must see from the `present` on, or without that, at any time. False if that is every step.
    pub(crate) fn watch(&self, present: Option<&Machine>, list: &mut Watchlist) -> bool {
        self.by_number.values().all(|entry| entry.point.watch(present, list))
    }

    /// The stop for a point that the step sets off, watchpoints first. A search of the past sees steps out of order, and
    /// so neither counts nor logs.
    #[inline(always)]
    pub(crate) fn set_off_by(&mut self, step: &Step, machine: &Machine, is_search: bool) -> Option<Stop> {
        if self.is_empty() {
            return None;
        }
        let (number, is_break) = self.hit(machine, is_search, |point| point.is_set_off_by(step, machine))?;
        Some(if is_break {
            Stop::Breakpoint(number)
        } else {
            Stop::Watchpoint { number, by: Some(step.last_at(machine)) }
        })
    }

    /// The stop for a breakpoint where the guest stands, which no step has led to.
    pub(crate) fn set_off_here(&mut self, machine: &Machine) -> Option<Stop> {
        let is_here = |point: &mut Point| matches!(point, Point::Break(places) if is_at_any(places, machine));
        self.hit(machine, false, is_here).map(|(number, _)| Stop::Breakpoint(number))
    }

    /// The number of the point that stops the guest, and whether it is a breakpoint.
    fn hit(
        &mut self,
        machine: &Machine,
        is_search: bool,
        is_set_off: impl Fn(&mut Point) -> bool,
    ) -> Option<(u32, bool)> {
        let stops = self.by_number.iter_mut().filter_map(|(&number, Entry { point, filter, hits })| {
            (is_set_off(point) && filter.condition.as_ref().is_none_or(|holds| holds(machine))).then_some(())?;
            if !is_search {
                (*hits, self.hits) = (*hits + 1, self.hits + 1);
                filter.hit_condition.is_none_or(|HitCondition(test, count)| test(*hits, count)).then_some(())?;
                self.log.extend(filter.message.as_ref().map(|message| message(machine)));
            }
            filter.message.is_none().then_some((number, matches!(point, Point::Break(_))))
        });
        stops.min_by_key(|&(_, is_break)| is_break)
    }
}
